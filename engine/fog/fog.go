// Package fog implements procedural fog that lights tint and dissipate, lanterns that clear it, and fog of war. All
// are in world coordinates, and the engine's solids occlude lanterns and lines of sight.
//
// Use the package only on its engine's goroutine.
package fog

import (
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/internal/validate"
)

const maxOctaves = 8

// Fog is a layer of animated fog. It is a value that a program draws each frame. A zero field does not select a
// default: start from [Mist].
//
// Its density is the domain-warped noise fbm(p·ScaleB + fbm(p·ScaleA + time·Speed)), where p is the world position
// divided by Size. fbm sums octaves of value noise, each at twice the frequency and half the amplitude of the last.
type Fog struct {
	// Seed selects the noise, together with the engine's seed.
	Seed  uint32
	Color engine.Color
	// Density multiplies the noise to produce the opacity.
	Density float32
	// Gaps is the noise threshold, from 0 to 0.99, below which there is no fog.
	Gaps float32
	// Octaves is the number of octaves of fbm, from 1 to 8.
	Octaves int
	// Speed is the animation rate of the inner noise, in lattice cells per second.
	Speed float32
	// ScaleA and ScaleB are the frequencies of the inner and the outer noise, in lattice cells per Size.
	ScaleA, ScaleB float32
	Size           engine.Vec
	// Wind is the fog's velocity, in world units per second. Wind and Speed multiply the engine's time, so a change of
	// either makes the pattern jump. For gusts, animate Offset.
	Wind engine.Vec
	// Offset translates the noise, in world units.
	Offset engine.Vec
	// Area limits the fog to a part of the world, unless its Size is zero.
	Area Area

	// Lit multiplies the fog's color by the view's light.
	Lit bool
	// Burnable lets lights with Burn dissipate the fog.
	Burnable bool
	// Clearable lets lanterns clear the fog.
	Clearable bool
}

// Area is a rectangle with rounded corners and a soft edge, in world units.
type Area struct {
	Center, Size engine.Vec
	// Rounding is the corner radius. Half the smaller side or more makes a disc or a capsule.
	Rounding float32
	// Feather is the distance from the edge inward at which the fog reaches its full density.
	Feather float32
}

// Mist returns unbounded pale blue fog, with 20 lattice cells per 1280 units.
func Mist() Fog {
	return Fog{
		Color:     engine.RGB(0xc8d2dc),
		Density:   1,
		Octaves:   4,
		Speed:     0.5,
		ScaleA:    20,
		ScaleB:    20,
		Size:      engine.V(1280, 1280),
		Lit:       true,
		Burnable:  true,
		Clearable: true,
	}
}

// Cloud returns a circular cloud of gray smoke.
func Cloud(center engine.Vec, radius float32) Fog {
	cloud := Mist()
	cloud.Color = engine.RGB(0x909498)
	cloud.Density = 1.8
	cloud.Gaps = 0.1
	cloud.Area = Area{Center: center, Size: engine.V(2*radius, 2*radius), Rounding: radius, Feather: 0.8 * radius}
	return cloud
}

// Check returns an error that names the first invalid field. It needs no device.
func (fog *Fog) Check() error {
	return validate.Check("Fog.Draw",
		validate.Color("Color", fog.Color),
		validate.InRange("Density", fog.Density, 0, 1e3),
		validate.InRange("Gaps", fog.Gaps, 0, 0.99),
		validate.IntInRange("Octaves", fog.Octaves, 1, maxOctaves),
		validate.InRange("Speed", fog.Speed, -1e3, 1e3),
		validate.InRange("ScaleA", fog.ScaleA, 0, 1e4),
		validate.InRange("ScaleB", fog.ScaleB, 0, 1e4),
		validate.VecInRange("Size", fog.Size, 1e-3, engine.MaxCoordinate),
		validate.Position("Wind", fog.Wind),
		validate.Position("Offset", fog.Offset),
		validate.Position("Area.Center", fog.Area.Center),
		validate.VecInRange("Area.Size", fog.Area.Size, 0, engine.MaxCoordinate),
		validate.InRange("Area.Rounding", fog.Area.Rounding, 0, engine.MaxCoordinate),
		validate.InRange("Area.Feather", fog.Area.Feather, 0, engine.MaxCoordinate),
	)
}

// Draw draws the fog in the frame's current layer, over everything below it.
func (fog Fog) Draw(f *engine.Frame) {
	if err := fog.Check(); err != nil {
		f.Engine().Fail(err)
		return
	}
	if fog.Density == 0 {
		return
	}
	engineSeed := f.Engine().Options().Seed
	noiseSeed := fog.Seed*0x9e3779b9 + uint32(engineSeed^engineSeed>>32)*0x85ebca6b
	engine.QueueAt(f, queuedFog{Fog: fog, time: f.Time(), noiseSeed: noiseSeed}, fog.Area.Center, drawFog)
}
