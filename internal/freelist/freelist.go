// Package freelist is a first-fit allocator of ranges in a linear address space, such as the bytes of a block of device
// memory or the elements of a buffer.
package freelist

import (
	"cmp"
	"slices"
)

// Range is the half-open interval [Start, Start+Size).
type Range struct{ Start, Size int }

// End returns Start+Size.
func (r Range) End() int { return r.Start + r.Size }

// List tracks the free ranges of an address space. The zero List has no free range.
type List struct {
	free          []Range // sorted by Start; adjacent ranges are merged
	allocatedSize int
}

// New returns a list in which [0, size) is free.
func New(size int) List { return List{free: []Range{{0, size}}} }

// AllocatedSize returns the total size of the allocated ranges.
func (l *List) AllocatedSize() int { return l.allocatedSize }

// Allocate allocates the lowest free range of size units whose Start is a multiple of alignment, if there is one.
func (l *List) Allocate(size, alignment int) (Range, bool) {
	for i, free := range l.free {
		allocated := Range{RoundUp(free.Start, alignment), size}
		if allocated.End() > free.End() {
			continue
		}
		before := Range{free.Start, allocated.Start - free.Start}
		after := Range{allocated.End(), free.End() - allocated.End()}
		remainders := slices.DeleteFunc([]Range{before, after}, func(r Range) bool { return r.Size == 0 })
		l.free = slices.Replace(l.free, i, i+1, remainders...)
		l.allocatedSize += size
		return allocated, true
	}
	return Range{}, false
}

// Free frees a range that [List.Allocate] returned.
func (l *List) Free(r Range) {
	l.allocatedSize -= r.Size
	// r absorbs the adjacent free ranges, l.free[first:end].
	first, _ := slices.BinarySearchFunc(l.free, r, func(a, b Range) int { return cmp.Compare(a.Start, b.Start) })
	end := first
	if end < len(l.free) && l.free[end].Start == r.End() {
		r.Size += l.free[end].Size
		end++
	}
	if first > 0 && l.free[first-1].End() == r.Start {
		first--
		r = Range{l.free[first].Start, l.free[first].Size + r.Size}
	}
	l.free = slices.Replace(l.free, first, end, r)
}

// RoundUp returns the smallest multiple of alignment that is at least n.
func RoundUp(n, alignment int) int { return (n + alignment - 1) / alignment * alignment }
