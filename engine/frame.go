package engine

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"time"

	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/validate"
)

const maxStepSeconds = 3600

// framePhase is the engine's position in the frame loop, which determines the calls that are valid.
type framePhase uint8

const (
	// phaseIdle lasts from the end of one frame to Engine.Begin.
	phaseIdle framePhase = iota
	// phaseQueuing lasts from Engine.Begin to Frame.End. It is the only phase in which a frame accepts draws.
	phaseQueuing
	// phasePreStep is the part of Frame.End in which systems may still submit passes of their own.
	phasePreStep
	// phaseDeclaring is the rest of Frame.End, in which the graph holds part of the frame's submission.
	phaseDeclaring
)

func (p framePhase) isInEnd() bool { return p == phasePreStep || p == phaseDeclaring }

// Frame is one view of a frame: a camera, a render target and the items queued for it. [Engine.Begin] returns the main
// view, and [Frame.View] adds others. All are valid until [Frame.End].
type Frame struct {
	// Camera is read when the frame ends. The main view keeps it between frames, but resets its Viewport to the whole
	// screen.
	Camera Camera
	// Background is the clear color. The main view keeps it between frames.
	Background Color
	// Over blends the view over the contents of its target, instead of replacing them. With a transparent Background,
	// that draws effects onto a host's image.
	Over bool
	// Hidden skips the rendering of the view, as for a minimized window. Simulations still advance.
	Hidden bool
	// Layer is the layer of the following draws.
	Layer Layer

	engine    *Engine
	target    *Image
	index     int // in Engine.views
	isOverlay bool
	items     []item

	// openBatch is the batch of the last item, or nil. More quads may join it while Layer equals openBatchLayer.
	openBatch      *batch
	openBatchLayer Layer

	needsLightDirection  bool
	needsFloat32Blending bool
	ditherDeferralCount  int

	capture, lightCapture *Picture
	lightCaptureWhite     float32
}

// Begin starts a frame that advances the clock by step, from 0 to 3600 seconds. Zero pauses every simulation.
// It blocks while [Latency] frames are in flight.
func (e *Engine) Begin(step float64) *Frame {
	f := e.views[0]
	if e.phase != phaseIdle {
		e.Fail(errors.New("Engine.Begin: the last frame has not ended"))
		return f
	}
	if err := validate.Check("Engine.Begin", validate.Float64InRange("step", step, 0, maxStepSeconds)); err != nil {
		e.Fail(err)
		step = 0
	}
	e.phase = phaseQueuing
	e.step = step
	e.time += step
	if e.fatalErr == nil {
		e.fatalErr = e.acquireFrameResources()
	}
	if e.fatalErr == nil {
		e.batcher.startAccepting()
	}

	*f = Frame{Camera: f.Camera, Background: f.Background, engine: e, target: e.screen, items: f.items[:0]}
	f.Camera.Viewport = e.screen.Bounds()
	e.viewCount = 1
	e.frameStartTime = time.Now()
	return f
}

// acquireFrameResources waits for the oldest frame in flight, and acquires the window's next image.
func (e *Engine) acquireFrameResources() error {
	err := e.device.Wait(e.inFlightFences[0])
	e.pollPictures(1)
	if swapchain := e.swapchain(); err == nil && swapchain != nil && e.options.Target == nil {
		acquired, err := swapchain.Acquire()
		e.screen.texture = (*gpu.Image)(acquired)
		return err
	}
	return err
}

// Engine returns the frame's engine.
func (f *Frame) Engine() *Engine { return f.engine }

// Time returns the clock in seconds, including this frame's step.
func (f *Frame) Time() float64 { return f.engine.time }

// Step returns this frame's time step, in seconds.
func (f *Frame) Step() float64 { return f.engine.step }

