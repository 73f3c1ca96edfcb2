// Package tomldoc parses handwritten TOML. Keys match in any letter case, and every error has the file name, the line
// number and the cause.
//
// Values have the types that go-toml produces: int64, float64, bool, string, []any, map[string]any, and dates.
package tomldoc

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/brume-engine/brume/internal/files"
)

// maxDocumentBytes is the size limit of a document, after conversion to UTF-8.
const maxDocumentBytes = 16 << 20

// ErrSyntax is wrapped by the error for a file that is not TOML.
var ErrSyntax = errors.New("not valid TOML")

// Table is the root table of a document, or one table of a top-level array. The tables of one document must not be
// used concurrently.
type Table struct {
	document *document
	path     keyPath        // its key is empty
	values   map[string]any // by key, as the file spells it
}

// Read parses a file and returns its root table.
func Read(fsys fs.FS, name string) (Table, error) {
	text, err := files.ReadText(fsys, name, maxDocumentBytes)
	if err != nil {
		return Table{}, err
	}
	text = files.ToValidUTF8(text)
	root := Table{document: &document{name: name, text: text}}
	if err := toml.Unmarshal(text, &root.values); err != nil {
		return Table{}, newSyntaxError(name, err)
	}
	return root, nil
}

func newSyntaxError(name string, err error) error {
	location := name
	if decodeErr, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := decodeErr.Position()
		location = fmt.Sprintf("%s:%d", name, line)
	}
	return fmt.Errorf("%s: %w: %s", location, ErrSyntax, strings.TrimPrefix(err.Error(), "toml: "))
}

// Has reports whether the table has key, in any letter case.
func (t Table) Has(key string) bool {
	_, found := t.findSpelling(key)
	return found
}

// findSpelling returns key as the file spells it, or key itself if the table lacks it.
func (t Table) findSpelling(key string) (spelling string, found bool) {
	if _, ok := t.values[key]; ok {
		return key, true
	}
	for spelling := range t.values {
		if strings.EqualFold(spelling, key) {
			return spelling, true
		}
	}
	return key, false
}

// Errorf returns an error at the line of key, or at the line of the table if it lacks key.
func (t Table) Errorf(key, format string, args ...any) error {
	spelling, _ := t.findSpelling(key)
	line := files.FindLine(t.document.text, int64(t.findOffset(spelling)))
	return fmt.Errorf("%s:%d: %w", t.document.name, line, fmt.Errorf(format, args...))
}

// ForEachKey calls visit with each key, as the file spells it, and its value. It skips the keys in skippedKeys, which
// are in lower case. A key that occurs in two spellings is an error.
//
// It returns the error of the first key in the file that has one, at the line of that key. Source order costs a scan
// of the text, so keys are visited in map order, and again in source order only after an error. visit must therefore
// be idempotent.
func (t Table) ForEachKey(skippedKeys []string, visit func(key string, value any) error) error {
	if err := t.visitKeys(maps.Keys(t.values), skippedKeys, visit); err == nil {
		return nil
	}
	inSourceOrder := slices.SortedFunc(maps.Keys(t.values), t.compareKeys)
	return t.visitKeys(slices.Values(inSourceOrder), skippedKeys, visit)
}

func (t Table) visitKeys(spellings iter.Seq[string], skippedKeys []string, visit func(string, any) error) error {
	isVisited := make(map[string]bool, len(t.values))
	for spelling := range spellings {
		key := strings.ToLower(spelling)
		if slices.Contains(skippedKeys, key) {
			continue
		}
		if isVisited[key] {
			return t.Errorf(spelling, "%s is given twice", key)
		}
		isVisited[key] = true
		if err := visit(spelling, t.values[spelling]); err != nil {
			return t.Errorf(spelling, "%w", err)
		}
	}
	return nil
}

// compareKeys orders two keys of the table by their position in the file.
func (t Table) compareKeys(a, b string) int {
	return cmp.Or(cmp.Compare(t.findOffset(a), t.findOffset(b)), cmp.Compare(a, b))
}

// GetTables returns the tables of the top-level array named key, in source order. A single [table] counts as an array
// of one. t must be the root table.
func (t Table) GetTables(key string) ([]Table, error) {
	var spellings []string
	for spelling := range t.values {
		if strings.EqualFold(spelling, key) {
			spellings = append(spellings, spelling)
		}
	}
	slices.SortFunc(spellings, t.compareKeys)

	var tables []Table
	for _, spelling := range spellings {
		for i, item := range ToList(t.values[spelling]) {
			values, ok := item.(map[string]any)
			if !ok {
				return nil, t.Errorf(spelling, "%s must be a table: start each with [[%[1]s]]", key)
			}
			tables = append(tables, Table{t.document, keyPath{array: spelling, index: i}, values})
		}
	}
	// To TOML, [[emitter]] and [[Emitter]] are separate arrays, whose tables may alternate in the file.
	if len(spellings) > 1 {
		slices.SortStableFunc(tables, func(a, b Table) int { return cmp.Compare(a.findOffset(""), b.findOffset("")) })
	}
	return tables, nil
}

// ToList returns the items of an array, or any other value as a list of one.
func ToList(value any) []any {
	if items, ok := value.([]any); ok {
		return items
	}
	return []any{value}
}
