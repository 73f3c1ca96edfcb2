package graph

import (
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/internal/driver"
)

// GrowableBuffer is a persistent device buffer that is reallocated as its required size changes.
// The zero value is empty and ready to use.
type GrowableBuffer struct{ buffer *gpu.Buffer }

// NewGrowableBuffer allocates size bytes at once, for an owner that must report a failure before it has a graph.
func NewGrowableBuffer(device *gpu.Device, size int) (GrowableBuffer, error) {
	buffer, err := device.NewBuffer(size)
	return GrowableBuffer{buffer}, err
}

// Size returns the allocated size in bytes, which may exceed the requested size.
func (b *GrowableBuffer) Size() int {
	if b.buffer == nil {
		return 0
	}
	return b.buffer.Size()
}

// Grow makes the buffer at least size bytes long. If it must reallocate, it allocates twice size, up to maxSize.
// After an error the buffer is unchanged.
//
// A pass named passName copies the old contents in g's current stage. That copy overwrites what an earlier stage, such
// as that of [Graph.WriteBuffer], writes to the same range of the new buffer.
func (b *GrowableBuffer) Grow(g *Graph, passName string, size, maxSize int) error {
	old := b.buffer
	if old != nil && old.Size() >= size {
		return nil
	}
	if g.device == nil {
		return errNoDevice
	}
	grown, err := g.device.NewBuffer(max(size, min(2*size, maxSize)))
	if err != nil {
		return err
	}
	b.buffer = grown
	if old != nil {
		g.CopyBuffer(passName, g.ImportBuffer("new_buffer", grown), g.ImportBuffer("old_buffer", old))
		old.Close()
	}
	return nil
}

// Resize makes the buffer at least size bytes long, and shrinks it if most of it would be unused.
// If isReallocated is true, the contents are undefined. If the allocation fails, the buffer is empty.
func (b *GrowableBuffer) Resize(g *Graph, size int) (isReallocated bool, err error) {
	if g.device == nil {
		return false, errNoDevice
	}
	old := b.buffer
	resized, err := g.driver().ResizeBuffer((*driver.Buffer)(old), size, driver.DeviceLocal)
	b.buffer = (*gpu.Buffer)(resized)
	return b.buffer != old, err
}

// Import calls [Graph.ImportBuffer]. If the buffer is empty, the result is the zero Buffer.
func (b *GrowableBuffer) Import(g *Graph, name string) Buffer { return g.ImportBuffer(name, b.buffer) }

// Close frees the buffer, and leaves it empty and ready to use.
func (b *GrowableBuffer) Close() {
	b.buffer.Close()
	b.buffer = nil
}
