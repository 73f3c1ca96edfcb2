package graph

import (
	"errors"
	"slices"

	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/internal/driver"
)

const readbackName = "readback"

// Readback is a FIFO queue of asynchronous copies from the GPU, each with the Metadata that its owner needs to
// interpret it. It never blocks: a result becomes available after a [gpu.Device.Wait] for its submission, such as the
// engine's wait at the start of a frame. The zero value is empty and ready to use.
//
// Each read delivers one result. If the read was rejected, or its submission failed, the data is all zeros. If the
// source was not a valid handle, the data is empty.
type Readback[Metadata any] struct {
	device    *driver.Device
	pending   []readbackEntry[Metadata] // oldest first
	delivered []readbackEntry[Metadata] // kept so that their buffers can be reused
}

type readbackEntry[Metadata any] struct {
	buffer   *driver.Buffer
	size     int
	metadata Metadata
	// isSubmitted is true after the graph's Submit. If that failed, fence is 0, which is always complete.
	isSubmitted bool
	fence       uint64
}

// readbackQueue is a [Readback] of any Metadata.
type readbackQueue interface {
	markSubmitted(fence uint64)
	zeroUnsubmitted()
}

// ReadBuffer declares a pass that appends the contents of src, with metadata, to queue.
func (g *Graph) ReadBuffer[Metadata any](queue *Readback[Metadata], src Buffer, metadata Metadata) {
	size := 0
	if g.isValidRef(src.Ref) {
		size = src.size
	}
	g.CopyBuffer(readbackName, queue.enqueue(g, size, metadata), src)
}

// ReadImage is [Graph.ReadBuffer] for mip level 0 of an image, in tightly packed rows.
func (g *Graph) ReadImage[Metadata any](queue *Readback[Metadata], src Image, metadata Metadata) {
	size := 0
	if g.isValidRef(src.Ref) {
		spec := src.Spec()
		size = spec.Width * spec.Height * spec.Format.TexelSize()
	}
	dst := queue.enqueue(g, size, metadata)
	c := command{kind: readImageCommand, dst: dst.Ref, src: src.Ref}
	g.addPass(readbackName, g.Stage, c, dst.asTransferDst(), src.asTransferSrc())
}

// enqueue appends a pending entry, and returns its host-visible buffer.
func (r *Readback[Metadata]) enqueue(g *Graph, size int, metadata Metadata) Buffer {
	if r == nil {
		g.Fail(errors.New("Graph.ReadBuffer or Graph.ReadImage: queue is nil"))
		return Buffer{}
	}
	if g.device == nil {
		g.Fail(errNoDevice)
		return Buffer{}
	}
	var reusable *driver.Buffer
	if last := len(r.delivered) - 1; last >= 0 {
		reusable = r.delivered[last].buffer
		r.delivered = slices.Delete(r.delivered, last, last+1)
	}
	r.device = g.driver()
	buffer, err := r.device.ResizeBuffer(reusable, size, driver.Readback)
	if err != nil {
		g.Fail(err)
		return Buffer{}
	}
	r.pending = append(r.pending, readbackEntry[Metadata]{buffer: buffer, size: size, metadata: metadata})
	g.readbacks = append(g.readbacks, r)
	imported := g.ImportBuffer(readbackName, (*gpu.Buffer)(buffer))
	imported.resource.isReadback = true
	return imported
}

func (r *Readback[Metadata]) markSubmitted(fence uint64) {
	for i := range r.pending {
		if entry := &r.pending[i]; !entry.isSubmitted {
			entry.fence = fence
			entry.isSubmitted = true
		}
	}
}

// zeroUnsubmitted completes the reads of a failed submission with zeros.
func (r *Readback[Metadata]) zeroUnsubmitted() {
	for i := range r.pending {
		if entry := &r.pending[i]; !entry.isSubmitted {
			clear(entry.buffer.MappedBytes())
			entry.isSubmitted = true
		}
	}
}

// Next removes and returns the oldest result, if it is available. data is valid until the next read or Close.
func (r *Readback[Metadata]) Next() (data []byte, metadata Metadata, ok bool) {
	if len(r.pending) == 0 {
		return nil, metadata, false
	}
	entry := r.pending[0]
	if !entry.isSubmitted || !r.device.IsComplete(entry.fence) || r.device.Err() != nil {
		return nil, metadata, false
	}
	r.pending = slices.Delete(r.pending, 0, 1)
	r.delivered = append(r.delivered, entry)
	return entry.buffer.MappedBytes()[:entry.size], entry.metadata, true
}

// Results calls [Readback.Next] until it has no result. It is an iterator: for data, metadata := range r.Results.
func (r *Readback[Metadata]) Results(yield func([]byte, Metadata) bool) {
	for {
		data, metadata, ok := r.Next()
		if !ok || !yield(data, metadata) {
			return
		}
	}
}

// SpareMetadata returns the metadata of a delivered result, or else the zero value. The caller may reuse its slices
// in the metadata of the next read, which then needs no allocation.
func (r *Readback[Metadata]) SpareMetadata() (metadata Metadata) {
	if len(r.delivered) > 0 {
		metadata = r.delivered[len(r.delivered)-1].metadata
	}
	return metadata
}

// Close frees the queue's memory, and drops its pending results.
func (r *Readback[Metadata]) Close() {
	for _, entry := range slices.Concat(r.pending, r.delivered) {
		entry.buffer.Close()
	}
	*r = Readback[Metadata]{}
}
