package campfire

import (
	"image"
	"image/color"
	"math"

	"github.com/brume-engine/brume/demo/internal/art"
	"github.com/brume-engine/brume/demo/internal/noise"
	"github.com/brume-engine/brume/demo/internal/view"
	"github.com/brume-engine/brume/engine"
)

// horizonRow is the pixel row of the backdrops at which the ground meets the sky.
const horizonRow = 470

type sprites struct {
	sky, stone, glow engine.Sprite
	land, logs       []engine.Sprite
}

func newSprites(b *art.Builder) (s sprites) {
	sky := b.NewBackdrop(func(x, y int) color.NRGBA { return sampleNightSky(x, y, b.Seed()) })
	s.sky = cropBackdrop(sky, image.Rect(0, 0, view.Width, horizonRow+20)) // The land hides the rest.
	s.sky.Emissive = true
	s.glow = b.NewGlow()
	s.stone = b.NewEllipsoids(36, []art.Ellipsoid{
		{X: 0, Y: 2, RadiusX: 16, RadiusY: 11, Height: 5, RGB: 0x403c40},
		{X: -2, Y: -2, RadiusX: 12, RadiusY: 7, Height: 5, RGB: 0x686464},
	})
	s.stone.Normals = nil

	// To reduce overdraw, the land is cut into vertical strips that omit the transparent pixels above the trees.
	land := b.NewBackdrop(sampleLand)
	left := 0
	for _, strip := range [...]struct{ right, top int }{
		{130, 0}, {250, 70}, {350, 200}, {440, 310}, {840, 460}, {930, 330}, {1030, 215}, {1140, 95}, {1280, 0},
	} {
		s.land = append(s.land, cropBackdrop(land, image.Rect(left, strip.top, strip.right, view.Height)))
		left = strip.right
	}

	log := b.NewSprite(engine.V(64, 11), sampleBurningLog)
	log.Emissive = true
	for _, pose := range [...]struct{ x, y, angle float32 }{{-19, 7, -0.4}, {19, 7, math.Pi + 0.4}, {-2, 14, 0.06}} {
		log.Position = engine.V(pose.x, pose.y)
		log.Angle = pose.angle
		s.logs = append(s.logs, log)
	}
	return s
}

// cropBackdrop returns a region of backdrop, transformed so that the whole backdrop would fill the zoomed view.
func cropBackdrop(backdrop engine.Sprite, region image.Rectangle) engine.Sprite {
	corner := view.TopLeft().Add(engine.V(float32(region.Min.X), float32(region.Min.Y)))
	backdrop.Region = region
	backdrop.Origin = engine.Vec{}
	backdrop.Position = cameraCenter.Add(corner.Mul(1 / cameraZoom))
	backdrop.Scale = engine.V(1/cameraZoom, 1/cameraZoom)
	return backdrop
}

// sampleBurningLog draws charred wood whose cracks glow more toward the right end.
func sampleBurningLog(x, y float64) color.NRGBA {
	crack := 1 - math.Abs(noise.FBM2D(x/9, y/3, 5)-0.47)*16
	wood := art.Mix(engine.RGB(0x582810), engine.RGB(0x140a08), y/9)
	c := art.Mix(wood, engine.RGB(0xff8820), crack*(0.25+x/64))
	axisDistance := math.Hypot(max(math.Abs(x-32)-26, 0), y-5.5)
	return art.WithAlpha(art.Dither(c, 0, 0), 2*(5-axisDistance))
}

var skyGradient = engine.Gradient{
	{At: 0, Value: engine.RGB(0x060a20)},
	{At: 0.5, Value: engine.RGB(0x14244c)},
	{At: 0.85, Value: engine.RGB(0x386080)},
}

