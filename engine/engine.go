// Package engine is the core of Brume: the frame loop, views, layers, images, sprites, shapes, text and tiles.
//
// A program creates an [Engine] and then repeats three steps: it calls [Engine.Begin] with a time step, draws on the
// [Frame], and calls [Frame.End]. Package window wraps that loop for a program with a window.
//
// A world unit is one pixel at zoom 1, and y points down. Times are in seconds. Angles are in radians, clockwise.
// Colors are specified in sRGB, and are blended as premultiplied linear HDR values.
//
// Drawing calls return no errors. The frame records the first one, and [Frame.End] returns it.
//
// An engine and the objects that belong to it are not safe for concurrent use. Separate engines are independent.
package engine

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"time"

	"github.com/brume-engine/brume/engine/internal/atlas"
	"github.com/brume-engine/brume/engine/internal/text"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/driver"
)

// ErrClosed is the error of any use of an engine after [Engine.Close].
var ErrClosed = errors.New("the engine is closed")

// Latency is the number of frames in flight, and so the delay in frames of every readback from the GPU.
const Latency = driver.FramesInFlight

// Options configures a new engine.
type Options struct {
	// Width and Height are the screen's size in pixels. They apply only if the engine creates the screen's image:
	// if Target is nil and Device has no window.
	Width, Height int
	// Linear makes that image store linear HDR color, with no tone mapping. See [Picture.Light].
	Linear bool
	// Device is the device to render with, which the caller closes after the engine. If it has a window, that is the
	// screen. If it is nil, the engine opens the best available device, and owns it.
	Device *gpu.Device
	// Target is an image of Device to use as the screen, such as one from [gpu.Device.AdoptImage].
	Target *gpu.Image
	// Seed seeds every random number. On one device, the same calls with the same seed render identical bytes.
	Seed uint64
	// Start is the initial value of the clock, in seconds.
	Start float64
	// Reference disables the rendering fast paths. It does not change any simulation.
	Reference bool
}

// Engine renders frames on one device.
type Engine struct {
	options    Options
	device     *gpu.Device
	ownsDevice bool
	graph      *graph.Graph

	// fatalErr is set once the engine is closed or the device has failed. Nothing is rendered after that.
	fatalErr error
	// frameErr is the first error since the previous frame ended.
	frameErr error
	// graphErrorCount counts the submissions that may have omitted a pass.
	graphErrorCount int

	// systems is in creation order. Its first elements point to atlas, batcher and minifiedCopies.
	systems        []System
	atlas          atlas.Atlas
	batcher        spriteBatcher
	minifiedCopies minifiedCopyCache
	textCache      text.Cache

	screen, whiteImage *Image
	openImages         map[*Image]struct{}
	// The resources that were closed in this frame, whose earlier draws may still use them.
	closedImages  []*Image
	closedBuffers []interface{ Close() }
	// pictures holds each Picture that owns a readback buffer.
	pictures []*Picture

	phase      framePhase
	time, step float64 // in seconds
	// views[:viewCount] are the current frame's, starting with the main view. The others are kept for reuse.
	views        []*Frame
	viewCount    int
	frameStorage []frameStorage // the DrawQueue and PerView values to reset after this frame
	canvas       Canvas
	// The main view reverts to these after a frame in which its camera or its background was invalid.
	lastValidCamera     Camera
	lastValidBackground Color

	inFlightFences [Latency]gpu.FenceValue // oldest first
	frameStartTime time.Time
	timings        Timings
}

