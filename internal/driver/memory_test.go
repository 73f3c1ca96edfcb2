package driver

import (
	"testing"

	"github.com/brume-engine/brume/internal/vk"
)

func TestAllocatorSharesAndFreesBlocks(t *testing.T) {
	d := openDevice(t)
	var buffers []*Buffer
	for range 500 {
		buffers = append(buffers, must(d.NewBuffer(1000, DeviceLocal)))
	}
	if len(d.allocator.blocks) != 1 {
		t.Errorf("got %d blocks for 500 small buffers, expected 1", len(d.allocator.blocks))
	}
	for _, buffer := range buffers {
		buffer.Close()
	}
	if err := d.ReleaseUnused(); err != nil || d.AllocatedBytes() != 0 {
		t.Errorf("got %d bytes and error %v, expected 0 and nil", d.AllocatedBytes(), err)
	}
}

func TestAllocationFailureLeavesDeviceUsable(t *testing.T) {
	d := openDevice(t)
	mockCommands(d, map[string]any{"vkAllocateMemory": func() vk.Result { return vk.ERROR_OUT_OF_DEVICE_MEMORY }})
	_, err := d.NewImage(ImageDesc{Width: 64, Height: 64, Format: vk.FORMAT_R8G8B8A8_UNORM})
	assertErrorIs(t, "NewImage", err, ErrNoMemory)
	assertErrorIs(t, "Err", d.Err(), nil)
}

func TestSelectMemoryTypeOnDiscreteGPU(t *testing.T) {
	memory := vk.PhysicalDeviceMemoryProperties{MemoryTypeCount: 5}
	memory.MemoryTypes[1].PropertyFlags = deviceLocalFlags | mappableFlags
	memory.MemoryTypes[2].PropertyFlags = deviceLocalFlags
	memory.MemoryTypes[3].PropertyFlags = mappableFlags
	memory.MemoryTypes[4].PropertyFlags = mappableFlags | vk.MEMORY_PROPERTY_HOST_CACHED_BIT
	for usage, expected := range map[MemoryUsage]uint32{DeviceLocal: 2, Upload: 3, Readback: 4} {
		if actual, _ := selectMemoryType(&memory, 0b11111, usage); actual != expected {
			t.Errorf("usage %d: got type %d, expected %d", usage, actual, expected)
		}
		if actual, _ := selectMemoryType(&memory, 0b00011, usage); actual != 1 {
			t.Errorf("usage %d with only types 0 and 1: got type %d, expected 1", usage, actual)
		}
	}
}
