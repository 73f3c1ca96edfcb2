package solid

import (
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/solidworld"
	"github.com/brume-engine/brume/engine/internal/vec64"
)

// Hit is a point on the surface of a solid.
type Hit struct {
	Solid *Solid
	Point engine.Vec
	// Normal is the outward unit normal.
	Normal engine.Vec
	// Distance is measured from the ray's origin, or from the query point.
	Distance float32
}

func convertHit(hit solidworld.Hit, ok bool) (Hit, bool) {
	return Hit{hit.Body.Owner[*Solid](), hit.Point, hit.Normal, hit.Distance}, ok
}

// At is a point query: it returns the last added solid that contains p and stops any of blocks, or nil.
// Queries find nothing at a point that is not finite.
func (w *World) At(p engine.Vec, blocks Blocks) *Solid {
	return w.internal().QueryPoint(p, newBlocksFilter(blocks)).Owner[*Solid]()
}

// QueryPoint is [World.At] with a filter.
func (w *World) QueryPoint(p engine.Vec, filter Filter) *Solid {
	return w.internal().QueryPoint(p, new(w.convertFilter(filter))).Owner[*Solid]()
}

// Cast is a raycast: it returns the first solid that stops any of blocks on the segment between from and to.
// A ray that starts inside a solid hits it at distance 0, with a normal opposite to the ray. A ray that starts on a
// surface hits it only if it points inward.
func (w *World) Cast(from, to engine.Vec, blocks Blocks) (hit Hit, ok bool) {
	return convertHit(w.internal().Raycast(from, to, newBlocksFilter(blocks)))
}

// Raycast is [World.Cast] with a filter.
func (w *World) Raycast(from, to engine.Vec, filter Filter) (hit Hit, ok bool) {
	return convertHit(w.internal().Raycast(from, to, new(w.convertFilter(filter))))
}

// Nearest is a closest-point query: it returns the point nearest to p, within maxDistance, on the outline of any solid
// that stops any of blocks.
func (w *World) Nearest(p engine.Vec, maxDistance float32, blocks Blocks) (hit Hit, ok bool) {
	return convertHit(w.internal().QueryNearest(p, maxDistance, newBlocksFilter(blocks)))
}

// QueryNearest is [World.Nearest] with a filter.
func (w *World) QueryNearest(p engine.Vec, maxDistance float32, filter Filter) (hit Hit, ok bool) {
	return convertHit(w.internal().QueryNearest(p, maxDistance, new(w.convertFilter(filter))))
}

// Point is a position or a direction in double precision, for [World.Cross].
type Point struct{ X, Y float64 }

// Crossing is a point at which a ray enters or exits a solid.
type Crossing struct {
	Solid *Solid
	// Distance is measured from the ray's origin.
	Distance float64
	// Normal is the outward unit normal, so it opposes the ray at an entry.
	Normal Point
}

// Cross is a double-precision raycast for optics, which finds exits as well as entries. It returns the first crossing,
// within maxDistance, of a solid that stops any of blocks. direction must be a unit vector.
//
// If an entry coincides with an exit, as between solids that touch or on a [Segment], it returns the entry.
func (w *World) Cross(origin, direction Point, maxDistance float64, blocks Blocks) (first Crossing, ok bool) {
	return w.findCrossing(origin, direction, maxDistance, newBlocksFilter(blocks))
}

// Raycast64 is [World.Cross] with a filter.
func (w *World) Raycast64(origin, direction Point, maxDistance float64, filter Filter) (first Crossing, ok bool) {
	return w.findCrossing(origin, direction, maxDistance, new(w.convertFilter(filter)))
}

func (w *World) findCrossing(origin, direction Point, maxDistance float64, filter *solidworld.Filter) (Crossing, bool) {
	crossing, ok := w.internal().FindCrossing(vec64.Vec(origin), vec64.Vec(direction), maxDistance, filter)
	return Crossing{crossing.Body.Owner[*Solid](), crossing.Distance, Point(crossing.Normal)}, ok
}

// MayOverlap is a constant-time, conservative test: if it returns false, no solid overlaps area.
// An effect uses it to skip its shadow or visibility passes.
func (w *World) MayOverlap(area engine.Bounds) bool { return w.internal().MayOverlap(area) }

// OffsetFromSurface returns the origin for shadow or visibility rays from p: a point just outside the surface on which
// p lies, or else p itself. isOutside is false if origin is inside a solid that stops any of blocks.
func (w *World) OffsetFromSurface(p engine.Vec, blocks Blocks) (origin engine.Vec, isOutside bool) {
	origin = w.internal().OffsetFromSurface(p, newBlocksFilter(blocks))
	return origin, w.At(origin, blocks) == nil
}
