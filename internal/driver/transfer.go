package driver

import (
	"cmp"
	"fmt"
	"image"

	"github.com/brume-engine/brume/internal/vk"
)

// maxRetainedStagingBytes keeps one large upload from holding its staging memory indefinitely.
const maxRetainedStagingBytes = maxBlockSize / 2

// AcquireStaging returns an [Upload] buffer of at least size bytes for this submission, or nil after an error.
// Call it at most once per submission.
func (c *CommandBuffer) AcquireStaging(size int) *Buffer {
	var err error
	c.uploadBytes = size
	c.staging, err = c.device.ResizeBuffer(c.staging, size, Upload)
	c.checkError(err)
	return c.staging
}

func (c *CommandBuffer) releaseStaging() {
	c.staging.Close()
	c.staging = nil
}

// FillBuffer sets each 32-bit word of dst to value.
func (c *CommandBuffer) FillBuffer(dst BufferRange, value uint32) {
	d := c.device
	err := cmp.Or(d.checkRange(dst), checkAlignment("offset", dst.Offset, 4), checkAlignment("size", dst.Size, 4))
	if c.checkError(err) {
		d.vk.CmdFillBuffer(c.handle, dst.Buffer.handle, uint64(dst.Offset), uint64(dst.Size), value)
	}
}

// CopyBuffer copies src.Size bytes from src to dst. It ignores dst.Size.
func (c *CommandBuffer) CopyBuffer(dst, src BufferRange) {
	d := c.device
	dst.Size = src.Size
	if !c.checkError(cmp.Or(d.checkRange(src), d.checkRange(dst), checkDisjoint(dst, src))) {
		return
	}
	c.args.bufferCopy = vk.BufferCopy{
		SrcOffset: uint64(src.Offset),
		DstOffset: uint64(dst.Offset),
		Size:      uint64(src.Size),
	}
	d.vk.CmdCopyBuffer(c.handle, src.Buffer.handle, dst.Buffer.handle, 1, &c.args.bufferCopy)
}

func checkDisjoint(dst, src BufferRange) error {
	distance := max(dst.Offset, src.Offset) - min(dst.Offset, src.Offset)
	if dst.Buffer == src.Buffer && distance < src.Size {
		return fmt.Errorf("a copy of %d bytes from offset %d to offset %d overlaps itself",
			src.Size, src.Offset, dst.Offset)
	}
	return nil
}

// CopyBufferToImage copies tightly packed rows from src to area of a mip level of dst. It ignores src.Size.
func (c *CommandBuffer) CopyBufferToImage(dst *Image, level int, area image.Rectangle, src BufferRange) {
	if !c.checkError(c.device.checkBufferImageCopy(dst, level, area, src)) {
		return
	}
	region := c.buildBufferImageCopy(level, area, src.Offset)
	c.device.vk.CmdCopyBufferToImage(c.handle,
		src.Buffer.handle, dst.handle, vk.IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, region)
}

// CopyImageToBuffer copies mip level 0 of src to dst as tightly packed rows. It ignores dst.Size.
func (c *CommandBuffer) CopyImageToBuffer(dst BufferRange, src *Image) {
	area := src.desc.MipBounds(0)
	if !c.checkError(c.device.checkBufferImageCopy(src, 0, area, dst)) {
		return
	}
	region := c.buildBufferImageCopy(0, area, dst.Offset)
	c.device.vk.CmdCopyImageToBuffer(c.handle,
		src.handle, vk.IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, dst.Buffer.handle, 1, region)
}

func (d *Device) checkBufferImageCopy(i *Image, level int, area image.Rectangle, rows BufferRange) error {
	if err := d.checkArea(i, level, area); err != nil {
		return err
	}
	texelSize := formatInfos[i.desc.Format].TexelSize
	rows.Size = area.Dx() * area.Dy() * texelSize
	return cmp.Or(d.checkRange(rows), checkAlignment("offset", rows.Offset, texelSize))
}

func (c *CommandBuffer) buildBufferImageCopy(level int, area image.Rectangle, bufferOffset int) *vk.BufferImageCopy {
	c.args.bufferImageCopy = vk.BufferImageCopy{
		BufferOffset:     uint64(bufferOffset),
		ImageSubresource: toSubresource(level),
		ImageOffset:      toOffset3D(area.Min),
		ImageExtent:      toExtent3D(area),
	}
	return &c.args.bufferImageCopy
}

// CopyImage copies all of mip level srcLevel of src to dstOffset in mip level dstLevel of dst.
func (c *CommandBuffer) CopyImage(dst *Image, dstLevel int, dstOffset image.Point, src *Image, srcLevel int) {
	if !c.checkError(c.device.checkImageCopy(dst, dstLevel, dstOffset, src, srcLevel)) {
		return
	}
	c.args.imageCopy = vk.ImageCopy{
		SrcSubresource: toSubresource(srcLevel),
		DstSubresource: toSubresource(dstLevel),
		DstOffset:      toOffset3D(dstOffset),
		Extent:         toExtent3D(src.desc.MipBounds(srcLevel)),
	}
	c.device.vk.CmdCopyImage(c.handle,
		src.handle, vk.IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
		dst.handle, vk.IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &c.args.imageCopy)
}

func (d *Device) checkImageCopy(dst *Image, dstLevel int, dstOffset image.Point, src *Image, srcLevel int) error {
	if err := d.checkMipLevel(src, srcLevel); err != nil {
		return err
	}
	if err := d.checkArea(dst, dstLevel, src.desc.MipBounds(srcLevel).Add(dstOffset)); err != nil {
		return err
	}
	if dst.desc.Format != src.desc.Format {
		return fmt.Errorf("the format of dst is %s, expected %s, the format of src",
			formatInfos[dst.desc.Format].Name, formatInfos[src.desc.Format].Name)
	}
	return nil
}

func toSubresource(level int) vk.ImageSubresourceLayers {
	return vk.ImageSubresourceLayers{AspectMask: vk.IMAGE_ASPECT_COLOR_BIT, MipLevel: uint32(level), LayerCount: 1}
}

func toOffset3D(point image.Point) vk.Offset3D {
	return vk.Offset3D{X: int32(point.X), Y: int32(point.Y)}
}

func toExtent3D(area image.Rectangle) vk.Extent3D {
	return vk.Extent3D{Width: uint32(area.Dx()), Height: uint32(area.Dy()), Depth: 1}
}
