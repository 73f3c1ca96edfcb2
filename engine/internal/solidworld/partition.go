package solidworld

import (
	"slices"

	"github.com/brume-engine/brume/engine"
)

// The indices of World.partitions.
const (
	staticPartition = iota
	// movingPartition holds the bodies that have moved recently. Only its edges carry motion on the GPU.
	movingPartition
)

// partition is a set of edges with their grid. Each edge is in the linked list of one edge group of its body.
type partition struct {
	edges slotPool[edge]
	next  []edgeList // for each edge, the rest of its list
	grid  spatialHash
	// observer, if not nil, is called for each edge that is added (delta 1) or removed (delta −1).
	observer edgeObserver
}

type edgeObserver interface {
	observeEdge(index int32, e *edge, delta int32)
}

// edgeList is 1 + the index of the first edge of a list, or 0 if it is empty.
type edgeList int32

func (p *partition) addEdge(list *edgeList, e edge) {
	index := p.edges.add(e)
	p.next = extendTo(p.next, int(index)+1)
	p.next[index] = *list
	*list = edgeList(index + 1)
	p.grid.insert(index, e.footprint())
	if p.observer != nil {
		p.observer.observeEdge(index, &p.edges.values[index], 1)
	}
}

func (p *partition) removeFirstEdge(list *edgeList) {
	index := int32(*list - 1)
	if p.observer != nil {
		p.observer.observeEdge(index, &p.edges.values[index], -1)
	}
	*list = p.next[index]
	p.grid.remove(index)
	p.edges.remove(index)
}

// commit applies the queued changes. After a rebuild, it reserves capacity for later edits.
func (p *partition) commit() {
	generation := p.grid.generation
	p.grid.commit()
	if p.grid.generation != generation {
		p.edges.values, p.next = reserveSpare(p.edges.values), reserveSpare(p.next)
		p.edges.free = slices.Grow(p.edges.free, len(p.grid.liveItems)/8)
	}
}

// replaceEdges makes list hold edges, without reinserting those that it already holds. It takes quadratic time if
// list is not empty, and overwrites edges.
func (p *partition) replaceEdges(list *edgeList, edges []edge) {
	link := list
	for *link != 0 {
		if i := slices.Index(edges, p.edges.values[*link-1]); i >= 0 {
			edges = slices.Delete(edges, i, i+1)
			link = &p.next[*link-1]
		} else {
			p.removeFirstEdge(link)
		}
	}
	for _, e := range edges {
		p.addEdge(list, e)
	}
}

// forEachEdgeNear visits the edges that stop any of blocks and whose bounds overlap area, some more than once.
// key identifies the edge within the world, for [World.getEdge].
func (w *World) forEachEdgeNear(area engine.Bounds, blocks Blocks, visit func(key int, e *edge)) {
	w.applyEdits()
	for i := range w.partitions {
		p := &w.partitions[i]
		p.grid.forEachIn(area, func(item int32) {
			if e := &p.edges.values[item]; e.blocks&blocks != 0 && e.bounds().Overlaps(area) {
				visit(2*int(item)+i, e)
			}
		})
	}
}

func (w *World) getEdge(key int) *edge { return &w.partitions[key%2].edges.values[key/2] }
