package decal

import (
	"cmp"
	"image"
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/sparsegrid"
	"github.com/brume-engine/brume/engine/internal/vec64"
	"github.com/brume-engine/brume/engine/solid"
)

const (
	// pageSide is the side of a page in world units. A texel is one unit.
	pageSide = sparsegrid.CellsPerSide
	// pageOffset centers page (0, 0) on the origin, so that a small solid needs one page instead of four.
	pageOffset = -pageSide / 2
	// maxPageKey bounds page coordinates. It exceeds the distance in pages between any two valid positions.
	maxPageKey = 1 << 28
)

// pose maps a surface's local coordinates to world coordinates.
type pose struct {
	position engine.Vec
	angle    float32
}

// getPose returns the current pose of s, or the identity if s is nil.
func getPose(s *solid.Solid) pose {
	if s == nil {
		return pose{}
	}
	return pose{s.Position(), s.Angle()}
}

func (p pose) toLocal(worldPoint vec64.Vec) vec64.Vec {
	offset := worldPoint.Sub(vec64.FromVec32(p.position))
	if p.angle == 0 {
		return offset
	}
	return offset.Rotate(-float64(p.angle))
}

// localBounds is a rectangle in a surface's local coordinates.
type localBounds struct{ min, max vec64.Vec }

func (b localBounds) center() vec64.Vec { return b.min.Add(b.max).Mul(0.5) }

func (b localBounds) expand(margin float64) localBounds {
	offset := vec64.Vec{X: margin, Y: margin}
	return localBounds{b.min.Sub(offset), b.max.Add(offset)}
}

// findPageKeys returns the keys of the pages that b overlaps.
func (b localBounds) findPageKeys() image.Rectangle {
	toKey := func(coordinate float64) int { return floorToKey((coordinate - pageOffset) / pageSide) }
	return image.Rect(toKey(b.min.X), toKey(b.min.Y), toKey(b.max.X)+1, toKey(b.max.Y)+1)
}

func floorToKey(value float64) int { return int(min(max(math.Floor(value), -maxPageKey), maxPageKey)) }

// getPageCorner returns the local coordinates of the first texel of the page with key.
func getPageCorner(key image.Point) vec64.Vec {
	return vec64.Vec{X: float64(key.X)*pageSide + pageOffset, Y: float64(key.Y)*pageSide + pageOffset}
}

// surface is a sparse texture that is attached to a solid, or to the world.
type surface struct {
	solid         *solid.Solid // nil for the world
	drawOrder     int
	pages         []*page // in creation order
	pagesByKey    map[image.Point]*page
	keyBounds     image.Rectangle
	maxMarkRadius float32
	isDirty       bool // it is in Layer.dirtySurfaces
	indexEntry    indexEntry
}

func newSurface(owner *solid.Solid) *surface {
	return &surface{solid: owner, pagesByKey: map[image.Point]*page{}}
}

func compareDrawOrder(a, b *surface) int { return cmp.Compare(a.drawOrder, b.drawOrder) }

func (s *surface) ensurePage(key image.Point) *page {
	p := s.pagesByKey[key]
	if p == nil {
		p = &page{key: key}
		s.pagesByKey[key] = p
		s.pages = append(s.pages, p)
		s.keyBounds = s.keyBounds.Union(image.Rectangle{key, key.Add(image.Pt(1, 1))})
	}
	return p
}

func (s *surface) forEachPageIn(area localBounds, visit func(*page)) {
	forEachInKeyRange(s.pagesByKey, area.findPageKeys().Intersect(s.keyBounds), visit)
}

// forEachInKeyRange visits the values of byKey whose keys are in keys, in no particular order.
func forEachInKeyRange[T any](byKey map[image.Point]*T, keys image.Rectangle, visit func(*T)) {
	if keys.Dx()*keys.Dy() > len(byKey) {
		for key, value := range byKey {
			if key.In(keys) {
				visit(value)
			}
		}
		return
	}
	for y := keys.Min.Y; y < keys.Max.Y; y++ {
		for x := keys.Min.X; x < keys.Max.X; x++ {
			if value := byKey[image.Pt(x, y)]; value != nil {
				visit(value)
			}
		}
	}
}
