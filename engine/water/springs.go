package water

import (
	"math"
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/solidworld"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/freelist"
	"github.com/brume-engine/brume/internal/shader"
)

// The bytes per spring in each buffer. See shaders/water/row.glsl.
const (
	stateBytes   = 8
	impulseBytes = 4
)

// springStorage holds the springs of all bodies on the GPU. Each body has a range of the same buffers, so one dispatch
// steps all bodies.
type springStorage struct {
	allocator   freelist.List
	states      [2]graph.GrowableBuffer // double-buffered: the current states, and the output of the next step
	impulses    graph.GrowableBuffer    // that the next step applies
	hasImpulses bool                    // impulses may be nonzero

	readback      graph.Readback[snapshotInfo]
	readbackCount int          // of the readbacks that have been declared
	snapshot      []engine.Vec // the heights and velocities from the latest readback that has arrived
	snapshotInfo  snapshotInfo

	// Scratch space.
	rows     []shader.SpringRow
	splashes []shader.SpringSplash
}

// snapshotInfo describes a readback of the spring states.
type snapshotInfo struct {
	serialNumber int     // 1 for the first readback
	stepPhase    float64 // system.stepPhase in its frame
}

// rowTable is the uploaded rows of the open bodies.
type rowTable struct {
	buffer         graph.Buffer
	rowCount       int
	springCount    int // up to the end of the last range in use
	workgroupCount int
}

func (s *springStorage) importStates(g *graph.Graph) graph.Buffer {
	return s.states[0].Import(g, "spring states")
}

func (s *springStorage) importImpulses(g *graph.Graph) graph.Buffer {
	return s.impulses.Import(g, "spring impulses")
}

// sliceSprings returns the part of buffer, which has stride bytes per spring, that holds springRange.
func sliceSprings(buffer graph.Buffer, springRange freelist.Range, stride int) graph.Buffer {
	return buffer.Slice(springRange.Start*stride, springRange.Size*stride)
}

// prepare grows the buffers, initializes new springs, and uploads a row for each of bodies.
func (s *springStorage) prepare(g *graph.Graph, bodies []*Body) rowTable {
	table := rowTable{rowCount: len(bodies)}
	s.rows = s.rows[:0]
	for _, b := range bodies {
		s.rows = append(s.rows, newSpringRow(b, table.workgroupCount))
		table.springCount = max(table.springCount, b.springRange.End())
		table.workgroupCount += freelist.RoundUp(b.springRange.Size, shader.SpringGroupSize) / shader.SpringGroupSize
	}
	for i := range s.states {
		g.Fail(s.states[i].Grow(g, "water.grow", table.springCount*stateBytes, math.MaxInt))
	}
	g.Fail(s.impulses.Grow(g, "water.grow", table.springCount*impulseBytes, math.MaxInt))
	for _, b := range bodies {
		if b.hasSnapshot() {
			b.restoredStates = nil
		}
		if b.needsUpload {
			s.initializeSprings(g, b.springRange, b.restoredStates)
			b.needsUpload = false
		}
	}
	table.buffer = g.UploadTexels("spring rows", s.rows)
	return table
}

func newSpringRow(b *Body, firstWorkgroup int) shader.SpringRow {
	settings := &b.settings
	return shader.SpringRow{
		Origin:         settings.bounds().Min,
		Spacing:        b.springSpacing(),
		SpringMass:     settings.Mass * b.springSpacing(),
		Stiffness:      settings.Stiffness,
		Damping:        settings.Damping,
		Coupling:       settings.Spread * float32(settings.Passes),
		SurfaceSolidId: solidworld.BodyOf(b.surface).ID(),
		FirstSpring:    int32(b.springRange.Start),
		SpringCount:    int32(b.springRange.Size),
		FirstWorkgroup: uint32(firstWorkgroup),
		StepCount:      uint32(b.stepCount),
	}
}

// initializeSprings sets the springs of springRange to states, or to rest if states is nil, and clears their impulses.
func (s *springStorage) initializeSprings(g *graph.Graph, springRange freelist.Range, states []engine.Vec) {
	const passName = "water.initialize"
	target := sliceSprings(s.importStates(g), springRange, stateBytes)
	if states == nil {
		g.FillBuffer(passName, target, 0)
	} else {
		g.CopyBuffer(passName, target, g.UploadTexels("restored spring states", states))
	}
	g.FillBuffer(passName, sliceSprings(s.importImpulses(g), springRange, impulseBytes), 0)
}

// declareSplashes adds splashes, whose spring indices refer to the whole buffer, to the impulses of the next step.
func (s *springStorage) declareSplashes(g *graph.Graph, splashes []splash) {
	if len(splashes) == 0 {
		return
	}
	s.splashes = s.splashes[:0]
	for _, item := range splashes {
		s.splashes = append(s.splashes, shader.SpringSplash{
			SpringIndex: int32(item.spring),
			Impulse:     int32(item.impulse),
		})
	}
	addSplashes := shader.WaterSplash{Splashes: g.Upload(s.splashes...), Impulses: s.importImpulses(g)}
	g.Dispatch("water.splash", addSplashes.Call(), len(splashes))
	s.hasImpulses = true
}

// declareStep declares the frame's step with the index step. rows must be the table of bodies.
func (s *springStorage) declareStep(g *graph.Graph, rows rowTable, bodies []*Body, step int) {
	integrate := shader.WaterStep{
		Rows:           rows.buffer,
		PreviousStates: s.importStates(g),
		NextStates:     s.states[1].Import(g, "spring states"),
		Impulses:       s.importImpulses(g),
		HasImpulses:    s.hasImpulses,
		Push:           shader.SpringPush{RowCount: uint32(rows.rowCount), StepIndex: uint32(step)},
	}
	g.Dispatch("water.step", integrate.Call(), rows.workgroupCount*shader.SpringGroupSize)
	s.states[0], s.states[1] = s.states[1], s.states[0]
	if s.hasImpulses {
		s.clearAppliedImpulses(g, bodies, step)
	}
}

// clearAppliedImpulses clears the impulses of the bodies that have taken step. A restored body has a phase of its own,
// so it may take fewer steps in a frame than the others, and then keeps its impulses.
func (s *springStorage) clearAppliedImpulses(g *graph.Graph, bodies []*Body, step int) {
	skipsStep := func(b *Body) bool { return b.stepCount <= step }
	impulses := s.importImpulses(g)
	s.hasImpulses = slices.ContainsFunc(bodies, skipsStep)
	if !s.hasImpulses {
		g.FillBuffer("water.step", impulses, 0)
		return
	}
	for _, b := range bodies {
		if !skipsStep(b) {
			g.FillBuffer("water.step", sliceSprings(impulses, b.springRange, impulseBytes), 0)
		}
	}
}

// declareReadback reads the states of the first springCount springs back.
func (s *springStorage) declareReadback(g *graph.Graph, springCount int, stepPhase float64) {
	s.readbackCount++
	info := snapshotInfo{serialNumber: s.readbackCount, stepPhase: stepPhase}
	g.ReadBuffer(&s.readback, s.importStates(g).Slice(0, springCount*stateBytes), info)
}

// pollReadback updates snapshot from the readbacks that have arrived.
func (s *springStorage) pollReadback() {
	for data, info := range s.readback.Results {
		s.snapshot = append(s.snapshot[:0], gpu.Values[engine.Vec](data)...)
		s.snapshotInfo = info
	}
}

func (s *springStorage) close() {
	for i := range s.states {
		s.states[i].Close()
	}
	s.impulses.Close()
	s.readback.Close()
}
