package engine_test

import (
	"image"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/terrain"
	"github.com/brume-engine/brume/gpu"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestTargetSampledInOwnViewFailsOneFrame(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	target := Must(e.NewTarget(32, 32))(t)
	tiles := Must(e.NewTileLayer(engine.TileSheet{Image: target, TileSize: image.Pt(8, 8)}, 2, 2))(t)
	normalMapped := newPatchImage(t, e, 32, 1, white).Sprite()
	normalMapped.Normals = target
	ground := terrain.Meadow()
	ground.Grass = target
	for call, draw := range map[string]func(*engine.Frame){
		"Sprite.Draw: Image":   target.Sprite().At(engine.Vec{}).Draw,
		"Sprite.Draw: Normals": normalMapped.Draw,
		"TileLayer.Draw":       tiles.Draw,
		"Ground.Draw: Grass":   ground.Draw,
		"Canvas.Texture": func(f *engine.Frame) {
			engine.Queue(f, target, 0, func(c *engine.Canvas, i **engine.Image) { c.Texture(*i) })
		},
	} {
		f := e.Begin(0)
		draw(f.View(target, image.Rectangle{}))
		AssertErrorContains(t, f.End(), call, "the view's own target")
		RunFrames(t, e, 1, 0)
	}
}

func TestTargetsThatSampleEachOtherAreDrawnInOrder(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 8, Height: 8})
	first, second := Must(e.NewTarget(8, 8))(t), Must(e.NewTarget(8, 8))(t)
	capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
		f.View(second, image.Rectangle{}).Background = engine.RGB(green)
		second.Sprite().At(engine.Vec{}).Draw(f.View(first, image.Rectangle{}))
		first.Sprite().At(engine.V(4, 0)).Draw(f.View(second, image.Rectangle{}))
		second.Sprite().At(engine.Vec{}).Draw(f)
	})
	assertPixel(t, capture, 1, 4, toNRGBA(black))
	assertPixel(t, capture, 6, 4, toNRGBA(green))
}

func TestCloseKeepsEarlierDrawsOfFrame(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 16, Height: 8})
	sheet, target := newPatchImage(t, e, 8, 1, red), Must(e.NewTarget(64, 64))(t)
	tiles := Must(e.NewTileLayer(engine.TileSheet{Image: sheet, TileSize: image.Pt(8, 8)}, 1, 1))(t)
	tiles.Position = engine.V(-8, -4)
	tiles.Set(0, 0, 1)
	capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
		tiles.Draw(f)
		f.View(target, image.Rectangle{}).Background = engine.RGB(green)
		sprite := target.Sprite()
		sprite.Scale = engine.V(0.125, 0.125)
		sprite.At(engine.V(4, 0)).Draw(f)
		tiles.Close()
		sheet.Close()
		target.Close()
		newPatchImage(t, e, 1, 1, white) // submits in the middle of the frame
	})
	assertPixel(t, capture, 4, 4, toNRGBA(red))
	assertPixel(t, capture, 12, 4, toNRGBA(green))
}

func TestViewTooLargeForMemoryFailsOneFrame(t *testing.T) {
	var fault error
	device := Must(gpu.Open(gpu.Options{Validate: true, InjectFault: func() error {
		err := fault
		fault = nil
		return err
	}}))(t)
	t.Cleanup(func() { RequireNoError(t, device.Close()) })
	e := NewEngine(t, engine.Options{Device: device})
	draw := engine.Circle{Radius: 9, Color: engine.RGB(red)}.Draw
	RenderFrame(t, e, 0, draw)

	f := e.Begin(0)
	engine.Circle{Radius: 9, Color: engine.FromLinear(5, 0, 0)}.Draw(f) // HDR, so it needs a scene texture
	fault = gpu.ErrNoMemory
	AssertErrorContains(t, f.End(), "scene", "out of GPU memory")
	assertPixel(t, RenderFrame(t, e, 0, draw), 64, 64, toNRGBA(red))
}

func TestPanicInDrawerLeavesEngineUsable(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	func() {
		defer func() { _ = recover() }()
		f := e.Begin(0)
		engine.Queue(f, 0, 0, func(*engine.Canvas, *int) { panic("injected panic") })
		t.Errorf("End: got %v, expected a panic", f.End())
	}()
	capture := RenderFrame(t, e, 0, engine.Circle{Radius: 9, Color: engine.White}.Draw)
	assertPixel(t, capture, 64, 64, toNRGBA(white))
}
