package engine_test

import (
	"image"
	"math"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/gpu"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestCameraConversionsMatchRendering(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 200, Height: 100})
	marker := newSquareParticle(e, 6, engine.White, particles.Add, nil)
	position := engine.V(1e5+10, -20)
	marker.Teleport(position)
	for _, camera := range []engine.Camera{
		{Center: engine.V(1e5, 0), Zoom: 1, Scale: 1},
		{Center: engine.V(1e5+20, -25), Zoom: 1.5, Scale: 2},
		{Center: engine.V(1e5, 0), Zoom: 2, Scale: 1, Angle: 2},
	} {
		capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
			camera.Viewport = f.Camera.Viewport
			f.Camera = camera
			marker.Draw(f)
		})
		pixel := capture.Centroid().Add(engine.V(100, 50))
		AssertNear(t, "the error of ToPixels", camera.ToPixels(position).Sub(pixel).Len(), 0, 0.1)
		AssertNear(t, "the error of ToWorld", camera.ToWorld(pixel).Sub(position).Len(), 0, 0.1)
		AssertNear(t, "the area", capture.SumColor()[0], math.Pow(6*float64(camera.PixelsPerUnit()), 2), 1.5)
	}
}

func TestCameraPixelArtHasSquarePixelsAndNoJitter(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 300, Height: 200})
	sprite := newPatchImage(t, e, 1, 1, red).Sprite()
	sceneArea := image.Rect(54, 4, 246, 196) // 64×64, magnified 3 times
	for step := range 30 {
		var camera engine.Camera
		capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
			f.Camera.Resolution = image.Pt(64, 64)
			f.Camera.Center = engine.V(0.13, -0.1).Mul(float32(step))
			f.Background = engine.RGB(blue)
			sprite.At(engine.V(0.3, 0.5)).Draw(f)
			sprite.At(engine.V(10.9, 0.5)).Draw(f)
			camera = f.Camera
		})
		var redPixels []image.Point
		for i, linear := range capture.Linear {
			pixel := image.Pt(i%300, i/300)
			if isRedOrBlue := linear[0]+linear[2] == 1; isRedOrBlue != pixel.In(sceneArea) {
				t.Fatalf("pixel %v: got %v, expected red or blue exactly inside %v", pixel, linear, sceneArea)
			}
			if linear[0] == 1 {
				redPixels = append(redPixels, pixel)
			}
		}
		if len(redPixels) != 18 {
			t.Fatalf("step %d: got %d red pixels, expected two squares of 3×3", step, len(redPixels))
		}
		first, last := redPixels[0], redPixels[17]
		isAligned := first.Sub(sceneArea.Min).Mod(image.Rect(0, 0, 3, 3)) == image.Point{}
		if !isAligned || last.Sub(first) != image.Pt(32, 2) {
			t.Fatalf("step %d: got red pixels %v, expected aligned squares 30 pixels apart", step, redPixels)
		}
		worldPosition := camera.ToWorld(engine.V(float32(first.X), float32(first.Y)))
		AssertNear(t, "the error of ToWorld", worldPosition.Len(), 0, 1e-4)
	}
}

func TestViewsRenderToViewportsAndTargets(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	minimap := Must(e.NewTarget(16, 16))(t)
	marker := newSquareParticle(e, 8, engine.RGB(green), particles.Alpha, nil)
	minimapQuad := newSquareParticle(e, 16, engine.White, particles.Alpha, minimap)
	minimapQuad.Teleport(engine.V(0, 40))
	capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
		f.Camera.Viewport = image.Rect(0, 0, 64, 128)
		f.Background = engine.RGB(0x200000)
		marker.Draw(f)
		minimapQuad.Draw(f)

		rightView := f.View(nil, image.Rect(64, 0, 128, 128))
		rightView.Background = engine.RGB(0x000020)
		rightView.Camera.Zoom = 4
		marker.Draw(rightView)

		minimapView := f.View(minimap, image.Rectangle{})
		minimapView.Background = engine.RGB(0x808080)
		marker.Draw(minimapView)
	})
	assertPixel(t, capture, 32, 64, toNRGBA(green))
	assertPixel(t, capture, 32+10, 64, toNRGBA(0x200000))
	assertPixel(t, capture, 96+10, 64, toNRGBA(green))
	assertPixel(t, capture, 96+20, 64, toNRGBA(0x000020))
	assertPixel(t, capture, 32, 104, toNRGBA(green))
	assertPixel(t, capture, 32+6, 104, toNRGBA(0x808080))
}

func TestOverlayUsesScreenSpaceWithEachTargetFormat(t *testing.T) {
	device := OpenDevice(t, nil)
	for _, format := range []gpu.Format{gpu.BGRA8SRGB, gpu.RGBA8} {
		target := Must(device.NewImage(gpu.ImageSpec{Width: 128, Height: 128, Format: format}))(t)
		e := NewEngine(t, engine.Options{Device: device, Target: target})
		capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
			f.Camera.Center = engine.V(500, 9)
			f.Camera.Scale = 2
			f.Camera.Resolution = image.Pt(8, 8)
			f.Background = engine.RGB(blue)
			engine.Rect{Center: engine.V(10, 10), Size: engine.V(5, 5), Color: engine.RGB(0x804020)}.Draw(f.Overlay())
		})
		assertPixel(t, capture, 24, 15, toNRGBA(0x804020))
		assertPixel(t, capture, 25, 15, toNRGBA(blue))
	}
}

func TestLayersDrawByZThenInCallOrder(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	redSquare := newSquareParticle(e, 60, engine.RGB(red), particles.Alpha, nil)
	greenSquare := newSquareParticle(e, 40, engine.RGB(green), particles.Alpha, nil)
	blueSquare := newSquareParticle(e, 20, engine.RGB(blue), particles.Alpha, nil)
	capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
		greenSquare.Draw(f)
		blueSquare.Draw(f)
		f.Layer.Z = -1
		redSquare.Draw(f)
	})
	assertPixel(t, capture, 64, 64, toNRGBA(blue))
	assertPixel(t, capture, 64+15, 64, toNRGBA(green))
	assertPixel(t, capture, 64+25, 64, toNRGBA(red))
}

func TestLayersApplySortByYAndParallax(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	drawSquare := func(f *engine.Frame, code uint32, y float32) {
		engine.Rect{Center: engine.V(0, y), Size: engine.V(20, 20), Color: engine.RGB(code)}.Draw(f)
	}
	particle := newSquareParticle(e, 20, engine.RGB(green), particles.Alpha, nil)
	capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
		f.Camera.Center = engine.V(20, 0)
		f.Layer.SortByY = true
		drawSquare(f, red, 6)
		particle.Draw(f)
		drawSquare(f, blue, -6)
		f.Layer = engine.Layer{Z: -1, Parallax: engine.V(0.75, 0)}
		drawSquare(f, white, 40)
	})
	assertPixel(t, capture, 44, 64, toNRGBA(red))
	assertPixel(t, capture, 44, 57, toNRGBA(green))
	assertPixel(t, capture, 44, 50, toNRGBA(blue))
	assertPixel(t, capture, 59+9, 104, toNRGBA(white))
	assertPixel(t, capture, 59+10, 104, toNRGBA(black))
}
