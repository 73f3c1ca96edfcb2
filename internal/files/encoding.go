package files

import (
	"bytes"
	"io"
	"regexp"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var (
	xmlDeclarationPattern = regexp.MustCompile(`^\s*<\?xml\s[^>]*>`)
	xmlEncodingPattern    = regexp.MustCompile(`encoding\s*=\s*["']([^"']*)`)
)

// NewUTF8Reader returns a reader that removes a byte order mark from r, and converts the UTF-16 that one announces to
// UTF-8. Input without a byte order mark passes through unchanged.
func NewUTF8Reader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// NormalizeXML removes the XML declaration from text, a result of [ReadText], and preserves line numbers.
// If text is not valid UTF-8, it is converted from the declared encoding.
func NormalizeXML(text []byte) []byte {
	declaration := xmlDeclarationPattern.Find(text)
	if declaration == nil {
		return text
	}
	body := text[len(declaration):]
	match := xmlEncodingPattern.FindSubmatch(declaration)
	if match != nil && !utf8.Valid(body) {
		body = convertToUTF8(body, string(match[1]))
	}
	newline := []byte("\n")
	return append(bytes.Repeat(newline, bytes.Count(declaration, newline)), body...)
}

// convertToUTF8 returns text unchanged if encodingName is unknown or the conversion fails.
func convertToUTF8(text []byte, encodingName string) []byte {
	encoding, err := htmlindex.Get(encodingName)
	if err != nil || encoding == unicode.UTF8 {
		return text
	}
	converted, err := encoding.NewDecoder().Bytes(text)
	if err != nil {
		return text
	}
	return converted
}

// ToValidUTF8 replaces invalid UTF-8 with U+FFFD, so that a comment saved as Latin-1 does not fail a whole file.
func ToValidUTF8(text []byte) []byte {
	return bytes.ToValidUTF8(text, []byte("\ufffd"))
}