// sampleNightSky draws the Milky Way, stars and a crescent moon, behind three mountain ranges.
func sampleNightSky(x, y, seed int) color.NRGBA {
	fx, fy := float64(x), float64(y)
	galaxyDistance := (fy - 330 + 0.42*(fx-300)) / 85
	galaxy := math.Exp(-galaxyDistance * galaxyDistance)
	c := skyGradient.At(float32(y) / horizonRow)
	c = art.Mix(c, engine.RGB(0x9088c8), 0.9*galaxy*(noise.FBM2D(fx/70, fy/55, seed)-0.22))

	// Each cell of a grid holds at most one star.
	const cellSize = 8
	column, row := x/cellSize, y/cellSize
	if noise.Hash(column, row, seed) < 0.05+0.3*galaxy {
		dx := float64(x%cellSize) - 2 - 3*noise.Hash(column, row, 11)
		dy := float64(y%cellSize) - 2 - 3*noise.Hash(column, row, 12)
		starRadius := 0.6 + 1.3*math.Pow(noise.Hash(column, row, 13), 6)
		c = art.Mix(c, engine.RGB(0xe8f0ff), (starRadius-math.Hypot(dx, dy))*(1-fy/horizonRow))
	}

	moonDistance := math.Hypot(fx-410, fy-105)
	c = art.Mix(c, engine.RGB(0x90b0e0), 0.3*math.Exp(-moonDistance/55))
	c = art.Mix(c, engine.RGB(0xf8f4e0), min(25-moonDistance, math.Hypot(fx-399, fy-99)-23))

	for i, rgb := range [...]uint32{0x1c2c50, 0x121e38, 0x08121e} { // from far to near
		layer := float64(i)
		relief := (210 - 85*layer) * (noise.FBM1D(fx/240+4, i+3*seed) - 0.5)
		crestY := 315 + 66*layer + relief - layer*art.SampleTreeline(fx, 11+8*i)
		mountain := art.Mix(engine.RGB(rgb), engine.RGB(0x406484), (fy-crestY)/(170+190*layer))
		c = art.Mix(c, mountain, fy-crestY)
	}
	return art.Dither(c, x, y)
}

// firs holds the trees around the clearing, from far to near, in backdrop pixels.
var firs = [...]struct{ x, baseY, height float64 }{
	{395, 484, 170}, {880, 482, 150}, {975, 488, 270}, {305, 492, 290},
	{1090, 500, 400}, {185, 512, 440}, {1225, 540, 580}, {35, 560, 620},
}

// sampleLand draws what the fire illuminates: the ground, the firs, a tent and a fallen trunk.
func sampleLand(x, y int) (c color.NRGBA) {
	fx, fy := float64(x), float64(y)
	addLayer := func(layerColor color.NRGBA, coverage float64) {
		if coverage >= 0.5 || coverage > 0 && c.A == 0 {
			c = art.WithAlpha(layerColor, max(coverage, float64(c.A)/255))
		}
	}
	groundDepth := fy - horizonRow - 16*noise.FBM1D(fx/150, 2) + 7*noise.Hash(x/2, 0, 4)
	if groundDepth > 0 {
		addLayer(sampleGround(x, y), groundDepth)
	}
	for i, fir := range firs {
		addLayer(sampleFir(fx-fir.x, fir.baseY-fy, fir.height, i))
	}
	addLayer(sampleTent(fx-925, 560-fy))
	addLayer(sampleTrunk(fx-375, fy-572+0.1*(fx-375)))
	return c
}

