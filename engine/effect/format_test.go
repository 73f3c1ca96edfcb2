package effect

import (
	"image/color"
	"strings"
	"testing"
	"testing/fstest"

	. "github.com/brume-engine/brume/internal/enginetest"
)

const xmlDeclaration = "<?xml version=\"1.0\"?>\n<!-- exported -->\n"

var formatCases = []struct{ name, contents, expected string }{
	{"a.ldtk", `{"jsonVersion": "1.5.3", "levels": []}`, "it is an LDtk project"},
	{"a.json", `{"__header__": {}, "jsonVersion": "1.5.3"}`, "it is an LDtk project"},
	{"a.json", `{"ogmoVersion": "3.4.0", "layers": []}`, "it is an Ogmo Editor file"},
	{"a.json", `{"skeleton": {"spine": "4.1"}, "bones": []}`, "it is a Spine skeleton"},
	{"a.ATLAS", "", "it is a libGDX or Spine texture atlas"},
	{"a.atlas.txt", "\r\na.png\r\nsize: 16,8\r\n", "it is a libGDX or Spine texture atlas"},
	{"a.fnt", xmlDeclaration + "<font/>", "it is an AngelCode BMFont bitmap font"},
	{"a.txt", "\ufeffinfo face=\"bar\" size=8", "it is an AngelCode BMFont bitmap font"},
	{"a.xml", xmlDeclaration + `<TextureAtlas imagePath="a.png"/>`, "it is a Starling or Sparrow texture atlas"},
	{"a.plist", "<plist><dict><key>frames</key>\n<dict/></dict></plist>", "it is a cocos2d sprite atlas"},
	{"a.aseprite", "\x00\x01\x00\x00\xe0\xa5", "it is an Aseprite source file"},
	{"a.gif", "GIF89a\x10\x00", "it is a GIF image"},
	{"a.png", "BM\x36\x02\x00\x00\x00\x00\x00\x00", "it is a BMP image"},
	{"a.bin", "\x01\x00\x02", "it is a binary file of an unknown kind"},
	{"a.xml", "<level/>", "it is an XML document of an unknown kind"},

	{"a.dat", string(encodeUniformPNG(color.White)), "it is a PNG image, so its name must end in .png"},
	{"a.xml", xmlDeclaration + "<particleEmitterConfig/>", "a Particle Designer effect, so its name must end in .pex"},
	{"a.txt", `{"frames": []}`, "it is a JSON document, so its name must end in .json"},

	// A damaged file of a supported format keeps its loader's error.
	{"a.jpg", string(encodeUniformPNG(color.White))[:40], "not a readable PNG"},
	{"a.pex", "<particleEmitterConfig/>", "maxParticles is missing"},
	{"a.json", `{"frames": {"skeleton": 1}}`, "/frames/skeleton must be an object"},
	{"a.fx", "[[emitter]\n", "a.fx:1: not valid TOML"},
}

func TestLoadNamesUnsupportedFormat(t *testing.T) {
	for _, c := range formatCases {
		_, err := Load(fstest.MapFS{c.name: {Data: []byte(c.contents)}}, c.name)
		AssertErrorContains(t, err, c.name, c.expected)
	}
	Must(Load(fstest.MapFS{"a.world": {Data: []byte("[[emitter]]")}}, "a.world"))(t)
}

func FuzzFormatDetection(f *testing.F) {
	for _, c := range formatCases {
		f.Add([]byte(c.contents))
	}
	f.Fuzz(func(t *testing.T, contents []byte) {
		_, err := Load(fstest.MapFS{"a.dat": {Data: contents}}, "a.dat")
		if err != nil && !strings.HasPrefix(err.Error(), "a.dat") {
			t.Errorf("got %q, expected the file name first", err)
		}
	})
}
