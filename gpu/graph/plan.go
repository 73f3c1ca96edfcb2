package graph

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/brume-engine/brume/internal/driver"
	"github.com/brume-engine/brume/internal/vk"
)

type barrier struct {
	driver.Barrier
	resource *resource
}

// plan is the compiled form of the declared passes. Compiling needs no device.
type plan struct {
	order         []*pass       // all passes, in execution order
	barriers      []barrier     // the backing array of each pass's barriers, and of finalBarriers
	finalBarriers []barrier     // follow the last pass
	mergedUses    []resourceUse // scratch space for mergeUses
}

// compile builds g.plan. It changes no resource's submitted state, so it can be repeated.
func (g *Graph) compile() {
	p := &g.plan
	p.order = p.order[:0]
	for i := range g.passes {
		p.order = append(p.order, &g.passes[i])
	}
	slices.SortStableFunc(p.order, func(a, b *pass) int { return cmp.Compare(a.stage, b.stage) })
	isPlanned := false
	for !isPlanned {
		isPlanned = g.tryPlanPasses()
	}
	g.planFinalBarriers()
}

// tryPlanPasses plans all live passes. At the first invalid one, it rejects that pass or some of its draws, and
// returns false.
func (g *Graph) tryPlanPasses() bool {
	p := &g.plan
	p.barriers = p.barriers[:0]
	if g.err != nil {
		g.rejectDependents()
	}
	g.pool.resetPlan()
	for _, r := range g.declaredResources() {
		r.isUsed = false
		if r.isTransient {
			r.physical = nil
		} else {
			r.physical.plannedState = *r.physical.submittedState
		}
	}
	p.cullPasses()
	for passIndex, pass := range p.order {
		if !pass.isLive {
			continue
		}
		if misused, err := g.planPass(passIndex, pass); err != nil {
			g.Fail(fmt.Errorf("%s: %w", pass.describe(), err))
			g.rejectUsers(pass, misused)
			return false
		}
	}
	return true
}

// cullPasses finds the live passes and the last use of each resource, in one backward sweep.
func (p *plan) cullPasses() {
	hasEffect := func(use resourceUse) bool {
		return use.access&driver.AnyWrite != 0 && (use.resource.isUsed || !use.resource.isTransient)
	}
	for passIndex, pass := range slices.Backward(p.order) {
		pass.isLive = !pass.isRejected && slices.ContainsFunc(pass.uses, hasEffect)
		if !pass.isLive {
			continue
		}
		for _, use := range pass.uses {
			if r := use.resource; !r.isUsed {
				r.isUsed = true
				r.lastPassIndex = passIndex
			}
		}
	}
}

// planPass assigns pooled resources to the transient resources that pass is the first to use, and derives its
// barriers. With an error, it returns the resource that pass uses incorrectly.
func (g *Graph) planPass(passIndex int, pass *pass) (misused *resource, err error) {
	p := &g.plan
	if misused, err := p.mergeUses(pass); err != nil {
		return misused, err
	}
	firstBarrier := len(p.barriers)
	for _, use := range p.mergedUses {
		if r := use.resource; r.physical == nil {
			if use.access&driver.AnyWrite == 0 {
				return r, fmt.Errorf("it reads %s, which nothing has written", r.name)
			}
			g.pool.acquire(r, passIndex)
		}
		p.applyUse(use)
	}
	pass.barriers = p.barriers[firstBarrier:]
	return nil, nil
}

// mergeUses combines the uses of pass into p.mergedUses, which has one element for each resource.
func (p *plan) mergeUses(pass *pass) (misused *resource, err error) {
	p.mergedUses = p.mergedUses[:0]
	for _, use := range pass.uses {
		r := use.resource
		if err := r.checkKind(use.layout != vk.IMAGE_LAYOUT_UNDEFINED); err != nil {
			return r, err
		}
		if r.mergedIndex >= len(p.mergedUses) || p.mergedUses[r.mergedIndex].resource != r {
			r.mergedIndex = len(p.mergedUses)
			p.mergedUses = append(p.mergedUses, use)
			continue
		}
		merged := &p.mergedUses[r.mergedIndex]
		if merged.layout != use.layout {
			return r, fmt.Errorf("it uses %s as both %s and %s",
				r.name, driver.LayoutName(merged.layout), driver.LayoutName(use.layout))
		}
		merged.access |= use.access
	}
	return nil, nil
}

// applyUse updates the planned state of a resource, and appends a barrier if use has a hazard or changes the layout.
func (p *plan) applyUse(use resourceUse) {
	state := &use.resource.physical.plannedState
	b := driver.Barrier{Destination: use.access, OldLayout: state.Layout, NewLayout: use.layout}
	changesLayout := b.OldLayout != b.NewLayout
	switch {
	case use.access&driver.AnyWrite != 0: // write after read or write
		b.Source = state.LastWrite | state.Reads
		*state = driver.SyncState{LastWrite: use.access, Layout: use.layout}
	case changesLayout:
		// A layout transition is a write that is visible only to this use. Recording this use as the last write makes
		// other readers wait for its pipeline stages, and so for the transition.
		b.Source = state.LastWrite | state.Reads
		*state = driver.SyncState{LastWrite: use.access, Reads: use.access, Layout: use.layout}
	case use.access&^state.Reads != 0: // read after write
		b.Source = state.LastWrite
		state.Reads |= use.access
	}
	if b.Source != 0 || changesLayout {
		p.barriers = append(p.barriers, barrier{b, use.resource})
	}
}

// planFinalBarriers makes readback buffers visible to the CPU, and transitions external images to their final layouts.
func (g *Graph) planFinalBarriers() {
	p := &g.plan
	firstBarrier := len(p.barriers)
	for _, r := range g.declaredResources() {
		if !r.isUsed {
			continue
		}
		image := r.importedPhysical.image
		if r.isReadback {
			p.applyUse(resourceUse{Ref: g.newRef(r), access: driver.HostRead})
		} else if image != nil && image.IsExternal() {
			p.applyUse(resourceUse{g.newRef(r), driver.External, image.FinalLayout()})
			// The image's owner uses it next, and returns it in the same state before each submission.
			r.physical.plannedState = *r.physical.submittedState
		}
	}
	p.finalBarriers = p.barriers[firstBarrier:]
}
