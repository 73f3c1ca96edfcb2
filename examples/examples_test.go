//go:build cgo && linux

// Package examples_test builds each example, runs it with validation enabled, and checks its output. It also checks
// the manual's snippets and links, installation as a dependency, and compatibility with released programs.
package examples_test

import (
	"bytes"
	"image"
	"image/color"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/brume-engine/brume/internal/enginetest"
)

var (
	blue    = color.NRGBA{0, 0, 255, 255}
	green   = color.NRGBA{0, 255, 0, 255}
	cyan    = color.NRGBA{0, 255, 255, 255}
	magenta = color.NRGBA{255, 0, 255, 255}
	yellow  = color.NRGBA{255, 255, 0, 255}
)

func TestExamples(t *testing.T) { checkExamples(t, ".") }

// checkExamples runs a subtest for each example below root.
func checkExamples(t *testing.T, root string) {
	t.Helper()
	for _, example := range []struct {
		name  string
		check func(t *testing.T, directory string)
	}{
		{"first", checkFirst},
		{"ownloop", checkOwnLoop},
		{"headless", checkHeadless},
		{"passes", checkPasses},
		{"shading", checkShading},
		{"host", checkHost},
		{"ebiten", checkEbitengine},
		{"live", checkLive},
	} {
		t.Run(example.name, func(t *testing.T) { example.check(t, filepath.Join(root, example.name)) })
	}
}

func TestREADMEContainsFirstExample(t *testing.T) {
	_, program, _ := strings.Cut(readText(t, "first/main.go"), "\n") // The first line is the doc comment.
	if !strings.Contains(readText(t, "../README.md"), program) {
		t.Error("README.md does not contain the program in first/main.go")
	}
}

func checkFirst(t *testing.T, directory string) {
	t.Helper()
	waitForCampfire(launchProgram(t, directory, "Campfire"))
}

func waitForCampfire(screen Screen) {
	screen.WaitUntil("a fire, with a dark corner", func(pixels *image.NRGBA) bool {
		return countFirePixels(pixels, pixels.Rect) > 1000 && pixels.NRGBAAt(5, 5).R == 0
	})
}

func checkOwnLoop(t *testing.T, directory string) {
	t.Helper()
	screen := launchProgram(t, directory, "Own loop")
	screen.WaitUntil("a small fire on the left and a large one on the right", func(pixels *image.NRGBA) bool {
		leftCount := countFirePixels(pixels, image.Rect(0, 0, 480, 540))
		rightCount := countFirePixels(pixels, image.Rect(480, 0, 960, 540))
		hasRightBackground := pixels.NRGBAAt(950, 530) == color.NRGBA{0x10, 0x18, 0x30, 255}
		return leftCount > 300 && rightCount > 5*leftCount && hasRightBackground
	})

	isStatic := func(pixels *image.NRGBA) bool { return MaxPixelDifference(pixels, screen.Capture()) == 0 }
	screen.Press("p")
	screen.WaitUntil("a static image", isStatic)
	screen.Press("p")
	screen.WaitUntil("motion", func(pixels *image.NRGBA) bool { return !isStatic(pixels) })
}

func checkHeadless(t *testing.T, directory string) {
	t.Helper()
	const width, height, frameCount = 320, 180, 60
	t.Setenv("DISPLAY", "")
	t.Setenv("BRUME_VALIDATE", "1")
	video := Must(buildProgram(t, directory, "CGO_ENABLED=0").Output())(t)
	if expected := 4 * width * height * frameCount; len(video) != expected {
		t.Fatalf("got %d bytes, expected %d", len(video), expected)
	}

	// The frames form one tall image.
	frames := &image.NRGBA{Pix: video, Stride: 4 * width, Rect: image.Rect(0, 0, width, height*frameCount)}
	firstCount := countFirePixels(frames, image.Rect(0, 0, width, height))
	lastCount := countFirePixels(frames, image.Rect(0, (frameCount-1)*height, width, frameCount*height))
	if firstCount > 50 || lastCount < 1000 {
		t.Errorf("fire pixels in the first and last frames: got %d and %d, expected at most 50 and at least 1000",
			firstCount, lastCount)
	}
}

