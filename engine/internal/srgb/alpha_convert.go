package srgb

import "sync"

// Most 2D engines premultiply encoded values by alpha, whereas Brume premultiplies linear values and then encodes
// them. The functions in this file convert 8-bit RGBA pixels between the two conventions, in place.

// ToLinearPremultiplied converts pixels that were premultiplied in sRGB space.
func ToLinearPremultiplied(pixels []byte) {
	toLinear, _ := getPremultiplyLUTs()
	toLinear.convert(pixels)
}

// ToEncodedPremultiplied is the inverse of [ToLinearPremultiplied]. The part of a channel that exceeds alpha is
// additive light, and is preserved.
func ToEncodedPremultiplied(pixels []byte) {
	_, toEncoded := getPremultiplyLUTs()
	toEncoded.convert(pixels)
}

// premultiplyLUT holds the converted value of a color channel, indexed by alpha and then by the channel's value.
type premultiplyLUT [256][256]uint8

func (lut *premultiplyLUT) convert(pixels []byte) {
	for ; len(pixels) >= 4; pixels = pixels[4:] {
		if alpha := pixels[3]; alpha != 0xff && alpha != 0 {
			row := &lut[alpha]
			pixels[0], pixels[1], pixels[2] = row[pixels[0]], row[pixels[1]], row[pixels[2]]
		}
	}
}

var getPremultiplyLUTs = sync.OnceValues(func() (toLinear, toEncoded *premultiplyLUT) {
	toLinear, toEncoded = new(premultiplyLUT), new(premultiplyLUT)
	for row := 1; row < 256; row++ {
		alpha := float32(row) / 255
		for column := range 256 {
			value := float32(column) / 255
			toLinear[row][column] = EncodeByte(Decode(min(value/alpha, 1)) * alpha)
			nonAdditive := min(Decode(value), alpha)
			toEncoded[row][column] = uint8(255*min(alpha*Encode(nonAdditive/alpha)+value-Encode(nonAdditive), 1) + 0.5)
		}
	}
	return toLinear, toEncoded
})
