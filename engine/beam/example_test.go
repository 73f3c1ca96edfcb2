package beam_test

import (
	"fmt"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/beam"
	"github.com/brume-engine/brume/engine/solid"
)

// A mirror reflects a beam down onto a target. Tracing needs no engine; to draw, use [beam.Of].
func Example() {
	var world solid.World
	beams := beam.NewTracer(&world)
	mirror := beams.SetOptic(world.Add(solid.Segment{From: engine.V(-30, -30), To: engine.V(30, 30)}), beam.Mirror())
	target := world.Add(solid.Circle{Center: engine.V(0, 200), Radius: 20})
	beams.Add(beam.White(engine.V(-300, 0), 0))

	_, power := beams.LightOn(target)
	fmt.Printf("by a mirror: %.1f\n", power)

	beams.SetOptic(mirror, beam.Splitter())
	_, power = beams.LightOn(target)
	fmt.Printf("by a splitter: %.1f\n", power)
	// Output:
	// by a mirror: 1.0
	// by a splitter: 0.5
}
