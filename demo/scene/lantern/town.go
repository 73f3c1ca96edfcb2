package lantern

import (
	"math"

	"github.com/brume-engine/brume/demo/internal/art"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/solid"
)

// The level's layout, in world units.
var (
	// The outer houses extend past the edges of the screen.
	houses = [...]struct{ left, top, right, bottom float32 }{
		{-780, -440, -470, -250}, {-370, -440, -60, -270}, {60, -440, 400, -290}, {500, -440, 780, -170},
		{-520, -140, -310, 40}, {-780, -160, -620, 130}, {-210, -170, -90, -70},
		{190, -190, 400, -60}, {300, 40, 520, 190}, {620, -70, 780, 230},
		{-780, 230, -480, 440}, {-380, 150, -130, 280}, {-20, 230, 200, 440}, {300, 290, 780, 440},
	}
	crates = [...]struct{ x, y, angle float32 }{
		{-70, -52, 0.2}, {165, -40, -0.3}, {262, 160, 0.1}, {-285, 20, 0.5}, {560, -145, 0}, {-420, 250, -0.2},
	}
	barrels   = [...]engine.Vec{{-112, 168}, {-108, 198}, {130, 212}, {418, -80}, {-225, -150}, {-600, 112}}
	drains    = [...]engine.Vec{{-170, 70}, {250, -5}, {-420, -200}}
	openDoors = [...]struct {
		position  engine.Vec
		direction float32
		lightRGB  uint32
	}{
		{engine.V(-130, 240), 0, 0x60e0c0},
		{engine.V(-60, -320), 0.35, 0xff6070},
		{engine.V(300, 110), math.Pi, 0xffd890},
	}

	thiefRoute = []engine.Vec{
		{-250, 70}, {-258, -110}, {-262, -215}, {0, -220}, {120, -100}, {120, -5}, {235, 0}, {215, 120}, {-60, 130},
	}
	guardRoutes = [...][]engine.Vec{
		{{-70, 20}, {-10, 125}, {130, 130}, {135, 10}, {0, -25}},
		{
			{575, -10}, {455, -10}, {450, -240}, {100, -240}, {450, -240},
			{455, -10}, {575, -10}, {570, 240}, {245, 240}, {570, 240},
		},
		{{-570, -60}, {-570, -195}, {-262, -205}, {-250, 95}, {-565, 85}},
	}
)

// town holds the static sprites.
type town struct {
	paving       engine.Sprite
	props, roofs []engine.Sprite
}

// newTown creates the static sprites and their solids.
func newTown(e *engine.Engine, b *art.Builder) *town {
	world := solid.Of(e)
	t := &town{paving: newPavingSprite(b)}
	roofRGBs := [...]uint32{0xc87858, 0x8898b0, 0xb86850}
	for i, house := range houses {
		center := engine.V(house.left+house.right, house.top+house.bottom).Mul(0.5)
		size := engine.V(house.right-house.left, house.bottom-house.top)
		world.Add(solid.Box{Center: center, Size: size})
		t.roofs = append(t.roofs, *newRoofSprite(b, size, roofRGBs[i%len(roofRGBs)]).At(center))
	}

	// The boundary keeps the player on the screen, and casts no shadow.
	corners := [...]engine.Vec{{-640, -360}, {640, -360}, {640, 360}, {-640, 360}}
	for i, corner := range corners {
		world.Add(solid.Segment{From: corner, To: corners[(i+1)%len(corners)]}).SetBlocks(solid.Particles)
	}

	crate := b.NewCrate()
	for _, pose := range crates {
		crate.Position = engine.V(pose.x, pose.y)
		crate.Angle = pose.angle
		world.Add(solid.Box{Center: crate.Position, Size: engine.V(art.CrateSize, art.CrateSize), Angle: crate.Angle})
		t.props = append(t.props, crate)
	}
	barrel := newBarrelSprite(b)
	for _, position := range barrels {
		world.Add(solid.Circle{Center: position, Radius: 13})
		t.props = append(t.props, *barrel.At(position))
	}
	wellPosition := engine.V(50, 50)
	world.Add(solid.Circle{Center: wellPosition, Radius: 34})
	t.props = append(t.props, *newWellSprite(b).At(wellPosition))
	return t
}

// drawGround tiles the view with the paving sprite.
func (t *town) drawGround(f *engine.Frame) {
	bounds := f.Camera.Bounds().Grown(pavingSize / 2)
	for y := int(bounds.Min[1] / pavingSize); y <= int(bounds.Max[1]/pavingSize); y++ {
		for x := int(bounds.Min[0] / pavingSize); x <= int(bounds.Max[0]/pavingSize); x++ {
			t.paving.At(engine.V(float32(x), float32(y)).Mul(pavingSize)).Draw(f)
		}
	}
}
