package particles

import (
	"cmp"
	"fmt"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/solidworld"
	"github.com/brume-engine/brume/engine/particles/internal/events"
	"github.com/brume-engine/brume/engine/particles/internal/forces"
	"github.com/brume-engine/brume/engine/particles/internal/physics"
	"github.com/brume-engine/brume/engine/particles/internal/pool"
	"github.com/brume-engine/brume/engine/particles/internal/reaction"
	"github.com/brume-engine/brume/engine/particles/internal/sensors"
	"github.com/brume-engine/brume/engine/particles/internal/spawn"
	"github.com/brume-engine/brume/engine/particles/internal/sph"
	"github.com/brume-engine/brume/engine/particles/internal/timing"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/gpu/graph"
)

const (
	// maxEventSpawnsPerStep keeps the event lists of all sub-emitters within the binding size of every device.
	maxEventSpawnsPerStep = 2 << 20

	placeholderBytes = 256
)

// stepper turns one simulation step into passes. A step is a call of begin, one of schedule for each emitter that takes
// part, and one of declare. Emitters share each dispatch with the others in their slab.
type stepper struct {
	engine   *engine.Engine
	solids   *solidworld.World
	emitters *emitterSet

	step      timing.Step
	scheduled []*emitter

	// The stages, in the order in which they run.
	occupancy    pool.Occupancy
	forceFields  forces.Fields
	forceShaders forces.Shaders
	integrator   forces.Integrator
	spawner      spawn.Spawner
	sph          sph.Solver
	physics      physics.Stage
	reactions    reaction.Solver
	sensors      sensors.Set
	events       events.Compactor
	counters     counterReadback

	interactions interactionPlanner
	// placeholder fills the bindings that a pipeline is specialized not to access.
	placeholder graph.GrowableBuffer
}

func newStepper(e *engine.Engine, emitters *emitterSet) *stepper {
	return &stepper{
		engine:       e,
		solids:       solidworld.WorldOf(solid.Of(e)),
		emitters:     emitters,
		interactions: interactionPlanner{registry: &emitters.reactions, consumers: emitters.consumers},
	}
}

// declarePasses declares the passes of a step, in order.
func (s *stepper) declarePasses(g *graph.Graph) {
	// Free the expired particles, and index the free slots.
	occupancy := s.occupancy.DeclareExpiry(g)
	s.declareTrailRetention(g, occupancy)
	s.occupancy.DeclareCompaction(g, occupancy)

	// Move the particles that have no physics, and add the spawns that the CPU requests.
	inputs := s.newInputs(g, occupancy)
	s.engine.Fail(s.forceShaders.Declare(g))
	s.integrator.Declare(g, inputs.ForceFields)
	s.spawner.DeclareCPUSpawns(g, occupancy, inputs.Placeholder)
	s.declareTrailStarts(g)

	// Move the particles that have physics, and find their events.
	tracked, matches := s.declareInteractions(g, &inputs)
	eventLists := s.events.Declare(g, s.step, tracked, matches)

	// Add the spawns that those events request.
	s.spawner.DeclareEventSpawns(g, occupancy, eventLists, inputs.Placeholder)
	s.declareTrailRecording(g)
	s.counters.declareReadback(g, occupancy.Counters)
}

// declareInteractions declares, in order: liquids, collisions, reactions and sensors.
// It returns the tracked particles and the matches of the reactions.
func (s *stepper) declareInteractions(g *graph.Graph, in *physics.Inputs) (physics.Tracked, graph.Buffer) {
	if s.physics.IsEmpty() {
		return physics.Tracked{}, graph.Buffer{}
	}
	s.addPhysicsInputs(g, in)
	in.Fluid = s.sph.Declare(g, &s.physics, in, s.findLiquidSeconds())
	tracked := s.physics.Declare(g, in)
	matches := s.reactions.Declare(g, in, tracked)
	if s.reactions.ConsumesAny() {
		s.physics.DeclareFreeConsumed(g, reaction.Pass, in, tracked)
	}
	kindlessCount := s.emitters.reactions.countKindlessSlots()
	s.sensors.DeclareRegions(g, tracked, kindlessCount, s.physics.TrackedCount()-kindlessCount)
	return tracked, matches
}

