package sheet

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"image"
	"io"
	"io/fs"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/brume-engine/brume/internal/files"
)

// document is the schema of one JSON file. Field names match the JSON keys, ignoring case.
//
// Phaser's multipack layout has a list of Textures. The other layouts have one texture, with its frames in Frames and
// its image in Meta.
type document struct {
	Frames     orderedMembers[frameEntry]
	Textures   []textureEntry
	Animations orderedMembers[[]string]
	Meta       struct {
		pageEntry
		FrameTags         []tagEntry
		Slices            []sliceEntry
		RelatedMultiPacks []string `json:"related_multi_packs"`
	}
}

type textureEntry struct {
	pageEntry
	Frames orderedMembers[frameEntry]
}

type pageEntry struct {
	Image, NormalMap string
	Size             *rectEntry
	Scale            *number
}

type frameEntry struct {
	Filename            string
	Frame               *rectEntry // the packed rectangle on the page
	SpriteSourceSize    *rectEntry // the trimmed rectangle in the untrimmed frame
	SourceSize          *rectEntry // the untrimmed size
	Rotated             bool       // by 90 degrees clockwise
	Pivot, Anchor       *struct{ X, Y number }
	Duration            *number // milliseconds
	Vertices, Triangles jsontext.Value
}

type tagEntry struct {
	Name, Direction string
	From, To        *integer // inclusive
	Repeat          integer
}

type sliceEntry struct {
	Name, Data string
	Keys       []struct {
		Frame          integer
		Bounds, Center rectEntry
		Pivot          *rectEntry
	}
}

// rectEntry is a rectangle. A point has only X and Y, and a size only W and H.
type rectEntry struct{ X, Y, W, H integer }

func (r rectEntry) position() image.Point { return image.Pt(int(r.X), int(r.Y)) }
func (r rectEntry) size() image.Point     { return image.Pt(int(r.W), int(r.H)) }

// rectangle is not canonicalized, so a negative size makes it empty.
func (r rectEntry) rectangle() image.Rectangle {
	return image.Rectangle{r.position(), r.position().Add(r.size())}
}

// number is a JSON number, or a string that contains one: both Aseprite and TexturePacker quote some numbers.
type number float64

const maxMagnitude = 1e9

func (n *number) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	text, err := decoder.ReadValue()
	if err != nil {
		return err
	}
	value, err := strconv.ParseFloat(strings.Trim(string(text), `" `), 64)
	if err != nil || !(math.Abs(value) <= maxMagnitude) {
		return fmt.Errorf("%.40s is not a number within ±%.0f", text, maxMagnitude)
	}
	*n = number(value)
	return nil
}

// integer is a [number] with no fractional part. It may be written as 2.0.
type integer int32

func (i *integer) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	var value number
	if err := value.UnmarshalJSONFrom(decoder); err != nil {
		return err
	}
	*i = integer(value)
	if number(*i) != value {
		return fmt.Errorf("%v is not an integer", value)
	}
	return nil
}

// orderedMembers holds the elements of an array or the members of an object. It preserves their order, since tags
// refer to frames by index.
type orderedMembers[T any] []member[T]

type member[T any] struct {
	name  string // empty in an array
	value T
}

func (m *orderedMembers[T]) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	*m = nil
	firstToken, err := decoder.ReadToken()
	if err != nil {
		return err
	}
	kind := firstToken.Kind()
	if kind == jsontext.KindNull {
		return nil
	}
	if kind != jsontext.KindBeginObject && kind != jsontext.KindBeginArray {
		return errors.New("it must be an object or an array")
	}
	for decoder.PeekKind() != jsontext.KindEndObject && decoder.PeekKind() != jsontext.KindEndArray {
		if len(*m) == maxFrameCount {
			return fmt.Errorf("it has more than %d entries", maxFrameCount)
		}
		var next member[T]
		if kind == jsontext.KindBeginObject {
			if err := json.UnmarshalDecode(decoder, &next.name); err != nil {
				return err
			}
		}
		if err := json.UnmarshalDecode(decoder, &next.value); err != nil {
			return err
		}
		*m = append(*m, next)
	}
	_, err = decoder.ReadToken()
	return err
}

// readDocument decodes one JSON file. A decoding error includes the line number.
func readDocument(fsys fs.FS, name string, arrayEntryBudget *files.Budget) (*document, error) {
	text, err := files.ReadText(fsys, name, maxFileBytes)
	if err != nil {
		return nil, err
	}
	// An array entry of three bytes can decode to a hundred, so entries are counted during decoding.
	countArrayEntries := json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, _ any) error {
		if parentKind, _ := decoder.StackIndex(decoder.StackDepth()); parentKind == jsontext.KindBeginArray {
			if err := arrayEntryBudget.Spend(1); err != nil {
				return err
			}
		}
		return errors.ErrUnsupported // falls back to the default decoding
	})
	doc := new(document)
	err = json.Unmarshal(text, doc,
		json.MatchCaseInsensitiveNames(true),
		jsontext.AllowDuplicateNames(true), // Aseprite repeats a frame's name if its filename format has no number
		json.WithUnmarshalers(countArrayEntries))
	if err != nil {
		offset, message := describeJSONError(err)
		return nil, fmt.Errorf("%s:%d: %s", name, files.FindLine(text, offset), message)
	}
	return doc, nil
}

// describeJSONError returns the byte offset of a decoding error, and a message that mentions no Go type.
func describeJSONError(err error) (offset int64, message string) {
	if syntaxErr, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		if errors.Is(err, io.ErrUnexpectedEOF) {
			return syntaxErr.ByteOffset, "unexpected end of JSON input"
		}
		return syntaxErr.ByteOffset, "invalid JSON: " + syntaxErr.Err.Error()
	}
	semanticErr, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return 0, err.Error()
	}
	location := cmp.Or(string(semanticErr.JSONPointer), "a sheet")
	if semanticErr.Err != nil {
		return semanticErr.ByteOffset, fmt.Sprintf("%.200s: %v", location, semanticErr.Err)
	}
	return semanticErr.ByteOffset, fmt.Sprintf("%.200s must be %s", location, describeJSONType(semanticErr.GoType))
}

// describeJSONType names the JSON type that decodes to goType.
func describeJSONType(goType reflect.Type) string {
	switch goType.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.String:
		return "a string"
	case reflect.Slice:
		return "an array"
	}
	return "an object"
}
