package solidworld

import (
	"math/bits"

	"github.com/brume-engine/brume/engine"
)

// boxIndex finds bodies by a bounding box. It is a hierarchical grid, with a level for each range of sizes, so that
// one large body does not enlarge the cells of many small ones.
type boxIndex struct {
	levels []boxLevel
}

type boxLevel struct {
	grid   spatialHash
	bodies slotPool[*Body]
}

// boxHandle locates a body in a boxIndex. The zero value is invalid.
type boxHandle struct {
	level, item int32
	isValid     bool
}

// set inserts body or replaces its box, at most once between commits.
func (x *boxIndex) set(handle *boxHandle, body *Body, bounds engine.Bounds) {
	x.remove(handle)
	// Level 0 holds sizes below 64 units, and each further level sizes 16 times as large.
	levelIndex := (bits.Len64(uint64(maxMagnitude(bounds.Size())/64)) + 3) / 4
	x.levels = extendTo(x.levels, levelIndex+1)
	level := &x.levels[levelIndex]
	*handle = boxHandle{int32(levelIndex), level.bodies.add(body), true}
	level.grid.insert(handle.item, newBoxFootprint(bounds))
}

func (x *boxIndex) remove(handle *boxHandle) {
	if handle.isValid {
		level := &x.levels[handle.level]
		level.bodies.remove(handle.item)
		level.grid.remove(handle.item)
		*handle = boxHandle{}
	}
}

func (x *boxIndex) commit() {
	for i := range x.levels {
		x.levels[i].grid.commit()
	}
}

func (x *boxIndex) optimize(workCount int) {
	for i := range x.levels {
		x.levels[i].grid.optimize(workCount)
	}
}

// forEachIn visits every body whose box touches area. It may visit other bodies, and some more than once.
func (x *boxIndex) forEachIn(area engine.Bounds, visit func(*Body)) {
	for i := range x.levels {
		level := &x.levels[i]
		level.grid.forEachIn(area, func(item int32) { visit(level.bodies.values[item]) })
	}
}
