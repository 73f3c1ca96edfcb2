package prism

import (
	"slices"

	"github.com/brume-engine/brume/demo/internal/art"
	"github.com/brume-engine/brume/demo/internal/view"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/beam"
	"github.com/brume-engine/brume/engine/fog"
	"github.com/brume-engine/brume/engine/solid"
)

// board owns the objects of the current level.
type board struct {
	engine   *engine.Engine
	sprites  *sprites
	tracer   *beam.Tracer
	fogOfWar *fog.War

	pieces    []*piece
	crystals  []*crystal
	lasers    []*beam.Source
	drawFuncs []func(*engine.Frame) // animate and draw the other objects
	cleanups  []func()

	elapsedSeconds float64
}

// newBoard returns a board with only the outer walls.
func newBoard(e *engine.Engine, s *sprites) *board {
	b := &board{engine: e, sprites: s, tracer: beam.Of(e), fogOfWar: fog.NewWar(e, 12)}
	b.fogOfWar.Unseen = engine.RGBA(0x05050cf4)
	b.fogOfWar.Remembered = engine.RGBA(0x05050ca0)
	b.fogOfWar.Softness = 0.9
	b.cleanups = append(b.cleanups, b.fogOfWar.Close)

	// The outer walls are a 3×3 grid whose empty center cell is the floor.
	floorSize := engine.V(view.Width-2*borderWidth, view.Height-2*borderWidth)
	b.addSolid(solid.Tiles{
		Corner:   floorSize.Mul(-1.5),
		CellSize: floorSize,
		Columns:  3,
		Filled:   []bool{true, true, true, true, false, true, true, true, true},
	})
	return b
}

func (b *board) close() {
	for _, cleanup := range b.cleanups {
		cleanup()
	}
}

func (b *board) addSolid(shape solid.Shape) *solid.Solid {
	s := solid.Of(b.engine).Add(shape)
	b.cleanups = append(b.cleanups, s.Close)
	return s
}

// addOptic adds a solid that interacts with beams as optic specifies, and that is filled with paint.
func (b *board) addOptic(shape solid.Shape, optic beam.Optic, paint engine.Paint) *solid.Solid {
	s := b.tracer.SetOptic(b.addSolid(shape), optic)
	b.drawFuncs = append(b.drawFuncs, func(f *engine.Frame) { s.Draw(f, paint) })
	return s
}

// addOpaque adds a solid that absorbs beams.
func (b *board) addOpaque(shape solid.Shape, paint engine.Paint) *solid.Solid {
	return b.addOptic(shape, beam.Optic{}, paint)
}

func (b *board) addWall(center, size engine.Vec) {
	b.addOpaque(solid.Box{Center: center, Size: size}, newPaint(0x4c5068ff))
}

// addPane adds a thin optic in a brass mount.
func (b *board) addPane(center engine.Vec, angle float32, optic beam.Optic, rgba uint32) *solid.Solid {
	segment := solid.Segment{From: center.Sub(engine.V(36, 0)), To: center.Add(engine.V(36, 0))}
	s := b.tracer.SetOptic(b.addSolid(segment), optic)
	s.TurnTo(angle)
	b.drawFuncs = append(b.drawFuncs, func(f *engine.Frame) {
		halfExtent := engine.UnitVector(s.Angle()).Mul(37)
		from, to := s.Position().Sub(halfExtent), s.Position().Add(halfExtent)
		brass := newPaint(0xc89848ff)
		engine.Circle{Center: s.Position(), Radius: 22, Stroke: 4, Paint: art.IronPaint()}.Draw(f)
		engine.Line{From: from, To: to, Width: 6, Paint: newPaint(rgba)}.Draw(f)
		engine.Circle{Center: from, Radius: 5.5, Paint: brass}.Draw(f)
		engine.Circle{Center: to, Radius: 5.5, Paint: brass}.Draw(f)
	})
	return s
}

func (b *board) addMirror(center engine.Vec, angle float32) *solid.Solid {
	return b.addPane(center, angle, beam.Mirror(), 0xd0dcecff)
}

