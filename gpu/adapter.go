package gpu

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/brume-engine/brume/internal/driver"
	"github.com/brume-engine/brume/internal/vk"
)

// AdapterKind is the type of a physical device.
type AdapterKind int

// The adapter kinds, in order of preference.
const (
	Discrete AdapterKind = iota
	Integrated
	Virtual
	Software
)

func (k AdapterKind) String() string {
	return [...]string{"discrete", "integrated", "virtual", "software"}[k]
}

// Adapter describes a physical device.
type Adapter struct {
	Index          int // in the result of [ListAdapters]
	Name           string
	Kind           AdapterKind
	Driver         string // the driver's name and version
	VulkanVersion  string // such as "1.3.230"
	MemoryBytes    int    // the size of the largest device-local heap
	Limits         Limits
	UnusableReason string // empty if Brume can use the adapter

	hasOldDriver bool
}

// Limits holds the limits and the optional features that differ between devices.
type Limits struct {
	MaxBindingBytes int  // the size of a storage buffer binding
	MaxTexelCount   int  // the number of elements in a texel buffer binding
	MaxImageSize    int  // the width and the height of an image
	MaxWorkgroups   int  // the number of workgroups along one axis of a dispatch
	Atomics64       bool // 64-bit integer atomics on buffers
	BlendFloat32    bool // blending and linear filtering of [RGBA32F]
}

// lowerToMinimum sets the lowest limits that a usable device can have. It does not change the format support.
func (l *Limits) lowerToMinimum() {
	l.MaxBindingBytes = 1 << 27
	l.MaxTexelCount = driver.MinTexelCount
	l.MaxImageSize = 4096
	l.MaxWorkgroups = 65535
	l.Atomics64 = false
}

// ListAdapters returns the system's physical devices, usable or not.
func ListAdapters() ([]Adapter, error) {
	instance, err := driver.NewInstance(nil, false)
	if err != nil {
		return nil, err
	}
	physicalDevices, err := instance.ListPhysicalDevices()
	if err := errors.Join(err, instance.Close()); err != nil {
		return nil, err
	}
	return toAdapters(physicalDevices), nil
}

// ChooseAdapter returns the adapter that [Open] would use: the usable adapter of the best kind among those that match
// selector. selector is an index, or a case-insensitive substring of a name. If it is empty, the environment variable
// BRUME_DEVICE is the selector. If that is empty too, all adapters match.
func ChooseAdapter(adapters []Adapter, selector string) (Adapter, error) {
	if len(adapters) == 0 {
		return Adapter{}, ErrNoDriver
	}
	selector = strings.TrimSpace(cmp.Or(selector, os.Getenv("BRUME_DEVICE")))
	candidates := slices.DeleteFunc(slices.Clone(adapters), func(a Adapter) bool { return !a.matches(selector) })
	if len(candidates) == 0 {
		return Adapter{}, fmt.Errorf("no device matches %q; set BRUME_DEVICE to an index or a name from:%s",
			selector, formatAdapters(adapters))
	}
	slices.SortStableFunc(candidates, func(a, b Adapter) int { return cmp.Compare(a.Kind, b.Kind) })
	for _, candidate := range candidates {
		if candidate.UnusableReason == "" {
			return candidate, nil
		}
	}
	if candidates[0].hasOldDriver {
		return Adapter{}, fmt.Errorf("%w%s", ErrOldDriver, formatAdapters(candidates))
	}
	return Adapter{}, fmt.Errorf("no device is usable; try another with BRUME_DEVICE, or another driver:%s",
		formatAdapters(candidates))
}

func (a *Adapter) matches(selector string) bool {
	if index, err := strconv.Atoi(selector); err == nil {
		return a.Index == index
	}
	return strings.Contains(strings.ToLower(a.Name), strings.ToLower(selector))
}

// formatAdapters lists adapters for an error message, each on a new line.
func formatAdapters(adapters []Adapter) string {
	var text strings.Builder
	for _, a := range adapters {
		fmt.Fprintf(&text, "\n  %d: %s", a.Index, a.Name)
		if a.UnusableReason != "" {
			text.WriteString(": " + a.UnusableReason)
		}
	}
	return text.String()
}

func toAdapters(physicalDevices []driver.PhysicalDevice) []Adapter {
	adapters := make([]Adapter, len(physicalDevices))
	for i := range physicalDevices {
		adapters[i] = toAdapter(&physicalDevices[i])
	}
	return adapters
}

func toAdapter(p *driver.PhysicalDevice) Adapter {
	return Adapter{
		Index:          p.Index,
		Name:           p.Name,
		Kind:           toAdapterKind(p.Type),
		Driver:         p.DriverName,
		VulkanVersion:  p.VulkanVersion,
		MemoryBytes:    p.MemoryBytes,
		Limits:         Limits(p.Limits),
		UnusableReason: p.UnusableReason,
		hasOldDriver:   p.HasOldDriver,
	}
}

func toAdapterKind(deviceType vk.PhysicalDeviceType) AdapterKind {
	switch deviceType {
	case vk.PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
		return Discrete
	case vk.PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
		return Integrated
	case vk.PHYSICAL_DEVICE_TYPE_CPU:
		return Software
	default:
		return Virtual
	}
}
