package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/brume-engine/brume/demo/overlay"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/debug"
	"github.com/brume-engine/brume/engine/effect"
	"github.com/brume-engine/brume/engine/input"
)

const noticeDurationSeconds = 6

// notice is a temporary on-screen message.
type notice struct {
	text        string
	isError     bool
	secondsLeft float64
}

// gallery shows one scene or file at a time, and handles the keys that [overlay.DrawKeyBindings] lists.
type gallery struct {
	context *commandContext
	flags   sceneFlags
	runner  *sceneRunner
	// recreateEngine closes the runner's engine and returns a new one. That is how a scene's objects are freed.
	recreateEngine func(sceneName string) (*engine.Engine, error)

	// fixedScale is the value of --render-scale. If it is 0, scaleController selects the render scale.
	fixedScale      float32
	scaleController scaleController

	current sceneConfig
	panel   *overlay.Panel
	notice  notice

	isPaused, isHelpVisible, isDebugVisible bool
}

func (g *gallery) startScene(config sceneConfig) (err error) {
	g.runner.engine, err = g.recreateEngine(config.scene.Name)
	if err != nil {
		return err
	}
	config.setup.HotReload = true
	if err := g.runner.startScene(config); err != nil {
		return err
	}
	g.current = config
	g.panel = overlay.NewPanel(config.scene, config.setup)
	g.scaleController = scaleController{}
	g.isPaused = false
	if config.scene.Warning != "" {
		g.showNotice(config.scene.Warning)
	}
	return nil
}

// switchScene starts a scene or a file. If that fails, it shows the error and returns to the current scene.
func (g *gallery) switchScene(nameOrPath string) error {
	g.flags.Set = nil // --set applies only to the first scene.
	g.notice = notice{}
	config, err := g.flags.loadScene(&g.context.outputs, nameOrPath)
	if err != nil {
		g.showError(err)
		return nil
	}
	if err := g.startScene(config); err != nil {
		g.showError(err)
		return g.startScene(g.current)
	}
	return nil
}

// showNotice shows text on the screen, and logs it.
func (g *gallery) showNotice(text string) {
	g.context.logf("%s", text)
	g.notice = notice{text: text, secondsLeft: noticeDurationSeconds}
}

func (g *gallery) showError(err error) {
	g.showNotice(err.Error())
	g.notice.isError = true
}

// findRequestedScene returns the name or path that this frame's input selects, or "" if there is none.
func (g *gallery) findRequestedScene(in *input.State) string {
	if len(in.Dropped) > 0 {
		return in.Dropped[0]
	}
	isPrevious := in.Pressed(input.PageUp) || in.Pressed(input.LeftBracket)
	isNext := in.Pressed(input.PageDown) || in.Pressed(input.RightBracket)
	if isPrevious == isNext {
		return ""
	}
	names := listSceneNames()
	index := slices.Index(names, g.current.scene.Name) // -1 for a file or a workload
	if isPrevious {
		return names[(max(index, 0)+len(names)-1)%len(names)]
	}
	return names[(index+1)%len(names)]
}

// handleKeys applies the keys that toggle state, and returns the scene's time step for this frame.
func (g *gallery) handleKeys(in *input.State, elapsedSeconds float64) (stepSeconds float64) {
	if in.Pressed(input.H) || in.Pressed(input.F1) {
		g.isHelpVisible = !g.isHelpVisible
	}
	if in.Pressed(input.F3) {
		g.isDebugVisible = !g.isDebugVisible
	}
	if in.Pressed(input.P) {
		g.isPaused = !g.isPaused
	}
	if in.Pressed(input.Period) {
		g.isPaused = true
		return frameSeconds
	}
	if g.isPaused {
		return 0
	}
	return elapsedSeconds
}

// runFrame handles the input and draws one frame. elapsedSeconds is the wall time since the previous frame.
func (g *gallery) runFrame(elapsedSeconds float64) error {
	in := g.runner.input
	if nameOrPath := g.findRequestedScene(in); nameOrPath != "" {
		if err := g.switchScene(nameOrPath); err != nil {
			return err
		}
	}
	g.notice.secondsLeft -= elapsedSeconds

	f := g.runner.beginFrame(g.handleKeys(in, elapsedSeconds))
	f.Camera.RenderScale = cmp.Or(g.fixedScale, g.scaleController.getScale())
	if in.Pressed(input.F12) {
		f.Camera.RenderScale = 1
	}
	g.runner.drawScene(f, g.panel.HandleInput(f, in))
	g.scaleController = g.scaleController.addFrame(sumTimings(g.runner.engine.Timings()))
	if g.isDebugVisible {
		debug.Draw(f)
	}
	if in.Pressed(input.F12) {
		return g.endFrameWithScreenshot(f)
	}
	g.drawOverlay(f)
	return f.End()
}

func (g *gallery) drawOverlay(f *engine.Frame) {
	g.panel.Draw(f)
	switch {
	case g.notice.secondsLeft > 0 && g.notice.isError:
		effect.ShowError(f, g.notice.text)
	case g.notice.secondsLeft > 0:
		overlay.DrawNotice(f, g.notice.text)
	case g.isPaused:
		overlay.DrawNotice(f, "Paused. P resumes, and the period key steps one frame.")
	}
	if g.isHelpVisible {
		overlay.DrawKeyBindings(f)
	}
}

// endFrameWithScreenshot ends f and saves its pixels. A failure to save is shown, and does not stop the gallery.
func (g *gallery) endFrameWithScreenshot(f *engine.Frame) error {
	capture, err := endAndCapture(f)
	if err != nil {
		return err
	}
	sceneName, _, _ := strings.Cut(filepath.Base(g.current.scene.Name), ".")
	path, err := saveScreenshot(&g.context.outputs, sceneName, capture)
	if err != nil {
		g.showError(err)
	} else {
		g.showNotice("saved " + path)
	}
	return nil
}

// saveScreenshot writes brume-SCENE-N.png in the working directory, with the first N that does not exist.
func saveScreenshot(outputs *outputSet, sceneName string, capture *engine.Picture) (path string, err error) {
	defer outputs.discard()
	for number := 1; ; number++ {
		path = fmt.Sprintf("brume-%s-%d.png", sceneName, number)
		if _, err := os.Lstat(path); err != nil {
			break
		}
	}
	destination, err := outputs.reserveNew("the screenshot", path, ".png")
	if err != nil {
		return "", err
	}
	return path, outputs.save(destination, encodeCapture(capture))
}