func checkPasses(t *testing.T, directory string) {
	t.Helper()
	launchProgram(t, directory, "Passes").WaitUntil("inverted colors inside the bars", func(pixels *image.NRGBA) bool {
		return pixels.NRGBAAt(5, 5) == blue && pixels.NRGBAAt(5, 535) == yellow && pixels.NRGBAAt(480, 500) == cyan
	})
}

func checkShading(t *testing.T, directory string) {
	t.Helper()
	isGreenish := func(c color.NRGBA) bool { return c.G > 200 && c.R < c.G } // Overlapping particles tend to white.
	launchProgram(t, directory, "Shading").WaitUntil("an outline inside a ring", func(pixels *image.NRGBA) bool {
		hasOutline := pixels.NRGBAAt(480, 270) == blue && pixels.NRGBAAt(524, 270) == yellow
		onRingCount := countPixels(pixels, image.Rect(660, 250, 710, 290), isGreenish)
		outsideRingCount := countPixels(pixels, image.Rect(730, 0, 960, 540), isGreenish)
		return hasOutline && onRingCount > 100 && outsideRingCount == 0
	})
}

func checkHost(t *testing.T, directory string) {
	t.Helper()
	// The host creates the instance, so BRUME_VALIDATE has no effect.
	t.Setenv("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation")
	t.Setenv("VK_LAYER_ENABLES", "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT")
	stdout := Must(buildProgram(t, directory).Output())(t)
	if bytes.Contains(stdout, []byte("Validation ")) {
		t.Fatalf("got validation messages, expected none: %.2000s", stdout)
	}
	pixels := DecodePNG(t, stdout)
	if c := pixels.NRGBAAt(5, 5); c.R != 0 || c.B < 127 || c.B > 129 {
		t.Errorf("got background %v, expected the host's blue of 128", c)
	}
	if count := countFirePixels(pixels, pixels.Rect); count < 500 {
		t.Errorf("got %d fire pixels, expected at least 500", count)
	}
}

func checkEbitengine(t *testing.T, directory string) {
	t.Helper()
	for _, flag := range []string{"-layers=false", "-layers"} {
		t.Run(flag, func(t *testing.T) {
			screen := launchProgram(t, directory, "Ebitengine", flag)
			screen.WaitUntil("a fire and a wall's shadow", func(pixels *image.NRGBA) bool {
				lit, shadowed := pixels.NRGBAAt(260, 250), pixels.NRGBAAt(700, 250)
				return countFirePixels(pixels, pixels.Rect) > 500 && int(lit.R) > int(shadowed.R)+40 && shadowed.B > 20
			})
		})
	}
}

func checkLive(t *testing.T, directory string) {
	t.Helper()
	const lightAndSolid = "\nambient = '#00ff00'\n[[solid]]\nradius = 9"
	path := filepath.Join(t.TempDir(), "a.toml")
	writeFile(t, path, "background = '#0000ff'"+lightAndSolid)
	screen := launchProgram(t, directory, "Live", path)
	waitForPixel := func(description string, x, y int, expected color.NRGBA) {
		screen.WaitUntil(description, func(pixels *image.NRGBA) bool { return pixels.NRGBAAt(x, y) == expected })
	}
	waitForPixel("the file", 5, 5, blue)

	writeFile(t, path, "background = 7")
	waitForPixel("the error banner", 950, 535, color.NRGBA{0x90, 0x18, 0x18, 255})
	waitForPixel("the last valid version", 5, 5, blue)

	writeFile(t, path, "background = '#ff00ff'"+lightAndSolid)
	waitForPixel("the new version", 950, 535, magenta)

	screen.Press("F3")
	waitForPixel("the light buffer", 360, 470, green)
	screen.WaitUntil("the distance field", func(pixels *image.NRGBA) bool {
		c := pixels.NRGBAAt(125, 469)
		return c.R > 120 && c.B < 100
	})
}
