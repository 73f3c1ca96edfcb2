// Package burn draws burning sprites: flames cover them, they char, and they dissolve along an emissive edge.
// Nearly all of the effect is one sprite shader, so thousands of sprites can burn.
//
// Use a fire on its engine's goroutine.
package burn

import (
	"cmp"
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/internal/validate"
)

// Stage is the progress of each part of the effect, from 0 to 1. An extinguished house has Char and no Flame.
type Stage struct{ Flame, Char, Dissolve float32 }

// At returns the stage at an overall progress from 0 (unchanged) to 1 (fully dissolved).
func At(progress float32) Stage {
	ramp := func(start, end float32) float32 { return min(max((progress-start)/(end-start), 0), 1) }
	return Stage{Flame: ramp(0, 0.35), Char: ramp(0.1, 0.65), Dissolve: ramp(0.5, 1)}
}

// Look is a fire's rendering style. Zero fields have no implicit defaults: start from [Timber].
// Fires with equal styles are batched into one draw call.
type Look struct {
	// Flames holds the colors from a flame's edge to its core.
	Flames [3]engine.Color
	// Height is the flames' height above the outline, as a fraction of the sprites' size.
	Height float32
	// Grain is the noise frequency: the approximate number of flames across the sprites.
	Grain float32
	// Speed is the number of flames that rise past a point each second.
	Speed     float32
	CharColor engine.Color
	// EdgeColor is the color of the emissive edge of the dissolve.
	EdgeColor engine.Color
	// Edge is the width of that edge, as a fraction of the range of Dissolve.
	Edge float32
	// Pattern is an optional tileable dissolve texture, which replaces the noise. The lowest red values burn first.
	Pattern *engine.Image
	// Particles multiplies the spawn rate of smoke, sparks and flames.
	Particles float32
	// Light multiplies the fire's flickering light, which applies only in a view that has other lights.
	Light float32
}

// Timber returns the style of burning wood.
func Timber() Look {
	return Look{
		Flames: [...]engine.Color{
			{R: 0.95, G: 0.2, B: 0.02, A: 0.7},
			{R: 1.25, G: 0.6, B: 0.08, A: 0.9},
			{R: 1.5, G: 1.15, B: 0.5, A: 1},
		},
		Height:    0.42,
		Grain:     5,
		Speed:     2.2,
		CharColor: engine.RGB(0x2c2420),
		EdgeColor: engine.Color{R: 2.2, G: 0.95, B: 0.2, A: 1},
		Edge:      0.1,
		Particles: 1,
		Light:     1,
	}
}

// Check returns an error that names the first invalid field. It needs no device.
func (l *Look) Check() error {
	return validate.Check("burn.Look",
		validate.Color("Flames", l.Flames[0]),
		validate.Color("Flames", l.Flames[1]),
		validate.Color("Flames", l.Flames[2]),
		validate.InRange("Height", l.Height, 0, 4),
		validate.InRange("Grain", l.Grain, 0.1, 100),
		validate.InRange("Speed", l.Speed, 0, 100),
		validate.Color("CharColor", l.CharColor),
		validate.Color("EdgeColor", l.EdgeColor),
		validate.InRange("Edge", l.Edge, 0.001, 1),
		validate.InRange("Particles", l.Particles, 0, 100),
		validate.InRange("Light", l.Light, 0, 100),
	)
}

// Fire is the state of one burning object. It owns no GPU resources, and needs no Close.
type Fire struct {
	// Stage and Look can be changed at any time. They start as zero and as [Timber].
	Stage
	Look
	// Seed selects the ignition point and the noise. Each new fire has a different one.
	Seed uint32

	system           *fireSystem
	lastEmitFrame    int
	spawnAccumulator float32 // the fraction of a particle that is carried to the next frame
}

// New returns a fire with a progress of 0.
func New(e *engine.Engine) *Fire {
	system := e.System(newFireSystem)
	return &Fire{
		Look:             Timber(),
		Seed:             system.random.Uint32(),
		system:           system,
		spawnAccumulator: system.random.Float32(),
	}
}

// SetProgress sets the fire's Stage to [At](progress).
func (b *Fire) SetProgress(progress float32) { b.Stage = At(progress) }

// burnRegion is the combined geometry of the sprites of one [Fire.Draw].
type burnRegion struct {
	bounds        engine.Bounds
	size          float32 // the geometric mean of the width and the height
	ignitionPoint engine.Vec
	maxDistance   float32 // from ignitionPoint to the farthest corner
}

