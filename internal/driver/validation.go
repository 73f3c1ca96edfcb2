package driver

import (
	"fmt"
	"strings"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/brume-engine/brume/internal/vk"
)

const (
	validationLayerName = "VK_LAYER_KHRONOS_validation"

	// maxValidationMessages is small because later messages are usually consequences of the first.
	maxValidationMessages = 4
)

// validationLog collects the validation layer's messages, which can arrive on any thread.
type validationLog struct {
	mutex    sync.Mutex
	messages []string
}

// validationCallback is created once, because purego never frees a callback. It holds no state: each instance passes
// its own log as the user data.
var validationCallback = sync.OnceValue(func() uintptr { return purego.NewCallback(logValidationMessage) })

func logValidationMessage(_, _ uintptr, data *vk.DebugUtilsMessengerCallbackDataEXT, log *validationLog) uintptr {
	length := 0
	for *(*byte)(unsafe.Add(unsafe.Pointer(data.PMessage), length)) != 0 {
		length++
	}
	log.mutex.Lock()
	defer log.mutex.Unlock()
	if len(log.messages) < maxValidationMessages {
		log.messages = append(log.messages, string(unsafe.Slice(data.PMessage, length)))
	}
	return vk.FALSE
}

func (log *validationLog) newMessengerInfo() *vk.DebugUtilsMessengerCreateInfoEXT {
	return vk.DebugUtilsMessengerCreateInfoEXT{
		MessageSeverity: vk.DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
			vk.DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
		// The GENERAL type is omitted: it carries the loader's warnings about other installed drivers.
		MessageType: vk.DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
			vk.DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
		PfnUserCallback: validationCallback(),
		PUserData:       unsafe.Pointer(log),
	}.Ref()
}

// err returns the messages as an [ErrValidation], or nil if there are none.
func (log *validationLog) err() error {
	log.mutex.Lock()
	defer log.mutex.Unlock()
	if len(log.messages) == 0 {
		return nil
	}
	return fmt.Errorf("%w:\n%s", ErrValidation, strings.Join(log.messages, "\n"))
}
