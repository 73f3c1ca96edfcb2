package solidworld

import (
	"cmp"
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/vec64"
	"github.com/brume-engine/brume/internal/validate"
)

// Raycast returns the first front face on the segment between from and to. A ray that starts inside a body hits it at
// distance 0, and one that starts on a surface hits it only if it points inward.
func (w *World) Raycast(from, to engine.Vec, filter *Filter) (hit Hit, ok bool) {
	if !validate.AllFinite(from[0], from[1], to[0], to[1]) {
		return Hit{}, false
	}
	origin := vec64.FromVec32(from)
	delta := vec64.FromVec32(to).Sub(origin)
	maxDistance, direction := delta.Length(), delta.Normalize()
	outside := w.OffsetFromSurface(from, filter)
	if body := w.QueryPoint(outside, filter); body != nil {
		return Hit{cmp.Or(w.QueryPoint(from, filter), body), from, direction.Mul(-1).ToVec32(), 0}, true
	}
	isOnSurface := outside != from
	isLeaving := direction.Dot(vec64.FromVec32(outside).Sub(origin)) > 0
	surfaceTolerance := float64(computeSurfaceTolerance(from))
	var hitEdge *edge
	for i := range w.partitions {
		p := &w.partitions[i]
		p.grid.forEachAlongRay(origin, direction, &maxDistance, func(item int32) {
			e := &p.edges.values[item]
			t, enters := e.intersectFrontFace(origin, direction)
			// Rounding can put the origin on either side of the surface that it lies on.
			if enters && isOnSurface && e.measureDistance(origin) <= surfaceTolerance {
				t = max(t, 0)
				if isLeaving {
					tFromOutside, entersFromOutside := e.intersectFrontFace(vec64.FromVec32(outside), direction)
					enters = entersFromOutside && tFromOutside >= 0
				}
			}
			if !enters || t < 0 || t > maxDistance || !filter.accepts(e.body) {
				return
			}
			if t < maxDistance || hitEdge == nil || e.body.sequence > hitEdge.body.sequence {
				hitEdge = e
				maxDistance = t
			}
		})
	}
	if hitEdge == nil {
		return Hit{}, false
	}
	point := origin.Add(direction.Mul(maxDistance))
	return Hit{hitEdge.body, point.ToVec32(), hitEdge.computeNormal(point).ToVec32(), float32(maxDistance)}, true
}

// Crossing is solid.Crossing: a point at which a ray enters or exits a body.
type Crossing struct {
	Body     *Body
	Distance float64
	Normal   vec64.Vec
}

// CrossingEpsilon is the distance by which an entry may follow an exit and still be reported first. So a ray that
// passes directly from one body into another, or through a two-sided segment, reports the entry.
const CrossingEpsilon = 4e-6

// FindCrossing returns the first entry or exit along a ray, within maxDistance. direction must be a unit vector.
// Lenses are intersected exactly.
func (w *World) FindCrossing(origin, direction vec64.Vec, maxDistance float64, filter *Filter) (Crossing, bool) {
	sum := origin.X + origin.Y + direction.X + direction.Y
	if math.IsNaN(sum) || math.IsInf(sum, 0) {
		return Crossing{}, false
	}
	w.applyEdits()
	var (
		first    Crossing
		hitEdge  *edge
		lastLens *Body // whose other proxy edges are skipped
	)
	minSortKey := math.Inf(1)
	for i := range w.partitions {
		p := &w.partitions[i]
		p.grid.forEachAlongRay(origin, direction, &maxDistance, func(item int32) {
			e := &p.edges.values[item]
			t, enters := e.intersectEitherFace(origin, direction)
			var lensNormal vec64.Vec
			if e.isLensProxy {
				if e.body == lastLens {
					return
				}
				lastLens = e.body
				t, lensNormal = e.body.intersectLens(origin, direction)
				enters = lensNormal.Dot(direction) < 0
			}
			if !(t > 0 && t <= maxDistance && filter.accepts(e.body)) {
				return
			}
			sortKey := t
			if !enters {
				sortKey += CrossingEpsilon
			}
			winsTie := sortKey == minSortKey && hitEdge != nil && e.body.sequence < hitEdge.body.sequence
			if sortKey < minSortKey || winsTie {
				first = Crossing{e.body, t, lensNormal}
				hitEdge = e
				minSortKey = sortKey
				maxDistance = min(maxDistance, sortKey)
			}
		})
	}
	if hitEdge != nil && !hitEdge.isLensProxy {
		first.Normal = hitEdge.computeNormal(origin.Add(direction.Mul(first.Distance)))
	}
	return first, hitEdge != nil
}
