package prism

import (
	"image/color"

	"github.com/brume-engine/brume/demo/internal/art"
	"github.com/brume-engine/brume/demo/internal/noise"
	"github.com/brume-engine/brume/demo/internal/view"
	"github.com/brume-engine/brume/engine"
)

// borderWidth is the thickness of the outer walls that is visible.
const borderWidth = 40

type sprites struct{ floor, crate, glow engine.Sprite }

func newSprites(b *art.Builder) sprites {
	s := sprites{
		crate: b.NewCrate(),
		glow:  b.NewGlow(),
		floor: b.NewBackdrop(func(x, y int) color.NRGBA { return sampleFloor(x, y, b.Seed()) }),
	}
	s.crate.Normals = nil
	s.crate.Scale = s.crate.Scale.Mul(2)
	return s
}

func sampleFloor(x, y, seed int) color.NRGBA {
	if min(x, y, view.Width-1-x, view.Height-1-y) < borderWidth {
		return art.Shade(0x686478, art.SampleBricks(x, y, 40, 20))
	}
	wear := 0.7 + 0.5*noise.FBM2D(float64(x)/90, float64(y)/90, seed)
	return art.Shade(0x787c88, art.SampleBricks(x, y+24, 96, 64)*wear)
}

// newPaint returns an emissive paint, so that the puzzle is legible in the dark.
func newPaint(rgba uint32) engine.Paint { return art.NewEmissivePaint(engine.RGBA(rgba)) }
