package solidworld

import (
	"errors"
	"fmt"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
	"github.com/brume-engine/brume/spirv"
)

// Edges is solid.Edges: the arguments of shaders/solid/edges.glsl.
type Edges struct {
	Buffer graph.Buffer
	Grids  spirv.EdgeGrids
}

// maxTexelCount is the end of the range in which a float32 holds every integer. Buckets store indices as floats.
const maxTexelCount = 1 << 24

const edgeBufferName = "edges"

var errNoEngine = errors.New("solid: the world has no engine; use solid.Of")

// edgeBuffer mirrors the grids of both partitions on the GPU. Texel 0 is the bucket of an empty grid.
type edgeBuffer struct {
	blocks        Blocks // selects the edges
	texelsPerEdge int    // 2 if a motion texel follows each edge, and otherwise 1
	regions       [2]edgeRegion
	// buffer is not a graph.GrowableBuffer, because reallocation moves each region to a new offset.
	buffer  *gpu.Buffer
	staging [][4]float32
	patches scatterList[[4]float32]
}

// edgeRegion is one grid's range of an edgeBuffer: a texel for each bucket, then the grid's entry arena
// with the same layout. So a changed bucket is rewritten in place.
type edgeRegion struct {
	grid               *spatialHash
	edges              *slotPool[edge]
	firstTexel         int
	capacity           int // in texels
	uploadedGeneration int // of grid at the last full upload; 0 forces one
	dirtyBuckets       indexSet
}

// UploadEdges returns the edges of the bodies that stop any of blocks. It uploads only the buckets that have changed.
// The world must have an engine.
func (w *World) UploadEdges(g *graph.Graph, blocks Blocks) Edges {
	w.applyEdits()
	if w.edgeBuffers == nil {
		w.edgeBuffers = map[Blocks]*edgeBuffer{}
	}
	b := w.edgeBuffers[blocks]
	if b == nil {
		b = &edgeBuffer{blocks: blocks, texelsPerEdge: 1}
		b.attach(&w.partitions, &w.partitions[movingPartition].grid)
		w.edgeBuffers[blocks] = b
	}
	return b.upload(w.engine, g)
}

// attach makes b mirror partitions. movingGrid indexes the edges of the moving partition.
func (b *edgeBuffer) attach(partitions *[2]partition, movingGrid *spatialHash) {
	for i, grid := range [...]*spatialHash{&partitions[staticPartition].grid, movingGrid} {
		b.regions[i] = edgeRegion{grid: grid, edges: &partitions[i].edges}
		grid.observers = append(grid.observers, &b.regions[i].dirtyBuckets)
	}
}

func (b *edgeBuffer) upload(e *engine.Engine, g *graph.Graph) Edges {
	if e == nil {
		g.Fail(errNoEngine)
		return Edges{}
	}
	static, moving := &b.regions[staticPartition], &b.regions[movingPartition]
	texelCount := 1 + b.countTexels(static) + b.countTexels(moving)
	texelLimit := min(maxTexelCount, e.Device().Limits().MaxTexelCount)
	if texelCount > texelLimit {
		e.Fail(fmt.Errorf("solid: %d edges need %d texels on the GPU, expected at most %d",
			len(static.grid.liveItems)+len(moving.grid.liveItems), texelCount, texelLimit))
		return Edges{Buffer: g.UploadTexels(edgeBufferName, b.staging[:0])}
	}
	isTooSmall := b.buffer == nil || b.countTexels(static) > static.capacity || b.countTexels(moving) > moving.capacity
	if isTooSmall || b.buffer.Size()/texelBytes > 8*texelCount+1<<16 {
		b.reallocate(e.Device(), g, texelCount, texelLimit)
	}
	buffer := g.ImportBuffer(edgeBufferName, b.buffer)
	b.uploadRegion(g, buffer, static)
	b.uploadRegion(g, buffer, moving)
	b.patches.flush(g, "solid.patch_edges", buffer)
	return Edges{buffer, spirv.EdgeGrids{StaticGrid: static.describeGrid(), MovingGrid: moving.describeGrid()}}
}

func (b *edgeBuffer) countTexels(r *edgeRegion) int {
	return len(r.grid.buckets) + b.texelsPerEdge*len(r.grid.entries.items)
}

