package particles_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// renderAfterFrames starts an emitter, simulates frameCount frames, and renders it.
func renderAfterFrames(t *testing.T, e *engine.Engine, frameCount int, configure func(*emitter)) FrameCapture {
	t.Helper()
	system := startEmitter(t, e, configure)
	defer system.Close()
	RunFrames(t, e, frameCount, FrameSeconds)
	return RenderFrame(t, e, 0, system.Draw)
}

func TestOrbitMatchesClosedForm(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	for expectedRadius, endRadius := range map[float32]*particles.Range{40: nil, 25: new(exactly(10))} {
		system := startEmitter(t, e, func(em *emitter) {
			em.Burst = 1
			em.Size = exactly(8)
			em.Speed = exactly(10)
			em.OrbitRadius = exactly(40)
			em.OrbitEndRadius = endRadius
			em.OrbitAngle = exactly(1)
			em.OrbitSpeed = exactly(-5)
		})
		if endRadius != nil {
			*endRadius = exactly(1000) // must have no effect, since the system copied the value
		}
		RunFrames(t, e, 30, FrameSeconds)
		capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
			f.Camera.Zoom = 1.25
			system.Draw(f)
		})
		assertCentroid(t, capture, engine.UnitVector(-1.5).Mul(expectedRadius).Add(engine.V(5, 0)).Mul(1.25), 0.05)
		system.Close()
	}
}

func TestEndSizeAndEndAngleInterpolateLinearly(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	actual := renderAfterFrames(t, e, 15, func(em *emitter) {
		em.Burst = 1
		em.Size = exactly(-50)
		em.EndSize = new(exactly(80))
		em.SizeCurve = engine.Evenly[float32](2)
		em.Angle = exactly(0.1)
		em.EndAngle = new(exactly(0.9))
		em.Spin = exactly(0.4)
	})
	expected := renderAfterFrames(t, e, 15, func(em *emitter) {
		em.Burst = 1
		em.Size = exactly(40)
		em.Angle = exactly(0.4)
	})
	AssertNear(t, "the area", actual.SumColor()[0], 1600, 8)
	AssertNear(t, "the difference from a constant square", MaxPixelDifference(actual.NRGBA, expected.NRGBA), 0, 2)
}

func TestColorJitterIsUniformClampedAndInterpolated(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 64, Height: 64})
	for _, c := range []struct {
		frameCount int
		red, green [3]float64 // the minimum, the lower quartile and the maximum
	}{
		{0, [3]float64{0.25, 0.375, 0.75}, [3]float64{0.5, 0.75, 1}},
		{30, [3]float64{0.375, 0.4375, 0.625}, [3]float64{0.75, 0.875, 1}},
	} {
		system := startEmitter(t, e, func(em *emitter) {
			em.Color = engine.Evenly(engine.Color{R: 0.5, G: 1, A: 1})
			em.ColorJitter = particles.Jitter{0.25, 0.5, 0, 0}
		})
		for i := range 64 * 64 {
			system.Insert(particles.Particle{Position: engine.V(float32(i%64)-31.5, float32(i/64)-31.5)})
		}
		RunFrames(t, e, 1, 0)
		RunFrames(t, e, c.frameCount, FrameSeconds)
		capture := RenderFrame(t, e, 0, system.Draw)
		system.Close()
		for channel, expected := range [][3]float64{c.red, c.green} {
			var levels []float64
			for i := channel; i < len(capture.Pix); i += 4 {
				levels = append(levels, float64(capture.Pix[i])/255)
			}
			slices.Sort(levels)
			for i, rank := range []int{0, len(levels) / 4, len(levels) - 1} {
				label := fmt.Sprintf("frame %d, channel %d: the value of rank %d", c.frameCount, channel, rank)
				AssertNear(t, label, levels[rank], expected[i], 0.025)
			}
		}
	}
}

func TestAlignFollowsSpawnVelocity(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	for name, configure := range map[string]func(*emitter){
		"analytic":   keepDefaults,
		"integrated": func(em *emitter) { em.Response = 1 },
		"outward": func(em *emitter) {
			em.Response = 1
			em.Shape = particles.Ring
			em.Radius = 0.01
			em.Outward = true
		},
		"reversed": func(em *emitter) {
			em.Response = 1
			em.Speed = particles.Range{-40, -30}
		},
	} {
		for range 3 {
			system := startEmitter(t, e, func(em *emitter) {
				em.Burst = 1
				em.Life = exactly(2)
				em.Speed = exactly(30)
				em.Spread = 5
				em.Size = exactly(40)
				em.Texture = newRadialTexture(40, 4)
				em.Align = particles.AlignVelocity
				configure(em)
			})
			system.TurnTo(1)
			RunFrames(t, e, 1, 0)
			capture := RenderFrame(t, e, 1, system.Draw)
			direction := capture.Centroid().Normalize()
			for _, pixel := range capture.FindLitPixels() {
				distance := direction[0]*pixel[1] - direction[1]*pixel[0]
				AssertNear(t, name+": a pixel's distance from the path", distance, 0, 3.5)
			}
			system.Close()
		}
	}
}

func TestFadeMultipliesJitteredAlpha(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 256, Height: 256, Linear: true})
	system := startEmitter(t, e, func(em *emitter) {
		em.Burst = 200
		em.Size = exactly(6)
		em.Shape = particles.Box
		em.Extent = engine.V(200, 200)
		em.ColorJitter = particles.Jitter{3: 1}
		em.EndColorJitter = particles.Jitter{3: 1}
		em.FadeIn = 0.2
		em.FadeOut = 0.4
	})
	RunFrames(t, e, 1, 0)
	const unfadedSum = 200 * 36 * 0.75 // 0.75 is the mean of min(1 ± 1, 1)
	for _, sample := range []struct{ step, factor float64 }{{0.05, 0.25}, {0.45, 1}, {0.3, 0.5}} {
		colorSum := RenderFrame(t, e, sample.step, system.Draw).SumColor()[0]
		AssertNear(t, "the fade factor", colorSum/unfadedSum, sample.factor, 0.08*sample.factor)
	}
}

func TestVariationRejectsUnsupportedCombinations(t *testing.T) {
	for keys, cause := range map[string]string{
		"size = [-1, 4]":                                          "size is -1",
		"end_size = [4, 1]":                                       "end_size is a random range",
		"color_jitter = [1, 1]":                                   "[red, green, blue, alpha]",
		"swirl_jitter = -1":                                       "swirl_jitter is -1",
		"orbit_speed = 5":                                         "orbit_speed needs an orbit radius",
		"orbit_radius = 5\ncollision = 'die'":                     "orbit_radius only offsets where",
		"orbit_radius = 5\ntrail = 1":                             "trail cannot be combined with",
		"end_angle = 5\nlife = inf":                               "life is infinite, expected a finite",
		"end_size = 5\nphase = 'liquid'":                          "phase is liquid",
		"name = 'a'\norbit_radius = 5\n[[emitter]]\nparent = 'a'": "parent cannot orbit",
	} {
		_, err := load("[[emitter]]\n" + keys)
		AssertErrorContains(t, err, cause)
	}
}
