package driver

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/brume-engine/brume/internal/freelist"
	"github.com/brume-engine/brume/internal/spv"
	"github.com/brume-engine/brume/internal/vk"
)

// BoundResource is the value of one descriptor: a buffer range, or an image with a sampler.
type BoundResource struct {
	BufferRange
	Image   *Image
	Sampler Sampler
}

// Bind binds a pipeline, one resource for each of its program's descriptors, and its push constants. It skips each of
// the three if it is unchanged. A graphics pipeline must be bound inside a render pass, and a compute pipeline outside.
func (c *CommandBuffer) Bind(pipeline Pipeline, resources []BoundResource, push *[spv.MaxPushBytes]byte) {
	if c.err != nil {
		return
	}
	d := c.device
	program := pipeline.Program
	isNewProgram := program != c.boundPipeline.Program
	if key := (pipelineKey{pipeline, c.targetFormat}); key != c.boundPipeline {
		handle, err := d.getOrCreatePipeline(key)
		if !c.checkError(err) {
			return
		}
		d.vk.CmdBindPipeline(c.handle, program.bindPoint, handle)
		c.boundPipeline = key
	}
	if len(resources) > 0 && (isNewProgram || !slices.Equal(resources, c.boundResources[:len(resources)])) {
		if !c.checkError(c.pushDescriptors(program, resources)) {
			return
		}
	}
	size := program.pushBytes
	if size > 0 && (isNewProgram || string(push[:size]) != string(c.args.pushConstants[:size])) {
		c.args.pushConstants = *push
		data := unsafe.Pointer(&c.args.pushConstants)
		d.vk.CmdPushConstants(c.handle, program.pipelineLayout, program.stageFlags, 0, uint32(size), data)
	}
}

func (c *CommandBuffer) pushDescriptors(program *Program, resources []BoundResource) error {
	d := c.device
	args := &c.args
	for i := range program.Descriptors {
		descriptor := &program.Descriptors[i]
		var err error
		switch descriptor.descriptorType {
		case spv.StorageBuffer, spv.UniformBuffer:
			args.bufferInfos[i], err = d.describeBuffer(descriptor, resources[i].BufferRange)
		case spv.TexelBuffer:
			args.texelViews[i], err = d.describeTexelBuffer(descriptor, resources[i].BufferRange)
		case spv.SampledImage:
			args.imageInfos[i], err = d.describeSampledImage(resources[i].Image, resources[i].Sampler)
		case spv.StorageImage:
			args.imageInfos[i], err = d.describeStorageImage(descriptor, resources[i].Image)
		}
		if err != nil {
			return fmt.Errorf("%s: binding %s: %w", program.source.Name, descriptor.Name, err)
		}
		args.descriptorWrites[i] = vk.WriteDescriptorSet{
			DstBinding:      descriptor.bindingNumber,
			DescriptorCount: 1,
			DescriptorType:  vulkanDescriptorTypes[descriptor.descriptorType],
			// Vulkan reads only the one of these that matches DescriptorType.
			PBufferInfo:      &args.bufferInfos[i],
			PImageInfo:       &args.imageInfos[i],
			PTexelBufferView: &args.texelViews[i],
		}.Typed()
	}
	copy(c.boundResources[:], resources)
	d.vk.CmdPushDescriptorSetKHR(c.handle, program.bindPoint, program.pipelineLayout, 0,
		uint32(len(resources)), &args.descriptorWrites[0])
	return nil
}

// checkBindableRange returns an error unless shaders can bind r.
func (d *Device) checkBindableRange(r BufferRange, offsetAlignment int) error {
	if err := d.checkRange(r); err != nil {
		return err
	}
	if r.Buffer.memory.block.usage != DeviceLocal {
		return errors.New("the buffer is not in device-local memory")
	}
	return checkAlignment("offset", r.Offset, offsetAlignment)
}

func (d *Device) describeBuffer(descriptor *Descriptor, r BufferRange) (info vk.DescriptorBufferInfo, err error) {
	isUniform := descriptor.descriptorType == spv.UniformBuffer
	offsetAlignment := d.physical.storageOffsetAlignment
	if isUniform {
		offsetAlignment = d.physical.uniformOffsetAlignment
	}
	if err := d.checkBindableRange(r, offsetAlignment); err != nil {
		return info, err
	}
	if r.Size < descriptor.blockSize {
		return info, fmt.Errorf("the buffer size is %d, expected at least %d, the size of the shader's block",
			r.Size, descriptor.blockSize)
	}
	if isUniform && descriptor.blockSize > 0 {
		// Bind only the block, because maxUniformBufferRange can be as low as 16 KiB.
		r.Size = min(r.Size, freelist.RoundUp(descriptor.blockSize, 16))
	}
	if maxSize := d.physical.Limits.MaxBindingBytes; r.Size > maxSize {
		return info, fmt.Errorf("the buffer size is %d, expected at most %d (MaxBindingBytes)", r.Size, maxSize)
	}
	return vk.DescriptorBufferInfo{Buffer: r.Buffer.handle, Offset: uint64(r.Offset), Range: uint64(r.Size)}, nil
}

func (d *Device) describeTexelBuffer(descriptor *Descriptor, r BufferRange) (vk.BufferView, error) {
	if err := d.checkBindableRange(r, d.physical.storageOffsetAlignment); err != nil {
		return 0, err
	}
	if r.Offset != 0 {
		return 0, fmt.Errorf("the offset is %d, expected 0 for a texel buffer", r.Offset)
	}
	texelCount := r.Size / formatInfos[descriptor.format].TexelSize
	if maxCount := d.physical.Limits.MaxTexelCount; texelCount > maxCount {
		return 0, fmt.Errorf("the texel count is %d, expected at most %d (MaxTexelCount)", texelCount, maxCount)
	}
	return r.Buffer.getOrCreateView(descriptor.format)
}

func (d *Device) describeSampledImage(i *Image, sampler Sampler) (info vk.DescriptorImageInfo, err error) {
	if err := d.CheckImage(i); err != nil {
		return info, err
	}
	if format := &formatInfos[i.desc.Format]; format.isInteger && !sampler.Nearest {
		return info, fmt.Errorf("Sampler.Nearest is false, but the format %s cannot be filtered", format.Name)
	}
	info = vk.DescriptorImageInfo{ImageView: i.view, ImageLayout: vk.IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL}
	info.Sampler, err = d.getOrCreateSampler(samplerKey{sampler, i.desc.Mipmapped})
	return info, err
}

func (d *Device) describeStorageImage(descriptor *Descriptor, i *Image) (info vk.DescriptorImageInfo, err error) {
	if err := d.CheckImage(i); err != nil {
		return info, err
	}
	if !i.desc.Storage {
		return info, errors.New("ImageSpec.Storage is false, expected true for a storage image")
	}
	if i.desc.Format != descriptor.format {
		return info, fmt.Errorf("the image format is %s, expected %s",
			formatInfos[i.desc.Format].Name, formatInfos[descriptor.format].Name)
	}
	return vk.DescriptorImageInfo{ImageView: i.view, ImageLayout: vk.IMAGE_LAYOUT_GENERAL}, nil
}
