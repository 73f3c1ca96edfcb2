package engine

import (
	"github.com/brume-engine/brume/engine/internal/compositor"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/driver"
	"github.com/brume-engine/brume/internal/validate"
)

// declareViews declares the passes of every view, and then the readbacks of their captures.
func (e *Engine) declareViews() {
	e.graph.Stage = graph.DrawStage
	views := e.views[:e.viewCount]
	for _, f := range views {
		if f.target != e.screen {
			f.declareView()
		}
	}
	for _, f := range views {
		if f.target == e.screen {
			f.declareView()
		}
	}
	e.graph.Stage = graph.FinalStage
	for _, f := range views {
		f.declareCapture()
	}
}

func (f *Frame) declareView() {
	e, texture := f.engine, f.target.textureForDraws()
	if texture == nil {
		return
	}
	targetBounds := texture.Spec().MipBounds(0)
	err := f.Camera.check(targetBounds)
	if err == nil {
		err = validate.Check("", validate.Color("Frame.Background", f.Background))
	}
	e.Fail(err)
	isRendered := err == nil && !f.Hidden

	target := e.graph.ImportImage("target", texture)
	if f == e.views[0] {
		f.saveOrRestoreSettings(err == nil)
		// A swapchain image starts with undefined contents, and must be written before it is presented.
		isFullyReplaced := isRendered && !f.Over && f.Camera.Viewport == targetBounds
		if (*driver.Image)(texture).IsPresentable() && !isFullyReplaced {
			compositor.ClearToBlack(e.graph, graph.Target{Image: target})
		}
	}
	if isRendered {
		f.render(target)
		f.target.writeCount++
	}
}

// saveOrRestoreSettings keeps an invalid camera or background of the main view from failing later frames too.
func (f *Frame) saveOrRestoreSettings(areValid bool) {
	e := f.engine
	if areValid {
		e.lastValidCamera, e.lastValidBackground = f.Camera, f.Background
	} else {
		f.Camera, f.Background = e.lastValidCamera, e.lastValidBackground
	}
}

// render declares the passes that compute the view's textures, draw its items and write the result to target.
func (f *Frame) render(target graph.Image) {
	e := f.engine
	c := &e.canvas
	c.begin(f, target)
	e.minifiedCopies.update(f)
	if !f.isOverlay {
		runPhase(e, func(s ViewPreparer) { s.PrepareView(c) })
	}
	c.declareLightCapture()
	c.drawItems()
	c.compositor.Finish()
}

// begin resets the canvas for view f.
func (c *Canvas) begin(f *Frame, target graph.Image) {
	e := f.engine
	c.Graph = e.graph
	c.Camera = f.Camera.forLayer(Layer{})
	c.ViewTextures = ViewTextures{}
	c.frame = f
	c.layer = Layer{}

	sceneFormat := gpu.RGBA16F
	if (f.needsFloat32Blending || e.options.Reference) && e.device.Limits().BlendFloat32 {
		sceneFormat = gpu.RGBA32F
	}
	c.compositor.Begin(compositor.View{
		Graph:               e.graph,
		Placeholder:         e.whiteImage.texture,
		Target:              target,
		Viewport:            f.Camera.Viewport,
		BlendsOverTarget:    f.Over,
		SceneSize:           c.Camera.Viewport.Size(),
		SceneFormat:         sceneFormat,
		SceneArea:           f.Camera.sceneArea(),
		IsPixelArt:          f.Camera.isPixelArt(),
		RenderScale:         f.Camera.effectiveRenderScale(),
		Background:          f.Background.Linear(),
		IsOverlay:           f.isOverlay,
		IsReference:         e.options.Reference,
		DitherDeferralCount: f.ditherDeferralCount,
	})
}

// drawItems sorts the view's items, and passes each run that has one drawer and one layer to that drawer.
func (c *Canvas) drawItems() {
	f := c.frame
	sorted := c.sorter.sort(f.items, &f.Camera)
	for len(sorted) > 0 {
		first := &f.items[sorted[0].index]
		c.runIDs = c.runIDs[:0]
		for _, entry := range sorted {
			next := &f.items[entry.index]
			if next.drawer != first.drawer || next.layer != first.layer {
				break
			}
			c.runIDs = append(c.runIDs, next.id)
		}
		sorted = sorted[len(c.runIDs):]

		c.layer = first.layer
		c.Camera = f.Camera.forLayer(first.layer)
		c.setLighting(false)
		first.drawer.Draw(c, c.runIDs)
		c.Graph.Stage = graph.DrawStage // the drawer may have changed it
	}
}

// setLighting tells the compositor whether the following draws receive light. isEmissive excludes them in a lit layer.
func (c *Canvas) setLighting(isEmissive bool) {
	c.compositor.SetLighting(c.ViewTextures.Light != graph.Image{}, c.layer.Unlit || isEmissive)
}
