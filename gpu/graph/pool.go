package graph

import (
	"slices"

	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/internal/driver"
	"github.com/brume-engine/brume/internal/freelist"
	"github.com/brume-engine/brume/internal/vk"
)

// maxIdleSubmissions is the number of submissions for which an unused pool entry is kept.
const maxIdleSubmissions = 120

// pool holds the physical resources of transient resources.
type pool struct{ entries []*pooledResource }

// pooledResource is a buffer or an image that is shared by transient resources whose lifetimes do not overlap.
type pooledResource struct {
	physicalResource
	desc            resourceDesc
	initialState    driver.SyncState // the submittedState until the buffer or the image is created
	owner           *resource        // its latest user in the current plan, or nil
	idleSubmissions int
}

func (p *pool) resetPlan() {
	for _, entry := range p.entries {
		entry.owner = nil
		entry.plannedState = *entry.submittedState
	}
}

// acquire assigns the smallest suitable free entry to r, whose first use is the pass at passIndex. If there is none,
// it adds an entry, which allocateResources later allocates.
func (p *pool) acquire(r *resource, passIndex int) {
	var best *pooledResource
	for _, entry := range p.entries {
		isFree := entry.owner == nil || entry.owner.lastPassIndex < passIndex
		if isFree && entry.canHold(r.desc) && (best == nil || entry.desc.size < best.desc.size) {
			best = entry
		}
	}
	if best == nil {
		best = &pooledResource{desc: resourceDesc{size: roundUpBufferSize(r.desc.size), spec: r.desc.spec}}
		best.submittedState = &best.initialState
		p.entries = append(p.entries, best)
	}
	best.owner = r
	best.plannedState.Layout = vk.IMAGE_LAYOUT_UNDEFINED // discards the previous owner's pixels
	r.physical = &best.physicalResource
}

// roundUpBufferSize rounds size up to a size class, so that a buffer that grows in each frame is rarely reallocated.
func roundUpBufferSize(size int) int {
	granularity := 4096
	for granularity*64 < size {
		granularity *= 2
	}
	return freelist.RoundUp(size, granularity)
}

// canHold reports whether the entry matches desc, and is not much larger.
func (e *pooledResource) canHold(desc resourceDesc) bool {
	return e.desc.spec == desc.spec && e.desc.size >= desc.size && e.desc.size <= 4*roundUpBufferSize(desc.size)
}

// allocateResources evicts idle entries, then creates the buffers and images that the plan needs. With an error, it
// returns the resource whose entry it could not allocate.
func (p *pool) allocateResources(device *gpu.Device) (failed *resource, err error) {
	isGrowing := false
	for _, entry := range p.entries {
		if entry.owner == nil {
			entry.idleSubmissions++
			continue
		}
		entry.idleSubmissions = 0
		isGrowing = isGrowing || !entry.isAllocated()
	}
	// A new entry evicts all unused ones at once. Otherwise, resizing a window would accumulate an image of each size.
	p.evict(func(entry *pooledResource) bool {
		return entry.owner == nil && (isGrowing || !entry.isAllocated() || entry.idleSubmissions > maxIdleSubmissions)
	})
	for _, entry := range p.entries {
		if entry.isAllocated() {
			continue
		}
		if err := entry.allocate(device); err != nil {
			return entry.owner, err
		}
	}
	return nil, nil
}

func (e *pooledResource) isAllocated() bool { return e.buffer != nil || e.image != nil }

func (e *pooledResource) allocate(device *gpu.Device) error {
	if e.desc.isImage() {
		image, err := device.NewImage(e.desc.spec)
		if err != nil {
			return err
		}
		e.image = (*driver.Image)(image)
		e.submittedState = e.image.SyncState()
		return nil
	}
	buffer, err := device.NewBuffer(e.desc.size)
	if err != nil {
		return err
	}
	e.buffer = (*driver.Buffer)(buffer)
	e.submittedState = e.buffer.SyncState()
	return nil
}

func (p *pool) evict(shouldEvict func(*pooledResource) bool) {
	p.entries = slices.DeleteFunc(p.entries, func(entry *pooledResource) bool {
		if !shouldEvict(entry) {
			return false
		}
		entry.buffer.Close()
		entry.image.Close()
		return true
	})
}

func (p *pool) findIndex(physical *physicalResource) int {
	return slices.IndexFunc(p.entries, func(entry *pooledResource) bool { return &entry.physicalResource == physical })
}
