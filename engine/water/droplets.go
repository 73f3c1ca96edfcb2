package water

import (
	"math/rand/v2"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
)

const (
	maxDropletsPerSplash = 400
	// An object that enters more slowly than minDropletSpeed spawns no droplets, and a faster one than maxDropletSpeed
	// counts as that. Both are in world units per second.
	minDropletSpeed, maxDropletSpeed = 40, 1500
)

// droplets holds the splash particles of one body.
type droplets struct {
	system *particles.System // nil until the first droplet
	random rand.PCG
}

func newDropletSystem(e *engine.Engine) *particles.System {
	emitter := particles.Plain()
	emitter.Life = particles.Range{1, 1.6}
	emitter.Gravity = engine.V(0, 900)
	emitter.Response = 1
	emitter.Collision = particles.Die
	emitter.Mass = 0.1
	emitter.Size = particles.Range{1.5, 4.5}
	emitter.Form = particles.Disc
	emitter.Stretch = 0.012
	emitter.Blend = particles.Alpha
	emitter.Lit = true
	emitter.Color = engine.Evenly(engine.RGBA(0xf0f8ffe8), engine.RGBA(0xb0d8f8c0), engine.RGBA(0xb0d8f800))
	return particles.New(e, particles.Effect{Emitters: []particles.Emitter{emitter}})
}

func (d *droplets) close() {
	if d.system != nil {
		d.system.Close()
	}
}

// spawnDroplets spawns the droplets of an object that enters the surface at centerX, with the downward entrySpeed.
// Droplets at the object's sides move outward, and faster upward.
func (b *Body) spawnDroplets(centerX, halfWidth, entrySpeed float32) {
	speed := min(entrySpeed, maxDropletSpeed)
	count := int(min(b.settings.Droplets*(speed-minDropletSpeed)*(0.04+halfWidth/150), maxDropletsPerSplash))
	if count > 0 && b.droplets.system == nil {
		b.droplets.system = newDropletSystem(b.system.engine)
	}
	bounds := b.settings.bounds()
	random := rand.New(&b.droplets.random)
	for range count {
		offset := 2*random.Float32() - 1
		x := min(max(centerX+offset*1.2*halfWidth, bounds.Min[0]), bounds.Max[0])
		directionX := offset * (0.1 + 0.3*random.Float32())
		directionY := -0.15 - 0.7*random.Float32()*random.Float32() - 0.2*offset*offset
		b.droplets.system.Insert(particles.Particle{
			Position: engine.V(x, bounds.Min[1]-1),
			Velocity: engine.V(directionX, directionY).Mul(speed),
		})
	}
}
