package engine_test

import (
	"errors"
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/bloom"
	"github.com/brume-engine/brume/engine/particles"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestClockAccumulatesStepsFromStart(t *testing.T) {
	const monthSeconds = 30 * 24 * 3600
	e := NewEngine(t, engine.Options{Start: monthSeconds})
	RunFrames(t, e, 59, FrameSeconds)
	RunFrames(t, e, 5, 0)
	f := e.Begin(FrameSeconds)
	AssertNear(t, "the time", f.Time(), monthSeconds+1, 1e-6)
	RequireNoError(t, f.End())
}

func TestCaptureIsReadyAfterLatencyFrames(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	f := e.Begin(FrameSeconds)
	f.Background = engine.RGB(0x123456)
	capture := f.Capture()
	RequireNoError(t, f.End())
	for elapsedFrames := 1; elapsedFrames <= engine.Latency; elapsedFrames++ {
		f = e.Begin(FrameSeconds)
		f.Background = engine.White
		if actual, expected := capture.Ready(), elapsedFrames == engine.Latency; actual != expected {
			t.Errorf("Ready after %d frames: got %v, expected %v", elapsedFrames, actual, expected)
		}
		RequireNoError(t, f.End())
	}
	assertPixel(t, FrameCapture{NRGBA: Must(capture.Image())(t)}, 0, 0, toNRGBA(0x123456))
}

func TestCaptureHasStraightAlpha(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	translucent := newSquareParticle(e, 20, engine.RGBA(0x3080c080), particles.Alpha, nil)
	capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
		f.Background = engine.Color{}
		translucent.Draw(f)
	})
	assertPixel(t, capture, 0, 0, color.NRGBA{})
	for channel, expected := range []int{0x30, 0x80, 0xc0, 0x80} {
		AssertNear(t, "a channel", int(capture.Pix[capture.PixOffset(64, 64)+channel]), expected, 1)
	}
}

func TestEngineSurvivesInvalidCalls(t *testing.T) {
	device := OpenDevice(t, nil)
	e, other := NewEngine(t, engine.Options{Device: device}), NewEngine(t, engine.Options{Device: device})
	foreign, closed := Must(other.NewTarget(4, 4))(t), Must(e.NewTarget(4, 4))(t)
	closed.Close()
	nan, whole := float32(math.NaN()), image.Rectangle{}
	for expected, invalidCall := range map[string]func(*engine.Frame){
		"Camera.Zoom is 0":         func(f *engine.Frame) { f.View(nil, whole).Camera.Zoom = 0 },
		"Camera.Center":            func(f *engine.Frame) { f.View(nil, whole).Camera.Center[0] = nan },
		"Camera.Resolution.Y is 0": func(f *engine.Frame) { f.View(nil, whole).Camera.Resolution.X = 8 },
		"Camera.Viewport":          func(f *engine.Frame) { f.View(nil, image.Rect(100, 0, 200, 50)) },
		"Frame.Background":         func(f *engine.Frame) { f.View(nil, whole).Background.R = nan },

		"View: the image belongs to another engine": func(f *engine.Frame) { f.View(foreign, whole) },
		"View: the image is closed":                 func(f *engine.Frame) { f.View(closed, whole) },
		"the last frame has not ended":              func(*engine.Frame) { e.Begin(0) },

		"the system belongs to another engine": newSquareParticle(other, 1, engine.White, particles.Add, nil).Draw,
		"Texture: the image belongs to another": func(*engine.Frame) {
			newSquareParticle(e, 1, engine.White, particles.Add, foreign)
		},
	} {
		f := e.Begin(FrameSeconds)
		invalidCall(f)
		AssertErrorContains(t, f.End(), expected)
		RequireNoError(t, e.Begin(FrameSeconds).End())
	}
	AssertErrorContains(t, e.Begin(math.NaN()).End(), "step is NaN")
	_, err := e.NewTarget(1<<20, 1)
	AssertErrorContains(t, err, "1048576×1")

	f := e.Begin(0)
	RequireNoError(t, f.End())
	AssertErrorContains(t, f.End(), "ended already")
}

