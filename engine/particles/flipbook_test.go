package particles_test

import (
	"fmt"
	"image"
	"image/color"
	"slices"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestFlipbookPlaysOverLifetimeOrLoops(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	frameColors := []color.NRGBA{{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 255, 255}}
	sheet := image.NewNRGBA(image.Rect(0, 0, 16, 8))
	for i := range 16 * 8 {
		sheet.SetNRGBA(i%16, i/16, frameColors[i%16/8+i/64*2])
	}
	system := startEmitter(t, e, func(em *emitter) {
		em.Burst = 1
		em.Life = exactly(3)
		em.Size = exactly(40)
		em.Texture = sheet
		em.Columns = 2
		em.Rows = 2
		em.Frames = 3
	})
	for frame := range 3 {
		total := RenderFrame(t, e, min(0.5+float64(frame), 1), system.Draw).SumColor()
		for channel := range total {
			expected := 0.0
			if channel == frame {
				expected = 40 * 20
			}
			AssertNear(t, fmt.Sprintf("frame %d: the sum of channel %d", frame, channel), total[channel], expected, 2)
		}
	}
	looped := startEmitter(t, e, func(em *emitter) {
		em.Burst = 1
		em.Life = particles.InfiniteLifetime()
		em.Size = exactly(40)
		em.Texture = sheet
		em.Columns = 2
		em.Rows = 2
		em.FrameRate = 10
	})
	var red float64
	for range 8 {
		red += RenderFrame(t, e, 0.1, looped.Draw).SumColor()[0]
	}
	AssertNear(t, "the red sum over two loops", red, 4*40*20, 8)
}

// newFlipbookTexture returns a texture of 3×3 frames. The center frame is a green checkerboard, and every texel that
// overlaps another frame is red.
func newFlipbookTexture(size image.Point) *image.NRGBA {
	sheet := image.NewNRGBA(image.Rectangle{Max: size})
	middle := image.Rectangle{size.Add(image.Pt(2, 2)).Div(3), size.Mul(2).Div(3)}
	for i := range size.X * size.Y {
		texel := image.Pt(i%size.X, i/size.X)
		fill := color.NRGBA{R: 255, A: 255}
		if texel.In(middle) {
			fill = color.NRGBA{G: uint8((texel.X + texel.Y) % 2 * 255), A: 255}
		}
		sheet.SetNRGBA(texel.X, texel.Y, fill)
	}
	return sheet
}

func TestFlipbookMinifiesWithoutBleeding(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 96, Height: 96, Linear: true})
	for _, sheetSize := range []image.Point{{150, 150}, {192, 192}, {153, 111}, {192, 24}, {18, 201}, {200, 100}} {
		sheet := newFlipbookTexture(sheetSize)
		for i, texture := range []particles.Texture{sheet, Must(e.NewImage(sheet))(t)} {
			const size = 80
			space := particles.LinearRGB
			expectedMean := 0.5
			if i == 1 {
				space = particles.SRGB
				expectedMean = 0.214 // sRGB 0.5
			}
			system := startEmitter(t, e, func(em *emitter) {
				em.Burst = 1
				em.Size = exactly(size)
				em.Texture = texture
				em.Columns = 3
				em.Rows = 3
				em.BlendSpace = space
			})
			system.Teleport(engine.V(0.3, 0.3))
			RunFrames(t, e, 1, 0.5)
			aspect := float64(min(sheetSize.X, sheetSize.Y)) / float64(max(sheetSize.X, sheetSize.Y))
			for _, pixels := range []float64{80, 40, 16, 9, 3, 0.9} {
				capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
					f.Camera.Zoom = float32(pixels / size)
					system.Draw(f)
				})
				label := fmt.Sprintf("of a %v sheet in blend space %d at %v pixels", sheetSize, space, pixels)
				AssertNear(t, "the red "+label, capture.SumColor()[0], 0, 1e-3)
				if pixels <= 16 && pixels*aspect >= 2 {
					centerGreen := float64(capture.LinearAt(48, 48)[1])
					AssertNear(t, "the green at the center "+label, centerGreen, expectedMean, 0.02)
				}
				if pixels < 1 && space == particles.LinearRGB {
					meanGreen := capture.SumColor()[1] / (pixels * pixels * aspect)
					AssertNear(t, "the mean green "+label, meanGreen, expectedMean, 0.02)
				}
			}
			system.Close()
		}
	}
}

func TestFlipbookRebuildsLevelsOnlyForRenderTarget(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	target := Must(e.NewTarget(30, 10))(t)
	for _, texture := range []particles.Texture{newFlipbookTexture(image.Pt(30, 10)), target} {
		system := startEmitter(t, e, func(em *emitter) {
			em.Burst = 1
			em.Size = exactly(4)
			em.Texture = texture
			em.Columns = 3
		})
		RenderFrame(t, e, 0, system.Draw)
		target.WritePixels(slices.Repeat([]byte{0, 0, 255, 255}, 30*10))
		blue := RenderFrame(t, e, 0, system.Draw).SumColor()[2]
		RequireNoError(t, e.Wait())
		isTarget := texture == particles.Texture(target)
		if rebuilt := HasPass(e, "particles.frame_mips"); rebuilt != isTarget || (blue > 15) != isTarget {
			t.Errorf("%T: got rebuilt = %t and a blue sum of %v, expected a rebuild and blue only for a render target",
				texture, rebuilt, blue)
		}
		system.Close()
		target.WritePixels(make([]byte, 4*30*10))
	}
}
