// Package sph simulates liquids by weakly compressible smoothed-particle hydrodynamics (SPH).
//
// All liquids of an engine share one [Solver]. It measures the hydrostatic load on the GPU, and adapts its stiffness,
// and with that its substep rate. See shaders/particles/sph/sph.glsl.
package sph

import (
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles/internal/physics"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

const (
	// ViscosityScale converts particles.Emitter.Viscosity to the coefficient of shaders/particles/sph/integrate.comp.
	ViscosityScale = 24

	// probeIntervalSeconds is the minimum simulated time between two probes. It is doubled while the load is below
	// releaseRatio of what the stiffness supports.
	probeIntervalSeconds = 0.049
	// substepTolerance is the fraction by which a substep may exceed 1/substepRate, so that jitter in the step's
	// duration adds no substep.
	substepTolerance = 0.02
	// minStepSeconds prevents a division by a duration that rounds to 0.
	minStepSeconds = 1e-9

	// minDeepWidths is the depth, in particle widths, from which the forces between neighbors no longer damp
	// pressure waves.
	minDeepWidths = 150
	// maxSubstepsPerSearch applies to a deep liquid. Its particles move at a fraction of the speed of sound, and one
	// that overlaps a particle missing from its neighbor list is ejected faster still.
	maxSubstepsPerSearch = 6
)

// Liquid describes one liquid emitter.
type Liquid struct {
	// ParticleWidth is the same for all liquids.
	ParticleWidth float32
	Mass          float32
	Gravity       engine.Vec
	// Depth is the minimum depth to support.
	Depth float32
	// Inserted holds the positions of the particles that this frame inserts.
	Inserted []engine.Vec
}

func (l *Liquid) computeWeight() float64 { return float64(l.Mass) * float64(l.Gravity.Len()) }

// Solver simulates all liquids of an engine. The zero value is ready to use.
type Solver struct {
	state State
	// generation counts the calls of SetState, which invalidate the pending probes.
	generation int
	probes     graph.Readback[probeMetadata]
	columns    columnFinder

	// BeginFrame sets the remaining fields.
	stiffness  stiffness
	slowdown   float64 // seconds of the frame per simulated second
	isProbeDue bool    // in the frame's last step
}

// State returns the solver's state. It is complete if the GPU is idle, and [Solver.PollProbes] has run since.
func (s *Solver) State() State { return s.state }

// SetState replaces the solver's state.
func (s *Solver) SetState(state State) {
	s.state = state
	s.generation++
}

// SubstepRate returns the substeps per second in the last frame.
func (s *Solver) SubstepRate() float64 { return s.stiffness.substepRate }

// ComputeInverseMass returns the inverse of mass, relative to the lightest liquid.
func (s *Solver) ComputeInverseMass(mass float32) float32 { return s.stiffness.minMass / mass }

// BeginFrame starts a frame, or one prewarming step. It returns the maximum slice count of the frame, which is
// valid even with an error.
func (s *Solver) BeginFrame(liquids []Liquid, seconds float64, isPrewarm bool) (maxSliceCount int, err error) {
	s.slowdown = 1
	s.isProbeDue = false
	if len(liquids) == 0 {
		return math.MaxInt, nil
	}
	s.PollProbes()
	var sample LoadSample
	if seconds > 0 {
		sample = s.state.advanceFrame()
	}
	s.stiffness = computeStiffness(liquids, s.state.Load)
	for i := range liquids {
		s.anticipateInsertedLoad(&liquids[i])
	}
	s.stiffness = computeStiffness(liquids, s.state.Load)
	err = s.stiffness.checkLoad(sample, s.state.Load)
	if seconds == 0 {
		return math.MaxInt, err
	}

	simulatedSeconds := s.state.Budget.allocateSeconds(seconds, s.stiffness.substepRate)
	s.scheduleProbe(simulatedSeconds, isPrewarm)
	if simulatedSeconds == seconds {
		return math.MaxInt, err
	}
	s.slowdown = seconds / simulatedSeconds
	return int(math.Ceil(simulatedSeconds/shader.MaxPhysicsStepSeconds - 1e-6)), err
}

// anticipateInsertedLoad raises the load to that of liquid.Inserted. A probe would come too late for a deep column,
// whose base would be overcompressed by then.
func (s *Solver) anticipateInsertedLoad(liquid *Liquid) {
	weight := liquid.computeWeight()
	if weight == 0 || len(liquid.Inserted) == 0 {
		return
	}
	supportedDepth := s.stiffness.computeMaxLoad() / weight
	depth := s.columns.measureTallest(liquid, min(supportedDepth, s.getMinDeepDepth()))
	if depth*weight > s.state.Load {
		s.state.raiseLoad(depth*weight, depth)
	}
}

func (s *Solver) getMinDeepDepth() float64 { return minDeepWidths * float64(s.stiffness.particleWidth) }

// scheduleProbe decides whether the frame takes a sample. The sample's load stays 0 if there are no particles.
func (s *Solver) scheduleProbe(simulatedSeconds float64, isPrewarm bool) {
	state := &s.state
	state.SecondsSinceProbe += simulatedSeconds
	interval := probeIntervalSeconds
	if state.LastLoad < releaseRatio*s.stiffness.computeMaxLoad() {
		interval *= 2
	}
	s.isProbeDue = state.SecondsSinceProbe >= interval
	if s.isProbeDue {
		state.Samples[state.getSampleIndex()] = LoadSample{Seconds: state.SecondsSinceProbe, IsPartial: isPrewarm}
		state.SecondsSinceProbe = 0
	}
}

// PollProbes stores the measurements that have arrived.
func (s *Solver) PollProbes() {
	for data, probe := range s.probes.Results {
		if probe.generation == s.generation {
			sample := &s.state.Samples[probe.sampleIndex]
			sample.Load, sample.Depth = estimateLoad(&gpu.Values[shader.SphProbe](data)[0], &probe.stiffness)
		}
	}
}

// Declare simulates the liquids of stage for seconds. The physics pass copies the result to their pools.
func (s *Solver) Declare(g *graph.Graph, stage *physics.Stage, in *physics.Inputs, seconds float64) physics.Fluid {
	fluid := physics.Fluid{PositionUnit: s.stiffness.computePositionUnit()}
	if stage.FluidCount() == 0 {
		return fluid
	}
	p := newPasses(g, in, shader.SphPush{
		Grids:                in.Colliders.Grids,
		FluidCount:           int32(stage.FluidCount()),
		ParticleWidth:        s.stiffness.particleWidth,
		PositionUnit:         fluid.PositionUnit,
		MaxSubstepSeconds:    float32(1 / s.stiffness.substepRate),
		SolidMotionPerSecond: in.Step.SolidMotion.FractionPerSecond,
		Slowdown:             float32(s.slowdown),
	})
	for _, dispatch := range stage.Dispatches() {
		if dispatch.Key.IsLiquid {
			p.declareGather(g, dispatch, in.ForceFields)
		}
	}
	if seconds > minStepSeconds {
		s.declareSubsteps(g, &p, in.Step.SolidMotion, seconds)
	}
	fluid.Particles = p.particles
	fluid.Walls = p.walls
	return fluid
}

// declareSubsteps simulates the gathered particles. In a slowed frame, it simulates only the end of the step.
func (s *Solver) declareSubsteps(g *graph.Graph, p *passes, solids shader.MotionInterval, seconds float64) {
	simulatedSeconds := seconds / s.slowdown
	if s.slowdown > 1 && p.hasMovingSolids {
		p.push.RemainingSolidMotion = solids.RemainingAtStart
		p.declareFollowContainer(g, seconds-simulatedSeconds)
	}
	simulatedMotion := (solids.RemainingAtStart - solids.RemainingAtEnd) / float32(s.slowdown)
	substepCount := int(math.Ceil(simulatedSeconds * s.stiffness.substepRate / (1 + substepTolerance)))
	substepSeconds := simulatedSeconds / float64(substepCount)
	isDeep := s.stiffness.isAdapted || s.state.Depth >= s.getMinDeepDepth()
	searchInterval := substepCount
	if isDeep {
		searchCount := (substepCount-1)/maxSubstepsPerSearch + 1
		searchInterval = (substepCount-1)/searchCount + 1
	}

	p.beginSubsteps(g, simulatedSeconds)
	for i := range substepCount {
		isFirst, remainingCount := i == 0, substepCount-i
		remainingMotion := simulatedMotion * float32(remainingCount) / float32(substepCount)
		p.push.RemainingSolidMotion = solids.RemainingAtEnd + remainingMotion
		if i%searchInterval == 0 {
			p.declareNeighborSearch(g, substepSeconds*float64(min(searchInterval, remainingCount)), isFirst)
		}
		if isFirst && s.isProbeDue && solids.RemainingAtEnd == 0 {
			s.isProbeDue = false
			metadata := probeMetadata{s.stiffness, s.state.getSampleIndex(), s.generation}
			g.ReadBuffer(&s.probes, p.declareProbe(g), metadata)
		}
		if isFirst && isDeep {
			p.declareDamping(g, s.computeDamping(float64(p.push.StepSeconds)))
		}
		p.declareSubstep(g, substepSeconds, isDeep)
	}
}

// computeDamping returns the bulk viscosity of a deep liquid. See shaders/particles/sph/damping.glsl.
func (s *Solver) computeDamping(stepSeconds float64) shader.SphDamping {
	modulus := s.stiffness.computeBulkModulus()
	// The column's lowest mode has this angular frequency, and a damping ratio of frequency × relaxation / 2.
	frequency := math.Pi / 2 * math.Sqrt(modulus/float64(s.stiffness.maxMass)) / s.state.Depth
	// The damping is constant during a step. These limits on the relaxation time and the cell size keep that stable.
	relaxation := min(1/frequency, 0.25/(frequency*frequency*stepSeconds))
	cellSize := math.Sqrt(16 * relaxation * shader.MaxPhysicsStepSeconds * modulus / float64(s.stiffness.minMass))
	return shader.SphDamping{
		InverseCellSize:        float32(1 / cellSize),
		InverseReferenceExcess: float32(modulus / s.state.Load),
		RelaxationSeconds:      float32(relaxation),
	}
}

// Close frees the solver's buffers.
func (s *Solver) Close() { s.probes.Close() }
