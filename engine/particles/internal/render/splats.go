package render

import (
	"image"
	"math"
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles/internal/pool"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// Splats and quads produce the same image, so these thresholds affect only the cost.
const (
	// maxSplatArea is the mean footprint, in pixels, above which a particle's atomics cost more than its quad.
	maxSplatArea = 50
	// maxSplatSize bounds the largest particle, in pixels, for which its whole subgroup waits.
	maxSplatSize = 12
	// savingPerSplat is what a splat saves over a quad. The unit is the cost of clearing and resolving one pixel.
	savingPerSplat = 224
	// shadedResolveCost is the cost of a pixel, in that unit, if view textures shade it.
	shadedResolveCost = 2
	// readsPerAtomic is the number of reads in the resolve pass that cost as much as one atomic.
	readsPerAtomic = 16
)

// The accumulation buffer has two planes of cells, each with one cell for each pixel.
const (
	splatPlaneCount = 2
	splatCellBytes  = 8
)

// The features of a splat dispatch.
const (
	splatDrag pool.Features = 1 << iota
	splatShapes
)

// splatKey groups the emitters that can share a dispatch.
type splatKey struct {
	form  uint32
	image *engine.Image
	// soleEmitter is nil unless the emitter needs its own shader.ParticleQuadParams.
	soleEmitter *Emitter
}

// splatBatch is the emitters that share one accumulation buffer, since the same view textures shade them.
type splatBatch struct {
	viewTextures engine.ViewTextureMask
	emitters     []*Emitter
}

// splatRenderer draws small additive particles without the rasterizer. A compute shader accumulates each batch with
// integer atomics, and a full-screen pass shades the sums and adds them to the scene.
type splatRenderer struct {
	device     *gpu.Device
	textures   *textureBinder
	curves     *Curves
	isEnabled  bool
	batches    []splatBatch
	dispatches pool.Dispatches[splatKey, shader.ParticleSplat]
	// dispatchEmitters holds the first emitter of each dispatch.
	dispatchEmitters []*Emitter
}

// canDraw reports whether e can be splatted in the view of c, at a lower cost per particle than as quads.
func (s *splatRenderer) canDraw(c *engine.Canvas, e *Emitter) bool {
	if !s.isEnabled || e.IsAlphaBlended || e.IsSRGB || e.getPeakLight() > shader.SplatMaxValue {
		return false
	}
	minSize, maxSize := e.computePixelSizes(c.Camera)
	meanSize := (minSize + maxSize) / 2
	travel := e.Stretch * e.TypicalSpeed * c.Camera.PixelsPerUnit()
	return maxSize <= maxSplatSize && (meanSize+1)*(meanSize+1+travel) <= maxSplatArea
}

func (s *splatRenderer) add(c *engine.Canvas, e *Emitter) {
	viewTextures := c.SelectAvailableTextures(e.ViewTextures)
	index := slices.IndexFunc(s.batches, func(b splatBatch) bool { return b.viewTextures == viewTextures })
	if index < 0 {
		index = len(s.batches)
		s.batches = slices.Grow(s.batches, 1)[:index+1] // reuses the memory of an earlier batch
		s.batches[index].viewTextures = viewTextures
	}
	s.batches[index].emitters = append(s.batches[index].emitters, e)
}

func (s *splatRenderer) reset() {
	for i := range s.batches {
		clear(s.batches[i].emitters)
		s.batches[i].emitters = s.batches[i].emitters[:0]
	}
	s.batches = s.batches[:0]
}

// countParticles estimates the particles of the batch. It omits the latest event spawns, whose upper bound is
// usually far too high.
func (b splatBatch) countParticles() (count int) {
	for _, e := range b.emitters {
		count += e.Pool.KnownCount()
	}
	return count
}

func countPlaneCells(viewSize image.Point) int {
	return (viewSize.X + shader.SplatMargin) * (viewSize.Y + shader.SplatMargin)
}

// prefersSplats reports whether the batch saves more than its full-screen passes cost, and the device can bind the
// accumulation buffer.
func (s *splatRenderer) prefersSplats(c *engine.Canvas, batch splatBatch) bool {
	viewSize, limits := c.Camera.Viewport.Size(), s.device.Limits()
	fixedCost := viewSize.X * viewSize.Y
	if batch.viewTextures != 0 {
		fixedCost *= shadedResolveCost
	}
	maxCellCount := min(limits.MaxBindingBytes/splatCellBytes, limits.MaxTexelCount)
	return batch.countParticles()*savingPerSplat >= fixedCost &&
		splatPlaneCount*countPlaneCells(viewSize) <= maxCellCount
}

// selectPointSize returns the common size of the batch's particles, if each should write only its corner pixel and the
// resolve pass should dilate it. Otherwise it returns 0.
func (b splatBatch) selectPointSize(camera engine.Camera) int {
	pointSize := findUniformPointSize(b.emitters[0], camera)
	for _, e := range b.emitters[1:] {
		if findUniformPointSize(e, camera) != pointSize {
			return 0
		}
	}
	// Dilation saves as many atomics per particle as it adds reads per pixel.
	viewSize := camera.Viewport.Size()
	if pointSize > 1 && b.countParticles()*readsPerAtomic < viewSize.X*viewSize.Y {
		return 0
	}
	return pointSize
}

// findUniformPointSize returns the size, in pixels, if all particles of e are point sprites of one size. Otherwise it
// returns 0, as it does near a size that the GPU could round either way.
func findUniformPointSize(e *Emitter, camera engine.Camera) int {
	const roundingMargin = 1e-3
	roundSize := func(size float32) float64 { return max(math.Ceil(float64(size)-shader.PointSizeTolerance), 1) }
	minSize, maxSize := e.computePixelSizes(camera)
	pointSize := roundSize(maxSize + roundingMargin)
	if e.Stretch == 0 && pointSize == roundSize(minSize-roundingMargin) && pointSize <= float64(e.getMaxPointSize()) {
		return int(pointSize)
	}
	return 0
}

func (s *splatRenderer) addRows(e *Emitter, camera engine.Camera) {
	params := e.newRenderParams(camera)
	_, maxSize := e.computePixelSizes(camera)
	key := splatKey{form: e.getForm(), image: e.getImage()}
	if !e.isSimpleQuad() || e.Variation != nil {
		key.soleEmitter = e
	}
	for r := range e.Pool.Ranges(e.Pool.ActiveSlotCount()) {
		dispatch := s.dispatches.GetOrAdd(r.Slab, key)
		if len(dispatch.Rows) == 0 {
			s.dispatchEmitters = append(s.dispatchEmitters, e)
		}
		spans, workgroupCount := r.Spans(dispatch.WorkItemCount)
		dispatch.AddRow(shader.ParticleSplat{Params: params, Spans: spans}, workgroupCount)
		dispatch.Features.Add(splatDrag, e.Drag != 0)
		dispatch.Features.Add(splatShapes, maxSize > params.MaxPointSize)
	}
}

// draw accumulates and resolves batch.
func (s *splatRenderer) draw(c *engine.Canvas, batch splatBatch) {
	for _, e := range batch.emitters {
		s.addRows(e, c.Camera)
	}
	viewSize := c.Camera.Viewport.Size()
	target := splatTarget{
		cells: c.Graph.TempBuffer("splat cells", splatPlaneCount*countPlaneCells(viewSize)*splatCellBytes),
		grid: shader.SplatGrid{
			Size:           toInt32Pair(viewSize),
			Stride:         int32(viewSize.X + shader.SplatMargin),
			PlaneCellCount: int32(countPlaneCells(viewSize)),
		},
		pointSize: batch.selectPointSize(c.Camera),
	}
	c.Graph.FillBuffer("particles.clear", target.cells, 0)
	for i, dispatch := range s.dispatches.All() {
		s.declareDispatch(c, dispatch, s.dispatchEmitters[i], &target)
	}
	resolve := shader.ParticlesSplatResolve{
		Cells:     target.cells,
		PointSize: uint32(max(target.pointSize, 1)),
		Push:      shader.ParticleResolvePush{Grid: target.grid},
	}
	c.Cover("particles.resolve", c.BindViewTextures(resolve.Call(), batch.viewTextures))
	s.dispatches.Reset()
	clear(s.dispatchEmitters)
	s.dispatchEmitters = s.dispatchEmitters[:0]
}

// splatTarget is the accumulation buffer of a batch.
type splatTarget struct {
	cells graph.Buffer
	grid  shader.SplatGrid
	// pointSize is the result of [splatBatch.selectPointSize].
	pointSize int
}

// declareDispatch accumulates the rows of dispatch. e is any of its emitters.
func (s *splatRenderer) declareDispatch(
	c *engine.Canvas, dispatch *pool.Dispatch[splatKey, shader.ParticleSplat], e *Emitter, target *splatTarget,
) {
	textures, ok := s.textures.bind(c, e)
	if !ok {
		return
	}
	g := c.Graph
	slab := dispatch.Slab.Import(g)
	args := shader.ParticlesSplat64{
		Rows:               dispatch.UploadRows(g, "splat rows"),
		Headers:            slab.Headers,
		States:             slab.States,
		Curves:             s.curves.Import(g),
		ParticleQuadParams: g.Upload(e.newQuadParams(c.Camera.PixelsPerUnit())),
		ColorTexture:       textures.ColorTexture,
		OddLevels:          textures.OddLevels,
		EvenLevels:         textures.EvenLevels,
		FrameFilter:        textures.FrameFilter,
		Cells:              target.cells,
		Form:               dispatch.Key.form,
		HasDrag:            dispatch.Features.Has(splatDrag),
		HasShapes:          dispatch.Features.Has(splatShapes) && target.pointSize == 0,
		CornersOnly:        target.pointSize > 0,
		IsStretched:        e.Stretch > 0,
		Variation:          e.getVariationFlags(),
		HasInverseAlpha:    e.InverseAlpha,
		Push:               shader.ParticleSplatPush{Grid: target.grid, RowCount: uint32(len(dispatch.Rows))},
	}
	call := args.Call()
	if !s.device.Limits().Atomics64 {
		call = shader.ParticlesSplat32(args).Call()
	}
	g.Dispatch("particles.splat", call, dispatch.WorkItemCount*shader.SpanInvocations)
}
