package text

import (
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
)

// GlyphID is the index of a glyph in its font.
type GlyphID = font.GID

// Layout is shaped text. Its lengths are in ems, so it is valid for every font size.
type Layout struct {
	Glyphs []Glyph
	// Size is the width and height of the text's box.
	Size mgl32.Vec2

	face *font.Face
}

// Glyph is a positioned glyph of a [Layout].
type Glyph struct {
	ID GlyphID
	// Pen is the glyph's origin on the baseline, from the top left corner of left-aligned text.
	Pen mgl32.Vec2
	// LineWidth is the width of the glyph's line, for other alignments.
	LineWidth float32
}

// shapingSize is the font size at which all text is shaped. It is large, so that 26.6 fixed point loses little.
const shapingSize = 1024

const tabReplacement = "    "

func toEms(length fixed.Int26_6) float32 { return float32(length) / (64 * shapingSize) }

// singleFace is a [shaping.Fontmap] with no fallback fonts.
type singleFace struct{ face *font.Face }

func (s singleFace) ResolveFace(rune) *font.Face { return s.face }

// shape lays out text, with kerning, ligatures and right-to-left runs.
func (c *Cache) shape(face *font.Face, text string) *Layout {
	extents, _ := face.FontHExtents()
	ascent := extents.Ascender / float32(face.Upem())
	lineHeight := (extents.Ascender - extents.Descender + extents.LineGap) / float32(face.Upem())
	layout := &Layout{face: face}
	for line := range strings.SplitSeq(text, "\n") {
		line = strings.ReplaceAll(strings.TrimSuffix(line, "\r"), "\t", tabReplacement)
		lineWidth := c.appendLine(layout, []rune(line), layout.Size[1]+ascent)
		layout.Size = mgl32.Vec2{max(layout.Size[0], lineWidth), layout.Size[1] + lineHeight}
	}
	return layout
}

// appendLine appends the glyphs of line to layout, and returns the line's width.
func (c *Cache) appendLine(layout *Layout, line []rune, baselineY float32) float32 {
	input := shaping.Input{Text: line, RunEnd: len(line), Direction: di.DirectionLTR, Size: fixed.I(shapingSize)}
	runs := c.segmenter.Split(input, singleFace{layout.face})
	sortIntoVisualOrder(runs)
	firstIndex := len(layout.Glyphs)
	var penX float32
	for _, run := range runs {
		if run.RunStart == run.RunEnd {
			continue
		}
		for _, shaped := range c.shaper.Shape(run).Glyphs {
			pen := mgl32.Vec2{penX + toEms(shaped.XOffset), baselineY - toEms(shaped.YOffset)}
			layout.Glyphs = append(layout.Glyphs, Glyph{ID: shaped.GlyphID, Pen: pen})
			penX += toEms(shaped.Advance)
		}
	}
	for i := firstIndex; i < len(layout.Glyphs); i++ {
		layout.Glyphs[i].LineWidth = penX
	}
	return penX
}

// sortIntoVisualOrder reverses each sequence of right-to-left runs.
func sortIntoVisualOrder(runs []shaping.Input) {
	for start := 0; start < len(runs); {
		end := start
		for end < len(runs) && runs[end].Direction == di.DirectionRTL {
			end++
		}
		slices.Reverse(runs[start:end])
		start = end + 1
	}
}
