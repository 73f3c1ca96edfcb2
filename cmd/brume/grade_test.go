package main

import (
	"image"
	"image/color"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/brume-engine/brume/internal/enginetest"
)

// writeColorSweep writes a PNG that samples the RGB cube and is larger than one tile of gradePixels. It returns the
// path.
func writeColorSweep(t *testing.T, alpha uint8) string {
	t.Helper()
	const width, height = 600, 450
	pixels := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		pixels.SetNRGBA(i%width, i/width, color.NRGBA{uint8(i), uint8(i >> 10), uint8(i>>8 + i*53), alpha})
	}
	path := filepath.Join(t.TempDir(), "in.png")
	RequireNoError(t, createFile(path, 0o644, encodePNG(pixels)))
	return path
}

func TestGradeMatchesFFmpeg(t *testing.T) {
	lutDirectory := FindSampleDirectory(t, "luts")
	input := writeColorSweep(t, 255)
	actual, expected := filepath.Join(t.TempDir(), "brume.png"), filepath.Join(t.TempDir(), "ffmpeg.png")
	// FFmpeg ignores a .cube file's shaper LUT and DOMAIN_MIN, so these samples have neither.
	patterns := []string{"17p_cmp.cube", "*_Correct.cube", "grayscale.cube", "gruvbox-dark-hald-clut.png"}
	for _, pattern := range patterns {
		matches := Must(fs.Glob(os.DirFS(lutDirectory), pattern))(t)
		if len(matches) != 1 {
			t.Fatalf("%s: got samples %v, expected exactly one", pattern, matches)
		}
		name := matches[0]
		args := []string{"-y", "-v", "error", "-i", input, "-vf", "lut3d=" + name, expected}
		if filepath.Ext(name) == ".png" {
			args = []string{"-y", "-v", "error", "-i", input, "-i", name, "-filter_complex", "haldclut", expected}
		}
		ffmpeg := exec.CommandContext(t.Context(), "ffmpeg", args...)
		ffmpeg.Dir = lutDirectory
		ffmpeg.Stderr = os.Stderr
		RequireNoError(t, ffmpeg.Run())
		mustRunBrume(t, "grade", input, "--lut", filepath.Join(lutDirectory, name), "-o", actual)
		AssertNear(t, name+": pixel difference", MaxPixelDifference(readPNG(t, actual), readPNG(t, expected)), 0, 2)
	}
}

func TestGradeWithNeutralLUTPreservesColorAndAlpha(t *testing.T) {
	input := writeColorSweep(t, 3)
	lut, output := filepath.Join(t.TempDir(), "lut.png"), filepath.Join(t.TempDir(), "out.png")
	for _, screenshotArgs := range [][]string{nil, {input}} {
		mustRunBrume(t, append([]string{"grade", "--neutral", "-o", lut}, screenshotArgs...)...)
		mustRunBrume(t, "grade", input, "--lut", lut, "-o", output)
		AssertNear(t, "pixel difference", MaxPixelDifference(readPNG(t, output), readPNG(t, input)), 0, 1)
	}
}
