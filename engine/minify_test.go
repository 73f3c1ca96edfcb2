package engine_test

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/burn"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/gpu"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// createStripedSheet returns a red image whose region is black, with every fourth row and column green.
// The region's mean is 7/16 green.
func createStripedSheet(size image.Point, region image.Rectangle) *image.NRGBA {
	sheet := image.NewNRGBA(image.Rectangle{Max: size})
	draw.Draw(sheet, sheet.Rect, image.NewUniform(toNRGBA(red)), image.Point{}, draw.Src)
	for y := region.Min.Y; y < region.Max.Y; y++ {
		for x := region.Min.X; x < region.Max.X; x++ {
			sheet.SetNRGBA(x, y, toNRGBA(black))
			if x%4 == 0 || y%4 == 0 {
				sheet.SetNRGBA(x, y, toNRGBA(green))
			}
		}
	}
	return sheet
}

const stripeMean = 7.0 / 16

// assertFiltered checks that no pixel has any red, and that those around the center have the mean of the stripes.
func assertFiltered(t *testing.T, capture FrameCapture, radius int) {
	t.Helper()
	AssertNear(t, "the red that bled in", capture.SumColor()[0], 0, 0)
	center := capture.Rect.Size().Div(2)
	for y := center.Y - radius; y < center.Y+radius; y++ {
		for x := center.X - radius; x < center.X+radius; x++ {
			if actual := capture.LinearAt(x, y)[1]; max(actual-stripeMean, stripeMean-actual) > 0.08 {
				t.Fatalf("pixel (%d, %d): got green %v, expected %v", x, y, actual, stripeMean)
			}
		}
	}
}

func TestMinifyKeepsLineCoverageAtOddOffset(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 32, Height: 32, Linear: true})
	sheet := image.NewNRGBA(image.Rect(0, 0, 256, 256))
	draw.Draw(sheet, image.Rect(64, 1, 66, 129), image.White, image.Point{}, draw.Src)
	sprite := Must(e.NewImage(sheet))(t).Sprite()
	sprite.Region = image.Rect(1, 1, 129, 129)
	sprite.Scale = engine.V(0.25, 0.25)
	for i := range 8 {
		capture := RenderFrame(t, e, 0, sprite.At(engine.V(float32(i)/8, 0)).Draw)
		AssertNear(t, "the coverage of a row", capture.SumColor()[0]/32, 0.5, 0.02)
	}
}

func TestMinifyFiltersAnyRegionWithoutBleeding(t *testing.T) {
	e := NewEngine(t, engine.Options{
		Device: OpenDevice(t, func(l *gpu.Limits) { l.MaxImageSize = 1024 }), Width: 64, Height: 64, Linear: true,
	})
	fire := burn.New(e)
	// These settings select the custom shader, and change no color.
	fire.Char = 1
	fire.CharColor.A = 0
	for name, region := range map[string]image.Rectangle{
		"aligned":               image.Rect(256, 256, 512, 512),
		"odd":                   image.Rect(3, 17, 304, 290),
		"larger than the atlas": image.Rect(1, 1, 1020, 1000),
	} {
		sheet := createStripedSheet(image.Pt(1024, 1024), region)
		target := Must(e.NewTarget(1024, 1024))(t)
		target.WritePixels(sheet.Pix)
		for kind, source := range map[string]*engine.Image{"image": Must(e.NewImage(sheet))(t), "target": target} {
			for _, scale := range []engine.Vec{{0.13, 0.13}, {0.02, 0.02}, {0.12, -0.03}} {
				t.Run(fmt.Sprint(name, kind, scale), func(t *testing.T) {
					sprite := source.Sprite()
					sprite.Region = region
					sprite.Scale = scale
					sprite.Angle = 0.1
					assertFiltered(t, RenderFrame(t, e, 0, sprite.Draw), 2)
					assertFiltered(t, RenderFrame(t, e, 0, func(f *engine.Frame) { fire.Draw(f, sprite) }), 2)
				})
			}
		}
	}
}

