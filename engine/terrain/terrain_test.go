package terrain_test

import (
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/terrain"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func renderGround(t *testing.T, e *engine.Engine, g terrain.Ground, center engine.Vec, zoom float32) FrameCapture {
	t.Helper()
	return RenderFrame(t, e, 0, func(f *engine.Frame) {
		f.Camera.Center, f.Camera.Zoom = center, zoom
		g.Draw(f)
	})
}

// measureAutocorrelation returns the correlation of the green channel with itself, shift pixels to the right.
func measureAutocorrelation(capture FrameCapture, shift int) float64 {
	var sumA, sumB, sumAA, sumBB, sumAB, count float64
	for y := range capture.Rect.Dy() {
		for x := range capture.Rect.Dx() - shift {
			a, b := float64(capture.NRGBAAt(x, y).G), float64(capture.NRGBAAt(x+shift, y).G)
			sumA += a
			sumB += b
			sumAA += a * a
			sumBB += b * b
			sumAB += a * b
			count++
		}
	}
	return (sumAB - sumA*sumB/count) / math.Sqrt((sumAA-sumA*sumA/count)*(sumBB-sumB*sumB/count))
}

func TestGroundDoesNotRepeat(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 800, Height: 200})
	for _, zoom := range []float32{0.01, 0.04, 0.25, 1} {
		capture := renderGround(t, e, terrain.Meadow(), engine.V(5000, 3000), zoom)
		// A period shows as a sharp peak in the autocorrelation.
		previous, current := measureAutocorrelation(capture, 14), measureAutocorrelation(capture, 17)
		for shift := 20; shift < 400; shift += 3 {
			next := measureAutocorrelation(capture, shift)
			if current-(previous+next)/2 > 0.2 {
				t.Errorf("zoom %v: got a period of %d pixels, expected none", zoom, shift-3)
			}
			previous, current = current, next
		}
	}
}

func TestGroundIsAnchoredFarFromOrigin(t *testing.T) {
	const shift = 37
	e := NewEngine(t, engine.Options{})
	for _, center := range []engine.Vec{{}, {1e6, -1e6}} {
		original := renderGround(t, e, terrain.Meadow(), center, 1)
		panned := renderGround(t, e, terrain.Meadow(), center.Add(engine.V(shift, 0)), 1)
		changedCount := 0
		for i := range 128 * (128 - shift) {
			x, y := i/128, i%128
			if a, b := int(original.NRGBAAt(x+shift, y).G), int(panned.NRGBAAt(x, y).G); max(a-b, b-a) > 2 {
				changedCount++
			}
		}
		AssertNear(t, "the count of changed pixels", changedCount, 0, 5)
		if correlation := measureAutocorrelation(original, 4); correlation > 0.9 {
			t.Errorf("center %v: got an autocorrelation of %v, expected at most 0.9", center, correlation)
		}
	}
}

func TestPatchCoverageMatchesCover(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 256, Height: 256})
	g := terrain.Ground{Base: engine.Black, GrassSize: 1, DecalSpacing: 1}
	for _, cover := range []float32{0, 0.3, 0.5, 0.7, 1} {
		g.Patches[1] = terrain.Patch{Color: engine.White, Size: 30, Cover: cover}
		fraction := renderGround(t, e, g, engine.Vec{}, 1).SumColor()[0] / (256 * 256)
		AssertNear(t, "the covered fraction", fraction, float64(cover), 0.06)
	}
}

func TestSnowCoverageIncreases(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	g := terrain.Meadow()
	previous := 0.0
	for _, snow := range []float32{0, 0.35, 0.65, 1} {
		g.Snow = snow
		blue := renderGround(t, e, g, engine.Vec{}, 0.02).SumColor()[2] / (128 * 128)
		if blue <= previous+0.02 {
			t.Errorf("Snow %v: got a mean blue of %v, expected over %v", snow, blue, previous+0.02)
		}
		previous = blue
	}
	if previous < 0.75 {
		t.Errorf("Snow 1: got a mean blue of %v, expected at least 0.75", previous)
	}
}

func TestGroundAppliesAreaTexturesAndLight(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	g := terrain.Ground{Base: engine.RGB(0x808080), GrassSize: 9, GrassStrength: 1, DecalSpacing: 16, DecalShare: 1}
	g.Area = engine.Bounds{Min: engine.V(-32, -16), Max: engine.V(32, 16)}
	g.Grass = NewSolidSprite(t, e, 4, 4, color.NRGBA{0, 128, 0, 255}).Image
	g.Decals = NewSolidSprite(t, e, 8, 8, color.NRGBA{255, 0, 0, 255}).Image
	capture := renderGround(t, e, g, engine.Vec{}, 1)
	AssertNear(t, "the pixel count of the area", len(capture.FindLitPixels()), 64*32, 0)
	AssertNear(t, "the red of eight decals", capture.SumColor()[0], 8*6*6, 130)
	AssertNear(t, "the blue under green grass", capture.SumColor()[2], 0, 0)

	dark := RenderFrame(t, e, 0, func(f *engine.Frame) {
		light.Ambient{}.Draw(f)
		g.Draw(f)
	})
	AssertNear(t, "the pixel count with no light", len(dark.FindLitPixels()), 0, 0)
}

func TestMemoryIsIndependentOfArea(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	render := func(halfSize float32) (pixels *image.NRGBA, byteCount int) {
		g := terrain.Meadow()
		g.Area = engine.Bounds{}.Grown(halfSize)
		for range 3 { // until the transient resources are all allocated
			pixels = renderGround(t, e, g, engine.Vec{}, 1).NRGBA
		}
		return pixels, e.Device().AllocatedBytes()
	}
	small, smallByteCount := render(100)
	large, largeByteCount := render(1e9)
	AssertNear(t, "the bytes allocated for a large area", largeByteCount, smallByteCount, 0)
	AssertNear(t, "the difference between the areas", MaxPixelDifference(small, large), 0, 0)
}
