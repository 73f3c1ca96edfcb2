package debug_test

import (
	"fmt"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/debug"
	"github.com/brume-engine/brume/engine/light"
)

// The overlay shows a view's textures along its bottom edge. The second panel is the light texture.
func Example() {
	e, err := engine.New(engine.Options{Width: 640, Height: 360})
	if err != nil {
		panic(err)
	}
	defer e.Close()

	f := e.Begin(1.0 / 60)
	light.Lamp(engine.V(0, 0), 200).Draw(f)
	debug.Draw(f)
	capture := f.Capture()
	if err := f.End(); err != nil {
		panic(err)
	}
	pixels, err := capture.Image()
	if err != nil {
		panic(err)
	}
	fmt.Println("shows the light:", pixels.NRGBAAt(241, 313).R > 200)
	// Output: shows the light: true
}
