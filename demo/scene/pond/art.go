package pond

import (
	"image"
	"image/color"
	"math"

	"github.com/brume-engine/brume/demo/internal/art"
	"github.com/brume-engine/brume/demo/internal/noise"
	"github.com/brume-engine/brume/demo/internal/view"
	"github.com/brume-engine/brume/engine"
)

// surfaceRow is the pixel row of the backdrops at the water's surface.
const surfaceRow = view.Height/2 + surfaceY

type sprites struct{ backdrop, land, stone, crate, fish, glow engine.Sprite }

// newSprites requires the ground to be the only solid so far.
func newSprites(b *art.Builder) sprites {
	s := sprites{
		backdrop: b.NewBackdrop(func(x, y int) color.NRGBA { return sampleBackdrop(x, y, b.Seed()) }),
		land:     b.RasterizeSolids(sampleGround),
		crate:    b.NewCrate(),
		stone: b.NewEllipsoids(32, []art.Ellipsoid{
			{X: 0, Y: 1, RadiusX: 15, RadiusY: 13, Height: 5, RGB: 0x989490},
			{X: -3, Y: -3, RadiusX: 10, RadiusY: 8, Height: 5, RGB: 0xb0aca4},
		}),
		fish: b.NewEllipsoids(48, []art.Ellipsoid{
			{X: -17, Y: 0, RadiusX: 5, RadiusY: 7, Height: 1, RGB: 0xe86020},       // tail
			{X: 0, Y: -6, RadiusX: 6, RadiusY: 3, Height: 1, RGB: 0xe86020},        // fin
			{X: 2, Y: 0, RadiusX: 17, RadiusY: 6.5, Height: 3, RGB: 0xff9838},      // body
			{X: 13, Y: -1.5, RadiusX: 1.3, RadiusY: 1.3, Height: 3, RGB: 0x201008}, // eye
		}),
		glow: b.NewGlow(),
	}
	s.backdrop.Emissive = true
	s.crate.Normals, s.stone.Normals, s.fish.Normals = nil, nil, nil
	// The top half of the land is transparent.
	s.land.Region = image.Rect(0, view.Height/2, view.Width, view.Height)
	s.land.Origin = engine.V(0.5, 0)
	return s
}

func sampleBackdrop(x, y, seed int) color.NRGBA {
	if y < surfaceRow+14 {
		return art.Dither(sampleDuskSky(x, y, seed), x, y)
	}
	return art.Dither(sampleUnderwater(float64(x), float64(y-surfaceRow)), x, y)
}

var skyGradient = engine.Gradient{
	{At: 0, Value: engine.RGB(0x141838)},
	{At: 0.22, Value: engine.RGB(0x3c3468)},
	{At: 0.38, Value: engine.RGB(0xa85878)},
	{At: 0.48, Value: engine.RGB(0xf89058)},
	{At: 0.56, Value: engine.RGB(0xffd080)},
}

// sampleDuskSky draws the setting sun and rain clouds, behind three ranges of wooded hills.
func sampleDuskSky(x, y, seed int) engine.Color {
	fx, fy := float64(x), float64(y)
	glowDistance := math.Hypot(fx-790, 1.5*(fy-352))
	c := skyGradient.At(float32(y) / view.Height)
	c = art.Mix(c, engine.RGB(0xffe8b0), 0.6*math.Exp(-glowDistance/150))
	c = art.Mix(c, engine.RGB(0xfff8e0), 30-math.Hypot(fx-790, fy-338))

	cloudDensity := noise.FBM2D(fx/330, fy/46, seed) - 0.42 - fy/1900
	cloud := art.Mix(engine.RGB(0xf08870), engine.RGB(0x242448), 7*cloudDensity+(330-fy)/330)
	c = art.Mix(c, cloud, 9*cloudDensity)

	for i, rgb := range [...]uint32{0xa06070, 0x583c5c, 0x24203c} { // from far to near
		layer := float64(i)
		relief := (130 - 52*layer) * (noise.FBM1D(fx/260+9, i+3*seed) - 0.5)
		crestY := 352 + 31*layer + relief - layer*(art.SampleTreeline(fx, 15+7*i)+math.Abs(fx-760)/26)
		hill := art.Mix(engine.RGB(rgb), engine.RGB(0x906078), (fy-crestY)/380)
		c = art.Mix(c, hill, fy-crestY)
	}
	return c
}

// sampleUnderwater draws light shafts and the far bank, at a depth below the surface.
func sampleUnderwater(x, depth float64) engine.Color {
	c := art.Mix(engine.RGB(0x30485c), engine.RGB(0x102434), depth/260)
	c = art.Mix(c, engine.RGB(0x70a0a0), 0.5*math.Exp(-depth/170)*(noise.FBM1D((x+0.5*depth)/60, 7)-0.35))
	return art.Mix(c, engine.RGB(0x102830), (depth-150-160*(noise.FBM1D(x/170, 8)-0.5))/14)
}

