// Package spells shows particle reactions and sensors. A wisp sprays water and fire in a foggy dungeon, and the water
// and the resulting steam drive a chain of machines.
package spells

import (
	"cmp"
	"embed"
	"math"

	"github.com/brume-engine/brume/demo/internal/art"
	"github.com/brume-engine/brume/demo/internal/view"
	"github.com/brume-engine/brume/demo/scene"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/fog"
	"github.com/brume-engine/brume/engine/input"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/particles"
)

//go:embed spells.toml
var effectFiles embed.FS

// New returns the scene.
func New() scene.Scene {
	return scene.Scene{
		Name: "spells",
		Help: "left: fire    right: water    space: restart",
		Settings: []scene.Setting{
			{Name: "water", Value: 260, Min: 20, Max: 800},
			{Name: "fire", Value: 700, Min: 20, Max: 1500},
			{Name: "draught", Value: 210, Min: 0, Max: 600},
			{Name: "fog", Value: 1.5, Min: 0, Max: 2.5},
		},
		Start: start,
	}
}

// jet is an emitter that the wisp carries.
type jet struct {
	*particles.System
	capacity int // of its pool
}

// update moves the jet, and spawns rate particles per second if isOn.
func (j jet) update(position engine.Vec, angle float32, rate float64, isOn bool) {
	j.MoveTo(position)
	j.TurnTo(angle)
	if !isOn {
		rate = 0
	}
	j.SetRate(rate)
}

// drawGauge draws a bar that shows the free fraction of the jet's pool.
func (j jet) drawGauge(f *engine.Frame, left engine.Vec, rgb uint32) {
	const length = 160
	freeFraction := 1 - float32(j.Stats().Live)/float32(j.capacity)
	paint := art.NewEmissivePaint(engine.RGB(rgb))
	engine.Line{From: left, To: left.Add(engine.V(length, 0)), Width: 12, Color: engine.Black}.Draw(f)
	engine.Line{From: left, To: left.Add(engine.V(length*freeFraction, 0)), Width: 7, Paint: paint}.Draw(f)
}

type state struct {
	setup    *scene.Setup
	machines *machines
	mist     fog.Fog

	system      *particles.System // contains water, fire and steam
	water, fire jet
	steam       *particles.System

	wispPosition       engine.Vec
	elapsedSeconds     float64 // since the last restart
	isPlayerControlled bool
}

func start(e *engine.Engine, setup *scene.Setup) (scene.DrawFunc, error) {
	effect, err := particles.Load(effectFiles, "spells.toml")
	if err != nil {
		return nil, err
	}
	builder := art.NewBuilder(e)
	s := &state{
		setup:        setup,
		machines:     newMachines(e, builder),
		system:       particles.New(e, effect),
		mist:         newMist(),
		wispPosition: engine.V(-500, 70),
	}
	s.water = jet{s.system.Part("water"), effect.Emitters[0].Pool}
	s.fire = jet{s.system.Part("fire"), effect.Emitters[1].Pool}
	s.steam = s.system.Part("steam")
	return s.draw, cmp.Or(builder.Err(), s.system.Err())
}

func newMist() fog.Fog {
	mist := fog.Mist()
	mist.Color = engine.RGB(0xd8ecff)
	mist.Gaps = 0.28
	mist.ScaleA, mist.ScaleB = 9, 9
	mist.Wind = engine.V(14, -3)
	return mist
}

// wispCommand is one frame's input to the wisp.
type wispCommand struct {
	target              engine.Vec
	aimAngle            float32
	isWaterOn, isFireOn bool
}

// readCommand returns the player's command. Until the first click, a script fills the bucket and then boils it dry.
func (s *state) readCommand(f *engine.Frame, in *input.State) wispCommand {
	if s.isPlayerControlled {
		return wispCommand{
			target:    f.Camera.ToWorld(in.Mouse),
			aimAngle:  math.Pi / 2,
			isWaterOn: in.Held(input.MouseRight),
			isFireOn:  in.Held(input.MouseLeft),
		}
	}
	sway := float32(math.Sin(2.2 * s.elapsedSeconds))
	target := s.machines.bucket.Position().Add(engine.V(-75+12*sway, -105))
	target[1] = max(target[1], 60)
	return wispCommand{
		target:    target,
		aimAngle:  1 + 0.2*sway,
		isWaterOn: s.elapsedSeconds < 3.2,
		isFireOn:  s.elapsedSeconds > 3.6 && s.machines.bucketContents.Read("water").Count > 25,
	}
}

func (s *state) update(f *engine.Frame, in *input.State) {
	s.elapsedSeconds += f.Step()
	if in.Held(input.MouseLeft) || in.Held(input.MouseRight) {
		s.isPlayerControlled = true
	}
	isScriptFinished := !s.isPlayerControlled && (s.elapsedSeconds > 40 || s.machines.secondsSinceBurst > 6)
	if isScriptFinished || in.Pressed(input.Space) {
		s.system.Clear()
		s.machines.reset()
		s.elapsedSeconds = 0
	}

	command := s.readCommand(f, in)
	smoothing := 1 - float32(math.Exp(-12*f.Step()))
	s.wispPosition = s.wispPosition.Add(command.target.Sub(s.wispPosition).Mul(smoothing))
	s.water.update(s.wispPosition, command.aimAngle, s.setup.Value("water"), command.isWaterOn)
	s.fire.update(s.wispPosition, command.aimAngle, s.setup.Value("fire"), command.isFireOn)

	s.machines.update(f)
	particles.Force{Position: engine.V(-150, 0), Radius: 900, Wind: engine.V(s.setup.Value32("draught"), 0)}.Apply(f)
}

func (s *state) draw(f *engine.Frame, in *input.State) {
	view.FitDesignArea(f)
	s.update(f, in)

	light.Ambient{Color: engine.RGB(0x46527c)}.Draw(f)
	wispLight := light.Lamp(s.wispPosition, 300)
	wispLight.Color = engine.RGB(0x90d0ff)
	wispLight.Intensity = 1.4
	wispLight.Burn = 1
	wispLight.Draw(f)

	s.machines.drawBackground(f)
	s.mist.Density = s.setup.Value32("fog")
	s.mist.Draw(f)
	s.water.Draw(f)
	s.steam.Draw(f)
	s.fire.Draw(f)
	s.machines.drawForeground(f)
	art.DrawHalo(f, s.wispPosition, 6, engine.Color{R: 0.7, G: 1.3, B: 1.8})

	s.water.drawGauge(f, engine.V(-590, 342), 0x48b0ff)
	s.fire.drawGauge(f, engine.V(-400, 342), 0xff9030)
}
