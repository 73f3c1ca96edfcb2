package engine

import (
	"cmp"
	"fmt"
	"image"
	"math"

	"github.com/brume-engine/brume/internal/validate"
)

// maxResolution is the limit on each side of Camera.Resolution.
const maxResolution = 4096

// Camera maps the world to an area of a render target.
type Camera struct {
	// Center is the world position at the center of the viewport.
	Center Vec
	// Zoom is the magnification: at 2, objects appear twice as large.
	Zoom float32
	// Angle rotates the camera clockwise, so the world appears to rotate counterclockwise.
	Angle float32
	// Scale is the display's content scale (its DPI factor), which multiplies Zoom. A window sets it.
	Scale float32
	// Viewport is the area that the view renders to, in the target's pixels.
	Viewport image.Rectangle
	// Resolution, unless it is zero, enables pixel art. The view is rendered at that size, with the camera and the
	// sprites snapped to its pixels, and is then magnified by the largest integer factor that fits. Scale is ignored.
	Resolution image.Point
	// RenderScale, from [MinRenderScale] to 1, renders the view at that fraction of the viewport's width and height,
	// and upsamples it. It changes no coordinates. Zero means 1, and pixel art ignores it.
	RenderScale float32
}

// PixelsPerUnit returns the size of a world unit, in the target's pixels.
func (c Camera) PixelsPerUnit() float32 {
	if c.isPixelArt() {
		return c.Zoom * float32(c.pixelArtMagnification())
	}
	return c.Zoom * c.Scale
}

// Size returns the width and height of the visible area, in world units.
func (c Camera) Size() Vec { return toVec(c.sceneArea().Size()).Mul(1 / c.PixelsPerUnit()) }

// Bounds returns the axis-aligned bounding box of the visible area, in the world.
func (c Camera) Bounds() Bounds {
	xAxis, halfSize := UnitVector(c.Angle), c.Size().Mul(0.5)
	absCos, absSin := max(xAxis[0], -xAxis[0]), max(xAxis[1], -xAxis[1])
	extent := V(absCos*halfSize[0]+absSin*halfSize[1], absSin*halfSize[0]+absCos*halfSize[1])
	center := c.snappedCenter()
	return Bounds{center.Sub(extent), center.Add(extent)}
}

// ToWorld converts a position in the target's pixels, such as that of the mouse, to a world position.
func (c Camera) ToWorld(pixel Vec) Vec {
	transform := c.computeTransform()
	return transform.toWorld(pixel)
}

// ToPixels is the inverse of [Camera.ToWorld].
func (c Camera) ToPixels(world Vec) Vec {
	transform := c.computeTransform()
	return transform.toPixels(world)
}

// cameraTransform is a camera's mapping between the world and the target, precomputed for many conversions.
type cameraTransform struct {
	worldCenter, pixelCenter Vec
	xAxis                    Vec // the screen's unit x vector, in the world
	pixelsPerUnit            float32
}

func (c *Camera) computeTransform() cameraTransform {
	area := c.sceneArea()
	return cameraTransform{
		worldCenter:   c.snappedCenter(),
		pixelCenter:   toVec(area.Min.Add(area.Max)).Mul(0.5),
		xAxis:         UnitVector(c.Angle),
		pixelsPerUnit: c.PixelsPerUnit(),
	}
}

func (t *cameraTransform) toWorld(pixel Vec) Vec {
	return t.worldCenter.Add(rotateToAxis(pixel.Sub(t.pixelCenter), t.xAxis).Mul(1 / t.pixelsPerUnit))
}

func (t *cameraTransform) toPixels(world Vec) Vec {
	inverseXAxis := V(t.xAxis[0], -t.xAxis[1])
	return t.pixelCenter.Add(rotateToAxis(world.Sub(t.worldCenter), inverseXAxis).Mul(t.pixelsPerUnit))
}

