package graph_test

import (
	"fmt"

	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
)

// Passes are declared without barriers, and then submitted.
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

	sevens := g.TempBuffer("sevens", 3*4)
	g.FillBuffer("fill", sevens, 7)
	g.ReadBuffer(&results, sevens, struct{}{})

	fence, err := g.Submit(nil)
	if err != nil {
		panic(err)
	}
	if err := device.Wait(fence); err != nil {
		panic(err)
	}
	data, _, _ := results.Next()
	fmt.Println(gpu.Values[uint32](data))
	// Output: [7 7 7]
}

// A plan shows the culled passes, the memory of each transient resource, and the barriers.
func ExampleGraph_FormatPlan() {
	device, err := gpu.Open(gpu.Options{})
	if err != nil {
		panic(err)
	}
	defer device.Close()
	persistent, err := device.NewBuffer(64)
	if err != nil {
		panic(err)
	}
	g := graph.New(device)
	defer g.Close()

	used := g.TempBuffer("used", 64)
	g.FillBuffer("fill_used", used, 1)
	g.FillBuffer("fill_unused", g.TempBuffer("unused", 64), 2)
	g.CopyBuffer("copy", g.ImportBuffer("persistent", persistent), used)

	plan, err := g.FormatPlan()
	if err != nil {
		panic(err)
	}
	fmt.Print(plan)
	// Output:
	// fill_used
	//   transient used: pool entry 0
	// fill_unused (culled)
	// copy
	//   barrier used: transfer-write -> transfer-read
}
