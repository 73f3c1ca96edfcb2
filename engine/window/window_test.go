//go:build linux

package window

import (
	"errors"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/input"
	"github.com/brume-engine/brume/engine/particles"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// runInChildProcess calls setUp and reruns the test in a child process, in which it returns true instead. Each test
// needs a process, because GLFW binds a process to its first display.
func runInChildProcess(t *testing.T, setUp func(*testing.T)) (isChild bool) {
	t.Helper()
	if os.Getenv("BRUME_WINDOW_TEST") != "" {
		runtime.LockOSThread()
		return true
	}
	t.Setenv("BRUME_WINDOW_TEST", "1")
	t.Setenv("BRUME_VALIDATE", "1")
	setUp(t)
	RunCommand(t, os.Args[0], "-test.run=^"+t.Name()+"$", "-test.timeout=2m")
	return false
}

// startDesktop starts a display with a window manager, which minimizing and full-screen mode need.
func startDesktop(t *testing.T) {
	t.Helper()
	StartDisplay(t)
	readyPath := filepath.Join(t.TempDir(), "ready")
	StartInBackground(t, exec.CommandContext(t.Context(), "openbox", "--startup", "touch "+readyPath))
	WaitUntil(t, "the window manager has started", func() bool {
		_, err := os.Stat(readyPath)
		return err == nil
	})
}

// testWindow is a window that draws a red square at the cursor.
type testWindow struct {
	*Window
	t      *testing.T
	x11ID  string
	square *particles.System
}

func openTestWindow(t *testing.T, width, height int) *testWindow {
	t.Helper()
	window := Must(Open("under test", width, height))(t)
	t.Cleanup(func() { RequireNoError(t, window.Close()) })
	emitter := particles.Plain()
	emitter.Burst = 1
	emitter.Life = particles.InfiniteLifetime()
	emitter.Size = particles.Exactly(10)
	emitter.Space = particles.Local
	emitter.Color = engine.Evenly(engine.RGB(0xff0000))
	w := &testWindow{
		Window: window,
		t:      t,
		x11ID:  fmt.Sprint(window.native.GetX11Window()),
		square: particles.New(window.Engine, particles.Effect{Emitters: []particles.Emitter{emitter}}),
	}
	w.runUntil("the window has the focus", func(image.Point) bool {
		w.native.Focus() // repeated, because a window manager may miss the first request
		return w.native.GetAttrib(glfw.Focused) == glfw.True
	})
	return w
}

func (w *testWindow) runXdotool(args ...string) { RunCommand(w.t, "xdotool", args...) }

func (w *testWindow) draw(f *engine.Frame) {
	w.square.MoveTo(f.Camera.ToWorld(w.Input.Mouse))
	w.square.Draw(f)
}

// runFrame runs one frame, and returns the size of its viewport.
func (w *testWindow) runFrame() image.Point {
	w.Poll()
	f := w.Begin(FrameSeconds)
	size := f.Camera.Viewport.Size()
	if size != (image.Point{}) {
		w.draw(f)
	}
	RequireNoError(w.t, f.End())
	return size
}

// runUntil runs frames until condition, which receives the size of the viewport, is true.
func (w *testWindow) runUntil(description string, condition func(size image.Point) bool) {
	w.t.Helper()
	deadline := time.Now().Add(30 * time.Second)
	for !condition(w.runFrame()) {
		if time.Now().After(deadline) {
			w.t.Fatalf("timed out waiting until %s; the viewport's size is %v", description, w.runFrame())
		}
		time.Sleep(time.Millisecond)
	}
}

func (w *testWindow) runUntilSize(width, height int) {
	w.t.Helper()
	expected := image.Pt(width, height)
	w.runUntil(fmt.Sprint("the size is ", expected), func(size image.Point) bool { return size == expected })
}

func (w *testWindow) capture() FrameCapture { return RenderFrame(w.t, w.Engine, 0, w.draw) }

func TestPollReportsMouseAndKeyboard(t *testing.T) {
	if !runInChildProcess(t, startDesktop) {
		return
	}
	w := openTestWindow(t, 320, 200)
	in := &w.Input
	w.runXdotool("mousemove", "--window", w.x11ID, "100", "50")
	w.runUntil("the cursor has moved", func(image.Point) bool {
		return in.MouseInside && in.Mouse == engine.V(100, 50)
	})
	offset := w.capture().Centroid().Sub(engine.V(100-160, 50-100))
	AssertNear(t, "the square's distance from the cursor", offset.Len(), 0, 0.01)

	for key, xdotool := range map[input.Key]struct{ device, name string }{
		input.A:          {"key", "a"},
		input.Left:       {"key", "Left"},
		input.F5:         {"key", "F5"},
		input.LeftShift:  {"key", "Shift_L"},
		input.MouseRight: {"mouse", "3"},
	} {
		w.runXdotool(xdotool.device+"down", xdotool.name)
		w.runUntil(xdotool.name+" is pressed", func(image.Point) bool { return in.Pressed(key) })
		w.runFrame()
		if !in.Held(key) || in.Pressed(key) {
			t.Errorf("%s: got Held %v and Pressed %v, expected only Held", xdotool.name, in.Held(key), in.Pressed(key))
		}
		w.runXdotool(xdotool.device+"up", xdotool.name)
		w.runUntil(xdotool.name+" is released", func(image.Point) bool { return in.Released(key) && !in.Held(key) })
	}

	const expectedText = "Hi, fog!"
	var text string
	var wheel engine.Vec
	w.runXdotool("type", expectedText)
	w.runXdotool("click", "--repeat", "3", "--delay", "1", "4")
	w.runUntil("the text and the scrolling have arrived", func(image.Point) bool {
		text += string(in.Text)
		wheel = wheel.Add(in.Wheel)
		return len(text) >= len(expectedText) && wheel[1] >= 3
	})
	if text != expectedText || wheel != engine.V(0, 3) {
		t.Errorf("got text %q and wheel %v, expected %q and [0 3]", text, wheel, expectedText)
	}
	AssertNear(t, "the allocations of a frame", testing.AllocsPerRun(20, func() { w.runFrame() }), 0, 0)

	w.runXdotool("key", "alt+F4")
	RequireNoError(t, w.Run(func(*engine.Frame) error { return nil }))
}

func TestWindowResizesMinimizesAndEntersFullscreen(t *testing.T) {
	if !runInChildProcess(t, startDesktop) {
		return
	}
	w := openTestWindow(t, 320, 200)
	measureSteadyMemory := func() int {
		w.runXdotool("windowsize", w.x11ID, "320", "200")
		w.runUntilSize(320, 200)
		for range 130 {
			w.runFrame()
		}
		return w.device.AllocatedBytes()
	}
	initialBytes := measureSteadyMemory()

	// xdotool resizes the window concurrently, so that the size also changes in the middle of frames.
	var args []string
	for i := range 300 {
		args = append(args, "windowsize", w.x11ID, fmt.Sprint(50+i*7%600), fmt.Sprint(40+i*5%400), "sleep", "0.01")
	}
	resizer := exec.CommandContext(t.Context(), "xdotool", append(args, "windowsize", w.x11ID, "777", "333")...)
	RequireNoError(t, resizer.Start())
	w.runUntil("the last resize has arrived", func(size image.Point) bool {
		if actual, limit := w.device.AllocatedBytes(), initialBytes+32<<20; actual > limit {
			t.Fatalf("got %d allocated bytes, expected at most %d", actual, limit)
		}
		return size == image.Pt(777, 333)
	})
	RequireNoError(t, resizer.Wait())

	w.SetVSync(false)
	w.SetFullscreen(true)
	w.runUntilSize(1280, 720)
	w.SetFullscreen(false)
	w.runUntilSize(777, 333)

	w.runXdotool("windowminimize", w.x11ID)
	w.runUntilSize(0, 0)
	frameCount := 0
	start := time.Now()
	for time.Since(start) < time.Second {
		w.runFrame()
		frameCount++
	}
	if frameCount > 30 {
		t.Errorf("got %d frames in one second while minimized, expected at most 30", frameCount)
	}
	w.runXdotool("windowactivate", w.x11ID)
	w.runUntilSize(777, 333)

	AssertNear(t, "the allocated bytes at the initial size", measureSteadyMemory(), initialBytes, 2<<20)
}

func TestWindowOfOnePixelRendersAndClosesIndependently(t *testing.T) {
	if !runInChildProcess(t, StartDisplay) { // with no window manager, there is no minimum size
		return
	}
	w, other := openTestWindow(t, 100, 100), openTestWindow(t, 64, 32)
	w.runXdotool("windowsize", w.x11ID, "1", "1")
	w.runUntilSize(1, 1)
	if actual := w.capture().Rect.Size(); actual != image.Pt(1, 1) {
		t.Errorf("got a capture of size %v, expected (1,1)", actual)
	}
	RequireNoError(t, w.Close())
	other.runUntilSize(64, 32)

	errStop := errors.New("stop")
	if err := other.Run(func(*engine.Frame) error { return errStop }); !errors.Is(err, errStop) {
		t.Errorf("Run: got %v, expected %v", err, errStop)
	}
}

func TestResetAfterQuitStartsNextLevel(t *testing.T) {
	if !runInChildProcess(t, StartDisplay) {
		return
	}
	w := openTestWindow(t, 64, 32)
	frameCount := 0
	for range 2 {
		RequireNoError(t, w.Run(func(*engine.Frame) error {
			frameCount++
			AssertErrorContains(t, w.Reset(), "Window.Reset: called during a frame")
			w.Quit()
			return nil
		}))
		RequireNoError(t, w.Reset())
	}
	AssertNear(t, "the frame count", frameCount, 2, 0)
}

func startHighDPIDisplay(t *testing.T) {
	t.Helper()
	StartDisplay(t)
	RunCommand(t, "xprop", "-root", "-format", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", "Xft.dpi: 192")
}

func TestWindowAppliesContentScale(t *testing.T) {
	if !runInChildProcess(t, startHighDPIDisplay) {
		return
	}
	w := openTestWindow(t, 200, 100)
	w.runUntilSize(400, 200)
	w.runXdotool("mousemove", "--window", w.x11ID, "300", "60")
	w.runUntil("the cursor has moved", func(image.Point) bool { return w.Input.Mouse == engine.V(300, 60) })
	capture := w.capture()
	AssertNear(t, "the error of the square's world position", w.square.Position().Sub(engine.V(50, -20)).Len(), 0, 0)
	AssertNear(t, "the error of its centroid", capture.Centroid().Sub(engine.V(100, -40)).Len(), 0, 0)
	AssertNear(t, "its pixel count", len(capture.FindLitPixels()), 400, 0)
	AssertNear(t, "the sum of its red", capture.SumColor()[0], 400, 0)
}

func unsetDisplay(t *testing.T) {
	t.Helper()
	t.Setenv("DISPLAY", "")
}

func TestOpenFailsWithoutDisplay(t *testing.T) {
	if !runInChildProcess(t, unsetDisplay) {
		return
	}
	if _, err := Open("", 10, 10); !errors.Is(err, ErrNoDisplay) {
		t.Errorf("got %v, expected ErrNoDisplay", err)
	}
}

func TestOpenRejectsInvalidSize(t *testing.T) {
	_, err := Open("", 10, 0)
	AssertErrorContains(t, err, "window.Open: Height is 0, expected 1 to 16384")
}

func TestMouseIsConvertedFromScreenCoordinatesToPixels(t *testing.T) {
	if !runInChildProcess(t, StartDisplay) {
		return
	}
	initGLFW() // publishInput samples the gamepads
	events := eventState{windowSize: image.Pt(100, 50), framebufferSize: image.Pt(200, 100), cursor: engine.V(30, 10)}
	var in input.State
	events.publishInput(&in)
	if in.Mouse != engine.V(60, 20) {
		t.Errorf("got Mouse %v, expected [60 20]", in.Mouse)
	}
}

func TestGamepadSampleMapsAxesAndDisconnection(t *testing.T) {
	var pad input.Gamepad
	sample := gamepadSample{isConnected: true}
	sample.buttons[glfw.ButtonDpadLeft] = true
	sample.axes[glfw.AxisLeftY] = 0.5
	sample.axes[glfw.AxisLeftTrigger] = -1
	sample.axes[glfw.AxisRightTrigger] = 1
	sample.applyTo(&pad)
	expected := input.Gamepad{Connected: true, LeftStick: engine.V(0, 0.5), RightTrigger: 1}
	expected.Set(input.PadLeft, true)
	if pad != expected {
		t.Errorf("got %+v, expected %+v", pad, expected)
	}
	gamepadSample{}.applyTo(&pad)
	if pad.Connected || !pad.Released(input.PadLeft) || pad.RightTrigger != 0 {
		t.Errorf("after disconnection: got %+v, expected released buttons and zero axes", pad)
	}
}

func TestKeyCodesMatchGLFW(t *testing.T) {
	for actual, expected := range map[input.Key]glfw.Key{
		input.Space:       glfw.KeySpace,
		input.Grave:       glfw.KeyGraveAccent,
		input.Digit9:      glfw.Key9,
		input.Z:           glfw.KeyZ,
		input.End:         glfw.KeyEnd,
		input.Pause:       glfw.KeyPause,
		input.F12:         glfw.KeyF12,
		input.KeypadEqual: glfw.KeyKPEqual,
		input.Menu:        glfw.KeyLast,
	} {
		if int(actual) != int(expected) {
			t.Errorf("got key code %d, expected %d", actual, expected)
		}
	}
}
