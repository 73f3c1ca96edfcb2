package spv

import (
	"fmt"
	"strings"
)

// tableTexelSize is the size in bytes of an rgba32ui texel, the format of a table.
const tableTexelSize = 16

// GenerateTableMacros returns a GLSL macro definition, in the form NAME(parameters)=body, for each table that code
// declares with shaders/lib/table.glsl. A table is an array of structs in a texel buffer, and its macro decodes one
// struct. GenerateTableMacros also adds the struct types to structs.
func GenerateTableMacros(code []byte, structs GoStructs) (macros []string, err error) {
	m, err := parseModule(code)
	if err != nil {
		return nil, err
	}
	for _, value := range m.values {
		block := m.findPointeeType(value)
		isBlock := value.opcode == opVariable && block.opcode == opTypeStruct
		if !isBlock || !strings.HasPrefix(m.findName(block.id, noMember), "TableOf") {
			continue
		}
		if _, err := structs.convertBlock(m, block); err != nil {
			return nil, err
		}
		macro, err := m.generateTableMacro(m.definitions[block.operand(0)])
		if err != nil {
			return nil, err
		}
		macros = append(macros, macro)
	}
	return macros, nil
}

func (m *module) generateTableMacro(array instruction) (string, error) {
	rowTypeID := array.operand(0)
	rowName := m.findName(rowTypeID, noMember)
	stride, _ := m.findDecoration(array.id, noMember, decorationArrayStride)
	if stride%tableTexelSize != 0 {
		return "", fmt.Errorf("%s takes %d bytes, expected a multiple of %d in a table",
			rowName, stride, tableTexelSize)
	}
	texelsPerRow := stride / tableTexelSize
	var macro strings.Builder
	fmt.Fprintf(&macro, "%s_FROM_TEXELS(texels,row)=", rowName)
	for i := range texelsPerRow {
		fmt.Fprintf(&macro, "uvec4 t%d = imageLoad(texels, row * %d + %[1]d); ", i, texelsPerRow)
	}
	fmt.Fprintf(&macro, "return %s;", m.generateDecoder(rowTypeID, 0))
	return macro.String(), nil
}

// generateDecoder returns a GLSL expression for the value of type typeID at a byte offset in the texels t0, t1, ...
func (m *module) generateDecoder(typeID uint32, offset int) string {
	var arguments []string
	switch t := m.definitions[typeID]; t.opcode {
	case opTypeFloat, opTypeInt:
		format := map[string]string{"float": "uintBitsToFloat(%s)", "int": "int(%s)", "uint": "%s"}[toScalarKind(t)]
		return fmt.Sprintf(format, fmt.Sprintf("t%d[%d]", offset/tableTexelSize, offset%tableTexelSize/4))
	case opTypeVector:
		for i := range int(t.operand(1)) {
			arguments = append(arguments, m.generateDecoder(t.operand(0), offset+4*i))
		}
		prefix := map[string]string{"int": "i", "uint": "u"}[toScalarKind(m.definitions[t.operand(0)])]
		return fmt.Sprintf("%svec%d(%s)", prefix, len(arguments), strings.Join(arguments, ", "))
	case opTypeStruct:
		for member, memberTypeID := range t.operands {
			memberOffset, _ := m.findDecoration(t.id, member, decorationOffset)
			arguments = append(arguments, m.generateDecoder(memberTypeID, offset+memberOffset))
		}
		return fmt.Sprintf("%s(%s)", m.findName(typeID, noMember), strings.Join(arguments, ", "))
	default:
		// The GLSL compiler reports this undeclared identifier, with the source location.
		return "a_table_holds_only_scalars_vectors_and_structs"
	}
}
