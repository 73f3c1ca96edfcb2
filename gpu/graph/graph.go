// Package graph is a frame graph: it schedules the GPU work of one submission.
//
// Work is declared as passes, then submitted. Each pass has a list of the resources that it reads and writes, which
// for a shader is reflected from its SPIR-V. From these lists the graph culls the passes whose results are unused,
// reuses memory between transient resources, and derives all barriers and layout transitions, including those between
// submissions.
//
// The methods that declare passes return no errors. The graph keeps the first error for [Graph.Submit], and omits only
// the invalid pass or draw and those that depend on its transient resources.
//
// A Graph allocates nothing once it has processed a frame of the same size. It is not safe for concurrent use.
package graph

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/internal/driver"
	"github.com/brume-engine/brume/internal/spv"
)

var errNoDevice = errors.New("the graph has no device")

// Stage is a phase of a submission. Passes execute in order of stage, and within a stage in order of declaration.
type Stage uint8

// The stages, in execution order.
const (
	UploadStage Stage = iota
	SimulationStage
	DrawStage
	FinalStage
)

// Graph collects the passes of a submission. [Graph.Submit] empties it for the next one.
type Graph struct {
	// Stage is the stage of the passes that are declared next. Each submission resets it to SimulationStage.
	Stage Stage

	device     *gpu.Device
	err        error  // the first error since the last submission
	fatalErr   error  // the first error that prevents the submission
	generation uint32 // counts submissions, to detect a Ref from an earlier one

	resources     []*resource // the first resourceCount are declared, and the rest are kept for reuse
	resourceCount int
	imported      map[*driver.SyncState]*resource
	passes        []pass
	uses          []resourceUse // the backing array of each pass's uses
	draws         []drawCommand // the backing array of each pass's draws
	uploads       uploads
	readbacks     []readbackQueue

	plan        plan
	pool        pool
	quadIndices *gpu.Buffer

	// Scratch space for recording.
	boundResources [spv.MaxBindings]driver.BoundResource
	barriers       []driver.Barrier
}

// New returns an empty graph. If device is nil, the graph supports [Graph.FormatPlan] but not [Graph.Submit].
func New(device *gpu.Device) *Graph {
	return &Graph{device: device, Stage: SimulationStage, imported: map[*driver.SyncState]*resource{}}
}

// Device returns the device that was passed to [New].
func (g *Graph) Device() *gpu.Device { return g.device }

func (g *Graph) driver() *driver.Device { return (*driver.Device)(g.device) }

// Close frees the memory of the graph's transient resources.
func (g *Graph) Close() {
	g.pool.evict(func(*pooledResource) bool { return true })
	g.quadIndices.Close()
}

// Submit plans, records and submits the declared passes, and returns the submission's fence value. It always leaves
// the graph empty. If times is not nil, a later [gpu.Device.Wait] for the submission stores its pass times there.
//
// With an error, a nonzero fence value means that the valid passes were submitted, and 0 that nothing was.
func (g *Graph) Submit(times *[]gpu.PassTime) (gpu.FenceValue, error) {
	defer g.reset()
	if g.device == nil {
		return 0, errNoDevice
	}
	// The loop ends because each failed attempt either is fatal, or rejects a resource, a pass or a draw.
	for g.fatalErr == nil {
		g.compile()
		if failed, err := g.pool.allocateResources(g.device); err != nil {
			g.rejectAllocation(failed, err)
			continue
		}
		commands, err := g.driver().BeginCommands()
		if err != nil {
			return 0, err
		}
		hasRejected := g.recordPlan(commands, times)
		fence, err := commands.Submit()
		if fence != 0 {
			g.commit(fence)
			return gpu.FenceValue(fence), cmp.Or(err, g.err)
		}
		if !hasRejected {
			return 0, err
		}
	}
	return 0, g.fatalErr
}

// recordPlan records all passes of the plan, or stops at the first pass or draw that fails, and rejects it.
func (g *Graph) recordPlan(commands *driver.CommandBuffer, times *[]gpu.PassTime) (hasRejected bool) {
	g.uploads.fillStaging(commands)
	if times != nil {
		commands.StartTiming(len(g.plan.order), (*passTimes)(times))
	}
	if commands.Err() != nil {
		return false
	}
	for _, p := range g.plan.order {
		if p.isLive && !g.recordPass(commands, p) {
			return true
		}
	}
	g.recordBarriers(commands, g.plan.finalBarriers)
	return false
}

// recordPass reports whether p is valid. If it is not, recordPass rejects p, or only the draw that failed.
func (g *Graph) recordPass(commands *driver.CommandBuffer, p *pass) (ok bool) {
	failedDraw := noDraw
	commands.BeginPass(p.name)
	g.recordBarriers(commands, p.barriers)
	if commands.Err() == nil {
		failedDraw = g.recordCommand(commands, &p.command)
	}
	commands.EndPass()
	if commands.Err() == nil {
		return true
	}
	g.Fail(fmt.Errorf("%s: %w", p.describe(), commands.Err()))
	if failedDraw == noDraw {
		g.rejectPass(p)
	} else {
		p.command.rejectDraw(failedDraw)
	}
	return false
}

func (g *Graph) recordBarriers(commands *driver.CommandBuffer, barriers []barrier) {
	g.barriers = g.barriers[:0]
	for _, b := range barriers {
		if b.OldLayout != b.NewLayout {
			b.Image = b.resource.physical.image
		}
		g.barriers = append(g.barriers, b.Barrier)
	}
	commands.PipelineBarrier(g.barriers)
}

// commit stores the planned synchronization states in the resources, after a successful submission.
func (g *Graph) commit(fence uint64) {
	for _, r := range g.declaredResources() {
		if r.physical != nil {
			*r.physical.submittedState = r.physical.plannedState
		}
		if r.isReadback && !r.isUsed { // the read was rejected
			clear(r.physical.buffer.MappedBytes())
		}
	}
	for _, queue := range g.readbacks {
		queue.markSubmitted(fence)
	}
}

func (g *Graph) reset() {
	for _, queue := range g.readbacks {
		queue.zeroUnsubmitted()
	}
	clear(g.imported)
	clear(g.passes)
	clear(g.readbacks)
	g.passes = g.passes[:0]
	g.uses = g.uses[:0]
	g.draws = g.draws[:0]
	g.readbacks = g.readbacks[:0]
	g.uploads.reset()
	g.resourceCount = 0
	g.err = nil
	g.fatalErr = nil
	g.Stage = SimulationStage
	g.generation++
}

// passTimes is a [driver.PassTimeReceiver] that sums the times of passes with the same name.
type passTimes []gpu.PassTime

func (t *passTimes) Reset() { *t = (*t)[:0] }

func (t *passTimes) Add(passName string, duration time.Duration) {
	index := slices.IndexFunc(*t, func(p gpu.PassTime) bool { return p.Name == passName })
	if index < 0 {
		*t = append(*t, gpu.PassTime{Name: passName, Time: duration})
		return
	}
	(*t)[index].Time += duration
}
