package sheet_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/brume-engine/brume/engine/sheet"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// JSON fragments.
const (
	frameRect = `"frame": {"x": 1, "y": 2, "w": 3, "h": 2}`
	frameZ    = `{"filename": "z", ` + frameRect + `}`
	frameA    = `{"filename": "a", "frame": {"x": 0, "y": 0, "w": 1, "h": 1}, "duration": 50}`
	twoTags   = `"frameTags": [{"name": "run", "from": 1, "to": 2}, {"name": "hit", "from": 2, "to": 2}]`
)

func requireEqual[T any](t *testing.T, label string, actual, expected T, options ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(expected, actual, options...); diff != "" {
		t.Fatalf("%s (-expected +actual):\n%s", label, diff)
	}
}

// ignorePages makes requireEqual skip Frame.Page, whose pixels are slow to compare.
var ignorePages = cmp.Comparer(func(_, _ *sheet.Page) bool { return true })

// texelAt returns the color of pixel (x, y) of s.png. Each pixel has a unique color.
func texelAt(x, y int) color.NRGBA { return color.NRGBA{uint8(10 + 30*x), uint8(10 + 30*y), 99, 255} }

// newSheetFS returns a file system in which s.json contains text, and s.png is an 8×8 image.
func newSheetFS(text string) fstest.MapFS {
	page := image.NewNRGBA(image.Rect(0, 0, 8, 8))
	for y := range 8 {
		for x := range 8 {
			page.SetNRGBA(x, y, texelAt(x, y))
		}
	}
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, page); err != nil {
		panic(err)
	}
	return fstest.MapFS{"s.json": {Data: []byte(text)}, "s.png": {Data: encoded.Bytes()}}
}

func loadSheet(t *testing.T, text string) *sheet.File {
	t.Helper()
	return Must(sheet.Load(newSheetFS(text), "s.json"))(t)
}

// formatSheet returns a sheet in which frame i has names[i] and shows pixel (i, 0). meta is the members of "meta".
func formatSheet(meta string, names ...string) string {
	var frames []string
	for i, name := range names {
		frames = append(frames, fmt.Sprintf(`%q: {"frame": {"x": %d, "y": 0, "w": 1, "h": 1}}`, name, i))
	}
	return fmt.Sprintf(`{"frames": {%s}, "meta": {%s}}`, strings.Join(frames, ",\n"), meta)
}

// formatSingleFrame returns a sheet with one frame, "f", that has the given members.
func formatSingleFrame(members string) string { return `{"frames": {"f": {` + members + `}}}` }

func collectTagFrames(file *sheet.File) map[string][]int {
	framesByTag := map[string][]int{}
	for _, tag := range file.Tags {
		framesByTag[tag.Name] = tag.Frames
	}
	return framesByTag
}

// collectSlices returns the slices of each frame.
func collectSlices(file *sheet.File) (keys [][]sheet.Key) {
	for frameIndex := range file.Frames {
		keys = append(keys, slices.Collect(file.SlicesAt(frameIndex)))
	}
	return keys
}
