package main

import (
	"context"
	"image/color"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/brume-engine/brume/internal/enginetest"
)

// movingDotEffect is one half-transparent red particle that moves right at 100 pixels per second.
const movingDotEffect = `[[emitter]]
burst = 1
speed = 100
direction = 0
size = 4
color = '#ff000080'
blend = 'alpha'
`

func TestSequenceWritesEachFrameWithTransparency(t *testing.T) {
	effect := writeTempFile(t, "a.toml", movingDotEffect)
	t.Chdir(t.TempDir())
	for _, output := range []string{"100%-%02d.png", "last.png"} {
		mustRunBrume(t, "render", effect, "-o", output,
			"--size", "100x20", "--time", "0.4", "--fps", "10", "--transparent")
	}
	if entries := Must(os.ReadDir("."))(t); len(entries) != 5 {
		t.Errorf("got %v, expected four frames and last.png", entries)
	}
	difference := MaxPixelDifference(readPNG(t, "100%-04.png"), readPNG(t, "last.png"))
	AssertNear(t, "difference between the last frame and last.png", difference, 0, 0)

	for i, name := range []string{"100%-01.png", "100%-02.png", "100%-03.png"} {
		frame := readPNG(t, name)
		if dot := frame.NRGBAAt(60+10*i, 10); dot.R < 253 || dot.G != 0 || dot.A < 127 || dot.A > 129 {
			t.Errorf("%s: dot: got %v, expected half-transparent red", name, dot)
		}
		if background := frame.NRGBAAt(50+10*i, 10); background != (color.NRGBA{}) {
			t.Errorf("%s: background: got %v, expected transparent black", name, background)
		}
	}
}

func TestSequenceInterruptPreservesExistingFiles(t *testing.T) {
	existing := writeTempFile(t, "1.png", existingContents)
	directory := filepath.Dir(existing)
	ctx, cancel := context.WithCancel(t.Context())
	go func() { // Interrupt once three frames are staged.
		defer cancel()
		for ctx.Err() == nil {
			if entries, _ := os.ReadDir(directory); len(entries) >= 4 {
				return
			}
			time.Sleep(time.Millisecond)
		}
	}()
	args := []string{"render", "empty", "-o", filepath.Join(directory, "%d.png"), "--size", "64x64", "--time", "10000"}
	AssertNear(t, "exit code", runCommandLine(ctx, args, io.Discard, io.Discard), exitFailure, 0)
	assertUnmodified(t, existing, 1)
}

func TestSequencePadsNumbersToAnyWidth(t *testing.T) {
	paths := map[string]string{"%d.png": "7.png", "%3d.png": "007.png", "%010d.png": "0000000007.png"}
	for pattern, expected := range paths {
		writer := Must(newFrameSequenceWriter(new(outputSet), pattern, 7))(t)
		if actual := Must(writer.reserveFrame(7))(t).path; actual != expected {
			t.Errorf("frame 7 of %s: got %s, expected %s", pattern, actual, expected)
		}
	}
}
