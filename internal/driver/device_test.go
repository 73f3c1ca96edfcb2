package driver

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/ebitengine/purego"

	"github.com/brume-engine/brume/internal/vk"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// newValidatedDevice opens the first usable device, with the validation layer.
func newValidatedDevice(t *testing.T) *Device {
	t.Helper()
	instance := must(NewInstance(nil, true))
	physicalDevices := must(instance.ListPhysicalDevices())
	index := slices.IndexFunc(physicalDevices, func(p PhysicalDevice) bool { return p.UnusableReason == "" })
	if index < 0 {
		t.Fatal("no device is usable")
	}
	config := Config{NewMemoryError: func(_, _ int) error { return ErrNoMemory }}
	return must(NewDevice(instance, physicalDevices[index], config))
}

// openDevice is newValidatedDevice, and fails the test if the validation layer reports a message.
func openDevice(t *testing.T) *Device {
	t.Helper()
	d := newValidatedDevice(t)
	t.Cleanup(func() {
		if err := d.Close(); err != nil {
			t.Error(err)
		}
	})
	return d
}

// mockCommands replaces device-level commands with Go functions. The keys of mocks are the commands' C names.
func mockCommands(d *Device, mocks map[string]any) {
	var getInstanceProcAddr, getDeviceProcAddr func(uintptr, string) uintptr
	purego.RegisterFunc(&getInstanceProcAddr, must(vk.FindLoader()))
	purego.RegisterFunc(&getDeviceProcAddr, getInstanceProcAddr(uintptr(d.instance.handle), "vkGetDeviceProcAddr"))
	mockGetDeviceProcAddr := purego.NewCallback(func(device uintptr, name *[64]byte) uintptr {
		if mock, ok := mocks[vk.GoString(name[:])]; ok {
			return purego.NewCallback(mock)
		}
		return getDeviceProcAddr(device, vk.GoString(name[:]))
	})
	table := vk.NewTable(purego.NewCallback(func(instance uintptr, name *[64]byte) uintptr {
		if vk.GoString(name[:]) == "vkGetDeviceProcAddr" {
			return mockGetDeviceProcAddr
		}
		return getInstanceProcAddr(instance, vk.GoString(name[:]))
	}))
	table.LoadInstance(d.instance.handle)
	table.LoadDevice(d.instance.handle, d.handle)
	d.vk = table
}

func toRange(b *Buffer) BufferRange { return BufferRange{Buffer: b, Size: b.Size()} }

func assertErrorIs(t *testing.T, call string, err, expected error) {
	t.Helper()
	if !errors.Is(err, expected) {
		t.Errorf("%s: got error %v, expected %v", call, err, expected)
	}
}

func assertErrorContains(t *testing.T, call string, err error, expected string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), expected) {
		t.Errorf("%s: got error %v, expected %q", call, err, expected)
	}
}

func TestBufferCloseDefersDestructionUntilSubmissionCompletes(t *testing.T) {
	d := openDevice(t)
	buffer := must(d.NewBuffer(8<<20, DeviceLocal))
	buffer.Close() // before its commands are recorded, as happens in the middle of a frame
	commands := must(d.BeginCommands())
	commands.FillBuffer(toRange(buffer), 7)
	fence := must(commands.Submit())
	if d.AllocatedBytes() == 0 {
		t.Error("the buffer was freed while in use")
	}
	if err := d.Wait(fence); err != nil || d.AllocatedBytes() != 0 {
		t.Errorf("after Wait: got %d bytes and error %v, expected 0 and nil", d.AllocatedBytes(), err)
	}

	commands = must(d.BeginCommands())
	commands.FillBuffer(toRange(buffer), 7)
	_, err := commands.Submit()
	assertErrorContains(t, "second Submit", err, "the buffer is closed")
}

func TestLargeStagingBufferIsKeptOnlyWhileUploadsStayLarge(t *testing.T) {
	d := openDevice(t)
	const large, small = maxRetainedStagingBytes, 0
	for i, step := range []struct {
		size   int
		isKept bool
	}{{large, false}, {large, true}, {large, true}, {small, false}} {
		commands := must(d.BeginCommands())
		if step.size > 0 {
			commands.AcquireStaging(step.size)
		}
		if err := d.Wait(must(commands.Submit())); err != nil {
			t.Fatal(err)
		}
		if isKept := commands.staging != nil; isKept != step.isKept {
			t.Errorf("submission %d: got a kept buffer: %v, expected %v", i, isKept, step.isKept)
		}
	}
}

// All other GPU tests rely on synchronization validation.
func TestValidationDetectsMissingBarrier(t *testing.T) {
	d := newValidatedDevice(t)
	src := toRange(must(d.NewBuffer(256, DeviceLocal)))
	dst := toRange(must(d.NewBuffer(256, DeviceLocal)))
	commands := must(d.BeginCommands())
	commands.FillBuffer(src, 1)
	commands.CopyBuffer(dst, src)
	_, err := commands.Submit()
	assertErrorIs(t, "Submit", err, ErrValidation)
	assertErrorContains(t, "Submit", err, "SYNC-HAZARD")
	assertErrorIs(t, "Close", d.Close(), ErrValidation)
}

func TestDeviceLossFailsAllLaterCalls(t *testing.T) {
	d := openDevice(t)
	fence := must(must(d.BeginCommands()).Submit())
	mockCommands(d, map[string]any{"vkWaitSemaphores": func() vk.Result { return vk.ERROR_DEVICE_LOST }})
	assertErrorIs(t, "Wait", d.Wait(fence), ErrDeviceLost)
	_, err := d.BeginCommands()
	assertErrorIs(t, "BeginCommands", err, ErrDeviceLost)
	_, err = d.NewBuffer(16, DeviceLocal)
	assertErrorIs(t, "NewBuffer", err, ErrDeviceLost)
}
