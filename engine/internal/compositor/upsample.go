package compositor

import (
	"image"

	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// A view with a render scale is composed like any other, but into an intermediate target of its scene's size, which
// the output pass then upsamples. So every other pass runs at the reduced size, and tone mapping and dithering precede
// the filter. In the opposite order, a bright pixel would saturate its whole footprint, and the dither would be
// averaged away before the quantization that it hides.

func (v *View) isUpsampled() bool { return v.RenderScale < 1 }

// redirectToIntermediate returns the view with a new intermediate target in place of its own.
func (v View) redirectToIntermediate() View {
	spec := gpu.ImageSpec{Width: v.SceneSize.X, Height: v.SceneSize.Y, Format: gpu.RGBA8SRGB}
	if selectEncoding(v.Target.Spec().Format) == shader.EncodeLinear {
		spec.Format = v.SceneFormat
	}
	v.Target = v.Graph.TempImage("scaled view", spec)
	v.Viewport = image.Rectangle{Max: v.SceneSize}
	v.SceneArea = v.Viewport
	v.BlendsOverTarget = false
	return v
}

// UpsampleImage returns a copy of source, which has the scene's size, at the size that the scene has at a render scale
// of 1. At that scale, it returns source.
func (c *Compositor) UpsampleImage(name string, source graph.Image) graph.Image {
	v := c.requestedView
	if !v.isUpsampled() {
		return source
	}
	spec := source.Spec()
	spec.Width, spec.Height = v.Viewport.Dx(), v.Viewport.Dy()
	v.Target = v.Graph.TempImage(name, spec)
	v.Viewport = spec.MipBounds(0)
	v.BlendsOverTarget = false
	v.renderUpsampled(name, source)
	return v.Target
}

// renderUpsampled declares the pass that upsamples source to the viewport. Their centers coincide, and both axes have
// the exact render scale, so the rounding of the scene's size moves nothing.
func (v *View) renderUpsampled(name string, source graph.Image) {
	doubledCenter := v.Viewport.Min.Add(v.Viewport.Max)
	call := shader.EngineOutputUpsample{
		Source:      source,
		EncodesSrgb: selectEncoding(v.Target.Spec().Format) == shader.EncodeInShader,
		Push: shader.OutputUpsamplePush{
			TargetCenter: [2]float32{float32(doubledCenter.X) / 2, float32(doubledCenter.Y) / 2},
			UvPerPixel:   [2]float32{v.RenderScale / float32(v.SceneSize.X), v.RenderScale / float32(v.SceneSize.Y)},
		},
	}.Call()
	v.renderToTarget(name, v.Viewport, call)
}
