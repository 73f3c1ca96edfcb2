package driver

import (
	"errors"
	"fmt"

	"github.com/brume-engine/brume/internal/vk"
)

// Buffer is a VkBuffer with its memory.
type Buffer struct {
	device     *Device
	handle     vk.Buffer // 0 once destroyed
	size       int
	memory     allocation
	texelViews []texelView
	syncState  SyncState
	// lastFence is the last submission that may use the buffer, or 0 until it is closed.
	lastFence uint64
}

type texelView struct {
	format vk.Format
	handle vk.BufferView
}

// BufferRange is Size bytes of Buffer, starting at Offset.
type BufferRange struct {
	Buffer       *Buffer
	Offset, Size int
}

// NewBuffer creates a buffer of size bytes with undefined contents. Shaders can bind only a [DeviceLocal] buffer.
func (d *Device) NewBuffer(size int, usage MemoryUsage) (*Buffer, error) {
	if d.fatalErr != nil {
		return nil, d.fatalErr
	}
	if size <= 0 {
		return nil, fmt.Errorf("the buffer size is %d, expected at least 1", size)
	}
	info := vk.BufferCreateInfo{
		Size:  uint64(size),
		Usage: vk.BUFFER_USAGE_TRANSFER_SRC_BIT | vk.BUFFER_USAGE_TRANSFER_DST_BIT,
	}
	if usage == DeviceLocal {
		if size > d.physical.MemoryBytes {
			return nil, d.config.NewMemoryError(size, d.AvailableBytes())
		}
		info.Usage |= vk.BUFFER_USAGE_STORAGE_BUFFER_BIT | vk.BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
			vk.BUFFER_USAGE_UNIFORM_BUFFER_BIT | vk.BUFFER_USAGE_INDEX_BUFFER_BIT
	}
	b := &Buffer{device: d, size: size}
	if err := d.checkResult(d.vk.CreateBuffer(d.handle, info.Ref(), &b.handle), "create a buffer"); err != nil {
		return nil, err
	}
	if err := b.bindMemory(usage); err != nil {
		b.destroy()
		return nil, err
	}
	d.openResources[b] = struct{}{}
	return b, nil
}

func (b *Buffer) bindMemory(usage MemoryUsage) (err error) {
	d := b.device
	var requirements vk.MemoryRequirements
	d.vk.GetBufferMemoryRequirements(d.handle, b.handle, &requirements)
	b.memory, err = d.allocate(requirements, usage, false)
	if err != nil {
		return err
	}
	result := d.vk.BindBufferMemory(d.handle, b.handle, b.memory.block.handle, uint64(b.memory.Start))
	return d.checkResult(result, "bind a buffer's memory")
}

// ResizeBuffer returns b if it holds size bytes and is not much larger. Otherwise it closes b, which may be nil, and
// creates a buffer with spare capacity. The contents are not copied.
func (d *Device) ResizeBuffer(b *Buffer, size int, usage MemoryUsage) (*Buffer, error) {
	const (
		minSpareBytes   = 16 << 10
		shrinkThreshold = 1 << 20 // a smaller buffer never shrinks
	)
	if b != nil && size <= b.size && b.size <= 8*size+shrinkThreshold {
		return b, nil
	}
	b.Close()
	return d.NewBuffer(size+size/4+minSpareBytes, usage)
}

// Size returns the buffer's size in bytes.
func (b *Buffer) Size() int { return b.size }

// MappedBytes returns the memory of an [Upload] or [Readback] buffer. It is valid until the buffer is closed.
func (b *Buffer) MappedBytes() []byte { return b.memory.block.mapped[b.memory.Start:][:b.size:b.size] }

// SyncState returns the state that package graph maintains for the buffer.
func (b *Buffer) SyncState() *SyncState { return &b.syncState }

// Close destroys the buffer once the next submission has completed. b may be nil.
func (b *Buffer) Close() {
	if b != nil && b.lastFence == 0 {
		b.lastFence = b.device.deferDestruction(b)
	}
}

// CheckBuffer returns an error unless the next submission may use b.
func (d *Device) CheckBuffer(b *Buffer) error {
	switch {
	case b == nil:
		return errors.New("the buffer is nil")
	case b.device != d:
		return errors.New("the buffer belongs to another device")
	case b.handle == 0 || d.isExpired(b.lastFence):
		return errors.New("the buffer is closed")
	}
	return nil
}

func (d *Device) checkRange(r BufferRange) error {
	if err := d.CheckBuffer(r.Buffer); err != nil {
		return err
	}
	return CheckSubrange(r.Offset, r.Size, r.Buffer.size)
}

// CheckSubrange returns an error unless size bytes at offset are a nonempty part of totalSize bytes.
func CheckSubrange(offset, size, totalSize int) error {
	switch {
	case offset < 0 || offset >= totalSize:
		return fmt.Errorf("the offset is %d, expected 0 to %d", offset, totalSize-1)
	case size <= 0 || size > totalSize-offset:
		return fmt.Errorf("the size at offset %d is %d, expected 1 to %d", offset, size, totalSize-offset)
	}
	return nil
}

func checkAlignment(name string, value, alignment int) error {
	if value%alignment != 0 {
		return fmt.Errorf("the %s is %d, expected a multiple of %d", name, value, alignment)
	}
	return nil
}

// getOrCreateView returns a texel buffer view of the buffer from its start, limited to MaxTexelCount texels.
func (b *Buffer) getOrCreateView(format vk.Format) (vk.BufferView, error) {
	for _, view := range b.texelViews {
		if view.format == format {
			return view.handle, nil
		}
	}
	d := b.device
	texelSize := formatInfos[format].TexelSize
	texelCount := min(b.size/texelSize, d.physical.Limits.MaxTexelCount)
	info := vk.BufferViewCreateInfo{Buffer: b.handle, Format: format, Range: uint64(texelCount * texelSize)}
	var handle vk.BufferView
	if err := d.checkResult(d.vk.CreateBufferView(d.handle, info.Ref(), &handle), "create a buffer view"); err != nil {
		return 0, err
	}
	b.texelViews = append(b.texelViews, texelView{format, handle})
	return handle, nil
}

func (b *Buffer) destroy() {
	d := b.device
	for _, view := range b.texelViews {
		d.vk.DestroyBufferView(d.handle, view.handle)
	}
	d.vk.DestroyBuffer(d.handle, b.handle)
	d.free(b.memory)
	b.handle = 0
}
