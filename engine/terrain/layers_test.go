package terrain_test

import (
	"image"
	"image/color"
	"image/draw"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/terrain"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestGroundBlendsTranslucentBaseAndSnow(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 8, Height: 8, Linear: true})
	ground := terrain.Ground{Base: engine.Color{G: 1, A: 0.25}, GrassSize: 1, DecalSpacing: 1}
	render := func() [4]float32 {
		return RenderFrame(t, e, 0, func(f *engine.Frame) {
			f.Background = engine.RGB(0x0000ff)
			ground.Draw(f)
		}).LinearAt(4, 4)
	}
	if actual, expected := render(), [4]float32{0, 0.25, 0.75, 1}; actual != expected {
		t.Errorf("the pixel is %v, expected %v", actual, expected)
	}
	ground.Snow, ground.SnowColor = 1, engine.RGB(0xff0000)
	opaqueSnow := render()[0]
	ground.SnowColor.A = 0.5
	AssertNear(t, "the light of half-transparent snow", render()[0], opaqueSnow/2, 0.01)
}

func TestDecalsDoNotBleedWhenMinified(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	sheet := image.NewNRGBA(image.Rect(0, 0, 150, 50))
	for i, c := range []color.NRGBA{{255, 0, 0, 255}, {0, 255, 0, 255}, {255, 0, 0, 255}} {
		draw.Draw(sheet, image.Rect(50*i, 0, 50*i+50, 50).Inset(1), image.NewUniform(c), image.Point{}, draw.Src)
	}
	decals := Must(e.NewImage(sheet))(t)
	ground := terrain.Ground{Base: engine.Black, GrassSize: 1, Decals: decals, DecalSpacing: 16, DecalShare: 1}
	capture := RenderFrame(t, e, 0, ground.Draw)
	for i, pixel := range capture.Linear {
		if pixel[0] > 0 && pixel[1] > 0 {
			t.Fatalf("pixel %d has the colors of two decals: %v", i, pixel)
		}
	}
	if total := capture.SumColor(); min(total[0], total[1]) < 100 {
		t.Errorf("the decals' light is %v, expected at least 100 of each color", total)
	}
}
