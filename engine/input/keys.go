package input

// Key is a key or a mouse button. A key is named after its physical position on a US keyboard, and is numbered as in
// GLFW. For the characters that were typed, see [State.Text].
type Key uint16

const keyCount = 349

// The mouse buttons.
const (
	MouseLeft Key = iota
	MouseRight
	MouseMiddle
	MouseBack
	MouseForward
)

// Punctuation.
const (
	Space        Key = ' '
	Apostrophe   Key = '\''
	Comma        Key = ','
	Minus        Key = '-'
	Period       Key = '.'
	Slash        Key = '/'
	Semicolon    Key = ';'
	Equal        Key = '='
	LeftBracket  Key = '['
	Backslash    Key = '\\'
	RightBracket Key = ']'
	Grave        Key = '`'
)

// The digits of the top row.
const (
	Digit0 Key = '0' + iota
	Digit1
	Digit2
	Digit3
	Digit4
	Digit5
	Digit6
	Digit7
	Digit8
	Digit9
)

// The letters.
const (
	A Key = 'A' + iota
	B
	C
	D
	E
	F
	G
	H
	I
	J
	K
	L
	M
	N
	O
	P
	Q
	R
	S
	T
	U
	V
	W
	X
	Y
	Z
)

// The editing and navigation keys.
const (
	Escape Key = 256 + iota
	Enter
	Tab
	Backspace
	Insert
	Delete
	Right
	Left
	Down
	Up
	PageUp
	PageDown
	Home
	End
)

// The lock and system keys.
const (
	CapsLock Key = 280 + iota
	ScrollLock
	NumLock
	PrintScreen
	Pause
)

// The function keys.
const (
	F1 Key = 290 + iota
	F2
	F3
	F4
	F5
	F6
	F7
	F8
	F9
	F10
	F11
	F12
)

// The keypad.
const (
	Keypad0 Key = 320 + iota
	Keypad1
	Keypad2
	Keypad3
	Keypad4
	Keypad5
	Keypad6
	Keypad7
	Keypad8
	Keypad9
	KeypadDecimal
	KeypadDivide
	KeypadMultiply
	KeypadSubtract
	KeypadAdd
	KeypadEnter
	KeypadEqual
)

// The modifiers.
const (
	LeftShift Key = 340 + iota
	LeftControl
	LeftAlt
	LeftSuper
	RightShift
	RightControl
	RightAlt
	RightSuper
	Menu
)
