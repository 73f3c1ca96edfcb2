package art

import (
	"math"

	"github.com/brume-engine/brume/engine"
)

// DrawSprites draws sprites in order.
func DrawSprites(f *engine.Frame, sprites []engine.Sprite) {
	for i := range sprites {
		sprites[i].Draw(f)
	}
}

// DrawHalo draws a bright disc of the given radius inside two fainter, larger discs.
func DrawHalo(f *engine.Frame, center engine.Vec, radius float32, tint engine.Color) {
	for _, disc := range [...]struct{ scale, alpha float32 }{{3.2, 0.06}, {2, 0.2}, {1, 1}} {
		paint := engine.Paint{Color: tint.WithAlpha(disc.alpha), Blend: engine.Add, Emissive: true}
		engine.Circle{Center: center, Radius: radius * disc.scale, Paint: paint}.Draw(f)
	}
}

// DrawWheel draws a wheel with six spokes.
func DrawWheel(f *engine.Frame, center engine.Vec, radius, angle float32, paint engine.Paint) {
	engine.Circle{Center: center, Radius: radius - 2, Stroke: 5, Paint: paint}.Draw(f)
	for i := range 3 {
		spoke := engine.UnitVector(angle + float32(i)*math.Pi/3).Mul(radius - 2)
		engine.Line{From: center.Sub(spoke), To: center.Add(spoke), Width: 3, Paint: paint}.Draw(f)
	}
}
