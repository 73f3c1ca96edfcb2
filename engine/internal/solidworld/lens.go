package solidworld

import (
	"math"

	"github.com/brume-engine/brume/engine/internal/vec64"
	"github.com/brume-engine/brume/internal/validate"
)

// lens is an optical lens whose axis is x. Face 0 is on the left, and face 1 on the right.
type lens struct {
	Contour // approximates the arcs for everything but World.FindCrossing and point queries

	halfHeight, halfThickness float64
	radii                     [2]float64 // of curvature: positive if convex, negative if concave, and 0 if flat
}

// faceDirections holds the x component of each face's outward normal on the axis.
var faceDirections = [2]float64{-1, 1}

// NewLens returns the geometry of a solid.Lens, or an error if its faces intersect.
func NewLens(height, thickness float32, radii [2]float32) (Geometry, error) {
	l := &lens{
		halfHeight:    float64(height) / 2,
		halfThickness: float64(thickness) / 2,
		radii:         [2]float64{float64(radii[0]), float64(radii[1])},
	}
	rimThickness := l.computeFaceOffset(0, l.halfHeight) + l.computeFaceOffset(1, l.halfHeight)
	if rimThickness < 0 {
		const format = "is %v, expected at least %.6g, below which the faces cross before the rim"
		minThickness := float64(thickness) - rimThickness
		return nil, validate.Check("Lens", validate.Violation("Thickness", format, thickness, minThickness))
	}
	for face := range l.radii {
		l.tessellateFace(face)
	}
	return l, nil
}

// computeFaceOffset returns the outward distance along the axis from the center to face, at the height y.
func (l *lens) computeFaceOffset(face int, y float64) float64 {
	radius := l.radii[face]
	if radius == 0 {
		return l.halfThickness
	}
	return l.halfThickness - radius + math.Copysign(math.Sqrt(max(radius*radius-y*y, 0)), radius)
}

// tessellateFace appends the vertices of face to the contour.
func (l *lens) tessellateFace(face int) {
	const maxError = 0.02 // from a chord to its arc, in world units
	radius := math.Abs(l.radii[face])
	chordCount := 1
	var halfAngle float64
	if radius != 0 {
		halfAngle = math.Asin(min(l.halfHeight/radius, 1))
		chordCount = int(halfAngle/math.Sqrt(2*maxError/radius)) + 1
	}
	for i := range chordCount + 1 {
		y := l.halfHeight * float64(2*i-1)
		if radius != 0 {
			y = radius * math.Sin(halfAngle*(2*float64(i)/float64(chordCount)-1))
		}
		vertex := vec64.New(l.computeFaceOffset(face, y), y).Mul(faceDirections[face])
		l.Contour = append(l.Contour, vertex.ToVec32())
	}
}

func (l *lens) contains(point vec64.Vec) bool {
	return math.Abs(point.Y) < l.halfHeight &&
		-point.X < l.computeFaceOffset(0, point.Y) && point.X < l.computeFaceOffset(1, point.Y)
}

func (l *lens) appendEdges(edges []edge, group int, localToWorld *transform) []edge {
	first := len(edges)
	edges = l.Contour.appendEdges(edges, group, localToWorld)
	for i := first; i < len(edges); i++ {
		edges[i].isLensProxy = true
	}
	return edges
}

// intersectRay returns the first intersection of a ray with the exact outline, in local space.
// distance is +Inf if there is none.
func (l *lens) intersectRay(origin, direction vec64.Vec) (distance float64, normal vec64.Vec) {
	const epsilon = 1e-9 // overlaps the faces and the rims, so that no ray passes between them
	distance = math.Inf(1)
	keepNearest := func(t float64, candidateNormal vec64.Vec, isOnOutline bool) {
		if isOnOutline && t > 0 && t < distance {
			distance, normal = t, candidateNormal
		}
	}
	for face, radius := range l.radii {
		sign := faceDirections[face]

		// The top rim is tested with the left face, and the bottom rim with the right face.
		t := (sign*l.halfHeight - origin.Y) / direction.Y
		x := origin.X + t*direction.X
		isOnRim := -x <= l.computeFaceOffset(0, l.halfHeight)+epsilon &&
			x <= l.computeFaceOffset(1, l.halfHeight)+epsilon
		keepNearest(t, vec64.New(0, sign), isOnRim)

		center := vec64.New(sign*(l.halfThickness-radius), 0)
		if radius == 0 {
			t = (center.X - origin.X) / direction.X
			keepNearest(t, vec64.New(sign, 0), math.Abs(origin.Y+t*direction.Y) <= l.halfHeight+epsilon)
			continue
		}
		entry, exit := origin.IntersectCircle(direction, center, math.Abs(radius))
		for _, t := range [...]float64{entry, exit} {
			point := origin.Add(direction.Mul(t))
			arcNormal := point.Sub(center).Mul(1 / radius)
			keepNearest(t, arcNormal, math.Abs(point.Y) <= l.halfHeight+epsilon && arcNormal.X*sign >= -epsilon)
		}
	}
	return distance, normal
}

// intersectLens is [lens.intersectRay] in world space, for a body whose geometry is a lens.
func (b *Body) intersectLens(origin, direction vec64.Vec) (distance float64, normal vec64.Vec) {
	l, _ := b.geometry.(*lens)
	angle := float64(b.pose.Angle)
	localOrigin := origin.Sub(vec64.FromVec32(b.pose.Position)).Rotate(-angle)
	distance, normal = l.intersectRay(localOrigin, direction.Rotate(-angle))
	return distance, normal.Rotate(angle)
}
