package render

import (
	"image"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// minFloat16Contribution is the per-particle contribution below which many overlapping quads lose light when they are
// blended in 16-bit floats.
const minFloat16Contribution = 1.0 / 16

// Renderer is the [engine.Drawer] of all particles.
type Renderer struct {
	queue    engine.DrawQueue[*Emitter]
	curves   *Curves
	textures *textureBinder
	quads    quadRenderer
	splats   splatRenderer
	liquids  liquidRenderer
}

// NewRenderer returns a renderer for emitters whose curves are in curves.
func NewRenderer(e *engine.Engine, curves *Curves) *Renderer {
	textures := &textureBinder{device: e.Device()}
	allowsFastPaths := !e.Options().Reference
	return &Renderer{
		curves:   curves,
		textures: textures,
		quads:    quadRenderer{textures: textures, curves: curves, allowsHalfRes: allowsFastPaths},
		splats:   splatRenderer{device: e.Device(), textures: textures, curves: curves, isEnabled: allowsFastPaths},
	}
}

// Queue adds e and its lights to the view f.
func (r *Renderer) Queue(f *engine.Frame, e *Emitter) {
	f.QueueAt(r, r.queue.Append(f, e), e.Transform.Pose.Position)
	e.submitLights(f)

	strength := e.getPeakLight()
	if e.IsAlphaBlended {
		strength = e.Curve.peakAlpha
	}
	_, maxSize := e.computePixelSizes(f.Camera)
	coveredSide := min(maxSize, 1)
	if strength*coveredSide*coveredSide < minFloat16Contribution && !e.IsSRGB {
		f.RequestFloat32Blending()
	}
}

// EndFrame marks the mip levels of render targets as outdated. Call it after each frame.
func (r *Renderer) EndFrame() { r.textures.frameNumber++ }

// Draw implements [engine.Drawer]. Additive blending is commutative, so consecutive additive emitters share their
// splat passes.
func (r *Renderer) Draw(c *engine.Canvas, ids []int) {
	for _, id := range ids {
		if e := r.queue.Values()[id]; e.Pool.ActiveSlotCount() > 0 {
			r.drawEmitter(c, e)
		}
	}
	r.flushSplats(c)
	r.liquids.flush(c)
	r.quads.srgbLayer.flush(c)
}

func (r *Renderer) drawEmitter(c *engine.Canvas, e *Emitter) {
	// Flush the batches that e cannot join, and that must lie below it.
	if !r.liquids.canMerge(e) {
		r.liquids.flush(c)
	}
	if e.IsAlphaBlended || e.IsSRGB {
		r.flushSplats(c)
	}
	if !e.IsSRGB || e.Trails != nil {
		r.quads.srgbLayer.flush(c)
	}

	if e.Trails != nil {
		r.drawTrails(c, e)
	}
	switch {
	case e.IsLiquid:
		r.flushSplats(c)
		r.liquids.add(e)
	case r.splats.canDraw(c, e):
		r.splats.add(c, e)
	default:
		r.quads.draw(c, e)
	}
}

// flushSplats draws each batch of splat candidates, as quads if that is cheaper.
func (r *Renderer) flushSplats(c *engine.Canvas) {
	for _, batch := range r.splats.batches {
		if r.splats.prefersSplats(c, batch) {
			r.splats.draw(c, batch)
			continue
		}
		for _, e := range batch.emitters {
			r.quads.draw(c, e)
		}
	}
	r.splats.reset()
}

func (r *Renderer) drawTrails(c *engine.Canvas, e *Emitter) {
	g := c.Graph
	for slots := range e.Pool.Ranges(e.Pool.ActiveSlotCount()) {
		slab, params := slots.Slab.Import(g), e.Trails.NewParams(slots)
		params.ClipPerPixel = divideBySize(2, c.Camera.Viewport.Size())
		call := shader.ParticlesTrail{
			Records:       e.Trails.Import(g),
			Headers:       slab.Headers,
			States:        slab.States,
			Curves:        r.curves.Import(g),
			ParticleTrail: g.Upload(params),
			Push:          shader.ParticleRenderPush{Params: e.newRenderParams(c.Camera)},
		}.Call()
		quadCount := int(params.SlotCount) * shader.TrailPoints
		c.Draw(graph.Draw{Call: c.BindViewTextures(call, e.ViewTextures), Quads: quadCount})
	}
}

// divideBySize returns numerator divided by each component of size.
func divideBySize(numerator float32, size image.Point) engine.Vec {
	return engine.V(numerator/float32(size.X), numerator/float32(size.Y))
}

func multiplyPoints(a, b image.Point) image.Point { return image.Pt(a.X*b.X, a.Y*b.Y) }

func toInt32Pair(p image.Point) [2]int32 { return [2]int32{int32(p.X), int32(p.Y)} }

func toVec(p image.Point) engine.Vec { return engine.V(float32(p.X), float32(p.Y)) }
