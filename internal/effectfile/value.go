package effectfile

import (
	"fmt"
	"image"
	"io/fs"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/internal/hexcolor"
	"github.com/brume-engine/brume/internal/tomldoc"
)

// valueDecoder converts a TOML value and stores it in target. The text of its error continues a sentence that starts
// with the key: `is the string "fast", expected a number`.
type valueDecoder func(target reflect.Value, value any) error

// newValueDecoder returns the decoder for a field of fieldType with the given tag, or nil if a file has no syntax for
// that type. The package comment lists the types and the tags.
func (d *document) newValueDecoder(fieldType reflect.Type, tag reflect.StructTag) valueDecoder {
	switch fieldType {
	case reflect.TypeFor[engine.Color]():
		return decodeColor
	case reflect.TypeFor[engine.Curve]():
		return newKeyframesDecoder[engine.Curve](decodeFloat)
	case reflect.TypeFor[engine.Gradient]():
		return newKeyframesDecoder[engine.Gradient](decodeColor)
	}
	switch fieldType.Kind() {
	case reflect.Float32, reflect.Float64:
		if isInDegrees(tag) {
			return decodeDegrees
		}
		return decodeFloat
	case reflect.Int, reflect.Uint32:
		return decodeInteger
	case reflect.Uint8:
		return newEnumDecoder(tag)
	case reflect.Bool:
		return decodeBool
	case reflect.String:
		return decodeString
	case reflect.Array, reflect.Slice:
		return d.newListDecoder(fieldType, tag)
	case reflect.Pointer:
		if fieldType.Elem().Kind() == reflect.Array {
			return newPointerDecoder(d.newValueDecoder(fieldType.Elem(), tag))
		}
	case reflect.Interface:
		if fieldType.NumMethod() > 0 && reflect.TypeFor[image.Image]().Implements(fieldType) {
			return d.decodeImage
		}
	}
	return nil
}

func isInDegrees(tag reflect.StructTag) bool { return tag.Get("unit") == "degrees" }

// newTypeError returns the error for a value that is not what expected describes.
func newTypeError(value any, expected string) error {
	var actual string
	switch value := value.(type) {
	case string:
		actual = fmt.Sprintf("the string %.60q", value)
	case []any:
		actual = fmt.Sprintf("a list of %d", len(value))
	case map[string]any:
		actual = "a table"
	default:
		actual = fmt.Sprint(value)
	}
	return fmt.Errorf("is %s, expected %s", actual, expected)
}

// toNumber converts a TOML integer or float.
func toNumber(value any) (number float64, ok bool) {
	switch value := value.(type) {
	case int64:
		return float64(value), true
	case float64:
		return value, true
	}
	return 0, false
}

// toInteger converts a number that has no fraction, so that a count may be written as 1e6.
func toInteger(value any) (int64, error) {
	const maxExactInteger = 1 << 53 // in a float64
	number, ok := toNumber(value)
	if !ok || number != math.Trunc(number) {
		return 0, newTypeError(value, "an integer")
	}
	if math.Abs(number) > maxExactInteger {
		return 0, fmt.Errorf("is %v, which is too large for an integer", number)
	}
	return int64(number), nil
}

func decodeFloat(target reflect.Value, value any) error {
	number, ok := toNumber(value)
	if !ok {
		return newTypeError(value, "a number")
	}
	target.SetFloat(number)
	if math.IsInf(target.Float(), 0) && !math.IsInf(number, 0) {
		return fmt.Errorf("is %v, which is too large for a float32", number)
	}
	return nil
}

// decodeDegrees stores radians. A float32 is rounded both before and after the conversion, and files depend on the
// exact result.
func decodeDegrees(target reflect.Value, value any) error {
	const radiansPerDegree = math.Pi / 180
	if err := decodeFloat(target, value); err != nil {
		return err
	}
	target.SetFloat(target.Float() * radiansPerDegree)
	return nil
}

// decodeInteger stores an int, or a uint32 modulo 2³². The latter is a seed, for which any integer is valid.
func decodeInteger(target reflect.Value, value any) error {
	integer, err := toInteger(value)
	if err != nil {
		return err
	}
	if target.CanUint() {
		target.SetUint(uint64(integer))
	} else {
		target.SetInt(integer)
	}
	return nil
}

func decodeBool(target reflect.Value, value any) error {
	boolean, ok := value.(bool)
	if !ok {
		return newTypeError(value, "true or false")
	}
	target.SetBool(boolean)
	return nil
}

func decodeString(target reflect.Value, value any) error {
	text, ok := value.(string)
	if !ok {
		return newTypeError(value, "a string in quotes")
	}
	target.SetString(text)
	return nil
}

func decodeColor(target reflect.Value, value any) error {
	text, _ := value.(string)
	color, err := hexcolor.Parse(text)
	if err != nil {
		return newTypeError(value, `a color written as "#rrggbb" or "#rrggbbaa"`)
	}
	target.Set(reflect.ValueOf(color))
	return nil
}

func (d *document) decodeImage(target reflect.Value, value any) error {
	reference, ok := value.(string)
	if !ok {
		return newTypeError(value, "a file name in quotes")
	}
	loaded, err := d.loadFile(reference, d.loadImage)
	if err != nil {
		return err
	}
	target.Set(reflect.ValueOf(loaded))
	return nil
}

// loadImage returns the same image for each reference to one file, so that its users share one texture.
func (d *document) loadImage(fsys fs.FS, name string) (image.Image, error) {
	if cached, ok := d.images[name]; ok {
		return cached, nil
	}
	loaded, err := engine.ReadImage(fsys, name)
	if err != nil {
		return nil, err
	}
	d.images[name] = loaded
	return loaded, nil
}

// newEnumDecoder returns nil unless tag has choices or flags.
func newEnumDecoder(tag reflect.StructTag) valueDecoder {
	if choices, ok := tag.Lookup("choices"); ok {
		return newChoiceDecoder(strings.Split(choices, ","))
	}
	if flags, ok := tag.Lookup("flags"); ok {
		return newFlagsDecoder(strings.Split(flags, ","))
	}
	return nil
}

func newChoiceDecoder(names []string) valueDecoder {
	return func(target reflect.Value, value any) error {
		index, err := findChoice(names, value)
		if err != nil {
			return err
		}
		target.SetUint(uint64(index))
		return nil
	}
}

func newFlagsDecoder(names []string) valueDecoder {
	return func(target reflect.Value, value any) error {
		var mask uint64
		for _, item := range tomldoc.ToList(value) {
			index, err := findChoice(names, item)
			if err != nil {
				return err
			}
			mask |= 1 << index
		}
		target.SetUint(mask)
		return nil
	}
}

// findChoice returns the index of value in names, ignoring letter case and surrounding spaces.
func findChoice(names []string, value any) (int, error) {
	text, _ := value.(string)
	index := slices.Index(names, strings.ToLower(strings.TrimSpace(text)))
	if index < 0 {
		return 0, newTypeError(value, `one of "`+strings.Join(names, `", "`)+`"`)
	}
	return index, nil
}
