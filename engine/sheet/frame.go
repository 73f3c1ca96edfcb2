package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"image"

	"github.com/brume-engine/brume/engine"
)

const defaultDurationMilliseconds = 100 // as in Aseprite

// toFrame converts an entry of page. The Region of a rotated frame stays rotated, until [loader.unrotateFrames].
func (e frameEntry) toFrame(name string, page *Page) (Frame, error) {
	if len(e.Vertices)+len(e.Triangles) > 0 {
		return Frame{}, errors.New(
			`it is trimmed to a polygon, so its rectangle may overlap other frames; export with the trim mode "Trim"`)
	}
	if e.Frame == nil {
		return Frame{}, errors.New(`"frame" is missing`)
	}
	milliseconds := *cmp.Or(e.Duration, new(number(defaultDurationMilliseconds)))
	if milliseconds <= 0 {
		return Frame{}, fmt.Errorf("duration is %v, expected more than 0", milliseconds)
	}
	packed := *e.Frame
	if e.Rotated { // the file has the width and the height before rotation
		packed.W, packed.H = packed.H, packed.W
	}
	region, pageBounds := packed.rectangle(), page.Image.Bounds()
	if region.Empty() || !region.In(pageBounds) {
		return Frame{}, fmt.Errorf("frame is %d×%d at %d,%d, expected a non-empty rectangle within the %d×%d image",
			packed.W, packed.H, packed.X, packed.Y, pageBounds.Dx(), pageBounds.Dy())
	}
	size, offset, err := e.resolveTrim()
	if err != nil {
		return Frame{}, err
	}
	frame := Frame{
		Name:    name,
		Page:    page,
		Region:  region,
		Size:    size,
		Offset:  offset,
		Pivot:   engine.V(0.5, 0.5),
		Seconds: float64(milliseconds) / 1000,
	}
	if pivot := cmp.Or(e.Anchor, e.Pivot); pivot != nil {
		frame.Pivot = engine.V(float32(pivot.X), float32(pivot.Y))
	}
	return frame, nil
}

// resolveTrim returns the values of [Frame.Size] and [Frame.Offset].
func (e frameEntry) resolveTrim() (size, offset image.Point, err error) {
	trimmed := cmp.Or(e.SpriteSourceSize, new(rectEntry))
	trimmedSize := cmp.Or(trimmed.size(), e.Frame.size())
	offset = trimmed.position()
	size = offset.Add(trimmedSize)
	if e.SourceSize != nil {
		size = e.SourceSize.size()
	}
	// Aseprite's inner padding enlarges the packed rectangle by the same amount on all four sides.
	padding := e.Frame.size().Sub(trimmedSize)
	switch {
	case min(size.X, size.Y) < 1:
		err = fmt.Errorf("sourceSize is %d×%d, expected at least 1×1", size.X, size.Y)
	case padding.X == padding.Y && padding.X >= 0 && padding.X%2 == 0:
		offset = offset.Sub(padding.Div(2))
	case trimmedSize == size && max(padding.X, padding.Y) <= 0:
		// Some exporters write the untrimmed size in spriteSourceSize.
	default:
		err = fmt.Errorf("spriteSourceSize is %d×%d, expected the size of frame, %d×%d",
			trimmed.W, trimmed.H, e.Frame.W, e.Frame.H)
	}
	return size, offset, err
}
