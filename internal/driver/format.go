package driver

import (
	"slices"

	"github.com/brume-engine/brume/internal/vk"
)

// FormatInfo describes a supported format.
type FormatInfo struct {
	Name      string // for a storage format, this is also its GLSL layout qualifier
	TexelSize int    // in bytes

	isInteger       bool // cannot be filtered or blended
	supportsStorage bool
}

var formatInfos = [...]FormatInfo{
	vk.FORMAT_R8G8B8A8_SRGB:       {Name: "rgba8-srgb", TexelSize: 4},
	vk.FORMAT_B8G8R8A8_SRGB:       {Name: "bgra8-srgb", TexelSize: 4},
	vk.FORMAT_R8G8B8A8_UNORM:      {Name: "rgba8", TexelSize: 4, supportsStorage: true},
	vk.FORMAT_B8G8R8A8_UNORM:      {Name: "bgra8", TexelSize: 4},
	vk.FORMAT_R16G16B16A16_SFLOAT: {Name: "rgba16f", TexelSize: 8, supportsStorage: true},
	vk.FORMAT_R32G32B32A32_SFLOAT: {Name: "rgba32f", TexelSize: 16, supportsStorage: true},
	vk.FORMAT_R16_SFLOAT:          {Name: "r16f", TexelSize: 2, supportsStorage: true},
	vk.FORMAT_R32_SFLOAT:          {Name: "r32f", TexelSize: 4, supportsStorage: true},
	vk.FORMAT_R32G32_SFLOAT:       {Name: "rg32f", TexelSize: 8, supportsStorage: true},
	vk.FORMAT_R32_UINT:            {Name: "r32ui", TexelSize: 4, supportsStorage: true, isInteger: true},
	vk.FORMAT_R32G32_UINT:         {Name: "rg32ui", TexelSize: 8, supportsStorage: true, isInteger: true},
	vk.FORMAT_R32G32B32A32_UINT:   {Name: "rgba32ui", TexelSize: 16, supportsStorage: true, isInteger: true},
}

// DescribeFormat returns the properties of format, or the zero value if it is not supported.
func DescribeFormat(format vk.Format) FormatInfo {
	if uint(format) >= uint(len(formatInfos)) {
		return FormatInfo{}
	}
	return formatInfos[format]
}

// findFormat returns the format of a GLSL layout qualifier. For "" it returns VK_FORMAT_UNDEFINED, which is 0.
func findFormat(qualifier string) vk.Format {
	return vk.Format(slices.IndexFunc(formatInfos[:], func(info FormatInfo) bool { return info.Name == qualifier }))
}
