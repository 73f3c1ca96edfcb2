package stain_test

import (
	"fmt"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/stain"
)

// A mark is added once, and persists across frames.
func Example() {
	e, err := engine.New(engine.Options{Width: 64, Height: 64})
	if err != nil {
		panic(err)
	}
	defer e.Close()

	stains := stain.Of(e)
	stains.Add(stain.Mark{Size: engine.V(40, 40), Color: engine.RGB(0xa00000)})

	f := e.Begin(1.0 / 60)
	stains.Draw(f)
	capture := f.Capture()
	if err := f.End(); err != nil {
		panic(err)
	}
	pixels, err := capture.Image()
	if err != nil {
		panic(err)
	}
	fmt.Println("stained:", pixels.NRGBAAt(32, 32).R > 100)
	// Output: stained: true
}
