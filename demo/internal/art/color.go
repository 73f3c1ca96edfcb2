package art

import (
	"image/color"
	"math"

	"github.com/brume-engine/brume/demo/internal/noise"
	"github.com/brume-engine/brume/engine"
)

// Saturate clamps x to [0, 1].
func Saturate[T float32 | float64](x T) T { return min(max(x, 0), 1) }

// Smoothstep rises smoothly from 0 to 1 as x goes from start to end.
func Smoothstep(x, start, end float32) float32 {
	t := Saturate((x - start) / (end - start))
	return t * t * (3 - 2*t)
}

// Shade returns the opaque color rgb, written as 0xRRGGBB, with each channel multiplied by brightness.
func Shade(rgb uint32, brightness float64) color.NRGBA {
	scaleChannel := func(shift int) uint8 { return uint8(min(max(float64(rgb>>shift&0xff)*brightness, 0), 255)) }
	return color.NRGBA{scaleChannel(16), scaleChannel(8), scaleChannel(0), 255}
}

// WithAlpha returns c with its alpha replaced. alpha is clamped to [0, 1], so a signed distance to an edge gives an
// antialiased edge.
func WithAlpha(c color.NRGBA, alpha float64) color.NRGBA {
	c.A = uint8(255 * Saturate(alpha))
	return c
}

// Mix interpolates from a to b. t is clamped to [0, 1].
func Mix(a, b engine.Color, t float64) engine.Color { return a.Lerp(b, float32(Saturate(t))) }

// Dither quantizes c to an opaque 8-bit color, adding noise for pixel (x, y) to prevent banding.
func Dither(c engine.Color, x, y int) color.NRGBA {
	offset := noise.Hash32(x, y, 0)
	return color.NRGBA{uint8(254*c.R + offset), uint8(254*c.G + offset), uint8(254*c.B + offset), 255}
}

// PastelFromHue returns a bright color of low saturation. hue has a period of 1.
func PastelFromHue(hue float32) engine.Color {
	computeChannel := func(phase float32) float32 { return 1 + 0.18*engine.UnitVector(2 * math.Pi * (hue - phase))[0] }
	return engine.Color{R: computeChannel(0), G: computeChannel(1.0 / 3), B: computeChannel(2.0 / 3), A: 1}
}

// NewEmissivePaint returns a paint that lighting does not darken.
func NewEmissivePaint(c engine.Color) engine.Paint { return engine.Paint{Color: c, Emissive: true} }

// TimberPaint returns the paint of wooden machine parts.
func TimberPaint() engine.Paint { return engine.Paint{Color: engine.RGB(0xb07840)} }

// IronPaint returns the paint of metal machine parts.
func IronPaint() engine.Paint { return engine.Paint{Color: engine.RGB(0x8890a0)} }
