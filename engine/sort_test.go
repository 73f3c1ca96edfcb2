package engine_test

import (
	"fmt"
	"image"
	"math"
	"slices"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/bloom"
	"github.com/brume-engine/brume/engine/particles"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestSortByYFollowsScreenAtAnyAngle(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	sprite := newPatchImage(t, e, 40, 1, white).Sprite()
	for name, draw := range map[string]func(*engine.Frame, engine.Vec, engine.Color){
		"circle": func(f *engine.Frame, position engine.Vec, c engine.Color) {
			engine.Circle{Center: position, Radius: 20, Color: c}.Draw(f)
		},
		"sprite": func(f *engine.Frame, position engine.Vec, c engine.Color) {
			sprite.Color = c
			sprite.At(position).Draw(f)
		},
		"path": func(f *engine.Frame, position engine.Vec, c engine.Color) {
			engine.Path{Points: []engine.Vec{position, position.Add(engine.V(3, 2))}, Width: 40, Color: c}.Draw(f)
		},
	} {
		for _, angle := range []float32{0, 1, math.Pi / 2, math.Pi, -2} {
			t.Run(fmt.Sprint(name, angle), func(t *testing.T) {
				capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
					f.Camera.Angle = angle
					f.Layer.SortByY = true
					draw(f, f.Camera.ToWorld(engine.V(58, 68)), engine.RGB(red))
					draw(f, f.Camera.ToWorld(engine.V(70, 60)), engine.RGB(green))
				})
				assertPixel(t, capture, 64, 64, toNRGBA(red))
			})
		}
	}
}

func TestSortByYOrdersQueuedValues(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	var order []string
	record := func(_ *engine.Canvas, name *string) { order = append(order, *name) }
	for angle, expected := range map[float32][]string{
		0:           {"first", "north", "west", "east", "parallax", "south", "last"},
		math.Pi:     {"first", "south", "parallax", "west", "east", "north", "last"},
		math.Pi / 2: {"first", "east", "south", "north", "parallax", "west", "last"},
	} {
		order = nil
		f := e.Begin(0)
		f.Layer.SortByY = true
		engine.Queue(f, "last", engine.MaxCoordinate, record)
		engine.Queue(f, "south", 10, record)
		engine.Queue(f, "north", -10, record)
		engine.QueueAt(f, "west", engine.V(-engine.MaxCoordinate, 0), record)
		engine.QueueAt(f, "east", engine.V(500, 0), record)
		engine.Queue(f, "first", -engine.MaxCoordinate, record)
		f.Layer.Parallax = engine.V(0, 0.5)
		engine.QueueAt(f, "parallax", engine.V(0, -45), record)
		// The camera is read when the frame ends.
		f.Camera.Angle = angle
		f.Camera.Center = engine.V(0, 100)
		RequireNoError(t, f.End())
		if !slices.Equal(order, expected) {
			t.Errorf("angle %v: got the order %v, expected %v", angle, order, expected)
		}
	}
}

func TestSortByYUpsideDownKeepsTilesBehindAndBloomInFront(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	sheet := engine.TileSheet{Image: newPatchImage(t, e, 128, 1, blue), TileSize: image.Pt(128, 128)}
	floor := Must(e.NewTileLayer(sheet, 1, 1))(t)
	floor.Position = engine.V(-64, -64)
	floor.Set(0, 0, 1)
	particle := newSquareParticle(e, 20, engine.RGB(green), particles.Alpha, nil)
	capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
		f.Camera.Angle = math.Pi
		f.Layer.SortByY = true
		particle.Draw(f)
		engine.Rect{Center: engine.V(0, 6), Size: engine.V(20, 20), Color: engine.RGB(red)}.Draw(f)
		engine.Circle{Center: engine.V(40, -40), Radius: 4, Color: engine.FromLinear(9, 0, 0)}.Draw(f)
		floor.Draw(f)
		bloom.Bloom{Threshold: 1, Strength: 1, Reach: 0.1}.Draw(f)
	})
	assertPixel(t, capture, 64, 60, toNRGBA(green))
	assertPixel(t, capture, 64, 50, toNRGBA(red))
	if glow := capture.NRGBAAt(24+6, 104).R; glow < 50 {
		t.Errorf("the bloom beside the lowest item: got red %d, expected at least 50", glow)
	}
}

func TestSortByYOrdersParticlesAtQuarterTurn(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	particle := newSquareParticle(e, 20, engine.RGB(green), particles.Alpha, nil)
	particle.Teleport(engine.V(-12, 0))
	capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
		f.Camera.Angle = math.Pi / 2
		f.Layer.SortByY = true
		particle.Draw(f)
		engine.Rect{Center: engine.V(-6, 0), Size: engine.V(20, 20), Color: engine.RGB(red)}.Draw(f)
	})
	assertPixel(t, capture, 64, 64+9, toNRGBA(green))
}
