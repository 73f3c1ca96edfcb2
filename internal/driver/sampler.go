package driver

import "github.com/brume-engine/brume/internal/vk"

// Sampler converts to gpu.Sampler, which documents the fields.
type Sampler struct {
	Nearest bool
	Repeat  bool
}

// samplerKey distinguishes images without mipmaps, whose samplers can skip the selection of a mip level.
type samplerKey struct {
	Sampler
	isMipmapped bool
}

func (d *Device) getOrCreateSampler(key samplerKey) (vk.Sampler, error) {
	if handle, ok := d.samplers[key]; ok {
		return handle, nil
	}
	filter := vk.FILTER_LINEAR
	if key.Nearest {
		filter = vk.FILTER_NEAREST
	}
	addressMode := vk.SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE
	if key.Repeat {
		addressMode = vk.SAMPLER_ADDRESS_MODE_REPEAT
	}
	info := vk.SamplerCreateInfo{
		MagFilter:    filter,
		MinFilter:    filter,
		MipmapMode:   vk.SAMPLER_MIPMAP_MODE_NEAREST,
		AddressModeU: addressMode,
		AddressModeV: addressMode,
		AddressModeW: addressMode,
	}
	if key.isMipmapped {
		info.MaxLod = 1000 // VK_LOD_CLAMP_NONE
		if !key.Nearest {
			info.MipmapMode = vk.SAMPLER_MIPMAP_MODE_LINEAR
		}
	}
	var handle vk.Sampler
	if err := d.checkResult(d.vk.CreateSampler(d.handle, info.Ref(), &handle), "create a sampler"); err != nil {
		return 0, err
	}
	d.samplers[key] = handle
	return handle, nil
}
