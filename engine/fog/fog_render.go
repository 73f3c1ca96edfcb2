package fog

import (
	"image"
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/lattice"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

const (
	// texelsPerCell is the resolution of the noise texture, per lattice cell of the finest octave. It can be this low
	// because that octave has a small amplitude: 1/16 with four octaves.
	texelsPerCell = 1.25
	// maxPixelsPerTexel bounds the magnification of the noise texture. Beyond it, bilinear filtering shows its grid.
	maxPixelsPerTexel = 6.5
	// minPixelAreaPerTexel is the texel area, in pixels, below which a noise texture saves no time.
	minPixelAreaPerTexel = 3
)

// queuedFog is a Fog in a frame's draw queue.
type queuedFog struct {
	Fog
	time      float64
	noiseSeed uint32
}

// noiseSampling describes where a view evaluates the noise.
type noiseSampling struct {
	anchor       engine.Vec  // the origin of the shaders' positions, and the position of the first texel
	texelSpacing engine.Vec  // in world units
	textureSize  image.Point // zero if the noise is evaluated at every pixel
	octaveCount  int         // excludes the octaves that are finer than a pixel
}

// opacityGain returns the slope of the opacity as a function of the noise.
func (fog *Fog) opacityGain() float32 { return fog.Density / (1 - fog.Gaps) }

// planSampling chooses a lattice that is fixed to the world, and that resolves the finest visible octave.
func (fog *Fog) planSampling(c *engine.Canvas) noiseSampling {
	sampling := noiseSampling{anchor: c.Camera.Center, octaveCount: fog.Octaves}
	unitsPerPixel := c.UnitsPerPixel()
	maxFrequency := max(fog.ScaleA, fog.ScaleB, 1e-6) * float32(int(1)<<(fog.Octaves-1))
	finestCell := fog.Size.Mul(1 / maxFrequency)
	for sampling.octaveCount > 0 && min(finestCell[0], finestCell[1]) < unitsPerPixel {
		finestCell = finestCell.Mul(2)
		sampling.octaveCount--
	}

	// The gain amplifies the interpolation error, which grows with the square of the spacing.
	oversampling := float32(math.Sqrt(float64(max(fog.opacityGain(), 1))))
	for axis := range 2 {
		spacing := finestCell[axis] / texelsPerCell / oversampling
		for spacing > maxPixelsPerTexel*unitsPerPixel {
			spacing /= 2 // unlike continuous scaling, this keeps the texels in position as the camera zooms
		}
		sampling.texelSpacing[axis] = spacing
	}
	texelArea := sampling.texelSpacing[0] * sampling.texelSpacing[1]
	if c.Frame().Engine().Options().Reference || texelArea < minPixelAreaPerTexel*unitsPerPixel*unitsPerPixel {
		return sampling
	}

	view := c.Camera.Bounds()
	var size [2]int
	for axis := range 2 {
		spacing := float64(sampling.texelSpacing[axis])
		sampling.anchor[axis] = float32(math.Floor(float64(view.Min[axis])/spacing) * spacing)
		// The size is quantized and independent of the camera's position, so that panning reuses one pooled image.
		const sizeStep, margin = 16, 3
		size[axis] = int(float64(view.Max[axis]-view.Min[axis])/spacing)/sizeStep*sizeStep + sizeStep + margin
	}
	sampling.textureSize = image.Pt(size[0], size[1])
	return sampling
}

// toLattice converts point to the lattice of a noise with scale cells per Size, translated by phase cells.
// frequency is in cells per world unit.
func (fog *queuedFog) toLattice(
	point engine.Vec, scale float32, phase float64,
) (cell [2]int32, offset, frequency engine.Vec) {
	for axis := range 2 {
		frequency[axis] = scale / fog.Size[axis]
		advected := float64(point[axis]) - float64(fog.Offset[axis]) - float64(fog.Wind[axis])*fog.time
		cell[axis], offset[axis] = lattice.SplitCoord(advected*float64(scale)/float64(fog.Size[axis]) + phase)
	}
	return cell, offset, frequency
}

func (fog *queuedFog) newNoiseParams(sampling noiseSampling) shader.FogNoiseParams {
	params := shader.FogNoiseParams{
		TexelSpacing:     sampling.texelSpacing,
		Seed:             fog.noiseSeed,
		CulledOctaveMean: (1/float32(int(1)<<sampling.octaveCount) - 1/float32(int(1)<<fog.Octaves)) / 2,
	}
	phase := fog.time * float64(fog.Speed)
	params.CellA, params.OffsetA, params.FrequencyA = fog.toLattice(sampling.anchor, fog.ScaleA, phase)
	params.CellB, params.OffsetB, params.FrequencyB = fog.toLattice(sampling.anchor, fog.ScaleB, 0)
	return params
}

func drawFog(c *engine.Canvas, fog *queuedFog) {
	halfSize := fog.Area.Size.Mul(0.5)
	hasArea := halfSize != engine.Vec{}
	areaBounds := engine.Bounds{Min: fog.Area.Center.Sub(halfSize), Max: fog.Area.Center.Add(halfSize)}
	if hasArea && !c.Camera.Bounds().Overlaps(areaBounds) {
		return
	}
	sampling := fog.planSampling(c)
	lens := c.Lens()
	lens.Center = c.Camera.Center.Sub(sampling.anchor)
	composite := shader.FogComposite{
		Noise:        c.Graph.Upload(fog.newNoiseParams(sampling)),
		NoiseTexture: c.Texture(nil),
		Octaves:      uint32(sampling.octaveCount),
		HasArea:      hasArea,
		Push: shader.FogCompositePush{
			Color:             fog.Color.Linear(),
			Lens:              lens,
			AreaCenter:        fog.Area.Center.Sub(sampling.anchor),
			AreaHalfSize:      halfSize,
			AreaCornerRadius:  min(fog.Area.Rounding, halfSize[0], halfSize[1]),
			InverseFeather:    1 / max(fog.Area.Feather, c.UnitsPerPixel()),
			OpacityGain:       fog.opacityGain(),
			OpacityBias:       -fog.Gaps * fog.opacityGain(),
			DissipationWeight: float32(graph.Bool(fog.Burnable)),
			LightWeight:       float32(graph.Bool(fog.Lit)),
		},
	}
	if sampling.textureSize != (image.Point{}) {
		declareNoiseTexture(c.Graph, sampling, &composite)
	}
	c.Cover("fog.composite", c.BindViewTextures(composite.Call(), fog.requiredViewTextures()))
}

// declareNoiseTexture renders the noise of composite into a texture, and makes composite sample that instead.
func declareNoiseTexture(g *graph.Graph, sampling noiseSampling, composite *shader.FogComposite) {
	size := sampling.textureSize
	texture := g.TempImage("fog noise", gpu.ImageSpec{Width: size.X, Height: size.Y, Format: gpu.R16F})
	noise := shader.FogNoise{Noise: composite.Noise, Octaves: composite.Octaves}
	target := graph.Target{Image: texture, Load: gpu.DontCare}
	g.Render("fog.noise", target, graph.Draw{Call: noise.Call(), Blend: gpu.Replace})

	uvPerTexel := engine.V(1/float32(size.X), 1/float32(size.Y))
	spacing := sampling.texelSpacing
	composite.NoiseTexture = texture
	composite.HasNoiseTexture = true
	composite.Octaves = 0 // unused, so one pipeline serves every octave count
	composite.Push.NoiseUvPerUnit = engine.V(uvPerTexel[0]/spacing[0], uvPerTexel[1]/spacing[1])
	composite.Push.NoiseUvAtAnchor = uvPerTexel.Mul(0.5)
}

func (fog *Fog) requiredViewTextures() engine.ViewTextureMask {
	var textures engine.ViewTextureMask
	if fog.Lit || fog.Burnable {
		textures |= engine.LightTexture
	}
	if fog.Clearable {
		textures |= engine.FogClearTexture
	}
	return textures
}
