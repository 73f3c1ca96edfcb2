package decal

import (
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/klauspost/compress/snappy"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/sparsegrid"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// pageTexels holds a page's texels, row by row. shaders/stain/texel.glsl defines their encoding.
type pageTexels = [sparsegrid.SamplesPerPage]uint32

// blocksPerSide is the number of blocks along a page's pageSide+1 texels. One workgroup paints one block.
const blocksPerSide = pageSide/shader.StainBlockSide + 1

// page is a square of a surface. It is transparent if both gpuPage and compressed are nil.
type page struct {
	key           image.Point
	maxMarkRadius float32

	gpuPage        *gpuPage // nil unless the page is resident in GPU memory
	compressed     []byte   // the texels, or nil if they have been painted since their last download
	operations     []shader.StainOperation
	dirtyBlocks    uint32 // a bit for each block that operations can change, row by row
	lastDrawnFrame int
}

// gpuPage is the GPU memory of one resident page.
type gpuPage = sparsegrid.Page[gpuPageState]

type gpuPageState struct {
	page          *page // nil once released
	isInitialized bool
}

// pageCache keeps pages in GPU memory while they fit, and compressed in host memory otherwise.
type pageCache struct {
	engine *engine.Engine
	// gpuPages serves only as an allocator: its keys are serial numbers, not positions.
	gpuPages         *sparsegrid.Grid[gpuPageState]
	lastSerialNumber int
	maxResidentPages int
	releasedCount    int     // of gpuPages whose page has been released
	hasOverflowed    bool    // makeResident has failed since the last trim
	pendingPages     []*page // those with queued operations

	// Scratch space.
	jobs       []shader.StainJob
	operations []shader.StainOperation
	texels     pageTexels
}

func newPageCache(e *engine.Engine) pageCache {
	return pageCache{engine: e, gpuPages: sparsegrid.New[gpuPageState](1), maxResidentPages: sparsegrid.MaxPages}
}

func (c *pageCache) reset() {
	c.gpuPages.EvictPages(func(*gpuPage) bool { return true })
	c.pendingPages = nil
	c.releasedCount = 0
}

// queueOperation queues an operation that changes no texel of p outside area.
func (c *pageCache) queueOperation(p *page, operation shader.StainOperation, area localBounds) {
	corner := getPageCorner(p.key)
	low, high := area.min.Sub(corner), area.max.Sub(corner)
	toBlock := func(texel float64) int { return int(min(max(texel, 0), pageSide)) / shader.StainBlockSide }
	for row := toBlock(low.Y); row <= toBlock(high.Y); row++ {
		for column := toBlock(low.X); column <= toBlock(high.X); column++ {
			p.dirtyBlocks |= 1 << (row*blocksPerSide + column)
		}
	}
	if len(p.operations) == 0 {
		c.pendingPages = append(c.pendingPages, p)
	}
	p.operations = append(p.operations, operation)
}

// release discards p. A later trim frees its GPU memory.
func (c *pageCache) release(p *page) {
	if p.gpuPage != nil {
		p.gpuPage.State.page = nil
		c.releasedCount++
	}
	*p = page{}
}

// makeResident allocates GPU memory for p and uploads its texels. It reports false if the cache is full.
func (c *pageCache) makeResident(g *graph.Graph, p *page) bool {
	if p.gpuPage != nil {
		return true
	}
	if len(c.gpuPages.Pages()) >= c.maxResidentPages {
		c.hasOverflowed = true
		return false
	}
	c.lastSerialNumber++
	p.gpuPage = c.gpuPages.GetOrCreatePage(image.Pt(c.lastSerialNumber, 0))
	p.gpuPage.State = gpuPageState{page: p, isInitialized: p.compressed != nil}
	if p.compressed != nil {
		g.Fail(decompressTexels(&c.texels, p.compressed))
		p.gpuPage.WriteSamples(g, c.gpuPages.Import(g), &c.texels)
	}
	return true
}

func compressTexels(texels *pageTexels) []byte {
	var buffer [2 * 4 * sparsegrid.SamplesPerPage]byte // exceeds snappy.MaxEncodedLen
	return slices.Clone(snappy.Encode(buffer[:], gpu.Bytes(texels[:])))
}

func decompressTexels(texels *pageTexels, compressed []byte) error {
	_, err := snappy.Decode(gpu.Bytes(texels[:]), compressed)
	return err
}

// declarePaint declares the pass that applies the queued operations. A page that does not fit in the cache stays
// pending until after the next trim.
func (c *pageCache) declarePaint(g *graph.Graph) {
	c.pendingPages = slices.DeleteFunc(c.pendingPages, func(p *page) bool {
		if len(p.operations) == 0 {
			return true // released
		}
		if !c.makeResident(g, p) {
			return false
		}
		c.addJobs(p)
		return true
	})
	if len(c.jobs) > 0 {
		isErasure := func(operation shader.StainOperation) bool { return operation.Kind == shader.StainEraseTile }
		paint := shader.StainPaint{
			Jobs:        g.UploadTexels("stain jobs", c.jobs),
			Operations:  g.UploadTexels("stain operations", c.operations),
			Texels:      c.gpuPages.Import(g),
			HasErasures: slices.ContainsFunc(c.operations, isErasure),
			Push:        shader.StainPush{JobCount: uint32(len(c.jobs))},
		}
		g.Dispatch("stain.paint", paint.Call(), len(c.jobs)*shader.StainBlockSide*shader.StainBlockSide)
	}
	c.jobs = c.jobs[:0]
	c.operations = c.operations[:0]
}

// addJobs moves the operations of the resident page p to c.operations, and adds a job for each block to write.
func (c *pageCache) addJobs(p *page) {
	firstOperation := len(c.operations)
	c.operations = append(c.operations, p.operations...)
	isInitialized := p.gpuPage.State.isInitialized
	for block := range uint32(blocksPerSide * blocksPerSide) {
		if isInitialized && p.dirtyBlocks>>block&1 == 0 {
			continue
		}
		column, row := block%blocksPerSide, block/blocksPerSide
		c.jobs = append(c.jobs, shader.StainJob{
			Page:           int32(p.gpuPage.Index),
			Block:          column | row<<8 | graph.Bool(isInitialized)<<16,
			FirstOperation: uint32(firstOperation),
			EndOperation:   uint32(len(c.operations)),
		})
	}
	p.operations = p.operations[:0]
	p.dirtyBlocks = 0
	p.compressed = nil
	p.gpuPage.State.isInitialized = true
}

// trim frees the GPU memory of released pages. If the cache is nearly full, it also evicts the pages that were last
// drawn before minDrawnFrame, which calls [engine.Engine.Submit].
func (c *pageCache) trim(minDrawnFrame int) error {
	residents := c.gpuPages.Pages()
	isNearlyFull := c.hasOverflowed || len(residents)+len(c.pendingPages) > c.maxResidentPages*3/4
	if !isNearlyFull && c.releasedCount <= len(residents)/8 {
		return nil
	}
	canEvict := func(resident *gpuPage) bool {
		return resident.State.page != nil && resident.State.page.lastDrawnFrame < minDrawnFrame
	}
	evictableCount := 0
	for _, resident := range residents {
		if canEvict(resident) {
			evictableCount++
		}
	}
	// Waiting for the GPU is worthwhile only if it frees many pages, or if a page did not fit.
	shouldEvict := isNearlyFull && evictableCount > c.maxResidentPages/16 || c.hasOverflowed && evictableCount > 0
	if shouldEvict {
		if err := c.download(); err != nil {
			return fmt.Errorf("stains: evicting pages from GPU memory: %w", err)
		}
	}
	c.gpuPages.EvictPages(func(resident *gpuPage) bool {
		if shouldEvict && canEvict(resident) {
			resident.State.page.gpuPage = nil
			resident.State.page = nil
		}
		return resident.State.page == nil
	})
	c.releasedCount = 0
	c.hasOverflowed = false
	return nil
}

// download sets page.compressed for every resident page. It calls [engine.Engine.Submit].
func (c *pageCache) download() error {
	needsDownload := func(resident *gpuPage) bool {
		return resident.State.page != nil && resident.State.page.compressed == nil
	}
	if !slices.ContainsFunc(c.gpuPages.Pages(), needsDownload) {
		return nil
	}
	var readback graph.Readback[struct{}]
	defer readback.Close()
	err := c.engine.Submit(func(g *graph.Graph) { g.ReadBuffer(&readback, c.gpuPages.Import(g), struct{}{}) })
	if err != nil {
		return err
	}
	data, _, ok := readback.Next()
	if !ok {
		return c.engine.Err() // the device has been lost
	}
	texels := gpu.Values[pageTexels](data)
	for _, resident := range c.gpuPages.Pages() {
		if needsDownload(resident) {
			resident.State.page.compressed = compressTexels(&texels[resident.Index])
		}
	}
	return nil
}

// flush applies all queued operations, and sets page.compressed for every page. It calls [engine.Engine.Submit].
func (c *pageCache) flush() error {
	for len(c.pendingPages) > 0 {
		if c.hasOverflowed {
			if err := c.trim(math.MaxInt); err != nil {
				return err
			}
		}
		if err := c.engine.Submit(c.declarePaint); err != nil {
			return err
		}
	}
	return c.download()
}
