package solidworld

import (
	"fmt"
	"math"
	"slices"

	"github.com/brume-engine/brume/engine/internal/vec64"
)

const (
	// maxSlideIterations bounds the work of one slide. Each iteration passes an edge, or part of a curve or a rotation.
	maxSlideIterations = 1 << 14
	maxConstraints     = 8
	// overlapEpsilon is the penetration, in world units, that is attributed to float64 rounding.
	overlapEpsilon = 1e-7
)

// slideSolver is the collide-and-slide solver. It moves a character through the times from 0 to 1, during which the
// bodies move too.
//
// Each iteration collects the nearby edges, depenetrates the hull, projects the desired velocity onto the edges that it
// touches, and advances to the next impact or to the end of a contact. An impact counts only if the hull would
// penetrate deeper than the tolerance, so the seams between bodies stop nothing.
type slideSolver struct {
	// The input of the current slide.
	world                *World
	character            *Character
	params               CharacterParams
	step                 vec64.Vec
	up                   vec64.Vec
	minFloorCosine       float64 // of a floor's normal with up
	previousCrushingBody *Body

	hull       hull    // shrinks if the character is crushed
	tolerance  float64 // the allowed penetration
	time       float64
	position   vec64.Vec
	maxTravel  float64 // of the hull or a body in one iteration
	isGrounded bool    // at the end of the previous iteration

	obstacles       []obstacle
	constraints     []constraint
	motions         []motion
	ignoredBodies   []*Body // passable for the rest of the slide
	confirmedBodies []*Body // whose uncertain motion applies
	edgeKeys        []int
}

func (s *slideSolver) run(w *World, c *Character, params *CharacterParams, step vec64.Vec) error {
	s.begin(w, c, params, step)
	err := s.iterate()
	s.finish()
	return err
}

func (s *slideSolver) begin(w *World, c *Character, params *CharacterParams, step vec64.Vec) {
	w.applyEdits()
	w.moves.commit()
	s.world = w
	s.character = c
	s.params = *params
	s.step = step
	s.up = vec64.FromVec32(params.Up).Normalize()
	s.minFloorCosine = params.computeMinFloorCosine()
	s.previousCrushingBody = c.crushingBody

	s.time = 0
	s.isGrounded = c.IsOnFloor()
	s.position = vec64.FromVec32(c.Position)
	if c.lastSlide.world == w && c.lastSlide.position.ToVec32() == c.Position {
		s.position = c.lastSlide.position
	}
	s.setHull(hull{vec64.FromVec32(params.Size).Mul(0.5), float64(params.Radius)})
	s.maxTravel = min(max(step.Length(), s.hull.innerRadius()/4), 4*s.hull.outerRadius())
	s.ignoredBodies = s.ignoredBodies[:0]
	s.confirmedBodies = s.confirmedBodies[:0]

	c.Contacts = c.Contacts[:0]
	c.Floor = Contact{}
	c.IsCrushed = false
	c.crushingBody = nil
	s.confirmMotions()
}

// iterate advances the time to 1, or returns an error after maxSlideIterations.
func (s *slideSolver) iterate() error {
	for iteration := 0; ; iteration++ {
		s.collectAndDepenetrate()
		floor := s.snapToFloor()
		if s.time == 1 {
			if floor.obstacle != nil {
				s.character.Floor = s.addContact(floor)
			}
			return nil
		}
		if iteration == maxSlideIterations {
			return fmt.Errorf("step %v stopped at %v after the maximum of %d iterations",
				s.step.ToVec32(), s.position.ToVec32(), maxSlideIterations)
		}
		s.advance(floor)
	}
}

// finish stores the results in the character.
func (s *slideSolver) finish() {
	w := s.world
	c := s.character
	w.slideCount++
	c.Position = s.position.ToVec32()
	c.lastSlide = slideResult{w, w.slideCount, s.position}
	c.isDropping = c.isDropping && !c.IsOnFloor()
	if c.IsOnFloor() || s.step.Dot(s.up) > 0 {
		c.dropPlatform = nil
	}
	previous := s.previousCrushingBody
	if !c.IsCrushed && previous != nil && previous.isOpen && s.isObstacle(previous) && s.containsCenter(previous) {
		c.IsCrushed = true
		c.crushingBody = previous
	}
	// The solver outlives the slide, and must not retain the caller's memory.
	s.character = nil
	s.params.Filter = Filter{}
	s.previousCrushingBody = nil
}

func (s *slideSolver) setHull(h hull) {
	// Edges are rounded to float32, so far from the origin two that should be flush can differ by this much.
	roundingError := max(math.Abs(s.position.X), math.Abs(s.position.Y)) / (1 << 23)
	s.hull = h
	s.tolerance = min(max(h.innerRadius()/256, roundingError), h.innerRadius()/4)
}

