package sheet

import (
	"math"

	"github.com/brume-engine/brume/engine"
)

// A card's margin and the height of its label, as fractions of the longer side of the largest sprite.
const (
	marginFraction = 0.1
	labelFraction  = 0.2
)

// previewLayout is the view-independent part of the layout of [Sheet.Preview].
type previewLayout struct {
	cards []card
	// maxContentSize is the greatest width and height of any card's frames, in world units.
	maxContentSize engine.Vec
}

// card is one cell of the preview: a tag, or a frame that is in no tag.
type card struct {
	label      string
	tagIndex   int // -1 for a single frame
	frameIndex int // used if tagIndex is -1
	// contentCenter is the center of the union of the card's frames, relative to their pivot, in world units.
	contentCenter engine.Vec
}

func newPreviewLayout(file *File, sprites []engine.Sprite) (layout previewLayout) {
	addCard := func(c card, frameIndexes ...int) {
		bounds := computeUntrimmedBounds(file.Frames[frameIndexes[0]], sprites[frameIndexes[0]])
		for _, i := range frameIndexes {
			bounds = bounds.Union(computeUntrimmedBounds(file.Frames[i], sprites[i]))
		}
		size := bounds.Size()
		c.contentCenter = bounds.Min.Add(size.Mul(0.5))
		layout.cards = append(layout.cards, c)
		layout.maxContentSize = engine.V(max(layout.maxContentSize[0], size[0]), max(layout.maxContentSize[1], size[1]))
	}
	isTagged := make([]bool, len(file.Frames))
	for i, tag := range file.Tags {
		addCard(card{label: truncateLabel(tag.Name), tagIndex: i}, tag.Frames...)
		for _, frameIndex := range tag.Frames {
			isTagged[frameIndex] = true
		}
	}
	for i, frame := range file.Frames {
		if !isTagged[i] {
			addCard(card{label: truncateLabel(frame.Name), tagIndex: -1, frameIndex: i}, i)
		}
	}
	return layout
}

// truncateLabel keeps the end of a long name, which is where frame names differ.
func truncateLabel(name string) string {
	const maxRuneCount = 40
	if runes := []rune(name); len(runes) > maxRuneCount {
		return "…" + string(runes[len(runes)-maxRuneCount+1:])
	}
	return name
}

// computeUntrimmedBounds returns the bounds of the untrimmed frame, relative to its pivot, in world units.
func computeUntrimmedBounds(frame Frame, sprite engine.Sprite) engine.Bounds {
	size := engine.V(float32(frame.Size.X)*sprite.Scale[0], float32(frame.Size.Y)*sprite.Scale[1])
	topLeft := engine.V(-frame.Pivot[0]*size[0], -frame.Pivot[1]*size[1])
	return engine.Bounds{Min: topLeft, Max: topLeft.Add(size)}
}

// fitGrid returns the column count that maximizes the scale at which cardCount cells fit viewSize, and that scale.
func fitGrid(cardCount int, viewSize, cellSize engine.Vec) (bestColumnCount int, bestScale float32) {
	for columnCount := 1; columnCount <= cardCount; columnCount++ {
		scaleX := viewSize[0] / (float32(columnCount) * cellSize[0])
		if scaleX < bestScale {
			break
		}
		scaleY := viewSize[1] / (float32(countRows(cardCount, columnCount)) * cellSize[1])
		if scale := min(scaleX, scaleY); scale > bestScale {
			bestColumnCount = columnCount
			bestScale = scale
		}
	}
	return bestColumnCount, bestScale
}

func countRows(cardCount, columnCount int) int { return (cardCount + columnCount - 1) / columnCount }

// cardMetrics is the view-dependent part of the layout. Lengths are in world units.
type cardMetrics struct {
	cellSize    engine.Vec
	contentSide float32 // the longer side of the largest sprite
	spriteScale float32
	isNearest   bool
}

