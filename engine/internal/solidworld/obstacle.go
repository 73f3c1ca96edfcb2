package solidworld

import (
	"math"

	"github.com/brume-engine/brume/engine/internal/vec64"
)

// hull is a character's collision shape around its center: an axis-aligned box, or a circle.
type hull struct {
	halfSize vec64.Vec // zero for a circle
	radius   float64   // zero for a box
}

// support returns the hull's extent along the unit vector direction: its support function.
func (h hull) support(direction vec64.Vec) float64 {
	return math.Abs(direction.X)*h.halfSize.X + math.Abs(direction.Y)*h.halfSize.Y + h.radius
}

func (h hull) innerRadius() float64 { return min(h.halfSize.X, h.halfSize.Y) + h.radius }

func (h hull) outerRadius() float64 { return h.halfSize.Length() + h.radius }

// shrink returns the hull inset by margin, but at least 1/16 of its size.
func (h hull) shrink(margin float64) hull {
	inset := func(size float64) float64 { return max(size-margin, size/16) }
	return hull{vec64.New(inset(h.halfSize.X), inset(h.halfSize.Y)), inset(h.radius)}
}

// obstacle is an edge near a character at one time, relative to the character's center.
type obstacle struct {
	a, b            vec64.Vec
	radius          float64   // positive for a circle around a
	normal          vec64.Vec // of a segment
	velocity        vec64.Vec // of its point nearest to the character
	oneWayDirection vec64.Vec // zero unless the body is a one-way platform
	body            *Body
	isMoving        bool
}

// facesCenter reports whether the hull's center is in front of the edge. It is false for the far sides of a body, and
// for the near ones too if the center is inside it.
func (o *obstacle) facesCenter() bool {
	if o.radius > 0 {
		return o.a.Length() >= o.radius
	}
	return o.normal.Dot(o.a) <= 1e-9
}

func (o *obstacle) isOneWay() bool { return o.oneWayDirection != vec64.Vec{} }

// blocksFrom reports whether a contact with normal stops the hull. A one-way platform stops it only on its top.
func (o *obstacle) blocksFrom(normal vec64.Vec) bool {
	const minCosine = 0.01
	if !o.isOneWay() {
		return true
	}
	isOnTop := o.radius > 0 || o.normal.Dot(o.oneWayDirection) > minCosine && normal.Dot(o.normal) > 0.5
	return isOnTop && normal.Dot(o.oneWayDirection) > minCosine
}

func (o *obstacle) translate(offset vec64.Vec) { o.a, o.b = o.a.Add(offset), o.b.Add(offset) }

var boxAxes = [...]vec64.Vec{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}}

// measureSeparation returns the distance to the hull, which is negative if they overlap, and the direction that
// increases it. If a box overlaps a corner by less than tolerance on two axes, it returns the axis that opposes
// velocity least.
func (o *obstacle) measureSeparation(
	h hull, velocity vec64.Vec, tolerance float64,
) (distance float64, normal vec64.Vec) {
	if h.radius > 0 || o.radius > 0 {
		nearest := vec64.Vec{}.NearestOnSegment(o.a, o.b)
		x, y := h.halfSize.X, h.halfSize.Y
		boxPoint := vec64.New(min(max(nearest.X, -x), x), min(max(nearest.Y, -y), y))
		if offset := boxPoint.Sub(nearest); offset != (vec64.Vec{}) {
			return offset.Length() - h.radius - o.radius, offset.Normalize()
		}
	}
	// The separating axis test.
	distance = math.Inf(-1)
	for _, axis := range [...]vec64.Vec{o.normal, boxAxes[0], boxAxes[1], boxAxes[2], boxAxes[3]} {
		if axis == (vec64.Vec{}) {
			continue
		}
		gap := -max(axis.Dot(o.a), axis.Dot(o.b)) - o.radius - h.support(axis)
		isBetter := gap > distance
		if min(gap, distance) > -tolerance && max(gap, distance) < -overlapEpsilon {
			isBetter = axis.Dot(velocity) > normal.Dot(velocity)
		}
		if isBetter {
			distance, normal = gap, axis
		}
	}
	return distance, normal
}

// impact is the first contact of a moving hull with an obstacle. time is negative if they already overlap.
type impact struct {
	time   float64
	normal vec64.Vec
}

var noImpact = impact{time: math.Inf(1)}

// sweep casts the center against the Minkowski sum of the obstacle and the hull, inset by margin.
func (o *obstacle) sweep(h hull, velocity vec64.Vec, margin float64) impact {
	switch {
	case h.radius > 0:
		return sweepCapsule(o.a, o.b, o.radius+h.radius-margin, velocity)
	case o.radius > 0:
		return o.sweepBoxAgainstCircle(h.shrink(margin).halfSize, velocity)
	default:
		return o.sweepBoxAgainstSegment(h, velocity, margin)
	}
}

