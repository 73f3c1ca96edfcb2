// Package compositor turns the draws and full-screen passes of one view into as few render passes as possible.
//
// A view is composed in its scene texture, which holds premultiplied linear HDR color, and is then tone-mapped into its
// render target. The compositor keeps its latest input pending, which allows three optimizations:
//
//   - Consecutive draws merge into one render pass.
//   - The view's last full-screen pass also writes the render target, in place of a separate output pass.
//   - A view that has only a few LDR draws renders them directly to the target, and has no scene texture.
package compositor

import (
	"image"

	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// View describes the view to compose.
type View struct {
	Graph *graph.Graph
	// Placeholder is any texture. It fills the bindings that a shader variant does not sample.
	Placeholder *gpu.Image

	Target graph.Image
	// Viewport is the area of Target that the view writes.
	Viewport image.Rectangle
	// BlendsOverTarget blends the view over the contents of Target, instead of replacing them.
	BlendsOverTarget bool

	SceneSize   image.Point
	SceneFormat gpu.Format
	// SceneArea is the area of Target that the scene maps to. It equals Viewport, unless IsPixelArt is set.
	SceneArea image.Rectangle
	// IsPixelArt is set if the scene has a resolution of its own, which an integer factor magnifies to SceneArea.
	IsPixelArt bool
	// RenderScale is the number of scene pixels per target pixel, for a scene that is upsampled. Otherwise it is 1.
	RenderScale float32
	// Background is the scene's clear color, linear and premultiplied.
	Background [4]float32

	// IsOverlay is set for a user interface, which is assumed to shade few pixels and to need no tone mapping.
	IsOverlay bool
	// IsReference disables direct rendering for any other view that shades a pixel.
	IsReference bool
	// DitherDeferralCount is the number of calls to [Compositor.ResumeDither] that will follow.
	DitherDeferralCount int
}

// state identifies the pending input, whose pass has not been declared yet.
//
// [Compositor.Begin] starts in stateDirect if the view allows it, and otherwise in stateIdle. Nothing returns to
// stateDirect. An input that cannot join the pending one first flushes it, which leads to stateIdle.
type state uint8

const (
	// stateIdle has no pending input.
	stateIdle state = iota
	// stateDirect has zero or more pending draws. They are the whole view so far, and can go directly to the target.
	// A draw that is HDR, or that exceeds maxDirectOverdraw, leads to stateDraws.
	stateDirect
	// stateDraws has pending draws into the scene texture.
	stateDraws
	// stateHalfResDraws has pending draws at half resolution. Their upsampling pass leads to stateFullscreenPass.
	stateHalfResDraws
	// stateFullscreenPass has a pending full-screen pass.
	stateFullscreenPass
)

// Compositor composes one view at a time, from [Compositor.Begin] to [Compositor.Finish]. It reuses its memory.
type Compositor struct {
	// requestedView is the argument of Begin. view equals it, except that an upsampled view has an intermediate target.
	requestedView, view View

	encoding uint32 // of view.Target: one of shader.Encode*

	state state
	// draws is the pending input in stateDirect, stateDraws and stateHalfResDraws.
	draws []graph.Draw
	// fullscreenPass is the pending input in stateFullscreenPass.
	fullscreenPass FullscreenPass
	// shadedPixelCount is the estimated number of pixels that draws shades, in stateDirect.
	shadedPixelCount float32
	// areHalfResDrawsUnlit is the value that isLayerUnlit had for draws, in stateHalfResDraws.
	areHalfResDrawsUnlit bool

	// scene is the zero Image until a pass renders to it.
	scene graph.Image

	hasLight, isLayerUnlit bool
	// ditherDeferralCount is the number of calls to ResumeDither that remain.
	ditherDeferralCount int
	unlit               unlitRecorder
}

// Begin starts a view.
func (c *Compositor) Begin(view View) {
	requestedView := view
	if view.isUpsampled() {
		view = view.redirectToIntermediate()
	}
	*c = Compositor{
		requestedView:       requestedView,
		view:                view,
		encoding:            selectEncoding(view.Target.Spec().Format),
		draws:               c.draws[:0],
		ditherDeferralCount: view.DitherDeferralCount,
		unlit:               unlitRecorder{draws: c.unlit.draws[:0]},
	}
	if c.allowsDirectRendering() {
		c.state = stateDirect
	}
}

// SetLighting applies to the following input. hasLight is set if the view has a light texture, and isLayerUnlit if the
// input ignores it.
func (c *Compositor) SetLighting(hasLight, isLayerUnlit bool) {
	c.hasLight, c.isLayerUnlit = hasLight, isLayerUnlit
}

// Draw adds a draw, unless it is invalid. pixelCount is d.Hints.Area in scene pixels. isEmissive reports whether a quad
// of d is a surface that receives no light even in a lit layer. It may be nil if no quad is.
func (c *Compositor) Draw(d *graph.Draw, pixelCount float32, isEmissive func(quadIndex int) bool) error {
	if err := c.view.Graph.CheckDraw(&d.Call); err != nil {
		return err
	}
	if d.Hints.HalfRes {
		c.addHalfResDraw(d)
		return nil
	}
	switch c.state {
	case stateDirect:
		if c.isDirectOverlay() || d.Hints.LDR && c.CanShadeDirectly(pixelCount) {
			c.shadedPixelCount += pixelCount
		} else {
			c.state = stateDraws
		}
	case stateIdle, stateHalfResDraws, stateFullscreenPass:
		c.flush()
		c.state = stateDraws
	case stateDraws:
	}
	c.draws = append(c.draws, *d)
	c.recordQuads(d, isEmissive)
	return nil
}

func (c *Compositor) addHalfResDraw(d *graph.Draw) {
	// The unlit replay treats an upsampling pass as either lit or unlit, so its draws must agree.
	changesLighting := c.isRecordingUnlit() && c.areHalfResDrawsUnlit != c.isLayerUnlit
	if c.state != stateHalfResDraws || changesLighting {
		c.flush()
	}
	c.state = stateHalfResDraws
	c.draws = append(c.draws, *d)
	c.areHalfResDrawsUnlit = c.isLayerUnlit
}

// ResolveScene declares the pending passes, and returns the scene texture with all input so far.
func (c *Compositor) ResolveScene() graph.Image {
	c.flush()
	if !c.hasScene() {
		c.view.Graph.Render("scene", c.acquireSceneTarget())
	}
	return c.scene
}

// CopyScene returns a transient image of the scene's size, in which only area holds a copy of the scene.
func (c *Compositor) CopyScene(area image.Rectangle) graph.Image {
	g, scene := c.view.Graph, c.ResolveScene()
	sceneCopy := g.TempImage("scene copy", scene.Spec())
	call := shader.EngineCopy{Source: scene.WithSampler(gpu.Sampler{Nearest: true})}.Call()
	target := graph.Target{Image: sceneCopy, Area: area, Load: gpu.DontCare}
	g.Render("scene.copy", target, graph.Draw{Call: call, Blend: gpu.Replace})
	return sceneCopy
}

// HalfResSize returns half of the scene's size, rounded up.
func (c *Compositor) HalfResSize() image.Point { return c.view.SceneSize.Add(image.Pt(1, 1)).Div(2) }

// flush declares the passes of the pending input, and leads to stateIdle.
func (c *Compositor) flush() {
	c.flushDraws()
	if c.state == stateFullscreenPass {
		c.renderFullscreenPass()
	}
	c.state = stateIdle
}

// flushDraws declares the pass of any pending draws, and leads to stateIdle or stateFullscreenPass.
func (c *Compositor) flushDraws() {
	switch c.state {
	case stateDirect, stateDraws:
		if len(c.draws) > 0 {
			c.view.Graph.Render("scene", c.acquireSceneTarget(), c.draws...)
		}
		c.state = stateIdle
	case stateHalfResDraws:
		c.fullscreenPass = c.renderHalfResDraws()
		c.state = stateFullscreenPass
	case stateIdle, stateFullscreenPass:
	}
	c.draws = c.draws[:0]
}

// renderHalfResDraws declares the pass of the pending draws, and returns the pass that upsamples its result.
func (c *Compositor) renderHalfResDraws() FullscreenPass {
	g, size := c.view.Graph, c.HalfResSize()
	halfResScene := c.createColorImage("half-resolution scene", size)
	g.Render("scene.half_res", graph.Target{Image: halfResScene, Load: gpu.Clear}, c.draws...)
	call := shader.EngineUpsample{
		HalfResColor: halfResScene,
		Push:         shader.SceneUpsamplePush{UvPerPixel: [2]float32{0.5 / float32(size.X), 0.5 / float32(size.Y)}},
	}.Call()
	if c.isRecordingUnlit() {
		replayCall, _ := c.bindForScene(call, shader.CoverBlend, 0)
		c.unlit.record(&graph.Draw{Call: replayCall}, c.areHalfResDrawsUnlit)
	}
	return FullscreenPass{Name: "scene.upsample", Call: call, Mode: Blend}
}

func (c *Compositor) hasScene() bool { return c.scene != (graph.Image{}) }

// acquireSceneTarget returns the scene texture as the target of a pass. The first call creates it, and clears it to the
// background. So a view that is a single full-screen pass never has one.
func (c *Compositor) acquireSceneTarget() graph.Target {
	if c.hasScene() {
		return graph.Target{Image: c.scene}
	}
	c.scene = c.createColorImage("scene", c.view.SceneSize)
	return graph.Target{Image: c.scene, Load: gpu.Clear, ClearColor: c.view.Background}
}

// createColorImage returns a transient image in the scene's format.
func (c *Compositor) createColorImage(name string, size image.Point) graph.Image {
	return c.view.Graph.TempImage(name, gpu.ImageSpec{Width: size.X, Height: size.Y, Format: c.view.SceneFormat})
}
