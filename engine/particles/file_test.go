package particles_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// load loads text as fx/a.toml, in a file system that also has art/puff.png, of 4×2 pixels.
func load(text string) (particles.Effect, error) {
	var texture bytes.Buffer
	if err := png.Encode(&texture, image.NewGray(image.Rect(0, 0, 4, 2))); err != nil {
		return particles.Effect{}, err
	}
	fsys := fstest.MapFS{"fx/a.toml": {Data: []byte(text)}, "art/puff.png": {Data: texture.Bytes()}}
	return particles.Load(fsys, "fx/a.toml")
}

// testdata/version1.toml represents users' files. Never edit it: later releases must still read it.
func TestLoadDecodesVersion1Fixture(t *testing.T) {
	flames := particles.Plain()
	flames.Name = "flames"
	flames.Pool = 2000
	flames.Rate = 400
	flames.Burst = 50
	flames.Life = particles.Range{0.6, 1.1}
	flames.Position = engine.V(0, 40)
	flames.Speed = particles.Range{40, 90}
	flames.Direction = -math.Pi / 2
	flames.Spread = math.Pi / 9
	flames.Gravity = engine.V(0, -30)
	flames.Size = particles.Exactly(6)
	flames.Color = engine.Evenly(engine.RGB(0xffb040), engine.RGBA(0xff200000))

	halo := particles.Plain()
	halo.Burst = 1000
	halo.BurstEvery = 0.5
	halo.Delay = 1
	halo.Duration = 2
	halo.Prewarm = 3
	halo.Life = particles.InfiniteLifetime()
	halo.Shape = particles.Ring
	halo.Radius = 30
	halo.Thickness = 4
	halo.Outward = true
	halo.Space = particles.Local
	halo.Drag = 0.5
	halo.Attraction = 10
	halo.Swirl = -20
	halo.Turbulence = 30
	halo.EddySize = 40
	halo.EddyRate = 2
	halo.Size = particles.Range{2, 3}
	halo.SizeCurve = engine.Curve{{At: 0.25, Value: 1}, {At: 1, Value: 0}}
	halo.Angle = particles.Range{0, 2 * math.Pi}
	halo.Spin = particles.Exactly(-math.Pi)
	halo.Intensity = particles.Range{1, 2}
	halo.Color = engine.Gradient{{At: 0.5, Value: engine.White}}
	halo.Form = particles.Glow
	halo.Blend = particles.Alpha

	rain := particles.Plain()
	rain.Shape = particles.Line
	rain.Extent = engine.V(500, 0)
	rain.Inherit = 0.5

	actual := Must(particles.Load(engine.Disk{}, "testdata/version1.toml"))(t)
	if diff := cmp.Diff([]particles.Emitter{flames, halo, rain}, actual.Emitters); diff != "" {
		t.Errorf("emitters differ (-expected +actual):\n%s", diff)
	}
}

func TestLoadIgnoresEncodingWhitespaceAndLetterCase(t *testing.T) {
	original := string(Must(os.ReadFile("testdata/version1.toml"))(t))
	expected := Must(load(original))(t)
	capitalize := func(pattern string) string {
		return regexp.MustCompile(pattern).ReplaceAllStringFunc(original, strings.ToUpper)
	}
	utf16Encoder := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	capitalHeaders := strings.ReplaceAll(original, "[[emitter]]", "[[Emitter]]")
	for name, text := range map[string]string{
		"BOM and CRLF":      "\ufeff" + strings.ReplaceAll(original, "\n", "\r\n"),
		"UTF-16":            Must(utf16Encoder.String(original))(t),
		"tabs, blank lines": strings.NewReplacer(" = ", "\t=\t", "\n", " \n\n\t").Replace(original),
		"no final newline":  strings.TrimSpace(original),
		"uppercase keys":    capitalize(`(?m)^\w+|emitter`),
		"uppercase values":  capitalize(`"(#\w+|add|alpha|ring|glow)"`),
		"mixed headers":     strings.Replace(capitalHeaders, "[[Emitter]]\nburst", "[[emitter]]\nburst", 1),
		"Latin-1 comment":   "# caf\xe9\n" + original,
	} {
		actual, err := load(text)
		if diff := cmp.Diff(expected, actual); err != nil || diff != "" {
			t.Errorf("%s: got error %v and differences (-expected +actual):\n%s", name, err, diff)
		}
	}
}

func TestLoadAcceptsSingleAndInlineTables(t *testing.T) {
	for _, text := range []string{"[emitter]\nrate = 5", "emitter = [{rate = 5.0}]"} {
		if actual := Must(load(text))(t); len(actual.Emitters) != 1 || actual.Emitters[0].Rate != 5 {
			t.Errorf("%q: got %+v, expected one emitter with a rate of 5", text, actual)
		}
	}
}

