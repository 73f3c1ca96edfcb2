package sheet_test

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/sheet"
	. "github.com/brume-engine/brume/internal/enginetest"
)

const frameArray = `"frames": [` + frameZ + `,` + frameA + `]`

// layouts are equivalent ways to write a sheet with the frames "z" and "a".
var layouts = map[string]string{
	"hash":     `{"frames": {"z": ` + frameZ + `, "a": ` + frameA + `}, "meta": {"image": "s.png", "scale": "1"}}`,
	"array":    `{` + frameArray + `, "meta": {"image": "./s.png", "scale": 1, "size": {"w": 8.0, "h": "8"}}}`,
	"Phaser":   `{"textures": [{"image": "s.png", "scale": 1, ` + frameArray + `}], "meta": {"version": "3.0"}}`,
	"no image": `{` + frameArray + `}`,
	"uppercase keys": `{"FRAMES": [` + strings.Replace(frameZ, "frame", "Frame", 1) + `,` + frameA + `],
		"Meta": {"Image": "s.png"}}`,
	"absolute Windows path": `{` + frameArray + `, "meta": {"image": "C:\\art\\s.png"}}`,
	"absolute Unix path":    `{` + frameArray + `, "meta": {"image": "/art/s.png"}}`,
}

func TestLoadReadsEveryLayout(t *testing.T) {
	center := engine.V(0.5, 0.5)
	expected := []sheet.Frame{
		{Name: "z", Region: image.Rect(1, 2, 4, 4), Size: image.Pt(3, 2), Pivot: center, Seconds: 0.1},
		{Name: "a", Region: image.Rect(0, 0, 1, 1), Size: image.Pt(1, 1), Pivot: center, Seconds: 0.05},
	}
	for name, text := range layouts {
		frames := loadSheet(t, text).Frames
		requireEqual(t, name, frames, expected, ignorePages)
		requireEqual(t, name+": the frames have the same page", frames[0].Page == frames[1].Page, true)
	}
}

func TestLoadMergesMultipacks(t *testing.T) {
	const animations = `"animations": {"both": ["a", "z", "a"]}`
	fsys := newSheetFS(`{"frames": [` + frameZ + `], ` + animations + `,
		"meta": {"related_multi_packs": ["more/t.json"]}}`)
	fsys["more/t.json"] = &fstest.MapFile{Data: []byte(`{"frames": [` + frameA + `], ` + animations + `,
		"meta": {"image": "..\\s.png", "related_multi_packs": ["../s.json"]}}`)}
	fsys["phaser.json"] = &fstest.MapFile{Data: []byte(`{"textures": [
		{"image": "s.png", "frames": [` + frameZ + `]},
		{"image": "s.png", "frames": [` + frameA + `]}], ` + animations + `}`)}
	directory := t.TempDir()
	RequireNoError(t, os.CopyFS(directory, fsys))
	uncleanPath := directory + string(filepath.Separator) + "./s.json"

	for name, file := range map[string]*sheet.File{
		"related packs":         Must(sheet.Load(fsys, "s.json"))(t),
		"Phaser":                Must(sheet.Load(fsys, "phaser.json"))(t),
		"related packs on disk": Must(sheet.Load(engine.Disk{}, uncleanPath))(t),
	} {
		requireEqual(t, name+": summary", file.String(), "2 frames, 1 tag")
		requireEqual(t, name+": the frames have the same page", file.Frames[0].Page == file.Frames[1].Page, false)
		requireEqual(t, name+": tag frames", file.Tags[0].Frames, []int{1, 0, 1})
	}
}

func TestTagFollowsDirectionAndRepeatCount(t *testing.T) {
	for _, test := range []struct{ direction, repeat, expectedFrames string }{
		{"forward", "0", "123123123"},
		{"Reverse", "0", "321321321"},
		{"pingpong", "0", "123212321"},
		{"pingpong_reverse", "0", "321232123"},
		{"forward", `"2"`, "123123333"},
		{"reverse", "1", "321111111"},
		{"pingpong", `"1"`, "123333333"},
		{"pingpong", `"2"`, "123211111"},
		{"pingpong_reverse", `"3"`, "321232111"},
	} {
		meta := fmt.Sprintf(`"frameTags": [{"name": "t", "from": 1, "to": 3, "direction": %q, "repeat": %s}]`,
			test.direction, test.repeat)
		tag := loadSheet(t, formatSheet(meta, "x", "x", "x", "x")).Tags[0]
		actualFrames := ""
		for i := range 9 {
			actualFrames += fmt.Sprint(tag.At(float64(i) / 10))
		}
		requireEqual(t, meta, actualFrames, test.expectedFrames)
	}
}