// FindTopCorner returns the corner of b that is highest on the screen. With that sort position, a flat area is drawn
// behind every item whose sort position is inside it.
func (c Camera) FindTopCorner(b Bounds) Vec {
	corner := b.Min
	for axis, component := range c.downAxis() {
		if component < 0 {
			corner[axis] = b.Max[axis]
		}
	}
	return corner
}

// downAxis returns the world-space unit vector that points down the screen. It is exact at multiples of 90°, which a
// float32 angle only approximates, so that items in one row keep their call order.
func (c *Camera) downAxis() Vec {
	down := Rotate(V(0, 1), c.Angle)
	for axis, component := range down {
		if max(component, -component) < 1e-6 {
			down[axis] = 0
		}
	}
	return down
}

func (c *Camera) isPixelArt() bool { return c.Resolution.X > 0 && c.Resolution.Y > 0 }

// pixelArtMagnification returns the number of target pixels per scene pixel, for a pixel art camera.
func (c Camera) pixelArtMagnification() int {
	return max(min(c.Viewport.Dx()/c.Resolution.X, c.Viewport.Dy()/c.Resolution.Y), 1)
}

// sceneArea returns the target pixels that the scene maps to. For pixel art, it can be smaller than Viewport, which
// leaves letterbox bars, or larger, which crops the scene.
func (c Camera) sceneArea() image.Rectangle {
	if !c.isPixelArt() {
		return c.Viewport
	}
	size := c.Resolution.Mul(c.pixelArtMagnification())
	return image.Rectangle{Max: size}.Add(c.Viewport.Min).Add(c.Viewport.Size().Sub(size).Div(2))
}

// snappedCenter returns Center. For pixel art, it rounds it so that the scene's pixels align with the world's.
func (c Camera) snappedCenter() Vec {
	if !c.isPixelArt() {
		return c.Center
	}
	snap := func(center float32, pixelCount int) float32 {
		halfSize := float64(pixelCount) / 2
		return float32((math.Floor(float64(center*c.Zoom)-halfSize+0.5) + halfSize) / float64(c.Zoom))
	}
	return V(snap(c.Center[0], c.Resolution.X), snap(c.Center[1], c.Resolution.Y))
}

// forLayer returns the camera that maps layer to the view's scene texture, with the layer's parallax applied.
func (c Camera) forLayer(layer Layer) Camera {
	c.Center = V(c.Center[0]*(1-layer.Parallax[0]), c.Center[1]*(1-layer.Parallax[1]))
	if c.isPixelArt() {
		c.Center, c.Scale = c.snappedCenter(), 1
	}
	return Camera{
		Center:   c.Center,
		Zoom:     c.Zoom,
		Angle:    c.Angle,
		Scale:    c.Scale * c.effectiveRenderScale(),
		Viewport: image.Rectangle{Max: c.sceneSize()},
	}
}

func (c Camera) check(targetBounds image.Rectangle) error {
	switch {
	case !validate.AllFinite(c.Center[:]...):
		return fmt.Errorf("Camera.Center is %v, expected finite numbers", c.Center)
	case !validate.AllFinite(c.Angle):
		return fmt.Errorf("Camera.Angle is %v, expected a finite number", c.Angle)
	}
	minResolution := 1
	if c.Resolution == (image.Point{}) {
		minResolution = 0
	}
	err := validate.Check("",
		validate.InRange("Camera.Zoom", c.Zoom, 1e-6, 1e6),
		validate.InRange("Camera.Scale", c.Scale, 0.01, 100),
		validate.IntInRange("Camera.Resolution.X", c.Resolution.X, minResolution, maxResolution),
		validate.IntInRange("Camera.Resolution.Y", c.Resolution.Y, minResolution, maxResolution))
	if err == nil && (c.Viewport.Empty() || !c.Viewport.In(targetBounds)) {
		return fmt.Errorf("Camera.Viewport is %v, expected a nonempty part of the target, %v", c.Viewport, targetBounds)
	}
	return cmp.Or(err, c.checkRenderScale())
}
