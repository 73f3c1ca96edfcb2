package engine

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// MaxQuads is the maximum number of sprites, shapes and glyphs in one frame.
const MaxQuads = 1 << 21

// minQuadsForOwnBuffer is the number of quads from which an upload gets its own buffer. That costs a pass, and saves a
// copy into the graph's common upload buffer.
const minQuadsForOwnBuffer = 1024

// quadKind selects the shader of a quad, and the meaning of its shader.QuadInstance.
type quadKind uint8

const (
	spriteQuad quadKind = iota // a sprite or a glyph
	boxQuad                    // a rectangle, a circle or a line
	pathQuad                   // one strip of a polygon or a path
)

// batchKey is the state that all quads of one draw call have in common.
type batchKey struct {
	texture   textureLevel
	normalMap *gpu.Image
	// shaderNumber is 1 plus an index in spriteBatcher.shaders, or 0 for the built-in shader.
	shaderNumber uint16
	kind         quadKind
	blend        gpu.Blend
	isNearest    bool
}

// batchFlagRounded is set in batch.flags if a box of the batch has rounded corners.
const batchFlagRounded = 1 << 31

// batch is a range of quads with one key.
type batch struct {
	batchKey
	firstQuad, quadCount int
	flags                uint32 // the union of the quads' paint flags
}

// spriteBatcher is the [System] and the [Drawer] of sprites, shapes and text. Each draw is converted to its GPU form at
// once, and a whole batch is one item of its layer, so little work remains for [Frame.End].
type spriteBatcher struct {
	// quads and batches are not DrawQueues, because the per-sprite path initializes their elements in place.
	quads     []shader.QuadInstance
	batches   []batch
	lastBatch *batch
	// quadLimit is MaxQuads, less the frame's instanced sprites, while a frame accepts draws, and otherwise -1.
	// So one comparison checks both conditions.
	quadLimit int

	// The current paint, and its converted form. Consecutive draws usually have the same paint.
	paint      Paint
	paintColor [4]float32
	paintFlags uint32

	pathEdges DrawQueue[[4]float32]
	shaders   DrawQueue[SpriteShader]
	shadings  DrawQueue[shader.SpriteShading]
	// The GPU copies of pathEdges and shadings. Each is uploaded by the frame's first draw that needs it.
	pathEdgeBuffer, shadingBuffer graph.Buffer

	// gatheredQuads holds copies of quads in draw order. They must stay unchanged until the frame is submitted.
	gatheredQuads []shader.QuadInstance
	// mergedBatches is scratch memory of Draw.
	mergedBatches []batch
}

func (b *spriteBatcher) startAccepting() { b.quadLimit = MaxQuads }
func (b *spriteBatcher) stopAccepting()  { b.quadLimit = -1 }

func (b *spriteBatcher) EndFrame() {
	clear(b.batches)
	b.batches = b.batches[:0]
	b.lastBatch = nil
	b.quads = b.quads[:0]
	b.gatheredQuads = b.gatheredQuads[:0]
	b.pathEdgeBuffer, b.shadingBuffer = graph.Buffer{}, graph.Buffer{}
}

func (b *spriteBatcher) Close() { b.stopAccepting() }

// requireQuadCapacity reports whether the frame accepts quadCount more quads. If not, it fails the frame.
func (f *Frame) requireQuadCapacity(call string, quadCount int) bool {
	return len(f.engine.batcher.quads)+quadCount <= f.engine.batcher.quadLimit || f.reportOverflow(call)
}

// reportOverflow fails the frame and returns false. It is separate so that its caller can be inlined.
func (f *Frame) reportOverflow(call string) bool {
	if f.requireOpen(call) {
		f.engine.Fail(fmt.Errorf("%s: a frame holds at most %d sprites, shapes and glyphs (MaxQuads)", call, MaxQuads))
	}
	return false
}

// setPaint makes paint the paint of the following quads. It returns false, and changes nothing, if paint is invalid.
func (b *spriteBatcher) setPaint(paint *Paint) bool {
	if *paint == b.paint {
		return true
	}
	if !paint.isValid() {
		return false
	}
	b.paint = *paint
	b.paintColor = paint.linearColor()
	b.paintFlags = paint.flags()
	return true
}