// sampleGround draws grass above the water, and silt with pebbles below it.
func sampleGround(x, y int, depth float64) color.NRGBA {
	if y < surfaceRow-4 && depth < 7+5*noise.Hash(x/2, 0, 1) {
		return art.Shade(0x4c7040, 1.1-0.04*depth)
	}
	pebble := min(max(5*(noise.FBM2D(float64(x)/13, float64(y)/9, 4)-0.55), 0), 0.5)
	return art.Shade(0x706860, (0.36+0.6*math.Exp(-depth/13))*(0.75+0.15*noise.Hash(x, y, 3)+pebble))
}

// drawBackground draws the scenery that the water refracts and reflects.
func (s *sprites) drawBackground(f *engine.Frame, seconds float64) {
	s.backdrop.Draw(f)
	for i := range 46 { // pondweed, in clumps of four
		x := -400 + 800*noise.Hash32(i/4, 0, 6) + 9*float32(i%4)
		height := 45 + 75*noise.Hash32(i, 1, 6)
		sway := 16 * float32(math.Sin(0.9*seconds+float64(i)))
		drawStalk(f, engine.V(x, computeGroundY(x)+6), height, sway, 5, engine.RGB(0x48a060))
	}
	for i := range 5 {
		phase := 0.16*seconds + 2.3*float64(i)
		fish := s.fish
		fish.Position = engine.V(float32(290*math.Sin(phase)), 150+26*float32(i)+float32(8*math.Sin(3*phase)))
		fish.Scale = fish.Scale.Mul(0.7 + 0.5*noise.Hash32(i, 0, 7))
		fish.FlipX = math.Cos(phase) < 0
		fish.Draw(f)
	}
	drawJetty(f)
	for _, position := range lampPositions {
		s.drawLamp(f, position)
	}
}

func drawJetty(f *engine.Frame) {
	for _, x := range [...]float32{-520, -425, -330} { // the piles
		height := computeGroundY(x) + 20
		engine.Rect{
			Center: engine.V(x, height/2), Size: engine.V(11, height), Rounding: 2, Color: engine.RGB(0x543824),
		}.Draw(f)
	}
	for plank := range 17 {
		center := jetty.Center.Add(engine.V(20*float32(plank-8), 0))
		tone := engine.RGB(0x805838).Lerp(engine.RGB(0x604028), noise.Hash32(plank, 0, 8))
		engine.Rect{Center: center, Size: engine.V(19, jetty.Size[1]), Rounding: 1.5, Color: tone}.Draw(f)
	}
}

// drawLamp draws a lamp that hangs from a post on its shore side.
func (s *sprites) drawLamp(f *engine.Frame, position engine.Vec) {
	v := engine.V
	x, y := position[0], position[1]
	postX := x + float32(math.Copysign(25, float64(x)))
	frame := engine.Paint{Color: engine.RGB(0x281c18)}
	engine.Line{From: v(postX, y-30), To: v(postX, computeGroundY(postX)+9), Width: 6, Paint: frame}.Draw(f)
	engine.Line{From: v(postX, y-24), To: v(x, y-24), Width: 4, Paint: frame}.Draw(f)
	engine.Line{From: v(x, y-24), To: position, Width: 1.5, Paint: frame}.Draw(f)
	engine.Rect{Center: position, Size: v(17, 25), Rounding: 4, Paint: frame}.Draw(f)

	glass := art.NewEmissivePaint(engine.Color{R: 1.7, G: 1.25, B: 0.6, A: 1})
	engine.Rect{Center: position, Size: v(12, 16), Rounding: 3, Paint: glass}.Draw(f)
	glow := s.glow
	glow.Color = engine.RGB(0xffa048)
	glow.Scale = v(3.4, 3.4)
	glow.At(position).Draw(f)
}

// drawForeground draws the reeds and the land, in front of the water.
func (s *sprites) drawForeground(f *engine.Frame, seconds float64) {
	for i := range 26 {
		x := 395 + 250*noise.Hash32(i, 0, 9)
		height := max(computeGroundY(x)-surfaceY, 0) + 45 + 60*noise.Hash32(i, 1, 9)
		sway := float32(5*math.Sin(1.3*seconds+float64(x)/40) + 24*noise.Hash(i, 2, 9) - 14)
		tip := drawStalk(f, engine.V(x, computeGroundY(x)+4), height, sway, 3, engine.RGB(0x385030))
		if i%2 == 0 { // a seed head
			engine.Line{From: tip, To: tip.Add(engine.V(-sway/5, 15)), Width: 5.5, Color: engine.RGB(0x503020)}.Draw(f)
		}
	}
	s.land.Draw(f)
}

// drawStalk draws a tapering parabola from root, whose tip is displaced horizontally by sway. It returns the tip.
func drawStalk(f *engine.Frame, root engine.Vec, height, sway, width float32, c engine.Color) engine.Vec {
	const segmentCount = 4
	from := root
	for segment := range segmentCount {
		t := float32(segment+1) / segmentCount
		to := root.Add(engine.V(sway*t*t, -height*t))
		engine.Line{From: from, To: to, Width: width * (1.15 - 0.8*t), Color: c}.Draw(f)
		from = to
	}
	return from
}
