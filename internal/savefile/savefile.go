// Package savefile is the container format of all saved state.
//
// A file is one zlib stream, whose checksum covers the contents. The stream starts with an 8-byte magic number:
// "Brume", two letters for the kind of state, and one digit for the version. Fixed-size little-endian records
// follow, encoded as by [encoding/binary]. No data follows the last record or the stream.
package savefile

import (
	"encoding/binary"
	"reflect"
)

const (
	magicPrefix = "Brume"
	magicSize   = 8
)

// Format identifies one kind of saved state.
type Format struct {
	Name    string // for error messages, such as "fog of war"
	Kind    string // two letters, such as "FW"
	Version int    // the version that is written and the newest that is read, from 1 to 9
}

func (f Format) encodeMagic() string {
	return magicPrefix + f.Kind + string(rune('0'+f.Version))
}

// canCopyBytes reports whether the memory of a T is identical to its encoding, and every bit pattern is a valid T.
func canCopyBytes[T any]() bool {
	isLittleEndian := binary.NativeEndian.Uint16([]byte{1, 0}) == 1
	recordType := reflect.TypeFor[T]()
	return isLittleEndian && binary.Size(new(T)) == int(recordType.Size()) && hasOnlyNumbers(recordType)
}

func hasOnlyNumbers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return hasOnlyNumbers(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if field.Name == "_" || !hasOnlyNumbers(field.Type) {
				return false
			}
		}
	}
	return t.Kind() != reflect.Bool
}
