package particles

import (
	"errors"
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles/internal/forces"
	"github.com/brume-engine/brume/gpu/graph"
)

// maxForces limits the forces that act at once.
const maxForces = forces.MaxFieldCount

// Force is a force field. It acts on every emitter that has a Response, in any system, and is not blocked by solids.
// It is a value, which is applied in each frame. Its components add up. At most 1,024 forces can act at once.
type Force struct {
	Position engine.Vec
	// Radius is the distance at which the force has fallen linearly to zero. With a Radius of 0, it has no falloff.
	Radius float32
	// Wind is a uniform acceleration.
	Wind engine.Vec
	// Attraction is an acceleration toward Position, and Swirl a clockwise acceleration around it.
	Attraction, Swirl float32
	// Turbulence, EddySize and EddyRate describe curl noise, as in [Emitter].
	Turbulence, EddySize, EddyRate float32
	// Blast is an impulse: a change of speed away from Position. Apply it in one frame only.
	Blast float32
}

// Apply makes the force act during the step of frame f.
func (force Force) Apply(f *engine.Frame) {
	if err := force.check("Force.Apply"); err != nil {
		f.Engine().Fail(err)
		return
	}
	sources := &getSimulation(f.Engine()).forceSources
	sources.applied = append(sources.applied, force)
}

// ForceShader is a custom force: a compute shader that includes shaders/particles/force.glsl.
type ForceShader interface {
	// Call returns the program with its own arguments. The engine binds the particles' buffers.
	Call(g *graph.Graph) graph.Call
}

// ApplyShader makes forceShader act during the step of frame f, on every emitter that has a Response.
func ApplyShader(f *engine.Frame, forceShader ForceShader) {
	if forceShader == nil {
		f.Engine().Fail(errors.New("ApplyShader: the shader is nil"))
		return
	}
	getSimulation(f.Engine()).stepper.forceShaders.Add(forceShader)
}

// forceSources lists where the world's force fields come from.
type forceSources struct {
	// applied holds the forces of Force.Apply in this frame, whose turbulence uses noise.
	applied []Force
	noise   forces.Noise
	// systems holds the systems whose effects have forces.
	systems []*System
}

// collectFields replaces fields with the forces of one step. Their impulses act only if appliesImpulses is true.
func (s *forceSources) collectFields(fields *forces.Fields, appliesImpulses bool) error {
	fields.Reset()
	for _, force := range s.applied {
		fields.Add(forces.Force(force), s.noise, appliesImpulses)
	}
	s.systems = slices.DeleteFunc(s.systems, (*System).Done)
	for _, system := range s.systems {
		if system.isRunning() {
			em := system.findOpenEmitter() // it provides the system's pose and noise
			for _, force := range system.forces {
				force.Position = em.transform.Pose.ToWorld(force.Position)
				fields.Add(forces.Force(force), em.noise, appliesImpulses && system.isImpulsePending)
			}
		}
		if appliesImpulses {
			system.isImpulsePending = false
		}
	}
	return fields.Err()
}