// appendQuad adds a quad with the current paint to f's current layer, and returns it. Its fields other than Color and
// Flags are uninitialized. It sets key.blend.
func (b *spriteBatcher) appendQuad(f *Frame, key *batchKey, sortPosition *Vec) *shader.QuadInstance {
	key.blend = b.paint.gpuBlend()
	if b.lastBatch == nil || f.openBatch != b.lastBatch || f.Layer != f.openBatchLayer || b.lastBatch.batchKey != *key {
		b.startBatch(f, key, sortPosition)
	}
	b.lastBatch.quadCount++
	b.lastBatch.flags |= b.paintFlags
	if len(b.quads) == cap(b.quads) {
		b.quads = slices.Grow(b.quads, 1)
	}
	b.quads = b.quads[:len(b.quads)+1]
	quad := &b.quads[len(b.quads)-1]
	quad.Color = b.paintColor
	quad.Flags = b.paintFlags
	return quad
}

func (b *spriteBatcher) startBatch(f *Frame, key *batchKey, sortPosition *Vec) {
	if it := f.appendItem("Draw"); it != nil {
		it.position[0], it.position[1] = sortPosition[0], sortPosition[1]
		it.hasX = true
		it.drawer = b
		it.id = len(b.batches)
	}
	b.batches = slices.Grow(b.batches, 1)[:len(b.batches)+1]
	started := &b.batches[len(b.batches)-1]
	started.batchKey = *key
	started.firstQuad = len(b.quads)
	started.quadCount = 0
	started.flags = 0
	b.lastBatch = started
	if !f.Layer.SortByY { // in a sorted layer, each quad is an item
		f.openBatch = started
		f.openBatchLayer = f.Layer
	}
}

// Draw uploads the quads of the batches that ids indexes, and makes one draw call for each run with the same key.
func (b *spriteBatcher) Draw(c *Canvas, ids []int) {
	quads := b.mergeBatches(ids)
	var buffer graph.Buffer
	var byteOffset int
	if len(quads) < minQuadsForOwnBuffer {
		buffer, byteOffset = c.Graph.Upload(quads...).ExtendToStart()
	} else {
		buffer = c.Graph.UploadNoCopy("quad instances", quads)
	}
	baseInstance := byteOffset / int(unsafe.Sizeof(shader.QuadInstance{}))

	for i := range b.mergedBatches {
		merged := &b.mergedBatches[i]
		batchQuads := quads[merged.firstQuad:][:merged.quadCount]
		pixelCount, isLDR := merged.estimateLDRPixels(c, batchQuads)
		draw := graph.Draw{
			Call:     b.createCall(c, merged, buffer),
			Blend:    merged.blend,
			Quads:    merged.quadCount,
			Instance: baseInstance + merged.firstQuad,
			Hints:    graph.DrawHints{LDR: isLDR},
		}
		c.draw(&draw, pixelCount, func(quadIndex int) bool {
			return isEmissiveSurface(batchQuads[quadIndex].Flags, batchQuads[quadIndex].Color)
		})
	}
}

// mergeBatches returns the quads of the batches in ids as one slice, and sets b.mergedBatches to ranges of it.
func (b *spriteBatcher) mergeBatches(ids []int) []shader.QuadInstance {
	b.mergedBatches = b.mergedBatches[:0]
	if len(ids) == 1 {
		only := &b.batches[ids[0]]
		b.mergedBatches = append(b.mergedBatches, batch{only.batchKey, 0, only.quadCount, only.flags})
		return b.quads[only.firstQuad:][:only.quadCount]
	}
	start := len(b.gatheredQuads)
	var last *batch
	for _, id := range ids {
		next := &b.batches[id]
		if last == nil || last.batchKey != next.batchKey {
			firstQuad := len(b.gatheredQuads) - start
			b.mergedBatches = append(b.mergedBatches, batch{batchKey: next.batchKey, firstQuad: firstQuad})
			last = &b.mergedBatches[len(b.mergedBatches)-1]
		}
		last.quadCount += next.quadCount
		last.flags |= next.flags
		b.gatheredQuads = append(b.gatheredQuads, b.quads[next.firstQuad:][:next.quadCount]...)
	}
	return b.gatheredQuads[start:]
}

