package spv

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

// The subset of the SPIR-V specification's constants that describes an interface.
const (
	magicNumber     = 0x07230203
	headerWordCount = 5

	opName             = 5
	opMemberName       = 6
	opExecutionMode    = 16
	opTypeBool         = 20
	opTypeInt          = 21
	opTypeFloat        = 22
	opTypeVector       = 23
	opTypeImage        = 25
	opTypeSampledImage = 27
	opTypeArray        = 28
	opTypeRuntimeArray = 29
	opTypeStruct       = 30
	opTypePointer      = 32
	opConstant         = 43
	opSpecConstantTrue = 48
	opSpecConstant     = 50
	opVariable         = 59
	opDecorate         = 71
	opMemberDecorate   = 72
	opExecutionModeID  = 331

	decorationSpecID        = 1
	decorationArrayStride   = 6
	decorationNonWritable   = 24
	decorationNonReadable   = 25
	decorationBinding       = 33
	decorationDescriptorSet = 34
	decorationOffset        = 35

	storageClassUniform      = 2
	storageClassPushConstant = 9

	executionModeLocalSize   = 17
	executionModeLocalSizeID = 38

	dimBuffer = 5
)

// noMember is the member index of a name or a decoration that applies to an ID itself.
const noMember = -1

// target is the subject of a name or a decoration: an ID, or a member of a struct type.
type target struct {
	id     uint32
	member int
}

// instruction is a SPIR-V instruction. If it defines a type, a constant or a variable, its result ID is in id and not
// among its operands. So operand 0 of a constant or a variable is its type, and operand 1 its value or storage class.
type instruction struct {
	opcode   uint32
	id       uint32
	operands []uint32
}

// operand returns 0, which is never a valid ID, if index is out of range.
func (in instruction) operand(index int) uint32 {
	if index >= len(in.operands) {
		return 0
	}
	return in.operands[index]
}

// module holds the declarations of a SPIR-V binary.
type module struct {
	names         map[target]string
	decorations   map[target]map[uint32]uint32 // the first literal of each decoration
	definitions   map[uint32]instruction       // types, constants and variables, by result ID
	values        []instruction                // constants and variables, in the order of the binary
	localSizeMode instruction
}

func parseModule(code []byte) (*module, error) {
	words := make([]uint32, len(code)/4)
	_, err := binary.Decode(code, binary.LittleEndian, words)
	if err != nil || len(words) < headerWordCount || words[0] != magicNumber {
		return nil, errors.New("the code has no SPIR-V header")
	}
	m := &module{
		names:       map[target]string{},
		decorations: map[target]map[uint32]uint32{},
		definitions: map[uint32]instruction{},
	}
	start := headerWordCount
	for start < len(words) {
		wordCount := int(words[start] >> 16)
		end := start + wordCount
		if wordCount == 0 || end > len(words) {
			return nil, fmt.Errorf("the instruction at word %d has %d words, expected 1 to %d",
				start, wordCount, len(words)-start)
		}
		in := instruction{opcode: words[start] & 0xffff, operands: words[start+1 : end]}
		m.addInstruction(in, code[4*start:4*end])
		start = end
	}
	return m, nil
}

// addInstruction records in, if it is a declaration. encoded is its binary form.
func (m *module) addInstruction(in instruction, encoded []byte) {
	switch opcode := in.opcode; {
	case opcode == opName:
		m.names[target{in.operand(0), noMember}] = decodeString(encoded, 2)
	case opcode == opMemberName:
		m.names[target{in.operand(0), int(in.operand(1))}] = decodeString(encoded, 3)
	case opcode == opDecorate:
		m.addDecoration(target{in.operand(0), noMember}, in.operand(1), in.operand(2))
	case opcode == opMemberDecorate:
		m.addDecoration(target{in.operand(0), int(in.operand(1))}, in.operand(2), in.operand(3))
	case opcode == opExecutionMode || opcode == opExecutionModeID:
		if mode := in.operand(1); mode == executionModeLocalSize || mode == executionModeLocalSizeID {
			m.localSizeMode = in
		}
	case opcode >= opTypeBool && opcode <= opTypePointer && len(in.operands) > 0:
		m.addType(instruction{opcode: opcode, id: in.operands[0], operands: in.operands[1:]})
	case definesValue(opcode) && len(in.operands) > 1:
		operands := slices.Concat(in.operands[:1], in.operands[2:])
		value := instruction{opcode: opcode, id: in.operands[1], operands: operands}
		m.definitions[value.id] = value
		m.values = append(m.values, value)
	}
}

func definesValue(opcode uint32) bool {
	isSpecConstant := opcode >= opSpecConstantTrue && opcode <= opSpecConstant
	return isSpecConstant || opcode == opConstant || opcode == opVariable
}

// decodeString returns the NUL-terminated string that starts at word firstWord of encoded.
func decodeString(encoded []byte, firstWord int) string {
	text, _, _ := bytes.Cut(encoded[min(4*firstWord, len(encoded)):], []byte{0})
	return string(text)
}

// addType ignores a redefinition, and a type with an undefined component. So no recorded type contains itself.
func (m *module) addType(t instruction) {
	var components []uint32
	switch t.opcode {
	case opTypeVector, opTypeArray, opTypeRuntimeArray:
		components = []uint32{t.operand(0)}
	case opTypeStruct:
		components = t.operands
	}
	isUndefined := func(id uint32) bool { return m.definitions[id].opcode == 0 }
	if isUndefined(t.id) && !slices.ContainsFunc(components, isUndefined) {
		m.definitions[t.id] = t
	}
}

func (m *module) addDecoration(t target, decoration, value uint32) {
	if m.decorations[t] == nil {
		m.decorations[t] = map[uint32]uint32{}
	}
	m.decorations[t][decoration] = value
}

func (m *module) findDecoration(id uint32, member int, decoration uint32) (value int, ok bool) {
	literal, ok := m.decorations[target{id, member}][decoration]
	return int(literal), ok
}

func (m *module) findName(id uint32, member int) string { return m.names[target{id, member}] }

func (m *module) findConstantValue(id uint32) int { return int(m.definitions[id].operand(1)) }

// findPointeeType returns the type of the object that variable points to.
func (m *module) findPointeeType(variable instruction) instruction {
	pointerType := m.definitions[variable.operand(0)]
	return m.definitions[pointerType.operand(1)]
}

// findWorkgroupSize returns local_size_x, or 0 for a graphics shader.
func (m *module) findWorkgroupSize() int {
	x := m.localSizeMode.operand(2)
	if m.localSizeMode.opcode == opExecutionModeID {
		return m.findConstantValue(x)
	}
	return int(x)
}
