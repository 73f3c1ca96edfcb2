package particles_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/gpu"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestPoolGrowthPreservesParticles(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	system := startEmitter(t, e, func(em *emitter) {
		em.Burst = 50
		em.Shape = particles.Box
		em.Extent = engine.V(40, 40)
	})
	system.Teleport(engine.V(-30, 0))
	first := RenderFrame(t, e, FrameSeconds, system.Draw)
	assertStats(t, system, stats{Live: 50, Born: 50})

	system.Teleport(engine.V(30, 0))
	system.Emit(5000) // makes the pool grow
	second := RenderFrame(t, e, FrameSeconds, system.Draw)
	assertStats(t, system, stats{Live: 5050, Born: 5050})
	AssertNear(t, "the color sum", second.SumColor()[0], 5050, 1)
	for i, firstColor := range first.Linear {
		if isInLeftHalf := i%128 < 64; isInLeftHalf {
			AssertNear(t, "a pixel of the first burst", second.Linear[i][0], firstColor[0], 0.01)
		}
	}
}

func TestPoolDropsSpawnsWhenFull(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	system := startEmitter(t, e, func(em *emitter) {
		em.Pool = 100
		em.Rate = 1000
		em.Shape = particles.Box
		em.Extent = engine.V(100, 100)
	})
	var captureWhenFull FrameCapture
	for frame := 1; frame <= 180; frame++ {
		capture := RenderFrame(t, e, FrameSeconds, system.Draw)
		actual := system.Stats()
		requestedCount := int(math.Round(1000 * FrameSeconds * float64(frame)))
		if actual.Live > 100 || actual.Born+actual.Dropped != requestedCount {
			t.Fatalf("frame %d: got %+v, expected Live <= 100 and Born + Dropped = %d", frame, actual, requestedCount)
		}
		if frame == 10 {
			captureWhenFull = capture
		} else if frame == 55 && !slices.Equal(capture.Pix, captureWhenFull.Pix) {
			t.Error("the image changed, expected a full pool to keep its live particles")
		}
	}
	assertStats(t, system, stats{Live: 100, Born: 300, Dropped: 2700})
}

func TestPoolCountsAreExactAtBoundaries(t *testing.T) {
	const slabSlots = 70_016
	const alpha = 1.0 / (1 << 16)
	counts := []int{
		0, 1, 31, 32, 33, 63, 64, 65, 1023, 1024, 1025, 2049, slabSlots - 1, slabSlots, slabSlots + 1, 2*slabSlots + 1,
	}
	device := OpenDevice(t, func(l *gpu.Limits) {
		l.MaxBindingBytes = 16 * slabSlots
		l.MaxWorkgroups = 64
	})
	e := NewEngine(t, engine.Options{Device: device, Linear: true})
	for _, blend := range []particles.Blend{particles.Add, particles.Alpha} {
		for _, count := range counts {
			t.Run(fmt.Sprint(blend, "/", count), func(t *testing.T) {
				system := startEmitter(t, e, func(em *emitter) {
					em.Pool = max(count, 1)
					em.Burst = count
					em.Blend = blend
					em.Color = engine.Evenly(engine.White.WithAlpha(alpha))
					if blend == particles.Add {
						em.Color = nil
					}
				})
				defer system.Close()
				RunFrames(t, e, 2, FrameSeconds)
				colorSum := RenderFrame(t, e, FrameSeconds, system.Draw).SumColor()[0]
				assertStats(t, system, stats{Live: count, Born: count})
				if blend == particles.Add {
					AssertNear(t, "the color sum", colorSum, float64(count), 0.1)
				} else {
					layerCount := math.Log1p(-colorSum) / math.Log1p(-alpha)
					AssertNear(t, "the number of blended layers", layerCount, float64(count), 0.1+0.002*float64(count))
				}
				system.Emit(3)
				RunFrames(t, e, 1, FrameSeconds)
				freeCount := max(count, 1) - count
				assertStats(t, system, stats{Live: count + freeCount, Born: count + freeCount, Dropped: 3 - freeCount})
			})
		}
	}
}

func TestPoolCanExceedMaxBindingSize(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	count := min(e.Device().Limits().MaxBindingBytes/16, 1<<25) + 1
	system := startEmitter(t, e, func(em *emitter) {
		em.Pool = count
		em.Burst = count
		em.Shape = particles.Box
		em.Extent = engine.V(120, 120)
	})
	AssertNear(t, "the color sum", RenderFrame(t, e, FrameSeconds, system.Draw).SumColor()[0], float64(count), 0.5)
	assertStats(t, system, stats{Live: count, Born: count})
}

