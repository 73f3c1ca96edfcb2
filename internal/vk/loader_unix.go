//go:build !windows

package vk

import (
	"errors"
	"runtime"

	"github.com/ebitengine/purego"
)

// FindLoader returns the address of the system's vkGetInstanceProcAddr.
func FindLoader() (uintptr, error) {
	names := []string{"libvulkan.so.1"}
	if runtime.GOOS == "darwin" {
		// By default, dyld searches neither Homebrew's library directory nor the Vulkan SDK's.
		names = []string{
			"libvulkan.1.dylib", "/opt/homebrew/lib/libvulkan.1.dylib", "/usr/local/lib/libvulkan.1.dylib",
		}
	}
	var openErrors error
	for _, name := range names {
		library, err := purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_LOCAL)
		if err == nil {
			return purego.Dlsym(library, "vkGetInstanceProcAddr")
		}
		openErrors = errors.Join(openErrors, err)
	}
	return 0, openErrors
}
