package robustness

import (
	"fmt"
	"image"
	"math"
	"slices"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/gpu"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func newOffscreenEffect() particles.Effect {
	effect := particles.Sparks()
	effect.Emitters[0].Position = engine.V(5000, 0)
	return effect
}

// renderWithSecondSystem renders valid sparks together with the result of newSystem, and returns the sixth frame.
func renderWithSecondSystem(
	t *testing.T, device *gpu.Device, newSystem func(*engine.Engine) *particles.System,
) (pixels *image.NRGBA) {
	t.Helper()
	e := NewEngine(t, engine.Options{Device: device, Width: 64, Height: 48})
	valid := particles.New(e, particles.Sparks())
	second := newSystem(e)
	for range 6 {
		f := e.Begin(FrameSeconds)
		valid.Draw(f)
		second.Draw(f)
		capture := f.Capture()
		_ = f.End() // An invalid second system may fail the frame.
		pixels = Must(capture.Image())(t)
	}
	return pixels
}

func TestInvalidEmitterDoesNotAffectOthers(t *testing.T) {
	device := OpenDevice(t, nil)
	expected := renderWithSecondSystem(t, device, func(e *engine.Engine) *particles.System {
		return particles.New(e, newOffscreenEffect())
	})
	if !slices.ContainsFunc(expected.Pix, func(value byte) bool { return value > 0 && value < 255 }) {
		t.Fatal("got a blank image, expected sparks")
	}
	for _, value := range []float32{float32(math.NaN()), float32(math.Inf(-1)), 1e30} {
		for name, newSystem := range map[string]func(*engine.Engine) *particles.System{
			"gravity": func(e *engine.Engine) *particles.System {
				effect := newOffscreenEffect()
				effect.Emitters[0].Gravity[0] = value
				return particles.New(e, effect)
			},
			"position": func(e *engine.Engine) *particles.System {
				system := particles.New(e, newOffscreenEffect())
				system.MoveTo(engine.V(value, 0))
				system.Insert(particles.Particle{Position: engine.V(value, value), Velocity: engine.V(value, 0)})
				return system
			},
		} {
			difference := MaxPixelDifference(renderWithSecondSystem(t, device, newSystem), expected)
			AssertNear(t, fmt.Sprintf("pixel difference with a %s of %v", name, value), difference, 0, 0)
		}
	}
}
