package engine_test

import (
	"bytes"
	"errors"
	"image"
	"testing"

	"github.com/brume-engine/brume/engine"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// BenchmarkSprites reports the CPU time per sprite, up to the frame's submission.
func BenchmarkSprites(b *testing.B) {
	e := Must(engine.New(engine.Options{Width: 64, Height: 64}))(b)
	defer func() { RequireNoError(b, e.Close()) }()
	sheets := [2]*engine.Image{}
	for i := range sheets {
		sheets[i] = Must(e.NewImage(image.NewGray(image.Rect(0, 0, 64, 64))))(b)
	}
	for name, modify := range map[string]func(*engine.Frame, *engine.Sprite, int){
		"identical": func(*engine.Frame, *engine.Sprite, int) {},
		"two images": func(_ *engine.Frame, s *engine.Sprite, i int) {
			s.Image = sheets[i&1]
			s.Region = image.Rect(0, 0, 16, 16).Add(image.Pt(i&48, 0))
		},
		"rotated and tinted": func(_ *engine.Frame, s *engine.Sprite, i int) {
			s.Angle = float32(i)
			s.Color.R = float32(i&255) / 256
		},
		"sorted": func(f *engine.Frame, _ *engine.Sprite, _ int) { f.Layer.SortByY = true },
	} {
		b.Run(name, func(b *testing.B) {
			const count = 50_000
			var nanoseconds int64
			for b.Loop() {
				f, s := e.Begin(FrameSeconds), sheets[0].Sprite()
				for i := range count {
					s.Position = engine.V(1000, float32(i*7919&1023))
					modify(f, &s, i)
					s.Draw(f)
				}
				RequireNoError(b, f.End())
				nanoseconds += e.Timings().CPU.Nanoseconds()
				RequireNoError(b, e.Wait())
			}
			b.ReportMetric(float64(nanoseconds)/float64(b.N)/count, "ns/sprite")
		})
	}
}

// BenchmarkText reports the CPU time per glyph of unchanged text, up to the frame's submission.
func BenchmarkText(b *testing.B) {
	e := Must(engine.New(engine.Options{Width: 64, Height: 64}))(b)
	defer func() { RequireNoError(b, e.Close()) }()
	const lineCount = 1000
	text := engine.Text{Text: "The quick brown fox jumps over the lazy dog", Size: 14, Color: engine.White}
	var nanoseconds int64
	for b.Loop() {
		f := e.Begin(FrameSeconds)
		for i := range lineCount {
			text.Position = engine.V(1000, float32(i))
			text.Draw(f)
		}
		RequireNoError(b, f.End())
		nanoseconds += e.Timings().CPU.Nanoseconds()
		RequireNoError(b, e.Wait())
	}
	b.ReportMetric(float64(nanoseconds)/float64(b.N)/float64(lineCount*len(text.Text)), "ns/glyph")
}

// BenchmarkRoundTrip measures the upload of a host's 1080p image and its readback, with no effect in between.
func BenchmarkRoundTrip(b *testing.B) {
	e := Must(engine.New(engine.Options{Width: 1920, Height: 1080}))(b)
	defer e.Close()
	input, pixels := Must(e.NewTarget(1920, 1080))(b), bytes.Repeat([]byte{0xff}, 4*1920*1080)
	var capture engine.Picture
	for b.Loop() {
		input.WritePixels(pixels)
		f := e.Begin(FrameSeconds)
		input.Sprite().At(engine.Vec{}).Draw(f)
		f.CaptureInto(&capture)
		RequireNoError(b, errors.Join(f.End(), capture.Pixels(pixels)))
	}
}
