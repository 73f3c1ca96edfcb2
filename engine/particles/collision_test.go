package particles_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/gpu"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestCollisionPreventsTunneling(t *testing.T) {
	device := OpenDevice(t, nil)
	for _, center := range []engine.Vec{{0, 0}, {1e5, -1e5}} {
		for _, count := range []int{2000, 40_000} { // the second uses the distance grid
			e := NewEngine(t, engine.Options{Device: device})
			random := rand.New(rand.NewPCG(1, 2))
			world := solid.Of(e)
			// A pentagon of thin rotated boxes and segments, with random obstacles inside.
			var sideNormals []engine.Vec
			for i := range 5 {
				angle := float32(i) * 2 * math.Pi / 5
				sideNormals = append(sideNormals, engine.UnitVector(angle))
				midpoint := center.Add(sideNormals[i].Mul(200))
				halfSide := engine.UnitVector(angle + math.Pi/2).Mul(200)
				if i%2 == 0 {
					world.Add(solid.Box{Center: midpoint, Size: v(4, 400), Angle: angle})
				} else {
					world.Add(solid.Segment{From: midpoint.Sub(halfSide), To: midpoint.Add(halfSide)})
				}
			}
			AddRandomSolids(world, random, center.Add(v(90, 0)), 50, 10)
			system := startEmitter(t, e, func(em *emitter) {
				em.Burst = count
				em.Rate = 600
				em.Life = exactly(9)
				em.Position = center.Sub(v(100, 0))
				em.Speed = particles.Range{0, 5000}
				em.Spread = 2 * math.Pi
				em.Gravity = v(0, 900)
				em.Collision = particles.Bounce
				em.Bounce = 0.8
				em.Friction = 0.05
			})
			RunFrames(t, e, 90, FrameSeconds)
			for _, p := range readParticles(t, e, system) {
				offset := p.Position.Sub(center)
				isOutside := slices.ContainsFunc(sideNormals, func(n engine.Vec) bool { return offset.Dot(n) > 200.01 })
				if isOutside || world.At(p.Position, solid.Particles) != nil {
					t.Fatalf("%d particles around %v: got one at offset %v, expected it in the pentagon's free space",
						count, center, offset)
				}
			}
		}
	}
}

func TestCollisionIsIndependentOfCameraDistanceGridAndSlabs(t *testing.T) {
	simulate := func(options engine.Options, camera engine.Camera) []particle {
		e := NewEngine(t, options)
		AddRandomSolids(solid.Of(e), rand.New(rand.NewPCG(3, 4)), v(0, 0), 300, 60)
		system := startEmitter(t, e, func(em *emitter) {
			em.Burst = 50_000
			em.Life = particles.Range{0.2, 2}
			em.Shape = particles.Box
			em.Extent = v(700, 700)
			em.Speed = particles.Range{0, 400}
			em.Spread = 2 * math.Pi
			em.Collision = particles.Bounce
		})
		for range 20 {
			f := e.Begin(FrameSeconds)
			f.Camera.Center = camera.Center
			f.Camera.Zoom = camera.Zoom
			f.Camera.Angle = camera.Angle
			system.Draw(f)
			RequireNoError(t, f.End())
		}
		return readParticles(t, e, system)
	}
	expected := simulate(engine.Options{}, engine.Camera{Zoom: 1})
	if !slices.Equal(expected, simulate(engine.Options{}, engine.Camera{Center: v(1e5, 0), Zoom: 7, Angle: 1})) {
		t.Error("got different particles with another camera, expected identical ones")
	}
	smallSlabDevice := OpenDevice(t, func(l *gpu.Limits) { l.MaxTexelCount = 20_000 })
	for name, options := range map[string]engine.Options{
		"no distance grid": {Reference: true},
		"small slabs":      {Device: smallSlabDevice},
	} {
		actual := simulate(options, engine.Camera{Zoom: 1})
		mismatchCount := 0
		for i := range min(len(actual), len(expected)) {
			if actual[i].Position.Sub(expected[i].Position).Len() > 0.01 {
				mismatchCount++
			}
		}
		if len(actual) != len(expected) || mismatchCount > 0 {
			t.Errorf("%s: got %d particles with %d mismatches, expected %d with none",
				name, len(actual), mismatchCount, len(expected))
		}
	}
}