// The model is a list of ages, which gives the expected counts. Each live particle must light one pixel with a value
// of 1. The test does not wait for frames, so it also covers the CPU's delayed bounds on the pool's occupancy.
func TestPoolMatchesModelUnderRandomCalls(t *testing.T) {
	device := OpenDevice(t, func(l *gpu.Limits) { l.MaxTexelCount = 40_000 })
	e := NewEngine(t, engine.Options{Device: device, Linear: true})
	rapid.Check(t, func(r *rapid.T) {
		const lifetime = 4.5
		capacity := rapid.SampledFrom([]int{0, 1, 40, 700}).Draw(r, "pool")
		blend := rapid.SampledFrom([]particles.Blend{particles.Add, particles.Alpha}).Draw(r, "blend")
		system := startEmitter(t, e, func(em *emitter) {
			em.Pool = capacity
			em.Life = exactly(lifetime)
			em.Blend = blend
		})
		defer system.Close()

		var ages []int
		var expected stats
		insertedCount := 0
		for range rapid.IntRange(1, 20).Draw(r, "frames") {
			if rapid.IntRange(0, 9).Draw(r, "clear") == 0 {
				system.Clear()
				ages = nil
			}
			step := rapid.IntRange(0, 2).Draw(r, "step")
			var survivors []int
			for _, age := range ages {
				if float64(age+step) < lifetime {
					survivors = append(survivors, age+step)
				}
			}
			ages = survivors
			for range rapid.SampledFrom([]int{0, 0, 1, 33, 500}).Draw(r, "insertions") {
				position := v(float32(insertedCount%120)-59.5, float32(insertedCount/120)-59.5)
				system.Insert(particle{Position: position})
				insertedCount++
				if capacity > 0 && len(ages) == capacity {
					expected.Dropped++
				} else {
					ages = append(ages, 0)
					expected.Born++
				}
			}
			RequireNoError(t, e.Begin(float64(step)).End())
		}
		expected.Live = len(ages)
		capture := RenderFrame(t, e, 0, system.Draw)
		if actual := system.Stats(); actual != expected {
			r.Fatalf("got stats %+v, expected %+v", actual, expected)
		}
		litCount := len(capture.FindLitPixels())
		colorSum := capture.SumColor()[0]
		if litCount != expected.Live || math.Abs(colorSum-float64(expected.Live)) > 0.1 {
			r.Fatalf("got %d lit pixels with a sum of %v, expected %d for both", litCount, colorSum, expected.Live)
		}
	})
}

func TestPoolWithoutLimitNeverDropsSpawns(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	shortLived := startEmitter(t, e, func(em *emitter) {
		em.Rate = 60_000
		em.Life = particles.Range{0, 0.004}
	})
	longLived := startEmitter(t, e, func(em *emitter) {
		em.Rate = 3000
		em.Life = particles.InfiniteLifetime()
	})
	RunFrames(t, e, 300, 0.1)
	assertStats(t, longLived, stats{Live: 90_000, Born: 90_000})
	actual := shortLived.Stats()
	AssertNear(t, "the live count for lifetimes shorter than a frame", actual.Live, 120, 30)
	assertStats(t, shortLived, stats{Live: actual.Live, Born: 1_800_000})
}

func TestPoolSlotUsesAtMost48Bytes(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	RunFrames(t, e, 1, FrameSeconds)
	before := e.Device().AllocatedBytes()
	const count = 1_000_000
	startEmitter(t, e, func(em *emitter) {
		em.Pool = count
		em.Burst = count
		em.Blend = particles.Alpha
	})
	RunFrames(t, e, 4, FrameSeconds)
	if bytes := (e.Device().AllocatedBytes() - before) / count; bytes > 48 {
		t.Errorf("got %d bytes per slot with a draw order, expected at most 48", bytes)
	}
}

func TestPoolLargerThanMemoryFailsAtCreation(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	effect := newPixelEffect(func(em *emitter) { em.Pool = particles.MaxPool })
	for len(effect.Emitters)*24*particles.MaxPool <= e.Device().AvailableBytes() {
		effect.Emitters = append(effect.Emitters, effect.Emitters[0])
	}
	system := particles.New(e, effect)
	memoryErr, ok := errors.AsType[*gpu.MemoryError](system.Err())
	if !ok || memoryErr.Needed != 24*particles.MaxPool || memoryErr.Available >= memoryErr.Needed {
		t.Errorf("got error %v, expected a *gpu.MemoryError for 24 bytes per slot", system.Err())
	}
	f := e.Begin(FrameSeconds)
	system.Draw(f)
	AssertErrorContains(t, f.End(), "particles.New", "Pool", "25769803776 bytes are needed")

	valid := startEmitter(t, e, func(em *emitter) { em.Burst = 3 })
	RunFrames(t, e, 1, FrameSeconds)
	assertStats(t, valid, stats{Live: 3, Born: 3})
}
