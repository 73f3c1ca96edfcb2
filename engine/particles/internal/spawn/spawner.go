package spawn

import (
	"cmp"
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles/internal/placement"
	"github.com/brume-engine/brume/engine/particles/internal/pool"
	"github.com/brume-engine/brume/engine/particles/internal/timing"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// Sources selects the batches that a step takes from a [Queue].
type Sources uint8

// The sources.
const (
	FromSchedule Sources = 1 << iota
	FromManual
	FromRestored
)

// Demand is the spawns that the CPU requests for one emitter in one step.
type Demand struct {
	// SpawnCount is the number of spawns that need a slot.
	SpawnCount int
	// ExpiredCount is the number of spawns whose lifetime ends within the step, and which need no slot.
	ExpiredCount int

	firstBatch, endBatch int // in Spawner.batches
}

// Emitter is the input of [Spawner.AddEmitter].
type Emitter struct {
	Pool      *pool.Pool
	Clock     *timing.Clock
	Transform *placement.Transform
	Params    *shader.ParticleSpawnParams
	Seed      uint64
	// Inherit is the fraction of the emitter's velocity, or of the parent particle's, that a particle starts with.
	Inherit float32

	// The remaining fields describe the step.
	Seconds       float64
	Path          placement.Path
	Demand        Demand
	Budget        pool.SpawnBudget
	SlotCount     int
	CountersIndex int
	// EventHeaderIndex locates the list of the events that spawn into the emitter, if Budget.EventCapacity is not 0.
	EventHeaderIndex int
}

// variant selects the spawn pipeline.
type variant struct{ isOrdered, isRestore bool }

type batchDispatches = pool.Dispatches[variant, shader.ParticleSpawnBatch]

// Spawner collects the spawns of all emitters in a step. The zero value is ready to use.
type Spawner struct {
	inserted []shader.InsertedParticle // until ClearInserted

	batches         []Batch
	cpuDispatches   batchDispatches
	eventDispatches batchDispatches
}

// InsertedCount returns the index at which [Spawner.StoreInserted] stores the next particle.
func (s *Spawner) InsertedCount() int { return len(s.inserted) }

// StoreInserted stores the position and the velocity of a new particle, which several emitters may share.
func (s *Spawner) StoreInserted(state [4]float32) {
	s.inserted = append(s.inserted, shader.InsertedParticle{State: state})
}

// GetInserted returns the particles of batch, or nil unless batch.IsInserted is true.
func (s *Spawner) GetInserted(batch *Batch) []shader.InsertedParticle {
	if !batch.IsInserted {
		return nil
	}
	return s.inserted[batch.firstInserted:][:batch.Count]
}

// ClearInserted drops the stored particles. Call it after a frame's last step, when no queue refers to them.
func (s *Spawner) ClearInserted() { s.inserted = s.inserted[:0] }

// TakeBatches moves the spawns of the next stepSeconds from q into the step.
// A spawn that is at least maxAge seconds old at the end of the step is only counted.
func (s *Spawner) TakeBatches(q *Queue, sources Sources, stepSeconds, maxAge float64) Demand {
	demand := Demand{firstBatch: len(s.batches)}
	if sources&FromSchedule != 0 {
		s.batches, demand.ExpiredCount = q.Schedule.advance(s.batches, stepSeconds, maxAge)
		q.Serials[BurstStream] += uint64(demand.ExpiredCount)
	}
	if sources&FromManual != 0 {
		s.batches = append(s.batches, q.Manual...)
		q.Manual = q.Manual[:0]
	}
	if sources&FromRestored != 0 {
		s.takeRestored(q)
	}
	demand.endBatch = len(s.batches)

	for i := demand.firstBatch; i < demand.endBatch; i++ {
		batch := &s.batches[i]
		batch.serial = q.Serials[batch.stream]
		q.Serials[batch.stream] += uint64(batch.Count)
		demand.ExpiredCount += batch.removeExpired(maxAge)
		demand.SpawnCount += batch.Count
	}
	return demand
}

func (s *Spawner) takeRestored(q *Queue) {
	// The oldest particles spawn first, which restores the draw order.
	slices.SortStableFunc(q.Restored, func(a, b shader.InsertedParticle) int { return cmp.Compare(b.Age, a.Age) })
	batch := Batch{Count: len(q.Restored), IsInserted: true, firstInserted: len(s.inserted), stream: restoreStream}
	s.batches = append(s.batches, batch)
	s.inserted = append(s.inserted, q.Restored...)
	q.Restored = nil
}

// AddEmitter adds the dispatch rows of e's spawns. Every segment of the pool gets all rows, and the shader keeps the
// spawns whose free slots lie in its segment.
func (s *Spawner) AddEmitter(e *Emitter) {
	if e.Demand.SpawnCount == 0 && e.Budget.EventCapacity == 0 {
		return
	}
	for r := range e.Pool.Ranges(e.SlotCount) {
		rank := s.addCPURows(e, r)
		if e.Budget.EventCapacity > 0 {
			s.addEventRow(e, r, rank)
		}
	}
}

// addCPURows returns the number of spawns that it has added, which is the rank of the next one.
func (s *Spawner) addCPURows(e *Emitter, r pool.Range) (rank int) {
	for i := e.Demand.firstBatch; i < e.Demand.endBatch; i++ {
		batch := &s.batches[i]
		count := min(batch.Count, e.Budget.Capacity-rank) // bounds the dispatch at any spawn rate
		if count <= 0 {
			continue
		}
		key := variant{isOrdered: e.Pool.IsOrdered, isRestore: batch.stream == restoreStream}
		dispatch := s.cpuDispatches.GetOrAdd(r.Slab, key)
		row := newRow(e, r, batch.stream, dispatch.WorkItemCount, rank)
		describeBatch(&row, e, batch)
		dispatch.AddRow(row, count)
		rank += count
	}
	return rank
}

func (s *Spawner) addEventRow(e *Emitter, r pool.Range, rank int) {
	dispatch := s.eventDispatches.GetOrAdd(r.Slab, variant{isOrdered: e.Pool.IsOrdered})
	row := newRow(e, r, eventStream, dispatch.WorkItemCount, rank)
	row.FirstSourceIndex = uint32(e.EventHeaderIndex)
	row.InheritedVelocity = engine.V(e.Inherit, e.Inherit)
	// The first invocation also writes the list's event count to the counters, so it runs even if the pool is full.
	dispatch.AddRow(row, max(min(e.Budget.EventCapacity, e.Budget.Capacity-rank), 1))
}

// DeclareCPUSpawns spawns the particles of the batches. placeholder fills the unused bindings.
func (s *Spawner) DeclareCPUSpawns(g *graph.Graph, occupancy pool.OccupancyBuffers, placeholder graph.Buffer) {
	args := shader.ParticlesSpawn{Inserted: placeholder, EventLists: placeholder}
	if slices.ContainsFunc(s.batches, func(batch Batch) bool { return batch.IsInserted }) {
		args.Inserted = g.Upload(s.inserted...)
	}
	declareDispatches(g, &s.cpuDispatches, args, occupancy)
}

// DeclareEventSpawns spawns one particle for each event in the emitters' lists.
func (s *Spawner) DeclareEventSpawns(
	g *graph.Graph, occupancy pool.OccupancyBuffers, eventLists, placeholder graph.Buffer,
) {
	args := shader.ParticlesSpawn{Inserted: placeholder, EventLists: eventLists, IsSubEmitter: true}
	declareDispatches(g, &s.eventDispatches, args, occupancy)
}

// EndStep drops the step's batches and rows.
func (s *Spawner) EndStep() {
	s.batches = s.batches[:0]
	s.cpuDispatches.Reset()
	s.eventDispatches.Reset()
}

func declareDispatches(
	g *graph.Graph, dispatches *batchDispatches, args shader.ParticlesSpawn, occupancy pool.OccupancyBuffers,
) {
	args.Occupancy = occupancy.Masks
	args.PrefixSums = occupancy.PrefixSums
	args.Counters = occupancy.Counters
	for _, dispatch := range dispatches.All() {
		slab := dispatch.Slab.Import(g)
		args.Batches = dispatch.UploadRows(g, "spawn batches")
		args.Headers = slab.Headers
		args.States = slab.States
		args.DrawOrder = slab.DrawOrder
		args.Residuals = slab.Residuals
		args.IsOrdered = dispatch.Key.isOrdered
		args.IsRestore = dispatch.Key.isRestore
		args.HasResiduals = dispatch.Slab.HasResiduals()
		args.Push.BatchCount = uint32(len(dispatch.Rows))
		args.Push.SpawnCount = uint32(dispatch.WorkItemCount)
		g.Dispatch("particles.spawn", args.Call(), dispatch.WorkItemCount)
	}
}
