package particles

import (
	"math"
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/solidworld"
	"github.com/brume-engine/brume/engine/particles/internal/events"
	"github.com/brume-engine/brume/engine/particles/internal/forces"
	"github.com/brume-engine/brume/engine/particles/internal/render"
	"github.com/brume-engine/brume/engine/particles/internal/spawn"
	"github.com/brume-engine/brume/engine/particles/internal/sph"
	"github.com/brume-engine/brume/engine/particles/internal/timing"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/gpu/graph"
)

const (
	// maxSlicesPerSubmission bounds the slices between two readbacks of the counters, from which pools are sized.
	maxSlicesPerSubmission = 6
	// maxCatchUpSteps is the number of generations of sub-emitters that move in the frame of their spawn.
	maxCatchUpSteps = 2
)

// simulation is the [engine.System] of all particles. It divides each frame into steps:
//
//  1. prewarming steps, each in a submission of its own
//  2. a catch-up step that adds the particles of snapshots
//  3. the frame's slices; a long frame takes several submissions
//  4. catch-up steps for the particles that events have spawned
//
// [stepper.declarePasses] shows the passes of one step.
type simulation struct {
	engine *engine.Engine

	systems      []*System // the roots that were open at the last submission, or are new
	emitters     *emitterSet
	forceSources forceSources
	insertCount  int // the particles of System.Insert since the last frame
	slices       timing.Slices
	liquids      liquidList

	stepper  *stepper
	events   eventQueue
	decals   *events.DecalConsumer // nil until an emitter has a Stain
	sampler  sampler
	renderer *render.Renderer
}

func getSimulation(e *engine.Engine) *simulation { return e.System(newSimulation) }

func newSimulation(e *engine.Engine) *simulation {
	solids, emitters := solid.Of(e), newEmitterSet(e)
	s := &simulation{
		engine:       e,
		emitters:     emitters,
		forceSources: forceSources{noise: forces.Noise{Seed: uint32(spawn.MixSeed(e.Options().Seed))}},
		stepper:      newStepper(e, emitters),
		events:       eventQueue{solids: solidworld.WorldOf(solids)},
		sampler:      sampler{curves: &emitters.curves, solids: solids},
		renderer:     render.NewRenderer(e, &emitters.curves),
	}
	emitters.consumers.Add(&s.events)
	return s
}

// startSystem starts effect, which must be valid, as system.
func (s *simulation) startSystem(system *System, effect Effect) error {
	for i := range effect.Emitters {
		settings := &effect.Emitters[i]
		if settings.getDecalTrigger() != 0 && s.decals == nil {
			s.decals = events.NewDecalConsumer(s.engine)
		}
		if settings.isLiquid() && s.emitters.findLiquid() == nil {
			s.stepper.sph.SetState(sph.State{}) // the load of earlier liquids no longer applies
		}
	}
	emitters, err := s.emitters.addEffect(effect, system, s.forceSources.noise)
	if err != nil {
		return err
	}
	system.emitters = emitters
	s.systems = append(s.systems, system)
	if len(effect.Forces) > 0 {
		system.forces = slices.Clone(effect.Forces)
		system.isImpulsePending = true
		s.forceSources.systems = append(s.forceSources.systems, system)
	}
	return nil
}

func (s *simulation) closeEmitter(em *emitter) {
	if !em.isClosed {
		s.stepper.counters.setLiveCount(em, 0)
		s.emitters.closeEmitter(em)
	}
}

// pollReadbacks applies all results that have arrived from the GPU. It does not wait.
func (s *simulation) pollReadbacks() {
	s.stepper.poll()
	s.events.poll()
	if s.decals != nil {
		s.decals.Poll()
	}
	s.sampler.poll()
}

// update applies the readbacks, closes the one-shots that have finished, and frees what is closed.
func (s *simulation) update() {
	s.pollReadbacks()
	for _, system := range s.systems {
		if system.isOneShot && system.isIdle() {
			system.Close()
		}
	}
	if s.emitters.hasClosed {
		s.systems = slices.DeleteFunc(s.systems, (*System).Done)
	}
	s.emitters.update()
}

// PreStep submits the prewarming steps, and then the leading slices of a long frame.
func (s *simulation) PreStep(seconds float64) {
	isPrewarming := func(em *emitter) bool { return em.prewarmSeconds > 0 }
	for s.engine.Err() == nil && slices.ContainsFunc(s.emitters.all, isPrewarming) {
		s.engine.Fail(s.engine.Submit(s.declarePrewarmStep))
	}
	maxStepSeconds := math.Inf(1)
	for _, em := range s.emitters.all {
		maxStepSeconds = min(maxStepSeconds, em.getMaxStepSeconds())
	}
	s.slices = timing.NewSlices(seconds, maxStepSeconds, s.beginLiquidFrame(seconds, false))
	for s.engine.Err() == nil && s.slices.RemainingCount() > maxSlicesPerSubmission {
		s.engine.Fail(s.engine.Submit(s.declareLeadingSlices))
	}
}

// Step advances every emitter to the end of the frame.
func (s *simulation) Step(g *graph.Graph, _ float64) {
	s.beginSubmission(g)
	for s.slices.RemainingCount() > 0 {
		s.declareSlice(g)
	}
	for range maxCatchUpSteps {
		s.declareCatchUpStep(g)
	}
	s.sampler.declareFrame(g, s.emitters.all)

	// These inputs are consumed. Later calls, even from the frame's remaining phases, apply to the next frame.
	s.insertCount = 0
	s.stepper.spawner.ClearInserted()
	s.stepper.forceShaders.Clear()
	s.forceSources.applied = s.forceSources.applied[:0]
}

