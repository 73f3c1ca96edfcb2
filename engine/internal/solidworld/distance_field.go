package solidworld

import (
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/sparsegrid"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
	"github.com/brume-engine/brume/spirv"
)

const (
	// DistanceFieldRange is the magnitude at which a [DistanceField] saturates, in multiples of its sample spacing.
	DistanceFieldRange = 16
	// pageEvictionAge is the number of updates for which an unused page stays resident.
	pageEvictionAge = 120
)

// DistanceField is a signed distance field (SDF) on the GPU, which is negative inside bodies. It is a sparse grid,
// whose pages are computed when they are first requested, and again after a nearby body changes.
type DistanceField struct {
	world       *World
	blocks      Blocks
	pages       *sparsegrid.Grid[distancePageState]
	updateCount int

	// The input of the next Update.
	pageTable  []uint32
	jobs       []shader.DistanceFieldJob
	edgeTexels [][4]float32

	edgeKeys []int // scratch memory of queueJob
}

type distancePageState struct {
	isValid  bool
	lastUsed int // the updateCount at its latest request
}

// NewDistanceField returns a field of the bodies that stop any of blocks, with samples spacing world units apart.
func (w *World) NewDistanceField(spacing float32, blocks Blocks) *DistanceField {
	f := &DistanceField{world: w, blocks: blocks, pages: sparsegrid.New[distancePageState](spacing)}
	w.distanceFields = append(w.distanceFields, f)
	return f
}

// Close frees the field. It can be called more than once.
func (f *DistanceField) Close() {
	f.pages.Close()
	w := f.world
	w.distanceFields = slices.DeleteFunc(w.distanceFields, func(other *DistanceField) bool { return other == f })
}

func (f *DistanceField) maxDistance() float32 { return DistanceFieldRange * f.pages.Spacing() }

// invalidate marks the pages that a change within area affects.
func (f *DistanceField) invalidate(area engine.Bounds) {
	f.pages.ForEachIn(area.Grown(f.maxDistance()), func(page *sparsegrid.Page[distancePageState]) {
		page.State.isValid = false
	})
}

// EnsurePages requests the pages that cover area for the next [DistanceField.Update], and returns the window through
// which a shader samples them.
func (f *DistanceField) EnsurePages(area engine.Bounds) (spirv.FieldWindow, error) {
	tableOffset := len(f.pageTable)
	keys, err := f.pages.EnsurePages(area, func(page *sparsegrid.Page[distancePageState]) {
		if !page.State.isValid {
			f.queueJob(page)
		}
		page.State = distancePageState{isValid: true, lastUsed: f.updateCount}
		f.pageTable = append(f.pageTable, uint32(page.Index))
	})
	if err != nil {
		return spirv.FieldWindow{}, err
	}
	return spirv.FieldWindow{
		FirstPage:   [2]int32{int32(keys.Min.X), int32(keys.Min.Y)},
		PageCount:   [2]int32{int32(keys.Dx()), int32(keys.Dy())},
		TableOffset: int32(tableOffset),
		Spacing:     f.pages.Spacing(),
	}, nil
}

// queueJob schedules the computation of page, and collects the edges that are in range of it.
func (f *DistanceField) queueJob(page *sparsegrid.Page[distancePageState]) {
	bounds := f.pages.PageBounds(page.Key)
	// The sign of a sample follows from the edges between it and the anchor, which must not lie on an edge.
	// Non-integer offsets keep it off the grid lines with which level geometry is usually aligned.
	anchor := bounds.Min.Add(engine.V(15.6180, 16.4142).Mul(f.pages.Spacing()))
	job := shader.DistanceFieldJob{
		Anchor:    anchor.Sub(bounds.Min),
		PageIndex: int32(page.Index),
		FirstEdge: int32(len(f.edgeTexels)),
	}
	f.world.ForEachContaining(anchor, f.blocks, func(*Body) { job.AnchorWinding++ })

	f.edgeKeys = f.edgeKeys[:0]
	f.world.forEachEdgeNear(bounds.Grown(f.maxDistance()), f.blocks, func(key int, _ *edge) {
		f.edgeKeys = append(f.edgeKeys, key)
	})
	slices.Sort(f.edgeKeys)
	for _, key := range slices.Compact(f.edgeKeys) {
		f.edgeTexels = append(f.edgeTexels, f.world.getEdge(key).encodeTexel(bounds.Min))
	}
	job.EndEdge = int32(len(f.edgeTexels))
	f.jobs = append(f.jobs, job)
}

// Update declares the pass that computes the requested pages that are out of date, and evicts unused pages.
// It returns the buffers fieldPages and field of shaders/solid/field.glsl.
func (f *DistanceField) Update(g *graph.Graph) (pageTable, distances graph.Buffer) {
	// A texel buffer cannot be empty.
	f.pageTable = append(f.pageTable, 0)
	f.edgeTexels = append(f.edgeTexels, [4]float32{})
	pageTable = g.UploadTexels("distance field pages", f.pageTable)
	distances = f.pages.Import(g)
	if len(f.jobs) > 0 {
		args := shader.SolidDistanceField{
			Jobs:      g.Upload(f.jobs...),
			Distances: distances,
			Edges:     g.UploadTexels("distance field edges", f.edgeTexels),
			Push: shader.DistanceFieldPush{
				JobCount:    uint32(len(f.jobs)),
				Spacing:     f.pages.Spacing(),
				MaxDistance: f.maxDistance(),
			},
		}
		g.Dispatch("solid.distance_field", args.Call(), len(f.jobs)*sparsegrid.SamplesPerPage)
	}
	f.pageTable = f.pageTable[:0]
	f.jobs = f.jobs[:0]
	f.edgeTexels = f.edgeTexels[:0]
	f.updateCount++
	f.pages.EvictPages(func(page *sparsegrid.Page[distancePageState]) bool {
		return f.updateCount-page.State.lastUsed > pageEvictionAge
	})
	return pageTable, distances
}

// UploadQuads returns a quad for each page in the view of c, as [sparsegrid.Grid.UploadQuads] does.
// Each sample is one float.
func (f *DistanceField) UploadQuads(c *engine.Canvas) (quads graph.Buffer, count int) {
	return f.pages.UploadQuads(c)
}
