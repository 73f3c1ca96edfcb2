package engine_test

import (
	"fmt"

	"github.com/brume-engine/brume/engine"
)

// A frame needs no window. An unlit color reaches the target byte for byte.
func Example() {
	e, err := engine.New(engine.Options{Width: 64, Height: 64})
	if err != nil {
		panic(err)
	}
	defer e.Close()

	f := e.Begin(1.0 / 60)
	f.Background = engine.RGB(0x102030)
	engine.Circle{Radius: 20, Color: engine.RGB(0xff8000)}.Draw(f) // the origin is at the center
	capture := f.Capture()
	if err := f.End(); err != nil {
		panic(err)
	}
	pixels, err := capture.Image()
	if err != nil {
		panic(err)
	}
	fmt.Println(pixels.At(32, 32), pixels.At(0, 0))
	// Output: {255 128 0 255} {16 32 48 255}
}

// Drawing calls return no errors. End returns the first one.
func ExampleFrame_End() {
	e, err := engine.New(engine.Options{Width: 64, Height: 64})
	if err != nil {
		panic(err)
	}
	defer e.Close()

	f := e.Begin(1.0 / 60)
	engine.Circle{Radius: -1, Color: engine.White}.Draw(f)
	fmt.Println(f.End())
	// Output: Circle.Draw: Radius is -1, expected 0 to 1e+09
}
