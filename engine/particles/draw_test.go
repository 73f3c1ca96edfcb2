package particles_test

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/gpu"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestDrawIsDeterministicForSeed(t *testing.T) {
	render := func(device *gpu.Device, seed uint64) []byte {
		e := NewEngine(t, engine.Options{Device: device, Seed: seed})
		fire := particles.New(e, particles.Fire())
		sparks := startEmitter(t, e, func(em *emitter) {
			configureDrift(em, 50_000)
			em.Pool = 30_000
			em.Size = exactly(2)
		})
		RunFrames(t, e, 40, FrameSeconds)
		return RenderFrame(t, e, FrameSeconds, func(f *engine.Frame) {
			fire.Draw(f)
			sparks.Draw(f)
		}).Pix
	}
	device := OpenDevice(t, nil)
	expected := render(device, 1)
	if !slices.Equal(render(device, 1), expected) {
		t.Error("got a different image for the same seed, expected an identical one")
	}
	if slices.Equal(render(device, 2), expected) {
		t.Error("got an identical image for another seed, expected a different one")
	}
	for _, threadCount := range []string{"1", "8"} {
		t.Setenv("LP_NUM_THREADS", threadCount)
		otherDevice := OpenDevice(t, func(l *gpu.Limits) { l.Atomics64 = threadCount == "8" && l.Atomics64 })
		if !slices.Equal(render(otherDevice, 1), expected) {
			t.Errorf("got a different image with %s driver threads, expected an identical one", threadCount)
		}
	}
}

func TestDrawIsIndependentOfFrameRate(t *testing.T) {
	var captures []FrameCapture
	for _, fps := range []int{16, 128} {
		e := NewEngine(t, engine.Options{Linear: true})
		system := startEmitter(t, e, func(em *emitter) {
			configureDrift(em, 200)
			em.Size = exactly(8)
			em.Prewarm = 0
		})
		RunFrames(t, e, 2*fps, 1/float64(fps))
		captures = append(captures, RenderFrame(t, e, 0, system.Draw))
	}
	AssertMatchesReference(t, captures[0], captures[1])
}

// Opaque particles at one position darken with age, so the pixel's value gives the age of the top one.
// Random lifetimes free slots throughout the pool.
func TestDrawOrderPutsYoungestOnTop(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	system := startEmitter(t, e, func(em *emitter) {
		em.Life = particles.Range{0.2, 1}
		em.Size = exactly(10)
		em.Blend = particles.Alpha
		em.Color = engine.Evenly(engine.White, engine.Black)
	})
	for frame := range 150 {
		system.Emit(1 + frame%7*frame%50)
		if actual := RenderFrame(t, e, FrameSeconds, system.Draw).NRGBAAt(64, 64).R; actual != 0xff {
			t.Fatalf("frame %d: got red %d, expected 255 from the youngest particle", frame, actual)
		}
	}
}

// Each particle has a random intensity. In a stable draw order, a pixel changes only when its top particle dies.
func TestDrawOrderIsStableWhileParticlesDie(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	system := startEmitter(t, e, func(em *emitter) {
		em.Burst = 3000
		em.Life = particles.Range{0, 1}
		em.Size = exactly(16)
		em.Blend = particles.Alpha
		em.Shape = particles.Box
		em.Extent = engine.V(128, 128)
		em.Intensity = particles.Range{0.1, 1}
	})
	previous := RenderFrame(t, e, 0, system.Draw)
	changeCount := 0
	for range 20 {
		capture := RenderFrame(t, e, 0.005, system.Draw)
		for i := range capture.Linear {
			if capture.Linear[i] != previous.Linear[i] {
				changeCount++
			}
		}
		previous = capture
	}
	// A tenth of the particles have died. An unstable order would change nearly every pixel in every frame.
	AssertNear(t, "the changes per pixel", float64(changeCount)/(128*128), 0.13, 0.08)
}

