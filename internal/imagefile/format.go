package imagefile

// ExportAdvice is the part of an error message that tells the user how to replace an image in an unsupported format.
const ExportAdvice = "export it as PNG, JPEG or WebP"

// Format is an image file format.
type Format struct {
	// Name is for error messages, and includes an article: "a GIF image".
	Name string
	// Extension is empty for a format that Brume does not read.
	Extension string
	signature string // the magic bytes; "?" matches any byte
}

// DetectFormat identifies an image by its first bytes. It returns the zero Format if they match no signature.
func DetectFormat(header []byte) (format Format, isSupported bool) {
	for _, format := range []Format{
		{"a PNG image", ".png", "\x89PNG\r\n"},
		{"a JPEG image", ".jpg", "\xff\xd8\xff"},
		{"a WebP image", ".webp", "RIFF????WEBP"},
		{"a GIF image", "", "GIF8?a"},
		{"a BMP image", "", "BM????\x00\x00\x00\x00"},
		{"a TIFF image", "", "II*\x00"},
		{"a TIFF image", "", "MM\x00*"},
		{"a Photoshop document", "", "8BPS\x00"},
		{"a GIMP document", "", "gimp xcf "},
		{"a QOI image", "", "qoif\x00"},
		{"a DDS texture", "", "DDS |\x00"},
		{"a KTX texture", "", "\xabKTX "},
		{"a PVR texture", "", "PVR\x03"},
		{"an OpenEXR image", "", "v/1\x01"},
		{"a Radiance HDR image", "", "#?RADIANCE"},
		{"an AVIF image", "", "????ftypavi"},
		{"a HEIF image", "", "????ftyphei"},
		{"a JPEG XL image", "", "\x00\x00\x00\x0cJXL "},
	} {
		if format.matchesSignature(header) {
			return format, format.Extension != ""
		}
	}
	return Format{}, false
}

func (f Format) matchesSignature(header []byte) bool {
	if len(header) < len(f.signature) {
		return false
	}
	for i, expected := range []byte(f.signature) {
		if expected != '?' && header[i] != expected {
			return false
		}
	}
	return true
}
