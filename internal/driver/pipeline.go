package driver

import (
	"fmt"
	"unsafe"

	"github.com/brume-engine/brume/internal/spv"
	"github.com/brume-engine/brume/internal/vk"
)

// Pipeline identifies a specialization of a program. The device compiles each on first use.
type Pipeline struct {
	Program   *Program // from [Device.LoadProgram]
	Constants [spv.MaxConstants]uint32
	Blend     BlendState // ignored for a compute program
}

// BlendState is the blend equation: source × factor + destination × (1 − source alpha).
type BlendState struct {
	Enable                   uint32 // a VkBool32
	ColorFactor, AlphaFactor vk.BlendFactor
}

type pipelineKey struct {
	Pipeline
	targetFormat vk.Format // 0 for a compute program
}

var vulkanStages = [...]vk.ShaderStageFlagBits{
	spv.Compute:  vk.SHADER_STAGE_COMPUTE_BIT,
	spv.Vertex:   vk.SHADER_STAGE_VERTEX_BIT,
	spv.Fragment: vk.SHADER_STAGE_FRAGMENT_BIT,
}

func (d *Device) getOrCreatePipeline(key pipelineKey) (vk.Pipeline, error) {
	if handle, ok := d.pipelines[key]; ok {
		return handle, nil
	}
	return d.createPipeline(key)
}

func (d *Device) createPipeline(key pipelineKey) (vk.Pipeline, error) {
	source := key.Program.source
	if key.Blend.Enable == vk.TRUE && !d.canBlend(key.targetFormat) {
		return 0, fmt.Errorf("%s: this device cannot blend into %s", source.Name, formatInfos[key.targetFormat].Name)
	}
	var stages []vk.PipelineShaderStageCreateInfo
	defer func() {
		for _, stage := range stages {
			d.vk.DestroyShaderModule(d.handle, stage.Module)
		}
	}()
	for stage, code := range source.stages() {
		module, err := d.createShaderModule(source.Name, code)
		if err != nil {
			return 0, err
		}
		stages = append(stages, vk.PipelineShaderStageCreateInfo{
			Stage:               vulkanStages[stage],
			Module:              module,
			PName:               vk.CString("main"),
			PSpecializationInfo: newSpecializationInfo(key.Constants),
		}.Typed())
	}

	var handle vk.Pipeline
	var result vk.Result
	if source.Compute != "" {
		info := vk.ComputePipelineCreateInfo{Stage: stages[0], Layout: key.Program.pipelineLayout}
		result = d.vk.CreateComputePipelines(d.handle, 0, 1, info.Ref(), &handle)
	} else {
		result = d.vk.CreateGraphicsPipelines(d.handle, 0, 1, newGraphicsPipelineInfo(key, stages), &handle)
	}
	if err := d.checkResult(result, "compile "+source.Name); err != nil {
		return 0, err
	}
	d.pipelines[key] = handle
	return handle, nil
}

func (d *Device) canBlend(format vk.Format) bool {
	if format == vk.FORMAT_R32G32B32A32_SFLOAT {
		return d.physical.Limits.BlendFloat32
	}
	return !formatInfos[format].isInteger
}

func (d *Device) createShaderModule(programName, code string) (vk.ShaderModule, error) {
	// The code is copied because a string need not be aligned to 4 bytes.
	words := make([]uint32, len(code)/4)
	copy(unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), 4*len(words)), code)
	info := vk.ShaderModuleCreateInfo{CodeSize: uintptr(4 * len(words)), PCode: &words[0]}
	var module vk.ShaderModule
	result := d.vk.CreateShaderModule(d.handle, info.Ref(), &module)
	return module, d.checkResult(result, "create a shader module for "+programName)
}

func newSpecializationInfo(constants [spv.MaxConstants]uint32) *vk.SpecializationInfo {
	entries := make([]vk.SpecializationMapEntry, spv.MaxConstants)
	for id := range entries {
		entries[id] = vk.SpecializationMapEntry{ConstantID: uint32(id), Offset: uint32(4 * id), Size: 4}
	}
	return &vk.SpecializationInfo{
		MapEntryCount: spv.MaxConstants,
		PMapEntries:   &entries[0],
		DataSize:      4 * spv.MaxConstants,
		PData:         unsafe.Pointer(&constants),
	}
}

// newGraphicsPipelineInfo describes the one form of graphics pipeline that Brume uses: a triangle list with no vertex
// attributes (vertex pulling), drawn into a single color attachment.
func newGraphicsPipelineInfo(
	key pipelineKey, stages []vk.PipelineShaderStageCreateInfo,
) *vk.GraphicsPipelineCreateInfo {
	attachment := vk.PipelineColorBlendAttachmentState{
		BlendEnable:         key.Blend.Enable,
		SrcColorBlendFactor: key.Blend.ColorFactor,
		SrcAlphaBlendFactor: key.Blend.AlphaFactor,
		DstColorBlendFactor: vk.BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
		DstAlphaBlendFactor: vk.BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
		ColorWriteMask: vk.COLOR_COMPONENT_R_BIT | vk.COLOR_COMPONENT_G_BIT |
			vk.COLOR_COMPONENT_B_BIT | vk.COLOR_COMPONENT_A_BIT,
	}
	rendering := vk.PipelineRenderingCreateInfo{ColorAttachmentCount: 1, PColorAttachmentFormats: &key.targetFormat}
	inputAssembly := vk.PipelineInputAssemblyStateCreateInfo{Topology: vk.PRIMITIVE_TOPOLOGY_TRIANGLE_LIST}
	multisample := vk.PipelineMultisampleStateCreateInfo{RasterizationSamples: vk.SAMPLE_COUNT_1_BIT}
	colorBlend := vk.PipelineColorBlendStateCreateInfo{AttachmentCount: 1, PAttachments: &attachment}
	dynamicStates := []vk.DynamicState{vk.DYNAMIC_STATE_VIEWPORT, vk.DYNAMIC_STATE_SCISSOR}
	dynamic := vk.PipelineDynamicStateCreateInfo{
		DynamicStateCount: uint32(len(dynamicStates)),
		PDynamicStates:    &dynamicStates[0],
	}
	return vk.GraphicsPipelineCreateInfo{
		PNext:               unsafe.Pointer(rendering.Ref()),
		StageCount:          uint32(len(stages)),
		PStages:             &stages[0],
		PVertexInputState:   vk.PipelineVertexInputStateCreateInfo{}.Ref(),
		PInputAssemblyState: inputAssembly.Ref(),
		PViewportState:      vk.PipelineViewportStateCreateInfo{ViewportCount: 1, ScissorCount: 1}.Ref(),
		PRasterizationState: vk.PipelineRasterizationStateCreateInfo{LineWidth: 1}.Ref(),
		PMultisampleState:   multisample.Ref(),
		PColorBlendState:    colorBlend.Ref(),
		PDynamicState:       dynamic.Ref(),
		Layout:              key.Program.pipelineLayout,
	}.Ref()
}

func (d *Device) destroyPipelines() {
	for _, pipeline := range d.pipelines {
		d.vk.DestroyPipeline(d.handle, pipeline)
	}
	for _, program := range d.programs {
		d.vk.DestroyPipelineLayout(d.handle, program.pipelineLayout)
		d.vk.DestroyDescriptorSetLayout(d.handle, program.setLayout)
	}
}
