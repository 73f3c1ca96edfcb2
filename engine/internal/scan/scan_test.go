package scan_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/brume-engine/brume/engine/internal/scan"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestExclusiveAtBlockBoundaries(t *testing.T) {
	// With this limit, the larger dispatches need several rows of workgroups.
	device := OpenDevice(t, func(limits *gpu.Limits) { limits.MaxWorkgroups = 100 })
	g := graph.New(device)
	defer g.Close()
	var readback graph.Readback[struct{}]
	random := rand.New(rand.NewPCG(1, 2))
	for _, count := range []int{1, 15, 16, 17, 1023, 1024, 1025, 1 << 20, 1<<20 + 1} {
		values := make([]uint32, count+1)
		expected := make([]uint32, count+1)
		for i := range count {
			values[i] = random.Uint32()
			expected[i+1] = expected[i] + values[i]
		}
		const sentinel = 77 // follows the scanned range, so it must not change
		values[count] = sentinel
		expected[count] = sentinel

		buffer := g.TempBuffer("values", 4*len(values))
		g.WriteBuffer(buffer, gpu.Bytes(values))
		scan.Exclusive(g, "scan", buffer, count)
		g.ReadBuffer(&readback, buffer, struct{}{})
		RequireNoError(t, device.Wait(Must(g.Submit(nil))(t)))
		if data, _, _ := readback.Next(); !slices.Equal(gpu.Values[uint32](data), expected) {
			t.Errorf("the prefix sum of %d values differs from the sequential sum", count)
		}
	}
}
