package solidworld

import (
	"image"
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/vec64"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/freelist"
	"github.com/brume-engine/brume/internal/shader"
)

const (
	// distanceGridCellCount is the approximate number of cells over the edges' bounds, at any world size.
	distanceGridCellCount = 1 << 19
	// distanceGridRange is the distance in world units at which the values saturate, unless a typical edge is longer.
	// It limits the number of cells that an edit changes.
	distanceGridRange = 32
	// dirtyBlockSide is the side, in cells, of the blocks in which edits are tracked.
	dirtyBlockSide = 8
)

// distanceGrid is a Chebyshev distance transform of the static partition's colliders. Its lower bounds let most
// particles skip the exact collision test.
type distanceGrid struct {
	cellSize    cellSize
	origin      image.Point   // the column and row of the first cell, relative to the world's origin
	size        image.Point   // in cells; the width is a multiple of texelBytes
	bounds      engine.Bounds // that the grid covers
	isValid     bool          // every edge lies within bounds
	maxDistance int           // in cells

	edgeCounts  []int32 // the number of edges that touch each cell
	distances   []byte  // from each cell to the nearest one with an edge, in cells
	dirtyBlocks indexSet
	dirtyTexels indexSet

	window  []byte            // scratch memory of updateDistances
	regions []image.Rectangle // scratch memory of updateDirtyBlocks
	patches scatterList[[texelBytes]byte]
	buffer  graph.GrowableBuffer
}

// UploadDistanceGrid returns the arguments of shaders/solid/distance_grid.glsl. It updates only the cells near the
// edits since the previous call, unless the bodies have outgrown the grid. The world must have an engine.
func (w *World) UploadDistanceGrid(g *graph.Graph) (graph.Buffer, shader.DistanceGridParams) {
	if w.engine == nil {
		g.Fail(errNoEngine)
		return graph.Buffer{}, shader.DistanceGridParams{}
	}
	w.applyEdits()
	d := &w.distanceGrid
	d.upload(g, &w.partitions[staticPartition], w.engine.Device().Limits().MaxTexelCount)
	return d.importBuffer(g), shader.DistanceGridParams{
		Origin:   vec64.New(float64(d.origin.X), float64(d.origin.Y)).Mul(float64(d.cellSize)).ToVec32(),
		LastCell: engine.V(float32(d.size.X-1), float32(d.size.Y-1)),
		CellSize: float32(d.cellSize),
	}
}

func (d *distanceGrid) upload(g *graph.Graph, static *partition, texelLimit int) {
	static.observer = d
	size := chooseDistanceCellSize(&static.grid, min(distanceGridCellCount, texelLimit))
	if !d.isValid || d.buffer.Size() == 0 || d.cellSize > 2*size {
		d.rebuild(static, size)
		_, err := d.buffer.Resize(g, len(d.distances))
		g.Fail(err)
		g.WriteBuffer(d.importBuffer(g), d.distances)
	} else {
		d.updateDirtyBlocks()
		for _, index := range d.dirtyTexels.members {
			d.patches.add(int(index), [texelBytes]byte(d.distances[index*texelBytes:]))
		}
		d.patches.flush(g, "solid.patch_distance_grid", d.importBuffer(g))
	}
	d.dirtyBlocks.clear()
	d.dirtyTexels.clear()
}

func (d *distanceGrid) importBuffer(g *graph.Graph) graph.Buffer {
	return d.buffer.Import(g, "distance grid").Slice(0, len(d.distances))
}

// chooseDistanceCellSize returns a cell size that covers the bounds of edges with about cellCount cells.
func chooseDistanceCellSize(edges *spatialHash, cellCount int) cellSize {
	size := vec64.FromVec32(edges.metrics.bounds.Size())
	byArea := math.Sqrt(size.X * size.Y / float64(cellCount))
	byLongerSide := max(size.X, size.Y) / float64(cellCount/64)
	return cellSize(max(byArea, byLongerSide, float64(edges.cellSize)/64, 0.25))
}

func (d *distanceGrid) rebuild(static *partition, size cellSize) {
	d.cellSize = size
	d.isValid = true
	d.maxDistance = min(size.toIndex(max(distanceGridRange, float64(static.grid.cellSize)))+2, 48)
	// The margin amortizes the rebuilds of a level that grows.
	bounds := static.grid.metrics.bounds
	margin := bounds.Size().Mul(1.0 / 8)
	d.bounds = engine.Bounds{Min: bounds.Min.Sub(margin), Max: bounds.Max.Add(margin)}.Grown(8 * float32(size))
	toCell := func(point engine.Vec) image.Point {
		return image.Pt(size.toIndex(float64(point[0])), size.toIndex(float64(point[1])))
	}
	// The border covers the padding, and the rounding of a circle's bounds.
	border := 2 + size.toIndex(float64(max(maxMagnitude(d.bounds.Min), maxMagnitude(d.bounds.Max)))/(1<<23))
	area := image.Rectangle{Min: toCell(d.bounds.Min), Max: toCell(d.bounds.Max)}.Inset(-border)
	d.origin = area.Min
	d.size = image.Pt(freelist.RoundUp(area.Dx(), texelBytes), area.Dy())
	d.edgeCounts = resizeZeroed(d.edgeCounts, d.size.X*d.size.Y)
	d.distances = resizeZeroed(d.distances, d.size.X*d.size.Y)
	for _, index := range static.grid.liveItems {
		d.observeEdge(index, &static.edges.values[index], 1)
	}
	d.updateDistances(image.Rectangle{Max: d.size})
}

