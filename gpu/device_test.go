package gpu_test

import (
	"errors"
	"reflect"
	"testing"

	"github.com/brume-engine/brume/gpu"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestOpenWithoutDriverReturnsErrNoDriver(t *testing.T) {
	t.Setenv("VK_ICD_FILENAMES", t.TempDir()+"/none.json")
	t.Setenv("VK_DRIVER_FILES", t.TempDir()+"/none.json")
	if _, err := gpu.Open(gpu.Options{}); !errors.Is(err, gpu.ErrNoDriver) {
		t.Errorf("got %v, expected ErrNoDriver", err)
	}
}

func TestNewBufferBeyondMemoryReturnsMemoryError(t *testing.T) {
	_, err := OpenDevice(t, nil).NewBuffer(1 << 50)
	memoryErr, ok := errors.AsType[*gpu.MemoryError](err)
	if !ok || memoryErr.Needed != 1<<50 || memoryErr.Available <= 0 {
		t.Errorf("got %v, expected a MemoryError with both sizes", err)
	}
}

func TestAdoptRejectsInvalidHandles(t *testing.T) {
	host := OpenDevice(t, nil).Host()
	host.QueueFamily = 99
	_, err := gpu.Adopt(host)
	AssertErrorContains(t, err, "gpu.Adopt: QueueFamily is 99")
	host.Queue = 0
	_, err = gpu.Adopt(host)
	AssertErrorContains(t, err, "gpu.Adopt: Queue is 0")
}

func TestAdoptImageRejectsInvalidArguments(t *testing.T) {
	device := OpenDevice(t, nil)
	for expected, host := range map[string]gpu.HostImage{
		"Handle is 0":           {After: gpu.General},
		"Before is 99":          {Handle: 1, Before: 99, After: gpu.General},
		"After is 0":            {Handle: 1},
		"the image size is 0×0": {Handle: 1, After: gpu.General},
		"Format is 0":           {Handle: 1, After: gpu.General, Width: 1, Height: 1},
	} {
		_, err := device.AdoptImage(host)
		AssertErrorContains(t, err, "Device.AdoptImage: "+expected)
	}
}

// These types have the fields of package driver's types, where an exported field would become public API.
func TestOpaqueTypesHaveNoExportedFields(t *testing.T) {
	for _, value := range []any{new(gpu.Device), new(gpu.Buffer), new(gpu.Image)} {
		for field := range reflect.TypeOf(value).Elem().Fields() {
			if field.IsExported() {
				t.Errorf("%T has the exported field %s", value, field.Name)
			}
		}
	}
}
