package bloom_test

import (
	"fmt"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/bloom"
)

// A shape that is brighter than white glows beyond its outline.
func Example() {
	e, err := engine.New(engine.Options{Width: 64, Height: 64})
	if err != nil {
		panic(err)
	}
	defer e.Close()

	f := e.Begin(1.0 / 60)
	engine.Circle{Radius: 6, Color: engine.FromLinear(8, 4, 1)}.Draw(f)
	bloom.Soft().Draw(f) // after everything that should glow
	capture := f.Capture()
	if err := f.End(); err != nil {
		panic(err)
	}
	pixels, err := capture.Image()
	if err != nil {
		panic(err)
	}
	fmt.Println("glows:", pixels.NRGBAAt(42, 32).R > 0)
	// Output: glows: true
}
