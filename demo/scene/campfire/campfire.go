// Package campfire shows the Fire preset in a forest clearing at night. Dragging moves the fire, and the shadows
// follow.
package campfire

import (
	"cmp"
	"math"

	"github.com/brume-engine/brume/demo/internal/art"
	"github.com/brume-engine/brume/demo/internal/noise"
	"github.com/brume-engine/brume/demo/internal/view"
	"github.com/brume-engine/brume/demo/scene"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/input"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/solid"
)

// New returns the scene.
func New() scene.Scene {
	return scene.Scene{Name: "campfire", Help: "drag: carry the fire", Start: start}
}

// The camera is zoomed in on the hearth, which is at the world origin.
const cameraZoom = 1.7

var cameraCenter = engine.V(0, -110)

type state struct {
	sprites               sprites
	fire                  *particles.System
	farStones, nearStones []engine.Sprite
}

func start(e *engine.Engine, _ *scene.Setup) (scene.DrawFunc, error) {
	builder := art.NewBuilder(e)
	s := &state{sprites: newSprites(builder), fire: particles.New(e, newFireEffect())}
	s.fire.Prewarm(3)
	s.addStoneRing(e)
	return s.draw, cmp.Or(builder.Err(), s.fire.Err())
}

func newFireEffect() particles.Effect {
	effect := particles.Fire()
	smoke, flames := &effect.Emitters[0], &effect.Emitters[1]
	smoke.Rate = 5
	smoke.Size = particles.Range{35, 60}
	flames.Light = 0 // A single point light in draw replaces the particles' lights.
	return effect
}

// addStoneRing arranges stones in an ellipse around the hearth. Only the near half casts shadows.
func (s *state) addStoneRing(e *engine.Engine) {
	const stoneCount = 12
	for i := range stoneCount {
		direction := engine.UnitVector(math.Pi * (1 + 2*(float32(i)+0.5)/stoneCount))
		scale := 0.62 + 0.3*noise.Hash32(i, 0, 3) + 0.12*direction[1]
		stone := s.sprites.stone
		stone.Position = engine.V(60*direction[0], 8+19*direction[1])
		stone.Scale = stone.Scale.Mul(scale)
		stone.FlipX = direction[0] < 0
		if direction[1] <= 0 {
			s.farStones = append(s.farStones, stone)
			continue
		}
		s.nearStones = append(s.nearStones, stone)
		occluder := solid.Circle{Center: stone.Position.Add(direction.Mul(5)), Radius: 7 * scale}
		solid.Of(e).Add(occluder).SetBlocks(solid.Light)
	}
}

func (s *state) draw(f *engine.Frame, in *input.State) {
	view.FitDesignArea(f)
	f.Camera.Center = cameraCenter
	f.Camera.Zoom *= cameraZoom
	if in.Held(input.MouseLeft) {
		s.fire.MoveTo(f.Camera.ToWorld(in.Mouse))
	}

	flameCenter := s.fire.Position().Sub(engine.V(0, 20))
	torch := light.Torch(flameCenter)
	torch.Color = engine.RGB(0xff9c48)
	torch.Radius = 400
	torch.Intensity = 4
	torch.Softness = 6
	torch.Draw(f)
	light.Ambient{Color: engine.RGB(0x485c90)}.Draw(f)

	s.sprites.sky.Draw(f)
	art.DrawSprites(f, s.sprites.land)
	art.DrawSprites(f, s.farStones)
	glow := s.sprites.glow
	glow.Color = engine.RGBA(0xff7020c0)
	glow.Scale = engine.V(3, 3.4)
	glow.At(flameCenter).Draw(f)
	s.fire.Draw(f)
	art.DrawSprites(f, s.sprites.logs)
	art.DrawSprites(f, s.nearStones)
}
