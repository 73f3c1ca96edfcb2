package engine_test

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/bloom"
	"github.com/brume-engine/brume/engine/fog"
	"github.com/brume-engine/brume/engine/grade"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/engine/water"
	"github.com/brume-engine/brume/gpu"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// renderAtScale renders one frame, with no time step, whose main view has renderScale.
func renderAtScale(t *testing.T, e *engine.Engine, renderScale float32, draws ...func(*engine.Frame)) FrameCapture {
	t.Helper()
	return RenderFrame(t, e, 0, func(f *engine.Frame) {
		f.Camera.RenderScale = renderScale
		for _, draw := range draws {
			draw(f)
		}
	})
}

// computeBlockError returns the root mean square difference of the linear means of 16×16 blocks, relative to the
// root mean square of expected. A softer image has the same means.
func computeBlockError(actual, expected FrameCapture) float64 {
	const blockSide = 16
	width := expected.Rect.Dx()
	sums := map[[3]int][2]float64{}
	for i := range expected.Linear {
		for channel := range 3 {
			block := [3]int{i % width / blockSide, i / width / blockSide, channel}
			sum := sums[block]
			sums[block] = [2]float64{
				sum[0] + float64(actual.Linear[i][channel]), sum[1] + float64(expected.Linear[i][channel]),
			}
		}
	}
	var squaredError, squaredValue float64
	for _, sum := range sums {
		squaredError += (sum[0] - sum[1]) * (sum[0] - sum[1])
		squaredValue += sum[1] * sum[1]
	}
	return math.Sqrt(squaredError / squaredValue)
}

func TestRenderScaleKeepsCoordinates(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 201, Height: 103, Linear: true})
	marker := engine.Circle{Center: engine.V(1e4+35, -14), Radius: 8, Color: engine.White}
	for _, renderScale := range []float32{0.99, 0.75, 0.7, 0.5, 0.33} {
		var camera engine.Camera
		capture := renderAtScale(t, e, renderScale, func(f *engine.Frame) {
			f.Camera.Center, f.Camera.Zoom, f.Camera.Angle = engine.V(1e4, 0), 2, 0.1
			camera = f.Camera
			camera.RenderScale = 0
			if f.LayerBounds() != camera.Bounds() || f.Camera.ToWorld(engine.Vec{}) != camera.ToWorld(engine.Vec{}) {
				t.Errorf("scale %v: got other coordinates than at full size, expected the same", renderScale)
			}
		}, marker.Draw)
		pixel := capture.Centroid().Add(engine.V(100.5, 51.5))
		label := fmt.Sprint("scale ", renderScale)
		AssertNear(t, label+": the error of ToPixels", camera.ToPixels(marker.Center).Sub(pixel).Len(), 0, 0.1)
		AssertNear(t, label+": the area", capture.SumColor()[0], math.Pi*16*16, 8)
	}
}

func TestRenderScaleIsIgnoredAtFullSizeAndForPixelArt(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	circle := engine.Circle{Radius: 9, Color: engine.White}
	usePixelArt := func(f *engine.Frame) { f.Camera.Resolution = image.Pt(24, 24) }
	for _, test := range []struct {
		renderScale float32
		configure   func(*engine.Frame)
	}{{1, func(*engine.Frame) {}}, {0.5, usePixelArt}} {
		expected := renderAtScale(t, e, 0, test.configure, circle.Draw)
		actual := renderAtScale(t, e, test.renderScale, test.configure, circle.Draw)
		AssertNear(t, "the pixel difference", MaxPixelDifference(actual.NRGBA, expected.NRGBA), 0, 0)
		if HasPass(e, "output.upsample") {
			t.Errorf("scale %v: got an upsampling pass, expected none", test.renderScale)
		}
	}
}

func TestRenderScaleOnlySoftensEffects(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 256, Height: 160})
	floor := engine.Rect{Size: engine.V(300, 200), Color: engine.RGB(0x808080)}
	solid.Of(e).Add(solid.Circle{Center: engine.V(30, 10), Radius: 12})
	lamp := light.Lamp(engine.V(-20, 0), 200)
	darken := Must(grade.Make(2, func(c grade.RGB) grade.RGB { return grade.RGB{c[0] / 2, c[1], c[2]} }))(t)
	label := engine.Text{Text: "Brume", Size: 40, Origin: engine.V(0.5, 0.5), Color: engine.White}
	for name, test := range map[string]struct {
		draws    []func(*engine.Frame)
		maxError float64
	}{
		"shadows": {[]func(*engine.Frame){floor.Draw, lamp.Draw}, 0.01},
		"grade":   {[]func(*engine.Frame){floor.Draw, lamp.Draw, darken.Draw}, 0.01},
		"fog":     {[]func(*engine.Frame){fog.Mist().Draw}, 0.01},
		"lake":    {[]func(*engine.Frame){floor.Draw, water.NewLake(e, solid.Circle{Radius: 70}).Draw}, 0.04},
		"text":    {[]func(*engine.Frame){label.Draw}, 0.1}, // the baseline snaps to a scene pixel
	} {
		expected := renderAtScale(t, e, 1, test.draws...)
		for _, renderScale := range []float32{0.75, 0.5} {
			blockError := computeBlockError(renderAtScale(t, e, renderScale, test.draws...), expected)
			AssertNear(t, fmt.Sprint(name, " at scale ", renderScale), blockError, 0, test.maxError)
		}
	}
}

