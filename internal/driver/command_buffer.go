package driver

import (
	"cmp"
	"unsafe"

	"github.com/brume-engine/brume/internal/spv"
	"github.com/brume-engine/brume/internal/vk"
)

// CommandBuffer records one submission. Its commands return no errors. It keeps the first error for
// [CommandBuffer.Submit], and skips the commands that could depend on the failed one.
type CommandBuffer struct {
	device        *Device
	pool          vk.CommandPool
	handle        vk.CommandBuffer
	fence         uint64
	err           error
	usesSwapchain bool
	timer         passTimer
	staging       *Buffer
	uploadBytes   int // the part of staging that the submission uses

	targetFormat   vk.Format // of the current render pass, or 0 outside one
	boundPipeline  pipelineKey
	boundResources [spv.MaxBindings]BoundResource

	args commandArguments
}

// commandArguments holds the structs that Vulkan commands take by pointer. As local variables, each would escape and
// cost a heap allocation.
type commandArguments struct {
	begin            vk.CommandBufferBeginInfo
	dependency       vk.DependencyInfo
	memoryBarrier    vk.MemoryBarrier2
	imageBarriers    []vk.ImageMemoryBarrier2
	bufferCopy       vk.BufferCopy
	bufferImageCopy  vk.BufferImageCopy
	imageCopy        vk.ImageCopy
	rendering        vk.RenderingInfo
	attachment       vk.RenderingAttachmentInfo
	viewport         vk.Viewport
	descriptorWrites [spv.MaxBindings]vk.WriteDescriptorSet
	bufferInfos      [spv.MaxBindings]vk.DescriptorBufferInfo
	imageInfos       [spv.MaxBindings]vk.DescriptorImageInfo
	texelViews       [spv.MaxBindings]vk.BufferView
	pushConstants    [spv.MaxPushBytes]byte
	label            vk.DebugUtilsLabelEXT
	labelText        []byte
	submit           vk.SubmitInfo2
	commandBuffer    vk.CommandBufferSubmitInfo
	waitSemaphore    vk.SemaphoreSubmitInfo
	signalSemaphores [2]vk.SemaphoreSubmitInfo
}

func (d *Device) newCommandBuffer() (*CommandBuffer, error) {
	c := &CommandBuffer{device: d}
	poolInfo := vk.CommandPoolCreateInfo{
		Flags:            vk.COMMAND_POOL_CREATE_TRANSIENT_BIT,
		QueueFamilyIndex: d.physical.queueFamily,
	}
	result := d.vk.CreateCommandPool(d.handle, poolInfo.Ref(), &c.pool)
	if err := d.checkResult(result, "create a command pool"); err != nil {
		return nil, err
	}
	info := vk.CommandBufferAllocateInfo{CommandPool: c.pool, CommandBufferCount: 1}
	result = d.vk.AllocateCommandBuffers(d.handle, info.Ref(), &c.handle)
	if err := d.checkResult(result, "allocate a command buffer"); err != nil {
		d.vk.DestroyCommandPool(d.handle, c.pool)
		return nil, err
	}
	return c, nil
}

func (c *CommandBuffer) begin() error {
	d := c.device
	c.err = nil
	c.usesSwapchain = false
	c.uploadBytes = 0
	c.boundPipeline = pipelineKey{}
	c.timer.receiver = nil
	if err := d.checkResult(d.vk.ResetCommandPool(d.handle, c.pool, 0), "reset a command pool"); err != nil {
		return err
	}
	c.args.begin = vk.CommandBufferBeginInfo{Flags: vk.COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT}.Typed()
	return d.checkResult(d.vk.BeginCommandBuffer(c.handle, &c.args.begin), "begin a command buffer")
}

// Err returns the first recording error.
func (c *CommandBuffer) Err() error { return c.err }

// checkError keeps err if it is the first recording error, and reports whether recording can continue.
func (c *CommandBuffer) checkError(err error) (ok bool) {
	c.err = cmp.Or(c.err, err)
	return c.err == nil
}

// PipelineBarrier records all of barriers as one command. Those without an image are merged into one global memory
// barrier, which is also how Vulkan drivers implement buffer barriers.
func (c *CommandBuffer) PipelineBarrier(barriers []Barrier) {
	if len(barriers) == 0 {
		return
	}
	args := &c.args
	args.memoryBarrier = vk.MemoryBarrier2{}.Typed()
	args.imageBarriers = args.imageBarriers[:0]
	args.dependency = vk.DependencyInfo{PMemoryBarriers: &args.memoryBarrier}.Typed()
	for _, b := range barriers {
		srcStageMask, _ := b.Source.toVulkanMasks()
		_, srcAccessMask := (b.Source & AnyWrite).toVulkanMasks()
		dstStageMask, dstAccessMask := b.Destination.toVulkanMasks()
		if b.Image == nil {
			args.memoryBarrier.SrcStageMask |= srcStageMask
			args.memoryBarrier.SrcAccessMask |= srcAccessMask
			args.memoryBarrier.DstStageMask |= dstStageMask
			args.memoryBarrier.DstAccessMask |= dstAccessMask
			args.dependency.MemoryBarrierCount = 1
			continue
		}
		if !c.checkError(c.device.checkTransition(b.Image, b.NewLayout)) {
			return
		}
		if b.Image == c.device.swapchain.acquiredImage() {
			c.usesSwapchain = true
		}
		args.imageBarriers = append(args.imageBarriers, vk.ImageMemoryBarrier2{
			SrcStageMask:        srcStageMask,
			SrcAccessMask:       srcAccessMask,
			DstStageMask:        dstStageMask,
			DstAccessMask:       dstAccessMask,
			OldLayout:           b.OldLayout,
			NewLayout:           b.NewLayout,
			SrcQueueFamilyIndex: vk.QUEUE_FAMILY_IGNORED,
			DstQueueFamilyIndex: vk.QUEUE_FAMILY_IGNORED,
			Image:               b.Image.handle,
			SubresourceRange:    b.Image.subresourceRange(),
		}.Typed())
	}
	args.dependency.ImageMemoryBarrierCount = uint32(len(args.imageBarriers))
	args.dependency.PImageMemoryBarriers = unsafe.SliceData(args.imageBarriers)
	c.device.vk.CmdPipelineBarrier2(c.handle, &args.dependency)
}

func (d *Device) checkTransition(i *Image, newLayout vk.ImageLayout) error {
	if newLayout == vk.IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL {
		return d.CheckRenderTarget(i)
	}
	return d.CheckImage(i)
}
