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

func TestMotionMatchesClosedForm(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	for _, drag := range []float64{0, 0.001, 0.09, 0.11, 3} {
		// A finite lifetime has analytic motion, and an infinite one is integrated in each step.
		for _, life := range []particles.Range{exactly(2), particles.InfiniteLifetime()} {
			for _, frameCount := range []int{1, 60} {
				t.Run(fmt.Sprint(drag, life, frameCount), func(t *testing.T) {
					system := startEmitter(t, e, func(em *emitter) {
						em.Burst = 1
						em.Life = life
						em.Size = exactly(8)
						em.Drag = float32(drag)
						em.Speed = exactly(40)
						em.Direction = -math.Pi / 2
						em.Gravity = engine.V(50, 20)
					})
					defer system.Close()
					RunFrames(t, e, frameCount, 1/float64(frameCount))
					// The displacement in 1 s per unit of initial velocity, and per unit of acceleration.
					velocityFactor := 1.0
					gravityFactor := 0.5
					if drag > 0 {
						velocityFactor = -math.Expm1(-drag) / drag
						gravityFactor = (1 - velocityFactor) / drag
					}
					expected := v(float32(50*gravityFactor), float32(20*gravityFactor-40*velocityFactor))
					assertCentroid(t, RenderFrame(t, e, 0, system.Draw), expected, 0.02)
				})
			}
		}
	}
}

func TestMotionInLocalSpaceFollowsSystem(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	for space, expected := range map[particles.Space]engine.Vec{particles.World: {30, 0}, particles.Local: {-20, 35}} {
		system := startEmitter(t, e, func(em *emitter) {
			em.Burst = 1
			em.Size = exactly(8)
			em.Space = space
			em.Position = engine.V(10, 0)
			em.Speed = exactly(40)
		})
		RunFrames(t, e, 1, 0.25)
		system.MoveTo(engine.V(-20, 5))
		system.TurnTo(math.Pi / 2)
		assertCentroid(t, RenderFrame(t, e, 0.25, system.Draw), expected, 0.05)
	}
}

func TestMotionInStreamFollowsMovingEndpoints(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	system := startEmitter(t, e, func(em *emitter) {
		em.Burst = 1
		em.Space = particles.Stream
		em.Target = v(40, 0)
		em.Speed = exactly(40)
		em.Direction = math.Pi / 2
	})
	assertCentroid(t, RenderFrame(t, e, 0.5, system.Draw), v(20, 10), 0.75)
	system.MoveTo(v(-40, -40))
	system.AimAt(v(0, -20))
	assertCentroid(t, RenderFrame(t, e, 0, system.Draw), v(-20, -20), 0.75)
	system.TurnTo(2)
	system.AimAt(v(50, 30))
	assertCentroid(t, RenderFrame(t, e, 0.499, system.Draw), v(50, 30), 1)
}

func TestMotionIsContinuousAcrossTickOverflow(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true, Start: 30 * 24 * 3600})
	system := startEmitter(t, e, func(em *emitter) {
		em.Size = exactly(8)
		em.Speed = exactly(60)
	})
	RunFrames(t, e, 18, 3600)
	RunFrames(t, e, 1, 735.9) // the emitter's 32-bit tick count overflows 0.1 s later
	system.Emit(1)
	RunFrames(t, e, 1, 0)
	for frame := 1; frame <= 12; frame++ {
		assertCentroid(t, RenderFrame(t, e, FrameSeconds, system.Draw), engine.V(float32(frame), 0), 0.02)
	}
}

func TestMotionIsPreciseFarFromOrigin(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	for _, origin := range []engine.Vec{{3000, 0}, {1e6, -1e6}} {
		solid.Of(e).Add(solid.Segment{From: origin.Add(v(-100, 50)), To: origin.Add(v(100, 50))})
		expected := map[string]engine.Vec{
			"response = 1":         v(5, 0),
			`kind = "a"; drag = 1`: v(5*(1-1/math.E), 0),
			"bounce = 0; friction = 0; gravity = [0, 900]":                       v(5, 50),
			"bounce = 0; friction = 0; gravity = [0, 900]; collision_radius = 1": v(5, 48),
		}
		systems := map[string]*particles.System{}
		for keys := range expected {
			systems[keys] = startInlineEffect(t, e, `[[emitter]]; burst = 1; life = 2; speed = 5; `+keys)
			systems[keys].Teleport(origin)
		}
		RunFrames(t, e, 240, 1.0/240)
		for keys, system := range systems {
			offset := readParticles(t, e, system)[0].Position.Sub(origin)
			AssertNear(t, fmt.Sprint(keys, " at ", origin, ": x"), offset[0], expected[keys][0], 0.04)
			AssertNear(t, fmt.Sprint(keys, " at ", origin, ": y"), offset[1], expected[keys][1], 0.3)
			system.Close()
		}
	}
}
