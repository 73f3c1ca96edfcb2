package tiled

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gobolditalic"
	"golang.org/x/image/font/gofont/goitalic"
	"golang.org/x/image/font/gofont/goregular"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/internal/validate"
)

// textStyle is the formatting of a text object.
type textStyle struct {
	fontName         string // a key of Map.Fonts
	hasDefaultFamily bool
	fontStyle        fontStyle
	fontSize         float32
	color            engine.Color
	alignment        engine.Vec // per axis: 0 is left or top, and 1 is right or bottom
	wraps            bool
	// decorationOffsets are the positions of the underline and the strikeout, in ems from the top of a line.
	decorationOffsets []float32
}

// fontStyle is a set of flags, and an index into fallbackFontData.
type fontStyle int

const (
	bold fontStyle = 1 << iota
	italic
)

var fallbackFontData = [...][]byte{
	0:             goregular.TTF,
	bold:          gobold.TTF,
	italic:        goitalic.TTF,
	bold | italic: gobolditalic.TTF,
}

// defaultFamilies are the names of Qt's default font family, which Tiled uses, on each platform.
var defaultFamilies = []string{"", "sans-serif", "sans serif", "sans", "ms shell dlg 2", ".applesystemuifont"}

var (
	horizontalAlignments = map[string]float32{"": 0, "left": 0, "center": 0.5, "right": 1}
	verticalAlignments   = map[string]float32{"": 0, "top": 0, "center": 0.5, "bottom": 1}
)

// MissingFonts returns the sorted names of the fonts that text objects use and [Map.Fonts] lacks. Tiled's default
// family is never missing, since it falls back to the Go fonts.
func (m *Map) MissingFonts() (names []string) {
	for o := range m.Objects() {
		if style := o.textStyle; style != nil && !style.hasDefaultFamily && m.Fonts[style.fontName] == nil {
			names = append(names, style.fontName)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func readTextStyle(raw *rawText) (style *textStyle, err error) {
	const underlineOffset, strikeoutOffset = 1.05, 0.67
	style = &textStyle{
		fontName:         cmp.Or(raw.FontFamily, "sans-serif"),
		hasDefaultFamily: slices.Contains(defaultFamilies, normalizeKeyword(raw.FontFamily)),
		fontSize:         float32(valueOr(raw.PixelSize, 16)),
		color:            raw.Color.valueOr(engine.Black),
		wraps:            raw.Wrap,
	}
	if raw.Bold {
		style.fontName += " Bold"
		style.fontStyle |= bold
	}
	if raw.Italic {
		style.fontName += " Italic"
		style.fontStyle |= italic
	}
	if raw.Underline {
		style.decorationOffsets = append(style.decorationOffsets, underlineOffset)
	}
	if raw.Strikeout {
		style.decorationOffsets = append(style.decorationOffsets, strikeoutOffset)
	}
	if style.alignment[0], err = parseEnum("halign", raw.HAlign, horizontalAlignments); err != nil {
		return nil, err
	}
	if style.alignment[1], err = parseEnum("valign", raw.VAlign, verticalAlignments); err != nil {
		return nil, err
	}
	switch {
	case !valueOr(raw.Kerning, true):
		return nil, errors.New("text without kerning is not supported")
	case style.fontSize <= 0 || style.fontSize > validate.MaxImageSide:
		return nil, fmt.Errorf("pixelsize is %v, expected more than 0 and at most %d",
			style.fontSize, validate.MaxImageSide)
	case len(raw.Text) > validate.MaxTextBytes:
		return nil, fmt.Errorf("its text has %d bytes, expected at most %d", len(raw.Text), validate.MaxTextBytes)
	}
	return style, nil
}

// textLayout is a text object, ready to draw.
type textLayout struct {
	lines       []engine.Text
	decorations []engine.Rect
	bounds      engine.Bounds // conservative, for culling
}

// resolveFont returns the caller's font for style, or a fallback font.
func (l *Level) resolveFont(style *textStyle) (font *engine.Font, err error) {
	if font := l.tileMap.Fonts[style.fontName]; font != nil {
		return font, nil
	}
	if !style.hasDefaultFamily && !l.tileMap.StandIn {
		return nil, fmt.Errorf("the font %.80q is not in Map.Fonts: add it there, or set Map.StandIn", style.fontName)
	}
	if l.fallbackFonts[style.fontStyle] == nil {
		l.fallbackFonts[style.fontStyle], err = engine.ParseFont(fallbackFontData[style.fontStyle])
	}
	return l.fallbackFonts[style.fontStyle], err
}

// layOutText wraps and aligns the text of o. shift translates the result.
func (l *Level) layOutText(o *Object, shift engine.Vec) (*textLayout, error) {
	style := o.textStyle
	font, err := l.resolveFont(style)
	if err != nil {
		return nil, err
	}
	newLine := func(text string) engine.Text {
		return engine.Text{Text: text, Font: font, Size: style.fontSize, Angle: o.Angle}
	}
	fitsWidth := func(text string) bool { return newLine(text).Measure(l.engine)[0] <= o.Size[0] }
	toWorld := func(point engine.Vec) engine.Vec { return o.Position.Add(shift).Add(rotate(point, o.Angle)) }

	lineTexts := breakLines(o.Text, style.wraps, fitsWidth)
	decorationThickness := style.fontSize / 14
	layout := &textLayout{bounds: engine.BoundsOf(toWorld(engine.Vec{}))}
	for i, text := range lineTexts {
		line := newLine(text)
		size := line.Measure(l.engine)
		width, lineHeight := size[0], size[1]
		freeSpace := o.Size.Sub(engine.V(width, lineHeight*float32(len(lineTexts))))
		topLeft := mulComponents(style.alignment, freeSpace).Add(engine.V(0, lineHeight*float32(i)))
		line.Position = toWorld(topLeft)
		layout.lines = append(layout.lines, line)
		for _, offset := range style.decorationOffsets {
			layout.decorations = append(layout.decorations, engine.Rect{
				Center: toWorld(topLeft.Add(engine.V(width/2, offset*style.fontSize))),
				Size:   engine.V(width, decorationThickness),
				Angle:  o.Angle,
			})
		}
		lineBounds := engine.BoundsOf(line.Position, toWorld(topLeft.Add(size)))
		layout.bounds = layout.bounds.Union(lineBounds.Grown(lineHeight))
	}
	return layout, nil
}

// breakLines splits text at newlines. If wraps is set, it also breaks before each word that fails fitsWidth.
func breakLines(text string, wraps bool, fitsWidth func(string) bool) (lines []string) {
	// Each word measures its whole line again, so this limit keeps the cost linear.
	const maxWrappedLineBytes = 1024
	for paragraph := range strings.Lines(text) {
		paragraph = strings.TrimRight(paragraph, "\r\n")
		start, end := 0, 0 // the current line is paragraph[start:end]
		for word := range strings.SplitAfterSeq(paragraph, " ") {
			extended := strings.TrimRight(paragraph[start:end+len(word)], " ")
			if wraps && end > start && (len(extended) > maxWrappedLineBytes || !fitsWidth(extended)) {
				lines = append(lines, strings.TrimRight(paragraph[start:end], " "))
				start = end
			}
			end += len(word)
		}
		lines = append(lines, paragraph[start:])
	}
	return lines
}

func (t *textLayout) draw(f *engine.Frame, paint engine.Paint) {
	for _, line := range t.lines {
		line.Paint = paint
		line.Draw(f)
	}
	for _, decoration := range t.decorations {
		decoration.Paint = paint
		decoration.Draw(f)
	}
}
