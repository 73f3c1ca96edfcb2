package beam

import (
	"math"
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/solidworld"
	"github.com/brume-engine/brume/engine/internal/vec64"
	"github.com/brume-engine/brume/internal/validate"
)

// Gravity holds the settings of a black hole. Zero fields have no defaults: start from [BlackHole].
//
// Within the zone, a beam accelerates by Mass × (Center − position) / distance⁵, where lengths are in capture radii.
// It enters at Speed, and keeps the speed that it gains until it leaves.
type Gravity struct {
	Center engine.Vec
	// Capture is the radius within which a beam ends, and Zone is the radius within which it bends.
	Capture, Zone float32
	Mass, Speed   float32
}

// BlackHole returns a hole with the capture radius capture. It captures beams that are aimed within about twice that
// distance of center.
func BlackHole(center engine.Vec, capture float32) Gravity {
	return Gravity{Center: center, Capture: capture, Zone: 9 * capture, Mass: 5, Speed: 1}
}

func (g *Gravity) check() error {
	return validate.Check("beam.Gravity",
		validate.Position("Center", g.Center),
		validate.InRange("Capture", g.Capture, 0.01, 1e6),
		validate.InRange("Zone", g.Zone, g.Capture, 1e6),
		validate.InRange("Mass", g.Mass, 0, 1e6),
		validate.InRange("Speed", g.Speed, 1e-3, 1e3))
}

// Hole is a black hole in a tracer, until it is closed.
type Hole struct {
	// Gravity can be changed at any time.
	Gravity
	// Tag is user data, which this package ignores.
	Tag any

	tracer        *Tracer
	tracedGravity Gravity // with which the paths are traced; zero while Gravity is invalid
	isActive      bool    // the ray that is being integrated is in its zone
}

// AddHole adds a black hole. If gravity is invalid, the hole is closed and [Tracer.Err] returns the cause.
func (t *Tracer) AddHole(gravity Gravity) *Hole {
	h := &Hole{Gravity: gravity, tracer: t}
	if err := gravity.check(); err != nil {
		t.fail(err)
		return h
	}
	t.holes = append(t.holes, h)
	return h
}

// Close removes the hole. It can be called more than once.
func (h *Hole) Close() {
	h.tracer.holes = slices.DeleteFunc(h.tracer.holes, func(other *Hole) bool { return other == h })
	h.setTracedGravity(Gravity{})
}

// applySettings applies a change of h.Gravity. Invalid settings disable the hole.
func (h *Hole) applySettings() {
	if h.Gravity == h.tracedGravity {
		return
	}
	if err := h.check(); err != nil {
		h.tracer.fail(err)
		h.setTracedGravity(Gravity{})
		return
	}
	h.setTracedGravity(h.Gravity)
}

// setTracedGravity invalidates the paths through the old and the new zone.
func (h *Hole) setTracedGravity(gravity Gravity) {
	for _, g := range [...]Gravity{h.tracedGravity, gravity} {
		if g.Zone > 0 {
			h.tracer.invalidate(engine.BoundsOf(g.Center).Grown(g.Zone))
		}
	}
	h.tracedGravity = gravity
}

// selectActiveHoles sets isActive for the holes whose zones contain r. boundaryDistance is the straight distance to
// just past the next boundary of a zone or a capture circle, or +Inf.
func (t *Tracer) selectActiveHoles(r *ray) (boundaryDistance float64, isInZone, isCaptured bool) {
	boundaryDistance = math.Inf(1)
	for _, h := range t.holes {
		g := &h.tracedGravity
		center := vec64.FromVec32(g.Center)
		distance := center.Sub(r.position).Length()
		h.isActive = distance < float64(g.Zone)
		isInZone = isInZone || h.isActive
		isCaptured = isCaptured || distance < float64(g.Capture)

		overshoot := 1e-5 * float64(g.Capture)
		zoneEntry, zoneExit := r.position.IntersectCircle(r.direction, center, float64(g.Zone))
		captureEntry, _ := r.position.IntersectCircle(r.direction, center, float64(g.Capture))
		for _, boundary := range [...]float64{zoneEntry, zoneExit, captureEntry} {
			if boundary >= 0 && g.Zone > 0 {
				boundaryDistance = min(boundaryDistance, boundary+overshoot)
			}
		}
	}
	return boundaryDistance, isInZone, isCaptured
}

// computeAcceleration returns the acceleration at point from the active holes, and the distance to the nearest of them.
// Time is scaled so that a beam enters a zone at speed 1.
func (t *Tracer) computeAcceleration(point vec64.Vec) (acceleration vec64.Vec, minDistance float64) {
	minDistance = math.Inf(1)
	for _, h := range t.holes {
		if !h.isActive {
			continue
		}
		g := &h.tracedGravity
		toCenter := vec64.FromVec32(g.Center).Sub(point)
		distance := toCenter.Length()
		ratio := float64(g.Capture) / distance
		scale := float64(g.Mass) / float64(g.Speed*g.Speed) * ratio * ratio * ratio / (distance * distance)
		acceleration = acceleration.Add(toCenter.Mul(scale))
		minDistance = min(minDistance, distance)
	}
	return acceleration, minDistance
}

// Limits on one integration step.
const (
	maxStepAngle    = 0.025 // the approximate change of direction, in radians
	maxStepFraction = 0.06  // of the distance to the nearest hole
)

// integrateStep advances r by one fourth-order Runge–Kutta–Nyström step of about maxLength at most. It stops at the
// first surface on the step's chord.
func (c *traceContext) integrateStep(r *ray, maxLength float64) (solidworld.Crossing, bool) {
	t := c.tracer
	position := r.position
	velocity := r.direction.Mul(r.speed)
	a1, holeDistance := t.computeAcceleration(position)
	dt := min(min(maxLength, maxStepFraction*holeDistance)/r.speed, max(maxStepAngle*r.speed, 1e-3)/a1.Length())
	a2, _ := t.computeAcceleration(position.Add(velocity.Mul(dt / 2)).Add(a1.Mul(dt * dt / 8)))
	a3, _ := t.computeAcceleration(position.Add(velocity.Mul(dt)).Add(a2.Mul(dt * dt / 2)))
	chord := velocity.Mul(dt).Add(a1.Add(a2.Mul(2)).Mul(dt * dt / 6))
	velocityChange := a1.Add(a2.Mul(4)).Add(a3).Mul(dt / 6)

	crossing, isHit := t.findCrossing(position, chord.Normalize(), chord.Length())
	fraction := 1.0
	if isHit {
		fraction = crossing.Distance / chord.Length()
	}
	c.addSegment(r, position.Add(chord.Mul(fraction)))
	velocity = velocity.Add(velocityChange.Mul(fraction))
	r.direction = velocity.Normalize()
	r.speed = max(velocity.Length(), 1e-9)
	if isHit && crossing.Normal.Dot(r.direction)*crossing.Normal.Dot(chord) <= 0 {
		r.direction = chord.Normalize() // at a grazing hit, only the chord is known to cross the surface
	}
	return crossing, isHit
}
