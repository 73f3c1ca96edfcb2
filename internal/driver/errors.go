package driver

import (
	"errors"
	"fmt"

	"github.com/brume-engine/brume/internal/vk"
)

// The sentinel errors, which package gpu documents.
var (
	ErrNoLoader = errors.New("the Vulkan loader was not found: install your GPU's driver " +
		"(Debian, Ubuntu: libvulkan1; macOS: vulkan-loader and molten-vk)")
	ErrNoDriver = errors.New("no Vulkan driver was found: install your GPU's driver, " +
		"or Mesa's lavapipe to run without a GPU (Debian, Ubuntu: mesa-vulkan-drivers)")
	ErrNoMemory   = errors.New("out of GPU memory: use smaller pools, images or windows, or close other programs")
	ErrDeviceLost = errors.New("the GPU was reset or removed: close the engine and open a new one; " +
		"if it happens again, reduce the work per frame or update the GPU's driver")
	ErrValidation = errors.New("the Vulkan validation layer reported an error")
	ErrClosed     = errors.New("the device is closed")
)

// checkResult returns nil if result is a success code, and otherwise an error of the form "cannot operation: cause".
func checkResult(result vk.Result, operation string) error {
	if result >= vk.SUCCESS {
		return nil
	}
	var cause error
	switch result {
	case vk.ERROR_OUT_OF_DEVICE_MEMORY, vk.ERROR_OUT_OF_HOST_MEMORY,
		vk.ERROR_TOO_MANY_OBJECTS, vk.ERROR_MEMORY_MAP_FAILED:
		cause = ErrNoMemory
	case vk.ERROR_DEVICE_LOST:
		cause = ErrDeviceLost
	case vk.ERROR_INCOMPATIBLE_DRIVER:
		cause = ErrNoDriver
	case vk.ERROR_LAYER_NOT_PRESENT:
		cause = errors.New("the validation layer is not installed: install it " +
			"(Debian, Ubuntu: vulkan-validationlayers), or unset BRUME_VALIDATE")
	case vk.ERROR_SURFACE_LOST_KHR:
		cause = errors.New("the window's surface was lost: open the window again")
	default:
		cause = fmt.Errorf("the driver returned VkResult %d: set BRUME_VALIDATE=1 for details", result)
	}
	return fmt.Errorf("cannot %s: %w", operation, cause)
}
