package engine

import (
	"cmp"
	"fmt"
	"image"
	"math"

	"github.com/brume-engine/brume/engine/internal/atlas"
	"github.com/brume-engine/brume/engine/internal/text"
	"github.com/brume-engine/brume/internal/validate"
)

// Font is a parsed font. It needs no device and is immutable, so several engines may use one.
type Font struct{ parsed *text.Font }

// ParseFont parses a TrueType or OpenType font, or the first font of a collection.
func ParseFont(data []byte) (*Font, error) {
	parsed, err := text.ParseFont(data)
	if err != nil {
		return nil, fmt.Errorf("not a readable TrueType or OpenType font: %w", err)
	}
	return &Font{parsed}, nil
}

// Text is one or more lines of text. It is a value, which the program draws in each frame.
type Text struct {
	// Text has at most 65,536 bytes.
	Text string
	// Font is Go Regular if it is nil.
	Font *Font
	// Size is the font size: the height of an em, in world units.
	Size     float32
	Position Vec
	// Origin is the point of the text's box that lies at Position, as for a [Sprite]. Its x also aligns the lines:
	// 0 is left, 0.5 is centered and 1 is right.
	Origin Vec
	Angle  float32
	Paint
}

// Font sizes are in pixels per em.
const (
	// minVisibleFontSize is the size below which text is not drawn.
	minVisibleFontSize = 0.5
	// maxSnappedFontSize is the size up to which upright text is rasterized at its exact size, and is snapped to the
	// pixel grid.
	maxSnappedFontSize = 48
	// maxRasterizedFontSize is the size above which glyph bitmaps are magnified.
	maxRasterizedFontSize = 240
	// fontSizesPerOctave is the density of the sizes at which text that is not snapped is rasterized. It bounds the
	// number of bitmaps during a continuous zoom.
	fontSizesPerOctave = 3
	// subpixelPositionCount is the number of horizontal positions within a pixel that a snapped glyph can have.
	subpixelPositionCount = 4
)

// checkLayout validates every field except Paint.
func (t *Text) checkLayout(call string) error {
	return validate.Check(call,
		validate.IntInRange("len(Text)", len(t.Text), 0, validate.MaxTextBytes),
		checkLength("Size", t.Size),
		validate.Require("Font", t.Font == nil || t.Font.parsed != nil, "was not created by ParseFont"),
		validate.Position("Position", t.Position),
		validate.Position("Origin", t.Origin),
		checkAngle(t.Angle))
}

func (t *Text) getLayout(e *Engine) *text.Layout {
	var font *text.Font
	if t.Font != nil {
		font = t.Font.parsed
	}
	return e.textCache.GetLayout(font, t.Text)
}

// Measure returns the width and height of the text's box, in world units.
func (t Text) Measure(e *Engine) Vec {
	if err := t.checkLayout("Text.Measure"); err != nil {
		e.Fail(err)
		return Vec{}
	}
	return t.getLayout(e).Size.Mul(t.Size)
}

// Draw draws the text in the frame's current layer. Set the camera first: glyphs are rasterized for its zoom, and are
// snapped to its pixels.
func (t Text) Draw(f *Frame) {
	const call = "Text.Draw"
	e := f.engine
	if err := cmp.Or(t.checkLayout(call), t.check(call)); err != nil {
		e.Fail(err)
		return
	}
	camera := f.Camera.forLayer(f.Layer)
	pixelSize := t.Size * camera.PixelsPerUnit()
	// An invalid camera is reported when the frame ends.
	isCameraFinite := validate.AllFinite(pixelSize, camera.Center[0], camera.Center[1], camera.Angle)
	if !isCameraFinite || pixelSize < minVisibleFontSize {
		return
	}
	layout := t.getLayout(e)
	if !f.requireQuadCapacity(call, len(layout.Glyphs)) {
		return
	}
	e.batcher.setPaint(&t.Paint)

	isSnapped := pixelSize <= maxSnappedFontSize && t.Angle == camera.Angle
	rasterSize := selectRasterSize(pixelSize, isSnapped)
	grid := texelGrid{origin: t.Position, xAxis: UnitVector(t.Angle).Mul(t.Size / rasterSize)}
	texelsPerEm := rasterSize
	var start Vec // Position, in texels of grid
	if isSnapped {
		pixel := camera.ToPixels(t.Position)
		pixelCorner := V(floor(pixel[0]), floor(pixel[1]))
		grid = texelGrid{origin: camera.ToWorld(pixelCorner), xAxis: UnitVector(t.Angle).Mul(t.Size / pixelSize)}
		texelsPerEm = pixelSize
		start = pixel.Sub(pixelCorner)
	}
	// The loop uses scalars, because Go keeps arrays such as Vec out of registers.
	for i := range layout.Glyphs {
		glyph := &layout.Glyphs[i]
		x := start[0] + (glyph.Pen[0]-t.Origin[0]*glyph.LineWidth)*texelsPerEm
		y := start[1] + (glyph.Pen[1]-t.Origin[1]*layout.Size[1])*texelsPerEm
		var subpixelX float32
		if isSnapped {
			x, y, subpixelX = snapPen(x, y)
		}
		t.appendGlyphQuad(f, e.textCache.GetBitmap(layout, glyph.ID, rasterSize, subpixelX), &grid, x, y)
	}
}

