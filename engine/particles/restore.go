package particles

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/brume-engine/brume/engine/particles/internal/forces"
	"github.com/brume-engine/brume/engine/particles/internal/placement"
	"github.com/brume-engine/brume/engine/particles/internal/pool"
	"github.com/brume-engine/brume/engine/particles/internal/spawn"
	"github.com/brume-engine/brume/engine/particles/internal/sph"
	"github.com/brume-engine/brume/engine/particles/internal/trail"
	"github.com/brume-engine/brume/gpu/graph"
)

func restoreSystem(system *System, data []byte) error {
	sim := system.simulation
	if err := system.checkOpen(); err != nil {
		return err
	}
	saved, err := decodeSystem(data)
	if err != nil {
		return err
	}
	if err := cmp.Or(checkEmitterNames(system.emitters, saved), sim.engine.Wait()); err != nil {
		return err
	}
	sim.update() // applies the pending readbacks now, so that they cannot overwrite the restored counts

	// Buffer writes precede the other passes of a submission, so the pools grow in a submission of their own.
	var reserveErr error
	err = sim.engine.Submit(func(g *graph.Graph) {
		reserveErr = reserveSavedSlots(g, sim.emitters, system.emitters, saved)
	})
	if err := cmp.Or(err, reserveErr); err != nil {
		return err
	}
	return sim.engine.Submit(func(g *graph.Graph) {
		system.isImpulsePending = saved.ImpulsePending
		system.isOneShot = system.isOneShot || saved.OneShot
		restoreSolver(sim, system.emitters, &saved.Solver)
		for i, em := range system.emitters {
			restoreEmitter(g, sim, em, &saved.emitters[i])
		}
		sim.emitters.curves.Upload(g)
		sim.sampler.addLights(system.emitters, countLightEmitters(sim.emitters.all))
		sim.sampler.declareReadback(g)
	})
}

func checkEmitterNames(emitters []*emitter, saved *savedSystem) error {
	if len(saved.emitters) != len(emitters) {
		return fmt.Errorf("the data has %d emitters, and the system has %d", len(saved.emitters), len(emitters))
	}
	for i, em := range emitters {
		if name := saved.emitters[i].name; name != em.Name {
			return fmt.Errorf("emitter %d is named %.60q in the data, and %.60q in the system", i, name, em.Name)
		}
	}
	return nil
}

// canRestoreSlots reports whether em stores and simulates particles as the saved emitter did.
func canRestoreSlots(em *emitter, saved *savedEmitter) bool {
	hasSamePaths := saved.IsIntegrated || saved.Gravity == em.Gravity && saved.Drag == em.Drag
	hasSameStorage := saved.IsIntegrated == em.isIntegrated && saved.HasPhysics == em.needsPhysics &&
		saved.TickSeconds == em.clock.TickSeconds()
	hasSameTrails := saved.TrailSeconds == em.Trail && (em.Trail > 0 || len(saved.trails) == 0)
	hasCapacity := saved.slotCount <= getMaxCapacity(&em.Emitter) && len(saved.particles) <= em.getMaxLiveCount()
	return hasSamePaths && hasSameStorage && hasSameTrails && hasCapacity
}

// reserveSavedSlots allocates all memory that restoring emitters needs. It changes no particle.
func reserveSavedSlots(g *graph.Graph, set *emitterSet, emitters []*emitter, system *savedSystem) error {
	for i, em := range emitters {
		saved := &system.emitters[i]
		if !canRestoreSlots(em, saved) {
			continue
		}
		err := set.reserveSlots(g, em, max(saved.slotCount, em.pool.Capacity()))
		if err == nil && saved.hasResiduals() {
			err = set.allocator.AllocateResiduals(&em.pool)
		}
		if err != nil {
			return fmt.Errorf("cannot allocate the %d slots of emitter %q: %w", saved.slotCount, em.Name, err)
		}
	}
	return nil
}

// restoreSolver restores the SPH solver if emitters include a liquid. All liquids share the solver, so it keeps its
// state if another liquid has a higher load.
func restoreSolver(sim *simulation, emitters []*emitter, saved *savedSolver) {
	solver := &sim.stepper.sph
	hasOtherLiquid := slices.ContainsFunc(sim.emitters.all, func(em *emitter) bool {
		return em.isLiquid() && !slices.Contains(emitters, em)
	})
	if !slices.ContainsFunc(emitters, (*emitter).isLiquid) || hasOtherLiquid && saved.Load < solver.State().Load {
		return
	}
	state := sph.State{
		Load:              saved.Load,
		Depth:             saved.Depth,
		LastLoad:          saved.LastLoad,
		LowLoadSeconds:    saved.LowLoadSeconds,
		SecondsSinceProbe: saved.SecondsSinceProbe,
		FrameCount:        saved.FrameCount,
		Budget:            sph.TimeBudget{DebtSeconds: saved.DebtSeconds, WasLastFrameLong: saved.WasLastFrameLong},
	}
	for i, sample := range saved.Samples {
		state.Samples[i] = sph.LoadSample(sample)
	}
	solver.SetState(state)
}

