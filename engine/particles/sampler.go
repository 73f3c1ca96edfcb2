package particles

import (
	"fmt"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/brume-engine/brume/engine/particles/internal/pool"
	"github.com/brume-engine/brume/engine/particles/internal/render"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

const (
	// maxSnapshotSlots limits the active slots that the snapshots of one frame copy.
	maxSnapshotSlots = 4_000_000

	// lightSampleBudget is divided among the emitters that cast light, regardless of their particle counts.
	lightSampleBudget = 4096
	// Limits on the samples of one such emitter.
	minLightSamples = 16
	maxLightSamples = 1024

	sampleBytes = int(unsafe.Sizeof(shader.ParticleSample{}))
)

// sampleRequest is a readback of all active slots of some emitters.
type sampleRequest struct {
	emitters []*emitter
	// particles receives the live particles, unless slots is not nil. Then slots receives all samples.
	particles []Particle
	slots     map[*emitter][]shader.ParticleSample
	err       error

	isDeclared   bool
	pendingCount int // emitters whose samples have not arrived
}

func (r *sampleRequest) isComplete() bool { return r.isDeclared && r.pendingCount == 0 || r.err != nil }

func (r *sampleRequest) receive(em *emitter, samples []shader.ParticleSample) {
	r.pendingCount--
	if r.slots != nil {
		r.slots[em] = slices.Clone(samples)
		return
	}
	for i := range samples {
		sample := &samples[i]
		if sample.Seed == 0 {
			continue
		}
		position, velocity := unpackState(sample.State)
		r.particles = append(r.particles, Particle{
			Position: position,
			Velocity: velocity,
			Emitter:  em.id,
			Age:      float32(float64(sample.AgeTicks) * em.clock.TickSeconds()),
			Seed:     sample.Seed,
		})
	}
}

// sampleRun describes count consecutive samples of a readback, which are every stride-th slot of an emitter.
type sampleRun struct {
	emitter       *emitter
	request       *sampleRequest // nil if the samples are for the emitter's lights
	stride, count int
}

// sampler reads particles back: all of them for a snapshot, and a subset for the lights of an emitter.
type sampler struct {
	curves *render.Curves
	solids *solid.World

	requests []*sampleRequest // for the end of the frame

	// The next readback has sampleCount samples, in runs.
	runs        []sampleRun
	sampleCount int
	dispatches  pool.Dispatches[pool.NoKey, shader.ParticleSampleRow]

	readback  graph.Readback[[]sampleRun]
	clusterer render.LightClusterer
}

func (s *sampler) enqueue(request *sampleRequest) { s.requests = append(s.requests, request) }

// declareFrame reads back the queued requests, and the samples for the lights of emitters.
func (s *sampler) declareFrame(g *graph.Graph, emitters []*emitter) {
	for _, request := range s.requests {
		s.addRequest(request)
	}
	clear(s.requests)
	s.requests = s.requests[:0]
	s.addLights(emitters, countLightEmitters(emitters))
	s.declareReadback(g)
}

func (s *sampler) addRequest(request *sampleRequest) {
	for _, em := range request.emitters {
		slotCount := em.pool.ActiveSlotCount()
		if total := s.sampleCount + slotCount; total > maxSnapshotSlots {
			request.err = fmt.Errorf("System.Snapshot: at least %d slots are in use, expected at most %d",
				total, maxSnapshotSlots)
		} else if slotCount > 0 {
			request.pendingCount++
			s.addRun(em, request, 1)
		}
	}
	request.isDeclared = true
}

func countLightEmitters(emitters []*emitter) (count int) {
	for _, em := range emitters {
		if em.Light > 0 {
			count++
		}
	}
	return count
}

// addLights samples those of emitters that cast light. lightEmitterCount is the number of these in the engine.
func (s *sampler) addLights(emitters []*emitter, lightEmitterCount int) {
	if lightEmitterCount == 0 {
		return
	}
	maxSampleCount := min(max(lightSampleBudget/lightEmitterCount, minLightSamples), maxLightSamples)
	for _, em := range emitters {
		if slotCount := em.pool.ActiveSlotCount(); em.Light > 0 && slotCount > 0 {
			// The stride is a power of two. That rarely changes, so the same particles stay in the sample.
			s.addRun(em, nil, 1<<bits.Len(uint((slotCount-1)/maxSampleCount)))
		}
	}
}

func (s *sampler) addRun(em *emitter, request *sampleRequest, stride int) {
	firstSample := s.sampleCount
	for r := range em.pool.Ranges(em.pool.ActiveSlotCount()) {
		dispatch := s.dispatches.GetOrAdd(r.Slab, pool.NoKey{})
		count := (r.SlotCount + stride - 1) / stride
		dispatch.AddRow(shader.ParticleSampleRow{
			Params:          em.drawable.NewIdentityParams(),
			FirstInvocation: uint32(dispatch.WorkItemCount),
			FirstSlot:       uint32(r.FirstSlot()),
			Stride:          uint32(stride),
			FirstSample:     uint32(s.sampleCount),
		}, count)
		s.sampleCount += count
	}
	run := sampleRun{emitter: em, request: request, stride: stride, count: s.sampleCount - firstSample}
	s.runs = append(s.runs, run)
}

// declareReadback copies the samples that have been added.
func (s *sampler) declareReadback(g *graph.Graph) {
	if s.sampleCount == 0 {
		return
	}
	samples := g.TempBuffer("particle samples", sampleBytes*s.sampleCount)
	for _, dispatch := range s.dispatches.All() {
		slab := dispatch.Slab.Import(g)
		g.Dispatch("particles.sample", shader.ParticlesSample{
			Rows:    g.Upload(dispatch.Rows...),
			Headers: slab.Headers,
			States:  slab.States,
			Curves:  s.curves.Import(g),
			Samples: samples,
			HasDrag: true,
			Push: shader.ParticleSamplePush{
				RowCount:    uint32(len(dispatch.Rows)),
				SampleCount: uint32(dispatch.WorkItemCount),
			},
		}.Call(), dispatch.WorkItemCount)
	}
	spareRuns := s.readback.SpareMetadata()
	g.ReadBuffer(&s.readback, samples, s.runs)
	s.runs = spareRuns[:0]
	s.sampleCount = 0
	s.dispatches.Reset()
}

// poll delivers the samples that have arrived.
func (s *sampler) poll() {
	for data, runs := range s.readback.Results {
		samples := gpu.Values[shader.ParticleSample](data)
		for _, run := range runs {
			if run.request != nil {
				run.request.receive(run.emitter, samples[:run.count])
			} else {
				s.clusterer.Update(&run.emitter.drawable, samples[:run.count], run.stride, s.solids)
			}
			samples = samples[run.count:]
		}
		clear(runs)
	}
}

func (s *sampler) close() { s.readback.Close() }
