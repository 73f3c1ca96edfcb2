package light_test

import (
	"fmt"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/solid"
)

// A wall casts a shadow on the floor behind it.
func Example() {
	e, err := engine.New(engine.Options{Width: 64, Height: 64})
	if err != nil {
		panic(err)
	}
	defer e.Close()

	solid.Of(e).Add(solid.Segment{From: engine.V(10, -100), To: engine.V(10, 100)})

	f := e.Begin(1.0 / 60)
	light.Lamp(engine.V(0, 0), 100).Draw(f)
	engine.Rect{Size: engine.V(64, 64), Color: engine.White}.Draw(f)
	capture := f.Capture()
	if err := f.End(); err != nil {
		panic(err)
	}
	pixels, err := capture.Image()
	if err != nil {
		panic(err)
	}
	fmt.Println("lit in front of the wall:", pixels.NRGBAAt(12, 32).R > 0)
	fmt.Println("lit behind the wall:", pixels.NRGBAAt(52, 32).R > 0)
	// Output:
	// lit in front of the wall: true
	// lit behind the wall: false
}
