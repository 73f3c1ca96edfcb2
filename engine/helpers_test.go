package engine_test

import (
	"image"
	"image/color"
	"image/draw"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// Color codes, as 0xRRGGBB.
const black, red, green, blue, white = 0x000000, 0xff0000, 0x00ff00, 0x0000ff, 0xffffff

func toNRGBA(code uint32) color.NRGBA {
	return color.NRGBA{uint8(code >> 16), uint8(code >> 8), uint8(code), 0xff}
}

// newPatchImage returns a grid of uniform squares with sides of patchSize pixels. codes is in row-major order.
func newPatchImage(t *testing.T, e *engine.Engine, patchSize, columnCount int, codes ...uint32) *engine.Image {
	t.Helper()
	patches := image.NewNRGBA(image.Rect(0, 0, patchSize*columnCount, patchSize*len(codes)/columnCount))
	for i, code := range codes {
		patch := image.Rect(0, 0, patchSize, patchSize).Add(image.Pt(i%columnCount, i/columnCount).Mul(patchSize))
		draw.Draw(patches, patch, image.NewUniform(toNRGBA(code)), image.Point{}, draw.Src)
	}
	return Must(e.NewImage(patches))(t)
}

// newSquareParticle returns a system with one immortal square particle at the origin. texture may be nil.
func newSquareParticle(
	e *engine.Engine, size float32, c engine.Color, blend particles.Blend, texture particles.Texture,
) *particles.System {
	emitter := particles.Plain()
	emitter.Burst = 1
	emitter.Life = particles.InfiniteLifetime()
	emitter.Size = particles.Exactly(size)
	emitter.Color = engine.Evenly(c)
	emitter.Blend = blend
	emitter.Texture = texture
	return particles.New(e, particles.Effect{Emitters: []particles.Emitter{emitter}})
}

func assertPixel(t *testing.T, capture FrameCapture, x, y int, expected color.NRGBA) {
	t.Helper()
	if actual := capture.NRGBAAt(x, y); actual != expected {
		t.Errorf("pixel (%d, %d): got %v, expected %v", x, y, actual, expected)
	}
}

// assertQuadrants checks one pixel in each quadrant around center, in row-major order.
func assertQuadrants(t *testing.T, capture FrameCapture, center image.Point, expectedCodes [4]uint32) {
	t.Helper()
	for i, code := range expectedCodes {
		assertPixel(t, capture, center.X-4+i%2*8, center.Y-4+i/2*8, toNRGBA(code))
	}
}
