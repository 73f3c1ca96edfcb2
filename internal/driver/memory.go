package driver

import (
	"cmp"
	"errors"
	"slices"
	"unsafe"

	"github.com/brume-engine/brume/internal/freelist"
	"github.com/brume-engine/brume/internal/vk"
)

// MemoryUsage selects a memory type by how the CPU accesses it.
type MemoryUsage uint8

const (
	// DeviceLocal memory is the fastest for shaders. The CPU cannot access it.
	DeviceLocal MemoryUsage = iota
	// Upload memory is written by the CPU, and is then the source of a transfer.
	Upload
	// Readback memory is the destination of a transfer, and is then read by the CPU.
	Readback
)

// The size of a new block grows with the memory in use. So a small program allocates little, and a large one stays
// far below maxMemoryAllocationCount.
const (
	minBlockSize = 1 << 20
	maxBlockSize = 64 << 20
)

// blockKey is equal for the resources that may share a block. Images and buffers never do, so that
// bufferImageGranularity does not apply.
type blockKey struct {
	memoryType uint32
	usage      MemoryUsage
	isImage    bool
}

// memoryBlock is a VkDeviceMemory from which resources are suballocated.
type memoryBlock struct {
	blockKey
	handle   vk.DeviceMemory
	size     int
	freeList freelist.List
	mapped   []byte // nil for DeviceLocal
}

// allocation is a range of bytes in a block.
type allocation struct {
	block *memoryBlock
	freelist.Range
}

type allocator struct {
	blocks     []*memoryBlock // in ascending size, so that a small resource does not keep a large block alive
	totalBytes int
}

// AllocatedBytes returns the total size of the device's memory blocks.
func (d *Device) AllocatedBytes() int { return d.allocator.totalBytes }

// AvailableBytes estimates how much more [DeviceLocal] memory can be allocated.
func (d *Device) AvailableBytes() int { return d.estimateFreeBytes(d.physical.findLargestLocalHeap()) }

func (d *Device) estimateFreeBytes(heapIndex int) int {
	if d.fatalErr != nil {
		return 0
	}
	freeBytes := int(d.physical.memory.MemoryHeaps[heapIndex].Size)
	for _, block := range d.allocator.blocks {
		if d.findHeap(block.memoryType) == heapIndex {
			freeBytes -= block.size
		}
	}
	// The budget also accounts for other processes.
	if d.physical.hasExtension(vk.EXT_MEMORY_BUDGET_EXTENSION_NAME) {
		budget := vk.PhysicalDeviceMemoryBudgetPropertiesEXT{}.Ref()
		properties := vk.PhysicalDeviceMemoryProperties2{PNext: unsafe.Pointer(budget)}
		d.vk.GetPhysicalDeviceMemoryProperties2(d.physical.handle, properties.Ref())
		freeBytes = min(freeBytes, int(budget.HeapBudget[heapIndex])-int(budget.HeapUsage[heapIndex]))
	}
	return max(freeBytes, 0)
}

func (d *Device) findHeap(memoryType uint32) int {
	return int(d.physical.memory.MemoryTypes[memoryType].HeapIndex)
}

const (
	deviceLocalFlags = vk.MEMORY_PROPERTY_DEVICE_LOCAL_BIT
	mappableFlags    = vk.MEMORY_PROPERTY_HOST_VISIBLE_BIT | vk.MEMORY_PROPERTY_HOST_COHERENT_BIT
)

// memoryPreferences lists the memory properties for each usage, best first. Vulkan guarantees a match for the last.
// The first choices avoid memory that is both device-local and host-visible, which is often a heap of only 256 MiB.
var memoryPreferences = [...][2]struct{ required, excluded vk.MemoryPropertyFlags }{
	DeviceLocal: {{deviceLocalFlags, vk.MEMORY_PROPERTY_HOST_VISIBLE_BIT}, {deviceLocalFlags, 0}},
	Upload:      {{mappableFlags, deviceLocalFlags}, {mappableFlags, 0}},
	Readback:    {{mappableFlags | vk.MEMORY_PROPERTY_HOST_CACHED_BIT, 0}, {mappableFlags, 0}},
}

