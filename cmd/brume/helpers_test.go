package main

import (
	"bytes"
	"encoding/json"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/brume-engine/brume/internal/enginetest"
)

// redSquareEffect draws a 6×6 red square at (20, -10), and spawns more particles than its pool holds.
const redSquareEffect = `[[emitter]]
pool = 100
rate = 1000
position = [20, -10]
size = 6
color = '#ff0000'
blend = 'alpha'
`

// oversizedEffect is a valid file whose pools exceed any device's memory.
var oversizedEffect = strings.Repeat("[[emitter]]\npool = 1e9\n", 20)

// TestMain runs the test binary as the brume command when newBrumeProcess starts it.
func TestMain(m *testing.M) {
	if os.Getenv("BRUME_TEST_IS_BRUME") != "" {
		main()
	}
	os.Exit(m.Run())
}

// newBrumeProcess returns a command that runs brume in a separate process.
func newBrumeProcess(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	command := exec.CommandContext(t.Context(), os.Args[0], args...)
	command.Env = append(os.Environ(), "BRUME_TEST_IS_BRUME=1", "BRUME_VALIDATE=1")
	return command
}

type commandResult struct {
	exitCode       int
	stdout, stderr string
}

// runBrume runs a command line in the test's process.
func runBrume(t *testing.T, args ...string) commandResult {
	t.Helper()
	t.Setenv("BRUME_VALIDATE", "1")
	var stdout, stderr bytes.Buffer
	exitCode := runCommandLine(t.Context(), args, &stdout, &stderr)
	return commandResult{exitCode, stdout.String(), stderr.String()}
}

// mustRunBrume returns the command's stdout, and stops the test if the command fails.
func mustRunBrume(t *testing.T, args ...string) string {
	t.Helper()
	result := runBrume(t, args...)
	if result.exitCode != exitSuccess {
		t.Fatalf("%v: got %+v, expected success", args, result)
	}
	return result.stdout
}

// assertFails checks that the command exits with exitFailure, prints no result, and reports expectedError.
func assertFails(t *testing.T, expectedError string, args ...string) {
	t.Helper()
	result := runBrume(t, args...)
	hasError := strings.Contains(filepath.ToSlash(result.stderr), expectedError)
	if result.exitCode != exitFailure || result.stdout != "" || !hasError {
		t.Errorf("%v: got %+v, expected a failure with %q", args, result, expectedError)
	}
}

// writeTempFile writes a file in a new temporary directory, and returns its path.
func writeTempFile(t *testing.T, name, contents string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	RequireNoError(t, os.WriteFile(path, []byte(contents), 0o644))
	return path
}

// existingContents is what the tests store in a file that a failing command must not modify.
const existingContents = "existing contents"

// assertUnmodified checks that path still holds existingContents, and that its directory has entryCount entries.
func assertUnmodified(t *testing.T, path string, entryCount int) {
	t.Helper()
	if actual := readText(t, path); actual != existingContents {
		t.Errorf("%s: got %.40q, expected %q", path, actual, existingContents)
	}
	if entries := Must(os.ReadDir(filepath.Dir(path)))(t); len(entries) != entryCount {
		t.Errorf("got directory entries %v, expected %d", entries, entryCount)
	}
}

func readText(t *testing.T, path string) string {
	t.Helper()
	return string(Must(os.ReadFile(path))(t))
}

func readPNG(t *testing.T, path string) *image.NRGBA {
	t.Helper()
	return DecodePNG(t, Must(os.ReadFile(path))(t))
}

func parseJSONLines[T any](t *testing.T, text string) (values []T) {
	t.Helper()
	for line := range strings.Lines(text) {
		var value T
		RequireNoError(t, json.Unmarshal([]byte(line), &value))
		values = append(values, value)
	}
	return values
}