func TestMinifyFiltersEachAxisSeparately(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 64, Height: 8, Linear: true})
	bounds := image.Rect(0, 0, 64, 64)
	sprite := Must(e.NewImage(createStripedSheet(bounds.Size(), bounds)))(t).Sprite()
	sprite.Scale = engine.V(1, 0.125)
	capture := RenderFrame(t, e, 0, sprite.Draw)
	AssertNear(t, "a column on a stripe", capture.LinearAt(8, 4)[1], 1, 0.01)
	AssertNear(t, "a column between stripes", capture.LinearAt(9, 4)[1], 0.25, 0.01)
}

func TestMinifyFiltersTiles(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 32, Height: 32, Linear: true})
	for _, sheet := range []engine.TileSheet{
		{TileSize: image.Pt(32, 32)}, {TileSize: image.Pt(40, 56), Margin: 1, Spacing: 3},
	} {
		pitch := sheet.TileSize.Add(image.Pt(sheet.Spacing, sheet.Spacing))
		centerTile := image.Rectangle{Max: sheet.TileSize}.Add(pitch).Add(image.Pt(sheet.Margin, sheet.Margin))
		sheet.Image = Must(e.NewImage(createStripedSheet(pitch.Mul(3), centerTile)))(t)
		layer := Must(e.NewTileLayer(sheet, 60, 60))(t)
		layer.Position = layer.CellSize.Mul(-30)
		for i := range 60 * 60 {
			layer.Set(i%60, i/60, 5)
		}
		for _, zoom := range []float32{0.13, 0.02} {
			assertFiltered(t, RenderFrame(t, e, 0, func(f *engine.Frame) {
				f.Camera.Zoom = zoom
				layer.Draw(f)
			}), 12)
		}
	}
}

func TestMinifyFollowsChangesToTarget(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 32, Height: 32})
	bounds := image.Rect(0, 0, 128, 128)
	stripes := Must(e.NewImage(createStripedSheet(bounds.Size(), bounds)))(t).Sprite()
	target := Must(e.NewTarget(128, 128))(t)
	sprite := target.Sprite()
	sprite.Scale = engine.V(0.125, 0.125)
	particle := newSquareParticle(e, 16, engine.White, particles.Alpha, target)
	for _, drawTarget := range []func(*engine.Frame){sprite.Draw, particle.Draw} {
		capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
			drawTarget(f)
			f.View(target, image.Rectangle{}).Background = engine.RGB(blue)
		})
		assertPixel(t, capture, 16, 16, toNRGBA(blue))
		assertFiltered(t, RenderFrame(t, e, 0, func(f *engine.Frame) {
			drawTarget(f)
			stripes.Draw(f.View(target, image.Rectangle{}))
		}), 6)
		if !HasPass(e, "downsample") {
			t.Error("got no downsample pass, expected one for a changed target")
		}
		assertFiltered(t, RenderFrame(t, e, 0, drawTarget), 6)
		if HasPass(e, "downsample") {
			t.Error("got a downsample pass, expected none for an unchanged target")
		}
	}
}

func TestMinifyAveragesNormalsAsVectors(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 16, Height: 16, Linear: true})
	ridges := image.NewNRGBA(image.Rect(0, 0, 128, 128))
	for i := range 128 * 128 {
		ridges.SetNRGBA(i%128, i/128, color.NRGBA{uint8(38 + i%2*180), 128, 218, 255})
	}
	sprite := newPatchImage(t, e, 128, 1, white).Sprite()
	sprite.Normals = Must(e.NewImage(ridges))(t)
	sprite.Scale = engine.V(0.125, 0.125)
	for _, region := range []image.Rectangle{ridges.Rect, image.Rect(1, 3, 101, 103)} {
		sprite.Region = region
		measureLight := func(lampX float32) float32 {
			return RenderFrame(t, e, 0, func(f *engine.Frame) {
				light.Lamp(engine.V(lampX+0.5, 0), 400).Draw(f)
				sprite.Draw(f)
			}).LinearAt(8, 8)[0]
		}
		ratio := measureLight(-100) / measureLight(100)
		AssertNear(t, "the ratio of light from the left to light from the right", ratio, 1, 0.1)
	}
}

