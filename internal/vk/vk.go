// Package vk is a minimal Vulkan 1.3 binding that needs neither cgo nor an SDK.
//
// Names are those of the specification, without the prefix vk, Vk or VK_. Each struct with an sType member has two
// methods: Typed returns a copy with SType set, and Ref returns a pointer to such a copy.
package vk

import (
	"bytes"
	"unsafe"

	"github.com/ebitengine/purego"
)

// Handles are represented as uintptr. This declaration fails to compile where that has fewer than 64 bits.
const _ = unsafe.Sizeof(uintptr(0)) - 8

// scope is the object through which a command is loaded.
type scope int

const (
	globalScope scope = iota + 1
	instanceScope
	deviceScope
)

type command struct {
	name  string
	scope scope
}

// maxArgs is the number of arguments that arm64 passes in registers. Apple's calling convention packs further
// arguments on the stack in a way that purego.SyscallN does not implement.
const maxArgs = 8

// Table is the dispatch table of one instance and one of its devices. Its calls share scratch space, so it is not safe
// for concurrent use.
type Table struct {
	getInstanceProcAddr uintptr
	addresses           [commandCount]uintptr
	args                [maxArgs]uintptr
	pointerArgs         [maxArgs]unsafe.Pointer
}

// NewTable loads the global commands. getInstanceProcAddr is the address of vkGetInstanceProcAddr.
func NewTable(getInstanceProcAddr uintptr) *Table {
	t := &Table{getInstanceProcAddr: getInstanceProcAddr}
	t.loadScope(globalScope, getInstanceProcAddr, 0)
	return t
}

// LoadInstance loads the instance-level commands.
func (t *Table) LoadInstance(instance Instance) {
	t.loadScope(instanceScope, t.getInstanceProcAddr, uintptr(instance))
}

// LoadDevice loads the device-level commands through vkGetDeviceProcAddr, which bypasses the loader's trampolines.
func (t *Table) LoadDevice(instance Instance, device Device) {
	getDeviceProcAddr := loadCommand(t.getInstanceProcAddr, uintptr(instance), "vkGetDeviceProcAddr")
	t.loadScope(deviceScope, getDeviceProcAddr, uintptr(device))
}

// HasCommand reports whether the command with that C name was loaded.
func (t *Table) HasCommand(name string) bool {
	for i, c := range commands {
		if c.name == name {
			return t.addresses[i] != 0
		}
	}
	return false
}

func (t *Table) loadScope(s scope, getProcAddr, handle uintptr) {
	for i, c := range commands {
		if c.scope == s {
			t.addresses[i] = loadCommand(getProcAddr, handle, c.name)
		}
	}
}

func loadCommand(getProcAddr, handle uintptr, name string) uintptr {
	address, _, _ := purego.SyscallN(getProcAddr, handle, uintptr(unsafe.Pointer(CString(name))))
	return address
}

// passPointer converts pointer to argument argIndex of the next call. Storing the pointer makes its target escape to
// the heap, where it cannot move, and keeps it alive until the call returns.
func (t *Table) passPointer(argIndex int, pointer unsafe.Pointer) uintptr {
	t.pointerArgs[argIndex] = pointer
	return uintptr(pointer)
}

func (t *Table) call(commandIndex int, args ...uintptr) uintptr {
	// SyscallN's argument slice escapes, so passing args itself would allocate in each call.
	argCount := copy(t.args[:len(args)], args)
	result, _, _ := purego.SyscallN(t.addresses[commandIndex], t.args[:argCount]...)
	clear(t.pointerArgs[:argCount])
	return result
}

// CString returns a NUL-terminated copy of s.
func CString(s string) *byte { return &append([]byte(s), 0)[0] }

// CStrings returns an array of C strings, or nil if list is empty.
func CStrings(list []string) **byte {
	var array []*byte
	for _, s := range list {
		array = append(array, CString(s))
	}
	return unsafe.SliceData(array)
}

// GoString converts the NUL-terminated string in a char array.
func GoString(chars []byte) string {
	text, _, _ := bytes.Cut(chars, []byte{0})
	return string(text)
}

// Enumerate implements Vulkan's two-call idiom: one call of query returns the count, and a second the items.
// It retries if the count grows between the calls.
func Enumerate[T any](query func(count *uint32, items *T) Result) ([]T, Result) {
	for {
		var count uint32
		if result := query(&count, nil); result != SUCCESS || count == 0 {
			return nil, result
		}
		items := make([]T, count)
		if result := query(&count, &items[0]); result != INCOMPLETE {
			return items[:count], result
		}
	}
}
