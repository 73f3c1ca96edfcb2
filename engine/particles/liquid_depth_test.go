package particles_test

import (
	"slices"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// defaultSubstepRate is the substeps per second that the Water preset's Depth requires.
const defaultSubstepRate = 360

func TestLiquidRests3000UnitsDeep(t *testing.T) {
	device := OpenDevice(t, nil)
	for _, c := range []struct {
		name                                    string
		size, mass, gravity, friction, pourRate float32
		fps, seconds                            int
	}{
		{name: "defaults", size: 4, mass: 1, gravity: 600, friction: 0.1, fps: 60, seconds: 4},
		{name: "frictionless and heavy", size: 12, mass: 7, gravity: 2400, fps: 10, seconds: 4},
		{name: "poured", size: 16, mass: 0.2, gravity: 2400, friction: 0.1, pourRate: 120, fps: 30, seconds: 8},
	} {
		t.Run(c.name, func(t *testing.T) {
			e := NewEngine(t, engine.Options{Device: device})
			size := v(3*c.size, 3000)
			sensor := particles.NewSolidSensor(e, addTank(e, v(0, 0), v(size[0], 9000)))
			fluid := packTank(v(0, 0), size, c.size)
			system := startWater(t, e, func(em *emitter) {
				em.Size = exactly(c.size)
				em.Mass = c.mass
				em.Gravity = v(0, c.gravity)
				em.Friction = c.friction
				em.Rate = float64(c.pourRate)
				em.Pool = len(fluid)
				em.Position = v(0, -3300)
				em.Speed = exactly(700)
			})
			if c.pourRate == 0 {
				system.Insert(fluid...)
			}
			RunFrames(t, e, (c.seconds-1)*c.fps, 1/float64(c.fps))
			earlierRate := particles.GetSubstepRate(e)
			RunFrames(t, e, c.fps, 1/float64(c.fps))

			settled := readParticles(t, e, system)
			AssertNear(t, "the particle count", len(settled), len(fluid), 0)
			AssertNear(t, "the RMS speed", computeRMSSpeed(settled), 0, c.size)
			AssertNear(t, "the level", computeLevel(settled, -100, 100), 3000, 150)
			weight := float32(len(fluid)) * c.mass * c.gravity
			AssertNear(t, "force / weight", sensor.Total().Force[1]/weight, 1, 0.02)
			AssertNear(t, "the substep rate relative to 1 s earlier", particles.GetSubstepRate(e)/earlierRate, 1, 0.01)
		})
	}
}

// startDeepWater starts a column of water whose load exceeds its Depth only under runWithExtraWeight. So the solver
// can find that load only by measuring it.
func startDeepWater(t *testing.T, e *engine.Engine) *particles.System {
	t.Helper()
	addTank(e, v(0, 0), v(12, 900))
	system := startWater(t, e, keepDefaults)
	system.Insert(packTank(v(0, 0), v(12, 300), particleWidth)...)
	return system
}

// runWithExtraWeight runs frames with a downward force of five times the water's gravity.
func runWithExtraWeight(t *testing.T, e *engine.Engine, frameCount int, afterFrame func()) {
	t.Helper()
	for range frameCount {
		f := e.Begin(FrameSeconds)
		particles.Force{Wind: v(0, 3000)}.Apply(f)
		RequireNoError(t, f.End())
		afterFrame()
	}
}

func TestLiquidStiffnessIsIndependentOfWaiting(t *testing.T) {
	device := OpenDevice(t, nil)
	var results [2][]particle
	for i := range results {
		e := NewEngine(t, engine.Options{Device: device})
		system := startDeepWater(t, e)
		runWithExtraWeight(t, e, 40, func() {
			if i == 1 {
				RequireNoError(t, e.Wait())
				system.Stats()
			}
		})
		AssertNear(t, "the substep rate", particles.GetSubstepRate(e), 770, 80)
		results[i] = readParticles(t, e, system)
	}
	if !slices.Equal(results[0], results[1]) {
		t.Error("got different particles when waiting for the GPU, expected identical ones")
	}
}

func TestLiquidStiffnessIsSavedWhileItAdapts(t *testing.T) {
	device := OpenDevice(t, nil)
	e := NewEngine(t, engine.Options{Device: device})
	otherEngine := NewEngine(t, engine.Options{Device: device})
	original := startDeepWater(t, e)
	restored := startDeepWater(t, otherEngine)
	runWithExtraWeight(t, e, 14, func() {})
	RequireNoError(t, restored.UnmarshalBinary(Must(original.MarshalBinary())(t)))
	runWithExtraWeight(t, e, 20, func() {})
	runWithExtraWeight(t, otherEngine, 20, func() {})
	if !slices.Equal(readParticles(t, e, original), readParticles(t, otherEngine, restored)) {
		t.Error("got restored particles that differ from the original ones, expected identical ones")
	}
}

func TestLiquidStiffnessReturnsToDepthMonotonically(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	startDeepWater(t, e)
	runWithExtraWeight(t, e, 60, func() {})
	RunFrames(t, e, 5, 0.1)
	for range 55 {
		previousRate := particles.GetSubstepRate(e)
		RunFrames(t, e, 1, 0.1)
		if rate := particles.GetSubstepRate(e); rate > previousRate {
			t.Fatalf("got a substep rate of %v, expected at most the previous %v", rate, previousRate)
		}
	}
	AssertNear(t, "the substep rate", particles.GetSubstepRate(e), defaultSubstepRate, 0)
}

func TestLiquidStiffnessIgnoresSplashesAndSeparatePools(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	system := startWater(t, e, keepDefaults)
	for _, origin := range []engine.Vec{{0, 0}, {0, 5000}} {
		addTank(e, origin, v(40, 900))
		system.Insert(packTank(origin, v(40, 60), particleWidth)...)
		system.Insert(packTank(origin.Sub(v(0, 400)), v(30, 100), particleWidth)...)
	}
	for range 100 {
		RunFrames(t, e, 1, FrameSeconds)
		if rate := particles.GetSubstepRate(e); rate != defaultSubstepRate {
			t.Fatalf("got a substep rate of %v, expected %v", rate, defaultSubstepRate)
		}
	}
}

func TestLiquidReportsUnsupportedDepth(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	addTank(e, v(0, 0), v(1, 400))
	system := startWater(t, e, func(em *emitter) {
		em.Size = exactly(0.25)
		em.Gravity = v(0, 10_000)
	})
	system.Insert(packTank(v(0, 0), v(1, 100), 0.25)...)
	var err error
	for i := 0; i < 30 && err == nil; i++ {
		err = e.Begin(FrameSeconds).End()
	}
	AssertErrorContains(t, err, "liquid depth is at least", "exceeds the 42 that the solver can hold at Size 0.25")
	system.Close()
	RunFrames(t, e, 1, FrameSeconds)
	startWater(t, e, keepDefaults)
	RunFrames(t, e, 3, FrameSeconds)
	AssertNear(t, "the next liquid's substep rate", particles.GetSubstepRate(e), defaultSubstepRate, 0)
}
