package water

import (
	"github.com/brume-engine/brume/engine/internal/particleevent"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// maxSinkEvents limits the particles that make ripples in one step. Far fewer saturate the ripples of any body.
const maxSinkEvents = 1 << 19

// EventOptions implements [particleevent.Consumer].
func (s *system) EventOptions() particleevent.Options {
	return particleevent.Options{MaxEventCount: maxSinkEvents}
}

// SelectTriggers selects the sink events of particles that have mass, while any body is open.
func (s *system) SelectTriggers(emitter *particleevent.Emitter) particleevent.Trigger {
	if len(s.bodies) > 0 && emitter.Collides && emitter.Mass > 0 {
		return particleevent.Sink
	}
	return 0
}

// ConsumeEvents turns the particles that sank during one particle step into ripples.
func (s *system) ConsumeEvents(g *graph.Graph, list particleevent.List) {
	rows := s.prepareSprings(g)
	// Run the spring steps that precede the particle step. Use a body's phase: saved states restore it, but not
	// s.stepPhase.
	const fractionEpsilon = 1e-3 // in steps; StartFraction has the precision of a float32
	elapsedSteps := list.StartFraction * s.schedule.seconds * stepsPerSecond
	startPhase := s.bodies[0].getStepPhase(s.schedule.startPhase)
	s.declareSteps(g, rows, int(startPhase+elapsedSteps+min(elapsedSteps, fractionEpsilon)))

	addRipples := shader.WaterRipple{
		Rows:     rows.buffer,
		Events:   list.Buffer,
		Impulses: s.springs.importImpulses(g),
		Push:     shader.SpringPush{RowCount: uint32(rows.rowCount)},
	}
	g.Dispatch("water.ripple", addRipples.Call(), list.Capacity)
	s.springs.hasImpulses = true
}
