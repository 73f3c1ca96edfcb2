package graph

import (
	"image"

	"github.com/brume-engine/brume/internal/driver"
	"github.com/brume-engine/brume/internal/vk"
)

// FillBuffer declares a pass that sets each 32-bit word of dst to value.
func (g *Graph) FillBuffer(passName string, dst Buffer, value uint32) {
	g.addPass(passName, g.Stage, command{kind: fillBufferCommand, dst: dst.Ref, fillValue: value}, dst.asTransferDst())
}

// CopyBuffer declares a pass that copies src to the start of dst.
func (g *Graph) CopyBuffer(passName string, dst, src Buffer) {
	if g.isValidRef(src.Ref) {
		dst = dst.Slice(0, src.size)
	}
	c := command{kind: copyBufferCommand, dst: dst.Ref, src: src.Ref}
	g.addPass(passName, g.Stage, c, dst.asTransferDst(), src.asTransferSrc())
}

// CopyImage declares a pass in [UploadStage] that copies mip level srcLevel of src to dstOffset in mip level 0 of dst.
// The images must have the same format.
func (g *Graph) CopyImage(dst Image, dstOffset image.Point, src Image, srcLevel int) {
	c := command{kind: copyImageCommand, dst: dst.Ref, src: src.Ref, srcLevel: srcLevel}
	c.dstArea.Min = dstOffset
	g.addPass(uploadPassName, UploadStage, c, dst.asTransferDst(), src.asTransferSrc())
}

// CopyToLevel declares a pass that copies mip level 0 of src to mip level dstLevel of dst. The images must have the
// same format.
func (g *Graph) CopyToLevel(passName string, dst Image, dstLevel int, src Image) {
	c := command{kind: copyImageCommand, dst: dst.Ref, dstLevel: dstLevel, src: src.Ref}
	g.addPass(passName, g.Stage, c, dst.asTransferDst(), src.asTransferSrc())
}

func (b Buffer) asTransferSrc() resourceUse {
	return resourceUse{Ref: b.Ref, access: driver.TransferRead}
}

func (b Buffer) asTransferDst() resourceUse {
	return resourceUse{Ref: b.Ref, access: driver.TransferWrite}
}

func (i Image) asTransferSrc() resourceUse {
	return resourceUse{i.Ref, driver.TransferRead, vk.IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL}
}

func (i Image) asTransferDst() resourceUse {
	return resourceUse{i.Ref, driver.TransferWrite, vk.IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL}
}
