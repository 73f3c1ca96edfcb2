package workload

import (
	"cmp"
	"image"
	"image/color"
	"math"

	"github.com/brume-engine/brume/demo/internal/art"
	"github.com/brume-engine/brume/demo/internal/noise"
	"github.com/brume-engine/brume/demo/scene"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/burn"
	"github.com/brume-engine/brume/engine/input"
)

// The values of the sprites workload's setting "batching".
const (
	batchingNone     = iota // a call to Sprite.Draw for each disc
	batchingBulk            // one call to Sprite.DrawInstances
	batchingRetained        // a SpriteBatch
)

// startSprites draws translucent discs. The CPU moves a fraction of them each frame, which is the setting "moving", and
// those bounce off the screen's edges.
func startSprites(e *engine.Engine, setup *scene.Setup) (scene.DrawFunc, error) {
	const size = 16
	builder := art.NewBuilder(e)
	sprite := builder.NewPixelSprite(size, size, func(x, y int) color.NRGBA {
		alpha := 0.8 * art.Saturate(size/2-art.ComputeRadius(x, y, size))
		return color.NRGBA{uint8(17 * x), uint8(17 * y), 255, uint8(255*alpha + 0.5)}
	})
	sprite.Nearest = true

	batch, err := e.NewSpriteBatch(sprite)
	if err != nil {
		return nil, cmp.Or(builder.Err(), err)
	}

	random := newRandom(e)
	limit := setup.ScreenSize.Sub(engine.V(size, size)).Mul(0.5)
	// One sprite over the limit is enough for the frame to report it.
	discs := make([]engine.SpriteInstance, min(cmp.Or(setup.Count, 50_000), engine.MaxQuads+1))
	velocities := make([]engine.Vec, len(discs))
	for i := range discs {
		discs[i] = engine.InstanceAt(noise.RandomOffset(random, limit))
		velocities[i] = noise.RandomOffset(random, engine.V(100, 100))
	}
	return func(f *engine.Frame, _ *input.State) {
		moving := discs[:int(setup.Value("moving")*float64(len(discs)))]
		moveDiscs(moving, velocities, limit, float32(f.Step()))
		switch int(setup.Value("batching")) {
		case batchingNone:
			disc := sprite
			for i := range discs {
				disc.Position = discs[i].Position
				disc.Draw(f)
			}
		case batchingBulk:
			sprite.DrawInstances(f, discs)
		case batchingRetained:
			batch.Append(discs[batch.Len():]...)
			batch.Set(0, moving...)
			batch.Draw(f)
		}
	}, nil
}

// moveDiscs advances discs by seconds, and reverses their velocities along an axis where they exceed limit.
func moveDiscs(discs []engine.SpriteInstance, velocities []engine.Vec, limit engine.Vec, seconds float32) {
	for i := range discs {
		position, velocity := &discs[i].Position, &velocities[i]
		for axis := range 2 {
			position[axis] += velocity[axis] * seconds
			if position[axis] < -limit[axis] || position[axis] > limit[axis] {
				velocity[axis] = -velocity[axis]
			}
		}
	}
}

// startBurning draws 64-pixel roofs at every stage of burning. With fire=0, it draws them unburned.
func startBurning(e *engine.Engine, setup *scene.Setup) (scene.DrawFunc, error) {
	const size = 32
	builder := art.NewBuilder(e)
	sprite := builder.NewSprite(engine.V(size, size), func(x, y float64) color.NRGBA {
		return art.SampleGableRoof(x*art.RoofWidth/size, y*art.RoofHeight/size, 0xc86440, false)
	})
	sprite.Scale = engine.V(1, 1) // one texel per pixel

	type roof struct {
		sprites []engine.Sprite
		fire    *burn.Fire
		phase   float64
	}
	random := newRandom(e)
	roofs := make([]roof, min(cmp.Or(setup.Count, 1000), maxObjectCount))
	for i := range roofs {
		sprite.Position = noise.RandomOffset(random, setup.ScreenSize.Mul(0.5))
		roofs[i] = roof{sprites: []engine.Sprite{sprite}, fire: burn.New(e), phase: float64(random.Float32())}
	}
	return func(f *engine.Frame, _ *input.State) {
		for _, r := range roofs {
			progress := 0.05 + 0.9*math.Mod(r.phase+f.Time()/10, 1)
			r.fire.SetProgress(float32(setup.Value("fire") * progress))
			r.fire.Draw(f, r.sprites...)
		}
	}, builder.Err()
}

// startTiles pans over a square layer of about Count 16-pixel tiles.
func startTiles(e *engine.Engine, setup *scene.Setup) (scene.DrawFunc, error) {
	const tileSize = 16
	sheet, err := e.NewImage(art.GenerateImage(4*tileSize, 4*tileSize, func(x, y int) color.NRGBA {
		return color.NRGBA{uint8(4 * x), uint8(4 * y), 128, 255}
	}))
	if err != nil {
		return nil, err
	}
	side := int(math.Sqrt(float64(cmp.Or(setup.Count, 1_000_000))))
	layer, err := e.NewTileLayer(engine.TileSheet{Image: sheet, TileSize: image.Pt(tileSize, tileSize)}, side, side)
	if err != nil {
		return nil, err
	}
	for i := range side * side {
		layer.Set(i%side, i/side, engine.Tile(1+i*7%16))
	}
	layer.Position = engine.V(-tileSize/2, -tileSize/2).Mul(float32(side))
	layer.Nearest = true
	return func(f *engine.Frame, _ *input.State) {
		f.Camera.Center = computeOrbit(f, 40, 0)
		layer.Draw(f)
	}, nil
}
