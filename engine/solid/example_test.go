package solid_test

import (
	"fmt"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/solid"
)

// Queries are synchronous, and need no engine. With an engine, use [solid.Of].
func Example() {
	var world solid.World
	door := world.Add(solid.Box{Center: engine.V(100, 0), Size: engine.V(20, 80)})
	door.Tag = "the door"

	if hit, blocked := world.Cast(engine.V(0, 0), engine.V(300, 0), solid.Light); blocked {
		fmt.Println(hit.Solid.Tag, "is", hit.Distance, "away")
	}
	door.MoveTo(engine.V(100, -80))
	_, blocked := world.Cast(engine.V(0, 0), engine.V(300, 0), solid.Light)
	fmt.Println("blocked:", blocked)
	// Output:
	// the door is 90 away
	// blocked: false
}
