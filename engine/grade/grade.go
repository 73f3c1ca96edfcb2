package grade

import (
	"cmp"
	"math"
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
	"github.com/brume-engine/brume/internal/validate"
)

// Draw grades everything drawn before it. To exclude an item, draw it later or in a higher layer.
func (l *LUT) Draw(f *engine.Frame) {
	queuePass(f, gradePass{from: l, to: l, strength: 1}, checkLUT("LUT.Draw", "the LUT", l))
}

// DrawQuantized is [LUT.Draw] with the result that a photo editor gives for 8-bit images.
// It quantizes its input to 8 bits, and does not dither.
func (l *LUT) DrawQuantized(f *engine.Frame) {
	pass := gradePass{from: l, to: l, strength: 1, isQuantized: true}
	queuePass(f, pass, checkLUT("LUT.DrawQuantized", "the LUT", l))
}

func checkLUT(call, field string, l *LUT) error {
	if l == nil {
		return validate.Check(call, validate.Violation(field, "is nil"))
	}
	return validate.Check(call, validate.Require(field, l.shaper.size+l.cube.size > 0, "is empty"))
}

// Key is a keyframe of a [Day]: the LUT at one hour.
type Key struct {
	Hour float32
	LUT  *LUT
}

// Day is a day-night cycle of LUTs. It is a value, drawn each frame. Start from [Temperate].
type Day struct {
	// Keys have distinct hours from 0 up to 24, in any order.
	Keys []Key
	// Hour is the time of day, which wraps at 24. The two keys around it are interpolated linearly.
	Hour float64
	// Lamps is an optional LUT that is blended in where non-ambient light reaches a lit layer.
	Lamps *LUT
	// LampLight is the brightness of that light at which Lamps applies fully.
	LampLight float32
	// Strength is the blend weight of the grade, from 0 (no effect) to 1.
	Strength float32
}

const dayCall = "Day.Draw"

// Check returns an error that names the first invalid field. It needs no device.
func (d *Day) Check() error {
	err := validate.Check(dayCall,
		validate.IntInRange("the number of Keys", len(d.Keys), 1, validate.MaxKeys),
		validate.Float64InRange("Hour", d.Hour, -1e12, 1e12),
		validate.InRange("Strength", d.Strength, 0, 1),
		validate.InRange("LampLight", d.LampLight, 0, 1e4),
	)
	if d.Lamps != nil {
		err = cmp.Or(err, checkLUT(dayCall, "Lamps", d.Lamps))
	}
	for i := 0; i < len(d.Keys) && err == nil; i++ {
		err = d.checkKey(i)
	}
	return err
}

func (d *Day) checkKey(index int) error {
	key := d.Keys[index]
	if !(key.Hour >= 0 && key.Hour < 24) {
		return validate.Check(dayCall, validate.Violation("Hour", "of a key is %v, expected 0 up to 24", key.Hour))
	}
	if slices.ContainsFunc(d.Keys[:index], func(other Key) bool { return other.Hour == key.Hour }) {
		violation := validate.Violation("Hour", "of two keys is %v, expected distinct hours", key.Hour)
		return validate.Check(dayCall, violation)
	}
	return checkLUT(dayCall, "a key's LUT", key.LUT)
}

// Draw grades everything drawn before it.
func (d Day) Draw(f *engine.Frame) {
	pass := gradePass{lamps: d.Lamps, lampLight: d.LampLight, strength: d.Strength}
	hoursSince, hoursUntil := math.Inf(1), math.Inf(1)
	for _, key := range d.Keys {
		elapsed := math.Mod(math.Mod(d.Hour-float64(key.Hour), 24)+24, 24)
		if elapsed < hoursSince {
			hoursSince = elapsed
			pass.from = key.LUT
		}
		if 24-elapsed < hoursUntil {
			hoursUntil = 24 - elapsed
			pass.to = key.LUT
		}
	}
	pass.toWeight = float32(hoursSince / (hoursSince + hoursUntil))
	queuePass(f, pass, d.Check())
}