// Preview draws a contact sheet: a grid of labeled cards that fits the view and is centered on the origin. There is a
// card for each tag, which plays at [engine.Frame.Time], then one for each frame that is in no tag. A tag that stops
// restarts after one second. Set the camera first.
func (s *Sheet) Preview(f *engine.Frame) {
	const viewFraction = 0.96
	const minNearestMagnification = 3

	cards, contentSize := s.preview.cards, s.preview.maxContentSize
	contentSide := max(contentSize[0], contentSize[1])
	cellSize := contentSize.Add(engine.V(2*marginFraction, 2*marginFraction+labelFraction).Mul(contentSide))
	cellSize[0] = max(cellSize[0], contentSide) // a narrow sprite still needs the width for its label
	columnCount, scale := fitGrid(len(cards), f.Camera.Size().Mul(viewFraction), cellSize)
	if columnCount == 0 {
		return
	}
	metrics := cardMetrics{cellSize: cellSize.Mul(scale), contentSide: contentSide * scale, spriteScale: scale}
	// Pixel art is magnified by an integer factor, so that all of its pixels have the same size.
	if pixelsPerUnit := f.Camera.PixelsPerUnit(); scale*pixelsPerUnit >= minNearestMagnification {
		metrics.isNearest = true
		metrics.spriteScale = float32(math.Floor(float64(scale*pixelsPerUnit))) / pixelsPerUnit
	}
	rowCount := countRows(len(cards), columnCount)
	for i := range cards {
		column, row := i%columnCount, i/columnCount
		center := engine.V(
			(float32(column)-float32(columnCount-1)/2)*metrics.cellSize[0],
			(float32(row)-float32(rowCount-1)/2)*metrics.cellSize[1])
		s.drawCard(f, &cards[i], center, metrics)
	}
}

func (s *Sheet) drawCard(f *engine.Frame, c *card, center engine.Vec, metrics cardMetrics) {
	const minFontPixels, maxFontPixels = 4, 20
	const maxLabelWidthFraction = 0.92
	side := metrics.contentSide

	panel := engine.Rect{
		Center:   center,
		Size:     metrics.cellSize.Sub(engine.V(side, side).Mul(marginFraction / 2)),
		Rounding: side * marginFraction / 3,
		Color:    engine.RGB(0x3a3f4b),
	}
	panel.Draw(f)

	sprite := s.Sprite(s.selectCardFrame(c, f.Time()))
	sprite.Position = center.Sub(c.contentCenter.Mul(metrics.spriteScale)).Sub(engine.V(0, side*labelFraction/2))
	sprite.Scale = sprite.Scale.Mul(metrics.spriteScale)
	sprite.Nearest = metrics.isNearest
	sprite.Draw(f)

	pixelsPerUnit := f.Camera.PixelsPerUnit()
	label := engine.Text{
		Text:     c.label,
		Size:     min(0.6*labelFraction*side, maxFontPixels*f.Camera.Scale/pixelsPerUnit),
		Origin:   engine.V(0.5, 0.5),
		Position: center.Add(engine.V(0, metrics.cellSize[1]/2-side*(marginFraction+labelFraction)/2)),
		Color:    engine.RGB(0xe8eaf0),
	}
	if label.Size*pixelsPerUnit >= minFontPixels {
		labelWidth := max(label.Measure(f.Engine())[0], label.Size)
		label.Size *= min(1, maxLabelWidthFraction*panel.Size[0]/labelWidth)
		label.Draw(f)
	}
}

// selectCardFrame returns the index of the frame that c shows at the given time.
func (s *Sheet) selectCardFrame(c *card, seconds float64) int {
	const restartDelaySeconds = 1
	if c.tagIndex < 0 {
		return c.frameIndex
	}
	tag := &s.tags[c.tagIndex]
	return tag.At(math.Mod(seconds, tag.Animation.End()+restartDelaySeconds))
}
