// Package effectfile decodes effect files into Go structs, by reflection.
//
// Each package that owns a part of the format describes that part with a [Schema], and [Decode] reads a file into
// any number of them. A table decodes into a struct that already holds the defaults.
//
// # Keys
//
// Each exported field of a type below has a key: its name in snake case, so SizeCurve is size_curve. Fields of an
// embedded struct are promoted, and those of any other struct get its name as a prefix, so Area.Size is area_size.
// A field of any other type has no key. A new setting therefore needs only a new field.
//
//	Go type                         in a file
//	float32, float64                a number
//	int, uint32                     an integer, which may be written as 1e6
//	bool, string                    a Boolean, a string
//	uint8 with choices or flags     see the tags
//	engine.Color                    "#rrggbb", or another form of hexcolor.Parse
//	engine.Vec                      [x, y]
//	any other [2]float32            a range: [minimum, maximum], or one number for both
//	engine.Curve, engine.Gradient   one value, evenly spaced values, or [time, value] pairs
//	an interface of image.Image     the path of an image, relative to the effect file
//	an array or a slice of these    a list
//	a pointer to an array           the array; the pointer stays nil without the key
//
// # Struct tags
//
//	key:"name"        overrides the key, as after renaming a field; key:"-" removes it
//	unit:"degrees"    the field holds radians, and the file and its errors have degrees
//	choices:"a,b"     one of these names, in any letter case; the field gets its index
//	flags:"a,b"       one or a list of these names; the field gets bit i for name i
//	expected:"[w, h]" describes an array in the error for a list of the wrong length
package effectfile

import (
	"fmt"
	"image"
	"io/fs"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/brume-engine/brume/internal/suggest"
	"github.com/brume-engine/brume/internal/tomldoc"
)

// latestVersion is the newest format version that Decode reads. A file without a version key is version 1.
const latestVersion = 1

// Schema is the part of the format that one package decodes.
type Schema struct {
	// Settings, if not nil, points to the struct that keys above the first table decode into.
	Settings any
	// Arrays are decoded in this order, whatever their order in the file.
	Arrays []TableArray
	// Finish, if not nil, is called after the last of Arrays is decoded.
	Finish func() error
}

// TableArray is a top-level array of tables, each of which starts with [[Key]].
type TableArray struct {
	Key      string
	MaxCount int
	// Decode is called for each table, in source order.
	Decode func(*Table) error
	// Element, if not nil, is the struct type that the tables decode into. With it, the error for one of its keys above
	// the first table says that the header is missing.
	Element reflect.Type
}

// document is the state that the tables of one file share.
type document struct {
	fsys    fs.FS
	name    string
	images  map[string]image.Image // by path in fsys, so that each is read once
	layouts map[reflect.Type]*structLayout
}

// Decode parses the file name in fsys and decodes it into schemas, in order. A top-level key that is in none of them
// is an error. It returns the root table, for errors about the file as a whole.
func Decode(fsys fs.FS, name string, schemas ...Schema) (tomldoc.Table, error) {
	root, err := tomldoc.Read(fsys, name)
	if err != nil {
		return root, err
	}
	d := &document{fsys: fsys, name: name, images: map[string]image.Image{}, layouts: map[reflect.Type]*structLayout{}}
	if err := d.decodeRoot(root, schemas); err != nil {
		return root, err
	}
	for _, schema := range schemas {
		if err := d.decodeArrays(root, schema); err != nil {
			return root, err
		}
	}
	return root, nil
}

// decodeRoot decodes the top-level keys other than the arrays of tables.
func (d *document) decodeRoot(root tomldoc.Table, schemas []Schema) error {
	handlers := map[string]func(value any) error{"version": checkVersion}
	var arrayKeys []string
	for _, schema := range schemas {
		for _, array := range schema.Arrays {
			arrayKeys = append(arrayKeys, array.Key)
			if array.Element == nil {
				continue
			}
			rejectKey := func(any) error { return fmt.Errorf("belongs to a table: put [[%s]] above it", array.Key) }
			for key := range d.getLayout(array.Element).fields {
				handlers[key] = rejectKey
			}
		}
	}
	// A setting takes precedence over a table's key of the same name, so these are added last.
	for _, schema := range schemas {
		if schema.Settings == nil {
			continue
		}
		settings := reflect.ValueOf(schema.Settings).Elem()
		for key, field := range d.getLayout(settings.Type()).fields {
			handlers[key] = func(value any) error { return field.decodeInto(settings, value) }
		}
	}

	return root.ForEachKey(arrayKeys, func(spelling string, value any) error {
		key := strings.ToLower(spelling)
		handle, ok := handlers[key]
		if !ok {
			return &UnknownKeyError{spelling, slices.AppendSeq(slices.Clone(arrayKeys), maps.Keys(handlers))}
		}
		return prefixWithKey(key, handle(value))
	})
}

func checkVersion(value any) error {
	version, err := toInteger(value)
	if err != nil {
		return err
	}
	if version < 1 || version > latestVersion {
		return fmt.Errorf("is %d, but this release of Brume reads up to version %d", version, latestVersion)
	}
	return nil
}

func (d *document) decodeArrays(root tomldoc.Table, schema Schema) error {
	for _, array := range schema.Arrays {
		tables, err := root.GetTables(array.Key)
		if err != nil {
			return err
		}
		if len(tables) > array.MaxCount {
			return tables[array.MaxCount].Errorf("",
				"the count of [[%s]] is %d, expected at most %d", array.Key, len(tables), array.MaxCount)
		}
		for _, table := range tables {
			if err := array.Decode(&Table{Table: table, document: d}); err != nil {
				return err
			}
		}
	}
	if schema.Finish == nil {
		return nil
	}
	return schema.Finish()
}

// UnknownKeyError is the error for a key that a table does not accept.
type UnknownKeyError struct {
	Key       string   // as the file spells it
	ValidKeys []string // in no particular order
}

func (e *UnknownKeyError) Error() string {
	return fmt.Sprintf("unknown key %.60q; the nearest valid key is %q", e.Key, suggest.FindNearest(e.Key, e.ValidKeys))
}

// prefixWithKey completes err, whose text continues a sentence that starts with key. It returns nil if err is nil.
func prefixWithKey(key string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s %w", key, err)
}
