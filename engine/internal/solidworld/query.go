package solidworld

import (
	"cmp"
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/vec64"
)

// Filter selects the bodies that a query tests.
type Filter struct {
	Blocks  Blocks // a body must stop at least one of these
	Layers  uint32 // unless it is zero, a body must be in at least one of these
	Exclude []*Body
}

func (f *Filter) accepts(body *Body) bool {
	return body.blocks&f.Blocks != 0 &&
		(f.Layers == 0 || body.layers&f.Layers != 0) &&
		!slices.Contains(f.Exclude, body)
}

// Hit is solid.Hit: a point on the surface of a body.
type Hit struct {
	Body     *Body
	Point    engine.Vec
	Normal   engine.Vec
	Distance float32
}

// MayOverlap reports whether area overlaps the bounds of either partition. If it is false, no body overlaps area.
func (w *World) MayOverlap(area engine.Bounds) bool {
	w.applyEdits()
	for i := range w.partitions {
		if grid := &w.partitions[i].grid; grid.cellSize > 0 && grid.bounds.Overlaps(area) {
			return true
		}
	}
	return false
}

// QueryPoint returns the last added body that contains point, or nil.
func (w *World) QueryPoint(point engine.Vec, filter *Filter) (last *Body) {
	w.forEachContainingUnordered(point, filter, func(body *Body) {
		if last == nil || body.sequence > last.sequence {
			last = body
		}
	})
	return last
}

// ForEachContaining calls visit once for each body that contains point and stops any of blocks, in the order of
// addition.
func (w *World) ForEachContaining(point engine.Vec, blocks Blocks, visit func(*Body)) {
	bodies := w.containingBodies[:0]
	w.containingBodies = nil // visit may reenter this method
	w.forEachContainingUnordered(point, &Filter{Blocks: blocks}, func(body *Body) { bodies = append(bodies, body) })
	for _, body := range sortUnique(bodies) {
		visit(body)
	}
	clear(bodies)
	w.containingBodies = bodies
}

// forEachContainingUnordered may visit a body more than once.
func (w *World) forEachContainingUnordered(point engine.Vec, filter *Filter, visit func(*Body)) {
	w.applyEdits()
	for i := range w.bodyBounds.levels {
		level := &w.bodyBounds.levels[i]
		for _, item := range level.grid.findItemsNear(point) {
			if body := level.bodies.values[item]; body.contains(point) && filter.accepts(body) {
				visit(body)
			}
		}
	}
}

// sortUnique sorts bodies in the order of addition, and removes duplicates.
func sortUnique(bodies []*Body) []*Body {
	slices.SortFunc(bodies, func(a, b *Body) int { return cmp.Compare(a.sequence, b.sequence) })
	return slices.Compact(bodies)
}

// QueryNearest returns the point of any outline that is nearest to point, within maxDistance.
func (w *World) QueryNearest(point engine.Vec, maxDistance float32, filter *Filter) (hit Hit, ok bool) {
	const tieEpsilon = 1e-9
	origin := vec64.FromVec32(point)
	minDistance := float64(maxDistance)
	area := engine.Bounds{Min: point, Max: point}.Grown(maxDistance)
	w.forEachEdgeNear(area, filter.Blocks, func(_ int, e *edge) {
		nearest := e.findNearestPoint(origin)
		offset := origin.Sub(nearest)
		distance := offset.Length()
		if distance > minDistance+tieEpsilon || !filter.accepts(e.body) {
			return
		}
		// Edges tie at a vertex and on a two-sided segment. The one that faces point is preferred.
		normal := e.computeNormal(origin)
		if !ok || distance < minDistance-tieEpsilon || normal.Dot(offset) > vec64.FromVec32(hit.Normal).Dot(offset) {
			hit = Hit{e.body, nearest.ToVec32(), normal.ToVec32(), float32(distance)}
			ok = true
			minDistance = distance
		}
	})
	return hit, ok
}

// computeSurfaceTolerance returns the distance within which point counts as lying on a surface: a few ULPs, and at
// least 0.002.
func computeSurfaceTolerance(point engine.Vec) float32 {
	return max(0.002, maxMagnitude(point)/(1<<22))
}

// OffsetFromSurface returns a point just outside the surface on which point lies, or point itself if it is on none.
func (w *World) OffsetFromSurface(point engine.Vec, filter *Filter) engine.Vec {
	tolerance := computeSurfaceTolerance(point)
	hit, isOnSurface := w.QueryNearest(point, tolerance, filter)
	if !isOnSurface {
		return point
	}
	// Where two bodies abut, the normals of their seam cancel, so the sum points out of both. The nearest normal has a
	// small extra weight, which decides if all of them cancel.
	normalSum := vec64.FromVec32(hit.Normal).Mul(1.0 / 64)
	origin := vec64.FromVec32(point)
	var keyStorage [8]int
	summedKeys := keyStorage[:0]
	w.forEachEdgeNear(engine.BoundsOf(point).Grown(tolerance), filter.Blocks, func(key int, e *edge) {
		isNear := e.measureDistance(origin) <= float64(tolerance)
		if isNear && filter.accepts(e.body) && !slices.Contains(summedKeys, key) {
			normalSum = normalSum.Add(e.computeNormal(origin))
			summedKeys = append(summedKeys, key)
		}
	})
	return hit.Point.Add(normalSum.Normalize().ToVec32().Mul(3 * tolerance))
}
