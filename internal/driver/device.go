package driver

import (
	"cmp"
	"errors"
	"fmt"
	"unsafe"

	"github.com/brume-engine/brume/internal/vk"
)

// RequiredExtension is the one device extension that is always required.
const RequiredExtension = vk.KHR_PUSH_DESCRIPTOR_EXTENSION_NAME

// Config holds the functions that a [Device] calls.
type Config struct {
	// NewMemoryError returns the error for a failed allocation, which must wrap [ErrNoMemory].
	NewMemoryError func(neededBytes, availableBytes int) error
	// InjectFault may be nil. See gpu.Options.
	InjectFault func() error
}

// Device is a VkDevice with one queue.
type Device struct {
	vk       *vk.Table
	instance *Instance
	physical PhysicalDevice
	handle   vk.Device
	config   Config
	fatalErr error // wraps ErrDeviceLost or ErrClosed

	queue     queue
	allocator allocator
	swapchain *Swapchain

	openResources map[resource]struct{}
	samplers      map[samplerKey]vk.Sampler
	programs      map[*ProgramSource]*Program
	pipelines     map[pipelineKey]vk.Pipeline
}

func newDevice(instance *Instance, physical PhysicalDevice, config Config) *Device {
	return &Device{
		vk:            instance.vk,
		instance:      instance,
		physical:      physical,
		config:        config,
		openResources: map[resource]struct{}{},
		samplers:      map[samplerKey]vk.Sampler{},
		programs:      map[*ProgramSource]*Program{},
		pipelines:     map[pipelineKey]vk.Pipeline{},
	}
}

// NewDevice opens physical, whose Limits the caller may have lowered. On success, the device owns instance.
func NewDevice(instance *Instance, physical PhysicalDevice, config Config) (*Device, error) {
	d := newDevice(instance, physical, config)
	if err := d.createHandle(); err != nil {
		return nil, err
	}
	d.vk.GetDeviceQueue(d.handle, physical.queueFamily, 0, &d.queue.handle)
	if err := d.createTimeline(); err != nil {
		d.vk.DestroyDevice(d.handle)
		return nil, err
	}
	if instance.window != nil {
		d.swapchain = &Swapchain{device: d, window: instance.window, vsync: true, needsRebuild: true}
	}
	return d, nil
}

// createHandle creates the VkDevice. gpu.Needs must list the same features.
func (d *Device) createHandle() error {
	extensions := []string{RequiredExtension}
	if d.instance.window != nil {
		extensions = append(extensions, vk.KHR_SWAPCHAIN_EXTENSION_NAME)
	}
	// The specification requires this extension to be enabled wherever it is supported.
	if d.physical.hasExtension(vk.KHR_PORTABILITY_SUBSET_EXTENSION_NAME) {
		extensions = append(extensions, vk.KHR_PORTABILITY_SUBSET_EXTENSION_NAME)
	}
	atomics64 := uint32(vk.FALSE)
	if d.physical.Limits.Atomics64 {
		atomics64 = vk.TRUE
	}
	features13 := vk.PhysicalDeviceVulkan13Features{
		DynamicRendering: vk.TRUE,
		Synchronization2: vk.TRUE,
		Maintenance4:     vk.TRUE,
	}
	features12 := vk.PhysicalDeviceVulkan12Features{
		PNext:                    unsafe.Pointer(features13.Ref()),
		TimelineSemaphore:        vk.TRUE,
		ShaderBufferInt64Atomics: atomics64,
	}
	queueInfo := vk.DeviceQueueCreateInfo{
		QueueFamilyIndex: d.physical.queueFamily,
		QueueCount:       1,
		PQueuePriorities: new(float32(1)),
	}
	info := vk.DeviceCreateInfo{
		PNext:                   unsafe.Pointer(features12.Ref()),
		PEnabledFeatures:        &vk.PhysicalDeviceFeatures{ShaderInt64: atomics64},
		QueueCreateInfoCount:    1,
		PQueueCreateInfos:       queueInfo.Ref(),
		EnabledExtensionCount:   uint32(len(extensions)),
		PpEnabledExtensionNames: vk.CStrings(extensions),
	}
	result := d.vk.CreateDevice(d.physical.handle, info.Ref(), &d.handle)
	if err := checkResult(result, "open "+d.physical.Name); err != nil {
		return err
	}
	d.vk.LoadDevice(d.instance.handle, d.handle)
	return nil
}

// Handles converts to gpu.Host, which documents the fields.
type Handles struct {
	GetInstanceProcAddr              uintptr
	Instance, PhysicalDevice, Device uintptr
	Queue                            uintptr
	QueueFamily                      uint32
	Atomics64                        bool
}

