package input

import "testing"

func TestButtonEdgesLastOneFrame(t *testing.T) {
	type buttonState struct{ isHeld, isPressed, isReleased bool }
	var s State
	assertAndAdvance := func(expected buttonState) {
		t.Helper()
		if actual := (buttonState{s.Held(Menu), s.Pressed(Menu), s.Released(Menu)}); actual != expected {
			t.Errorf("got %+v, expected %+v", actual, expected)
		}
		s.Advance()
	}
	s.Set(Menu, true)
	assertAndAdvance(buttonState{isHeld: true, isPressed: true})
	s.Set(Menu, true) // auto-repeat
	assertAndAdvance(buttonState{isHeld: true})
	s.Set(Menu, false)
	assertAndAdvance(buttonState{isReleased: true})
	s.Set(Menu, true)
	s.Set(Menu, false)
	assertAndAdvance(buttonState{isPressed: true, isReleased: true})
	s.Set(0xffff, true) // GLFW's unknown key
	assertAndAdvance(buttonState{})
}
