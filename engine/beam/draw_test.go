package beam_test

import (
	"image/color"
	"math"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/beam"
	"github.com/brume-engine/brume/engine/fog"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/solid"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestDrawHidesJoinsAndAddsCrossingBeams(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	tracer := beam.Of(e)
	tracer.Add(beam.White(v(-90, 0.5), 0))
	single := RenderFrame(t, e, 0, tracer.Draw)
	core, halo := single.LinearAt(64, 64)[0], single.LinearAt(64, 70)[0]
	if core < 1 || halo < 0.05 || halo > 0.3 {
		t.Errorf("got core %v and halo %v, expected at least 1, and 0.05 to 0.3", core, halo)
	}

	for x := float32(-40); x < 40; x += 0.7 {
		tracer.SetOptic(solid.Of(e).Add(solid.Segment{From: v(x, -9), To: v(x, 9)}), beam.Filter(engine.White))
	}
	subdivided := RenderFrame(t, e, 0, tracer.Draw)
	for i, expected := range single.Linear {
		AssertNear(t, "pixel of the subdivided beam", subdivided.Linear[i][0], expected[0], 0.06*expected[0]+0.02)
	}

	tracer.Add(beam.White(v(50.5, -90), math.Pi/2))
	AssertNear(t, "pixel where two beams cross", RenderFrame(t, e, 0, tracer.Draw).LinearAt(114, 64)[0], 2*core, 0.05)
}

func TestBeamsLightFogWithShadowsAndRevealFogOfWar(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	tracer := beam.Of(e)
	war := fog.NewWar(e, 4)
	tracer.Add(beam.White(v(-200, 0), 0))
	solid.Of(e).Add(solid.Box{Center: v(0, 22), Size: v(900, 4)})
	capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
		light.Ambient{}.Draw(f)
		fog.Mist().Draw(f)
		tracer.Draw(f)
		tracer.Reveal(war, 20)
	})
	if lit, shadowed := capture.LinearAt(64, 34)[0], capture.LinearAt(64, 94)[0]; lit < 0.03 || shadowed != 0 {
		t.Errorf("got fog %v beside the beam and %v behind the wall, expected at least 0.03, and 0", lit, shadowed)
	}
	if near, far := war.State(v(300, -10)), war.State(v(300, -40)); near != fog.InSight || far != fog.Unseen {
		t.Errorf("got the states %v near the beam and %v far from it, expected InSight and Unseen", near, far)
	}
}

func TestDrawShowsBlackHoleDiscAndRing(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	beam.Of(e).AddHole(beam.BlackHole(v(0, 0), 6))
	capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
		f.Background = engine.RGB(0x0000ff)
		beam.Of(e).Draw(f)
	})
	if disc := capture.NRGBAAt(64, 64); disc != (color.NRGBA{0, 0, 0, 255}) {
		t.Errorf("disc: got %v, expected opaque black", disc)
	}
	if ring := capture.NRGBAAt(70, 64); ring.R < 200 {
		t.Errorf("ring: got %v, expected R of at least 200", ring)
	}
	if outside := capture.NRGBAAt(1, 1); outside != (color.NRGBA{0, 0, 255, 255}) {
		t.Errorf("outside the zone: got %v, expected the blue background", outside)
	}
}