func TestDefaultNamesAssignFramesToTags(t *testing.T) {
	for _, test := range []struct {
		names    string // separated by commas, without extensions
		expected map[string][]int
	}{
		{"h (1) #2 0,h (1) #2 1,h (1) #2 2", map[string][]int{"run": {1, 2}, "hit": {2}}},
		{"h #run 0,h #run 1,h #hit", map[string][]int{"run": {0, 1}, "hit": {2}}},
		{"h 10,h 8,h 9", map[string][]int{"run": {2, 0}, "hit": {0}}},
		{"h #hit 0", map[string][]int{"hit": {0}}},
		{
			"h (A) 0,h (A) 1,h (A) 2,h (B) 0,h (B) 1,h (B) 2",
			map[string][]int{"run (A)": {1, 2}, "hit (A)": {2}, "run (B)": {4, 5}, "hit (B)": {5}},
		},
		{"h (1) (A (x)) #hit 0,h (1) (B) #hit 0", map[string][]int{"hit (A (x))": {0}, "hit (B)": {1}}},
	} {
		names := strings.Split(strings.ReplaceAll(test.names, ",", ".ase,")+".aseprite", ",")
		file := loadSheet(t, formatSheet(twoTags, names...))
		requireEqual(t, test.names, collectTagFrames(file), test.expected)
	}
}

func TestSliceChangesAtKeyframes(t *testing.T) {
	const meta = `"slices": [{"name": "hit", "keys": [
		{"frame": 3, "bounds": {}},
		{"frame": 1, "bounds": {"x": 1, "w": 2, "h": 3}}]}]`
	file := loadSheet(t, formatSheet(meta, "a", "b", "c", "d"))
	for frameIndex, expected := range []image.Rectangle{{}, image.Rect(1, 0, 3, 3), image.Rect(1, 0, 3, 3), {}} {
		key, found := file.Slice("hit", frameIndex)
		requireEqual(t, "bounds", key.Bounds, expected)
		requireEqual(t, "found", found, !expected.Empty())
	}
}

func TestSlicesAtYieldsSlicesWithSameName(t *testing.T) {
	const meta = `"slices": [
		{"name": "hit", "data": "head", "keys": [{"frame": 1, "bounds": {"w": 1, "h": 1}}]},
		{"name": "hit", "data": "body", "keys": [{"frame": 0, "bounds": {"w": 2, "h": 2}}]}]`
	file := loadSheet(t, formatSheet(meta, "a", "b"))
	head := sheet.Key{Name: "hit", Data: "head", Bounds: image.Rect(0, 0, 1, 1)}
	body := sheet.Key{Name: "hit", Data: "body", Bounds: image.Rect(0, 0, 2, 2)}
	requireEqual(t, "slices", collectSlices(file), [][]sheet.Key{{body}, {head, body}})
	for frameIndex, expected := range []sheet.Key{body, head} {
		actual, _ := file.Slice("hit", frameIndex)
		requireEqual(t, "first slice", actual, expected)
	}
}

