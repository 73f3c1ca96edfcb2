package main

import (
	"fmt"
	"image/color"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/brume-engine/brume/internal/enginetest"
)

// The test checks every sample file, and renders the first valid one of each format.
func TestSampleFilesAreCheckedAndRendered(t *testing.T) {
	extensions := []string{".pex", ".plist", ".tmx", ".tmj", ".json", ".png", ".cube"}
	isRendered := map[string]bool{}
	RequireNoError(t, filepath.WalkDir(FindSampleDirectory(t, "."), func(path string, _ fs.DirEntry, err error) error {
		extension := filepath.Ext(path)
		if err != nil || !slices.Contains(extensions, extension) {
			return err
		}
		// Some samples are invalid on purpose. Each loader's own tests check which.
		if result := runBrume(t, "check", path); result.exitCode != exitSuccess {
			if !strings.Contains(result.stderr, filepath.Base(path)) || strings.Count(result.stderr, "\n") != 1 {
				t.Errorf("%s: got %+v, expected one error line that names the file", path, result)
			}
		} else if !isRendered[extension] {
			isRendered[extension] = true
			assertRendersContent(t, path)
		}
		return nil
	}))
	if len(isRendered) < 6 {
		t.Errorf("got rendered formats %v, expected at least 6", isRendered)
	}
}

func assertRendersContent(t *testing.T, path string) {
	t.Helper()
	output := filepath.Join(t.TempDir(), "out.png")
	mustRunBrume(t, "render", path, "-o", output, "--size", "320x180", "--time", "0.5", "--fps", "10")
	if !slices.ContainsFunc(readPNG(t, output).Pix, func(value byte) bool { return value != 0 && value != 255 }) {
		t.Errorf("%s: got a blank image, expected content", path)
	}
}

// Tiled maps and sprite sheets both use the extension .json.
const (
	jsonMap = `{"height":1,"width":2,"tilewidth":1,"tileheight":1,"orientation":"orthogonal","type":"map",
		"layers":[{"type":"tilelayer","width":2,"height":1,"data":[0,1]}],
		"tilesets":[{"firstgid":1,"image":"dot.png","imagewidth":1,"imageheight":1,
			"tilewidth":1,"tileheight":1,"tilecount":1,"columns":1}]}`
	jsonSheet = `{"meta":{"image":"dot.png"},"frames":[{"filename":"a","frame":{"x":0,"y":0,"w":1,"h":1}}]}`
)

func TestJSONFormatIsDetectedByKeysAndMapFillsView(t *testing.T) {
	level := writeTempFile(t, "level.JSON", "\ufeff"+jsonMap)
	directory := filepath.Dir(level)
	dot, sheet := filepath.Join(directory, "dot.png"), filepath.Join(directory, "dot.json")
	redEffect := writeTempFile(t, "red.toml", "background = '#ff0000'\n[[emitter]]")
	mustRunBrume(t, "render", redEffect, "-o", dot, "--size", "1x1", "--time", "0")
	RequireNoError(t, os.WriteFile(sheet, []byte(jsonSheet), 0o644))

	stdout := mustRunBrume(t, "check", sheet, dot)
	for _, expected := range []string{"ok, 1 frame", "ok, 1×1 pixels"} {
		if !strings.Contains(stdout, expected) {
			t.Errorf("got %q, expected it to contain %q", stdout, expected)
		}
	}

	output := filepath.Join(directory, "out.png")
	mustRunBrume(t, "render", level, "-o", output, "--size", "40x20", "--time", "0")
	pixels := readPNG(t, output)
	left, right := pixels.NRGBAAt(19, 0), pixels.NRGBAAt(39, 19)
	if left.R != 0 || right != (color.NRGBA{255, 0, 0, 255}) {
		t.Errorf("got halves %v and %v, expected black and red", left, right)
	}
}

func TestMapWithUnavailableFontWarnsAndUsesFallback(t *testing.T) {
	const warning = `the Go fonts are the fallback for "Courier Bold"`
	const mapTemplate = `<map width="4" height="2" tilewidth="16" tileheight="16"><objectgroup>
		<object width="64" height="32"><text color="#ffffff" bold="1" fontfamily="%s">Inn</text></object>
		</objectgroup></map>`
	var images []string
	for family, expectsWarning := range map[string]bool{"Courier": true, "sans-serif": false} {
		level := writeTempFile(t, "a.tmx", fmt.Sprintf(mapTemplate, family))
		output := filepath.Join(t.TempDir(), "out.png")
		for _, args := range [][]string{
			{"check", level},
			{"render", level, "-o", output, "--size", "64x32", "--time", "0.1"},
		} {
			result := runBrume(t, args...)
			if result.exitCode != exitSuccess || strings.Contains(result.stderr, warning) != expectsWarning {
				t.Fatalf("%v: got %+v, expected success with warning = %t", args, result, expectsWarning)
			}
		}
		stderr := newHeadlessGallery(t, level).stderr.String()
		if strings.Contains(stderr, warning) != expectsWarning {
			t.Errorf("gallery: got stderr %q, expected warning = %t", stderr, expectsWarning)
		}
		images = append(images, readText(t, output))
	}
	if images[0] != images[1] {
		t.Error("got different images, expected the default bold font in both")
	}
}
