// Package solidworld implements package solid: the bodies and their spatial indices, the queries, the character
// controller, and the copies of the geometry on the GPU. Package solid validates arguments before they get here.
//
// Built-in effects call this package for what programs do not need: the particles' colliders and distance grid, body
// IDs, shape hashes and tile inspection. [WorldOf] and [BodyOf] convert from the public types.
package solidworld

import (
	"slices"

	"github.com/brume-engine/brume/engine"
)

// World is a set of bodies. The zero World is empty and has no engine.
type World struct {
	engine     *engine.Engine // nil in a standalone world, which has no frames
	frameCount int
	addCount   uint64
	ids        bodyRegistry

	// The broad phase.
	partitions   [2]partition
	bodyBounds   boxIndex
	editedBodies []*Body // those whose indexState is out of date
	movingBodies []*Body // those of the moving partition; empty without an engine
	queryCount   int     // counted only without an engine

	// The character controller.
	moves      moveIndex
	slideCount uint64
	solver     slideSolver
	slideCache slideCache

	// Derived data, which each edit invalidates.
	listeners      []func(body *Body, area engine.Bounds)
	distanceFields []*DistanceField
	edgeBuffers    map[Blocks]*edgeBuffer
	colliders      colliders
	distanceGrid   distanceGrid

	// Scratch memory.
	drawPoints       []engine.Vec
	containingBodies []*Body
	groupEdges       []edge
}

// Attach makes an empty world belong to e, whose frames must then call [World.BeginFrame].
func (w *World) Attach(e *engine.Engine) {
	w.engine = e
	w.ids.byID = map[uint32]*Body{}
}

// BeginFrame takes the moves since the previous frame as this frame's motion, and applies the queued edits.
func (w *World) BeginFrame() {
	w.advanceMotion()
	w.applyEdits()
	w.optimizeIndices()
	w.frameCount++
	w.ids.releaseExpired(w.frameCount)
}

// FrameCount returns the number of calls of [World.BeginFrame].
func (w *World) FrameCount() int { return w.frameCount }

// Close frees the world's GPU buffers and distance fields.
func (w *World) Close() {
	for _, field := range slices.Clone(w.distanceFields) {
		field.Close()
	}
	for _, edges := range w.edgeBuffers {
		edges.buffer.Close()
	}
	w.colliders.edges.buffer.Close()
	w.distanceGrid.buffer.Close()
}

// ReportError fails the frame with err if the world has an engine. It returns err.
func (w *World) ReportError(err error) error {
	if w.engine != nil {
		w.engine.Fail(err)
	}
	return err
}

// OnChange registers listener, which is called with the affected area whenever a body is added, moved, edited or
// closed. A move reports both the old and the new bounds.
func (w *World) OnChange(listener func(body *Body, area engine.Bounds)) {
	w.listeners = append(w.listeners, listener)
}

// notifyChange reports that body changed within area. Only the distance fields that include any of blocks are affected.
func (w *World) notifyChange(body *Body, area engine.Bounds, blocks Blocks) {
	for _, listener := range w.listeners {
		listener(body, area)
	}
	for _, field := range w.distanceFields {
		if field.blocks&blocks != 0 {
			field.invalidate(area)
		}
	}
}
