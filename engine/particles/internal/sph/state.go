package sph

import (
	"math"

	"github.com/brume-engine/brume/engine"
)

// State is all that the solver carries from one frame to the next. The zero value is the initial state.
type State struct {
	// Load is the mass × gravity × depth that the stiffness is set for, and Depth is the depth in that product.
	Load, Depth float64
	// LastLoad is the Load of the latest sample.
	LastLoad float64
	// LowLoadSeconds is the time for which every sample has been well below Load.
	LowLoadSeconds float64
	// SecondsSinceProbe is the simulated time since the last probe.
	SecondsSinceProbe float64
	// Samples is a ring buffer of the latest frames' measurements, which have not been applied yet.
	// FrameCount, which excludes paused frames, indexes it.
	Samples    [engine.Latency]LoadSample
	FrameCount uint32
	Budget     TimeBudget
}

// LoadSample is one measurement of the liquids.
type LoadSample struct {
	// Seconds is the simulated time since the previous sample, or 0 if the frame took none.
	Seconds float64
	// Load is the pressure at the deepest point, as mass × gravity × depth. Depth is the depth in that product.
	Load, Depth float64
	// IsPartial is true for a sample from prewarming, which measures only the liquids that are prewarming.
	IsPartial bool
}

// The stiffness rises at once. To avoid oscillation, it falls only after every sample has been below releaseRatio of
// the load for releaseDelaySeconds. The load then halves each second, until a sample reaches settledRatio of it.
const (
	releaseRatio        = 0.7
	settledRatio        = 0.9
	releaseDelaySeconds = 2
)

func (s *State) getSampleIndex() uint32 { return s.FrameCount % engine.Latency }

// advanceFrame starts a frame: it applies and returns the sample from [engine.Latency] frames earlier, which has
// always arrived. Later samples may have too, but using them would make the result depend on whether the program has
// waited for the GPU.
func (s *State) advanceFrame() LoadSample {
	s.FrameCount++
	sample := s.Samples[s.getSampleIndex()]
	s.Samples[s.getSampleIndex()] = LoadSample{}
	if sample.Seconds != 0 {
		s.applySample(sample)
	}
	return sample
}

func (s *State) applySample(sample LoadSample) {
	// An impact compresses the liquid only briefly, so a load must appear in two consecutive samples.
	sustainedLoad := min(sample.Load, s.LastLoad)
	s.LastLoad = sample.Load
	lowRatio := releaseRatio
	if s.LowLoadSeconds > releaseDelaySeconds {
		lowRatio = settledRatio
	}
	switch {
	case sustainedLoad > s.Load:
		s.raiseLoad(sustainedLoad, sample.Depth*sustainedLoad/sample.Load)
	case sample.Load >= lowRatio*s.Load:
		s.LowLoadSeconds = 0
	case !sample.IsPartial:
		s.LowLoadSeconds += sample.Seconds
		if s.LowLoadSeconds > releaseDelaySeconds {
			decay := math.Exp2(-sample.Seconds)
			s.Load *= decay
			s.Depth *= decay
		}
	}
}

func (s *State) raiseLoad(load, depth float64) {
	s.Load = load
	s.Depth = depth
	s.LowLoadSeconds = 0
}

const (
	// maxSustainedSeconds limits the time that the solver simulates in each of several consecutive long frames.
	maxSustainedSeconds = 1.0 / 8
	// A single long frame, or hitch, is simulated up to these limits.
	maxHitchSeconds  = 2
	maxHitchSubsteps = 2048
)

// TimeBudget bounds the solver's work. With a real-time step, a liquid that is slower to simulate than real time would
// otherwise make each frame longer than the last.
type TimeBudget struct {
	// DebtSeconds is the time that hitches have simulated beyond maxSustainedSeconds. Short frames reduce it.
	DebtSeconds      float64
	WasLastFrameLong bool
}

// allocateSeconds returns the part of frameSeconds to simulate, at substepRate substeps per second.
func (b *TimeBudget) allocateSeconds(frameSeconds, substepRate float64) float64 {
	wasLong, isLong := b.WasLastFrameLong, frameSeconds > maxSustainedSeconds
	b.WasLastFrameLong = isLong
	if !isLong {
		b.DebtSeconds = max(b.DebtSeconds-frameSeconds, 0)
		return frameSeconds
	}
	if wasLong {
		return maxSustainedSeconds
	}
	hitchSeconds := min(frameSeconds, maxHitchSeconds-b.DebtSeconds, maxHitchSubsteps/substepRate)
	simulatedSeconds := max(hitchSeconds, maxSustainedSeconds)
	b.DebtSeconds += simulatedSeconds - maxSustainedSeconds
	return simulatedSeconds
}
