package driver

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"unsafe"

	"github.com/brume-engine/brume/internal/spv"
	"github.com/brume-engine/brume/internal/vk"
)

// ProgramSource converts to gpu.Program, which documents the fields.
type ProgramSource struct {
	Name                      string
	Compute, Vertex, Fragment string
	Bindings                  []string
	Constants                 []string
	PushBytes                 int
}

// stages returns an iterator over the program's stages and their SPIR-V.
func (s *ProgramSource) stages() iter.Seq2[spv.Stage, string] {
	return func(yield func(spv.Stage, string) bool) {
		for stage, code := range [...]string{spv.Compute: s.Compute, spv.Vertex: s.Vertex, spv.Fragment: s.Fragment} {
			if code != "" && !yield(spv.Stage(stage), code) {
				return
			}
		}
	}
}

// Program is the interface of a program as reflected from its SPIR-V, and the layout that its pipelines share.
type Program struct {
	Descriptors   []Descriptor // in ascending order of binding number
	WorkgroupSize int          // invocations along x; 0 for a graphics program

	source     *ProgramSource
	pushBytes  int
	bindPoint  vk.PipelineBindPoint
	stageFlags vk.ShaderStageFlags

	// These are set by [Device.LoadProgram].
	setLayout      vk.DescriptorSetLayout
	pipelineLayout vk.PipelineLayout
}

// Descriptor is one binding of descriptor set 0.
type Descriptor struct {
	Name   string
	Access Access
	Layout vk.ImageLayout // the layout that an image must be in; UNDEFINED for a buffer

	bindingNumber  uint32
	descriptorType spv.DescriptorType
	format         vk.Format // of a texel buffer or a storage image
	blockSize      int       // in bytes; 0 unless the descriptor is a block of fixed size
}

var (
	vulkanDescriptorTypes = [...]vk.DescriptorType{
		spv.StorageBuffer: vk.DESCRIPTOR_TYPE_STORAGE_BUFFER,
		spv.UniformBuffer: vk.DESCRIPTOR_TYPE_UNIFORM_BUFFER,
		spv.TexelBuffer:   vk.DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,
		spv.SampledImage:  vk.DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
		spv.StorageImage:  vk.DESCRIPTOR_TYPE_STORAGE_IMAGE,
	}
	descriptorLayouts = [...]vk.ImageLayout{
		spv.SampledImage: vk.IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
		spv.StorageImage: vk.IMAGE_LAYOUT_GENERAL,
	}
	stageReadAccesses = [...]Access{spv.Compute: ComputeRead, spv.Vertex: VertexRead, spv.Fragment: FragmentRead}
)

// ReflectProgram reads a program's interface from its SPIR-V. It needs no device, and the result cannot be bound.
func ReflectProgram(source *ProgramSource) (*Program, error) {
	isCompute := source.Compute != ""
	if isCompute == (source.Vertex != "") || isCompute == (source.Fragment != "") {
		return nil, errors.New("expected either Compute, or both Vertex and Fragment")
	}
	var reflected spv.Program
	for stage, code := range source.stages() {
		if err := reflected.AddStage(stage, []byte(code), spv.GoStructs{}); err != nil {
			return nil, err
		}
	}
	p := &Program{
		WorkgroupSize: reflected.WorkgroupSize,
		source:        source,
		pushBytes:     reflected.PushConstants.Size,
		bindPoint:     vk.PIPELINE_BIND_POINT_COMPUTE,
		stageFlags:    vk.SHADER_STAGE_COMPUTE_BIT,
	}
	if !isCompute {
		p.bindPoint = vk.PIPELINE_BIND_POINT_GRAPHICS
		p.stageFlags = vk.SHADER_STAGE_VERTEX_BIT | vk.SHADER_STAGE_FRAGMENT_BIT
	} else if p.WorkgroupSize < 1 {
		return nil, fmt.Errorf("local_size_x is %d, expected at least 1", p.WorkgroupSize)
	}
	for _, binding := range reflected.Bindings {
		p.Descriptors = append(p.Descriptors, newDescriptor(binding))
	}
	return p, nil
}

func newDescriptor(binding spv.Binding) Descriptor {
	descriptor := Descriptor{
		Name:           binding.Name,
		Layout:         descriptorLayouts[binding.Type],
		bindingNumber:  uint32(binding.Number),
		descriptorType: binding.Type,
		format:         findFormat(binding.Format),
		blockSize:      binding.Block.Size,
	}
	for _, stage := range binding.ReadingStages {
		descriptor.Access |= stageReadAccesses[stage]
	}
	if binding.IsWritable {
		descriptor.Access |= ComputeWrite
	}
	return descriptor
}

