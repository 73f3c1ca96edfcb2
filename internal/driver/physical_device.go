package driver

import (
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/brume-engine/brume/internal/vk"
)

// MinTexelCount is the one requirement above Vulkan's guaranteed limits, which allow 65,536 elements in a texel
// buffer. Tile layers, sparse grids and LUTs need millions, and desktop drivers support that.
const MinTexelCount = 1 << 25

const requiredQueueFlags = vk.QUEUE_GRAPHICS_BIT | vk.QUEUE_COMPUTE_BIT

// Limits converts to gpu.Limits, which documents the fields.
type Limits struct {
	MaxBindingBytes int
	MaxTexelCount   int
	MaxImageSize    int
	MaxWorkgroups   int
	Atomics64       bool
	BlendFloat32    bool
}

// PhysicalDevice is a VkPhysicalDevice with its properties.
type PhysicalDevice struct {
	Index          int // in the instance's list
	Name           string
	Type           vk.PhysicalDeviceType
	DriverName     string // with its version
	VulkanVersion  string
	MemoryBytes    int // the size of the largest device-local heap
	Limits         Limits
	UnusableReason string // empty if the device is usable
	HasOldDriver   bool   // the device is unusable because it lacks a Vulkan version or extension

	handle      vk.PhysicalDevice
	extensions  []string
	memory      vk.PhysicalDeviceMemoryProperties
	queueFamily uint32

	maxStorageBuffers, maxStorageImages            int // per shader stage
	uniformOffsetAlignment, storageOffsetAlignment int // in bytes

	timestampBits   uint32  // the valid bits of a timestamp; 0 if timestamps are not supported
	timestampPeriod float32 // nanoseconds per tick
}

// ListPhysicalDevices returns all devices, usable or not. If the instance has a window, a device is usable only if it
// can present to it.
func (in *Instance) ListPhysicalDevices() ([]PhysicalDevice, error) {
	handles, result := vk.Enumerate(func(count *uint32, items *vk.PhysicalDevice) vk.Result {
		return in.vk.EnumeratePhysicalDevices(in.handle, count, items)
	})
	// The loader returns this when drivers are installed but none finds its hardware.
	if result == vk.ERROR_INITIALIZATION_FAILED {
		return nil, ErrNoDriver
	}
	if err := checkResult(result, "list devices"); err != nil {
		return nil, err
	}
	devices := make([]PhysicalDevice, len(handles))
	for i, handle := range handles {
		device, err := in.queryPhysicalDevice(handle)
		if err != nil {
			return nil, err
		}
		device.Index = i
		if device.UnusableReason == "" {
			device.UnusableReason = in.selectQueueFamily(&device)
		}
		devices[i] = device
	}
	return devices, nil
}

func (in *Instance) queryPhysicalDevice(handle vk.PhysicalDevice) (PhysicalDevice, error) {
	extensions, err := listExtensions(func(count *uint32, items *vk.ExtensionProperties) vk.Result {
		return in.vk.EnumerateDeviceExtensionProperties(handle, nil, count, items)
	})
	if err != nil {
		return PhysicalDevice{}, err
	}
	var properties vk.PhysicalDeviceProperties
	in.vk.GetPhysicalDeviceProperties(handle, &properties)
	version := properties.ApiVersion
	p := PhysicalDevice{
		Name:            vk.GoString(properties.DeviceName[:]),
		Type:            properties.DeviceType,
		VulkanVersion:   fmt.Sprintf("%d.%d.%d", version>>22, version>>12&0x3ff, version&0xfff),
		handle:          handle,
		extensions:      extensions,
		timestampPeriod: properties.Limits.TimestampPeriod,
	}
	in.vk.GetPhysicalDeviceMemoryProperties(handle, &p.memory)
	p.MemoryBytes = int(p.memory.MemoryHeaps[p.findLargestLocalHeap()].Size)

	switch {
	case version < APIVersion:
		p.HasOldDriver = true
		p.UnusableReason = "it supports only Vulkan " + p.VulkanVersion
	case !p.hasExtension(RequiredExtension):
		p.HasOldDriver = true
		p.UnusableReason = "it lacks " + RequiredExtension
	default:
		in.queryLimits(&p)
		if p.Limits.MaxTexelCount < MinTexelCount {
			p.UnusableReason = fmt.Sprintf("maxTexelBufferElements is %d, expected at least %d",
				p.Limits.MaxTexelCount, MinTexelCount)
		}
	}
	return p, nil
}

