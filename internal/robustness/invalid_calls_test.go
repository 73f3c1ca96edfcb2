package robustness

import (
	"image"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/driver"
	. "github.com/brume-engine/brume/internal/enginetest"
	"github.com/brume-engine/brume/internal/shader"
)

// callbackSystem runs functions in the next frame's Step.
type callbackSystem struct{ callbacks []func(*graph.Graph) }

func (s *callbackSystem) Step(g *graph.Graph, _ float64) {
	for _, callback := range s.callbacks {
		callback(g)
	}
	s.callbacks = nil
}

func (*callbackSystem) Close() {}

func callInStep(f *engine.Frame, callback func(*graph.Graph)) {
	s := f.Engine().System(func(*engine.Engine) *callbackSystem { return new(callbackSystem) })
	s.callbacks = append(s.callbacks, callback)
}

func callInDraw(callback func(*engine.Frame, *engine.Canvas)) func(*engine.Frame) {
	return func(f *engine.Frame) {
		engine.Queue(f, 0, 0, func(c *engine.Canvas, _ *int) { callback(f, c) })
	}
}

// uncomparable is a drawer and a sprite shader that cannot be compared.
type uncomparable []int

func (uncomparable) Draw(*engine.Canvas, []int)     {}
func (uncomparable) Call(*engine.Canvas) graph.Call { return graph.Call{} }

// fixedShader is a sprite shader that returns a given call.
type fixedShader struct{ call graph.Call }

func (s *fixedShader) Call(*engine.Canvas) graph.Call { return s.call }

func newPassFixture(t *testing.T, e *engine.Engine) *passFixture {
	t.Helper()
	device := e.Device()
	mipmapped := fixtureSpec
	mipmapped.Mipmapped = true
	x := &passFixture{
		buffer:       Must(device.NewBuffer(4096))(t),
		closedBuffer: Must(device.NewBuffer(4096))(t),
		hostBuffer:   (*gpu.Buffer)(Must((*driver.Device)(device).NewBuffer(4096, driver.Upload))(t)),
		image:        Must(device.NewImage(fixtureSpec))(t),
		closedImage:  Must(device.NewImage(fixtureSpec))(t),
		mipmapped:    Must(device.NewImage(mipmapped))(t),
	}
	x.closedBuffer.Close()
	x.closedImage.Close()
	f := e.Begin(0)
	callInStep(f, func(g *graph.Graph) { x.expiredHandle = x.importBuffer(g) })
	RequireNoError(t, f.End())
	return x
}

// listInvalidCalls returns invalid calls, keyed by a substring of the expected error. Text after a # only makes a key
// unique.
func listInvalidCalls(t *testing.T, e *engine.Engine) map[string]func(*engine.Frame) {
	t.Helper()
	target, closed := Must(e.NewTarget(8, 8))(t), Must(e.NewTarget(8, 8))(t)
	foreign := Must(NewEngine(t, engine.Options{Device: e.Device(), Width: 8, Height: 8}).NewTarget(8, 8))(t)
	closed.Close()
	sprite := Must(e.NewTarget(8, 8))(t).Sprite()
	drawWith := func(shader engine.SpriteShader) func(*engine.Frame) {
		return func(f *engine.Frame) { sprite.DrawWith(f, &engine.Shading{Shader: shader}) }
	}
	sample := func(i *engine.Image) func(*engine.Frame) {
		return callInDraw(func(_ *engine.Frame, c *engine.Canvas) { c.Draw(createPanel(c.Texture(i))) })
	}
	// A high view index, which the test's later frames never reuse, keeps the view in its ended state.
	endedView := e.Begin(0)
	for range 40 {
		endedView = endedView.View(nil, image.Rect(0, 0, 1, 1))
	}
	RequireNoError(t, endedView.End())

	calls := map[string]func(*engine.Frame){
		"Sprite.Draw: Image: the image is the view's own target": func(f *engine.Frame) {
			target.Sprite().At(engine.Vec{}).Draw(f.View(target, image.Rectangle{}))
		},
		"Canvas.Texture: the image is the view's own target": func(f *engine.Frame) {
			sample(target)(f.View(target, image.Rectangle{}))
		},
		"Canvas.Texture: the image is closed":          sample(closed),
		"Canvas.Texture: the image belongs to another": sample(foreign),
		"Frame.View: the image is closed":              func(f *engine.Frame) { f.View(closed, image.Rectangle{}) },
		"Image.WritePixels: len(pixels) is 1":          func(*engine.Frame) { target.WritePixels([]byte{0}) },
		"Frame.CaptureInto: p is nil":                  func(f *engine.Frame) { f.CaptureInto(nil) },

		"Frame.Queue: drawer is nil":   func(f *engine.Frame) { f.Queue(nil, 0, 0) },
		"Frame.Queue: drawer has type": func(f *engine.Frame) { f.Queue(uncomparable{}, 0, 0) },
		"engine.Queue: draw is nil":    func(f *engine.Frame) { engine.Queue(f, 0, 0, nil) },
		"engine.QueueAt: the sort position is [NaN 0]": func(f *engine.Frame) {
			engine.QueueAt(f, 0, engine.V(float32(math.NaN()), 0), func(*engine.Canvas, *int) {})
		},
		"Sprite.DrawWith: shading is nil":              func(f *engine.Frame) { sprite.DrawWith(f, nil) },
		"Sprite.DrawWith: Shader has type":             drawWith(uncomparable{}),
		"Sprite.DrawWith: the shader does not include": drawWith(new(fixedShader)),
		"of burn/sprite: a resource is unset":          drawWith(&fixedShader{shader.BurnSprite{}.Call()}),

		"Canvas.Draw: the call's Program is nil": callInDraw(func(_ *engine.Frame, c *engine.Canvas) {
			c.Draw(graph.Draw{Call: c.BindViewTextures(graph.Call{}, engine.LightTexture)})
		}),
		"uses scene as both color-attachment and": callInDraw(func(_ *engine.Frame, c *engine.Canvas) {
			c.Draw(createPanel(c.Scene()))
		}),
		"Canvas.Cover: pass custom: binding glow": callInDraw(func(_ *engine.Frame, c *engine.Canvas) {
			c.Cover("custom", shader.BloomComposite{}.Call())
		}),
		"Canvas.Filter: pass custom: engine/copy does not include": callInDraw(func(_ *engine.Frame, c *engine.Canvas) {
			c.Filter("custom", shader.EngineCopy{Source: c.Scene()}.Call())
		}),

		"the frame has ended#a view of an earlier frame": func(*engine.Frame) { sprite.Draw(endedView) },
		"Sprite.Draw: the frame has ended": callInDraw(func(f *engine.Frame, _ *engine.Canvas) {
			sprite.Draw(f)
		}),
		"Frame.View: the frame has ended": callInDraw(func(f *engine.Frame, _ *engine.Canvas) {
			f.Overlay()
		}),
		"Engine.Begin: the last frame has not ended": callInDraw(func(*engine.Frame, *engine.Canvas) {
			e.Begin(0)
		}),
		"Engine.Close: called during Frame.End": callInDraw(func(*engine.Frame, *engine.Canvas) {
			e.Fail(e.Close())
		}),
		"Frame.End: the frame has ended": callInDraw(func(f *engine.Frame, _ *engine.Canvas) {
			e.Fail(f.End())
		}),
	}
	for phrase, declare := range newPassFixture(t, e).listInvalidPasses() {
		calls[phrase+"#in Draw"] = callInDraw(func(_ *engine.Frame, c *engine.Canvas) { declare(c.Graph) })
		calls[phrase+"#in Step"] = func(f *engine.Frame) { callInStep(f, declare) }
		calls[phrase+"#in Submit"] = func(*engine.Frame) { e.Fail(e.Submit(declare)) }
	}
	return calls
}

