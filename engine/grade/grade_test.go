package grade_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"os"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/grade"
	"github.com/brume-engine/brume/engine/light"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func loadText(name, text string) (*grade.LUT, error) {
	return grade.Load(fstest.MapFS{name: {Data: []byte(text)}}, name)
}

// newColorChart returns an image with black, white, and colors from the whole RGB cube.
func newColorChart() *image.NRGBA {
	source := image.NewNRGBA(image.Rect(0, 0, 128, 128))
	for i := range 128 * 128 {
		source.SetNRGBA(i%128, i/128, color.NRGBA{uint8(i), uint8(i >> 6), uint8(i * 37), 255})
	}
	source.Set(1, 0, color.White)
	return source
}

func gradeColorChart(t *testing.T, e *engine.Engine, draw func(*engine.Frame)) *image.NRGBA {
	t.Helper()
	source := Must(e.NewImage(newColorChart()))(t)
	defer source.Close()
	return RenderFrame(t, e, 0, func(f *engine.Frame) {
		source.Sprite().At(engine.Vec{}).Draw(f)
		draw(f)
	}).NRGBA
}

// newIdentityImage returns an image of an identity LUT. locate returns the pixel of each entry.
func newIdentityImage(width, height, size int, locate func(r, g, b int) (x, y int)) *image.NRGBA {
	source := image.NewNRGBA(image.Rect(0, 0, width, height))
	level := func(step int) uint8 { return uint8((255*step + (size-1)/2) / (size - 1)) }
	for i := range size * size * size {
		r, g, b := i%size, i/size%size, i/size/size
		x, y := locate(r, g, b)
		source.SetNRGBA(x, y, color.NRGBA{level(r), level(g), level(b), 255})
	}
	return source
}

func TestIdentityLUTPreservesColors(t *testing.T) {
	luts := map[string]*grade.LUT{"1D": Must(loadText("a.cube", "LUT_1D_SIZE 2\n0 0 0\n1 1 1"))(t)}
	for _, size := range []int{2, 3, 17, 64} {
		luts[fmt.Sprint(size)] = Must(grade.Make(size, func(c grade.RGB) grade.RGB { return c }))(t)
	}
	for name, source := range map[string]image.Image{
		"squares":    newIdentityImage(512, 512, 64, func(r, g, b int) (int, int) { return b%8*64 + r, b/8*64 + g }),
		"hald":       newIdentityImage(64, 64, 16, func(r, g, b int) (int, int) { return g%4*16 + r, b*4 + g/4 }),
		"strip":      newIdentityImage(256, 16, 16, func(r, g, b int) (int, int) { return b*16 + r, g }),
		"green up":   newIdentityImage(256, 16, 16, func(r, g, b int) (int, int) { return b*16 + r, 15 - g }),
		"column":     newIdentityImage(16, 256, 16, func(r, g, b int) (int, int) { return r, b*16 + g }),
		"ours":       grade.Neutral(nil),
		"screenshot": grade.Neutral(newColorChart()),
	} {
		luts[name] = Must(grade.FromImage(source, grade.Unknown))(t)
	}
	e := NewEngine(t, engine.Options{})
	for name, lut := range luts {
		actual := gradeColorChart(t, e, lut.Draw)
		AssertNear(t, name+": the difference", MaxPixelDifference(actual, newColorChart()), 0, 1)
		if expected := newColorChart().Pix[:8]; !bytes.Equal(actual.Pix[:8], expected) {
			t.Errorf("%s: got %v for black and white, expected %v", name, actual.Pix[:8], expected)
		}
	}
}

func TestEmbeddedLUTMatchesEditor(t *testing.T) {
	edit := func(source *image.NRGBA) *image.NRGBA {
		for i := 0; i < len(source.Pix); i += 4 {
			p := source.Pix[i:]
			p[0], p[1], p[2] = uint8(int(p[0])*int(p[0])/255), 40+p[1]/2, uint8((int(p[2])+int(p[1]))/2)
		}
		return source
	}
	lut := Must(grade.FromImage(edit(grade.Neutral(newColorChart())), grade.Unknown))(t)
	actual := gradeColorChart(t, NewEngine(t, engine.Options{}), lut.Draw)
	AssertNear(t, "the difference", MaxPixelDifference(actual, edit(newColorChart())), 0, 2)
}