func TestMinifyScrollingRegionUsesBoundedMemory(t *testing.T) {
	device := OpenDevice(t, func(l *gpu.Limits) { l.MaxImageSize = 256 })
	e := NewEngine(t, engine.Options{Device: device, Width: 16, Height: 16, Linear: true})
	bounds := image.Rect(0, 0, 256, 256)
	sprite := Must(e.NewImage(createStripedSheet(bounds.Size(), bounds)))(t).Sprite()
	sprite.Scale = engine.V(0.25, 0.25)
	var allocated [2]int
	for i := range 720 {
		sprite.Region = image.Rect(0, 0, 100, 100).Add(image.Pt(i%100, i/100))
		assertFiltered(t, RenderFrame(t, e, 0, sprite.Draw), 4)
		allocated[i/360] = max(allocated[i/360], device.AllocatedBytes())
	}
	AssertNear(t, "the growth in bytes", allocated[1]-allocated[0], 0, 0)
	allocations := testing.AllocsPerRun(5, func() {
		f := e.Begin(0)
		sprite.Draw(f)
		RequireNoError(t, f.End())
	})
	AssertNear(t, "the allocations of a steady frame", allocations, 0, 0)
}

func TestMinifyAveragesCellsSmallerThanPixel(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 16, Height: 16, Linear: true})
	sheet := engine.TileSheet{Image: newPatchImage(t, e, 8, 1, green), TileSize: image.Pt(8, 8)}
	layer := Must(e.NewTileLayer(sheet, 160, 160))(t)
	layer.Position = engine.V(-640, -640)
	for i := range 160 * 160 {
		if i%4 == 0 || i/160%4 == 0 {
			layer.Set(i%160, i/160, 1)
		}
	}
	for _, cellsPerPixel := range []float32{4, 8} {
		assertFiltered(t, RenderFrame(t, e, 0, func(f *engine.Frame) {
			f.Camera.Zoom = 1 / (8 * cellsPerPixel)
			f.Camera.Center = engine.V(3, 11)
			layer.Draw(f)
		}), 8)
	}
}

func TestMinifyFiltersTransposedTileAlongItsOwnAxes(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 64, Height: 32, Linear: true})
	stripes := image.NewNRGBA(image.Rect(0, 0, 32, 32))
	for y := range 32 {
		for x := range 32 {
			stripes.SetNRGBA(x, y, color.NRGBA{G: uint8(x % 2 * 255), B: uint8(y % 2 * 255), A: 255})
		}
	}
	sheet := engine.TileSheet{Image: Must(e.NewImage(stripes))(t), TileSize: image.Pt(32, 32)}
	layer := Must(e.NewTileLayer(sheet, 2, 1))(t)
	layer.Position = engine.V(-32, -16)
	layer.CellSize = engine.V(5, 32)
	layer.Set(0, 0, 1)
	layer.Set(1, 0, 1|engine.Transpose)
	capture := RenderFrame(t, e, 0, layer.Draw)
	for y := range 32 {
		upright, transposed := capture.LinearAt(2, y), capture.LinearAt(7, y)
		AssertNear(t, "the upright tile's green", upright[1], 0.5, 0.05)
		AssertNear(t, "the upright tile's blue", upright[2], float32(y%2), 0.05)
		AssertNear(t, "the transposed tile's green", transposed[1], float32(y%2), 0.05)
		AssertNear(t, "the transposed tile's blue", transposed[2], 0.5, 0.05)
	}
}
