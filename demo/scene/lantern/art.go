package lantern

import (
	"image/color"
	"math"

	"github.com/brume-engine/brume/demo/internal/art"
	"github.com/brume-engine/brume/demo/internal/noise"
	"github.com/brume-engine/brume/engine"
)

// pavingSize is the side length of the paving sprite, in world units.
const pavingSize = 256

// newPavingSprite returns tileable cobblestones. Each stone is a Voronoi cell of a jittered grid (Worley noise).
func newPavingSprite(b *art.Builder) engine.Sprite {
	const cellCount = 16
	const cellSize = pavingSize / cellCount
	return b.NewNormalMappedSprite(engine.V(pavingSize, pavingSize), func(x, y float64) (color.NRGBA, float64) {
		nearest, secondNearest := math.Inf(1), math.Inf(1)
		var tone float64
		for i := range 9 {
			column, row := int(x/cellSize)+i%3-1, int(y/cellSize)+i/3-1
			wrappedColumn, wrappedRow := (column+cellCount)%cellCount, (row+cellCount)%cellCount
			dx := (float64(column)+0.15+0.7*noise.Hash(wrappedColumn, wrappedRow, 1))*cellSize - x
			dy := (float64(row)+0.3+0.4*noise.Hash(wrappedColumn, wrappedRow, 2))*cellSize - y
			distance := math.Sqrt(dx*dx + dy*dy)
			if distance < nearest {
				nearest, secondNearest = distance, nearest
				tone = noise.Hash(wrappedColumn, wrappedRow, 3)
			} else {
				secondNearest = min(secondNearest, distance)
			}
		}
		dome := 1 - math.Exp(-(secondNearest-nearest)/3)
		grain := art.SampleGrain(x, y)
		return art.Shade(0x8c8884, (0.4+0.6*dome)*(0.75+0.3*tone+0.1*grain)), 2.2*dome + 0.12*grain
	})
}

// roofSlope describes a position relative to one of the four edges of a hipped roof.
type roofSlope struct {
	edgeDistance float64
	offset       float64 // along the edge
	moonlight    float64 // the slope's brightness; the moon is at the top left
}

// findRoofSlope returns the slope that rises from the edge nearest to (x, y), and the distance to the second nearest
// edge.
func findRoofSlope(x, y float64, size engine.Vec) (nearest roofSlope, secondDistance float64) {
	nearest = roofSlope{y, x, 1.15}
	secondDistance = math.Inf(1)
	for _, slope := range [...]roofSlope{{x, y, 1}, {float64(size[0]) - x, y, 0.72}, {float64(size[1]) - y, x, 0.58}} {
		secondDistance = min(secondDistance, max(slope.edgeDistance, nearest.edgeDistance))
		if slope.edgeDistance < nearest.edgeDistance {
			nearest = slope
		}
	}
	return nearest, secondDistance
}

// newRoofSprite returns a tiled, hipped roof inside a stone parapet.
func newRoofSprite(b *art.Builder, size engine.Vec, rgb uint32) engine.Sprite {
	const parapetWidth = 7
	return b.NewNormalMappedSprite(size, func(x, y float64) (color.NRGBA, float64) {
		slope, secondDistance := findRoofSlope(x, y, size)
		if slope.edgeDistance < parapetWidth {
			joint := min(math.Mod(slope.offset, 15), 1)
			tone := 0.8 + 0.2*noise.Hash(int(slope.offset/15), 0, 4) + 0.1*art.SampleGrain(x, y)
			return art.Shade(0xa8a094, (0.55+0.45*joint)*tone), min(slope.edgeDistance, 4)
		}
		if secondDistance-slope.edgeDistance < 3 { // a ridge
			return art.Shade(rgb, 1.2+0.15*math.Sin(1.1*(x+y))), 4
		}
		row, v := math.Modf((slope.edgeDistance - parapetWidth) / 9)
		column, u := math.Modf(slope.offset/8 + row/2)
		curvature := math.Sin(math.Pi * u)
		tone := 0.78 + 0.35*noise.Hash(int(column), int(row), 5)
		brightness := (0.6 + 0.4*math.Sqrt(curvature)) * (1.1 - 0.45*v) * tone
		parapetShadow := min(0.4+(slope.edgeDistance-parapetWidth)/5, 1)
		return art.Shade(rgb, slope.moonlight*brightness*parapetShadow), 4 + curvature
	})
}

