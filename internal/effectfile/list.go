package effectfile

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/internal/tomldoc"
)

// newListDecoder returns the decoder for an array or a slice, or nil if its elements have none.
func (d *document) newListDecoder(listType reflect.Type, tag reflect.StructTag) valueDecoder {
	decodeItem := d.newValueDecoder(listType.Elem(), tag)
	expected := tag.Get("expected")
	switch {
	case decodeItem == nil:
		return nil
	case listType.Kind() == reflect.Slice:
		return newSliceDecoder(decodeItem)
	case listType == reflect.TypeFor[engine.Vec]():
		return newArrayDecoder(decodeItem, cmp.Or(expected, "[x, y]"))
	case listType.Len() == 2 && listType.Elem().Kind() == reflect.Float32:
		return newRangeDecoder(decodeItem)
	}
	return newArrayDecoder(decodeItem, cmp.Or(expected, fmt.Sprintf("a list of %d", listType.Len())))
}

// newArrayDecoder accepts a list of the array's length. expected describes that list in the error for any other value.
func newArrayDecoder(decodeItem valueDecoder, expected string) valueDecoder {
	return func(target reflect.Value, value any) error {
		items := tomldoc.ToList(value)
		if len(items) != target.Len() {
			return newTypeError(value, expected)
		}
		return decodeItems(target, items, decodeItem)
	}
}

// newRangeDecoder accepts a minimum and a maximum, or one number for both.
func newRangeDecoder(decodeItem valueDecoder) valueDecoder {
	return func(target reflect.Value, value any) error {
		items := tomldoc.ToList(value)
		if len(items) != 1 && len(items) != 2 {
			return newTypeError(value, "one number, or a range such as [1, 2]")
		}
		return decodeItems(target, []any{items[0], items[len(items)-1]}, decodeItem)
	}
}

func newSliceDecoder(decodeItem valueDecoder) valueDecoder {
	return func(target reflect.Value, value any) error {
		items := tomldoc.ToList(value)
		target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
		return decodeItems(target, items, decodeItem)
	}
}

func decodeItems(target reflect.Value, items []any, decodeItem valueDecoder) error {
	for i, item := range items {
		if err := decodeItem(target.Index(i), item); err != nil {
			return err
		}
	}
	return nil
}

// newPointerDecoder decodes into a new allocation. It returns nil if decodeElement is nil.
func newPointerDecoder(decodeElement valueDecoder) valueDecoder {
	if decodeElement == nil {
		return nil
	}
	return func(target reflect.Value, value any) error {
		target.Set(reflect.New(target.Type().Elem()))
		return decodeElement(target.Elem(), value)
	}
}

// newKeyframesDecoder accepts one value, a list of values that are evenly spaced in time from 0 to 1, or a list of
// [time, value] pairs.
func newKeyframesDecoder[Keys ~[]engine.Key[T], T any](decodeValue valueDecoder) valueDecoder {
	return func(target reflect.Value, value any) error {
		items := tomldoc.ToList(value)
		if len(items) == 0 {
			return newTypeError(value, "at least one value")
		}
		_, hasTimes := items[0].([]any)
		keys := Keys(engine.Evenly(make([]T, len(items))...))
		for i, item := range items {
			key := &keys[i]
			if hasTimes {
				pair := tomldoc.ToList(item)
				if len(pair) != 2 || decodeFloat(reflect.ValueOf(&key.At).Elem(), pair[0]) != nil {
					return fmt.Errorf("item %d %w", i+1, newTypeError(item, "a [time, value] pair"))
				}
				item = pair[1]
			}
			if err := decodeValue(reflect.ValueOf(&key.Value).Elem(), item); err != nil {
				return err
			}
		}
		target.Set(reflect.ValueOf(keys))
		return nil
	}
}
