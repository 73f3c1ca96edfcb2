package engine

import (
	"bytes"
	"fmt"
	"image"
	_ "image/jpeg" // registers the format
	_ "image/png"  // registers the format
	"io"
	"io/fs"

	_ "golang.org/x/image/webp" // registers the format

	"github.com/brume-engine/brume/internal/files"
	"github.com/brume-engine/brume/internal/imagefile"
	"github.com/brume-engine/brume/internal/validate"
)

const maxImageFileBytes = 512 << 20

// ReadImage decodes a PNG, JPEG or WebP file of up to 512 MiB and 16,384 pixels per side. It detects the format from
// the contents, and applies the EXIF orientation. It does no color management: the stored values are treated as sRGB,
// and an animated, HDR or wide-gamut image is an error. It needs no device, and is safe for concurrent use.
func ReadImage(fsys fs.FS, name string) (image.Image, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	decoded, err := decodeImage(file)
	if err != nil {
		return nil, fmt.Errorf("%s is not a readable PNG, JPEG or WebP: %w", name, err)
	}
	return decoded, nil
}

// decodeImage reads only the header of an image whose size exceeds the limit.
func decodeImage(r io.Reader) (image.Image, error) {
	var header bytes.Buffer
	config, format, err := image.DecodeConfig(io.TeeReader(io.LimitReader(r, maxImageFileBytes), &header))
	if err != nil {
		if detected, isSupported := imagefile.DetectFormat(header.Bytes()); !isSupported && detected.Name != "" {
			return nil, fmt.Errorf("it is %s: %s", detected.Name, imagefile.ExportAdvice)
		}
		return nil, err
	}
	size := image.Pt(config.Width, config.Height)
	if min(size.X, size.Y) < 1 || max(size.X, size.Y) > validate.MaxImageSide {
		return nil, fmt.Errorf("it is %d×%d pixels, expected 1 to %d per side", size.X, size.Y, validate.MaxImageSide)
	}
	data, err := files.ReadAtMost(io.MultiReader(&header, r), maxImageFileBytes)
	if err != nil {
		return nil, err
	}
	return imagefile.Decode(data, format, size)
}
