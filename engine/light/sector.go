package light

import (
	"image"
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/internal/freelist"
	"github.com/brume-engine/brume/internal/shader"
)

const (
	// raysPerPixel is the ray count of a full turn per pixel of radius, at which rays are about a pixel apart.
	raysPerPixel = 6
	// maxRaysPerTurn keeps ray indices exact in float32.
	maxRaysPerTurn = 1 << 24
	// maxPenumbraRays is the largest offset that packSilhouette in shaders/light/shadow_map.glsl can store.
	maxPenumbraRays = 127
	// minPenumbraTurns is the lower bound on a penumbra's angular limit, which shrinks as the radius grows.
	minPenumbraTurns = maxPenumbraRays / 16384.0
	// coneMargin, in radians, covers the rounding error of the cone test in shaders/light/accumulate.comp.
	coneMargin = 0.002
	// fullTurn is one revolution as a pseudo-angle. See shaders/light/shadow_map.glsl.
	fullTurn = 4
)

// arc is an interval of pseudo-angles. start may lie outside [0, fullTurn).
type arc struct{ start, length float64 }

var fullArc = arc{length: fullTurn}

// wrapPseudoAngle reduces angle to [0, fullTurn).
func wrapPseudoAngle(angle float64) float64 { return angle - fullTurn*math.Floor(angle/fullTurn) }

// computePseudoAngle is the inverse of pseudoAngleToDirection in shaders/light/shadow_map.glsl.
func computePseudoAngle(x, y float64) float64 {
	if y >= 0 {
		return 1 - x/(math.Abs(x)+y)
	}
	return 3 + x/(math.Abs(x)-y)
}

// computeRectArc returns the pseudo-angles of rect as seen from the origin.
func computeRectArc(rect engine.Bounds) arc {
	if rect.Grown(1).Overlaps(engine.Bounds{}) {
		return fullArc
	}
	reference := computePseudoAngle(float64(rect.Min[0]), float64(rect.Min[1]))
	var low, high float64
	for _, corner := range [...]engine.Vec{{rect.Max[0], rect.Min[1]}, {rect.Min[0], rect.Max[1]}, rect.Max} {
		offset := math.Remainder(computePseudoAngle(float64(corner[0]), float64(corner[1]))-reference, fullTurn)
		low = min(low, offset)
		high = max(high, offset)
	}
	return arc{reference + low, high - low}
}

// computeConeArc returns the pseudo-angles within spread/2 radians of direction.
func computeConeArc(direction, spread float64) arc {
	halfAngle := spread/2 + coneMargin
	if halfAngle >= math.Pi-coneMargin {
		return fullArc
	}
	start := computePseudoAngle(math.Cos(direction-halfAngle), math.Sin(direction-halfAngle))
	end := computePseudoAngle(math.Cos(direction+halfAngle), math.Sin(direction+halfAngle))
	return arc{start, wrapPseudoAngle(end - start)}
}

// intersect returns an arc that contains the intersection of a and b. Its length is negative if they are disjoint.
func (a arc) intersect(b arc) arc {
	if a.length > b.length {
		a, b = b, a
	}
	offset := wrapPseudoAngle(b.start - a.start)
	wrappedLength := offset + b.length - fullTurn // of the part of b that continues past a.start
	switch {
	case b.length >= fullTurn || offset <= a.length && wrappedLength >= 0:
		return a
	case wrappedLength >= 0:
		return arc{a.start, min(wrappedLength, a.length)}
	}
	return arc{b.start, a.length - offset}
}

// sector is the part of a light's polar shadow map that a view can sample.
type sector struct {
	raysPerTurn        int
	firstRay, rayCount int     // firstRay counts from pseudo-angle 0; the range may wrap past raysPerTurn
	penumbraRayCount   int     // on each side of a soft shadow's edge
	maxDistance        float32 // in pixels
}

// findSector returns the sector of a light at center, within coneArc, for a view of viewSize. center and radius are in
// pixels. rayCount is 0 if the light affects no pixel.
func findSector(center engine.Vec, radius float32, coneArc arc, isSoft bool, viewSize image.Point) sector {
	view := engine.Bounds{Min: center.Mul(-1), Max: engine.V(float32(viewSize.X), float32(viewSize.Y)).Sub(center)}
	disc := engine.Bounds{}.Grown(radius)
	if !view.Overlaps(disc) {
		return sector{}
	}
	visible := view.Intersection(disc)
	visibleArc := computeRectArc(visible).intersect(coneArc)
	if visibleArc.length < 0 {
		return sector{}
	}

	// The density changes only at powers of two, and rays keep their angles, so shadows are stable under panning.
	farthestX := max(-visible.Min[0], visible.Max[0])
	farthestY := max(-visible.Min[1], visible.Max[1])
	_, exponent := math.Frexp(math.Hypot(float64(farthestX), float64(farthestY)))
	s := sector{maxDistance: min(radius, float32(math.Ldexp(1, exponent)))}
	minRaysPerTurn := int(min(raysPerPixel*s.maxDistance, maxRaysPerTurn-1)) + 1
	s.raysPerTurn = freelist.RoundUp(minRaysPerTurn, shader.ShadowRayGroupSize)
	if isSoft {
		maxTurns := min(max(maxPenumbraRays/(raysPerPixel*radius), minPenumbraTurns), 1.0/16)
		s.penumbraRayCount = min(max(int(float32(s.raysPerTurn)*maxTurns), 4), maxPenumbraRays)
	}

	// The margin covers silhouettes just outside the view, and the rounding error of a pixel's pseudo-angle.
	margin := s.penumbraRayCount + 2 + s.raysPerTurn>>21
	raysPerQuadrant := float64(s.raysPerTurn) / fullTurn
	s.rayCount = freelist.RoundUp(int(visibleArc.length*raysPerQuadrant)+2*margin+2, shader.ShadowRayGroupSize)
	s.firstRay = (int(wrapPseudoAngle(visibleArc.start)*raysPerQuadrant) - margin + s.raysPerTurn) % s.raysPerTurn

	// The shader has one index offset for each half turn, so the sector must not enter a half twice.
	halfTurn := s.raysPerTurn / 2
	if s.firstRay%halfTurn+s.rayCount >= s.raysPerTurn {
		s.firstRay, s.rayCount = 0, s.raysPerTurn
	}
	return s
}

// encode sets the fields through which light addresses the sector, whose rays start at firstRayInBatch.
func (s *sector) encode(light *shader.LightInstance, firstRayInBatch int) {
	raysPerQuadrant := s.raysPerTurn / fullTurn
	downRayIndex := raysPerQuadrant - s.firstRay
	if s.firstRay >= 2*raysPerQuadrant { // the lower half turn comes after the wraparound
		downRayIndex += s.raysPerTurn
	}
	light.RaysPerQuadrant = float32(raysPerQuadrant)
	light.DownRayIndex = float32(downRayIndex)
	light.UpRayIndex = float32(3*raysPerQuadrant - s.firstRay)
	light.MaxRayCoordinate = math.Nextafter32(float32(s.rayCount), 0)
	light.FirstRay = float32(firstRayInBatch)
}
