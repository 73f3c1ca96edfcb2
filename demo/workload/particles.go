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
	"github.com/brume-engine/brume/engine/fog"
	"github.com/brume-engine/brume/engine/input"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/solid"
)

// newSparkEmitter returns a prewarmed emitter of liveCount additive 2-pixel particles that spawn in a box.
func newSparkEmitter(liveCount int, boxSize engine.Vec) particles.Emitter {
	const lifetime = 2
	return particles.Emitter{
		Rate: float64(liveCount) / lifetime, Life: particles.Exactly(lifetime), Prewarm: lifetime,
		Shape: particles.Box, Extent: boxSize,
		Speed: particles.Range{20, 60}, Spread: 2 * math.Pi, Gravity: engine.V(0, 30),
		Size: particles.Exactly(2), Intensity: particles.Exactly(1),
		Color: engine.Evenly(engine.Color{R: 1, G: 0.6, B: 0.2, A: 0.5}, engine.Color{R: 1, G: 0.1}),
	}
}

func newBouncingSparkEmitter(liveCount int, boxSize engine.Vec) particles.Emitter {
	emitter := newSparkEmitter(liveCount, boxSize)
	emitter.Collision = particles.Bounce
	emitter.Bounce = 0.5
	emitter.Friction = 0.1
	return emitter
}

func newSystem(e *engine.Engine, emitter particles.Emitter) *particles.System {
	return particles.New(e, particles.Effect{Emitters: []particles.Emitter{emitter}})
}

// startSingleEmitter starts a workload that draws only emitter.
func startSingleEmitter(e *engine.Engine, emitter particles.Emitter) (scene.DrawFunc, error) {
	system := newSystem(e, emitter)
	return func(f *engine.Frame, _ *input.State) { system.Draw(f) }, system.Err()
}

// startSparks fills the screen with sparks. Its settings select cases that the fast paths are not tuned for.
func startSparks(e *engine.Engine, setup *scene.Setup) (scene.DrawFunc, error) {
	emitter := newSparkEmitter(cmp.Or(setup.Count, 1_000_000), setup.ScreenSize.Mul(setup.Value32("area")))
	emitter.Size = particles.Exactly(setup.Value32("size"))
	emitter.Lit = setup.Value("lit") != 0
	emitter.Clearable = setup.Value("clearable") != 0
	if endSize := setup.Value32("end_size"); endSize != 0 {
		emitter.EndSize = new(particles.Exactly(endSize))
	}
	jitter := setup.Value32("color_jitter")
	emitter.ColorJitter = particles.Jitter{jitter, jitter, jitter}
	if radius := setup.Value32("orbit"); radius != 0 {
		emitter.OrbitRadius = particles.Exactly(radius)
		emitter.OrbitAngle = particles.Range{0, 2 * math.Pi}
		emitter.OrbitSpeed = particles.Exactly(3)
	}
	if emitter.Clearable {
		fog.NewLantern(e, engine.Vec{}, 200)
	}
	system := newSystem(e, emitter)
	return func(f *engine.Frame, _ *input.State) {
		f.Camera.Zoom = setup.Value32("zoom")
		f.Camera.Angle = float32(setup.Value("turn") * math.Pi / 180)
		if emitter.Lit {
			light.Ambient{Color: gray}.Draw(f)
			light.Lamp(engine.Vec{}, 200).Draw(f)
		}
		system.Draw(f)
	}, system.Err()
}

// startDust fills the screen with alpha-blended sparks.
func startDust(e *engine.Engine, setup *scene.Setup) (scene.DrawFunc, error) {
	emitter := newSparkEmitter(cmp.Or(setup.Count, 1_000_000), setup.ScreenSize)
	emitter.Blend = particles.Alpha
	return startSingleEmitter(e, emitter)
}

// startStreaks fills the screen with sparks of about 8×1 pixels that point along their velocity.
func startStreaks(e *engine.Engine, setup *scene.Setup) (scene.DrawFunc, error) {
	emitter := newSparkEmitter(cmp.Or(setup.Count, 300_000), setup.ScreenSize)
	emitter.Size = particles.Exactly(1)
	emitter.Stretch = 0.15
	return startSingleEmitter(e, emitter)
}

// startFlares fills the screen with textured sparks that shrink from 8 pixels to 4.
func startFlares(e *engine.Engine, setup *scene.Setup) (scene.DrawFunc, error) {
	emitter := newSparkEmitter(cmp.Or(setup.Count, 300_000), setup.ScreenSize)
	emitter.Size = particles.Exactly(8)
	emitter.EndSize = new(particles.Exactly(4))
	emitter.Texture = generateCone(8)
	return startSingleEmitter(e, emitter)
}

// generateCone returns a white square image whose alpha falls linearly from its center to its inscribed circle.
func generateCone(size int) image.Image {
	return art.GenerateImage(size, size, func(x, y int) color.NRGBA {
		alpha := max(1-art.ComputeRadius(x, y, size)/(float64(size)/2), 0)
		return color.NRGBA{255, 255, 255, uint8(math.Round(255 * alpha))}
	})
}

