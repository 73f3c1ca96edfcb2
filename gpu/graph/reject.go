package graph

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/internal/driver"
)

// An invalid pass or draw is rejected: it is omitted from the submission, as is each user of the transient resources
// that it writes. All other passes execute, because the CPU state of their owners assumes that they do.

// Fail makes the next [Graph.Submit] return err, unless err is nil or an earlier error is pending. The valid passes are
// still submitted, except after a device failure such as [gpu.ErrNoMemory], which leaves the caller without a resource.
func (g *Graph) Fail(err error) {
	if err == nil {
		return
	}
	g.err = cmp.Or(g.err, err)
	if isFatal(err) {
		g.fatalErr = cmp.Or(g.fatalErr, err)
	}
}

func isFatal(err error) bool {
	return errors.Is(err, gpu.ErrNoMemory) || errors.Is(err, gpu.ErrDeviceLost) ||
		errors.Is(err, gpu.ErrClosed) || errors.Is(err, errNoDevice)
}

// invalidateOutput marks a transient resource as invalid if a rejected pass would have written it.
func (g *Graph) invalidateOutput(ref Ref, access driver.Access) {
	if !g.isValidRef(ref) || access&driver.AnyWrite == 0 {
		return
	}
	// The upload arena stays valid: it is written before all other passes, and holds the data of many.
	if r := ref.resource; r.isTransient && r != g.uploads.arena {
		r.isInvalid = true
	}
}

// invalidateCallOutputs calls [Graph.invalidateOutput] for each binding of c, which may be malformed.
func (g *Graph) invalidateCallOutputs(c *Call) {
	if c.Program == nil {
		return
	}
	program, err := driver.ReflectProgram((*driver.ProgramSource)(c.Program))
	if err != nil {
		return
	}
	for i, descriptor := range program.Descriptors {
		g.invalidateOutput(c.Resources[i], descriptor.Access)
	}
}

func (g *Graph) rejectPass(p *pass) {
	p.isRejected = true
	for _, use := range p.uses {
		g.invalidateOutput(use.Ref, use.access)
	}
}

// rejectUsers rejects the draws of p that bind r. If there are none, it rejects p.
func (g *Graph) rejectUsers(p *pass, r *resource) {
	if p.command.kind != renderCommand || !p.command.rejectDrawsThatBind(r) {
		g.rejectPass(p)
		return
	}
	// The first use is the render target, which stays even if it is r.
	inputs := slices.DeleteFunc(p.uses[1:], func(use resourceUse) bool { return use.resource == r })
	p.uses = p.uses[:1+len(inputs)]
}

// rejectDrawsThatBind reports whether it rejected any draw.
func (c *command) rejectDrawsThatBind(r *resource) (hasRejected bool) {
	refersToResource := func(ref Ref) bool { return ref.resource == r }
	for i := range c.draws {
		d := &c.draws[i]
		if d.program != nil && slices.ContainsFunc(d.Call.Resources[:], refersToResource) {
			c.rejectDraw(i)
			hasRejected = true
		}
	}
	return hasRejected
}

// rejectDraw omits a draw from a render pass. The pass may then not overwrite every pixel, so it must clear them.
func (c *command) rejectDraw(index int) {
	c.draws[index].program = nil
	if c.target.Load == gpu.DontCare {
		c.target.Load = gpu.Clear
	}
}

// rejectDependents rejects each user of an invalid resource. It proceeds in execution order, so it is transitive.
func (g *Graph) rejectDependents() {
	for _, p := range g.plan.order {
		for !p.isRejected {
			index := slices.IndexFunc(p.uses, func(use resourceUse) bool { return use.resource.isInvalid })
			if index < 0 {
				break
			}
			g.rejectUsers(p, p.uses[index].resource)
		}
	}
}

// rejectAllocation handles a transient resource that the device could not create. That is fatal only if memory ran out
// for a size within the device's limits, and an update of persistent state depends on the resource.
func (g *Graph) rejectAllocation(r *resource, err error) {
	err = fmt.Errorf("%s: %w", r.name, err)
	g.err = cmp.Or(g.err, err)
	previousCount := g.countRejectedUpdates()
	r.isInvalid = true
	g.rejectDependents()
	if g.countRejectedUpdates() > previousCount && r.desc.size <= g.device.Limits().MaxBindingBytes {
		g.Fail(err)
	}
}

// countRejectedUpdates counts the rejected passes that write an imported resource, other than a render target or a
// readback buffer.
func (g *Graph) countRejectedUpdates() (count int) {
	const updateMask = driver.AnyWrite &^ driver.ColorAttachmentWrite
	isUpdate := func(use resourceUse) bool {
		return use.access&updateMask != 0 && !use.resource.isTransient && !use.resource.isReadback
	}
	for _, p := range g.plan.order {
		if p.isRejected && slices.ContainsFunc(p.uses, isUpdate) {
			count++
		}
	}
	return count
}
