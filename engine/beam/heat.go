package beam

import (
	"fmt"
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/burn"
	"github.com/brume-engine/brume/engine/internal/solidworld"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/validate"
)

// Material holds the thermal settings of a solid. Zero fields have no defaults: start from [Iron] or [Wood].
type Material struct {
	// Threshold is the absorbed power above which the solid heats up. At or below it, the solid cools.
	Threshold float32
	// Warming is the time in seconds from temperature 0 to 1, when the absorbed power exceeds Threshold by 1.
	Warming float32
	// Cooling is the time in seconds from temperature 1 to 0.
	Cooling float32

	// Emits is the solid's own laser, in its local space. The zero value is no laser.
	Emits Laser
	// EmitsAt is the temperature above which Emits is on.
	EmitsAt float32
	// Flash is the time in seconds for which Emits is on after [Heat.Strike].
	Flash float32

	// Burns is the burn duration: the seconds from ignition until the solid has burned away. At 0, it never ignites.
	Burns float32
	// CatchesAt is the ignition temperature.
	CatchesAt float32
}

// Iron heats up under a power above 0.6, and when hot emits a white beam along its local x axis.
func Iron() Material {
	return Material{Threshold: 0.6, Warming: 0.6, Cooling: 4, Emits: White(engine.Vec{}, 0), EmitsAt: 0.8, Flash: 1}
}

// Wood burns away under a power above 0.3.
func Wood() Material {
	wood := Iron()
	wood.Threshold = 0.3
	wood.Emits.Power = 0
	wood.Burns = 2.5
	wood.CatchesAt = 0.35
	return wood
}

// Heat simulates the temperature of a solid under beams, until the Heat or the solid is closed.
// It closes the solid when that has burned away.
type Heat struct {
	// Material can be changed at any time.
	Material
	// Temperature ranges from 0 (cold) through dull red to 1 (white hot).
	Temperature float32
	// Fire draws the burning sprites. Its settings can be changed.
	Fire *burn.Fire

	solid            *solid.Solid
	source           *Source // for Emits; nil after Close
	burnProgress     float32 // from 0 to 1
	flashSecondsLeft float32
}

// NewHeat makes beams heat s, which must be in the world of e.
func NewHeat(e *engine.Engine, s *solid.Solid, material Material) *Heat {
	system := e.System(newHeatSystem)
	h := &Heat{Material: material, Fire: burn.New(e), solid: s}
	err := checkSolid(system.tracer.world, s)
	if err == nil {
		err = h.check()
	}
	if err != nil {
		system.tracer.fail(err)
		return h
	}
	h.source = system.tracer.Add(newDisabledLaser())
	system.heats = append(system.heats, h)
	return h
}

func checkSolid(world *solidworld.World, s *solid.Solid) error {
	if s == nil {
		return validate.Check("NewHeat", validate.Violation("the solid", "is nil"))
	}
	isInWorld := world.HasBody(solidworld.BodyOf(s))
	return validate.Check("NewHeat", validate.Require("the solid", isInWorld, "is not in this engine's world"))
}

// newDisabledLaser returns a valid laser of power 0.
func newDisabledLaser() Laser { return Laser{Rays: 1} }

func (h *Heat) check() error {
	if h.Emits != (Laser{}) {
		if err := h.Emits.check(); err != nil {
			return fmt.Errorf("beam.Heat: Emits: %w", err)
		}
	}
	return validate.Check("beam.Heat",
		validate.InRange("Threshold", h.Threshold, 0, 1e9),
		validate.InRange("Warming", h.Warming, 1e-3, 1e6),
		validate.InRange("Cooling", h.Cooling, 1e-3, 1e6),
		validate.InRange("EmitsAt", h.EmitsAt, 0, 1e9),
		validate.InRange("Flash", h.Flash, 0, 1e6),
		validate.InRange("Burns", h.Burns, 0, 1e6),
		validate.InRange("CatchesAt", h.CatchesAt, 0, 1),
		validate.InRange("Temperature", h.Temperature, 0, 1))
}

// Strike turns on [Material.Emits] for [Material.Flash] seconds, at any temperature.
func (h *Heat) Strike() { h.flashSecondsLeft = h.Flash }

// BurnedAway reports whether the solid has burned completely.
func (h *Heat) BurnedAway() bool { return h.burnProgress >= 1 }

