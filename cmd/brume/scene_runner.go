package main

import (
	"cmp"
	"fmt"

	"github.com/brume-engine/brume/demo/scene"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/input"
	"github.com/brume-engine/brume/gpu"
)

// frameSeconds is the fixed time step of benchmarks, and of a single step in the gallery.
const frameSeconds = 1.0 / 60

// sceneRunner runs a scene on an engine, either headless or in a window.
type sceneRunner struct {
	engine        *engine.Engine
	input         *input.State
	pixelsPerUnit float32
	renderScale   float32 // of the frames that drawFrame draws
	// beginFrame returns nil if the window was closed.
	beginFrame func(stepSeconds float64) *engine.Frame
	close      func() error
	drawScene  scene.DrawFunc // set by startScene
}

func newHeadlessRunner(options engine.Options) (*sceneRunner, error) {
	e, err := engine.New(options)
	if err != nil {
		return nil, err
	}
	return &sceneRunner{engine: e, input: new(input.State), pixelsPerUnit: 1, beginFrame: e.Begin, close: e.Close}, nil
}

func (r *sceneRunner) startScene(config sceneConfig) (err error) {
	config.setup.PixelsPerUnit = r.pixelsPerUnit
	r.drawScene, err = config.scene.Start(r.engine, config.setup)
	if err != nil {
		return fmt.Errorf("%s: %w", config.scene.Name, err)
	}
	return nil
}

// drawFrame begins a frame and draws the scene. The caller ends the frame.
func (r *sceneRunner) drawFrame(stepSeconds float64) (*engine.Frame, error) {
	f := r.beginFrame(stepSeconds)
	if f == nil {
		return nil, errInterrupted
	}
	f.Camera.RenderScale = r.renderScale
	r.drawScene(f, r.input)
	return f, nil
}

// closeAndReport closes the runner, and stores the result in *err unless that is already set. It is for defer.
func (r *sceneRunner) closeAndReport(err *error) { *err = cmp.Or(*err, r.close()) }

// endAndCapture ends f, and returns the pending readback of its pixels.
func endAndCapture(f *engine.Frame) (*engine.Picture, error) {
	capture := f.Capture()
	return capture, f.End()
}

func (c *commandContext) warnIfSoftwareDriver(e *engine.Engine) {
	if adapter := e.Device().Adapter(); adapter.Kind == gpu.Software {
		c.logf("rendering on %s, a software driver; a GPU is much faster", adapter.Name)
	}
}
