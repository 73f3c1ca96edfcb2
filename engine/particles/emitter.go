package particles

import (
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/particleevent"
	"github.com/brume-engine/brume/engine/particles/internal/forces"
	"github.com/brume-engine/brume/engine/particles/internal/physics"
	"github.com/brume-engine/brume/engine/particles/internal/placement"
	"github.com/brume-engine/brume/engine/particles/internal/pool"
	"github.com/brume-engine/brume/engine/particles/internal/render"
	"github.com/brume-engine/brume/engine/particles/internal/spawn"
	"github.com/brume-engine/brume/engine/particles/internal/timing"
	"github.com/brume-engine/brume/engine/particles/internal/trail"
	"github.com/brume-engine/brume/internal/shader"
)

// emitter is a running [Emitter]. It combines the settings with the state of each component.
type emitter struct {
	Emitter
	id       EmitterID
	seed     uint64
	isClosed bool

	// parents and sourceReactions spawn this emitter's particles. Its own events spawn the particles of children.
	parents, children []*emitter
	sourceReactions   []reactionSide
	kindGroup         *kindGroup // nil without needsPhysics

	// needsPhysics is true if the particles collide or are tracked, and so move in shaders/particles/physics.comp.
	needsPhysics bool
	// isIntegrated is false if a particle's position is a closed form of its age.
	isIntegrated bool
	// isTracked is true if reactions, sensors or event queries read the particles.
	isTracked bool
	// needsResiduals is true once the particles may be far from the origin. See updatePrecision.
	needsResiduals bool

	clock       timing.Clock
	transform   placement.Transform
	pool        pool.Pool
	spawns      spawn.Queue
	spawnParams shader.ParticleSpawnParams
	noise       forces.Noise  // System.UnmarshalBinary replaces it with the saved noise
	trails      *trail.Buffer // nil unless Trail is set
	drawable    render.Emitter
	eventInfo   particleevent.Emitter

	isRateOverridden bool // by System.SetRate
	// prewarmSeconds remain to be simulated, in steps of prewarmStepSeconds.
	prewarmSeconds, prewarmStepSeconds float64
	// pendingSliceCount is the number of this frame's slices since the emitter's last step.
	pendingSliceCount int
	// needsCatchUp is true if events may have spawned particles with physics in the last step.
	needsCatchUp bool

	stats Stats
	step  emitterStep
}

// emitterStep is an emitter's state in the current step. If isScheduled is false, the fields are from its last step.
type emitterStep struct {
	isScheduled bool
	seconds     float64
	path        placement.Path
	demand      spawn.Demand
	budget      pool.SpawnBudget
	// estimatedCount is the capacity that the pool needs. See estimateCount.
	estimatedCount int
	isEstimated    bool

	slotCount int // the active slots
	entry     pool.Entry
	// originIndex is an index in interactionPlanner.origins.
	originIndex int
	hasOrigin   bool
}

// initialize derives the emitter's constant state. It needs the links to other emitters, and eventInfo.
func (em *emitter) initialize(consumers *particleevent.Registry) {
	em.cloneOptionalRanges()
	em.updateTracking(consumers)
	em.needsPhysics = em.collides() || em.isTracked
	em.isIntegrated = em.needsPhysics || em.hasVaryingForces() || em.hasInfiniteLifetime()

	em.clock = timing.NewClock(em.Life, em.Trail, em.needsPhysics)
	em.transform.Settings = newPlacementSettings(&em.Emitter)
	em.pool.IsOrdered = em.Blend == Alpha && !em.isLiquid()
	em.spawns.Schedule = newSchedule(&em.Emitter)
	em.spawns.Schedule.Start()
	em.spawnParams = newSpawnParams(&em.Emitter, em.isIntegrated, em.needsPhysics)
	if em.Trail > 0 {
		em.trails = trail.NewBuffer(&em.pool, &em.clock, em.Trail, em.Blend == Alpha)
	}
	em.drawable = render.Emitter{
		Style:     newStyle(&em.Emitter, em.isIntegrated),
		Name:      em.Name,
		Pool:      &em.pool,
		Clock:     &em.clock,
		Transform: &em.transform,
		Trails:    em.trails,
	}
	em.addPrewarm(em.Prewarm)
}

