// Package lantern is a top-down stealth scene. Guards carry lanterns that clear the fog, and the player is a thief
// who is hidden only where fog remains.
package lantern

import (
	"cmp"
	"math"

	"github.com/brume-engine/brume/demo/internal/art"
	"github.com/brume-engine/brume/demo/internal/view"
	"github.com/brume-engine/brume/demo/internal/walker"
	"github.com/brume-engine/brume/demo/scene"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/fog"
	"github.com/brume-engine/brume/engine/input"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/particles"
)

// New returns the scene.
func New() scene.Scene {
	return scene.Scene{
		Name: "lantern",
		Help: "arrows or WASD: move",
		Settings: []scene.Setting{
			{Name: "fog", Value: 1.4, Min: 0, Max: 2.5},
			{Name: "wind", Value: 14, Min: -80, Max: 80},
			{Name: "radius", Value: 190, Min: 40, Max: 400},
			{Name: "fade", Value: 2.5, Min: 0, Max: 10},
			{Name: "softness", Value: 5, Min: 0, Max: 20},
			{Name: "moon", Value: 0.3, Min: 0, Max: 1},
		},
		Start: start,
	}
}

type guard struct {
	*walker.Walker
	lantern *fog.Lantern
}

func newGuard(e *engine.Engine, route []engine.Vec) guard {
	g := guard{Walker: walker.New(46, route)}
	g.lantern = fog.NewLantern(e, g.computeHandPosition(), 0)
	g.lantern.Strength = 0.92
	g.lantern.Softness = 0.7
	return g
}

// computeHandPosition returns the position of the lantern, which swings as the guard walks.
func (g guard) computeHandPosition() engine.Vec {
	offset := engine.V(18+2*float32(math.Sin(g.Distance/9)), 11)
	return g.Position.Add(engine.Rotate(offset, g.Angle))
}

type state struct {
	setup                    *scene.Setup
	town                     *town
	guards                   []guard
	thief                    *walker.Walker
	guardSprite, thiefSprite engine.Sprite
	smoke                    *particles.System
	mist                     fog.Fog
}

func start(e *engine.Engine, setup *scene.Setup) (scene.DrawFunc, error) {
	builder := art.NewBuilder(e)
	s := &state{
		setup:       setup,
		town:        newTown(e, builder),
		guardSprite: newGuardSprite(builder),
		thiefSprite: newThiefSprite(builder),
		smoke:       particles.New(e, newSmokeEffect()),
		mist:        newMist(),
		thief:       walker.New(58, thiefRoute),
	}
	for _, route := range guardRoutes {
		s.guards = append(s.guards, newGuard(e, route))
	}
	return s.draw, cmp.Or(builder.Err(), s.smoke.Err())
}

func newMist() fog.Fog {
	mist := fog.Mist()
	mist.Color = engine.RGB(0xe0e8f4)
	mist.Gaps = 0.2
	mist.ScaleA, mist.ScaleB = 8, 11
	mist.Speed = 0.25
	return mist
}

// newSmokeEffect returns smoke that rises from the drains and drifts along the alleys.
func newSmokeEffect() (effect particles.Effect) {
	for _, position := range drains {
		effect.Emitters = append(effect.Emitters, particles.Emitter{
			Position: position, Rate: 7, Life: particles.Range{4, 6}, Prewarm: 6,
			Speed: particles.Range{5, 25}, Spread: 2 * math.Pi,
			Gravity: engine.V(16, -4), Drag: 0.8, Turbulence: 34, EddySize: 45, EddyRate: 0.15,
			Size: particles.Range{40, 70}, SizeCurve: engine.Evenly[float32](0.4, 1.1, 1.6),
			Form: particles.Glow, Intensity: particles.Exactly(1),
			Color: engine.Evenly(
				engine.RGBA(0xe0e4f000), engine.RGBA(0xe0e4f060), engine.RGBA(0xd0d8e830), engine.RGBA(0xd0d8e800)),
			Blend: particles.Alpha, Lit: true, Clearable: true,
		})
	}
	return effect
}

func (s *state) draw(f *engine.Frame, in *input.State) {
	view.FitHeight(f, view.Height)
	lanterns := fog.LanternsOf(f.Engine())
	lanterns.Fade = s.setup.Value("fade")
	s.thief.FollowInput(f, in, 11)
	for _, g := range s.guards {
		g.Patrol(f)
		g.lantern.Radius = s.setup.Value32("radius")
		g.lantern.MoveTo(g.computeHandPosition())
	}
	s.drawLights(f)

	s.town.drawGround(f)
	for _, g := range s.guards {
		drawCharacter(f, s.guardSprite, g.Walker)
	}
	s.mist.Density = s.setup.Value32("fog")
	s.mist.Offset[0] += float32(s.setup.Value("wind") * f.Step())
	s.mist.Draw(f)
	s.smoke.Draw(f)

	// The props, the roofs and the player are drawn over the fog.
	art.DrawSprites(f, s.town.props)
	art.DrawSprites(f, s.town.roofs)
	drawCharacter(f, s.thiefSprite, s.thief)
	for _, g := range s.guards {
		art.DrawHalo(f, g.computeHandPosition(), 4, engine.Color{R: 1.6, G: 1.25, B: 0.7})
	}
	drawStealthStatus(f, s.thief.Position, lanterns.Hidden(s.thief.Position))
}

func drawCharacter(f *engine.Frame, sprite engine.Sprite, character *walker.Walker) {
	sprite.Position = character.Position
	sprite.Angle = character.Angle + 0.1*float32(math.Sin(character.Distance/6))
	sprite.Draw(f)
}

func (s *state) drawLights(f *engine.Frame) {
	light.Ambient{Color: engine.RGB(0x6c84c4).WithAlpha(s.setup.Value32("moon"))}.Draw(f)
	for i, g := range s.guards {
		torch := light.Torch(g.computeHandPosition())
		torch.Color = engine.RGB(0xffa850)
		torch.Intensity = 2.6
		torch.Radius = 1.8 * g.lantern.Radius
		torch.Softness = s.setup.Value32("softness")
		torch.Burn = 0.25
		torch.Depth = 26
		torch.Height = 60
		torch.Seed = uint32(i)
		torch.Draw(f)
	}
	for _, door := range openDoors {
		spot := light.Spot{
			Source:    light.Lamp(door.position, 230).Source,
			Position:  door.position,
			Direction: door.direction,
			Spread:    1.3,
			Feather:   0.6,
		}
		spot.Color = engine.RGB(door.lightRGB)
		spot.Intensity = 1.1
		spot.Draw(f)
	}
}

func drawStealthStatus(f *engine.Frame, position engine.Vec, isHidden bool) {
	label, rgb := "seen!", uint32(0xff5040)
	if isHidden {
		label, rgb = "hidden", 0x80e8f0
	}
	paint := art.NewEmissivePaint(engine.RGB(rgb))
	engine.Circle{Center: position, Radius: 22, Stroke: 1.5, Paint: paint}.Draw(f)
	labelPosition := position.Sub(engine.V(0, 26))
	engine.Text{Text: label, Size: 16, Position: labelPosition, Origin: engine.V(0.5, 1), Paint: paint}.Draw(f)
}
