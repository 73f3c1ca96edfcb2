package scan_test

import (
	"fmt"

	"github.com/brume-engine/brume/engine/internal/scan"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
)

// An exclusive prefix sum converts the sizes of four allocations to their offsets.
func Example() {
	device, err := gpu.Open(gpu.Options{})
	if err != nil {
		panic(err)
	}
	defer device.Close()
	g := graph.New(device)
	defer g.Close()
	var results graph.Readback[struct{}]
	defer results.Close()

	counts := g.TempBuffer("counts", 4*4)
	g.WriteBuffer(counts, gpu.Bytes([]uint32{3, 0, 2, 5}))
	scan.Exclusive(g, "offsets", counts, 4)
	g.ReadBuffer(&results, counts, struct{}{})

	fence, err := g.Submit(nil)
	if err != nil {
		panic(err)
	}
	if err := device.Wait(fence); err != nil {
		panic(err)
	}
	data, _, _ := results.Next()
	fmt.Println(gpu.Values[uint32](data))
	// Output: [0 3 3 5]
}
