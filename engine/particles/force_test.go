package particles_test

import (
	"math"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestForceAttractionHoldsOrbitAndSwirlIsClockwise(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	orbit := startEmitter(t, e, func(em *emitter) {
		em.Life = exactly(99)
		em.Size = exactly(8)
		em.Attraction = 90
	})
	orbit.Insert(particles.Particle{Position: engine.V(40, 0), Velocity: engine.V(0, 60)}) // v² = a·r
	swirl := startEmitter(t, e, func(em *emitter) {
		em.Size = exactly(8)
		em.Swirl = 100
	})
	swirl.Insert(particles.Particle{Position: engine.V(50, 0)})
	RunFrames(t, e, 1, 0)
	RunFrames(t, e, 12, FrameSeconds)
	assertCentroid(t, RenderFrame(t, e, 0, swirl.Draw), engine.V(50, 2), 0.1)
	RunFrames(t, e, 588, FrameSeconds)
	assertCentroid(t, RenderFrame(t, e, 0, orbit.Draw), engine.UnitVector(10*60.0/40).Mul(40), 0.5)
}

func TestForceTurbulenceMixesWithoutClustering(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	system := startEmitter(t, e, func(em *emitter) {
		em.Burst = 90_000
		em.Life = exactly(9)
		em.Shape = particles.Box
		em.Extent = engine.V(300, 300)
		em.Turbulence = 600
		em.Drag = 30
		em.EddySize = 30
	})
	before := RenderFrame(t, e, 0, system.Draw)
	RunFrames(t, e, 60, FrameSeconds)
	after := RenderFrame(t, e, 0, system.Draw)
	var meanChange, variance float64
	for i := range after.Linear {
		meanChange += math.Abs(float64(after.Linear[i][0]-before.Linear[i][0])) / (128 * 128)
		variance += math.Pow(float64(after.Linear[i][0])-1, 2) / (128 * 128)
	}
	// Two independent Poisson variables with a mean of 1 differ by 1.05 on average, and each has a variance of 1.
	AssertNear(t, "the mean change of a pixel", meanChange, 1.05, 0.1)
	AssertNear(t, "the variance", variance, 1, 0.15)
}

func TestForceJitterVariesPerParticle(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	for _, kind := range []string{"", "tracked"} { // a kind selects the physics kernel
		for axis := range 2 {
			system := startEmitter(t, e, func(em *emitter) {
				em.Kind = kind
				em.Life = exactly(2)
				em.Position = engine.V(-1e5, 0) // so distant that the force field is uniform
				if axis == 0 {
					em.Attraction = -20
					em.AttractionJitter = 60
				} else {
					em.Swirl = 20
					em.SwirlJitter = 60
				}
			})
			system.Insert(make([]particles.Particle, 1000)...)
			RunFrames(t, e, 1, 0)
			RunFrames(t, e, 60, FrameSeconds)
			minOffset := math.Inf(1)
			maxOffset := math.Inf(-1)
			for _, pixel := range RenderFrame(t, e, 0, system.Draw).FindLitPixels() {
				minOffset = min(minOffset, float64(pixel[axis]))
				maxOffset = max(maxOffset, float64(pixel[axis]))
				AssertNear(t, "the offset perpendicular to the force", pixel[1-axis], 0, 1)
			}
			system.Close()
			AssertNear(t, "the minimum offset along the force", minOffset, (20-60)/2, 1)
			AssertNear(t, "the maximum offset along the force", maxOffset, (20+60)/2, 1)
		}
	}
}

func TestForceOfWorldIsScaledByResponse(t *testing.T) {
	device := OpenDevice(t, nil)
	for name, c := range map[string]struct {
		force    particles.Force
		expected engine.Vec
	}{
		"wind":         {particles.Force{Wind: v(60, -120)}, v(2, -4)},
		"attraction":   {particles.Force{Attraction: 120, Radius: 200}, v(-2, 0)},
		"swirl":        {particles.Force{Swirl: 60}, v(0, 2)},
		"blast":        {particles.Force{Blast: 100, Radius: 400}, v(150, 0)},
		"out of range": {particles.Force{Blast: 100, Wind: v(9, 9), Radius: 99}, v(0, 0)},
	} {
		e := NewEngine(t, engine.Options{Device: device})
		var systems []*particles.System
		for _, configure := range []func(*emitter){
			func(em *emitter) {
				em.Response = 2
				em.Collision = particles.PassThrough
			},
			func(em *emitter) { em.Response = 2 },
			func(em *emitter) {
				em.Response = 2
				em.Phase = particles.Liquid
				em.Size = exactly(4)
			},
			keepDefaults,
		} {
			systems = append(systems, startBouncing(t, e, configure, particle{Position: v(100, 0)}))
		}
		RenderFrame(t, e, FrameSeconds, c.force.Apply)
		RunFrames(t, e, 1, FrameSeconds) // the force lasts for only one frame
		for _, system := range systems[:3] {
			assertVecNear(t, name, readParticles(t, e, system)[0].Velocity, c.expected, 0.05)
		}
		assertVecNear(t, name+" with no response", readParticles(t, e, systems[3])[0].Velocity, v(0, 0), 0)
	}
}

func TestForceBlastIsAppliedOnce(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	system := startBouncing(t, e, func(em *emitter) { em.Response = 1 }, particle{Position: v(1130, 0)})
	explosion := particles.Play(e, particles.Explosion(), v(1000, 0))
	RunFrames(t, e, 200, FrameSeconds)
	assertVecNear(t, "the velocity", readParticles(t, e, system)[0].Velocity, v(350, 0), 0.1)
	if !explosion.Done() {
		t.Error("the explosion is still running, expected it to be done")
	}
}

func TestForceAppliesUntilAllEmittersStop(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	system := startInlineEffect(t, e, `
		[[force]]; wind = [100, 0]
		[[emitter]]; name = "first"
		[[emitter]]; name = "second"; life = inf`)
	system.Part("second").Insert(particle{})
	system.Part("first").Stop()
	RunFrames(t, e, 61, FrameSeconds)
	system.Part("second").Stop()
	RunFrames(t, e, 10, FrameSeconds)
	assertVecNear(t, "the velocity", readParticles(t, e, system)[0].Velocity, v(100, 0), 0.01)
}