// sampleGround draws grass, with bare earth around the hearth and ash inside it.
func sampleGround(x, y int) color.NRGBA {
	fx, fy := float64(x), float64(y)
	blades := noise.Hash(x/2, int(fy/(3+(fy-horizonRow)/30)+9*noise.Hash(x/2, 0, 5)), 6)
	hearthDistance := math.Hypot(fx-640, 3.1*(fy-562))
	grass := art.Mix(engine.RGB(0x304c2c), engine.RGB(0x607840), 0.55*blades+1.3*(noise.FBM2D(fx/60, fy/16, 3)-0.4))
	earthTone := noise.FBM2D(fx/14, fy/5, 4) + 0.3*noise.Hash(x, y, 7) - 0.2
	earth := art.Mix(engine.RGB(0x584c40), engine.RGB(0x887860), earthTone)
	c := art.Mix(earth, grass, (hearthDistance-400+260*noise.FBM2D(fx/70, fy/22, 8)+50*blades)/70)
	c = art.Mix(c, engine.RGB(0x281c18), (115-hearthDistance)/35)

	horizonShadow := 0.85 * math.Exp(-(fy-horizonRow)/45)
	tentShadow := 1.5 - math.Hypot((fx-995)/125, (fy-556+0.07*(fx-995))/13)
	trunkShadow := 1.5 - math.Hypot((fx-355)/95, (fy-595+0.1*(fx-355))/11)
	c = art.Mix(c, engine.RGB(0x0c1414), min(max(horizonShadow, tentShadow, trunkShadow), 0.85))
	return art.Dither(c, x, y)
}

// sampleFir draws a fir with tiers of drooping branches. The origin is its base, and y points up.
func sampleFir(x, y, height float64, seed int) (c color.NRGBA, coverage float64) {
	axisDistance := math.Abs(x)
	if y < 0 || y > height || axisDistance > height/3 {
		return color.NRGBA{}, 0
	}
	needles := noise.Hash(int(x/2+999), seed, 1)
	tier, v := math.Modf((y+0.5*axisDistance+9*needles)/(height/26+9) + 1.2*noise.FBM2D(x/40+99, y/60, seed))
	branchLength := 0.25 * (height - y) * (1 - 0.5*v) * (0.8 + 0.4*noise.Hash(int(tier), seed, 2))
	if axisDistance < branchLength && y+14*needles+12*v > 0.13*height {
		return art.Shade(0x386044, (1.05-0.75*v)*(0.75+0.35*needles)), branchLength - axisDistance
	}
	return art.Shade(0x504034, 0.6+0.4*needles), (height-y)/55 - axisDistance // the trunk
}

// sampleTent draws an open A-frame tent. The origin is the bottom center of its door, and y points up.
func sampleTent(x, y float64) (c color.NRGBA, coverage float64) {
	const height, length, slope = 135, 125, 0.68
	if y < 0 || y > height {
		return color.NRGBA{}, 0
	}
	sag := 1 - 0.14*math.Sin(math.Pi*y/height)
	halfWidth := slope * (height - y) * sag
	if x > halfWidth { // the side
		u := (x - halfWidth) / length
		return art.Shade(0xa06848, 0.62+0.07*math.Sin(22*u)), min(length*(1-u), y-16*u, height-y-12*math.Sin(2.4*u))
	}
	if math.Abs(x) < 0.42*halfWidth-5 { // the door
		return art.Shade(0x281c18, 0.4+0.6*(1-y/height)), 1
	}
	return art.Shade(0xc89060, 0.82+0.1*math.Sin(11*x/(halfWidth+1))+0.04*art.SampleGrain(x+999, y)), halfWidth + x
}

// sampleTrunk draws a fallen tree trunk, centered on the origin.
func sampleTrunk(x, y float64) (c color.NRGBA, coverage float64) {
	const radius, halfLength = 21, 95
	ringRadius := math.Hypot(1.7*(x-halfLength), y)
	if ringRadius < radius { // the cut end
		return art.Shade(0xb89868, 0.8+0.14*math.Sin(1.5*ringRadius)), radius - ringRadius
	}
	coverage = radius - math.Hypot(1.7*min(x+halfLength, 0), y)
	if x > halfLength || coverage <= 0 {
		return color.NRGBA{}, 0
	}
	return art.Shade(0x806048, (0.7-0.45*y/radius)*(0.4+1.2*noise.FBM2D(x/30+99, y/2.5+99, 6))), coverage
}
