package gpu

import (
	"cmp"

	"github.com/brume-engine/brume/internal/driver"
	"github.com/brume-engine/brume/internal/vk"
)

// Format is the texel format of an image. Its value is the VkFormat.
type Format uint8

// The formats. An SRGB format is decoded to linear RGB when it is sampled, and encoded when it is drawn to.
const (
	RGBA8SRGB  = Format(vk.FORMAT_R8G8B8A8_SRGB)
	BGRA8SRGB  = Format(vk.FORMAT_B8G8R8A8_SRGB)
	RGBA8      = Format(vk.FORMAT_R8G8B8A8_UNORM)
	BGRA8      = Format(vk.FORMAT_B8G8R8A8_UNORM)
	RGBA16F    = Format(vk.FORMAT_R16G16B16A16_SFLOAT)
	RGBA32F    = Format(vk.FORMAT_R32G32B32A32_SFLOAT)
	R16F       = Format(vk.FORMAT_R16_SFLOAT)
	R32F       = Format(vk.FORMAT_R32_SFLOAT)
	RG32F      = Format(vk.FORMAT_R32G32_SFLOAT)
	R32Uint    = Format(vk.FORMAT_R32_UINT)
	RG32Uint   = Format(vk.FORMAT_R32G32_UINT)
	RGBA32Uint = Format(vk.FORMAT_R32G32B32A32_UINT)
)

func (f Format) String() string { return cmp.Or(driver.DescribeFormat(vk.Format(f)).Name, "undefined") }

// TexelSize returns the size of one texel in bytes.
func (f Format) TexelSize() int { return driver.DescribeFormat(vk.Format(f)).TexelSize }
