package solid

import (
	"cmp"
	"errors"
	"fmt"
	"image"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/solidworld"
	"github.com/brume-engine/brume/internal/validate"
)

// Blocks is a collision mask: the set of effects that a solid stops.
type Blocks uint8

// The effects that a solid can stop.
const (
	// Light includes visibility: lanterns and fog of war.
	Light     = Blocks(solidworld.Light)
	Particles = Blocks(solidworld.Particles)
	Beams     = Blocks(solidworld.Beams)
	// Sink makes a solid remove the colliding particles that hit it, as a pond does, instead of deflecting them.
	Sink = Blocks(solidworld.Sink)

	// Everything is the default of a new solid. It does not include Sink.
	Everything = Light | Particles | Beams
)

// Solid is a collider: a shape in a world, until it is closed.
type Solid struct {
	// Tag is user data, which this package ignores.
	Tag any

	bodyHandle //nolint:unused // solidworld.BodyOf calls its promoted method
	err        error
}

func (s *Solid) body() *solidworld.Body { return solidworld.BodyOf(s) }

// Add adds a solid that stops [Everything]. If shape is invalid, the solid is closed and [Solid.Err] returns the cause.
func (w *World) Add(shape Shape) *Solid {
	s := new(Solid)
	s.body().Init(w.internal(), s)
	if shape == nil {
		s.fail(errors.New("World.Add: shape is nil"))
		return s
	}
	geometry, pose, err := shape.build()
	if err != nil {
		s.fail(fmt.Errorf("World.Add: %w", err))
		return s
	}
	s.body().Open(geometry, pose)
	return s
}

// Err returns the error of [World.Add], or else that of the first invalid call on the solid. In an engine's world, the
// frame fails with these errors too.
func (s *Solid) Err() error { return s.err }

func (s *Solid) fail(err error) { s.err = cmp.Or(s.err, s.body().World().ReportError(err)) }

// checkCall reports whether rule holds and the solid is open. Otherwise it records an error that names call.
func (s *Solid) checkCall(call string, rule validate.Rule) bool {
	err := validate.Check(call, rule, validate.Require("the solid", !s.Closed(), "is closed"))
	if err != nil {
		s.fail(err)
	}
	return err == nil
}

// Close removes the solid from its world. It can be called more than once.
func (s *Solid) Close() { s.body().Close() }

// Closed reports whether the solid is closed.
func (s *Solid) Closed() bool { return !s.body().IsOpen() }

// Position returns the position of the pivot, around which the solid rotates.
func (s *Solid) Position() engine.Vec { return s.body().Pose().Position }

// Angle returns the clockwise rotation in radians.
func (s *Solid) Angle() float32 { return s.body().Pose().Angle }

// Bounds returns the axis-aligned bounding box.
func (s *Solid) Bounds() engine.Bounds { return s.body().Bounds() }

// MoveTo moves the pivot to position over the duration of this frame, so the solid pushes and carries particles and
// characters. In the frame in which the solid was added, it teleports.
//
// The cost is proportional to the solid's own edge count.
func (s *Solid) MoveTo(position engine.Vec) {
	if s.checkCall("Solid.MoveTo", validate.Position("position", position)) {
		s.body().Move(solidworld.Pose{Position: position, Angle: s.Angle()})
	}
}

// TurnTo rotates the solid to angle, in radians, as [Solid.MoveTo] moves it.
func (s *Solid) TurnTo(angle float32) {
	if s.checkCall("Solid.TurnTo", newAngleRule("angle", angle)) {
		s.body().Move(solidworld.Pose{Position: s.Position(), Angle: angle})
	}
}

// Teleport sets the position of the pivot, and pushes nothing.
func (s *Solid) Teleport(position engine.Vec) {
	if s.checkCall("Solid.Teleport", validate.Position("position", position)) {
		s.body().Teleport(solidworld.Pose{Position: position, Angle: s.Angle()})
	}
}

// Blocks returns the effects that the solid stops.
func (s *Solid) Blocks() Blocks { return Blocks(s.body().Blocks()) }

// SetBlocks sets the effects that the solid stops. The default is [Everything].
func (s *Solid) SetBlocks(blocks Blocks) {
	if s.checkCall("Solid.SetBlocks", validate.IntInRange("blocks", int(blocks), 0, int(Everything|Sink))) {
		s.body().SetBlocks(solidworld.Blocks(blocks))
	}
}

// Layers returns the collision layers that the solid is in.
func (s *Solid) Layers() Layers { return Layers(s.body().Layers()) }

// SetLayers sets the collision layers that the solid is in. The default is [DefaultLayer].
func (s *Solid) SetLayers(layers Layers) {
	if s.checkCall("Solid.SetLayers", validate.Rule{}) {
		s.body().SetLayers(uint32(layers))
	}
}

// SetOneWay makes the solid a one-way platform for [World.MoveAndSlide] and [World.Slide]. It stops only characters on
// the side that direction points to, so they can jump up through a platform with V(0, -1). direction rotates with the
// solid, and zero restores an ordinary solid. Other queries and effects ignore this setting.
func (s *Solid) SetOneWay(direction engine.Vec) {
	if s.checkCall("Solid.SetOneWay", validate.Position("direction", direction)) {
		s.body().SetOneWay(direction)
	}
}

// SetTile fills or empties a cell of a solid whose shape is [Tiles] or [SparseTiles].
func (s *Solid) SetTile(column, row int, filled bool) {
	var rule validate.Rule
	cell := image.Pt(column, row)
	validCells, hasTiles := s.body().ValidCells()
	switch {
	case s.Closed():
	case !hasTiles:
		rule = validate.Violation("the shape", "is not Tiles or SparseTiles")
	case !cell.In(validCells):
		rule = validate.Violation("(column,row)", "is %v, expected within %v", cell, validCells)
	}
	if s.checkCall("Solid.SetTile", rule) {
		s.body().SetTile(column, row, filled)
	}
}

// Draw fills the solid's shape at its current pose, in the frame's current layer. A [Segment] is a line 2 pixels wide,
// and a closed solid draws nothing.
func (s *Solid) Draw(f *engine.Frame, paint engine.Paint) { s.body().Draw(f, paint) }
