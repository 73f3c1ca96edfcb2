package workload

import (
	"cmp"

	"github.com/brume-engine/brume/demo/scene"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/bloom"
	"github.com/brume-engine/brume/engine/fog"
	"github.com/brume-engine/brume/engine/grade"
	"github.com/brume-engine/brume/engine/input"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/engine/terrain"
	"github.com/brume-engine/brume/engine/water"
)

// startFog draws white fog with 20×20 noise cells on the screen.
func startFog(_ *engine.Engine, setup *scene.Setup) (scene.DrawFunc, error) {
	mist := fog.Mist()
	mist.Color = engine.White
	mist.Size = setup.ScreenSize
	return newStaticDrawFunc(mist.Draw), nil
}

// startSprings simulates a body of water with Count springs and one splash per frame, without drawing it.
func startSprings(e *engine.Engine, setup *scene.Setup) (scene.DrawFunc, error) {
	random := newRandom(e)
	settings := water.Pond(engine.Vec{}, 0, 100)
	settings.Width = settings.Spacing * float32(max(cmp.Or(setup.Count, 100_000)-1, 1))
	body := water.New(e, settings)
	return func(*engine.Frame, *input.State) {
		body.Splash((random.Float32()-0.5)*settings.Width, 300)
	}, body.Err()
}

// startWater draws side-view water over the lower half of the screen.
func startWater(e *engine.Engine, setup *scene.Setup) (scene.DrawFunc, error) {
	body := water.New(e, water.Pond(engine.Vec{}, setup.ScreenSize[0], setup.ScreenSize[1]/2))
	return newStaticDrawFunc(body.Draw), nil
}

// startLake draws top-down water over the whole screen.
func startLake(e *engine.Engine, setup *scene.Setup) (scene.DrawFunc, error) {
	lake := water.NewLake(e, solid.Box{Size: setup.ScreenSize})
	return newStaticDrawFunc(lake.Draw), nil
}

// The default size of the terrain, in world units.
const terrainWidth, terrainHeight = 31_500, 22_500

// startTerrain pans over a meadow that fills the view.
func startTerrain(_ *engine.Engine, setup *scene.Setup) (scene.DrawFunc, error) {
	halfExtent := engine.V(terrainWidth/2, terrainHeight/2).Mul(setup.Value32("width") / terrainWidth)
	ground := terrain.Meadow()
	ground.Area = engine.Bounds{Min: halfExtent.Mul(-1), Max: halfExtent}
	return func(f *engine.Frame, _ *input.State) {
		f.Camera.Zoom = setup.Value32("zoom")
		f.Camera.Center = computeOrbit(f, 40, 0)
		ground.Draw(f)
	}, nil
}

// startGrade applies a day cycle at an hour that blends two LUTs.
func startGrade(*engine.Engine, *scene.Setup) (scene.DrawFunc, error) {
	day := grade.Temperate()
	day.Hour = 8
	return newStaticDrawFunc(day.Draw), nil
}

func startBloom(*engine.Engine, *scene.Setup) (scene.DrawFunc, error) {
	return newStaticDrawFunc(bloom.Soft().Draw), nil
}
