// Package srgb converts between sRGB-encoded and linear color channels.
package srgb

import (
	"math"
	"sync"
)

// Decode returns the linear value of an encoded one. It extends the curve above 1.
func Decode(encoded float32) float32 {
	if encoded <= 0.04045 {
		return encoded / 12.92
	}
	if encoded == 1 {
		return 1
	}
	return float32(math.Pow((float64(encoded)+0.055)/1.055, 2.4))
}

// Encode is the inverse of [Decode].
func Encode(linear float32) float32 {
	if linear > 0.0031308 {
		return float32(1.055*math.Pow(float64(linear), 1/2.4) - 0.055)
	}
	return 12.92 * linear
}

// EncodeByte clamps linear to the range from 0 to 1, and returns the nearest 8-bit encoded value.
func EncodeByte(linear float32) uint8 { return uint8(min(max(Encode(linear), 0), 1)*255 + 0.5) }

// LUT holds lookup tables for the conversions, which are much faster than math.Pow.
type LUT struct {
	linear  [256]float32
	encoded [1 << 14]uint8 // fine enough that every 8-bit value survives a round trip
}

// GetLUT returns the tables, which it builds on first use.
var GetLUT = sync.OnceValue(func() *LUT {
	lut := new(LUT)
	for i := range lut.linear {
		lut.linear[i] = Decode(float32(i) / 255)
	}
	for i := range lut.encoded {
		lut.encoded[i] = EncodeByte(float32(i) / float32(len(lut.encoded)-1))
	}
	return lut
})

// Decode approximates [Decode]. It is exact at each 8-bit value, and interpolates linearly between them.
func (lut *LUT) Decode(encoded float32) float32 {
	if !(encoded >= 0 && encoded < 1) {
		return Decode(encoded)
	}
	index := min(int(encoded*255), 254)
	low, high := lut.linear[index], lut.linear[index+1]
	return low + (high-low)*(encoded*255-float32(index))
}

// DecodeByte returns the linear value of an 8-bit encoded one.
func (lut *LUT) DecodeByte(encoded uint8) float32 { return lut.linear[encoded] }

// EncodeByte approximates [EncodeByte]. linear must be from 0 to 1.
func (lut *LUT) EncodeByte(linear float32) uint8 {
	return lut.encoded[int(linear*float32(len(lut.encoded)-1)+0.5)]
}