// sweepBoxAgainstCircle tests the four capsules that bound the Minkowski sum.
func (o *obstacle) sweepBoxAgainstCircle(halfSize, velocity vec64.Vec) impact {
	x, y := halfSize.X, halfSize.Y
	corners := [...]vec64.Vec{{X: x, Y: y}, {X: -x, Y: y}, {X: -x, Y: -y}, {X: x, Y: -y}, {X: x, Y: y}}
	first := noImpact
	for i := range 4 {
		hit := sweepCapsule(o.a.Add(corners[i]), o.a.Add(corners[i+1]), o.radius, velocity)
		if hit.time < first.time {
			first = hit
		}
	}
	return first
}

// sweepBoxAgainstSegment is a swept separating axis test.
func (o *obstacle) sweepBoxAgainstSegment(h hull, velocity vec64.Vec, margin float64) impact {
	entry := impact{time: math.Inf(-1)}
	exitTime := math.Inf(1)
	for _, axis := range [...]vec64.Vec{o.normal, boxAxes[0], boxAxes[2]} {
		extent := h.support(axis) - margin
		speed := axis.Dot(velocity)
		if speed < 0 {
			axis, speed = axis.Mul(-1), -speed
		}
		low, high := min(axis.Dot(o.a), axis.Dot(o.b))-extent, max(axis.Dot(o.a), axis.Dot(o.b))+extent
		if speed == 0 && (low > 0 || high < 0) {
			return noImpact
		}
		if speed > 0 && low/speed > entry.time {
			entry = impact{low / speed, axis.Mul(-1)}
		}
		if speed > 0 {
			exitTime = min(exitTime, high/speed)
		}
	}
	if entry.time > exitTime || exitTime < 0 {
		return noImpact
	}
	return entry
}

// sweepCapsule casts a ray from the origin against the points within radius of the segment from a to b.
func sweepCapsule(a, b vec64.Vec, radius float64, velocity vec64.Vec) impact {
	speed := velocity.Length()
	direction := velocity.Mul(1 / speed)
	first := noImpact
	for _, end := range [...]vec64.Vec{a, b} {
		entry, exit := vec64.Vec{}.IntersectCircle(direction, end, radius)
		if exit > 0 && entry/speed < first.time {
			first = impact{entry / speed, direction.Mul(entry).Sub(end).Normalize()}
		}
	}
	segment := b.Sub(a)
	if segment == (vec64.Vec{}) {
		return first
	}
	normal := segment.Perpendicular().Normalize()
	if normal.Dot(a) > 0 {
		normal = normal.Mul(-1)
	}
	approachSpeed := -normal.Dot(velocity)
	time := (-normal.Dot(a) - radius) / approachSpeed
	projection := velocity.Mul(max(time, 0)).Sub(a).Dot(segment)
	if approachSpeed > 0 && time < first.time && projection >= 0 && projection <= segment.Dot(segment) {
		return impact{time, normal}
	}
	return first
}

// findFeature returns the endpoints of the obstacle's extreme feature along normal. They are equal for a vertex.
func (o *obstacle) findFeature(normal vec64.Vec) (from, to vec64.Vec) {
	segment := o.b.Sub(o.a)
	slope := normal.Dot(segment)
	switch {
	case o.radius > 0:
		from = o.a.Add(normal.Mul(o.radius))
		return from, from
	case math.Abs(slope) <= 1e-9*segment.Length():
		return o.a, o.b
	case slope > 0:
		return o.b, o.b
	}
	return o.a, o.a
}

// findFeature returns the center and the half length of the hull's extreme feature against normal.
func (h hull) findFeature(normal vec64.Vec) (center vec64.Vec, halfLength float64) {
	center = normal.Mul(-h.radius)
	if math.Abs(normal.X) > 1e-9 {
		center.X -= math.Copysign(h.halfSize.X, normal.X)
	} else {
		halfLength = h.halfSize.X
	}
	if math.Abs(normal.Y) > 1e-9 {
		center.Y -= math.Copysign(h.halfSize.Y, normal.Y)
	} else {
		halfLength = h.halfSize.Y
	}
	return center, halfLength
}

func (o *obstacle) findContactPoint(h hull, normal vec64.Vec) vec64.Vec {
	from, to := o.findFeature(normal)
	center, _ := h.findFeature(normal)
	return center.NearestOnSegment(from, to)
}

// measureSlideLength returns how far the hull can slide along tangent before the contact's normal changes.
func (o *obstacle) measureSlideLength(h hull, normal, tangent vec64.Vec) float64 {
	from, to := o.findFeature(normal)
	center, halfLength := h.findFeature(normal)
	if from == to && halfLength == 0 {
		// The contact is curved. At this length, the tangent deviates from it by 1/512 of the hull's inner radius.
		return math.Sqrt((o.radius+h.radius)*h.innerRadius()) / 16
	}
	return max(tangent.Dot(from), tangent.Dot(to)) - tangent.Dot(center) + halfLength
}
