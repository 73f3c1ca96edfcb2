package water_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/water"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestBodyFillAndBorderMatchHeightAt(t *testing.T) {
	for _, spacing := range []float32{0.05, 1, 6, 40} {
		e := NewEngine(t, engine.Options{Linear: true})
		// The fill is pure blue, and the border is pure red.
		settings := water.Pond(v(0, 0), 128, 64)
		settings.Spacing = spacing
		settings.Tint = engine.RGB(0x0000ff)
		settings.Contrast = 1
		settings.Murk = 0
		settings.Reflection = 0
		settings.BorderColor = engine.RGB(0xff0000)
		settings.BorderThickness = 4
		settings.Droplets = 0
		body := water.New(e, settings)
		for x := float32(-64); x <= 64; x += spacing {
			body.Splash(x, 100*float32(math.Sin(float64(x)/25)))
		}
		RunFrames(t, e, 8, FrameSeconds)
		capture := RenderFrame(t, e, FrameSeconds/2, body.Draw)
		for x := range 128 {
			var totalCoverage, borderCoverage, borderMoment float32
			for y := range 128 {
				pixel := capture.LinearAt(x, y)
				totalCoverage += pixel[0] + pixel[2]
				borderCoverage += pixel[0]
				borderMoment += pixel[0] * (float32(y) - 63.5)
			}
			borderY := borderMoment / borderCoverage
			expected := body.HeightAt(float32(x) - 63.5)
			AssertNear(t, fmt.Sprint("the border's y at spacing ", spacing), borderY, expected, 0.25)
			AssertNear(t, "the y of the fill's top", 64-totalCoverage+borderCoverage/2, expected, 0.25)
		}
		if amplitude := measureAmplitude(body); amplitude < 1.5 {
			t.Errorf("spacing %v: got the amplitude %v, expected at least 1.5", spacing, amplitude)
		}
		if t.Failed() {
			return
		}
	}
}

func TestBodyTintsRefractsAndReflectsScene(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	settings := water.Pond(v(0, 0), 128, 64)
	settings.Tint = engine.Color{R: 0.2, G: 0.4, B: 1, A: 0.25}
	settings.Contrast = 1.5
	settings.Murk = 0
	settings.Reflection = 0
	settings.Refraction = 0
	body := water.New(e, settings)
	draw := func(f *engine.Frame) {
		f.Background = engine.Color{R: 0.6, G: 0.6, B: 0.6, A: 1}
		engine.Rect{Center: v(-40, -10), Size: v(20, 10), Color: engine.RGB(0xff0000)}.Draw(f)
		engine.Rect{Center: v(40, 40), Size: v(10, 40), Color: engine.Black}.Draw(f)
		body.Draw(f)
	}
	tinted := RenderFrame(t, e, 0, draw)
	for channel, tint := range []float32{0.2, 0.4, 1} {
		actual := float32(tinted.Pix[tinted.PixOffset(64, 100)+channel])
		AssertNear(t, "a tinted channel", actual, 255*((0.75*0.6+0.25*tint-0.5)*1.5+0.5), 1.5)
	}

	settings.Reflection = 1
	settings.Refraction = 6
	body.Set(settings)
	if actual := RenderFrame(t, e, 0, draw).NRGBAAt(24, 74); actual.R < 230 || actual.G > 90 {
		t.Errorf("the reflection of the red box: got %v, expected red", actual)
	}

	settings.Reflection = 0
	body.Set(settings)
	refracted := RenderFrame(t, e, 0, draw)
	if difference := MaxPixelDifference(refracted.NRGBA, tinted.NRGBA); difference < 100 {
		t.Errorf("got a difference of %v from refraction, expected at least 100 at the black box's edge", difference)
	}
	if actual, expected := refracted.NRGBAAt(104, 30), tinted.NRGBAAt(104, 30); actual != expected {
		t.Errorf("above the water: got %v, expected %v", actual, expected)
	}
}

func TestBodyHasSpecularHighlights(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	settings := newPondSettings()
	body := water.New(e, settings)
	draw := func(f *engine.Frame) {
		light.Lamp(v(0, -20), 100).Draw(f)
		body.Draw(f)
	}
	withGlint := RenderFrame(t, e, 0, draw).LinearAt(64, 65)[0]
	settings.Glint = 0
	body.Set(settings)
	withoutGlint := RenderFrame(t, e, 0, draw).LinearAt(64, 65)[0]
	if withGlint < withoutGlint+0.03 {
		t.Errorf("got %v at the surface, expected at least 0.03 more than the %v without Glint",
			withGlint, withoutGlint)
	}
}