// texelGrid maps the texels of a text's glyph bitmaps to the world. For snapped text, they are the view's pixels.
type texelGrid struct {
	origin Vec
	xAxis  Vec // one texel along a row
}

func floor(value float32) float32 { return float32(math.Floor(float64(value))) }

// selectRasterSize returns the font size of the glyph bitmaps for text that appears at pixelSize.
func selectRasterSize(pixelSize float32, isSnapped bool) float32 {
	if isSnapped {
		return float32(math.Round(float64(2*pixelSize))) / 2
	}
	octave := math.Ceil(fontSizesPerOctave*math.Log2(float64(pixelSize))) / fontSizesPerOctave
	return min(float32(math.Exp2(octave)), maxRasterizedFontSize)
}

// snapPen moves a position in pixels to a pixel corner. It returns the horizontal remainder, for the bitmap.
func snapPen(x, y float32) (snappedX, snappedY, subpixelX float32) {
	x = floor(x*subpixelPositionCount+0.5) / subpixelPositionCount
	return floor(x), floor(y + 0.5), x - floor(x)
}

// appendGlyphQuad adds bitmap with its origin at (penX, penY) in grid.
func (t *Text) appendGlyphQuad(f *Frame, bitmap *text.Bitmap, grid *texelGrid, penX, penY float32) {
	e := f.engine
	if bitmap.Bounds.Empty() {
		return
	}
	if !e.atlas.Contains(bitmap.AtlasEntry) {
		if isUploaded := e.uploadGlyph(bitmap); !isUploaded {
			return
		}
	}
	quad := e.batcher.appendQuad(f, &batchKey{texture: textureLevel{image: e.atlas.Texture()}}, &t.Position)
	size, atlasCorner := bitmap.Bounds.Size(), bitmap.AtlasEntry.Corner
	setTexelCorners(&quad.Params, image.Rectangle{Min: atlasCorner, Max: atlasCorner.Add(size)})
	x, y := penX+float32(bitmap.Bounds.Min.X), penY+float32(bitmap.Bounds.Min.Y)
	cos, sin := grid.xAxis[0], grid.xAxis[1]
	quad.Corner[0], quad.Corner[1] = grid.origin[0]+(x*cos-y*sin), grid.origin[1]+(x*sin+y*cos)
	quad.XAxis[0], quad.XAxis[1] = float32(size.X)*cos, float32(size.X)*sin
	quad.YAxis[0], quad.YAxis[1] = float32(size.Y)*-sin, float32(size.Y)*cos
}

// uploadGlyph copies bitmap into the atlas, and reports whether it succeeded.
func (e *Engine) uploadGlyph(bitmap *text.Bitmap) bool {
	size := bitmap.Bounds.Size()
	bitmap.AtlasEntry = e.allocateInAtlas(size, atlas.Required)
	if bitmap.AtlasEntry.IsZero() {
		return false
	}
	region := image.Rectangle{Max: size}.Add(bitmap.AtlasEntry.Corner)
	e.graph.WriteImage(e.atlas.Import(e.graph), 0, region, bitmap.Texels)
	return true
}