// reallocate reserves spare capacity in both regions in proportion to texelCount, which amortizes the copy.
func (b *edgeBuffer) reallocate(device *gpu.Device, g *graph.Graph, texelCount, texelLimit int) {
	spareCount := min(texelCount/8+1024, (texelLimit-texelCount)/2)
	old := b.buffer
	defer old.Close()
	var err error
	b.buffer, err = device.NewBuffer((texelCount + 2*spareCount) * texelBytes)
	g.Fail(err)
	buffer := g.ImportBuffer(edgeBufferName, b.buffer)
	var emptyBucket [texelBytes]byte
	g.WriteBuffer(buffer, emptyBucket[:])
	firstTexel := 1
	for i := range b.regions {
		r := &b.regions[i]
		capacity := b.countTexels(r) + spareCount
		if old == nil {
			r.uploadedGeneration = 0
		}
		copySize := min(r.capacity, capacity) * texelBytes
		if copySize > 0 && r.grid.cellSize > 0 && !r.needsFullUpload() {
			to := buffer.Slice(firstTexel*texelBytes, copySize)
			from := g.ImportBuffer(edgeBufferName, old).Slice(r.firstTexel*texelBytes, copySize)
			declareAsUpload(g, func() { g.CopyBuffer("solid.grow_edges", to, from) })
		}
		r.firstTexel = firstTexel
		r.capacity = capacity
		firstTexel += capacity
	}
}

func (r *edgeRegion) needsFullUpload() bool {
	return r.uploadedGeneration != r.grid.generation || 4*len(r.dirtyBuckets.members) > len(r.grid.buckets)
}

// uploadRegion writes all of r to buffer, or adds its dirty buckets to b.patches.
func (b *edgeBuffer) uploadRegion(g *graph.Graph, buffer graph.Buffer, r *edgeRegion) {
	const maxIdleStagingTexels = 1 << 16
	switch {
	case r.grid.cellSize == 0:
	case r.needsFullUpload():
		b.staging = resizeZeroed(b.staging, b.countTexels(r))
		for index := range r.grid.buckets {
			b.encodeBucket(r, index, func(offset int, texel [4]float32) { b.staging[offset] = texel })
		}
		data := gpu.Bytes(b.staging)
		g.WriteBuffer(buffer.Slice(r.firstTexel*texelBytes, len(data)), data)
		if r == &b.regions[staticPartition] && len(b.staging) > maxIdleStagingTexels {
			b.staging = nil // a large level is uploaded once
		}
	default:
		addPatch := func(offset int, texel [4]float32) { b.patches.add(r.firstTexel+offset, texel) }
		for _, index := range r.dirtyBuckets.members {
			b.encodeBucket(r, int(index), addPatch)
		}
	}
	r.uploadedGeneration = r.grid.generation
	r.dirtyBuckets.clear()
}

// encodeBucket calls store with each texel of the bucket at index, and its offset in the region.
func (b *edgeBuffer) encodeBucket(r *edgeRegion, index int, store func(offset int, texel [4]float32)) {
	source := r.grid.buckets[index]
	start := len(r.grid.buckets) + b.texelsPerEdge*int(source.start)
	end := start
	for _, item := range r.grid.entries.getItems(source) {
		e := &r.edges.values[item]
		if e.blocks&b.blocks == 0 {
			continue
		}
		store(end, e.encodeTexel(engine.Vec{}))
		if b.texelsPerEdge == 2 {
			store(end+1, e.encodeMotionTexel())
		}
		end += b.texelsPerEdge
	}
	store(index, [4]float32{float32(start), float32(end)})
}

func (r *edgeRegion) describeGrid() spirv.EdgeGrid {
	if r.grid.cellSize == 0 {
		return spirv.EdgeGrid{}
	}
	low, high := r.grid.bounds.Min, r.grid.bounds.Max
	return spirv.EdgeGrid{
		Bounds:     [4]float32{low[0], low[1], high[0], high[1]},
		CellSize:   float32(r.grid.cellSize),
		BucketMask: uint32(len(r.grid.buckets) - 1),
		FirstTexel: uint32(r.firstTexel),
	}
}

// encodeTexel returns the edge relative to origin, in the format of shaders/solid/edges.glsl.
func (e *edge) encodeTexel(origin engine.Vec) [4]float32 {
	a, b := e.a.Sub(origin), e.b.Sub(origin)
	if e.radius > 0 {
		b = engine.V(e.radius, shader.CircleSentinel)
	}
	return [4]float32{a[0], a[1], b[0], b[1]}
}