// simulation is an engine with particles, and a sensor whose readback queue must stay paired with its metadata.
type simulation struct {
	engine *engine.Engine
	sparks *particles.System
	sensor *particles.Sensor
	calls  map[string]func(*engine.Frame)
}

func newSimulation(t *testing.T, device *gpu.Device) *simulation {
	t.Helper()
	e := NewEngine(t, engine.Options{Device: device, Width: 64, Height: 48})
	calls := listInvalidCalls(t, e)
	effect := particles.Sparks()
	effect.Emitters[0].Kind = "spark"
	sensor := particles.NewSensor(e, particles.Region{Size: engine.V(60, 60)})
	return &simulation{engine: e, sparks: particles.New(e, effect), sensor: sensor, calls: calls}
}

func (s *simulation) runFrame(t *testing.T, call func(*engine.Frame)) (*image.NRGBA, error) {
	t.Helper()
	f := s.engine.Begin(FrameSeconds)
	f.Background = engine.RGB(0x000040)
	s.sparks.Draw(f)
	call(f)
	capture := f.Capture()
	err := f.End()
	return Must(capture.Image())(t), err
}

func TestInvalidCallFailsOneFrameAndChangesNothingElse(t *testing.T) {
	device := OpenDevice(t, nil)
	tested, control := newSimulation(t, device), newSimulation(t, device)
	doNothing := func(*engine.Frame) {}
	// compareFrames runs one frame of each simulation, makes call in only one, and returns that frame's error.
	compareFrames := func(name string, call func(*engine.Frame), tolerance int) error {
		expectedImage := Must(control.runFrame(t, doNothing))(t)
		actualImage, err := tested.runFrame(t, call)
		AssertNear(t, name+": pixel difference", MaxPixelDifference(actualImage, expectedImage), 0, tolerance)
		if actual, expected := tested.sensor.Total(), control.sensor.Total(); actual != expected {
			t.Fatalf("%s: sensor: got %+v, expected %+v", name, actual, expected)
		}
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(tested.calls)) {
		expectedError, _, _ := strings.Cut(name, "#")
		// An invalid draw can change how the frame is composited, and so its rounding.
		AssertErrorContains(t, compareFrames(name, tested.calls[name], 1), expectedError)
		if err := compareFrames(name, doNothing, 0); err != nil {
			t.Fatalf("%s: next frame: got %v, expected no error", name, err)
		}
	}
	if tested.sensor.Total().Count == 0 {
		t.Error("got no particles in the sensor, expected some")
	}
}

func TestInvalidReadbackKeepsQueueInOrder(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	var queue graph.Readback[struct{}]
	defer queue.Close()
	// For the word 0, the source is never written, so the graph rejects the readback and delivers zeros.
	for _, word := range []uint32{7, 0, 9} {
		f := e.Begin(0)
		callInStep(f, func(g *graph.Graph) {
			source := g.TempBuffer("source", 4)
			if word != 0 {
				g.FillBuffer("fill", source, word)
			}
			g.ReadBuffer(&queue, source, struct{}{})
		})
		if err := f.End(); (err != nil) != (word == 0) {
			t.Fatalf("word %d: got error %v, expected one only for word 0", word, err)
		}
		RequireNoError(t, e.Wait())
		data, _, _ := queue.Next()
		if actual := gpu.Values[uint32](data); !slices.Equal(actual, []uint32{word}) {
			t.Errorf("readback: got %v, expected [%d]", actual, word)
		}
	}
}