// New creates an engine. It needs no display.
func New(options Options) (*Engine, error) {
	if math.IsNaN(options.Start) || math.IsInf(options.Start, 0) {
		return nil, fmt.Errorf("engine.New: Start is %v, expected a finite number", options.Start)
	}
	e := &Engine{
		options:             options,
		device:              options.Device,
		time:                options.Start,
		openImages:          map[*Image]struct{}{},
		lastValidCamera:     Camera{Zoom: 1, Scale: 1},
		lastValidBackground: Black,
	}
	if e.device == nil {
		device, err := gpu.Open(gpu.Options{})
		if err != nil {
			return nil, err
		}
		e.device, e.ownsDevice = device, true
	}
	e.graph = graph.New(e.device)
	e.atlas = atlas.New(e.device)
	e.minifiedCopies = newMinifiedCopyCache(e)
	e.systems = []System{&e.atlas, &e.batcher, &e.minifiedCopies}
	e.views = []*Frame{{engine: e, Camera: e.lastValidCamera, Background: e.lastValidBackground}}
	if err := e.createBuiltInImages(); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

func (e *Engine) createBuiltInImages() (err error) {
	whitePixel := image.NewGray(image.Rect(0, 0, 1, 1))
	whitePixel.Pix[0] = 0xff
	e.whiteImage, err = e.NewImage(whitePixel)
	if err != nil {
		return fmt.Errorf("engine.New: %w", err)
	}
	if err := e.checkHostTarget(); err != nil {
		return fmt.Errorf("engine.New: Target: %w", err)
	}
	if e.options.Target != nil || e.swapchain() != nil {
		e.screen = &Image{engine: e, texture: e.options.Target}
		return nil
	}
	format := gpu.RGBA8SRGB
	if e.options.Linear {
		format = gpu.RGBA32F
	}
	e.screen, err = e.newTarget(e.options.Width, e.options.Height, format)
	return err
}

func (e *Engine) checkHostTarget() error {
	if e.options.Target == nil {
		return nil
	}
	return (*driver.Device)(e.device).CheckRenderTarget((*driver.Image)(e.options.Target))
}

// swapchain returns nil if the device has no window.
func (e *Engine) swapchain() *driver.Swapchain { return (*driver.Device)(e.device).Swapchain() }

// Close waits for the GPU, and frees the engine and every object that belongs to it. It is idempotent.
func (e *Engine) Close() error {
	if errors.Is(e.fatalErr, ErrClosed) {
		return nil
	}
	if e.phase.isInEnd() {
		return errors.New("Engine.Close: called during Frame.End")
	}
	waitErr := e.device.Wait(e.device.LastFence())
	e.closePictures()
	for _, system := range e.systems {
		system.Close()
	}
	for image := range e.openImages {
		image.Close()
	}
	e.freeClosedResources()
	e.graph.Close()
	e.fatalErr = ErrClosed
	if e.ownsDevice {
		return cmp.Or(e.device.Close(), waitErr)
	}
	return cmp.Or(waitErr, e.device.ReleaseUnused())
}

func (e *Engine) freeClosedResources() {
	for _, buffer := range e.closedBuffers {
		buffer.Close()
	}
	clear(e.closedBuffers)
	e.closedBuffers = e.closedBuffers[:0]

	for _, image := range e.closedImages {
		image.free()
	}
	clear(e.closedImages)
	e.closedImages = e.closedImages[:0]
}

// Wait blocks until the GPU has finished every submitted frame. Readbacks are then current, instead of [Latency]
// frames old.
func (e *Engine) Wait() error {
	if e.fatalErr != nil {
		return e.fatalErr
	}
	err := e.device.Wait(e.device.LastFence())
	e.pollPictures(0)
	return err
}

// Submit runs the passes that declare adds, separately from any frame, and waits for them and for all earlier frames.
// It is for a [System] that saves or restores its state, and for a [PreStepper].
func (e *Engine) Submit(declare func(*graph.Graph)) error {
	if e.phase == phaseDeclaring {
		return errors.New("Engine.Submit: called after the PreStep phase of Frame.End; use the frame's graph")
	}
	if declare == nil {
		return errors.New("Engine.Submit: declare is nil")
	}
	if err := e.Err(); err != nil {
		return err
	}
	e.graph.Stage = graph.SimulationStage
	declare(e.graph)
	invalidPassErr := e.Try(func() { e.fatalErr = e.submitAndWait() })
	return cmp.Or(e.fatalErr, invalidPassErr)
}

func (e *Engine) submitAndWait() error {
	fence, err := e.submitGraph(nil)
	if err != nil {
		return err
	}
	return e.device.Wait(fence)
}

// submitGraph returns an error only if nothing was submitted or the device failed. An invalid pass fails the frame.
func (e *Engine) submitGraph(passTimes *[]gpu.PassTime) (gpu.FenceValue, error) {
	fence, err := e.graph.Submit(passTimes)
	if err != nil {
		e.graphErrorCount++
	}
	if fence == 0 || e.device.Err() != nil {
		return 0, cmp.Or(e.device.Err(), err)
	}
	e.Fail(err)
	return fence, nil
}

// Fail records err as the result of the open frame, or of the next frame if none is open.
// It ignores nil, and all but the first error of a frame.
func (e *Engine) Fail(err error) { e.frameErr = cmp.Or(e.frameErr, err) }

// Try runs calls, and returns the first error that it passes to [Engine.Fail]. That error does not fail the frame.
func (e *Engine) Try(calls func()) error {
	earlierErr := e.frameErr
	e.frameErr = nil
	calls()
	err := e.frameErr
	e.frameErr = earlierErr
	return err
}

// Err returns the fatal error that has stopped the engine, such as device loss, or nil.
func (e *Engine) Err() error { return cmp.Or(e.fatalErr, e.device.Err()) }

// Device returns the device that the engine renders with.
func (e *Engine) Device() *gpu.Device { return e.device }

// Options returns the options that the engine was created with.
func (e *Engine) Options() Options { return e.options }

// Timings holds the CPU and GPU times of a frame.
type Timings struct {
	// CPU is the time from the return of [Engine.Begin] to the submission, in the latest frame.
	CPU time.Duration
	// Passes holds the GPU time of each pass, in the latest frame that is known to have finished.
	// It is valid until the next call to the engine.
	Passes []gpu.PassTime
}

// Timings returns the latest timings.
func (e *Engine) Timings() Timings { return e.timings }
