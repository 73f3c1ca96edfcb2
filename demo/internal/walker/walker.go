// Package walker is the character controller of the top-down scenes.
package walker

import (
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/input"
	"github.com/brume-engine/brume/engine/solid"
)

// Walker is a character that patrols a closed route, or follows the player's input.
type Walker struct {
	Position engine.Vec
	// Angle is the direction that the character faces, in radians.
	Angle float32
	// Distance is the total distance walked, which drives the walk animation.
	Distance float64

	speed        float32      // world units per second
	waypoints    []engine.Vec // nil once the player has taken control
	nextWaypoint int
}

// New returns a Walker at the first of at least two waypoints. speed is in world units per second.
func New(speed float32, waypoints []engine.Vec) *Walker {
	return &Walker{Position: waypoints[0], speed: speed, waypoints: waypoints, nextWaypoint: 1}
}

// Patrol advances the character along its route by one frame.
func (w *Walker) Patrol(f *engine.Frame) {
	displacement := w.waypoints[w.nextWaypoint].Sub(w.Position)
	maxDistance := w.speed * float32(f.Step())
	if displacement.Len() <= maxDistance {
		w.nextWaypoint = (w.nextWaypoint + 1) % len(w.waypoints)
	} else {
		displacement = displacement.Mul(maxDistance / displacement.Len())
	}
	w.moveBy(displacement)
}

// FollowInput moves the character with the keyboard or a gamepad, as a circle of the given radius that slides along
// solids. Until the first such input, the character patrols.
func (w *Walker) FollowInput(f *engine.Frame, in *input.State, radius float32) {
	direction := readDirection(in)
	if direction != (engine.Vec{}) {
		w.waypoints = nil
	}
	if w.waypoints != nil {
		w.Patrol(f)
		return
	}
	// Limiting the step to less than the radius prevents tunneling.
	const playerSpeedFactor = 1.6
	w.moveBy(direction.Mul(min(playerSpeedFactor*w.speed*float32(f.Step()), 0.9*radius)))
	for range 2 { // A corner has two walls to resolve.
		hit, ok := solid.Of(f.Engine()).Nearest(w.Position, radius, solid.Everything)
		if ok && hit.Distance > 0 {
			w.Position = hit.Point.Add(w.Position.Sub(hit.Point).Mul(radius / hit.Distance))
		}
	}
}

// moveBy moves the character, and turns it gradually toward displacement.
func (w *Walker) moveBy(displacement engine.Vec) {
	distance := displacement.Len()
	if distance == 0 {
		return
	}
	targetAngle := math.Atan2(float64(displacement[1]), float64(displacement[0]))
	angleError := math.Remainder(targetAngle-float64(w.Angle), 2*math.Pi)
	w.Position = w.Position.Add(displacement)
	w.Distance += float64(distance)
	w.Angle += float32(angleError) * min(8*distance/w.speed, 1)
}

// readDirection returns the sum of WASD, the arrow keys and the left stick, with a length of at most 1.
func readDirection(in *input.State) (direction engine.Vec) {
	const deadZone = 0.25
	bindings := [...]struct {
		letter, arrow input.Key
		direction     engine.Vec
	}{
		{input.W, input.Up, engine.V(0, -1)},
		{input.A, input.Left, engine.V(-1, 0)},
		{input.S, input.Down, engine.V(0, 1)},
		{input.D, input.Right, engine.V(1, 0)},
	}
	for _, binding := range bindings {
		if in.Held(binding.letter) || in.Held(binding.arrow) {
			direction = direction.Add(binding.direction)
		}
	}
	if stick := in.Gamepads[0].LeftStick; stick.Len() > deadZone {
		direction = direction.Add(stick)
	}
	return direction.Mul(1 / max(direction.Len(), 1))
}
