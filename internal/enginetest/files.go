package enginetest

import (
	"bytes"
	"compress/zlib"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// FindModuleRoot returns the directory that contains Brume's go.mod.
func FindModuleRoot(t testing.TB) string {
	t.Helper()
	output := Must(exec.CommandContext(t.Context(), "go", "env", "GOMOD").Output())(t)
	return filepath.Dir(strings.TrimSpace(string(output)))
}

// FindSampleDirectory returns the path of ../shared/samples/name, relative to the module root. These directories hold
// files written by third-party tools and are not in the repository, so the test is skipped if the path is missing.
func FindSampleDirectory(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(FindModuleRoot(t), "../shared/samples", name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("sample directory is not available: %v", err)
	}
	return path
}

// EncodingVariants returns equivalent versions of text, as different editors save it, keyed by a description.
func EncodingVariants(text string) map[string]string {
	return map[string]string{
		"BOM":              "\ufeff" + text,
		"CRLF":             strings.ReplaceAll(text, "\n", "\r\n"),
		"blank lines":      "\n" + strings.ReplaceAll(text, "\n", " \t\n\n"),
		"no final newline": strings.TrimRight(text, "\n"),
	}
}

// Inflate returns the uncompressed payload of a save file. Fuzz tests mutate the payload and pass it through
// [Deflate], because the checksum rejects nearly every mutation of the compressed file.
func Inflate(t testing.TB, file []byte) []byte {
	t.Helper()
	stream := Must(zlib.NewReader(bytes.NewReader(file)))(t)
	return Must(io.ReadAll(stream))(t)
}

// Deflate wraps payload in a zlib stream, the container of a save file.
func Deflate(t testing.TB, payload []byte) []byte {
	t.Helper()
	var file bytes.Buffer
	stream := Must(zlib.NewWriterLevel(&file, zlib.NoCompression))(t)
	Must(stream.Write(payload))(t)
	RequireNoError(t, stream.Close())
	return file.Bytes()
}
