package solidworld

import (
	"math"
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/vec64"
)

// confirmMotions fills s.confirmedBodies with the bodies that have an uncertain motion, and that touch the hull at the
// start of that motion.
func (s *slideSolver) confirmMotions() {
	radius := s.hull.outerRadius() + s.oneWayMargin()
	s.collectMotions(radius, true)
	for i := range s.motions {
		m := &s.motions[i]
		if !m.isUncertain {
			continue
		}
		s.obstacles = s.obstacles[:0]
		s.collectMovingEdges(m, radius)
		distance := math.Inf(1)
		for i := range s.obstacles {
			separation, _ := s.obstacles[i].measureSeparation(s.hull, vec64.Vec{}, 0)
			distance = min(distance, separation)
		}
		if math.Abs(distance) <= 2*s.tolerance {
			s.confirmedBodies = append(s.confirmedBodies, m.body)
		}
	}
}

// isObstacle reports whether body can stop the character. The character's own body, which is at exactly its position,
// cannot.
func (s *slideSolver) isObstacle(body *Body) bool {
	center := s.character.Position
	isOwn := body.pose.Position == center && body.contains(center)
	return !isOwn && s.params.Filter.accepts(body) && !slices.Contains(s.ignoredBodies, body)
}

// findMotion returns the collected motion of body, or nil.
func (s *slideSolver) findMotion(body *Body) *motion {
	for i := range s.motions {
		if s.motions[i].body == body {
			return &s.motions[i]
		}
	}
	return nil
}

// computeCircleBounds returns the bounds of a circle, rounded outward to float32.
func computeCircleBounds(center vec64.Vec, radius float64) engine.Bounds {
	radius += (math.Abs(center.X) + math.Abs(center.Y) + radius) / (1 << 23)
	halfSize := vec64.New(radius, radius)
	return engine.Bounds{Min: center.Sub(halfSize).ToVec32(), Max: center.Add(halfSize).ToVec32()}
}

// collectMotions fills s.motions with the motions since the character's previous slide that may pass within radius of
// its center. Uncertain motions are included if they are confirmed, or if withUncertain is true.
func (s *slideSolver) collectMotions(radius float64, withUncertain bool) {
	w := s.world
	area := computeCircleBounds(s.position, radius)
	s.motions = s.motions[:0]
	w.moves.sweptBounds.forEachIn(area, func(body *Body) {
		h := body.history
		if h.count == 0 || s.findMotion(body) != nil || !s.isObstacle(body) {
			return
		}
		last := &h.moves[h.count-1]
		if w.slideCount-last.slideCount > moveExpirySlideCount {
			body.clearMoves()
			return
		}
		minSlideCount := s.character.lastSlide.slideCount
		isCertain := true
		if s.character.lastSlide.world != w {
			// In a character's first slide, the last move is certain only if it cannot predate the character.
			minSlideCount = last.slideCount
			isCertain = last.slideCount == w.slideCount || w.engine != nil && last.frame == w.frameCount
		}
		first := body.findFirstMove(minSlideCount)
		if first == nil || first.from == body.pose || !body.computeSweptBounds().Overlaps(area) {
			return
		}
		m := newMotion(body, first.from)
		m.isUncertain = !isCertain || first.isPlacement
		if withUncertain || !m.isUncertain || slices.Contains(s.confirmedBodies, body) {
			s.motions = append(s.motions, m)
		}
	})
}

// collectEdgeKeys returns the sorted, unique keys of the edges that may be within radius of center, and whose bodies
// pass accept. It skips edges of zero length.
func (s *slideSolver) collectEdgeKeys(center vec64.Vec, radius float64, accept func(*Body) bool) []int {
	s.edgeKeys = s.edgeKeys[:0]
	s.world.forEachEdgeNear(computeCircleBounds(center, radius), s.params.Filter.Blocks, func(key int, e *edge) {
		if (e.radius > 0 || e.a != e.b) && accept(e.body) {
			s.edgeKeys = append(s.edgeKeys, key)
		}
	})
	slices.Sort(s.edgeKeys)
	return slices.Compact(s.edgeKeys)
}

// addObstacle appends e to s.obstacles. a and b are its vertices in world space, and current is its body's transform,
// all at s.time.
func (s *slideSolver) addObstacle(e *edge, a, b vec64.Vec, current *transform) *obstacle {
	o := obstacle{
		a:               a.Sub(s.position),
		b:               b.Sub(s.position),
		radius:          float64(e.radius),
		oneWayDirection: current.rotate(e.body.oneWayDirection),
		body:            e.body,
	}
	if o.radius == 0 {
		o.normal = a.Sub(b).Perpendicular().Normalize()
	}
	s.obstacles = append(s.obstacles, o)
	return &s.obstacles[len(s.obstacles)-1]
}

// collectMovingEdges adds the edges of m.body that are within radius of the center at s.time. The world indexes them
// at the body's final pose, so the search area is transformed to that pose.
func (s *slideSolver) collectMovingEdges(m *motion, radius float64) {
	current := m.computeTransform(s.time)
	final := &m.body.transform
	center := final.toWorld(current.toLocal(s.position))
	toCurrent := func(vertex engine.Vec) vec64.Vec { return current.toWorld(final.toLocal(vec64.FromVec32(vertex))) }
	isSameBody := func(other *Body) bool { return other == m.body }
	for _, key := range s.collectEdgeKeys(center, math.Sqrt2*radius, isSameBody) {
		e := s.world.getEdge(key)
		o := s.addObstacle(e, toCurrent(e.a), toCurrent(e.b), &current)
		nearest := vec64.Vec{}.NearestOnSegment(o.a, o.b).Sub(o.a.Normalize().Mul(o.radius))
		o.velocity = m.computePointVelocity(s.position.Add(nearest).Sub(current.translation))
		o.isMoving = true
	}
}

// collectObstacles fills s.obstacles with the edges that the hull can hit in one iteration, after a depenetration of up
// to maxPush.
func (s *slideSolver) collectObstacles(maxPush float64) {
	radius := s.hull.outerRadius() + s.maxTravel + s.snapDistance() + maxPush
	s.collectMotions(radius, false)
	s.obstacles = s.obstacles[:0]
	isStaticObstacle := func(body *Body) bool { return s.findMotion(body) == nil && s.isObstacle(body) }
	for _, key := range s.collectEdgeKeys(s.position, radius, isStaticObstacle) {
		e := s.world.getEdge(key)
		s.addObstacle(e, vec64.FromVec32(e.a), vec64.FromVec32(e.b), &e.body.transform)
	}
	for i := range s.motions {
		s.collectMovingEdges(&s.motions[i], radius+s.maxTravel)
	}
	if s.character.isDropping || s.character.dropPlatform != nil {
		s.removeDroppedPlatforms()
	}
}

// removeDroppedPlatforms removes the obstacles that the character is dropping through.
func (s *slideSolver) removeDroppedPlatforms() {
	c := s.character
	oldCount := len(s.obstacles)
	hasPenetrated := false
	s.obstacles = slices.DeleteFunc(s.obstacles, func(o obstacle) bool {
		distance, normal := o.measureSeparation(s.hull, vec64.Vec{}, 0)
		isDropped := (c.isDropping || o.body == c.dropPlatform) && o.isOneWay() && o.blocksFrom(normal)
		hasPenetrated = hasPenetrated || isDropped && distance < -s.tolerance
		return isDropped && math.Abs(distance) <= s.oneWayMargin()
	})
	c.isDropping = len(s.obstacles) < oldCount
	if hasPenetrated {
		c.dropPlatform = nil
	}
}
