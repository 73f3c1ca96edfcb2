package driver

import (
	"cmp"
	"fmt"
	"image"

	"github.com/brume-engine/brume/internal/validate"
	"github.com/brume-engine/brume/internal/vk"
)

// BeginRendering begins a render pass on area of target, and sets the viewport and the scissor to area.
func (c *CommandBuffer) BeginRendering(
	target *Image, area image.Rectangle, loadOp vk.AttachmentLoadOp, clearColor [4]float32,
) {
	d := c.device
	if !c.checkError(cmp.Or(d.checkArea(target, 0, area), d.CheckRenderTarget(target), checkLoadOp(loadOp))) {
		return
	}
	args := &c.args
	args.attachment = vk.RenderingAttachmentInfo{
		ImageView:   target.view,
		ImageLayout: vk.IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
		LoadOp:      loadOp,
		StoreOp:     vk.ATTACHMENT_STORE_OP_STORE,
		ClearValue:  vk.ClearValue{Color: vk.ClearColorValue{Float32: clearColor}},
	}.Typed()
	args.rendering = vk.RenderingInfo{
		RenderArea: vk.Rect2D{
			Offset: vk.Offset2D{X: int32(area.Min.X), Y: int32(area.Min.Y)},
			Extent: vk.Extent2D{Width: uint32(area.Dx()), Height: uint32(area.Dy())},
		},
		LayerCount:           1,
		ColorAttachmentCount: 1,
		PColorAttachments:    &args.attachment,
	}.Typed()
	args.viewport = vk.Viewport{
		X:        float32(area.Min.X),
		Y:        float32(area.Min.Y),
		Width:    float32(area.Dx()),
		Height:   float32(area.Dy()),
		MaxDepth: 1,
	}
	d.vk.CmdBeginRendering(c.handle, &args.rendering)
	d.vk.CmdSetViewport(c.handle, 0, 1, &args.viewport)
	d.vk.CmdSetScissor(c.handle, 0, 1, &args.rendering.RenderArea)
	c.targetFormat = target.desc.Format
}

func checkLoadOp(loadOp vk.AttachmentLoadOp) error {
	return validate.Check("", validate.IntInRange("Target.Load", int(loadOp), 0, int(vk.ATTACHMENT_LOAD_OP_DONT_CARE)))
}

// EndRendering ends the render pass. Call it after each [CommandBuffer.BeginRendering], even after an error.
func (c *CommandBuffer) EndRendering() {
	if c.targetFormat != 0 {
		c.device.vk.CmdEndRendering(c.handle)
		c.targetFormat = 0
	}
}

// Draw draws one instance of a triangle list with the bound pipeline.
func (c *CommandBuffer) Draw(vertexCount, firstInstance int) {
	if c.err == nil {
		c.device.vk.CmdDraw(c.handle, uint32(vertexCount), 1, 0, uint32(firstInstance))
	}
}

// BindIndexBuffer binds a buffer of 16-bit indices.
func (c *CommandBuffer) BindIndexBuffer(indices BufferRange) {
	if c.checkError(c.device.checkRange(indices)) {
		c.device.vk.CmdBindIndexBuffer(c.handle, indices.Buffer.handle, uint64(indices.Offset), vk.INDEX_TYPE_UINT16)
	}
}

// DrawIndexed is [CommandBuffer.Draw] with the first indexCount indices, adding vertexOffset to each.
func (c *CommandBuffer) DrawIndexed(indexCount, vertexOffset, firstInstance int) {
	if c.err == nil {
		c.device.vk.CmdDrawIndexed(c.handle, uint32(indexCount), 1, 0, int32(vertexOffset), uint32(firstInstance))
	}
}

// Dispatch runs the bound compute pipeline on x by y workgroups.
func (c *CommandBuffer) Dispatch(x, y int) {
	var err error
	if maxCount := c.device.physical.Limits.MaxWorkgroups; min(x, y) < 0 || max(x, y) > maxCount {
		err = fmt.Errorf("a dispatch has %d×%d workgroups, expected 0 to %d along each axis", x, y, maxCount)
	}
	if c.checkError(err) {
		c.device.vk.CmdDispatch(c.handle, uint32(x), uint32(y), 1)
	}
}
