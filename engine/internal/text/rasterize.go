package text

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"golang.org/x/image/vector"

	"github.com/brume-engine/brume/engine/internal/atlas"
	"github.com/brume-engine/brume/engine/internal/srgb"
)

// maxGlyphExtentEms bounds a bitmap's distance from the pen, so that a malformed font cannot exhaust memory.
const maxGlyphExtentEms = 4

// Bitmap is a glyph that was rasterized at one size.
type Bitmap struct {
	// Bounds is in pixels from the pen. It is empty for a glyph with no outline, such as a space.
	Bounds image.Rectangle
	// Texels holds white, premultiplied by coverage, as sRGB-encoded RGBA.
	Texels []byte
	// AtlasEntry is for the caller to record its upload of Texels.
	AtlasEntry atlas.Entry
}

// glyphTransform maps font units, with y up, to pixels, with y down.
type glyphTransform struct{ scale, offsetX float32 }

func (t glyphTransform) apply(p opentype.SegmentPoint) mgl32.Vec2 {
	return mgl32.Vec2{p.X*t.scale + t.offsetX, -p.Y * t.scale}
}

func rasterize(face *font.Face, id GlyphID, size, subpixelX float32) *Bitmap {
	outline, _ := face.GlyphDataOutline(id)
	if len(outline.Segments) == 0 {
		return &Bitmap{}
	}
	transform := glyphTransform{scale: size / float32(face.Upem()), offsetX: subpixelX}
	bitmap := &Bitmap{Bounds: computeBounds(outline.Segments, transform, maxGlyphExtentEms*size)}
	lut := srgb.GetLUT()
	for _, alpha := range computeCoverage(outline.Segments, transform, bitmap.Bounds) {
		white := lut.EncodeByte(float32(alpha) / 255)
		bitmap.Texels = append(bitmap.Texels, white, white, white, alpha)
	}
	return bitmap
}

// computeBounds returns the pixels that the control points span, up to maxExtent from the pen. It adds a transparent
// border of one pixel, so that bilinear filtering fades the edges out.
func computeBounds(segments []opentype.Segment, transform glyphTransform, maxExtent float32) image.Rectangle {
	low := transform.apply(segments[0].Args[0])
	high := low
	for i := range segments {
		for _, controlPoint := range segments[i].ArgsSlice() {
			for axis, coordinate := range transform.apply(controlPoint) {
				low[axis] = min(low[axis], coordinate)
				high[axis] = max(high[axis], coordinate)
			}
		}
	}
	toPixel := func(v float32) int { return int(math.Floor(float64(min(max(v, -maxExtent), maxExtent)))) }
	return image.Rect(toPixel(low[0])-1, toPixel(low[1])-1, toPixel(high[0])+2, toPixel(high[1])+2)
}

// computeCoverage returns the alpha of each pixel of bounds, row by row.
func computeCoverage(segments []opentype.Segment, transform glyphTransform, bounds image.Rectangle) []uint8 {
	origin := mgl32.Vec2{float32(bounds.Min.X), float32(bounds.Min.Y)}
	rasterizer := vector.NewRasterizer(bounds.Dx(), bounds.Dy())
	for _, segment := range segments {
		var p [3]mgl32.Vec2
		for i := range p {
			p[i] = transform.apply(segment.Args[i]).Sub(origin)
		}
		switch segment.Op {
		case opentype.SegmentOpMoveTo:
			rasterizer.ClosePath()
			rasterizer.MoveTo(p[0][0], p[0][1])
		case opentype.SegmentOpLineTo:
			rasterizer.LineTo(p[0][0], p[0][1])
		case opentype.SegmentOpQuadTo:
			rasterizer.QuadTo(p[0][0], p[0][1], p[1][0], p[1][1])
		case opentype.SegmentOpCubeTo:
			rasterizer.CubeTo(p[0][0], p[0][1], p[1][0], p[1][1], p[2][0], p[2][1])
		}
	}
	rasterizer.ClosePath()
	coverage := image.NewAlpha(rasterizer.Bounds())
	rasterizer.Draw(coverage, coverage.Rect, image.Opaque, image.Point{})
	return coverage.Pix
}
