package validate

import (
	"fmt"
	"math"
)

// The limits of package engine that file loaders also enforce. Its doc comments state their values.
const (
	// MaxImageSide is the maximum width and height of an image file, in pixels.
	MaxImageSide = 16384
	// MaxKeys is the maximum number of keys in an engine.Curve or an engine.Gradient.
	MaxKeys = 256
	// MaxTextBytes is the maximum length of an engine.Text.
	MaxTextBytes = 1 << 16
)

// maxColorChannel keeps the linear value of an sRGB channel within the range of a half float.
const maxColorChannel = 64

const colorRange = "R, G and B from 0 to 64 and A from 0 to 1"

// rgba is the underlying type of engine.Color, which this package cannot import.
type rgba = struct{ R, G, B, A float32 }

// IsValidColor reports whether an engine.Color has R, G and B from 0 to 64, and A from 0 to 1.
func IsValidColor[C ~rgba](color C) bool {
	c := rgba(color)
	return min(c.R, c.G, c.B, c.A) >= 0 && max(c.R, c.G, c.B) <= maxColorChannel && c.A <= 1
}

// AllFinite reports whether no value is NaN or infinite.
func AllFinite(values ...float32) bool {
	for _, value := range values {
		if !(value >= -math.MaxFloat32 && value <= math.MaxFloat32) {
			return false
		}
	}
	return true
}

// key is the underlying type of engine.Key.
type key[T any] = struct {
	At    float32
	Value T
}

// CheckCurve returns an error unless the keys of an engine.Curve have ascending times from 0 to 1, and finite values.
// Its text continues a sentence that starts with the field's name, for [NoError].
func CheckCurve[K ~key[float32]](keys []K) error {
	return checkKeys(keys, "a finite number", func(value float32) bool { return AllFinite(value) })
}

// CheckGradient is [CheckCurve] for an engine.Gradient, whose values must be valid colors.
func CheckGradient[K ~key[C], C ~rgba](keys []K) error {
	return checkKeys(keys, colorRange, IsValidColor[C])
}

func checkKeys[K ~key[T], T any](keys []K, expectedValue string, isValid func(T) bool) error {
	if len(keys) > MaxKeys {
		return fmt.Errorf("has %d keys, expected at most %d", len(keys), MaxKeys)
	}
	var previousTime float32
	for i := range keys {
		k := key[T](keys[i])
		if !(k.At >= previousTime && k.At <= 1) {
			return fmt.Errorf("has key %d at time %v, expected %v to 1: times must ascend", i+1, k.At, previousTime)
		}
		if !isValid(k.Value) {
			return fmt.Errorf("has key %d out of range: %v, expected %s", i+1, k.Value, expectedValue)
		}
		previousTime = k.At
	}
	return nil
}
