package solidworld

import (
	"math"

	"github.com/brume-engine/brume/engine/internal/vec64"
)

// collectAndDepenetrate collects the obstacles, and moves the hull out of them. If the hull does not fit, it ignores
// the bodies that crush it, or else shrinks the hull, which can then leave through a gap that is no narrower.
func (s *slideSolver) collectAndDepenetrate() {
	s.collectObstacles(4 * s.tolerance)
	if s.tryDepenetrate(4 * s.tolerance) {
		return
	}
	for {
		maxPush := 2 * s.hull.outerRadius()
		s.collectObstacles(maxPush)
		if s.tryDepenetrate(maxPush) {
			return
		}
		if !s.tryIgnoreCrushingBody() {
			break
		}
	}
	depth := s.constraints[0].minimum
	s.character.IsCrushed = s.character.IsCrushed || depth > s.tolerance
	s.setHull(s.hull.shrink(depth))
}

// tryDepenetrate moves the hull out of the obstacles by the minimum translation, unless that is longer than maxPush.
// If it returns false, s.constraints holds the overlaps, the deepest first.
func (s *slideSolver) tryDepenetrate(maxPush float64) bool {
	s.constraints = s.constraints[:0]
	var push vec64.Vec
	for {
		deepest, overlaps := s.findDeepestOverlap(push)
		if !overlaps {
			break
		}
		s.constraints = append(s.constraints, deepest)
		var isFeasible bool
		push, isFeasible = projectOnConstraints(vec64.Vec{}, s.constraints)
		if !isFeasible || push.Length() > maxPush || len(s.constraints) == 2*maxConstraints {
			return false
		}
	}
	s.translate(push)
	for _, c := range s.constraints {
		if c.minimum > s.tolerance { // less is only rounding, or the error of a step along a curve
			s.addContact(c)
		}
	}
	return true
}

// findDeepestOverlap returns a constraint on the translation, if the hull still overlaps an obstacle when it is
// translated by push. If the center is inside a body, the nearest exit from it takes precedence.
func (s *slideSolver) findDeepestOverlap(push vec64.Vec) (deepest constraint, overlaps bool) {
	maxDepth := overlapEpsilon
	exit := constraint{minimum: math.Inf(1)}
	for i := range s.obstacles {
		o := &s.obstacles[i]
		pushed := *o
		pushed.translate(push.Mul(-1))
		distance, normal := pushed.measureSeparation(s.hull, s.character.velocity, s.tolerance)
		isInFront := pushed.facesCenter()
		if o.radius == 0 && !isInFront {
			// Behind a segment, the only valid direction is out through its front face.
			nearest := vec64.Vec{}.NearestOnSegment(pushed.a, pushed.b)
			isPushedThrough := o.facesCenter() && push.Cross(o.a)*push.Cross(o.b) <= 0
			if !isPushedThrough && (distance >= 0 || nearest == pushed.a || nearest == pushed.b) {
				continue
			}
			distance = -o.normal.Dot(pushed.a) - s.hull.support(o.normal)
			normal = o.normal
			isInFront = isPushedThrough
		}
		isLeaving := s.step.Sub(o.velocity).Dot(normal) > 0
		if o.isOneWay() && (-distance > s.oneWayMargin() || !o.blocksFrom(normal) || isLeaving) {
			continue
		}
		c := constraint{normal, normal.Dot(push) - distance, o}
		switch {
		case isInFront && -distance > maxDepth:
			deepest = c
			maxDepth = -distance
			overlaps = true
		case !isInFront && push == vec64.Vec{} && c.minimum < exit.minimum && c.minimum <= 2*s.hull.support(normal):
			if s.containsCenter(o.body) {
				exit = c
			}
		}
	}
	if exit.obstacle != nil {
		return exit, true
	}
	return deepest, overlaps
}

// containsCenter reports whether body contains the hull's center at s.time.
func (s *slideSolver) containsCenter(body *Body) bool {
	current := body.transform
	if m := s.findMotion(body); m != nil {
		current = m.computeTransform(s.time)
	}
	return body.geometry.contains(current.toLocal(s.position))
}
