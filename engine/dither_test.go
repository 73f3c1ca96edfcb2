package engine_test

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/grade"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/engine/terrain"
	"github.com/brume-engine/brume/engine/water"
	"github.com/brume-engine/brume/gpu"
	. "github.com/brume-engine/brume/internal/enginetest"
)

const gradientWidth, gradientHeight = 256, 64

// drawDimLight lights the view with a gradient that falls by a few 8-bit values from left to right.
func drawDimLight(f *engine.Frame) {
	lamp := light.Lamp(engine.V(-4000, 0), 5200)
	lamp.Color = engine.White
	lamp.Intensity = 1
	lamp.Draw(f)
}

// measureLargestStep returns the largest difference between the mean 8-bit red values of adjacent columns, and the
// difference between the first column and the last.
func measureLargestStep(capture FrameCapture) (step, span float64) {
	var means [gradientWidth]float64
	for x := range means {
		for y := range gradientHeight {
			means[x] += float64(capture.NRGBAAt(x, y).R) / gradientHeight
		}
		step = max(step, math.Abs(means[x]-means[max(x-1, 0)]))
	}
	return step, means[0] - means[gradientWidth-1]
}

func TestDitherHidesBandingInDimLighting(t *testing.T) {
	device := OpenDevice(t, nil)
	identity := Must(grade.Make(2, func(c grade.RGB) grade.RGB { return c }))(t)
	darken := Must(grade.Make(2, func(c grade.RGB) grade.RGB { return grade.RGB{c[0] / 2, c[1], c[2]} }))(t)
	floor := engine.Rect{Size: engine.V(300, 100), Color: engine.RGB(0x808080)}
	for _, format := range []gpu.Format{gpu.RGBA8SRGB, gpu.BGRA8} {
		target := Must(device.NewImage(gpu.ImageSpec{Width: gradientWidth, Height: gradientHeight, Format: format}))(t)
		e := NewEngine(t, engine.Options{Device: device, Target: target})
		gray := newPatchImage(t, e, 300, 1, 0x808080)
		tiles := Must(e.NewTileLayer(engine.TileSheet{Image: gray, TileSize: image.Pt(300, 300)}, 1, 1))(t)
		tiles.Position = engine.V(-150, -150)
		tiles.Set(0, 0, 1)
		lake := water.NewLake(e, solid.Circle{Radius: 2000})
		lake.Deep = floor.Color
		lake.CausticColor = engine.Color{}
		lake.Glint = 0
		for name, draws := range map[string][]func(*engine.Frame){
			"shape":        {floor.Draw},
			"sprite":       {gray.Sprite().At(engine.Vec{}).Draw},
			"tiles":        {tiles.Draw},
			"terrain":      {terrain.Ground{Base: floor.Color, GrassSize: 1, DecalSpacing: 1}.Draw},
			"lake":         {lake.Draw},
			"identity LUT": {floor.Draw, identity.Draw},
			"dark LUT":     {floor.Draw, darken.Draw},
		} {
			drawAll := func(f *engine.Frame) {
				drawDimLight(f)
				for _, draw := range draws {
					draw(f)
				}
			}
			capture := RenderFrame(t, e, 0, drawAll)
			if step, span := measureLargestStep(capture); step > 0.25 || span < 2 || span > 12 {
				t.Errorf("%s on %v: got a step of %.2f in a span of %.1f, expected at most 0.25 in 2 to 12",
					name, format, step, span)
			}
			if !bytes.Equal(RenderFrame(t, e, 0, drawAll).Pix, capture.Pix) {
				t.Errorf("%s on %v: got different bytes in a second frame, expected identical ones", name, format)
			}
		}
	}
}

func TestDitherKeepsUnlitSpritesAndBlackExact(t *testing.T) {
	texture := image.NewNRGBA(image.Rect(0, 0, gradientWidth, 16))
	for i := range gradientWidth * 16 {
		texture.SetNRGBA(i%gradientWidth, i/gradientWidth, color.NRGBA{uint8(i), uint8(255 - i), uint8(i * 7), 0xff})
	}
	e := NewEngine(t, engine.Options{Width: gradientWidth, Height: gradientHeight})
	sprite := Must(e.NewImage(texture))(t).Sprite()
	identity := Must(grade.FromImage(grade.Neutral(nil), grade.Unknown))(t)
	for _, drawGrade := range []func(*engine.Frame){func(*engine.Frame) {}, identity.Draw} {
		capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
			f.Background = engine.RGB(0x123456)
			drawDimLight(f)
			engine.Rect{Center: engine.V(0, 8), Size: engine.V(300, 16), Color: engine.Black}.Draw(f)
			emissive := sprite.At(engine.V(0, -24))
			emissive.Emissive = true
			emissive.Draw(f)
			f.Layer.Unlit = true
			sprite.At(engine.V(0, -8)).Draw(f)
			drawGrade(f)
		})
		for i := range gradientWidth * 16 {
			x, y := i%gradientWidth, i/gradientWidth
			texel := texture.NRGBAAt(x, y)
			for row, expected := range []color.NRGBA{texel, texel, toNRGBA(black), toNRGBA(0x123456)} {
				if actual := capture.NRGBAAt(x, y+16*row); actual != expected {
					t.Fatalf("pixel (%d, %d): got %v, expected %v", x, y+16*row, actual, expected)
				}
			}
		}
	}
}

func TestDitherIsOffForLinearOutput(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 16, Height: 16, Linear: true})
	capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
		light.Ambient{Color: engine.RGB(0x404040)}.Draw(f)
		engine.Rect{Size: engine.V(32, 32), Color: engine.White}.Draw(f)
	})
	for _, actual := range capture.Linear {
		if actual != capture.Linear[0] {
			t.Fatalf("got %v, expected the uniform color %v", actual, capture.Linear[0])
		}
	}
}
