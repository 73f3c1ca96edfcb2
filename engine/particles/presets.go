package particles

import (
	"embed"

	"github.com/brume-engine/brume/engine"
)

// Plain returns the default emitter, which each [[emitter]] of an effect file starts from. Its particles are
// stationary white squares of 4 units, with a lifetime of one second and additive blending.
func Plain() Emitter {
	return Emitter{
		Life:        Exactly(1),
		On:          Death,
		Count:       1,
		Chance:      1,
		EddySize:    80,
		EddyRate:    0.25,
		Mass:        1,
		Bounce:      0.5,
		Friction:    0.1,
		Agitation:   60,
		Viscosity:   0.05,
		Depth:       300,
		StainSize:   Exactly(8),
		Size:        Exactly(4),
		Intensity:   Exactly(1),
		Foam:        engine.White,
		LightRadius: 240,
		Burn:        2.5,
	}
}

//go:embed presets
var presetFiles embed.FS

// loadPreset returns the effect in presets/name.toml, without its preview scenery.
func loadPreset(name string) Effect {
	effect, _ := Load(presetFiles, "presets/"+name+".toml") // the file is embedded, and a test loads it
	effect.Solids = nil
	return effect
}

// Fire returns a campfire about 150 units tall that emits light. Its emitters are "smoke", "flames" and "sparks".
// The flames have the kind "fire".
func Fire() Effect { return loadPreset("fire") }

// Water returns a faucet that pours up to 4,000 particles of a liquid with the kind "water".
func Water() Effect { return loadPreset("water") }

// Steam returns a vent of a gas with the kind "steam".
func Steam() Effect { return loadPreset("steam") }

// Smoke returns a dark, lit plume of smoke, which lanterns clear.
func Smoke() Effect { return loadPreset("smoke") }

// Sparks returns a shower of bouncing sparks, as from a grinder.
func Sparks() Effect { return loadPreset("sparks") }

// Blood returns one spurt, which leaves decals on the solids that it hits. It is a one-shot effect for [Play].
func Blood() Effect { return loadPreset("blood") }

// Rain returns rain that spawns along a line 1,600 units long, 420 units above the system, and splashes on solids.
// Its emitters are "rain", which has the kind "rain", and "splash".
func Rain() Effect { return loadPreset("rain") }

// Snow returns snow that spawns where [Rain] does, and settles on solids.
func Snow() Effect { return loadPreset("snow") }

// Explosion returns a flash, a fireball, smoke and debris, with an impulse that pushes other particles away.
// It is a one-shot effect for [Play].
func Explosion() Effect { return loadPreset("explosion") }
