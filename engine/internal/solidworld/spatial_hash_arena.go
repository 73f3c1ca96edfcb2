package solidworld

import (
	"math/bits"
	"slices"
)

// bucket is a block of an entryArena.
type bucket struct{ start, count, capacity int32 }

// maxExactCapacity is the largest block with a free list for its exact capacity. Larger ones are powers of two.
const maxExactCapacity = 32

// entryArena holds the item indices of all buckets, each in one contiguous block, as shaders read them.
type entryArena struct {
	items []int32
	// freeLists holds 1 + the start of the first free block of each size class. Each block links to the next.
	freeLists [maxExactCapacity + 32]int32
}

// toSizeClass returns the index of the free list for a block, rounding its capacity down.
func toSizeClass(capacity int32) int {
	if capacity <= maxExactCapacity {
		return int(capacity)
	}
	return maxExactCapacity + bits.Len32(uint32(capacity/maxExactCapacity)) - 1
}

// reset leaves length entries in use, with spare capacity for the buckets that later edits relocate.
func (a *entryArena) reset(length int) {
	*a = entryArena{items: slices.Grow(a.items[:0], 2*length)[:length]}
}

func (a *entryArena) getItems(b bucket) []int32 { return a.items[b.start : b.start+b.count] }

func (a *entryArena) appendItem(b *bucket, item int32) {
	if b.count == b.capacity {
		a.resizeBucket(b, b.count+2)
	}
	a.items[b.start+b.count] = item
	b.count++
}

func (a *entryArena) removeItem(b *bucket, item int32) {
	items := a.getItems(*b)
	items[slices.Index(items, item)] = items[len(items)-1]
	b.count--
	if b.count <= b.capacity/4 || b.count <= b.capacity/2 && b.capacity <= maxExactCapacity {
		a.resizeBucket(b, b.count)
	}
}

func (a *entryArena) resizeBucket(b *bucket, minCapacity int32) {
	resized := bucket{count: b.count, capacity: minCapacity}
	if minCapacity > maxExactCapacity {
		resized.capacity = 1 << bits.Len32(uint32(minCapacity))
	}
	if head := &a.freeLists[toSizeClass(resized.capacity)]; *head != 0 {
		resized.start = *head - 1
		*head = a.items[resized.start]
	} else {
		resized.start = int32(len(a.items))
		a.items = extendTo(a.items, len(a.items)+int(resized.capacity))
	}
	copy(a.getItems(resized), a.getItems(*b))
	a.freeBlock(*b)
	*b = resized
}

func (a *entryArena) freeBlock(b bucket) {
	if b.capacity > 0 {
		head := &a.freeLists[toSizeClass(b.capacity)]
		a.items[b.start] = *head
		*head = b.start + 1
	}
}
