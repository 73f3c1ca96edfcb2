package compositor

import (
	"image"

	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// maxDirectOverdraw is the number of times that direct draws may shade the view's area. Up to it, they cost less than
// a scene texture and an output pass, and blending in 8 bits loses no visible precision.
const maxDirectOverdraw = 2

// IsLDR reports whether a premultiplied color is unchanged by tone mapping, over any background that also is.
func IsLDR(color [4]float32) bool { return max(color[0], color[1], color[2]) <= color[3] }

// allowsDirectRendering reports whether the view can start in stateDirect.
func (c *Compositor) allowsDirectRendering() bool {
	v := &c.view
	switch {
	case v.IsPixelArt || c.encoding == shader.EncodeInShader:
		return false // only the output pass can magnify, or encode
	case v.BlendsOverTarget:
		return v.IsOverlay && v.Background[3] == 0
	default:
		return IsLDR(v.Background)
	}
}

// isDirectOverlay reports whether any draw, regardless of its hints, goes directly to the target.
func (c *Compositor) isDirectOverlay() bool { return c.state == stateDirect && c.view.BlendsOverTarget }

// CanShadeDirectly reports whether the view is in stateDirect, and its overdraw budget allows pixelCount more pixels.
// If not, a caller can stop estimating its draw's hints.
func (c *Compositor) CanShadeDirectly(pixelCount float32) bool {
	maxPixelCount := maxDirectOverdraw * float32(c.view.SceneSize.X*c.view.SceneSize.Y)
	if c.view.IsReference {
		maxPixelCount = 0
	}
	return c.state == stateDirect && c.shadedPixelCount+pixelCount <= maxPixelCount
}

// Finish declares the remaining passes, the last of which writes the view to its target.
func (c *Compositor) Finish() {
	c.writeTarget()
	if c.requestedView.isUpsampled() {
		c.requestedView.renderUpsampled("output.upsample", c.view.Target)
	}
}

// writeTarget declares the pending passes, the last of which writes c.view.Target.
func (c *Compositor) writeTarget() {
	v := &c.view
	if c.state == stateDirect {
		target := graph.Target{Image: v.Target, Area: v.Viewport, Load: gpu.Load}
		if !v.BlendsOverTarget {
			target.Load, target.ClearColor = gpu.Clear, v.Background
		}
		v.Graph.Render("output", target, c.draws...)
		return
	}

	c.flushDraws()
	area := v.SceneArea.Intersect(v.Viewport)
	if v.IsPixelArt {
		c.flush() // a full-screen pass costs less before magnification
		if area != v.Viewport && !v.BlendsOverTarget {
			ClearToBlack(v.Graph, graph.Target{Image: v.Target, Area: v.Viewport}) // the letterbox bars
		}
	}
	if c.state == stateIdle {
		c.fullscreenPass = FullscreenPass{Name: "output", Call: shader.EngineOutput{}.Call()}
	}
	c.renderOutputPass(area)
}

// renderOutputPass declares the pending full-screen pass in its variant that also tone-maps and encodes.
func (c *Compositor) renderOutputPass(area image.Rectangle) {
	v, pass := &c.view, &c.fullscreenPass
	magnification := v.SceneArea.Dx() / v.SceneSize.X
	call, _ := c.bind(pass.Call, c.selectCompositeMode(), c.encoding|pass.ditherFlag(), shader.CoverView{
		Background:         v.Background,
		Origin:             [2]float32{float32(v.SceneArea.Min.X), float32(v.SceneArea.Min.Y)},
		SceneToTargetRatio: 1 / float32(magnification),
	})
	v.renderToTarget(pass.Name, area, call)
}

// renderToTarget declares a pass in which a full-screen shader replaces area of the target, or blends over it.
func (v *View) renderToTarget(name string, area image.Rectangle, call graph.Call) {
	target := graph.Target{Image: v.Target, Area: area, Load: gpu.Load}
	draw := graph.Draw{Call: call, Blend: gpu.Over}
	if !v.BlendsOverTarget {
		target.Load, draw.Blend = gpu.DontCare, gpu.Replace
	}
	v.Graph.Render(name, target, draw)
}

// ClearToBlack declares a pass that fills target.Area with opaque black.
func ClearToBlack(g *graph.Graph, target graph.Target) {
	target.Load, target.ClearColor = gpu.Clear, [4]float32{0, 0, 0, 1}
	g.Render("clear", target)
}

// selectEncoding returns the COVER_ENCODING for a render target of format.
func selectEncoding(format gpu.Format) uint32 {
	switch format {
	case gpu.RGBA8SRGB, gpu.BGRA8SRGB:
		return shader.EncodeByFormat
	case gpu.RGBA8, gpu.BGRA8:
		return shader.EncodeInShader
	default:
		return shader.EncodeLinear
	}
}
