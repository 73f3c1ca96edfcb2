// Package vec64 provides a 2D vector in double precision, in which products of float32 values are exact.
// As in the engine, y points down, so positive angles are clockwise.
package vec64

import (
	"math"

	"github.com/brume-engine/brume/engine"
)

// Vec is a point or a direction.
type Vec struct{ X, Y float64 }

// New returns the vector (x, y).
func New(x, y float64) Vec { return Vec{x, y} }

// FromVec32 converts v exactly.
func FromVec32(v engine.Vec) Vec { return Vec{float64(v[0]), float64(v[1])} }

// ToVec32 rounds v to single precision.
func (v Vec) ToVec32() engine.Vec { return engine.V(float32(v.X), float32(v.Y)) }

// Add returns v + w.
func (v Vec) Add(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y} }

// Sub returns v − w.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y} }

// Mul returns v multiplied by scale.
func (v Vec) Mul(scale float64) Vec { return Vec{v.X * scale, v.Y * scale} }

// Dot returns the dot product.
func (v Vec) Dot(w Vec) float64 { return v.X*w.X + v.Y*w.Y }

// Cross returns the 2D cross product, which is positive if w is clockwise from v.
func (v Vec) Cross(w Vec) float64 { return v.X*w.Y - v.Y*w.X }

// Length returns the Euclidean length.
func (v Vec) Length() float64 { return math.Sqrt(v.Dot(v)) }

// Normalize returns the unit vector along v, or (0, −1) if v is zero.
func (v Vec) Normalize() Vec {
	if length := v.Length(); length > 0 {
		return v.Mul(1 / length)
	}
	return Vec{0, -1}
}

// Rotate returns v rotated clockwise by angle, in radians.
func (v Vec) Rotate(angle float64) Vec {
	sin, cos := math.Sincos(angle)
	return Vec{v.X*cos - v.Y*sin, v.X*sin + v.Y*cos}
}

// Perpendicular returns v rotated clockwise by a right angle.
func (v Vec) Perpendicular() Vec { return Vec{-v.Y, v.X} }

// NearestOnSegment returns the point of the segment from a to b that is nearest to v.
func (v Vec) NearestOnSegment(a, b Vec) Vec {
	segment := b.Sub(a)
	projection := v.Sub(a).Dot(segment)
	squaredLength := segment.Dot(segment)
	switch {
	case projection <= 0:
		return a
	case projection >= squaredLength:
		return b
	default:
		return a.Add(segment.Mul(projection / squaredLength))
	}
}

// IntersectCircle returns the signed distances at which the line from v along the unit vector direction enters and
// exits a circle. Both are NaN if the line misses it.
func (v Vec) IntersectCircle(direction, center Vec, radius float64) (entry, exit float64) {
	toCenter := center.Sub(v)
	lateralOffset := direction.Cross(toCenter)
	halfChord := math.Sqrt(radius*radius - lateralOffset*lateralOffset)
	return toCenter.Dot(direction) - halfChord, toCenter.Dot(direction) + halfChord
}
