package engine

import (
	"github.com/brume-engine/brume/engine/internal/compositor"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/internal/shader"
	"github.com/brume-engine/brume/internal/validate"
)

// Paint holds the color, the blend mode and the lighting of a sprite, a shape, text or a tile layer.
type Paint struct {
	// Color tints a texture, or fills a shape.
	Color Color
	Blend Blend
	// Emissive excludes the draw from lighting.
	Emissive bool
	// OnlyInSight hides the draw outside the currently visible area of a fog of war.
	OnlyInSight bool
}

// Blend is a blend mode.
type Blend uint8

const (
	// Alpha is source-over alpha blending.
	Alpha Blend = iota
	// Add is additive blending. Alpha scales the added color.
	Add
	// Multiply darkens the destination, as a shadow or a decal does. It is never lit.
	Multiply
)

// isValid is the fast form of [Paint.check].
func (p *Paint) isValid() bool { return validate.IsValidColor(p.Color) && p.Blend <= Multiply }

func (p *Paint) check(call string) error {
	return validate.Check(call,
		validate.Color("Color", p.Color),
		validate.IntInRange("Blend", int(p.Blend), int(Alpha), int(Multiply)))
}

// linearColor returns the premultiplied color for the shaders. An alpha of 0 makes [gpu.Over] additive, so Alpha and
// Add batch together.
func (p *Paint) linearColor() [4]float32 {
	color := p.Color.Linear()
	if p.Blend == Add {
		color[3] = 0
	}
	return color
}

// flags returns the paint's shader.PaintFlag* bits.
func (p *Paint) flags() uint32 {
	var flags uint32
	if !p.Emissive && p.Blend != Multiply {
		flags |= shader.PaintFlagLit
	}
	if p.OnlyInSight {
		flags |= shader.PaintFlagOnlyInSight
	}
	return flags
}

func (p *Paint) gpuBlend() gpu.Blend {
	if p.Blend == Multiply {
		return gpu.Multiply
	}
	return gpu.Over
}

// selectViewTextures returns the view textures that a paint with flags samples.
func selectViewTextures(flags uint32) ViewTextureMask {
	var textures ViewTextureMask
	if flags&shader.PaintFlagLit != 0 {
		textures |= LightTexture
	}
	if flags&shader.PaintFlagOnlyInSight != 0 {
		textures |= VisibilityTexture
	}
	return textures
}

// isEmissiveSurface reports whether a paint belongs in [Canvas.UnlitScene] although its layer is lit. An additive or
// HDR color does not, because it counts as a light source.
func isEmissiveSurface(flags uint32, linearColor [4]float32) bool {
	return flags&shader.PaintFlagLit == 0 && compositor.IsLDR(linearColor)
}