func newConstantLUT(t *testing.T, c grade.RGB, size int) *grade.LUT {
	t.Helper()
	return Must(grade.Make(size, func(grade.RGB) grade.RGB { return c }))(t)
}

func TestDayInterpolatesLinearlyAcrossMidnight(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 8, Height: 8})
	day := grade.Day{Strength: 1, Keys: []grade.Key{
		{Hour: 12, LUT: newConstantLUT(t, grade.RGB{0, 1, 0}, 2)},
		{Hour: 6, LUT: newConstantLUT(t, grade.RGB{1, 0, 0}, 2)},
		{Hour: 22, LUT: newConstantLUT(t, grade.RGB{0, 0, 1}, 5)},
	}}
	for hour, expected := range map[float64][3]int{
		8:         {170, 85, 0},
		12:        {0, 255, 0},
		0:         {64, 0, 191},
		23:        {32, 0, 223},
		-1:        {32, 0, 223},
		24*30 + 8: {170, 85, 0},
	} {
		day.Hour = hour
		for c, actual := range RenderFrame(t, e, 0, day.Draw).Pix[:3] {
			AssertNear(t, fmt.Sprint("a channel at ", hour), int(actual), expected[c], 1)
		}
	}
	day.Keys[0].Hour = 6
	f := e.Begin(0)
	day.Draw(f)
	AssertErrorContains(t, f.End(), "Day.Draw", "Hour of two keys is 6")
}

func TestLampsStayWarmAtNight(t *testing.T) {
	night := grade.Temperate()
	night.Hour = 1
	capture := RenderFrame(t, NewEngine(t, engine.Options{}), 0, func(f *engine.Frame) {
		light.Ambient{Color: engine.RGB(0x808080)}.Draw(f)
		light.Lamp(engine.Vec{}, 40).Draw(f)
		engine.Rect{Size: engine.V(128, 128), Color: engine.RGB(0xa0a0a0)}.Draw(f)
		night.Draw(f)
		f.Layer = engine.Layer{Z: 1, Unlit: true}
		engine.Rect{Center: engine.V(60, 60), Size: engine.V(8, 8), Color: engine.RGB(0x808080)}.Draw(f)
	})
	if lit := capture.NRGBAAt(64, 64); lit.R < lit.B+20 {
		t.Errorf("got %v under the lamp, expected a warm color", lit)
	}
	if dark := capture.NRGBAAt(4, 4); dark.B < dark.R+20 {
		t.Errorf("got %v away from the lamp, expected a blue color", dark)
	}
	if above := capture.NRGBAAt(124, 124); above.R != 128 || above.B != 128 {
		t.Errorf("got %v above the grade, expected gray 128", above)
	}
}

const cubeText = "TITLE \"Warm\"\nLUT_3D_SIZE 2\nDOMAIN_MAX 1 1 2\n" +
	"0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 .5\n"

func TestCubeAppliesShaperAndDomains(t *testing.T) {
	// The shaper maps −1…3 to 0…8, and the cube maps 0…4 to 0…1, so x becomes (x + 1) / 2.
	text := "LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE -1 3\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 4\n0 0 0\n8 8 8\n" +
		"0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 1\n"
	expected := newColorChart()
	for i, level := range expected.Pix {
		expected.Pix[i] = 128 + level/2
	}
	actual := gradeColorChart(t, NewEngine(t, engine.Options{}), Must(loadText("a.cube", text))(t).Draw)
	AssertNear(t, "the difference", MaxPixelDifference(actual, expected), 0, 1)
}

func TestCubeAcceptsEncodingVariants(t *testing.T) {
	forms := EncodingVariants(cubeText)
	forms["tabs"] = strings.ReplaceAll(cubeText, " ", "\t")
	forms["case"] = strings.ReplaceAll(cubeText, "LUT_3D_SIZE", "lut_3d_size")
	forms["CR"] = strings.ReplaceAll(cubeText, "\n", "\r")
	for name, text := range forms {
		lut, err := loadText("A.CUBE", text)
		if err != nil || !reflect.DeepEqual(lut, Must(loadText("a.cube", cubeText))(t)) {
			t.Errorf("%s: got %+v, %v", name, lut, err)
		}
	}
}

