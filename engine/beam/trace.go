package beam

import (
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/solidworld"
	"github.com/brume-engine/brume/engine/internal/vec64"
	"github.com/brume-engine/brume/engine/solid"
)

// Limits on each ray of a source, summed over all of its branches. See [Source.CutShort].
const (
	maxBounceCount = 512
	maxStepCount   = 1 << 14 // straight segments, and integration steps near black holes
)

const (
	// minPowerFraction is the fraction of a ray's initial power below which a branch is dropped.
	minPowerFraction = 1e-3
	// rayEpsilon offsets a ray from the surface that it has just hit, to prevent self-intersection.
	rayEpsilon = solidworld.CrossingEpsilon / 4
)

// ray is one branch of a beam that is being traced.
type ray struct {
	position   vec64.Vec
	direction  vec64.Vec // a unit vector
	speed      float64   // relative to its speed outside the zones of black holes
	rgb        rgbPower
	wavelength float64     // in nanometers; 0 until it is dispersed
	medium     *opticState // nil in air
	parent     int         // the index of its last segment, or −1
}

// traceContext is the state of tracing one ray of a source, with all of its branches.
type traceContext struct {
	tracer      *Tracer
	source      *Source
	minPower    float64
	bounceCount int
	stepCount   int
}

// traceSource replaces the segments and the hits of s.
func (t *Tracer) traceSource(s *Source) {
	t.traceCount++
	t.areHitsValid = false
	clear(s.hits)
	s.hits = s.hits[:0]
	s.segments = s.segments[:0]
	s.bounds = engine.BoundsOf(s.Position)
	s.isTruncated = false
	s.tracedLaser = s.Laser
	s.isTraced = true
	if err := s.check(); err != nil {
		t.fail(err)
		return
	}
	color := toRGBPower(s.Color)
	if s.Power == 0 || color.total() == 0 {
		return
	}
	r := ray{
		direction: vec64.New(1, 0).Rotate(float64(s.Direction)),
		speed:     1,
		rgb:       color.scale(float64(s.Power) / float64(s.Rays) / color.total()),
		parent:    -1,
	}
	for i := range s.Rays {
		lateralOffset := float64(s.Width) * (float64(i) - float64(s.Rays-1)/2) / float64(max(s.Rays-1, 1))
		r.position = vec64.FromVec32(s.Position).Add(r.direction.Perpendicular().Mul(lateralOffset))
		context := traceContext{tracer: t, source: s, minPower: minPowerFraction * r.rgb.total()}
		context.traceRay(r)
	}
}

// traceRay traces r breadth first, so that a limit truncates the deepest branches.
func (c *traceContext) traceRay(r ray) {
	t := c.tracer
	if occluder := t.findOpaqueSolid(r.position, c.source.Inside); occluder != nil {
		c.addSegment(&r, r.position) // an empty segment, so that a change of occluder invalidates the path
		c.addHit(&r, occluder, r.rgb.total())
		return
	}
	r.medium = t.findMedium(r.position, nil, nil)
	t.rayQueue = append(t.rayQueue[:0], r)
	for i := 0; i < len(t.rayQueue); i++ { //nolint:intrange // the queue grows
		branch := t.rayQueue[i]
		if crossing, isHit := c.traceToHit(&branch); isHit {
			c.scatter(&branch, crossing)
		}
	}
}

// findOpaqueSolid returns the last added solid that contains point and transmits no light, other than excluded.
func (t *Tracer) findOpaqueSolid(point vec64.Vec, excluded *solid.Solid) (opaque *solid.Solid) {
	t.world.ForEachContaining(point.ToVec32(), solidworld.Beams, func(body *solidworld.Body) {
		s := body.Owner[*solid.Solid]()
		optic := t.optics[s]
		if s != excluded && (optic == nil || optic.Reflect == 1 || optic.transmittance.total() == 0) {
			opaque = s
		}
	})
	return opaque
}

// findMedium returns the optic with the highest refractive index at point, or nil for air. It counts included even if
// that does not contain point, and ignores excluded. Both may be nil.
func (t *Tracer) findMedium(point vec64.Vec, included *opticState, excluded *solid.Solid) *opticState {
	medium := included
	t.world.ForEachContaining(point.ToVec32(), solidworld.Beams, func(body *solidworld.Body) {
		s := body.Owner[*solid.Solid]()
		optic := t.optics[s]
		if optic != nil && s != excluded && (medium == nil || optic.Index > medium.Index) {
			medium = optic
		}
	})
	if medium == nil || medium.Index == 0 {
		return nil
	}
	return medium
}

func (t *Tracer) findCrossing(origin, direction vec64.Vec, maxDistance float64) (solidworld.Crossing, bool) {
	return t.world.FindCrossing(origin, direction, maxDistance, &solidworld.Filter{Blocks: solidworld.Beams})
}

// enqueueRay schedules a branch, unless it is too weak or exceeds maxBounceCount.
func (c *traceContext) enqueueRay(r ray) {
	if r.rgb.total() < c.minPower {
		return
	}
	c.bounceCount++
	if c.bounceCount > maxBounceCount {
		c.source.isTruncated = true
		return
	}
	c.tracer.rayQueue = append(c.tracer.rayQueue, r)
}

// addSegment moves r to end, and appends that segment to the path.
func (c *traceContext) addSegment(r *ray, end vec64.Vec) {
	s := c.source
	from, to := r.position.ToVec32(), end.ToVec32()
	s.segments = append(s.segments, Segment{From: from, To: to, Parent: r.parent, rgb: r.rgb})
	s.bounds = s.bounds.Union(engine.BoundsOf(from, to))
	r.position = end
	r.parent = len(s.segments) - 1
}

