package tiled

import "github.com/brume-engine/brume/engine"

// bvh is a static bounding volume hierarchy for view culling. It splits its items by index, not by position, so a
// query visits them in insertion order, which is the draw order.
type bvh[T any] struct {
	items      []T
	leafBounds []engine.Bounds // indexed like items
	// nodeBounds[(start+end)/2] is the bounds of the inner node that holds items[start:end].
	nodeBounds []engine.Bounds
}

func (b *bvh[T]) add(item T, bounds engine.Bounds) {
	b.items = append(b.items, item)
	b.leafBounds = append(b.leafBounds, bounds)
}

// build must be called after the last add, and before any query.
func (b *bvh[T]) build() {
	b.nodeBounds = make([]engine.Bounds, len(b.items))
	if len(b.items) > 0 {
		b.buildNode(0, len(b.items))
	}
}

// buildNode returns the bounds of items[start:end].
func (b *bvh[T]) buildNode(start, end int) engine.Bounds {
	if end-start == 1 {
		return b.leafBounds[start]
	}
	middle := (start + end) / 2
	b.nodeBounds[middle] = b.buildNode(start, middle).Union(b.buildNode(middle, end))
	return b.nodeBounds[middle]
}

// forEachOverlapping calls visit for each item whose bounds overlap query.
func (b *bvh[T]) forEachOverlapping(query engine.Bounds, visit func(T)) {
	b.traverseNode(0, len(b.items), query, visit)
}

func (b *bvh[T]) traverseNode(start, end int, query engine.Bounds, visit func(T)) {
	middle := (start + end) / 2
	switch {
	case end-start == 1 && b.leafBounds[start].Overlaps(query):
		visit(b.items[start])
	case end-start > 1 && b.nodeBounds[middle].Overlaps(query):
		b.traverseNode(start, middle, query, visit)
		b.traverseNode(middle, end, query, visit)
	}
}
