package particles_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/solid"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// findLitSpan returns the minimum and the maximum x of the lit pixels, relative to the image center.
func findLitSpan(capture FrameCapture) engine.Vec {
	span := v(float32(math.Inf(1)), float32(math.Inf(-1)))
	for _, point := range capture.FindLitPixels() {
		span = v(min(span[0], point[0]), max(span[1], point[0]))
	}
	return span
}

func TestTrailFollowsBounce(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	solid.Of(e).Add(solid.Segment{From: v(-500, 40), To: v(500, 40)})
	system := startEmitter(t, e, func(em *emitter) {
		em.Life = exactly(0.9)
		em.Size = exactly(4)
		em.Trail = 0.75
		em.Collision = particles.Bounce
		em.Bounce = 1
		em.Friction = 0
	})
	for range 2 { // the second particle reuses the slot of the first, and must not inherit its trail
		system.Insert(newParticle(v(-40, 0), v(100, 100)))
		RunFrames(t, e, 1, 0)
		RunFrames(t, e, 47, FrameSeconds)
		capture := RenderFrame(t, e, FrameSeconds, system.Draw)
		for _, p := range capture.FindLitPixels() {
			if abs(p[1]+abs(p[0])-40) > 6 || abs(p[0]) > 44 {
				t.Fatalf("got a lit pixel at %v, expected only pixels near the path", p)
			}
		}
		head := capture.LinearAt(64+30, 64+9)[0]
		tail := capture.LinearAt(64-11, 64+29)[0]
		if !(head > 0.7 && tail > 0.1 && tail < 0.5) {
			t.Errorf("got %v near the head and %v near the tail, expected over 0.7 and 0.1 to 0.5", head, tail)
		}
		RunFrames(t, e, 20, FrameSeconds)
	}
}

func TestTrailStartsAtSpawnPosition(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 256, Height: 32, Linear: true})
	for _, motion := range []string{"", "response = 1", "bounce = 1"} {
		for _, timeline := range timelines {
			system := startInlineEffect(t, e, `
				[[emitter]]; burst = 1; life = 5; speed = 900; trail = 0.4; position = [-90, 0]; `+motion)
			span := findLitSpan(timeline.simulate(t, e, system, 0.2))
			assertVecNear(t, fmt.Sprintf("%+v, %q: the span", timeline, motion), span, v(-89.5, 91.5), 0.1)
			system.Close()
		}
	}
}

func TestTrailIsIndependentOfFrameRate(t *testing.T) {
	device := OpenDevice(t, nil)
	for _, motion := range []string{
		"drag = 0.5", "turbulence = 30; eddy_rate = 0", "bounce = 0.8", `collision = "die"`, `space = "stream"`,
	} {
		var expected FrameCapture
		for i, timeline := range timelines {
			e := NewEngine(t, engine.Options{Device: device, Width: 256, Height: 128, Linear: true})
			solid.Of(e).Add(solid.Box{Center: v(0, 50), Size: v(400, 20)})
			system := startInlineEffect(t, e, `
				[[emitter]]; rate = 8; life = [0.5, 1.2]; position = [-110, 0]; speed = [120, 220]; form = "glow"
				direction = -20; spread = 40; gravity = [0, 300]; size = 5; trail = 0.4; `+motion)
			actual := timeline.simulate(t, e, system, 1.5)
			if i == 0 {
				expected = actual
			}
			var difference float64
			for pixel := range actual.Linear {
				difference += math.Abs(float64(actual.Linear[pixel][0] - expected.Linear[pixel][0]))
			}
			label := fmt.Sprintf("%+v, %s: the relative difference", timeline, motion)
			AssertNear(t, label, difference/expected.SumColor()[0], 0, 0.06)
			RequireNoError(t, e.Close())
		}
	}
}

func TestTrailFadesOutAfterItsParticleDies(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 256, Height: 32, Linear: true})
	solid.Of(e).Add(solid.Segment{From: v(60, -50), To: v(60, 50)})
	for _, death := range []string{
		"life = 0.5", `life = 0.5; response = 1; blend = "alpha"`, `life = inf; collision = "die"`,
	} {
		system := startInlineEffect(t, e, `
			[[emitter]]; pool = 1; burst = 1; speed = 300; trail = 0.4; position = [-90, 0]; `+death)
		RunFrames(t, e, 41, FrameSeconds)
		// The particle died 0.2 s ago at x = 60, so half of its trail remains.
		assertVecNear(t, death+": the span", findLitSpan(RenderFrame(t, e, FrameSeconds, system.Draw)), v(0, 59.5), 8.5)
		assertStats(t, system, stats{Born: 1})

		system.Teleport(v(0, 10))
		system.Emit(2) // the fading trail does not count toward the pool
		if count := len(RenderFrame(t, e, FrameSeconds, system.Draw).FindLitPixels()); count < 50 {
			t.Errorf("%s: got %d lit pixels after a new spawn, expected the trail's 50 or more", death, count)
		}
		assertStats(t, system, stats{Live: 1, Born: 2, Dropped: 1})
		RunFrames(t, e, 60, FrameSeconds)
		finalCount := len(RenderFrame(t, e, FrameSeconds, system.Draw).FindLitPixels())
		AssertNear(t, death+": the lit pixel count at the end", finalCount, 0, 0)
		system.Close()
	}
}

func TestTrailSurvivesPoolGrowthButNotClear(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 256, Height: 32, Linear: true})
	system := startInlineEffect(t, e, `[[emitter]]; burst = 1; life = 5; speed = 300; trail = 0.4; position = [-90, 0]`)
	RunFrames(t, e, 14, FrameSeconds)
	system.Teleport(v(0, 500))
	system.Emit(1000)
	assertVecNear(t, "the span", findLitSpan(RenderFrame(t, e, FrameSeconds, system.Draw)), v(-89.5, -13.5), 0.1)
	system.Clear()
	litCount := len(RenderFrame(t, e, FrameSeconds, system.Draw).FindLitPixels())
	AssertNear(t, "the lit pixel count after Clear", litCount, 0, 0)
}

func TestTrailOfPhysicsParticleSkipsNoSample(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 256, Height: 128, Linear: true})
	system := startInlineEffect(t, e, `
		[[emitter]]; burst = 1; life = 5; speed = 200; position = [-100, -50]; gravity = [0, 200]; size = 2
		trail = 0.25; bounce = 0.5`)
	for range 12 {
		RunFrames(t, e, 19, 1.0/240)
		for _, point := range RenderFrame(t, e, 1.0/240, system.Draw).FindLitPixels() {
			time := (point[0] + 100) / 200
			if offset := point[1] + 50 - 100*time*time; abs(offset) > 3 {
				t.Fatalf("got a lit pixel at %v, %v from the particle's path, expected at most 3", point, offset)
			}
		}
	}
}
