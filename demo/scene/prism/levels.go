package prism

import (
	"math"

	"github.com/brume-engine/brume/demo/internal/art"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/beam"
	"github.com/brume-engine/brume/engine/solid"
)

// Each build function creates its objects in the solution pose; addPiece then displaces the movable ones.
var levels = [...]struct {
	hint  string
	build func(*board)
}{
	{"Spread the light. Red wakes the laser, and blue opens the door.", buildSpectrumLevel},
	{"Focus on the iron until it shines, and burn a way through.", buildFurnaceLevel},
	{"Bend the beam round the wall, and catch the bell's flash.", buildGravityLevel},
}

const (
	degree    = math.Pi / 180
	glassRGBA = 0x90d0ff48
)

func buildSpectrumLevel(b *board) {
	v := engine.V
	b.addLaser(beam.White(v(-550, -240), 0)).Power = 2
	track := []engine.Vec{{-400, -240}, {-330, -170}, {-250, -170}}
	b.addPiece(&piece{solid: b.addMirror(v(-400, -240), 45*degree), track: track}, v(70, 70), 0)
	b.addPiece(&piece{solid: b.addMirror(v(-400, -20), 35.7*degree)}, v(0, 0), 0.3)
	triangle := solid.Polygon{Points: []engine.Vec{{-190, -136.3}, {-125, -23.7}, {-255, -23.7}}}
	b.addOptic(triangle, beam.Prism(), newPaint(glassRGBA))

	green := beam.White(v(550, -230), math.Pi)
	green.Color = engine.RGB(0x00ff00)
	green.Power = 0
	greenLaser := b.addLaser(green)
	redCrystal := b.addCrystal(v(400, 85), 0xff3020)
	b.connectSwitch(redCrystal, green.Position, func(_ *engine.Frame, isActive bool) {
		greenLaser.Power = 0
		if isActive {
			greenLaser.Power = 1
		}
	})

	b.addWall(v(220, -300), v(20, 50))
	b.addWall(v(220, -140), v(20, 90))
	blueCrystal := b.addCrystal(v(400, 245), 0x3060ff)
	b.addDoor(blueCrystal, v(220, -185), 90, -90*degree, -175*degree)
	b.addCrystal(v(20, -230), 0x30ff50)
}

func buildFurnaceLevel(b *board) {
	v := engine.V
	wide := beam.White(v(-550, -170), 0)
	wide.Color = engine.RGB(0xffc070)
	wide.Rays = 7
	wide.Width = 84
	wide.Power = 1.3
	b.addLaser(wide)
	lensShape := solid.Lens{Center: v(-330, -170), Height: 130, Thickness: 24, Radii: [2]float32{220, 220}}
	lens := b.addOptic(lensShape, beam.Glass(), newPaint(glassRGBA))
	b.addPiece(&piece{solid: lens, track: []engine.Vec{{-330, -170}, {-330, 40}, {-440, 150}}}, v(0, 150), 0)

	iron := beam.Iron()
	iron.Emits.Direction = 90 * degree
	iron.Emits.Power = 1.6
	b.addHeat(b.addOpaque(solid.Circle{Center: v(-105, -170), Radius: 13}, newPaint(0x686c78ff)), iron)
	b.addPiece(&piece{solid: b.addMirror(v(-105, 130), 45*degree)}, v(-90, 60), -0.5)

	crate := solid.Box{Center: v(90, 130), Size: v(60, 60)}
	b.addHeat(b.addSolid(crate), beam.Wood(), *b.sprites.crate.At(crate.Center))
	b.addWall(v(90, -110), v(24, 420))
	b.addWall(v(90, 240), v(24, 160))

	b.addPane(v(280, 130), -45*degree, beam.Splitter(), 0x90c0e080)
	b.addPane(v(280, -30), 0, beam.Filter(engine.RGB(0xff00ff)), 0xf040f0c0)
	b.addPane(v(410, 130), 90*degree, beam.Filter(engine.RGB(0x00ffff)), 0x30e0f0c0)
	b.addCrystal(v(280, -210), 0xff40ff)
	b.addCrystal(v(535, 130), 0x30f0ff)
}

func buildGravityLevel(b *board) {
	v := engine.V
	cyan := beam.White(v(-550, -190), 0)
	cyan.Color = engine.RGB(0x40c0ff)
	cyan.Rays = 5
	cyan.Width = 4
	cyan.Power = 1.4
	laser := b.addLaser(cyan)
	b.addWall(v(-330, -60), v(540, 22))
	blackHole := b.tracer.AddHole(beam.BlackHole(v(110, -131), 27))
	b.cleanups = append(b.cleanups, blackHole.Close)

	// Trace only the center ray, and put the goal on its last segment.
	laser.Rays = 1
	last := laser.Path()[len(laser.Path())-1]
	b.addCrystal(last.To.Add(last.From.Sub(last.To).Normalize().Mul(90)), 0x40c0ff)
	laser.Rays = cyan.Rays
	b.addPiece(&piece{blackHole: blackHole, track: []engine.Vec{{110, -131}, {200, -20}, {330, 10}}}, v(120, 118), 0)

	brass := beam.Iron()
	brass.Emits.Color = engine.RGB(0xffb030)
	brass.Emits.Direction = 90 * degree
	brass.Threshold = 9
	bell := b.addHeat(b.addOpaque(solid.Circle{Center: v(480, -230), Radius: 20}, newPaint(0xd8a040ff)), brass)
	b.addPiece(&piece{solid: b.addMirror(v(480, 270), -45*degree)}, v(-60, -70), 0.6)
	b.addCrystal(v(300, 270), 0xffb030)
	addPendulum(b, bell)
}

// addPendulum adds a pendulum that strikes bell at regular intervals.
func addPendulum(b *board, bell *beam.Heat) {
	const periodSeconds, length = 1.8, 85
	pivot := engine.V(448, -315)
	var strikeCount float64
	b.drawFuncs = append(b.drawFuncs, func(f *engine.Frame) {
		swingCount := math.Floor(b.elapsedSeconds / periodSeconds)
		if swingCount > strikeCount {
			strikeCount = swingCount
			bell.Strike()
		}
		angle := 90*degree + float32(math.Abs(math.Sin(math.Pi*b.elapsedSeconds/periodSeconds)))
		bob := pivot.Add(engine.UnitVector(angle).Mul(length))
		engine.Line{From: pivot, To: bob, Width: 2, Paint: art.IronPaint()}.Draw(f)
		engine.Circle{Center: bob, Radius: 12, Paint: newPaint(0x9098a8ff)}.Draw(f)
		b.fogOfWar.Reveal(engine.V(440, -240), 80)
	})
}
