package engine

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/brume-engine/brume/engine/internal/mipmap"
	"github.com/brume-engine/brume/internal/shader"
	"github.com/brume-engine/brume/internal/validate"
)

// Sprite is a textured quad in the world. It is a value, which the program draws in each frame. Start from
// [Image.Sprite]: the zero Sprite has no size and no color.
type Sprite struct {
	Image *Image
	// Region is the source rectangle in Image, in pixels. Pixels outside it never bleed in.
	Region image.Rectangle
	// Normals is an optional normal map, with the size of Image. Its green channel points up.
	Normals *Image

	Position Vec
	// Origin is the pivot: the point of the sprite that lies at Position, and around which it rotates and flips.
	// (0, 0) is the top left corner, and (1, 1) the bottom right.
	Origin Vec
	// Scale is the size of an image pixel, in world units.
	Scale        Vec
	Angle        float32
	FlipX, FlipY bool
	// Nearest selects nearest-neighbor filtering, which a pixel art view always uses.
	Nearest bool
	Paint
}

// Sprite returns a sprite of the whole image, at scale 1, centered on the world's origin.
func (i *Image) Sprite() Sprite {
	return Sprite{Image: i, Region: i.Bounds(), Origin: V(0.5, 0.5), Scale: V(1, 1), Color: White}
}

// At returns a copy of the sprite at position.
func (s Sprite) At(position Vec) *Sprite {
	s.Position = position
	return &s
}

// Draw draws the sprite in the frame's current layer. Set the camera's zoom first, because it selects the mip level.
func (s *Sprite) Draw(f *Frame) { s.appendQuad(f, nil) }

// appendQuad adds the sprite to f and returns its quad, or nil if it is invalid or empty. customShader may be nil.
//
// This is the engine's hottest path. It assigns vectors by component, because Go keeps arrays out of registers.
func (s *Sprite) appendQuad(f *Frame, customShader SpriteShader) *shader.QuadInstance {
	e := f.engine
	if !s.isValid(f) || !e.batcher.setPaint(&s.Paint) {
		e.Fail(s.check(f, "Sprite.Draw"))
		return nil
	}
	if s.Scale[0] == 0 || s.Scale[1] == 0 || !f.requireQuadCapacity("Sprite.Draw", 1) {
		return nil
	}
	key := batchKey{isNearest: f.Camera.selectsNearest(s.Nearest, &s.Scale)}
	if customShader != nil {
		key.shaderNumber = e.batcher.registerShader(f, customShader)
	}

	var region image.Rectangle
	var normalMapOffset image.Point
	zoom := f.Camera.mipZoom()
	switch entry := &s.Image.atlasEntries[0]; {
	case !key.isNearest && (s.Scale[0]*zoom < mipmap.MinPixelsPerTexel || s.Scale[1]*zoom < mipmap.MinPixelsPerTexel):
		region, normalMapOffset = s.locateMinified(f, &key, mipmap.SelectAxisLevels(s.Scale[0]*zoom, s.Scale[1]*zoom))
	case s.Normals == nil && e.atlas.Contains(*entry): // the common case of locate, inlined
		key.texture.image = e.atlas.Texture()
		region = s.Region.Add(entry.Corner)
	default:
		region, normalMapOffset = s.locate(&key)
	}
	if key.normalMap != nil {
		f.RequestLightDirection()
	}

	quad := e.batcher.appendQuad(f, &key, &s.Position)
	setTexelCorners(&quad.Params, region)
	quad.NormalMapOffset = packOffset(normalMapOffset)
	s.setGeometry(quad)
	return quad
}

func setTexelCorners(corners *[4]float32, region image.Rectangle) {
	corners[0], corners[1] = float32(region.Min.X), float32(region.Min.Y)
	corners[2], corners[3] = float32(region.Max.X), float32(region.Max.Y)
}

// packOffset returns offset as two signed 16-bit integers.
func packOffset(offset image.Point) uint32 { return uint32(uint16(offset.X)) | uint32(offset.Y)<<16 }

// locate sets the textures of key to those that hold the sprite at full resolution. It returns the sprite's region in
// the color texture, and the offset from there to its region in the normal map.
func (s *Sprite) locate(key *batchKey) (region image.Rectangle, normalMapOffset image.Point) {
	var corner image.Point
	key.texture, corner = s.Image.locateLevel(0)
	if s.Normals != nil {
		normalMap, normalMapCorner := s.Normals.locateLevel(0)
		key.normalMap = normalMap.image
		normalMapOffset = normalMapCorner.Sub(corner)
	}
	return s.Region.Add(corner), normalMapOffset
}

// computeSignedSize returns the size of the sprite's region, which is negative along a flipped axis.
func (s *Sprite) computeSignedSize() (width, height float32) {
	width, height = float32(s.Region.Dx()), float32(s.Region.Dy())
	if s.FlipX {
		width = -width
	}
	if s.FlipY {
		height = -height
	}
	return width, height
}

