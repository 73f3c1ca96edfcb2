package effect

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"reflect"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/solid"
	. "github.com/brume-engine/brume/internal/enginetest"
)

const (
	identityLUT = "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n"
	inverseLUT  = "LUT_1D_SIZE 2\n1 1 1\n0 0 0\n"
)

func encodeUniformPNG(fill color.Color) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewPaletted(image.Rect(0, 0, 8, 8), color.Palette{fill})) // a Buffer never fails
	return file.Bytes()
}

// loadText loads text as fx/a.toml, in a file system that also has art/a.png and fx/a.cube.
func loadText(text string) (*File, error) {
	return Load(fstest.MapFS{
		"fx/a.toml": {Data: []byte(text)},
		"art/a.png": {Data: encodeUniformPNG(color.White)},
		"fx/a.cube": {Data: []byte(identityLUT)},
	}, "fx/a.toml")
}

func readVersion1Fixture(t testing.TB) string {
	t.Helper()
	return string(Must(os.ReadFile("testdata/version1.toml"))(t))
}

func TestLoadDecodesEveryVersion1Table(t *testing.T) {
	f := Must(loadText(readVersion1Fixture(t)))(t)
	spot, _ := f.Lights[1].(*light.Spot)
	for _, c := range []struct {
		name             string
		actual, expected any
	}{
		{"background", f.Background, engine.RGB(0x102030)},
		{"emitter count", len(f.Particles.Emitters), 1},
		{"solid count", len(f.Particles.Solids), 1},
		{"terrain snow", f.terrains[0].Snow, float32(0.25)},
		{"terrain has grass", f.terrains[0].Grass != nil, true},
		{"first patch's cover", f.terrains[0].Patches[0].Cover, float32(0.5)},
		{"second patch's alpha", f.terrains[0].Patches[1].Color.A, float32(0)},
		{"lake shape", f.lakes[0].shape, solid.Circle{Center: engine.V(-30, 0), Radius: 25}},
		{"lake flow", f.lakes[0].Flow, engine.V(3, 4)},
		{"burn duration", f.fires[0].Duration, float32(4)},
		{"last flame color", f.fires[0].Flames[2], engine.White},
		{"water border", f.Water[0].BorderThickness, float32(3)},
		{"fog area", f.Fogs[0].Area.Size, engine.V(60, 40)},
		{"light count", len(f.Lights), 4},
		{"spot direction", spot.Direction, float32(math.Pi / 2)},
		{"spot has no shadows", spot.NoShadows, true},
		{"day pace", f.dayCycle.Pace, 2.0},
		{"LUT count", len(f.dayCycle.Keys), 2},
		{"day has a lamp LUT", f.dayCycle.Lamps != nil, true},
	} {
		if c.actual != c.expected {
			t.Errorf("%s: got %v, expected %v", c.name, c.actual, c.expected)
		}
	}
}

func TestLoadIgnoresEncodingAndLetterCase(t *testing.T) {
	text := readVersion1Fixture(t)
	expected := Must(loadText(text))(t)
	variants := EncodingVariants(text)
	changeCase := strings.NewReplacer("[[water]]", "[[Water]]", "snow", "SNOW", "background", "Background")
	variants["letter case"] = changeCase.Replace(text)
	for name, variant := range variants {
		if actual, err := loadText(variant); err != nil || !reflect.DeepEqual(actual, expected) {
			t.Errorf("%s: got %v with error %v, expected %v", name, actual, err, expected)
		}
	}
}

func TestLoadErrorHasFileLineAndCause(t *testing.T) {
	for _, c := range []struct{ text, expected string }{
		{"", "a.toml:1: there is no"},
		{"[[fgo]]", `a.toml:1: unknown key "fgo"; the nearest valid key is "fog"`},
		{"[fog]\n\ndensty = 1", `a.toml:3: unknown key "densty"; the nearest valid key is "density"`},
		{"[fog]\narea_size = [-1, 0]", "a.toml:2: area_size is -1"},
		{"[[water]]\nspread = 0.5", "a.toml:2: spread is 0.5"},
		{"[[light]]\nspread = 400", "a.toml:2: spread is 400, expected 0 to 360"},
		{"[[light]]\nto = [1, 1]\nfeather = 1", `a.toml:3: unknown key "feather"`},
		{"[[lake]]", "a.toml:1: a shape needs"},
		{"[[patch]]", "a patch needs a [terrain]"},
		{"[[day]]\n[[day]]", "a.toml:2: the count of [[day]] is 2, expected at most 1"},
		{"[[burn]]\nimage = '../../a.png'", `a.toml:2: image "../../a.png" can't be read: "../../a.png" lies outside`},
		{"[[lut]]\nfile = 'no.cube'", `a.toml:2: file "no.cube" can't be read`},
		{"[[lut]]\nfile = 'a.cube'\nhour = 24", "a.toml:3: hour "},
		{"ambient = 3\n[fog]", "a.toml:1: ambient is 3, expected a color"},
	} {
		_, err := loadText(c.text)
		AssertErrorContains(t, err, c.expected)
	}
}

// renderFile returns the pixels of the eighth frame.
func renderFile(t testing.TB, e *engine.Engine, file *File) []byte {
	t.Helper()
	instance := Must(New(e, file))(t)
	defer instance.Close()
	var capture FrameCapture
	for range 8 {
		capture = RenderFrame(t, e, 0.1, instance.Draw)
	}
	return capture.Pix
}

func TestInstanceDrawsEveryTable(t *testing.T) {
	device := OpenDevice(t, nil)
	renderModified := func(modify func(*File)) []byte {
		file := Must(loadText(readVersion1Fixture(t)))(t)
		modify(file)
		return renderFile(t, NewEngine(t, engine.Options{Device: device}), file)
	}
	complete := renderModified(func(*File) {})
	for name, remove := range map[string]func(*File){
		"terrain": func(f *File) { f.terrains = nil },
		"lake":    func(f *File) { f.lakes = nil },
		"burn":    func(f *File) { f.fires = nil },
		"water":   func(f *File) { f.Water = nil },
		"fog":     func(f *File) { f.Fogs = nil },
		"light":   func(f *File) { f.Lights = nil },
		"emitter": func(f *File) { f.Particles.Emitters = nil },
	} {
		if bytes.Equal(renderModified(remove), complete) {
			t.Errorf("got the same pixels without [[%s]], expected a difference", name)
		}
	}
}

func TestFileIsSharedByConcurrentEngines(t *testing.T) {
	file := Must(loadText(readVersion1Fixture(t)))(t)
	var pixels [2][]byte
	var group sync.WaitGroup
	for i := range pixels {
		e := NewEngine(t, engine.Options{})
		group.Go(func() { pixels[i] = renderFile(t, e, file) })
	}
	group.Wait()
	if len(pixels[0]) == 0 || !bytes.Equal(pixels[0], pixels[1]) {
		t.Error("got empty or different images, expected the same image from both engines")
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(readVersion1Fixture(f))
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := loadText(text); err != nil && !strings.HasPrefix(err.Error(), "fx/a.toml") {
			t.Errorf("got %q, expected the file name first", err)
		}
	})
}