func TestCollisionBounceMatchesClosedFormAtAnyFrameRate(t *testing.T) {
	device := OpenDevice(t, nil)
	for _, fps := range []int{30, 60, 240} {
		e := NewEngine(t, engine.Options{Device: device})
		addFloor(e)
		// The particle hits after 0.51 s at a vertical speed of 204, and rebounds at 102.
		// Friction reduces its horizontal speed by 0.1 × (204 + 102).
		system := startBouncing(t, e, func(em *emitter) {
			setGravity(em)
			em.Bounce = 0.5
			em.Friction = 0.1
		}, newParticle(v(0, -52.02), v(100, 0)))
		RunFrames(t, e, fps*8/10, 1/float64(fps))
		p := readParticles(t, e, system)[0]
		assertVecNear(t, "the velocity", p.Velocity, v(69.4, -102+400*0.29), 0.7)
		assertVecNear(t, "the position", p.Position, v(51+69.4*0.29, -102*0.29+200*0.29*0.29), 0.4)
		RunFrames(t, e, 4*fps, 1/float64(fps))
		assertVecNear(t, "the final velocity", readParticles(t, e, system)[0].Velocity, v(0, 0), 5)
	}
}

func TestCollisionFrictionHoldsBelowCriticalSlope(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	solid.Of(e).Add(solid.Segment{From: v(-1000, -500), To: v(1000, 500)})
	rough := startBouncing(t, e, func(em *emitter) {
		setGravity(em)
		em.Friction = 0.6
	}, particle{Position: v(0, -0.03)})
	smooth := startBouncing(t, e, func(em *emitter) {
		setGravity(em)
		em.Friction = 0.3
	}, particle{Position: v(0, -0.03)})
	RunFrames(t, e, 120, FrameSeconds)
	assertVecNear(t, "the position at friction 0.6", readParticles(t, e, rough)[0].Position, v(0, 0), 0.1)
	expectedSpeed := float32(2 * 400 * (1 - 0.3*2) / math.Sqrt(5)) // t·g·(sin θ - μ·cos θ), for tan θ = 0.5
	AssertNear(t, "the speed at friction 0.3", readParticles(t, e, smooth)[0].Velocity.Len(), expectedSpeed, 2)
}

func TestCollisionSlidesOverSeamsAndRestsInWedge(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	for i := range 20 {
		solid.Of(e).Add(solid.Box{Center: v(float32(16*i), 8), Size: v(16, 16)})
	}
	solid.Of(e).Add(solid.Segment{From: v(-130, -200), To: v(-100, 0)})
	solid.Of(e).Add(solid.Segment{From: v(-70, -200), To: v(-100, 0)})
	system := startBouncing(t, e, setGravity, newParticle(v(0, -0.02), v(100, 0)), newParticle(v(-95, -150), v(0, 0)))
	RunFrames(t, e, 150, FrameSeconds)
	actual := readParticles(t, e, system)
	assertVecNear(t, "the sliding particle's position", actual[0].Position, v(250, 0), 0.1)
	assertVecNear(t, "the wedged particle's position", actual[1].Position, v(-100, -0.2), 0.2)
}

