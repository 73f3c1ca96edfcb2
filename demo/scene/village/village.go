// Package village shows a large top-down map with procedural terrain, lakes and a day-night color grade. A fire
// spreads from house to house.
package village

import (
	"cmp"
	"math"

	"github.com/brume-engine/brume/demo/internal/art"
	"github.com/brume-engine/brume/demo/scene"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/grade"
	"github.com/brume-engine/brume/engine/input"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/terrain"
)

// New returns the scene.
func New() scene.Scene {
	return scene.Scene{
		Name: "village",
		Help: "drag, scroll; click: light or douse",
		Settings: []scene.Setting{
			{Name: "hour", Value: 17.6, Min: 0, Max: 24},
			{Name: "pace", Value: 0.15, Min: 0, Max: 3},
			{Name: "zoom", Value: defaultZoom, Min: 0.004, Max: 4},
			{Name: "snow", Value: 0, Min: 0, Max: 1},
			{Name: "spread", Value: 1, Min: 0, Max: 4},
		},
		Start: start,
	}
}

const (
	// rebuildDelaySeconds is the time from the end of the last fire until the houses are restored.
	rebuildDelaySeconds = 8
	// cullMargin, in world units, keeps objects whose center is just outside the view.
	cullMargin = 260
)

// Layer depths.
const (
	groundZ = iota
	treeZ
	fireZ // above the trees, so that smoke drifts over them
	gradeZ
)

type state struct {
	setup   *scene.Setup
	sprites sprites
	level   *level
	camera  cameraController
	ground  terrain.Ground
	day     grade.Day

	lastHourSetting  float64 // detects a change of the slider
	secondsSinceFire float64
}

func start(e *engine.Engine, setup *scene.Setup) (scene.DrawFunc, error) {
	builder := art.NewBuilder(e)
	s := &state{
		setup:           setup,
		sprites:         newSprites(builder),
		ground:          terrain.Meadow(),
		day:             grade.Temperate(),
		lastHourSetting: -1,
	}
	s.ground.Area = levelBounds
	s.level = generateLevel(e, &s.sprites)
	for i, progress := range [...]float32{0.55, 0.28, 0.06} {
		s.level.houses[i].isBurning = true
		s.level.houses[i].burnProgress = progress
	}
	s.camera = newCameraController(setup.Value("zoom"), s.level.houses[2].position)
	return s.draw, cmp.Or(builder.Err(), s.level.lakes[0].Err())
}

// updateFires advances and spreads the fires by dt seconds. After the last one, it restores the houses and ignites
// the first.
func (s *state) updateFires(dt float64) {
	s.secondsSinceFire += dt
	houses := s.level.houses
	for i := range houses {
		h := &houses[i]
		if h.isBurning && h.burnProgress < 1 {
			s.secondsSinceFire = 0
			h.burnProgress = min(h.burnProgress+float32(dt/burnSeconds), 1)
			h.heatNeighbors(float32(dt * s.setup.Value("spread")))
		}
		h.updateFlame(float32(dt))
	}
	if s.secondsSinceFire > rebuildDelaySeconds {
		for i := range houses {
			houses[i].reset()
		}
		houses[0].isBurning = true
	}
}

func (s *state) update(f *engine.Frame, in *input.State) {
	if position, ok := s.camera.update(f, in, s.setup.Value("zoom")); ok {
		for i := range s.level.houses {
			if h := &s.level.houses[i]; h.mainRoof().Covers(position) {
				h.toggleFire()
			}
		}
	}
	s.updateFires(f.Step())

	if hour := s.setup.Value("hour"); hour != s.lastHourSetting {
		s.lastHourSetting = hour
		s.day.Hour = hour
	}
	s.day.Hour = math.Mod(s.day.Hour+s.setup.Value("pace")*f.Step(), 24)
	s.ground.Snow = s.setup.Value32("snow")
}

func (s *state) draw(f *engine.Frame, in *input.State) {
	s.update(f, in)
	hour := float32(s.day.Hour)
	darkness := 1 - art.Smoothstep(hour, 4.5, 7) + art.Smoothstep(hour, 18, 21) // 0 by day, 1 at night
	visible := f.Camera.Bounds().Grown(cullMargin)
	f.Background = engine.RGB(0x0c1014)
	light.Ambient{Color: engine.White.WithAlpha(1 - 0.72*darkness)}.Draw(f)

	s.ground.Draw(f)
	drawVisible(f, visible, s.level.roads, 1-0.6*s.ground.Snow)
	for _, lake := range s.level.lakes {
		lake.Draw(f)
	}
	drawVisible(f, visible, s.level.treeShadows, 1-0.5*darkness)
	for i := range s.level.houses {
		if h := &s.level.houses[i]; visible.Overlaps(engine.BoundsOf(h.position)) {
			h.draw(f, &s.sprites, s.ground.Snow)
		}
	}

	f.Layer.Z = treeZ
	drawVisible(f, visible, s.level.trees, 1)
	drawVisible(f, visible, s.level.treeSnow, art.Smoothstep(s.ground.Snow, 0.2, 0.9))
	s.drawLamps(f, visible, darkness)

	f.Layer.Z = gradeZ
	s.day.LampLight = 4 - 3.1*darkness // By day, only a large fire is bright enough to count as lamplight.
	s.day.Draw(f)
}

// drawVisible draws the sprites whose position is inside visible, with the given opacity.
func drawVisible(f *engine.Frame, visible engine.Bounds, sprites []engine.Sprite, alpha float32) {
	if alpha <= 0 {
		return
	}
	for i := range sprites {
		sprite := &sprites[i]
		if visible.Overlaps(engine.Bounds{Min: sprite.Position, Max: sprite.Position}) {
			sprite.Color.A = alpha
			sprite.Draw(f)
		}
	}
}

func (s *state) drawLamps(f *engine.Frame, visible engine.Bounds, darkness float32) {
	glow := s.sprites.glow
	glow.Color = engine.Color{R: 1.5, G: 1.1, B: 0.6, A: darkness}
	glow.Scale = engine.V(1.2, 1.2)
	for i, position := range s.level.lamps {
		if !visible.Overlaps(engine.BoundsOf(position)) {
			continue
		}
		s.sprites.lamp.At(position).Draw(f)
		if darkness > 0 {
			torch := light.Torch(position)
			torch.Color = engine.RGB(0xffb890)
			torch.Radius = 270
			torch.Intensity = 2.4 * darkness
			torch.Softness = 0
			torch.Flicker = 0.1
			torch.Depth = 60
			torch.Seed = uint32(i)
			torch.Draw(f)
			glow.At(position).Draw(f)
		}
	}
}
