package demo_test

import (
	"fmt"

	"github.com/brume-engine/brume/demo"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/input"
)

// A scene runs on any engine, with or without a window.
func Example() {
	e, err := engine.New(engine.Options{Width: 320, Height: 180})
	if err != nil {
		panic(err)
	}
	defer e.Close()

	embers, _ := demo.Find("embers")
	setup, err := embers.NewSetup([]string{"count=5000"})
	if err != nil {
		panic(err)
	}
	setup.ScreenSize = engine.V(320, 180)
	setup.PixelsPerUnit = 1
	draw, err := embers.Start(e, setup)
	if err != nil {
		panic(err)
	}

	f := e.Begin(1.0 / 60)
	draw(f, new(input.State)) // no input
	if err := f.End(); err != nil {
		panic(err)
	}
	fmt.Println(embers.Help)
	// Output: move the mouse, and click
}
