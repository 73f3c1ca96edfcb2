package graph_test

import (
	"errors"
	"testing"

	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestGrowableBufferGrowDoublesUpToMaxSize(t *testing.T) {
	f := newFixture(t)
	var buffer graph.GrowableBuffer
	for _, step := range []struct{ size, expected int }{{100, 200}, {200, 200}, {8, 200}, {600, 1000}, {1200, 1200}} {
		RequireNoError(t, buffer.Grow(f.Graph, "grow", step.size, 1000))
		if buffer.Size() != step.expected {
			t.Errorf("after Grow to %d: got size %d, expected %d", step.size, buffer.Size(), step.expected)
		}
	}
	buffer.Close()
	if buffer.Size() != 0 {
		t.Errorf("after Close: got size %d, expected 0", buffer.Size())
	}
}

func TestGrowableBufferGrowPreservesContents(t *testing.T) {
	f := newFixture(t)
	buffer := Must(graph.NewGrowableBuffer(f.device, 12))(t)
	f.WriteBuffer(buffer.Import(f.Graph, "buffer"), gpu.Bytes([]uint32{1, 2, 3}))
	f.submitAndWait()

	// The copies include the passes that precede them in the same submission.
	f.FillBuffer("fill", buffer.Import(f.Graph, "buffer").Slice(4, 4), 7)
	RequireNoError(t, buffer.Grow(f.Graph, "grow", 100, 1<<20))
	RequireNoError(t, buffer.Grow(f.Graph, "grow", 1000, 1<<20))
	f.assertContents(buffer.Import(f.Graph, "buffer"), 1, 7, 3)
}

func TestGrowableBufferGrowFailureLeavesBufferUnchanged(t *testing.T) {
	f := newFixture(t)
	buffer := Must(graph.NewGrowableBuffer(f.device, 8))(t)
	f.FillBuffer("fill", buffer.Import(f.Graph, "buffer"), 7)
	f.fault = gpu.ErrNoMemory
	err := buffer.Grow(f.Graph, "grow", 100, 1<<20)
	f.fault = nil
	if !errors.Is(err, gpu.ErrNoMemory) || buffer.Size() != 8 {
		t.Errorf("got error %v and size %d, expected ErrNoMemory and 8", err, buffer.Size())
	}
	f.submitAndWait()
	f.assertContents(buffer.Import(f.Graph, "buffer"), 7, 7)
}

func TestGrowableBufferResizeReallocatesOnlyForLargeChanges(t *testing.T) {
	f := newFixture(t)
	var buffer graph.GrowableBuffer
	for _, step := range []struct {
		size     int
		expected bool
	}{{1000, true}, {2000, false}, {4 << 20, true}, {2 << 20, false}, {1000, true}} {
		isReallocated := Must(buffer.Resize(f.Graph, step.size))(t)
		if isReallocated != step.expected || buffer.Size() < step.size {
			t.Errorf("Resize to %d: got %v and size %d, expected %v",
				step.size, isReallocated, buffer.Size(), step.expected)
		}
	}
}
