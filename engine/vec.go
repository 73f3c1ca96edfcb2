package engine

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/brume-engine/brume/internal/validate"
)

// MaxCoordinate is the limit on the magnitude of any position or length in the world.
const MaxCoordinate = validate.MaxCoordinate

// Vec is a 2D position or direction.
type Vec = mgl32.Vec2

// V returns the vector (x, y).
func V(x, y float32) Vec { return Vec{x, y} }

func toVec(p image.Point) Vec { return Vec{float32(p.X), float32(p.Y)} }

// UnitVector returns the unit vector at angle: 0 points right, and π/2 points down.
func UnitVector(angle float32) Vec {
	sin, cos := math.Sincos(float64(angle))
	return Vec{float32(cos), float32(sin)}
}

// Rotate returns v rotated clockwise by angle.
func Rotate(v Vec, angle float32) Vec { return rotateToAxis(v, UnitVector(angle)) }

// rotateToAxis applies to v the rotation that maps (1, 0) to the unit vector xAxis.
func rotateToAxis(v, xAxis Vec) Vec {
	return Vec{v[0]*xAxis[0] - v[1]*xAxis[1], v[0]*xAxis[1] + v[1]*xAxis[0]}
}

// NearestOnSegment returns the point of the segment from a to b that is nearest to p.
func NearestOnSegment(p, a, b Vec) Vec {
	direction := b.Sub(a)
	if squaredLength := direction.Dot(direction); squaredLength > 0 {
		return a.Add(direction.Mul(min(max(p.Sub(a).Dot(direction)/squaredLength, 0), 1)))
	}
	return a
}

// Bounds is an axis-aligned bounding box in the world.
type Bounds struct{ Min, Max Vec }

// BoundsOf returns the bounding box of one or more points.
func BoundsOf(first Vec, rest ...Vec) Bounds {
	b := Bounds{first, first}
	for _, p := range rest {
		b = Bounds{V(min(b.Min[0], p[0]), min(b.Min[1], p[1])), V(max(b.Max[0], p[0]), max(b.Max[1], p[1]))}
	}
	return b
}

// Union returns the smallest box that contains b and other.
func (b Bounds) Union(other Bounds) Bounds { return BoundsOf(b.Min, b.Max, other.Min, other.Max) }

// Grown returns b expanded by margin on each side.
func (b Bounds) Grown(margin float32) Bounds {
	return Bounds{b.Min.Sub(V(margin, margin)), b.Max.Add(V(margin, margin))}
}

// Intersection returns the common part of b and other, which must overlap.
func (b Bounds) Intersection(other Bounds) Bounds {
	return Bounds{
		Min: V(max(b.Min[0], other.Min[0]), max(b.Min[1], other.Min[1])),
		Max: V(min(b.Max[0], other.Max[0]), min(b.Max[1], other.Max[1])),
	}
}

// Size returns the width and height of b.
func (b Bounds) Size() Vec { return b.Max.Sub(b.Min) }

// Overlaps reports whether b and other overlap or touch.
func (b Bounds) Overlaps(other Bounds) bool {
	return b.Min[0] <= other.Max[0] && other.Min[0] <= b.Max[0] && b.Min[1] <= other.Max[1] && other.Min[1] <= b.Max[1]
}

func (b Bounds) corners() [4]Vec {
	return [...]Vec{b.Min, b.Max, {b.Min[0], b.Max[1]}, {b.Max[0], b.Min[1]}}
}
