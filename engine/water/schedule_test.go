package water_test

import (
	"fmt"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/water"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestWavesAreIndependentOfFrameRateAndPosition(t *testing.T) {
	device := OpenDevice(t, nil)
	for name, tolerance := range map[string]float32{"splash": 1e-4, "object": 0.02, "particle": 0.15} {
		simulate := func(frameCount int, origin engine.Vec) (heights []float32, amplitude float32) {
			e := NewEngine(t, engine.Options{Device: device, Width: 8, Height: 8})
			settings := water.Pond(origin, 120, 500)
			settings.Droplets = 0
			body := water.New(e, settings)
			object := water.NewObject(e, origin.Add(v(0, -247)), v(10, 10))
			switch name {
			case "splash":
				body.Splash(origin[0]+12, 600)
			case "particle":
				newRain(e).Insert(particles.Particle{Position: origin.Add(v(12, -242)), Velocity: v(0, 240)})
			}
			RunFrames(t, e, 1, 0)
			for frame := range frameCount {
				if name == "object" {
					object.MoveTo(origin.Add(v(0, 360*float32(frame+1)/float32(frameCount)-247)))
				}
				RequireNoError(t, e.Begin(1.5/float64(frameCount)).End())
			}
			RequireNoError(t, e.Wait())
			for x := float32(-60); x <= 60; x += 6 {
				height := body.HeightAt(origin[0] + x)
				heights = append(heights, height)
				amplitude = max(amplitude, height, -height)
			}
			return heights, amplitude
		}
		expected, amplitude := simulate(90, v(0, 0))
		if amplitude < 0.1 {
			t.Fatalf("%s: got the amplitude %v, expected at least 0.1", name, amplitude)
		}
		for _, frameCount := range []int{1, 15, 360} {
			actual, _ := simulate(frameCount, v(1e6, 0))
			for i := range actual {
				AssertNear(t, fmt.Sprintf("%s in %d frames: spring %d", name, frameCount, i), actual[i], expected[i],
					tolerance*amplitude)
			}
		}
	}
}

func TestLongFrameSkipsDecayedStepsOrFails(t *testing.T) {
	e := newSmallEngine(t)
	settings := newPondSettings()
	body := water.New(e, settings)
	body.Splash(0, 30_000)
	RunFrames(t, e, 1, 3600)
	AssertNear(t, "the amplitude", measureAmplitude(body), 0, 1e-4)

	settings.Damping = 0
	body.Set(settings)
	AssertErrorContains(t, e.Begin(61).End(), "step is 61 s", "at most 60 s")
	RequireNoError(t, e.Begin(FrameSeconds).End())
}

func TestSplashSumDoesNotOverflow(t *testing.T) {
	e := newSmallEngine(t)
	body := water.New(e, newPondSettings())
	for range 20 {
		body.Splash(0, 30_000)
		RunFrames(t, e, 1, 0)
	}
	RunFrames(t, e, 1, FrameSeconds)
	AssertNear(t, "the height", body.HeightAt(0), 4096*0.97, 1)
}
