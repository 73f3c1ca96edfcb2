package designer_test

import (
	"image"
	"image/color"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/designer"
	"github.com/brume-engine/brume/engine/particles"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestLowAlphaAccumulatesInSRGB(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	texture := encodeEmbedded(encodeUniformPNG(t, color.NRGBA{255, 255, 255, 13}))
	for count, expected := range map[int]int{1: 13, 10: 130, 30: 255} {
		emitter := loadEmitter(t, "a.plist", keys{"maxParticles": count, "textureImageData": texture})
		AssertNear(t, "the level", int(renderAfterOneSecond(t, e, emitter).NRGBAAt(64, 64).R), expected, 0)
	}
}

// framebuffer is an oracle: an opaque 8-bit framebuffer under glBlendFunc, with bilinear textures and no mipmaps.
type framebuffer struct {
	*image.NRGBA
	sourceFactor, destinationFactor int
}

// sampleTexture returns premultiplied sRGB values.
func sampleTexture(texture image.Image, uv engine.Vec) (sum [4]float64) {
	size := texture.Bounds().Size()
	x, y := float64(uv[0])*float64(size.X)-0.5, float64(uv[1])*float64(size.Y)-0.5
	for corner := range 4 {
		column, row := math.Floor(x)+float64(corner%2), math.Floor(y)+float64(corner/2)
		r, g, b, a := texture.At(min(max(int(column), 0), size.X-1), min(max(int(row), 0), size.Y-1)).RGBA()
		for channel, value := range [4]uint32{r, g, b, a} {
			sum[channel] += (1 - math.Abs(x-column)) * (1 - math.Abs(y-row)) * float64(value) / 0xffff
		}
	}
	return sum
}

func (f framebuffer) drawQuad(texture image.Image, center engine.Vec, size float32, tint engine.Color) {
	const one, srcAlpha, oneMinusSrcAlpha = 1, 770, 771
	sourceScale := 1.0
	isSourceOver := f.destinationFactor == oneMinusSrcAlpha
	if f.sourceFactor == srcAlpha || f.sourceFactor == one && isSourceOver {
		sourceScale = float64(tint.A)
	}
	for i := 0; i < len(f.Pix); i += 4 {
		pixel := engine.V(float32(i%f.Stride/4)+0.5, float32(i/f.Stride)+0.5)
		uv := pixel.Sub(center).Mul(1 / size).Add(engine.V(0.5, 0.5))
		if min(uv[0], uv[1]) < 0 || max(uv[0], uv[1]) > 1 {
			continue
		}
		texel := sampleTexture(texture, uv)
		destinationScale := 1.0
		if isSourceOver {
			destinationScale -= texel[3] * float64(tint.A)
		}
		for channel, value := range [3]float32{tint.R, tint.G, tint.B} {
			level := 255*texel[channel]*float64(value)*sourceScale + float64(f.Pix[i+channel])*destinationScale
			f.Pix[i+channel] = uint8(min(math.Round(level), 255))
		}
	}
}

func readBlendFactor(t *testing.T, text []byte, key string) int {
	t.Helper()
	return Must(strconv.Atoi(string(regexp.MustCompile(key + `\D+(\d+)`).FindSubmatch(text)[1])))(t)
}

// Each sample's texture, colors, sizes and blend factors are drawn at seeded positions and four ages.
func TestSamplesMatchSRGBFramebuffer(t *testing.T) {
	const side, ageCount, particlesPerAge = 128, 4, 6
	samples := os.DirFS(FindSampleDirectory(t, "particles"))
	e := NewEngine(t, engine.Options{Width: side, Height: side})
	for _, name := range slices.Concat(Must(fs.Glob(samples, "*.pex"))(t), Must(fs.Glob(samples, "*.plist"))(t)) {
		imported := Must(designer.Load(samples, name))(t).Emitters[0]
		text := Must(fs.ReadFile(samples, name))(t)
		emitter := particles.Plain()
		emitter.Texture = imported.Texture
		emitter.Color = imported.Color
		// An even size at integer positions has no partly covered pixels, which only Brume antialiases.
		emitter.Size = particles.Exactly(2 * float32(min(max(int(getMidpoint(imported.Size)/2), 8), 32)))
		emitter.Blend = imported.Blend
		emitter.BlendSpace = imported.BlendSpace
		emitter.Premultiplied = imported.Premultiplied
		system := particles.New(e, particles.Effect{Emitters: []particles.Emitter{emitter}})
		random := rand.New(rand.NewPCG(1, 2))
		var positions []engine.Vec
		for range ageCount {
			for range particlesPerAge {
				positions = append(positions, engine.V(float32(random.IntN(80)-40), float32(random.IntN(80)-40)))
				system.Insert(particles.Particle{Position: positions[len(positions)-1]})
			}
			RunFrames(t, e, 1, 0)
			RunFrames(t, e, 1, 0.2)
		}
		for _, background := range []color.NRGBA{{A: 255}, {60, 110, 170, 255}} {
			expected := framebuffer{
				image.NewNRGBA(image.Rect(0, 0, side, side)),
				readBlendFactor(t, text, "blendFuncSource"), readBlendFactor(t, text, "blendFuncDestination"),
			}
			for i := range side * side {
				expected.SetNRGBA(i%side, i/side, background)
			}
			for i, position := range positions {
				tint := emitter.Color.At(0.2 * float32(ageCount-i/particlesPerAge))
				center := position.Add(engine.V(side/2, side/2))
				expected.drawQuad(emitter.Texture.(image.Image), center, emitter.Size[0], tint)
			}
			actual := RenderFrame(t, e, 0, func(f *engine.Frame) {
				f.Background = engine.RGB(uint32(background.R)<<16 | uint32(background.G)<<8 | uint32(background.B))
				system.Draw(f)
			})
			psnr := measurePSNR(actual.NRGBA, expected.NRGBA, background)
			minPSNR := 35.0
			if float32(emitter.Texture.Bounds().Dx()) > 2*emitter.Size[0] {
				minPSNR = 28 // the oracle aliases
			}
			if !(psnr >= minPSNR) {
				t.Errorf("%s over %v: got a PSNR of %.1f dB, expected at least %v", name, background, psnr, minPSNR)
			}
		}
		system.Close()
	}
}

// measurePSNR counts the pixels at which either image differs from the background.
func measurePSNR(a, b *image.NRGBA, background color.NRGBA) float64 {
	var squaredError, sampleCount float64
	for i := range a.Pix {
		x, y := i%a.Stride/4, i/a.Stride
		if i%4 < 3 && (a.NRGBAAt(x, y) != background || b.NRGBAAt(x, y) != background) {
			squaredError += math.Pow(float64(a.Pix[i])-float64(b.Pix[i]), 2)
			sampleCount++
		}
	}
	return 10 * math.Log10(255*255*sampleCount/squaredError)
}
