package driver

import (
	"errors"
	"fmt"
	"image"
	"math/bits"

	"github.com/brume-engine/brume/internal/validate"
	"github.com/brume-engine/brume/internal/vk"
)

// ImageDesc describes a 2D image. gpu.ImageSpec documents the fields.
type ImageDesc struct {
	Width, Height      int
	Format             vk.Format
	Mipmapped, Storage bool
}

// MipLevelCount returns the number of mip levels.
func (desc ImageDesc) MipLevelCount() int {
	if !desc.Mipmapped {
		return 1
	}
	return bits.Len(uint(max(desc.Width, desc.Height)))
}

// MipBounds returns the bounds of a mip level.
func (desc ImageDesc) MipBounds(level int) image.Rectangle {
	return image.Rect(0, 0, max(desc.Width>>level, 1), max(desc.Height>>level, 1))
}

// Image is a VkImage with its memory and a view of all its mip levels.
type Image struct {
	device    *Device
	desc      ImageDesc
	handle    vk.Image // 0 once destroyed
	view      vk.ImageView
	memory    allocation // zero for an external image
	syncState SyncState
	// finalLayout is UNDEFINED unless the image is external: owned by the host application or the swapchain.
	finalLayout vk.ImageLayout
	// lastFence is the last submission that may use the image, or 0 until it is closed.
	lastFence uint64
}

// NewImage creates an image with undefined contents.
func (d *Device) NewImage(desc ImageDesc) (*Image, error) {
	if err := d.CheckImageDesc(desc); err != nil {
		return nil, err
	}
	info := vk.ImageCreateInfo{
		ImageType:   vk.IMAGE_TYPE_2D,
		Format:      desc.Format,
		Extent:      toExtent3D(desc.MipBounds(0)),
		MipLevels:   uint32(desc.MipLevelCount()),
		ArrayLayers: 1,
		Samples:     vk.SAMPLE_COUNT_1_BIT,
		Usage:       vk.IMAGE_USAGE_SAMPLED_BIT | vk.IMAGE_USAGE_TRANSFER_SRC_BIT | vk.IMAGE_USAGE_TRANSFER_DST_BIT,
	}
	if !desc.Mipmapped {
		info.Usage |= vk.IMAGE_USAGE_COLOR_ATTACHMENT_BIT
	}
	if desc.Storage {
		info.Usage |= vk.IMAGE_USAGE_STORAGE_BIT
	}
	i := &Image{device: d, desc: desc}
	if err := d.checkResult(d.vk.CreateImage(d.handle, info.Ref(), &i.handle), "create an image"); err != nil {
		return nil, err
	}
	err := i.bindMemory()
	if err == nil {
		err = i.createView()
	}
	if err != nil {
		i.destroy()
		return nil, err
	}
	d.openResources[i] = struct{}{}
	return i, nil
}

// ImportImage wraps an image that the host application owns. Each submission finds it in initialLayout, and must
// leave it in finalLayout, which must not be UNDEFINED.
func (d *Device) ImportImage(
	handle vk.Image, desc ImageDesc, initialLayout, finalLayout vk.ImageLayout,
) (*Image, error) {
	if err := d.CheckImageDesc(desc); err != nil {
		return nil, err
	}
	i := &Image{
		device:      d,
		desc:        desc,
		handle:      handle,
		syncState:   SyncState{LastWrite: External, Layout: initialLayout},
		finalLayout: finalLayout,
	}
	if err := i.createView(); err != nil {
		return nil, err
	}
	d.openResources[i] = struct{}{}
	return i, nil
}

// CheckImageDesc returns an error unless the device supports an image of that description.
func (d *Device) CheckImageDesc(desc ImageDesc) error {
	maxSize := d.physical.Limits.MaxImageSize
	format := DescribeFormat(desc.Format)
	switch {
	case d.fatalErr != nil:
		return d.fatalErr
	case min(desc.Width, desc.Height) < 1 || max(desc.Width, desc.Height) > maxSize:
		return fmt.Errorf("the image size is %d×%d, expected each side from 1 to %d", desc.Width, desc.Height, maxSize)
	case format.Name == "":
		return fmt.Errorf("Format is %d, expected a gpu.Format constant", desc.Format)
	case desc.Storage && !format.supportsStorage:
		return fmt.Errorf("Storage is true, which the format %s does not support", format.Name)
	}
	return nil
}

