package forces

import (
	"github.com/brume-engine/brume/engine/particles/internal/pool"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// Integrator moves the particles that have no physics, and whose path has no closed form.
// The zero value is ready to use.
type Integrator struct {
	dispatches pool.Dispatches[pool.NoKey, shader.ParticleForces]
}

// AddEmitter adds the first slotCount slots of p to the step. It skips the uninitialized ones, so it must precede
// pool.Occupancy.AddPool.
func (in *Integrator) AddEmitter(e *Emitter, fields *Fields, p *pool.Pool, slotCount int) {
	for r := range p.Ranges(pool.RoundUpToWords(slotCount)) {
		r.SlotCount = min(r.SlotCount, r.InitializedSlotCount())
		if r.SlotCount > 0 {
			dispatch := in.dispatches.GetOrAdd(r.Slab, pool.NoKey{})
			dispatch.AddRow(fields.NewRow(e, r, dispatch.WorkItemCount, &dispatch.Features))
		}
	}
}

// Declare moves the added particles, and empties the integrator. fields is the result of [Fields.Upload].
func (in *Integrator) Declare(g *graph.Graph, fields graph.Buffer) {
	for _, dispatch := range in.dispatches.All() {
		slab := dispatch.Slab.Import(g)
		g.Dispatch("particles.integrate", shader.ParticlesIntegrate{
			Rows:           dispatch.UploadRows(g, "force rows"),
			Headers:        slab.Headers,
			States:         slab.States,
			Residuals:      slab.Residuals,
			ForceFields:    fields,
			HasTurbulence:  dispatch.Features.Has(Turbulence),
			HasWorldForces: dispatch.Features.Has(WorldForces),
			HasJitter:      dispatch.Features.Has(Jitter),
			HasResiduals:   dispatch.Features.Has(Residuals),
			Push:           shader.ParticleRowsPush{RowCount: uint32(len(dispatch.Rows))},
		}.Call(), dispatch.WorkItemCount*shader.SpanInvocations)
	}
	in.dispatches.Reset()
}
