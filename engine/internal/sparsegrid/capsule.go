package sparsegrid

import (
	"image"
	"math"

	"github.com/brume-engine/brume/engine"
)

// Capsule is the set of points within Radius of the segment between From and To.
type Capsule struct {
	From, To engine.Vec
	Radius   float32
}

// Bounds returns the capsule's bounding box.
func (c Capsule) Bounds() engine.Bounds { return engine.BoundsOf(c.From, c.To).Grown(c.Radius) }

// EnsureCapsulePages calls visit for each page that overlaps c and whose key is in clip, creating those that are
// missing. If the grid would exceed [MaxPages], it returns an error and does nothing.
func (s *Grid[State]) EnsureCapsulePages(c Capsule, clip image.Rectangle, visit func(*Page[State])) error {
	keys := s.FindKeys(c.Bounds()).Intersect(clip)
	if availableCount := MaxPages - len(s.pages); keys.Dx()*keys.Dy() > availableCount {
		hasCapacity := s.forEachKey(c, keys, func(key image.Point) bool {
			if s.pagesByKey[key] == nil {
				availableCount--
			}
			return availableCount >= 0
		})
		if !hasCapacity {
			return s.newCapacityError()
		}
	}
	s.forEachKey(c, keys, func(key image.Point) bool {
		visit(s.GetOrCreatePage(key))
		return true
	})
	return nil
}

// forEachKey calls visit for each key in keys whose page overlaps c. It stops and returns false when visit does.
func (s *Grid[State]) forEachKey(c Capsule, keys image.Rectangle, visit func(image.Point) bool) bool {
	pageSize := float64(CellsPerSide * s.spacing)
	radius := float64(c.Radius)
	x, y := float64(c.From[0]), float64(c.From[1])
	dx, dy := float64(c.To[0])-x, float64(c.To[1])-y
	for row := keys.Min.Y; row < keys.Max.Y; row++ {
		top, bottom := float64(row)*pageSize, float64(row+1)*pageSize

		// Clip the segment to the row, expanded by radius. start and end are fractions of its length.
		start, end := 0.0, 1.0
		if dy != 0 {
			start = min(max((top-radius-y)/dy, 0), 1)
			end = min(max((bottom+radius-y)/dy, 0), 1)
		}
		distanceToRow := max(top-max(y, y+dy), min(y, y+dy)-bottom, 0)
		halfWidth := math.Sqrt(max(radius*radius-distanceToRow*distanceToRow, 0))
		left := x + min(start*dx, end*dx) - halfWidth
		right := x + max(start*dx, end*dx) + halfWidth

		firstColumn := max(int(math.Floor(left/pageSize)), keys.Min.X)
		lastColumn := min(int(math.Floor(right/pageSize)), keys.Max.X-1)
		for column := firstColumn; column <= lastColumn; column++ {
			if !visit(image.Pt(column, row)) {
				return false
			}
		}
	}
	return true
}
