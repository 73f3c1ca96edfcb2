package render

import (
	"image"
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/internal/shader"
)

// Large, smooth particles cause heavy overdraw, and look the same at half resolution.
const (
	// maxHalfResRoughness is the roughness, per pixel squared, up to which half resolution matches full resolution.
	maxHalfResRoughness = 0.02
	// minHalfResGlowSize is the size, in pixels, from which shader.FormGlow is that smooth.
	minHalfResGlowSize = 24
	// minHalfResOverdraw is the overdraw from which half resolution saves more than the upsampling costs.
	minHalfResOverdraw = 1.5
	// maxRoughnessTexels limits the textures that are measured. A larger one would be minified anyway.
	maxRoughnessTexels = 1 << 20
)

// prefersHalfRes reports whether the quads of e should be drawn at half resolution.
func prefersHalfRes(e *Emitter, camera engine.Camera) bool {
	minSize, maxSize := e.computePixelSizes(camera)
	meanSize, viewSize := (minSize+maxSize)/2, camera.Viewport.Size()
	shadedArea := float32(e.Pool.MaxOccupiedCount()) * meanSize * meanSize
	if shadedArea < minHalfResOverdraw*float32(viewSize.X*viewSize.Y) || !e.isSimpleQuad() || e.InverseAlpha {
		return false
	}
	if e.Texture == nil {
		return e.Form == shader.FormGlow && minSize >= minHalfResGlowSize
	}
	// Minification raises the curvature quadratically. Magnification lowers that of a crease only linearly.
	texelsPerPixel := float32(max(e.Texture.size.X, e.Texture.size.Y)) / minSize
	return e.Texture.roughness*max(texelsPerPixel, texelsPerPixel*texelsPerPixel) <= maxHalfResRoughness
}

// measureRoughness returns the root mean square of the second differences in the visible part of source, including its
// border. That approximates the error of downsampling and then upsampling it.
func measureRoughness(source image.Image) float32 {
	bounds := source.Bounds()
	if bounds.Dx()*bounds.Dy() > maxRoughnessTexels {
		return math.MaxFloat32
	}
	getTexel := func(x, y int) [4]float64 {
		if !image.Pt(x, y).In(bounds) {
			return [4]float64{}
		}
		r, g, b, a := source.At(x, y).RGBA()
		return [4]float64{float64(r), float64(g), float64(b), float64(a)}
	}
	var squareSum, visibleCount float64
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			center := getTexel(x, y)
			left, right, up, down := getTexel(x-1, y), getTexel(x+1, y), getTexel(x, y-1), getTexel(x, y+1)
			var maxDifference float64
			for channel, value := range center {
				horizontal := math.Abs(left[channel] + right[channel] - 2*value)
				vertical := math.Abs(up[channel] + down[channel] - 2*value)
				maxDifference = max(maxDifference, horizontal, vertical)
			}
			squareSum += maxDifference * maxDifference
			if center[3] > 0 {
				visibleCount++
			}
		}
	}
	return float32(math.Sqrt(squareSum/max(visibleCount, 1)) / 0xffff)
}
