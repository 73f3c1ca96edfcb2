package tiled

import (
	"cmp"
	"errors"
	"image"
	"image/draw"
	"strings"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/internal/assetpath"
)

// sourceImage is a decoded image file. Any number of tiles and layers may refer to it.
type sourceImage struct {
	image.Image
	path string
}

// imageKey identifies a sourceImage in the loader's cache.
type imageKey struct {
	path     string
	colorKey rawColor
}

// readImage returns the image that raw references, or nil if it references none. jsonColorKey is the
// "transparentcolor" of JSON, which XML stores in raw.
func (l *loader) readImage(referrerPath string, raw rawImage, jsonColorKey rawColor) (*sourceImage, error) {
	if bool(raw.Data) || strings.HasPrefix(raw.Source, "data:") {
		return nil, errors.New("an embedded image is not supported: save it as a file")
	}
	if raw.Source == "" {
		return nil, nil
	}
	path, err := assetpath.Resolve(l.fsys, referrerPath, raw.Source)
	if err != nil {
		return nil, err
	}
	key := imageKey{path, cmp.Or(raw.Trans, jsonColorKey)}
	if cached := l.images[key]; cached != nil {
		return cached, nil
	}
	decoded, err := engine.ReadImage(l.fsys, path)
	if err != nil {
		return nil, err
	}
	if err := l.fileBudget.Spend(1); err != nil {
		return nil, err
	}
	if err := l.pixelBudget.Spend(decoded.Bounds().Dx() * decoded.Bounds().Dy()); err != nil {
		return nil, err
	}
	if key.colorKey.isSet {
		decoded = applyColorKey(decoded, key.colorKey.color)
	}
	l.images[key] = &sourceImage{decoded, path}
	return l.images[key], nil
}

// applyColorKey returns a copy of source in which the opaque pixels that match colorKey are transparent.
func applyColorKey(source image.Image, colorKey engine.Color) image.Image {
	toByte := func(channel float32) byte { return byte(channel*255 + 0.5) }
	keyPixel := [4]byte{toByte(colorKey.R), toByte(colorKey.G), toByte(colorKey.B), 255}
	result := image.NewNRGBA(source.Bounds())
	draw.Draw(result, result.Rect, source, result.Rect.Min, draw.Src)
	for i := 0; i < len(result.Pix); i += 4 {
		if [4]byte(result.Pix[i:]) == keyPixel {
			clear(result.Pix[i : i+4])
		}
	}
	return result
}
