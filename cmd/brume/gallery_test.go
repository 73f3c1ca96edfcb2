package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/input"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// headlessGallery drives a gallery without a window.
type headlessGallery struct {
	*gallery
	t      *testing.T
	stderr strings.Builder
}

// newHeadlessGallery starts a scene or a file, and changes to a temporary directory, which receives the screenshots.
func newHeadlessGallery(t *testing.T, nameOrPath string) *headlessGallery {
	t.Helper()
	t.Chdir(t.TempDir())
	flags := sceneFlags{Size: imageSize{160, 90}}
	options := flags.engineOptions()
	options.Device = OpenDevice(t, nil)
	runner := Must(newHeadlessRunner(options))(t)
	// Switching scenes replaces runner.engine.
	runner.beginFrame = func(stepSeconds float64) *engine.Frame { return runner.engine.Begin(stepSeconds) }
	t.Cleanup(func() { RequireNoError(t, runner.engine.Close()) })

	g := &headlessGallery{t: t}
	g.gallery = &gallery{context: &commandContext{stderr: &g.stderr}, flags: flags, runner: runner}
	g.recreateEngine = func(string) (*engine.Engine, error) {
		RequireNoError(t, runner.engine.Close())
		return engine.New(options)
	}
	RequireNoError(t, g.startScene(Must(flags.loadScene(&g.context.outputs, nameOrPath))(t)))
	return g
}

// pressKeys runs one frame of 0.1 seconds for each key.
func (g *headlessGallery) pressKeys(keys ...input.Key) {
	for _, key := range keys {
		g.runner.input.Set(key, true)
		g.runner.input.Set(key, false)
		RequireNoError(g.t, g.runFrame(0.1))
		g.runner.input.Advance()
	}
}

func (g *headlessGallery) dropFile(path string) {
	g.runner.input.Dropped = []string{path}
	g.pressKeys(input.Z) // an unbound key
}

func TestGalleryPausesStepsAndSavesScreenshots(t *testing.T) {
	g := newHeadlessGallery(t, "campfire")
	// Show the help first: its glyphs grow the atlas, which can change the rounding of a filtered sprite.
	g.pressKeys(input.H, input.P, input.F12, input.H, input.F12, input.Period, input.F12, input.F3, input.F12)
	paused, stillPaused := readPNG(t, "brume-campfire-1.png"), readPNG(t, "brume-campfire-2.png")
	stepped, debugView := readPNG(t, "brume-campfire-3.png"), readPNG(t, "brume-campfire-4.png")
	AssertNear(t, "pixel difference while paused", MaxPixelDifference(paused, stillPaused), 0, 0)
	if MaxPixelDifference(paused, stepped) == 0 {
		t.Error("got the same image after a step, expected a different one")
	}
	if MaxPixelDifference(stepped, debugView) == 0 {
		t.Error("got the same image with the debug view, expected a different one")
	}
}

func TestGalleryNavigationWrapsAround(t *testing.T) {
	names := listSceneNames()
	g := newHeadlessGallery(t, names[0])
	for _, step := range []struct {
		key      input.Key
		expected string
	}{
		{input.PageUp, names[len(names)-1]},
		{input.RightBracket, names[0]},
	} {
		g.pressKeys(step.key)
		if actual := g.current.scene.Name; actual != step.expected {
			t.Errorf("got scene %s, expected %s", actual, step.expected)
		}
	}
}

func TestGalleryKeepsSceneWhenDroppedFileFails(t *testing.T) {
	g := newHeadlessGallery(t, "campfire")
	g.dropFile(writeTempFile(t, "valid.toml", redSquareEffect))
	g.dropFile(writeTempFile(t, "invalid.toml", "[[emitter]]\nrat = 1"))
	g.dropFile(writeTempFile(t, "oversized.toml", oversizedEffect))
	g.pressKeys(input.F12)
	if c := readPNG(t, "brume-valid-1.png").NRGBAAt(100, 35); c.R != 255 || c.G != 0 {
		t.Errorf("got pixel %v, expected the red square of valid.toml", c)
	}
	for _, expected := range []string{`invalid.toml:2: unknown key "rat"`, "oversized.toml"} {
		if actual := g.stderr.String(); !strings.Contains(actual, expected) {
			t.Errorf("stderr: got %q, expected it to contain %q", actual, expected)
		}
	}
}

func TestGalleryScalesFramesButNotScreenshots(t *testing.T) {
	g := newHeadlessGallery(t, "campfire")
	var scales []float32
	recordScales := func() {
		drawScene := g.runner.drawScene
		g.runner.drawScene = func(f *engine.Frame, in *input.State) {
			scales = append(scales, f.Camera.RenderScale)
			drawScene(f, in)
		}
	}
	recordScales()
	g.scaleController.level = len(dynamicScales) - 1
	g.pressKeys(input.Z, input.F12, input.Z)
	g.fixedScale = 0.3
	g.pressKeys(input.Z, input.F12)
	g.fixedScale = 0
	RequireNoError(t, g.switchScene("campfire"))
	recordScales()
	g.pressKeys(input.Z)
	if expected := []float32{0.5, 1, 0.5, 0.3, 1, 1}; !slices.Equal(scales, expected) {
		t.Errorf("got the render scales %v, expected %v", scales, expected)
	}
}
