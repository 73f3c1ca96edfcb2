package tiled

import (
	"cmp"
	"image"
	"maps"
	"slices"
	"sort"

	"github.com/brume-engine/brume/engine"
)

// filledCell is a cell that holds a tile.
type filledCell struct {
	column, row int32
	// tileRef is an index into Map.tiles, combined with the flip flags. [Map.decodeCell] expands it.
	tileRef engine.Tile
}

func (c filledCell) position() image.Point { return image.Pt(int(c.column), int(c.row)) }

func (c filledCell) rect() image.Rectangle { return image.Rect(0, 0, 1, 1).Add(c.position()) }

// compare defines row-major order.
func (c filledCell) compare(other filledCell) int {
	return cmp.Or(cmp.Compare(c.row, other.row), cmp.Compare(c.column, other.column))
}

// sparseCells is a list of filled cells in row-major order. Empty cells take no memory.
type sparseCells []filledCell

// search returns the index of the cell at position, or else of the first cell after it.
func (cells sparseCells) search(position image.Point) (index int, found bool) {
	index = sort.Search(len(cells), func(i int) bool {
		p := cells[i].position()
		return p.Y > position.Y || p.Y == position.Y && p.X >= position.X
	})
	return index, index < len(cells) && cells[index].position() == position
}

// sliceRange returns the cells from start up to but excluding end, in row-major order.
func (cells sparseCells) sliceRange(start, end image.Point) sparseCells {
	first, _ := cells.search(start)
	count, _ := cells[first:].search(end)
	return cells[first : first+count]
}

// renderOrder is the order in which cells are drawn, row by row. The zero value is Tiled's "right-down".
type renderOrder struct{ isRightToLeft, isBottomToTop bool }

// forEachInRect calls visit for each cell in rect, in the given order. Empty rows cost nothing.
func (cells sparseCells) forEachInRect(rect image.Rectangle, order renderOrder, visit func(filledCell)) {
	remaining := cells.sliceRange(rect.Min, image.Pt(rect.Max.X, rect.Max.Y-1))
	for len(remaining) > 0 {
		y := int(remaining[0].row)
		if order.isBottomToTop {
			y = int(remaining[len(remaining)-1].row)
		}
		row := remaining.sliceRange(image.Pt(rect.Min.X, y), image.Pt(rect.Max.X, y))
		for i := range row {
			if order.isRightToLeft {
				visit(row[len(row)-1-i])
			} else {
				visit(row[i])
			}
		}
		if order.isBottomToTop {
			remaining = remaining.sliceRange(rect.Min, image.Pt(rect.Max.X, y-1))
		} else {
			remaining = remaining.sliceRange(image.Pt(rect.Min.X, y+1), rect.Max)
		}
	}
}

func (cells sparseCells) bounds() (rect image.Rectangle) {
	for _, c := range cells {
		rect = rect.Union(c.rect())
	}
	return rect
}

// mergeRuns returns a rectangle for each run of adjacent cells in a row.
func (cells sparseCells) mergeRuns() (runs []image.Rectangle) {
	for _, c := range cells {
		if last := len(runs) - 1; last >= 0 && image.Pt(runs[last].Max.X, runs[last].Min.Y) == c.position() {
			runs[last].Max.X++
		} else {
			runs = append(runs, c.rect())
		}
	}
	return runs
}

// denseBlock is a set of cells that fill enough of their bounds to be stored as a grid.
type denseBlock struct {
	bounds image.Rectangle
	cells  sparseCells
}

// blockSideLog2 limits a denseBlock to an aligned square of 256×256 cells.
const blockSideLog2 = 8

// noGroup is the group of a cell that can't be in a denseBlock.
const noGroup = 0

// partitionByDensity buckets the cells by their aligned square and by the result of getGroup. It returns the buckets
// that satisfy isDense, whose area is that of the bucket's bounds in cells, and all the remaining cells.
func (cells sparseCells) partitionByDensity(
	getGroup func(filledCell) int, isDense func(filledCount, area int) bool,
) (blocks []denseBlock, remainder sparseCells) {
	type bucketKey = [3]int // square row, square column, group
	buckets := map[bucketKey]sparseCells{}
	for _, c := range cells {
		group := getGroup(c)
		if group == noGroup {
			remainder = append(remainder, c)
			continue
		}
		key := bucketKey{int(c.row >> blockSideLog2), int(c.column >> blockSideLog2), group}
		buckets[key] = append(buckets[key], c)
	}
	compareKeys := func(a, b bucketKey) int { return slices.Compare(a[:], b[:]) }
	for _, key := range slices.SortedFunc(maps.Keys(buckets), compareKeys) {
		bucket := buckets[key]
		if bounds := bucket.bounds(); isDense(len(bucket), bounds.Dx()*bounds.Dy()) {
			blocks = append(blocks, denseBlock{bounds, bucket})
		} else {
			remainder = append(remainder, bucket...)
		}
	}
	slices.SortFunc(remainder, filledCell.compare)
	return blocks, remainder
}
