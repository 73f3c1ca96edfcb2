package art

import (
	"image/color"
	"math"

	"github.com/brume-engine/brume/demo/internal/noise"
)

// SampleGrain returns white noise in [0, 1) at a position in world units, with one value per texel.
func SampleGrain(x, y float64) float64 {
	return noise.Hash(int(x*texelsPerUnit), int(y*texelsPerUnit), 9)
}

// SampleBricks returns the brightness of a brick wall at pixel (x, y). Each row has a random offset, and each brick a
// random tone and beveled edges.
func SampleBricks(x, y, brickWidth, brickHeight int) float64 {
	const mortarWidth, mortarBrightness = 2, 0.42
	row := y / brickHeight
	x += computeBrickRowOffset(row, brickWidth)
	localX, localY := x%brickWidth, y%brickHeight
	if localX < mortarWidth || localY < mortarWidth {
		return mortarBrightness
	}
	topHighlight := 0.22 * math.Exp(-float64(localY-mortarWidth)/1.5)
	bottomShadow := 0.25 * math.Exp(-float64(brickHeight-1-localY)/2)
	rightShadow := 0.15 * math.Exp(-float64(brickWidth-1-localX)/2)
	bevel := topHighlight - bottomShadow - rightShadow
	tone := 0.72 + 0.3*noise.Hash(x/brickWidth, row, 8)
	return tone + bevel + 0.1*noise.Hash(x/3, y/2, 9) + 0.05*noise.Hash(x, y, 10)
}

func computeBrickRowOffset(row, brickWidth int) int {
	return int(noise.Hash(row, 0, 7) * float64(brickWidth))
}

// SampleTreeline returns the height at x of the silhouette of a row of conifers, spacing units apart.
func SampleTreeline(x float64, spacing int) (height float64) {
	for tree := int(x)/spacing - 1; tree <= int(x)/spacing+1; tree++ {
		treeHeight := 4 + 20*noise.Hash(tree, spacing, 1)
		treeX := (float64(tree) + noise.Hash(tree, spacing, 2)) * float64(spacing)
		height = max(height, treeHeight-1.7*math.Abs(x-treeX))
	}
	return height + 1.5*noise.Hash(int(x), spacing, 3)
}

// The size of a gable roof seen from above, in world units. Its ridge is horizontal.
const (
	RoofWidth  = 132
	RoofHeight = 84
)

// RoofPoint describes a position on a gable roof.
type RoofPoint struct {
	EdgeDistance    float64 // to the nearest edge; negative outside the roof
	RidgeDistance   float64
	ChimneyDistance float64 // Chebyshev distance to the chimney's center
	Sunlight        float64 // the brightness of the slope
}

// NewRoofPoint describes position (x, y), relative to the roof's top-left corner.
func NewRoofPoint(x, y float64) RoofPoint {
	p := RoofPoint{
		EdgeDistance:    min(x, y, RoofWidth-x, RoofHeight-y) - 1,
		RidgeDistance:   math.Abs(y - RoofHeight/2),
		ChimneyDistance: max(math.Abs(x-30), math.Abs(y-31)),
		Sunlight:        0.66,
	}
	if y < RoofHeight/2 {
		p.Sunlight = 1.05
	}
	return p
}

// SampleGableRoof returns the color at (x, y) of a thatched or tiled roof with a chimney.
func SampleGableRoof(x, y float64, rgb uint32, isThatched bool) color.NRGBA {
	const chimneyHalfWidth = 8
	p := NewRoofPoint(x, y)
	if p.ChimneyDistance < chimneyHalfWidth {
		rim := 0.15 + 0.8*Saturate(p.ChimneyDistance-4)
		return Shade(0xa8a098, rim*(0.85+0.25*noise.Hash(int(x/3), int(y/3), 1)))
	}
	isInChimneyShadow := max(math.Abs(x-35), math.Abs(y-36)) < chimneyHalfWidth
	if isInChimneyShadow {
		p.Sunlight *= 0.6
	}

	var brightness float64
	if isThatched {
		straw := int(x * 1.5)
		row, v := math.Modf(p.RidgeDistance/13 + 0.25*noise.Hash(straw, 0, 3))
		brightness = (0.72 + 0.3*v) * (0.72 + 0.4*noise.Hash(straw, int(row), 4))
		p.EdgeDistance -= 1.5 * noise.Hash(straw, int(y), 5)
	} else {
		row, v := math.Modf(p.RidgeDistance/8 + 0.3)
		column, u := math.Modf(x/7 + row/2)
		curvature := 0.62 + 0.38*math.Sqrt(math.Sin(math.Pi*u))
		brightness = curvature * (0.72 + 0.36*v) * (0.82 + 0.3*noise.Hash(int(column), int(row), 2))
	}
	if p.RidgeDistance < 3 {
		brightness = 0.75 + 0.2*math.Sin(1.2*x)
		p.Sunlight = 1.2 - p.RidgeDistance/8
	}
	weathering := 0.75 + 0.5*noise.FBM2D(x/25, y/25, int(rgb))
	edgeShadow := min(0.6+p.EdgeDistance/8, 1)
	return WithAlpha(Shade(rgb, p.Sunlight*brightness*weathering*edgeShadow), 2*p.EdgeDistance)
}
