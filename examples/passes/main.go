// Command passes adds a custom compute pass and a custom post-processing pass to the frame graph.
//
// go generate compiles the shaders in glsl, and writes their Go types (Wave, Negative and others) to spirv_gen.go.
package main

//go:generate go run github.com/brume-engine/brume/spirv/gen -shaders glsl -out . -package main

import (
	"log"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/window"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	win, err := window.Open("Passes", 960, 540)
	if err != nil {
		return err
	}
	defer win.Close()
	return win.Run(func(f *engine.Frame) error {
		f.Background = engine.RGB(0x0000ff)
		engine.Circle{Radius: 240, Color: engine.RGB(0xff0000)}.Draw(f)
		engine.Queue(f, WavePush{Time: float32(f.Time())}, 0, drawBars)
		return nil
	})
}

// drawBars runs during Frame.End, in draw order. The frame graph inserts the barrier between its two passes.
func drawBars(c *engine.Canvas, push *WavePush) {
	heights := c.Graph.TempBuffer("heights", 4*BarCount) // one float32 per bar
	c.Graph.Dispatch("wave", Wave{Heights: heights, Push: *push}.Call(), BarCount)
	c.Filter("negative", Negative{Heights: heights, Push: NegativePush{Size: c.Lens().Size}}.Call())
}
