package particles

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/brume-engine/brume/engine/particles/internal/pool"
	"github.com/brume-engine/brume/engine/particles/internal/spawn"
	"github.com/brume-engine/brume/engine/particles/internal/sph"
	"github.com/brume-engine/brume/engine/particles/internal/trail"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// slotData is a CPU copy of an emitter's leading slots.
type slotData struct {
	*pool.Contents
	trails []trail.Record // empty if the emitter has no trails
}

func newSlotData(em *emitter, contents *pool.Contents) slotData {
	data := slotData{Contents: contents}
	if em.trails != nil {
		data.trails = make([]trail.Record, len(contents.Headers))
	}
	return data
}

// listMappings returns the ranges of em's buffers that d mirrors.
func (d slotData) listMappings(g *graph.Graph, em *emitter) []pool.Mapping {
	mappings := d.ListMappings(g)
	if len(d.trails) > 0 {
		bytes := gpu.Bytes(d.trails)
		mappings = append(mappings, pool.Mapping{Buffer: em.trails.Import(g).Slice(0, len(bytes)), Bytes: bytes})
	}
	return mappings
}

func saveSystem(system *System) (*savedSystem, error) {
	sim := system.simulation
	if err := cmp.Or(system.checkOpen(), sim.engine.Wait()); err != nil {
		return nil, err
	}
	sim.pollReadbacks()
	slots, samples, err := readSlots(sim, system.emitters)
	if err != nil {
		return nil, err
	}
	saved := &savedSystem{OneShot: system.isOneShot, ImpulsePending: system.isImpulsePending}
	if slices.ContainsFunc(system.emitters, (*emitter).isLiquid) {
		saved.Solver = newSavedSolver(sim.stepper.sph.State())
	}
	spawnCount := 0
	for i, em := range system.emitters {
		savedEm := savedEmitter{
			savedEmitterHeader: saveHeader(em),
			name:               em.Name,
			spawns:             saveSpawns(&em.spawns, &sim.stepper.spawner),
		}
		spawnCount += len(savedEm.spawns)
		if spawnCount > maxInsertCount {
			return nil, fmt.Errorf("the pending spawn count is at least %d, expected at most %d",
				spawnCount, maxInsertCount)
		}
		savedEm.particles, savedEm.trails = saveSlots(em, slots[i], samples[em])
		saved.emitters = append(saved.emitters, savedEm)
	}
	return saved, nil
}

// readSlots copies the active slots of emitters from the GPU, both as they are stored and as evaluated samples.
func readSlots(sim *simulation, emitters []*emitter) ([]slotData, map[*emitter][]shader.ParticleSample, error) {
	request := sampleRequest{emitters: emitters, slots: map[*emitter][]shader.ParticleSample{}}
	slots := make([]slotData, len(emitters))
	var readback graph.Readback[[]byte] // the metadata is the destination
	defer readback.Close()
	err := sim.engine.Submit(func(g *graph.Graph) {
		sim.sampler.addRequest(&request)
		sim.sampler.declareReadback(g)
		if request.err != nil {
			return
		}
		for i, em := range emitters {
			slots[i] = newSlotData(em, pool.NewContents(&em.pool, em.pool.ActiveSlotCount()))
			for _, mapping := range slots[i].listMappings(g, em) {
				g.ReadBuffer(&readback, mapping.Buffer, mapping.Bytes)
			}
		}
	})
	sim.pollReadbacks()
	for data, destination := range readback.Results {
		copy(destination, data)
	}
	return slots, request.slots, cmp.Or(err, request.err)
}