func TestCollisionWithMovingSolidPushesParticlesAhead(t *testing.T) {
	device := OpenDevice(t, nil)
	for name, shape := range map[string]solid.Shape{
		"box":     solid.Box{Center: v(-102, 0), Size: v(4, 300)},
		"segment": solid.Segment{From: v(-100, -150), To: v(-100, 150)},
		"circle":  solid.Circle{Center: v(-2100, 0), Radius: 2000},
	} {
		for _, stepDistance := range []float32{0.5, 80} {
			e := NewEngine(t, engine.Options{Device: device})
			wall := solid.Of(e).Add(shape)
			start := wall.Position()
			initial := particles.Pack(engine.Bounds{Min: v(-95, -40), Max: v(-30, 40)}, 4)
			system := startBouncing(t, e, func(em *emitter) { em.Drag = 50 }, initial...)
			for distance := stepDistance; distance <= 160; distance += stepDistance {
				wall.MoveTo(start.Add(v(distance, 0)))
				RunFrames(t, e, 1, FrameSeconds)
			}
			for _, p := range readParticles(t, e, system) {
				isInSolid := solid.Of(e).At(p.Position, solid.Particles) != nil
				if p.Position[0] < 59 || p.Position[0] > 61+stepDistance || isInSolid {
					t.Fatalf("%s at %v units per frame: got a particle at %v, expected it just ahead of x = 60",
						name, stepDistance, p.Position)
				}
			}
		}
	}
}

func TestCollisionCarriesParticlesExceptOnTeleport(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	tray := solid.Of(e).Add(solid.Box{Center: v(0, 10), Size: v(100, 20)})
	wheel := solid.Of(e).Add(solid.Circle{Center: v(500, 0), Radius: 50})
	resting := startBouncing(t, e, func(em *emitter) {
		setGravity(em)
		em.Friction = 5
	}, particle{Position: v(0, -1)})
	stuck := startBouncing(t, e, func(em *emitter) {
		setGravity(em)
		em.Collision = particles.Stick
	}, particle{Position: v(500, -51)}, newParticle(v(0, 25), v(0, -300)))
	RunFrames(t, e, 10, FrameSeconds)
	for i := range 120 {
		tray.MoveTo(v(float32(i+1)/2, 10-float32(i+1)/4))
		wheel.TurnTo(float32(i+1) * math.Pi / 120)
		RunFrames(t, e, 1, FrameSeconds)
	}
	assertVecNear(t, "the particle resting on the tray", readParticles(t, e, resting)[0].Position, v(60, -30), 0.5)
	actual := readParticles(t, e, stuck)
	assertVecNear(t, "the particle stuck to the wheel", actual[0].Position, v(500, 50), 0.1)
	assertVecNear(t, "the particle stuck under the tray", actual[1].Position, v(60, -10), 0.1)

	tray.Teleport(v(60, -500))
	wheel.Close()
	RunFrames(t, e, 30, FrameSeconds)
	AssertNear(t, "y after the fall from the wheel", readParticles(t, e, stuck)[0].Position[1], 100, 1)
	AssertNear(t, "y after the fall from the tray", readParticles(t, e, resting)[0].Position[1], -30-7.5+50, 1)
}

func TestCollisionKeepsCrushedParticlesAboveStaticWall(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	solid.Of(e).Add(solid.Segment{From: v(-500, 0), To: v(500, 0)})
	piston := solid.Of(e).Add(solid.Box{Center: v(0, -60), Size: v(200, 40)})
	system := startBouncing(t, e, setGravity, particles.Pack(engine.Bounds{Min: v(-50, -30), Max: v(50, 0)}, 4)...)
	for i := range 60 {
		piston.MoveTo(v(0, -60+2*float32(i)))
		RunFrames(t, e, 1, FrameSeconds)
	}
	if slices.ContainsFunc(readParticles(t, e, system), func(p particle) bool { return !(p.Position[1] < 0) }) {
		t.Error("got a particle below the floor, expected all at y < 0")
	}
}

func TestCollisionRespectsCollisionMask(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	solid.Of(e).Add(solid.Segment{From: v(-50, -20), To: v(50, -20)}).SetBlocks(solid.Light)
	addFloor(e)
	system := startBouncing(t, e, func(em *emitter) {
		setGravity(em)
		em.Collision = particles.Die
	}, particle{Position: v(0, -50)})
	RunFrames(t, e, 29, FrameSeconds)
	assertStats(t, system, stats{Live: 1, Born: 1})
	RunFrames(t, e, 2, FrameSeconds)
	assertStats(t, system, stats{Born: 1})
}
