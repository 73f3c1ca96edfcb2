package engine_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/brume-engine/brume/engine"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestShapeCoverageEqualsArea(t *testing.T) {
	e, v := NewEngine(t, engine.Options{Linear: true}), engine.V
	paint := engine.Paint{Color: engine.White.WithAlpha(0.5)}
	var star []engine.Vec
	for i := range 200 {
		radius := 30 + 10*float32(math.Cos(float64(i)*math.Pi/10))
		star = append(star, engine.UnitVector(float32(i)*math.Pi/100).Mul(radius))
	}
	concave := []engine.Vec{{-30, -30}, {30, -30}, {0, 0}, {30, 30}, {-30, 30}}
	outAndBack := []engine.Vec{{-30, 0}, {30, 0}, {-30, 0}}
	for name, c := range map[string]struct {
		draw         func(*engine.Frame)
		expectedArea float64
	}{
		"rectangle": {engine.Rect{Size: v(40, 20.5), Angle: 0.3, Paint: paint}.Draw, 820},
		"rounded":   {engine.Rect{Size: v(40, 40), Rounding: 10, Paint: paint}.Draw, 1200 + 100*math.Pi},
		"outline":   {engine.Rect{Size: v(40, 20), Stroke: 3, Paint: paint}.Draw, 360},
		"circle":    {engine.Circle{Radius: 30, Paint: paint}.Draw, 900 * math.Pi},
		"ring":      {engine.Circle{Radius: 30, Stroke: 0.4, Paint: paint}.Draw, 24 * math.Pi},
		"line":      {engine.Line{From: v(-30, -20), To: v(18, 16), Width: 4, Paint: paint}.Draw, 240 + 4*math.Pi},
		"hairline":  {engine.Line{From: v(-40, -30), To: v(40, 30), Width: 0.2, Paint: paint}.Draw, 20},
		"concave":   {engine.Polygon{Points: concave, Paint: paint}.Draw, 2700},
		"star":      {engine.Polygon{Points: star, Paint: paint}.Draw, 950 * math.Pi},
		"overlap":   {engine.Path{Points: outAndBack, Width: 6, Paint: paint}.Draw, 360 + 9*math.Pi},
	} {
		for _, zoom := range []float32{0.5, 1.3} {
			capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
				f.Camera.Zoom = zoom
				f.Camera.Angle = 0.1
				c.draw(f)
			})
			area := 2 * capture.SumColor()[0] / float64(zoom*zoom)
			label := fmt.Sprint(name, ": the area at zoom ", zoom)
			AssertNear(t, label, area, c.expectedArea, 0.02*c.expectedArea)
		}
	}
}
