package effectfile

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// structLayout maps the keys of a table to the fields of a struct type.
type structLayout struct {
	fields map[string]*keyedField // by key
}

// keyedField is a struct field that has a key.
type keyedField struct {
	key         string
	name        string // in Go, with the names of enclosing fields: "Area.Size"
	index       []int  // for reflect.Value.FieldByIndex
	isInDegrees bool
	decode      valueDecoder
}

// decodeInto stores value in this field of settings, which is a struct of the layout's type.
func (f *keyedField) decodeInto(settings reflect.Value, value any) error {
	return f.decode(settings.FieldByIndex(f.index), value)
}

// getLayout returns the layout of structType, which it builds once for each document.
func (d *document) getLayout(structType reflect.Type) *structLayout {
	layout, ok := d.layouts[structType]
	if !ok {
		layout = &structLayout{fields: map[string]*keyedField{}}
		d.addFields(layout, structType, keyedField{})
		d.layouts[structType] = layout
	}
	return layout
}

// addFields adds the fields of structType to layout. prefix holds what precedes their keys, names and indices if
// structType is nested in another struct.
func (d *document) addFields(layout *structLayout, structType reflect.Type, prefix keyedField) {
	for _, structField := range reflect.VisibleFields(structType) {
		keyTag := structField.Tag.Get("key")
		if structField.Anonymous || !structField.IsExported() || keyTag == "-" {
			continue
		}
		field := keyedField{
			key:         prefix.key + cmp.Or(keyTag, toSnakeCase(structField.Name)),
			name:        prefix.name + structField.Name,
			index:       slices.Concat(prefix.index, structField.Index),
			isInDegrees: isInDegrees(structField.Tag),
			decode:      d.newValueDecoder(structField.Type, structField.Tag),
		}
		switch {
		case field.decode != nil:
			layout.fields[field.key] = &field
		case structField.Type.Kind() == reflect.Struct:
			nestedPrefix := keyedField{key: field.key + "_", name: field.name + ".", index: field.index}
			d.addFields(layout, structField.Type, nestedPrefix)
		}
	}
}

var subscriptPattern = regexp.MustCompile(`\[\d+\]`)

// findByName returns the field that a validate.FieldError names. It ignores subscripts, as in "Flames[1]". If no field
// has the whole name, it tries the last part, since a table may be one element of what was checked: "Keys[2].Hour".
func (l *structLayout) findByName(name string) (*keyedField, bool) {
	name = subscriptPattern.ReplaceAllString(name, "")
	lastPart := name[strings.LastIndexByte(name, '.')+1:]
	for _, candidate := range [...]string{name, lastPart} {
		for _, field := range l.fields {
			if field.name == candidate {
				return field, true
			}
		}
	}
	return nil, false
}

// toSnakeCase converts a Go name such as SizeCurve to size_curve.
func toSnakeCase(name string) string {
	var result strings.Builder
	result.Grow(2 * len(name))
	var previous rune
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			result.WriteByte('_')
		}
		result.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return result.String()
}