func (em *emitter) updateTracking(consumers *particleevent.Registry) {
	em.isTracked = em.Kind != "" || len(em.children) > 0 || consumers.HasConsumer(&em.eventInfo)
}

// isSubEmitter reports whether a parent's events or a reaction spawn the emitter's particles.
func (em *emitter) isSubEmitter() bool { return len(em.parents) > 0 || len(em.sourceReactions) > 0 }

// canInteract reports whether the particles can affect those of other emitters, or be affected by them.
func (em *emitter) canInteract() bool { return em.needsPhysics || em.isSubEmitter() }

// isIdle reports whether the emitter has no particles, and no queued or scheduled spawns. It ignores the spawns by
// events, which cannot occur once all emitters of the system are idle.
func (em *emitter) isIdle() bool { return em.pool.KnownCount() == 0 && em.spawns.IsFinished() }

// hasStepSlots reports whether the current step processes any slots of the emitter.
func (em *emitter) hasStepSlots() bool { return em.step.isScheduled && em.step.slotCount > 0 }

// deriveSalt returns a hash of the emitter's seed and index.
func (em *emitter) deriveSalt(index int) uint32 {
	return uint32(spawn.MixSeed(spawn.MixSeed(em.seed) + uint64(index)))
}

func (em *emitter) clearParticles() {
	em.pool.Clear()
	em.drawable.ClearLights()
}

// getMaxStepSeconds returns the longest step at which the emitter's result is within integration error.
func (em *emitter) getMaxStepSeconds() float64 {
	switch {
	case em.canInteract() || em.Trail > 0:
		return shader.MaxPhysicsStepSeconds
	case em.isIntegrated || em.Pool > 0: // the step length affects which spawns a full pool drops
		return 1.0 / 16
	}
	return math.Inf(1)
}

// Each prewarming step is one submission.
const (
	// physicsPrewarmStepSeconds, for emitters that need short steps, is the duration of a typical frame.
	physicsPrewarmStepSeconds = 1.0 / 60
	// Other emitters take up to prewarmStepCount steps of at least minPrewarmStepSeconds, if their accuracy allows it.
	prewarmStepCount      = 32
	minPrewarmStepSeconds = 0.25
)

// addPrewarm adds seconds to the time that [simulation.PreStep] simulates.
func (em *emitter) addPrewarm(seconds float64) {
	em.prewarmSeconds += seconds
	em.prewarmStepSeconds = min(em.getMaxStepSeconds(), max(minPrewarmStepSeconds, em.prewarmSeconds/prewarmStepCount))
	if em.prewarmStepSeconds <= shader.MaxPhysicsStepSeconds {
		em.prewarmStepSeconds = physicsPrewarmStepSeconds
	}
}

// getMaxSpawnAge returns the age, at the end of a step, from which a new particle needs no slot.
func (em *emitter) getMaxSpawnAge() float64 {
	// A tracked particle needs a slot to record its events, however short its lifetime.
	const trackedMarginSeconds = 0.25
	age := float64(em.Life[1] + em.Trail)
	if em.isTracked {
		age += trackedMarginSeconds
	}
	return age
}

// forEachSource calls visit for each emitter in the current step whose events spawn this emitter's particles.
// spawnsPerParticle is an upper bound on the spawns by one particle of source in a step.
func (em *emitter) forEachSource(visit func(source *emitter, spawnsPerParticle int)) {
	for _, parent := range em.parents {
		if !parent.step.isScheduled {
			continue
		}
		eventsPerParticle := 1
		if em.On == Hit && parent.canHitRepeatedly() {
			eventsPerParticle = shader.MaxRecordedContacts
		}
		visit(parent, em.Count*eventsPerParticle)
	}
	for _, r := range em.sourceReactions {
		if !r.isEnabled {
			continue
		}
		for _, reactant := range r.kinds[r.side].emitters {
			if reactant.step.isScheduled {
				visit(reactant, 1)
			}
		}
	}
}

// maxEventCapacity is the capacity up to which spawns by events grow a pool. It bounds a cycle of sub-emitters.
const maxEventCapacity = 1 << 20

