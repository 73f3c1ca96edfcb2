package water_test

import (
	"slices"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/water"
	. "github.com/brume-engine/brume/internal/enginetest"
)

var v = engine.V

// newSmallEngine returns an engine for tests that draw nothing.
func newSmallEngine(t *testing.T) *engine.Engine {
	t.Helper()
	return NewEngine(t, engine.Options{Width: 8, Height: 8})
}

// newPondSettings describes 21 springs, from x = −60 to 60, that rest at y = 0.
func newPondSettings() water.Settings { return water.Pond(v(0, 0), 120, 60) }

// sampleHeights returns the surface's y at the springs of newPondSettings.
func sampleHeights(b *water.Body) (heights []float32) {
	for x := float32(-60); x <= 60; x += 6 {
		heights = append(heights, b.HeightAt(x))
	}
	return heights
}

// measureAmplitude returns the largest magnitude of sampleHeights.
func measureAmplitude(b *water.Body) float32 {
	heights := sampleHeights(b)
	return max(slices.Max(heights), -slices.Min(heights))
}

// newRain returns an empty system for particles that sink.
func newRain(e *engine.Engine) *particles.System {
	drop := particles.Plain()
	drop.Collision = particles.Bounce
	drop.Life = particles.Exactly(9)
	return particles.New(e, particles.Effect{Emitters: []particles.Emitter{drop}})
}