// begin starts a step with no emitters.
func (s *stepper) begin(step timing.Step) { s.step = step }

// schedule adds em to the step. The emitter advances by seconds, takes its spawns from sources, and moves
// pathFraction of the remaining way to its pose.
func (s *stepper) schedule(em *emitter, seconds float64, pathFraction float32, sources spawn.Sources) {
	em.clock.Seconds += seconds
	demand := s.spawner.TakeBatches(&em.spawns, sources, seconds, em.getMaxSpawnAge())
	em.step = emitterStep{
		isScheduled:    true,
		seconds:        seconds,
		path:           em.transform.Advance(pathFraction),
		demand:         demand,
		estimatedCount: em.pool.KnownCount() + min(demand.SpawnCount, em.getMaxLiveCount()),
	}
	s.scheduled = append(s.scheduled, em)
}

// declare plans the step, declares its passes, and ends it. forceFields must be current.
func (s *stepper) declare(g *graph.Graph) {
	s.plan(g)
	if !s.occupancy.IsEmpty() {
		s.declarePasses(g)
	}
	s.sensors.EndStep(g)
	s.spawner.EndStep()
	for _, em := range s.scheduled {
		em.step.isScheduled = false
	}
	clear(s.scheduled)
	s.scheduled = s.scheduled[:0]
}

// plan sizes the pools, and adds the rows of each stage. Each loop needs the previous one's results for all emitters.
func (s *stepper) plan(g *graph.Graph) {
	s.emitters.reactions.enableReactions()
	for _, em := range s.scheduled {
		s.preparePool(g, em)
	}
	s.allocateEventSpawns()
	for _, em := range s.scheduled {
		s.planSlots(em)
	}
	s.engine.Fail(s.sensors.BeginStep(s.step))
	s.engine.Fail(s.interactions.planPhysics(&s.physics, &s.forceFields, &s.sph, &s.sensors))
	s.engine.Fail(s.interactions.planReactions(&s.reactions))
	for _, em := range s.scheduled {
		s.planSpawns(em)
	}
	s.interactions.planConsumerLists(&s.events, s.step)
}

// preparePool grows the pool of em to its estimated count, and adds the spawns that the CPU requests to its bounds.
func (s *stepper) preparePool(g *graph.Graph, em *emitter) {
	em.estimateCount()
	if capacity := em.pool.Capacity(); em.step.estimatedCount > capacity {
		newCapacity := min(max(em.step.estimatedCount, capacity+capacity/2), getMaxCapacity(&em.Emitter))
		if err := s.emitters.reserveSlots(g, em, newCapacity); err != nil {
			s.engine.Fail(fmt.Errorf("particles: the pool of emitter %q cannot grow to %d: %w",
				em.Name, newCapacity, err))
		}
	}
	em.updatePrecision()
	if em.needsResiduals && em.isIntegrated {
		if err := s.emitters.allocator.EnableResiduals(g, &em.pool); err != nil {
			s.engine.Fail(fmt.Errorf("particles: emitter %q loses precision far from the origin: %w", em.Name, err))
		}
	}
	em.step.budget = pool.SpawnBudget{
		SpawnCount:   em.step.demand.SpawnCount,
		Capacity:     em.pool.Capacity(),
		MaxLiveCount: cmp.Or(em.Pool, em.pool.Capacity()),
	}
	em.pool.AddPendingSpawns(em.step.budget)
}

// allocateEventSpawns divides maxEventSpawnsPerStep among the sub-emitters.
func (s *stepper) allocateEventSpawns() {
	remainingCount := maxEventSpawnsPerStep
	for _, em := range s.scheduled {
		requiredCount := 0
		em.forEachSource(func(source *emitter, spawnsPerParticle int) {
			requiredCount += spawnsPerParticle * source.pool.MaxOccupiedCount()
		})
		// The limit is at least 1, because a list also counts the spawns that it drops.
		budget := &em.step.budget
		budget.EventCapacity = min(requiredCount, budget.MaxLiveCount, max(remainingCount/2, 1))
		remainingCount -= budget.EventCapacity
	}
}

