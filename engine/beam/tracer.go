// Package beam ray-traces laser beams among solids, with mirrors, beam splitters, color filters, refracting glass and
// black holes. Paths are traced on the CPU in double precision, so results are available immediately and need no
// device. A path is traced again only after a change that touches it.
//
// A tracer and its objects must be used from the goroutine of its world.
package beam

import (
	"cmp"
	"maps"
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/solidworld"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/internal/validate"
)

// Tracer holds the lasers, black holes and optics of a world, and caches the traced paths.
type Tracer struct {
	// Look is the rendering style. It starts as [Neon], and can be changed at any time.
	Look Look

	engine  *engine.Engine // nil if the world has none
	world   *solidworld.World
	sources []*Source
	holes   []*Hole
	err     error

	optics               map[*solid.Solid]*opticState
	opticCountAfterPrune int // len(optics) after closed solids were last removed

	dirtyAreas   []engine.Bounds // where the world has changed since the last update
	traceCount   int             // the number of times that any source has been traced
	hits         []Hit           // of all sources
	areHitsValid bool

	rayQueue []ray // scratch memory of traceContext
	renderer renderer
}

// Of returns the tracer of the solids of e.
func Of(e *engine.Engine) *Tracer { return e.System(newSystem).tracer }

// system registers a Tracer with its engine, without adding Close to Tracer's methods.
type system struct{ tracer *Tracer }

func newSystem(e *engine.Engine) system {
	t := NewTracer(solid.Of(e))
	t.engine = e
	return system{t}
}

func (system) Close() {}

// NewTracer returns a tracer for a world that has no engine. It cannot be drawn.
func NewTracer(world *solid.World) *Tracer {
	t := &Tracer{Look: Neon(), world: solidworld.WorldOf(world), optics: map[*solid.Solid]*opticState{}}
	world.OnChange(t.invalidate)
	return t
}

// Err returns the error of the first invalid call or setting. With an engine, the frame fails with these errors too.
func (t *Tracer) Err() error { return t.err }

// fail records err, and fails the frame with it if there is an engine.
func (t *Tracer) fail(err error) {
	t.err = cmp.Or(t.err, err)
	if t.engine != nil {
		t.engine.Fail(err)
	}
}

// maxDirtyAreas is the number of dirty areas above which testing a path against each costs more than tracing it again.
// They are then merged into one.
const maxDirtyAreas = 160

// invalidate makes the next update trace the paths that touch area again.
func (t *Tracer) invalidate(area engine.Bounds) {
	roundingMargin := 0.1 + max(area.Max[0], area.Max[1], -area.Min[0], -area.Min[1])/(1<<18)
	area = area.Grown(roundingMargin)
	last := len(t.dirtyAreas) - 1
	switch {
	case last >= 0 && t.dirtyAreas[last].Overlaps(area):
		t.dirtyAreas[last] = t.dirtyAreas[last].Union(area)
	case len(t.dirtyAreas) < maxDirtyAreas:
		t.dirtyAreas = append(t.dirtyAreas, area)
	default:
		for _, other := range t.dirtyAreas {
			area = area.Union(other)
		}
		t.dirtyAreas = append(t.dirtyAreas[:0], area)
	}
}

// SetOptic sets the optical material of s, which must be in the tracer's world, and returns s.
// If the material transmits any light, s stops casting shadows.
func (t *Tracer) SetOptic(s *solid.Solid, optic Optic) *solid.Solid {
	err := cmp.Or(validate.Check("Tracer.SetOptic", validate.Require("the solid", s != nil, "is nil")), optic.check())
	if err != nil {
		t.fail(err)
		return s
	}
	if old := t.optics[s]; s.Closed() || old != nil && old.Optic == optic {
		return s
	}
	if len(t.optics) > 2*t.opticCountAfterPrune {
		maps.DeleteFunc(t.optics, func(s *solid.Solid, _ *opticState) bool { return s.Closed() })
		t.opticCountAfterPrune = len(t.optics)
	}
	t.optics[s] = &opticState{optic, toRGBPower(optic.Filter)}
	if optic.Reflect < 1 && optic.Filter.A > 0 {
		s.SetBlocks(s.Blocks() &^ solid.Light)
	}
	t.invalidate(s.Bounds())
	return s
}

// update traces each source whose laser has changed, or whose path touches a dirty area.
func (t *Tracer) update() {
	for _, h := range t.holes {
		h.applySettings()
	}
	for _, s := range t.sources {
		if s.Laser != s.tracedLaser || !s.isTraced || slices.ContainsFunc(t.dirtyAreas, s.touches) {
			t.traceSource(s)
		}
	}
	t.dirtyAreas = t.dirtyAreas[:0]
}

// Hit is a point at which a beam strikes the outside of a solid.
type Hit struct {
	Source *Source
	Solid  *solid.Solid
	// Direction is the unit direction of the incident beam.
	Point, Direction engine.Vec
	// Power is the incident power, and Absorbed the part of it that is neither reflected nor transmitted.
	Power, Absorbed float32

	rgb rgbPower
}

// Color returns the color of the incident beam, at full brightness.
func (h Hit) Color() engine.Color { return h.rgb.toColor() }

// Hits returns the current hits of all sources. The slice is valid until the tracer or its world changes.
func (t *Tracer) Hits() []Hit {
	t.update()
	if !t.areHitsValid {
		clear(t.hits)
		t.hits = t.hits[:0]
		for _, s := range t.sources {
			t.hits = append(t.hits, s.hits...)
		}
		t.areHitsValid = true
	}
	return t.hits
}

// LightOn returns the color and the power of the total incident light on s.
func (t *Tracer) LightOn(s *solid.Solid) (color engine.Color, power float32) {
	var sum rgbPower
	hits := t.Hits()
	for i := range hits {
		if hits[i].Solid == s {
			sum = sum.add(hits[i].rgb)
		}
	}
	return sum.toColor(), float32(sum.total())
}
