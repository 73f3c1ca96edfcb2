package water

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

const (
	stepsPerSecond = 60
	// stepEpsilon, in steps, absorbs rounding errors, so that each frame of 1/60 s takes exactly one step.
	stepEpsilon = 1e-6
	// maxStepCount bounds the work of one frame.
	maxStepCount = 60 * stepsPerSecond
	// negligibleAmplitude is the factor by which a wave must decay before the steps that caused it can be skipped.
	negligibleAmplitude = 1e-8
	// maxImpulse bounds the sum of one step's splashes on a spring. It leaves headroom in an int32 for ripples.
	maxImpulse = 1 << 30
)

// splash is an impulse from the CPU that is pending for a step.
type splash struct {
	step    int // counted from the start of the frame
	spring  int
	impulse int64 // in world units per step, times shader.SpringImpulseScale
}

func compareSplashes(a, b splash) int {
	return cmp.Or(cmp.Compare(a.step, b.step), cmp.Compare(a.spring, b.spring))
}

// wrapStepPhase returns the fractional part of a time in steps. It is at least −stepEpsilon.
func wrapStepPhase(steps float64) float64 { return steps - math.Floor(steps+stepEpsilon) }

// stepSchedule holds the fixed steps of the current frame. They are declared between the steps of the particles, so
// that ripples start at the right time in a long frame.
type stepSchedule struct {
	seconds           float64
	startPhase        float64 // system.stepPhase at the start of the frame
	nextStep, endStep int
	splashes          []splash // sorted by step; their spring indices refer to the whole buffer
	nextSplash        int
}

// reset starts a frame of the duration seconds, with no steps.
func (s *stepSchedule) reset(seconds, startPhase float64) {
	*s = stepSchedule{seconds: seconds, startPhase: startPhase, splashes: s.splashes[:0]}
}

// findStep returns the index of the first step of b that ends at or after frameFraction of the frame.
func (s *stepSchedule) findStep(b *Body, frameFraction float64) int {
	steps := b.getStepPhase(s.startPhase) + frameFraction*s.seconds*stepsPerSecond
	return max(int(math.Ceil(steps-stepEpsilon))-1, 0)
}

// plan sets the stepCount of each body, and takes the splashes of those steps. endPhase is system.stepPhase at the end
// of the frame. If the frame needs more than maxStepCount steps, plan schedules the last ones and returns an error.
func (s *stepSchedule) plan(bodies []*Body, endPhase float64) error {
	elapsedSteps := s.seconds * stepsPerSecond
	for _, b := range bodies {
		b.stepCount = int(math.Round(b.getStepPhase(s.startPhase) + elapsedSteps - b.getStepPhase(endPhase)))
		s.endStep = max(s.endStep, b.stepCount)
	}
	var err error
	if s.endStep > stepsPerSecond {
		err = s.skipDecayedSteps(bodies)
	}
	for _, b := range bodies {
		s.takeSplashes(b)
	}
	slices.SortFunc(s.splashes, compareSplashes)
	return err
}

// skipDecayedSteps skips the first steps of a long frame, if their waves would decay before the frame ends.
func (s *stepSchedule) skipDecayedSteps(bodies []*Body) error {
	requiredCount := 0.0
	for _, b := range bodies {
		requiredCount = max(requiredCount, min(b.settings.countDecaySteps(), float64(s.endStep)))
	}
	s.nextStep = s.endStep - int(min(requiredCount, maxStepCount))
	if requiredCount > maxStepCount {
		return fmt.Errorf("water: the frame's step is %v s, expected at most %d s, "+
			"because a body's Damping is too low to skip the earlier steps", s.seconds, maxStepCount/stepsPerSecond)
	}
	return nil
}

// countDecaySteps returns the number of steps in which any wave decays to negligibleAmplitude. It may be infinite.
func (s *Settings) countDecaySteps() float64 {
	// A step is a linear map of each mode's height and velocity. The longest or the shortest wave decays most slowly.
	determinant := 1 - float64(s.Damping)
	spectralRadius := math.Sqrt(determinant) // of complex eigenvalues
	for _, coupling := range [...]float64{0, 4 * float64(s.Spread) * float64(s.Passes)} {
		halfTrace := math.Abs(1+determinant-float64(s.Stiffness)-coupling*determinant) / 2
		if discriminant := halfTrace*halfTrace - determinant; discriminant > 0 {
			spectralRadius = max(spectralRadius, halfTrace+math.Sqrt(discriminant))
		}
	}
	if spectralRadius >= 1 {
		return math.Inf(1)
	}
	return math.Ceil(math.Log(negligibleAmplitude)/math.Log(spectralRadius)) + 2
}

// takeSplashes sums the splashes of b by step and spring, and moves the sums of this frame's steps to s. The others
// stay pending for the body's next step.
func (s *stepSchedule) takeSplashes(b *Body) {
	for i := range b.splashes {
		b.splashes[i].step = min(max(b.splashes[i].step, s.nextStep), b.stepCount)
	}
	slices.SortFunc(b.splashes, compareSplashes)
	pending := b.splashes[:0]
	var sum int64
	for i, item := range b.splashes {
		sum += item.impulse
		if i+1 < len(b.splashes) && compareSplashes(item, b.splashes[i+1]) == 0 {
			continue
		}
		item.impulse = min(max(sum, -maxImpulse), maxImpulse)
		sum = 0
		if item.step < b.stepCount {
			item.spring += b.springRange.Start
			s.splashes = append(s.splashes, item)
		} else {
			item.step = 0
			pending = append(pending, item)
		}
	}
	b.splashes = pending
}

// popStep returns the index of the next step and its splashes, and advances past it.
func (s *stepSchedule) popStep() (step int, splashes []splash) {
	step = s.nextStep
	firstSplash := s.nextSplash
	for s.nextSplash < len(s.splashes) && s.splashes[s.nextSplash].step == step {
		s.nextSplash++
	}
	s.nextStep++
	return step, s.splashes[firstSplash:s.nextSplash]
}
