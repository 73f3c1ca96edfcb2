package beam

import (
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/vec64"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/internal/validate"
)

const maxRayCount = 256

// Laser holds the settings of a light source. Zero fields have no defaults: start from [White].
type Laser struct {
	Position engine.Vec
	// Direction is a clockwise angle from the x axis, in radians.
	Direction float32
	// Color sets the ratio of the channels, and not the power. Pure red, green and blue are monochromatic, so a prism
	// does not spread them.
	Color engine.Color
	// Power is divided equally among the rays. Zero turns the laser off.
	Power float32
	// Rays is the number of parallel rays, from 1 to 256, which are evenly spaced across Width.
	Rays  int
	Width float32
	// Range is the maximum length of a straight segment.
	Range float32
	// Inside is an optional solid that does not absorb the rays that start inside it.
	Inside *solid.Solid
}

// White returns a laser with one white ray of power 1.
func White(position engine.Vec, direction float32) Laser {
	return Laser{Position: position, Direction: direction, Color: engine.White, Power: 1, Rays: 1, Range: 4000}
}

func (l *Laser) check() error {
	return validate.Check("beam.Laser",
		validate.Position("Position", l.Position),
		validate.InRange("Direction", l.Direction, -engine.MaxCoordinate, engine.MaxCoordinate),
		validate.Color("Color", l.Color),
		validate.InRange("Power", l.Power, 0, 1e4),
		validate.IntInRange("Rays", l.Rays, 1, maxRayCount),
		validate.InRange("Width", l.Width, 0, 1e6),
		validate.InRange("Range", l.Range, 0, 1e6))
}

// Source is a laser in a tracer, until it is closed.
type Source struct {
	// Laser can be changed at any time.
	Laser
	// Tag is user data, which this package ignores.
	Tag any

	tracer *Tracer

	// The result of the last trace.
	isTraced    bool
	tracedLaser Laser
	segments    []Segment
	hits        []Hit
	bounds      engine.Bounds // of segments
	isTruncated bool
}

// Segment is a straight part of a path. A curve near a black hole consists of many short segments.
type Segment struct {
	From, To engine.Vec
	// Parent is the index in the path of the preceding segment, or −1.
	Parent int
	// Captured is true if the segment ends in a black hole.
	Captured bool

	rgb rgbPower
}

// Color returns the color of the beam, at full brightness.
func (s Segment) Color() engine.Color { return s.rgb.toColor() }

// Power returns the power of the beam.
func (s Segment) Power() float32 { return float32(s.rgb.total()) }

// Add adds a light source. If laser is invalid, the source is closed and [Tracer.Err] returns the cause.
func (t *Tracer) Add(laser Laser) *Source {
	s := &Source{Laser: laser, tracer: t}
	if err := laser.check(); err != nil {
		t.fail(err)
		return s
	}
	t.sources = append(t.sources, s)
	return s
}

// Close removes the source. It can be called more than once.
func (s *Source) Close() {
	t := s.tracer
	t.sources = slices.DeleteFunc(t.sources, func(other *Source) bool { return other == s })
	t.areHitsValid = false
	s.segments = nil
	s.hits = nil
	s.isTruncated = false
}

// Path returns the current segments, each after its parent. The slice is valid until the tracer or its world changes.
func (s *Source) Path() []Segment {
	s.tracer.update()
	return s.segments
}

// CutShort reports whether the path is truncated, because one of its rays exceeded 512 bounces or 16,384
// integration steps, summed over all of its branches.
func (s *Source) CutShort() bool {
	s.tracer.update()
	return s.isTruncated
}

// touches reports whether any segment intersects area, by the separating axis test.
func (s *Source) touches(area engine.Bounds) bool {
	if !s.bounds.Overlaps(area) {
		return false
	}
	center := vec64.FromVec32(area.Min).Add(vec64.FromVec32(area.Max)).Mul(0.5)
	halfSize := vec64.FromVec32(area.Size()).Mul(0.5)
	for i := range s.segments {
		from := vec64.FromVec32(s.segments[i].From).Sub(center)
		to := vec64.FromVec32(s.segments[i].To).Sub(center)
		if from.X > halfSize.X && to.X > halfSize.X || from.X < -halfSize.X && to.X < -halfSize.X ||
			from.Y > halfSize.Y && to.Y > halfSize.Y || from.Y < -halfSize.Y && to.Y < -halfSize.Y {
			continue
		}
		// Both are projections on the segment's normal, scaled by its length.
		delta := to.Sub(from)
		offset := from.Cross(delta)
		extent := halfSize.X*max(delta.Y, -delta.Y) + halfSize.Y*max(delta.X, -delta.X)
		if max(offset, -offset) <= extent {
			return true
		}
	}
	return false
}
