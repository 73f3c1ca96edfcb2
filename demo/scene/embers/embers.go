// Package embers shows a swarm of a million one-pixel particles that follows the mouse, or a figure-eight path when
// the mouse is outside the window. A click emits a ring.
package embers

import (
	"cmp"
	"math"

	"github.com/brume-engine/brume/demo/internal/view"
	"github.com/brume-engine/brume/demo/scene"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/input"
	"github.com/brume-engine/brume/engine/particles"
)

// New returns the scene.
func New() scene.Scene {
	return scene.Scene{
		Name:   "embers",
		Help:   "move the mouse, and click",
		Counts: []int{1_000_000},
		Settings: []scene.Setting{
			{Name: "count", Value: 1e6, Min: 1e3, Max: 1e8},
			{Name: "turbulence", Value: 1, Min: 0, Max: 4},
			{Name: "pull", Value: 1, Min: 0, Max: 4},
		},
		Start: start,
	}
}

// debounceFrames is the number of frames for which new settings must stay unchanged before the swarm restarts.
const debounceFrames = 15

// swarmParams holds the settings that require a new particle system.
type swarmParams struct {
	count            float64
	turbulence, pull float32
}

type state struct {
	setup       *scene.Setup
	swarm, ring *particles.System // ring is one emitter of swarm

	active, requested swarmParams
	stableFrameCount  int // frames since requested changed

	position, velocity engine.Vec // of the emitters
	elapsedSeconds     float64
}

func start(e *engine.Engine, setup *scene.Setup) (scene.DrawFunc, error) {
	s := &state{setup: setup}
	s.pollSettings()
	s.createSwarm(e)
	return s.draw, s.swarm.Err()
}

func (s *state) pollSettings() {
	params := swarmParams{
		count:      cmp.Or(float64(s.setup.Count), s.setup.Value("count")),
		turbulence: s.setup.Value32("turbulence"),
		pull:       s.setup.Value32("pull"),
	}
	s.stableFrameCount++
	if params != s.requested {
		s.requested = params
		s.stableFrameCount = 0
	}
}

func (s *state) createSwarm(e *engine.Engine) {
	s.active = s.requested
	pixelSize := view.Height / s.setup.ScreenSize.Y() / s.setup.PixelsPerUnit
	s.swarm = particles.New(e, newEffect(s.active, pixelSize))
	s.ring = s.swarm.Part("ring")
	s.swarm.Teleport(s.position)
	s.swarm.Prewarm(maxLifetime)
}

func (s *state) draw(f *engine.Frame, in *input.State) {
	view.FitHeight(f, view.Height)
	f.Background = engine.RGB(0x05040a)

	s.elapsedSeconds += f.Step()
	target := engine.V(float32(330*math.Sin(0.7*s.elapsedSeconds)), float32(40-110*math.Sin(1.4*s.elapsedSeconds)))
	if in.MouseInside {
		target = f.Camera.ToWorld(in.Mouse)
	}
	s.moveToward(target, f.Step())

	s.pollSettings()
	if s.requested != s.active && s.stableFrameCount >= debounceFrames {
		s.swarm.Close()
		s.createSwarm(f.Engine())
	}
	s.swarm.MoveTo(s.position)
	if in.Pressed(input.MouseLeft) {
		s.ring.Emit(int(s.active.count / 12))
	}
	s.swarm.Draw(f)
}

// moveToward smooths the mouse's motion with the exact solution of a critically damped spring over dt seconds.
func (s *state) moveToward(target engine.Vec, dt float64) {
	const angularFrequency = 14 // radians per second
	offset := s.position.Sub(target)
	decay := float32(math.Exp(-angularFrequency * dt))
	drift := s.velocity.Add(offset.Mul(angularFrequency)).Mul(float32(dt))
	s.position = target.Add(offset.Add(drift).Mul(decay))
	s.velocity = s.velocity.Sub(drift.Mul(angularFrequency)).Mul(decay)
}
