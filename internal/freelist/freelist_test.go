package freelist

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestListAllocatesDisjointRangesAndMergesFreedOnes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const capacity = 500
		list := New(capacity)
		var allocated []Range
		t.Repeat(map[string]func(*rapid.T){
			"allocate": func(t *rapid.T) {
				size := rapid.IntRange(1, 90).Draw(t, "size")
				alignment := rapid.IntRange(1, 16).Draw(t, "alignment")
				r, ok := list.Allocate(size, alignment)
				if !ok {
					return
				}
				if r.Size != size || r.Start%alignment != 0 || r.End() > capacity {
					t.Fatalf("got %v, expected size %d and alignment %d within %d", r, size, alignment, capacity)
				}
				overlaps := func(other Range) bool { return r.Start < other.End() && other.Start < r.End() }
				if slices.ContainsFunc(allocated, overlaps) {
					t.Fatalf("got %v, expected no overlap with %v", r, allocated)
				}
				allocated = append(allocated, r)
			},
			"free": func(t *rapid.T) {
				if len(allocated) > 0 {
					i := rapid.IntRange(0, len(allocated)-1).Draw(t, "index")
					list.Free(allocated[i])
					allocated = slices.Delete(allocated, i, i+1)
				}
			},
		})
		for _, r := range allocated {
			list.Free(r)
		}
		if _, ok := list.Allocate(capacity, 1); !ok || list.AllocatedSize() != capacity {
			t.Fatalf("got %+v, expected one allocation of the whole capacity", list)
		}
	})
}
