package tiled

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"encoding/xml"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/internal/files"
)

// Properties are Tiled's custom properties, by name. The Go type of a value depends on the property's type:
//
//	bool                  bool
//	int, float, object    float64
//	string, color, file   string
//	class                 Properties
//	list                  []any
//
// The methods look for the exact name first, then ignore case.
type Properties map[string]any

// lookUpProperty returns fallback if the property is missing or is not a T.
func lookUpProperty[T any](p Properties, name string, fallback T) T {
	value, isExactMatch := p[name]
	if !isExactMatch {
		// The greatest matching key wins, so that the result does not depend on the map's iteration order.
		matchedKey := ""
		for key := range p {
			if strings.EqualFold(key, name) && key > matchedKey {
				matchedKey = key
				value = p[key]
			}
		}
	}
	if typed, ok := value.(T); ok {
		return typed
	}
	return fallback
}

// Bool returns a bool property, or false if there is none with that name.
func (p Properties) Bool(name string) bool { return lookUpProperty(p, name, false) }

// Text returns a string property, or the unresolved path of a file property, or "" if there is none with that name.
func (p Properties) Text(name string) string { return lookUpProperty(p, name, "") }

// Number returns an int or float property, or fallback if there is none with that name.
func (p Properties) Number(name string, fallback float32) float32 {
	return float32(lookUpProperty(p, name, float64(fallback)))
}

// Color returns a color property, or fallback if there is none with that name.
func (p Properties) Color(name string, fallback engine.Color) engine.Color {
	var parsed rawColor
	if parsed.UnmarshalText([]byte(p.Text(name))) != nil {
		return fallback
	}
	return parsed.valueOr(fallback)
}

// mergeProperties returns base with overrides applied, recursively for classes. The result may alias either argument.
func mergeProperties(base, overrides Properties) Properties {
	if len(base) == 0 {
		return overrides
	}
	if len(overrides) == 0 {
		return base
	}
	merged := maps.Clone(base)
	for name, value := range overrides {
		if members, isClass := value.(Properties); isClass {
			baseMembers, _ := base[name].(Properties)
			value = mergeProperties(baseMembers, members)
		}
		merged[name] = value
	}
	return merged
}

// countRecursively counts the properties, including the members of classes.
func (p Properties) countRecursively() int {
	count := len(p)
	for _, value := range p {
		if members, isClass := value.(Properties); isClass {
			count += members.countRecursively()
		}
	}
	return count
}

// rawProperties has the decoding methods, to keep them out of the API of [Properties].
type rawProperties Properties

type xmlProperty struct {
	Name          string        `xml:"name,attr"`
	Type          string        `xml:"type,attr"`
	Value         *string       `xml:"value,attr"`
	MultilineText string        `xml:",chardata"`
	Members       rawProperties `xml:"properties"`
	Items         []xmlProperty `xml:"item"`
}

func (p *rawProperties) UnmarshalXML(decoder *xml.Decoder, element xml.StartElement) error {
	var list struct {
		Properties []xmlProperty `xml:"property"`
	}
	if err := decoder.DecodeElement(&list, &element); err != nil {
		return err
	}
	*p = rawProperties{}
	for _, property := range list.Properties {
		value, err := property.parseValue()
		if err != nil {
			return files.WrapError(err, "property %.80q", property.Name)
		}
		(*p)[property.Name] = value
	}
	return nil
}

func (p *xmlProperty) parseValue() (value any, err error) {
	text := valueOr(p.Value, p.MultilineText)
	switch normalizeKeyword(p.Type) {
	case "bool":
		value, err = strconv.ParseBool(normalizeKeyword(text))
	case "int", "float", "object":
		value, err = strconv.ParseFloat(normalizeKeyword(text), 64)
	case "class":
		return Properties(p.Members), nil
	case "list":
		return p.parseItems()
	default:
		return text, nil
	}
	if err != nil {
		return nil, fmt.Errorf("%.40q is not of type %s", text, p.Type)
	}
	return value, nil
}

func (p *xmlProperty) parseItems() (items []any, err error) {
	items = make([]any, len(p.Items))
	for i := range items {
		items[i], err = p.Items[i].parseValue()
		if err != nil {
			return nil, err
		}
	}
	return items, nil
}

// UnmarshalJSONFrom decodes an array, or the object keyed by name that Tiled wrote before version 1.2.
func (p *rawProperties) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	values := map[string]any{}
	if decoder.PeekKind() == jsontext.KindBeginObject {
		if err := json.UnmarshalDecode(decoder, &values); err != nil {
			return err
		}
	} else {
		var list []struct {
			Name  string
			Value any
		}
		if err := json.UnmarshalDecode(decoder, &list); err != nil {
			return err
		}
		for _, property := range list {
			values[property.Name] = property.Value
		}
	}
	*p = rawProperties(normalizeJSONValue(values).(Properties))
	return nil
}

// normalizeJSONValue converts a decoded JSON value, in place, to the types that [Properties] documents.
func normalizeJSONValue(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			value[name] = normalizeJSONValue(member)
		}
		return Properties(value)
	case []any:
		for i, item := range value {
			if typedItem, ok := item.(map[string]any); ok { // {"type": ..., "value": ...}
				item = lookUpProperty(typedItem, "value", item)
			}
			value[i] = normalizeJSONValue(item)
		}
	}
	return value
}
