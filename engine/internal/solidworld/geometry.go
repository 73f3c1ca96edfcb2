package solidworld

import (
	"encoding/binary"
	"hash/fnv"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/vec64"
)

// MinSize is the minimum length of a side or a radius, in world units.
const MinSize = 1e-3

// Geometry is a shape in local space, with its pivot at the origin. Its edges are divided into groups, and an edit
// replaces whole groups.
type Geometry interface {
	groupCount() int
	// appendEdges appends the edges of group, in world space.
	appendEdges(edges []edge, group int, localToWorld *transform) []edge
	computeBounds(localToWorld *transform) engine.Bounds
	contains(point vec64.Vec) bool
}

// Pose is the position of a body's pivot, and its clockwise rotation in radians.
type Pose struct {
	Position engine.Vec
	Angle    float32
}

// transform is a rotation followed by a translation. It is in double precision, so that a point
// far from a body's pivot is rounded only once.
type transform struct {
	translation vec64.Vec
	rotation    vec64.Vec // the cosine and the sine
}

func newTransform(translation vec64.Vec, angle float64) transform {
	return transform{translation, vec64.New(1, 0).Rotate(angle)}
}

func (t *transform) rotate(v vec64.Vec) vec64.Vec {
	return vec64.New(v.X*t.rotation.X-v.Y*t.rotation.Y, v.X*t.rotation.Y+v.Y*t.rotation.X)
}

func (t *transform) toWorld(point vec64.Vec) vec64.Vec { return t.rotate(point).Add(t.translation) }

func (t *transform) toLocal(point vec64.Vec) vec64.Vec {
	offset := point.Sub(t.translation)
	return vec64.New(t.rotation.Dot(offset), t.rotation.Cross(offset))
}

// Contour is a closed, clockwise polygon. With two vertices it is a two-sided segment that contains nothing.
type Contour []engine.Vec

func (Contour) groupCount() int { return 1 }

func (c Contour) appendEdges(edges []edge, _ int, localToWorld *transform) []edge {
	a := localToWorld.toWorld(vec64.FromVec32(c[0])).ToVec32()
	for i := range c {
		b := localToWorld.toWorld(vec64.FromVec32(c[(i+1)%len(c)])).ToVec32()
		edges = append(edges, edge{a: a, b: b})
		a = b
	}
	return edges
}

func (c Contour) computeBounds(localToWorld *transform) engine.Bounds {
	bounds := engine.BoundsOf(localToWorld.translation.ToVec32())
	for _, vertex := range c {
		extendBounds(&bounds, localToWorld.toWorld(vec64.FromVec32(vertex)).ToVec32())
	}
	return bounds
}

// contains applies the even-odd rule.
func (c Contour) contains(point vec64.Vec) bool {
	p := point.ToVec32()
	isInside := false
	for i, a := range c {
		b := c[(i+1)%len(c)]
		if (a[1] > p[1]) != (b[1] > p[1]) && (computeOrientation(a, b, p) > 0) == (b[1] > p[1]) {
			isInside = !isInside
		}
	}
	return isInside && len(c) > 2
}

// computeOrientation returns twice the signed area of a triangle. It is positive if p is to the right of the line from
// a to b, with y pointing down.
func computeOrientation(a, b, p engine.Vec) float64 {
	origin := vec64.FromVec32(a)
	return vec64.FromVec32(b).Sub(origin).Cross(vec64.FromVec32(p).Sub(origin))
}

// Disc is a filled circle with this radius.
type Disc float32

func (Disc) groupCount() int { return 1 }

func (d Disc) appendEdges(edges []edge, _ int, localToWorld *transform) []edge {
	center := localToWorld.translation.ToVec32()
	return append(edges, edge{a: center, b: center, radius: float32(d)})
}

func (d Disc) computeBounds(localToWorld *transform) engine.Bounds {
	return engine.BoundsOf(localToWorld.translation.ToVec32()).Grown(float32(d))
}

func (d Disc) contains(point vec64.Vec) bool { return point.Length() < float64(d) }

// HashShape returns a hash of the body's geometry that is the same in every process. It does not depend on the pose, or
// on which tiles are filled. Saved files contain it, so it must never change.
func (b *Body) HashShape() uint64 {
	var kind byte
	var values any = []byte{}
	switch g := b.geometry.(type) {
	case Contour:
		kind, values = 'P', []engine.Vec(g)
	case Disc:
		kind, values = 'C', float32(g)
	case *lens:
		kind, values = 'L', [...]float64{g.halfHeight, g.halfThickness, g.radii[0], g.radii[1]}
	case *tileGrid:
		kind, values = 'T', g.cellSize
	}
	encoded, _ := binary.Append([]byte{kind}, binary.LittleEndian, values) // values has a fixed size
	hash := fnv.New64a()
	hash.Write(encoded)
	return hash.Sum64()
}
