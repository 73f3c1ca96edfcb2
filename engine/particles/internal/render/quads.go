package render

import (
	"image"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// quadRenderer rasterizes one quad for each particle.
type quadRenderer struct {
	textures      *textureBinder
	curves        *Curves
	allowsHalfRes bool
	srgbLayer     srgbLayer
}

// getTargetSize returns the size of the quads' render target, in its own pixels and in those of the view.
func getTargetSize(c *engine.Canvas, isHalfRes bool) (targetSize, viewSize image.Point) {
	if isHalfRes {
		return c.HalfResSize(), c.HalfResSize().Mul(2)
	}
	return c.Camera.Viewport.Size(), c.Camera.Viewport.Size()
}

func (q *quadRenderer) draw(c *engine.Canvas, e *Emitter) {
	// Half resolution would blur the shadows on lit particles.
	isLit := c.SelectAvailableTextures(e.ViewTextures)&engine.LightTexture != 0
	isHalfRes := q.allowsHalfRes && !isLit && prefersHalfRes(e, c.Camera)
	textures, ok := q.textures.bind(c, e)
	if !ok {
		return
	}
	args := q.newArgs(c, e, textures, isHalfRes)
	for r := range e.Pool.Ranges(e.Pool.ActiveSlotCount()) {
		quadCount := r.SlotCount
		if e.Pool.IsOrdered {
			quadCount = min(quadCount, e.Pool.MaxOccupiedCount()) // the draw order has no gaps
		}
		if quadCount == 0 {
			continue
		}
		slab := r.Slab.Import(c.Graph)
		args.Headers = slab.Headers
		args.States = slab.States
		args.DrawOrder = slab.DrawOrder
		call := c.BindViewTextures(args.Call(), e.ViewTextures)
		draw := graph.Draw{Call: call, Quads: quadCount, Instance: r.FirstSlot()}
		if e.IsSRGB {
			q.srgbLayer.addDraw(c, draw, isHalfRes)
		} else {
			draw.Hints.HalfRes = isHalfRes
			c.Draw(draw)
		}
	}
}

// newArgs returns all shader arguments except the slab's buffers.
func (q *quadRenderer) newArgs(
	c *engine.Canvas, e *Emitter, textures textureArgs, isHalfRes bool,
) shader.ParticlesQuad {
	targetSize, viewSize := getTargetSize(c, isHalfRes)
	params := e.newQuadParams(c.Camera.PixelsPerUnit())
	params.ClipPerPixel = divideBySize(2, viewSize)
	params.UvPerFragment = divideBySize(1, targetSize)
	return shader.ParticlesQuad{
		Curves:             q.curves.Import(c.Graph),
		ParticleQuadParams: c.Graph.Upload(params),
		ColorTexture:       textures.ColorTexture,
		OddLevels:          textures.OddLevels,
		EvenLevels:         textures.EvenLevels,
		FrameFilter:        textures.FrameFilter,
		Form:               e.getForm(),
		HasDrag:            e.Drag != 0,
		IsOrdered:          e.Pool.IsOrdered,
		IsStretched:        e.Stretch > 0,
		Variation:          e.getVariationFlags(),
		IsSrgb:             e.IsSRGB,
		HasInverseAlpha:    e.InverseAlpha,
		Push:               shader.ParticleRenderPush{Params: e.newRenderParams(c.Camera)},
	}
}
