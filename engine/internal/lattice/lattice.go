// Package lattice maps world coordinates and times onto the integer lattice of the shaders' noise.
package lattice

import "math"

// SplitCoord splits a coordinate, in lattice cells, into a cell index and an offset from 0 to 1. The index wraps at
// 32 bits, as the shaders' hash does, so noise keeps its precision at any distance and at any time.
func SplitCoord(coordinate float64) (cell int32, offset float32) {
	floor := math.Floor(coordinate)
	return int32(int64(math.Mod(floor, 1<<32))), float32(coordinate - floor)
}
