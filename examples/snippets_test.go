//go:build cgo && linux

package examples_test

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/brume-engine/brume/internal/enginetest"
)

// Every snippet can use these packages without importing them, and these variables without declaring them.
const (
	snippetPackages = `../engine/... ../gpu ../gpu/graph
		bytes cmp embed errors fmt image image/color image/png io io/fs log math math/rand/v2 os slices strings time`
	snippetVariables = "var (e *engine.Engine; f *engine.Frame; win *window.Window)"
)

var goBlockPattern = regexp.MustCompile("(?ms)^```go\n(.*?)^```$")

func TestManualSnippetsCompile(t *testing.T) { typeCheckSnippets(t, readManual(t, "..")) }

// typeCheckSnippets type-checks the Go code blocks of pages against the checkout.
func typeCheckSnippets(t *testing.T, pages map[string]string) {
	t.Helper()
	exportFiles := listExportFiles(t)
	fileSet := token.NewFileSet()
	openExportFile := func(importPath string) (io.ReadCloser, error) { return os.Open(exportFiles[importPath]) }
	config := types.Config{
		Importer: importer.ForCompiler(fileSet, "gc", openExportFile),
		Error: func(err error) {
			if !strings.Contains(err.Error(), "and not used") { // Unused variables and imports are allowed.
				t.Error(err)
			}
		},
	}
	snippetCount := 0
	for path, text := range pages {
		snippetCount += len(goBlockPattern.FindAllString(text, -1))
		file := Must(parser.ParseFile(fileSet, path, joinSnippets(path, text, exportFiles), 0))(t)
		_, _ = config.Check("page", fileSet, []*ast.File{file}, nil) // config.Error reports each error.
	}
	if snippetCount == 0 {
		t.Error("got no snippets, expected at least one")
	}
}

// listExportFiles compiles the public packages of snippetPackages, and maps each import path to its export data.
func listExportFiles(t *testing.T) map[string]string {
	t.Helper()
	args := append([]string{"list", "-export", "-f", "{{.ImportPath}} {{.Export}}"}, strings.Fields(snippetPackages)...)
	command := exec.CommandContext(t.Context(), "go", args...)
	command.Stderr = t.Output()
	exportFiles := map[string]string{}
	for line := range strings.Lines(string(Must(command.Output())(t))) {
		importPath, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		if !strings.Contains(importPath, "/internal/") {
			exportFiles[importPath] = file
		}
	}
	return exportFiles
}

// joinSnippets combines a page's Go code blocks into one source file.
//
//   - A block with "package main" is skipped. It is a copy of an example, which other tests build.
//   - A block with a line that starts with "func " becomes top-level declarations.
//   - Any other block becomes statements of a function that returns an error. Each is nested in the scope of the
//     previous one, so it can use or redeclare the variables of the page's earlier blocks.
func joinSnippets(path, text string, exportFiles map[string]string) string {
	var declarations, statements strings.Builder
	declarations.WriteString("package page\n")
	for importPath := range exportFiles {
		fmt.Fprintf(&declarations, "import %q\n", importPath)
	}
	declarations.WriteString(snippetVariables + "\n")

	scopeCount := 0
	for _, match := range goBlockPattern.FindAllStringSubmatchIndex(text, -1) {
		start, end := match[2], match[3]
		lineNumber := 1 + strings.Count(text[:start], "\n")
		snippet := fmt.Sprintf("//line %s:%d\n%s", filepath.Base(path), lineNumber, text[start:end])
		switch {
		case strings.Contains(snippet, "\npackage main\n"):
		case strings.Contains(snippet, "\nfunc "):
			declarations.WriteString(snippet)
		default:
			statements.WriteString("{\n" + snippet)
			scopeCount++
		}
	}
	closingBraces := strings.Repeat("}", scopeCount)
	return fmt.Sprintf("%sfunc _() error {\n%s%s\nreturn nil\n}\n", &declarations, &statements, closingBraces)
}
