// Package render draws particles: as quads, as compute splats, as trails, or as the surface of a liquid.
// It also turns the particles that emit light into point lights.
package render

import (
	"cmp"
	"image"
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/particles/internal/placement"
	"github.com/brume-engine/brume/engine/particles/internal/pool"
	"github.com/brume-engine/brume/engine/particles/internal/timing"
	"github.com/brume-engine/brume/engine/particles/internal/trail"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// Style is the constant appearance of an emitter's particles. A [2]float32 is the minimum and the maximum of a
// per-particle random value. Fields without a comment are as in particles.Emitter.
type Style struct {
	// Form is a shader.Form constant. A texture overrides it.
	Form uint32
	// IsAlphaBlended is false for additive blending. IsSRGB blends in sRGB instead of linear RGB.
	IsAlphaBlended, IsSRGB bool
	InverseAlpha           bool
	// ViewTextures selects the view's textures that shade the particles.
	ViewTextures engine.ViewTextureMask

	// IsAnalytic is true if a particle's position is a closed form of its age, Gravity and Drag.
	IsAnalytic bool
	Gravity    engine.Vec
	Drag       float32

	Size, Intensity, Angle, Spin [2]float32
	// SizeBounds covers both Size and the end size.
	SizeBounds [2]float32
	// IsRotated is false if every particle's angle is always 0.
	IsRotated bool
	Stretch   float32
	// TypicalSpeed estimates the cost of stretched particles, and affects no result.
	TypicalSpeed float32

	// Grid is the number of columns and rows of flipbook frames. Both are at least 1.
	Grid      image.Point
	Frames    int
	FrameRate float32

	// Variation is nil unless the particles need shaders/particles/variation.glsl.
	Variation *Variation

	// IsLiquid draws the particles as one surface, with the following linear colors.
	IsLiquid             bool
	BodyColor, FoamColor [4]float32

	Light, LightRadius, Burn float32
}

// Variation is the per-particle variation beyond the ranges of a [Style].
type Variation struct {
	// Flags is a set of shader.Vary flags.
	Flags uint32
	// Params has the fields that depend on neither the view, the pose nor the clock. Its sizes are in world units.
	Params            shader.ParticleQuadParams
	OrbitSpeed        [2]float32
	Direction, Spread float32
}

// Emitter is all that rendering reads of one emitter.
type Emitter struct {
	Style
	Name    string // for errors
	Curve   *Curve
	Texture *Texture // may be nil

	// The simulation updates these.
	Pool      *pool.Pool
	Clock     *timing.Clock
	Transform *placement.Transform
	Trails    *trail.Buffer // may be nil

	lights []light.Point // in particle space
}

// ClearLights removes the emitter's lights until the next [LightClusterer.Update].
func (e *Emitter) ClearLights() { e.lights = e.lights[:0] }

func (e *Emitter) submitLights(f *engine.Frame) {
	for _, point := range e.lights {
		if e.Transform.IsLocal {
			point.Position = e.Transform.Pose.ToWorld(point.Position)
		}
		point.DrawIfLit(f)
	}
}

func (e *Emitter) getForm() uint32 {
	if e.Texture != nil {
		return shader.FormTexture
	}
	return e.Form
}

func (e *Emitter) getImage() *engine.Image {
	if e.Texture == nil {
		return nil
	}
	return e.Texture.image
}

func (e *Emitter) getVariationFlags() uint32 {
	if e.Variation == nil {
		return 0
	}
	return e.Variation.Flags
}

func (e *Emitter) isFlipbook() bool { return e.Grid != image.Pt(1, 1) }

// isSimpleQuad reports whether a particle is neither a flipbook frame nor stretched.
func (e *Emitter) isSimpleQuad() bool { return !e.isFlipbook() && e.Stretch == 0 }

// getFrameTexels returns the size of one flipbook frame, which may be fractional.
func (e *Emitter) getFrameTexels() engine.Vec {
	size, grid := toVec(e.Texture.size), toVec(e.Grid)
	return engine.V(size[0]/grid[0], size[1]/grid[1])
}

func (e *Emitter) getFrameLayout() frameLayout {
	return frameLayout{textureSize: e.Texture.size, grid: e.Grid, isSRGB: e.IsSRGB}
}

// getPeakLight returns the highest linear color channel that a particle can have.
func (e *Emitter) getPeakLight() float32 { return e.Curve.peakLight * e.Intensity[1] }

// getMaxPointSize returns the size, in pixels, up to which a particle has no visible shape or angle. Such a particle
// is drawn as a point sprite: a square of whole pixels.
func (e *Emitter) getMaxPointSize() float32 {
	switch {
	case e.Texture != nil:
		return 1
	case e.Form == shader.FormSquare && !e.IsRotated:
		return shader.SplatMargin + 1
	}
	return 2
}

// computePixelSizes returns the minimum and the maximum size of a particle in a view.
func (e *Emitter) computePixelSizes(camera engine.Camera) (minSize, maxSize float32) {
	scale := camera.PixelsPerUnit()
	return e.SizeBounds[0] * e.Curve.minSize * scale, e.SizeBounds[1] * e.Curve.maxSize * scale
}

// toSpinPerTick converts radians per second to the shaders' unit: 2⁻³² turns per tick.
func (e *Emitter) toSpinPerTick(spin [2]float32) [2]float32 {
	return scaleRange(spin, float32(e.Clock.TickSeconds()*(1<<32)/(2*math.Pi)))
}

func scaleRange(r [2]float32, factor float32) [2]float32 { return engine.Vec(r).Mul(factor) }

// newRenderParams returns the parameters that transform the particles to the pixels of a view.
func (e *Emitter) newRenderParams(camera engine.Camera) shader.ParticleRenderParams {
	scale, pose := camera.PixelsPerUnit(), e.Transform.Pose
	params := shader.ParticleRenderParams{
		Clock:           e.Clock.Params(),
		Origin:          camera.Center,
		OriginPixel:     toVec(camera.Viewport.Size()).Mul(0.5),
		XAxis:           engine.UnitVector(-camera.Angle).Mul(scale),
		Gravity:         e.Gravity,
		Drag:            e.Drag,
		IsAnalytic:      float32(graph.Bool(e.IsAnalytic)),
		SizeRange:       scaleRange(e.Size, scale),
		IntensityRange:  e.Intensity,
		AngleRange:      e.Angle,
		SpinRange:       e.toSpinPerTick(e.Spin),
		Aspect:          engine.V(1, 1),
		TextureSide:     1,
		MaxPointSize:    e.getMaxPointSize(),
		FirstCurveTexel: e.Curve.FirstTexel(),
	}
	if e.Transform.IsLocal {
		params.Origin = engine.Vec{}
		params.OriginPixel = camera.ToPixels(pose.Position)
		params.XAxis = engine.UnitVector(pose.Angle - camera.Angle).Mul(scale)
	}
	if e.Transform.IsStream {
		params.StreamTravel = engine.Rotate(e.Transform.StreamTravel(), pose.Angle-camera.Angle).Mul(scale)
		params.IsStream = 1
	}
	if e.Texture != nil {
		frameTexels := e.getFrameTexels()
		params.TextureSide = max(frameTexels[0], frameTexels[1])
		params.Aspect = frameTexels.Mul(1 / params.TextureSide)
	}
	return params
}

// NewIdentityParams returns render parameters that leave positions in particle space, for the shaders that evaluate
// particles without drawing them.
func (e *Emitter) NewIdentityParams() shader.ParticleRenderParams {
	params := e.newRenderParams(engine.Camera{Zoom: 1, Scale: 1})
	params.OriginPixel = engine.Vec{}
	params.XAxis = engine.V(1, 0)
	params.StreamTravel = e.Transform.StreamTravel()
	return params
}

func (e *Emitter) newQuadParams(pixelsPerUnit float32) (params shader.ParticleQuadParams) {
	if v := e.Variation; v != nil {
		direction := v.Direction
		if !e.Transform.IsLocal {
			direction += e.Transform.Pose.Angle
		}
		params = v.Params
		params.EndSizeRange = scaleRange(params.EndSizeRange, pixelsPerUnit)
		params.OrbitSpinRange = e.toSpinPerTick(v.OrbitSpeed)
		params.SpawnDirectionRange = [2]float32{direction - v.Spread/2, direction + v.Spread/2}
	}
	params.StretchSeconds = e.Stretch
	params.TickSeconds = float32(e.Clock.TickSeconds())
	if e.isFlipbook() {
		layout, grid := e.getFrameLayout(), toVec(e.Grid)
		params.FrameTexels = toVec(layout.getFrameSize(0))
		params.LevelStride = toVec(layout.getLevelStride())
		params.LastLevel = float32(layout.getLastLevel())
		params.ColumnCount = grid[0]
		params.FrameCount = cmp.Or(float32(e.Frames), grid[0]*grid[1])
		params.FrameRate = e.FrameRate
	}
	return params
}
