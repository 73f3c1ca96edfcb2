package forces

import (
	"errors"

	"github.com/brume-engine/brume/engine/particles/internal/pool"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// Shader has the methods of particles.ForceShader.
type Shader interface {
	Call(g *graph.Graph) graph.Call
}

// Shaders applies the custom force shaders of one frame. The zero value is empty.
type Shaders struct {
	shaders    []Shader
	dispatches pool.Dispatches[pool.NoKey, shader.ParticleForceRow]
}

// Add applies forceShader in each step until [Shaders.Clear].
func (s *Shaders) Add(forceShader Shader) { s.shaders = append(s.shaders, forceShader) }

// Clear removes all shaders.
func (s *Shaders) Clear() {
	clear(s.shaders)
	s.shaders = s.shaders[:0]
}

// AddPool adds the first slotCount slots of p to the step.
// impulseScale converts the shaders' accelerations to velocity changes.
func (s *Shaders) AddPool(p *pool.Pool, slotCount int, impulseScale float32) {
	if len(s.shaders) == 0 {
		return
	}
	for r := range p.Ranges(pool.RoundUpToWords(slotCount)) {
		dispatch := s.dispatches.GetOrAdd(r.Slab, pool.NoKey{})
		spans, workgroupCount := r.Spans(dispatch.WorkItemCount)
		dispatch.AddRow(shader.ParticleForceRow{Spans: spans, ImpulseScale: impulseScale}, workgroupCount)
	}
}

// Declare runs each shader on the added pools, and removes the pools.
func (s *Shaders) Declare(g *graph.Graph) error {
	defer s.dispatches.Reset()
	for _, dispatch := range s.dispatches.All() {
		rows, states := g.Upload(dispatch.Rows...), dispatch.Slab.Import(g).States
		for _, forceShader := range s.shaders {
			call := forceShader.Call(g)
			if !bindParticles(&call, rows, states) {
				return errors.New("ApplyShader: the shader does not include particles/force.glsl")
			}
			g.Dispatch("particles.force_shader", call, dispatch.WorkItemCount*shader.SpanInvocations)
		}
	}
	return nil
}

// bindParticles reports whether call has the bindings of shaders/particles/force.glsl.
func bindParticles(call *graph.Call, rows, states graph.Buffer) bool {
	return call.Program != nil && call.Bind("forceRows", rows.Ref) && call.Bind("forceMotions", states.Ref)
}
