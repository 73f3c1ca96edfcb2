package effect

import "github.com/brume-engine/brume/engine"

// The layout of the error banner. Lengths are in the units of the overlay.
const (
	bannerTextSize       = 15
	bannerCharacterWidth = bannerTextSize * 6 / 10 // an estimate, for wrapping
	bannerLineHeight     = bannerTextSize + 4
	bannerMargin         = 12
	bannerMinColumnCount = 8
	bannerMaxLineCount   = 12
)

// ShowError draws message on a red banner along the bottom of the view. A long message is wrapped, and truncated
// after 12 lines.
func ShowError(f *engine.Frame, message string) {
	overlay := f.Overlay()
	viewSize := overlay.Camera.Size()
	columnCount := max(int(viewSize[0]-2*bannerMargin)/bannerCharacterWidth, bannerMinColumnCount)
	lines := make([]string, 0, bannerMaxLineCount)
	for message != "" && len(lines) < bannerMaxLineCount {
		var line string
		line, message = splitAfterRunes(message, columnCount)
		lines = append(lines, line)
	}

	height := float32(len(lines)*bannerLineHeight + 2*bannerMargin)
	engine.Rect{
		Center: engine.V(viewSize[0]/2, viewSize[1]-height/2),
		Size:   engine.V(viewSize[0], height),
		Color:  engine.RGB(0x901818),
	}.Draw(overlay)
	for i, line := range lines {
		position := engine.V(bannerMargin, viewSize[1]-height+bannerMargin+float32(i*bannerLineHeight))
		engine.Text{Text: line, Size: bannerTextSize, Position: position, Color: engine.White}.Draw(overlay)
	}
}

// splitAfterRunes returns the first runeCount runes of text, and the rest.
func splitAfterRunes(text string, runeCount int) (head, tail string) {
	for offset := range text {
		if runeCount == 0 {
			return text[:offset], text[offset:]
		}
		runeCount--
	}
	return text, ""
}
