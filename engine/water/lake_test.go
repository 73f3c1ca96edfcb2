package water_test

import (
	"image/color"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/engine/water"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func renderLake(t *testing.T, e *engine.Engine, lake *water.Lake, step float64, center engine.Vec) FrameCapture {
	t.Helper()
	return RenderFrame(t, e, step, func(f *engine.Frame) {
		f.Camera.Center = center
		lake.Draw(f)
	})
}

func TestLakeFillsShapeWithDepthAndFoam(t *testing.T) {
	for _, origin := range []engine.Vec{{}, {1e6, -1e6}} {
		e := NewEngine(t, engine.Options{})
		lake := water.NewLake(e, solid.Tiles{
			Corner: origin.Sub(v(48, 48)), CellSize: v(48, 48), Columns: 2, Filled: []bool{true, false, true, true},
		})
		lake.Shallow = engine.RGB(0x00ff00)
		lake.Deep = engine.RGB(0x0000ff)
		lake.FoamColor = engine.RGB(0xff0000)
		lake.CausticColor = engine.Color{}
		lake.Shallows = 20
		lake.Foam = 4
		capture := renderLake(t, e, lake, 0, origin)
		for i, pixel := range capture.Linear {
			point := origin.Add(v(float32(i%128)-63.5, float32(i/128)-63.5))
			isInside, isUniform := SampleIfUniform(point, 1.5, lake.Contains)
			if isUniform && isInside != (pixel[0]+pixel[1]+pixel[2] > 0) {
				t.Fatalf("at %v: got %v, expected water: %v", point, pixel, isInside)
			}
		}
		if actual := capture.NRGBAAt(16, 64); actual.R < 200 {
			t.Errorf("at the shore: got %v, expected FoamColor", actual)
		}
		if actual := capture.NRGBAAt(40, 88); actual != (color.NRGBA{0, 0, 255, 255}) {
			t.Errorf("far from the shore: got %v, expected Deep", actual)
		}
	}
}

func TestLakeRipplesDisplaceCaustics(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	lake := water.NewLake(e, solid.Box{Size: v(4000, 4000)})
	before := renderLake(t, e, lake, 0, v(0, 0))
	after := renderLake(t, e, lake, 1, v(0, 0))
	if difference := MaxPixelDifference(before.NRGBA, after.NRGBA); difference < 20 {
		t.Errorf("got a difference of %v after 1 s, expected at least 20", difference)
	}

	// Maximum red and zero blue displace the caustics' coordinates by (Shift, −Shift).
	lake.Ripples = NewSolidSprite(t, e, 4, 4, color.NRGBA{255, 0, 0, 255}).Image
	displaced := renderLake(t, e, lake, 0, v(0, 0))
	shift := lake.Shift
	lake.Shift = 0
	panned := renderLake(t, e, lake, 0, v(shift, -shift))
	AssertNear(t, "the difference from a camera pan", MaxPixelDifference(displaced.NRGBA, panned.NRGBA), 0, 2)
	nextPeriod := renderLake(t, e, lake, 0, v(shift+lake.CausticSize, -shift))
	AssertNear(t, "the difference one period away", MaxPixelDifference(displaced.NRGBA, nextPeriod.NRGBA), 0, 2)
}
