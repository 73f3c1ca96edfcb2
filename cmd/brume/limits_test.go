//go:build linux

package main

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"os/exec"
	"strings"
	"testing"

	. "github.com/brume-engine/brume/internal/enginetest"
)

// runWithUlimit runs brume in a process with the resource limit that ulimitArgs sets, and returns its output.
func runWithUlimit(t *testing.T, ulimitArgs string, args ...string) (string, error) {
	t.Helper()
	script := `trap '' XFSZ; ulimit ` + ulimitArgs + `; exec "$@"`
	command := newBrumeProcess(t, args...)
	command.Path = Must(exec.LookPath("sh"))(t)
	command.Args = append([]string{"sh", "-c", script, "sh"}, command.Args...)
	output, err := command.CombinedOutput()
	return string(output), err
}

// newGzipBomb returns 2 GiB of zeros, compressed with gzip and encoded in base64.
func newGzipBomb(t *testing.T) string {
	t.Helper()
	var member bytes.Buffer
	compressor := gzip.NewWriter(&member)
	Must(compressor.Write(make([]byte, 16<<20)))(t)
	RequireNoError(t, compressor.Close())
	return base64.StdEncoding.EncodeToString(bytes.Repeat(member.Bytes(), 128))
}

// newPNGHeader returns a PNG file that declares size×size RGBA pixels, and ends after its IHDR chunk.
func newPNGHeader(size uint32) string {
	const signature, chunkLength = "\x89PNG\r\n\x1a\n", "\x00\x00\x00\x0d"
	chunk := []byte("IHDR")
	chunk = binary.BigEndian.AppendUint32(chunk, size)
	chunk = binary.BigEndian.AppendUint32(chunk, size)
	chunk = append(chunk, 8, 6, 0, 0, 0)
	chunk = binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk))
	return signature + chunkLength + string(chunk)
}

func TestCheckRejectsOversizedInputWithinOneGiB(t *testing.T) {
	const mapTag = `<map orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8">`
	const nestingDepth = 2_000_000
	bomb := newGzipBomb(t)
	for name, contents := range map[string]string{
		"wide.png":      newPNGHeader(100_000),
		"truncated.png": newPNGHeader(16_384),
		"large.cube":    "LUT_3D_SIZE 4096\n0 0 0\n",
		"pool.toml":     "[[emitter]]\npool = 1e12\n",
		"deep.toml":     "a = " + strings.Repeat("[", nestingDepth),
		"deep.json":     `{"frames":` + strings.Repeat("[", nestingDepth),
		"deep.tmj":      strings.Repeat(`{"layers":[`, nestingDepth),
		"deep.tmx":      mapTag + strings.Repeat("<group>", nestingDepth),
		"deep.plist":    "<plist>" + strings.Repeat("<array>", nestingDepth),

		"wide.tmx": mapTag + `<layer width="2000000" height="2000000"><data encoding="csv">1</data></layer></map>`,
		"bomb.tmx": mapTag + `<layer width="2" height="2"><data encoding="base64" compression="gzip">` + bomb +
			`</data></layer></map>`,
		"bomb.pex": `<particleEmitterConfig><texture name="a.png" data="` + bomb +
			`"/><maxParticles value="1"/></particleEmitterConfig>`,
	} {
		output, err := runWithUlimit(t, "-d 1048576", "check", writeTempFile(t, name, contents))
		if err == nil || !strings.Contains(output, name) || strings.Count(output, "\n") != 1 {
			t.Errorf("%s: got %v with %.300q, expected one error line that names the file", name, err, output)
		}
	}
}

// A file size limit simulates a full disk. Some drivers back their memory with a file, so this test runs grade
// --neutral, which saves in the same way as render and needs no device.
func TestOutputLeavesNoPartialFileOnFullDisk(t *testing.T) {
	existing := writeTempFile(t, "existing.png", existingContents)
	output, err := runWithUlimit(t, "-f 1", "grade", "--neutral", "-o", existing)
	if expected := "cannot write " + existing; err == nil || !strings.Contains(output, expected) {
		t.Errorf("got %v with %q, expected a failure with %q", err, output, expected)
	}
	assertUnmodified(t, existing, 1)
}