// Close ends the simulation, and sets Temperature to 0. It can be called more than once.
func (h *Heat) Close() {
	if h.source != nil {
		h.source.Close()
		h.source = nil
		h.Temperature = 0
	}
}

func (h *Heat) step(absorbedPower, seconds float32) {
	if excess := absorbedPower - h.Threshold; excess > 0 {
		h.Temperature = min(h.Temperature+excess*seconds/h.Warming, 1)
	} else {
		h.Temperature = max(h.Temperature-seconds/h.Cooling, 0)
	}
	isIgnited := h.burnProgress > 0 || h.Temperature > 0 && h.Temperature >= h.CatchesAt
	if h.Burns > 0 && isIgnited {
		h.burnProgress = min(h.burnProgress+seconds/h.Burns, 1)
		h.Fire.SetProgress(h.burnProgress)
		if h.BurnedAway() {
			h.solid.Close()
		}
	}
	h.source.Laser = h.computeLaser()
	h.flashSecondsLeft = max(h.flashSecondsLeft-seconds, 0)
}

// computeLaser returns Emits in world space while it is on.
func (h *Heat) computeLaser() Laser {
	isOn := h.Temperature > h.EmitsAt || h.flashSecondsLeft > 0
	if !isOn || h.Emits == (Laser{}) {
		return newDisabledLaser()
	}
	laser := h.Emits
	laser.Position = h.solid.Position().Add(engine.Rotate(laser.Position, h.solid.Angle()))
	laser.Direction += h.solid.Angle()
	laser.Inside = h.solid
	return laser
}

// incandescence maps a temperature to the color of its glow.
var incandescence = engine.Gradient{
	{At: 0, Value: engine.RGBA(0x60000000)},
	{At: 0.3, Value: engine.RGB(0x981008)},
	{At: 0.55, Value: engine.RGB(0xf85810)},
	{At: 0.8, Value: engine.Color{R: 1.2, G: 0.85, B: 0.35, A: 1}},
	{At: 1, Value: engine.Color{R: 1.5, G: 1.35, B: 1.15, A: 1}},
}

// Draw draws sprites as they burn, and then the solid's glow. In a view that has other lights, it also adds a light.
func (h *Heat) Draw(f *engine.Frame, sprites ...engine.Sprite) {
	const maxLightRange = 190 // beyond the solid's bounding circle, at temperature 1
	if h.Fire != nil {
		h.Fire.Draw(f, sprites...)
	}
	glow := incandescence.At(h.Temperature)
	glow.A *= max(1-4*h.burnProgress, 0)
	isGlowing := h.source != nil && h.Temperature > 0 && glow.A > 0
	if !isGlowing {
		return
	}
	h.solid.Draw(f, engine.Paint{Color: glow, Blend: engine.Add, Emissive: true})
	bounds := h.solid.Bounds()
	radius := min(bounds.Size().Len()/2+maxLightRange*h.Temperature, engine.MaxCoordinate)
	pointLight := light.Lamp(bounds.Min.Add(bounds.Max).Mul(0.5), radius)
	pointLight.Color = glow
	pointLight.NoShadows = true // it is inside the solid
	pointLight.DrawIfLit(f)
}

// heatSystem steps all of an engine's Heat objects.
type heatSystem struct {
	tracer        *Tracer
	heats         []*Heat
	absorbedPower map[*solid.Solid]float32 // scratch memory of Step
}

func newHeatSystem(e *engine.Engine) *heatSystem {
	return &heatSystem{tracer: Of(e), absorbedPower: map[*solid.Solid]float32{}}
}

func (s *heatSystem) Step(_ *graph.Graph, seconds float64) {
	for _, h := range s.heats {
		if h.solid.Closed() {
			h.Close()
		}
	}
	s.heats = slices.DeleteFunc(s.heats, func(h *Heat) bool { return h.source == nil })
	if len(s.heats) == 0 {
		return
	}
	clear(s.absorbedPower)
	for _, hit := range s.tracer.Hits() {
		if hit.Source.Inside != hit.Solid { // a solid's own beam does not heat it
			s.absorbedPower[hit.Solid] += hit.Absorbed
		}
	}
	for _, h := range s.heats {
		if err := h.check(); err != nil {
			s.tracer.fail(err)
			continue
		}
		h.step(s.absorbedPower[h.solid], float32(seconds))
	}
}

func (*heatSystem) Close() {}
