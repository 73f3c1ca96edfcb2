package engine_test

import (
	"image"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/bloom"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	. "github.com/brume-engine/brume/internal/enginetest"
	"github.com/brume-engine/brume/internal/shader"
)

// drawStep adds one input to a view's compositor.
type drawStep func(*engine.Frame)

// queueInCanvas returns the step that calls draw with the view's canvas.
func queueInCanvas(draw func(*engine.Canvas)) drawStep {
	return func(f *engine.Frame) { engine.Queue(f, 0, 0, func(c *engine.Canvas, _ *int) { draw(c) }) }
}

// newHintedDraw returns the step that draws a small white quad with hints.
func newHintedDraw(hints graph.DrawHints) drawStep {
	return queueInCanvas(func(c *engine.Canvas) {
		panel := shader.DebugPanel{Source: c.Texture(nil)}
		panel.Push.Area = [4]float32{0, 0, 0.1, 0.1}
		c.Draw(graph.Draw{Call: panel.Call(), Quads: 1, Hints: hints})
	})
}

func TestCanvasDeclaresFewestPasses(t *testing.T) {
	rect := engine.Rect{Size: engine.V(128, 128), Color: engine.White}.Draw
	hdrRect := engine.Rect{Size: engine.V(4, 4), Color: engine.FromLinear(2, 0, 0)}.Draw
	ldrDraw := newHintedDraw(graph.DrawHints{LDR: true, Area: float32(math.Inf(1))})
	halfResDraw := newHintedDraw(graph.DrawHints{HalfRes: true})
	cover := queueInCanvas(func(c *engine.Canvas) { c.Cover("cover", shader.EngineOutput{}.Call()) })
	filter := queueInCanvas(func(c *engine.Canvas) { c.Filter("filter", shader.EngineOutput{}.Call()) })
	pointwise := queueInCanvas(func(c *engine.Canvas) { c.FilterPointwise("filter", shader.EngineOutput{}.Call()) })
	usePixelArt := func(f *engine.Frame) { f.Camera.Resolution = image.Pt(32, 32) }

	e := NewEngine(t, engine.Options{})
	for name, c := range map[string]struct {
		steps    []drawStep
		expected string
	}{
		"empty view":               {nil, "output"},
		"overdraw of 2":            {[]drawStep{rect, ldrDraw}, "output"},
		"overdraw of 3":            {[]drawStep{rect, ldrDraw, rect}, "scene output"},
		"overdraw of 3 in a batch": {[]drawStep{rect, rect, rect}, "scene output"},
		"HDR color":                {[]drawStep{hdrRect}, "scene output"},
		"no hints":                 {[]drawStep{newHintedDraw(graph.DrawHints{})}, "scene output"},
		"pixel art":                {[]drawStep{usePixelArt, rect}, "scene output"},
		"cover alone":              {[]drawStep{cover}, "cover"},
		"cover last":               {[]drawStep{rect, cover}, "scene cover"},
		"cover first":              {[]drawStep{cover, rect}, "cover scene output"},
		"cover in pixel art":       {[]drawStep{usePixelArt, cover}, "cover output"},
		"filter alone":             {[]drawStep{filter}, "scene filter"},
		"pointwise filter alone":   {[]drawStep{pointwise}, "filter"},
		"half resolution last":     {[]drawStep{rect, halfResDraw, halfResDraw}, "scene scene.half_res scene.upsample"},
		"half resolution first":    {[]drawStep{halfResDraw, rect}, "scene.half_res scene.upsample scene output"},
	} {
		f := e.Begin(0)
		f.Camera.Resolution = image.Point{}
		for _, step := range c.steps {
			step(f)
		}
		RequireNoError(t, f.End())
		RequireNoError(t, e.Wait())
		var names []string
		for _, pass := range e.Timings().Passes {
			if !strings.HasPrefix(pass.Name, "upload") {
				names = append(names, pass.Name)
			}
		}
		if actual := strings.Join(names, " "); actual != c.expected {
			t.Errorf("%s: got passes %q, expected %q", name, actual, c.expected)
		}
	}
}

// swapSPIRVNames exchanges two debug names, by exchanging the ID that precedes each in its OpName instruction.
func swapSPIRVNames(code, nameA, nameB string) string {
	a := strings.Index(code, nameA+"\x00") - 4
	b := strings.Index(code, nameB+"\x00") - 4
	swapped := []byte(code)
	copy(swapped[a:a+4], code[b:])
	copy(swapped[b:b+4], code[a:])
	return string(swapped)
}

