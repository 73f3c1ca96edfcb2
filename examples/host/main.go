// Command host embeds Brume in a C renderer that owns the Vulkan instance, the device and the render target. Brume
// draws over the host's scene, with no copy through the CPU. The program writes its last frame as a PNG:
//
//	go run ./examples/host > host.png
package main

// #cgo LDFLAGS: -lvulkan
// #include "host.h"
import "C"

import (
	"image"
	"image/png"
	"log"
	"os"
	"unsafe"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/gpu"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	host := new(C.createHost())
	defer C.destroyHost(host)

	device, err := gpu.Adopt(gpu.Host{
		Instance:       uintptr(unsafe.Pointer(host.instance)),
		PhysicalDevice: uintptr(unsafe.Pointer(host.physicalDevice)),
		Device:         uintptr(unsafe.Pointer(host.device)),
		Queue:          uintptr(unsafe.Pointer(host.queue)),
		QueueFamily:    uint32(host.queueFamilyIndex),
	})
	if err != nil {
		return err
	}
	defer device.Close()
	target, err := device.AdoptImage(gpu.HostImage{
		Handle: uintptr(unsafe.Pointer(host.image)),
		Width:  C.WIDTH,
		Height: C.HEIGHT,
		Format: gpu.RGBA8SRGB,
		Before: gpu.TransferDestination, // the image layout in which drawScene leaves it
		After:  gpu.TransferSource,      // the image layout that readPixels requires
	})
	if err != nil {
		return err
	}
	e, err := engine.New(engine.Options{Device: device, Target: target})
	if err != nil {
		return err
	}
	defer e.Close()

	fire := particles.New(e, particles.Fire())
	for range 30 {
		C.drawScene(host)
		f := e.Begin(1.0 / 60)
		f.Over = true // blend over the target's contents
		f.Background = engine.Color{}
		fire.Draw(f)
		if err := f.End(); err != nil {
			return err
		}
		C.readPixels(host)
	}
	return png.Encode(os.Stdout, &image.RGBA{
		Pix:    C.GoBytes(host.pixels, 4*C.WIDTH*C.HEIGHT),
		Stride: 4 * C.WIDTH,
		Rect:   image.Rect(0, 0, C.WIDTH, C.HEIGHT),
	})
}
