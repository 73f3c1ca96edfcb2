package water_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/water"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// stepReferenceSprings applies the recurrence that water.Settings documents.
func stepReferenceSprings(s water.Settings, heights, velocities []float64) {
	for i := range heights {
		velocities[i] += -float64(s.Stiffness)*heights[i] - float64(s.Damping)*velocities[i]
		heights[i] += velocities[i]
	}
	for range s.Passes {
		for i := range len(heights) - 1 {
			velocities[i+1] += float64(s.Spread) * (heights[i] - heights[i+1])
			velocities[i] += float64(s.Spread) * (heights[i+1] - heights[i])
		}
	}
}

func TestSpringsMatchDocumentedRecurrence(t *testing.T) {
	for _, spread := range []float32{0, 0.05} {
		e := newSmallEngine(t)
		settings := newPondSettings()
		settings.Spread = spread
		settings.Damping = 0.005
		water.New(e, settings).Splash(0, 900) // a body in the same dispatch must have no effect
		body := water.New(e, settings)
		body.Splash(-54, 120)
		var expectedHeights, expectedVelocities [21]float64
		expectedVelocities[1] = 120.0 / 60
		for range 600 {
			stepReferenceSprings(settings, expectedHeights[:], expectedVelocities[:])
			RunFrames(t, e, 1, FrameSeconds)
			for i, actual := range sampleHeights(body) {
				AssertNear(t, "a spring's height", float64(actual), expectedHeights[i], 1e-4)
			}
			if t.Failed() {
				return
			}
		}
	}
}

func TestSplashIsSymmetricAndDecaysAtAnyFrameRate(t *testing.T) {
	var expected []float32
	for _, fps := range []int{60, 2, 10, 30, 144, 240} {
		e := newSmallEngine(t)
		body := water.New(e, newPondSettings())
		body.Splash(0, 600)
		RunFrames(t, e, fps/2, 1/float64(fps))
		actual := sampleHeights(body)
		if expected == nil {
			expected = actual
		}
		for i := range actual {
			AssertNear(t, fmt.Sprint("a height at ", fps, " fps"), actual[i], expected[i], 1e-5)
			AssertNear(t, "the mirrored height", actual[i], actual[len(actual)-1-i], 1e-5)
		}
		before := measureAmplitude(body)
		RunFrames(t, e, 1, 2)
		if after := measureAmplitude(body); before < 0.5 || after > 2*before {
			t.Errorf("got the amplitude %v, and %v after a frame of 2 s; expected at least 0.5, then at most double",
				before, after)
		}
		RunFrames(t, e, 40, 0.25)
		AssertNear(t, "the amplitude after 10 s", measureAmplitude(body), 0, 0.01)
	}
}

func TestSettingsAreStableUpToMostSpread(t *testing.T) {
	e := newSmallEngine(t)
	random := rand.New(rand.NewPCG(1, 1))
	var bodies []*water.Body
	for i := range 200 {
		settings := newPondSettings()
		settings.Stiffness = float32(math.Pow(1e-5, random.Float64()))
		settings.Damping = random.Float32() * float32(i%3) / 2
		settings.Passes = random.IntN(30)
		settings.Spread = settings.MostSpread()
		bodies = append(bodies, water.New(e, settings))
		bodies[i].Splash(6, 60)
	}
	RunFrames(t, e, 200, 0.25)
	for _, b := range bodies {
		limit := 8 / float32(math.Sqrt(float64(b.Settings().Stiffness)))
		if amplitude := measureAmplitude(b); !(amplitude < limit) {
			t.Errorf("%+v: got the amplitude %v, expected less than %v", b.Settings(), amplitude, limit)
		}
	}

	unstable := newPondSettings()
	unstable.Spread = 0.25
	AssertErrorContains(t, water.New(e, unstable).Err(), "Spread is 0.25", "at most 0.12")
	AssertErrorContains(t, e.Begin(0).End(), "water.New")
}

func TestBodyCreationPreservesOtherWavesAndStartsAtRest(t *testing.T) {
	e := newSmallEngine(t)
	closed, kept := water.New(e, newPondSettings()), water.New(e, newPondSettings())
	closed.Splash(0, 600)
	kept.Splash(0, 600)
	RunFrames(t, e, 10, FrameSeconds)
	expected := sampleHeights(kept)
	closed.Splash(0, 600)
	closed.Close()
	reusing := water.New(e, newPondSettings())          // takes the springs of closed
	large := water.New(e, water.Pond(v(0, 0), 1e5, 10)) // grows the buffers
	AssertNear(t, "the amplitude of a new body", measureAmplitude(reusing), 0, 0)
	RunFrames(t, e, 1, 0)
	if actual := sampleHeights(kept); !slices.Equal(actual, expected) {
		t.Errorf("got the heights %v, expected %v", actual, expected)
	}
	RunFrames(t, e, 3, FrameSeconds)
	AssertNear(t, "the amplitude of the new bodies", measureAmplitude(reusing)+measureAmplitude(large), 0, 0)
	closed.Splash(0, 1)
	AssertErrorContains(t, e.Begin(0).End(), "Body.Splash", "closed")
}

func TestParticlesSinkAndCauseRipples(t *testing.T) {
	e := newSmallEngine(t)
	other := water.New(e, water.Pond(v(500, 0), 120, 60))
	body := water.New(e, newPondSettings())
	rain := newRain(e)
	rain.Insert(particles.Particle{Position: v(30, -20), Velocity: v(0, 600)})
	RunFrames(t, e, 4, FrameSeconds)
	if actual := body.HeightAt(30); actual < 0.5 {
		t.Errorf("got the height %v under the particle, expected at least 0.5", actual)
	}
	AssertNear(t, "the height far from the particle", body.HeightAt(-40), 0, 0)
	AssertNear(t, "the height of the other body", other.HeightAt(530), 0, 0)
	AssertNear(t, "the live particle count", rain.Stats().Live, 0, 0)
}