// observeEdge rasterizes e into d.edgeCounts, or invalidates the grid if e lies outside it.
func (d *distanceGrid) observeEdge(_ int32, e *edge, delta int32) {
	if !d.isValid || e.blocks&(Particles|Sink) == 0 {
		return
	}
	if d.bounds.Union(e.bounds()) != d.bounds {
		d.isValid = false
		return
	}
	d.cellSize.forEachCell(e.footprint(), func(x, y int) {
		x, y = x-d.origin.X, y-d.origin.Y
		count := &d.edgeCounts[y*d.size.X+x]
		if *count == 0 || *count+delta == 0 {
			d.dirtyBlocks.add(int32(y/dirtyBlockSide*(d.size.X/dirtyBlockSide) + x/dirtyBlockSide))
		}
		*count += delta
	})
}

// updateDirtyBlocks recomputes the surroundings of each dirty block, or the whole grid once if that is less work.
func (d *distanceGrid) updateDirtyBlocks() {
	whole := image.Rectangle{Max: d.size}
	workCount := 0
	for _, block := range d.dirtyBlocks.members {
		changed := d.findChangedCells(int(block))
		if changed.Empty() {
			continue
		}
		affected := changed.Inset(-d.maxDistance).Intersect(whole)
		// findChangedCells compares with the distances, so those of the other dirty blocks must not change yet.
		d.regions = append(d.regions, affected)
		workCount += (affected.Dx() + 2*d.maxDistance) * (affected.Dy() + 2*d.maxDistance)
	}
	if workCount > len(d.distances) {
		d.regions = append(d.regions[:0], whole)
	}
	for _, region := range d.regions {
		d.updateDistances(region)
	}
	d.regions = d.regions[:0]
}

// findChangedCells returns the bounds of the cells of a block that have gained their first edge or lost their last.
func (d *distanceGrid) findChangedCells(block int) (changed image.Rectangle) {
	blocksPerRow := d.size.X / dirtyBlockSide
	corner := image.Pt(block%blocksPerRow, block/blocksPerRow).Mul(dirtyBlockSide)
	for y := corner.Y; y < min(corner.Y+dirtyBlockSide, d.size.Y); y++ {
		for x := corner.X; x < corner.X+dirtyBlockSide; x++ {
			if i := y*d.size.X + x; (d.edgeCounts[i] > 0) != (d.distances[i] == 0) {
				changed = changed.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return changed
}

// updateDistances recomputes region with a two-pass chamfer transform, over a window that holds every
// edge in range of it.
func (d *distanceGrid) updateDistances(region image.Rectangle) {
	source := region.Inset(-d.maxDistance).Intersect(image.Rectangle{Max: d.size})
	padded := source.Inset(-1)
	stride := padded.Dx()
	toWindowIndex := func(x, y int) int { return (y-padded.Min.Y)*stride + x - padded.Min.X }
	d.window = resizeZeroed(d.window, stride*padded.Dy())
	window := d.window
	for i := range window {
		window[i] = byte(d.maxDistance)
	}
	for y := source.Min.Y; y < source.Max.Y; y++ {
		i := toWindowIndex(source.Min.X, y)
		for _, count := range d.edgeCounts[y*d.size.X+source.Min.X:][:source.Dx()] {
			nearest := min(window[i-1], window[i-stride-1], window[i-stride], window[i-stride+1])
			window[i] = min(window[i], nearest+1)
			if count > 0 {
				window[i] = 0
			}
			i++
		}
	}
	for y := source.Max.Y - 1; y >= region.Min.Y; y-- {
		first, last := toWindowIndex(source.Min.X, y), toWindowIndex(source.Max.X-1, y)
		for i := last; i >= first; i-- {
			nearest := min(window[i+1], window[i+stride-1], window[i+stride], window[i+stride+1])
			window[i] = min(window[i], nearest+1)
		}
	}
	for y := region.Min.Y; y < region.Max.Y; y++ {
		for x, distance := range window[toWindowIndex(region.Min.X, y):][:region.Dx()] {
			if i := y*d.size.X + region.Min.X + x; d.distances[i] != distance {
				d.distances[i] = distance
				d.dirtyTexels.add(int32(i / texelBytes))
			}
		}
	}
}
