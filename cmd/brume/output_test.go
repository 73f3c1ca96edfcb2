package main

import (
	"bytes"
	"errors"
	"image"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/brume-engine/brume/engine/grade"
	"github.com/brume-engine/brume/engine/input"
	. "github.com/brume-engine/brume/internal/enginetest"
)

const texturedPex = `<particleEmitterConfig><texture name="fire.png"/><maxParticles value="5"/>
<particleLifeSpan value="1"/></particleEmitterConfig>`

// createProject changes to a new directory that holds a file of each format, and links to some of them.
func createProject(t *testing.T) {
	t.Helper()
	var texture, lut bytes.Buffer
	RequireNoError(t, encodePNG(image.NewGray(image.Rect(0, 0, 8, 8)))(&texture))
	RequireNoError(t, encodePNG(grade.Neutral(nil))(&lut))
	project := fstest.MapFS{}
	for name, text := range map[string]string{
		"fire.png": texture.String(), "art/7.png": texture.String(), "art/deep/lut.png": lut.String(),
		"own.texture.png": texture.String(), "other.texture.png": "another image",
		"fire.toml":  "[[emitter]]\nrate = 100\ntexture = 'fire.png'",
		"seven.toml": "[[emitter]]\nrate = 100\ntexture = 'art/7.png'",
		"day.toml":   "[[lut]]\nfile = 'art/deep/lut.png'",
		"fire.pex":   texturedPex,
		"pex.toml":   texturedPex,
		"own.pex":    strings.Replace(texturedPex, "fire.png", "own.texture.png", 1),
		"sheet.json": `{"frames": {"a": {"frame": {"w": 8, "h": 8}}}, "meta": {"image": "fire.png"}}`,
		"tiles.tsx": `<tileset tilewidth="8" tileheight="8" tilecount="1" columns="1">
			<image source="fire.png" width="8" height="8"/></tileset>`,
		"map.tmx": `<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
			<tileset firstgid="1" source="tiles.tsx"/>
			<layer width="1" height="1"><data encoding="csv">1</data></layer></map>`,
	} {
		project[name] = &fstest.MapFile{Data: []byte(text)}
	}
	t.Chdir(t.TempDir())
	RequireNoError(t, os.CopyFS(".", project))
	RequireNoError(t, os.Link("fire.png", "hard.png"))
	for link, target := range map[string]string{"soft.png": "fire.png", "deep": "art/deep", "dangling.png": "new.png"} {
		if err := os.Symlink(target, link); err != nil {
			t.Skip("symbolic links are unavailable:", err)
		}
	}
}

// readProject returns the contents of each regular file under the working directory.
func readProject(t *testing.T) map[string]string {
	t.Helper()
	contents := map[string]string{}
	RequireNoError(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			contents[path] = string(Must(os.ReadFile(path))(t))
		}
		return err
	}))
	return contents
}

func TestOutputConflictFailsBeforeAnyWork(t *testing.T) {
	createProject(t)
	t.Setenv("BRUME_DEVICE", "none") // A command that starts to render fails with a different error.
	before := readProject(t)
	const replacesTexture = "it would replace the input file fire.png"
	for command, expected := range map[string]string{
		"render fire.toml -o fire.png":          "fire.png: " + replacesTexture,
		"render fire.toml -o ./art/../fire.png": "./art/../fire.png: " + replacesTexture,
		"render fire.toml -o soft.png":          "soft.png: " + replacesTexture,
		"render fire.toml -o hard.png":          "hard.png: " + replacesTexture,
		"render fire.pex -o fire.png":           replacesTexture,
		"render fire.png -o fire.png":           replacesTexture,
		"render sheet.json -o fire.png":         replacesTexture,
		"render map.tmx -o fire.png":            replacesTexture,
		"render seven.toml -o deep/../7.png":    "deep/../7.png: it would replace the input file art/7.png",
		"render seven.toml -o art/%d.png":       "art/7.png: it would replace the input file art/7.png",
		"render day.toml -o deep/lut.png":       "deep/lut.png: it would replace the input file art/deep/lut.png",

		"bench empty fire.toml --shot fire.png":             replacesTexture,
		"bench fire.toml --plot fire.png":                   replacesTexture,
		"bench empty --shot new.png --plot new.png":         "--plot new.png: it is the same file as --shot new.png",
		"bench empty --shot new.png --plot dangling.png":    "dangling.png: it is the same file as --shot new.png",
		"grade fire.png --neutral -o fire.png":              replacesTexture,
		"grade fire.png --lut deep/lut.png -o hard.png":     replacesTexture,
		"grade fire.png --lut deep/lut.png -o deep/lut.png": "it would replace the input file deep/lut.png",

		"convert pex.toml -o pex.toml":   "it would replace the input file pex.toml",
		"convert own.pex -o own.toml":    "-o own.toml: cannot write own.texture.png: it would replace the input file",
		"convert fire.pex -o other.toml": "-o other.toml: cannot write the texture other.texture.png: file already",
	} {
		assertFails(t, expected, strings.Fields(command)...)
		if !maps.Equal(readProject(t), before) {
			t.Fatalf("%s: got modified files, expected none", command)
		}
	}
}

func TestOutputReplacesOnlyNamedFiles(t *testing.T) {
	createProject(t)
	expected := readProject(t)
	for range 2 {
		mustRunBrume(t, "convert", "fire.pex", "-o", "fire.toml")
		mustRunBrume(t, "render", "seven.toml", "-o", "art/%d.png", "--size", "8x8", "--time", "0.1") // frames 1 to 6
	}
	mustRunBrume(t, "grade", "--neutral", "-o", "dangling.png")
	actual := readProject(t)
	if actual["fire.toml"] == expected["fire.toml"] || actual["fire.texture.png"] != expected["fire.png"] {
		t.Errorf("got %q and a texture of %d bytes, expected a new effect file and a copy of fire.png",
			actual["fire.toml"], len(actual["fire.texture.png"]))
	}
	texture := filepath.Join("art", "7.png")
	if len(actual) != len(expected)+8 || actual[texture] != expected[texture] || actual["new.png"] == "" {
		t.Errorf("got %d files, expected %d with art/7.png unchanged and new.png", len(actual), len(expected)+8)
	}
}

func TestOutputKeepsFileCreatedAfterReservation(t *testing.T) {
	t.Chdir(t.TempDir())
	var outputs outputSet
	destination := Must(outputs.reserveNew("the texture", "a.png", ".png"))(t)
	RequireNoError(t, os.WriteFile("a.png", []byte(existingContents), 0o644))
	AssertErrorContains(t, outputs.save(destination, encodeBytes([]byte("new contents"))), "cannot write a.png")
	outputs.discard()
	assertUnmodified(t, "a.png", 1)
}

func TestOutputWriteErrorPreservesExistingFile(t *testing.T) {
	existing := writeTempFile(t, "existing.png", existingContents)
	var outputs outputSet
	destination := Must(outputs.reserve("-o", existing, ".png"))(t)
	failWrite := func(io.Writer) error { return errors.New("the disk is full") }
	AssertErrorContains(t, outputs.save(destination, failWrite), "existing.png", "the disk is full")
	assertUnmodified(t, existing, 1)
}

func TestScreenshotSkipsExistingFiles(t *testing.T) {
	g := newHeadlessGallery(t, "empty")
	RequireNoError(t, os.WriteFile("brume-empty-1.png", []byte(existingContents), 0o644))
	g.pressKeys(input.F12)
	assertUnmodified(t, "brume-empty-1.png", 2)
	AssertNear(t, "screenshot width", readPNG(t, "brume-empty-2.png").Rect.Dx(), 160, 0)
}
