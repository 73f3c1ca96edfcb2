package sheet_test

import (
	"fmt"
	"image"
	"image/color"
	"strings"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/sheet"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestSpriteAppliesTrimPivotAndScale(t *testing.T) {
	const trimmed = frameRect + `, "spriteSourceSize": {"x": 1, "y": 3, "w": 3, "h": 2}, "sourceSize": {"w": 8, "h": 6}`
	const padded = `"frame": {"x": 1, "y": 2, "w": 4, "h": 4},
		"spriteSourceSize": {"w": 2, "h": 2}, "sourceSize": {"w": 2, "h": 2}`
	regionTexelAt := func(x, y int) color.NRGBA { return texelAt(1+x, 2+y) }
	e := NewEngine(t, engine.Options{Width: 32, Height: 32})
	for name, test := range map[string]struct {
		text    string
		flipX   bool
		bounds  image.Rectangle            // expected, relative to the sprite's position
		colorAt func(x, y int) color.NRGBA // expected, relative to bounds.Min
	}{
		"trimmed": {formatSingleFrame(trimmed), false, image.Rect(-3, 0, 0, 2), regionTexelAt},
		"padded":  {formatSingleFrame(padded), false, image.Rect(-2, -2, 2, 2), regionTexelAt},
		"flipped": {
			formatSingleFrame(trimmed), true, image.Rect(0, 0, 3, 2),
			func(x, y int) color.NRGBA { return regionTexelAt(2-x, y) },
		},
		"pivot": {
			formatSingleFrame(trimmed + `, "pivot": {"x": 0, "y": 1}`), false, image.Rect(1, -3, 4, -1),
			regionTexelAt,
		},
		"anchor": {
			formatSingleFrame(trimmed + `, "anchor": {"x": 1, "y": 0}`), false, image.Rect(-7, 3, -4, 5),
			regionTexelAt,
		},
		// The frame is packed clockwise, so its top row is the region's right column.
		"rotated": {
			formatSingleFrame(trimmed + `, "rotated": true`), false, image.Rect(-3, 0, 0, 2),
			func(x, y int) color.NRGBA { return regionTexelAt(1-y, x) },
		},
		"packed at half scale": {
			`{"frames": {"f": {` + trimmed + `}}, "meta": {"scale": "0.5"}}`, false, image.Rect(-6, 0, 0, 4),
			func(x, y int) color.NRGBA { return regionTexelAt(x/2, y/2) },
		},
	} {
		sprite := Must(sheet.New(e, loadSheet(t, test.text)))(t).Frame("f")
		sprite.FlipX = test.flipX
		sprite.Nearest = true
		capture := RenderFrame(t, e, 0, sprite.Draw)
		requireEqual(t, name+": drawn pixel count", len(capture.FindLitPixels()), test.bounds.Dx()*test.bounds.Dy())
		topLeft := test.bounds.Min.Add(image.Pt(16, 16))
		for y := range test.bounds.Dy() {
			for x := range test.bounds.Dx() {
				requireEqual(t, name, capture.NRGBAAt(topLeft.X+x, topLeft.Y+y), test.colorAt(x, y))
			}
		}
	}
}

func TestLoadUnrotatesFramesAndNormalMaps(t *testing.T) {
	// Frames 16 to 31 repeat frames 0 to 15.
	getGeometry := func(i int) (left, width, height int) { return i % 4, 1 + i/4%4, 1 + i%4 }
	var entries []string
	for i := range 32 {
		left, width, height := getGeometry(i)
		entries = append(entries,
			fmt.Sprintf(`{"rotated": true, "frame": {"x": %d, "y": 1, "w": %d, "h": %d}}`, left, width, height))
	}
	file := loadSheet(t, `{"textures": [{"normalMap": "s.png", "frames": [`+strings.Join(entries, ",")+`]}]}`)
	page := file.Frames[0].Page
	for i, frame := range file.Frames {
		requireEqual(t, "all frames are on one page", frame.Page == page, true)
		requireEqual(t, "region of a repeated frame", frame.Region, file.Frames[i%16].Region)
		left, width, height := getGeometry(i)
		for y := range height {
			for x := range width {
				pixel := frame.Region.Min.Add(image.Pt(x, y))
				expected := color.Color(texelAt(left+height-1-y, 1+x))
				requireEqual(t, "image pixel", page.Image.At(pixel.X, pixel.Y), expected)
				requireEqual(t, "normal map pixel", page.Normals.At(pixel.X, pixel.Y), expected)
			}
		}
	}
	if Must(sheet.New(NewEngine(t, engine.Options{}), file))(t).Sprite(0).Normals == nil {
		t.Error("got nil Normals, expected the normal map")
	}
}

