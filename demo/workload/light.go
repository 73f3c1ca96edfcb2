package workload

import (
	"cmp"
	"math"

	"github.com/brume-engine/brume/demo/internal/art"
	"github.com/brume-engine/brume/demo/internal/noise"
	"github.com/brume-engine/brume/demo/scene"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/beam"
	"github.com/brume-engine/brume/engine/input"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/solid"
)

// startLights moves point lights of radius 200 in circles, over a floor with 200 boxes that cast shadows.
func startLights(e *engine.Engine, setup *scene.Setup) (scene.DrawFunc, error) {
	random := newRandom(e)
	boxes := addBoxes(e, random, setup.ScreenSize)
	halfExtent := setup.ScreenSize.Mul(0.5).Sub(engine.V(100, 100))
	rgbs := [...]uint32{0xff8040, 0x40ff80, 0x8040ff}
	lamps := make([]light.Point, min(cmp.Or(setup.Count, 64), maxObjectCount))
	for i := range lamps {
		lamps[i] = light.Lamp(noise.RandomOffset(random, halfExtent), 200)
		lamps[i].Color = engine.RGB(rgbs[i%len(rgbs)])
	}
	return func(f *engine.Frame, _ *input.State) {
		engine.Rect{Size: setup.ScreenSize, Color: gray}.Draw(f)
		for _, box := range boxes {
			box.Draw(f)
		}
		light.Ambient{Color: dimAmbient}.Draw(f)
		for i, lamp := range lamps {
			lamp.Position = lamp.Position.Add(computeOrbit(f, 80, 2.4*float64(i)))
			lamp.Draw(f)
		}
	}, nil
}

// startBeams traces Count lasers among Count objects, and queries the hits in each frame. The setting "moving" is the
// number of objects that move. With draw=1, the beams are also drawn.
func startBeams(e *engine.Engine, setup *scene.Setup) (scene.DrawFunc, error) {
	random := newRandom(e)
	tracer := beam.Of(e)
	count := min(cmp.Or(setup.Count, 1000), maxObjectCount)
	worldScale := float32(math.Sqrt(float64(count) / 1000)) // keeps the density constant
	halfExtent := setup.ScreenSize.Mul(worldScale / 2)
	optics := [...]beam.Optic{beam.Mirror(), beam.Glass(), beam.Mirror(), {}, beam.Splitter(), {}}

	objects := make([]*solid.Solid, count)
	centers := make([]engine.Vec, count)
	for i := range count {
		centers[i] = noise.RandomOffset(random, halfExtent)
		angle := 2 * math.Pi * random.Float32()
		var shape solid.Shape = solid.Circle{Center: centers[i], Radius: 5}
		if i%2 == 0 {
			shape = solid.Box{Center: centers[i], Size: engine.V(14, 4), Angle: angle}
		}
		objects[i] = tracer.SetOptic(solid.Of(e).Add(shape), optics[i%len(optics)])

		laser := beam.White(noise.RandomOffset(random, halfExtent), 2*math.Pi*random.Float32())
		laser.Color = art.PastelFromHue(random.Float32()).Lerp(engine.Black, 0.2)
		laser.Power = 0.05
		tracer.Add(laser)
	}
	return func(f *engine.Frame, _ *input.State) {
		for i := range min(int(setup.Value("moving")), count) {
			objects[i].MoveTo(centers[i].Add(computeOrbit(f, 30, 0)))
		}
		tracer.Hits() // forces the trace
		if setup.Value("draw") > 0 {
			f.Camera.Zoom = 1 / worldScale
			tracer.Draw(f)
		}
	}, tracer.Err()
}