func (c *traceContext) addHit(r *ray, s *solid.Solid, absorbed float64) {
	c.source.hits = append(c.source.hits, Hit{
		Source:    c.source,
		Solid:     s,
		Point:     r.position.ToVec32(),
		Direction: r.direction.ToVec32(),
		Power:     float32(r.rgb.total()),
		Absorbed:  float32(absorbed),
		rgb:       r.rgb,
	})
}

// traceToHit advances r to the next surface. It returns false if r ends first: at its range, in a black hole, or at
// maxStepCount.
func (c *traceContext) traceToHit(r *ray) (solidworld.Crossing, bool) {
	for {
		boundaryDistance, isInZone, isCaptured := c.tracer.selectActiveHoles(r)
		if isCaptured {
			c.addSegment(r, r.position)
			c.source.segments[r.parent].Captured = true
			return solidworld.Crossing{}, false
		}
		c.stepCount++
		if c.stepCount > maxStepCount {
			c.source.isTruncated = true
			return solidworld.Crossing{}, false
		}
		if isInZone {
			if crossing, isHit := c.integrateStep(r, boundaryDistance); isHit {
				return crossing, true
			}
			continue
		}
		r.speed = 1
		maxLength := float64(c.source.Range)
		length := min(boundaryDistance, maxLength)
		crossing, isHit := c.tracer.findCrossing(r.position, r.direction, length)
		if isHit {
			length = crossing.Distance
		}
		c.addSegment(r, r.position.Add(r.direction.Mul(length)))
		if isHit || boundaryDistance >= maxLength {
			return crossing, isHit
		}
	}
}

// defaultOptic is the material of a solid that has none. It is read-only.
var defaultOptic opticState

// scatter enqueues the reflected and the transmitted parts of r, which is at crossing.
func (c *traceContext) scatter(r *ray, crossing solidworld.Crossing) {
	s := crossing.Body.Owner[*solid.Solid]()
	optic := c.tracer.optics[s]
	if optic == nil {
		optic = &defaultOptic
	}
	normal := crossing.Normal
	isEntering := normal.Dot(r.direction) < 0
	if isEntering {
		reflected := *r
		reflected.rgb = r.rgb.scale(float64(optic.Reflect))
		transmitted := r.rgb.scale(float64(1 - optic.Reflect)).modulate(optic.transmittance)
		c.addHit(r, s, max(r.rgb.total()-reflected.rgb.total()-transmitted.total(), 0))
		c.reflect(reflected, normal)
		r.rgb = transmitted
	}
	switch {
	case r.rgb.total() < c.minPower:
	case optic.Index == 0 && r.medium == nil:
		c.transmit(*r, r.direction)
	case isEntering:
		c.refract(*r, normal, c.tracer.findMedium(offsetBehindSurface(r.position, normal), optic, nil))
	default:
		inward := normal.Mul(-1)
		c.refract(*r, inward, c.tracer.findMedium(offsetBehindSurface(r.position, inward), nil, s))
	}
}

// offsetBehindSurface moves point against normal, past any gap that rounding leaves between solids that touch.
func offsetBehindSurface(point, normal vec64.Vec) vec64.Vec {
	return point.Sub(normal.Mul(max(0.002, (math.Abs(point.X)+math.Abs(point.Y))/(1<<20))))
}

// reflect enqueues the mirror reflection of r. It backs the origin up along the incident ray, which is known to be
// unobstructed.
func (c *traceContext) reflect(r ray, normal vec64.Vec) {
	r.position = r.position.Sub(r.direction.Mul(rayEpsilon))
	r.direction = r.direction.Sub(normal.Mul(2 * normal.Dot(r.direction)))
	c.enqueueRay(r)
}

// transmit enqueues r on the far side of the surface, with a new direction.
func (c *traceContext) transmit(r ray, direction vec64.Vec) {
	r.position = r.position.Add(r.direction.Mul(rayEpsilon))
	r.direction = direction
	c.enqueueRay(r)
}

// refract enqueues r in newMedium by Snell's law, or its total internal reflection. normal opposes r.direction.
// At a dispersive boundary, it first splits light that is not monochromatic into spectral bands.
func (c *traceContext) refract(r ray, normal vec64.Vec, newMedium *opticState) {
	if r.wavelength == 0 && newMedium != r.medium && (newMedium.isDispersive() || r.medium.isDispersive()) {
		wavelength, isMonochromatic := r.rgb.findWavelength()
		if !isMonochromatic {
			c.refractSpectrum(r, normal, newMedium)
			return
		}
		r.wavelength = wavelength
	}
	indexRatio := r.medium.computeIndex(r.wavelength) / newMedium.computeIndex(r.wavelength)
	cosIncident := -normal.Dot(r.direction)
	squaredCosRefracted := 1 - indexRatio*indexRatio*(1-cosIncident*cosIncident)
	if squaredCosRefracted > 0 {
		normalScale := indexRatio*cosIncident - math.Sqrt(squaredCosRefracted)
		r.medium = newMedium
		c.transmit(r, r.direction.Mul(indexRatio).Add(normal.Mul(normalScale)).Normalize())
	} else {
		c.reflect(r, normal)
	}
}

func (c *traceContext) refractSpectrum(r ray, normal vec64.Vec, newMedium *opticState) {
	for i := range spectralBandCount {
		wavelength, weights := computeSpectralBand(i)
		band := r
		band.wavelength = wavelength
		band.rgb = r.rgb.modulate(weights)
		c.refract(band, normal, newMedium)
	}
}