// EndFrame implements [engine.FrameEnder].
func (s *simulation) EndFrame() { s.renderer.EndFrame() }

// Close implements [engine.System].
func (s *simulation) Close() {
	s.pollReadbacks()
	for _, em := range s.emitters.all {
		s.closeEmitter(em)
	}
	s.emitters.close()
	s.stepper.close()
	s.events.close()
	if s.decals != nil {
		s.decals.Close()
	}
	s.sampler.close()
}

// beginLiquidFrame starts a frame or a prewarming step in the SPH solver, and returns its maximum slice count.
func (s *simulation) beginLiquidFrame(seconds float64, isPrewarm bool) (maxSliceCount int) {
	includesInserted := s.insertCount > 0 && !isPrewarm
	liquids := s.liquids.collect(s.emitters.reactions.emitters, &s.stepper.spawner, includesInserted)
	maxSliceCount, err := s.stepper.sph.BeginFrame(liquids, seconds, isPrewarm)
	s.engine.Fail(err)
	return maxSliceCount
}

// beginSubmission must precede the steps of each submission.
func (s *simulation) beginSubmission(g *graph.Graph) {
	s.update()
	s.emitters.curves.Upload(g)
	s.declareRestoreStep(g)
}

// declareStep declares the step of the scheduled emitters. Blasts act only if appliesImpulses is true.
func (s *simulation) declareStep(g *graph.Graph, appliesImpulses bool) {
	s.engine.Fail(s.forceSources.collectFields(&s.stepper.forceFields, appliesImpulses))
	s.stepper.declare(g)
}

// declareRestoreStep adds the particles that System.Insert has received from snapshots, if there are any.
func (s *simulation) declareRestoreStep(g *graph.Graph) {
	s.stepper.begin(timing.Step{Kind: timing.CatchUp})
	for _, em := range s.emitters.all {
		if len(em.spawns.Restored) == 0 {
			continue
		}
		for _, particle := range em.spawns.Restored {
			position, _ := unpackState(particle.State)
			em.needsResiduals = em.needsResiduals || isFarFromOrigin(position, 0)
		}
		s.stepper.schedule(em, 0, 0, spawn.FromRestored)
	}
	if len(s.stepper.scheduled) > 0 {
		s.declareStep(g, false)
	}
}

func (s *simulation) declarePrewarmStep(g *graph.Graph) {
	s.beginSubmission(g)
	s.beginLiquidFrame(physicsPrewarmStepSeconds, true)
	s.stepper.begin(timing.Step{Kind: timing.Prewarm})
	// Emitters that can interact finish prewarming together, so those with a shorter time start later.
	var sharedRemainingSeconds float64
	for _, em := range s.emitters.all {
		if em.canInteract() {
			sharedRemainingSeconds = max(sharedRemainingSeconds, em.prewarmSeconds-em.prewarmStepSeconds)
		}
	}
	for _, em := range s.emitters.all {
		remainingSeconds := max(em.prewarmSeconds-em.prewarmStepSeconds, 0)
		if em.canInteract() {
			remainingSeconds = sharedRemainingSeconds
		}
		if seconds := em.prewarmSeconds - remainingSeconds; seconds > 0 {
			em.prewarmSeconds = remainingSeconds
			em.transform.PreviousPose = em.transform.Pose
			s.stepper.schedule(em, seconds, 1, spawn.FromSchedule)
		}
	}
	s.declareStep(g, false)
}

// declareLeadingSlices declares the next slices of a long frame. It leaves the last ones for Step.
func (s *simulation) declareLeadingSlices(g *graph.Graph) {
	s.beginSubmission(g)
	for range min(s.slices.RemainingCount()-maxSlicesPerSubmission, maxSlicesPerSubmission) {
		s.declareSlice(g)
	}
}

// declareSlice declares the frame's next slice. An emitter skips it if its accuracy allows a longer step.
func (s *simulation) declareSlice(g *graph.Graph) {
	step := s.slices.TakeNext()
	s.stepper.begin(step)
	isLast := s.slices.RemainingCount() == 0
	sources := spawn.FromSchedule
	if isLast {
		sources |= spawn.FromManual
	}
	s.forceSources.noise.Seconds += step.Seconds
	for _, em := range s.emitters.all {
		em.noise.Seconds += step.Seconds
		em.pendingSliceCount++
		pendingSeconds := float64(em.pendingSliceCount) * step.Seconds
		if !isLast && !em.canInteract() && pendingSeconds+step.Seconds <= em.getMaxStepSeconds() {
			continue
		}
		pathFraction := float32(em.pendingSliceCount) / float32(em.pendingSliceCount+s.slices.RemainingCount())
		s.stepper.schedule(em, pendingSeconds, pathFraction, sources)
		em.pendingSliceCount = 0
	}
	s.declareStep(g, isLast)
}

// declareCatchUpStep moves the particles with physics that events have just spawned, if there may be any. They spawn
// after a step's physics pass, and so have yet to move for the time since their event.
func (s *simulation) declareCatchUpStep(g *graph.Graph) {
	s.stepper.begin(s.slices.NewCatchUpStep())
	schedule := func(em *emitter) {
		if !em.isClosed && !em.step.isScheduled {
			s.stepper.schedule(em, 0, 1, 0)
		}
	}
	registry := &s.emitters.reactions
	for _, em := range registry.emitters {
		if !em.needsCatchUp {
			continue
		}
		// The new particles can in turn spawn others, and react.
		schedule(em)
		for _, child := range em.children {
			schedule(child)
		}
		registry.forEachInvolved(em, schedule)
	}
	if len(s.stepper.scheduled) > 0 {
		s.declareStep(g, false)
	}
}
