package solidworld

import (
	"fmt"
	"image"
	"math"
	"math/bits"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/vec64"
)

const (
	// chunkSide is the side of a chunk in cells. Edges merge only within a chunk, which bounds the cost of an edit.
	chunkSide  = 1 << chunkShift
	chunkShift = 4
	// groupsPerChunk counts one edge group for each horizontal and each vertical grid line.
	groupsPerChunk = 2 * chunkSide

	// maxChunkCount and maxSparseCellCount bound the memory and the time of NewSparseTiles.
	maxChunkCount      = 1 << 21
	maxSparseCellCount = 1 << 26
	maxCellIndex       = 1 << 30
)

// tileGrid is the geometry of solid.Tiles and solid.SparseTiles. Its pivot is the corner of cell (0, 0).
//
// A chunk owns the grid lines along the top of its rows and along the left of its columns, and each is an edge
// group. So the chunks to the right of and below a filled cell exist too.
type tileGrid struct {
	cellSize     vec64.Vec
	extent       image.Rectangle // in cells; it contains every filled cell
	isSparse     bool            // cells outside extent can be set
	chunks       []tileChunk
	chunkIndices map[chunkKey]int32
}

// chunkKey is the column and row of a chunk, in chunks.
type chunkKey [2]int32

func toChunkKey(x, y int) chunkKey { return chunkKey{int32(x >> chunkShift), int32(y >> chunkShift)} }

type tileChunk struct {
	key chunkKey
	// lines has a bitmask of filled cells for each row (axis 0) and for each column (axis 1).
	lines [2][chunkSide]uint16
}

func newTileGrid(cellSize engine.Vec) *tileGrid {
	return &tileGrid{cellSize: vec64.FromVec32(cellSize), chunkIndices: map[chunkKey]int32{}}
}

// NewTiles returns the geometry of a solid.Tiles. filled is in row-major order, and columnCount divides its length.
func NewTiles(cellSize engine.Vec, columnCount int, filled []bool) Geometry {
	t := newTileGrid(cellSize)
	rowCount := len(filled) / columnCount
	t.extent = image.Rect(0, 0, columnCount, rowCount)
	// Every chunk is created now, so that SetTile never allocates one.
	for y := 0; y <= rowCount; y += chunkSide {
		for x := 0; x <= columnCount; x += chunkSide {
			t.ensureChunk(x, y)
		}
	}
	for y := range rowCount {
		var chunk *tileChunk
		for x, isFilled := range filled[y*columnCount:][:columnCount] {
			if x%chunkSide == 0 {
				chunk = t.findChunk(toChunkKey(x, y))
			}
			chunk.setCell(x, y, isFilled)
		}
	}
	return t
}

// NewSparseTiles returns the geometry of a solid.SparseTiles, or an error if filled exceeds a limit.
func NewSparseTiles(cellSize engine.Vec, filled []image.Rectangle) (Geometry, error) {
	t := newTileGrid(cellSize)
	t.isSparse = true
	cellCount := 0
	for i, area := range filled {
		if area.Empty() {
			continue
		}
		if !area.In(t.validCells()) {
			return nil, fmt.Errorf("SparseTiles: Filled[%d] is %v, expected within %v", i, area, t.validCells())
		}
		cellCount += area.Dx() * area.Dy()
		if cellCount > maxSparseCellCount {
			return nil, fmt.Errorf("SparseTiles: Filled has more than %d cells", maxSparseCellCount)
		}
		t.fillArea(area)
		if len(t.chunks) > maxChunkCount {
			return nil, fmt.Errorf("SparseTiles: Filled spans more than %d chunks of %d×%[2]d cells",
				maxChunkCount, chunkSide)
		}
	}
	return t, nil
}

// fillArea stops early once there are more than maxChunkCount chunks.
func (t *tileGrid) fillArea(area image.Rectangle) {
	t.extent = t.extent.Union(area)
	for y := area.Min.Y; y < area.Max.Y && len(t.chunks) <= maxChunkCount; y++ {
		var chunkIndex int32
		for x := area.Min.X; x < area.Max.X; x++ {
			if x == area.Min.X || x%chunkSide == 0 {
				chunkIndex = t.ensureChunk(x, y)
				t.ensureChunk(x, y+1)
			}
			t.chunks[chunkIndex].setCell(x, y, true)
		}
		t.ensureChunk(area.Max.X, y)
	}
}

// validCells returns the cells that can be set.
func (t *tileGrid) validCells() image.Rectangle {
	if !t.isSparse {
		return t.extent
	}
	computeLimit := func(cellSize float64) int { return int(min(engine.MaxCoordinate/cellSize, maxCellIndex)) }
	limit := image.Pt(computeLimit(t.cellSize.X), computeLimit(t.cellSize.Y))
	return image.Rectangle{Min: limit.Mul(-1), Max: limit}
}

// findChunk returns a chunk, or nil. The pointer is valid until the next chunk is created.
func (t *tileGrid) findChunk(key chunkKey) *tileChunk {
	if index, found := t.chunkIndices[key]; found {
		return &t.chunks[index]
	}
	return nil
}

