package sph

import (
	"math"
	"slices"

	"github.com/brume-engine/brume/internal/shader"
)

// probeMetadata describes the frame that declared a probe.
type probeMetadata struct {
	stiffness   stiffness
	sampleIndex uint32 // in State.Samples
	generation  int    // see Solver.generation
}

// estimateLoad returns the lower of two upper bounds on the hydrostatic load. The pressure alone would mistake a splash
// or a piston for depth, and the height of the compressed particles alone would count liquid that is falling.
func estimateLoad(probe *shader.SphProbe, s *stiffness) (load, depth float64) {
	width, modulus := float64(s.particleWidth), s.computeBulkModulus()
	wordsPerAxis := len(probe.BandBits) / 2
	var weight, columnLoad float64
	for axis, weightBits := range probe.MaxWeights {
		axisWeight := float64(math.Float32frombits(weightBits)) * float64(s.minMass)
		// The first and the last band are half full on average.
		bandCount := max(countLongestRun(probe.BandBits[axis*wordsPerAxis:][:wordsPerAxis])-1, 0)
		columnLoad += axisWeight * float64(bandCount) * shader.SphBandWidths * width
		weight = math.Hypot(weight, axisWeight)
	}
	if !(weight > 0) || math.IsInf(weight, 0) {
		return 0, 0
	}
	var pressure, particleCount, densitySum float64
	for bin, count := range slices.Backward(probe.Histogram[:]) {
		excessDensity := shader.SphMinExcessDensity * math.Exp2(float64(bin+1)/shader.SphBinsPerOctave)
		particleCount += float64(count)
		densitySum += float64(count) * (1 + excessDensity)
		// Reject outliers: a pressure is accepted only if the particles at or above it could fill the lowest quarter
		// of a column that has this pressure at its base, and is one particle wide.
		if particleCount >= excessDensity*modulus/(4*weight*width) {
			pressure = max(pressure, excessDensity*modulus)
		}
	}
	load = min(pressure, columnLoad*densitySum/particleCount)
	return load, load / weight
}

// countLongestRun returns the length of the longest run of set bits in a cyclic bit set.
func countLongestRun(words []uint32) (longest int) {
	runLength := 0
	for i := range 2 * len(words) {
		word := words[i%len(words)]
		if word == 0 {
			runLength = 0
			continue
		}
		for bit := range 32 {
			runLength = (runLength + 1) * int(word>>bit&1)
			longest = max(longest, runLength)
		}
	}
	return min(longest, 32*len(words))
}
