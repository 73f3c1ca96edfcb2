package main

import (
	"errors"
	"math"

	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/gpu"
)

// frameBudgetMS is the frame time at 60 FPS, in milliseconds.
const frameBudgetMS = 1000 * frameSeconds

// findMaxCount finds, to within 5%, the largest count that meets frameBudgetMS and fits in device memory. It starts
// from the results in known. The returned Count is 0 if no count does.
func findMaxCount(known []benchResult, measure func(count int) (benchResult, error)) (best benchResult, err error) {
	upperBound := particles.MaxPool + 1 // the smallest count that is known to fail
	for _, result := range known {
		if result.FrameMS > frameBudgetMS {
			upperBound = min(upperBound, result.Count)
		}
	}
	for _, result := range known {
		if result.Count < upperBound && result.Count > best.Count {
			best = result
		}
	}
	for {
		count := chooseNextCount(best.Count, upperBound)
		if count <= best.Count || count >= upperBound || float64(upperBound) <= 1.05*float64(best.Count) {
			return best, nil
		}
		result, err := measure(count)
		switch {
		case errors.Is(err, gpu.ErrNoMemory):
			upperBound = count
		case err != nil:
			return best, err
		case result.FrameMS > frameBudgetMS:
			upperBound = count
		default:
			best = result
		}
	}
}

// chooseNextCount bisects geometrically, and rounds to three significant digits. It returns at most four times
// lowerBound, because a count that is far too large is slow to measure.
func chooseNextCount(lowerBound, upperBound int) int {
	count := max(float64(upperBound)/8, 1)
	if lowerBound > 0 {
		count = min(math.Sqrt(float64(lowerBound)*float64(upperBound)), 4*float64(lowerBound))
	}
	granularity := math.Pow(10, max(math.Floor(math.Log10(count))-2, 0))
	return int(math.Round(count/granularity) * granularity)
}