func TestDrawAppliesCurvesOverLifetime(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	gradient := engine.Gradient{
		{At: 0, Value: engine.RGB(0xff0000)},
		{At: 0.25, Value: engine.RGB(0x00ff00)},
		{At: 1, Value: engine.RGBA(0x0000ff00)},
	}
	system := startEmitter(t, e, func(em *emitter) {
		em.Burst = 1
		em.Life = exactly(2)
		em.Size = exactly(20)
		em.SizeCurve = engine.Evenly[float32](1, 3, 0.5)
		em.Color = gradient
		em.Intensity = exactly(2)
	})
	for i := range 7 {
		lifeFraction := float32(i+1) / 7.5
		capture := RenderFrame(t, e, 2/7.5, system.Draw)
		side := 20 * engine.Curve(engine.Evenly[float32](1, 3, 0.5)).At(lifeFraction)
		expected := gradient.At(lifeFraction).Linear()
		for channel := range 3 {
			AssertNear(t, "the center pixel", capture.LinearAt(64, 64)[channel], 2*expected[channel], 0.004)
			colorSum := float32(capture.SumColor()[channel])
			AssertNear(t, "the color sum", colorSum, 2*expected[channel]*side*side, 0.004*side*side)
		}
	}
}

func TestDrawConservesEnergyAtAnyZoom(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	for form, area := range map[particles.Form]float64{
		particles.Square: 1,
		particles.Disc:   math.Pi / 4,
		particles.Glow:   math.Pi / 16,
	} {
		system := startEmitter(t, e, func(em *emitter) {
			em.Burst = 500
			em.Form = form
			em.Shape = particles.Circle
			em.Radius = 2
		})
		for _, zoom := range []float32{0.1, 0.9, 1.5, 3.3, 5, 20} {
			capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
				f.Camera.Zoom = zoom
				f.RequestFloat32Blending()
				system.Draw(f)
			})
			label := fmt.Sprintf("the relative energy of form %v at zoom %v", form, zoom)
			AssertNear(t, label, capture.SumColor()[0]/500/float64(zoom*zoom)/area, 1, 0.04)
		}
	}
}

func TestDrawKeepsTextureAspectAndSpinsClockwise(t *testing.T) {
	arrow := image.NewNRGBA(image.Rect(0, 0, 40, 10)) // only its right quarter is opaque
	for y := range 10 {
		for x := 30; x < 40; x++ {
			arrow.SetNRGBA(x, y, color.NRGBA{255, 255, 255, 255})
		}
	}
	e := NewEngine(t, engine.Options{Linear: true})
	system := startEmitter(t, e, func(em *emitter) {
		em.Burst = 1
		em.Life = particles.InfiniteLifetime()
		em.Size = exactly(40)
		em.Texture = arrow
		em.Angle = exactly(1)
		em.Spin = exactly(2)
	})
	capture := RenderFrame(t, e, 0.5, system.Draw)
	assertCentroid(t, capture, engine.UnitVector(2).Mul(15), 0.1)
	AssertNear(t, "the area", capture.SumColor()[0], 100, 1)
}

func TestDrawStretchesBackwardAlongVelocity(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	system := startEmitter(t, e, func(em *emitter) {
		em.Size = exactly(4)
		em.Stretch = 0.1
		em.Form = particles.Disc
	})
	system.Insert(newParticle(v(10, 10), v(300, 400)))
	capture := RenderFrame(t, e, 0, system.Draw)
	assertCentroid(t, capture, v(-5, -10), 0.2)
	AssertNear(t, "the area", capture.SumColor()[0], 50*4+4*math.Pi, 4)
}

func TestDrawDoesNotScalePremultipliedColorByAlpha(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	for _, endSize := range []*particles.Range{nil, new(exactly(8))} { // the second enables per-particle variation
		for premultiplied, expected := range map[bool]float32{false: 0.25 + 0.75*0.25, true: 1 + 0.75} {
			capture := renderAfterFrames(t, e, 1, func(em *emitter) {
				em.Burst = 2
				em.Size = exactly(8)
				em.EndSize = endSize
				em.Blend = particles.Alpha
				em.Color = engine.Evenly(engine.White.WithAlpha(0.25))
				em.Premultiplied = premultiplied
			})
			AssertNear(t, "the color of two blended particles", capture.LinearAt(64, 64)[0], expected, 0.01)
		}
	}
}
