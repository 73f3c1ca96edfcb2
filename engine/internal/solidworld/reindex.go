package solidworld

import (
	"slices"
)

// indexState records how a body is stored in its world's spatial indices.
type indexState struct {
	partition *partition // that holds the edges; nil if none does
	groups    []edgeList // the edges of each of the geometry's edge groups
	box       boxHandle

	isQueued          bool // it is in World.editedBodies
	areBoundsDirty    bool
	areAllGroupsDirty bool
	dirtyGroups       indexSet
}

// queueEdit defers reindexing to the next query or frame, so that several edits share its cost.
func (b *Body) queueEdit() {
	if !b.index.isQueued {
		b.index.isQueued = true
		b.world.editedBodies = append(b.world.editedBodies, b)
	}
}

func (b *Body) invalidateEdges() {
	b.index.areAllGroupsDirty = true
	b.index.areBoundsDirty = true
	b.queueEdit()
}

// optimizeInterval is the workCount that each frame passes to spatialHash.optimize. Without an engine, that many
// queries count as one frame. With an engine, queries do not count: their number depends on the camera, and the GPU's
// results must not.
const optimizeInterval = 1024

// applyEdits brings the spatial indices up to date. Every query calls it first.
func (w *World) applyEdits() {
	if len(w.editedBodies) > 0 {
		w.reindexEditedBodies()
	}
	if w.engine == nil {
		w.queryCount++
		if w.queryCount%optimizeInterval == 0 {
			w.optimizeIndices()
		}
	}
}

func (w *World) reindexEditedBodies() {
	for _, body := range w.editedBodies {
		w.reindexBody(body)
	}
	clear(w.editedBodies)
	w.editedBodies = w.editedBodies[:0]
	for i := range w.partitions {
		w.partitions[i].commit()
	}
	w.bodyBounds.commit()
}

// optimizeIndices lets the grids adapt to earlier edits even if no further edits arrive.
func (w *World) optimizeIndices() {
	for i := range w.partitions {
		w.partitions[i].grid.optimize(optimizeInterval)
	}
	w.bodyBounds.optimize(optimizeInterval)
	w.moves.sweptBounds.optimize(optimizeInterval)
}

func (w *World) reindexBody(body *Body) {
	state := &body.index
	if state.areAllGroupsDirty {
		state.removeEdges()
	}
	if !body.isOpen {
		w.bodyBounds.remove(&state.box)
		*state = indexState{}
		return
	}
	if state.areBoundsDirty {
		w.bodyBounds.set(&state.box, body, body.bounds)
	}
	state.partition = &w.partitions[staticPartition]
	if body.isMoving {
		state.partition = &w.partitions[movingPartition]
	}
	state.groups = extendTo(state.groups, body.geometry.groupCount())
	if state.areAllGroupsDirty {
		for group := range state.groups {
			w.reindexGroup(body, group)
		}
	} else {
		for _, group := range state.dirtyGroups.members {
			w.reindexGroup(body, int(group))
		}
	}
	state.dirtyGroups.clear()
	state.isQueued = false
	state.areBoundsDirty = false
	state.areAllGroupsDirty = false
}

func (state *indexState) removeEdges() {
	for group := range state.groups {
		for state.groups[group] != 0 {
			state.partition.removeFirstEdge(&state.groups[group])
		}
	}
}

func (w *World) reindexGroup(body *Body, group int) {
	w.groupEdges = slices.Grow(w.groupEdges[:0], chunkSide) // the maximum edge count of one grid line of tiles
	w.groupEdges = body.geometry.appendEdges(w.groupEdges, group, &body.transform)
	for i := range w.groupEdges {
		w.groupEdges[i].body = body
		w.groupEdges[i].blocks = body.blocks
	}
	body.index.partition.replaceEdges(&body.index.groups[group], w.groupEdges)
	clear(w.groupEdges)
}