// addPiece records the current pose of p's object as its solution, and then displaces it by offset and angleOffset.
func (b *board) addPiece(p *piece, offset engine.Vec, angleOffset float32) {
	if p.solid != nil {
		p.solutionPosition = p.solid.Position()
		p.solutionAngle = p.solid.Angle()
	} else {
		p.solutionPosition = p.blackHole.Center
	}
	p.setPose(p.solutionPosition.Add(offset), p.solutionAngle+angleOffset)
	b.pieces = append(b.pieces, p)
}

func (b *board) addLaser(laser beam.Laser) *beam.Source {
	source := b.tracer.Add(laser)
	b.lasers = append(b.lasers, source)
	b.cleanups = append(b.cleanups, source.Close)
	return source
}

// addHeat lets beams heat s. The sprites burn with it.
func (b *board) addHeat(s *solid.Solid, material beam.Material, sprites ...engine.Sprite) *beam.Heat {
	heat := beam.NewHeat(b.engine, s, material)
	b.drawFuncs = append(b.drawFuncs, func(f *engine.Frame) { heat.Draw(f, sprites...) })
	return heat
}

// addCrystal adds a goal, unless the result is passed to connectSwitch.
func (b *board) addCrystal(center engine.Vec, rgb uint32) *crystal {
	c := &crystal{Solid: b.addSolid(solid.Circle{Center: center, Radius: 20}), color: engine.RGB(rgb)}
	b.crystals = append(b.crystals, c)
	return c
}

// connectSwitch makes c control the object at target through onUpdate.
func (b *board) connectSwitch(c *crystal, target engine.Vec, onUpdate switchFunc) {
	c.makeSwitch(b.engine, target, onUpdate)
	b.cleanups = append(b.cleanups, c.stream.Close)
}

// addDoor adds a door that swings open about hinge while c is active.
func (b *board) addDoor(c *crystal, hinge engine.Vec, length, closedAngle, openAngle float32) {
	const swingSeconds = 1.4
	paint := art.NewEmissivePaint(c.color.Lerp(engine.RGB(0x505060), 0.55))
	door := b.addOpaque(solid.Box{Size: engine.V(length, 12)}, paint)
	var progress float32
	b.connectSwitch(c, hinge, func(f *engine.Frame, isActive bool) {
		delta := float32(f.Step()) / swingSeconds
		if !isActive {
			delta = -delta
		}
		progress = art.Saturate(progress + delta)
		door.TurnTo(closedAngle + (openAngle-closedAngle)*art.Smoothstep(progress, 0.4, 1))
		door.MoveTo(hinge.Add(engine.UnitVector(door.Angle()).Mul(length / 2)))
	})
}

// update charges the crystals, and reveals the fog of war around them, the pieces and the beams.
func (b *board) update(f *engine.Frame) {
	b.elapsedSeconds += f.Step()
	for _, c := range b.crystals {
		c.update(f, b.tracer)
		b.fogOfWar.Reveal(c.Position(), 42+50*c.charge)
	}
	for _, p := range b.pieces {
		b.fogOfWar.Reveal(p.position, 85)
	}
	b.tracer.Reveal(b.fogOfWar, 120)
}

func (b *board) isSolved() bool {
	return !slices.ContainsFunc(b.crystals, func(c *crystal) bool { return c.isGoal() && c.charge < activationCharge })
}

func (b *board) draw(f *engine.Frame) {
	for _, p := range b.pieces {
		p.drawTrack(f)
	}
	for _, draw := range b.drawFuncs {
		draw(f)
	}
	for _, laser := range b.lasers {
		drawLaserHousing(f, laser)
	}
	for _, c := range b.crystals {
		c.draw(f, b.sprites.glow)
	}
	b.tracer.Draw(f)
}

func drawLaserHousing(f *engine.Frame, laser *beam.Source) {
	backward := engine.UnitVector(laser.Direction).Mul(-1)
	engine.Rect{
		Center:   laser.Position.Add(backward.Mul(20)),
		Size:     engine.V(38, laser.Width+28),
		Angle:    laser.Direction,
		Rounding: 6,
		Paint:    newPaint(0x5c6480ff),
	}.Draw(f)
	engine.Rect{
		Center:   laser.Position.Add(backward.Mul(3)),
		Size:     engine.V(8, laser.Width+16),
		Angle:    laser.Direction,
		Rounding: 3,
		Paint:    art.NewEmissivePaint(laser.Color),
	}.Draw(f)
}