func (i *Image) bindMemory() (err error) {
	d := i.device
	var requirements vk.MemoryRequirements
	d.vk.GetImageMemoryRequirements(d.handle, i.handle, &requirements)
	i.memory, err = d.allocate(requirements, DeviceLocal, true)
	if err != nil {
		return err
	}
	result := d.vk.BindImageMemory(d.handle, i.handle, i.memory.block.handle, uint64(i.memory.Start))
	return d.checkResult(result, "bind an image's memory")
}

func (i *Image) createView() error {
	d := i.device
	info := vk.ImageViewCreateInfo{
		Image:            i.handle,
		ViewType:         vk.IMAGE_VIEW_TYPE_2D,
		Format:           i.desc.Format,
		SubresourceRange: i.subresourceRange(),
	}
	return d.checkResult(d.vk.CreateImageView(d.handle, info.Ref(), &i.view), "create an image view")
}

// subresourceRange returns the range of all mip levels.
func (i *Image) subresourceRange() vk.ImageSubresourceRange {
	return vk.ImageSubresourceRange{
		AspectMask: vk.IMAGE_ASPECT_COLOR_BIT,
		LevelCount: uint32(i.desc.MipLevelCount()),
		LayerCount: 1,
	}
}

// Desc returns the image's description.
func (i *Image) Desc() ImageDesc { return i.desc }

// Handle returns the VkImage.
func (i *Image) Handle() vk.Image { return i.handle }

// SyncState returns the state that package graph maintains for the image.
func (i *Image) SyncState() *SyncState { return &i.syncState }

// IsExternal reports whether the host application or the swapchain owns the image.
func (i *Image) IsExternal() bool { return i.finalLayout != vk.IMAGE_LAYOUT_UNDEFINED }

// FinalLayout returns the layout in which each submission must leave an external image.
func (i *Image) FinalLayout() vk.ImageLayout { return i.finalLayout }

// IsPresentable reports whether the image is presented to a window after each submission.
func (i *Image) IsPresentable() bool { return i.finalLayout == vk.IMAGE_LAYOUT_PRESENT_SRC_KHR }

// IsInitialized reports whether a submission has used the image.
func (i *Image) IsInitialized() bool { return i.syncState != SyncState{} }

// Close destroys the image once the next submission has completed. i may be nil.
func (i *Image) Close() {
	if i != nil && i.lastFence == 0 {
		i.lastFence = i.device.deferDestruction(i)
	}
}

// CheckImage returns an error unless the next submission may use i.
func (d *Device) CheckImage(i *Image) error {
	switch {
	case i == nil:
		return errors.New("the image is nil")
	case i.device != d:
		return errors.New("the image belongs to another device")
	case i.handle == 0 || d.isExpired(i.lastFence):
		return errors.New("the image is closed")
	}
	return nil
}

// CheckRenderTarget is [Device.CheckImage] for a color attachment.
func (d *Device) CheckRenderTarget(i *Image) error {
	if err := d.CheckImage(i); err != nil {
		return err
	}
	if i.desc.Mipmapped {
		return errors.New("a mipmapped image cannot be drawn to")
	}
	return nil
}

func (d *Device) checkMipLevel(i *Image, level int) error {
	if err := d.CheckImage(i); err != nil {
		return err
	}
	return validate.Check("", validate.IntInRange("level", level, 0, i.desc.MipLevelCount()-1))
}

func (d *Device) checkArea(i *Image, level int, area image.Rectangle) error {
	if err := d.checkMipLevel(i, level); err != nil {
		return err
	}
	if bounds := i.desc.MipBounds(level); area.Empty() || !area.In(bounds) {
		return fmt.Errorf("the area is %v, expected a nonempty part of %v", area, bounds)
	}
	return nil
}

func (i *Image) destroy() {
	d := i.device
	d.vk.DestroyImageView(d.handle, i.view)
	if !i.IsExternal() {
		d.vk.DestroyImage(d.handle, i.handle)
		d.free(i.memory)
	}
	i.handle = 0
}
