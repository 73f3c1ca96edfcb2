// Package forces evaluates force fields, and integrates the particles that have no physics.
// See shaders/particles/force_fields.glsl.
package forces

import (
	"fmt"
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles/internal/pool"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// MaxFieldCount limits the force fields of one step.
const MaxFieldCount = 1024

// Force has the fields of particles.Force.
type Force struct {
	Position                       engine.Vec
	Radius                         float32
	Wind                           engine.Vec
	Attraction, Swirl              float32
	Turbulence, EddySize, EddyRate float32
	Blast                          float32
}

// Noise is the seed and the clock of turbulence.
type Noise struct {
	Seed    uint32
	Seconds float64
}

func (f *Force) hasEffect() bool {
	return f.Wind != engine.Vec{} || f.Attraction != 0 || f.Swirl != 0 || f.Turbulence != 0 || f.Blast != 0
}

func (f *Force) toField(noise Noise) shader.ParticleForceField {
	field := shader.ParticleForceField{
		Center:     f.Position,
		Wind:       f.Wind,
		Attraction: f.Attraction,
		Swirl:      f.Swirl,
		Turbulence: f.Turbulence,
		Impulse:    f.Blast,
		Seed:       noise.Seed,
	}
	if f.Radius > 0 {
		field.InverseRadius = 1 / max(f.Radius, 1e-6)
	}
	if f.Turbulence != 0 {
		field.NoiseFrequency = 1 / f.EddySize
		field.NoisePhase = float32(math.Mod(noise.Seconds*float64(f.EddyRate)/shader.CurlOscillations, 1))
	}
	return field
}

// Emitter is the forces on one emitter's particles during a step.
type Emitter struct {
	// Force is the emitter's own, with its gravity as Wind.
	Force Force
	Noise Noise
	// Jitter is the random variation of Force.Attraction and of Force.Swirl.
	Jitter engine.Vec
	Drag   float32
	// WorldForceScale multiplies the world's force fields and force shaders.
	WorldForceScale float32
	Seconds         float64
}

// The shader features that the rows of [Fields.NewRow] can require.
const (
	Turbulence pool.Features = 1 << iota
	WorldForces
	Jitter
	Residuals
)

// Fields is the world's force fields during one step. The zero value is empty.
type Fields struct {
	fields        []shader.ParticleForceField
	excessCount   int // beyond MaxFieldCount
	hasTurbulence bool
}

// Reset removes all fields.
func (f *Fields) Reset() { *f = Fields{fields: f.fields[:0]} }

// Add adds the field of force. It ignores force.Blast unless appliesImpulse is true.
func (f *Fields) Add(force Force, noise Noise, appliesImpulse bool) {
	force.Blast *= float32(graph.Bool(appliesImpulse))
	switch {
	case !force.hasEffect():
	case len(f.fields) == MaxFieldCount:
		f.excessCount++
	default:
		f.fields = append(f.fields, force.toField(noise))
		f.hasTurbulence = f.hasTurbulence || force.Turbulence != 0
	}
}

// Err returns an error if [Fields.Add] has dropped a field.
func (f *Fields) Err() error {
	if f.excessCount == 0 {
		return nil
	}
	count := MaxFieldCount + f.excessCount
	return fmt.Errorf("particles: the force count is %d, expected at most %d", count, MaxFieldCount)
}

// Upload returns the fields as a texel buffer.
func (f *Fields) Upload(g *graph.Graph) graph.Buffer { return g.UploadTexels("force fields", f.fields) }

// NewRow returns the forces on the slots of r, with the number of workgroups that they need from firstWorkgroup on.
// It adds the row's requirements to features.
func (f *Fields) NewRow(
	e *Emitter, r pool.Range, firstWorkgroup int, features *pool.Features,
) (row shader.ParticleForces, workgroupCount int) {
	spans, workgroupCount := r.Spans(firstWorkgroup)
	row = shader.ParticleForces{
		Spans:           spans,
		EmitterField:    e.Force.toField(e.Noise),
		Jitter:          e.Jitter,
		Drag:            e.Drag,
		WorldForceScale: e.WorldForceScale,
		StepSeconds:     float32(e.Seconds),
		HasResiduals:    graph.Bool(r.HasResiduals),
	}
	features.Add(Turbulence, e.Force.Turbulence != 0)
	features.Add(Jitter, e.Jitter != engine.Vec{})
	features.Add(Residuals, r.HasResiduals)
	if e.WorldForceScale != 0 && len(f.fields) > 0 {
		row.FieldCount = uint32(len(f.fields))
		features.Add(WorldForces, true)
		features.Add(Turbulence, f.hasTurbulence)
	}
	return row, workgroupCount
}
