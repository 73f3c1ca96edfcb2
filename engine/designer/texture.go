package designer

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"io/fs"
	"path"
	"strings"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/tiff" // registers the format, which Particle Designer embeds under any name

	"github.com/brume-engine/brume/internal/assetpath"
	"github.com/brume-engine/brume/internal/files"
)

// texture is the image of an effect's particles. The zero value means that there is none.
type texture struct {
	png  []byte
	size image.Point
}

// getSizeScale returns the factor from a size in the runtimes, which is a width, to one in Brume, which is the longer
// side.
func (t texture) getSizeScale() float64 {
	if t.size.Y <= t.size.X {
		return 1
	}
	return float64(t.size.Y) / float64(t.size.X)
}

// readTexture prefers an embedded image to a referenced one, because the file that was embedded is often missing.
func readTexture(fsys fs.FS, s *settings) (texture, error) {
	var (
		key         string
		errorPrefix string
		data        []byte
		err         error
	)
	switch {
	case s.has(textureDataKey):
		key = textureDataKey
		data, err = decodeEmbeddedData(s.getText(key))
	case s.has(textureFileKey):
		key = textureFileKey
		errorPrefix = fmt.Sprintf("%.200q ", s.getText(key))
		data, err = readReferencedFile(fsys, s.fileName, s.getText(key))
	default:
		return texture{}, nil
	}
	var result texture
	if err == nil {
		result, err = convertToPNG(data, s.isPlist)
	}
	if err != nil {
		return texture{}, s.errorf(key, "%scan't be read: %w", errorPrefix, err)
	}
	return result, nil
}

// decodeEmbeddedData decodes base64, which may have white space and lack padding, and then any gzip or zlib stream.
func decodeEmbeddedData(text string) ([]byte, error) {
	const gzipMagic, zlibMagic = "\x1f\x8b", "\x78"
	text = strings.Join(strings.Fields(text), "")
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "="))
	if err != nil {
		return nil, err
	}
	var decompressor io.Reader
	switch {
	case bytes.HasPrefix(data, []byte(gzipMagic)):
		decompressor, err = gzip.NewReader(bytes.NewReader(data))
	case bytes.HasPrefix(data, []byte(zlibMagic)):
		decompressor, err = zlib.NewReader(bytes.NewReader(data))
	default:
		return data, nil
	}
	if err != nil {
		return nil, err
	}
	return files.ReadAtMost(decompressor, maxFileBytes)
}

// readReferencedFile reads reference, a path relative to the file effectName. Editors save paths of the artist's
// machine, so like cocos2d it falls back to the base name in the effect's directory.
func readReferencedFile(fsys fs.FS, effectName, reference string) ([]byte, error) {
	openFile := func(reference string) (fs.File, error) {
		name, err := assetpath.Resolve(fsys, effectName, reference)
		if err != nil {
			return nil, err
		}
		return fsys.Open(name)
	}
	file, err := openFile(reference)
	if err != nil {
		var fallbackErr error
		file, fallbackErr = openFile(getBaseName(reference))
		if fallbackErr != nil {
			return nil, err
		}
	}
	defer file.Close()
	return files.ReadAtMost(file, maxFileBytes)
}

// getBaseName returns the last element of a path with either kind of separator.
func getBaseName(name string) string { return path.Base(strings.ReplaceAll(name, `\`, "/")) }

// convertToPNG converts an image file. With makeSquare it stretches the image to a square, as cocos2d draws it.
func convertToPNG(data []byte, makeSquare bool) (texture, error) {
	config, _, err := image.DecodeConfig(bytes.NewReader(data))
	if errors.Is(err, image.ErrFormat) {
		return texture{}, errors.New("it is not a PNG, a TIFF or a JPEG")
	}
	if err != nil {
		return texture{}, err
	}
	longerSide := max(config.Width, config.Height)
	if min(config.Width, config.Height) < 1 || longerSide > maxTextureSize {
		return texture{}, fmt.Errorf("it is %d×%d pixels, expected each side to be 1 to %d",
			config.Width, config.Height, maxTextureSize)
	}
	decoded, format, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return texture{}, err
	}
	if makeSquare && config.Width != config.Height {
		stretched := image.NewRGBA64(image.Rect(0, 0, longerSide, longerSide))
		draw.ApproxBiLinear.Scale(stretched, stretched.Rect, decoded, decoded.Bounds(), draw.Src, nil)
		decoded = stretched
	} else if format == "png" {
		return texture{data, decoded.Bounds().Size()}, nil
	}
	var encoded bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	err = encoder.Encode(&encoded, decoded)
	return texture{encoded.Bytes(), decoded.Bounds().Size()}, err
}
