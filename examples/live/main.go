// Command live hot-reloads an effect file whenever it is saved. F3 toggles the debug view.
//
//	go run ./examples/live examples/night.toml
package main

import (
	"log"
	"os"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/debug"
	"github.com/brume-engine/brume/engine/effect"
	"github.com/brume-engine/brume/engine/input"
	"github.com/brume-engine/brume/engine/window"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: live FILE")
	}
	if err := run(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(path string) error {
	win, err := window.Open("Live", 960, 540)
	if err != nil {
		return err
	}
	defer win.Close()
	reloader, err := effect.Watch(win.Engine, path)
	if err != nil {
		return err
	}
	isDebugVisible := false
	return win.Run(func(f *engine.Frame) error {
		reloader.Draw(f)
		if win.Input.Pressed(input.F3) {
			isDebugVisible = !isDebugVisible
		}
		if isDebugVisible {
			debug.Draw(f)
		}
		return nil
	})
}
