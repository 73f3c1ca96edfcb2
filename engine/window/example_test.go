package window_test

import (
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/input"
	"github.com/brume-engine/brume/engine/window"
)

// A disc follows the mouse until Escape is pressed, or the window is closed.
func Example() {
	win, err := window.Open("Follow", 1280, 720)
	if err != nil {
		panic(err)
	}
	defer win.Close()

	err = win.Run(func(f *engine.Frame) error {
		if win.Input.Pressed(input.Escape) {
			win.Quit()
		}
		engine.Circle{Center: f.Camera.ToWorld(win.Input.Mouse), Radius: 20, Color: engine.White}.Draw(f)
		return nil
	})
	if err != nil {
		panic(err)
	}
}
