package village

import (
	"image/color"
	"math"

	"github.com/brume-engine/brume/demo/internal/art"
	"github.com/brume-engine/brume/demo/internal/noise"
	"github.com/brume-engine/brume/engine"
)

const (
	treeDiameter = 110
	shadowRGB    = 0x081018
)

var roofSize = engine.V(art.RoofWidth, art.RoofHeight)

type sprites struct {
	roofs, trees               []engine.Sprite // variants
	roofSnow, roofShadow, ruin engine.Sprite
	treeSnow, treeShadow       engine.Sprite
	road, lamp, glow           engine.Sprite
}

func newSprites(b *art.Builder) sprites {
	treeSize := engine.V(treeDiameter, treeDiameter)
	s := sprites{
		roofSnow:   b.NewSprite(roofSize, sampleRoofSnow),
		treeSnow:   b.NewSprite(treeSize, sampleTreeSnow),
		ruin:       b.NewSprite(roofSize, sampleRuin),
		road:       b.NewSprite(engine.V(200, 76), sampleRoad),
		glow:       b.NewGlow(),
		lamp:       b.NewSprite(engine.V(12, 12), sampleLamp),
		roofShadow: b.NewSprite(engine.V(32, 32), sampleRoofShadow),
		treeShadow: b.NewSprite(engine.V(32, 32), sampleTreeShadow),
	}
	for i, rgb := range [...]uint32{0xd8b060, 0xc86440, 0xb89858, 0x788090} {
		isThatched := i%2 == 0
		s.roofs = append(s.roofs, b.NewSprite(roofSize, func(x, y float64) color.NRGBA {
			return art.SampleGableRoof(x, y, rgb, isThatched)
		}))
	}
	for i, rgb := range [...]uint32{0x58983c, 0x3c7c3c, 0x84a038} {
		s.trees = append(s.trees, b.NewSprite(treeSize, func(x, y float64) color.NRGBA {
			brightness, coverage := sampleFoliage(x, y, i)
			return art.WithAlpha(art.Shade(rgb, brightness), coverage)
		}))
	}
	return s
}

// alignSprite returns sprite with the position and angle of target, and with its size multiplied by scale.
func alignSprite(sprite engine.Sprite, target *engine.Sprite, scale float32) engine.Sprite {
	scaleX := target.Scale[0] * float32(target.Region.Dx()) / float32(sprite.Region.Dx())
	scaleY := target.Scale[1] * float32(target.Region.Dy()) / float32(sprite.Region.Dy())
	sprite.Position = target.Position
	sprite.Angle = target.Angle
	sprite.Scale = engine.V(scaleX, scaleY).Mul(scale)
	return sprite
}

func sampleLamp(x, y float64) color.NRGBA {
	radius := math.Hypot(x-6, y-6)
	return art.WithAlpha(art.Shade(0xffe0a0, 1-0.8*art.Saturate(radius-3)), 2*(5.5-radius))
}

func sampleRoofShadow(x, y float64) color.NRGBA {
	return art.WithAlpha(art.Shade(shadowRGB, 1), 0.6*min(min(x, 32-x)/5, 1)*min(min(y, 32-y)/6, 1))
}

func sampleTreeShadow(x, y float64) color.NRGBA {
	return art.WithAlpha(art.Shade(shadowRGB, 1), 0.55*min((16-math.Hypot(x-16, y-16))/5, 1))
}

// sampleRoofSnow draws snow that thins toward the edges, the ridge and the chimney.
func sampleRoofSnow(x, y float64) color.NRGBA {
	p := art.NewRoofPoint(x, y)
	depth := min(p.EdgeDistance-2, p.RidgeDistance+2, p.ChimneyDistance-7) - 7*noise.FBM2D(x/9, y/9, 1)
	return art.WithAlpha(art.Shade(0xe4ecfc, 0.62+0.4*p.Sunlight), depth+1)
}

// sampleRuin draws the remains of a burned house.
func sampleRuin(x, y float64) color.NRGBA {
	edgeDistance := art.NewRoofPoint(x, y).EdgeDistance
	grain := noise.FBM2D(x/8, y/8, 2)
	if edgeDistance > 9 && edgeDistance < 15 && grain > 0.3 { // the foundation
		return art.Shade(0x807870, 0.5+0.6*noise.Hash(int(x/5), int(y/5), 6))
	}
	rafterDistance := math.Abs(math.Remainder(x+0.5*y*math.Sin(math.Floor(x/24)), 24))
	if edgeDistance > 12 && rafterDistance < 2.2 {
		return art.Shade(0x181410, 1)
	}
	return art.WithAlpha(art.Shade(0x484440, 0.3+grain), (edgeDistance-8*grain)/5) // ash
}

// sampleFoliage draws a treetop as discs on a golden-angle spiral, lit from the top left.
func sampleFoliage(x, y float64, seed int) (brightness, coverage float64) {
	const discCount, goldenAngle = 26, 2.4
	x -= treeDiameter / 2
	y -= treeDiameter / 2
	leaves := noise.Hash(int(x/2+99), int(y/2+99), seed)
	for i := range discCount {
		spiralRadius := 36 * math.Sqrt(1-float64(i)/discCount)
		sin, cos := math.Sincos(goldenAngle*float64(i) + float64(seed))
		dx, dy := x-spiralRadius*cos, y-spiralRadius*sin
		discRadius := 13 + 4*noise.Hash(i, seed, 7)
		discCoverage := discRadius - 2.5*leaves - math.Sqrt(dx*dx+dy*dy)
		if discCoverage > 0 {
			brightness = (0.82 - 0.22*(dx+dy)/discRadius - (x+y)/200) * (0.88 + 0.24*leaves)
			coverage = max(coverage, discCoverage)
		}
	}
	return brightness, coverage
}

// sampleTreeSnow draws snow on the brightest parts of the foliage.
func sampleTreeSnow(x, y float64) color.NRGBA {
	brightness, coverage := sampleFoliage(x, y, 0)
	return art.WithAlpha(art.Shade(0xecf2fc, 0.7+0.28*brightness), min(coverage-1, 8*(brightness-0.72)))
}

// sampleRoad draws a segment of dirt road with two ruts. It fades at both ends, where segments overlap.
func sampleRoad(x, y float64) color.NRGBA {
	grain := noise.FBM2D(x/10, y/7, 3)
	axisDistance := math.Abs(y - 38)
	rut := math.Exp(-(axisDistance - 11) * (axisDistance - 11) / 9)
	c := art.Shade(0xa88c60, 0.82+0.3*grain-0.16*rut+0.08*art.SampleGrain(x, y))
	return art.WithAlpha(c, min((22+22*grain-axisDistance)/7, min(x, 200-x)/55))
}
