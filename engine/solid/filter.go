package solid

import (
	"cmp"

	"github.com/brume-engine/brume/engine/internal/solidworld"
)

// Layers is a set of up to 32 collision layers, one for each bit, whose meaning the program defines.
// Layers affect only queries. Effects use [Blocks].
type Layers uint32

// DefaultLayer is the layer of a new solid.
const DefaultLayer Layers = solidworld.DefaultLayer

// Filter selects the solids that a query tests. The zero Filter selects those that stop any of [Everything].
type Filter struct {
	// Blocks, unless it is zero, selects the solids that stop any of these effects.
	Blocks Blocks
	// Layers, unless it is zero, is the collision mask: it selects the solids that are in any of these layers.
	Layers Layers
	// Exclude lists solids to ignore, such as the caller's own.
	Exclude []*Solid
}

// convertFilter applies the default of filter.Blocks. The result is valid until the next call.
func (w *World) convertFilter(filter Filter) solidworld.Filter {
	clear(w.excludedBodies)
	w.excludedBodies = w.excludedBodies[:0]
	for _, s := range filter.Exclude {
		if s != nil {
			w.excludedBodies = append(w.excludedBodies, s.body())
		}
	}
	return solidworld.Filter{
		Blocks:  solidworld.Blocks(cmp.Or(filter.Blocks, Everything)),
		Layers:  uint32(filter.Layers),
		Exclude: w.excludedBodies,
	}
}

// newBlocksFilter selects the solids that stop any of blocks. Unlike in a [Filter], zero selects none.
func newBlocksFilter(blocks Blocks) *solidworld.Filter {
	return &solidworld.Filter{Blocks: solidworld.Blocks(blocks)}
}
