package solid

import (
	"errors"
	"fmt"
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/solidworld"
	"github.com/brume-engine/brume/internal/validate"
)

// maxSlopeLimit is the maximum of [Character.MaxSlope] in radians, just below vertical.
const maxSlopeLimit = 1.55

// Character is a kinematic body that [World.MoveAndSlide] moves, like Godot's CharacterBody2D. Set either Size or
// Radius. Keep the value between calls, since it stores its contacts and which motion of the solids it has consumed.
//
// A Character is not a solid. To have it stop light or particles, move a solid along with it.
type Character struct {
	// Position is its center.
	Position engine.Vec
	// Size makes it an axis-aligned box.
	Size engine.Vec
	// Radius makes it a circle.
	Radius float32
	// Filter selects the solids that stop it. A solid that contains Position and has the same [Solid.Position] is
	// taken to be the character's own, and is ignored.
	Filter Filter

	// TopDown makes every surface a wall, along which the character slides, and which never carries it.
	TopDown bool
	// Up is the direction that floors face. Zero means V(0, -1).
	Up engine.Vec
	// MaxSlope is the angle in radians of the steepest floor. Zero means 45°.
	MaxSlope float32
	// SnapDistance is the height of the highest step that it descends without leaving the floor. It follows slopes
	// even if this is zero.
	SnapDistance float32

	state    solidworld.Character
	contacts []Contact // converted from state.Contacts
}

// ContactKind classifies a surface by its normal, [Character.Up] and [Character.MaxSlope].
type ContactKind uint8

// The kinds of contact.
const (
	Wall    = ContactKind(solidworld.Wall)
	Floor   = ContactKind(solidworld.Floor)
	Ceiling = ContactKind(solidworld.Ceiling)
)

// Contact is a surface that stopped, pushed or carried a character.
type Contact struct {
	Solid *Solid
	Point engine.Vec
	// Normal is the outward unit normal of the solid.
	Normal engine.Vec
	Kind   ContactKind
	// Motion is the displacement of the surface since the character's previous slide.
	Motion engine.Vec
}

func convertContact(c solidworld.Contact) Contact {
	return Contact{c.Body.Owner[*Solid](), c.Point, c.Normal, ContactKind(c.Kind), c.Motion}
}

// Contacts returns the surfaces that the last slide touched, in order, each once. They are valid until the next slide.
func (c *Character) Contacts() []Contact { return c.contacts }

// Floor returns the floor on which the last slide ended, if any.
func (c *Character) Floor() (contact Contact, onFloor bool) {
	return convertContact(c.state.Floor), c.OnFloor()
}

// OnFloor reports whether the last slide ended on a floor. It is false after a step that points up.
func (c *Character) OnFloor() bool { return c.state.IsOnFloor() }

// OnWall reports whether the last slide touched a wall.
func (c *Character) OnWall() bool { return c.hasContact(Wall) }

// OnCeiling reports whether the last slide touched a ceiling.
func (c *Character) OnCeiling() bool { return c.hasContact(Ceiling) }

func (c *Character) hasContact(kind ContactKind) bool {
	return slices.ContainsFunc(c.contacts, func(contact Contact) bool { return contact.Kind == kind })
}

// Crushed reports whether the character did not fit between the solids in the last slide. It then overlaps them,
// moving solids first, and it is never pushed through a static one.
func (c *Character) Crushed() bool { return c.state.IsCrushed }

// DropThrough lets the character fall through the one-way platforms that it stands on, and no others.
func (c *Character) DropThrough() { c.state.DropThrough() }

func (c *Character) check(step engine.Vec) error {
	if c == nil {
		return errors.New("World.MoveAndSlide: the character is nil")
	}
	var shapeRule validate.Rule
	switch {
	case c.Size == engine.Vec{}:
		shapeRule = validate.InRange("Radius", c.Radius, solidworld.MinSize, engine.MaxCoordinate)
	case c.Radius != 0:
		shapeRule = validate.Violation("Radius", "is %v, expected 0 when Size is set", c.Radius)
	default:
		shapeRule = validate.VecInRange("Size", c.Size, solidworld.MinSize, engine.MaxCoordinate)
	}
	return validate.Check("World.MoveAndSlide",
		shapeRule,
		validate.Position("Position", c.Position),
		validate.Position("step", step),
		validate.Position("Up", c.Up),
		validate.InRange("MaxSlope", c.MaxSlope, 0, maxSlopeLimit),
		validate.InRange("SnapDistance", c.SnapDistance, 0, engine.MaxCoordinate))
}

// MoveAndSlide is the character controller. It moves c by step, which is its velocity times the frame's duration.
// Collisions are continuous, so c stops at solids of any thickness, and slides along them. On a floor it keeps its
// horizontal speed, follows slopes, and does not slip.
//
// The solids' motion since the previous call for c is swept together with step. So solids push c, and a floor carries
// it, with the same result at any frame rate.
//
// If a field of c or step is invalid, c is unchanged. In an engine's world, the frame fails with the error too.
func (w *World) MoveAndSlide(c *Character, step engine.Vec) error {
	world := w.internal()
	if err := c.check(step); err != nil {
		return world.ReportError(err)
	}
	params := solidworld.CharacterParams{
		Size:         c.Size,
		Radius:       c.Radius,
		Filter:       w.convertFilter(c.Filter),
		IsTopDown:    c.TopDown,
		Up:           c.Up,
		MaxSlope:     c.MaxSlope,
		SnapDistance: c.SnapDistance,
	}
	c.state.Position = c.Position
	err := world.MoveAndSlide(&c.state, &params, step)
	c.Position = c.state.Position
	c.contacts = c.contacts[:0]
	for _, contact := range c.state.Contacts {
		c.contacts = append(c.contacts, convertContact(contact))
	}
	if err != nil {
		return world.ReportError(fmt.Errorf("World.MoveAndSlide: %w", err))
	}
	return nil
}

// Slide moves a circle by step, and returns its new center. It is [World.MoveAndSlide] for a top-down [Character], and
// identifies the character by the center that it last returned.
// It returns center if radius is not positive, or if any argument is not finite.
func (w *World) Slide(center, step engine.Vec, radius float32, blocks Blocks) engine.Vec {
	if !validate.AllFinite(center[0], center[1], step[0], step[1], radius) || radius <= 0 {
		return center
	}
	if blocks == 0 {
		return center.Add(step)
	}
	center, err := w.internal().SlideCircle(center, step, radius, solidworld.Blocks(blocks))
	if err != nil {
		_ = w.internal().ReportError(fmt.Errorf("World.Slide: %w", err))
	}
	return center
}