func TestEngineReturnsErrClosedAfterClose(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	RunFrames(t, e, 1, 0)
	RequireNoError(t, e.Close())
	system := newSquareParticle(e, 1, engine.White, particles.Add, nil)
	_, targetErr := e.NewTarget(1, 1)
	for call, err := range map[string]error{"NewTarget": targetErr, "End": e.Begin(0).End(), "Err": system.Err()} {
		if !errors.Is(err, engine.ErrClosed) {
			t.Errorf("%s: got %v, expected ErrClosed", call, err)
		}
	}
}

func TestInvalidDrawIsReportedAndSkipped(t *testing.T) {
	device := OpenDevice(t, nil)
	e, nan := NewEngine(t, engine.Options{Device: device}), float32(math.NaN())
	valid := newPatchImage(t, e, 4, 1, white)
	foreign := newPatchImage(t, NewEngine(t, engine.Options{Device: device}), 4, 1, white)
	modifySprite := func(modify func(*engine.Sprite)) func(*engine.Frame) {
		sprite := valid.Sprite()
		modify(&sprite)
		return sprite.Draw
	}
	layer := Must(e.NewTileLayer(engine.TileSheet{Image: valid, TileSize: image.Pt(2, 2)}, 3, 3))(t)
	for expected, drawInvalid := range map[string]func(*engine.Frame){
		"Sprite.Draw: Position is NaN":          modifySprite(func(s *engine.Sprite) { s.Position[1] = nan }),
		"Sprite.Draw: Image is nil":             modifySprite(func(s *engine.Sprite) { s.Image = nil }),
		"Sprite.Draw: Image: the image belongs": modifySprite(func(s *engine.Sprite) { s.Image = foreign }),
		"Sprite.Draw: Region":                   modifySprite(func(s *engine.Sprite) { s.Region.Max.X = 5 }),
		"Sprite.Draw: Color":                    modifySprite(func(s *engine.Sprite) { s.Color.G = nan }),
		"Sprite.Draw: Blend is 3":               modifySprite(func(s *engine.Sprite) { s.Blend = 3 }),
		"Sprite.Draw: Normals":                  modifySprite(func(s *engine.Sprite) { s.Normals = foreign }),
		"Circle.Draw: Radius is -1":             engine.Circle{Radius: -1}.Draw,
		"Line.Draw: To is NaN":                  engine.Line{To: engine.V(nan, 0)}.Draw,
		"Polygon.Draw: len(Points) is 2":        engine.Polygon{Points: make([]engine.Vec, 2)}.Draw,
		"Text.Draw: Size is NaN":                engine.Text{Size: nan}.Draw,
		"Bloom.Draw: Reach is 2":                bloom.Bloom{Reach: 2}.Draw,
		"TileLayer.Set: tile is 5":              func(*engine.Frame) { layer.Set(0, 0, 5) },
		"TileLayer.Set: row is 3":               func(*engine.Frame) { layer.Set(0, 3, 1) },
		"Layer.Parallax": func(f *engine.Frame) {
			f.Layer.Parallax[0] = nan
			layer.Draw(f)
			f.Layer = engine.Layer{}
		},
	} {
		f := e.Begin(0)
		drawInvalid(f)
		valid.Sprite().At(engine.Vec{}).Draw(f)
		capture := f.Capture()
		AssertErrorContains(t, f.End(), expected)
		assertPixel(t, FrameCapture{NRGBA: Must(capture.Image())(t)}, 64, 64, toNRGBA(white))
	}
	_, err := e.NewImage(image.NewUniform(color.White))
	AssertErrorContains(t, err, "Engine.NewImage", "2000000000×2000000000")
}

func TestInvalidCameraOrBackgroundFailsOneFrame(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	RenderFrame(t, e, 0, func(f *engine.Frame) {
		f.Camera.Zoom = 2
		f.Background = engine.White
	})
	f := e.Begin(0)
	f.Camera.Zoom = 0
	f.Background.A = -1
	AssertErrorContains(t, f.End(), "Camera.Zoom")
	RenderFrame(t, e, 0, func(f *engine.Frame) {
		if f.Camera.Zoom != 2 || f.Background != engine.White {
			t.Errorf("got zoom %v and background %v, expected the last valid ones", f.Camera.Zoom, f.Background)
		}
	})
}
