// Package enginetest provides the fixtures and assertions for Brume's tests, which run on a real Vulkan driver.
package enginetest

import (
	"image"
	"image/color"
	"image/draw"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/gpu"
)

// FrameSeconds is the duration of a frame at 60 Hz.
const FrameSeconds = 1.0 / 60

// OpenDevice opens a device with the validation layer enabled, and closes it when the test ends. restrict, if not
// nil, lowers the device's limits. The test fails if there is no device, or if the layer reports any message.
func OpenDevice(t testing.TB, restrict func(*gpu.Limits)) *gpu.Device {
	t.Helper()
	device := Must(gpu.Open(gpu.Options{Validate: true, RestrictLimits: restrict}))(t)
	t.Cleanup(func() { RequireNoError(t, device.Close()) })
	return device
}

// NewEngine creates an engine that is closed when the test ends. options.Device defaults to the result of
// [OpenDevice], and the size defaults to 128×128.
func NewEngine(t testing.TB, options engine.Options) *engine.Engine {
	t.Helper()
	if options.Device == nil {
		options.Device = OpenDevice(t, nil)
	}
	if options.Width == 0 {
		options.Width, options.Height = 128, 128
	}
	e := Must(engine.New(options))(t)
	t.Cleanup(func() { RequireNoError(t, e.Close()) })
	return e
}

// RunFrames simulates frameCount frames of stepSeconds each without drawing, and waits for the GPU to finish them.
func RunFrames(t testing.TB, e *engine.Engine, frameCount int, stepSeconds float64) {
	t.Helper()
	for range frameCount {
		RequireNoError(t, e.Begin(stepSeconds).End())
	}
	RequireNoError(t, e.Wait())
}

// HasPass reports whether the last completed frame ran a pass named passName.
func HasPass(e *engine.Engine, passName string) bool {
	for _, pass := range e.Timings().Passes {
		if pass.Name == passName {
			return true
		}
	}
	return false
}

// NewSolidSprite returns a sprite of width×height pixels, filled with c.
func NewSolidSprite(t testing.TB, e *engine.Engine, width, height int, c color.Color) engine.Sprite {
	t.Helper()
	pixels := image.NewNRGBA(image.Rect(0, 0, width, height))
	draw.Draw(pixels, pixels.Rect, image.NewUniform(c), image.Point{}, draw.Src)
	return Must(e.NewImage(pixels))(t).Sprite()
}
