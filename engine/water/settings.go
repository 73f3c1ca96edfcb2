// Package water implements water in side view and in top view. A [Body] is in side view: a height field of coupled
// springs, with splashes, refraction and reflection. A [Lake] is in top view, with caustics and foam.
//
// Package light lights both. Use the package only on its engine's goroutine.
package water

import (
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/internal/validate"
)

// maxSpringCount is the limit on the springs of all of an engine's bodies.
const maxSpringCount = 1 << 22

// Settings describes a [Body]. Lengths are in world units. A zero field does not select a default: start from [Pond].
//
// The simulation takes 60 steps per second. A step updates each spring's velocity v and height x:
// v += −Stiffness·x − Damping·v, then x += v. Each of Passes then adds Spread times the difference in height to the
// velocities of the spring's left and right neighbors.
type Settings struct {
	// Position is the midpoint of the surface at rest.
	Position     engine.Vec
	Width, Depth float32
	// Spacing is the approximate distance between springs. It is adjusted so that there is a spring at each end.
	Spacing float32

	Stiffness, Damping float32
	// Spread is the coupling between adjacent springs, at most [Settings.MostSpread].
	Spread float32
	// Passes is the number of coupling iterations per step.
	Passes int

	// Motion is the velocity transfer: the fraction of an entering [Object]'s vertical velocity that is added to the
	// springs under it.
	Motion float32
	// Droplets scales the number of droplet particles that an entering object spawns.
	Droplets float32
	// Mass is the surface's mass per unit of width, for the momentum transfer from particles.
	Mass float32

	// BorderColor and BorderThickness describe an outline that is centered on the surface.
	BorderColor     engine.Color
	BorderThickness float32
	// Tint is mixed into the background by its alpha. Contrast then scales the difference from mid-gray.
	Tint     engine.Color
	Contrast float32
	// Murk is the absorption: the fraction of the light that is lost at the full Depth.
	Murk float32
	// Refraction is the maximum horizontal displacement of the background.
	Refraction float32
	// Reflection is the reflectance just below the surface, from 0 to 1.
	Reflection float32
	// Glint is the intensity of the specular highlights from lights.
	Glint float32
}

// Pond returns the settings of clear blue water. position is the midpoint of its surface.
func Pond(position engine.Vec, width, depth float32) Settings {
	return Settings{
		Position:        position,
		Width:           width,
		Depth:           depth,
		Spacing:         6,
		Stiffness:       0.015,
		Damping:         0.03,
		Spread:          0.05,
		Passes:          8,
		Motion:          0.6,
		Droplets:        1,
		Mass:            0.4,
		BorderColor:     engine.RGBA(0xd8f0ffd0),
		BorderThickness: 2,
		Tint:            engine.RGBA(0x1880b888),
		Contrast:        1.1,
		Murk:            0.6,
		Refraction:      5,
		Reflection:      0.4,
		Glint:           1,
	}
}

// MostSpread returns the maximum Spread at which the simulation is stable with the other settings. Above it, the
// amplitude of the shortest wave would grow with each step.
func (s Settings) MostSpread() float32 {
	return min((0.98*(4-2*s.Damping)-s.Stiffness)/(4*max(1-s.Damping, 1e-3)*float32(max(s.Passes, 1))), 1)
}

// Check returns an error that names the first invalid field. It needs no device.
func (s Settings) Check() error {
	const call = "water.Settings"
	err := validate.Check(call,
		validate.Position("Position", s.Position),
		validate.InRange("Width", s.Width, 0.01, 1e8),
		validate.InRange("Depth", s.Depth, 0.01, 1e8),
		validate.InRange("Spacing", s.Spacing, s.Width/(maxSpringCount-1), 1e8),
		validate.InRange("Stiffness", s.Stiffness, 1e-5, 1),
		validate.InRange("Damping", s.Damping, 0, 1),
		validate.IntInRange("Passes", s.Passes, 0, 1000),
		validate.InRange("Spread", s.Spread, 0, 1),
		validate.InRange("Motion", s.Motion, 0, 100),
		validate.InRange("Droplets", s.Droplets, 0, 100),
		validate.InRange("Mass", s.Mass, 1e-6, 1e9),
		validate.Color("BorderColor", s.BorderColor),
		validate.InRange("BorderThickness", s.BorderThickness, 0, 1e6),
		validate.Color("Tint", s.Tint),
		validate.InRange("Contrast", s.Contrast, 0, 10),
		validate.InRange("Murk", s.Murk, 0, 1),
		validate.InRange("Refraction", s.Refraction, 0, 1e3),
		validate.InRange("Reflection", s.Reflection, 0, 1),
		validate.InRange("Glint", s.Glint, 0, 100),
	)
	if err == nil && s.Spread > s.MostSpread() {
		err = validate.Check(call, validate.Violation("Spread",
			"is %v, expected at most %.4g for a stable simulation with %d passes", s.Spread, s.MostSpread(), s.Passes))
	}
	return err
}

func (s *Settings) springCount() int { return max(int(math.Round(float64(s.Width/s.Spacing))), 1) + 1 }

// bounds returns the rectangle of the water at rest.
func (s *Settings) bounds() engine.Bounds {
	return engine.Bounds{
		Min: s.Position.Sub(engine.V(s.Width/2, 0)),
		Max: s.Position.Add(engine.V(s.Width/2, s.Depth)),
	}
}
