package effect

import (
	"errors"
	"image/color"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/gpu"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestWatchReloadsEachReferencedFile(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	directory := t.TempDir()
	RequireNoError(t, os.Mkdir(filepath.Join(directory, "art"), 0o755))
	// saveFile renames a temporary file over the old one, as many editors do.
	saveFile := func(name string, data []byte) {
		temporaryPath := filepath.Join(directory, "temporary")
		RequireNoError(t, os.WriteFile(temporaryPath, data, 0o644))
		RequireNoError(t, os.Rename(temporaryPath, filepath.Join(directory, name)))
	}
	var (
		red     = color.NRGBA{255, 0, 0, 255}
		green   = color.NRGBA{0, 255, 0, 255}
		blue    = color.NRGBA{0, 0, 255, 255}
		magenta = color.NRGBA{255, 0, 255, 255} // the inverse of green
		yellow  = color.NRGBA{255, 255, 0, 255} // the inverse of blue
	)
	const text = "[[burn]]\nimage = 'art/a.png'\nprogress = 0\n[[lut]]\nfile = 'a.cube'\n"
	saveFile("a.toml", []byte(text))
	saveFile("a.cube", []byte(identityLUT))
	saveFile("art/a.png", encodeUniformPNG(red))
	reloader := Must(Watch(e, filepath.Join(directory, "a.toml")))(t)
	waitForColor := func(expected color.NRGBA) {
		t.Helper()
		WaitUntil(t, "a reload", func() bool {
			return RenderFrame(t, e, FrameSeconds, reloader.Draw).NRGBAAt(64, 61) == expected && reloader.Err() == nil
		})
	}
	waitForError := func(expected string) {
		t.Helper()
		WaitUntil(t, "an error with "+expected, func() bool {
			RenderFrame(t, e, FrameSeconds, reloader.Draw)
			return reloader.Err() != nil && strings.Contains(reloader.Err().Error(), expected)
		})
	}
	waitForColor(red)
	saveFile("art/a.png", encodeUniformPNG(green))
	waitForColor(green)
	saveFile("a.cube", []byte(inverseLUT))
	waitForColor(magenta)

	// This version loads, but exceeds the device's memory.
	saveFile("a.toml", []byte(text+strings.Repeat("[[emitter]]\npool = 1e9\n", 20)))
	waitForError("particles.New")
	if _, ok := errors.AsType[*gpu.MemoryError](reloader.Err()); !ok {
		t.Errorf("got %v, expected a gpu.MemoryError", reloader.Err())
	}
	if actual := RenderFrame(t, e, FrameSeconds, reloader.Instance.Draw).NRGBAAt(64, 61); actual != magenta {
		t.Errorf("got %v, expected %v from the last valid version", actual, magenta)
	}

	saveFile("a.toml", []byte(strings.Replace(text, "a.png", "later.png", 1)))
	waitForError("later.png")
	saveFile("art/later.png", encodeUniformPNG(blue))
	waitForColor(yellow)
}

func TestWatchResumesAfterDirectoryIsReplaced(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows locks the working directory and the ancestors of a watched one")
	}
	e := NewEngine(t, engine.Options{})
	root := t.TempDir()
	inRoot := func(name string) string { return filepath.Join(root, name) }
	expected := color.NRGBA{R: 255, A: 255}
	// writeProject writes an effect whose texture has a new color.
	writeProject := func(directory string) {
		expected.G += 20
		RequireNoError(t, os.RemoveAll(inRoot(directory+"/game/fx/a.toml")))
		RequireNoError(t, os.RemoveAll(inRoot(directory+"/game/art/fire/a.png")))
		RequireNoError(t, os.CopyFS(inRoot(directory), fstest.MapFS{
			"game/fx/a.toml":      {Data: []byte("[[burn]]\nimage = '../art/fire/a.png'\nprogress = 0\n")},
			"game/art/fire/a.png": {Data: encodeUniformPNG(expected)},
		}))
	}
	writeProject("project")
	t.Chdir(inRoot("project/game"))
	reloader := Must(Watch(e, "fx/a.toml"))(t)
	waitForColor := func(after string) {
		t.Helper()
		WaitUntil(t, "a reload after "+after, func() bool {
			return RenderFrame(t, e, FrameSeconds, reloader.Draw).NRGBAAt(64, 61) == expected && reloader.Err() == nil
		})
	}

	for _, directory := range []string{"project/game/fx", "project/game/art", "project"} {
		RequireNoError(t, os.RemoveAll(inRoot(directory)))
		WaitUntil(t, "an error without "+directory, func() bool {
			RenderFrame(t, e, FrameSeconds, reloader.Draw)
			return reloader.Err() != nil
		})
		writeProject("project")
		waitForColor("recreating " + directory)
	}

	writeProject("next")
	RequireNoError(t, os.Rename(inRoot("project"), inRoot("previous")))
	RequireNoError(t, os.Symlink("next", inRoot("project")))
	waitForColor("renaming an ancestor")

	writeProject("last")
	RequireNoError(t, os.Symlink("last", inRoot("link")))
	RequireNoError(t, os.Rename(inRoot("link"), inRoot("project")))
	waitForColor("retargeting a symbolic link")

	writeProject("last")
	waitForColor("a later save")
}
