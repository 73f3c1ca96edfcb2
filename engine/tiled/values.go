package tiled

// This file has the leaf types of the schema, with their XML and JSON decoding.

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"encoding/xml"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/internal/files"
	"github.com/brume-engine/brume/internal/hexcolor"
	"github.com/brume-engine/brume/internal/validate"
)

// number is a finite value whose magnitude is at most [validate.MaxCoordinate].
type number float32

// integer is a [number] with no fractional part. It may be written as 2.0.
type integer int

func parseNumber(text string) (float64, error) {
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || !(math.Abs(value) <= validate.MaxCoordinate) {
		return 0, fmt.Errorf("%.40q is not a number from -1e9 to 1e9", text)
	}
	return value, nil
}

func (n *number) UnmarshalJSON(text []byte) error {
	value, err := parseNumber(string(text))
	*n = number(value)
	return err
}

func (n *number) UnmarshalXMLAttr(attribute xml.Attr) error {
	return files.WrapError(n.UnmarshalJSON([]byte(attribute.Value)), "%s", attribute.Name.Local)
}

func (i *integer) UnmarshalJSON(text []byte) error {
	value, err := parseNumber(string(text))
	if err != nil {
		return err
	}
	if value != math.Trunc(value) {
		return fmt.Errorf("%v is not an integer", value)
	}
	*i = integer(value)
	return nil
}

func (i *integer) UnmarshalXMLAttr(attribute xml.Attr) error {
	return files.WrapError(i.UnmarshalJSON([]byte(attribute.Value)), "%s", attribute.Name.Local)
}

func numbersToVec(x, y number) engine.Vec { return engine.V(float32(x), float32(y)) }

// valueOr returns *optional, or fallback if the file omitted the value.
func valueOr[T any](optional *T, fallback T) T {
	if optional == nil {
		return fallback
	}
	return *optional
}

// readOpacity clamps an opacity to the range 0 to 1. The default is 1.
func readOpacity(optional *number) float32 { return float32(min(max(valueOr(optional, 1), 0), 1)) }

// normalizeKeyword returns text as Tiled writes its keywords: in lowercase, without surrounding spaces.
func normalizeKeyword(text string) string { return strings.ToLower(strings.TrimSpace(text)) }

// parseEnum looks up an attribute's text in values, where the key "" holds the default.
func parseEnum[T any](attributeName, text string, values map[string]T) (T, error) {
	value, ok := values[normalizeKeyword(text)]
	if !ok {
		keywords := slices.DeleteFunc(slices.Sorted(maps.Keys(values)), func(key string) bool { return key == "" })
		return value, fmt.Errorf("%s %.40q is not supported, only %s",
			attributeName, text, strings.Join(keywords, ", "))
	}
	return value, nil
}

// rawColor is an optional color, written as "#rrggbb" or "#aarrggbb".
type rawColor struct {
	color engine.Color
	isSet bool
}

func (c *rawColor) UnmarshalText(text []byte) (err error) {
	digits := strings.TrimPrefix(strings.TrimSpace(string(text)), "#")
	c.isSet = digits != ""
	if !c.isSet {
		return nil
	}
	if len(digits) == 8 {
		digits = digits[2:] + digits[:2] // ARGB to RGBA
	}
	c.color, err = hexcolor.Parse(digits)
	if err != nil || len(digits) == 4 { // Tiled has no short form with alpha
		return fmt.Errorf(`%.40q is not a color, expected "#rrggbb" or "#aarrggbb"`, text)
	}
	return nil
}

func (c rawColor) valueOr(fallback engine.Color) engine.Color {
	if c.isSet {
		return c.color
	}
	return fallback
}

// presenceFlag is a boolean in JSON. In XML, it is true if its element is present.
type presenceFlag bool

func (f *presenceFlag) UnmarshalXML(decoder *xml.Decoder, _ xml.StartElement) error {
	*f = true
	return decoder.Skip()
}