func TestRenderScaleKeepsBloomRadius(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 256, Height: 192, Linear: true})
	source := engine.Circle{Radius: 12, Color: engine.Color{R: 8, A: 1}}
	measureGlow := func(renderScale float32) float32 {
		return renderAtScale(t, e, renderScale, source.Draw, bloom.Soft().Draw).LinearAt(128+28, 96)[0]
	}
	expected := measureGlow(1)
	for _, renderScale := range []float32{0.9, 0.8, 0.625, 0.5} {
		AssertNear(t, fmt.Sprint("the glow at scale ", renderScale), measureGlow(renderScale), expected, 0.2*expected)
	}
}

func newParticleCloud(e *engine.Engine, count int, size float32) *particles.System {
	emitter := particles.Plain()
	emitter.Burst, emitter.Life = count, particles.InfiniteLifetime()
	emitter.Shape, emitter.Radius = particles.Circle, 50
	emitter.Size = particles.Exactly(size)
	emitter.Color = engine.Evenly(engine.RGB(0x404040))
	emitter.Blend = particles.Add
	return particles.New(e, particles.Effect{Emitters: []particles.Emitter{emitter}})
}

func TestRenderScaleKeepsTotalLightOfParticles(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 128, Height: 128, Linear: true})
	for _, count := range []int{300, 20_000} { // quads, and splats
		for _, size := range []float32{1, 2.5, 8} {
			system := newParticleCloud(e, count, size)
			RunFrames(t, e, 2, 0.01)
			expected := renderAtScale(t, e, 1, system.Draw).SumColor()[0]
			if expected == 0 {
				t.Fatal("got a black image, expected particles")
			}
			for _, renderScale := range []float32{0.75, 0.5} {
				label := fmt.Sprintf("the light of %d particles of size %v at scale %v", count, size, renderScale)
				actual := renderAtScale(t, e, renderScale, system.Draw).SumColor()[0]
				AssertNear(t, label, actual, expected, 0.02*expected)
			}
			system.Close()
		}
	}
}

func TestRenderScaleFiltersTexelsThatItCannotResolve(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 64, Height: 64})
	stripes := image.NewGray(image.Rect(0, 0, 64, 64))
	for i := range stripes.Pix {
		if i%4 == 0 {
			stripes.Pix[i] = 0xff
		}
	}
	texture := Must(e.NewImage(stripes))(t)
	sprite := texture.Sprite()
	nearestSprite := sprite
	nearestSprite.Nearest = true
	tiles := Must(e.NewTileLayer(engine.TileSheet{Image: texture, TileSize: image.Pt(64, 64)}, 1, 1))(t)
	tiles.Position, tiles.Nearest = engine.V(-32, -32), true
	tiles.Set(0, 0, 1)
	instances := slices.Repeat([]engine.SpriteInstance{engine.InstanceAt(engine.Vec{})}, 64)
	for name, draw := range map[string]func(*engine.Frame){
		"sprite": sprite.Draw, "nearest sprite": nearestSprite.Draw, "nearest tiles": tiles.Draw,
		"instances":         func(f *engine.Frame) { sprite.DrawInstances(f, instances) },
		"nearest instances": func(f *engine.Frame) { nearestSprite.DrawInstances(f, instances) },
	} {
		AssertNear(t, name, renderAtScale(t, e, 0.25, draw).LinearAt(30, 30)[0], 0.25, 0.01)
	}

	nearestSprite.Scale = engine.V(8, 8) // the stripe covers the pixels from 32 to 39
	assertPixel(t, renderAtScale(t, e, 0.5, nearestSprite.Draw), 33, 30, toNRGBA(white))
}