// View adds a view that renders to area of target, which is from [Engine.NewTarget], or is nil for the screen.
// An empty area selects the whole target.
//
// The view starts with its camera at the origin, and with f's Background. Views of render targets are rendered first,
// so that views of the screen can sample their results. Within each group, views are rendered in creation order.
func (f *Frame) View(target *Image, area image.Rectangle) *Frame {
	e := f.engine
	scale := float32(1)
	if target == nil {
		target = e.screen
		scale = f.Camera.Scale
	} else if err := target.checkRenderTarget(e); err != nil {
		e.Fail(fmt.Errorf("Frame.View: %w", err))
		target = &Image{} // a view with no texture is not rendered
	}
	if area.Empty() {
		area = target.Bounds()
	}
	view := Frame{
		Camera:     Camera{Zoom: 1, Scale: scale, Viewport: area},
		Background: f.Background,
		engine:     e,
		target:     target,
	}
	if !f.requireOpen("Frame.View") {
		return new(view)
	}
	if e.viewCount == len(e.views) {
		e.views = append(e.views, new(Frame))
	}
	reused := e.views[e.viewCount]
	view.items = reused.items[:0]
	view.index = e.viewCount
	*reused = view
	e.viewCount++
	return reused
}

// Overlay adds a view over f's viewport, for a user interface. It has no lighting, background, pixel art or render
// scale. Its origin is the top left corner, and one unit is Camera.Scale pixels.
func (f *Frame) Overlay() *Frame {
	var target *Image
	if f.target != f.engine.screen {
		target = f.target
	}
	view := f.View(target, f.Camera.Viewport)
	view.Camera.Center = view.Camera.Size().Mul(0.5)
	view.Background = Color{}
	view.Over = true
	view.Hidden = f.Hidden
	view.isOverlay = true
	return view
}

var errFrameEnded = errors.New("the frame has ended")

// isOpen reports whether the view belongs to the current frame, and that frame accepts draws.
func (f *Frame) isOpen() bool {
	e := f.engine
	return e.phase == phaseQueuing && f.index < e.viewCount && e.views[f.index] == f
}

// requireOpen is [Frame.isOpen], but also fails the frame, with an error that names call, if the view is not open.
func (f *Frame) requireOpen(call string) bool {
	isOpen := f.isOpen()
	if !isOpen {
		f.engine.Fail(fmt.Errorf("%s: %w", call, errFrameEnded))
	}
	return isOpen
}

// End advances every simulation, renders every view, and presents the screen if it is a window. It does not wait for
// the GPU. [System] lists its phases.
//
// It returns the first error since the previous frame ended. After an invalid call, the rest of the frame is still
// rendered and the engine remains usable. [Engine.Err] reports the errors that are fatal.
func (f *Frame) End() error {
	e := f.engine
	if e.phase != phaseQueuing {
		return errors.New("Frame.End: the frame has ended already")
	}
	e.phase = phasePreStep
	e.batcher.stopAccepting()
	defer e.resetFrame()
	if e.fatalErr == nil {
		// Systems assume that the passes they declare run, so a failure of the whole submission is fatal.
		e.fatalErr = e.runFrame()
	}
	e.phase = phaseIdle
	return cmp.Or(e.fatalErr, e.frameErr)
}

// runFrame runs every phase except EndFrame, and submits the frame.
func (e *Engine) runFrame() error {
	runPhase(e, func(s FrameBeginner) { s.BeginFrame(e.step) })
	runPhase(e, func(s PreStepper) { s.PreStep(e.step) })
	if e.fatalErr != nil {
		return e.fatalErr
	}

	e.phase = phaseDeclaring
	runPhase(e, func(s Stepper) {
		e.graph.Stage = graph.SimulationStage
		s.Step(e.graph, e.step)
	})
	runPhase(e, func(s PostStepper) {
		e.graph.Stage = graph.SimulationStage
		s.PostStep(e.graph, e.step)
	})
	e.declareViews()

	fence, err := e.submitGraph(&e.timings.Passes)
	e.timings.CPU = time.Since(e.frameStartTime)
	if err != nil {
		return err
	}
	copy(e.inFlightFences[:], e.inFlightFences[1:])
	e.inFlightFences[Latency-1] = fence
	if swapchain := e.swapchain(); swapchain != nil {
		return swapchain.Present()
	}
	return nil
}

// resetFrame runs the EndFrame phase and drops all per-frame state, whether the frame succeeded, failed or panicked.
func (e *Engine) resetFrame() {
	if e.phase.isInEnd() && e.fatalErr == nil {
		// A callback panicked. The program may recover, so the simulation passes that were declared must still run.
		_, e.fatalErr = e.submitGraph(nil)
	}
	for _, f := range e.views[:e.viewCount] {
		f.openBatch = nil
	}
	runPhase(e, FrameEnder.EndFrame)
	e.resetFrameStorage()
	e.freeClosedResources()
	e.phase = phaseIdle
	e.frameErr = nil
}
