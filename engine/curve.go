package engine

import "slices"

// Key is a keyframe: a value at the time At, which is from 0 to 1.
type Key[T any] struct {
	At    float32
	Value T
}

// Curve is a piecewise linear function through at most 256 keys, in order of time. It is constant before the first key
// and after the last.
type Curve []Key[float32]

// Gradient is a [Curve] of colors. It interpolates in sRGB space, as image editors do.
type Gradient []Key[Color]

// Evenly returns uniformly spaced keys from time 0 to time 1, for a [Curve] or a [Gradient].
func Evenly[T any](values ...T) []Key[T] {
	keys := make([]Key[T], len(values))
	for i, value := range values {
		keys[i] = Key[T]{float32(i) / float32(max(len(values)-1, 1)), value}
	}
	return keys
}

// At evaluates the curve at time t. An empty curve is 1 everywhere.
func (c Curve) At(t float32) float32 {
	if len(c) == 0 {
		return 1
	}
	return lerp(findSegment(c, t))
}

// At evaluates the gradient at time t. An empty gradient is white everywhere.
func (g Gradient) At(t float32) Color {
	if len(g) == 0 {
		return White
	}
	before, after, fraction := findSegment(g, t)
	return before.Lerp(after, fraction)
}

func lerp(from, to, fraction float32) float32 { return from + (to-from)*fraction }

// findSegment returns the values of the keys around time t, and the fraction of their interval that has elapsed at t.
func findSegment[T any](keys []Key[T], t float32) (before, after T, fraction float32) {
	nextIndex := slices.IndexFunc(keys, func(key Key[T]) bool { return key.At > t })
	switch nextIndex {
	case 0:
		return keys[0].Value, keys[0].Value, 0
	case -1:
		return keys[len(keys)-1].Value, keys[len(keys)-1].Value, 0
	}
	previous, next := keys[nextIndex-1], keys[nextIndex]
	return previous.Value, next.Value, (t - previous.At) / (next.At - previous.At)
}
