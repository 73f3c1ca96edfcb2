// Package pond shows side-view water at dusk, with rain, and with stones and crates that fall in.
package pond

import (
	"cmp"
	"math/rand/v2"

	"github.com/brume-engine/brume/demo/internal/art"
	"github.com/brume-engine/brume/demo/internal/view"
	"github.com/brume-engine/brume/demo/scene"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/input"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/engine/water"
)

// New returns the scene.
func New() scene.Scene {
	return scene.Scene{
		Name: "pond",
		Help: "click: a stone    right click: a crate",
		Settings: []scene.Setting{
			{Name: "stiffness", Value: 0.015, Min: 0.001, Max: 0.1},
			{Name: "damping", Value: 0.02, Min: 0, Max: 0.2},
			{Name: "spread", Value: 0.05, Min: 0, Max: 0.25},
			{Name: "passes", Value: 8, Min: 0, Max: 16},
			{Name: "spacing", Value: 6, Min: 1, Max: 60},
			{Name: "width", Value: 1280, Min: 200, Max: 1280},
			{Name: "depth", Value: 290, Min: 40, Max: 290},
			{Name: "border", Value: 1.5, Min: 0, Max: 10},
			{Name: "border_hue", Value: 0.08, Min: 0, Max: 1},
			{Name: "tint", Value: 0.42, Min: 0, Max: 1},
			{Name: "contrast", Value: 1.08, Min: 0, Max: 3},
			{Name: "motion", Value: 0.45, Min: 0, Max: 2},
			{Name: "rain", Value: 450, Min: 0, Max: 4000},
		},
		Start: start,
	}
}

const (
	surfaceY     = 70
	maxPropCount = 14
)

// Delays before the next automatic drop, in seconds.
const (
	firstDropDelay  = 0.95
	autoDropDelay   = 2.4
	afterClickDelay = 10
)

var (
	jetty         = solid.Box{Center: engine.V(-480, 14), Size: engine.V(340, 10)}
	lampPositions = [...]engine.Vec{{-305, -74}, {505, -62}}
)

func computeGroundY(x float32) float32 {
	return 20 + 305*art.Smoothstep(x, -610, -250) - 30*art.Smoothstep(x, -120, 60) +
		35*art.Smoothstep(x, 90, 260) - 320*art.Smoothstep(x, 300, 660)
}

type state struct {
	setup           *scene.Setup
	sprites         sprites
	random          *rand.Rand
	water           *water.Body
	rain, raindrops *particles.System // raindrops is one emitter of rain

	props     [maxPropCount]prop // a ring buffer
	dropCount int                // props dropped so far

	elapsedSeconds, nextDropTime float64
}

func start(e *engine.Engine, setup *scene.Setup) (scene.DrawFunc, error) {
	ground := []engine.Vec{{900, 500}, {-900, 500}}
	for x := float32(-900); x <= 900; x += 20 {
		ground = append(ground, engine.V(x, computeGroundY(x)))
	}
	world := solid.Of(e)
	world.Add(solid.Polygon{Points: ground}).SetBlocks(solid.Particles)
	builder := art.NewBuilder(e)
	s := &state{
		setup:        setup,
		sprites:      newSprites(builder),
		random:       rand.New(rand.NewPCG(e.Options().Seed, 5)),
		nextDropTime: firstDropDelay,
	}
	world.Add(jetty).SetBlocks(solid.Particles)

	s.water = water.New(e, s.readWaterSettings())
	rain := particles.Rain()
	rain.Emitters[0].Rate = setup.Value("rain")
	rain.Emitters[1].Count = 2 // droplets per splash
	s.rain = particles.New(e, rain)
	s.raindrops = s.rain.Part("rain")

	for i := range s.props {
		s.props[i].Object = water.NewObject(e, engine.V(0, 2000), engine.Vec{}) // off the screen until dropped
	}
	s.dropProp(engine.V(330, surfaceY-14), crateProp)
	s.dropProp(engine.V(-150, -60), crateProp)
	return s.draw, cmp.Or(builder.Err(), s.water.Err(), s.rain.Err())
}

func (s *state) readWaterSettings() water.Settings {
	setup := s.setup
	settings := water.Pond(engine.V(0, surfaceY), setup.Value32("width"), setup.Value32("depth"))
	settings.Stiffness = setup.Value32("stiffness")
	settings.Damping = setup.Value32("damping")
	settings.Passes = int(setup.Value("passes") + 0.5)
	settings.Spacing = setup.Value32("spacing")
	settings.Motion = setup.Value32("motion")
	settings.Spread = min(setup.Value32("spread"), settings.MostSpread()) // The limit depends on the fields above.
	settings.Contrast = setup.Value32("contrast")
	settings.BorderThickness = setup.Value32("border")
	settings.BorderColor = art.PastelFromHue(setup.Value32("border_hue")).WithAlpha(0.8)
	settings.Tint = engine.RGB(0x10788c).WithAlpha(setup.Value32("tint"))
	settings.Reflection = 0.62
	settings.Murk = 0.5
	return settings
}

func (s *state) activeProps() []prop { return s.props[:min(s.dropCount, maxPropCount)] }

// dropProp releases a prop of random size at position, reusing the oldest one.
func (s *state) dropProp(position engine.Vec, kind propKind) {
	p := &s.props[s.dropCount%maxPropCount]
	s.dropCount++
	size := 22 + 14*s.random.Float32()
	if kind == crateProp {
		size += 24
	}
	*p = prop{Object: p.Object, kind: kind, angularVelocity: 3 * (s.random.Float32() - 0.5)}
	p.Size = engine.V(size, size)
	p.Teleport(position)
}

func (s *state) update(f *engine.Frame, in *input.State) {
	s.water.Set(s.readWaterSettings())
	s.raindrops.SetRate(s.setup.Value("rain"))

	s.elapsedSeconds += f.Step()
	kind := stoneProp
	if in.Pressed(input.MouseLeft) || in.Pressed(input.MouseRight) {
		if in.Pressed(input.MouseRight) {
			kind = crateProp
		}
		s.dropProp(f.Camera.ToWorld(in.Mouse), kind)
		s.nextDropTime = s.elapsedSeconds + afterClickDelay
	} else if s.elapsedSeconds > s.nextDropTime {
		if s.dropCount%5 == 4 {
			kind = crateProp
		}
		s.dropProp(engine.V(-40+300*s.random.Float32(), -260), kind)
		s.nextDropTime = s.elapsedSeconds + autoDropDelay
	}

	const maxTimeStep = 0.05 // keeps the buoyancy stable
	for i := range s.activeProps() {
		s.props[i].integrate(s.water, float32(min(f.Step(), maxTimeStep)))
	}
}

func (s *state) draw(f *engine.Frame, in *input.State) {
	view.FitDesignArea(f)
	s.update(f, in)

	light.Ambient{Color: engine.RGB(0xa8a0c8)}.Draw(f)
	for i, position := range lampPositions {
		torch := light.Torch(position)
		torch.Softness = 0
		torch.Radius = 330
		torch.Intensity = 2.6
		torch.Flicker = 0.12
		torch.Seed = uint32(i)
		torch.Draw(f)
	}

	s.sprites.drawBackground(f, s.elapsedSeconds)
	for _, p := range s.activeProps() {
		p.draw(f, &s.sprites)
	}
	s.water.Draw(f)
	s.sprites.drawForeground(f, s.elapsedSeconds)
	s.rain.Draw(f)
}
