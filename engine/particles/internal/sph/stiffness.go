package sph

import (
	"fmt"
	"math"

	"github.com/brume-engine/brume/internal/shader"
)

const (
	// maxCompression is the fraction of its volume that a liquid loses at its full depth.
	maxCompression = 0.04

	// Rates are in substeps per second. Liquid.Depth requests at most maxDepthRate; only a load raises it further.
	minSubstepRate = 240
	maxDepthRate   = 1920
	maxSubstepRate = 7680

	// maxOverload is the factor by which a load may exceed what maxSubstepRate supports before the frame fails.
	maxOverload = 1.25
)

// stiffness holds the solver parameters of one frame. A load is a hydrostatic pressure, as mass × gravity × depth.
type stiffness struct {
	particleWidth    float32
	minMass, maxMass float32
	// substepRate is the minimum number of substeps per second. The speed of sound is proportional to it.
	substepRate float64
	// isAdapted is true if the load has raised substepRate above the rate that Liquid.Depth requests.
	isAdapted bool
}

// computeStiffness returns the parameters that support both the depth settings of liquids and the current load.
func computeStiffness(liquids []Liquid, load float64) stiffness {
	s := stiffness{minMass: math.MaxFloat32}
	var depthLoad float64
	for i := range liquids {
		liquid := &liquids[i]
		s.particleWidth = liquid.ParticleWidth
		s.minMass = min(s.minMass, liquid.Mass)
		s.maxMass = max(s.maxMass, liquid.Mass)
		depthLoad = max(depthLoad, liquid.computeWeight()*float64(liquid.Depth))
	}
	depthRate := min(max(60*math.Ceil(s.computeRequiredRate(depthLoad)/60), minSubstepRate), maxDepthRate)
	s.substepRate = min(max(s.computeRequiredRate(load), depthRate), maxSubstepRate)
	s.isAdapted = s.substepRate > depthRate
	return s
}

// computeRequiredRate returns the substep rate that supports load. A column of depth h under gravity g loses gh/2c²
// of its volume, where c is the speed of sound.
func (s *stiffness) computeRequiredRate(load float64) float64 {
	soundSpeed := math.Sqrt(load / float64(s.minMass) / (2 * maxCompression))
	return soundSpeed / (shader.SphSoundSpeed * float64(s.particleWidth))
}

// computeBulkModulus returns the load that compresses the liquids by an excess density of 1.
func (s *stiffness) computeBulkModulus() float64 {
	soundSpeed := shader.SphSoundSpeed * float64(s.particleWidth) * s.substepRate
	return float64(s.minMass) * soundSpeed * soundSpeed
}

// computeMaxLoad returns the load that substepRate supports.
func (s *stiffness) computeMaxLoad() float64 { return 2 * maxCompression * s.computeBulkModulus() }

// computePositionUnit returns the length of one fixed-point increment, in world units.
// See shaders/particles/sph/fixed_point.glsl.
func (s *stiffness) computePositionUnit() float32 {
	_, exponent := math.Frexp(float64(s.particleWidth))
	return float32(math.Ldexp(1, exponent-1-shader.SphFractionBits))
}

// checkLoad returns an error if both sample and currentLoad exceed what maxSubstepRate supports.
func (s *stiffness) checkLoad(sample LoadSample, currentLoad float64) error {
	load := min(sample.Load, currentLoad)
	overload := math.Pow(s.computeRequiredRate(load)/maxSubstepRate, 2)
	if overload <= maxOverload {
		return nil
	}
	depth := sample.Depth * load / sample.Load
	return fmt.Errorf("particles: liquid depth is at least %.0f, which exceeds the %.0f that the solver can hold "+
		"at Size %v and this gravity: raise Size or lower Gravity", depth, depth/overload, s.particleWidth)
}
