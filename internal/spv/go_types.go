package spv

import (
	"fmt"
	"strings"

	"github.com/brume-engine/brume/internal/freelist"
)

// GoType is a Go type with the same memory layout as a GLSL type.
type GoType struct {
	Expression string // such as "[2]float32", or the name of a struct
	Size       int    // in bytes
}

// GoStructs maps the name of each Go struct to its declaration. Programs that share a GLSL struct share the Go struct.
type GoStructs map[string]string

// ToGoName converts a path or a GLSL identifier to an exported Go name. "fog/reveal", "firstIndex" and "MAX_COUNT"
// become "FogReveal", "FirstIndex" and "MaxCount".
func ToGoName(name string) string {
	if name == strings.ToUpper(name) {
		name = strings.ToLower(name)
	}
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("/_-.", r) })
	for i, word := range words {
		words[i] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, "")
}

// convertBlock returns the Go type of a buffer block. If its first member is a runtime-sized array, that is a slice.
func (s GoStructs) convertBlock(m *module, block instruction) (GoType, error) {
	if array := m.definitions[block.operand(0)]; array.opcode == opTypeRuntimeArray {
		stride, _ := m.findDecoration(array.id, noMember, decorationArrayStride)
		element, err := s.convertType(m, array.operand(0), stride)
		return GoType{Expression: "[]" + element.Expression}, err
	}
	return s.convertType(m, block.id, 0)
}

// convertType returns the Go type for typeID. If stride is positive, the type is an array element, and its size must
// equal stride.
func (s GoStructs) convertType(m *module, typeID uint32, stride int) (GoType, error) {
	var result GoType
	switch t := m.definitions[typeID]; t.opcode {
	case opTypeInt, opTypeFloat:
		bitCount := int(t.operand(0))
		result = GoType{fmt.Sprint(toScalarKind(t), bitCount), bitCount / 8}
	case opTypeVector, opTypeArray:
		length := int(t.operand(1))
		if t.opcode == opTypeArray {
			length = m.findConstantValue(t.operand(1))
		}
		elementStride, _ := m.findDecoration(typeID, noMember, decorationArrayStride)
		element, err := s.convertType(m, t.operand(0), elementStride)
		if err != nil {
			return GoType{}, err
		}
		result = GoType{fmt.Sprintf("[%d]%s", length, element.Expression), length * element.Size}
	case opTypeStruct:
		return s.convertStruct(m, t, stride)
	default:
		return GoType{}, fmt.Errorf("the type has SPIR-V opcode %d, expected a scalar, a vector, an array or a struct",
			t.opcode)
	}
	if stride > 0 && stride != result.Size {
		return GoType{}, fmt.Errorf("an array of %s has a stride of %d bytes, expected %d as in Go: use vec4 or std430",
			result.Expression, stride, result.Size)
	}
	return result, nil
}

// toScalarKind returns "float", "int" or "uint".
func toScalarKind(scalar instruction) string {
	switch {
	case scalar.opcode == opTypeFloat:
		return "float"
	case scalar.operand(1) == 1: // signedness
		return "int"
	default:
		return "uint"
	}
}

// convertStruct adds the Go declaration of structType to s, with explicit padding, and at least stride bytes long.
func (s GoStructs) convertStruct(m *module, structType instruction, stride int) (GoType, error) {
	name := ToGoName(m.findName(structType.id, noMember))
	var fields strings.Builder
	size := 0
	padToOffset := func(offset int) {
		if offset > size {
			fmt.Fprintf(&fields, "_ [%d]byte\n", offset-size)
			size = offset
		}
	}
	for member, typeID := range structType.operands {
		memberName := m.findName(structType.id, member)
		field, err := s.convertType(m, typeID, 0)
		if err != nil {
			return GoType{}, fmt.Errorf("%s.%s: %w", name, memberName, err)
		}
		offset, _ := m.findDecoration(structType.id, member, decorationOffset)
		padToOffset(offset)
		fmt.Fprintf(&fields, "%s %s\n", ToGoName(memberName), field.Expression)
		size += field.Size
	}
	padToOffset(max(stride, freelist.RoundUp(size, m.computeStructAlignment(structType))))

	declaration := fmt.Sprintf("// %s has the memory layout of its GLSL declaration: %d bytes.\n", name, size) +
		fmt.Sprintf("type %s struct {\n%s}\n\n", name, fields.String())
	if existing, ok := s[name]; ok && existing != declaration {
		return GoType{}, fmt.Errorf("two structs named %s have different layouts", name)
	}
	s[name] = declaration
	return GoType{name, size}, nil
}

// computeAlignment returns the std430 base alignment of a type, in bytes.
func (m *module) computeAlignment(typeID uint32) int {
	switch t := m.definitions[typeID]; t.opcode {
	case opTypeVector:
		length := int(t.operand(1))
		return m.computeAlignment(t.operand(0)) * (length + length%2) // a vec3 is aligned as a vec4
	case opTypeArray:
		return m.computeAlignment(t.operand(0))
	case opTypeStruct:
		return m.computeStructAlignment(t)
	default:
		return int(t.operand(0)) / 8
	}
}

func (m *module) computeStructAlignment(structType instruction) int {
	alignment := 4
	for _, typeID := range structType.operands {
		alignment = max(alignment, m.computeAlignment(typeID))
	}
	return alignment
}
