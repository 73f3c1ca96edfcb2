package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestRenderWritesImageAndStats(t *testing.T) {
	output := filepath.Join(t.TempDir(), "out.png")
	stdout := mustRunBrume(t, "render", writeTempFile(t, "a.toml", redSquareEffect), "-o", output,
		"--size", "100x60", "--time", "0.5", "--fps", "30", "--start", "-5", "--stats")
	stats := parseJSONLines[renderStats](t, stdout)[0]
	expected := renderStats{
		FrameCount: 15, LiveCount: 100, SpawnedCount: 100, DroppedCount: 400,
		GPUBytes: stats.GPUBytes, Device: stats.Device,
	}
	if stats != expected || stats.GPUBytes == 0 || stats.Device == "" {
		t.Errorf("got %+v, expected %+v with GPUBytes and Device set", stats, expected)
	}

	pixels := readPNG(t, output)
	for y := range 60 {
		for x := range 100 {
			c := pixels.NRGBAAt(x, y)
			minRed, maxRed := uint8(0), uint8(1)
			if x >= 67 && x < 73 && y >= 17 && y < 23 {
				minRed, maxRed = 255, 255
			}
			if c.R < minRed || c.R > maxRed || c.G != 0 || c.B != 0 || c.A != 255 {
				t.Fatalf("pixel (%d, %d): got %v, expected opaque red from %d to %d", x, y, c, minRed, maxRed)
			}
		}
	}
}

func TestRenderDependsOnlyOnSeed(t *testing.T) {
	output := filepath.Join(t.TempDir(), "out.png")
	scenes := strings.Fields(mustRunBrume(t, "list"))
	if !slices.Contains(scenes, "embers") {
		t.Errorf("got scenes %v, expected them to include embers", scenes)
	}
	if testing.Short() { // These have the most parallel work.
		scenes = []string{"embers", "spells", "prism"}
	}
	for _, scene := range append(scenes, "../../examples/campfire.toml") {
		renderWithSeed := func(seed string) string {
			args := []string{"render", scene, "-o", output, "--size", "320x180", "--time", "0.3", "--seed", seed}
			if scene == "embers" {
				args = append(args, "--set", "count=20000")
			}
			mustRunBrume(t, args...)
			return readText(t, output)
		}
		first := renderWithSeed("1")
		if renderWithSeed("1") != first {
			t.Errorf("%s: got different images from the same seed, expected identical ones", scene)
		}
		if renderWithSeed("2") == first {
			t.Errorf("%s: got identical images from different seeds, expected different ones", scene)
		}
	}
}

func TestRenderScaleFlagSoftensImageAndKeepsItsSize(t *testing.T) {
	effect, output := writeTempFile(t, "a.toml", redSquareEffect), filepath.Join(t.TempDir(), "out.png")
	mustRunBrume(t, "render", effect, "-o", output, "--size", "100x60", "--time", "0.5", "--render-scale", "0.5")
	pixels := readPNG(t, output)
	AssertNear(t, "the width", pixels.Rect.Dx(), 100, 0)
	AssertNear(t, "red inside the square", int(pixels.NRGBAAt(70, 20).R), 255, 0)
	if red := pixels.NRGBAAt(67, 20).R; red < 100 || red > 240 {
		t.Errorf("red at the edge of the square: got %d, expected 100 to 240", red)
	}
	for _, invalid := range []string{"0", "1.5", "NaN", "half"} {
		result := runBrume(t, "render", effect, "-o", output, "--render-scale", invalid)
		if expected := "expected 0.1 to 1"; result.exitCode != 2 || !strings.Contains(result.stderr, expected) {
			t.Errorf("--render-scale %s: got %+v, expected exit code 2 with %q", invalid, result, expected)
		}
	}
}