// oneWayMargin returns the maximum penetration from which the hull is pushed back onto a one-way platform.
func (s *slideSolver) oneWayMargin() float64 { return 2*s.tolerance + s.hull.innerRadius()/16 }

func (s *slideSolver) snapDistance() float64 {
	return max(float64(s.params.SnapDistance), s.hull.innerRadius()/8, 2*s.tolerance)
}

// translate moves the hull, and keeps the obstacles relative to it.
func (s *slideSolver) translate(offset vec64.Vec) {
	s.position = s.position.Add(offset)
	for i := range s.obstacles {
		s.obstacles[i].translate(offset.Mul(-1))
	}
}

func (s *slideSolver) classifyNormal(normal vec64.Vec) ContactKind {
	cosine := normal.Dot(s.up)
	switch {
	case s.params.IsTopDown:
		return Wall
	case cosine >= s.minFloorCosine:
		return Floor
	case -cosine >= s.minFloorCosine:
		return Ceiling
	default:
		return Wall
	}
}

// addContact records the contact of a constraint. It replaces an earlier contact with the same surface.
func (s *slideSolver) addContact(active constraint) Contact {
	o := active.obstacle
	contact := Contact{
		Body:   o.body,
		Point:  s.position.Add(o.findContactPoint(s.hull, active.normal)).ToVec32(),
		Normal: active.normal.ToVec32(),
		Kind:   s.classifyNormal(active.normal),
		Motion: o.velocity.ToVec32(),
	}
	c := s.character
	index := slices.IndexFunc(c.Contacts, func(other Contact) bool {
		return other.Body == contact.Body && other.Kind == contact.Kind && other.Normal.Dot(contact.Normal) > 0.9
	})
	if index < 0 {
		c.Contacts = append(c.Contacts, contact)
	} else {
		c.Contacts[index] = contact
	}
	return contact
}

// findImpact casts the hull along velocity, and returns the first obstacle with its time of impact, which is 0 if they
// touch. Of several that it touches, it returns the one that it would penetrate first. If withMotion is true, the
// obstacles move during the cast.
func (s *slideSolver) findImpact(velocity vec64.Vec, withMotion bool) (first constraint, firstTime float64) {
	firstTime = math.Inf(1)
	firstPenetrationTime := math.Inf(1)
	for i := range s.obstacles {
		o := &s.obstacles[i]
		relativeVelocity := velocity
		if withMotion {
			relativeVelocity = velocity.Sub(o.velocity)
		}
		speed := relativeVelocity.Length()
		if speed < overlapEpsilon || !o.facesCenter() {
			continue
		}
		penetration := o.sweep(s.hull, relativeVelocity, s.tolerance)
		if penetration == noImpact || penetration.time < 0 || !o.blocksFrom(penetration.normal) {
			continue
		}
		time := min(o.sweep(s.hull, relativeVelocity, 0).time, penetration.time)
		if time*speed <= s.tolerance/16 {
			time = 0
		}
		if time < firstTime || time == firstTime && penetration.time < firstPenetrationTime {
			first = o.newVelocityConstraint(penetration.normal)
			firstTime = time
			firstPenetrationTime = penetration.time
		}
	}
	return first, firstTime
}

// snapToFloor moves the hull down onto its floor and returns that. In the air, the result has no obstacle.
func (s *slideSolver) snapToFloor() constraint {
	if s.params.IsTopDown || s.step.Dot(s.up) > 1e-6*s.step.Length() {
		return constraint{}
	}
	down := s.up.Mul(-1)
	floor, distance := s.findImpact(down, false)
	isInRange := distance == 0 || s.isGrounded && distance <= s.snapDistance()
	s.isGrounded = isInRange && s.classifyNormal(floor.normal) == Floor
	if !s.isGrounded {
		return constraint{}
	}
	// A floor that is higher by less than the tolerance supports the hull too, or small steps could never get onto it.
	for i := 0; i < len(s.obstacles) && distance > 0; i++ {
		o := &s.obstacles[i]
		hit := o.sweep(s.hull, down, 16*overlapEpsilon)
		isHigher := hit.time >= 0 && hit.time < distance
		if isHigher && o.facesCenter() && o.blocksFrom(hit.normal) && s.classifyNormal(hit.normal) == Floor {
			floor = o.newVelocityConstraint(hit.normal)
			distance = hit.time
		}
	}
	s.translate(s.up.Mul(-distance))
	return floor
}

