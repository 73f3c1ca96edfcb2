package solidworld

import (
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/vec64"
)

type footprintKind uint8

const (
	segmentFootprint footprintKind = iota // from a to b
	boxFootprint                          // with the minimum corner a and the maximum corner b
	circleFootprint                       // the outline of the circle with center a and radius b[0]
)

// footprint is the region that an item occupies in a grid.
type footprint struct {
	a, b engine.Vec
	kind footprintKind
}

func newBoxFootprint(b engine.Bounds) footprint { return footprint{b.Min, b.Max, boxFootprint} }

func (f footprint) bounds() engine.Bounds {
	if f.kind == circleFootprint {
		return engine.Bounds{Min: f.a, Max: f.a}.Grown(f.b[0])
	}
	bounds := engine.Bounds{Min: f.a, Max: f.a}
	extendBounds(&bounds, f.b)
	return bounds
}

// extendBounds grows b to contain p. It is several times as fast as [engine.BoundsOf], whose min and max handle NaN and
// signed zeros.
func extendBounds(b *engine.Bounds, p engine.Vec) {
	for axis, coordinate := range p {
		if coordinate < b.Min[axis] {
			b.Min[axis] = coordinate
		}
		if coordinate > b.Max[axis] {
			b.Max[axis] = coordinate
		}
	}
}

// cellSize is the side of the square cells of a grid that is aligned with the origin.
type cellSize float64

// toIndex returns the column or row of the cell that contains coordinate.
func (c cellSize) toIndex(coordinate float64) int { return int(math.Floor(coordinate / float64(c))) }

// padding returns the margin by which an item is rasterized conservatively, so that rounding never makes a ray miss it.
func (c cellSize) padding() float64 { return float64(c) / 32 }

// forEachCell visits the cells that a footprint touches, once each.
func (c cellSize) forEachCell(f footprint, visit func(x, y int)) {
	if f.kind == circleFootprint {
		c.forEachCellOnCircle(vec64.FromVec32(f.a), float64(f.b[0]), visit)
		return
	}
	a, b := vec64.FromVec32(f.a), vec64.FromVec32(f.b)
	padding := c.padding()
	if a.Y > b.Y {
		a, b = b, a
	}
	isSloped := f.kind == segmentFootprint && b.Y > a.Y && a.X != b.X
	left, right := c.toIndex(min(a.X, b.X)-padding), c.toIndex(max(a.X, b.X)+padding)
	top, bottom := c.toIndex(a.Y-padding), c.toIndex(b.Y+padding)
	for y := top; y <= bottom; y++ {
		if isSloped {
			interpolateX := func(y float64) float64 { return a.X + (b.X-a.X)*min(max((y-a.Y)/(b.Y-a.Y), 0), 1) }
			from, to := interpolateX(float64(y)*float64(c)-padding), interpolateX(float64(y+1)*float64(c)+padding)
			left, right = c.toIndex(min(from, to)-padding), c.toIndex(max(from, to)+padding)
		}
		for x := left; x <= right; x++ {
			visit(x, y)
		}
	}
}

// forEachCellOnCircle skips the interior, so its cost is proportional to the circle's perimeter.
func (c cellSize) forEachCellOnCircle(center vec64.Vec, radius float64, visit func(x, y int)) {
	padding := c.padding()
	computeHalfChord := func(dy float64) float64 { return math.Sqrt(max(radius*radius-dy*dy, 0)) }
	firstRow, lastRow := c.toIndex(center.Y-radius-padding), c.toIndex(center.Y+radius+padding)
	for y := firstRow; y <= lastRow; y++ {
		top, bottom := float64(y)*float64(c)-padding-center.Y, float64(y+1)*float64(c)+padding-center.Y
		outer, inner := computeHalfChord(max(top, -bottom, 0))+padding, computeHalfChord(max(-top, bottom))-padding
		leftEnd, rightStart := c.toIndex(center.X-inner), c.toIndex(center.X+inner)
		left, right := c.toIndex(center.X-outer), c.toIndex(center.X+outer)
		for x := left; x <= right; x++ {
			visit(x, y)
			if x == leftEnd {
				x = max(x, rightStart-1)
			}
		}
	}
}
