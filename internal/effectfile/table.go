package effectfile

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/brume-engine/brume/internal/assetpath"
	"github.com/brume-engine/brume/internal/tomldoc"
	"github.com/brume-engine/brume/internal/validate"
)

// Table is one table of a [TableArray].
type Table struct {
	tomldoc.Table
	document *document
	layout   *structLayout // of the struct that Decode filled
}

// Decode stores each of the table's values in the struct that target points to. A field whose key is absent keeps its
// value. A key with no field is an error.
func (t *Table) Decode(target any) error {
	settings := reflect.ValueOf(target).Elem()
	t.layout = t.document.getLayout(settings.Type())
	return t.ForEachKey(nil, func(spelling string, value any) error {
		key := strings.ToLower(spelling)
		field, ok := t.layout.fields[key]
		if !ok {
			return &UnknownKeyError{spelling, slices.Collect(maps.Keys(t.layout.fields))}
		}
		return prefixWithKey(key, field.decodeInto(settings, value))
	})
}

// DecodeAndCheck calls [Table.Decode], and then reports the error of target's Check through [Table.LocateError].
func (t *Table) DecodeAndCheck(target interface{ Check() error }) error {
	if err := t.Decode(target); err != nil {
		return err
	}
	return t.LocateError(target.Check())
}

// LocateError restates err, the result of checking the struct that [Table.Decode] filled, in the terms of the file.
// A [validate.FieldError] gets its field's key, unit and line, and any other error the line of the table.
// It returns nil if err is nil.
func (t *Table) LocateError(err error) error {
	if err == nil {
		return nil
	}
	fieldErr, ok := errors.AsType[*validate.FieldError](err)
	if !ok {
		return t.Errorf("", "%w", err)
	}
	field, ok := t.layout.findByName(fieldErr.Field)
	if !ok {
		return t.Errorf("", "%s %s", toSnakeCase(fieldErr.Field), fieldErr.Problem)
	}
	problem := fieldErr.Problem
	if field.isInDegrees {
		problem = fieldErr.ProblemInDegrees()
	}
	return t.Errorf(field.key, "%s %s", field.key, problem)
}

// LoadFile calls load with the file that reference names. reference is the value of key: a path relative to the effect
// file. An error is reported at the line of key.
func (t *Table) LoadFile[T any](key, reference string, load func(fsys fs.FS, name string) (T, error)) (T, error) {
	result, err := t.document.loadFile(reference, load)
	if err != nil {
		return result, t.Errorf(key, "%s %w", key, err)
	}
	return result, nil
}

func (d *document) loadFile[T any](reference string, load func(fsys fs.FS, name string) (T, error)) (T, error) {
	var result T
	name, err := assetpath.Resolve(d.fsys, d.name, reference)
	if err == nil {
		result, err = load(d.fsys, name)
	}
	if err != nil {
		return result, fmt.Errorf("%.200q can't be read: %w", reference, err)
	}
	return result, nil
}