// startSmoke fills the screen with rotating, textured, alpha-blended particles.
func startSmoke(e *engine.Engine, setup *scene.Setup) (scene.DrawFunc, error) {
	const size = 32
	lightGray := engine.Color{R: 0.7, G: 0.7, B: 0.7}
	emitter := newSparkEmitter(cmp.Or(setup.Count, 20_000), setup.ScreenSize)
	emitter.Size = particles.Exactly(size)
	emitter.Texture = generateCone(size)
	emitter.Blend = particles.Alpha
	emitter.Angle = particles.Range{0, 2 * math.Pi}
	emitter.Spin = particles.Exactly(1)
	emitter.Color = engine.Evenly(lightGray.WithAlpha(0.3), lightGray)
	return startSingleEmitter(e, emitter)
}

// startEmitters scatters Count systems of 100 sparks each over the screen.
func startEmitters(e *engine.Engine, setup *scene.Setup) (scene.DrawFunc, error) {
	random := newRandom(e)
	emitter := newSparkEmitter(100, engine.Vec{})
	var systems []*particles.System
	for range cmp.Or(setup.Count, 1000) {
		system := newSystem(e, emitter)
		if err := system.Err(); err != nil {
			return nil, err
		}
		system.Teleport(noise.RandomOffset(random, setup.ScreenSize.Mul(0.5)))
		systems = append(systems, system)
	}
	return func(f *engine.Frame, _ *input.State) {
		for _, system := range systems {
			system.Draw(f)
		}
	}, nil
}

// startCollisions bounces sparks off 200 boxes, which are not drawn.
func startCollisions(e *engine.Engine, setup *scene.Setup) (scene.DrawFunc, error) {
	addBoxes(e, newRandom(e), setup.ScreenSize)
	return startSingleEmitter(e, newBouncingSparkEmitter(cmp.Or(setup.Count, 1_000_000), setup.ScreenSize))
}

// startGlow illuminates a floor with 200 boxes, by sparks in the center of the screen. The total light is the same at
// any count.
func startGlow(e *engine.Engine, setup *scene.Setup) (scene.DrawFunc, error) {
	count := cmp.Or(setup.Count, 100_000)
	intensity := min(1e4/float32(count), 1)
	emitter := newSparkEmitter(count, engine.V(200, 100))
	emitter.Intensity = particles.Exactly(intensity)
	emitter.Light = 12 / (intensity * float32(count))
	emitter.LightRadius = 300
	system := newSystem(e, emitter)
	addBoxes(e, newRandom(e), setup.ScreenSize)
	return func(f *engine.Frame, _ *input.State) {
		light.Ambient{}.Draw(f)
		engine.Rect{Size: setup.ScreenSize, Color: gray}.Draw(f)
		system.Draw(f)
	}, system.Err()
}

// startBodies simulates liquid particles of radius 2 in a basin 400 units wide. Above 4,000 particles, the basin
// widens and the camera zooms out.
func startBodies(e *engine.Engine, setup *scene.Setup) (scene.DrawFunc, error) {
	const floorY, wallThickness, wallHeight = 320, 40, 720
	count := min(cmp.Or(setup.Count, 4000), particles.MaxLiquid/2)
	halfWidth := max(200, float32(count)/20)

	effect := particles.Water()
	emitter := &effect.Emitters[0]
	emitter.Rate = 0
	emitter.Pool = count
	emitter.Gravity = engine.V(0, 300)
	emitter.Friction = 0
	emitter.Kind = ""
	system := particles.New(e, effect)

	// The liquid starts above the floor, so that it is still moving during the measurement.
	area := engine.Bounds{
		Min: engine.V(8-halfWidth, floorY-40-9*float32(count)/halfWidth),
		Max: engine.V(halfWidth-8, floorY-20),
	}
	packed := particles.Pack(area, emitter.Size[0])
	system.Insert(packed[:min(count, len(packed))]...)

	var walls []*solid.Solid
	for _, box := range []solid.Box{
		{Center: engine.V(-halfWidth-wallThickness/2, 0), Size: engine.V(wallThickness, wallHeight)},
		{Center: engine.V(halfWidth+wallThickness/2, 0), Size: engine.V(wallThickness, wallHeight)},
		{Center: engine.V(0, floorY+wallThickness/2), Size: engine.V(2*halfWidth, wallThickness)},
	} {
		walls = append(walls, solid.Of(e).Add(box))
	}
	return func(f *engine.Frame, _ *input.State) {
		f.Camera.Zoom = min(setup.ScreenSize[0]/(2*halfWidth+2*wallThickness), 1)
		for _, wall := range walls {
			wall.Draw(f, engine.Paint{Color: engine.RGB(0x404040)})
		}
		system.Draw(f)
	}, system.Err()
}