func TestLoadReportsErrorLocation(t *testing.T) {
	for text, expected := range map[string]string{
		cubeText[:len(cubeText)-7]:               "a.cube:10: the file ends after 7 rows, expected 8",
		cubeText[:len(cubeText)-4]:               "a.cube:11: the row has 2 numbers, expected 3",
		cubeText + "1 1 1":                       "a.cube:12: this is row 9",
		"LUT_3D_SIZE 99999":                      "a.cube:1: LUT_3D_SIZE is \"99999\"",
		"0 0 0":                                  "expected LUT_3D_SIZE",
		"":                                       "a.cube:1",
		"LUT_1D_SIZE 2\n0,5 0 0":                 "a.cube:2: the row has \"0,5\"",
		"LUT_1D_SIZE 2\nDOMAIN_MIN 1 0 0\n0 0 0": "expected each channel to increase",
	} {
		_, err := loadText("a.cube", text)
		AssertErrorContains(t, err, expected)
	}
	for source, expected := range map[image.Image]string{
		image.NewGray(image.Rect(0, 0, 512, 500)): "a.png: the image is 512×500 pixels",
		newNoiseImage(): "specify the layout",
	} {
		var file bytes.Buffer
		RequireNoError(t, png.Encode(&file, source))
		_, err := loadText("a.png", file.String())
		AssertErrorContains(t, err, expected)
	}
}

func newNoiseImage() image.Image {
	source := image.NewGray(image.Rect(0, 0, 64, 64))
	for i := range source.Pix {
		source.Pix[i] = uint8(uint32(i*i) * 2654435761 >> 24)
	}
	return source
}

func TestLoadDetectsSampleLayouts(t *testing.T) {
	files := os.DirFS(FindSampleDirectory(t, "luts"))
	for pattern, expected := range map[string]struct {
		shaper, cube int
		layout       grade.Layout
	}{
		"17p_cmp.cube":               {0, 17, 0},
		"*_Correct.cube":             {0, 4, 0},
		"Demo.cube":                  {3, 0, 0},
		"eotf_sRGB_3D.cube":          {0, 8, 0},
		"LogC_Video.cube":            {16, 4, 0},
		"iridas_3d.cube":             {0, 2, 0},
		"resolve_1d3d.cube":          {6, 3, 0},
		"grayscale.cube":             {0, 32, 0},
		"posterize.png":              {0, 64, grade.Squares},
		"lookup.png":                 {0, 64, grade.Squares},
		"lookup_amatorka.png":        {0, 64, grade.Squares},
		"gruvbox-dark-hald-clut.png": {0, 64, grade.Hald},
		"NeutralLUT_32.png":          {0, 32, grade.SquaresGreenUp},
		"colormap.png":               {0, 16, grade.Squares},
	} {
		name := Must(fs.Glob(files, pattern))(t)[0]
		lut := Must(grade.Load(files, name))(t)
		if shaper, cube := lut.Sizes(); shaper != expected.shaper || cube != expected.cube {
			t.Errorf("%s: got sizes %d and %d, expected %d and %d", name, shaper, cube, expected.shaper, expected.cube)
		}
		if !reflect.DeepEqual(lut, Must(grade.LoadAs(files, name, expected.layout))(t)) {
			t.Errorf("%s: the detected layout differs from %v", name, expected.layout)
		}
	}
}

func FuzzCube(f *testing.F) {
	f.Add(cubeText)
	f.Add("LUT_1D_SIZE 2\nLUT_3D_SIZE 2\nLUT_1D_INPUT_RANGE -1 3\n" + strings.Repeat("0 1 0 # a\n", 10))
	f.Fuzz(func(t *testing.T, text string) {
		lut, err := loadText("a.cube", text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "a.cube:") {
				t.Errorf("got the error %q, expected it to start with the location", err)
			}
			return
		}
		if shaper, cube := lut.Sizes(); shaper+cube < 2 {
			t.Error("got an empty LUT with no error")
		}
	})
}