func TestRenderScaleWritesOnlyItsViewport(t *testing.T) {
	device := OpenDevice(t, nil)
	area := image.Rect(11, 5, 42, 28)
	for _, format := range []gpu.Format{gpu.RGBA8SRGB, gpu.BGRA8} {
		target := Must(device.NewImage(gpu.ImageSpec{Width: 48, Height: 32, Format: format}))(t)
		e := NewEngine(t, engine.Options{Device: device, Target: target})
		for _, isOver := range []bool{false, true} {
			render := func(renderScale float32) *image.NRGBA {
				return RenderFrame(t, e, 0, func(f *engine.Frame) {
					f.Background = engine.RGB(0x204080)
					view := f.View(nil, area)
					view.Camera.RenderScale, view.Over, view.Background = renderScale, isOver, engine.Color{}
					engine.Rect{Size: engine.V(100, 100), Color: engine.RGBA(0xff802080)}.Draw(view)
				}).NRGBA
			}
			for _, renderScale := range []float32{0.6, engine.MinRenderScale} {
				label := fmt.Sprintf("the pixel difference for %v, Over %v, scale %v", format, isOver, renderScale)
				AssertNear(t, label, MaxPixelDifference(render(renderScale), render(1)), 0, 1)
			}
		}
	}
}

func TestRenderScaleAppliesToRenderTargetsButNotOverlays(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 32, Height: 32})
	target := Must(e.NewTarget(32, 32))(t)
	capture := renderAtScale(t, e, 0.5, func(f *engine.Frame) {
		view := f.View(target, image.Rectangle{})
		view.Camera.RenderScale = 0.5
		engine.Rect{Center: engine.V(8, 0), Size: engine.V(16, 32), Color: engine.White}.Draw(view)
		overlay := f.Overlay()
		target.Sprite().At(engine.V(16, 16)).Draw(overlay)
		engine.Rect{Center: engine.V(4.5, 4.5), Size: engine.V(1, 1), Color: engine.White}.Draw(overlay)
	})
	for i, expected := range []float32{0, 0.25, 0.75, 1} {
		AssertNear(t, "the bilinear edge in the target", capture.LinearAt(14+i, 16)[0], expected, 0.01)
	}
	assertPixel(t, capture, 4, 4, toNRGBA(white))
	assertPixel(t, capture, 5, 4, color.NRGBA{A: 0xff})
}

func TestRenderScaleKeepsSizeOfLightCapture(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 101, Height: 60})
	captureLight := func(renderScale float32) *image.NRGBA {
		var picture engine.Picture
		renderAtScale(t, e, renderScale, light.Lamp(engine.V(20, -5), 90).Draw, func(f *engine.Frame) {
			f.CaptureLight(&picture, 4)
		})
		return Must(picture.Image())(t)
	}
	actual, expected := captureLight(0.6), captureLight(1)
	if actual.Rect != expected.Rect {
		t.Fatalf("got the bounds %v, expected %v", actual.Rect, expected.Rect)
	}
	AssertNear(t, "the pixel difference", MaxPixelDifference(actual, expected), 0, 4)
}

func TestRenderScaleKeepsDither(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: gradientWidth, Height: gradientHeight})
	floor := engine.Rect{Size: engine.V(300, 100), Color: engine.RGB(0x808080)}
	identity := Must(grade.Make(2, func(c grade.RGB) grade.RGB { return c }))(t)
	for name, drawLast := range map[string]func(*engine.Frame){"lit": func(*engine.Frame) {}, "graded": identity.Draw} {
		for _, renderScale := range []float32{0.75, 0.5} {
			step, _ := measureLargestStep(renderAtScale(t, e, renderScale, drawDimLight, floor.Draw, drawLast))
			AssertNear(t, fmt.Sprint("the largest step, ", name, ", at scale ", renderScale), step, 0, 0.4)
		}
	}
}

func TestRenderScaleChangesUseBoundedMemory(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 512, Height: 512})
	runFrame := func(renderScale float32) {
		f := e.Begin(0)
		f.Camera.RenderScale = renderScale
		light.Lamp(engine.Vec{}, 50).Draw(f)
		engine.Circle{Radius: 20, Color: engine.White}.Draw(f)
		bloom.Soft().Draw(f)
		RequireNoError(t, f.End())
	}
	measureBytes := func() int {
		RequireNoError(t, e.Wait())
		return e.Device().AllocatedBytes()
	}
	for step := range 4 {
		runFrame(0.99 - 0.01*float32(step))
	}
	initialBytes := measureBytes()
	for step := range 40 {
		runFrame(0.9 - 0.01*float32(step))
	}
	if actual := measureBytes(); actual > initialBytes {
		t.Errorf("got %d bytes after 40 smaller scales, expected at most %d", actual, initialBytes)
	}
	AssertNear(t, "allocations per frame", testing.AllocsPerRun(5, func() { runFrame(0.5) }), 0, 0)
}

func TestRenderScaleRejectsValuesOutOfRange(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	for _, renderScale := range []float32{-1, 0.05, 1.5, float32(math.NaN())} {
		f := e.Begin(0)
		f.Camera.RenderScale = renderScale
		engine.Text{Text: "a", Size: 20, Color: engine.White}.Draw(f)
		AssertErrorContains(t, f.End(), fmt.Sprint("Camera.RenderScale is ", renderScale), "0.1 to 1")
		RequireNoError(t, e.Begin(0).End())
	}
}
