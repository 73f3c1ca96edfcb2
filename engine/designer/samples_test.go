package designer_test

import (
	"image"
	"io/fs"
	"math"
	"os"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/designer"
	"github.com/brume-engine/brume/engine/particles"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func getMidpoint(r particles.Range) float32 { return (r[0] + r[1]) / 2 }

func TestSamplesLoadWithExpectedSettingsAndRender(t *testing.T) {
	const add, alpha = particles.Add, particles.Alpha
	samples := os.DirFS(FindSampleDirectory(t, "particles"))
	e := NewEngine(t, engine.Options{Width: 400, Height: 400})
	for name, expected := range map[string]struct {
		pool, textureSize int
		life              float64 // the file's particleLifespan, from which the rate is derived
		duration          float64
		radius, size      float32 // a size of 0 is not checked
		blend             particles.Blend
		premultiplied     bool
	}{
		"Flower.plist":                 {250, 32, 4, 0, 0, 30, add, false},
		"Galaxy.plist":                 {934, 32, 4, 0, 0, 37, add, false},
		"SpookyPeas.plist":             {1000, 37, 2, 0, 192.63, 0, alpha, false},
		"TestPremultipliedAlpha.plist": {90, 22, 1.5132, 0, 0, 0, alpha, false},
		"ex.plist":                     {343, 64, 0.65256, 0.5, 0, 0, add, true},
		"fire.plist":                   {500, 64, 0.7237, 0, 0, 0, add, false},
		"hyperflash.plist":             {10, 256, 0.1887, 0.2, 3, 204, add, true},
		"heart.pex":                    {1223, 256, 1.5132, 0, 180, 0, alpha, false},
		"fire.pex":                     {500, 32, 2, 0, 0, 70, add, false},
		"sun.pex":                      {600, 64, 1, 0, 0, 60, alpha, true},
		"Shooting Fireball.pex":        {1000, 64, 0.5921, 0, 142.11, 0, add, false},
		"Touch Up.pex":                 {495, 64, 0, 0.05, 0, 0, add, false},
	} {
		t.Run(name, func(t *testing.T) {
			effect := Must(designer.Load(samples, name))(t)
			emitter := effect.Emitters[0]
			if emitter.Pool != expected.pool || emitter.Duration != expected.duration ||
				emitter.Texture.Bounds().Size() != image.Pt(expected.textureSize, expected.textureSize) ||
				emitter.Blend != expected.blend || emitter.Premultiplied != expected.premultiplied {
				t.Errorf("got %+v, expected %+v", emitter, expected)
			}
			AssertNear(t, "the radius", getMidpoint(emitter.OrbitRadius), expected.radius, 0.01)
			if expected.size > 0 {
				AssertNear(t, "the size", getMidpoint(emitter.Size), expected.size, 0.01)
			}
			if emitter.Life[0] > 0 {
				AssertNear(t, "the life", float64(getMidpoint(emitter.Life)), expected.life, 1e-4)
				AssertNear(t, "rate × life", emitter.Rate*expected.life, float64(expected.pool), 0.1)
			}
			s := particles.New(e, effect)
			defer s.Close()
			RunFrames(t, e, 10, FrameSeconds)
			sum := RenderFrame(t, e, 0, s.Draw).SumColor()
			if !(sum[0]+sum[1]+sum[2] > 1) || math.IsInf(sum[0], 0) {
				t.Errorf("got the color sum %v, expected a finite total above 1", sum)
			}
		})
	}
}

func TestConvertIgnoresEncodingSpacingAndLetterCase(t *testing.T) {
	samples := os.DirFS(FindSampleDirectory(t, "particles"))
	for _, name := range []string{"Flower.plist", "Touch Up.pex"} {
		expected := Must(designer.Convert(samples, name, "t.png"))(t)
		text := string(Must(fs.ReadFile(samples, name))(t))
		variants := EncodingVariants(text)
		variants["spaces"] = strings.NewReplacer(
			"<real>", "<real> ", `value="`, `value = " `, "H4sI", "\n\tH4\n\tsI",
		).Replace(text)
		variants["letter case"] = strings.NewReplacer(
			"Variance", "VARIANCE", "particleEmitterConfig", "ParticleEmitterConfig", "value=", "Value=",
		).Replace(text)
		characters := strings.Split(strings.Replace(text, "UTF-8", "UTF-16", 1), "")
		variants["UTF-16"] = "\xff\xfe" + strings.Join(characters, "\x00") + "\x00"
		for variant, variantText := range variants {
			actual, err := designer.Convert(fstest.MapFS{name: {Data: []byte(variantText)}}, name, "t.png")
			if err != nil || !reflect.DeepEqual(actual, expected) {
				t.Errorf("%s with %s: got error %v and\n%s\nexpected\n%s",
					name, variant, err, actual.Text, expected.Text)
			}
		}
	}
}
