package engine

import "github.com/brume-engine/brume/engine/internal/srgb"

// Color is an sRGB color with straight (not premultiplied) alpha. A is from 0 to 1. R, G and B are from 0 to 64, where
// values above 1 are HDR.
type Color struct{ R, G, B, A float32 }

// Opaque black and white. The zero Color is transparent.
var (
	Black = Color{0, 0, 0, 1}
	White = Color{1, 1, 1, 1}
)

// RGB returns the opaque color with the code 0xRRGGBB.
func RGB(code uint32) Color { return RGBA(code<<8 | 0xff) }

// RGBA returns the color with the code 0xRRGGBBAA.
func RGBA(code uint32) Color {
	extractChannel := func(shift int) float32 { return float32(code>>shift&0xff) / 255 }
	return Color{extractChannel(24), extractChannel(16), extractChannel(8), extractChannel(0)}
}

// FromLinear returns the opaque color with the given linear channels. It is the inverse of [Color.Linear].
func FromLinear(r, g, b float32) Color {
	return Color{srgb.Encode(r), srgb.Encode(g), srgb.Encode(b), 1}
}

// Lerp interpolates each channel linearly in sRGB space, from c at t = 0 to other at t = 1.
func (c Color) Lerp(other Color, t float32) Color {
	return Color{lerp(c.R, other.R, t), lerp(c.G, other.G, t), lerp(c.B, other.B, t), lerp(c.A, other.A, t)}
}

// WithAlpha returns c with its alpha replaced.
func (c Color) WithAlpha(alpha float32) Color {
	c.A = alpha
	return c
}

// Linear returns the color in the form that shaders blend: linear RGBA, premultiplied by alpha.
func (c Color) Linear() [4]float32 {
	lut := srgb.GetLUT()
	return [4]float32{lut.Decode(c.R) * c.A, lut.Decode(c.G) * c.A, lut.Decode(c.B) * c.A, c.A}
}
