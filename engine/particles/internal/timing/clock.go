package timing

import (
	"math"

	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// Clock is an emitter's simulated time. Shaders receive it in integer ticks, so ages stay exact however long it runs.
type Clock struct {
	Seconds float64

	tickSeconds float64
	lifetime    [2]float32
	isInfinite  bool
	hasPhysics  bool
}

// NewClock returns the clock of particles whose lifetime, in seconds, has this minimum and maximum.
// Its tick is the shortest at which a lifetime, trailSeconds and one long step fit in 32 bits.
func NewClock(lifetime [2]float32, trailSeconds float32, hasPhysics bool) Clock {
	c := Clock{
		tickSeconds: 1.0 / (1 << 16),
		lifetime:    lifetime,
		isInfinite:  math.IsInf(float64(lifetime[1]), 1),
		hasPhysics:  hasPhysics,
	}
	for !c.isInfinite && float64(lifetime[1]+trailSeconds) > c.tickSeconds*(1<<31) {
		c.tickSeconds *= 2
	}
	return c
}

// TickSeconds returns the duration of one tick.
func (c *Clock) TickSeconds() float64 { return c.tickSeconds }

// NewParticleBit returns the bit of a spawn tick that marks a particle before its first physics step.
// It is 0 for an emitter without physics.
func (c *Clock) NewParticleBit() uint32 { return graph.Bool(c.hasPhysics) * shader.NewParticleBit }

// CurrentTick returns Seconds in ticks, modulo 2³². It includes [Clock.NewParticleBit], so that no age is negative.
func (c *Clock) CurrentTick() uint32 {
	return uint32(uint64(math.Round(c.Seconds/c.tickSeconds))) | c.NewParticleBit()
}

// Params returns the clock for shaders. Particles with an infinite lifetime do not age.
func (c *Clock) Params() shader.ParticleClock {
	if c.isInfinite {
		return shader.ParticleClock{LifetimeRange: [2]float32{1, 1}, CurrentTick: c.CurrentTick()}
	}
	return shader.ParticleClock{
		LifetimeRange: c.lifetime,
		CurrentTick:   c.CurrentTick(),
		TickSeconds:   float32(c.tickSeconds),
	}
}

// ExpiryParams is [Clock.Params] for the shaders that free and allocate slots. To them, particles with physics do not
// age, because the physics shader frees those itself.
func (c *Clock) ExpiryParams() shader.ParticleClock {
	params := c.Params()
	if c.hasPhysics {
		params.TickSeconds = 0
	}
	return params
}
