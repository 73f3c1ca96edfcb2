package window

// This file calls the GLFW library that package glfw links in, and bypasses three of that package's wrappers: Init
// hides a failure, GetGamepadState allocates on every call, and CreateWindowSurface returns a dangling pointer.

/*
#include <stdint.h>

typedef struct { unsigned char buttons[15]; float axes[6]; } GLFWgamepadstate;
extern int glfwInit(void);
extern void* glfwSetErrorCallback(void* callback);
extern int glfwGetGamepadState(int joystick, GLFWgamepadstate* state);
extern int glfwCreateWindowSurface(void* instance, void* window, void* allocator, uint64_t* surface);

static int initWithoutErrorCallback(void) {
	void* callback = glfwSetErrorCallback(0);
	int ok = glfwInit();
	glfwSetErrorCallback(callback);
	return ok;
}

typedef struct { int isConnected; GLFWgamepadstate state; } gamepadSample;

static gamepadSample sampleGamepad(int joystick) {
	gamepadSample sample = {0};
	sample.isConnected = glfwGetGamepadState(joystick, &sample.state);
	return sample;
}

static uint64_t createSurface(uintptr_t instance, void* window) {
	uint64_t surface = 0;
	void* callback = glfwSetErrorCallback(0);
	glfwCreateWindowSurface((void*)instance, window, 0, &surface);
	glfwSetErrorCallback(callback);
	return surface;
}
*/
import "C"

import (
	"errors"
	"image"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/brume-engine/brume/gpu"
)

// initGLFW reports whether GLFW could connect to a display. It may be called repeatedly.
func initGLFW() bool { return C.initWithoutErrorCallback() != 0 }

func sampleGamepad(index int) gamepadSample {
	raw := C.sampleGamepad(C.int(index))
	sample := gamepadSample{isConnected: raw.isConnected != 0}
	for i := range sample.buttons {
		sample.buttons[i] = raw.state.buttons[i] != 0
	}
	for i := range sample.axes {
		sample.axes[i] = float32(raw.state.axes[i])
	}
	return sample
}

// Surface adapts the caller's own GLFW window for [gpu.Options]. w must have been created with the hint ClientAPI set
// to NoAPI. The caller handles its events, and destroys it after closing the device.
func Surface(w *glfw.Window) gpu.Surface {
	return surface{w, func() image.Point {
		if w.GetAttrib(glfw.Iconified) == glfw.True {
			return image.Point{}
		}
		return image.Pt(w.GetFramebufferSize())
	}}
}

type surface struct {
	window             *glfw.Window
	getFramebufferSize func() image.Point
}

func (s surface) InstanceExtensions() []string {
	if !glfw.VulkanSupported() {
		return nil // gpu.Open then reports what is missing
	}
	return s.window.GetRequiredInstanceExtensions()
}

func (s surface) CreateSurface(instance uintptr) (uintptr, error) {
	handle := C.createSurface(C.uintptr_t(instance), s.window.Handle())
	if handle == 0 {
		return 0, errors.New("no Vulkan driver can draw to this window system: install your GPU's driver")
	}
	return uintptr(handle), nil
}

func (s surface) FramebufferSize() image.Point { return s.getFramebufferSize() }
