package solidworld

import (
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/vec64"
)

// maxCellsAcross is the maximum width and height of a grid, in cells. It bounds the steps of a ray traversal.
const maxCellsAcross = 8192

// spatialHashMetrics holds running totals over the items of a spatialHash, which determine its cell size.
type spatialHashMetrics struct {
	itemCount          int
	exponentSum        int // of the base-2 exponents of the items' sizes
	lengthSum, areaSum float64
	bounds             engine.Bounds
	borderCounts       [2][2]int // by axis, the number of items at the minimum and at the maximum of bounds

	isDirty bool // since spatialHash.optimize last examined the totals
	credit  int  // the work done since the totals were recomputed, in bucket edits
}

func (m *spatialHashMetrics) add(f footprint) {
	bounds := f.bounds()
	if m.itemCount == 0 {
		m.bounds = bounds
	}
	for axis := range 2 {
		if bounds.Min[axis] < m.bounds.Min[axis] {
			m.bounds.Min[axis] = bounds.Min[axis]
			m.borderCounts[axis][0] = 0
		}
		if bounds.Max[axis] > m.bounds.Max[axis] {
			m.bounds.Max[axis] = bounds.Max[axis]
			m.borderCounts[axis][1] = 0
		}
	}
	m.accumulate(f.kind, bounds, 1)
}

func (m *spatialHashMetrics) subtract(f footprint) { m.accumulate(f.kind, f.bounds(), -1) }

// hasLooseBounds reports whether removals have left the bounds larger than the items.
func (m *spatialHashMetrics) hasLooseBounds() bool {
	return min(m.borderCounts[0][0], m.borderCounts[0][1], m.borderCounts[1][0], m.borderCounts[1][1]) == 0
}

// accumulate adds an item to the totals if sign is 1, and subtracts it if sign is −1.
func (m *spatialHashMetrics) accumulate(kind footprintKind, bounds engine.Bounds, sign int) {
	size := vec64.FromVec32(bounds.Size())
	length := size.X + size.Y
	_, exponent := math.Frexp(length)
	switch kind {
	case boxFootprint:
		m.areaSum += float64(sign) * size.X * size.Y
	case circleFootprint:
		length *= 2
	case segmentFootprint:
	}
	for axis := range 2 {
		if bounds.Min[axis] == m.bounds.Min[axis] {
			m.borderCounts[axis][0] += sign
		}
		if bounds.Max[axis] == m.bounds.Max[axis] {
			m.borderCounts[axis][1] += sign
		}
	}
	m.itemCount += sign
	m.exponentSum += sign * exponent
	m.lengthSum += float64(sign) * length
	m.isDirty = true
}

// computeMinCellSize returns the smallest cell size at which the bounds span at most cellsAcross cells, and at which
// the padding exceeds the precision of a float32 everywhere in them.
func (m *spatialHashMetrics) computeMinCellSize(cellsAcross float64) float64 {
	size := m.bounds.Size()
	maxCoordinate := max(maxMagnitude(m.bounds.Min), maxMagnitude(m.bounds.Max))
	return max(float64(max(size[0], size[1]))/cellsAcross, float64(maxCoordinate)/(1<<17), 1)
}

// estimateLoad estimates the entry count at a cell size, as a fraction of the budget. The absolute limit on the
// budget enlarges the cells of a very large world, so that it fits on the GPU.
func (m *spatialHashMetrics) estimateLoad(size float64) float64 {
	budget := min(8*m.itemCount+256, 1<<20)
	return (m.lengthSum/size + m.areaSum/(size*size)) / float64(budget)
}

// chooseCellSize returns a power of two near scale times the geometric mean of the item sizes, or a larger one if a
// few large items would otherwise touch too many cells.
func (m *spatialHashMetrics) chooseCellSize(scale float64) cellSize {
	size := math.Exp2(math.Round(float64(m.exponentSum)/float64(m.itemCount) + math.Log2(scale)))
	minSize := m.computeMinCellSize(maxCellsAcross / 2 / scale) // the bounds can double before a rebuild is forced
	for size < minSize || m.estimateLoad(size)*scale > 1 {
		size *= 2
	}
	return cellSize(size)
}

// prefersCellSize reports whether size is optimal, with hysteresis that prevents repeated rebuilds near a threshold.
func (m *spatialHashMetrics) prefersCellSize(size cellSize) bool {
	return size >= m.chooseCellSize(0.9) && size <= m.chooseCellSize(1.1)
}

// permitsCellSize reports whether the items can be stored at a cell size, even if it is not optimal.
func (m *spatialHashMetrics) permitsCellSize(size cellSize) bool {
	const maxLoad = 4
	return float64(size) >= m.computeMinCellSize(maxCellsAcross) && m.estimateLoad(float64(size)) <= maxLoad
}

// maxMagnitude returns the larger absolute coordinate of a point.
func maxMagnitude(p engine.Vec) float32 { return max(p[0], -p[0], p[1], -p[1]) }
