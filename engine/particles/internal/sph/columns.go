package sph

import (
	"cmp"
	"math"
	"slices"
)

// columnCell is a square of two particle widths, in a grid whose columns are parallel to gravity.
type columnCell struct{ column, row int64 }

// restParticlesPerCell is the number of particles in a columnCell at the rest density.
const restParticlesPerCell = 4

// columnFinder estimates the depth of a liquid from its particles' positions.
type columnFinder struct {
	cells []columnCell // scratch: the cell of each particle
}

// measureTallest returns the depth of the longest contiguous column of liquid.Inserted, which must not be empty.
// It returns 0 if all positions together span less than minDepth.
func (f *columnFinder) measureTallest(liquid *Liquid, minDepth float64) (depth float64) {
	cellSize := 2 * float64(liquid.ParticleWidth)
	f.assignCells(liquid, cellSize)
	cells := f.cells
	compareRows := func(a, b columnCell) int { return cmp.Compare(a.row, b.row) }
	rowSpan := slices.MaxFunc(cells, compareRows).row - slices.MinFunc(cells, compareRows).row
	if float64(rowSpan)*cellSize < minDepth {
		return 0
	}
	slices.SortFunc(cells, func(a, b columnCell) int {
		return cmp.Or(cmp.Compare(a.column, b.column), compareRows(a, b))
	})
	runStart := 0
	for i, cell := range cells {
		if i > 0 && (cell.column != cells[i-1].column || cell.row > cells[i-1].row+1) {
			runStart = i
		}
		// A sparse run weighs less than its height implies.
		rowCount := min(float64(cell.row-cells[runStart].row), float64(i-runStart)/restParticlesPerCell)
		depth = max(depth, cellSize*rowCount)
	}
	return depth
}

func (f *columnFinder) assignCells(liquid *Liquid, cellSize float64) {
	down := liquid.Gravity.Mul(1 / liquid.Gravity.Len())
	downX, downY := float64(down[0]), float64(down[1])
	f.cells = f.cells[:0]
	for _, position := range liquid.Inserted {
		x, y := float64(position[0])/cellSize, float64(position[1])/cellSize
		f.cells = append(f.cells, columnCell{
			column: int64(math.Floor(x*downY - y*downX)),
			row:    int64(math.Floor(x*downX + y*downY)),
		})
	}
}