func TestPreviewFitsViewAndRestartsTags(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 200, Height: 100})
	file := loadSheet(t, formatSheet(`"frameTags": [{"name": "t", "from": 0, "to": 1, "repeat": 1}]`, "a", "b", "c"))
	s := Must(sheet.New(e, file))(t)
	for _, step := range []struct {
		seconds       float64
		expectedFrame int
	}{{0, 0}, {0.15, 1}, {0.25, 1}, {0.25, 1}, {0.25, 1}, {0.25, 1}, {0.1, 0}} {
		capture := RenderFrame(t, e, step.seconds, s.Preview)
		requireEqual(t, "the tag's card", capture.NRGBAAt(60, 40), texelAt(step.expectedFrame, 0))
		requireEqual(t, "the untagged frame's card", capture.NRGBAAt(140, 40), texelAt(2, 0))
		bounds := engine.BoundsOf(engine.Vec{}, capture.FindLitPixels()...)
		AssertNear(t, "distance from the center", bounds.Min.Add(bounds.Max).Len(), 0, 1)
		AssertNear(t, "height", bounds.Size()[1], 93, 4)
	}
}

func TestSheetDrawsWithoutAllocating(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	s := Must(sheet.New(e, loadSheet(t, formatSheet(twoTags, "a", "b", "c"))))(t)
	f := e.Begin(FrameSeconds)
	allocationCount := testing.AllocsPerRun(200, func() {
		s.Play("run", f.Time()).At(engine.V(1, 2)).Draw(f)
		s.Frame("a").At(engine.V(3, 4)).Draw(f)
		s.Preview(f)
	})
	requireEqual(t, "allocation count", allocationCount, 0)
	RequireNoError(t, f.End())
}

func TestSheetRejectsInvalidCalls(t *testing.T) {
	device := OpenDevice(t, nil)
	file := loadSheet(t, formatSheet(twoTags, "a", "b", "c"))
	for _, test := range []struct {
		getSprite func(*sheet.Sheet) engine.Sprite
		expected  string
	}{
		{
			func(s *sheet.Sheet) engine.Sprite { return s.Play("runs", 0) },
			`Sheet.Play: there is no tag "runs"; the nearest is "run"`,
		},
		{func(s *sheet.Sheet) engine.Sprite { return s.Frame("d") }, `Sheet.Frame: there is no frame "d"`},
		{func(s *sheet.Sheet) engine.Sprite { return s.Sprite(3) }, "Sheet.Sprite: index is 3, expected 0 to 2"},
		{
			func(s *sheet.Sheet) engine.Sprite {
				s.Close()
				s.Close() // Close is idempotent
				return s.Sprite(0)
			},
			"closed",
		},
	} {
		e := NewEngine(t, engine.Options{Device: device})
		s := Must(sheet.New(e, file))(t)
		f := e.Begin(0)
		test.getSprite(s).At(engine.Vec{}).Draw(f)
		AssertErrorContains(t, f.End(), test.expected)
	}
}

func TestNewRejectsInvalidFiles(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	valid := loadSheet(t, formatSheet(twoTags, "a", "b", "c"))
	for expected, file := range map[string]*sheet.File{
		"file is nil":                nil,
		"Page is nil":                {Frames: []sheet.Frame{{}}},
		"Page.Scale is 0":            {Frames: []sheet.Frame{{Page: &sheet.Page{}}}},
		"source is nil":              {Frames: []sheet.Frame{{Page: &sheet.Page{Scale: 1}}}},
		"Region is (0,0)-(0,0)":      {Frames: []sheet.Frame{{Page: valid.Frames[0].Page}}},
		`tag "run": Frames[0] is 1`:  {Tags: valid.Tags},
		`tag "": Frames is empty`:    {Tags: []sheet.Tag{{}}},
		"len(Animation.Frames) is 0": {Frames: valid.Frames, Tags: []sheet.Tag{{Frames: []int{0}}}},
	} {
		_, err := sheet.New(e, file)
		AssertErrorContains(t, err, "sheet.New", expected)
	}
}
