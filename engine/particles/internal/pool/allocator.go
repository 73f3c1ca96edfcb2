package pool

import (
	"slices"

	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// The size limits of a slab, in slots. Small pools share a slab, and therefore its dispatches.
const (
	minSlabSlots = 1 << 16
	maxSlabSlots = 1 << 25
	// maxSharedSlabSlots limits a slab that is made larger than the pool that needs it.
	maxSharedSlabSlots = 16 * minSlabSlots
)

// GrowPass names the passes that initialize the new memory of a growing pool.
const GrowPass = "particles.grow"

// Allocator owns all slabs of an engine, and allocates pools in them.
type Allocator struct {
	device    *gpu.Device
	slabs     []*Slab
	slotCount int // of all slabs
	// released segments stay allocated until FreeReleased, because a pass may still copy from them.
	released []Segment
}

// NewAllocator returns an allocator with no slabs.
func NewAllocator(device *gpu.Device) Allocator { return Allocator{device: device} }

// getMaxSlabSlots returns the slot count of the largest slab that the device can bind.
func (a *Allocator) getMaxSlabSlots() int {
	limits := a.device.Limits()
	slotCount := min(limits.MaxBindingBytes/stateBytes, limits.MaxTexelCount, maxSlabSlots)
	return slotCount - slotCount%shader.SlotsPerWord
}

// Reserve raises the capacity of p, and preserves its particles. After an error, p is unchanged.
// g may be nil if p has no slots yet.
func (a *Allocator) Reserve(g *graph.Graph, p *Pool, capacity int) error {
	// Segments of the maximum size stay. The last one is replaced if it must grow.
	maxSlots, missingSlots := a.getMaxSlabSlots(), RoundUpToWords(capacity)
	keptCount := 0
	for keptCount < len(p.segments) && p.segments[keptCount].slots.Size >= min(missingSlots, maxSlots) {
		missingSlots -= p.segments[keptCount].slots.Size
		keptCount++
	}
	added, err := a.allocateSegments(missingSlots, p.IsOrdered)
	hasReplacedSegment := keptCount < len(p.segments)
	if err == nil && hasReplacedSegment && p.segments[keptCount].HasResiduals {
		err = added[0].Slab.ensureResiduals(a.device)
	}
	if err != nil {
		a.released = append(a.released, added...)
		return err
	}
	if hasReplacedSegment {
		copySegment(g, &added[0], &p.segments[keptCount], p.IsOrdered)
		a.released = append(a.released, p.segments[keptCount])
	}
	p.segments = append(p.segments[:keptCount], added...)
	p.capacity = capacity
	return nil
}

// allocateSegments allocates slotCount slots. With an error, it also returns the segments allocated so far.
func (a *Allocator) allocateSegments(slotCount int, isOrdered bool) (segments []Segment, err error) {
	slotBytes := headerBytes + stateBytes
	if isOrdered {
		slotBytes += orderBytes
	}
	requiredBytes, availableBytes := slotCount*slotBytes, a.device.AvailableBytes()
	if slotCount > minSlabSlots && requiredBytes > availableBytes {
		return nil, &gpu.MemoryError{Needed: requiredBytes, Available: availableBytes}
	}
	maxSlots := a.getMaxSlabSlots()
	for remaining := slotCount; remaining > 0; remaining -= maxSlots {
		segment, err := a.allocateSegment(min(remaining, maxSlots))
		if err != nil {
			return segments, err
		}
		segments = append(segments, segment)
		if isOrdered {
			if err := segment.Slab.ensureDrawOrder(a.device); err != nil {
				return segments, err
			}
		}
	}
	return segments, nil
}

func (a *Allocator) allocateSegment(slotCount int) (Segment, error) {
	for _, slab := range a.slabs {
		if slots, ok := slab.freeList.Allocate(slotCount, shader.SlotsPerWord); ok {
			return Segment{Slab: slab, slots: slots}, nil
		}
	}
	// Slabs grow geometrically, which keeps their number low.
	sharedSlots := max(min(a.slotCount/2, maxSharedSlabSlots), minSlabSlots)
	slab, err := newSlab(a.device, RoundUpToWords(min(max(slotCount, sharedSlots), a.getMaxSlabSlots())))
	if err != nil {
		return Segment{}, err
	}
	a.slabs = append(a.slabs, slab)
	a.slotCount += slab.slotCount
	slots, _ := slab.freeList.Allocate(slotCount, shader.SlotsPerWord)
	return Segment{Slab: slab, slots: slots}, nil
}

func copySegment(g *graph.Graph, target, source *Segment, isOrdered bool) {
	target.initializedWordCount = source.initializedWordCount
	target.HasResiduals = source.HasResiduals
	if source.initializedWordCount == 0 {
		return
	}
	copyBuffer := func(to, from graph.Buffer, slotBytes int) {
		size := source.InitializedSlotCount() * slotBytes
		toOffset, fromOffset := target.FirstSlot()*slotBytes, source.FirstSlot()*slotBytes
		g.CopyBuffer(GrowPass, to.Slice(toOffset, size), from.Slice(fromOffset, size))
	}
	to, from := target.Slab.Import(g), source.Slab.Import(g)
	copyBuffer(to.Headers, from.Headers, headerBytes)
	copyBuffer(to.States, from.States, stateBytes)
	if isOrdered {
		copyBuffer(to.DrawOrder, from.DrawOrder, orderBytes)
	}
	if source.HasResiduals {
		copyBuffer(to.Residuals, from.Residuals, residualBytes)
	}
}

// AllocateResiduals allocates the residual buffers of p's slabs, without changing p.
func (a *Allocator) AllocateResiduals(p *Pool) error {
	for i := range p.segments {
		if err := p.segments[i].Slab.ensureResiduals(a.device); err != nil {
			return err
		}
	}
	return nil
}

// EnableResiduals enables the residuals of each segment of p that has none, and initializes them to zero.
func (a *Allocator) EnableResiduals(g *graph.Graph, p *Pool) error {
	if err := a.AllocateResiduals(p); err != nil {
		return err
	}
	for i := range p.segments {
		segment := &p.segments[i]
		size := segment.InitializedSlotCount() * residualBytes
		if !segment.HasResiduals && size > 0 {
			g.FillBuffer(GrowPass, segment.Slab.Import(g).Residuals.Slice(segment.FirstSlot()*residualBytes, size), 0)
		}
		segment.HasResiduals = true
	}
	return nil
}

// Release removes all slots from p. They can be reused after [Allocator.FreeReleased].
func (a *Allocator) Release(p *Pool) {
	a.released = append(a.released, p.segments...)
	p.segments = nil
	p.capacity = 0
}

// FreeReleased frees the released segments, and the slabs that become empty. Call it between submissions.
// One small slab is kept, so that a one-shot effect does not allocate its own.
func (a *Allocator) FreeReleased() {
	if len(a.released) == 0 {
		return
	}
	for _, segment := range a.released {
		segment.Slab.freeList.Free(segment.slots)
	}
	clear(a.released)
	a.released = a.released[:0]

	firstSlab := a.slabs[0]
	a.slabs = slices.DeleteFunc(a.slabs, func(slab *Slab) bool {
		if slab.freeList.AllocatedSize() > 0 || slab == firstSlab && slab.slotCount <= minSlabSlots {
			return false
		}
		slab.close()
		a.slotCount -= slab.slotCount
		return true
	})
}

// Close frees all slabs.
func (a *Allocator) Close() {
	for _, slab := range a.slabs {
		slab.close()
	}
}
