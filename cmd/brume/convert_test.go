package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/designer"
	"github.com/brume-engine/brume/engine/particles"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestConvertPreservesAppearance(t *testing.T) {
	sampleDirectory := FindSampleDirectory(t, "particles")
	device := OpenDevice(t, nil)
	renderEffect := func(effect particles.Effect) FrameCapture {
		e := NewEngine(t, engine.Options{Device: device, Width: 300, Height: 300})
		system := particles.New(e, effect)
		RunFrames(t, e, 5, 0.1)
		return RenderFrame(t, e, 0, system.Draw)
	}
	for _, name := range []string{"Shooting Fireball.pex", "fire.plist", "TestPremultipliedAlpha.plist"} {
		input, output := filepath.Join(sampleDirectory, name), filepath.Join(t.TempDir(), "Jo's été.toml")
		mustRunBrume(t, "convert", input, "-o", output)
		actual := renderEffect(Must(particles.Load(engine.Disk{}, output))(t))
		expected := renderEffect(Must(designer.Load(engine.Disk{}, input))(t))
		AssertNear(t, name+": pixel difference", MaxPixelDifference(actual.NRGBA, expected.NRGBA), 0, 0)
		if len(expected.FindLitPixels()) == 0 {
			t.Errorf("%s: got a black image, expected particles", name)
		}
	}
}

func TestConvertFailureModifiesNoFile(t *testing.T) {
	valid := filepath.Join(FindSampleDirectory(t, "particles"), "sun.pex")
	output := writeTempFile(t, "out.toml", existingContents)
	RequireNoError(t, os.Mkdir(filepath.Join(filepath.Dir(output), "out.texture.png"), 0o755))
	for input, expected := range map[string]string{
		writeTempFile(t, "bad.pex", "<map/>"): "bad.pex: line 1",
		valid:                                 "out.texture.png: it is not a regular file",
	} {
		assertFails(t, expected, "convert", input, "-o", output)
		assertUnmodified(t, output, 2)
	}
}