func TestLoadErrorHasLineAndCauseOfEmitterKey(t *testing.T) {
	const firstFiveLines = "[[emitter]]\nrate = 1\n\n[[emitter]]\nname = 'second'\n"
	for line, expected := range map[string]string{
		"rtae = 5":                            `unknown key "rtae"; the nearest valid key is "rate"`,
		"collor = '#fff'":                     `nearest valid key is "color"`,
		"lifetime = 2":                        `nearest valid key is "life"`,
		"rate = 'fast'":                       `rate is the string "fast", expected a number`,
		"Rate = -5":                           "rate is -5, expected 0",
		"rate = nan":                          "rate is NaN",
		"rate = 1,5":                          "not valid TOML",
		"NAME = 'again'":                      "name is given twice",
		"name = 'again'":                      "not valid TOML",
		"parent = 'nobody'":                   `parent has "nobody", which is no emitter's name: they have second`,
		"count = 3":                           "count needs a parent",
		"viscosity = 0.5":                     `viscosity needs phase = "liquid"`,
		"report = ['hit']":                    "it needs a collision",
		"report = ['born']":                   `expected one of "birth", "hit", "death"`,
		"columns = 4":                         "columns needs a texture",
		"bounce = 1.5":                        "bounce is 1.5, expected 0 to 1",
		"target = [1, 1]":                     "needs the space to be a stream",
		"pool = 0":                            "leave it out",
		"pool = 1e12":                         "pool is 1000000000000, expected 0 to 1073741824",
		"burst = 2.5":                         "burst is 2.5, expected an integer",
		"life = 0":                            "life reaches 0 seconds, expected at least",
		"life = [1, inf]":                     "make it infinite, and not a range",
		"life = [1, 2, 3]":                    "life is a list of 3",
		"size = [8, 2]":                       "minimum comes first",
		"size = 1e300":                        "too large",
		"spread = 800":                        "spread is 800, expected 0 to 720",
		"gravity = 30":                        "gravity is 30, expected [x, y]",
		"color = ['#fff', 'red']":             `color is the string "red"`,
		"color = []":                          "at least one value",
		"size_curve = [[0.5, 1], [0.2, 0]]":   "times must ascend",
		"size_curve = [[0, 1], 2]":            "item 2 is 2, expected a [time, value] pair",
		"blend = 'screen'":                    `one of "add", "alpha"`,
		"radius = 5":                          "radius needs the shape to be a circle or a ring",
		"texture = 'gone.png'":                `texture "gone.png" can't be read`,
		"texture = 'a.toml'":                  "not a readable PNG",
		"texture = '../../secret.png'":        "lies outside",
		"[emitter.forces]":                    `unknown key "forces"`,
		"[[emiter]]":                          `nearest valid key is "emitter"`,
		"life.min = 1":                        "life is a table",
		"speed = " + strings.Repeat("[", 1e5): "not valid TOML",
	} {
		_, err := load(firstFiveLines + line + "\n")
		AssertErrorContains(t, err, "fx/a.toml:6: ", expected)
	}
}

func TestLoadErrorHasLineAndCauseOfOtherTables(t *testing.T) {
	const reaction = "[[emitter]]\nkind = 'fire'\n[[reaction]]\n"
	for _, c := range []struct{ text, expected string }{
		{"", "a.toml:1: there is no [[emitter]]"},
		{"\nrate = 5", "a.toml:2: rate belongs to a table: put [[emitter]] above it"},
		{
			reaction + "between = ['fire', 'watr']",
			`a.toml:4: between has "watr", which is no emitter's kind: they have fire`,
		},
		{reaction + "between = ['fire', 'fire']\nbecome = ['', 'b']", `a.toml:5: become has "b"`},
		{reaction + "between = 'a'", `a.toml:4: between is the string "a", expected a list of 2`},
		{"[[emitter]]\n[[force]]\nradius = -1", "a.toml:3: radius is -1"},
		{"[[emitter]]\n\n[[solid]]\nsize = [0, 5]", "a.toml:3: Box: Size is 0"},
		{"[[emitter]]\n[[solid]]\nsize = [1, 1]\nradius = 1", "a.toml:2: a shape needs exactly one"},
		{"[[emitter]]\nphase = 'liquid'\nsize = [2, 4]", "a.toml:3: size must be one number"},
		{"version = 2\nnew_key = 1", "reads up to version 1"},
		{"emitter = 3", "must be a table"},
		{"emitter = [\n{rate=1},\n{size=-1}]", "a.toml:3: size is -1"},
		{strings.Repeat(" ", 17<<20), "over the limit of 16 MiB"},
	} {
		_, err := load(c.text)
		AssertErrorContains(t, err, c.expected)
	}
}

func TestLoadResolvesTexturePathsRelativeToFile(t *testing.T) {
	effect := Must(load("[[emitter]]\ntexture = '../art/puff.png'\n[[emitter]]\ntexture = '..\\art\\puff.png'"))(t)
	if a, b := effect.Emitters[0].Texture, effect.Emitters[1].Texture; a != b || a.Bounds().Dx() != 4 {
		t.Errorf("got %v and %v, expected one shared texture of width 4", a, b)
	}
}

// The decoder skips a field whose type has no syntax in a file, such as an enumeration without a choices tag.
func TestEmitterFieldsHaveDocumentedKeys(t *testing.T) {
	manual := string(Must(os.ReadFile("../../docs/effect-files.md"))(t))
	for field := range reflect.TypeFor[particles.Emitter]().Fields() {
		key := strings.ToLower(regexp.MustCompile(`\B[A-Z]`).ReplaceAllString(field.Name, "_$0"))
		_, err := load(fmt.Sprintf("[[emitter]]\n%s = {}", key))
		AssertErrorContains(t, err, key+" is a table, expected")
		if !strings.Contains(manual, "`"+key+"`") {
			t.Errorf("docs/effect-files.md lacks the key %s", key)
		}
	}
}

func FuzzLoad(f *testing.F) {
	for _, path := range append(Must(filepath.Glob("presets/*.toml"))(f), "testdata/version1.toml") {
		f.Add(string(Must(os.ReadFile(path))(f)))
	}
	f.Add("[[emitter]]\nkind = 'fire'\n[[emitter]]\nkind = 'water'\nphase = 'liquid'\n" +
		"[[reaction]]\nbetween = ['fire', 'water']\nbecome = ['', 'fire']")
	f.Add("emitter = [{a.b = 1}, [], {}]\n[x.y]\n[[Emitter.z]]")
	f.Fuzz(func(t *testing.T, text string) {
		effect, err := load(text)
		if err == nil {
			RequireNoError(t, effect.Check())
		} else {
			AssertErrorContains(t, err, "fx/a.toml")
		}
	})
}
