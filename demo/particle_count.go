package demo

import (
	"math"
	"slices"

	"github.com/brume-engine/brume/engine/particles"
)

// maxPrewarmSeconds limits the time that a scaled effect is simulated to reach its steady state.
const maxPrewarmSeconds = 60

// scaleToCount returns a prewarmed copy of effect whose rates, bursts and pools are multiplied so that about
// liveCount particles are alive. It returns effect unchanged if liveCount is 0.
func scaleToCount(effect particles.Effect, liveCount int) particles.Effect {
	unscaledCount := estimatePeakCount(effect)
	if liveCount == 0 || unscaledCount == 0 {
		return effect
	}
	factor := float64(liveCount) / unscaledCount
	scaleCount := func(count int) int { return int(math.Ceil(float64(count) * factor)) }
	effect.Emitters = slices.Clone(effect.Emitters)
	for i := range effect.Emitters {
		e := &effect.Emitters[i]
		e.Rate *= factor
		e.Burst = scaleCount(e.Burst)
		e.Pool = scaleCount(e.Pool)
		if isContinuous(e) {
			e.Prewarm = max(e.Prewarm, min(e.Delay+float64(e.Life[1]), maxPrewarmSeconds))
		}
	}
	return effect
}

// isContinuous reports whether e spawns particles indefinitely.
func isContinuous(e *particles.Emitter) bool {
	return e.Duration == 0 && (e.Rate > 0 || e.BurstEvery > 0)
}

// estimatePeakCount estimates the maximum number of live particles of effect.
func estimatePeakCount(effect particles.Effect) (total float64) {
	for i := range effect.Emitters {
		total += estimateEmitterPeakCount(&effect.Emitters[i])
	}
	return total
}

func estimateEmitterPeakCount(e *particles.Emitter) float64 {
	meanLifetime := min(float64(e.Life[0]+e.Life[1])/2, maxPrewarmSeconds)
	spawnRate := e.Rate
	if e.BurstEvery > 0 {
		spawnRate += float64(e.Burst) / e.BurstEvery
	}
	liveCount := spawnRate * meanLifetime
	if !isContinuous(e) {
		liveCount = spawnRate*min(meanLifetime, e.Duration) + float64(e.Burst)
	}
	if e.Pool > 0 {
		return min(liveCount, float64(e.Pool))
	}
	return liveCount
}
