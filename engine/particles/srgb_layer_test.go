package particles_test

import (
	"fmt"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/particles"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// newSquare returns an emitter of one gray square that blends in sRGB.
func newSquare(gray, alpha float32, configure func(*emitter)) emitter {
	return newPixelEffect(func(em *emitter) {
		em.Burst = 1
		em.Size = exactly(20)
		em.BlendSpace = particles.SRGB
		em.Color = engine.Gradient{{Value: engine.Color{R: gray, G: gray, B: gray, A: alpha}}}
		configure(em)
	}).Emitters[0]
}

func TestSRGBBlendsOverSceneInOrder(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	additive := newSquare(0.2, 1, keepDefaults)
	translucent := newSquare(1, 0.5, func(em *emitter) { em.Blend = particles.Alpha })
	lit := newSquare(1, 1, func(em *emitter) {
		em.Blend = particles.Alpha
		em.Lit = true
	})
	linear := newSquare(0.4, 1, func(em *emitter) {
		em.Blend = particles.Alpha
		em.BlendSpace = particles.LinearRGB
	})
	bright := newSquare(1, 1, func(em *emitter) {
		em.Intensity = exactly(3)
		em.BlendSpace = particles.LinearRGB
	})
	for i, c := range []struct {
		emitters []emitter
		expected int // the 8-bit value, over a rectangle of 100
	}{
		{[]emitter{additive}, 151},
		{[]emitter{translucent}, 178},
		{[]emitter{additive, translucent}, 203},
		{[]emitter{translucent, additive}, 229},
		{[]emitter{lit}, 100},
		{[]emitter{additive, linear}, 102},
		{[]emitter{translucent, linear, additive}, 153},
		{[]emitter{bright, additive}, 255},
	} {
		system := particles.New(e, particles.Effect{Emitters: c.emitters})
		capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
			engine.Rect{Size: engine.V(100, 100), Color: engine.White}.Draw(f)
			light.Ambient{Color: engine.RGB(0x646464)}.Draw(f)
			system.Draw(f)
		})
		AssertNear(t, fmt.Sprint("the value of case ", i), int(capture.NRGBAAt(64, 64).R), c.expected, 2)
		AssertNear(t, "the value outside the particles", int(capture.NRGBAAt(30, 64).R), 100, 1)
		system.Close()
	}
}

func TestSRGBKeepsHDRAndTransparency(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	bright := newSquare(1, 1, func(em *emitter) {
		em.Intensity = exactly(3)
		em.BlendSpace = particles.LinearRGB
	})
	system := particles.New(e, particles.Effect{Emitters: []emitter{bright, newSquare(0.2, 1, keepDefaults)}})
	hdrValue := RenderFrame(t, e, 0, system.Draw).LinearAt(64, 64)[0]
	AssertNear(t, "the HDR value under an additive particle", hdrValue, 3, 0.01)

	translucent := newSquare(0.4, 0.5, func(em *emitter) { em.Blend = particles.Alpha })
	system = particles.New(e, particles.Effect{Emitters: []emitter{translucent}})
	pixel := RenderFrame(t, e, 0, func(f *engine.Frame) {
		f.Background = engine.Color{}
		system.Draw(f)
	}).NRGBAAt(64, 64)
	AssertNear(t, "the red over a transparent background", int(pixel.R), 102, 1)
	AssertNear(t, "the alpha over a transparent background", int(pixel.A), 128, 1)
}

func TestSRGBHalfResolutionMatchesReference(t *testing.T) {
	fast, reference := newEnginePair(t, OpenDevice(t, nil), false).render(t, func(em *emitter) {
		configureDrift(em, 40)
		em.Form = particles.Glow
		em.Size = exactly(120)
		em.Intensity = exactly(0.2)
		em.BlendSpace = particles.SRGB
	}, 1, 0)
	AssertMatchesReference(t, fast, reference)
	if MaxPixelDifference(fast.NRGBA, reference.NRGBA) == 0 {
		t.Error("got an image identical to the reference, expected the half-resolution path to differ")
	}
}
