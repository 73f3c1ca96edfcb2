// Package window runs an engine in a GLFW window. It is the only package that needs cgo.
//
// Call it only from the main goroutine. Importing the package locks that goroutine to the main thread.
package window

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"runtime"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/input"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/internal/driver"
	"github.com/brume-engine/brume/internal/validate"
)

func init() { runtime.LockOSThread() }

// ErrNoDisplay is the error of opening a window with no display server.
var ErrNoDisplay = errors.New("no display was found: run this on a desktop, or draw without a window")

const (
	// maxElapsedSeconds clamps the time step, so that a stall or a breakpoint does not make simulations jump.
	maxElapsedSeconds = 0.1
	// minimizedPollSeconds is the timeout of Poll while the window is invisible.
	minimizedPollSeconds = 0.1
	// maxSide is the limit on Options.Width and Options.Height.
	maxSide = 16384
)

// Options configures a new window.
type Options struct {
	Title string
	// Width and Height are from 1 to 16,384. The display's content scale multiplies them, unless Unscaled is set.
	Width, Height int
	// Unscaled ignores the display's content scale (its DPI factor), so a world unit at zoom 1 is one pixel.
	Unscaled   bool
	Fullscreen bool
	// NoVSync allows a frame rate above the display's refresh rate.
	NoVSync bool
	// Engine configures the window's engine. The window supplies its device and its size.
	Engine engine.Options
}

// Window is a window with an engine that renders to it.
type Window struct {
	Engine *engine.Engine
	// Input is the input of the current frame. [Window.Poll] updates it.
	Input input.State

	native  *glfw.Window // nil after Close
	device  *gpu.Device
	options Options
	events  eventState

	isQuitRequested bool
	isInCallback    bool // of Run, while its frame is open
	lastPollTime    time.Time
	elapsedSeconds  float64
	// windowedArea is the position and size to restore after full-screen mode. It is empty in windowed mode.
	windowedArea image.Rectangle
}

// Open opens a resizable window with vsync, on the best device that can present to it.
func Open(title string, width, height int) (*Window, error) {
	return OpenWith(Options{Title: title, Width: width, Height: height})
}

// OpenWith is [Open] with more options.
func OpenWith(options Options) (*Window, error) {
	err := validate.Check("window.Open",
		validate.IntInRange("Width", options.Width, 1, maxSide),
		validate.IntInRange("Height", options.Height, 1, maxSide))
	if err != nil {
		return nil, err
	}
	w := &Window{options: options}
	if err := w.open(); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	w.SetVSync(!options.NoVSync)
	w.SetFullscreen(options.Fullscreen)
	return w, nil
}

// open creates the native window, the device and the engine. After an error, Close frees those that exist.
func (w *Window) open() (err error) {
	w.native, err = createNativeWindow(&w.options)
	if err != nil {
		return err
	}
	w.events.attach(w.native)
	w.device, err = gpu.Open(gpu.Options{Surface: surface{w.native, w.events.visibleSize}})
	if err != nil {
		return err
	}
	w.options.Engine.Device = w.device
	w.Engine, err = engine.New(w.options.Engine)
	return err
}

func createNativeWindow(options *Options) (*glfw.Window, error) {
	// GLFW is never terminated, because another window may be using it.
	if hasDisplay := initGLFW(); !hasDisplay {
		return nil, ErrNoDisplay
	}
	glfw.DefaultWindowHints()
	glfw.WindowHint(glfw.ClientAPI, glfw.NoAPI)
	if options.Unscaled {
		glfw.WindowHint(glfw.CocoaRetinaFramebuffer, glfw.False)
	} else {
		glfw.WindowHint(glfw.ScaleToMonitor, glfw.True)
	}
	native, err := glfw.CreateWindow(options.Width, options.Height, options.Title, nil, nil)
	if native == nil {
		// Package glfw returns no error for a platform failure.
		return nil, fmt.Errorf("cannot open a window: %w", cmp.Or(err, errors.New("the window system failed")))
	}
	return native, nil
}

// Close closes the window and its engine. It is idempotent.
func (w *Window) Close() error {
	var err error
	if w.Engine != nil {
		err = w.Engine.Close()
	}
	if w.device != nil {
		err = cmp.Or(w.device.Close(), err)
	}
	if w.native != nil {
		w.native.Destroy()
		w.native = nil
	}
	return err
}

// Run is the main loop. It calls draw once per frame, with the elapsed time as the step, until the window receives a
// close request or an error occurs. Apart from errors, it is:
//
//	for w.Poll() {
//		f := w.Begin(w.Elapsed())
//		draw(f)
//		f.End()
//	}
func (w *Window) Run(draw func(*engine.Frame) error) error {
	for w.Poll() {
		f := w.Begin(w.Elapsed())
		w.isInCallback = true
		drawErr := draw(f)
		w.isInCallback = false
		if err := cmp.Or(drawErr, f.End()); err != nil {
			return err
		}
	}
	return w.Engine.Err()
}

// Poll processes events, updates Input, and reports whether the window should stay open. While the window is minimized,
// Poll blocks for up to 0.1 s, and frames advance the simulations but render nothing.
func (w *Window) Poll() bool {
	if w.native == nil {
		return false
	}
	if w.events.visibleSize() == (image.Point{}) {
		glfw.WaitEventsTimeout(minimizedPollSeconds)
	} else {
		glfw.PollEvents()
	}
	w.events.publishInput(&w.Input)
	now := time.Now()
	w.elapsedSeconds = min(now.Sub(cmp.Or(w.lastPollTime, now)).Seconds(), maxElapsedSeconds)
	w.lastPollTime = now
	return !w.isQuitRequested && !w.native.ShouldClose()
}

// Elapsed returns the delta time: the seconds between the last two calls of [Window.Poll], clamped to 0.1.
func (w *Window) Elapsed() float64 { return w.elapsedSeconds }

// Reset closes the engine, with every object that belongs to it, and replaces it with a new one, as for a new level.
// Call it between frames. It cancels a [Window.Quit], so that Run can start again. The device keeps its compiled
// pipelines.
func (w *Window) Reset() error {
	if w.native == nil {
		return engine.ErrClosed
	}
	if w.isInCallback {
		return errors.New("Window.Reset: called during a frame of Run; call Quit, and Reset after Run returns")
	}
	if err := w.Engine.Close(); err != nil {
		return err
	}
	replacement, err := engine.New(w.options.Engine)
	if err != nil {
		return err
	}
	w.Engine = replacement
	w.isQuitRequested = false
	return nil
}

// Begin calls [engine.Engine.Begin], and sets the camera's Scale to [Window.Scale].
func (w *Window) Begin(step float64) *engine.Frame {
	f := w.Engine.Begin(step)
	f.Camera.Scale = w.Scale()
	return f
}

// Quit makes the next [Window.Poll] return false, which ends [Window.Run].
func (w *Window) Quit() { w.isQuitRequested = true }

// Scale returns the display's content scale, such as 2 on a high-DPI display. With [Options.Unscaled] it is 1.
func (w *Window) Scale() float32 {
	if w.options.Unscaled {
		return 1
	}
	return w.events.contentScale
}

// SetTitle changes the window's title.
func (w *Window) SetTitle(title string) {
	if w.native != nil {
		w.native.SetTitle(title)
	}
}

// SetVSync sets whether presentation waits for the display's vertical blank.
func (w *Window) SetVSync(isEnabled bool) { (*driver.Device)(w.device).Swapchain().SetVSync(isEnabled) }
