// Package spv reflects a shader program's interface from its SPIR-V. spirv/gen generates Go code from the result, and
// package driver derives pipeline layouts and resource accesses from it.
package spv

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// The limits of a program's interface.
const (
	MaxBindings  = 16
	MaxConstants = 12
	MaxPushBytes = 128
)

// Stage is a shader stage.
type Stage uint8

// The stages.
const (
	Compute Stage = iota
	Vertex
	Fragment
)

// String returns the name of the field of gpu.Program that holds the stage's code.
func (s Stage) String() string { return [...]string{"Compute", "Vertex", "Fragment"}[s] }

// DescriptorType is the type of a binding.
type DescriptorType uint8

// The descriptor types, with their GLSL declarations.
const (
	StorageBuffer DescriptorType = iota // buffer block
	UniformBuffer                       // uniform block
	TexelBuffer                         // imageBuffer
	SampledImage                        // sampler2D
	StorageImage                        // image2D
)

// IsImage reports whether the binding takes an image rather than a buffer.
func (t DescriptorType) IsImage() bool { return t == SampledImage || t == StorageImage }

// Program is the interface of a compute shader, or of a vertex and a fragment shader.
type Program struct {
	Bindings      []Binding  // in ascending order of Number
	Constants     []Constant // in ascending order of ID
	PushConstants GoType
	WorkgroupSize int // local_size_x
}

// Binding is a binding of descriptor set 0.
type Binding struct {
	Name          string
	Number        int
	Type          DescriptorType
	Format        string // the GLSL format qualifier of a texel buffer or a storage image
	Block         GoType // of a storage or uniform buffer; its Size is 0 for a runtime-sized array
	ReadingStages []Stage
	IsWritable    bool // by the compute stage, since no other may write
}

// Constant is a specialization constant.
type Constant struct {
	Name   string
	ID     int
	IsBool bool
}

// AddStage merges the interface of one stage's SPIR-V into p, and adds the struct types of its blocks to structs.
func (p *Program) AddStage(stage Stage, code []byte, structs GoStructs) error {
	m, err := parseModule(code)
	if err != nil {
		return err
	}
	if stage == Compute {
		p.WorkgroupSize = m.findWorkgroupSize()
	}
	for _, value := range m.values {
		if err := p.addValue(m, value, stage, structs); err != nil {
			return err
		}
	}
	if len(p.Bindings) > MaxBindings {
		return fmt.Errorf("the binding count is %d, expected at most %d", len(p.Bindings), MaxBindings)
	}
	slices.SortFunc(p.Bindings, func(a, b Binding) int { return cmp.Compare(a.Number, b.Number) })
	slices.SortFunc(p.Constants, func(a, b Constant) int { return cmp.Compare(a.ID, b.ID) })
	return nil
}

// addValue adds a constant or a variable to p, if it is part of the interface.
func (p *Program) addValue(m *module, value instruction, stage Stage, structs GoStructs) error {
	if id, ok := m.findDecoration(value.id, noMember, decorationSpecID); ok {
		name := m.findName(value.id, noMember)
		return p.mergeConstant(Constant{Name: name, ID: id, IsBool: value.opcode != opSpecConstant})
	}
	if number, ok := m.findDecoration(value.id, noMember, decorationBinding); ok {
		binding, err := reflectBinding(m, value, stage, structs)
		if err != nil {
			return fmt.Errorf("binding %s: %w", binding.Name, err)
		}
		binding.Number = number
		return p.mergeBinding(binding)
	}
	if value.opcode == opVariable && value.operand(1) == storageClassPushConstant {
		block, err := structs.convertStruct(m, m.findPointeeType(value), 0)
		if err != nil {
			return err
		}
		if block.Size > MaxPushBytes {
			return fmt.Errorf("the push constants take %d bytes, expected at most %d", block.Size, MaxPushBytes)
		}
		p.PushConstants = block
	}
	return nil
}

func (p *Program) mergeConstant(c Constant) error {
	if c.ID >= MaxConstants {
		return fmt.Errorf("the constant_id of %s is %d, expected 0 to %d", c.Name, c.ID, MaxConstants-1)
	}
	index := slices.IndexFunc(p.Constants, func(existing Constant) bool { return existing.ID == c.ID })
	if index < 0 {
		p.Constants = append(p.Constants, c)
	} else if p.Constants[index] != c {
		return fmt.Errorf("constant_id %d has two different declarations, %s and %s",
			c.ID, p.Constants[index].Name, c.Name)
	}
	return nil
}

func (p *Program) mergeBinding(b Binding) error {
	index := slices.IndexFunc(p.Bindings, func(existing Binding) bool { return existing.Number == b.Number })
	if index < 0 {
		p.Bindings = append(p.Bindings, b)
		return nil
	}
	existing := &p.Bindings[index]
	if existing.Name != b.Name || existing.Type != b.Type {
		return fmt.Errorf("binding %d has two different declarations, %s and %s", b.Number, existing.Name, b.Name)
	}
	existing.ReadingStages = append(existing.ReadingStages, b.ReadingStages...)
	existing.IsWritable = existing.IsWritable || b.IsWritable
	return nil
}

// formatQualifiers maps the supported SPIR-V image formats to their GLSL qualifiers.
var formatQualifiers = map[uint32]string{
	1: "rgba32f", 2: "rgba16f", 3: "r32f", 4: "rgba8", 6: "rg32f", 30: "rgba32ui", 33: "r32ui", 35: "rg32ui",
}

// reflectBinding describes variable, except for its Number. The result has a Name even with an error.
func reflectBinding(m *module, variable instruction, stage Stage, structs GoStructs) (b Binding, err error) {
	b.Name = m.findName(variable.id, noMember)
	accessTarget := target{variable.id, noMember} // has the decorations for readonly and writeonly
	switch t := m.findPointeeType(variable); t.opcode {
	case opTypeSampledImage:
		b.Type = SampledImage
	case opTypeImage:
		b.Type = StorageImage
		if t.operand(1) == dimBuffer {
			b.Type = TexelBuffer
		}
		b.Format = formatQualifiers[t.operand(6)]
		if b.Format == "" {
			return b, fmt.Errorf("the format qualifier is missing or unsupported, expected one of %v",
				slices.Sorted(maps.Values(formatQualifiers)))
		}
	case opTypeStruct:
		// Without an instance name, a uniform block takes its type's name, and a storage block its first member's.
		b.Type = StorageBuffer
		if variable.operand(1) == storageClassUniform {
			b.Type = UniformBuffer
			b.Name = cmp.Or(b.Name, m.findName(t.id, noMember))
		}
		b.Name = cmp.Or(b.Name, m.findName(t.id, 0))
		accessTarget = target{t.id, 0}
		b.Block, err = structs.convertBlock(m, t)
		if err != nil {
			return b, err
		}
	default:
		return b, errors.New("descriptor arrays and separate samplers are not supported")
	}
	if set, _ := m.findDecoration(variable.id, noMember, decorationDescriptorSet); set != 0 {
		return b, fmt.Errorf("the descriptor set is %d, expected 0", set)
	}

	_, isReadOnly := m.findDecoration(accessTarget.id, accessTarget.member, decorationNonWritable)
	_, isWriteOnly := m.findDecoration(accessTarget.id, accessTarget.member, decorationNonReadable)
	if !isWriteOnly {
		b.ReadingStages = []Stage{stage}
	}
	b.IsWritable = !isReadOnly && b.Type != SampledImage && b.Type != UniformBuffer
	if b.IsWritable && stage != Compute {
		return b, errors.New("only a compute shader may write a resource: declare it readonly")
	}
	return b, nil
}
