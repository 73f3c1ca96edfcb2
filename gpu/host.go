package gpu

import (
	"errors"
	"fmt"

	"github.com/brume-engine/brume/internal/driver"
	"github.com/brume-engine/brume/internal/vk"
)

// Requirements lists what a host application must enable on a device for [Adopt]. The names are those of the Vulkan
// specification.
type Requirements struct {
	APIVersion uint32 // for VkApplicationInfo
	Extensions []string
	Features   []string
	// Optional lists the features that make Brume faster. See [Host.Atomics64].
	Optional []string
}

// Needs returns the device requirements.
func Needs() Requirements {
	return Requirements{
		APIVersion: driver.APIVersion,
		Extensions: []string{driver.RequiredExtension},
		Features:   []string{"dynamicRendering", "synchronization2", "maintenance4", "timelineSemaphore"},
		Optional:   []string{"shaderInt64", "shaderBufferInt64Atomics"},
	}
}

// Host holds the Vulkan handles of a host application: a program that has its own renderer.
type Host struct {
	// GetInstanceProcAddr is the address of vkGetInstanceProcAddr, or 0 to use the system's loader.
	GetInstanceProcAddr              uintptr
	Instance, PhysicalDevice, Device uintptr
	// Queue must support graphics and compute. The host must not use it during a call into Brume.
	Queue       uintptr
	QueueFamily uint32
	// Atomics64 is true if the host has enabled both features in [Requirements.Optional].
	Atomics64 bool
}

// Adopt imports a host application's device, which must outlive the result. Closing the result destroys only the
// objects that Brume created.
func Adopt(host Host) (*Device, error) {
	for _, handle := range []struct {
		name  string
		value uintptr
	}{
		{"Instance", host.Instance},
		{"PhysicalDevice", host.PhysicalDevice},
		{"Device", host.Device},
		{"Queue", host.Queue},
	} {
		if handle.value == 0 {
			return nil, fmt.Errorf("gpu.Adopt: %s is 0, expected a Vk%[1]s", handle.name)
		}
	}
	device, err := driver.ImportDevice(driver.Handles(host), driver.Config{NewMemoryError: newMemoryError})
	if err != nil {
		return nil, fmt.Errorf("gpu.Adopt: %w", err)
	}
	return (*Device)(device), nil
}

// Host returns the device's handles, for Vulkan code that shares the device.
func (d *Device) Host() Host { return Host(d.driver().Handles()) }

// Layout is an image layout. Its value is the VkImageLayout.
type Layout int32

// The layouts that a [HostImage] can have.
const (
	Undefined           = Layout(vk.IMAGE_LAYOUT_UNDEFINED)
	General             = Layout(vk.IMAGE_LAYOUT_GENERAL)
	ShaderReadOnly      = Layout(vk.IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL)
	ColorAttachment     = Layout(vk.IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL)
	TransferSource      = Layout(vk.IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL)
	TransferDestination = Layout(vk.IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL)
	PresentSource       = Layout(vk.IMAGE_LAYOUT_PRESENT_SRC_KHR)
)

func (l Layout) isValid() bool { return driver.LayoutName(vk.ImageLayout(l)) != "" }

// HostImage describes a host application's VkImage. It must have COLOR_ATTACHMENT usage, and also TRANSFER_SRC if its
// pixels are to be read back.
//
// The host needs no barrier of its own: each submission that uses the image waits for all earlier work on the queue,
// and later work waits for that submission.
type HostImage struct {
	Handle        uintptr
	Width, Height int
	Format        Format
	// Before is the image's layout at the start of each submission, and After its layout at the end.
	// If Before is Undefined, the contents are discarded. After must not be Undefined.
	Before, After Layout
}

// AdoptImage imports a host application's image as a render target. Closing the result does not destroy the VkImage.
func (d *Device) AdoptImage(host HostImage) (*Image, error) {
	if err := host.check(); err != nil {
		return nil, fmt.Errorf("Device.AdoptImage: %w", err)
	}
	desc := ImageSpec{Width: host.Width, Height: host.Height, Format: host.Format}.toDesc()
	initialLayout, finalLayout := vk.ImageLayout(host.Before), vk.ImageLayout(host.After)
	imported, err := d.driver().ImportImage(vk.Image(host.Handle), desc, initialLayout, finalLayout)
	if err != nil {
		return nil, fmt.Errorf("Device.AdoptImage: %w", err)
	}
	return (*Image)(imported), nil
}

func (h HostImage) check() error {
	switch {
	case h.Handle == 0:
		return errors.New("Handle is 0, expected a VkImage")
	case !h.Before.isValid():
		return fmt.Errorf("Before is %d, expected a gpu.Layout constant", h.Before)
	case !h.After.isValid() || h.After == Undefined:
		return fmt.Errorf("After is %d, expected a gpu.Layout constant other than Undefined", h.After)
	}
	return nil
}

// Handle returns the VkImage, for Vulkan code that shares the device.
func (i *Image) Handle() uintptr { return uintptr((*driver.Image)(i).Handle()) }
