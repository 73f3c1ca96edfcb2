// Package trail records the recent positions of particles, from which their trails are drawn.
//
// Each slot has a ring buffer of positions, sampled at fixed times of the emitter's clock. A dead particle's slot stays
// occupied until its trail has faded. See shaders/particles/trail_record.glsl.
package trail

import (
	"fmt"
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles/internal/pool"
	"github.com/brume-engine/brume/engine/particles/internal/timing"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// MaxSlotCount limits the pool of an emitter with trails.
const MaxSlotCount = 1 << 21

const (
	pass        = "particles.trails"
	recordBytes = 16 * shader.TrailTexels
)

// Record is the trail of one slot.
type Record struct {
	SpawnTick uint32
	Seed      uint32 // 0 if the record is empty
	HeadTick  uint32 // when the particle was at Head
	IsDead    uint32
	Head, _   engine.Vec
	Points    [shader.TrailPoints]engine.Vec // see [Buffer.GetRingIndex]
}

// Buffer holds the trail records of one emitter.
type Buffer struct {
	records        graph.GrowableBuffer
	seconds        float32
	isAlphaBlended bool
	pool           *pool.Pool
	clock          *timing.Clock
}

// NewBuffer returns an empty buffer for trails of the given duration, which follow the particles of p.
func NewBuffer(p *pool.Pool, clock *timing.Clock, seconds float32, isAlphaBlended bool) *Buffer {
	return &Buffer{seconds: seconds, isAlphaBlended: isAlphaBlended, pool: p, clock: clock}
}

// Reserve allocates records for slotCount slots, and preserves the existing ones. g may be nil if there are none.
func (b *Buffer) Reserve(device *gpu.Device, g *graph.Graph, slotCount int) (err error) {
	size := pool.RoundUpToWords(slotCount) * recordBytes
	switch {
	case size <= b.records.Size():
		return nil
	case slotCount > MaxSlotCount:
		return fmt.Errorf("the slot count is %d, expected at most %d with trails", slotCount, MaxSlotCount)
	case b.records.Size() == 0:
		b.records, err = graph.NewGrowableBuffer(device, size)
		return err
	}
	return b.records.Grow(g, pool.GrowPass, size, size)
}

// Import returns the records as a resource of g.
func (b *Buffer) Import(g *graph.Graph) graph.Buffer { return b.records.Import(g, "trail records") }

// Close frees the records.
func (b *Buffer) Close() { b.records.Close() }

// getSampleInterval returns the seconds between a trail's points.
func (b *Buffer) getSampleInterval() float64 { return float64(b.seconds) / (shader.TrailPoints - 1) }

// findNewestSample returns the ring index of the newest sample, and its age in seconds.
func (b *Buffer) findNewestSample() (ringIndex int, age float64) {
	sampleCount, fraction := math.Modf(b.clock.Seconds / b.getSampleInterval())
	return int(math.Mod(sampleCount, shader.TrailPoints)), fraction * b.getSampleInterval()
}

// GetRingIndex returns the index in Record.Points of the sample that is samplesBack older than the newest.
func (b *Buffer) GetRingIndex(samplesBack int) int {
	newestIndex, _ := b.findNewestSample()
	return (newestIndex - samplesBack) & (shader.TrailPoints - 1)
}

// NewParams returns the shader parameters for the initialized slots of r.
func (b *Buffer) NewParams(r pool.Range) shader.ParticleTrail {
	newestIndex, newestAge := b.findNewestSample()
	return shader.ParticleTrail{
		NewestRingIndex: int32(newestIndex),
		NewestTime:      float32(newestAge),
		SampleInterval:  float32(b.getSampleInterval()),
		TrailSeconds:    b.seconds,
		TickSeconds:     float32(b.clock.TickSeconds()),
		IsAlphaBlended:  float32(graph.Bool(b.isAlphaBlended)),
		NewParticleBit:  b.clock.NewParticleBit(),
		FirstSlot:       int32(r.FirstSlot()),
		FirstPoolSlot:   int32(r.FirstPoolSlot),
		SlotCount:       int32(min(r.SlotCount, r.InitializedSlotCount())),
	}
}

// DeclareRetention marks those of the first slotCount slots as occupied whose trails are still fading.
func (b *Buffer) DeclareRetention(g *graph.Graph, occupancy pool.OccupancyBuffers, entry pool.Entry, slotCount int) {
	wordCount := pool.CountWords(slotCount)
	g.Dispatch(pass, shader.ParticlesRetainTrails{
		Records:   b.Import(g),
		Occupancy: occupancy.Masks,
		Counts:    occupancy.PrefixSums,
		Counters:  occupancy.InitialCounters,
		Push: shader.ParticleRetainPush{
			CountersIndex:        uint32(entry.CountersIndex),
			WordCount:            uint32(wordCount),
			InitializedWordCount: uint32(entry.InitializedWordCount),
			CurrentTick:          b.clock.CurrentTick(),
			FadeTicks:            uint32(float64(b.seconds) / b.clock.TickSeconds()),
		},
	}.Call(), wordCount)
}

// DeclareRecording updates the records of the first slotCount slots, or with onlyNew, starts those of new particles.
// renderParams must not transform the particles' positions.
func (b *Buffer) DeclareRecording(
	g *graph.Graph, renderParams shader.ParticleRenderParams, curves graph.Buffer, slotCount int, onlyNew bool,
) {
	for r := range b.pool.Ranges(slotCount) {
		slab, params := r.Slab.Import(g), b.NewParams(r)
		g.Dispatch(pass, shader.ParticlesRecordTrails{
			Records:       b.Import(g),
			Headers:       slab.Headers,
			States:        slab.States,
			Curves:        curves,
			ParticleTrail: g.Upload(params),
			HasDrag:       true,
			OnlyNew:       onlyNew,
			Push:          shader.ParticleRenderPush{Params: renderParams},
		}.Call(), int(params.SlotCount))
	}
}
