package particles_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/solid"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestCollisionRadiusRestsDiscOnFloor(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	for i := range 20 {
		solid.Of(e).Add(solid.Box{Center: v(float32(16*i), 8), Size: v(16, 16)})
	}
	system := startBouncing(t, e, func(em *emitter) {
		setGravity(em)
		em.Size = exactly(32)
		em.CollisionRadius = 1
		em.Report = particles.Hit
	}, newParticle(v(0, -50), v(100, 0)), newParticle(v(0, -3), v(0, 0)))
	RunFrames(t, e, 120, FrameSeconds)
	discs := readParticles(t, e, system)
	assertVecNear(t, "the disc that slid over the seams", discs[0].Position, v(200, -16), 0.1)
	assertVecNear(t, "the disc that spawned overlapping the floor", discs[1].Position, v(0, -16), 0.1)
	events, _ := particles.Events(e)
	if len(events) != 1 || abs(events[0].Position[1]) > 0.1 {
		t.Errorf("got events %+v, expected one hit on the floor's surface", events)
	}
}

func TestCollisionRadiusFollowsSize(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	addFloor(e)
	for keys, expected := range map[string]float32{
		`position = [0, -30]; gravity = [0, 400]; bounce = 0; size_curve = [1, 3]`:               -20,
		`position = [0, 40]; gravity = [0, 100]; speed = 300; collision = "stick"; end_size = 4`: 20 + 6,
		`position = [0, -30]; gravity = [0, 400]; collision = "stick"; size_curve = [1, 3]`:      -20,
	} {
		const commonKeys = `[[emitter]]; burst = 1; life = 2; size = 20; direction = -90; collision_radius = 1; `
		system := startInlineEffect(t, e, commonKeys+keys)
		RunFrames(t, e, 60, FrameSeconds)
		assertVecNear(t, keys, readParticles(t, e, system)[0].Position, v(0, expected), 0.1)
	}
}

func TestCollisionRadiusPreventsOverlap(t *testing.T) {
	const radius = 6
	device := OpenDevice(t, nil)
	for _, count := range []int{1000, 33_000} { // the second uses the distance grid
		e := NewEngine(t, engine.Options{Device: device})
		walls := solid.Of(e)
		AddRandomSolids(walls, rand.New(rand.NewPCG(5, 6)), v(0, 0), 400, 30)
		paddle := walls.Add(solid.Box{Center: v(2000, 0), Size: v(4, 300)})
		var discs []particle
		random := rand.New(rand.NewPCG(7, 8))
		for len(discs) < count {
			position := v(800*random.Float32()-400, 800*random.Float32()-400)
			_, overlaps := walls.Nearest(position, radius, solid.Particles)
			if !overlaps && walls.At(position, solid.Particles) == nil {
				velocity := engine.UnitVector(2 * math.Pi * random.Float32()).Mul(900 * random.Float32())
				discs = append(discs, newParticle(position, velocity))
			}
		}
		discs[0] = particle{Position: v(2050, 0)}
		system := startBouncing(t, e, func(em *emitter) {
			em.Size = exactly(4 * radius)
			em.CollisionRadius = 0.5
			em.Bounce = 0.5
		}, discs...)
		RunFrames(t, e, 10, FrameSeconds)
		paddle.MoveTo(v(2100, 0))
		RunFrames(t, e, 1, FrameSeconds)
		discs = readParticles(t, e, system)
		if x := discs[0].Position[0]; x < 2102+radius {
			t.Errorf("got x = %v for the disc that the paddle pushed, expected at least %v", x, 2102+radius)
		}
		for _, p := range discs {
			if hit, overlaps := walls.Nearest(p.Position, radius-0.05, solid.Particles); overlaps {
				t.Fatalf("%d discs: got a distance of %v from %v to a solid, expected at least %v",
					count, hit.Distance, p.Position, radius)
			}
		}
	}
}
