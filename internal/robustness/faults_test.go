package robustness

import (
	"cmp"
	"errors"
	"testing"

	"github.com/brume-engine/brume/demo"
	"github.com/brume-engine/brume/demo/scene"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/input"
	"github.com/brume-engine/brume/gpu"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// faultInjector fails one of a device's allocations or submissions.
type faultInjector struct {
	fault          error
	failingIndex   int // of the operation to fail, or -1 for none
	operationCount int
}

// arm restarts the count of operations, and makes the one at index fail.
func (i *faultInjector) arm(index int) {
	i.failingIndex = index
	i.operationCount = 0
}

func (i *faultInjector) hasInjected() bool { return i.operationCount > i.failingIndex }

func (i *faultInjector) injectFault() error {
	index := i.operationCount
	i.operationCount++
	if index == i.failingIndex {
		return i.fault
	}
	return nil
}

func (i *faultInjector) openDevice(t *testing.T) *gpu.Device {
	t.Helper()
	return Must(gpu.Open(gpu.Options{Validate: true, InjectFault: i.injectFault}))(t)
}

// runScene runs two frames of s on a new engine, and returns the first error.
func runScene(device *gpu.Device, s scene.Scene) (err error) {
	const width, height = 64, 36
	e, err := engine.New(engine.Options{Device: device, Width: width, Height: height})
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, e.Close()) }()
	setup := &scene.Setup{ScreenSize: engine.V(width, height), PixelsPerUnit: 1, Settings: s.Settings}
	draw, err := s.Start(e, setup)
	if err != nil {
		return err
	}
	// Continue after an error, like a program that ignores it.
	for range 2 {
		f := e.Begin(FrameSeconds)
		draw(f, new(input.State))
		capture := f.Capture()
		err = cmp.Or(err, f.End())
		_, readbackErr := capture.Image()
		err = cmp.Or(err, readbackErr)
	}
	return err
}

func findScene(t *testing.T, name string) scene.Scene {
	t.Helper()
	s, ok := demo.Find(name)
	if !ok {
		t.Fatalf("scene %q does not exist", name)
	}
	return s
}

// assertCleanFailure checks that err is the injected fault, and that no device memory leaked.
func assertCleanFailure(t *testing.T, sceneName string, injector *faultInjector, device *gpu.Device, err error) {
	t.Helper()
	if !errors.Is(err, injector.fault) || device.AllocatedBytes() != 0 {
		t.Fatalf("%s, operation %d: got %v with %d bytes allocated, expected %v with 0",
			sceneName, injector.failingIndex, err, device.AllocatedBytes(), injector.fault)
	}
}

func TestFaultInEachAllocationIsReportedWithoutLeak(t *testing.T) {
	// Together, these scenes use every effect.
	scenes := []scene.Scene{Must(demo.LoadFile("../../examples/night.toml"))(t), findScene(t, "prism")}
	if !testing.Short() {
		scenes = append(scenes, findScene(t, "spells"), findScene(t, "dungeon"))
	}
	injector := &faultInjector{fault: gpu.ErrNoMemory, failingIndex: -1}
	device := injector.openDevice(t)
	defer func() { RequireNoError(t, device.Close()) }()
	for _, s := range scenes {
		for index := 0; ; index++ {
			injector.arm(index)
			err := runScene(device, s)
			if !injector.hasInjected() {
				RequireNoError(t, err)
				break
			}
			assertCleanFailure(t, s.Name, injector, device, err)
		}
		if injector.operationCount < 10 {
			t.Errorf("%s: got %d fallible operations, expected at least 10", s.Name, injector.operationCount)
		}
	}
}

func TestFaultDeviceLossIsReportedAndNewDeviceWorks(t *testing.T) {
	s := findScene(t, "prism")
	for index := 0; ; index = 2*index + 1 {
		injector := &faultInjector{fault: gpu.ErrDeviceLost, failingIndex: index}
		device := injector.openDevice(t)
		err := runScene(device, s)
		RequireNoError(t, device.Close()) // The validation layer reports leaked objects here.
		if !injector.hasInjected() {
			RequireNoError(t, err)
			return
		}
		assertCleanFailure(t, s.Name, injector, device, err)
	}
}
