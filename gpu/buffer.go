package gpu

import (
	"unsafe"

	"github.com/brume-engine/brume/internal/driver"
)

// Buffer is a persistent array of bytes in device-local memory.
type Buffer driver.Buffer

// NewBuffer creates a buffer of size bytes, with undefined contents.
func (d *Device) NewBuffer(size int) (*Buffer, error) {
	buffer, err := d.driver().NewBuffer(size, driver.DeviceLocal)
	return (*Buffer)(buffer), err
}

// Size returns the buffer's size in bytes.
func (b *Buffer) Size() int { return (*driver.Buffer)(b).Size() }

// Close frees the buffer when the GPU has finished with it. The next submission may still use it. b may be nil.
func (b *Buffer) Close() { (*driver.Buffer)(b).Close() }

// Bytes reinterprets values as bytes, without a copy. T must contain no pointers.
func Bytes[T any](values []T) []byte {
	var zero T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(zero)))
}

// Values is the inverse of [Bytes]. data must be aligned for T.
func Values[T any](data []byte) []T {
	var zero T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/int(unsafe.Sizeof(zero)))
}
