// Package solid holds the world's collision geometry: walls that are declared once, and that block light, particles and
// beams.
//
// Solids are stored as exact edges in a spatial hash. Raycasts, point queries and the character controller run on the
// CPU, and need no frame and no device. Shaders get the same edges, and a signed distance field.
//
// A world and its solids must be used from one goroutine: that of the engine, if the world has one.
package solid

import (
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/solidworld"
)

// World is a set of solids. The zero World is empty and has no engine. It must not be copied after use.
type World struct {
	worldHandle //nolint:unused // solidworld.WorldOf calls its promoted method

	excludedBodies []*solidworld.Body // scratch memory of convertFilter
}

// These aliases keep the names of the embedded fields unexported.
//
//nolint:unused // the embedded fields use them
type (
	worldHandle = solidworld.WorldHandle
	bodyHandle  = solidworld.BodyHandle
)

func (w *World) internal() *solidworld.World { return solidworld.WorldOf(w) }

// Of returns the world of e, whose solids affect all of that engine's effects.
func Of(e *engine.Engine) *World { return e.System(newSystem).world }

// system registers a World with its engine, without adding the hooks to World's methods.
type system struct{ world *World }

func newSystem(e *engine.Engine) system {
	w := new(World)
	w.internal().Attach(e)
	return system{w}
}

func (s system) BeginFrame(float64) { s.world.internal().BeginFrame() }

func (s system) Close() { s.world.internal().Close() }

// OnChange registers listener, which is called with the affected area whenever a solid is added, moved, edited or
// closed. An effect uses it to invalidate what it has cached.
func (w *World) OnChange(listener func(area engine.Bounds)) {
	w.internal().OnChange(func(_ *solidworld.Body, area engine.Bounds) { listener(area) })
}
