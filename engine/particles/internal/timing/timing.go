// Package timing divides frames into simulation steps, and keeps each emitter's clock.
package timing

import (
	"math"

	"github.com/brume-engine/brume/internal/shader"
)

// Epsilon absorbs the rounding error in a sum of steps such as 1/60 s.
const Epsilon = 1e-9

// Kind is the purpose of a [Step].
type Kind uint8

const (
	// Slice is one of the equal parts of a frame. Every emitter with physics takes part in it.
	Slice Kind = iota
	// Prewarm advances only the emitters that are prewarming, each by its own duration.
	Prewarm
	// CatchUp has no duration. It adds restored particles, or moves new particles by the time since their spawn.
	CatchUp
)

// Step describes one run of the simulation's passes.
type Step struct {
	Kind Kind
	// Seconds is the duration of a [Slice], and 0 for the other kinds.
	Seconds float64
	// SolidMotion is the part of the solids' motion in this frame that the step covers.
	SolidMotion shader.MotionInterval
}

// maxSliceCount bounds the work of one frame. The slices of a frame longer than 2 s exceed
// shader.MaxPhysicsStepSeconds.
const maxSliceCount = 96

// Slices divides a frame into equal steps, so that no result depends on the frame's duration.
type Slices struct {
	frameSeconds   float64
	count          int
	remainingCount int
}

// NewSlices returns the fewest slices of at most maxStepSeconds that cover frameSeconds, up to maxCount of them.
func NewSlices(frameSeconds, maxStepSeconds float64, maxCount int) Slices {
	requiredCount := math.Ceil(frameSeconds/maxStepSeconds - Epsilon)
	count := min(int(min(max(requiredCount, 1), maxSliceCount)), maxCount)
	return Slices{frameSeconds: frameSeconds, count: count, remainingCount: count}
}

// RemainingCount returns the number of slices that [Slices.TakeNext] has not returned yet.
func (s *Slices) RemainingCount() int { return s.remainingCount }

// TakeNext removes and returns the next slice.
func (s *Slices) TakeNext() Step {
	s.remainingCount--
	return Step{
		Kind:        Slice,
		Seconds:     s.frameSeconds / float64(s.count),
		SolidMotion: s.computeSolidMotion(s.remainingCount+1, s.remainingCount),
	}
}

// NewCatchUpStep returns a [CatchUp] step at the end of the frame.
func (s *Slices) NewCatchUpStep() Step {
	return Step{Kind: CatchUp, SolidMotion: s.computeSolidMotion(0, 0)}
}

// computeSolidMotion returns the interval between two numbers of remaining slices.
func (s *Slices) computeSolidMotion(remainingAtStart, remainingAtEnd int) shader.MotionInterval {
	motion := shader.MotionInterval{
		RemainingAtStart: float32(remainingAtStart) / float32(s.count),
		RemainingAtEnd:   float32(remainingAtEnd) / float32(s.count),
	}
	if s.frameSeconds > 1e-6 {
		motion.FractionPerSecond = float32(1 / s.frameSeconds)
	}
	return motion
}