// planSlots adds the active slots of em to the stages that precede spawning.
func (s *stepper) planSlots(em *emitter) {
	step := &em.step
	em.pool.AddPendingEventSpawns(step.budget)
	em.needsCatchUp = step.budget.EventCapacity > 0 && em.needsPhysics
	step.slotCount = em.pool.ActiveSlotCount()
	if step.slotCount == 0 {
		em.clearParticles() // no pass keeps the slots' contents valid
		s.counters.addSpawns(em, step.demand.ExpiredCount, step.demand.SpawnCount)
		return
	}
	// A slice with no duration has world forces too, because impulses act during a pause.
	hasWorldForces := em.Response != 0 && s.step.Kind == timing.Slice
	if hasWorldForces {
		s.forceShaders.AddPool(&em.pool, step.slotCount, em.Response*float32(step.seconds))
	}
	if em.isIntegrated && !em.needsPhysics && (step.seconds > 0 || hasWorldForces) {
		input := em.describeForces()
		s.integrator.AddEmitter(&input, &s.forceFields, &em.pool, step.slotCount)
	}
	step.entry = s.occupancy.AddPool(&em.pool, step.slotCount, em.clock.ExpiryParams())
	s.counters.addEmitter(em)
}

func (s *stepper) planSpawns(em *emitter) {
	eventHeaderIndex := 0
	if em.step.budget.EventCapacity > 0 {
		eventHeaderIndex = s.interactions.planSpawnList(&s.events, em)
	}
	input := em.describeSpawns(eventHeaderIndex)
	s.spawner.AddEmitter(&input)
}

// newInputs returns the inputs that every step has.
func (s *stepper) newInputs(g *graph.Graph, occupancy pool.OccupancyBuffers) physics.Inputs {
	_, err := s.placeholder.Resize(g, placeholderBytes)
	g.Fail(err)
	return physics.Inputs{
		Step:        s.step,
		ForceFields: s.forceFields.Upload(g),
		Counters:    occupancy.Counters,
		Placeholder: s.placeholder.Import(g, "particle placeholder"),
	}
}

// addPhysicsInputs adds the inputs that only a step with physics has.
func (s *stepper) addPhysicsInputs(g *graph.Graph, in *physics.Inputs) {
	in.Colliders = s.solids.UploadColliders(g)
	in.Curves = s.emitters.curves.Import(g)
	in.Sensors = s.sensors.DeclareTable(g)
	in.StoresPathStart = !s.reactions.IsEmpty() || s.sensors.HasRegions()
	if s.physics.BenefitsFromDistanceGrid() && !s.engine.Options().Reference {
		in.DistanceGrid, in.DistanceGridParams = s.solids.UploadDistanceGrid(g)
	}
}

// findLiquidSeconds returns the longest time by which the step advances a liquid.
func (s *stepper) findLiquidSeconds() (seconds float64) {
	for _, em := range s.emitters.reactions.emitters {
		if em.isLiquid() && em.hasStepSlots() {
			seconds = max(seconds, em.step.seconds)
		}
	}
	return seconds
}

func (s *stepper) declareTrailRetention(g *graph.Graph, occupancy pool.OccupancyBuffers) {
	for _, em := range s.scheduled {
		if em.trails != nil && em.hasStepSlots() {
			em.trails.DeclareRetention(g, occupancy, em.step.entry, em.step.slotCount)
		}
	}
}

// declareTrailStarts starts the trails of new particles with physics, before their first step moves them.
func (s *stepper) declareTrailStarts(g *graph.Graph) {
	s.recordTrails(g, s.emitters.reactions.emitters, true)
}

func (s *stepper) declareTrailRecording(g *graph.Graph) { s.recordTrails(g, s.scheduled, false) }

func (s *stepper) recordTrails(g *graph.Graph, emitters []*emitter, onlyNew bool) {
	for _, em := range emitters {
		if em.trails != nil && em.hasStepSlots() {
			params, curves := em.drawable.NewIdentityParams(), s.emitters.curves.Import(g)
			em.trails.DeclareRecording(g, params, curves, em.step.slotCount, onlyNew)
		}
	}
}

// poll applies the readbacks that have arrived.
func (s *stepper) poll() {
	s.engine.Fail(s.counters.poll())
	s.sensors.Poll()
	s.sph.PollProbes()
}

func (s *stepper) close() {
	s.sph.Close()
	s.sensors.Close()
	s.counters.close()
	s.placeholder.Close()
}
