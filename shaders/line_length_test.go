package shaders_test

import (
	"io/fs"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/brume-engine/brume/shaders"
)

// The Go linter enforces the same limit, but does not read GLSL.
func TestShaderLinesFitMaxColumns(t *testing.T) {
	const (
		maxColumns = 120
		tabWidth   = 4
	)
	err := fs.WalkDir(shaders.Files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		source, err := shaders.Files.ReadFile(path)
		for i, line := range strings.Split(string(source), "\n") {
			columnCount := utf8.RuneCountInString(line) + (tabWidth-1)*strings.Count(line, "\t")
			if columnCount > maxColumns {
				t.Errorf("%s:%d: got %d columns, expected at most %d", path, i+1, columnCount, maxColumns)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