func TestCanvasFilterSamplesBackgroundThroughCoverScene(t *testing.T) {
	// With the names of two bindings exchanged, the bloom's composite shader outputs what it samples from coverScene.
	program := *shader.BloomComposite{}.Call().Program
	program.Bindings = slices.Clone(program.Bindings)
	program.Bindings[0], program.Bindings[2] = program.Bindings[2], program.Bindings[0]
	program.Fragment = swapSPIRVNames(program.Fragment, program.Bindings[0], program.Bindings[2])
	drawCopy := queueInCanvas(func(c *engine.Canvas) {
		call := shader.BloomComposite{CoverScene: c.Texture(nil), Push: shader.BloomCompositePush{Strength: 1}}.Call()
		call.Program = &program
		c.Filter("copy", call)
	})
	capture := RenderFrame(t, NewEngine(t, engine.Options{}), 0, func(f *engine.Frame) {
		f.Background = engine.RGB(0x204080)
		drawCopy(f)
	})
	assertPixel(t, capture, 0, 0, toNRGBA(0x204080))
}

func TestOutputPreservesEvery8BitValue(t *testing.T) {
	texture := image.NewNRGBA(image.Rect(0, 0, 16, 16))
	for i := range 256 {
		texture.SetNRGBA(i%16, i/16, color.NRGBA{uint8(i), uint8(255 - i), uint8(i * 7), 0xff})
	}
	device := OpenDevice(t, nil)
	for _, format := range []gpu.Format{gpu.RGBA8SRGB, gpu.BGRA8SRGB, gpu.BGRA8} {
		target := Must(device.NewImage(gpu.ImageSpec{Width: 16, Height: 16, Format: format}))(t)
		e := NewEngine(t, engine.Options{Device: device, Target: target})
		particle := newSquareParticle(e, 16, engine.White, particles.Alpha, Must(e.NewImage(texture))(t))
		capture := RenderFrame(t, e, 0, particle.Draw)
		for i := range 256 {
			assertPixel(t, capture, i%16, i/16, texture.NRGBAAt(i%16, i/16))
		}
	}
}

func TestOutputToneMapsSmoothlyToWhite(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	previous := toNRGBA(red)
	for channel := float32(1); channel < 12; channel *= 1.02 {
		capture := RenderFrame(t, e, 0, func(f *engine.Frame) { f.Background = engine.Color{R: channel, A: 1} })
		actual := capture.NRGBAAt(5, 5)
		if actual.R != 0xff || actual.G != actual.B || actual.G < previous.G || actual.G-previous.G > 8 {
			t.Fatalf("R = %v: got %v, expected up to 8 more of both green and blue than %v", channel, actual, previous)
		}
		previous = actual
	}
	if previous != toNRGBA(white) {
		t.Errorf("the brightest red: got %v, expected white", previous)
	}
}

func TestBloomSpreadsOnlyColorAboveThreshold(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	renderSquare := func(c engine.Color) FrameCapture {
		return RenderFrame(t, e, 0, func(f *engine.Frame) {
			engine.Rect{Size: engine.V(16, 16), Color: c}.Draw(f)
			bloom.Bloom{Threshold: 1, Strength: 0.5, Reach: 0.25}.Draw(f)
		})
	}
	AssertNear(t, "the pixel count of a white square", len(renderSquare(engine.White).FindLitPixels()), 256, 0)

	hdrColor := engine.Color{R: 2, A: 1}
	capture, linearRed := renderSquare(hdrColor), float64(hdrColor.Linear()[0])
	AssertNear(t, "the red per pixel of the square", capture.SumColor()[0]/256, linearRed+0.5*(linearRed-1), 0.15)
	AssertNear(t, "the centroid's distance from the center", capture.Centroid().Len(), 0, 0.1)
	if near, far := capture.LinearAt(64+12, 64)[0], capture.LinearAt(64+24, 64)[0]; near < far || far == 0 {
		t.Errorf("got %v at 12 pixels and %v at 24, expected a positive, decreasing glow", near, far)
	}
}

func TestBloomAcceptsThresholdAboveOneThousand(t *testing.T) {
	capture := RenderFrame(t, NewEngine(t, engine.Options{Linear: true}), 0, func(f *engine.Frame) {
		engine.Rect{Size: engine.V(16, 16), Color: engine.FromLinear(2500, 0, 0)}.Draw(f)
		bloom.Bloom{Threshold: 2000, Strength: 1, Reach: 0.25}.Draw(f)
	})
	AssertNear(t, "the red per pixel of the square", capture.SumColor()[0]/256, 3000, 150)
}
