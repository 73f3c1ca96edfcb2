package engine

import (
	"fmt"
	"image"

	"github.com/brume-engine/brume/engine/internal/atlas"
	"github.com/brume-engine/brume/engine/internal/downsample"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
)

const (
	// minifiedCopyIdleFrames is the minimum number of frames for which an unused copy is kept.
	minifiedCopyIdleFrames = 120
	// minifiedCopyTexelBudget is the number of texels, allocated outside the atlas, after which every unused copy is
	// evicted at once.
	minifiedCopyTexelBudget = 1 << 24
)

// minifiedCopy is a box-filtered copy of some regions of an image. It is for the cases in which the image's mipmaps are
// wrong or missing: they mix unaligned regions, halve both axes together, average normals as if they were colors, and
// do not exist for a render target.
type minifiedCopy struct {
	minifiedCopyKey
	// texture is the atlas's, unless atlasEntry is zero, in which case the copy owns it.
	texture    *gpu.Image
	atlasEntry atlas.Entry
	// sourceVersion is the [Image.contentVersion] that the texels were computed from.
	sourceVersion int
	lastUsedFrame int
	lastUsedView  *Frame
}

type minifiedCopyKey struct {
	source  *Image
	request downsample.Request
}

// region returns the copy's rectangle in its texture.
func (m *minifiedCopy) region() image.Rectangle {
	return image.Rectangle{Max: m.request.ResultSize()}.Add(m.atlasEntry.Corner)
}

// minifiedCopyList holds the copies that a view has acquired since their last update.
type minifiedCopyList []*minifiedCopy

// Reset empties the list, and keeps its memory.
func (l *minifiedCopyList) Reset() {
	clear(*l)
	*l = (*l)[:0]
}

// minifiedCopyCache is the [System] that creates minified copies on first use, and evicts idle ones.
type minifiedCopyCache struct {
	engine      *Engine
	copies      map[minifiedCopyKey]*minifiedCopy
	freeList    []*minifiedCopy
	acquired    PerView[minifiedCopyList]
	frameNumber int
	// allocatedTexels counts the texels that were allocated outside the atlas since the last eviction.
	allocatedTexels int
	draws           []graph.Draw // scratch memory of update
}

func newMinifiedCopyCache(e *Engine) minifiedCopyCache {
	return minifiedCopyCache{engine: e, copies: map[minifiedCopyKey]*minifiedCopy{}}
}

// acquire returns a copy that the next update of view f brings up to date, or nil after failing the frame.
func (c *minifiedCopyCache) acquire(f *Frame, key minifiedCopyKey) *minifiedCopy {
	m := c.copies[key]
	if m == nil || !m.atlasEntry.IsZero() && !c.engine.atlas.Contains(m.atlasEntry) {
		// A copy that the atlas has dropped is not recycled, because earlier draws of this frame may still use it.
		m = c.allocate(key)
	}
	if m != nil && (m.lastUsedFrame != c.frameNumber || m.lastUsedView != f) {
		m.lastUsedFrame, m.lastUsedView = c.frameNumber, f
		acquired := c.acquired.Get(f)
		*acquired = append(*acquired, m)
	}
	return m
}

func (c *minifiedCopyCache) allocate(key minifiedCopyKey) *minifiedCopy {
	e, size := c.engine, key.request.ResultSize()
	entry := e.allocateInAtlas(size, atlas.Optional)
	texture := e.atlas.Texture()
	if entry.IsZero() {
		var err error
		texture, err = e.device.NewImage(gpu.ImageSpec{Width: size.X, Height: size.Y, Format: gpu.RGBA8SRGB})
		if err != nil {
			e.Fail(fmt.Errorf("minifying an image: %w", err))
			return nil
		}
		c.allocatedTexels += size.X * size.Y
	}
	if len(c.freeList) == 0 {
		c.freeList = append(c.freeList, new(minifiedCopy))
	}
	m := c.freeList[len(c.freeList)-1]
	c.freeList = c.freeList[:len(c.freeList)-1]
	*m = minifiedCopy{minifiedCopyKey: key, texture: texture, atlasEntry: entry}
	c.copies[key] = m
	return m
}

// update declares the passes that render the outdated copies that view f has acquired. Consecutive copies in one
// texture are rendered in one pass.
func (c *minifiedCopyCache) update(f *Frame) {
	g, acquired := c.engine.graph, c.acquired.Get(f)
	var target *gpu.Image
	for _, m := range *acquired {
		if m.sourceVersion == m.source.contentVersion() {
			continue
		}
		m.sourceVersion = m.source.contentVersion()
		if m.texture != target {
			c.flushDraws(target)
			target = m.texture
		}
		source := g.ImportImage("image", m.source.textureForDraws())
		targetSize := target.Spec().MipBounds(0).Size()
		c.draws = append(c.draws, m.request.CreateDraw(g, source, m.atlasEntry.Corner, targetSize))
	}
	c.flushDraws(target)
	acquired.Reset()
}

func (c *minifiedCopyCache) flushDraws(target *gpu.Image) {
	if len(c.draws) > 0 {
		g := c.engine.graph
		g.Render(downsample.PassName, graph.Target{Image: g.ImportImage("minified copies", target)}, c.draws...)
		c.draws = c.draws[:0]
	}
}

func (c *minifiedCopyCache) EndFrame() {
	c.frameNumber++
	switch {
	case c.allocatedTexels > minifiedCopyTexelBudget:
		c.evictUnusedSince(c.frameNumber - 1)
	case c.frameNumber%minifiedCopyIdleFrames == 0:
		c.evictUnusedSince(c.frameNumber - minifiedCopyIdleFrames)
	}
}

func (c *minifiedCopyCache) Close() { c.evictUnusedSince(c.frameNumber + 1) }

// evictUnusedSince frees the copies whose last use was before frame frameNumber.
func (c *minifiedCopyCache) evictUnusedSince(frameNumber int) {
	c.allocatedTexels = 0
	for key, m := range c.copies {
		if m.lastUsedFrame >= frameNumber {
			continue
		}
		if m.atlasEntry.IsZero() {
			m.texture.Close()
		} else {
			c.engine.atlas.Release(m.atlasEntry, m.request.ResultSize())
		}
		delete(c.copies, key)
		*m = minifiedCopy{}
		c.freeList = append(c.freeList, m)
	}
}