func saveHeader(em *emitter) savedEmitterHeader {
	schedule, transform := &em.spawns.Schedule, &em.transform
	return savedEmitterHeader{
		Seed:             em.seed,
		ClockSeconds:     em.clock.Seconds,
		TickSeconds:      em.clock.TickSeconds(),
		PrewarmSeconds:   min(em.prewarmSeconds, maxPrewarmSeconds),
		NoiseSeed:        em.noise.Seed,
		NoiseSeconds:     em.noise.Seconds,
		IsRunning:        schedule.IsRunning,
		ElapsedSeconds:   schedule.ElapsedSeconds,
		BurstCount:       uint64(schedule.BurstCount),
		SpawnFraction:    schedule.Accumulator,
		IsRateOverridden: em.isRateOverridden,
		Rate:             schedule.Rate,
		ManualSerial:     em.spawns.Serials[spawn.ManualStream],
		RateSerial:       em.spawns.Serials[spawn.RateStream],
		BurstSerial:      em.spawns.Serials[spawn.BurstStream],
		Pose:             savedPose(transform.Pose),
		PreviousPose:     savedPose(transform.PreviousPose),
		HasPreviousPose:  transform.HasPreviousPose,
		Target:           transform.Target,
		HasTarget:        transform.HasTarget,
		IsIntegrated:     em.isIntegrated,
		HasPhysics:       em.needsPhysics,
		NeedsResiduals:   em.needsResiduals,
		TrailSeconds:     em.Trail,
		Gravity:          em.Gravity,
		Drag:             em.Drag,
	}
}

func saveSpawns(queue *spawn.Queue, spawner *spawn.Spawner) (spawns []savedSpawn) {
	addParticles := func(particles []shader.InsertedParticle) {
		for _, p := range particles {
			position, velocity := unpackState(p.State)
			spawns = append(spawns, savedSpawn{Position: position, Velocity: velocity, Age: p.Age, Seed: p.Seed})
		}
	}
	addParticles(queue.Restored)
	for _, batch := range queue.Manual {
		if batch.IsInserted {
			addParticles(spawner.GetInserted(&batch))
		} else if batch.Count > 0 {
			spawns = append(spawns, savedSpawn{
				EmitCount: uint32(batch.Count),
				Position:  batch.Pose.Position,
				Angle:     batch.Pose.Angle,
			})
		}
	}
	return spawns
}

func saveSlots(
	em *emitter, data slotData, samples []shader.ParticleSample,
) (particles []savedParticle, trails []savedTrail) {
	for _, slot := range data.ListSlots(len(samples)) {
		sample := &samples[slot]
		p := savedParticle{
			Slot:           uint32(slot),
			Seed:           sample.Seed,
			AgeTicks:       sample.AgeTicks,
			State:          data.States[slot],
			NewParticleBit: data.Headers[slot].SpawnTick & em.clock.NewParticleBit(),
		}
		p.Position, p.Velocity = unpackState(sample.State)
		if len(data.Residuals) > 0 {
			p.Residual = data.Residuals[slot]
		}
		isAlive := p.Seed != 0 && p.isFinite()
		if isAlive {
			particles = append(particles, p)
		}
		if len(data.trails) > 0 && data.trails[slot].Seed != 0 {
			trails = append(trails, saveTrail(em, slot, &data.trails[slot], isAlive))
		}
	}
	return particles, trails
}

func saveTrail(em *emitter, slot int, record *trail.Record, isAlive bool) savedTrail {
	currentTick := em.clock.CurrentTick()
	saved := savedTrail{
		Slot:         uint32(slot),
		Seed:         record.Seed,
		AgeTicks:     currentTick - record.SpawnTick,
		HeadAgeTicks: currentTick - record.HeadTick,
		IsDead:       graph.Bool(!isAlive),
		Head:         record.Head,
	}
	for samplesBack := range saved.Points {
		saved.Points[samplesBack] = record.Points[em.trails.GetRingIndex(samplesBack)]
	}
	return saved
}

func newSavedSolver(state sph.State) savedSolver {
	saved := savedSolver{
		Load:              state.Load,
		Depth:             state.Depth,
		LastLoad:          state.LastLoad,
		LowLoadSeconds:    state.LowLoadSeconds,
		SecondsSinceProbe: state.SecondsSinceProbe,
		FrameCount:        state.FrameCount,
		DebtSeconds:       state.Budget.DebtSeconds,
		WasLastFrameLong:  state.Budget.WasLastFrameLong,
	}
	for i := range saved.Samples {
		saved.Samples[i] = savedLoadSample(state.Samples[i])
	}
	return saved
}
