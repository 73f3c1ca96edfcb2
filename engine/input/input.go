// Package input holds the state of the keyboard, the mouse and gamepads as plain data. Package window updates it, and
// so can a host with its own window, or a test. It needs no cgo.
//
// A [State] is not safe for concurrent use. That of a window belongs to the main goroutine.
package input

import "github.com/brume-engine/brume/engine"

// maxGamepads is GLFW's number of joysticks.
const maxGamepads = 16

// State is the input of one frame. The zero State has no input.
type State struct {
	// Mouse is the cursor's position in the screen's pixels, as [engine.Camera.ToWorld] expects it.
	Mouse engine.Vec
	// MouseInside is set while the cursor is over the window.
	MouseInside bool
	// Wheel is the scroll offset since the previous frame, in notches. Positive y is away from the user.
	Wheel engine.Vec
	// Text holds the characters that were typed since the previous frame. The next frame reuses its memory.
	Text []rune
	// Dropped holds the paths of the files that were dropped on the window since the previous frame.
	Dropped []string
	// Buttons holds the keys and the mouse buttons.
	Buttons[Key]
	// Gamepads has 16 elements. A gamepad keeps its index while it is connected.
	Gamepads [maxGamepads]Gamepad
}

// Advance starts a new frame. It clears the presses, the releases, Wheel, Text and Dropped.
func (s *State) Advance() {
	s.Wheel = engine.Vec{}
	s.Text = s.Text[:0]
	s.Dropped = nil
	s.clearEdges()
	for i := range s.Gamepads {
		s.Gamepads[i].clearEdges()
	}
}

// Buttons holds the state of a set of buttons, and their transitions since the previous frame. A button that goes down
// and up within one frame is both pressed and released in it.
type Buttons[B ~uint16] struct{ held, pressed, released bitset }

type bitset [(keyCount + 63) / 64]uint64

func (s *bitset) has(index uint16) bool { return index < keyCount && s[index/64]>>(index%64)&1 != 0 }

// Held reports whether button is down.
func (b *Buttons[B]) Held(button B) bool { return b.held.has(uint16(button)) }

// Pressed reports whether button went down since the previous frame. It ignores auto-repeat.
func (b *Buttons[B]) Pressed(button B) bool { return b.pressed.has(uint16(button)) }

// Released reports whether button went up since the previous frame.
func (b *Buttons[B]) Released(button B) bool { return b.released.has(uint16(button)) }

// Set records the state of button. It ignores an unknown button.
func (b *Buttons[B]) Set(button B, isDown bool) {
	if uint16(button) >= keyCount || isDown == b.Held(button) {
		return
	}
	word, mask := button/64, uint64(1)<<(button%64)
	b.held[word] ^= mask
	if isDown {
		b.pressed[word] |= mask
	} else {
		b.released[word] |= mask
	}
}

func (b *Buttons[B]) clearEdges() { b.pressed, b.released = bitset{}, bitset{} }
