//go:build cgo

package main

import (
	"errors"
	"fmt"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/input"
	"github.com/brume-engine/brume/engine/window"
)

// openWindow opens a window of the size in options.Engine, and returns a runner that draws to it.
func openWindow(options window.Options) (*window.Window, *sceneRunner, error) {
	options.Width, options.Height = options.Engine.Width, options.Engine.Height
	win, err := window.OpenWith(options)
	if errors.Is(err, window.ErrNoDisplay) {
		return nil, nil, fmt.Errorf("%w; brume render needs no display", err)
	}
	if err != nil {
		return nil, nil, err
	}
	return win, &sceneRunner{
		engine:        win.Engine,
		input:         &win.Input,
		pixelsPerUnit: win.Scale(),
		beginFrame:    win.Begin,
		close:         win.Close,
	}, nil
}

// newBenchWindowRunner opens a window of exactly the requested size in pixels. The scene receives no input.
func newBenchWindowRunner(options engine.Options) (*sceneRunner, error) {
	win, runner, err := openWindow(window.Options{
		Title: "Brume: benchmark", Unscaled: true, NoVSync: true, Engine: options,
	})
	if err != nil {
		return nil, err
	}
	runner.input = new(input.State)
	runner.beginFrame = func(stepSeconds float64) *engine.Frame {
		if !win.Poll() {
			return nil
		}
		return win.Begin(stepSeconds)
	}
	return runner, nil
}

// runGallery shows the gallery, starting with first, until the user quits.
func (cmd *runCommand) runGallery(c *commandContext, first sceneConfig) (err error) {
	options := window.Options{Title: "Brume", Fullscreen: cmd.Fullscreen, Engine: cmd.engineOptions()}
	win, runner, err := openWindow(options)
	if err != nil {
		return err
	}
	defer runner.closeAndReport(&err)
	c.warnIfSoftwareDriver(runner.engine)

	g := &gallery{context: c, flags: cmd.sceneFlags, runner: runner, fixedScale: float32(cmd.RenderScale)}
	g.recreateEngine = func(sceneName string) (*engine.Engine, error) {
		win.SetTitle("Brume: " + sceneName)
		err := win.Reset()
		return win.Engine, err
	}
	if err := g.startScene(first); err != nil {
		return err
	}
	for win.Poll() && !win.Input.Pressed(input.Escape) && c.checkInterrupted() == nil {
		if win.Input.Pressed(input.F11) {
			win.SetFullscreen(!win.Fullscreen())
		}
		if err := g.runFrame(win.Elapsed()); err != nil {
			return err
		}
	}
	return nil
}