// advance moves the hull and the time forward for as long as the current contacts stay valid.
func (s *slideSolver) advance(floor constraint) {
	velocity, impactTime, isFeasible := s.solveVelocity(floor)
	if !isFeasible {
		if s.tryIgnoreCrushingBody() {
			return
		}
		velocity = vec64.Vec{}
		impactTime = math.Inf(1)
	}
	duration := min(1-s.time, impactTime)
	for _, c := range s.constraints {
		s.addContact(c)
		tangent := c.normal.Perpendicular()
		speed := tangent.Dot(velocity.Sub(c.obstacle.velocity))
		length := c.obstacle.measureSlideLength(s.hull, c.normal, tangent.Mul(math.Copysign(1, speed)))
		duration = min(duration, max(length, s.tolerance/2)/math.Abs(speed))
	}
	if s.character.isDropping {
		duration = min(duration, 2*s.oneWayMargin()/velocity.Length()) // so that it lands on the next platform
	}
	duration = s.limitDuration(duration, velocity.Length())
	s.position = s.position.Add(velocity.Mul(duration))
	if duration >= 1-s.time {
		s.time = 1
	} else {
		s.time += duration
	}
	if velocity != (vec64.Vec{}) {
		s.character.velocity = velocity
	}
}

// solveVelocity fills s.constraints with the contacts that limit the velocity. It returns that velocity, and the time
// until its next impact.
func (s *slideSolver) solveVelocity(floor constraint) (velocity vec64.Vec, impactTime float64, isFeasible bool) {
	s.constraints = s.constraints[:0]
	isGrounded := floor.obstacle != nil
	if isGrounded {
		s.constraints = append(s.constraints, floor)
	}
	for range maxConstraints {
		velocity, isFeasible = s.constrainVelocity(isGrounded)
		if !isFeasible {
			break
		}
		hit, time := s.findImpact(velocity, true)
		if time > 0 {
			return velocity, time, true
		}
		s.constraints = append(s.constraints, hit)
		if isGrounded && s.classifyNormal(hit.normal) == Floor { // it walks onto another floor
			last := len(s.constraints) - 1
			s.constraints[0], s.constraints[last] = s.constraints[last], s.constraints[0]
		}
	}
	return velocity, 0, false
}

// constrainVelocity applies s.constraints to the step. If isGrounded, the first is the floor, which the hull follows at
// its horizontal speed.
func (s *slideSolver) constrainVelocity(isGrounded bool) (velocity vec64.Vec, isFeasible bool) {
	desired := s.step
	if isGrounded {
		floor := s.constraints[0]
		horizontal := s.up.Perpendicular()
		tangent := floor.normal.Perpendicular()
		desired = floor.obstacle.velocity.Add(tangent.Mul(s.step.Dot(horizontal) / tangent.Dot(horizontal)))
		velocity, isFeasible = clampAlongLine(desired, tangent, s.constraints[1:])
	} else {
		velocity, isFeasible = projectOnConstraints(desired, s.constraints)
	}
	// Surfaces that close at a small angle would eject the hull at a high speed. They crush it instead.
	const maxSpeedRatio = 8
	speedSum := desired.Length()
	for _, c := range s.constraints {
		speedSum += c.obstacle.velocity.Length()
	}
	return velocity, isFeasible && velocity.Length() <= maxSpeedRatio*speedSum
}

// limitDuration shortens an iteration so that the hull and the bodies stay within the collected area, and rotations
// stay nearly linear. It also adapts s.maxTravel for the next iteration.
func (s *slideSolver) limitDuration(duration, speed float64) float64 {
	const (
		maxRotation      = 1.0 / 64 // in radians
		maxObstacleCount = 64
	)
	for i := range s.motions {
		m := &s.motions[i]
		angularSpeed := math.Abs(m.angularVelocity)
		pivotDistance := s.position.Sub(m.computeTransform(s.time).translation).Length()
		leverArm := pivotDistance + s.hull.outerRadius() + s.maxTravel
		speed = max(speed, m.velocity.Length()+angularSpeed*leverArm)
		duration = min(duration, min(math.Sqrt(s.tolerance/leverArm), maxRotation)/angularSpeed)
	}
	maxDuration := s.maxTravel / speed * (1 + 1e-9)
	if len(s.obstacles) > maxObstacleCount {
		s.maxTravel = min(s.maxTravel, 4*s.hull.outerRadius())
	} else if duration > maxDuration {
		s.maxTravel *= 2
	}
	return min(duration, maxDuration)
}

// tryIgnoreCrushingBody makes one body of s.constraints passable for the rest of the slide, and reports whether any
// qualified: a moving one-way platform, or else a body that moves, that crushed the character in the previous slide, or
// that contains its center.
func (s *slideSolver) tryIgnoreCrushingBody() bool {
	var chosen *obstacle
	for _, c := range s.constraints {
		o := c.obstacle
		if o.isOneWay() && o.isMoving {
			s.ignoredBodies = append(s.ignoredBodies, o.body)
			return true
		}
		if o.isMoving || o.body == s.previousCrushingBody || !o.facesCenter() {
			chosen = o
		}
	}
	if chosen == nil {
		return false
	}
	s.ignoredBodies = append(s.ignoredBodies, chosen.body)
	s.character.IsCrushed = true
	if chosen.isMoving || chosen.body == s.previousCrushingBody {
		s.character.crushingBody = chosen.body
	}
	return true
}