// newGuardSprite returns a guard seen from above, facing right.
func newGuardSprite(b *art.Builder) engine.Sprite {
	return b.NewEllipsoids(56, []art.Ellipsoid{
		{X: -6, Y: 0, RadiusX: 10, RadiusY: 12, Height: 3, RGB: 0xb82820},   // cloak
		{X: 2, Y: -14, RadiusX: 24, RadiusY: 1.1, Height: 1, RGB: 0xb09060}, // spear shaft
		{X: 23, Y: -14, RadiusX: 5, RadiusY: 2.2, Height: 1, RGB: 0xe0e8f0}, // spearhead
		{X: 8, Y: 10, RadiusX: 9, RadiusY: 3, Height: 2, RGB: 0x903028},     // arm
		{X: 0, Y: -10, RadiusX: 6, RadiusY: 5, Height: 4, RGB: 0xb8c0c8},    // left shoulder
		{X: 0, Y: 10, RadiusX: 6, RadiusY: 5, Height: 4, RGB: 0xb8c0c8},     // right shoulder
		{X: 1, Y: 0, RadiusX: 7.5, RadiusY: 7, Height: 6, RGB: 0xd8e0e8},    // helmet
		{X: -1, Y: 0, RadiusX: 8, RadiusY: 1.8, Height: 6, RGB: 0xf04030},   // crest
	})
}

// newThiefSprite returns the thief seen from above, facing right.
func newThiefSprite(b *art.Builder) engine.Sprite {
	return b.NewEllipsoids(40, []art.Ellipsoid{
		{X: -7, Y: 0, RadiusX: 11, RadiusY: 9, Height: 3, RGB: 0x306878},   // cloak
		{X: 6, Y: -8, RadiusX: 6, RadiusY: 2.5, Height: 2, RGB: 0xe0b090},  // left arm
		{X: 6, Y: 8, RadiusX: 6, RadiusY: 2.5, Height: 2, RGB: 0xe0b090},   // right arm
		{X: 0, Y: 0, RadiusX: 6, RadiusY: 12, Height: 4, RGB: 0x3c8494},    // shoulders
		{X: 5, Y: 0, RadiusX: 4, RadiusY: 4, Height: 4, RGB: 0xe8c0a0},     // face
		{X: 0, Y: 0, RadiusX: 7.5, RadiusY: 6.5, Height: 6, RGB: 0x58b0c0}, // hood
	})
}

func newBarrelSprite(b *art.Builder) engine.Sprite {
	return b.NewEllipsoids(28, []art.Ellipsoid{
		{X: 0, Y: 0, RadiusX: 13, RadiusY: 13, Height: 4, RGB: 0x707078}, // hoop
		{X: 0, Y: 0, RadiusX: 11, RadiusY: 11, Height: 1, RGB: 0xa87840}, // lid
		{X: 4, Y: 2, RadiusX: 2, RadiusY: 2, Height: 1, RGB: 0x402818},   // bung
	})
}

func newWellSprite(b *art.Builder) engine.Sprite {
	const stoneCount = 14
	parts := []art.Ellipsoid{{X: 0, Y: 0, RadiusX: 30, RadiusY: 30, Height: 0, RGB: 0x1c3850}} // water
	for i := range stoneCount {
		center := engine.UnitVector(float32(i) * 2 * math.Pi / stoneCount).Mul(28)
		parts = append(parts, art.Ellipsoid{
			X: float64(center[0]), Y: float64(center[1]), RadiusX: 8, RadiusY: 8, Height: 4, RGB: 0xb0a898,
		})
	}
	crossbar := art.Ellipsoid{RadiusX: 36, RadiusY: 3, Height: 2, RGB: 0x986838}
	return b.NewEllipsoids(76, append(parts, crossbar))
}
