//go:build cgo && linux

package examples_test

import (
	"archive/zip"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/brume-engine/brume/internal/enginetest"
)

const modulePath = "github.com/brume-engine/brume"

// readModuleFiles returns the contents of the files that a commit of the working tree would have, keyed by relative
// path. It excludes nested modules, as a module zip must.
func readModuleFiles(t *testing.T) map[string]string {
	t.Helper()
	files := map[string]string{}
	paths := RunCommand(t, "git", "-C", "..", "ls-files", "--cached", "--others", "--exclude-standard")
	for path := range strings.SplitSeq(paths, "\n") {
		isNestedModule := strings.HasPrefix(path, "examples/ebiten/") || strings.HasPrefix(path, "bench/peers/ebiten/")
		if _, err := os.Stat("../" + path); err == nil && !isNestedModule {
			files[path] = readText(t, "../"+path)
		}
	}
	return files
}

// createGitRepository commits files to a new repository, tags the commit with version, and returns the directory.
func createGitRepository(t *testing.T, files map[string]string, version string) string {
	t.Helper()
	directory := t.TempDir()
	for path, contents := range files {
		writeFile(t, filepath.Join(directory, path), contents)
	}
	for _, args := range []string{
		"init -q",
		"add -A",
		"-c user.name=test -c user.email= commit -qm test",
		"tag " + version,
	} {
		RunCommand(t, "git", append([]string{"-C", directory}, strings.Fields(args)...)...)
	}
	return directory
}

// createModuleProxy returns a directory in GOPROXY layout that serves files as the given version of Brume.
func createModuleProxy(t *testing.T, files map[string]string, version string) string {
	t.Helper()
	directory := t.TempDir()
	prefix := filepath.Join(directory, modulePath, "@v", version)
	writeFile(t, prefix+".mod", files["go.mod"])
	writeFile(t, prefix+".info", `{"Version": "`+version+`"}`)

	file := Must(os.Create(prefix + ".zip"))(t)
	archive := zip.NewWriter(file)
	for path, contents := range files {
		entry := Must(archive.Create(modulePath + "@" + version + "/" + path))(t)
		Must(io.WriteString(entry, contents))(t)
	}
	RequireNoError(t, archive.Close())
	RequireNoError(t, file.Close())
	return directory
}

// The test needs no network: Brume comes from a local repository or proxy, and its dependencies from the module cache.
func TestInstallAsDependencyBuildsFirstExample(t *testing.T) {
	const gitVersion, proxyVersion = "v0.1.0", "v0.2.0"
	files := readModuleFiles(t)
	repository := createGitRepository(t, files, gitVersion)
	proxy := createModuleProxy(t, files, proxyVersion)
	env := []string{
		"GOMODCACHE=" + t.TempDir(),
		"GOFLAGS=-mod=mod -modcacherw -trimpath",
		"GOSUMDB=off",
		"GOPRIVATE=",
		"GOPROXY=file://" + proxy + ",file://" + RunCommand(t, "go", "env", "GOMODCACHE") + "/cache/download",
		// Redirect git from the module's URL to the local repository.
		"GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://" + repository + ".insteadOf",
		"GIT_CONFIG_VALUE_0=https://" + modulePath,
		"GIT_ALLOW_PROTOCOL=file",
	}
	for _, source := range []struct{ name, version, noProxy string }{
		{"git", gitVersion, modulePath},
		{"zip", proxyVersion, "none"},
	} {
		t.Run(source.name, func(t *testing.T) {
			game := t.TempDir()
			writeFile(t, filepath.Join(game, "main.go"), readText(t, "first/main.go"))
			goMod := "module game\ngo 1.27.0\nrequire " + modulePath + " " + source.version
			writeFile(t, filepath.Join(game, "go.mod"), goMod)
			runGo(t, game, append(env, "GONOPROXY="+source.noProxy), "build", "-o", "game")
			StartDisplay(t)
			waitForCampfire(Launch(t, exec.CommandContext(t.Context(), filepath.Join(game, "game")), "Campfire"))
		})
	}
}
