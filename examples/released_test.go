//go:build cgo && linux

package examples_test

import (
	"path/filepath"
	"regexp"
	"testing"

	. "github.com/brume-engine/brume/internal/enginetest"
)

// TestReleasedProgramsStillWork checks backward compatibility. Each archive in testdata holds the examples and the
// manual's snippets of an earlier version. After go generate, they must compile against the checkout. Without -short,
// the examples must also pass the same checks as today's.
func TestReleasedProgramsStillWork(t *testing.T) {
	archives := Must(filepath.Glob("testdata/*.txtar"))(t)
	if len(archives) == 0 {
		t.Fatal("got no archives in testdata, expected at least one")
	}
	moduleRoot := FindModuleRoot(t)
	for _, archive := range archives {
		t.Run(filepath.Base(archive), func(t *testing.T) {
			root := extractTxtar(t, archive)
			typeCheckSnippets(t, readManual(t, root))

			examples := filepath.Join(root, "examples")
			createWorkspace(t, examples, moduleRoot)
			createWorkspace(t, filepath.Join(examples, "ebiten"), filepath.Join(moduleRoot, "examples/ebiten"))
			runGo(t, examples, nil, "generate", "./...")
			for _, module := range []string{examples, filepath.Join(examples, "ebiten")} {
				runGo(t, module, nil, "list", "-export", "./...") // compiles without linking
			}
			if !testing.Short() {
				checkExamples(t, examples)
			}
		})
	}
}

// createWorkspace makes directory a module that takes all its dependencies, including Brume, from the module at
// hostModule. That needs no network, and reuses the packages in the build cache.
func createWorkspace(t *testing.T, directory, hostModule string) {
	t.Helper()
	runGo(t, directory, []string{"GOWORK=off"}, "mod", "init", "example.com/released")
	runGo(t, directory, []string{"GOWORK=" + filepath.Join(directory, "go.work")}, "work", "init", ".", hostModule)
}

var txtarMarkerPattern = regexp.MustCompile(`(?m)^-- (\S+) --\n`)

// extractTxtar writes the files of a txtar archive to a temporary directory, and returns its path.
func extractTxtar(t *testing.T, path string) string {
	t.Helper()
	root := t.TempDir()
	archive := readText(t, path)
	contents := txtarMarkerPattern.Split(archive, -1)[1:] // The first part is the archive's comment.
	for i, marker := range txtarMarkerPattern.FindAllStringSubmatch(archive, -1) {
		writeFile(t, filepath.Join(root, marker[1]), contents[i])
	}
	return root
}
