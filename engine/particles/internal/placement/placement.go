// Package placement positions emitters and sensors in the world, and interpolates their motion within a frame.
package placement

import (
	"math"

	"github.com/brume-engine/brume/engine"
)

// Pose is a position with a rotation in radians.
type Pose struct {
	Position engine.Vec
	Angle    float32
}

// Lerp interpolates from p to end. It rotates through the smaller angle.
func (p Pose) Lerp(end Pose, fraction float32) Pose {
	if fraction == 1 {
		return end
	}
	return Pose{
		Position: p.Position.Add(end.Position.Sub(p.Position).Mul(fraction)),
		Angle:    p.Angle + fraction*WrapAngle(end.Angle-p.Angle),
	}
}

// ToWorld transforms a point that is relative to p.
func (p Pose) ToWorld(local engine.Vec) engine.Vec {
	return p.Position.Add(engine.Rotate(local, p.Angle))
}

// WrapAngle returns the equivalent angle from −π to π.
func WrapAngle(angle float32) float32 { return float32(math.Remainder(float64(angle), 2*math.Pi)) }

// Path is an emitter's motion during one step.
type Path struct{ Start, End Pose }

// Settings is the constant part of a [Transform].
type Settings struct {
	// Offset is the center of the spawn shape, relative to the pose.
	Offset engine.Vec
	// IsLocal makes particle coordinates relative to the pose, instead of the world.
	IsLocal bool
	// IsStream also moves local particles from the pose to a target over their lifetime.
	IsStream bool
	// DefaultTarget is that target, relative to the pose, until Transform.HasTarget is set.
	DefaultTarget engine.Vec
}

// Transform relates an emitter's particle space to the world.
type Transform struct {
	Settings
	// Pose is the pose at the end of the current frame.
	Pose Pose
	// PreviousPose is the pose at the end of the last step. Without HasPreviousPose, the next step starts at Pose.
	PreviousPose    Pose
	HasPreviousPose bool
	// Target is the end of a stream, in world coordinates.
	Target    engine.Vec
	HasTarget bool
}

// Advance moves PreviousPose a fraction of the way to Pose, and returns that motion.
func (t *Transform) Advance(fraction float32) Path {
	if !t.HasPreviousPose {
		t.PreviousPose = t.Pose
		t.HasPreviousPose = true
	}
	path := Path{Start: t.PreviousPose, End: t.PreviousPose.Lerp(t.Pose, fraction)}
	t.PreviousPose = path.End
	return path
}

// Center returns the center of the spawn shape, in particle space.
func (t *Transform) Center() engine.Vec { return t.CenterAt(t.Pose) }

// CenterAt is [Transform.Center] for another pose.
func (t *Transform) CenterAt(pose Pose) engine.Vec {
	if t.IsLocal {
		return t.Offset
	}
	return pose.ToWorld(t.Offset)
}

// StreamTravel returns the vector from a stream's start to its end, in particle space. It is zero without IsStream.
func (t *Transform) StreamTravel() engine.Vec {
	switch {
	case !t.IsStream:
		return engine.Vec{}
	case t.HasTarget:
		return engine.Rotate(t.Target.Sub(t.Pose.Position), -t.Pose.Angle)
	}
	return t.DefaultTarget
}