// ensureChunk returns the index of the chunk that contains cell (x, y), which it creates if necessary.
func (t *tileGrid) ensureChunk(x, y int) int32 {
	key := toChunkKey(x, y)
	index, found := t.chunkIndices[key]
	if !found {
		index = int32(len(t.chunks))
		t.chunks = append(t.chunks, tileChunk{key: key})
		t.chunkIndices[key] = index
	}
	return index
}

func (c *tileChunk) setCell(x, y int, isFilled bool) {
	x, y = x&(chunkSide-1), y&(chunkSide-1)
	if isFilled {
		c.lines[0][y] |= 1 << x
		c.lines[1][x] |= 1 << y
	} else {
		c.lines[0][y] &^= 1 << x
		c.lines[1][x] &^= 1 << y
	}
}

func (t *tileGrid) isFilled(x, y int) bool {
	chunk := t.findChunk(toChunkKey(x, y))
	return chunk != nil && chunk.lines[0][y&(chunkSide-1)]>>(x&(chunkSide-1))&1 != 0
}

// setCell changes a cell, and adds the edge groups of its four sides to dirtyGroups.
func (t *tileGrid) setCell(x, y int, isFilled bool, dirtyGroups *indexSet) {
	chunkIndex := t.ensureChunk(x, y)
	t.chunks[chunkIndex].setCell(x, y, isFilled)
	t.extent = t.extent.Union(image.Rect(x, y, x+1, y+1))
	toGroup := func(chunkIndex int32, axis, line int) int32 {
		return chunkIndex*groupsPerChunk + int32(axis*chunkSide+line&(chunkSide-1))
	}
	dirtyGroups.add(toGroup(chunkIndex, 0, y))
	dirtyGroups.add(toGroup(chunkIndex, 1, x))
	dirtyGroups.add(toGroup(t.ensureChunk(x, y+1), 0, y+1))
	dirtyGroups.add(toGroup(t.ensureChunk(x+1, y), 1, x+1))
}

func (t *tileGrid) contains(point vec64.Vec) bool {
	x, y := math.Floor(point.X/t.cellSize.X), math.Floor(point.Y/t.cellSize.Y)
	return max(x, -x, y, -y) <= maxCellIndex && t.isFilled(int(x), int(y))
}

// computeCorner returns the top left corner of cell (x, y), in local space.
func (t *tileGrid) computeCorner(x, y int) vec64.Vec {
	return vec64.New(float64(x)*t.cellSize.X, float64(y)*t.cellSize.Y)
}

func (t *tileGrid) computeBounds(localToWorld *transform) engine.Bounds {
	return t.computeCellBounds(t.extent, localToWorld)
}

func (t *tileGrid) computeCellBounds(cells image.Rectangle, localToWorld *transform) engine.Bounds {
	toWorld := func(x, y int) engine.Vec { return localToWorld.toWorld(t.computeCorner(x, y)).ToVec32() }
	low, high := cells.Min, cells.Max
	return engine.BoundsOf(
		toWorld(low.X, low.Y), toWorld(high.X, low.Y), toWorld(low.X, high.Y), toWorld(high.X, high.Y))
}

func (t *tileGrid) groupCount() int { return groupsPerChunk * len(t.chunks) }

// appendEdges appends one edge for each run along a grid line that has filled cells on the same side only.
func (t *tileGrid) appendEdges(edges []edge, group int, localToWorld *transform) []edge {
	chunk := &t.chunks[group/groupsPerChunk]
	axis := group / chunkSide % 2
	line := group % chunkSide

	// The masks of the cells on both sides of the grid line.
	var previous uint16
	if line > 0 {
		previous = chunk.lines[axis][line-1]
	} else {
		key := chunk.key
		key[1-axis]--
		if neighbor := t.findChunk(key); neighbor != nil {
			previous = neighbor.lines[axis][chunkSide-1]
		}
	}
	current := chunk.lines[axis][line]

	computeVertex := func(offset int) engine.Vec {
		cell := [2]int{int(chunk.key[0]) * chunkSide, int(chunk.key[1]) * chunkSide}
		cell[axis] += offset
		cell[1-axis] += line
		return localToWorld.toWorld(t.computeCorner(cell[0], cell[1])).ToVec32()
	}
	// The outline is clockwise: coordinates increase along the tops of cells, and along their right sides.
	for side, mask := range [2]uint16{current &^ previous, previous &^ current} {
		for mask != 0 {
			var start, end int
			start, end, mask = popRun(mask)
			if side != axis {
				start, end = end, start
			}
			edges = append(edges, edge{a: computeVertex(start), b: computeVertex(end)})
		}
	}
	return edges
}

// popRun returns the half-open range of the lowest run of set bits in a nonzero mask, and the mask without that run.
func popRun(mask uint16) (start, end int, rest uint16) {
	start = bits.TrailingZeros16(mask)
	end = start + bits.TrailingZeros16(^(mask >> start))
	return start, end, mask >> end << end
}
