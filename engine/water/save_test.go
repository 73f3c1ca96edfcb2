package water_test

import (
	"encoding/binary"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/water"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// shortStep is a frame that is shorter than a step of the springs.
const shortStep = 1.0 / 144

// newDisturbedPond returns a body between two steps, with waves, droplets, a pending ripple and a pending splash.
func newDisturbedPond(t testing.TB, e *engine.Engine) *water.Body {
	t.Helper()
	settings := newPondSettings()
	settings.Tint = engine.RGBA(0x20c04080)
	settings.Passes = 6
	body := water.New(e, settings)
	object := water.NewObject(e, v(-20, -8), v(10, 10))
	RunFrames(t, e, 1, 0)
	object.MoveTo(v(-20, -4))
	RunFrames(t, e, 20, shortStep)
	object.Close()
	newRain(e).Insert(particles.Particle{Position: v(30, -1), Velocity: v(0, 600)})
	RunFrames(t, e, 1, 0)
	RunFrames(t, e, 1, shortStep)
	body.Splash(45, 200)
	return body
}

func TestUnmarshalMatchesNextFramesInAnotherEngine(t *testing.T) {
	device := OpenDevice(t, nil)
	first, second := NewEngine(t, engine.Options{Device: device}), NewEngine(t, engine.Options{Device: device})
	original := newDisturbedPond(t, first)
	saved := Must(original.MarshalBinary())(t)

	// The second engine has a different time, and a body that the restore must not disturb.
	other := water.New(second, water.Pond(v(900, 0), 120, 60))
	restored := water.New(second, water.Pond(v(0, 9), 30, 30))
	other.Splash(900, 600)
	restored.Splash(0, 600)
	RequireNoError(t, second.Begin(0.305).End())
	RequireNoError(t, restored.UnmarshalBinary(saved))
	if restored.Settings() != original.Settings() {
		t.Errorf("got the settings %+v, expected %+v", restored.Settings(), original.Settings())
	}
	if actual, expected := sampleHeights(restored), sampleHeights(original); !slices.Equal(actual, expected) {
		t.Errorf("got the heights %v, expected %v", actual, expected)
	}

	render := func(e *engine.Engine, body *water.Body, frame int) FrameCapture {
		if frame == 10 {
			water.NewObject(e, v(10, -8), v(10, 10)).MoveTo(v(10, -4))
		}
		return RenderFrame(t, e, shortStep, func(f *engine.Frame) {
			engine.Rect{Size: v(20, 100), Color: engine.White}.Draw(f)
			body.Draw(f)
		})
	}
	for frame := range 24 {
		originalImage := render(first, original, frame).NRGBA
		restoredImage := render(second, restored, frame).NRGBA
		AssertNear(t, "the pixel difference", MaxPixelDifference(originalImage, restoredImage), 0, 1)
		for i, expected := range sampleHeights(original) {
			AssertNear(t, "a height", sampleHeights(restored)[i], expected, 1e-5)
		}
	}

	third := NewEngine(t, engine.Options{Device: device})
	control := water.New(third, other.Settings())
	control.Splash(900, 600)
	RunFrames(t, third, 1, 0.305+24*shortStep)
	AssertNear(t, "the other body's height", other.HeightAt(900), control.HeightAt(900), 1e-4)
}

func TestUnmarshalLoadsVersion1Fixture(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	original := newDisturbedPond(t, e)
	restored := water.New(e, water.Pond(v(0, 0), 30, 30))
	RequireNoError(t, restored.UnmarshalBinary(Must(os.ReadFile("testdata/body-v1.bin"))(t)))
	if restored.Settings() != original.Settings() || measureAmplitude(restored) < 1 {
		t.Fatalf("got the settings %+v and the amplitude %v, expected %+v and at least 1",
			restored.Settings(), measureAmplitude(restored), original.Settings())
	}
	RunFrames(t, e, 3, FrameSeconds)
	for i, expected := range sampleHeights(original) {
		AssertNear(t, "a height", sampleHeights(restored)[i], expected, 1e-3)
	}
}

func TestUnmarshalRejectsInvalidRecords(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	body := water.New(e, newPondSettings())
	valid := Inflate(t, Must(os.ReadFile("testdata/body-v1.bin"))(t))
	before := Must(body.MarshalBinary())(t)
	nan := float32(math.NaN())
	const widthOffset, firstSpringOffset, dropletOffset = 16, 152, 152 + 21*16
	for message, c := range map[string]struct {
		offset int
		value  float32
	}{
		"Width is NaN":                   {widthOffset, nan},
		"spring count is 21, expected 2": {widthOffset, 6},
		"spring 0: the height is NaN":    {firstSpringOffset, nan},
		"droplets":                       {dropletOffset, 1},
	} {
		contents := slices.Clone(valid)
		binary.LittleEndian.PutUint32(contents[c.offset:], math.Float32bits(c.value))
		AssertErrorContains(t, body.UnmarshalBinary(Deflate(t, contents)), "Body.UnmarshalBinary", message)
	}
	if !slices.Equal(Must(body.MarshalBinary())(t), before) {
		t.Error("the body changed despite the errors")
	}
	body.Close()
	AssertErrorContains(t, body.UnmarshalBinary(before), "closed")
	RequireNoError(t, e.Begin(FrameSeconds).End())
}

func FuzzUnmarshalBinary(f *testing.F) {
	e := NewEngine(f, engine.Options{Width: 16, Height: 16})
	body := water.New(e, newPondSettings())
	f.Add(Inflate(f, Must(os.ReadFile("testdata/body-v1.bin"))(f)))
	f.Add(Inflate(f, Must(body.MarshalBinary())(f)))
	f.Fuzz(func(t *testing.T, contents []byte) {
		if body.UnmarshalBinary(Deflate(t, contents)) == nil {
			RenderFrame(t, e, FrameSeconds, body.Draw)
		}
	})
}
