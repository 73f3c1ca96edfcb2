package beam_test

import (
	"math"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/beam"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/solid"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestHeatWarmsEmitsAndCools(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	tracer := beam.Of(e)
	ball := solid.Of(e).Add(solid.Circle{Radius: 8})
	target := solid.Of(e).Add(solid.Circle{Center: v(99, 0), Radius: 8})
	iron := beam.NewHeat(e, ball, beam.Iron())
	source := tracer.Add(newLaserThroughOrigin(math.Pi / 2))
	assertEmitting := func(label string, expected bool) {
		t.Helper()
		if _, power := tracer.LightOn(target); (power > 0) != expected {
			t.Errorf("%s: got the emitted power %v, expected emission to be %v", label, power, expected)
		}
	}
	render := func() FrameCapture {
		return RenderFrame(t, e, 0, func(f *engine.Frame) {
			light.Ambient{}.Draw(f)
			engine.Rect{Center: v(0, 40), Size: v(20, 20), Color: engine.White}.Draw(f)
			iron.Draw(f)
		})
	}

	source.Power = 0.5
	RunFrames(t, e, 10, 0.25)
	AssertNear(t, "temperature under a weak beam", iron.Temperature, 0, 0)

	source.Power = 1
	RunFrames(t, e, 2, 0.25)
	if glow := render().NRGBAAt(64, 64); glow.R < 100 || glow.G > 60 {
		t.Errorf("at temperature %v: got %v, expected a red glow", iron.Temperature, glow)
	}
	assertEmitting("red hot", false)

	RunFrames(t, e, 5, 0.25)
	capture := render()
	if glow, floor := capture.NRGBAAt(64, 64), capture.NRGBAAt(64, 104); glow.B < 250 || floor.R < 100 {
		t.Errorf("at temperature %v: got %v and %v, expected a white glow and a lit floor",
			iron.Temperature, glow, floor)
	}
	assertEmitting("white hot", true)

	source.Close()
	RunFrames(t, e, 17, 0.25)
	AssertNear(t, "temperature after cooling", iron.Temperature, 0, 0)
	assertEmitting("after cooling", false)

	iron.Strike()
	RunFrames(t, e, 3, 0.25)
	assertEmitting("0.75 s after Strike", true)
	RunFrames(t, e, 2, 0.25)
	assertEmitting("1.25 s after Strike", false)
}

func TestHeatBurnsWoodAwayAndUnblocksBeam(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	crate := solid.Of(e).Add(solid.Box{Size: v(20, 20)})
	wood := beam.NewHeat(e, crate, beam.Wood())
	source := beam.Of(e).Add(newLaserThroughOrigin(0))

	RunFrames(t, e, 6, 0.25)
	if wood.Fire.Flame == 0 {
		t.Errorf("got the stage %+v, expected flames", wood.Fire.Stage)
	}
	AssertNear(t, "x at the end of the blocked path", getLastSegment(source).To[0], -10, 0)

	RunFrames(t, e, 8, 0.25)
	if !wood.BurnedAway() || !crate.Closed() {
		t.Errorf("got BurnedAway %v and Closed %v, expected both true", wood.BurnedAway(), crate.Closed())
	}
	if x := getLastSegment(source).To[0]; x < 100 {
		t.Errorf("x at the end of the unblocked path: got %v, expected at least 100", x)
	}
}

func TestHeatValidatesEmittedLaser(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	target := solid.Of(e).Add(solid.Circle{Radius: 10})
	material := beam.Iron()
	material.Emits.Rays = -1
	beam.NewHeat(e, target, material)
	AssertErrorContains(t, e.Begin(FrameSeconds).End(), "Emits", "Rays is -1")

	material.Emits = beam.Laser{}
	beam.NewHeat(e, target, material).Strike()
	RunFrames(t, e, 2, FrameSeconds)
}
