// Command first shows a fire that follows the mouse through fog, near a wall that casts a shadow.
package main

import (
	"log"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/fog"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/engine/window"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	win, err := window.Open("Campfire", 1280, 720)
	if err != nil {
		return err
	}
	defer win.Close()

	solid.Of(win.Engine).Add(solid.Box{Center: engine.V(0, 120), Size: engine.V(300, 20)})
	fire := particles.New(win.Engine, particles.Fire())
	mist := fog.Mist()

	return win.Run(func(f *engine.Frame) error {
		fire.MoveTo(f.Camera.ToWorld(win.Input.Mouse))
		fire.Draw(f)
		light.Torch(fire.Position()).Draw(f)
		mist.Draw(f)
		return nil
	})
}
