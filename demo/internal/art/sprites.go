package art

import (
	"image/color"
	"math"

	"github.com/brume-engine/brume/demo/internal/noise"
	"github.com/brume-engine/brume/engine"
)

// ComputeRadius returns the distance in pixels from the center of pixel (x, y) to the center of a square image of
// size×size pixels.
func ComputeRadius(x, y, size int) float64 {
	return math.Hypot(float64(x)+0.5-float64(size)/2, float64(y)+0.5-float64(size)/2)
}

// NewGlow returns an additive, emissive sprite with a radial falloff.
func (b *Builder) NewGlow() engine.Sprite {
	const size = 64
	sprite := b.NewPixelSprite(size, size, func(x, y int) color.NRGBA {
		falloff := max(1-ComputeRadius(x, y, size)/(size/2), 0)
		return color.NRGBA{255, 255, 255, uint8(255 * falloff * falloff * falloff * falloff)}
	})
	sprite.Blend = engine.Add
	sprite.Emissive = true
	return sprite
}

// NewStoneBlock returns a sprite of a single square brick.
func (b *Builder) NewStoneBlock(rgb uint32) engine.Sprite {
	const size = 40
	return b.NewPixelSprite(size, size, func(x, y int) color.NRGBA {
		return Shade(rgb, SampleBricks(x+size-computeBrickRowOffset(0, size), y, size, size))
	})
}

// CrateSize is the side length of a crate, in world units.
const CrateSize = 30

// NewCrate returns a normal-mapped wooden crate.
func (b *Builder) NewCrate() engine.Sprite {
	return b.NewNormalMappedSprite(engine.V(CrateSize, CrateSize), func(x, y float64) (color.NRGBA, float64) {
		edgeDistance := min(x, y, CrateSize-x, CrateSize-y)
		grain := 0.85 + 0.25*noise.Hash(int(x/9), int(y*2), 6)
		if edgeDistance < 4 || math.Abs(x-y) < 2.8 { // the frame and the diagonal brace
			return Shade(0xb08450, grain), min(edgeDistance, 2)
		}
		return Shade(0x80582e, grain*(0.5+0.5*min(math.Mod(y, 5.5), 1))), 0.5
	})
}

// Ellipsoid is one part of a sprite from [Builder.NewEllipsoids]. Lengths are in world units.
type Ellipsoid struct {
	X, Y             float64 // relative to the sprite's center
	RadiusX, RadiusY float64
	Height           float64
	RGB              uint32
}

// NewEllipsoids returns a square, normal-mapped sprite of parts, each drawn over the previous ones.
func (b *Builder) NewEllipsoids(size float32, parts []Ellipsoid) engine.Sprite {
	center := float64(size) / 2
	return b.NewNormalMappedSprite(engine.V(size, size), func(x, y float64) (c color.NRGBA, height float64) {
		for _, part := range parts {
			radius := math.Hypot((x-center-part.X)/part.RadiusX, (y-center-part.Y)/part.RadiusY) // 1 at the edge
			coverage := min((1-radius)*min(part.RadiusX, part.RadiusY)*texelsPerUnit, 1)
			if coverage <= 0 {
				continue
			}
			dome := math.Sqrt(1 - radius*radius)
			alpha := max(c.A, uint8(255*coverage))
			c = Shade(part.RGB, 0.45+0.6*dome)
			c.A = alpha
			height = part.Height * dome
		}
		return c, height
	})
}
