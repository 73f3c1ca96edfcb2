package particles_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestSpawnRateIsIndependentOfFrameRate(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	for _, fps := range []int{1, 30, 60, 240} {
		system := startEmitter(t, e, func(em *emitter) { em.Rate = 10 })
		RunFrames(t, e, 10*fps, 1/float64(fps))
		assertStats(t, system, stats{Live: 10, Born: 100})
		system.Close()
	}
}

func TestSpawnScheduleIsIndependentOfFrameCount(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	for name, c := range map[string]struct {
		configure func(*emitter)
		expected  stats
	}{
		"delay": {func(em *emitter) {
			em.Rate = 100
			em.Burst = 7
			em.Delay = 2.5
		}, stats{Live: 57, Born: 57}},
		"duration": {func(em *emitter) {
			em.Rate = 100
			em.Duration = 2.25
		}, stats{Live: 25, Born: 225}},
		"repeated burst": {func(em *emitter) {
			em.Burst = 10
			em.BurstEvery = 0.4
		}, stats{Live: 20, Born: 80}},
		"repeated burst with duration": {func(em *emitter) {
			em.Burst = 10
			em.BurstEvery = 0.5
			em.Duration = 1
		}, stats{Born: 20}},
		"prewarm": {func(em *emitter) {
			em.Rate = 100
			em.Prewarm = 5
		}, stats{Live: 100, Born: 800}},
		"maximum lifetime": {func(em *emitter) {
			em.Rate = 100
			em.Life = exactly(particles.MaxLifetime)
		}, stats{Live: 300, Born: 300}},
	} {
		for _, frameCount := range []int{1, 7, 180} {
			t.Run(fmt.Sprint(name, "/", frameCount), func(t *testing.T) {
				system := startEmitter(t, e, c.configure)
				defer system.Close()
				RunFrames(t, e, frameCount, 3/float64(frameCount))
				assertStats(t, system, c.expected)
			})
		}
	}
}

func TestSpawnInterpolatesPositionAndAge(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 400, Height: 100})
	system := startEmitter(t, e, func(em *emitter) {
		em.Rate = 600
		em.Speed = exactly(1200)
		em.Direction = math.Pi / 2
	})
	system.MoveTo(engine.V(-150.5, 0.5))
	RunFrames(t, e, 1, 0)
	system.MoveTo(engine.V(149.5, 0.5))
	litPixels := RenderFrame(t, e, FrameSeconds, system.Draw).FindLitPixels()
	if len(litPixels) != 10 {
		t.Fatalf("got lit pixels %v, expected 10", litPixels)
	}
	for i, actual := range litPixels { // top to bottom, so youngest first
		if expected := engine.V(134.5-30*float32(i), 1.5+2*float32(i)); actual != expected {
			t.Errorf("particle %d: got position %v, expected %v", i, actual, expected)
		}
	}
}

func TestSpawnIsNotInterpolatedAcrossTeleport(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	system := startEmitter(t, e, func(em *emitter) {
		em.Rate = 6000
		em.Inherit = 1
	})
	system.MoveTo(engine.V(-50.5, 0.5)) // a new system has no previous position to interpolate from
	RunFrames(t, e, 1, FrameSeconds)
	system.Teleport(engine.V(50.5, 0.5))
	litPixels := RenderFrame(t, e, FrameSeconds, system.Draw).FindLitPixels()
	if expected := []engine.Vec{{-50.5, 0.5}, {50.5, 0.5}}; !slices.Equal(litPixels, expected) {
		t.Errorf("got lit pixels %v, expected %v", litPixels, expected)
	}
}

func TestSpawnVelocityIsInheritedOrInserted(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	system := startEmitter(t, e, func(em *emitter) {
		em.Size = exactly(8)
		em.Inherit = 0.5
	})
	RunFrames(t, e, 1, FrameSeconds)
	system.MoveTo(engine.V(10, 0))
	system.Emit(1)
	assertCentroid(t, RenderFrame(t, e, 0.1, system.Draw), engine.V(10, 0), 0.02)
	assertCentroid(t, RenderFrame(t, e, 0.5, system.Draw), engine.V(35, 0), 0.02)

	system.Clear()
	system.Insert(particles.Particle{Position: engine.V(-20, 30), Velocity: engine.V(10, -60)})
	assertCentroid(t, RenderFrame(t, e, 0.1, system.Draw), engine.V(-20, 30), 0.02)
	assertCentroid(t, RenderFrame(t, e, 0.5, system.Draw), engine.V(-15, 0), 0.02)
}

func TestSpawnIsUniformInShapeAndCone(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	const count = 40_000
	for name, c := range map[string]struct {
		configure func(*emitter)
		isInside  func(p engine.Vec) bool
		isInHalf  func(p engine.Vec) bool // a region with a probability of 0.5
	}{
		"line": {
			func(em *emitter) {
				em.Shape = particles.Line
				em.Extent = engine.V(100, 50)
			},
			func(p engine.Vec) bool { return abs(p[0]) < 51 && abs(p[1]-p[0]/2) < 1 },
			func(p engine.Vec) bool { return abs(p[0]) < 25 },
		},
		"box": {
			func(em *emitter) {
				em.Shape = particles.Box
				em.Extent = engine.V(100, 40)
			},
			func(p engine.Vec) bool { return abs(p[0]) < 50 && abs(p[1]) < 20 },
			func(p engine.Vec) bool { return p[0]*p[1] > 0 },
		},
		"circle": {
			func(em *emitter) {
				em.Shape = particles.Circle
				em.Radius = 60
			},
			func(p engine.Vec) bool { return p.Len() < 61 },
			func(p engine.Vec) bool { return p.Len() < 60/math.Sqrt2 },
		},
		"ring, outward": {
			func(em *emitter) {
				em.Shape = particles.Ring
				em.Radius = 30
				em.Thickness = 10
				em.Outward = true
				em.Speed = exactly(40)
			},
			func(p engine.Vec) bool { return abs(p.Len()-50) < 6 },
			func(p engine.Vec) bool { return p[1] < 0 },
		},
		"cone": {
			func(em *emitter) {
				em.Direction = math.Pi / 2
				em.Spread = math.Pi / 2
				em.Speed = particles.Range{40, 120}
			},
			func(p engine.Vec) bool { return p[1] > abs(p[0])-1.5 && abs(p.Len()-40) < 21 },
			func(p engine.Vec) bool { return p.Len() < 40 },
		},
	} {
		system := startEmitter(t, e, func(em *emitter) {
			em.Burst = count
			c.configure(em)
		})
		capture := RenderFrame(t, e, 0.5, system.Draw)
		var countInHalf float32
		for _, p := range capture.FindLitPixels() {
			if !c.isInside(p) {
				t.Fatalf("%s: got a particle at %v, expected it inside the shape", name, p)
			}
			if c.isInHalf(p) {
				countInHalf += capture.LinearAt(int(p[0]+64), int(p[1]+64))[0]
			}
		}
		AssertNear(t, name+": the fraction in one half", countInHalf/count, 0.5, 0.015)
	}
}
