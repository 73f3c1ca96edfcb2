package driver

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"unsafe"

	"github.com/brume-engine/brume/internal/vk"
)

// APIVersion is the required Vulkan version, 1.3, encoded as by VK_MAKE_API_VERSION.
const APIVersion = 1<<22 | 3<<12

// Window is a window to present to. gpu.Surface documents the methods.
type Window interface {
	InstanceExtensions() []string
	CreateSurface(instance uintptr) (uintptr, error)
	FramebufferSize() image.Point
}

// Instance is a VkInstance, with the surface of its window if it has one.
type Instance struct {
	vk         *vk.Table
	handle     vk.Instance
	isImported bool // the host application owns the instance and its device

	window  Window
	surface vk.SurfaceKHR

	hasDebugUtils bool // passes can be labeled for a frame debugger
	messenger     vk.DebugUtilsMessengerEXT
	log           validationLog
}

// NewInstance loads Vulkan and creates an instance. window may be nil.
func NewInstance(window Window, enableValidation bool) (*Instance, error) {
	getInstanceProcAddr, err := findLoader()
	if err != nil {
		return nil, err
	}
	in := &Instance{vk: vk.NewTable(getInstanceProcAddr), window: window}
	if err := in.createHandle(enableValidation); err != nil {
		return nil, err
	}
	if enableValidation {
		result := in.vk.CreateDebugUtilsMessengerEXT(in.handle, in.log.newMessengerInfo(), &in.messenger)
		if err := checkResult(result, "create a debug messenger"); err != nil {
			return nil, errors.Join(err, in.Close())
		}
	}
	if window != nil {
		surface, err := window.CreateSurface(uintptr(in.handle))
		if err != nil {
			return nil, errors.Join(err, in.Close())
		}
		in.surface = vk.SurfaceKHR(surface)
	}
	return in, nil
}

// findLoader returns the address of the system's vkGetInstanceProcAddr.
func findLoader() (uintptr, error) {
	getInstanceProcAddr, err := vk.FindLoader()
	if err != nil {
		return 0, fmt.Errorf("%w: %w", ErrNoLoader, err)
	}
	return getInstanceProcAddr, nil
}

func (in *Instance) createHandle(enableValidation bool) error {
	supported, err := listExtensions(func(count *uint32, items *vk.ExtensionProperties) vk.Result {
		return in.vk.EnumerateInstanceExtensionProperties(nil, count, items)
	})
	if err != nil {
		return err
	}
	info := vk.InstanceCreateInfo{
		PApplicationInfo: vk.ApplicationInfo{PEngineName: vk.CString("Brume"), ApiVersion: APIVersion}.Ref(),
	}
	var extensions []string
	if in.window != nil {
		extensions = slices.Clone(in.window.InstanceExtensions())
	}
	// Without this extension, the loader omits portability drivers such as MoltenVK.
	if slices.Contains(supported, vk.KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME) {
		extensions = append(extensions, vk.KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME)
		info.Flags = vk.INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR
	}
	in.hasDebugUtils = enableValidation || slices.Contains(supported, vk.EXT_DEBUG_UTILS_EXTENSION_NAME)
	if in.hasDebugUtils {
		extensions = append(extensions, vk.EXT_DEBUG_UTILS_EXTENSION_NAME)
	}
	if enableValidation {
		extensions = append(extensions, vk.EXT_VALIDATION_FEATURES_EXTENSION_NAME)
		info.EnabledLayerCount = 1
		info.PpEnabledLayerNames = vk.CStrings([]string{validationLayerName})
		info.PNext = unsafe.Pointer(vk.ValidationFeaturesEXT{
			// This messenger receives the messages of vkCreateInstance and vkDestroyInstance.
			PNext:                         unsafe.Pointer(in.log.newMessengerInfo()),
			EnabledValidationFeatureCount: 1,
			PEnabledValidationFeatures:    new(vk.VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT),
		}.Ref())
	}
	info.EnabledExtensionCount = uint32(len(extensions))
	info.PpEnabledExtensionNames = vk.CStrings(extensions)
	if err := checkResult(in.vk.CreateInstance(info.Ref(), &in.handle), "create a Vulkan instance"); err != nil {
		return err
	}
	in.vk.LoadInstance(in.handle)
	return nil
}

// Close destroys the instance, unless it is imported, and returns the validation layer's messages, if any.
func (in *Instance) Close() error {
	if in.surface != 0 {
		in.vk.DestroySurfaceKHR(in.handle, in.surface)
	}
	if in.messenger != 0 {
		in.vk.DestroyDebugUtilsMessengerEXT(in.handle, in.messenger)
	}
	if !in.isImported {
		in.vk.DestroyInstance(in.handle)
	}
	return in.log.err()
}

func listExtensions(query func(count *uint32, items *vk.ExtensionProperties) vk.Result) ([]string, error) {
	properties, result := vk.Enumerate(query)
	names := make([]string, len(properties))
	for i := range properties {
		names[i] = vk.GoString(properties[i].ExtensionName[:])
	}
	return names, checkResult(result, "list Vulkan extensions")
}
