package prism

import (
	"math"
	"slices"

	"github.com/brume-engine/brume/demo/internal/art"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/beam"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/solid"
)

// activationCharge is the charge at which a crystal is active.
const activationCharge = 0.9

// crystal is a light sensor that charges under beams of its own color. It is either a goal of the level, or a switch
// that controls another object.
type crystal struct {
	*solid.Solid
	color  engine.Color
	charge float32 // from 0 to 1

	// These fields are nil for a goal.
	onUpdate switchFunc
	stream   *particles.System // flows to the controlled object
}

// switchFunc updates the object that a crystal controls. It is called every frame.
type switchFunc func(f *engine.Frame, isActive bool)

func (c *crystal) isGoal() bool { return c.onUpdate == nil }

// makeSwitch turns the crystal into a switch for an object at target.
func (c *crystal) makeSwitch(e *engine.Engine, target engine.Vec, onUpdate switchFunc) {
	emitter := particles.Plain()
	emitter.Space = particles.Stream
	emitter.Life = particles.Range{1, 1.4}
	emitter.Speed = particles.Range{20, 130}
	emitter.Spread = 2 * math.Pi
	emitter.Drag = 1
	emitter.Size = particles.Range{4, 10}
	emitter.Form = particles.Glow
	emitter.Intensity = particles.Range{1, 3}
	emitter.Color = engine.Evenly(c.color.WithAlpha(0), c.color, c.color.Lerp(engine.White, 0.5))

	c.onUpdate = onUpdate
	c.stream = particles.New(e, particles.Effect{Emitters: []particles.Emitter{emitter}})
	c.stream.Teleport(c.Position())
	c.stream.AimAt(target)
}

// hasMatchingLight reports whether beams of enough power, and of about the crystal's color, hit it.
func (c *crystal) hasMatchingLight(tracer *beam.Tracer) bool {
	const minPower, colorTolerance = 0.04, 0.6
	incident, power := tracer.LightOn(c.Solid)
	differences := []float32{incident.R - c.color.R, incident.G - c.color.G, incident.B - c.color.B}
	return power > minPower && max(slices.Max(differences), -slices.Min(differences)) < colorTolerance
}

func (c *crystal) update(f *engine.Frame, tracer *beam.Tracer) {
	chargeRate := float32(-0.15) // per second
	if c.hasMatchingLight(tracer) {
		chargeRate = 1.2
	}
	c.charge = art.Saturate(c.charge + chargeRate*float32(f.Step()))
	if !c.isGoal() {
		c.stream.SetRate(110 * float64(art.Smoothstep(c.charge, 0.5, activationCharge)))
		c.onUpdate(f, c.charge > activationCharge)
	}
}

func (c *crystal) draw(f *engine.Frame, glow engine.Sprite) {
	center := c.Position()
	paint := art.NewEmissivePaint(c.color.Lerp(engine.White, 0.25))
	engine.Circle{Center: center, Radius: 22, Paint: newPaint(0x14121cff)}.Draw(f)
	engine.Circle{Center: center, Radius: 21, Stroke: 3, Paint: paint}.Draw(f)
	if c.isGoal() {
		engine.Circle{Center: center, Radius: 29, Stroke: 2, Paint: newPaint(0xe8c060ff)}.Draw(f)
	}
	size := 7 + 16*c.charge
	engine.Rect{Center: center, Size: engine.V(size, size), Angle: math.Pi * (0.25 + c.charge), Paint: paint}.Draw(f)

	glow.Color = c.color.WithAlpha(c.charge)
	glow.Scale = engine.V(2.6, 2.6)
	glow.At(center).Draw(f)
	lamp := light.Lamp(center, 170)
	lamp.Color = c.color
	lamp.Intensity = 2 * c.charge
	lamp.NoShadows = true
	lamp.Draw(f)

	if c.stream != nil {
		f.Layer.Z = foregroundZ
		c.stream.Draw(f)
		f.Layer.Z = worldZ
	}
}
