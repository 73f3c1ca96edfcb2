package engine_test

import (
	"image"
	"math"
	"slices"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/gpu"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestSpriteTransformsAroundOrigin(t *testing.T) {
	e, center := NewEngine(t, engine.Options{}), image.Pt(64, 64)
	for name, c := range map[string]struct {
		modify   func(*engine.Sprite)
		center   image.Point
		expected [4]uint32
	}{
		"default": {func(*engine.Sprite) {}, center, [4]uint32{red, green, blue, white}},
		"flip x":  {func(s *engine.Sprite) { s.FlipX = true }, center, [4]uint32{green, red, white, blue}},
		"flip y":  {func(s *engine.Sprite) { s.FlipY = true }, center, [4]uint32{blue, white, red, green}},
		"rotated": {func(s *engine.Sprite) { s.Angle = math.Pi / 2 }, center, [4]uint32{blue, red, white, green}},
		"origin": {
			func(s *engine.Sprite) {
				s.Origin = engine.V(0, 1)
				s.Scale = engine.V(2, 3)
				s.Position = engine.V(5, 0)
			},
			image.Pt(85, 40), [4]uint32{red, green, blue, white},
		},
		"region": {
			func(s *engine.Sprite) {
				s.Region.Min.X = 8
				s.Scale[0] = 2
			},
			center, [4]uint32{green, green, white, white},
		},
		"tint": {
			func(s *engine.Sprite) { s.Color = engine.RGB(0x80ff00) },
			center, [4]uint32{0x800000, green, black, 0x80ff00},
		},
	} {
		t.Run(name, func(t *testing.T) {
			sprite := newPatchImage(t, e, 8, 2, red, green, blue, white).Sprite()
			c.modify(&sprite)
			assertQuadrants(t, RenderFrame(t, e, 0, sprite.Draw), c.center, c.expected)
		})
	}
}

func TestSpriteBlendModes(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	sprite := newPatchImage(t, e, 8, 1, red).Sprite()
	sprite.Color.A = 0.25
	renderOver := func(background engine.Color) FrameCapture {
		return RenderFrame(t, e, 0, func(f *engine.Frame) {
			f.Background = background
			sprite.Draw(f)
		})
	}
	for blend, expected := range map[engine.Blend][4]float32{
		engine.Alpha:    {1, 0.75, 0.75, 1},
		engine.Add:      {1.25, 1, 1, 1},
		engine.Multiply: {1, 0.75, 0.75, 1},
	} {
		sprite.Blend = blend
		if actual := renderOver(engine.White).LinearAt(64, 64); actual != expected {
			t.Errorf("blend mode %d: got %v, expected %v", blend, actual, expected)
		}
	}
	sprite.Blend = engine.Multiply
	assertPixel(t, renderOver(engine.Black), 64, 64, toNRGBA(black))
}

func TestSpritesAndTilesHaveNoBleedingOrSeams(t *testing.T) {
	e, expected := NewEngine(t, engine.Options{}), [4]float32{0, 1, 0, 1}
	for _, side := range []int{16, 7} {
		sheet := newPatchImage(t, e, side, 3, red, red, red, red, green, red, red, red, red)
		sprite := sheet.Sprite()
		sprite.Region = image.Rect(side, side, 2*side, 2*side)
		layer := Must(e.NewTileLayer(engine.TileSheet{Image: sheet, TileSize: image.Pt(side, side)}, 400, 400))(t)
		layer.Position = engine.V(-200, -200).Mul(float32(side))
		for i := range 400 * 400 {
			layer.Set(i%400, i/400, 5)
		}
		drawSpriteGrid := func(f *engine.Frame) {
			radius := int(f.Camera.Size().Len())/side/2 + 2 // in cells
			for i := range 4 * radius * radius {
				cell := engine.V(float32(i%(2*radius)-radius), float32(i/(2*radius)-radius))
				sprite.At(cell.Mul(float32(side))).Draw(f)
			}
		}
		for i, zoom := range []float32{0.11, 0.3, 0.77, 1, 1.013, 3.7} {
			sprite.Nearest, layer.Nearest = i == 4, i == 4
			for name, drawGrid := range map[string]func(*engine.Frame){"sprites": drawSpriteGrid, "tiles": layer.Draw} {
				pixels := RenderFrame(t, e, 0, func(f *engine.Frame) {
					f.Camera.Zoom = zoom
					f.Camera.Center = engine.V(0.5, 0.37).Mul(float32(i))
					f.Camera.Angle = float32(i%3) * 0.2
					drawGrid(f)
				}).Linear
				if index := slices.IndexFunc(pixels, func(p [4]float32) bool { return p != expected }); index >= 0 {
					t.Errorf("%s of side %d at zoom %v, pixel %d: got %v, expected %v",
						name, side, zoom, index, pixels[index], expected)
				}
			}
		}
	}
}

func TestSpriteIsMinifiedToMeanColor(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	stripes := image.NewGray(image.Rect(0, 0, 256, 256))
	for i := range stripes.Pix {
		stripes.Pix[i] = uint8(i / 2 % 2 * 255)
	}
	sprite := Must(e.NewImage(stripes))(t).Sprite()
	capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
		f.Camera.Zoom = 0.13
		sprite.Draw(f)
	})
	for x := 50; x < 78; x++ {
		AssertNear(t, "the red of a pixel", capture.LinearAt(x, 64)[0], 0.5, 0.01)
	}
}

func TestSpritesRenderWhenAtlasIsFull(t *testing.T) {
	e := NewEngine(t, engine.Options{Device: OpenDevice(t, func(l *gpu.Limits) { l.MaxImageSize = 512 })})
	var sprites []engine.Sprite
	for i := range 256 {
		side := []int{3, 40, 64, 300}[i%4]
		sprite := newPatchImage(t, e, side, 1, uint32(i<<16|0xff)).Sprite()
		sprite.Position = engine.V(float32(i%16*8-60), float32(i/16*8-60))
		sprite.Scale = engine.V(8, 8).Mul(1 / float32(side))
		sprite.Nearest = true
		sprites = append(sprites, sprite)
	}
	for frame := range 3 {
		capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
			for i := range sprites {
				sprites[i].Draw(f)
				if frame == 2 {
					sprites[i].Image.Close() // the earlier draw must still render
					newPatchImage(t, e, 1, 1, white).Close()
				}
			}
		})
		for i := range 256 {
			assertPixel(t, capture, i%16*8+4, i/16*8+4, toNRGBA(uint32(i<<16|0xff)))
		}
	}
}

func TestImageFilteringLeavesNoDarkFringe(t *testing.T) {
	texture := image.NewNRGBA(image.Rect(0, 0, 2, 2)) // its right half is transparent black
	texture.SetNRGBA(0, 0, toNRGBA(white))
	texture.SetNRGBA(0, 1, toNRGBA(white))
	e := NewEngine(t, engine.Options{})
	particle := newSquareParticle(e, 100, engine.White, particles.Alpha, texture)
	capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
		f.Background = engine.White
		particle.Draw(f)
	})
	for x := range 128 {
		AssertNear(t, "the red of white over white", int(capture.NRGBAAt(x, 64).R), 255, 1)
	}
}
