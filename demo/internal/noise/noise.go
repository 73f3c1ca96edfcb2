// Package noise provides the hash, the value noise and the random sampling that generate the demo's content.
package noise

import (
	"math"
	"math/rand/v2"

	"github.com/brume-engine/brume/engine"
)

// Hash returns a pseudorandom number in [0, 1) that depends only on its arguments.
func Hash(x, y, seed int) float64 {
	h := uint32(x)*0x9e3779b1 + uint32(y)*0x85ebca6b + uint32(seed)*0xc2b2ae35
	h = (h ^ h>>15) * 0x2c1b3c6d
	h = (h ^ h>>13) * 0x297a2d39
	return float64(h>>8) / (1 << 24)
}

// Hash32 returns [Hash] as a float32.
func Hash32(x, y, seed int) float32 { return float32(Hash(x, y, seed)) }

// FBM1D returns five octaves of linearly interpolated value noise (fractional Brownian motion), in [0, 1). Its graph
// is jagged, like a mountain ridge. x must not be negative.
func FBM1D(x float64, seed int) (sum float64) {
	for octave := range 5 {
		cell, t := math.Modf(x * float64(int(1)<<octave))
		value := lerp(Hash(int(cell), octave, seed), Hash(int(cell)+1, octave, seed), t)
		sum += value / float64(int(2)<<octave)
	}
	return sum
}

// FBM2D returns four octaves of smoothly interpolated value noise, in [0, 1). x and y must not be negative.
func FBM2D(x, y float64, seed int) (sum float64) {
	for octave := range 4 {
		column, u := math.Modf(x * float64(int(1)<<octave))
		row, v := math.Modf(y * float64(int(1)<<octave))
		u = u * u * (3 - 2*u)
		v = v * v * (3 - 2*v)
		hashCorner := func(dx, dy int) float64 { return Hash(int(column)+dx, int(row)+dy, seed+octave) }
		top := lerp(hashCorner(0, 0), hashCorner(1, 0), u)
		bottom := lerp(hashCorner(0, 1), hashCorner(1, 1), u)
		sum += lerp(top, bottom, v) / float64(int(2)<<octave)
	}
	return sum
}

func lerp(a, b, t float64) float64 { return a*(1-t) + b*t }

// RandomOffset returns a uniformly distributed vector between -halfExtent and halfExtent on each axis.
func RandomOffset(random *rand.Rand, halfExtent engine.Vec) engine.Vec {
	return engine.V((2*random.Float32()-1)*halfExtent[0], (2*random.Float32()-1)*halfExtent[1])
}
