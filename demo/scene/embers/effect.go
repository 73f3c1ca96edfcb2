package embers

import (
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
)

// maxLifetime is in seconds. Lifetimes range from 70% to 100% of it.
const maxLifetime = 3.0

// newEffect returns the swarm's emitters. pixelSize is the size of a screen pixel in world units.
func newEffect(params swarmParams, pixelSize float32) particles.Effect {
	// Each particle covers one pixel. This factor keeps the total brightness independent of count and resolution.
	intensity := min(float32(1e6/params.count)/(pixelSize*pixelSize), 30)

	// A thin ring with a narrow speed range emits sheets of particles, which the turbulence folds.
	newSheetEmitter := func(name string, countFraction float64, colors ...engine.Color) particles.Emitter {
		return particles.Emitter{
			Name:      name,
			Rate:      params.count * countFraction / (0.85 * maxLifetime),
			Life:      particles.Range{0.7 * maxLifetime, maxLifetime},
			Shape:     particles.Ring,
			Thickness: 2,
			Outward:   true,
			Inherit:   0.2,
			Size:      particles.Exactly(pixelSize),
			Intensity: particles.Range{0.09 * intensity, 0.17 * intensity},
			Color:     engine.Evenly(colors...),
		}
	}

	hot := newSheetEmitter("hot", 0.68, engine.RGBA(0xffd08060),
		engine.RGB(0xffa038), engine.RGB(0xff7420), engine.RGB(0xff4418), engine.RGBA(0xd0183000))
	hot.Radius = 2
	hot.Speed = particles.Range{250, 275}
	hot.Direction = 0.5
	hot.Gravity = engine.V(0, -45)
	hot.Drag = 2.6
	hot.Attraction = 110 * params.pull
	hot.Swirl = 60
	hot.Turbulence = 640 * params.turbulence
	hot.EddySize = 62
	hot.EddyRate = 0.2

	cold := newSheetEmitter("cold", 0.32, engine.RGBA(0xff90a000),
		engine.RGBA(0xd060d0a0), engine.RGB(0x7060ff), engine.RGB(0x3898ff), engine.RGBA(0x20c0e000))
	cold.Radius = 40
	cold.Speed = particles.Range{470, 480}
	cold.Direction = -0.4
	cold.Drag = 2.1
	cold.Attraction = 100 * params.pull
	cold.Swirl = -70
	cold.Turbulence = 520 * params.turbulence
	cold.EddySize = 110
	cold.EddyRate = 0.13

	glints := hot
	glints.Name = "glints"
	glints.Rate = 500
	glints.Speed = particles.Range{100, 800}
	glints.Spread = 2
	glints.Size = particles.Range{2, 5.5}
	glints.Form = particles.Glow
	glints.Intensity = particles.Range{0.6, 5}

	ring := hot
	ring.Name = "ring"
	ring.Rate = 0
	ring.Speed = particles.Range{960, 1000}
	ring.Direction = 0
	ring.Intensity = particles.Range{0.2 * intensity, 0.6 * intensity}
	return particles.Effect{Emitters: []particles.Emitter{cold, hot, glints, ring}}
}