// ImportDevice wraps a device that the host application owns.
func ImportDevice(host Handles, config Config) (*Device, error) {
	instance, err := importInstance(host)
	if err != nil {
		return nil, err
	}
	physical, err := instance.queryPhysicalDevice(vk.PhysicalDevice(host.PhysicalDevice))
	if err != nil {
		return nil, err
	}
	families := instance.listQueueFamilies(&physical)
	if int(host.QueueFamily) >= len(families) {
		return nil, fmt.Errorf("QueueFamily is %d, expected 0 to %d", host.QueueFamily, len(families)-1)
	}
	family := families[host.QueueFamily]
	if family.QueueFlags&requiredQueueFlags != requiredQueueFlags {
		return nil, fmt.Errorf("QueueFamily is %d, expected a family with both graphics and compute", host.QueueFamily)
	}
	physical.queueFamily = host.QueueFamily
	physical.timestampBits = family.TimestampValidBits
	physical.Limits.Atomics64 = physical.Limits.Atomics64 && host.Atomics64

	d := newDevice(instance, physical, config)
	d.handle = vk.Device(host.Device)
	d.queue.handle = vk.Queue(host.Queue)
	if err := d.createTimeline(); err != nil {
		return nil, err
	}
	return d, nil
}

// importInstance wraps the host's instance, and loads the commands of that instance and of the host's device.
func importInstance(host Handles) (_ *Instance, err error) {
	if host.GetInstanceProcAddr == 0 {
		host.GetInstanceProcAddr, err = findLoader()
		if err != nil {
			return nil, err
		}
	}
	in := &Instance{vk: vk.NewTable(host.GetInstanceProcAddr), handle: vk.Instance(host.Instance), isImported: true}
	in.vk.LoadInstance(in.handle)
	in.vk.LoadDevice(in.handle, vk.Device(host.Device))
	for _, command := range []string{"vkCmdPushDescriptorSetKHR", "vkCmdBeginRendering"} {
		if !in.vk.HasCommand(command) {
			return nil, fmt.Errorf("Device lacks %s: create it with the requirements that gpu.Needs returns", command)
		}
	}
	return in, nil
}

// Handles returns the device's Vulkan handles.
func (d *Device) Handles() Handles {
	return Handles{
		Instance:       uintptr(d.instance.handle),
		PhysicalDevice: uintptr(d.physical.handle),
		Device:         uintptr(d.handle),
		Queue:          uintptr(d.queue.handle),
		QueueFamily:    d.physical.queueFamily,
		Atomics64:      d.physical.Limits.Atomics64,
	}
}

// Physical returns the device's properties, which the caller must not modify.
func (d *Device) Physical() *PhysicalDevice { return &d.physical }

// Swapchain returns the swapchain of the instance's window, or nil if it has no window.
func (d *Device) Swapchain() *Swapchain { return d.swapchain }

// Err returns an error if the device is lost or closed, or if the validation layer has reported a message.
func (d *Device) Err() error { return cmp.Or(d.fatalErr, d.instance.log.err()) }

// checkResult is the function [checkResult], and also records the loss of the device.
func (d *Device) checkResult(result vk.Result, operation string) error {
	err := checkResult(result, operation)
	if result == vk.ERROR_DEVICE_LOST {
		d.fatalErr = err
	}
	return err
}

// injectFault returns the error of [Config.InjectFault], if any, as if the Vulkan driver had reported it.
func (d *Device) injectFault() error {
	if d.config.InjectFault == nil {
		return nil
	}
	err := d.config.InjectFault()
	if errors.Is(err, ErrDeviceLost) {
		d.fatalErr = err
	}
	return err
}

// Close waits for the GPU, then destroys all of the device's objects and, unless they are imported, the device and
// its instance. It returns the validation layer's messages, if any. A second call does nothing.
func (d *Device) Close() error {
	if errors.Is(d.fatalErr, ErrClosed) {
		return nil
	}
	d.waitIdle()
	if d.swapchain != nil {
		d.swapchain.destroy()
	}
	for r := range d.openResources {
		r.destroy()
	}
	clear(d.openResources)
	for _, sampler := range d.samplers {
		d.vk.DestroySampler(d.handle, sampler)
	}
	d.destroyPipelines()
	d.destroyQueue()
	if !d.instance.isImported {
		d.vk.DestroyDevice(d.handle)
	}
	d.fatalErr = ErrClosed
	return d.instance.Close()
}
