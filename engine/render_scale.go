package engine

import (
	"image"

	"github.com/brume-engine/brume/internal/validate"
)

// MinRenderScale is the minimum of a nonzero Camera.RenderScale.
const MinRenderScale = 0.1

// minNearestPixelsPerTexel is the size of a texel, in scene pixels, below which a view with a render scale filters an
// image that requests nearest-neighbor sampling. Its texels would otherwise be skipped, or vary visibly in width.
const minNearestPixelsPerTexel = 2

// effectiveRenderScale returns the number of scene pixels per target pixel that RenderScale selects. It is 1 for zero,
// for pixel art, and for an invalid value, which is reported when the frame ends.
func (c *Camera) effectiveRenderScale() float32 {
	if c.RenderScale >= MinRenderScale && c.RenderScale < 1 && !c.isPixelArt() {
		return c.RenderScale
	}
	return 1
}

// mipZoom returns the scene pixels per world unit, which select mip levels. A pixel art view uses none.
func (c *Camera) mipZoom() float32 { return c.Zoom * c.Scale * c.effectiveRenderScale() }

// fullSceneSize returns the size of the scene texture at a render scale of 1.
func (c *Camera) fullSceneSize() image.Point {
	if c.isPixelArt() {
		return c.Resolution
	}
	return c.Viewport.Size()
}

// sceneSize returns the size of the scene texture. It rounds down, so that the scene shows nothing outside Bounds.
func (c *Camera) sceneSize() image.Point {
	const tolerance = 0.01 // in pixels: a float32 such as 0.7 is slightly below its decimal value
	size := toVec(c.fullSceneSize()).Mul(c.effectiveRenderScale())
	return image.Pt(max(int(size[0]+tolerance), 1), max(int(size[1]+tolerance), 1))
}

// selectsNearest reports whether the view samples an image with nearest-neighbor filtering. isRequested is the Nearest
// field of the sprite or the tile layer, and texelSize is the size of a texel, in world units.
func (c *Camera) selectsNearest(isRequested bool, texelSize *Vec) bool {
	return c.isPixelArt() || isRequested && c.resolvesTexels(texelSize)
}

func (c *Camera) resolvesTexels(texelSize *Vec) bool {
	if c.effectiveRenderScale() == 1 {
		return true
	}
	minSide := min(max(texelSize[0], -texelSize[0]), max(texelSize[1], -texelSize[1]))
	return minSide*c.mipZoom() >= minNearestPixelsPerTexel
}

func (c *Camera) checkRenderScale() error {
	if c.RenderScale == 0 {
		return nil
	}
	return validate.Check("", validate.InRange("Camera.RenderScale", c.RenderScale, MinRenderScale, 1))
}

// FullSceneSize returns the size that the scene texture has at a render scale of 1. An effect that derives a radius or
// a count from a size in pixels uses it, so that its result does not depend on Camera.RenderScale.
func (c *Canvas) FullSceneSize() image.Point { return c.frame.Camera.fullSceneSize() }
