package terrain_test

import (
	"fmt"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/terrain"
)

// Ground is a value, and fills the view at any camera position.
func Example() {
	e, err := engine.New(engine.Options{Width: 64, Height: 64})
	if err != nil {
		panic(err)
	}
	defer e.Close()

	ground := terrain.Meadow()
	ground.Snow = 1

	f := e.Begin(1.0 / 60)
	f.Camera.Center = engine.V(1e6, -1e6)
	ground.Draw(f)
	texture := f.Capture()
	if err := f.End(); err != nil {
		panic(err)
	}
	pixels, err := texture.Image()
	if err != nil {
		panic(err)
	}
	fmt.Println("white:", pixels.NRGBAAt(32, 32).B > 180)
	// Output: white: true
}
