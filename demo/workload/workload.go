// Package workload defines the benchmark workloads of the brume command. Each isolates one feature, and most scale
// with [scene.Setup.Count].
//
// docs/performance.md lists their results, and bench/peers reimplements some of them in other engines. A change to a
// workload's content invalidates both.
package workload

import (
	"math"
	"math/rand/v2"

	"github.com/brume-engine/brume/demo/internal/noise"
	"github.com/brume-engine/brume/demo/scene"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/input"
	"github.com/brume-engine/brume/engine/solid"
)

// All returns the workloads.
func All() []scene.Scene {
	return []scene.Scene{
		{Name: "sparks", Counts: []int{10_000, 100_000, 1_000_000}, Start: startSparks, Settings: []scene.Setting{
			{Name: "size", Value: 2, Max: 1000},
			{Name: "area", Value: 1, Max: 1},
			{Name: "zoom", Value: 1, Min: 0.01, Max: 100},
			{Name: "turn", Max: 360},
			{Name: "lit", Max: 1},
			{Name: "clearable", Max: 1},
			{Name: "end_size", Max: 1000},
			{Name: "color_jitter", Max: 1},
			{Name: "orbit", Max: 1000},
		}},
		{Name: "dust", Counts: []int{100_000, 1_000_000}, Start: startDust},
		{Name: "streaks", Counts: []int{30_000, 300_000}, Start: startStreaks},
		{Name: "flares", Counts: []int{30_000, 300_000}, Start: startFlares},
		{Name: "smoke", Counts: []int{2_000, 20_000}, Start: startSmoke},
		{Name: "emitters", Counts: []int{100, 1000}, Start: startEmitters},
		{Name: "collisions", Counts: []int{100_000, 1_000_000}, Start: startCollisions},
		{Name: "glow", Counts: []int{1000, 100_000}, Start: startGlow},
		{Name: "bodies", Counts: []int{1000, 4000}, Start: startBodies},
		{Name: "sprites", Counts: []int{10_000, 50_000}, Start: startSprites, Settings: []scene.Setting{
			{Name: "batching", Max: batchingRetained},
			{Name: "moving", Value: 1, Max: 1},
		}},
		{Name: "fog", Start: startFog},
		{Name: "lights", Counts: []int{16, 64}, Start: startLights},
		{Name: "beams", Counts: []int{1000}, Start: startBeams, Settings: []scene.Setting{
			{Name: "moving", Value: 1, Max: 1e6},
			{Name: "draw", Max: 1},
		}},
		{Name: "burning", Counts: []int{1000}, Start: startBurning, Settings: []scene.Setting{
			{Name: "fire", Value: 1, Max: 1},
		}},
		{Name: "springs", Counts: []int{100_000}, Start: startSprings},
		{Name: "water", Start: startWater},
		{Name: "lake", Start: startLake},
		{Name: "terrain", Start: startTerrain, Settings: []scene.Setting{
			{Name: "zoom", Value: 1, Min: 1e-4, Max: 100},
			{Name: "width", Value: terrainWidth, Min: 100, Max: 1e9},
		}},
		{Name: "grade", Start: startGrade},
		{Name: "lanterns", Counts: []int{16, 160}, Start: startLanterns},
		{Name: "war", Counts: []int{16, 160}, Start: startFogOfWar},
		{Name: "stains", Counts: []int{100, 1000}, Start: startStains},
		{Name: "tiles", Counts: []int{10_000, 1_000_000}, Start: startTiles},
		{Name: "text", Counts: []int{100, 1000}, Start: startText},
		{Name: "bloom", Start: startBloom},
		{Name: "digging", Counts: []int{0, 100}, Start: startDigging},
		{Name: "empty", Start: startEmpty},
	}
}

// maxObjectCount limits the workloads that create a Go object for each unit of Count.
const maxObjectCount = 100_000

var (
	gray       = engine.Color{R: 0.5, G: 0.5, B: 0.5, A: 1}
	dimAmbient = engine.Color{R: 0.1, G: 0.1, B: 0.1, A: 1}
)

// startEmpty measures the fixed cost of a frame.
func startEmpty(*engine.Engine, *scene.Setup) (scene.DrawFunc, error) {
	return func(*engine.Frame, *input.State) {}, nil
}

// newStaticDrawFunc returns a DrawFunc that only calls draw, over a gray background.
func newStaticDrawFunc(draw func(*engine.Frame)) scene.DrawFunc {
	return func(f *engine.Frame, _ *input.State) {
		f.Background = gray
		draw(f)
	}
}

func newRandom(e *engine.Engine) *rand.Rand { return rand.New(rand.NewPCG(e.Options().Seed, 0)) }

// computeOrbit returns a point that circles the origin at one radian per second. phase is in radians.
func computeOrbit(f *engine.Frame, radius float32, phase float64) engine.Vec {
	return engine.UnitVector(float32(phase + math.Mod(f.Time(), 2*math.Pi))).Mul(radius)
}

// addBoxes adds 200 solid boxes on a jittered grid that covers the screen, and returns a rectangle to draw for each.
func addBoxes(e *engine.Engine, random *rand.Rand, screenSize engine.Vec) (boxes []engine.Rect) {
	const columnCount, rowCount = 20, 10
	for i := range columnCount * rowCount {
		x := ((float32(i%columnCount)+0.5)/columnCount - 0.5) * screenSize[0]
		y := ((float32(i/columnCount)+0.5)/rowCount - 0.5) * screenSize[1]
		center := engine.V(x, y).Add(noise.RandomOffset(random, engine.V(16, 16)))
		box := engine.Rect{Center: center, Size: engine.V(24, 24), Color: engine.White}
		solid.Of(e).Add(solid.Box{Center: box.Center, Size: box.Size})
		boxes = append(boxes, box)
	}
	return boxes
}
