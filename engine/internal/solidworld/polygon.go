package solidworld

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/brume-engine/brume/engine"
)

// MaxPolygonPoints bounds the cost of the self-intersection test.
const MaxPolygonPoints = 1 << 12

// NewPolygon returns the contour of 3 to MaxPolygonPoints points in either winding order, and its pivot, which is the
// center of their bounds. It returns an error if the polygon intersects itself or has no area.
func NewPolygon(points []engine.Vec) (contour Contour, pivot engine.Vec, err error) {
	// Editors often repeat a point, especially the first one at the end.
	contour = slices.Compact(slices.Clone(points))
	if last := len(contour) - 1; last > 0 && contour[0] == contour[last] {
		contour = contour[:last]
	}
	if i, j, found := contour.findSelfIntersection(); found {
		return nil, pivot, fmt.Errorf("Polygon: the side from %v crosses the side from %v", contour[i], contour[j])
	}
	area := contour.computeSignedArea()
	if max(area, -area) < MinSize*MinSize {
		return nil, pivot, errors.New("Polygon: Points enclose no area")
	}
	if area < 0 {
		slices.Reverse(contour)
	}
	bounds := engine.BoundsOf(contour[0], contour...)
	pivot = bounds.Min.Add(bounds.Max).Mul(0.5)
	for i := range contour {
		contour[i] = contour[i].Sub(pivot)
	}
	return contour, pivot, nil
}

// computeSignedArea is positive if the vertices are clockwise.
func (c Contour) computeSignedArea() (area float64) {
	for i := range c {
		area += computeOrientation(c[0], c[i], c[(i+1)%len(c)]) / 2
	}
	return area
}

// polygonSide is a side of a polygon, with its endpoints in lexicographic order.
type polygonSide struct {
	first, last engine.Vec
	index       int // of its first vertex in the contour
}

func compareLexicographically(a, b engine.Vec) int {
	return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(a[1], b[1]))
}

// compareSides orders two sides that both intersect the sweep line, and that do not cross before it.
func compareSides(a, b *polygonSide) int {
	if compareLexicographically(a.first, b.first) < 0 {
		return -compareSides(b, a)
	}
	orientation := cmp.Or(computeOrientation(b.first, b.last, a.first), computeOrientation(b.first, b.last, a.last))
	return cmp.Or(cmp.Compare(orientation, 0), cmp.Compare(a.index, b.index))
}

// separates reports whether the endpoints of other lie strictly on opposite sides of the line through s.
func (s *polygonSide) separates(other *polygonSide) bool {
	return computeOrientation(s.first, s.last, other.first)*computeOrientation(s.first, s.last, other.last) < 0
}

// findSelfIntersection returns the indices of two sides that properly intersect. Sides that only touch do not.
// It is the Shamos–Hoey sweep: the first intersection is between sides that were adjacent on the sweep line.
func (c Contour) findSelfIntersection() (i, j int, found bool) {
	sides := make([]polygonSide, len(c))
	starts := make([]*polygonSide, 0, len(c))
	for i, a := range c {
		b := c[(i+1)%len(c)]
		if compareLexicographically(a, b) > 0 {
			a, b = b, a
		}
		sides[i] = polygonSide{a, b, i}
		if a != b {
			starts = append(starts, &sides[i])
		}
	}
	ends := slices.Clone(starts)
	slices.SortFunc(starts, func(a, b *polygonSide) int { return compareLexicographically(a.first, b.first) })
	slices.SortFunc(ends, func(a, b *polygonSide) int { return compareLexicographically(a.last, b.last) })

	var active []int16 // indices into sides, in order along the sweep line
	searchActive := func(target *polygonSide) (int, bool) {
		return slices.BinarySearchFunc(active, target, func(index int16, target *polygonSide) int {
			return compareSides(&sides[index], target)
		})
	}
	for len(starts) > 0 || len(active) > 0 {
		var position int
		if len(starts) > 0 && compareLexicographically(starts[0].first, ends[0].last) < 0 {
			position, _ = searchActive(starts[0])
			active = slices.Insert(active, position, int16(starts[0].index))
			starts = starts[1:]
		} else {
			var isInOrder bool
			position, isInOrder = searchActive(ends[0])
			if !isInOrder { // rounding has made the order inconsistent
				position = slices.Index(active, int16(ends[0].index))
			}
			active = slices.Delete(active, position, position+1)
			ends = ends[1:]
		}
		// Test the pairs that have just become adjacent.
		for k := max(position, 1); k <= position+1 && k < len(active); k++ {
			a, b := &sides[active[k-1]], &sides[active[k]]
			if a.separates(b) && b.separates(a) {
				return min(a.index, b.index), max(a.index, b.index), true
			}
		}
	}
	return 0, 0, false
}
