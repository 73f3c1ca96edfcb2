package designer_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"maps"
	"strings"
	"testing"
	"testing/fstest"

	"howett.net/plist"

	"github.com/brume-engine/brume/engine/designer"
	"github.com/brume-engine/brume/engine/particles"
	. "github.com/brume-engine/brume/internal/enginetest"
)

type keys = map[string]any

// withDefaults returns the settings of one white particle with a lifetime of two seconds, overridden by changes.
func withDefaults(changes keys) keys {
	settings := keys{
		"maxParticles":         1,
		"particleLifespan":     2.0,
		"startParticleSize":    12,
		"finishParticleSize":   -1,
		"blendFuncDestination": 1,
	}
	for _, channel := range []string{"Red", "Green", "Blue", "Alpha"} {
		settings["startColor"+channel] = 1
		settings["finishColor"+channel] = 1
	}
	maps.Copy(settings, changes)
	return settings
}

// encodeSettings returns a file in the format that name implies. The reader accepts a plist's keys, such as gravityx,
// as element names in a .pex file.
func encodeSettings(t testing.TB, name string, settings keys) []byte {
	t.Helper()
	if name == "a.plist" {
		return Must(plist.MarshalIndent(settings, plist.XMLFormat, "\t"))(t)
	}
	text := "<particleEmitterConfig>\n"
	for key, value := range settings {
		text += fmt.Sprintf("<%s value=\"%v\"/>", key, value)
	}
	return []byte(text + "</particleEmitterConfig>")
}

func loadFile(name string, data []byte) (particles.Effect, error) {
	return designer.Load(fstest.MapFS{name: {Data: data}, "tall.png": {Data: encodeBlankPNG(2, 6)}}, name)
}

func loadEmitter(t *testing.T, name string, changes keys) particles.Emitter {
	t.Helper()
	return Must(loadFile(name, encodeSettings(t, name, withDefaults(changes))))(t).Emitters[0]
}

func encodeBlankPNG(width, height int) []byte {
	var b bytes.Buffer
	_ = png.Encode(&b, image.NewGray(image.Rect(0, 0, width, height))) // a Buffer never fails
	return b.Bytes()
}

// encodeEmbedded returns data as gzip in base64, the encoding of an embedded texture.
func encodeEmbedded(data []byte) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = w.Write(data)
	_ = w.Close()
	return base64.StdEncoding.EncodeToString(b.Bytes())
}

func TestLoadReadsEveryPlistFormat(t *testing.T) {
	settings := withDefaults(keys{
		"speed": float32(1.5), "gravityx": -3, "angle": "0", "rotationIsDir": false, "notes": []int{1},
	})
	for _, format := range []int{plist.XMLFormat, plist.BinaryFormat, plist.OpenStepFormat} {
		if format != plist.OpenStepFormat {
			settings["textureImageData"] = encodeBlankPNG(3, 3)
		} else {
			settings["textureImageData"] = encodeEmbedded(encodeBlankPNG(3, 3))
		}
		emitter := Must(loadFile("a.PLIST", Must(plist.Marshal(settings, format))(t)))(t).Emitters[0]
		if emitter.Speed != particles.Exactly(1.5) || emitter.Gravity[0] != -3 || emitter.Texture.Bounds().Dx() != 3 {
			t.Errorf("%s: got %+v, expected the file's speed, gravity and texture", plist.FormatNames[format], emitter)
		}
	}
}

func TestTextureIsStretchedSquareOnlyForPlist(t *testing.T) {
	for name, expected := range map[string]struct {
		textureSize image.Point
		size        float32
	}{"a.pex": {image.Pt(2, 6), 36}, "a.plist": {image.Pt(6, 6), 12}} {
		emitter := loadEmitter(t, name, keys{"textureFileName": `C:\art\tall.png`})
		hasExpectedSize := emitter.Size == particles.Exactly(expected.size) && emitter.EndSize == nil
		if !hasExpectedSize || emitter.Texture.Bounds().Size() != expected.textureSize {
			t.Errorf("%s: got %+v, expected %+v and no end size", name, emitter, expected)
		}
	}
}

func TestRateExcludesInvisibleParticles(t *testing.T) {
	for _, c := range []struct {
		changes keys
		rate    float64
		life    particles.Range
	}{
		{keys{"particleLifespan": 1, "particleLifespanVariance": 2}, 75, particles.Range{0, 3}},
		{keys{"particleLifespan": 0, "particleLifespanVariance": -1}, 3000, particles.Range{0, 1}},
		{keys{"startParticleSizeVariance": 24}, 37.5, particles.Exactly(2)},
		{keys{"emissionRate": 7}, 7, particles.Exactly(2)},
	} {
		c.changes["maxParticles"] = 100
		emitter := loadEmitter(t, "a.plist", c.changes)
		if emitter.Rate != c.rate || emitter.Life != c.life {
			t.Errorf("%v: got rate %v and life %v, expected %v and %v",
				c.changes, emitter.Rate, emitter.Life, c.rate, c.life)
		}
	}
}