// checkDeclarations returns an error unless the Go declarations of the program match its SPIR-V. They differ if a
// shader was recompiled without generating its Go code again.
func (p *Program) checkDeclarations() error {
	declared := p.source.Bindings
	for i := range p.Descriptors {
		descriptor := &p.Descriptors[i]
		if i >= len(declared) {
			return fmt.Errorf("the shader has binding %d, %s, which is not declared",
				descriptor.bindingNumber, descriptor.Name)
		}
		// SPIR-V that was stripped of its debug information has no names.
		descriptor.Name = cmp.Or(descriptor.Name, declared[i])
		if descriptor.Name != declared[i] {
			return fmt.Errorf("the shader has binding %d, %s, which is declared as %s",
				descriptor.bindingNumber, descriptor.Name, declared[i])
		}
	}
	switch {
	case len(declared) > len(p.Descriptors):
		return fmt.Errorf("binding %s is declared, but is not in the shader", declared[len(p.Descriptors)])
	case len(p.source.Constants) > spv.MaxConstants:
		return fmt.Errorf("len(Constants) is %d, expected at most %d", len(p.source.Constants), spv.MaxConstants)
	case p.source.PushBytes != p.pushBytes:
		return fmt.Errorf("PushBytes is %d, expected %d, the size in the shader", p.source.PushBytes, p.pushBytes)
	}
	return nil
}

// LoadProgram returns the program of source, ready to be bound. The first call for a source reflects and checks it.
func (d *Device) LoadProgram(source *ProgramSource) (*Program, error) {
	if p, ok := d.programs[source]; ok {
		return p, nil
	}
	if d.fatalErr != nil {
		return nil, d.fatalErr
	}
	p, err := ReflectProgram(source)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(p.checkDeclarations(), d.physical.checkDescriptorLimits(p)); err != nil {
		return nil, err
	}
	if err := d.createLayouts(p); err != nil {
		return nil, err
	}
	d.programs[source] = p
	return p, nil
}

// checkDescriptorLimits checks the two descriptor limits for which Vulkan guarantees only 4.
func (p *PhysicalDevice) checkDescriptorLimits(program *Program) error {
	var counts [len(vulkanDescriptorTypes)]int
	for _, descriptor := range program.Descriptors {
		counts[descriptor.descriptorType]++
	}
	if count := counts[spv.StorageBuffer]; count > p.maxStorageBuffers {
		return fmt.Errorf("the storage buffer count is %d, expected at most %d on %s",
			count, p.maxStorageBuffers, p.Name)
	}
	if count := counts[spv.TexelBuffer] + counts[spv.StorageImage]; count > p.maxStorageImages {
		return fmt.Errorf("the count of storage images and texel buffers is %d, expected at most %d on %s",
			count, p.maxStorageImages, p.Name)
	}
	return nil
}

func (d *Device) createLayouts(p *Program) error {
	bindings := make([]vk.DescriptorSetLayoutBinding, len(p.Descriptors))
	for i, descriptor := range p.Descriptors {
		bindings[i] = vk.DescriptorSetLayoutBinding{
			Binding:         descriptor.bindingNumber,
			DescriptorType:  vulkanDescriptorTypes[descriptor.descriptorType],
			DescriptorCount: 1,
			StageFlags:      p.stageFlags,
		}
	}
	setInfo := vk.DescriptorSetLayoutCreateInfo{
		Flags:        vk.DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR,
		BindingCount: uint32(len(bindings)),
		PBindings:    unsafe.SliceData(bindings),
	}
	result := d.vk.CreateDescriptorSetLayout(d.handle, setInfo.Ref(), &p.setLayout)
	if err := d.checkResult(result, "create a descriptor set layout"); err != nil {
		return err
	}
	info := vk.PipelineLayoutCreateInfo{SetLayoutCount: 1, PSetLayouts: &p.setLayout}
	if p.pushBytes > 0 {
		info.PushConstantRangeCount = 1
		info.PPushConstantRanges = &vk.PushConstantRange{StageFlags: p.stageFlags, Size: uint32(p.pushBytes)}
	}
	result = d.vk.CreatePipelineLayout(d.handle, info.Ref(), &p.pipelineLayout)
	if err := d.checkResult(result, "create a pipeline layout"); err != nil {
		d.vk.DestroyDescriptorSetLayout(d.handle, p.setLayout)
		return err
	}
	return nil
}
