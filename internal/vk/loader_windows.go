package vk

import "syscall"

// FindLoader returns the address of the system's vkGetInstanceProcAddr.
func FindLoader() (uintptr, error) {
	library, err := syscall.LoadLibrary("vulkan-1.dll")
	if err != nil {
		return 0, err
	}
	return syscall.GetProcAddress(library, "vkGetInstanceProcAddr")
}
