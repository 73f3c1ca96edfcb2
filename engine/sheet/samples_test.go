package sheet_test

import (
	"image"
	"image/color"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/sheet"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func loadSample(t *testing.T, name string) *sheet.File {
	t.Helper()
	return Must(sheet.Load(os.DirFS(FindSampleDirectory(t, "sheets")), name+".json"))(t)
}

func TestSamplesLoadInEveryEncoding(t *testing.T) {
	type sampleStats struct {
		Summary                    string
		PageSize                   image.Point
		FirstRegion                image.Rectangle
		TrimmedCount, RotatedCount int
	}
	directory := FindSampleDirectory(t, "sheets")
	for name, expected := range map[string]sampleStats{
		"building1":             {"5 frames, 1 tag", image.Pt(128, 126), image.Rect(1, 1, 96, 116), 4, 3},
		"circle-slices-cropped": {"4 frames, 0 tags", image.Pt(256, 256), image.Rect(1, 135, 104, 235), 4, 0},
		"gold_anim":             {"6 frames, 0 tags", image.Pt(128, 256), image.Rect(1, 1, 85, 85), 5, 0},
		"complex.aseprite":      {"9 frames, 6 tags, 3 slices", image.Pt(72, 8), image.Rect(0, 0, 8, 8), 0, 0},
		"player":                {"24 frames, 18 tags", image.Pt(400, 550), image.Rect(0, 0, 80, 110), 0, 0},
	} {
		file := loadSample(t, name)
		first := file.Frames[0] // not rotated in any sample
		actual := sampleStats{
			Summary:     file.String(),
			PageSize:    first.Page.Image.Bounds().Size(),
			FirstRegion: first.Region,
		}
		for _, frame := range file.Frames {
			if frame.Region.Size() != frame.Size {
				actual.TrimmedCount++
			}
			if frame.Page != first.Page {
				actual.RotatedCount++
			}
		}
		requireEqual(t, name, actual, expected)

		pngData := Must(os.ReadFile(filepath.Join(directory, name+".png")))(t)
		jsonData := Must(os.ReadFile(filepath.Join(directory, name+".json")))(t)
		for encoding, text := range EncodingVariants(string(jsonData)) {
			fsys := fstest.MapFS{"s.json": {Data: []byte(text)}, name + ".png": {Data: pngData}}
			variant := Must(sheet.Load(fsys, "s.json"))(t)
			label := name + " with " + encoding
			requireEqual(t, label+": frames", variant.Frames, file.Frames, ignorePages)
			requireEqual(t, label+": tags", variant.Tags, file.Tags)
			requireEqual(t, label+": slices", collectSlices(variant), collectSlices(file))
		}
	}
}

func TestSamplesFromTexturePacker(t *testing.T) {
	file := loadSample(t, "building1")
	star := file.Frames[1]
	requireEqual(t, "name, trimmed size, offset, size and scale",
		[]any{star.Name, star.Region.Size(), star.Offset, star.Size, star.Page.Scale},
		[]any{"star1.png", image.Pt(28, 29), image.Pt(2, 2), image.Pt(32, 32), float32(0.5)})
	// The file has the star at (98, 33), rotated clockwise.
	source := file.Frames[0].Page.Image
	for y := range 29 {
		for x := range 28 {
			actual := star.Page.Image.At(star.Region.Min.X+x, star.Region.Min.Y+y)
			requireEqual(t, "pixel of star1", actual, color.NRGBAModel.Convert(source.At(98+28-y, 33+x)))
		}
	}
	requireEqual(t, "animations", collectTagFrames(file), map[string][]int{"star": {1, 2, 3, 4}})

	arc := loadSample(t, "circle-slices-cropped").Frames[0]
	requireEqual(t, "name, offset, size and pivot",
		[]any{arc.Name, arc.Offset, arc.Size, arc.Pivot},
		[]any{"CircleSlices_01.png", image.Pt(33, 29), image.Pt(256, 256), engine.V(1, 1)})
}

func TestSamplesFromAseprite(t *testing.T) {
	file := loadSample(t, "complex.aseprite")
	for i, frame := range file.Frames {
		AssertNear(t, "frame duration", frame.Seconds, float64(i+1)/10, 1e-9)
	}
	requireEqual(t, "tags", collectTagFrames(file), map[string][]int{
		"start":     {0, 1, 2},
		"forward":   {0, 1},
		"ping-pong": {2, 3},
		"reverse":   {5, 4},
		"end":       {6, 7, 8},
		"red":       {6, 7},
	})
	requireEqual(t, "repeat mode", file.Tags[2].Animation.Repeat, engine.PingPong)
	nineSlice, _ := file.Slice("9 Slice", 8)
	requireEqual(t, "nine-slice", nineSlice,
		sheet.Key{Name: "9 Slice", Bounds: image.Rect(1, 1, 7, 7), Center: image.Rect(2, 2, 4, 4)})
	requireEqual(t, "pivot of the first slice", collectSlices(file)[0][0].Pivot, &image.Point{6, 2})

	file = loadSample(t, "player")
	totalSeconds := 0.0
	for _, frame := range file.Frames {
		totalSeconds += frame.Seconds
	}
	AssertNear(t, "total duration", totalSeconds, 6, 1e-9)
	fall, _ := file.Tag("fall")
	requireEqual(t, `frames of the first "fall"`, fall.Frames, []int{2})
	requireEqual(t, `the second "fall"`, []any{file.Tags[4].Name, file.Tags[4].Frames}, []any{"fall", []int{4}})
	walk, _ := file.Tag("walk")
	requireEqual(t, `frames and passes of "walk"`, []any{walk.Frames, walk.Animation.Passes}, []any{[]int{9, 10}, 2})
}
