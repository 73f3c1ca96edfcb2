// Package flood shows a dam that breaks above a village. The SPH water carries the dam's blocks away, and turns a
// mill wheel.
package flood

import (
	"cmp"
	"math"

	"github.com/brume-engine/brume/demo/internal/art"
	"github.com/brume-engine/brume/demo/internal/noise"
	"github.com/brume-engine/brume/demo/internal/rubble"
	"github.com/brume-engine/brume/demo/internal/view"
	"github.com/brume-engine/brume/demo/scene"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/input"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/solid"
)

const maxParticleCount = 400_000

// New returns the scene.
func New() scene.Scene {
	return scene.Scene{
		Name:   "flood",
		Help:   "drag: stir    space: restart",
		Counts: []int{6000},
		Settings: []scene.Setting{
			{Name: "count", Value: 6000, Min: 400, Max: maxParticleCount},
			{Name: "gravity", Value: 420, Min: 100, Max: 1200},
			{Name: "viscosity", Value: 0.03, Min: 0, Max: 1},
		},
		Start: start,
	}
}

const (
	damLeft, damRight = -230, -166
	damTop, damBottom = -170, 110
	damColumnCount    = 2
	damRowCount       = 9
)

// Times since the last restart, in seconds.
const (
	minRestartTime  = 0.3 // limits the rate of restarts while a slider moves
	damBreakTime    = 0.7
	autoRestartTime = 14
)

var (
	reservoir  = engine.Bounds{Min: engine.V(-640, damTop+20), Max: engine.V(damLeft, damBottom)}
	millCenter = engine.V(300, 235)
)

func computeGroundY(x float32) float32 {
	return damBottom + 175*art.Smoothstep(x, -170, 90) - 45*art.Smoothstep(x, 120, 200) +
		70*art.Smoothstep(x, 230, 330) - 90*art.Smoothstep(x, 520, 680)
}

// waterParams holds the settings that require a restart.
type waterParams struct {
	count              float64
	gravity, viscosity float32
}

type state struct {
	setup          *scene.Setup
	sprites        sprites
	water          *particles.System
	params         waterParams
	elapsedSeconds float64 // since the last restart

	dam        rubble.Wall
	damSensors []*particles.Sensor // one for each block

	mill                *solid.Solid
	millSensor          *particles.Sensor // measures the flow under the wheel
	millAngularVelocity float32

	paddle *solid.Solid // follows the mouse
}

func start(e *engine.Engine, setup *scene.Setup) (scene.DrawFunc, error) {
	world := solid.Of(e)
	world.Add(newGroundShape())
	builder := art.NewBuilder(e)
	s := &state{setup: setup, sprites: newSprites(builder)}
	for _, c := range cottages {
		world.Add(c.newShape())
	}
	damArea := engine.Bounds{Min: engine.V(damLeft, damTop), Max: engine.V(damRight, damBottom+4)}
	s.dam = rubble.NewWall(e, damArea, damColumnCount, damRowCount)
	for _, block := range s.dam {
		s.damSensors = append(s.damSensors, particles.NewSolidSensor(e, block.Solid))
	}
	s.mill = world.Add(newMillShape())
	s.paddle = world.Add(solid.Circle{Radius: 34})
	s.mill.Teleport(millCenter)
	millRace := particles.Region{Center: millCenter.Add(engine.V(-30, 45)), Size: engine.V(120, 60)}
	s.millSensor = particles.NewSensor(e, millRace)
	s.restart(e)
	return s.draw, cmp.Or(builder.Err(), s.water.Err())
}

// newGroundShape returns the valley, with a wall at its left edge that contains the reservoir.
func newGroundShape() solid.Polygon {
	points := []engine.Vec{{900, 500}, {-700, 500}, {-700, -600}, {-640, -600}}
	for x := float32(-640); x <= 900; x += 20 {
		points = append(points, engine.V(x, computeGroundY(x)))
	}
	return solid.Polygon{Points: points}
}

func newMillShape() (shape solid.Polygon) {
	for i := range 8 {
		direction := engine.UnitVector(float32(i) * math.Pi / 4)
		halfWidth := engine.V(-direction[1], direction[0]).Mul(3)
		root, tip := direction.Mul(14), direction.Mul(56)
		shape.Points = append(shape.Points,
			root.Sub(halfWidth), tip.Sub(halfWidth), tip.Add(halfWidth), root.Add(halfWidth))
	}
	return shape
}