func (b *Fire) computeRegion(sprites []engine.Sprite) burnRegion {
	bounds := sprites[0].Bounds()
	for i := 1; i < len(sprites); i++ {
		bounds = bounds.Union(sprites[i].Bounds())
	}
	extent := bounds.Size()
	hash := b.Seed * 0x9e3779b1
	u := 0.25 + float32(hash>>24)/512
	v := 0.3 + float32(hash>>16&0xff)/512
	return burnRegion{
		bounds:        bounds,
		size:          float32(math.Sqrt(float64(extent[0] * extent[1]))),
		ignitionPoint: bounds.Min.Add(engine.V(u*extent[0], v*extent[1])),
		maxDistance:   engine.V(max(u, 1-u)*extent[0], max(v, 1-v)*extent[1]).Len(),
	}
}

func (b *Fire) checkDraw(f *engine.Frame) error {
	return cmp.Or(b.Check(), validate.Check("Fire.Draw",
		validate.InRange("Flame", b.Flame, 0, 1),
		validate.InRange("Char", b.Char, 0, 1),
		validate.InRange("Dissolve", b.Dissolve, 0, 1),
		validate.Require("the fire", b.system != nil, "was not created by burn.New"),
		validate.Require("the fire", b.system == nil || b.system.engine == f.Engine(), "belongs to another engine"),
		validate.NoError("Pattern:", f.CheckTexture(b.Pattern)),
	))
}

// Draw draws sprites as one burning object in the frame's current layer. Call it instead of the sprites' own Draw.
// The fire's particles are drawn over everything else in that layer.
func (b *Fire) Draw(f *engine.Frame, sprites ...engine.Sprite) {
	if err := b.checkDraw(f); err != nil {
		f.Engine().Fail(err)
		return
	}
	if b.Dissolve == 1 || len(sprites) == 0 {
		return
	}
	region := b.computeRegion(sprites)
	hasValidSize := region.size > 1e-3 && region.size < engine.MaxCoordinate
	if b.Stage == (Stage{}) || !hasValidSize { // Sprite.Draw reports any invalid sprite
		for i := range sprites {
			sprites[i].Draw(f)
		}
		return
	}
	b.drawSprites(f, sprites, &region)
	if strength := b.Flame * min(3*(1-b.Dissolve), 1); strength > 0 {
		b.emitParticles(f, sprites, &region, strength)
		b.drawLight(f, &region, strength)
	}
}

// drawSprites sets the values that shaders/burn/sprite.frag documents.
func (b *Fire) drawSprites(f *engine.Frame, sprites []engine.Sprite, region *burnRegion) {
	size := region.size
	height := b.Height * b.Flame
	dissolved := (1+b.Edge)*b.Dissolve - b.Edge
	top := (region.bounds.Min[1] - region.ignitionPoint[1]) / size

	shading := engine.Shading{Shader: b.system.getShader(&b.Look, f.Time())}
	shading.Reach.Min[1] = -height * size
	shading.Values[1] = [4]float32{b.Flame, b.Char, dissolved, float32(b.Seed * 0x85ebca6b >> 8)}
	shading.Values[2] = [4]float32{size / region.maxDistance, min(4*b.Flame, 1), top, 1 / max(height, 1e-6)}
	for i := range sprites {
		offset := sprites[i].Position.Sub(region.ignitionPoint).Mul(1 / size)
		shading.Values[0] = [4]float32{offset[0], offset[1], 1 / size, height * size}
		sprites[i].DrawWith(f, &shading)
	}
}

func (b *Fire) drawLight(f *engine.Frame, region *burnRegion, strength float32) {
	center := region.bounds.Min.Add(region.bounds.Max).Mul(0.5)
	lamp := light.Lamp(center, min(region.size*(1+1.6*strength), engine.MaxCoordinate))
	lamp.Color = b.Flames[1].Lerp(b.Flames[2], 0.15)
	lamp.Intensity = 0.9 * strength * b.Light
	lamp.Flicker = 0.35
	lamp.Burn = 2.5
	lamp.Seed = b.Seed >> 16
	// If the burning object is also a solid, it would occlude all of its own light.
	lamp.NoShadows = solid.Of(f.Engine()).At(center, solid.Light) != nil
	hasValidCenter := validate.Check("", validate.Position("center", center)) == nil
	if b.Light > 0 && hasValidCenter {
		lamp.DrawIfLit(f)
	}
}
