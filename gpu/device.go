package gpu

import (
	"errors"
	"image"
	"os"
	"time"

	"github.com/brume-engine/brume/internal/driver"
)

// Options configures [Open]. The zero value opens the best device, without a window.
type Options struct {
	// Adapter is a selector for [ChooseAdapter].
	Adapter string
	// Validate enables the validation layer with synchronization checks, as BRUME_VALIDATE=1 does.
	// Any message from the layer becomes the result of [Device.Err].
	Validate bool
	// Surface, if not nil, is a window. An engine on the device presents its frames to it.
	Surface Surface
	// RestrictLimits, if not nil, may lower the device's limits, to test against a less capable GPU.
	// BRUME_LIMITS=least first lowers them to the minimum that Brume supports.
	RestrictLimits func(*Limits)
	// InjectFault, if not nil, is called before each memory allocation and each submission. An error that it returns,
	// such as [ErrNoMemory] or [ErrDeviceLost], is handled as a failure of the Vulkan driver.
	InjectFault func() error
}

// Surface is a window that a device can present to.
type Surface interface {
	// InstanceExtensions returns the instance extensions that the window system requires.
	InstanceExtensions() []string
	// CreateSurface creates a VkSurfaceKHR on a VkInstance. The device destroys it.
	CreateSurface(instance uintptr) (uintptr, error)
	// FramebufferSize returns the window's size in pixels, which is zero while it is minimized.
	FramebufferSize() image.Point
}

// FenceValue identifies a submission: it is the value that the submission signals on the device's timeline semaphore.
// Values count up from 1, and 0 is always complete.
type FenceValue uint64

// PassTime is the total GPU time of the passes of one name in a submission.
type PassTime struct {
	Name string
	Time time.Duration
}

// Device is a logical device with one queue. Create one with [Open] or [Adopt].
type Device driver.Device

func (d *Device) driver() *driver.Device { return (*driver.Device)(d) }

// Open chooses an adapter, and creates a device on it.
func Open(options Options) (*Device, error) {
	instance, err := driver.NewInstance(options.Surface, options.Validate || os.Getenv("BRUME_VALIDATE") == "1")
	if err != nil {
		return nil, err
	}
	device, err := createDevice(instance, options)
	if err != nil {
		return nil, errors.Join(err, instance.Close())
	}
	return (*Device)(device), nil
}

func createDevice(instance *driver.Instance, options Options) (*driver.Device, error) {
	physicalDevices, err := instance.ListPhysicalDevices()
	if err != nil {
		return nil, err
	}
	adapter, err := ChooseAdapter(toAdapters(physicalDevices), options.Adapter)
	if err != nil {
		return nil, err
	}
	if os.Getenv("BRUME_LIMITS") == "least" {
		adapter.Limits.lowerToMinimum()
	}
	if options.RestrictLimits != nil {
		options.RestrictLimits(&adapter.Limits)
	}
	physical := physicalDevices[adapter.Index]
	physical.Limits = driver.Limits(adapter.Limits)
	config := driver.Config{NewMemoryError: newMemoryError, InjectFault: options.InjectFault}
	return driver.NewDevice(instance, physical, config)
}

// Adapter describes the device's physical device.
func (d *Device) Adapter() Adapter { return toAdapter(d.driver().Physical()) }

// Limits returns the device's limits.
func (d *Device) Limits() Limits { return Limits(d.driver().Physical().Limits) }

// AllocatedBytes returns the amount of memory that the device has allocated from the Vulkan driver.
func (d *Device) AllocatedBytes() int { return d.driver().AllocatedBytes() }

// AvailableBytes estimates how much more memory can be allocated for buffers and images.
func (d *Device) AvailableBytes() int { return d.driver().AvailableBytes() }

// LastFence returns the fence value of the latest submission.
func (d *Device) LastFence() FenceValue { return FenceValue(d.driver().LastFence()) }

// Wait blocks until the submissions up to fence have completed. Their readbacks and pass times are then available,
// and the closed resources that they used are destroyed.
func (d *Device) Wait(fence FenceValue) error { return d.driver().Wait(uint64(fence)) }

// ReleaseUnused waits for all submissions, then frees the staging memory and all closed resources.
// No later submission may use a resource that is already closed.
func (d *Device) ReleaseUnused() error { return d.driver().ReleaseUnused() }

// Err returns nil while the device is usable, and otherwise [ErrDeviceLost], [ErrClosed] or [ErrValidation].
func (d *Device) Err() error { return d.driver().Err() }

// Close waits for the GPU, then destroys the device and all of its resources. It returns an [ErrValidation] if the
// validation layer has reported a message. A second call does nothing.
func (d *Device) Close() error { return d.driver().Close() }