// setGeometry sets the corner and the edge vectors of quad.
func (s *Sprite) setGeometry(quad *shader.QuadInstance) {
	width, height := s.computeSignedSize()
	width, height = width*s.Scale[0], height*s.Scale[1]
	sin, cos := 0.0, 1.0
	if s.Angle != 0 {
		sin, cos = math.Sincos(float64(s.Angle))
	}
	xx, xy := float32(cos)*width, float32(sin)*width
	yx, yy := float32(-sin)*height, float32(cos)*height
	quad.XAxis[0], quad.XAxis[1] = xx, xy
	quad.YAxis[0], quad.YAxis[1] = yx, yy
	quad.Corner[0] = s.Position[0] - s.Origin[0]*xx - s.Origin[1]*yx
	quad.Corner[1] = s.Position[1] - s.Origin[0]*xy - s.Origin[1]*yy
}

// isValid is the fast form of [Sprite.check], for every field except Paint.
func (s *Sprite) isValid(f *Frame) bool {
	e, i, r := f.engine, s.Image, &s.Region
	// A sum is finite only if all of its terms are, and x-x is 0 only for a finite x.
	sum := s.Position[0] + s.Position[1] + s.Origin[0] + s.Origin[1] + s.Scale[0] + s.Scale[1] + s.Angle
	return sum-sum == 0 &&
		i != nil && i.engine == e && i.texture != nil && i != f.target &&
		0 <= r.Min.X && r.Min.X < r.Max.X && r.Max.X <= i.size.X &&
		0 <= r.Min.Y && r.Min.Y < r.Max.Y && r.Max.Y <= i.size.Y &&
		(s.Normals == nil || s.Normals.engine == e && s.Normals.Bounds() == i.Bounds() && s.Normals != f.target)
}

func (s *Sprite) check(f *Frame, call string) error {
	if s.Image == nil {
		return errors.New(call + ": Image is nil")
	}
	if err := f.CheckTexture(s.Image); err != nil {
		return fmt.Errorf("%s: Image: %w", call, err)
	}
	if err := f.CheckTexture(s.Normals); err != nil {
		return fmt.Errorf("%s: Normals: %w", call, err)
	}
	if s.Normals != nil && s.Normals.size != s.Image.size {
		return fmt.Errorf("%s: Normals has size %v, expected that of Image, %v", call, s.Normals.size, s.Image.size)
	}
	if s.Region.Empty() || !s.Region.In(s.Image.Bounds()) {
		return fmt.Errorf("%s: Region is %v, expected a nonempty part of %v", call, s.Region, s.Image.Bounds())
	}
	return cmp.Or(s.Paint.check(call), validate.Check(call,
		validate.Position("Position", s.Position),
		validate.Position("Origin", s.Origin),
		validate.Position("Scale", s.Scale),
		checkAngle(s.Angle)))
}

// Bounds returns the sprite's axis-aligned bounding box in the world.
func (s *Sprite) Bounds() Bounds {
	var quad shader.QuadInstance
	s.setGeometry(&quad)
	corner := Vec(quad.Corner)
	return BoundsOf(corner, corner.Add(quad.XAxis), corner.Add(quad.YAxis), corner.Add(quad.XAxis).Add(quad.YAxis))
}

// Covers is an alpha hit test: it reports whether the sprite's image is at least half opaque at a point in the world.
// It is exact for an image of up to 512×512 pixels, and uses a mip level of a larger one. A render target counts as
// opaque.
func (s *Sprite) Covers(point Vec) bool {
	var quad shader.QuadInstance
	s.setGeometry(&quad)
	local := toQuadSpace(&quad, point.Sub(quad.Corner))
	isInside := min(local[0], local[1]) >= 0 && max(local[0], local[1]) < 1
	if !isInside || s.Image == nil {
		return false
	}
	mask := s.Image.alphaMask
	if mask == nil {
		return true
	}
	u := (float32(s.Region.Min.X) + local[0]*float32(s.Region.Dx())) / float32(s.Image.size.X)
	v := (float32(s.Region.Min.Y) + local[1]*float32(s.Region.Dy())) / float32(s.Image.size.Y)
	return mask.AlphaAt(int(u*float32(mask.Rect.Dx())), int(v*float32(mask.Rect.Dy()))).A >= 128
}

// toQuadSpace expresses a world-space offset in multiples of the edge vectors of a sprite's quad.
func toQuadSpace(quad *shader.QuadInstance, offset Vec) Vec {
	xAxis, yAxis := Vec(quad.XAxis), Vec(quad.YAxis)
	return V(offset.Dot(xAxis)/xAxis.Dot(xAxis), offset.Dot(yAxis)/yAxis.Dot(yAxis))
}