func (s *state) readParams() waterParams {
	return waterParams{
		count:     min(cmp.Or(float64(s.setup.Count), s.setup.Value("count")), maxParticleCount),
		gravity:   s.setup.Value32("gravity"),
		viscosity: s.setup.Value32("viscosity"),
	}
}

// restart refills the reservoir and rebuilds the dam.
func (s *state) restart(e *engine.Engine) {
	if s.water != nil {
		s.water.Close()
	}
	s.params = s.readParams()
	s.elapsedSeconds = 0

	size := reservoir.Size()
	spacing := float32(math.Sqrt(float64(size[0]*size[1]) / s.params.count))
	effect := particles.Water()
	emitter := &effect.Emitters[0]
	emitter.Rate = 0
	emitter.Pool = 0
	emitter.Size = particles.Exactly(spacing)
	emitter.Mass = spacing * spacing // a density of 1
	emitter.Gravity = engine.V(0, s.params.gravity)
	emitter.Viscosity = s.params.viscosity
	emitter.Friction = 0.03
	emitter.Drag = 0.15
	emitter.Color = engine.Evenly(engine.RGBA(0x106cb0ee))
	s.water = particles.New(e, effect)
	s.water.Insert(particles.Pack(reservoir, spacing)...)
	s.dam.Reset()
}

func (s *state) update(f *engine.Frame, in *input.State) {
	s.elapsedSeconds += f.Step()
	isFinished := s.elapsedSeconds > autoRestartTime && !in.Held(input.MouseLeft)
	hasNewParams := s.readParams() != s.params && s.elapsedSeconds > minRestartTime
	if isFinished || hasNewParams || in.Pressed(input.Space) {
		s.restart(f.Engine())
	}
	dt := float32(f.Step())
	s.updateDam(dt)
	s.updateMill(dt)
	s.updatePaddle(f, in)
}

func (s *state) updateDam(dt float32) {
	const blockDensity = 3 // relative to water
	for i, block := range s.dam {
		// The breach starts just below the middle row, and spreads up and down.
		row, column := float64(i/damColumnCount), float64(i%damColumnCount)
		releaseTime := damBreakTime + 0.1*math.Abs(row-5.4) - 0.05*column
		if !block.IsReleased() && s.elapsedSeconds > releaseTime {
			block.Release(engine.V(90+140*noise.Hash32(i, 0, 1), -30), 5*float32(noise.Hash(i, 0, 2)-0.3))
		}
		mass := blockDensity * block.Size[0] * block.Size[1]
		acceleration := s.damSensors[i].Total().Force.Mul(1 / mass).Add(engine.V(0, s.params.gravity))
		block.Integrate(dt, acceleration, computeGroundY)
	}
	s.dam.SeparateBlocks()
}

// updateMill relaxes the wheel's speed toward that of the water under it.
func (s *state) updateMill(dt float32) {
	flow := s.millSensor.Total()
	targetAngularVelocity := -flow.Velocity[0] / 50 * min(flow.Mass/2000, 1)
	s.millAngularVelocity += (targetAngularVelocity - s.millAngularVelocity) * min(3*dt, 1)
	s.mill.TurnTo(s.mill.Angle() + s.millAngularVelocity*dt)
}

func (s *state) updatePaddle(f *engine.Frame, in *input.State) {
	mouse := f.Camera.ToWorld(in.Mouse)
	switch {
	case in.Pressed(input.MouseLeft):
		s.paddle.Teleport(mouse)
	case in.Held(input.MouseLeft):
		position := s.paddle.Position()
		s.paddle.MoveTo(position.Add(mouse.Sub(position).Mul(min(15*float32(f.Step()), 1))))
	default:
		s.paddle.Teleport(engine.V(0, 450)) // underground, where it touches no water
	}
}

func (s *state) draw(f *engine.Frame, in *input.State) {
	view.FitDesignArea(f)
	s.update(f, in)

	s.sprites.sky.Draw(f)
	darkWood := engine.Paint{Color: engine.RGB(0x50301c)}
	millBase := engine.V(millCenter[0], computeGroundY(millCenter[0])+9)
	engine.Line{From: millCenter, To: millBase, Width: 9, Paint: darkWood}.Draw(f)
	s.water.Draw(f)
	s.mill.Draw(f, art.TimberPaint())
	art.DrawWheel(f, millCenter, 44, s.mill.Angle(), darkWood)
	for _, c := range cottages {
		c.draw(f)
	}
	s.dam.Draw(f, s.sprites.block)
	if in.Held(input.MouseLeft) {
		s.paddle.Draw(f, art.IronPaint())
	}
	s.sprites.land.Draw(f)
}
