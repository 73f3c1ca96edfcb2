// Package pool stores particles in GPU memory, and finds the free slots in each step.
//
// A [Pool] is one emitter's slots. Pools are ranges of shared slabs, so that one dispatch serves all the emitters of
// a [Slab]. Slots are grouped in words of shader.SlotsPerWord, whose occupancy fits in one bitmask.
// See shaders/particles/particle.glsl for the layout.
package pool

import (
	"iter"

	"github.com/brume-engine/brume/internal/freelist"
	"github.com/brume-engine/brume/internal/shader"
)

// CountWords returns the number of words that hold slotCount slots.
func CountWords(slotCount int) int {
	return (slotCount + shader.SlotsPerWord - 1) / shader.SlotsPerWord
}

// RoundUpToWords rounds slotCount up to whole words.
func RoundUpToWords(slotCount int) int { return CountWords(slotCount) * shader.SlotsPerWord }

// Segment is the part of a pool in one slab. A pool has several only if it exceeds the size of a binding.
type Segment struct {
	Slab *Slab
	// HasResiduals is true if the segment's range of Buffers.Residuals is in use.
	HasResiduals bool

	slots freelist.Range
	// initializedWordCount is the number of leading words with valid contents. The others are undefined, so
	// allocating or clearing slots has no cost until they are used.
	initializedWordCount int
}

// FirstSlot returns the index of the segment's first slot in its slab.
func (s *Segment) FirstSlot() int { return s.slots.Start }

// InitializedSlotCount returns the number of leading slots with valid contents.
func (s *Segment) InitializedSlotCount() int { return s.initializedWordCount * shader.SlotsPerWord }

// Range is the leading slots of one segment.
type Range struct {
	*Segment
	// FirstPoolSlot is the index of the segment's first slot in its pool.
	FirstPoolSlot int
	SlotCount     int
}

// Spans divides the range among workgroups, of which the first has the index firstWorkgroup in its dispatch.
func (r Range) Spans(firstWorkgroup int) (spans shader.ParticleSpans, workgroupCount int) {
	spans = shader.ParticleSpans{
		FirstWorkgroup: uint32(firstWorkgroup),
		FirstSlot:      uint32(r.FirstSlot()),
		SlotCount:      uint32(r.SlotCount),
	}
	return spans, (r.SlotCount + shader.SpanSlots - 1) / shader.SpanSlots
}

// Pool is the slots of one emitter. The zero value has none: see [Allocator.Reserve].
type Pool struct {
	// IsOrdered adds a draw order, which lists the occupied slots from the oldest to the youngest.
	// It must not change after the first reservation.
	IsOrdered bool

	segments []Segment
	capacity int
	bounds   countBounds
}

// countBounds holds upper bounds on the particle count: the last readback plus the spawns submitted since.
// Dispatch sizes use these bounds instead of the capacity.
type countBounds struct {
	occupiedCount      int // in the last readback
	usedSlotCount      int // up to the last slot that was occupied then
	pendingSpawns      int
	pendingEventSpawns int // an upper bound on the spawns by events
}

// Capacity returns the number of slots.
func (p *Pool) Capacity() int { return p.capacity }

// KnownCount returns the occupied slots of the last readback, plus the spawns that the CPU has requested since.
func (p *Pool) KnownCount() int { return p.bounds.occupiedCount + p.bounds.pendingSpawns }

// MaxOccupiedCount returns an upper bound on the number of occupied slots.
func (p *Pool) MaxOccupiedCount() int {
	return min(p.KnownCount()+p.bounds.pendingEventSpawns, p.capacity)
}

// ActiveSlotCount returns a number of leading slots that includes every occupied one. Spawns take the lowest free
// slots, so none lies beyond [Pool.MaxOccupiedCount].
func (p *Pool) ActiveSlotCount() int {
	return min(max(p.bounds.usedSlotCount, p.MaxOccupiedCount()), p.capacity)
}

// Ranges iterates over the first slotCount slots, one segment at a time.
func (p *Pool) Ranges(slotCount int) iter.Seq[Range] {
	return func(yield func(Range) bool) {
		firstSlot := 0
		for i := 0; firstSlot < slotCount; i++ {
			segment := &p.segments[i]
			if !yield(Range{segment, firstSlot, min(segment.slots.Size, slotCount-firstSlot)}) {
				return
			}
			firstSlot += segment.slots.Size
		}
	}
}

// Clear frees every slot, by marking its contents as undefined.
func (p *Pool) Clear() {
	for i := range p.segments {
		p.segments[i].initializedWordCount = 0
	}
}

// SpawnBudget is the spawns of one step, with the limits that admit them.
type SpawnBudget struct {
	// SpawnCount is the number of spawns that the CPU requests.
	SpawnCount int
	// EventCapacity limits the spawns that the events of other particles can add.
	EventCapacity int
	// Capacity is that of the pool during the step.
	Capacity int
	// MaxLiveCount limits the live particles. It does not count a slot that holds only a fading trail.
	MaxLiveCount int
}

// AddPendingSpawns raises the count bounds by the spawns that the CPU requests.
func (p *Pool) AddPendingSpawns(budget SpawnBudget) {
	p.bounds.pendingSpawns += min(budget.SpawnCount, budget.MaxLiveCount)
}

// AddPendingEventSpawns raises the count bounds by the spawns that events can add.
func (p *Pool) AddPendingEventSpawns(budget SpawnBudget) {
	p.bounds.pendingEventSpawns += budget.EventCapacity
}

// StepResult counts the particles of one step.
type StepResult struct{ LiveCount, SpawnedCount, DroppedCount int }

// ApplyCounters replaces the pending spawns of a step with the counters that the GPU wrote in it.
func (p *Pool) ApplyCounters(budget SpawnBudget, counters *shader.EmitterCounters) StepResult {
	survivorCount, fadingCount := int(counters.SurvivorCount), int(counters.FadingCount)
	eventSpawnCount := int(counters.RequestedSpawnCount)
	freeCount := min(budget.Capacity, budget.MaxLiveCount+fadingCount) - survivorCount
	spawnedCount := min(budget.SpawnCount+min(eventSpawnCount, budget.EventCapacity), freeCount)

	bounds := &p.bounds
	bounds.occupiedCount = survivorCount + spawnedCount
	bounds.usedSlotCount = max(int(counters.UsedWordCount)*shader.SlotsPerWord, bounds.occupiedCount)
	bounds.pendingSpawns -= min(budget.SpawnCount, budget.MaxLiveCount)
	bounds.pendingEventSpawns -= budget.EventCapacity
	return StepResult{
		LiveCount:    bounds.occupiedCount - fadingCount - int(counters.DeathCount),
		SpawnedCount: spawnedCount,
		DroppedCount: budget.SpawnCount + eventSpawnCount - spawnedCount,
	}
}

// ResetBounds replaces the count bounds of a pool that has been overwritten, and has no pending counters.
// It marks the first slotCount slots as initialized.
func (p *Pool) ResetBounds(occupiedCount, slotCount int) {
	p.bounds = countBounds{occupiedCount: occupiedCount, usedSlotCount: slotCount}
	for r := range p.Ranges(slotCount) {
		r.initializedWordCount = CountWords(r.SlotCount)
	}
}
