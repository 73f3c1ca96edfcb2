package engine_test

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	. "github.com/brume-engine/brume/internal/enginetest"
	"github.com/brume-engine/brume/internal/shader"
)

func TestHostPixelsSurviveRoundTripWithoutAllocation(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 256, Height: 256})
	target := Must(e.NewTarget(256, 256))(t)
	var input []byte
	for i := range 256 * 256 {
		alpha := i / 256
		input = append(input, uint8(i%256*alpha/255), uint8(alpha), 0, uint8(alpha))
	}
	var colorCapture, lightCapture engine.Picture
	output, lightPixels := make([]byte, len(input)), make([]byte, len(input))
	runRoundTrip := func() {
		target.WritePixels(input)
		f := e.Begin(0)
		f.Background = engine.Color{}
		f.Layer.Unlit = true
		light.Ambient{Color: engine.RGB(red)}.Draw(f)
		target.Sprite().At(engine.Vec{}).Draw(f)
		f.CaptureInto(&colorCapture)
		f.CaptureLight(&lightCapture, 1/0.216) // 0.216 is the linear value of 128
		RequireNoError(t, f.End())
		RequireNoError(t, colorCapture.Pixels(output))
		RequireNoError(t, lightCapture.Pixels(lightPixels))
	}
	AssertNear(t, "the allocations of a round trip", testing.AllocsPerRun(5, runRoundTrip), 0, 0)
	for i := range input {
		if difference := int(output[i]) - int(input[i]); max(difference, -difference) > 1 {
			t.Fatalf("pixel %d: got %v, expected %v", i/4, output[i/4*4:][:4], input[i/4*4:][:4])
		}
	}
	if actual, expected := lightPixels[:4], []byte{128, 0, 0, 255}; !bytes.Equal(actual, expected) {
		t.Errorf("the captured light: got %v, expected %v", actual, expected)
	}
}

func TestHostDeviceAndImageCanBeAdopted(t *testing.T) {
	// A second engine acts as the host, and renders to the image first.
	hostDevice := OpenDevice(t, nil)
	hostImage := Must(hostDevice.NewImage(gpu.ImageSpec{Width: 64, Height: 64, Format: gpu.BGRA8SRGB}))(t)
	host := NewEngine(t, engine.Options{Device: hostDevice, Target: hostImage})
	RenderFrame(t, host, 0, func(f *engine.Frame) { f.Background = engine.RGB(blue) })

	device := Must(gpu.Adopt(hostDevice.Host()))(t)
	target := Must(device.AdoptImage(gpu.HostImage{
		Handle: hostImage.Handle(), Width: 64, Height: 64, Format: gpu.BGRA8SRGB,
		Before: gpu.TransferSource, After: gpu.TransferSource,
	}))(t)
	embedded := Must(engine.New(engine.Options{Device: device, Target: target}))(t)
	particle := newSquareParticle(embedded, 10, engine.RGB(red), particles.Add, nil)
	for range 3 {
		f := embedded.Begin(FrameSeconds)
		f.Over = true
		f.Background = engine.Color{}
		particle.Draw(f)
		RequireNoError(t, f.End())
	}
	RequireNoError(t, errors.Join(embedded.Close(), device.Close()))

	capture := RenderFrame(t, host, 0, func(f *engine.Frame) { f.Hidden = true })
	assertPixel(t, capture, 32, 32, toNRGBA(red|blue))
	assertPixel(t, capture, 2, 2, toNRGBA(blue))
	_, err := gpu.Adopt(gpu.Host{})
	AssertErrorContains(t, err, "gpu.Adopt: Instance is 0")
}

func TestHostShaderWithInvalidBindingIsReportedByName(t *testing.T) {
	device := OpenDevice(t, nil)
	for expected, corrupt := range map[string]func(*graph.Graph, *graph.Call){
		"binding 1, impulses, which is not declared": func(_ *graph.Graph, c *graph.Call) {
			c.Program.Bindings = c.Program.Bindings[:1]
		},
		"binding 0, splashes, which is declared as other": func(_ *graph.Graph, c *graph.Call) {
			c.Program.Bindings[0] = "other"
		},
		"PushBytes is 100": func(_ *graph.Graph, c *graph.Call) {
			c.Program.PushBytes = 100
		},
		"binding impulses of water/splash: a resource is unset": func(_ *graph.Graph, c *graph.Call) {
			c.Bind("impulses", graph.Ref{})
		},
		"binding impulses of water/splash: pixels is an image, expected a buffer": func(g *graph.Graph, c *graph.Call) {
			c.Bind("impulses", g.TempImage("pixels", gpu.ImageSpec{Width: 1, Height: 1, Format: gpu.RGBA8}).Ref)
		},
	} {
		g, impulses := graph.New(device), Must(device.NewBuffer(4))(t)
		call := shader.WaterSplash{
			Splashes: g.Upload(shader.SpringSplash{}),
			Impulses: g.ImportBuffer("impulses", impulses),
		}.Call()
		call.Program = new(*call.Program)
		call.Program.Bindings = slices.Clone(call.Program.Bindings)
		corrupt(g, &call)
		g.Dispatch("custom", call, 1)
		_, err := g.Submit(nil)
		AssertErrorContains(t, err, expected)
		g.Close()
	}
}
