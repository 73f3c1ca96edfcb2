package gpu

import (
	"image"

	"github.com/brume-engine/brume/internal/driver"
	"github.com/brume-engine/brume/internal/vk"
)

// ImageSpec describes a 2D image. Every image can be sampled and copied.
type ImageSpec struct {
	Width, Height int
	Format        Format
	// Mipmapped gives the image a full mip chain, down to 1×1. Only an image without one can be a render target.
	Mipmapped bool
	// Storage lets compute shaders write the image. The SRGB and BGRA formats do not support it.
	Storage bool
}

// MipLevelCount returns the number of mip levels.
func (s ImageSpec) MipLevelCount() int { return s.toDesc().MipLevelCount() }

// MipBounds returns the bounds of a mip level. Their Min is (0, 0).
func (s ImageSpec) MipBounds(level int) image.Rectangle { return s.toDesc().MipBounds(level) }

func (s ImageSpec) toDesc() driver.ImageDesc {
	return driver.ImageDesc{
		Width:     s.Width,
		Height:    s.Height,
		Format:    vk.Format(s.Format),
		Mipmapped: s.Mipmapped,
		Storage:   s.Storage,
	}
}

// Image is a persistent texture or render target.
type Image driver.Image

// NewImage creates an image with undefined contents.
func (d *Device) NewImage(spec ImageSpec) (*Image, error) {
	created, err := d.driver().NewImage(spec.toDesc())
	return (*Image)(created), err
}

// CheckImageSpec returns an error unless the device supports an image with that spec.
func (d *Device) CheckImageSpec(spec ImageSpec) error {
	return d.driver().CheckImageDesc(spec.toDesc())
}

// Spec describes the image.
func (i *Image) Spec() ImageSpec {
	desc := (*driver.Image)(i).Desc()
	return ImageSpec{
		Width:     desc.Width,
		Height:    desc.Height,
		Format:    Format(desc.Format),
		Mipmapped: desc.Mipmapped,
		Storage:   desc.Storage,
	}
}

// Close frees the image when the GPU has finished with it. The next submission may still use it. i may be nil.
func (i *Image) Close() { (*driver.Image)(i).Close() }

// Sampler sets how a shader samples an image. The zero value filters linearly, and clamps to the edge.
type Sampler struct {
	Nearest bool // nearest-neighbor filtering
	Repeat  bool // texture coordinates wrap around
}
