package decal

import (
	"image"
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/vec64"
)

// indexLevelCount is enough for a surface of any size.
const indexLevelCount = 16

// surfaceIndex is a spatial index for view culling. It is a hierarchy of loose grids: a surface is in the cell that
// contains its center, on the first level whose cells are at least as large as its radius. The zero value is empty.
type surfaceIndex struct {
	levels [indexLevelCount]map[image.Point]*surface // the head of each cell's doubly linked list
}

// indexEntry is a surface's node in the list of its cell.
type indexEntry struct {
	isLinked       bool
	level          int
	cell           image.Point
	previous, next *surface
}

// getIndexCellSide returns the side of a level's cells in world units. It quadruples with each level.
func getIndexCellSide(level int) float64 { return math.Ldexp(128, 2*level) }

func findIndexCell(point vec64.Vec, level int) image.Point {
	side := getIndexCellSide(level)
	return image.Pt(floorToKey(point.X/side), floorToKey(point.Y/side))
}

// update inserts s, or moves it to the cell of its current pose and extent.
func (index *surfaceIndex) update(s *surface) {
	bounds := localBounds{getPageCorner(s.keyBounds.Min), getPageCorner(s.keyBounds.Max)}
	center := bounds.center().Rotate(float64(s.solid.Angle())).Add(vec64.FromVec32(s.solid.Position()))
	radius := bounds.max.Sub(bounds.min).Length() / 2
	level := 0
	for getIndexCellSide(level) < radius {
		level++
	}
	cell := findIndexCell(center, level)
	if entry := &s.indexEntry; entry.isLinked && entry.level == level && entry.cell == cell {
		return
	}

	index.remove(s)
	if index.levels[level] == nil {
		index.levels[level] = map[image.Point]*surface{}
	}
	head := index.levels[level][cell]
	s.indexEntry = indexEntry{isLinked: true, level: level, cell: cell, next: head}
	if head != nil {
		head.indexEntry.previous = s
	}
	index.levels[level][cell] = s
}

func (index *surfaceIndex) remove(s *surface) {
	entry := s.indexEntry
	switch {
	case !entry.isLinked:
		return
	case entry.previous != nil:
		entry.previous.indexEntry.next = entry.next
	case entry.next != nil:
		index.levels[entry.level][entry.cell] = entry.next
	default:
		delete(index.levels[entry.level], entry.cell)
	}
	if entry.next != nil {
		entry.next.indexEntry.previous = entry.previous
	}
	s.indexEntry = indexEntry{}
}

// appendCandidates appends the surfaces that may overlap area, in no particular order.
func (index *surfaceIndex) appendCandidates(surfaces []*surface, area engine.Bounds) []*surface {
	for level, cells := range index.levels {
		if len(cells) == 0 {
			continue
		}
		keys := image.Rectangle{
			Min: findIndexCell(vec64.FromVec32(area.Min), level),
			Max: findIndexCell(vec64.FromVec32(area.Max), level).Add(image.Pt(1, 1)),
		}
		// A surface can extend one cell beyond its own.
		forEachInKeyRange(cells, keys.Inset(-1), func(head *surface) {
			for s := head; s != nil; s = s.indexEntry.next {
				surfaces = append(surfaces, s)
			}
		})
	}
	return surfaces
}
