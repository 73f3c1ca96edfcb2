package engine

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/validate"
)

// SpriteBatch is a retained list of instances of one sprite, which stays on the GPU until it is closed. Drawing it does
// no CPU work for each instance, and uploads only the parts that have changed.
type SpriteBatch struct {
	// Sprite and Regions are as for [Sprite.DrawInstances]. Changing them uploads no instance.
	Sprite  Sprite
	Regions []image.Rectangle

	engine    *Engine
	instances []SpriteInstance
	dirty     dirtyPages
	isClosed  bool

	// buffer, pages and summary hold the instances as they were at the last upload. buffer is empty before the first.
	buffer  graph.GrowableBuffer
	pages   []instanceSummary
	summary instanceSummary
	// graphErrorCount is the engine's at the last upload. After a later error, that upload may have been lost.
	graphErrorCount int
	// lastDrawnFrame is the number of the last frame that drew from buffer.
	lastDrawnFrame int
}

// NewSpriteBatch creates an empty batch of instances of sprite.
func (e *Engine) NewSpriteBatch(sprite Sprite) (*SpriteBatch, error) {
	if e.fatalErr != nil {
		return nil, e.fatalErr
	}
	if err := sprite.Image.Check(e); err != nil {
		return nil, fmt.Errorf("Engine.NewSpriteBatch: the sprite's Image: %w", err)
	}
	b := &SpriteBatch{Sprite: sprite, engine: e}
	e.getInstanceDrawer().openBatches[b] = struct{}{}
	return b, nil
}

// Len returns the number of instances.
func (b *SpriteBatch) Len() int { return len(b.instances) }

// At returns the instance at index, or the zero SpriteInstance for an index outside the batch.
func (b *SpriteBatch) At(index int) SpriteInstance {
	if index < 0 || index >= len(b.instances) {
		return SpriteInstance{}
	}
	return b.instances[index]
}

// Append adds copies of instances to the end. A batch holds at most [MaxQuads].
func (b *SpriteBatch) Append(instances ...SpriteInstance) {
	countRule := validate.IntInRange("len(instances)", len(instances), 0, MaxQuads-len(b.instances))
	if b.validateChange("SpriteBatch.Append", instances, countRule) {
		b.dirty.markRange(len(b.instances), len(b.instances)+len(instances))
		b.instances = append(b.instances, instances...)
	}
}

// Set replaces the consecutive instances that start at index.
func (b *SpriteBatch) Set(index int, instances ...SpriteInstance) {
	indexRule := validate.IntInRange("index", index, 0, len(b.instances)-len(instances))
	if b.validateChange("SpriteBatch.Set", instances, indexRule) {
		b.dirty.markRange(index, index+len(instances))
		copy(b.instances[index:], instances)
	}
}

// Truncate removes all but the first count instances.
func (b *SpriteBatch) Truncate(count int) {
	if b.validateChange("SpriteBatch.Truncate", nil, validate.IntInRange("count", count, 0, len(b.instances))) {
		b.dirty.markRange(max(count-1, 0), count) // for the summary of the new last page
		b.instances = b.instances[:count]
	}
}

var errBatchClosed = errors.New("the batch is closed")

// validateChange reports whether the batch is open, and rule and instances are valid. If not, it fails the frame.
func (b *SpriteBatch) validateChange(call string, instances []SpriteInstance, rule validate.Rule) bool {
	err := validate.Check(call, rule)
	if b.isClosed {
		err = fmt.Errorf("%s: %w", call, errBatchClosed)
	}
	for i := range instances {
		if !instances[i].isValid() {
			err = cmp.Or(err, instances[i].check(call, i, math.MaxInt))
			break
		}
	}
	b.engine.Fail(err)
	return err == nil
}

// Draw draws the instances, as they are at the call, in the frame's current layer. It has the result of
// [Sprite.DrawInstances]. In a layer with SortByY, it also has its cost.
func (b *SpriteBatch) Draw(f *Frame) {
	request := instanceRequest{sprite: &b.Sprite, instances: b.instances, regions: b.Regions, isBatch: true}
	e, call := f.engine, request.getCallName()
	switch {
	case b.isClosed:
		e.Fail(fmt.Errorf("%s: %w", call, errBatchClosed))
		return
	case b.engine != e:
		e.Fail(errors.New(call + ": the batch belongs to another engine"))
		return
	}
	if !request.validate(f) {
		return
	}
	drawer := e.getInstanceDrawer()
	if b.graphErrorCount != e.graphErrorCount {
		b.graphErrorCount = e.graphErrorCount
		b.dirty.markRange(0, len(b.instances))
	}
	hasChanged := len(b.dirty.pages) > 0
	// An upload would also change this frame's earlier draws of the batch.
	if hasChanged && b.lastDrawnFrame == drawer.frameNumber || !f.allowsInstancing(len(b.instances)) {
		drawer.queueCopy(f, &request)
		return
	}
	if hasChanged {
		if err := b.uploadChanges(drawer); err != nil {
			e.Fail(fmt.Errorf("%s: %w", call, err))
			return
		}
	}
	b.lastDrawnFrame = drawer.frameNumber
	drawer.queue(f, &request, &instancedDraw{buffer: b.buffer, pages: b.pages}, b.summary)
}

// uploadChanges brings buffer, pages and summary up to date.
func (b *SpriteBatch) uploadChanges(drawer *instanceDrawer) error {
	e, count := b.engine, len(b.instances)
	isReallocated, err := b.buffer.Resize(e.graph, instanceBytes*count)
	if err != nil {
		return err
	}
	if isReallocated {
		b.dirty.markRange(0, count)
	}
	pageCount := countPages(count)
	b.pages = slices.Grow(b.pages, max(pageCount-len(b.pages), 0))[:pageCount]
	buffer := b.buffer.Import(e.graph, "sprite batch")
	b.dirty.flush(count, func(start, end int) {
		changed := b.instances[start:end]
		summarizePages(b.pages[start/pageLength:], changed)
		firstCopy := len(drawer.batchUploads)
		drawer.batchUploads = append(drawer.batchUploads, changed...)
		data := gpu.Bytes(drawer.batchUploads[firstCopy:])
		e.graph.WriteBufferNoCopy(buffer.Slice(instanceBytes*start, len(data)), data)
	})
	b.summary = mergeSummaries(b.pages)
	return nil
}

// Close frees the batch, but not its sprite's images. Earlier draws of the current frame still render it.
// Close is idempotent.
func (b *SpriteBatch) Close() {
	if b.isClosed {
		return
	}
	e := b.engine
	e.closedBuffers = append(e.closedBuffers, new(b.buffer))
	delete(e.getInstanceDrawer().openBatches, b)
	*b = SpriteBatch{Sprite: b.Sprite, Regions: b.Regions, engine: e, isClosed: true}
}
