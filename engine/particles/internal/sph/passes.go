package sph

import (
	"math/bits"
	"unsafe"

	"github.com/brume-engine/brume/engine/particles/internal/forces"
	"github.com/brume-engine/brume/engine/particles/internal/physics"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

const (
	// gridCellWidths, in particle widths, is the support radius plus the distance by which two particles may approach
	// in half a step.
	gridCellWidths = shader.SphSupportRadius + 0.3
	// maxNeighborListLength allows for impacts: a particle at rest has 18 neighbors.
	maxNeighborListLength = 128
	// maxNeighborBytes is the binding size that every device supports.
	maxNeighborBytes = 1 << 27

	texelBytes = 16
)

// passes holds the transient buffers and the push constants that the SPH passes of one step share.
type passes struct {
	push          shader.SphPush
	particleCount int

	particles, origins, properties, walls graph.Buffer
	neighbors, pressures, buckets, edges  graph.Buffer

	hasMovingSolids bool
	// recordsImpulses is true if a sensor or an event query needs the particles' contacts with walls.
	recordsImpulses bool
}

func newPasses(g *graph.Graph, in *physics.Inputs, push shader.SphPush) passes {
	count := int(push.FluidCount)
	return passes{
		push:            push,
		particleCount:   count,
		particles:       g.TempBuffer("SPH particles", texelBytes*count),
		origins:         g.TempBuffer("SPH origins", texelBytes*count),
		properties:      g.TempBuffer("SPH properties", texelBytes*count),
		walls:           g.TempBuffer("SPH walls", texelBytes*(1+shader.SphMaxWalls)*count),
		buckets:         in.Placeholder,
		edges:           in.Colliders.Buffer,
		hasMovingSolids: physics.HasMovingSolids(in.Colliders),
		recordsImpulses: in.Sensors.IsEnabled,
	}
}

// declareGather copies the particles of dispatch from their slab to the solver's buffers.
func (p *passes) declareGather(g *graph.Graph, dispatch *physics.Dispatch, forceFields graph.Buffer) {
	p.recordsImpulses = p.recordsImpulses || dispatch.Key.IsTracked
	slab := dispatch.Slab.Import(g)
	g.Dispatch("sph.gather", shader.ParticlesSphGather{
		Rows:           physics.UploadRows(g, dispatch),
		Headers:        slab.Headers,
		States:         slab.States,
		Residuals:      slab.Residuals,
		ForceFields:    forceFields,
		FluidParticles: p.particles,
		Origins:        p.origins,
		Properties:     p.properties,
		Walls:          p.walls,
		HasTurbulence:  dispatch.Features.Has(forces.Turbulence),
		HasWorldForces: dispatch.Features.Has(forces.WorldForces),
		HasJitter:      dispatch.Features.Has(forces.Jitter),
		HasResiduals:   dispatch.Features.Has(forces.Residuals),
		Push:           shader.SphGatherPush{RowCount: uint32(len(dispatch.Rows)), PositionUnit: p.push.PositionUnit},
	}.Call(), physics.CountInvocations(dispatch))
}

// declareFollowContainer moves the particles with their container for skippedSeconds, which are not simulated.
func (p *passes) declareFollowContainer(g *graph.Graph, skippedSeconds float64) {
	p.push.PassSeconds = float32(skippedSeconds)
	g.Dispatch("sph.follow_container", shader.ParticlesSphFollowContainer{
		Buckets:        p.buckets,
		FluidParticles: p.particles,
		Origins:        p.origins,
		Properties:     p.properties,
		Edges:          p.edges,
		Push:           p.push,
	}.Call(), p.particleCount)
}

// beginSubsteps allocates the buffers for substeps that total simulatedSeconds.
func (p *passes) beginSubsteps(g *graph.Graph, simulatedSeconds float64) {
	listLength := min(maxNeighborListLength, maxNeighborBytes/4>>bits.Len(uint(p.particleCount-1)))
	p.push.StepSeconds = float32(simulatedSeconds)
	p.push.MaxNeighbors = int32(listLength - 1)
	p.neighbors = g.TempBuffer("SPH neighbors", 4*listLength*p.particleCount)
	p.pressures = g.TempBuffer("SPH pressures", texelBytes*p.particleCount)
}

// declareNeighborSearch lists each particle's neighbors for the next seconds, and optionally its walls for the step.
func (p *passes) declareNeighborSearch(g *graph.Graph, seconds float64, findsWalls bool) {
	const gridPass = "sph.grid"
	p.push.PassSeconds = float32(seconds)
	bucketCount := 1 << bits.Len(uint(2*p.particleCount-1))
	push := p.push
	push.Grid = shader.SphGrid{
		InverseCellSize: 1 / (gridCellWidths * push.ParticleWidth),
		BucketMask:      uint32(bucketCount - 1),
	}
	p.buckets = g.TempBuffer("SPH grid", 4*shader.SphBucketWords*bucketCount)
	g.FillBuffer(gridPass, p.buckets, shader.SphBucketEmpty)
	g.Dispatch(gridPass, shader.ParticlesSphBuildGrid{
		Buckets:        p.buckets,
		FluidParticles: p.particles,
		Origins:        p.origins,
		Edges:          p.edges,
		Push:           push,
	}.Call(), p.particleCount)
	g.Dispatch("sph.neighbors", shader.ParticlesSphFindNeighbors{
		Buckets:         p.buckets,
		FluidParticles:  p.particles,
		Origins:         p.origins,
		Neighbors:       p.neighbors,
		Walls:           p.walls,
		Edges:           p.edges,
		HasMovingSolids: p.hasMovingSolids,
		FindWalls:       findsWalls,
		Push:            push,
	}.Call(), p.particleCount)
}

// declareProbe measures the load, and returns a buffer with one shader.SphProbe.
func (p *passes) declareProbe(g *graph.Graph) graph.Buffer {
	const pass = "sph.probe"
	probe := g.TempBuffer("SPH probe", int(unsafe.Sizeof(shader.SphProbe{})))
	g.FillBuffer(pass, probe, 0)
	g.Dispatch(pass, shader.ParticlesSphProbe{
		Buckets:         p.buckets,
		FluidParticles:  p.particles,
		Origins:         p.origins,
		Neighbors:       p.neighbors,
		Walls:           p.walls,
		Properties:      p.properties,
		Edges:           p.edges,
		Probe:           probe,
		HasMovingSolids: p.hasMovingSolids,
		Push:            p.push,
	}.Call(), p.particleCount)
	return probe
}

// declareDamping sets the per-particle stiffness factors that damp the pressure waves in a deep liquid.
func (p *passes) declareDamping(g *graph.Graph, damping shader.SphDamping) {
	const pass = "sph.damping"
	params := g.Upload(damping)
	nodes := g.TempBuffer("SPH damping nodes", shader.SphDampingNodes*int(unsafe.Sizeof(shader.SphDampingNode{})))
	g.FillBuffer(pass, nodes, 0)
	g.Dispatch(pass, shader.ParticlesSphDampingSum{
		Buckets:         p.buckets,
		FluidParticles:  p.particles,
		Origins:         p.origins,
		Neighbors:       p.neighbors,
		Walls:           p.walls,
		Edges:           p.edges,
		Nodes:           nodes,
		SphDamping:      params,
		HasMovingSolids: p.hasMovingSolids,
		Push:            p.push,
	}.Call(), p.particleCount)
	g.Dispatch(pass, shader.ParticlesSphDampingApply{
		Buckets:    p.buckets,
		Origins:    p.origins,
		Edges:      p.edges,
		Nodes:      nodes,
		SphDamping: params,
		Push:       p.push,
	}.Call(), p.particleCount)
}

// declareSubstep computes the densities and the pressures, and then moves the particles for seconds.
func (p *passes) declareSubstep(g *graph.Graph, seconds float64, isDamped bool) {
	p.push.PassSeconds = float32(seconds)
	g.Dispatch("sph.density", shader.ParticlesSphDensity{
		Buckets:         p.buckets,
		FluidParticles:  p.particles,
		Origins:         p.origins,
		Neighbors:       p.neighbors,
		Walls:           p.walls,
		Pressures:       p.pressures,
		Edges:           p.edges,
		HasMovingSolids: p.hasMovingSolids,
		IsDamped:        isDamped,
		Push:            p.push,
	}.Call(), p.particleCount)
	g.Dispatch("sph.integrate", shader.ParticlesSphIntegrate{
		Buckets:         p.buckets,
		FluidParticles:  p.particles,
		Origins:         p.origins,
		Neighbors:       p.neighbors,
		Walls:           p.walls,
		Pressures:       p.pressures,
		Properties:      p.properties,
		Edges:           p.edges,
		HasMovingSolids: p.hasMovingSolids,
		RecordsImpulses: p.recordsImpulses,
		Push:            p.push,
	}.Call(), p.particleCount)
}
