package particles

import (
	"image"
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/particleevent"
	"github.com/brume-engine/brume/engine/particles/internal/placement"
	"github.com/brume-engine/brume/engine/particles/internal/render"
	"github.com/brume-engine/brume/engine/particles/internal/spawn"
	"github.com/brume-engine/brume/engine/particles/internal/sph"
	"github.com/brume-engine/brume/engine/particles/internal/trail"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// This file converts the settings of an Emitter to the inputs of the internal packages.

// maxTrails is the largest Pool of an emitter with trails. The other half of the slots is for fading trails.
const maxTrails = trail.MaxSlotCount / 2

// getMaxCapacity returns the number of slots to which the pool of e may grow.
func getMaxCapacity(e *Emitter) int {
	if e.Trail > 0 {
		return trail.MaxSlotCount // a fading trail keeps its slot, and does not count toward Pool
	}
	return e.getMaxLiveCount()
}

// computeInitialCapacity returns Pool, or for a pool that can grow, the slots that the rate and the bursts need.
func computeInitialCapacity(e *Emitter) int {
	if e.Pool > 0 {
		return e.Pool
	}
	// Deaths are read back a few frames late, so the pool holds the spawns of slightly more than one lifetime.
	const latencySeconds, maxSeconds = 0.1, 10
	seconds := min(float64(e.Life[1]+e.Trail)+latencySeconds, maxSeconds)
	if e.Duration > 0 {
		seconds = min(seconds, e.Duration)
	}
	burstCount := 1.0
	if e.BurstEvery > 0 {
		burstCount = math.Ceil(seconds / e.BurstEvery)
	}
	return int(min(math.Ceil(e.Rate*seconds)+burstCount*float64(e.Burst), float64(getMaxCapacity(e))))
}

// toFloat returns the shaders' encoding of a boolean in a float.
func toFloat(value bool) float32 { return float32(graph.Bool(value)) }

// unpackOptional returns the range and 1, or zeros if r is nil.
func unpackOptional(r *Range) (value Range, isPresent float32) {
	if r == nil {
		return Range{}, 0
	}
	return *r, 1
}

func newPlacementSettings(e *Emitter) placement.Settings {
	return placement.Settings{
		Offset:        e.Position,
		IsLocal:       e.Space != World,
		IsStream:      e.Space == Stream,
		DefaultTarget: e.Target,
	}
}

func newSchedule(e *Emitter) spawn.Schedule {
	return spawn.Schedule{
		Rate:          e.Rate,
		BurstSize:     e.Burst,
		BurstInterval: e.BurstEvery,
		Delay:         e.Delay,
		Duration:      e.Duration,
	}
}

func newSpawnParams(e *Emitter, isIntegrated, needsPhysics bool) shader.ParticleSpawnParams {
	params := shader.ParticleSpawnParams{
		Shape:              shader.ShapeBox,
		Offset:             e.Position,
		Extent:             e.Extent,
		SpeedRange:         e.Speed,
		DirectionRange:     Range{e.Direction - e.Spread/2, e.Direction + e.Spread/2},
		Gravity:            e.Gravity,
		Drag:               e.Drag,
		IsOutward:          toFloat(e.Outward),
		AdvancesByAge:      toFloat(isIntegrated && !needsPhysics),
		IsAnalytic:         toFloat(!isIntegrated),
		UsesLowDiscrepancy: graph.Bool(e.isLiquid()),
		NewParticleBit:     graph.Bool(needsPhysics) * shader.NewParticleBit,
	}
	switch e.Shape {
	case Line:
		params.Shape = shader.ShapeLine
	case Circle:
		params.Shape = shader.ShapeRing
		params.Extent = Range{0, e.Radius}
	case Ring:
		params.Shape = shader.ShapeRing
		params.Extent = Range{e.Radius - e.Thickness/2, e.Radius + e.Thickness/2}
	case Point, Box:
	}
	return params
}

// shaderCollisionModes is 0 for Bounce, and for PassThrough, with which a liquid or a gas bounces too.
var shaderCollisionModes = [...]uint32{Stick: shader.CollisionStick, Die: shader.CollisionDie}

// newMaterialRow returns the fields of a physics row that depend only on e.
func newMaterialRow(e *Emitter) shader.ParticlePhysics {
	endSize, hasEndSize := unpackOptional(e.EndSize)
	row := shader.ParticlePhysics{
		CollisionMode:  shaderCollisionModes[e.Collision],
		Restitution:    e.Bounce,
		Friction:       e.Friction,
		RadiusRange:    engine.Vec(e.Size).Mul(e.CollisionRadius / 2),
		EndRadiusRange: engine.Vec(endSize).Mul(e.CollisionRadius / 2),
		HasEndSize:     hasEndSize,
	}
	switch e.Phase {
	case Liquid:
		row.Restitution = 0
		row.Viscosity = sph.ViscosityScale * e.Viscosity
	case Gas:
		row.Restitution = 1
		row.Friction = 0
		row.ThermalSpeed = e.Agitation
	case Dust:
	}
	return row
}

func newEventInfo(e *Emitter, system *System) particleevent.Emitter {
	return particleevent.Emitter{
		System:         system,
		Kind:           e.Kind,
		Mass:           e.Mass,
		Collides:       e.collides(),
		ReportTriggers: particleevent.Trigger(e.Report),
		DecalTrigger:   particleevent.Trigger(e.getDecalTrigger()),
		DecalColor:     e.Stain,
		DecalSize:      e.StainSize,
	}
}

func newCurveSettings(e *Emitter) render.CurveSettings {
	return render.CurveSettings{
		Color:         e.Color,
		SizeCurve:     e.SizeCurve,
		Premultiplied: e.Premultiplied,
		FadeIn:        e.FadeIn,
		FadeOut:       e.FadeOut,
	}
}

var shaderForms = [...]uint32{Square: shader.FormSquare, Disc: shader.FormDisc, Glow: shader.FormGlow}

func newStyle(e *Emitter, isIntegrated bool) render.Style {
	style := render.Style{
		Form:           shaderForms[e.Form],
		IsAlphaBlended: e.Blend == Alpha,
		IsSRGB:         e.BlendSpace == SRGB,
		InverseAlpha:   e.InverseAlpha,
		IsAnalytic:     !isIntegrated,
		Gravity:        e.Gravity,
		Drag:           e.Drag,
		Size:           e.Size,
		Intensity:      e.Intensity,
		Angle:          e.Angle,
		Spin:           e.Spin,
		SizeBounds:     e.getSizeBounds(),
		IsRotated:      e.Angle != Range{} || e.Spin != Range{} || e.EndAngle != nil || e.Align != AlignNone,
		Stretch:        e.Stretch,
		TypicalSpeed:   e.estimateSpeed(),
		Grid:           image.Pt(max(e.Columns, 1), max(e.Rows, 1)),
		Frames:         e.Frames,
		FrameRate:      e.FrameRate,
		Light:          e.Light,
		LightRadius:    e.LightRadius,
		Burn:           e.Burn,
	}
	if e.Lit {
		style.ViewTextures |= engine.LightTexture
	}
	if e.Clearable {
		style.ViewTextures |= engine.FogClearTexture
	}
	if e.getVariationFlags() != 0 {
		style.Variation = newVariation(e, isIntegrated)
	}
	if e.isLiquid() {
		style.IsLiquid = true
		style.BodyColor = e.Color.At(0).Linear()
		style.FoamColor = e.Foam.Linear()
	}
	return style
}

func newVariation(e *Emitter, isIntegrated bool) *render.Variation {
	params := shader.ParticleQuadParams{
		ColorJitter:         e.ColorJitter,
		EndColorJitter:      e.EndColorJitter,
		IsPremultiplied:     toFloat(e.Premultiplied),
		FadeFractions:       engine.V(e.FadeIn, e.FadeOut),
		OrbitRadiusRange:    e.OrbitRadius,
		OrbitAngleRange:     e.OrbitAngle,
		IsAligned:           toFloat(e.Align != AlignNone),
		FlipsNegativeSpeed:  toFloat(e.Align == AlignVelocity),
		SpawnSpeedRange:     e.Speed,
		IsOutward:           toFloat(e.Outward),
		StoresSpawnVelocity: toFloat(!isIntegrated && e.Inherit == 0),
	}
	params.EndSizeRange, params.HasEndSize = unpackOptional(e.EndSize)
	params.EndAngleRange, params.HasEndAngle = unpackOptional(e.EndAngle)
	params.OrbitEndRadiusRange, params.HasOrbitEndRadius = unpackOptional(e.OrbitEndRadius)
	return &render.Variation{
		Flags:      e.getVariationFlags(),
		Params:     params,
		OrbitSpeed: e.OrbitSpeed,
		Direction:  e.Direction,
		Spread:     e.Spread,
	}
}
