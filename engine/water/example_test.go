package water_test

import (
	"fmt"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/water"
)

// The program moves an object into the water, which splashes and reports an event.
func Example() {
	e, err := engine.New(engine.Options{Width: 64, Height: 64})
	if err != nil {
		panic(err)
	}
	defer e.Close()

	pond := water.New(e, water.Pond(engine.V(0, 0), 400, 100))
	stone := water.NewObject(e, engine.V(0, -45), engine.V(10, 10))
	stone.Tag = "the stone"

	for range 10 {
		f := e.Begin(1.0 / 60)
		stone.MoveTo(stone.Position().Add(engine.V(0, 7)))
		pond.Draw(f)
		if err := f.End(); err != nil {
			panic(err)
		}
		events, _ := water.Events(e)
		for _, event := range events {
			fmt.Println(event.Object.Tag, "entered:", event.Entered)
		}
	}
	// Output: the stone entered: true
}
