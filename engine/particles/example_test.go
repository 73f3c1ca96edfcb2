package particles_test

import (
	"fmt"
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
)

// An effect is a data structure. Start from the default emitter, [particles.Plain], from a preset such as
// [particles.Fire], or from a file.
func Example() {
	e, err := engine.New(engine.Options{Width: 64, Height: 64})
	if err != nil {
		panic(err)
	}
	defer e.Close()

	sparks := particles.Plain()
	sparks.Burst = 100
	sparks.Speed = particles.Range{40, 90}
	sparks.Spread = 2 * math.Pi
	sparks.Color = engine.Evenly(engine.RGB(0xffb040), engine.RGBA(0xff200000))
	system := particles.New(e, particles.Effect{Emitters: []particles.Emitter{sparks}})

	for range 10 {
		f := e.Begin(1.0 / 60)
		system.Draw(f)
		if err := f.End(); err != nil {
			panic(err)
		}
	}
	fmt.Printf("%+v\n", system.Stats())
	// Output: {Live:100 Born:100 Dropped:0}
}
