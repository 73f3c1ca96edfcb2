//go:build cgo && linux

package main

import (
	"image"
	"image/color"
	"strings"
	"testing"

	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestRunExitsOnEscape(t *testing.T) {
	StartDisplay(t)
	command := newBrumeProcess(t, "embers", "--size", "320x180", "--set", "count=5000")
	var stderr strings.Builder
	command.Stderr = &stderr
	RequireNoError(t, command.Start())
	windowID := RunCommand(t, "xdotool", "search", "--sync", "--onlyvisible", "--name", "Brume: embers")
	RunCommand(t, "xdotool", "windowfocus", "--sync", windowID, "mousemove", "50", "50", "click", "1", "key", "Escape")
	if err := command.Wait(); err != nil {
		t.Errorf("got %v with %q, expected success", err, &stderr)
	}
}

func TestRunSwitchesScenesInOneWindow(t *testing.T) {
	StartDisplay(t)
	effect := writeTempFile(t, "a.toml", "background = '#00ff00'\n"+redSquareEffect)
	screen := Launch(t, newBrumeProcess(t, effect, "--size", "320x180"), "a.toml")
	isGreen := func(pixels *image.NRGBA) bool { return pixels.NRGBAAt(310, 170) == color.NRGBA{0, 255, 0, 255} }
	screen.WaitUntil("the file", isGreen)
	screen.Press("Page_Down")
	RunCommand(t, "timeout", "60", "xdotool", "search", "--sync", "--name", "Brume: "+listSceneNames()[0])
	screen.WaitUntil("the first scene", func(pixels *image.NRGBA) bool { return !isGreen(pixels) })
}

func TestRunWithoutDisplaySuggestsRender(t *testing.T) {
	t.Setenv("DISPLAY", "")
	output, err := newBrumeProcess(t, "run").CombinedOutput()
	if expected := "brume render"; err == nil || !strings.Contains(string(output), expected) {
		t.Errorf("got %v with %q, expected a failure with %q", err, output, expected)
	}
}

func TestBenchRunsInWindow(t *testing.T) {
	StartDisplay(t)
	command := newBrumeProcess(t, "bench", "sparks", "--n", "1k,2k", "--frames", "3", "--window", "--json")
	results := parseJSONLines[benchResult](t, string(Must(command.Output())(t)))
	if len(results) != 2 || results[1].LiveCount != 2000 || results[1].AllocationCount != 0 {
		t.Errorf("got %+v, expected two results, the second with 2000 particles and no allocations", results)
	}
}
