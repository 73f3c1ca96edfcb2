package mipmap

import (
	"image"
	"image/color"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/brume-engine/brume/engine/internal/srgb"
	"github.com/brume-engine/brume/gpu"
)

func TestGeneratePreservesMeanLinearColor(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(1, 13).Draw(t, "width")
		height := rapid.IntRange(1, 13).Draw(t, "height")
		source := image.NewNRGBA(image.Rect(3, 3, 3+width, 3+height))
		var mean float32
		for i := range width * height {
			c := color.NRGBA{R: rapid.Byte().Draw(t, "red"), A: rapid.Byte().Draw(t, "alpha")}
			source.SetNRGBA(3+i%width, 3+i/width, c)
			mean += srgb.Decode(float32(c.R)/255) * float32(c.A) / 255 / float32(width*height)
		}
		levels := Generate(source, gpu.ImageSpec{Width: width, Height: height, Mipmapped: true})
		actual, expected := levels[len(levels)-1][0], srgb.EncodeByte(mean)
		if math.Abs(float64(actual)-float64(expected)) > 2 {
			t.Fatalf("red of the last mip level: got %d, expected %d", actual, expected)
		}
	})
}