// estimateLDRPixels estimates the number of pixels that the batch's quads shade, and reports whether all are LDR.
// It returns false at the first quad that is HDR, or once the view can no longer render directly to its target.
func (b *batch) estimateLDRPixels(c *Canvas, quads []shader.QuadInstance) (pixelCount float32, isLDR bool) {
	if b.shaderNumber != 0 {
		return 0, false
	}
	scale, scenePixelCount := c.Camera.PixelsPerUnit(), c.scenePixelCount()
	for i := range quads {
		quad := &quads[i]
		if !c.compositor.CanShadeDirectly(pixelCount) || !c.IsLDR(quad.Color, selectViewTextures(quad.Flags)) {
			return 0, false
		}
		area := b.kind.computeSignedArea(quad)
		pixelCount += min(max(area, -area)*scale*scale, scenePixelCount)
	}
	return pixelCount, true
}

// computeSignedArea returns the area of quad, in square world units. shaders/engine/shape.vert describes its fields.
func (k quadKind) computeSignedArea(quad *shader.QuadInstance) float32 {
	switch k {
	case boxQuad:
		return (2*quad.Params[0] + quad.Params[3]) * (2*quad.Params[1] + quad.Params[3])
	case pathQuad:
		return (quad.YAxis[0] - quad.XAxis[0]) * (quad.YAxis[1] - quad.XAxis[1])
	default:
		return quad.XAxis[0]*quad.YAxis[1] - quad.XAxis[1]*quad.YAxis[0]
	}
}

// createCall returns the shader call that draws merged, whose instances are in quads.
func (b *spriteBatcher) createCall(c *Canvas, merged *batch, quads graph.Buffer) graph.Call {
	push := shader.QuadInstancePush{Lens: c.Lens(), DitherAmplitude: c.ditherAmplitude()}
	if merged.kind == spriteQuad {
		return b.createSpriteCall(c, merged, quads, push)
	}
	if b.pathEdgeBuffer == (graph.Buffer{}) {
		b.pathEdges.Append(c.frame, [4]float32{}) // an empty buffer cannot be bound
		b.pathEdgeBuffer = c.Graph.UploadTexels("path edges", b.pathEdges.Values())
	}
	arguments := shader.EngineShape{
		QuadInstances: quads,
		Edges:         b.pathEdgeBuffer,
		IsPath:        merged.kind == pathQuad,
		HasRoundedBox: merged.flags&batchFlagRounded != 0,
		Push:          push,
	}
	return c.BindViewTextures(arguments.Call(), selectViewTextures(merged.flags))
}

func (b *spriteBatcher) createSpriteCall(
	c *Canvas, merged *batch, quads graph.Buffer, push shader.QuadInstancePush,
) graph.Call {
	push.UvPerTexel = merged.texture.uvPerTexel()
	push.MipLevel = float32(merged.texture.level)
	if camera := &c.frame.Camera; camera.isPixelArt() {
		push.SnapPixelsPerUnit = camera.Zoom
	}
	sampler := gpu.Sampler{Nearest: merged.isNearest}
	texture := c.Graph.ImportImage("image", merged.texture.image).WithSampler(sampler)
	arguments := shader.EngineSprite{
		QuadInstances:   quads,
		SpriteTexture:   texture,
		SpriteNormalMap: texture, // a placeholder
		Mipmapped:       merged.texture.image.Spec().Mipmapped,
		Push:            push,
	}

	const normalMappingTextures = LightTexture | LightDirectionTexture
	viewTextures := selectViewTextures(merged.flags)
	isLit := viewTextures&LightTexture != 0
	if merged.normalMap != nil && isLit && c.SelectAvailableTextures(normalMappingTextures) == normalMappingTextures {
		viewTextures |= LightDirectionTexture
		arguments.NormalMapped = true
		arguments.SpriteNormalMap = c.Graph.ImportImage("normal map", merged.normalMap).WithSampler(sampler)
		arguments.Push.UvPerNormalTexel = textureLevel{image: merged.normalMap}.uvPerTexel()
	}

	call := arguments.Call()
	if merged.shaderNumber != 0 {
		call = b.createCustomCall(c, b.shaders.Values()[merged.shaderNumber-1], call)
	}
	return c.BindViewTextures(call, viewTextures)
}
