package water

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/solidworld"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/internal/validate"
)

// LakeLook is the material of a [Lake]. Lengths are in world units. A zero field does not select a default: start from
// [Fresh].
type LakeLook struct {
	// The color is Shallow at the shore, and blends to Deep over the distance Shallows.
	Shallow, Deep engine.Color
	Shallows      float32
	FoamColor     engine.Color
	// Foam is the width of the foam along the shore, at most Shallows/4.
	Foam float32

	// Caustics is a tileable texture that is multiplied by CausticColor and added to the color. It repeats every
	// CausticSize. nil selects a built-in texture.
	Caustics     *engine.Image
	CausticColor engine.Color
	CausticSize  float32
	// Ripples is a tileable displacement map. Its red and blue channels, relative to their midpoints, displace the
	// caustics by up to Shift along x and y. It repeats every RippleSize. nil selects a built-in texture.
	Ripples           *engine.Image
	RippleSize, Shift float32
	// Flow is the scrolling velocity of Ripples. It multiplies the engine's time, so a change makes the ripples jump.
	Flow engine.Vec
	// Glint is the intensity of the specular highlights from lights.
	Glint float32
}

// Fresh returns the material of clear, blue-green water.
func Fresh() LakeLook {
	return LakeLook{
		Shallow:      engine.RGBA(0x48b8b8b0),
		Deep:         engine.RGB(0x14568c),
		Shallows:     96,
		FoamColor:    engine.RGBA(0xf4fcffe0),
		Foam:         7,
		CausticColor: engine.RGBA(0xd0fff858),
		CausticSize:  230,
		RippleSize:   370,
		Shift:        22,
		Flow:         engine.V(22, 9),
		Glint:        2.5,
	}
}

// Check returns an error that names the first invalid field. It needs no device.
func (l LakeLook) Check() error {
	return validate.Check("water.LakeLook",
		validate.Color("Shallow", l.Shallow),
		validate.Color("Deep", l.Deep),
		validate.InRange("Shallows", l.Shallows, 0.1, 1e6),
		validate.Color("FoamColor", l.FoamColor),
		validate.InRange("Foam", l.Foam, 0, l.Shallows/4),
		validate.Color("CausticColor", l.CausticColor),
		validate.InRange("CausticSize", l.CausticSize, 0.01, 1e6),
		validate.InRange("RippleSize", l.RippleSize, 0.01, 1e6),
		validate.InRange("Shift", l.Shift, 0, 1e6),
		validate.Position("Flow", l.Flow),
		validate.InRange("Glint", l.Glint, 0, 100),
	)
}

// Lake is a shape filled with water in top view, which persists until it is closed. It has no collision, and its cost
// depends only on its visible part. Draw shoreline tiles after it.
type Lake struct {
	// LakeLook is initially [Fresh], and may be changed at any time.
	LakeLook

	system *lakeSystem
	// world contains only shape, so that its distance fields measure the distance to the shore.
	world           solid.World
	shape           *solid.Solid
	fieldsBySpacing map[float32]*solidworld.DistanceField // nil once closed
}

// NewLake adds a lake that fills shape, such as [solid.Tiles] or a [solid.Polygon]. If shape is invalid, the lake is
// closed from the start: [Lake.Err] returns the error at once, and the frame fails with it.
func NewLake(e *engine.Engine, shape solid.Shape) *Lake {
	l := &Lake{LakeLook: Fresh(), system: e.System(newLakeSystem)}
	l.shape = l.world.Add(shape)
	if err := l.Err(); err != nil {
		e.Fail(err)
		return l
	}
	l.fieldsBySpacing = map[float32]*solidworld.DistanceField{}
	l.system.openLakes[l] = struct{}{}
	return l
}

// Err returns the error of [NewLake], or nil.
func (l *Lake) Err() error {
	if err := cmp.Or(l.system.textureErr, errors.Unwrap(l.shape.Err())); err != nil {
		return fmt.Errorf("water.NewLake: %w", err)
	}
	return nil
}

// Contains reports whether point is in the water.
func (l *Lake) Contains(point engine.Vec) bool { return l.world.At(point, solid.Everything) != nil }

// Close frees the lake. It is idempotent.
func (l *Lake) Close() {
	l.closeFields()
	l.shape.Close()
	l.fieldsBySpacing = nil
	delete(l.system.openLakes, l)
}

func (l *Lake) isOpen() bool { return l.fieldsBySpacing != nil }

func (l *Lake) closeFields() {
	for _, field := range l.fieldsBySpacing {
		field.Close()
	}
	clear(l.fieldsBySpacing)
}

// Draw draws the lake in the frame's current layer.
func (l *Lake) Draw(f *engine.Frame) {
	err := cmp.Or(l.Check(), validate.Check("Lake.Draw",
		validate.Require("the lake", l.isOpen(), "is closed"),
		validate.Require("the lake", f.Engine() == l.system.engine, "belongs to another engine"),
	))
	if err != nil {
		f.Engine().Fail(err)
		return
	}
	sortPosition := f.Camera.FindTopCorner(l.shape.Bounds())
	engine.QueueAt(f, queuedLake{lake: l, look: l.LakeLook, time: f.Time()}, sortPosition, drawLake)
}

// lakeSystem holds an engine's open lakes, and the built-in textures.
type lakeSystem struct {
	engine            *engine.Engine
	openLakes         map[*Lake]struct{}
	caustics, ripples *engine.Image
	textureErr        error
}

func newLakeSystem(e *engine.Engine) *lakeSystem {
	caustics, causticsErr := e.NewImage(generateCaustics())
	ripples, ripplesErr := e.NewImage(generateRipples())
	return &lakeSystem{
		engine:     e,
		openLakes:  map[*Lake]struct{}{},
		caustics:   caustics,
		ripples:    ripples,
		textureErr: cmp.Or(causticsErr, ripplesErr),
	}
}

func (s *lakeSystem) Close() {
	for l := range s.openLakes {
		l.Close()
	}
}
