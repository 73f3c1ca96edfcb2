//go:build cgo && linux

package examples_test

import (
	"image"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/brume-engine/brume/internal/enginetest"
)

// runGo runs the go command in directory, with env added to the environment.
func runGo(t *testing.T, directory string, env []string, args ...string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "go", args...)
	command.Dir = directory
	command.Env = append(command.Environ(), env...)
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("go %v: %v\n%s", args, err, output)
	}
}

// buildProgram builds the main package in directory, and returns a command that runs it.
func buildProgram(t *testing.T, directory string, env ...string) *exec.Cmd {
	t.Helper()
	executable := filepath.Join(t.TempDir(), "example")
	runGo(t, directory, env, "build", "-o", executable)
	return exec.CommandContext(t.Context(), executable)
}

// launchProgram builds the main package in directory, runs it on a new X server, and waits for its window.
func launchProgram(t *testing.T, directory, windowTitle string, args ...string) Screen {
	t.Helper()
	StartDisplay(t)
	command := buildProgram(t, directory)
	command.Args = append(command.Args, args...)
	return Launch(t, command, windowTitle)
}

func readText(t *testing.T, path string) string {
	t.Helper()
	return string(Must(os.ReadFile(path))(t))
}

// writeFile writes contents to path, and creates the parent directories.
func writeFile(t *testing.T, path, contents string) {
	t.Helper()
	RequireNoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	RequireNoError(t, os.WriteFile(path, []byte(contents), 0o644))
}

func countPixels(pixels *image.NRGBA, area image.Rectangle, matches func(color.NRGBA) bool) (count int) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if matches(pixels.NRGBAAt(x, y)) {
				count++
			}
		}
	}
	return count
}

func countFirePixels(pixels *image.NRGBA, area image.Rectangle) int {
	return countPixels(pixels, area, func(c color.NRGBA) bool { return c.R > 200 && c.G > 80 && c.B < 200 })
}
