package sparsegrid_test

import (
	"fmt"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/sparsegrid"
)

// Pages are created on demand, and each carries a state for the grid's owner.
func Example() {
	type pageState struct{ isDirty bool }
	grid := sparsegrid.New[pageState](4) // a page is then 128 world units square
	defer grid.Close()

	area := engine.Bounds{Min: engine.V(-10, 10), Max: engine.V(10, 20)}
	markDirty := func(page *sparsegrid.Page[pageState]) { page.State.isDirty = true }
	if _, err := grid.EnsurePages(area, markDirty); err != nil {
		panic(err)
	}
	for _, page := range grid.Pages() {
		fmt.Println(page.Key, grid.PageBounds(page.Key), page.State.isDirty)
	}
	// Output:
	// (-1,0) {[-128 0] [0 128]} true
	// (0,0) {[0 0] [128 128]} true
}
