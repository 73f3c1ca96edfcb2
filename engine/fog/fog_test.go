package fog_test

import (
	"fmt"
	"image"
	"math"
	"slices"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/fog"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/solid"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestFogOctavesHalveAmplitudeAndDoubleFrequency(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 512, Height: 512, Linear: true, Reference: true})
	mist := newWhiteFog()
	mist.Size = v(256, 256)
	mist.ScaleA = 0
	var meanSlopes []float64
	for octaves := 1; octaves <= 3; octaves++ {
		mist.Octaves = octaves
		capture := RenderFrame(t, e, 0, mist.Draw)
		AssertNear(t, "the mean", capture.SumColor()[0]/(512*512), (1-math.Exp2(-float64(octaves)))/2, 0.01)
		meanSlopes = append(meanSlopes, computeMeanDifference(capture, capture, 1, 0))
	}
	// Adjacent lattice values differ by 1/3 on average. The first octave has amplitude 0.5, and 12.8-pixel cells.
	AssertNear(t, "the slope of one octave", meanSlopes[0], 0.5/3/12.8*0.86, 0.002)
	// Every octave has that slope, and independent slopes add in quadrature.
	AssertNear(t, "the relative slope of three octaves", meanSlopes[2]/meanSlopes[0], math.Sqrt(3), 0.25)
}

func TestFogNoiseTextureMatchesReference(t *testing.T) {
	device := OpenDevice(t, nil)
	newScene := func(isReference bool) *engine.Engine {
		e := NewEngine(t, engine.Options{Device: device, Width: 321, Height: 201, Reference: isReference})
		solid.Of(e).Add(solid.Box{Center: v(30, 0), Size: v(8, 30)})
		fog.NewLantern(e, v(0, 10), 70)
		return e
	}
	fast, reference := newScene(false), newScene(true)
	dense := newWhiteFog()
	dense.Density = 2
	dense.Gaps = 0.3
	dense.Size = v(3000, 3000)
	stretched := newWhiteFog()
	stretched.Size = v(1280, 720)
	for name, mist := range map[string]fog.Fog{
		"mist": newWhiteFog(), "dense": dense, "stretched": stretched, "cloud": fog.Cloud(v(9, 9), 150),
	} {
		for _, zoom := range []float32{0.7, 1, 3.1} {
			t.Run(fmt.Sprint(name, "/", zoom), func(t *testing.T) {
				draw := func(f *engine.Frame) {
					f.Camera.Zoom = zoom
					f.Camera.Angle = zoom - 1
					light.Ambient{Color: engine.RGB(0x8090c0)}.Draw(f)
					light.Lamp(v(-20, 0), 200).Draw(f)
					mist.Draw(f)
				}
				actual := RenderFrame(t, fast, 0.3, draw)
				expected := RenderFrame(t, reference, 0.3, draw)
				if zoom > 2 && (!HasPass(fast, "fog.noise") || HasPass(reference, "fog.noise")) {
					t.Error("expected the pass fog.noise with the fast paths, and not with Options.Reference")
				}
				AssertMatchesReference(t, actual, expected)
			})
		}
	}
}

func TestFogIsStableAtLargePositionsAndTimes(t *testing.T) {
	device := OpenDevice(t, nil)
	var spatialSlopes, temporalSlopes []float64
	for _, c := range []struct {
		position  float32
		startTime float64
	}{
		{0, 0},
		{1e6, 30 * 24 * 3600},
		{-1e6, 1<<33 - 0.05}, // just before the lattice coordinates wrap around
	} {
		e := NewEngine(t, engine.Options{Device: device, Linear: true, Start: c.startTime})
		mist := newWhiteFog()
		mist.Size = v(900, 900)
		render := func(step float64, pan float32) FrameCapture {
			return RenderFrame(t, e, step, func(f *engine.Frame) {
				f.Camera.Center = v(c.position+pan, c.position)
				mist.Draw(f)
			})
		}
		previous := render(0, 0)
		slope := computeMeanDifference(previous, previous, 1, 0)
		spatialSlopes = append(spatialSlopes, slope)
		AssertNear(t, "the difference after a pan of 7 pixels",
			computeMeanDifference(previous, render(0, 7), 7, 0), 0, 2e-4)
		AssertNear(t, "the relative difference after a pan of 0.25 pixels",
			computeMeanDifference(previous, render(0, 0.25), 0, 0)/slope, 0.25, 0.05)
		for range 6 {
			next := render(FrameSeconds, 0)
			temporalSlopes = append(temporalSlopes, computeMeanDifference(previous, next, 0, 0))
			previous = next
		}
	}
	if slices.Min(spatialSlopes) < 0.7*slices.Max(spatialSlopes) {
		t.Errorf("got the differences per pixel %v, expected them within 30%% of the largest", spatialSlopes)
	}
	if slices.Min(temporalSlopes) < 0.5*slices.Max(temporalSlopes) {
		t.Errorf("got the differences per frame %v, expected them within 50%% of the largest", temporalSlopes)
	}
}

