package fog_test

import (
	"fmt"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/fog"
	"github.com/brume-engine/brume/engine/solid"
)

// A lantern clears the mist, but not behind a wall.
func Example() {
	e, err := engine.New(engine.Options{Width: 64, Height: 64})
	if err != nil {
		panic(err)
	}
	defer e.Close()

	solid.Of(e).Add(solid.Segment{From: engine.V(10, -100), To: engine.V(10, 100)})
	fog.NewLantern(e, engine.V(0, 0), 80)

	f := e.Begin(1.0 / 60)
	fog.Mist().Draw(f)
	if err := f.End(); err != nil {
		panic(err)
	}
	lanterns := fog.LanternsOf(e)
	fmt.Println("hidden in front of the wall:", lanterns.Hidden(engine.V(-20, 0)))
	fmt.Println("hidden behind the wall:", lanterns.Hidden(engine.V(20, 0)))
	// Output:
	// hidden in front of the wall: false
	// hidden behind the wall: true
}

// A region stays explored after the unit that revealed it has left.
func ExampleWar() {
	e, err := engine.New(engine.Options{Width: 64, Height: 64})
	if err != nil {
		panic(err)
	}
	defer e.Close()

	war := fog.NewWar(e, 8)
	for _, unitPosition := range []engine.Vec{{0, 0}, {300, 0}} {
		f := e.Begin(1.0 / 60)
		war.Reveal(unitPosition, 100)
		war.Draw(f)
		if err := f.End(); err != nil {
			panic(err)
		}
	}
	if err := e.Wait(); err != nil { // otherwise the states are engine.Latency frames old
		panic(err)
	}
	fmt.Println(war.State(engine.V(0, 0)) == fog.Remembered, war.State(engine.V(300, 0)) == fog.InSight)
	// Output: true true
}
