// Package text shapes text and rasterizes glyphs on the CPU, and caches both results.
package text

import (
	"bytes"
	"math"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/font/gofont/goregular"
)

// Font is a parsed font. It is immutable, so any number of caches may use it.
type Font = font.Font

// ParseFont parses a TrueType or OpenType font, or the first font of a collection.
func ParseFont(data []byte) (*Font, error) {
	faces, err := font.ParseTTC(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return faces[0].Font, nil
}

// Cache holds the recently used layouts and glyph bitmaps. The zero value is empty and ready to use.
type Cache struct {
	shaper      shaping.HarfbuzzShaper
	segmenter   shaping.Segmenter
	defaultFont *Font

	faces   generationalCache[*Font, *font.Face]
	layouts generationalCache[layoutKey, *Layout]
	bitmaps generationalCache[bitmapKey, *Bitmap]
}

type layoutKey struct {
	face *font.Face
	text string
}

// bitmapKey has no floats and no padding, so that a map hashes and compares it as plain memory.
type bitmapKey struct {
	face                    *font.Face
	id                      uint64
	sizeBits, subpixelXBits uint32
}

// Estimates of memory use, in bytes.
const (
	maxGenerationBytes = 8 << 20
	entryOverheadBytes = 128
	faceBytes          = maxGenerationBytes / 64
	layoutGlyphBytes   = 20
)

// GetLayout returns the shaped form of text. A nil f selects Go Regular.
func (c *Cache) GetLayout(f *Font, text string) *Layout {
	if f == nil {
		f = c.getDefaultFont()
	}
	face := c.faces.getOrCreate(f,
		func() *font.Face { return font.NewFace(f) },
		func(*font.Face) int { return faceBytes })
	return c.layouts.getOrCreate(layoutKey{face, text},
		func() *Layout { return c.shape(face, text) },
		func(layout *Layout) int { return layoutGlyphBytes * len(layout.Glyphs) })
}

// GetBitmap returns a glyph of layout's font, rasterized at size pixels per em and moved right by subpixelX pixels.
func (c *Cache) GetBitmap(layout *Layout, id GlyphID, size, subpixelX float32) *Bitmap {
	key := bitmapKey{layout.face, uint64(id), math.Float32bits(size), math.Float32bits(subpixelX)}
	return c.bitmaps.getOrCreate(key,
		func() *Bitmap { return rasterize(layout.face, id, size, subpixelX) },
		func(bitmap *Bitmap) int { return len(bitmap.Texels) })
}

func (c *Cache) getDefaultFont() *Font {
	if c.defaultFont == nil {
		c.defaultFont, _ = ParseFont(goregular.TTF) // the data is compiled in, and a test parses it
	}
	return c.defaultFont
}

// generationalCache approximates an LRU cache with two maps. A lookup promotes its entry to the current generation.
// When that exceeds maxGenerationBytes, it replaces the previous generation.
type generationalCache[K comparable, V any] struct {
	current, previous map[K]V
	currentBytes      int
}

func (c *generationalCache[K, V]) getOrCreate(key K, create func() V, estimateBytes func(V) int) V {
	if value, ok := c.current[key]; ok {
		return value
	}
	value, ok := c.previous[key]
	if !ok {
		value = create()
	}
	if c.current == nil || c.currentBytes > maxGenerationBytes {
		*c = generationalCache[K, V]{current: map[K]V{}, previous: c.current}
	}
	c.current[key] = value
	c.currentBytes += estimateBytes(value) + entryOverheadBytes
	return value
}
