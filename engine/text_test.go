package engine_test

import (
	"testing"

	"golang.org/x/image/font/gofont/gomono"

	"github.com/brume-engine/brume/engine"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestTextFillsMeasuredBox(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	monospace := Must(engine.ParseFont(gomono.TTF))(t)
	text := engine.Text{Text: "██\r\n██", Font: monospace, Size: 30, Origin: engine.V(0.5, 0.5), Color: engine.White}
	size := text.Measure(e)
	AssertNear(t, "the width", size[0], 2*0.6*30, 0.1)
	for _, zoom := range []float32{0.4, 1, 1.7} {
		for _, angle := range []float32{0, 0.5} {
			text.Angle = angle
			capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
				f.Camera.Zoom = zoom
				text.Draw(f)
			})
			boxPixelCount := float64(size[0] * size[1] * zoom * zoom)
			AssertNear(t, "the covered fraction of the box", capture.SumColor()[0]/boxPixelCount, 1, 0.06)
			AssertNear(t, "the centroid's distance from the center", capture.Centroid().Len(), 0, 1)
		}
	}
}

func TestTextMeasureShapesDefaultFont(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	measureWidth := func(text string) float32 { return engine.Text{Text: text, Size: 100}.Measure(e)[0] }
	AssertNear(t, "the width of empty text", measureWidth(""), 0, 0)
	AssertNear(t, "the width of e with a combining accent", measureWidth("e\u0301"), measureWidth("é"), 0)
	if narrow, wide := measureWidth("iii"), measureWidth("WWW"); narrow > wide/2 {
		t.Errorf("the width of iii: got %v, expected at most half of that of WWW, %v", narrow, wide)
	}
	if measureWidth("\xff") == 0 {
		t.Error("the width of invalid UTF-8: got 0, expected that of a replacement glyph")
	}
}

func TestParseFontRejectsInvalidData(t *testing.T) {
	_, err := engine.ParseFont([]byte("not a font"))
	AssertErrorContains(t, err, "not a readable")
}
