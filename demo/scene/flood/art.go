package flood

import (
	"image/color"
	"math"

	"github.com/brume-engine/brume/demo/internal/art"
	"github.com/brume-engine/brume/demo/internal/noise"
	"github.com/brume-engine/brume/demo/internal/view"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/solid"
)

type sprites struct{ sky, land, block engine.Sprite }

// newSprites requires the ground to be the only solid so far.
func newSprites(b *art.Builder) sprites {
	return sprites{
		sky:   b.NewBackdrop(func(x, y int) color.NRGBA { return sampleEveningSky(x, y, b.Seed()) }),
		land:  b.RasterizeSolids(sampleGround),
		block: b.NewStoneBlock(0x988890),
	}
}

type cottage struct{ centerX, width, wallHeight float32 }

var cottages = [...]cottage{{185, 50, 42}, {455, 62, 50}, {585, 46, 58}}

// computeGable returns the corners of the roof's triangle.
func (c cottage) computeGable() (left, ridge, right engine.Vec) {
	halfWidth := c.width / 2
	eavesY := computeGroundY(c.centerX) - c.wallHeight
	left = engine.V(c.centerX-halfWidth, eavesY)
	ridge = engine.V(c.centerX, eavesY-0.9*halfWidth)
	right = engine.V(c.centerX+halfWidth, eavesY)
	return left, ridge, right
}

func (c cottage) newShape() solid.Polygon {
	const bottom = view.Height / 2
	left, ridge, right := c.computeGable()
	return solid.Polygon{Points: []engine.Vec{{left[0], bottom}, left, ridge, right, {right[0], bottom}}}
}

func (c cottage) draw(f *engine.Frame) {
	v := engine.V
	left, ridge, right := c.computeGable()
	x, eavesY := c.centerX, left[1]

	engine.Rect{Center: v(x, eavesY+60), Size: v(c.width, 120), Color: engine.RGB(0xe0c8a8)}.Draw(f)
	gable := []engine.Vec{left.Add(v(0, 1)), ridge, right.Add(v(0, 1))}
	engine.Polygon{Points: gable, Color: engine.RGB(0xd0b090)}.Draw(f)

	timber := engine.Paint{Color: engine.RGB(0x604028)}
	engine.Rect{Center: v(x, eavesY+61), Size: v(c.width-2, 120), Stroke: 3, Paint: timber}.Draw(f)
	engine.Line{From: ridge, To: v(x, eavesY+120), Width: 3, Paint: timber}.Draw(f)
	engine.Line{From: left.Add(v(1, 29)), To: right.Add(v(-1, 29)), Width: 3, Paint: timber}.Draw(f)

	roof := []engine.Vec{left.Add(v(-4, 3)), ridge, right.Add(v(4, 3))}
	engine.Path{Points: roof, Width: 7, Color: engine.RGB(0xa83c2c)}.Draw(f)

	for _, side := range [...]float32{-1, 1} {
		window := v(x+side*0.45*(c.width/2), eavesY+16)
		engine.Rect{Center: window, Size: v(11, 14), Paint: timber}.Draw(f)
		engine.Rect{Center: window, Size: v(7, 10), Color: engine.RGB(0xffd060)}.Draw(f)
	}
}

var skyGradient = engine.Gradient{
	{At: 0, Value: engine.RGB(0x28386c)},
	{At: 0.3, Value: engine.RGB(0x8868a0)},
	{At: 0.5, Value: engine.RGB(0xf09878)},
	{At: 0.62, Value: engine.RGB(0xffd898)},
}

// sampleEveningSky draws a low sun and streaks of cloud, behind mountains and three ranges of wooded hills.
func sampleEveningSky(x, y, seed int) color.NRGBA {
	fx, fy := float64(x), float64(y)
	sunDistance := math.Hypot(fx-930, fy-300)
	c := skyGradient.At(float32(y) / view.Height)
	c = art.Mix(c, engine.RGB(0xfff4d0), 0.7*math.Exp(-sunDistance/130)+art.Saturate(34-sunDistance))

	cloudDensity := noise.FBM2D(fx/260, (fy+0.08*fx)/42, seed+2) - 0.47 - math.Abs(fy-150)/1100
	cloud := art.Mix(engine.RGB(0xffc098), engine.RGB(0x685088), 5*cloudDensity+sunDistance/1500)
	c = art.Mix(c, cloud, 7*cloudDensity)

	for i, rgb := range [...]uint32{0x9870a0, 0x785888, 0x4c4470, 0x283050} { // from far to near
		layer := float64(i)
		crestY := 335 + 72*layer + (270-50*layer)*(noise.FBM1D(fx/(250+30*layer), i+3*(seed-1))-0.5)
		hill := art.Mix(engine.RGB(rgb), engine.RGB(0xe8a890), (fy-crestY)/(260+90*layer))
		c = art.Mix(c, hill, fy-crestY+0.4*layer*art.SampleTreeline(fx*3/(layer+1), 16))
	}
	return art.Dither(c, x, y)
}

// sampleGround draws grass, or gravel under the reservoir, over strata of earth with stones.
func sampleGround(x, y int, depth float64) color.NRGBA {
	if depth < 7+6*noise.Hash(x/2, 0, 1) {
		if x < view.Width/2+damRight {
			return art.Shade(0x988870, 0.75+0.4*noise.Hash(x/3, y/2, 4)-0.02*depth)
		}
		return art.Shade(0x78a048, 1.1-0.045*depth)
	}
	fx, fy := float64(x), float64(y)
	brightness := (0.55 + 0.45*math.Exp(-depth/16)) * (1.9 - fy/560)
	if stone := noise.FBM2D(fx/26, fy/17, 6); stone > 0.66 {
		slope := noise.FBM2D(fx/26, (fy+2)/17, 6) - stone
		return art.Shade(0x888088, brightness*(0.75+4*slope))
	}
	stratum := int(fy/13 + 5*noise.FBM1D(fx/260, 5))
	return art.Shade(0x805844, brightness*(0.7+0.35*noise.Hash(stratum, 0, 2)+0.1*noise.Hash(x/2, y/2, 3)))
}