func TestLoadErrorNamesFileAndCause(t *testing.T) {
	withFrame := formatSingleFrame
	withMeta := func(members string) string { return formatSheet(members, "a") }
	withTag := func(members string) string { return withMeta(`"frameTags": [{"name": "t", ` + members + `}]`) }
	manyLongTags := `{"frames": [` + strings.Repeat(frameZ+",", 999) + frameZ + `], "meta": {"frameTags": [` +
		strings.Repeat(`{"from": 0, "to": 999},`, 300) + `{"from": 0, "to": 0}]}}`

	for _, test := range []struct{ text, expected string }{
		{``, "s.json:1: unexpected end of JSON input"},
		{"{\n\n,}", "s.json:3: invalid JSON"},
		{`[]`, "a sheet must be an object"},
		{`{"layers": []}`, "not an Aseprite or TexturePacker sheet"},
		{`{"frames": 3}`, "/frames: it must be an object or an array"},

		{withFrame("\n" + `"rotated": "yes"`), "s.json:2: /frames/f/rotated must be true or false"},
		{withFrame("\n" + `"frame": {"x": 1.5}`), "s.json:2: /frames/f/frame/x: 1.5 is not an integer"},
		{withFrame(`"frame": {"x": 1e99}`), "1e99 is not a number within"},
		{withFrame(``), `frame 0, "f": "frame" is missing`},
		{withFrame(`"frame": {"x": 7, "w": 2, "h": 1}`), "2×1 at 7,0, expected a non-empty rectangle within the 8×8"},
		{withFrame(`"frame": {"x": 7, "w": -2, "h": 1}`), "frame is -2×1 at 7,0"},
		{withFrame(`"frame": {"x": 7, "w": 1, "h": 2}, "rotated": true`), "frame is 2×1 at 7,0"},
		{withFrame(frameRect + `, "vertices": [[0, 0]]`), "polygon"},
		{withFrame(frameRect + `, "duration": 0`), "duration is 0"},
		{withFrame(frameRect + `, "sourceSize": {}`), "sourceSize is 0×0"},
		{withFrame(frameRect + `, "spriteSourceSize": {"w": 2, "h": 2}`), "spriteSourceSize is 2×2"},

		{withMeta(`"scale": "0"`), "scale is 0"},
		{withMeta(`"scale": "NaN"`), "/meta/scale"},
		{withMeta(`"size": {"w": 16, "h": 16}`), "size is 16×16, but s.png is 8×8"},
		{withMeta(`"image": "missing.png"`), "missing.png"},
		{withMeta(`"image": "s.json"`), "not a readable PNG"},
		{withMeta(`"image": "../s.png"`), "lies outside"},
		{withMeta(`"normalMap": "missing.png"`), "normalMap: open missing.png"},
		{withMeta(`"related_multi_packs": ["../t.json"]`), "lies outside"},
		{withMeta(`"related_multi_packs": ["t.json"]`), "related_multi_packs: open t.json"},

		{withTag(`"from": 0, "to": 1`), `tag "t": its frame range is 0 to 1, expected a subrange of 0 to 0`},
		{withTag(`"from": 0`), `"to" is missing`},
		{withTag(`"to": 0`), `"from" is missing`},
		{withTag(`"from": 0, "to": 0, "repeat": "-1"`), "repeat is -1"},
		{withTag(`"from": 0, "to": 0, "direction": "up"`), `direction is "up"`},
		{formatSheet(twoTags, "cat 0.ase", "cat 1.ase", "dog 0.ase"), `the titles "cat" and "dog"`},
		{formatSheet(twoTags, "h (A) 0.ase", "h (A) 1.ase", "h (B) 0.ase"), "Ignore Empty"},
		{
			`{"frames": [` + frameZ + `], "animations": {"go": ["y"]}}`,
			`animation "go": there is no frame "y"; the nearest is "z"`,
		},

		{`{"frames": [` + strings.Repeat("{},", 1<<16) + `{}]}`, "more than 65536"},
		{withMeta(`"slices": [` + strings.Repeat("{},", 1<<18) + `{}]`), "at most 262144 entries"},
		{`{"textures": [` + strings.Repeat(`{"frames": [`+frameZ+`]},`, 256) + `{}]}`, "at most 256 pages"},
		{manyLongTags, "frames in all of its tags"},
	} {
		_, err := sheet.Load(newSheetFS(test.text), "s.json")
		AssertErrorContains(t, err, "s.json", test.expected)
	}
}

func FuzzLoad(f *testing.F) {
	for _, text := range layouts {
		f.Add(text)
	}
	f.Add(formatSingleFrame(frameRect + `, "rotated": true,
		"spriteSourceSize": {"x": 1, "w": 3, "h": 2}, "sourceSize": {"w": 5, "h": 5}`))
	f.Add(formatSheet(twoTags+`, "related_multi_packs": ["s.json"]`, "h (A) #run 0.ase", "h (B) #hit 0.ase"))
	f.Add(formatTaggedSheet("cat_sit_0,dog_run_0,_1", "sit 0 0,run 0 0", animatedSlice))
	fsys := newSheetFS("")
	f.Fuzz(func(t *testing.T, text string) {
		fsys["s.json"].Data = []byte(text)
		file, err := sheet.Load(fsys, "s.json")
		if err != nil {
			AssertErrorContains(t, err, "s.json")
			return
		}
		for _, frame := range file.Frames {
			if bounds := frame.Page.Image.Bounds(); frame.Region.Empty() || !frame.Region.In(bounds) {
				t.Errorf("frame %q: got region %v, expected one within %v", frame.Name, frame.Region, bounds)
			}
		}
		for _, tag := range file.Tags {
			if i := tag.At(1.5); i < 0 || i >= len(file.Frames) {
				t.Errorf("tag %q: got frame %d, expected 0 to %d", tag.Name, i, len(file.Frames)-1)
			}
		}
	})
}
