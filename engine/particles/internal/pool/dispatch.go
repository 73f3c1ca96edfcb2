package pool

import (
	"slices"

	"github.com/brume-engine/brume/gpu/graph"
)

// Features is a set of optional shader features. Each user of [Dispatches] defines its own bits.
type Features uint8

// Has reports whether f includes feature.
func (f Features) Has(feature Features) bool { return f&feature != 0 }

// Add includes feature in f if isRequired is true.
func (f *Features) Add(feature Features, isRequired bool) {
	if isRequired {
		*f |= feature
	}
}

// NoKey is the key of [Dispatches] that are grouped by slab alone.
type NoKey struct{}

// Dispatch is one compute dispatch on a slab. Each of its rows describes a run of work items, which are invocations
// or workgroups, and the shader finds its row by a binary search.
type Dispatch[Key comparable, Row any] struct {
	Slab          *Slab
	Key           Key
	Rows          []Row
	WorkItemCount int
	// Features is the union of the features that the rows require.
	Features Features

	uploadedRows graph.Buffer
}

// AddRow appends row, which covers the next workItemCount work items.
func (d *Dispatch[Key, Row]) AddRow(row Row, workItemCount int) {
	d.Rows = append(d.Rows, row)
	d.WorkItemCount += workItemCount
}

// UploadRows returns the rows as a texel buffer. Only the first call uploads them.
func (d *Dispatch[Key, Row]) UploadRows(g *graph.Graph, name string) graph.Buffer {
	if d.uploadedRows == (graph.Buffer{}) {
		d.uploadedRows = g.UploadTexels(name, d.Rows)
	}
	return d.uploadedRows
}

// Dispatches groups rows by slab and by a key, which selects the pipeline. The zero value is empty.
type Dispatches[Key comparable, Row any] struct {
	dispatches []*Dispatch[Key, Row] // those from usedCount on are kept for their memory
	usedCount  int
}

// GetOrAdd returns the dispatch for slab and key.
func (d *Dispatches[Key, Row]) GetOrAdd(slab *Slab, key Key) *Dispatch[Key, Row] {
	for _, dispatch := range slices.Backward(d.All()) {
		if dispatch.Slab == slab && dispatch.Key == key {
			return dispatch
		}
	}
	if d.usedCount == len(d.dispatches) {
		d.dispatches = append(d.dispatches, new(Dispatch[Key, Row]))
	}
	dispatch := d.dispatches[d.usedCount]
	d.usedCount++
	dispatch.Slab = slab
	dispatch.Key = key
	return dispatch
}

// All returns the dispatches in the order of their first use.
func (d *Dispatches[Key, Row]) All() []*Dispatch[Key, Row] { return d.dispatches[:d.usedCount] }

// Reset removes all dispatches.
func (d *Dispatches[Key, Row]) Reset() {
	for _, dispatch := range d.All() {
		*dispatch = Dispatch[Key, Row]{Rows: dispatch.Rows[:0]}
	}
	d.usedCount = 0
}
