package fog

import (
	"fmt"
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/sparsegrid"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// visibilityMask holds the explored and the visible fractions of one [War]. A page is updated, and read back, only in
// a frame in which the capsules that reveal it or the solids near it have changed.
type visibilityMask struct {
	engine              *engine.Engine
	updater             *maskUpdater
	pages               *sparsegrid.Grid[visibilityPageState]
	settings            visibilitySettings
	maxOccluderDistance float32           // the largest distance from a page at which a solid can affect it
	activePages         []*visibilityPage // those that a capsule overlaps in this frame or overlapped in the last
	pendingUploads      []*visibilityPage // those whose cpuCopy was restored from saved data

	// readback's metadata lists the pages whose samples it holds, in order.
	readback graph.Readback[[]*visibilityPage]

	// Scratch space for update.
	sourceIndices      []int // for each capsule, its index in the updater or noSource
	groupSourceIndices []uint32
}

type visibilitySettings struct {
	hasLineOfSight bool
	penetration    float32
	softness       float32
}

type visibilityPage = sparsegrid.Page[visibilityPageState]

// pageSamples holds a page's samples, row by row: the explored fraction in the low 16 bits, and the visible one above.
type pageSamples = [sparsegrid.SamplesPerPage]uint32

type visibilityPageState struct {
	isInitialized  bool
	isDirty        bool
	isActive       bool                 // it is in activePages
	capsuleIndices []int32              // of this frame's capsules that overlap the page
	lastCapsules   []sparsegrid.Capsule // those of its last update
	cpuCopy        *pageSamples         // from the last readback; nil before the first
}

func newVisibilityMask(e *engine.Engine, spacing float32) *visibilityMask {
	return &visibilityMask{
		engine:  e,
		updater: newMaskUpdater(e, spacing),
		pages:   sparsegrid.New[visibilityPageState](spacing),
	}
}

func (m *visibilityMask) close() {
	m.updater.close()
	m.pages.Close()
	m.readback.Close()
}

// pollReadback stores the samples that have arrived in each page's cpuCopy.
func (m *visibilityMask) pollReadback() {
	for data, pages := range m.readback.Results {
		samples := gpu.Values[pageSamples](data)
		for i := range samples {
			state := &pages[i].State
			if state.cpuCopy == nil {
				state.cpuCopy = new(pageSamples)
			}
			*state.cpuCopy = samples[i]
		}
	}
}

// sampleCPUCopy returns the bilinearly filtered values at point, from 0 to maxSampleValue.
func (m *visibilityMask) sampleCPUCopy(point engine.Vec) (explored, visible float32) {
	page, positionInPage := m.pages.FindPage(point)
	if page == nil || page.State.cpuCopy == nil {
		return 0, 0
	}
	cellX := min(max(int(positionInPage[0]), 0), sparsegrid.CellsPerSide-1)
	cellY := min(max(int(positionInPage[1]), 0), sparsegrid.CellsPerSide-1)
	for corner := range 4 {
		x, y := cellX+corner%2, cellY+corner/2
		offsetX, offsetY := positionInPage[0]-float32(x), positionInPage[1]-float32(y)
		weight := (1 - max(offsetX, -offsetX)) * (1 - max(offsetY, -offsetY))
		sample := page.State.cpuCopy[y*(sparsegrid.CellsPerSide+1)+x]
		explored += weight * float32(sample&maxSampleValue)
		visible += weight * float32(sample>>16)
	}
	return explored, visible
}

// computeSupport returns the region in which the metaball of capsule is nonzero.
func computeSupport(capsule sparsegrid.Capsule) sparsegrid.Capsule {
	capsule.Radius *= shader.MetaballSupport
	return capsule
}

// invalidateOcclusion marks the pages dirty that a change of solids in area may affect.
func (m *visibilityMask) invalidateOcclusion(area engine.Bounds) {
	if m.settings.hasLineOfSight && len(m.activePages) > 0 {
		m.pages.ForEachIn(area.Grown(m.maxOccluderDistance), func(page *visibilityPage) { page.State.isDirty = true })
	}
}

// update declares the passes that make capsules the visible region, and add them to the explored region.
func (m *visibilityMask) update(g *graph.Graph, capsules []sparsegrid.Capsule, settings visibilitySettings) {
	m.pollReadback()
	for _, page := range m.pendingUploads {
		page.WriteSamples(g, m.pages.Import(g), page.State.cpuCopy)
	}
	m.pendingUploads = nil

	hasNewSettings := settings != m.settings
	m.settings = settings
	m.assignCapsules(capsules)
	updatedPages := m.readback.SpareMetadata()[:0]
	for _, page := range m.activePages {
		state := &page.State
		hasSameCapsules := slices.EqualFunc(state.lastCapsules, state.capsuleIndices,
			func(last sparsegrid.Capsule, index int32) bool { return last == capsules[index] })
		if !hasSameCapsules || state.isDirty || hasNewSettings {
			m.addJob(page, capsules)
			updatedPages = append(updatedPages, page)
		}
		state.isActive = len(state.capsuleIndices) > 0
		state.capsuleIndices = state.capsuleIndices[:0]
	}
	m.activePages = slices.DeleteFunc(m.activePages, func(page *visibilityPage) bool { return !page.State.isActive })
	if !m.updater.hasJobs() {
		return
	}
	samples := m.updater.declarePass(g, "fog.update_visibility_mask", shader.FogUpdateMask{
		IsFogOfWar: true,
		Samples:    m.pages.Import(g),
		Push:       shader.FogUpdateMaskPush{Penetration: settings.penetration, MetaballSoftness: settings.softness},
	})
	g.ReadBuffer(&m.readback, samples, updatedPages)
}

// assignCapsules adds the index of each capsule to the pages that it affects, and activates those pages.
func (m *visibilityMask) assignCapsules(capsules []sparsegrid.Capsule) {
	m.sourceIndices = m.sourceIndices[:0]
	m.maxOccluderDistance = 0
	occluderMargin := m.updater.computeOccluderMargin(m.settings.penetration)
	for i := range capsules {
		support := computeSupport(capsules[i])
		m.sourceIndices = append(m.sourceIndices, noSource)
		m.maxOccluderDistance = max(m.maxOccluderDistance, support.Radius+occluderMargin)
		err := m.pages.EnsureCapsulePages(support, m.pages.FindKeys(support.Bounds()), func(page *visibilityPage) {
			m.activatePage(page)
			page.State.capsuleIndices = append(page.State.capsuleIndices, int32(i))
		})
		if err != nil {
			m.engine.Fail(fmt.Errorf("War.Reveal: %w", err))
		}
	}
}

func (m *visibilityMask) activatePage(page *visibilityPage) {
	state := &page.State
	if !state.isActive {
		state.isActive = true
		m.activePages = append(m.activePages, page)
	}
	if state.lastCapsules == nil {
		const initialCapacity = 48 // so that later frames rarely allocate
		state.lastCapsules = make([]sparsegrid.Capsule, 0, initialCapacity)
		state.capsuleIndices = make([]int32, 0, initialCapacity)
	}
}

// addJob adds the job that updates page from its capsules.
func (m *visibilityMask) addJob(page *visibilityPage, capsules []sparsegrid.Capsule) {
	state := &page.State
	state.lastCapsules = state.lastCapsules[:0]
	m.groupSourceIndices = m.groupSourceIndices[:0]
	for _, i := range state.capsuleIndices {
		if m.sourceIndices[i] == noSource {
			m.sourceIndices[i] = m.addSource(capsules[i])
		}
		state.lastCapsules = append(state.lastCapsules, capsules[i])
		m.groupSourceIndices = append(m.groupSourceIndices, uint32(m.sourceIndices[i]))
	}
	m.updater.beginJob(m.pages.PageBounds(page.Key).Min, page.Index, state.isInitialized, 0, nil)
	m.updater.addGroup(m.groupSourceIndices, 0)
	state.isInitialized = true
	state.isDirty = false
}

func (m *visibilityMask) addSource(capsule sparsegrid.Capsule) (sourceIndex int) {
	source := shader.FogMaskSource{From: capsule.From, To: capsule.To, Radius: capsule.Radius, Strength: 1}
	if m.settings.hasLineOfSight {
		m.updater.addOcclusion(&source, computeSupport(capsule).Bounds(), true)
	}
	return m.updater.addSource(source)
}
