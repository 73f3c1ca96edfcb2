// Command ownloop creates its own GLFW window and runs its own main loop. It shows one fire in a split screen, and P
// pauses the simulation.
package main

import (
	"image"
	"log"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/window"
	"github.com/brume-engine/brume/gpu"
)

// maxStepSeconds limits the time step after a long frame.
const maxStepSeconds = 0.1

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	if err := glfw.Init(); err != nil {
		return err
	}
	defer glfw.Terminate()
	glfw.WindowHint(glfw.ClientAPI, glfw.NoAPI)
	win, err := glfw.CreateWindow(960, 540, "Own loop", nil, nil)
	if err != nil {
		return err
	}
	device, err := gpu.Open(gpu.Options{Surface: window.Surface(win)})
	if err != nil {
		return err
	}
	defer device.Close()
	e, err := engine.New(engine.Options{Device: device})
	if err != nil {
		return err
	}
	defer e.Close()

	isPaused := false
	win.SetKeyCallback(func(_ *glfw.Window, key glfw.Key, _ int, action glfw.Action, _ glfw.ModifierKey) {
		if key == glfw.KeyP && action == glfw.Press {
			isPaused = !isPaused
		}
	})

	fire := particles.New(e, particles.Fire())
	previousTime := glfw.GetTime()
	for !win.ShouldClose() {
		now := glfw.GetTime()
		stepSeconds := min(now-previousTime, maxStepSeconds)
		previousTime = now
		if isPaused {
			stepSeconds = 0
		}

		f := e.Begin(stepSeconds)
		if f.Camera.Viewport.Dx() > 1 {
			drawSplitScreen(f, fire)
		} else {
			glfw.WaitEvents() // The window is minimized.
		}
		if err := f.End(); err != nil {
			return err
		}
		glfw.PollEvents()
	}
	return nil
}

// drawSplitScreen draws fire in two views. It is simulated once per frame, however many views draw it.
func drawSplitScreen(f *engine.Frame, fire *particles.System) {
	size := f.Camera.Viewport.Size()
	right := f.View(nil, image.Rect(size.X/2, 0, size.X, size.Y))
	right.Camera.Center = engine.V(0, -40)
	right.Camera.Zoom = 3
	right.Background = engine.RGB(0x101830)
	f.Camera.Viewport.Max.X = size.X / 2 // The main view keeps the left half.

	fire.Draw(f)
	fire.Draw(right)
}
