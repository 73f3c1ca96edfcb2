package engine_test

import (
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/brume-engine/brume/engine"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// newPixelBatch returns a batch of count red pixels.
func newPixelBatch(t *testing.T, e *engine.Engine, count int) *engine.SpriteBatch {
	t.Helper()
	batch := Must(e.NewSpriteBatch(NewSolidSprite(t, e, 1, 1, color.White)))(t)
	batch.Append(newPixelInstances(count, red)...)
	return batch
}

func TestSpriteBatchUploadsOnlyChangedPages(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	batch, greens := newPixelBatch(t, e, 5000), newPixelInstances(128*128, green)
	for _, step := range []struct {
		name                      string
		change                    func()
		uploadedCount, greenCount int
	}{
		{"first draw", func() {}, 5000, 0},
		{"no change", func() {}, 0, 0},
		{"empty change", func() { batch.Set(9) }, 0, 0},
		{"new sprite", func() { batch.Sprite.Scale = engine.V(0.5, 0.5) }, 0, 0},
		{"distant changes", func() {
			batch.Set(3, greens[3])
			batch.Set(4000, greens[4000:4002]...)
		}, 2 * 256, 3},
		{"truncation", func() {
			batch.Set(4999, greens[4999])
			batch.Truncate(1000)
		}, 1000 - 3*256, 1},
		{"appending", func() { batch.Append(greens[1000:1100]...) }, 1100 - 3*256, 101},
		{"growth", func() { batch.Append(greens[1100:]...) }, len(greens), len(greens) - 999},
	} {
		step.change()
		capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
			batch.Draw(f)
			work, expected := e.CountInstanceWork(), engine.InstanceWork{Uploaded: step.uploadedCount}
			if work != expected {
				t.Errorf("%s: got %+v, expected %+v", step.name, work, expected)
			}
		})
		sum := capture.SumColor()
		AssertNear(t, step.name+": red pixels", sum[0], float64(batch.Len()-step.greenCount), 0.5)
		AssertNear(t, step.name+": green pixels", sum[1], float64(step.greenCount), 0.5)
	}
}

func TestSpriteBatchDrawsInstancesAsTheyWereAtTheCall(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	batch := newPixelBatch(t, e, 128)
	capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
		batch.Draw(f)
		batch.Set(0, newPixelInstances(128, green)...)
		batch.Sprite.Position[1] = 1
		batch.Draw(f)
	})
	assertPixel(t, capture, 5, 0, toNRGBA(red))
	assertPixel(t, capture, 5, 1, toNRGBA(green))

	capture = RenderFrame(t, e, 0, func(f *engine.Frame) {
		batch.Draw(f)
		batch.Close()
		newPatchImage(t, e, 1, 1, white) // a submission, which must not free the batch's buffer
	})
	assertPixel(t, capture, 5, 1, toNRGBA(green))
}

func TestSpriteBatchCullsPagesOutsideView(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	batch := Must(e.NewSpriteBatch(NewSolidSprite(t, e, 1, 1, color.White)))(t)
	for i := range 100 * 256 {
		batch.Append(engine.InstanceAt(engine.V(float32(i)+0.5, 0.5)))
	}
	// This instance's page is far from the view, but its quad reaches the bottom row.
	batch.Set(0, engine.SpriteInstance{Position: engine.V(0, 63.5), Scale: engine.V(1e5, 1), Tint: toNRGBA(green)})
	capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
		f.Camera.Center[0] = 50 * 256
		batch.Draw(f)
	})
	AssertNear(t, "the number of visible pages", e.CountVisiblePages(), 3, 0)
	AssertNear(t, "the number of drawn pixels", len(capture.FindLitPixels()), 2*128, 0)
}

func TestSpriteBatchRejectsInvalidCalls(t *testing.T) {
	device := OpenDevice(t, nil)
	e, other := NewEngine(t, engine.Options{Device: device}), NewEngine(t, engine.Options{Device: device})
	batch, closed, foreign := newPixelBatch(t, e, 100), newPixelBatch(t, e, 1), newPixelBatch(t, other, 1)
	closed.Close()
	valid, invalid := engine.InstanceAt(engine.Vec{}), engine.SpriteInstance{Angle: float32(math.NaN())}
	for expected, call := range map[string]func(*engine.Frame){
		"SpriteBatch.Set: index is 99":                 func(*engine.Frame) { batch.Set(99, valid, valid) },
		"SpriteBatch.Set: instance 1: Angle is NaN":    func(*engine.Frame) { batch.Set(0, valid, invalid) },
		"SpriteBatch.Append: instance 0: Angle is NaN": func(*engine.Frame) { batch.Append(invalid) },
		"SpriteBatch.Truncate: count is 101":           func(*engine.Frame) { batch.Truncate(101) },
		"SpriteBatch.Append: the batch is closed":      func(*engine.Frame) { closed.Append(valid) },
		"SpriteBatch.Draw: the batch is closed":        closed.Draw,
		"the batch belongs to another engine":          foreign.Draw,
		"SpriteBatch.Draw: region 0 is (0,0)-(2,2)": func(f *engine.Frame) {
			batch.Regions = []image.Rectangle{image.Rect(0, 0, 2, 2)}
			batch.Draw(f)
			batch.Regions = nil
		},
	} {
		f := e.Begin(0)
		call(f)
		AssertErrorContains(t, f.End(), expected)
		AssertNear(t, "the sum of red in the next frame", RenderFrame(t, e, 0, batch.Draw).SumColor()[0], 100, 0.01)
	}
	_, err := e.NewSpriteBatch(engine.Sprite{})
	AssertErrorContains(t, err, "Engine.NewSpriteBatch: the sprite's Image: the image is nil")
}
