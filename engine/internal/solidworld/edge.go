package solidworld

import (
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/vec64"
)

// edge is a line from a to b in world space, with its body on the right when y points down.
// If radius is positive, it is a circle around a instead.
type edge struct {
	a, b        engine.Vec
	radius      float32
	blocks      Blocks // copied from body
	isLensProxy bool   // it approximates part of a lens, whose exact outline is body.intersectLens
	body        *Body
}

func (e *edge) footprint() footprint {
	if e.radius > 0 {
		return footprint{e.a, engine.V(e.radius, 0), circleFootprint}
	}
	return footprint{e.a, e.b, segmentFootprint}
}

func (e *edge) bounds() engine.Bounds { return e.footprint().bounds() }

// computeNormal returns the outward unit normal where the edge is nearest to point.
func (e *edge) computeNormal(point vec64.Vec) vec64.Vec {
	if e.radius > 0 {
		return point.Sub(vec64.FromVec32(e.a)).Normalize()
	}
	return vec64.FromVec32(e.a).Sub(vec64.FromVec32(e.b)).Perpendicular().Normalize()
}

func (e *edge) findNearestPoint(point vec64.Vec) vec64.Vec {
	if e.radius > 0 {
		return vec64.FromVec32(e.a).Add(e.computeNormal(point).Mul(float64(e.radius)))
	}
	return point.NearestOnSegment(vec64.FromVec32(e.a), vec64.FromVec32(e.b))
}

func (e *edge) measureDistance(point vec64.Vec) float64 {
	return e.findNearestPoint(point).Sub(point).Length()
}

// intersectFrontFace returns the distance at which the line of a ray enters the body through this edge.
// t is negative if that is behind origin.
func (e *edge) intersectFrontFace(origin, direction vec64.Vec) (t float64, enters bool) {
	a := vec64.FromVec32(e.a).Sub(origin)
	sideA := direction.Cross(a)
	if e.radius > 0 {
		squaredHalfChord := float64(e.radius)*float64(e.radius) - sideA*sideA
		tCenter := a.Dot(direction)
		if squaredHalfChord < 0 || tCenter < 0 {
			return 0, false
		}
		return tCenter - math.Sqrt(squaredHalfChord), true
	}
	b := vec64.FromVec32(e.b).Sub(origin)
	sideB := direction.Cross(b)
	if sideA < 0 || sideB > 0 || sideA == sideB {
		return 0, false
	}
	return a.Cross(b) / (sideB - sideA), true
}

// intersectEitherFace returns the distance at which a ray enters or exits the body through this edge.
// t is NaN or negative if the ray misses it.
func (e *edge) intersectEitherFace(origin, direction vec64.Vec) (t float64, enters bool) {
	if e.radius > 0 {
		entry, exit := origin.IntersectCircle(direction, vec64.FromVec32(e.a), float64(e.radius))
		if entry > 0 {
			return entry, true
		}
		return exit, false
	}
	a, b := vec64.FromVec32(e.a).Sub(origin), vec64.FromVec32(e.b).Sub(origin)
	sideA, sideB := direction.Cross(a), direction.Cross(b)
	if sideA*sideB > 0 || sideA == sideB {
		return -1, false
	}
	return a.Cross(b.Sub(a)) / (sideB - sideA), sideB < sideA
}
