// Package physics declares the pass that moves particles which collide or are tracked.
//
// A tracked particle records its path and its events of the step in one flat array, whichever slab it is in.
// Reactions, sensors and event queries read only that array. See shaders/particles/tracked.glsl.
package physics

import (
	"cmp"
	"fmt"

	"github.com/brume-engine/brume/engine/internal/solidworld"
	"github.com/brume-engine/brume/engine/particles/internal/forces"
	"github.com/brume-engine/brume/engine/particles/internal/pool"
	"github.com/brume-engine/brume/engine/particles/internal/timing"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// Limits on the active slots of one step, over all emitters.
const (
	MaxTrackedCount = 1 << 22
	MaxFluidCount   = 1 << 20
)

const (
	// minDistanceGridSlots is the number of colliding slots from which a distance grid saves more than it costs.
	minDistanceGridSlots = 1 << 15

	texelBytes   = 16
	contactBytes = 2 * texelBytes
)

// Variant selects the physics pipeline. Emitters with the same slab and variant share a dispatch.
type Variant struct{ HasCollisions, IsTracked, IsLiquid, IsGas, HasRadius bool }

// Dispatch is the emitters of one slab and variant. Its features are those of package forces.
type Dispatch = pool.Dispatch[Variant, shader.ParticlePhysics]

// Emitter is the input of [Stage.AddEmitter].
type Emitter struct {
	Variant Variant
	Pool    *pool.Pool
	// SlotCount is a multiple of shader.SlotsPerWord.
	SlotCount int
	Forces    forces.Emitter
	// Row has all fields set except Forces, TrackedOffset and FluidOffset.
	Row shader.ParticlePhysics
}

// Tracked is the buffers that describe a step's tracked particles.
type Tracked struct{ Particles, ContactRecords graph.Buffer }

// Stage collects the emitters of one step. The zero value is empty.
type Stage struct {
	dispatches pool.Dispatches[Variant, shader.ParticlePhysics]
	// These count slots.
	trackedCount, fluidCount, collidingCount int
	hasTrackedCollisions                     bool
}

// Reset removes all emitters.
func (s *Stage) Reset() {
	s.dispatches.Reset()
	*s = Stage{dispatches: s.dispatches}
}

// IsEmpty reports whether the step has no emitter with physics.
func (s *Stage) IsEmpty() bool { return len(s.dispatches.All()) == 0 }

// TrackedCount returns the number of tracked slots, which is also the tracked index of the next emitter.
func (s *Stage) TrackedCount() int { return s.trackedCount }

// FluidCount returns the number of slots of liquids.
func (s *Stage) FluidCount() int { return s.fluidCount }

// Dispatches returns the step's dispatches, for other passes over the same rows.
func (s *Stage) Dispatches() []*Dispatch { return s.dispatches.All() }

// CheckCapacity returns an error if slotCount more slots of variant would exceed a limit.
func (s *Stage) CheckCapacity(variant Variant, slotCount int) error {
	if count := s.trackedCount + slotCount; variant.IsTracked && count > MaxTrackedCount {
		return fmt.Errorf("the tracked particle count is %d, expected at most %d", count, MaxTrackedCount)
	}
	if count := s.fluidCount + slotCount; variant.IsLiquid && count > MaxFluidCount {
		return fmt.Errorf("the liquid particle count is %d, expected at most MaxLiquid (%d)", count, MaxFluidCount)
	}
	return nil
}

// AddEmitter adds e, which must have passed [Stage.CheckCapacity].
func (s *Stage) AddEmitter(e *Emitter, fields *forces.Fields) {
	row := e.Row
	for r := range e.Pool.Ranges(e.SlotCount) {
		dispatch := s.dispatches.GetOrAdd(r.Slab, e.Variant)
		forceRow, workgroupCount := fields.NewRow(&e.Forces, r, dispatch.WorkItemCount, &dispatch.Features)
		slabToPool := r.FirstPoolSlot - r.FirstSlot()
		row.Forces = forceRow
		row.TrackedOffset = int32(s.trackedCount + slabToPool)
		row.FluidOffset = int32(s.fluidCount + slabToPool)
		dispatch.AddRow(row, workgroupCount)
	}
	if e.Variant.IsTracked {
		s.trackedCount += e.SlotCount
		s.hasTrackedCollisions = s.hasTrackedCollisions || e.Variant.HasCollisions
	}
	if e.Variant.IsLiquid {
		s.fluidCount += e.SlotCount
	}
	if e.Variant.HasCollisions {
		s.collidingCount += e.SlotCount
	}
}

// BenefitsFromDistanceGrid reports whether enough particles collide to justify Inputs.DistanceGrid.
func (s *Stage) BenefitsFromDistanceGrid() bool {
	return s.collidingCount-s.fluidCount >= minDistanceGridSlots
}

// UploadRows returns the rows of dispatch as a texel buffer.
func UploadRows(g *graph.Graph, dispatch *Dispatch) graph.Buffer {
	return dispatch.UploadRows(g, "physics rows")
}

// CountInvocations returns the size of dispatch.
func CountInvocations(dispatch *Dispatch) int { return dispatch.WorkItemCount * shader.SpanInvocations }

// Fluid is the result of the SPH solver, from which the physics pass updates the particles of liquids. In Go and in
// GLSL, a fluid particle is the solver's copy of a liquid particle. Gases do not use the solver.
type Fluid struct {
	Particles, Walls graph.Buffer
	// PositionUnit is the length of one fixed-point increment, in world units.
	PositionUnit float32
}

// SolidSensors is the target of the impulses on solids that have a sensor.
type SolidSensors struct {
	// SolidIDs is sorted. Each ID has a row of ColumnCount elements in Readings.
	SolidIDs    []uint32
	ColumnCount int
	Readings    graph.Buffer
	// IsEnabled is false if the step measures no solid.
	IsEnabled bool
}

// Inputs is the resources of [Stage.Declare].
type Inputs struct {
	Step      timing.Step
	Colliders solidworld.Edges
	// DistanceGrid lets particles that are far from every solid skip the collision test. It may be zero.
	DistanceGrid       graph.Buffer
	DistanceGridParams shader.DistanceGridParams
	// Fluid is required if the step has a liquid.
	Fluid   Fluid
	Sensors SolidSensors
	// StoresPathStart records the start of each tracked particle's path, for swept tests.
	StoresPathStart bool

	ForceFields, Counters, Curves graph.Buffer
	// Placeholder fills the unused bindings.
	Placeholder graph.Buffer
}

// Declare moves the particles, resolves their collisions, and frees those that die.
func (s *Stage) Declare(g *graph.Graph, in *Inputs) Tracked {
	tracked := Tracked{Particles: in.Placeholder, ContactRecords: in.Placeholder}
	if s.trackedCount > 0 {
		tracked.Particles = g.TempBuffer("tracked particles", texelBytes*shader.TrackedTexels*s.trackedCount)
	}
	if s.hasTrackedCollisions {
		size := contactBytes * shader.MaxRecordedContacts * s.trackedCount
		tracked.ContactRecords = g.TempBuffer("contact records", size)
	}
	args := s.newSharedArgs(g, in, tracked)
	hasDistanceGrid := in.DistanceGrid != graph.Buffer{}
	for _, dispatch := range s.dispatches.All() {
		slab, variant := dispatch.Slab.Import(g), dispatch.Key
		args.Rows = UploadRows(g, dispatch)
		args.Headers = slab.Headers
		args.States = slab.States
		args.Residuals = slab.Residuals
		args.HasTurbulence = dispatch.Features.Has(forces.Turbulence)
		args.HasWorldForces = dispatch.Features.Has(forces.WorldForces)
		args.HasJitter = dispatch.Features.Has(forces.Jitter)
		args.HasResiduals = dispatch.Features.Has(forces.Residuals)
		args.HasCollisions = variant.HasCollisions
		args.HasDistanceGrid = hasDistanceGrid && variant.HasCollisions && !variant.IsLiquid
		args.HasRadius = variant.HasRadius
		args.IsTracked = variant.IsTracked
		args.IsLiquid = variant.IsLiquid
		args.IsGas = variant.IsGas
		args.Push.RowCount = uint32(len(dispatch.Rows))
		g.Dispatch("particles.physics", args.Call(), CountInvocations(dispatch))
	}
	return tracked
}

// newSharedArgs returns the arguments that all dispatches have in common.
func (s *Stage) newSharedArgs(g *graph.Graph, in *Inputs, tracked Tracked) shader.ParticlesPhysics {
	return shader.ParticlesPhysics{
		ParticlePhysicsStep: g.Upload(shader.ParticlePhysicsStep{
			Grids:              in.Colliders.Grids,
			DistanceGridParams: in.DistanceGridParams,
			SolidsMotion:       in.Step.SolidMotion,
			FluidCount:         uint32(s.fluidCount),
			FluidPositionUnit:  in.Fluid.PositionUnit,
			SensorSolidCount:   uint32(len(in.Sensors.SolidIDs)),
			SensorColumnCount:  uint32(in.Sensors.ColumnCount),
			IsCatchUp:          graph.Bool(in.Step.Kind == timing.CatchUp),
			StoresPathStart:    graph.Bool(in.StoresPathStart),
		}),
		ForceFields:     in.ForceFields,
		Counters:        in.Counters,
		Curves:          in.Curves,
		Tracked:         tracked.Particles,
		ContactRecords:  tracked.ContactRecords,
		Edges:           in.Colliders.Buffer,
		DistanceGrid:    cmp.Or(in.DistanceGrid, in.Placeholder),
		FluidParticles:  cmp.Or(in.Fluid.Particles, in.Placeholder),
		Walls:           cmp.Or(in.Fluid.Walls, in.Placeholder),
		Readings:        cmp.Or(in.Sensors.Readings, in.Placeholder),
		SensorSolidIds:  g.Upload(in.Sensors.SolidIDs...),
		HasMovingSolids: HasMovingSolids(in.Colliders),
		HasSolidSensors: in.Sensors.IsEnabled,
	}
}

// HasMovingSolids reports whether colliders includes a solid that has moved recently.
func HasMovingSolids(colliders solidworld.Edges) bool {
	return colliders.Grids.MovingGrid.CellSize != 0
}

// DeclareFreeConsumed frees the slots of the particles that a reaction has marked as consumed in tracked.
func (s *Stage) DeclareFreeConsumed(g *graph.Graph, passName string, in *Inputs, tracked Tracked) {
	for _, dispatch := range s.dispatches.All() {
		if !dispatch.Key.IsTracked {
			continue
		}
		slab := dispatch.Slab.Import(g)
		g.Dispatch(passName, shader.ParticlesFreeConsumed{
			Rows:        UploadRows(g, dispatch),
			Headers:     slab.Headers,
			States:      slab.States,
			Tracked:     tracked.Particles,
			ForceFields: in.ForceFields,
			Counters:    in.Counters,
			Push:        shader.ParticleRowsPush{RowCount: uint32(len(dispatch.Rows))},
		}.Call(), CountInvocations(dispatch))
	}
}
