package gpu_test

import (
	"fmt"

	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
)

// A device creates persistent buffers and images. Package graph declares the work on them.
func Example() {
	device, err := gpu.Open(gpu.Options{})
	if err != nil {
		panic(err)
	}
	defer device.Close()

	buffer, err := device.NewBuffer(3 * 4)
	if err != nil {
		panic(err)
	}
	defer buffer.Close()

	g := graph.New(device)
	defer g.Close()
	var results graph.Readback[struct{}]
	defer results.Close()
	values := g.ImportBuffer("values", buffer)
	g.WriteBuffer(values, gpu.Bytes([]uint32{1, 2, 3}))
	g.ReadBuffer(&results, values, struct{}{})

	fence, err := g.Submit(nil)
	if err != nil {
		panic(err)
	}
	if err := device.Wait(fence); err != nil {
		panic(err)
	}
	data, _, _ := results.Next()
	fmt.Println(gpu.Values[uint32](data))
	// Output: [1 2 3]
}