// queryLimits sets the properties of p that need Vulkan 1.2 to query.
func (in *Instance) queryLimits(p *PhysicalDevice) {
	properties11 := vk.PhysicalDeviceVulkan11Properties{}.Ref()
	properties12 := vk.PhysicalDeviceVulkan12Properties{PNext: unsafe.Pointer(properties11)}.Ref()
	properties := vk.PhysicalDeviceProperties2{PNext: unsafe.Pointer(properties12)}.Ref()
	in.vk.GetPhysicalDeviceProperties2(p.handle, properties)

	features12 := vk.PhysicalDeviceVulkan12Features{}.Ref()
	features := vk.PhysicalDeviceFeatures2{PNext: unsafe.Pointer(features12)}.Ref()
	in.vk.GetPhysicalDeviceFeatures2(p.handle, features)

	const blendAndFilter = vk.FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT |
		vk.FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT
	var float32Properties vk.FormatProperties
	in.vk.GetPhysicalDeviceFormatProperties(p.handle, vk.FORMAT_R32G32B32A32_SFLOAT, &float32Properties)

	driverName := vk.GoString(properties12.DriverName[:])
	driverVersion := vk.GoString(properties12.DriverInfo[:])
	p.DriverName = strings.TrimSpace(driverName + " " + driverVersion)

	limits := &properties.Properties.Limits
	p.maxStorageBuffers = int(limits.MaxPerStageDescriptorStorageBuffers)
	p.maxStorageImages = int(limits.MaxPerStageDescriptorStorageImages)
	p.uniformOffsetAlignment = int(limits.MinUniformBufferOffsetAlignment)
	p.storageOffsetAlignment = int(limits.MinStorageBufferOffsetAlignment)
	p.Limits = Limits{
		MaxBindingBytes: int(min(uint64(limits.MaxStorageBufferRange), properties11.MaxMemoryAllocationSize)),
		MaxTexelCount:   int(limits.MaxTexelBufferElements),
		MaxImageSize:    int(min(limits.MaxImageDimension2D, limits.MaxFramebufferWidth, limits.MaxFramebufferHeight)),
		MaxWorkgroups:   int(min(limits.MaxComputeWorkGroupCount[0], limits.MaxComputeWorkGroupCount[1])),
		Atomics64:       features.Features.ShaderInt64 == vk.TRUE && features12.ShaderBufferInt64Atomics == vk.TRUE,
		BlendFloat32:    float32Properties.OptimalTilingFeatures&blendAndFilter == blendAndFilter,
	}
}

func (in *Instance) listQueueFamilies(p *PhysicalDevice) []vk.QueueFamilyProperties {
	families, _ := vk.Enumerate(func(count *uint32, items *vk.QueueFamilyProperties) vk.Result {
		in.vk.GetPhysicalDeviceQueueFamilyProperties(p.handle, count, items)
		return vk.SUCCESS
	})
	return families
}

// selectQueueFamily selects the family of the single queue that does all of Brume's work.
// It returns "" on success.
func (in *Instance) selectQueueFamily(p *PhysicalDevice) (unusableReason string) {
	unusableReason = "it has no queue family with both graphics and compute"
	for i, family := range in.listQueueFamilies(p) {
		if family.QueueFlags&requiredQueueFlags != requiredQueueFlags {
			continue
		}
		if in.surface == 0 || in.canPresent(p, uint32(i)) {
			p.queueFamily = uint32(i)
			p.timestampBits = family.TimestampValidBits
			return ""
		}
		unusableReason = "it cannot present to this window"
	}
	return unusableReason
}

func (in *Instance) canPresent(p *PhysicalDevice, queueFamily uint32) bool {
	isSupported := uint32(vk.FALSE)
	if p.hasExtension(vk.KHR_SWAPCHAIN_EXTENSION_NAME) {
		in.vk.GetPhysicalDeviceSurfaceSupportKHR(p.handle, queueFamily, in.surface, &isSupported)
	}
	return isSupported == vk.TRUE
}

func (p *PhysicalDevice) hasExtension(name string) bool { return slices.Contains(p.extensions, name) }

// findLargestLocalHeap returns the index of the largest device-local memory heap.
func (p *PhysicalDevice) findLargestLocalHeap() (heapIndex int) {
	var maxSize uint64
	for i, heap := range p.memory.MemoryHeaps[:p.memory.MemoryHeapCount] {
		if heap.Flags&vk.MEMORY_HEAP_DEVICE_LOCAL_BIT != 0 && heap.Size > maxSize {
			heapIndex = i
			maxSize = heap.Size
		}
	}
	return heapIndex
}
