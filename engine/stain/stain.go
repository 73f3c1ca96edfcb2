// Package stain implements persistent decals, such as blood and soot, on the world and on its solids. Decals are
// painted into sparse textures, so the cost of drawing them does not depend on their count.
//
// Use the package only on its engine's goroutine.
package stain

import (
	"fmt"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/decal"
	"github.com/brume-engine/brume/engine/internal/solidworld"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/internal/validate"
)

// MaxSize is the maximum of each component of [Mark.Size], in world units.
const MaxSize = decal.MaxSize

// Mark is a decal: an ellipse with a noisy edge.
type Mark struct {
	// Position is the ellipse's center in world coordinates, and Size holds its two diameters.
	Position, Size engine.Vec
	// Angle is the ellipse's rotation in radians.
	Angle float32
	Color engine.Color
	// Seed selects the noise of the edge.
	Seed uint32
}

// Stains is an engine's decal layer. A mark is either fixed to the world or attached to a solid. An attached mark moves
// and rotates with its solid, and is removed when the solid is closed or loses the tile under the mark.
type Stains struct {
	// SolidName, if it is not nil, identifies solids in saved stains. It returns a name that no other open solid has,
	// or "" for a solid that is identified by its shape and pose. See [Stains.UnmarshalBinary].
	SolidName func(*solid.Solid) string

	engine *engine.Engine
	layer  *decal.Layer
}

// system stores the Stains in its engine, without adding Close to the methods of Stains.
type system struct{ stains *Stains }

func newSystem(e *engine.Engine) system { return system{&Stains{engine: e, layer: decal.Of(e)}} }

func (system) Close() {}

// Of returns the stains of e.
func Of(e *engine.Engine) *Stains { return e.System(newSystem).stains }

// Add paints m over the world's earlier marks. It is visible from the current frame on.
func (s *Stains) Add(m Mark) {
	mark := decal.Mark(m)
	if err := mark.Check("Stains.Add"); err != nil {
		s.engine.Fail(err)
		return
	}
	s.layer.Add(nil, mark)
}

// AddTo is [Stains.Add] for a mark that is attached to owner. m.Position and m.Angle are in world coordinates, with
// owner at its current pose.
func (s *Stains) AddTo(owner *solid.Solid, m Mark) {
	mark := decal.Mark(m)
	if err := s.checkAddTo(owner, &mark); err != nil {
		s.engine.Fail(err)
		return
	}
	s.layer.Add(owner, mark)
}

func (s *Stains) checkAddTo(owner *solid.Solid, mark *decal.Mark) error {
	const call = "Stains.AddTo"
	if err := validate.Check(call, validate.Require("owner", owner != nil, "is nil")); err != nil {
		return err
	}
	if err := mark.Check(call); err != nil {
		return err
	}
	return validate.Check(call,
		validate.Require("owner", !owner.Closed(), "is closed"),
		validate.Require("owner", solidworld.WorldOf(solid.Of(s.engine)).HasBody(solidworld.BodyOf(owner)),
			"is not a solid of this engine"),
	)
}

// Clear removes every mark, including those of particle hits whose readback is pending.
func (s *Stains) Clear() { s.layer.Clear() }

// Draw draws the marks in the frame's current layer, lit like sprites. Marks on solids cover marks on the world.
func (s *Stains) Draw(f *engine.Frame) {
	err := validate.Check("Stains.Draw", validate.Require("f", f.Engine() == s.engine, "belongs to another engine"))
	if err != nil {
		f.Engine().Fail(err)
		return
	}
	s.layer.Draw(f)
}

// MarshalBinary serializes all marks, up to the last frame that has ended. It waits for the GPU, so it must not be
// called from a callback of [engine.Frame.End].
func (s *Stains) MarshalBinary() ([]byte, error) {
	data, err := s.layer.Encode(s.SolidName)
	if err != nil {
		return nil, fmt.Errorf("Stains.MarshalBinary: %w", err)
	}
	return data, nil
}

// UnmarshalBinary replaces all marks with those that [Stains.MarshalBinary] returned, in any engine or process.
//
// Add the level's solids first. A stained solid is matched by its [Stains.SolidName] if it had one, and otherwise by
// its shape, position and angle. A solid that had moved, and is the only one of its shape, is matched at any pose. It
// is an error if a solid is missing, or if its shape or the tiles under its marks differ. An error changes nothing.
func (s *Stains) UnmarshalBinary(data []byte) error {
	if err := s.layer.Decode(data, s.SolidName); err != nil {
		return fmt.Errorf("Stains.UnmarshalBinary: %w", err)
	}
	return nil
}
