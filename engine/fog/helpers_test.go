package fog_test

import (
	"math"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/fog"
	. "github.com/brume-engine/brume/internal/enginetest"
)

var v = engine.V

// newWhiteFog returns fog whose color over black equals its opacity.
func newWhiteFog() fog.Fog {
	mist := fog.Mist()
	mist.Color = engine.White
	return mist
}

// getRed returns the red channel of the pixel at the offset (x, y) from the center of capture.
func getRed(capture FrameCapture, x, y int) float32 {
	return capture.LinearAt(capture.Rect.Dx()/2+x, capture.Rect.Dy()/2+y)[0]
}

// computeMeanDifference compares the central 100×100 pixels of b with those of a at the offset (dx, dy).
func computeMeanDifference(a, b FrameCapture, dx, dy int) (mean float64) {
	for y := -50; y < 50; y++ {
		for x := -50; x < 50; x++ {
			mean += math.Abs(float64(getRed(a, x+dx, y+dy)-getRed(b, x, y))) / 1e4
		}
	}
	return mean
}

// renderClearMask draws opaque black fog over white, so that the capture equals the lanterns' mask.
func renderClearMask(t *testing.T, e *engine.Engine, step float64) FrameCapture {
	t.Helper()
	mist := fog.Mist()
	mist.Color = engine.Black
	mist.Density = 1000
	return RenderFrame(t, e, step, func(f *engine.Frame) {
		f.Background = engine.White
		mist.Draw(f)
	})
}

func assertStates(t *testing.T, war *fog.War, expectedStates map[engine.Vec]fog.State) {
	t.Helper()
	for point, expected := range expectedStates {
		if actual := war.State(point); actual != expected {
			t.Errorf("at %v: got the state %d, expected %d", point, actual, expected)
		}
	}
}