// findAttribute returns the value of an attribute, or "" if element lacks it.
func findAttribute(element xml.StartElement, name string) string {
	for _, attribute := range element.Attr {
		if attribute.Name.Local == name {
			return attribute.Value
		}
	}
	return ""
}

// rawPoints is an array in JSON. In XML, it is the attribute points="x,y x,y".
type rawPoints []rawPoint

func (p *rawPoints) UnmarshalXML(decoder *xml.Decoder, element xml.StartElement) error {
	var coordinates []number
	for field := range strings.FieldsFuncSeq(findAttribute(element, "points"), isSeparator) {
		value, err := parseNumber(field)
		if err != nil {
			return files.WrapError(err, "points")
		}
		if len(coordinates) == 2*maxObjectPointCount {
			return errTooManyPoints
		}
		coordinates = append(coordinates, number(value))
	}
	if len(coordinates)%2 != 0 {
		return fmt.Errorf("points has %d numbers, expected an even count", len(coordinates))
	}
	*p = make(rawPoints, len(coordinates)/2)
	for i := range *p {
		(*p)[i] = rawPoint{coordinates[2*i], coordinates[2*i+1]}
	}
	return decoder.Skip()
}

func isSeparator(r rune) bool { return r == ',' || unicode.IsSpace(r) }

// globalID is Tiled's global tile ID (GID): a number that is unique across a map's tilesets, with the flip flags in
// its high bits. ID 0 is an empty cell.
type globalID uint32

// The fields of a [globalID]. Bit 28, between them, rotates hexagonal tiles and is ignored.
const (
	flipMask = engine.FlipX | engine.FlipY | engine.Transpose
	idMask   = 1<<28 - 1
)

func (g globalID) isEmpty() bool      { return g&idMask == 0 }
func (g globalID) flips() engine.Tile { return engine.Tile(g) & flipMask }

// UnmarshalXML decodes the <tile gid="..."/> of a cell.
func (g *globalID) UnmarshalXML(decoder *xml.Decoder, element xml.StartElement) (err error) {
	*g, err = parseGlobalID(cmp.Or(strings.TrimSpace(findAttribute(element, "gid")), "0"))
	if err != nil {
		return err
	}
	return decoder.Skip()
}

func (g *globalID) UnmarshalXMLAttr(attribute xml.Attr) (err error) {
	*g, err = parseGlobalID(strings.TrimSpace(attribute.Value))
	return err
}

func (g *globalID) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	text, err := decoder.ReadValue()
	if err != nil {
		return err
	}
	*g, err = parseGlobalID(string(text))
	return err
}

func parseGlobalID(text string) (globalID, error) {
	value, err := strconv.ParseFloat(text, 64) // some exporters append ".0"
	if err != nil || value < 0 || value > math.MaxUint32 || value != math.Floor(value) {
		return 0, fmt.Errorf("%.40q is not a global tile ID, expected an integer from 0 to 4294967295", text)
	}
	return globalID(value), nil
}

func (i *rawImage) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	return json.UnmarshalDecode(decoder, &i.Source)
}

func (d *rawData) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() == jsontext.KindString {
		return json.UnmarshalDecode(decoder, &d.Text)
	}
	return json.UnmarshalDecode(decoder, &d.Tiles)
}

// UnmarshalJSONFrom decodes an array, or the object keyed by tile ID that Tiled wrote before version 1.2.
func (t *rawTiles) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != jsontext.KindBeginObject {
		return json.UnmarshalDecode(decoder, (*[]rawTile)(t))
	}
	var tilesByID map[int]rawTile
	if err := json.UnmarshalDecode(decoder, &tilesByID); err != nil {
		return err
	}
	for _, id := range slices.Sorted(maps.Keys(tilesByID)) {
		tile := tilesByID[id]
		tile.ID = integer(id)
		*t = append(*t, tile)
	}
	return nil
}