func TestLoadErrorNamesInvalidSetting(t *testing.T) {
	oversizedData := encodeEmbedded(make([]byte, 32<<20+1))
	for expected, changes := range map[string]keys{
		`speed is "1,5", expected a number`:              {"speed": "1,5"},
		"angle is NaN":                                   {"angle": "nan"},
		"maxParticles is 1e+12, expected 1":              {"maxParticles": 1e12},
		"maxParticles is missing":                        {"maxParticles": ""},
		"emitterType is 2, expected 0 to 1":              {"emitterType": 2},
		"emitterType is 0.5, expected an integer":        {"emitterType": 0.5},
		"particleLifespan is 0, and with its variance":   {"particleLifespan": 0},
		"blendFuncSource is 774 (DST_COLOR)":             {"blendFuncSource": 774},
		"blendFuncDestination is 773 (ONE_MINUS_DST":     {"blendFuncDestination": 773},
		"isAnimated is set":                              {"isAnimated": true},
		`rotationIsDir is "maybe", expected true`:        {"rotationIsDir": "maybe"},
		"is given twice":                                 {"speed": 1, "Speed": 2},
		`textureFileName "gone.png" can't be read`:       {"textureFileName": "gone.png"},
		"lies outside":                                   {"textureFileName": "../secret.png"},
		"textureImageData can't be read: illegal base64": {"textureImageData": "!"},
		"it is not a PNG, a TIFF or a JPEG":              {"textureImageData": encodeEmbedded([]byte("text"))},
		"it is 4097×1 pixels":                            {"textureImageData": encodeEmbedded(encodeBlankPNG(4097, 1))},
		"over the limit of 32 MiB":                       {"textureImageData": oversizedData},
	} {
		for _, name := range []string{"a.pex", "a.plist"} {
			_, err := loadFile(name, encodeSettings(t, name, withDefaults(changes)))
			AssertErrorContains(t, err, name+":", expected)
		}
	}
}

func TestLoadRejectsOtherFormats(t *testing.T) {
	for _, c := range []struct{ name, text, expected string }{
		{"a.pex", "", "a.pex: maxParticles is missing"},
		{"a.pex", "\n<map/>", "a.pex: line 2 has <map>"},
		{"a.pex", "<particleEmitterConfig>\n<maxParticles value='1'/>", "line 2: unexpected EOF"},
		{
			"a.pex",
			"<particleEmitterConfig><maxParticles value='1'/><particleLifeSpan value='1'/>\n\n" +
				"<gravity x='up'/></particleEmitterConfig>",
			`a.pex:3: gravity x is "up"`,
		},
		{"a.plist", "<plist><dict><key>frames</key><dict/></dict></plist>", "not a particle effect"},
		{"a.plist", "<plist><dict><key>maxParticles</key><real>many</real></dict></plist>", `maxParticles is "many"`},
		{"a.plist", "<plist><array/></plist>", "not a property list of settings"},
		{"a.plist", "bplist00" + strings.Repeat("\x00", 40), "malformed property list"},
		{"a.plist", strings.Repeat("(", 1e6), "over 4096 entries"},
	} {
		_, err := loadFile(c.name, []byte(c.text))
		AssertErrorContains(t, err, c.expected)
	}
}

// FuzzLoad checks that nothing panics, and that every file that converts also loads.
func FuzzLoad(f *testing.F) {
	for _, changes := range []keys{
		{
			"textureImageData": base64.StdEncoding.EncodeToString(encodeBlankPNG(2, 1)),
			"angleVariance":    200, "radialAccelVariance": 1e8, "duration": 0,
		},
		{"spawnTime": 0.5, "fadeInTime": 2, "fadeOutTime": 1e-9, "blendFuncSource": 771},
		{"rotationIsDir": 1, "speed": 1}, {"emitAngleAlignedRotation": 1},
		{"emitterType": 1, "maxRadius": 1e-9, "minRadius": -1, "rotatePerSecond": 50000, "rotationEnd": 1},
	} {
		f.Add(encodeSettings(f, "a.pex", withDefaults(changes)), false)
		f.Add(encodeSettings(f, "a.plist", withDefaults(changes)), true)
		f.Add(Must(plist.Marshal(withDefaults(changes), plist.BinaryFormat))(f), true)
	}
	f.Fuzz(func(t *testing.T, data []byte, isPlist bool) {
		name := map[bool]string{false: "a.pex", true: "a.plist"}[isPlist]
		fsys := fstest.MapFS{name: {Data: data}}
		if _, err := designer.Convert(fsys, name, "t.png"); err != nil {
			AssertErrorContains(t, err, name)
			return
		}
		RequireNoError(t, Must(designer.Load(fsys, name))(t).Check())
	})
}