func TestFogAppliesWindSeedAndArea(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true, Reference: true})
	mist := newWhiteFog()
	mist.Speed = 0
	mist.Wind = v(10, -4)
	before := RenderFrame(t, e, 0, mist.Draw)
	after := RenderFrame(t, e, 0.5, mist.Draw)
	AssertNear(t, "the difference at the wind's offset", computeMeanDifference(after, before, 5, -2), 0, 1e-4)

	mist.Seed++
	if difference := computeMeanDifference(after, RenderFrame(t, e, 0, mist.Draw), 0, 0); difference < 0.03 {
		t.Errorf("got a difference of %v with another seed, expected at least 0.03", difference)
	}

	cloud := RenderFrame(t, e, 0, fog.Cloud(v(20, 0), 30).Draw)
	if slices.ContainsFunc(cloud.FindLitPixels(), func(p engine.Vec) bool { return p.Sub(v(20, 0)).Len() > 30 }) {
		t.Error("got fog outside the cloud's radius")
	}
	if actual := getRed(cloud, 20, 0); actual < 0.03 {
		t.Errorf("got %v at the cloud's center, expected at least 0.03", actual)
	}
}

func TestFogPreservesMeanWhenOctavesAreCulled(t *testing.T) {
	// At time 0 the inner and the outer noise are identical, which biases the mean.
	e := NewEngine(t, engine.Options{Linear: true, Start: 100})
	mist := newWhiteFog()
	mist.Size = v(64, 64)
	const seedCount = 16 // one image has too few lattice cells to estimate the mean
	var sum float64
	for seed := range uint32(seedCount) {
		mist.Seed = seed
		capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
			f.Camera.Resolution = image.Pt(64, 64)
			mist.Draw(f)
		})
		sum += capture.SumColor()[0]
	}
	AssertNear(t, "the mean", sum/(seedCount*128*128), 15.0/32, 0.01)
}

func TestFogIsTintedAndDissipatedByLight(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	mist := newWhiteFog()
	mist.Density = 1000
	lamp := light.Lamp(v(0.5, 0.5), 50)
	lamp.Color = engine.RGB(0xff0000)
	// The background is blue, so the blue channel is the fog's transmittance.
	renderCenter := func() [4]float32 {
		capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
			f.Background = engine.RGB(0x0000ff)
			lamp.Draw(f)
			mist.Draw(f)
		})
		return capture.LinearAt(64, 64)
	}
	if actual := renderCenter(); actual != [4]float32{1, 0, 0, 1} {
		t.Errorf("under a red lamp: got %v, expected opaque red", actual)
	}
	lamp.Burn = 1
	for _, intensity := range []float32{1, 2, 4} {
		lamp.Intensity = intensity
		AssertNear(t, "the transmittance", float64(renderCenter()[2]), 1-math.Exp2(-float64(intensity)), 0.002)
	}
	mist.Burnable = false
	AssertNear(t, "the transmittance without Burnable", renderCenter()[2], 0, 0)
}

func TestFogDrawRejectsInvalidOctaves(t *testing.T) {
	mist := fog.Mist()
	mist.Octaves = 0
	f := NewEngine(t, engine.Options{}).Begin(0)
	mist.Draw(f)
	AssertErrorContains(t, f.End(), "Fog.Draw: Octaves is 0")
}