// gradePass is a queued grade: an interpolation between two LUTs, with an optional LUT for lamps.
type gradePass struct {
	from, to, lamps               *LUT
	toWeight, lampLight, strength float32
	isQuantized                   bool
	cache                         *lutCache
}

// queuePass queues pass, or fails the frame if validationErr is not nil.
func queuePass(f *engine.Frame, pass gradePass, validationErr error) {
	if validationErr != nil {
		f.Engine().Fail(validationErr)
		return
	}
	if pass.strength > 0 {
		pass.cache = f.Engine().System(newLUTCache)
		f.DeferDither()
		engine.Queue(f, pass, engine.MaxCoordinate, drawPass)
	}
}

func drawPass(c *engine.Canvas, p *gradePass) {
	settings := shader.GradeSettings{
		Strength:         p.strength,
		Ambient:          c.ViewTextures.Ambient,
		InverseLampLight: 1 / max(p.lampLight, 1e-6),
	}
	isLit := c.ViewTextures.Light != (graph.Image{})
	shouldDither := c.ResumeDither()
	args := shader.GradeApply{HasLamps: isLit && p.lamps != nil, Quantized: p.isQuantized}
	args.Dithered = shouldDither && !p.isQuantized
	p.bindKeys(c, &args, &settings)
	unused := c.Texture(nil)
	args.ViewLight = unused
	args.ViewLightDirection = unused
	args.ViewFogClearMask = unused
	args.ViewVisibility = unused
	args.UnlitScene = unused
	args.LampTexels = args.Texels
	if args.HasLamps {
		args.LampTexels, settings.LampTable = p.cache.importLUT(c.Graph, p.lamps)
	}
	if args.HasLamps || isLit && args.Dithered {
		bindLight(c, &args, &settings)
	}
	args.GradeSettings = c.Graph.Upload(settings)
	args.HasShaper = settings.Table.ShaperSize+settings.NextTable.ShaperSize+settings.LampTable.ShaperSize > 0
	c.FilterPointwise("grade", args.Call())
}

// bindKeys binds the two LUTs around the hour. It pre-blends them into one cube if that is exact and the cube has
// fewer entries than the view has pixels.
func (p *gradePass) bindKeys(c *engine.Canvas, args *shader.GradeApply, settings *shader.GradeSettings) {
	args.Texels, settings.Table = p.cache.importLUT(c.Graph, p.from)
	args.NextTexels = args.Texels
	if p.from == p.to || p.toWeight == 0 {
		return
	}
	size := p.from.cube.size
	viewSize := c.Camera.Viewport.Size()
	canBlend := p.from.isUnitCube() && p.to.isUnitCube() && p.to.cube.size == size
	if canBlend && size*size*size < viewSize.X*viewSize.Y {
		args.Texels, settings.Table = p.declareBlend(c.Graph)
		return
	}
	args.NextTexels, settings.NextTable = p.cache.importLUT(c.Graph, p.to)
	args.HasNext = true
	settings.NextWeight = p.toWeight
}

// bindLight binds the light even if the grade's own layer is unlit, since the layers below decide what is lit.
func bindLight(c *engine.Canvas, args *shader.GradeApply, settings *shader.GradeSettings) {
	args.ViewLight = c.ViewTextures.Light
	args.HasLight = true
	unlit, matchesScene := c.UnlitScene()
	if unlit != (graph.Image{}) {
		args.UnlitScene = unlit
		args.HasUnlitScene = true
	}
	if matchesScene {
		settings.UnlitColorWeight = 1
	}
}

func (p *gradePass) declareBlend(g *graph.Graph) (graph.Buffer, shader.LutTable) {
	size := p.from.cube.size
	params := shader.GradeBlending{ToWeight: p.toWeight, Size: int32(size)}
	args := shader.GradeBlend{Blended: g.TempBuffer("blended LUT", entryBytes*size*size*size)}
	args.FromTexels, params.From = p.cache.importLUT(g, p.from)
	args.ToTexels, params.To = p.cache.importLUT(g, p.to)
	args.GradeBlending = g.Upload(params)
	g.Dispatch("grade.blend", args.Call(), size*size*size)
	return args.Blended, (&LUT{cube: newUnitTable(size)}).computeLayout()
}
