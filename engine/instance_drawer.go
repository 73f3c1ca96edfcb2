package engine

import (
	"slices"
	"unsafe"

	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// minInstancesPerDraw is the number of instances below which separate sprites, which join the current batch, cost less
// than a draw call.
const minInstancesPerDraw = 64

const instanceBytes = int(unsafe.Sizeof(SpriteInstance{}))

// instancedDraw is a queued draw whose quads the vertex shader computes.
type instancedDraw struct {
	batch                       // a range of buffer
	buffer graph.GrowableBuffer // empty for instanceDrawer.instances
	// pages holds the summary of each page of the range.
	pages  []instanceSummary
	sprite shader.InstancedSprite
	// regions is the table that the vertex shader selects from.
	regions       []shader.SpriteRegion
	maxRegionSize Vec // in pixels of the image
	linearColor   [4]float32
}

// instanceDrawer is the [System] and the [Drawer] of sprite instances.
type instanceDrawer struct {
	draws DrawQueue[instancedDraw]
	// The arenas of the frame's draws. A draw's slice remains valid when its arena grows.
	instances []SpriteInstance
	pages     []instanceSummary
	regions   []shader.SpriteRegion
	// batchUploads holds copies of the changed instances of each SpriteBatch, until the submission.
	batchUploads []SpriteInstance
	// instanceBuffer is the upload of instances, which the frame's first draw that needs it makes.
	instanceBuffer graph.Buffer

	frameNumber  int
	openBatches  map[*SpriteBatch]struct{}
	visiblePages []int // scratch memory of Draw
}

func (e *Engine) getInstanceDrawer() *instanceDrawer {
	return e.System(func(*Engine) *instanceDrawer {
		return &instanceDrawer{frameNumber: 1, openBatches: map[*SpriteBatch]struct{}{}}
	})
}

func (d *instanceDrawer) EndFrame() {
	d.instances = d.instances[:0]
	d.pages = d.pages[:0]
	d.regions = d.regions[:0]
	d.batchUploads = d.batchUploads[:0]
	d.instanceBuffer = graph.Buffer{}
	d.frameNumber++
}

func (d *instanceDrawer) Close() {
	for batch := range d.openBatches {
		batch.Close()
	}
}

// allowsInstancing reports whether an instanced draw of instanceCount instances is correct and worthwhile in f.
func (f *Frame) allowsInstancing(instanceCount int) bool {
	return instanceCount >= minInstancesPerDraw && !f.Layer.SortByY && !f.engine.options.Reference
}

// queueCopy draws a copy of the instances of r.
func (d *instanceDrawer) queueCopy(f *Frame, r *instanceRequest) {
	if !f.allowsInstancing(len(r.instances)) {
		r.drawSeparately(f)
		return
	}
	draw := instancedDraw{firstQuad: len(d.instances)}
	firstPage := len(d.pages)
	d.instances = slices.Grow(d.instances, len(r.instances))
	// The summary reads what the copy has brought into the cache. slices.Chunk would move r's arguments to the heap.
	for start := 0; start < len(r.instances); start += pageLength {
		page := r.instances[start:min(start+pageLength, len(r.instances))]
		d.instances = append(d.instances, page...)
		d.pages = append(d.pages, summarizeInstances(page))
	}
	draw.pages = d.pages[firstPage:]
	if isInstanced := d.queue(f, r, &draw, mergeSummaries(draw.pages)); !isInstanced {
		d.instances = d.instances[:draw.firstQuad]
	}
}

// queue completes draw, which locates the instances of r, and queues it. If one draw call cannot draw them, it draws
// them separately, and returns false.
func (d *instanceDrawer) queue(f *Frame, r *instanceRequest, draw *instancedDraw, summary instanceSummary) bool {
	s := r.sprite
	draw.quadCount = len(r.instances)
	draw.flags = s.flags()
	draw.linearColor = s.linearColor()
	draw.sprite = shader.InstancedSprite{
		Color:    [4]float32{s.Color.R, s.Color.G, s.Color.B, s.Color.A},
		Position: s.Position,
		Scale:    s.Scale,
		Origin:   s.Origin,
		Angle:    s.Angle,
		Coverage: float32(graph.Bool(s.Blend != Add)),
		Flags:    draw.flags,
	}
	areValid := !summary.hasInvalidValue && summary.maxRegionIndex < r.countRegions()
	if !areValid || !d.buildRegionTable(f, r, draw, &summary) {
		r.drawSeparately(f)
		return false
	}
	draw.blend = s.gpuBlend()
	f.engine.batcher.quadLimit -= draw.quadCount // so that the limit is the same for both ways of drawing
	f.Queue(d, d.draws.Append(f, *draw), 0)
	return true
}

// Draw makes a draw call for each run of visible pages.
func (d *instanceDrawer) Draw(c *Canvas, ids []int) {
	for _, id := range ids {
		draw := &d.draws.Values()[id]
		d.visiblePages = draw.appendVisiblePages(d.visiblePages[:0], c)
		if len(d.visiblePages) == 0 {
			continue
		}
		call := graph.Draw{
			Call:  d.createCall(c, draw),
			Blend: draw.blend,
			Hints: graph.DrawHints{LDR: c.IsLDR(draw.linearColor, selectViewTextures(draw.flags))},
		}
		// This has the effect of an isEmissive argument that is true for every quad, without a call for each.
		c.setLighting(isEmissiveSurface(draw.flags, draw.linearColor))
		visitPageRuns(d.visiblePages, draw.quadCount, func(start, end int) {
			call.Instance = draw.firstQuad + start
			call.Quads = end - start
			c.draw(&call, draw.estimatePixels(c, start, end), nil)
		})
	}
}

func (d *instanceDrawer) createCall(c *Canvas, draw *instancedDraw) graph.Call {
	instances := draw.buffer.Import(c.Graph, "sprite batch")
	if draw.buffer.Size() == 0 {
		if d.instanceBuffer == (graph.Buffer{}) {
			d.instanceBuffer = c.Graph.UploadNoCopy("sprite instances", d.instances)
		}
		instances = d.instanceBuffer
	}
	regions, byteOffset := c.Graph.Upload(draw.regions...).ExtendToStart()
	draw.sprite.FirstRegion = int32(byteOffset / int(unsafe.Sizeof(shader.SpriteRegion{})))
	call := shader.EngineInstances{
		SpriteInstances: instances,
		SpriteRegions:   regions,
		Sprite:          c.Graph.Upload(draw.sprite),
	}.Call()
	builtIn := c.frame.engine.batcher.createCall(c, &draw.batch, instances)
	inheritArguments(&call, &builtIn)
	return call
}

// computeMaxSize returns an upper bound on the width and height of the instances of page, in world units.
func (draw *instancedDraw) computeMaxSize(page int) Vec {
	spriteScale := V(toMagnitude(draw.sprite.Scale[0]).toFloat(), toMagnitude(draw.sprite.Scale[1]).toFloat())
	size := V(draw.maxRegionSize[0]*spriteScale[0], draw.maxRegionSize[1]*spriteScale[1])
	return size.Mul(draw.pages[page].maxScale.toFloat())
}

// appendVisiblePages appends the pages whose instances may overlap the view.
func (draw *instancedDraw) appendVisiblePages(pages []int, c *Canvas) []int {
	// The margin covers pixel snapping, and the rounding of positions far from the origin.
	const marginPixels, relativeMargin = 2, 1e-6
	offset, origin := Vec(draw.sprite.Position), draw.sprite.Origin
	view := c.Camera.Bounds()
	margin := marginPixels*c.UnitsPerPixel() + relativeMargin*(offset.Len()+c.Camera.Center.Len())
	view = Bounds{view.Min.Sub(offset), view.Max.Sub(offset)}.Grown(margin)
	farthestCorner := V(max(origin[0], 1-origin[0]), max(origin[1], 1-origin[1]))
	for page := range draw.pages {
		radius := farthestCorner.Dot(draw.computeMaxSize(page)) // at any angle
		if radius > 0 && draw.pages[page].positions.Grown(radius).Overlaps(view) {
			pages = append(pages, page)
		}
	}
	return pages
}

// estimatePixels returns an upper bound on the number of pixels that the instances from start up to end shade.
func (draw *instancedDraw) estimatePixels(c *Canvas, start, end int) (pixelCount float32) {
	scale, scenePixelCount := c.Camera.PixelsPerUnit(), c.scenePixelCount()
	for ; start < end; start += pageLength {
		size := draw.computeMaxSize(start / pageLength).Mul(scale)
		pixelCount += float32(min(end-start, pageLength)) * min(size[0]*size[1], scenePixelCount)
	}
	return pixelCount
}
