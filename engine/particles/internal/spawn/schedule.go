package spawn

import (
	"math"

	"github.com/brume-engine/brume/engine/particles/internal/timing"
)

// Progress is the state of a [Schedule].
type Progress struct {
	IsRunning bool
	// ElapsedSeconds and BurstCount count from the last start.
	ElapsedSeconds float64
	BurstCount     int
	// Accumulator is the fraction of a spawn that the rate has accumulated.
	Accumulator float64
}

// Schedule times the spawns of an emitter's rate and bursts. Times are in seconds.
type Schedule struct {
	Rate          float64 // spawns per second
	BurstSize     int
	BurstInterval float64 // 0 for a single burst
	Delay         float64
	Duration      float64 // after Delay; 0 for no limit

	Progress
}

// Start restarts the delay, the bursts and the duration.
func (s *Schedule) Start() {
	// Each spawn lies in the middle of its interval, so that rounding never loses one.
	s.Progress = Progress{IsRunning: true, Accumulator: 0.5}
}

// advance appends the batches of the next stepSeconds. It skips the bursts that are older than maxAge by the end of
// the step, and returns their total size as expiredCount.
func (s *Schedule) advance(batches []Batch, stepSeconds, maxAge float64) (_ []Batch, expiredCount int) {
	if !s.IsRunning {
		return batches, 0
	}
	// These times count from the end of the delay.
	start := max(s.ElapsedSeconds-s.Delay, 0)
	s.ElapsedSeconds += stepSeconds
	now := s.ElapsedSeconds - s.Delay
	end := now
	if s.Duration > 0 {
		end = min(now, s.Duration)
	}

	if burstCount := s.countBurstsBefore(end, stepSeconds); burstCount > s.BurstCount {
		firstLive := s.BurstCount
		if s.BurstInterval > 0 && now > maxAge {
			firstLive = min(max(firstLive, int((now-maxAge)/s.BurstInterval)), burstCount)
		}
		expiredCount = (firstLive - s.BurstCount) * s.BurstSize
		for i := firstLive; i < burstCount; i++ {
			age := max(now-float64(i)*s.BurstInterval, 0)
			batches = append(batches, Batch{Count: s.BurstSize, age: age, stream: BurstStream})
		}
		s.BurstCount = burstCount
	}

	if s.Rate > 0 && end > start {
		firstSpawnTime := start + (1-s.Accumulator)/s.Rate
		count, remainder := math.Modf(s.Accumulator + s.Rate*(end-start))
		s.Accumulator = remainder
		batch := Batch{Count: int(count), age: now - firstSpawnTime, interval: 1 / s.Rate, stream: RateStream}
		batches = append(batches, batch)
	}
	return batches, expiredCount
}

// countBurstsBefore returns the number of bursts before time. The first burst occurs even if stepSeconds is 0, so that
// an effect that starts during a pause is visible.
func (s *Schedule) countBurstsBefore(time, stepSeconds float64) int {
	isDelayed := time < 0 || time < timing.Epsilon && stepSeconds > 0 && s.Delay > 0
	switch {
	case s.BurstSize == 0 || isDelayed:
		return 0
	case s.BurstInterval == 0:
		return 1
	}
	return max(int(math.Ceil((time-timing.Epsilon)/s.BurstInterval)), 1)
}

// isFinished reports whether the schedule has no further spawns.
func (s *Schedule) isFinished() bool {
	if !s.IsRunning || s.Duration > 0 && s.ElapsedSeconds-s.Delay >= s.Duration {
		return true
	}
	return s.Rate == 0 && s.BurstInterval == 0 && (s.BurstSize == 0 || s.BurstCount > 0)
}
