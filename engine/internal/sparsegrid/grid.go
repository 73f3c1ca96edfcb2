// Package sparsegrid stores a persistent, unbounded 2D grid of 32-bit samples on the GPU, at fixed world positions.
//
// The grid consists of square pages that are created on demand. So it does not depend on any camera, and its cost is
// proportional to the area in use. shaders/sparsegrid/page.glsl defines the layout.
//
// A Grid is not safe for concurrent use.
package sparsegrid

import (
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

const (
	// CellsPerSide is the width and height of a page in cells. There is a sample at each cell corner.
	CellsPerSide = shader.PageCells
	// SamplesPerPage is the number of samples in a page. They are in row-major order.
	SamplesPerPage = (CellsPerSide + 1) * (CellsPerSide + 1)
	// MaxPages is the maximum number of pages in one grid.
	MaxPages = 24_000

	// maxKey bounds the magnitude of a key's coordinates, so that the area of a range of keys cannot overflow.
	maxKey = 1 << 25
)

// Page is one page of a [Grid]. The samples of a new page are undefined.
type Page[State any] struct {
	Key   image.Point // column and row among the pages
	Index int         // offset in the grid's buffer, in pages
	State State       // for the grid's owner; zero in a new page
}

// Grid is a sparse grid whose pages each carry a State.
type Grid[State any] struct {
	spacing    float32
	pagesByKey map[image.Point]*Page[State]
	pages      []*Page[State] // in order of creation
	freePages  []*Page[State] // evicted pages, whose Index can be reused
	samples    graph.GrowableBuffer
	quads      []shader.SparseGridQuad // scratch for UploadQuads
}

// New returns an empty grid whose samples are spacing world units apart.
func New[State any](spacing float32) *Grid[State] {
	return &Grid[State]{spacing: spacing, pagesByKey: map[image.Point]*Page[State]{}}
}

// Close frees the grid's memory, and leaves it empty and ready to use.
func (s *Grid[State]) Close() {
	s.samples.Close()
	*s = *New[State](s.spacing)
}

// Spacing returns the distance between samples, in world units.
func (s *Grid[State]) Spacing() float32 { return s.spacing }

// Pages returns the pages in order of creation. The slice is valid until a page is created or evicted.
func (s *Grid[State]) Pages() []*Page[State] { return s.pages }

// PageBounds returns the world bounds of the page at key.
func (s *Grid[State]) PageBounds(key image.Point) engine.Bounds {
	pageSize := CellsPerSide * s.spacing
	return engine.Bounds{
		Min: engine.V(float32(key.X)*pageSize, float32(key.Y)*pageSize),
		Max: engine.V(float32(key.X+1)*pageSize, float32(key.Y+1)*pageSize),
	}
}

// FindPage returns the page that contains point, or nil, and point's position in that page, in cells.
func (s *Grid[State]) FindPage(point engine.Vec) (*Page[State], engine.Vec) {
	key := s.FindKeys(engine.BoundsOf(point)).Min
	return s.pagesByKey[key], point.Sub(s.PageBounds(key).Min).Mul(1 / s.spacing)
}

// FindKeys returns the keys of the pages that overlap area, whether or not they exist.
func (s *Grid[State]) FindKeys(area engine.Bounds) image.Rectangle {
	toKey := func(coordinate float32) int {
		key := math.Floor(float64(coordinate / (CellsPerSide * s.spacing)))
		return int(min(max(key, -maxKey), maxKey))
	}
	return image.Rect(toKey(area.Min[0]), toKey(area.Min[1]), toKey(area.Max[0])+1, toKey(area.Max[1])+1)
}

// ForEachIn calls visit for each existing page that overlaps area.
func (s *Grid[State]) ForEachIn(area engine.Bounds, visit func(*Page[State])) {
	keys := s.FindKeys(area)
	if keys.Dx()*keys.Dy() > len(s.pages) {
		for _, page := range s.pages {
			if page.Key.In(keys) {
				visit(page)
			}
		}
		return
	}
	for y := keys.Min.Y; y < keys.Max.Y; y++ {
		for x := keys.Min.X; x < keys.Max.X; x++ {
			if page := s.pagesByKey[image.Pt(x, y)]; page != nil {
				visit(page)
			}
		}
	}
}

// EnsurePages calls visit for each page that overlaps area, in row-major order, creating those that are missing.
// It returns their keys. If the grid would exceed [MaxPages], it returns an error and does nothing.
func (s *Grid[State]) EnsurePages(area engine.Bounds, visit func(*Page[State])) (image.Rectangle, error) {
	keys := s.FindKeys(area)
	missingCount := keys.Dx() * keys.Dy()
	s.ForEachIn(area, func(*Page[State]) { missingCount-- })
	if len(s.pages)+missingCount > MaxPages {
		return keys, s.newCapacityError()
	}
	for y := keys.Min.Y; y < keys.Max.Y; y++ {
		for x := keys.Min.X; x < keys.Max.X; x++ {
			visit(s.GetOrCreatePage(image.Pt(x, y)))
		}
	}
	return keys, nil
}

func (s *Grid[State]) newCapacityError() error {
	return fmt.Errorf("a mask covers at most %d pages of %d×%[2]d cells: increase its sample spacing, which is %v",
		MaxPages, CellsPerSide, s.spacing)
}

// GetOrCreatePage returns the page at key, creating it if it is missing. The caller must not exceed [MaxPages].
func (s *Grid[State]) GetOrCreatePage(key image.Point) *Page[State] {
	page := s.pagesByKey[key]
	if page != nil {
		return page
	}
	if last := len(s.freePages) - 1; last >= 0 {
		page = s.freePages[last]
		s.freePages = s.freePages[:last]
		*page = Page[State]{Key: key, Index: page.Index}
	} else {
		page = &Page[State]{Key: key, Index: len(s.pages)}
	}
	s.pagesByKey[key] = page
	s.pages = append(s.pages, page)
	return page
}

// EvictPages removes the pages for which shouldEvict returns true.
func (s *Grid[State]) EvictPages(shouldEvict func(*Page[State]) bool) {
	s.pages = slices.DeleteFunc(s.pages, func(page *Page[State]) bool {
		if !shouldEvict(page) {
			return false
		}
		delete(s.pagesByKey, page.Key)
		s.freePages = append(s.freePages, page)
		return true
	})
}
