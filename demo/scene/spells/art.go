package spells

import (
	"image/color"
	"math"

	"github.com/brume-engine/brume/demo/internal/art"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/light"
)

type sprites struct{ backWall, masonry, block engine.Sprite }

// newSprites requires the ceiling and the ground to be the only solids so far.
func newSprites(b *art.Builder) sprites {
	return sprites{
		backWall: b.NewBackdrop(func(x, y int) color.NRGBA {
			return art.Shade(0x706c74, art.SampleBricks(x, y, 56, 26))
		}),
		masonry: b.RasterizeSolids(func(x, y int, depth float64) color.NRGBA {
			return art.Shade(0xb4a498, (0.5+0.75*math.Exp(-depth/22))*art.SampleBricks(x, y, 38, 22))
		}),
		block: b.NewStoneBlock(0xc09870),
	}
}

// drawBackground draws what is behind the fog and the particles.
func (m *machines) drawBackground(f *engine.Frame) {
	m.sprites.backWall.Draw(f)
	for i, torch := range m.torches {
		position := torch.Position()
		handleTop, handleBottom := position.Add(engine.V(0, 4)), position.Add(engine.V(0, 34))
		engine.Line{From: handleTop, To: handleBottom, Width: 6, Color: engine.RGB(0x402818)}.Draw(f)
		torchLight := light.Torch(position.Sub(engine.V(0, 12)))
		torchLight.Radius = 300
		torchLight.Softness = 0
		torchLight.Burn = 1.5
		torchLight.Seed = uint32(i)
		torchLight.Draw(f)
	}
	m.drawPressureIndicator(f)
}

// drawPressureIndicator draws a glowing symbol that turns from green to red as the chamber fills with steam.
func (m *machines) drawPressureIndicator(f *engine.Frame) {
	center := engine.V(405, -235)
	pressure := min(float32(m.chamberContents.Read("steam").Count)/burstSteamCount, 1)
	lamp := light.Lamp(center, 260)
	lamp.Color = engine.Color{R: 0.3 + 0.7*pressure, G: 1 - 0.75*pressure, B: 0.7 - 0.55*pressure, A: 1}
	lamp.Intensity = 1.2 + pressure
	lamp.Draw(f)

	paint := art.NewEmissivePaint(lamp.Color)
	angle := float32(math.Mod(f.Time(), math.Pi))
	engine.Circle{Center: center, Radius: 36, Stroke: 3, Paint: paint}.Draw(f)
	engine.Rect{Center: center, Size: engine.V(48, 48), Angle: angle, Stroke: 2, Paint: paint}.Draw(f)
}

// drawForeground draws what is in front of the fog and the particles.
func (m *machines) drawForeground(f *engine.Frame) {
	for _, torch := range m.torches {
		torch.Draw(f)
	}
	m.platform.Draw(f, art.TimberPaint())
	drawGem(f, m.platform.Position().Add(engine.V(0, -26)))
	m.sprites.masonry.Draw(f)

	m.gate.Draw(f, art.NewEmissivePaint(engine.RGB(0x50586c)))
	for i := range 5 {
		rivet := m.gate.Position().Add(engine.V(0, 24*float32(i-2)))
		engine.Circle{Center: rivet, Radius: 3, Color: engine.RGB(0x9098b0), Emissive: true}.Draw(f)
	}
	m.chamberFloor.Draw(f, m.sprites.block)
	m.bucket.Draw(f, art.TimberPaint())
	m.drawPulleys(f)
	if m.explosion != nil {
		m.explosion.Draw(f)
	}
}

func drawGem(f *engine.Frame, center engine.Vec) {
	lamp := light.Lamp(center, 240)
	lamp.Color = engine.RGB(0xe070ff)
	lamp.Intensity = 1.8
	lamp.Draw(f)
	paint := art.NewEmissivePaint(engine.RGB(0xf0a8ff))
	engine.Rect{Center: center, Size: engine.V(22, 22), Angle: math.Pi / 4, Paint: paint}.Draw(f)
}

// drawPulleys draws the ropes and the two pulleys that connect the bucket to the gate.
func (m *machines) drawPulleys(f *engine.Frame) {
	const pulleyY, radius = -200, 22
	v := engine.V
	rim := m.bucket.Position().Add(v(0, -55))
	hook := rim.Add(v(0, -60))
	ropePaint := art.NewEmissivePaint(engine.RGB(0xb09870))
	for _, rope := range [...]struct{ from, to engine.Vec }{
		{rim.Add(v(-80, 0)), hook},
		{rim.Add(v(80, 0)), hook},
		{hook, v(bucketX, pulleyY)},
		{v(bucketX+radius, pulleyY-radius), v(gateX-radius, pulleyY-radius)},
		{v(gateX, pulleyY), m.gate.Position().Add(v(0, -62))},
	} {
		engine.Line{From: rope.from, To: rope.to, Width: 2.5, Paint: ropePaint}.Draw(f)
	}
	for _, x := range [...]float32{bucketX + radius, gateX - radius} {
		art.DrawWheel(f, v(x, pulleyY), radius, -m.bucketDrop/radius, art.NewEmissivePaint(engine.RGB(0x987838)))
	}
}
