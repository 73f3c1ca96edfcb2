package fog

import (
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/sparsegrid"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

const (
	// maxSampleValue represents 1 in either 16-bit half of a mask sample.
	maxSampleValue = 0xffff
	// minSpacing and maxSpacing bound the distance between a mask's samples, in world units.
	minSpacing, maxSpacing = 0.01, 1e4
	// maxFieldSide, in samples, is the longest side of an area for which a source uses the distance field. The field is
	// only an optimization, and computing it for a larger area costs more than it saves.
	maxFieldSide = 16 * sparsegrid.CellsPerSide
	// noSource is a source index that has not been assigned.
	noSource = -1
)

// maskUpdater batches page updates for shaders/fog/update_mask.comp, which describes sources, jobs and groups.
// A clearMask and a visibilityMask each have one.
type maskUpdater struct {
	solids        *solid.World
	distanceField *solid.Field
	spacing       float32

	sources  []shader.FogMaskSource
	jobs     []shader.FogMaskJob
	jobWords []uint32
}

func newMaskUpdater(e *engine.Engine, spacing float32) *maskUpdater {
	solids := solid.Of(e)
	field := solids.NewField(e.Device(), spacing, solid.Light)
	return &maskUpdater{solids: solids, distanceField: field, spacing: spacing}
}

func (u *maskUpdater) close() { u.distanceField.Close() }

func (u *maskUpdater) hasJobs() bool { return len(u.jobs) > 0 }

// computeOccluderMargin returns the distance from a line of sight within which a solid can affect it. See castRay in
// shaders/solid/edges.glsl, and hasLineOfSight in shaders/fog/update_mask.comp.
func (u *maskUpdater) computeOccluderMargin(penetration float32) float32 {
	return 1.5 * (penetration + u.spacing)
}

// addOcclusion lets solids block source, whose effect is bounded by area. useField permits the distance field.
func (u *maskUpdater) addOcclusion(source *shader.FogMaskSource, area engine.Bounds, useField bool) {
	if !u.solids.MayOverlap(area) {
		return
	}
	source.HasOccluders = 1
	if source.From == source.To {
		eye, isOutside := u.solids.OffsetFromSurface(source.From, solid.Light)
		source.From, source.To = eye, eye
		if !isOutside {
			source.Strength = 0
		}
	}
	size := area.Size()
	if useField && source.Strength > 0 && max(size[0], size[1]) <= maxFieldSide*u.spacing {
		// If the field is at its capacity, the window is empty, and the exact edges produce the same result.
		source.FieldWindow, _ = u.distanceField.EnsurePages(area)
	}
}

// addSource adds source, and returns its index.
func (u *maskUpdater) addSource(source shader.FogMaskSource) int {
	u.sources = append(u.sources, source)
	return len(u.sources) - 1
}

// beginJob starts the update of a page. The job subtracts fade from the stored peaks, and erases the samples that
// store one of erasedLanternIDs.
func (u *maskUpdater) beginJob(
	corner engine.Vec, pageIndex int, isInitialized bool, fade int64, erasedLanternIDs []uint32,
) {
	firstWord := uint32(len(u.jobWords))
	u.jobWords = append(u.jobWords, erasedLanternIDs...)
	u.jobs = append(u.jobs, shader.FogMaskJob{
		Corner:         corner,
		PageIndex:      int32(pageIndex),
		IsInitialized:  graph.Bool(isInitialized),
		Fade:           uint32(min(fade, maxSampleValue)),
		FirstWord:      firstWord,
		FirstGroupWord: uint32(len(u.jobWords)),
		EndWord:        uint32(len(u.jobWords)),
	})
}

// addGroup adds simultaneous sources to the current job. The job subtracts fade from their combined value.
func (u *maskUpdater) addGroup(sourceIndices []uint32, fade int64) {
	countWord := len(u.jobWords)
	u.jobWords = append(u.jobWords, 0, uint32(min(fade, maxSampleValue)))
	for _, index := range sourceIndices {
		if u.sources[index].Strength > 0 { // not inside a solid
			u.jobWords = append(u.jobWords, index)
			u.jobWords[countWord]++
		}
	}
	u.jobs[len(u.jobs)-1].EndWord = uint32(len(u.jobWords))
}

// declarePass declares the pass that runs the jobs, and empties the batch. It requires hasJobs. args holds the
// arguments that depend on the mask. For fog of war, readback receives the samples of each job's page.
func (u *maskUpdater) declarePass(g *graph.Graph, passName string, args shader.FogUpdateMask) (readback graph.Buffer) {
	u.sources = append(u.sources, shader.FogMaskSource{}) // a binding cannot be empty
	fieldPages, fieldDistances := u.distanceField.Update(g)
	edges := u.solids.Edges(g, solid.Light)
	sampleCount := len(u.jobs) * sparsegrid.SamplesPerPage
	readbackCount := 1 // a placeholder
	if args.IsFogOfWar {
		readbackCount = sampleCount
	}

	args.Jobs = g.UploadTexels("fog mask jobs", u.jobs)
	args.Sources = g.UploadTexels("fog mask sources", u.sources)
	args.JobWords = g.Upload(u.jobWords...)
	args.Edges = edges.Buffer
	args.FieldPages = fieldPages
	args.Field = fieldDistances
	args.Readback = g.TempBuffer("fog mask readback", 4*readbackCount)
	args.HasSweepFade = slices.ContainsFunc(u.sources, func(s shader.FogMaskSource) bool { return s.SweepFade > 0 })
	args.Push.Grids = edges.Grids
	args.Push.JobCount = uint32(len(u.jobs))
	args.Push.Spacing = u.spacing
	g.Dispatch(passName, args.Call(), sampleCount)

	u.sources = u.sources[:0]
	u.jobs = u.jobs[:0]
	u.jobWords = u.jobWords[:0]
	return args.Readback
}
