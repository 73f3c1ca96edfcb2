package pool

import (
	"github.com/brume-engine/brume/engine/internal/scan"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

const orderPass = "particles.order"

type segmentDispatch = Dispatch[NoKey, shader.ParticlePoolSegment]

// Occupancy declares the passes that begin a step: they free expired particles, index the free slots by a prefix sum,
// and remove the gaps from the draw orders. The zero value is ready to use.
type Occupancy struct {
	slotDispatches  Dispatches[NoKey, shader.ParticlePoolSegment]
	orderDispatches Dispatches[NoKey, shader.ParticlePoolSegment]
	orderScratch    []graph.Buffer // one for each of orderDispatches
	counters        []shader.EmitterCounters
	// The prefix sum covers slotWordCount words of slots, followed by orderWordCount words of draw orders.
	slotWordCount, orderWordCount int
}

// OccupancyBuffers describes all pools of a step.
type OccupancyBuffers struct {
	// Masks has a bitmask of the occupied slots for each word.
	Masks graph.Buffer
	// PrefixSums has the bit count of each mask. [Occupancy.DeclareCompaction] replaces these with their prefix sums.
	PrefixSums graph.Buffer
	// InitialCounters has an EmitterCounters for each pool. [Occupancy.DeclareCompaction] completes them in Counters.
	InitialCounters, Counters graph.Buffer
}

// Entry identifies a pool within a step.
type Entry struct {
	CountersIndex int
	// InitializedWordCount is the number of words that had valid contents before the step.
	InitializedWordCount int
}

// AddPool includes the first slotCount slots of p in the step, which initializes them. All others become undefined.
func (o *Occupancy) AddPool(p *Pool, slotCount int, clock shader.ParticleClock) Entry {
	entry := Entry{CountersIndex: len(o.counters)}
	o.counters = append(o.counters, shader.EmitterCounters{
		FirstWord: uint32(o.slotWordCount),
		WordCount: uint32(CountWords(slotCount)),
	})
	segmentCount := 0
	for r := range p.Ranges(slotCount) {
		wordCount := CountWords(r.SlotCount)
		o.addSegment(r.Segment, wordCount, clock, p.IsOrdered)
		entry.InitializedWordCount += min(r.initializedWordCount, wordCount)
		r.initializedWordCount = wordCount
		segmentCount++
	}
	for i := segmentCount; i < len(p.segments); i++ {
		p.segments[i].initializedWordCount = 0
	}
	return entry
}

func (o *Occupancy) addSegment(segment *Segment, wordCount int, clock shader.ParticleClock, isOrdered bool) {
	dispatch := o.slotDispatches.GetOrAdd(segment.Slab, NoKey{})
	row := shader.ParticlePoolSegment{
		Clock:                clock,
		FirstInvocation:      uint32(dispatch.WorkItemCount),
		FirstSlot:            uint32(segment.FirstSlot()),
		FirstWord:            uint32(o.slotWordCount),
		InitializedWordCount: uint32(segment.initializedWordCount),
	}
	dispatch.AddRow(row, wordCount)
	o.slotWordCount += wordCount
	if isOrdered {
		dispatch = o.orderDispatches.GetOrAdd(segment.Slab, NoKey{})
		row.FirstInvocation = uint32(dispatch.WorkItemCount)
		row.FirstOrderWord = uint32(o.orderWordCount) // countOrderEntries adds the final slotWordCount
		dispatch.AddRow(row, wordCount)
		o.orderWordCount += wordCount
	}
}

// IsEmpty reports whether the step has no pool.
func (o *Occupancy) IsEmpty() bool { return len(o.counters) == 0 }

// getSumCount includes one extra element, which receives the total.
func (o *Occupancy) getSumCount() int { return o.slotWordCount + o.orderWordCount + 1 }

// DeclareExpiry frees the expired particles, and marks the others in the result's Masks.
func (o *Occupancy) DeclareExpiry(g *graph.Graph) OccupancyBuffers {
	buffers := OccupancyBuffers{
		Masks:           g.TempBuffer("particle occupancy", 4*o.slotWordCount),
		PrefixSums:      g.TempBuffer("particle prefix sums", 4*o.getSumCount()),
		InitialCounters: g.Upload(o.counters...),
		Counters:        g.TempBuffer("emitter counters", len(gpu.Bytes(o.counters))),
	}
	for _, dispatch := range o.slotDispatches.All() {
		g.Dispatch("particles.expire", shader.ParticlesExpire{
			Segments:    dispatch.UploadRows(g, "pool segments"),
			HeaderPairs: dispatch.Slab.Import(g).Headers,
			Occupancy:   buffers.Masks,
			Counts:      buffers.PrefixSums,
			Push:        newWordPush(dispatch),
		}.Call(), dispatch.WorkItemCount)
	}
	return buffers
}

// DeclareCompaction computes the prefix sums and the counters, and compacts the draw orders. It empties o.
func (o *Occupancy) DeclareCompaction(g *graph.Graph, buffers OccupancyBuffers) {
	o.countOrderEntries(g, buffers)
	scan.Exclusive(g, "particles.prefix_sum", buffers.PrefixSums, o.getSumCount())
	g.Dispatch("particles.write_counters", shader.ParticlesWriteCounters{
		InitialCounters: buffers.InitialCounters,
		PrefixSums:      buffers.PrefixSums,
		Counters:        buffers.Counters,
		Push:            shader.ParticleCountersPush{EmitterCount: uint32(len(o.counters))},
	}.Call(), len(o.counters))
	o.scatterOrderEntries(g, buffers)

	o.slotDispatches.Reset()
	o.orderDispatches.Reset()
	o.orderScratch = o.orderScratch[:0]
	o.counters = o.counters[:0]
	o.slotWordCount, o.orderWordCount = 0, 0
}

// countOrderEntries copies the surviving entries of the draw orders to scratch buffers, and counts them.
func (o *Occupancy) countOrderEntries(g *graph.Graph, buffers OccupancyBuffers) {
	for _, dispatch := range o.orderDispatches.All() {
		for i := range dispatch.Rows {
			dispatch.Rows[i].FirstOrderWord += uint32(o.slotWordCount)
		}
		scratch := g.TempBuffer("draw order scratch", dispatch.WorkItemCount*shader.SlotsPerWord*orderBytes)
		o.orderScratch = append(o.orderScratch, scratch)
		g.Dispatch(orderPass, shader.ParticlesOrderCount{
			Segments:  dispatch.UploadRows(g, "ordered segments"),
			DrawOrder: dispatch.Slab.Import(g).DrawOrder,
			Occupancy: buffers.Masks,
			Counts:    buffers.PrefixSums,
			Scratch:   scratch,
			Push:      newWordPush(dispatch),
		}.Call(), dispatch.WorkItemCount)
	}
}

// scatterOrderEntries writes the surviving entries back, with no gaps.
func (o *Occupancy) scatterOrderEntries(g *graph.Graph, buffers OccupancyBuffers) {
	for i, dispatch := range o.orderDispatches.All() {
		g.Dispatch(orderPass, shader.ParticlesOrderScatter{
			Segments:   dispatch.UploadRows(g, "ordered segments"),
			DrawOrder:  dispatch.Slab.Import(g).DrawOrder,
			PrefixSums: buffers.PrefixSums,
			Scratch:    o.orderScratch[i],
			Push:       newWordPush(dispatch),
		}.Call(), dispatch.WorkItemCount)
	}
}

func newWordPush(dispatch *segmentDispatch) shader.ParticleWordPush {
	return shader.ParticleWordPush{SegmentCount: uint32(len(dispatch.Rows)), WordCount: uint32(dispatch.WorkItemCount)}
}
