package input

import "github.com/brume-engine/brume/engine"

// Gamepad is a controller with the Xbox layout.
type Gamepad struct {
	Connected bool
	// Each axis of a stick is from -1 to 1, with y down, and has no dead zone.
	LeftStick, RightStick engine.Vec
	// Each trigger is from 0 to 1.
	LeftTrigger, RightTrigger float32
	Buttons[PadButton]
}

// PadButton is a button of a gamepad.
type PadButton uint16

// The buttons, numbered as in GLFW.
const (
	PadA PadButton = iota
	PadB
	PadX
	PadY
	PadLeftBumper
	PadRightBumper
	PadBack
	PadStart
	PadGuide
	PadLeftStick
	PadRightStick
	PadUp
	PadRight
	PadDown
	PadLeft
)
