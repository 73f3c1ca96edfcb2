package render

import (
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// srgbLayer collects the draws of consecutive emitters that blend in sRGB. They accumulate in an 8-bit image, which
// rounds and saturates as a particle editor's framebuffer does. One full-screen pass blends that image over the scene.
type srgbLayer struct {
	draws     []graph.Draw
	isHalfRes bool
}

func (l *srgbLayer) addDraw(c *engine.Canvas, draw graph.Draw, isHalfRes bool) {
	if isHalfRes != l.isHalfRes {
		l.flush(c)
	}
	l.draws = append(l.draws, draw)
	l.isHalfRes = isHalfRes
}

func (l *srgbLayer) flush(c *engine.Canvas) {
	if len(l.draws) == 0 {
		return
	}
	targetSize, viewSize := getTargetSize(c, l.isHalfRes)
	spec := gpu.ImageSpec{Width: targetSize.X, Height: targetSize.Y, Format: gpu.RGBA8}
	layer := c.Graph.TempImage("sRGB particles", spec)
	c.Graph.Render("particles.srgb", graph.Target{Image: layer, Load: gpu.Clear}, l.draws...)
	c.Composite("particles.srgb_composite", shader.ParticlesSrgbComposite{
		Layer: layer.WithSampler(gpu.Sampler{Nearest: !l.isHalfRes}),
		Push:  shader.ParticleSrgbCompositePush{UvPerPixel: divideBySize(1, viewSize)},
	}.Call())
	l.draws = l.draws[:0]
}
