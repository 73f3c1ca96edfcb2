// Package imagefile adds what Go's image decoders lack: detection of unsupported formats, EXIF orientation, checks of
// the color space, and the correct colors of lossy WebP.
package imagefile

import (
	"bytes"
	"fmt"
	"image"
)

// Decode decodes the file in data, and applies its EXIF orientation. format and size are the results of
// [image.DecodeConfig]. An animated, HDR or wide-gamut image is an error.
func Decode(data []byte, format string, size image.Point) (image.Image, error) {
	meta, err := readMetadata(data, format, int64(size.X)*int64(size.Y))
	if err != nil {
		return nil, err
	}
	if err := checkGamut(meta.iccProfile); err != nil {
		return nil, err
	}
	// The decoders allocate the declared size before they detect that data is missing.
	if int64(len(data)) < meta.minFileBytes {
		return nil, fmt.Errorf("it is truncated: it has %d bytes, expected at least %d for %d×%d pixels",
			len(data), meta.minFileBytes, size.X, size.Y)
	}
	decoded, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if format == "webp" {
		decoded = expandVideoRange(decoded)
	}
	if orientation := readOrientation(meta.exif); orientation != identity {
		return orientation.Apply(decoded, decoded.Bounds()), nil
	}
	return decoded, nil
}
