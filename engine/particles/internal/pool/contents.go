package pool

import (
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
)

// Header is the constant part of a particle. A Seed of 0 marks a free slot.
type Header struct{ SpawnTick, Seed uint32 }

// Contents is a CPU copy of a pool's leading slots, for saving and restoring.
type Contents struct {
	Headers   []Header
	States    [][4]float32
	Residuals [][2]int16 // empty if the pool has none

	// drawOrder is empty for an unordered pool. Each segment has its own list of 1-based slot indices, padded with 0.
	drawOrder []uint32
	pool      *Pool
}

// Mapping pairs a range of a GPU buffer with its CPU copy.
type Mapping struct {
	Buffer graph.Buffer
	Bytes  []byte
}

// NewContents returns slotCount free slots, rounded up to whole words, in the layout of p.
func NewContents(p *Pool, slotCount int) *Contents {
	slotCount = RoundUpToWords(slotCount)
	c := &Contents{Headers: make([]Header, slotCount), States: make([][4]float32, slotCount), pool: p}
	if slotCount > 0 && p.segments[0].HasResiduals {
		c.Residuals = make([][2]int16, slotCount)
	}
	if p.IsOrdered {
		c.drawOrder = make([]uint32, slotCount)
	}
	return c
}

// NewReplacementContents is [NewContents] for a pool that is about to be overwritten. It first sets whether p has
// residuals, which requires [Allocator.AllocateResiduals].
func NewReplacementContents(p *Pool, slotCount int, hasResiduals bool) *Contents {
	for i := range p.segments {
		p.segments[i].HasResiduals = hasResiduals
	}
	return NewContents(p, slotCount)
}

// ListMappings returns the buffer ranges that c mirrors.
func (c *Contents) ListMappings(g *graph.Graph) (mappings []Mapping) {
	for r := range c.pool.Ranges(len(c.Headers)) {
		addMapping := func(buffer graph.Buffer, bytes []byte, slotBytes int) {
			if len(bytes) == 0 {
				return
			}
			size := r.SlotCount * slotBytes
			mappings = append(mappings, Mapping{
				Buffer: buffer.Slice(r.FirstSlot()*slotBytes, size),
				Bytes:  bytes[r.FirstPoolSlot*slotBytes:][:size],
			})
		}
		buffers := r.Slab.Import(g)
		addMapping(buffers.Headers, gpu.Bytes(c.Headers), headerBytes)
		addMapping(buffers.States, gpu.Bytes(c.States), stateBytes)
		addMapping(buffers.DrawOrder, gpu.Bytes(c.drawOrder), orderBytes)
		if r.HasResiduals {
			addMapping(buffers.Residuals, gpu.Bytes(c.Residuals), residualBytes)
		}
	}
	return mappings
}

// ListSlots returns those of the first slotCount slots that may be occupied, in draw order.
func (c *Contents) ListSlots(slotCount int) (slots []int) {
	for r := range c.pool.Ranges(slotCount) {
		for i := range min(r.SlotCount, r.InitializedSlotCount()) {
			if !c.pool.IsOrdered {
				slots = append(slots, r.FirstPoolSlot+i)
			} else if entry := c.drawOrder[r.FirstPoolSlot+i]; entry != 0 {
				slots = append(slots, r.FirstPoolSlot+int(entry)-1)
			}
		}
	}
	return slots
}

// SetDrawOrder stores the order of the occupied slots. It does nothing for an unordered pool.
func (c *Contents) SetDrawOrder(slots []int) {
	for r := range c.pool.Ranges(len(c.drawOrder)) {
		nextEntry := r.FirstPoolSlot
		for _, slot := range slots {
			if segmentSlot := slot - r.FirstPoolSlot; segmentSlot >= 0 && segmentSlot < r.SlotCount {
				c.drawOrder[nextEntry] = uint32(segmentSlot + 1)
				nextEntry++
			}
		}
	}
}