// estimateCount adds to step.estimatedCount the particles that the sources can spawn before the next counters arrive.
// It visits each emitter once per step, which also ends the recursion in a cycle.
func (em *emitter) estimateCount() {
	step := &em.step
	if step.isEstimated {
		return
	}
	step.isEstimated = true
	eventSpawnCount := 0
	em.forEachSource(func(source *emitter, spawnsPerParticle int) {
		source.estimateCount()
		if em.On == Hit && source.canHitRepeatedly() {
			spawnsPerParticle *= engine.Latency + 1
		}
		eventSpawnCount += spawnsPerParticle * source.step.estimatedCount
	})
	step.estimatedCount = max(step.estimatedCount, min(step.estimatedCount+eventSpawnCount, maxEventCapacity))
	step.estimatedCount = min(step.estimatedCount, getMaxCapacity(&em.Emitter))
}

// A pool gets residuals (shaders/particles/residual.glsl) once its particles may be far from the origin and slow: they
// spawn beyond maxNearDistance, or live longer than maxShortLifetime seconds. Other pools save that memory traffic.
const (
	maxNearDistance  = 2048
	maxShortLifetime = 10
)

func isFarFromOrigin(position engine.Vec, margin float32) bool {
	return max(position[0], -position[0], position[1], -position[1])+margin > maxNearDistance
}

// updatePrecision sets needsResiduals if particles that spawn now may get far from the origin.
func (em *emitter) updatePrecision() {
	if em.needsResiduals {
		return
	}
	spawnRadius := em.Extent.Len()/2 + em.Radius + em.Thickness
	em.needsResiduals = em.Life[1] > maxShortLifetime || isFarFromOrigin(em.transform.Center(), spawnRadius)
	em.forEachSource(func(source *emitter, _ int) { em.needsResiduals = em.needsResiduals || source.needsResiduals })
}

// describeForces returns the forces on the particles in the current step.
func (em *emitter) describeForces() forces.Emitter {
	noise := em.noise
	noise.Seconds -= em.prewarmSeconds // prewarming ends at the present
	return forces.Emitter{
		Force: forces.Force{
			Position:   em.transform.CenterAt(em.step.path.End),
			Wind:       em.Gravity,
			Attraction: em.Attraction,
			Swirl:      em.Swirl,
			Turbulence: em.Turbulence,
			EddySize:   em.EddySize,
			EddyRate:   em.EddyRate,
		},
		Noise:           noise,
		Jitter:          engine.V(em.AttractionJitter, em.SwirlJitter),
		Drag:            em.Drag,
		WorldForceScale: em.Response,
		Seconds:         em.step.seconds,
	}
}

// describeSpawns returns the spawns of the current step.
func (em *emitter) describeSpawns(eventHeaderIndex int) spawn.Emitter {
	return spawn.Emitter{
		Pool:             &em.pool,
		Clock:            &em.clock,
		Transform:        &em.transform,
		Params:           &em.spawnParams,
		Seed:             em.seed,
		Inherit:          em.Inherit,
		Seconds:          em.step.seconds,
		Path:             em.step.path,
		Demand:           em.step.demand,
		Budget:           em.step.budget,
		SlotCount:        em.step.slotCount,
		CountersIndex:    em.step.entry.CountersIndex,
		EventHeaderIndex: eventHeaderIndex,
	}
}

// describePhysics returns the physics of the current step. The caller sets the row's InverseMass and SensorColumn.
func (em *emitter) describePhysics() physics.Emitter {
	row := newMaterialRow(&em.Emitter)
	row.Clock = em.clock.Params()
	row.TickSeconds = float32(em.clock.TickSeconds())
	row.CountersIndex = uint32(em.step.entry.CountersIndex)
	row.FirstCurveTexel = em.drawable.Curve.FirstTexel()
	return physics.Emitter{
		Variant: physics.Variant{
			HasCollisions: em.collides(),
			IsTracked:     em.isTracked,
			IsLiquid:      em.isLiquid(),
			IsGas:         em.Phase == Gas,
			HasRadius:     em.CollisionRadius > 0,
		},
		Pool:      &em.pool,
		SlotCount: pool.RoundUpToWords(em.step.slotCount),
		Forces:    em.describeForces(),
		Row:       row,
	}
}