// selectMemoryType returns the index of the best memory type for usage whose bit is set in typeMask.
func selectMemoryType(memory *vk.PhysicalDeviceMemoryProperties, typeMask uint32, usage MemoryUsage) (uint32, bool) {
	for _, preference := range memoryPreferences[usage] {
		for i, memoryType := range memory.MemoryTypes[:memory.MemoryTypeCount] {
			relevantFlags := memoryType.PropertyFlags & (preference.required | preference.excluded)
			if typeMask>>i&1 != 0 && relevantFlags == preference.required {
				return uint32(i), true
			}
		}
	}
	return 0, false
}

func (d *Device) allocate(requirements vk.MemoryRequirements, usage MemoryUsage, isImage bool) (allocation, error) {
	if err := d.injectFault(); err != nil {
		return allocation{}, err
	}
	memoryType, ok := selectMemoryType(&d.physical.memory, requirements.MemoryTypeBits, usage)
	if !ok {
		return allocation{}, errors.New("the Vulkan driver has no suitable memory type: update it")
	}
	key := blockKey{memoryType, usage, isImage}
	size := int(requirements.Size)
	for _, block := range d.allocator.blocks {
		if block.blockKey != key {
			continue
		}
		if allocated, ok := block.freeList.Allocate(size, int(requirements.Alignment)); ok {
			return allocation{block, allocated}, nil
		}
	}

	freeBytes := d.estimateFreeBytes(d.findHeap(memoryType))
	if size > freeBytes {
		return allocation{}, d.config.NewMemoryError(size, freeBytes)
	}
	blockSize := min(max(d.allocator.totalBytes/32, minBlockSize), maxBlockSize, freeBytes)
	if size > blockSize/2 {
		blockSize = size // a dedicated block
	}
	block, err := d.addBlock(key, blockSize)
	if errors.Is(err, ErrNoMemory) {
		return allocation{}, d.config.NewMemoryError(size, freeBytes)
	}
	if err != nil {
		return allocation{}, err
	}
	allocated, _ := block.freeList.Allocate(size, 1)
	return allocation{block, allocated}, nil
}

func (d *Device) addBlock(key blockKey, size int) (*memoryBlock, error) {
	block := &memoryBlock{blockKey: key, size: size, freeList: freelist.New(size)}
	info := vk.MemoryAllocateInfo{AllocationSize: uint64(size), MemoryTypeIndex: key.memoryType}
	if err := d.checkResult(d.vk.AllocateMemory(d.handle, info.Ref(), &block.handle), "allocate memory"); err != nil {
		return nil, err
	}
	if key.usage != DeviceLocal {
		var address unsafe.Pointer
		result := d.vk.MapMemory(d.handle, block.handle, 0, vk.WHOLE_SIZE, 0, &address)
		if err := d.checkResult(result, "map memory"); err != nil {
			d.vk.FreeMemory(d.handle, block.handle)
			return nil, err
		}
		block.mapped = unsafe.Slice((*byte)(address), size)
	}
	index, _ := slices.BinarySearchFunc(d.allocator.blocks, size, func(other *memoryBlock, size int) int {
		return cmp.Compare(other.size, size)
	})
	d.allocator.blocks = slices.Insert(d.allocator.blocks, index, block)
	d.allocator.totalBytes += size
	return block, nil
}

// free frees a, which may be the zero value, and also its block if that is then empty.
func (d *Device) free(a allocation) {
	if a.block == nil {
		return
	}
	a.block.freeList.Free(a.Range)
	if a.block.freeList.AllocatedSize() > 0 {
		return
	}
	d.vk.FreeMemory(d.handle, a.block.handle)
	d.allocator.blocks = slices.DeleteFunc(d.allocator.blocks, func(b *memoryBlock) bool { return b == a.block })
	d.allocator.totalBytes -= a.block.size
}