func restoreEmitter(g *graph.Graph, sim *simulation, em *emitter, saved *savedEmitter) {
	em.spawns.Clear()
	em.clearParticles()
	restoreHeader(em, &saved.savedEmitterHeader)
	restoreSpawns(&em.spawns, &sim.stepper.spawner, saved.spawns)
	sim.insertCount += len(saved.spawns)

	if !canRestoreSlots(em, saved) {
		// The effect has changed since the save, so the particles are inserted like those of a snapshot.
		em.pool.ResetBounds(0, 0)
		sim.stepper.counters.setLiveCount(em, 0)
		for _, p := range saved.particles {
			age := float32(float64(p.AgeTicks) * saved.TickSeconds)
			em.spawns.AddRestored(packState(p.Position, p.Velocity), age, p.Seed)
		}
		return
	}
	data := newSlotData(em, pool.NewReplacementContents(&em.pool, saved.slotCount, saved.hasResiduals()))
	// Fading trails are older than all live particles, and so precede them in the draw order.
	occupiedSlots := append(restoreTrails(em, data, saved.trails), restoreParticles(em, data, saved.particles)...)
	data.SetDrawOrder(occupiedSlots)
	for _, mapping := range data.listMappings(g, em) {
		g.WriteBuffer(mapping.Buffer, mapping.Bytes)
	}
	em.pool.ResetBounds(len(occupiedSlots), len(data.Headers))
	sim.stepper.counters.setLiveCount(em, len(saved.particles))
}

func restoreHeader(em *emitter, saved *savedEmitterHeader) {
	em.seed = saved.Seed
	em.clock.Seconds = saved.ClockSeconds
	em.noise = forces.Noise{Seed: saved.NoiseSeed, Seconds: saved.NoiseSeconds}
	em.needsResiduals = saved.NeedsResiduals
	em.prewarmSeconds = 0
	em.addPrewarm(saved.PrewarmSeconds)

	em.transform.Pose = placement.Pose(saved.Pose)
	em.transform.PreviousPose = placement.Pose(saved.PreviousPose)
	em.transform.HasPreviousPose = saved.HasPreviousPose
	em.transform.Target = saved.Target
	em.transform.HasTarget = saved.HasTarget

	em.spawns.Serials[spawn.ManualStream] = saved.ManualSerial
	em.spawns.Serials[spawn.RateStream] = saved.RateSerial
	em.spawns.Serials[spawn.BurstStream] = saved.BurstSerial
	em.spawns.Schedule.Progress = spawn.Progress{
		IsRunning:      saved.IsRunning,
		ElapsedSeconds: saved.ElapsedSeconds,
		BurstCount:     int(saved.BurstCount),
		Accumulator:    saved.SpawnFraction,
	}
	em.isRateOverridden = saved.IsRateOverridden
	em.spawns.Schedule.Rate = em.Rate
	if saved.IsRateOverridden {
		em.spawns.Schedule.Rate = saved.Rate
	}
}

func restoreSpawns(queue *spawn.Queue, spawner *spawn.Spawner, spawns []savedSpawn) {
	for _, saved := range spawns {
		state := packState(saved.Position, saved.Velocity)
		switch {
		case saved.EmitCount > 0:
			queue.AddEmitted(int(saved.EmitCount), placement.Pose{Position: saved.Position, Angle: saved.Angle})
		case saved.Seed != 0:
			queue.AddRestored(state, saved.Age, saved.Seed)
		default:
			queue.AddInserted(spawner.InsertedCount(), 1)
			spawner.StoreInserted(state)
		}
	}
}

// restoreTrails stores trails in data, and returns the slots of those whose particle is dead.
func restoreTrails(em *emitter, data slotData, trails []savedTrail) (fadingSlots []int) {
	currentTick := em.clock.CurrentTick()
	for i := range trails {
		saved := &trails[i]
		record := trail.Record{
			SpawnTick: currentTick - saved.AgeTicks,
			Seed:      saved.Seed,
			HeadTick:  currentTick - saved.HeadAgeTicks,
			IsDead:    saved.IsDead,
			Head:      saved.Head,
		}
		for samplesBack, point := range saved.Points {
			record.Points[em.trails.GetRingIndex(samplesBack)] = point
		}
		data.trails[saved.Slot] = record
		if saved.IsDead != 0 {
			fadingSlots = append(fadingSlots, int(saved.Slot))
		}
	}
	return fadingSlots
}

// restoreParticles stores particles in data, and returns their slots.
func restoreParticles(em *emitter, data slotData, particles []savedParticle) (slots []int) {
	currentTick, newBitMask := em.clock.CurrentTick(), em.clock.NewParticleBit()
	for _, p := range particles {
		spawnTick := (currentTick-p.AgeTicks)&^newBitMask | p.NewParticleBit&newBitMask
		data.Headers[p.Slot] = pool.Header{SpawnTick: spawnTick, Seed: p.Seed}
		data.States[p.Slot] = p.State
		if len(data.Residuals) > 0 {
			data.Residuals[p.Slot] = p.Residual
		}
		slots = append(slots, int(p.Slot))
	}
	return slots
}
