package engine

import (
	"math"
	"slices"
)

// sortEntry pairs an item's index with its sort key, which has Z in the high 32 bits and the screen y in the low 32.
type sortEntry struct {
	key   uint64
	index int
}

// itemSorter orders items with a stable LSD radix sort. For many sprites sorted by y, that is several times as fast as
// a comparison sort.
type itemSorter struct{ entries, scratch []sortEntry }

// sort returns the draw order of items. The result is valid until the next call.
func (s *itemSorter) sort(items []item, camera *Camera) []sortEntry {
	down := camera.downAxis()
	s.entries = s.entries[:0]
	var varyingBits uint64
	for i := range items {
		z := uint32(items[i].layer.Z) ^ 1<<31
		y := toOrderedBits(items[i].computeSortY(&camera.Center, &down))
		s.entries = append(s.entries, sortEntry{uint64(z)<<32 | uint64(y), i})
		varyingBits |= s.entries[i].key ^ s.entries[0].key
	}
	s.scratch = slices.Grow(s.scratch[:0], len(items))[:len(items)]
	for shift := 0; varyingBits>>shift != 0; shift += 8 {
		if byte(varyingBits>>shift) != 0 {
			s.sortByDigit(shift)
		}
	}
	return s.entries
}

// sortByDigit is one counting sort, by the 8 bits of the key that start at bit shift.
func (s *itemSorter) sortByDigit(shift int) {
	var offsets [257]int
	for _, entry := range s.entries {
		offsets[int(byte(entry.key>>shift))+1]++
	}
	for digit := range 256 {
		offsets[digit+1] += offsets[digit]
	}
	for _, entry := range s.entries {
		digit := byte(entry.key >> shift)
		s.scratch[offsets[digit]] = entry
		offsets[digit]++
	}
	s.entries, s.scratch = s.scratch, s.entries
}

// toOrderedBits maps floats to unsigned integers that have the same order. It flips the sign bit of a positive value,
// and every bit of a negative one.
func toOrderedBits(value float32) uint32 {
	bits := math.Float32bits(value + 0) // adding 0 turns -0 into 0
	return bits ^ (uint32(int32(bits)>>31) | 1<<31)
}

// fromOrderedBits is the inverse of [toOrderedBits].
func fromOrderedBits(bits uint32) float32 {
	return math.Float32frombits(bits ^ (uint32(int32(^bits)>>31) | 1<<31))
}

// computeSortY returns the item's screen y, in world units and up to a constant offset.
// center is the camera's, and down is its [Camera.downAxis].
func (it *item) computeSortY(center, down *Vec) float32 {
	// A rotated position can exceed MaxCoordinate, so the items that must sort first or last are moved further out.
	const extremeScale = 1e10
	x, y := float64(it.position[0]), float64(it.position[1])
	switch {
	case !it.layer.SortByY:
		return float32(math.Inf(-1))
	case math.Abs(y) >= MaxCoordinate:
		return it.position[1] * extremeScale
	case it.hasX:
		x += float64(center[0]) * float64(it.layer.Parallax[0])
	default:
		x = float64(center[0])
	}
	y += float64(center[1]) * float64(it.layer.Parallax[1])
	return float32(x*float64(down[0]) + y*float64(down[1]))
}
