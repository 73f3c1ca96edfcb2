package grade

import (
	"image"
	"image/color"
	"image/draw"
)

// A neutral LUT is a strip of stripSize squares. In a screenshot it is at the top left, above a marker of black and
// white dashes. The marker stays detectable after any color adjustment that keeps black and white distinct.
const stripSize, dashLength, dashHeight = 32, 8, 4

// Neutral returns an image of an identity LUT, to adjust in a photo editor and read back with [FromImage].
// If screenshot is not nil, the result is a copy of it with the LUT embedded.
func Neutral(screenshot image.Image) *image.NRGBA {
	strip := image.Rect(0, 0, stripSize*stripSize, stripSize)
	out := image.NewNRGBA(strip)
	if screenshot != nil {
		marker := image.Rect(0, stripSize, strip.Dx(), stripSize+dashHeight)
		bounds := screenshot.Bounds()
		out = image.NewNRGBA(strip.Union(marker).Union(bounds.Sub(bounds.Min)))
		draw.Draw(out, out.Rect, image.Black, image.Point{}, draw.Src)
		draw.Draw(out, out.Rect, screenshot, bounds.Min, draw.Over)
		for i := range marker.Dx() * dashHeight {
			x := i % marker.Dx()
			out.Set(x, stripSize+i/marker.Dx(), color.Gray{Y: uint8(255 * (x / dashLength % 2))})
		}
	}
	toLevel := func(index int) uint8 { return uint8((255*index + (stripSize-1)/2) / (stripSize - 1)) }
	for y := range strip.Dy() {
		for x := range strip.Dx() {
			out.SetNRGBA(x, y, color.NRGBA{toLevel(x % stripSize), toLevel(y), toLevel(x / stripSize), 255})
		}
	}
	return out
}

// hasEmbeddedStrip reports whether source has the marker that [Neutral] draws.
func hasEmbeddedStrip(source image.Image) bool {
	bounds := source.Bounds()
	if bounds.Dx() < stripSize*stripSize || bounds.Dy() < stripSize+dashHeight {
		return false
	}
	sampleDash := func(i int) RGB {
		return readPixel(source, bounds.Min.X+i*dashLength+dashLength/2, bounds.Min.Y+stripSize+dashHeight/2)
	}
	contrast := computeL1Distance(sampleDash(0), sampleDash(1))
	for i := range stripSize * stripSize / dashLength {
		if computeL1Distance(sampleDash(i), sampleDash(i%2)) >= contrast/8 {
			return false
		}
	}
	return true
}
