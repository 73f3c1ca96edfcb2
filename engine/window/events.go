package window

import (
	"image"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/input"
)

// eventState holds the values that GLFW's callbacks have reported. Querying GLFW in each frame instead would cost a
// round trip to the display server, and would allocate.
type eventState struct {
	// windowSize and cursor are in screen coordinates. On macOS and Wayland, one of those can be several pixels.
	windowSize      image.Point
	cursor          engine.Vec
	framebufferSize image.Point // in pixels
	contentScale    float32
	isMinimized     bool
	// pending accumulates input until this window's next Poll, because the Poll of any window runs the callbacks.
	pending input.State
}

// attach reads the current state of w, and installs the callbacks that update it.
func (e *eventState) attach(w *glfw.Window) {
	e.windowSize = image.Pt(w.GetSize())
	e.framebufferSize = image.Pt(w.GetFramebufferSize())
	e.contentScale, _ = w.GetContentScale()
	e.cursor = toVec(w.GetCursorPos())
	e.pending.MouseInside = w.GetAttrib(glfw.Hovered) == glfw.True

	w.SetSizeCallback(func(_ *glfw.Window, width, height int) { e.windowSize = image.Pt(width, height) })
	w.SetFramebufferSizeCallback(func(_ *glfw.Window, width, height int) {
		e.framebufferSize = image.Pt(width, height)
	})
	w.SetContentScaleCallback(func(_ *glfw.Window, scale, _ float32) { e.contentScale = scale })
	w.SetIconifyCallback(func(_ *glfw.Window, isMinimized bool) { e.isMinimized = isMinimized })
	w.SetCursorPosCallback(func(_ *glfw.Window, x, y float64) { e.cursor = toVec(x, y) })
	w.SetCursorEnterCallback(func(_ *glfw.Window, isInside bool) { e.pending.MouseInside = isInside })
	w.SetCharCallback(func(_ *glfw.Window, char rune) { e.pending.Text = append(e.pending.Text, char) })
	w.SetDropCallback(func(_ *glfw.Window, paths []string) { e.pending.Dropped = append(e.pending.Dropped, paths...) })
	w.SetScrollCallback(func(_ *glfw.Window, x, y float64) { e.pending.Wheel = e.pending.Wheel.Add(toVec(x, y)) })
	w.SetKeyCallback(func(_ *glfw.Window, key glfw.Key, _ int, action glfw.Action, _ glfw.ModifierKey) {
		e.pending.Set(input.Key(key), action != glfw.Release)
	})
	w.SetMouseButtonCallback(func(_ *glfw.Window, button glfw.MouseButton, action glfw.Action, _ glfw.ModifierKey) {
		e.pending.Set(input.MouseLeft+input.Key(button), action != glfw.Release)
	})
}

func toVec(x, y float64) engine.Vec { return engine.V(float32(x), float32(y)) }

// visibleSize returns the framebuffer's size, or zero if the window is minimized or has no area.
// On X11, a minimized window keeps its size.
func (e *eventState) visibleSize() image.Point {
	if e.isMinimized || e.framebufferSize.X <= 0 || e.framebufferSize.Y <= 0 {
		return image.Point{}
	}
	return e.framebufferSize
}

// publishInput moves the pending input to state, and starts the next frame's.
func (e *eventState) publishInput(state *input.State) {
	if e.windowSize.X > 0 && e.windowSize.Y > 0 {
		e.pending.Mouse = engine.V(
			e.cursor[0]*float32(e.framebufferSize.X)/float32(e.windowSize.X),
			e.cursor[1]*float32(e.framebufferSize.Y)/float32(e.windowSize.Y))
	}
	for i := range e.pending.Gamepads {
		sampleGamepad(i).applyTo(&e.pending.Gamepads[i])
	}
	reusableText := state.Text
	*state = e.pending
	e.pending.Text = reusableText
	e.pending.Advance()
}

// gamepadSample is the state of a gamepad in GLFW's format, in which a trigger is from -1 to 1.
type gamepadSample struct {
	isConnected bool
	buttons     [input.PadLeft + 1]bool
	axes        [glfw.AxisLast + 1]float32
}

func (s gamepadSample) applyTo(pad *input.Gamepad) {
	if !s.isConnected && !pad.Connected {
		return
	}
	for button, isDown := range s.buttons {
		pad.Set(input.PadButton(button), isDown)
	}
	*pad = input.Gamepad{Connected: s.isConnected, Buttons: pad.Buttons}
	if s.isConnected {
		pad.LeftStick = engine.V(s.axes[glfw.AxisLeftX], s.axes[glfw.AxisLeftY])
		pad.RightStick = engine.V(s.axes[glfw.AxisRightX], s.axes[glfw.AxisRightY])
		pad.LeftTrigger = (s.axes[glfw.AxisLeftTrigger] + 1) / 2
		pad.RightTrigger = (s.axes[glfw.AxisRightTrigger] + 1) / 2
	}
}
