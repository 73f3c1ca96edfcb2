// Package mipmap generates an image's mip levels on the CPU, and selects the level for a scale.
package mipmap

import (
	"image"
	"image/draw"

	"github.com/brume-engine/brume/engine/internal/srgb"
	"github.com/brume-engine/brume/gpu"
)

// MinPixelsPerTexel is the smallest scale at which a mip level is sampled. Below it, bilinear filtering skips texels.
const MinPixelsPerTexel = 0.6

// maxLevelCount is the number of mip levels of the largest image.
const maxLevelCount = 16

// SelectLevel returns the mip level, below levelCount, for an image whose level 0 is drawn at pixelsPerTexel.
func SelectLevel(pixelsPerTexel float32, levelCount int) int {
	level := 0
	for pixelsPerTexel < MinPixelsPerTexel && level < levelCount-1 {
		pixelsPerTexel *= 2
		level++
	}
	return level
}

// SelectAxisLevels is [SelectLevel] for each axis separately. The scales are in pixels per texel, with either sign.
func SelectAxisLevels(scaleX, scaleY float32) image.Point {
	return image.Pt(SelectLevel(max(scaleX, -scaleX), maxLevelCount), SelectLevel(max(scaleY, -scaleY), maxLevelCount))
}

// ReduceSize halves each side of size as many times as levels specifies for its axis, rounding up.
func ReduceSize(size, levels image.Point) image.Point {
	return image.Pt((size.X-1)>>levels.X+1, (size.Y-1)>>levels.Y+1)
}

// Generate returns the RGBA texels of every mip level of spec, which has the size of source. They are premultiplied in
// linear space, so that filtering leaves no dark fringe, and then sRGB-encoded.
func Generate(source image.Image, spec gpu.ImageSpec) [][]byte {
	lut := srgb.GetLUT()
	levels := [][]byte{premultiply(lut, source)}
	for level := 1; level < spec.MipLevelCount(); level++ {
		parentSize := spec.MipBounds(level - 1).Size()
		size := spec.MipBounds(level).Size()
		texels := make([]byte, 0, 4*size.X*size.Y)
		for y := range size.Y {
			rows := computeFootprint(y, size.Y, parentSize.Y)
			for x := range size.X {
				columns := computeFootprint(x, size.X, parentSize.X)
				texels = appendMean(texels, lut, levels[level-1], parentSize.X, columns, rows)
			}
		}
		levels = append(levels, texels)
	}
	return levels
}

func premultiply(lut *srgb.LUT, source image.Image) []byte {
	straight := image.NewNRGBA(image.Rectangle{Max: source.Bounds().Size()})
	draw.Draw(straight, straight.Rect, source, source.Bounds().Min, draw.Src)
	texels := straight.Pix
	for i := 0; i < len(texels); i += 4 {
		if alpha := texels[i+3]; alpha != 0xff {
			for channel := i; channel < i+3; channel++ {
				texels[channel] = lut.EncodeByte(lut.DecodeByte(texels[channel]) * float32(alpha) / 255)
			}
		}
	}
	return texels
}

// footprint is the range of the parent level that one texel covers, along one axis. Its ends may be fractional.
type footprint struct{ start, end float32 }

func computeFootprint(texel, size, parentSize int) footprint {
	return footprint{
		start: float32(texel*parentSize) / float32(size),
		end:   min(float32((texel+1)*parentSize)/float32(size), float32(parentSize)),
	}
}

func (f footprint) computeOverlap(parentTexel int) float32 {
	return min(f.end, float32(parentTexel+1)) - max(f.start, float32(parentTexel))
}

// appendMean appends the mean of an area of parent, computed in linear space. Weighting by overlap preserves the
// mean color of an image whose sides are odd.
func appendMean(texels []byte, lut *srgb.LUT, parent []byte, parentWidth int, columns, rows footprint) []byte {
	var r, g, b, a, weightSum float32
	for y := int(rows.start); float32(y) < rows.end; y++ {
		for x := int(columns.start); float32(x) < columns.end; x++ {
			weight := columns.computeOverlap(x) * rows.computeOverlap(y)
			texel := parent[4*(y*parentWidth+x):]
			r += weight * lut.DecodeByte(texel[0])
			g += weight * lut.DecodeByte(texel[1])
			b += weight * lut.DecodeByte(texel[2])
			a += weight * float32(texel[3])
			weightSum += weight
		}
	}
	return append(texels,
		lut.EncodeByte(r/weightSum), lut.EncodeByte(g/weightSum), lut.EncodeByte(b/weightSum), uint8(a/weightSum+0.5))
}
