package gpu

import (
	"errors"
	"fmt"

	"github.com/brume-engine/brume/internal/driver"
)

// Errors to test for with [errors.Is]. Their messages say how to recover.
var (
	// ErrNoLoader means that the Vulkan loader library is not installed.
	ErrNoLoader = driver.ErrNoLoader
	// ErrNoDriver means that the loader found no physical device.
	ErrNoDriver = driver.ErrNoDriver
	// ErrOldDriver means that the selected devices lack the required Vulkan version or extension.
	ErrOldDriver = errors.New("no driver supports Vulkan 1.3 with push descriptors: update your GPU's driver, " +
		"or install Mesa's lavapipe 22.3 or later (Debian, Ubuntu: mesa-vulkan-drivers)")
	// ErrNoMemory means that an allocation failed. See [MemoryError].
	ErrNoMemory = driver.ErrNoMemory
	// ErrDeviceLost is VK_ERROR_DEVICE_LOST. The device can only be closed.
	ErrDeviceLost = driver.ErrDeviceLost
	// ErrValidation means that the validation layer reported a message. See [Options.Validate].
	ErrValidation = driver.ErrValidation
	// ErrClosed means that the device was used after [Device.Close].
	ErrClosed = driver.ErrClosed
)

// MemoryError is an [ErrNoMemory] with the requested and the available size, in bytes.
type MemoryError struct{ Needed, Available int }

func newMemoryError(neededBytes, availableBytes int) error {
	return &MemoryError{Needed: neededBytes, Available: availableBytes}
}

func (e *MemoryError) Error() string {
	return fmt.Sprintf("%d bytes are needed and %d bytes are available: %v", e.Needed, e.Available, ErrNoMemory)
}

// Unwrap returns [ErrNoMemory].
func (e *MemoryError) Unwrap() error { return ErrNoMemory }
