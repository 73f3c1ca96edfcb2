package solidworld

import (
	"math/bits"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/internal/shader"
)

// spatialHash is a broad-phase grid: it lists the items that touch each square cell of the world. Cells are hashed into
// buckets, so memory is proportional to the item count and independent of the distances between items.
//
// The caller assigns item indices. insert and remove queue changes, and commit applies them to the affected buckets.
// A full rebuild happens when the changes since the last one amortize it, or when the cell size has become invalid.
type spatialHash struct {
	cellSize cellSize      // a power of two; 0 if there are no items
	bounds   engine.Bounds // of every item and its padding

	buckets    []bucket // the length is a power of two
	entries    entryArena
	entryCount int
	generation int         // incremented by each rebuild
	observers  []*indexSet // each receives the indices of the buckets that change between rebuilds

	items         []spatialHashItem
	liveItems     []int32 // the indices of the items in use
	insertedItems []int32
	removedItems  []removedItem
	metrics       spatialHashMetrics

	hashedEntries []hashedEntry // scratch memory of rebuild
}

type spatialHashItem struct {
	footprint footprint
	liveIndex int32 // 1 + its index in liveItems, or 0 if it is not in the grid
}

type removedItem struct {
	footprint footprint
	item      int32
}

type hashedEntry struct {
	hash uint32
	item int32
}

const maxBucketCount = 1 << 21

// hashCell matches loadEdgeRange in shaders/solid/edges.glsl.
func hashCell(x, y int) uint32 { return (uint32(x)*shader.CellHashX + uint32(y)*shader.CellHashY) >> 8 }

func (g *spatialHash) toBucketIndex(hash uint32) int32 { return int32(hash & uint32(len(g.buckets)-1)) }

func (g *spatialHash) findItemsInCell(x, y int) []int32 {
	return g.entries.getItems(g.buckets[g.toBucketIndex(hashCell(x, y))])
}

func (g *spatialHash) contains(item int32) bool {
	return int(item) < len(g.items) && g.items[item].liveIndex != 0
}

// insert queues an item that is not in the grid. It must not be removed before the next commit.
func (g *spatialHash) insert(item int32, f footprint) {
	g.liveItems = append(g.liveItems, item)
	g.items = extendTo(g.items, int(item)+1)
	g.items[item] = spatialHashItem{f, int32(len(g.liveItems))}
	g.insertedItems = append(g.insertedItems, item)
}

// remove queues the removal of an item, whose index can be inserted again at once.
func (g *spatialHash) remove(item int32) {
	old := g.items[item]
	last := g.liveItems[len(g.liveItems)-1]
	g.liveItems[old.liveIndex-1] = last
	g.items[last].liveIndex = old.liveIndex
	g.liveItems = g.liveItems[:len(g.liveItems)-1]
	g.items[item].liveIndex = 0
	g.removedItems = append(g.removedItems, removedItem{old.footprint, item})
}

// commit applies the queued changes.
func (g *spatialHash) commit() {
	changeCount := len(g.insertedItems) + len(g.removedItems)
	if changeCount == 0 {
		return
	}
	// If half of the items have moved, sorting all of them is faster than editing buckets.
	isIncremental := changeCount < len(g.liveItems)
	if isIncremental {
		g.updateMetrics()
	}
	if isIncremental && g.metrics.permitsCellSize(g.cellSize) {
		g.optimize(g.applyChanges())
	} else {
		g.rebuild()
	}
	g.insertedItems, g.removedItems = g.insertedItems[:0], g.removedItems[:0]
}

func (g *spatialHash) updateMetrics() {
	for _, r := range g.removedItems {
		g.metrics.subtract(r.footprint)
	}
	for _, item := range g.insertedItems {
		g.metrics.add(g.items[item].footprint)
	}
}

// applyChanges edits the buckets of the queued items, and returns the number of edits.
func (g *spatialHash) applyChanges() (editCount int) {
	for _, r := range g.removedItems {
		g.cellSize.forEachCell(r.footprint, func(x, y int) {
			g.entries.removeItem(g.editBucket(x, y), r.item)
			g.entryCount--
			editCount++
		})
	}
	for _, item := range g.insertedItems {
		g.cellSize.forEachCell(g.items[item].footprint, func(x, y int) {
			g.entries.appendItem(g.editBucket(x, y), item)
			g.entryCount++
			editCount++
		})
	}
	g.updateBounds()
	return editCount
}

// editBucket returns the bucket of cell (x, y), and marks it dirty in each observer.
func (g *spatialHash) editBucket(x, y int) *bucket {
	index := g.toBucketIndex(hashCell(x, y))
	for _, observer := range g.observers {
		observer.add(index)
	}
	return &g.buckets[index]
}

func (g *spatialHash) updateBounds() {
	g.bounds = g.metrics.bounds.Grown(float32(g.cellSize.padding()))
}

// optimize adds workCount to the amortization credit. Once that covers a pass over the items, it shrinks the
// bounds, and rebuilds the grid if its cell size or its memory layout no longer suits them.
func (g *spatialHash) optimize(workCount int) {
	m := &g.metrics
	m.credit += workCount
	if !m.isDirty || m.credit < len(g.liveItems) {
		return
	}
	if m.hasLooseBounds() {
		g.recomputeMetrics()
		g.updateBounds()
	}
	m.isDirty = false
	isOverloaded := 4*g.entryCount > 5*len(g.buckets) && len(g.buckets) < maxBucketCount
	isOversized := max(len(g.entries.items), len(g.buckets)) > 4*g.entryCount+256
	if isOverloaded || isOversized || !m.prefersCellSize(g.cellSize) {
		g.rebuild()
	}
}

func (g *spatialHash) recomputeMetrics() {
	g.metrics = spatialHashMetrics{}
	for _, item := range g.liveItems {
		g.metrics.add(g.items[item].footprint)
	}
	g.metrics.isDirty = false
}

func (g *spatialHash) rebuild() {
	g.generation++
	g.recomputeMetrics()
	g.cellSize = 0
	g.entryCount = 0
	g.buckets = g.buckets[:0]
	if len(g.liveItems) == 0 {
		g.entries.reset(0)
		return
	}
	g.items, g.liveItems = reserveSpare(g.items), reserveSpare(g.liveItems)
	g.cellSize = g.metrics.chooseCellSize(1)
	g.updateBounds()
	g.hashedEntries = g.hashedEntries[:0]
	for _, item := range g.liveItems {
		g.cellSize.forEachCell(g.items[item].footprint, func(x, y int) {
			g.hashedEntries = append(g.hashedEntries, hashedEntry{hashCell(x, y), item})
		})
	}

	// A counting sort by bucket.
	g.entryCount = len(g.hashedEntries)
	g.buckets = resizeZeroed(g.buckets, min(1<<bits.Len(uint(g.entryCount)), maxBucketCount))
	g.entries.reset(g.entryCount)
	for _, e := range g.hashedEntries {
		g.buckets[g.toBucketIndex(e.hash)].capacity++
	}
	var start int32
	for i := range g.buckets {
		g.buckets[i].start = start
		start += g.buckets[i].capacity
	}
	for _, e := range g.hashedEntries {
		g.entries.appendItem(&g.buckets[g.toBucketIndex(e.hash)], e.item)
	}
}
