package overlay

import (
	"testing"

	"github.com/brume-engine/brume/demo/scene"
	"github.com/brume-engine/brume/demo/scene/dungeon"
	"github.com/brume-engine/brume/demo/scene/embers"
	"github.com/brume-engine/brume/demo/scene/flood"
	"github.com/brume-engine/brume/demo/scene/lantern"
	"github.com/brume-engine/brume/demo/scene/spells"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/input"
	"github.com/brume-engine/brume/engine/particles"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// fixture is a started scene with its panel.
type fixture struct {
	engine *engine.Engine
	setup  *scene.Setup
	panel  *Panel
	draw   scene.DrawFunc
	input  input.State
}

func newFixture(t *testing.T, s scene.Scene, assignments ...string) *fixture {
	t.Helper()
	e := NewEngine(t, engine.Options{Width: 320, Height: 180})
	setup := Must(s.NewSetup(assignments))(t)
	setup.ScreenSize = engine.V(320, 180)
	setup.PixelsPerUnit = 1
	return &fixture{engine: e, setup: setup, panel: NewPanel(&s, setup), draw: Must(s.Start(e, setup))(t)}
}

func (x *fixture) runFrame(t *testing.T) {
	t.Helper()
	f := x.engine.Begin(FrameSeconds)
	x.draw(f, x.panel.HandleInput(f, &x.input))
	x.panel.Draw(f)
	RequireNoError(t, f.End())
	x.input.Advance()
}

func TestSliderChangesSettingOfRunningScene(t *testing.T) {
	x := newFixture(t, embers.New(), "count=1000")
	x.input.MouseInside = true
	x.input.Mouse = engine.V(trackLeft+trackWidth/5, firstRowTop+trackOffsetY)
	x.input.Set(input.MouseLeft, true)
	x.runFrame(t)
	x.input.Set(input.MouseLeft, false)
	for range 30 {
		x.runFrame(t)
	}
	RequireNoError(t, x.engine.Wait())

	const glintCount = 1275 // a fixed-rate emitter that the setting does not scale
	count := x.setup.Value("count")
	AssertNear(t, "count setting", count, 10_000, 200)
	AssertNear(t, "live particle count", particles.Total(x.engine).Live, int(count)+glintCount, 400)
}

func TestSliderLimitsAreValidSettings(t *testing.T) {
	for _, s := range []scene.Scene{lantern.New(), dungeon.New(), spells.New(), flood.New()} {
		x := newFixture(t, s)
		for _, slider := range x.panel.sliders {
			for fraction, expected := range []float64{slider.Min, slider.Max} {
				slider.setFraction(float64(fraction))
				AssertNear(t, slider.Name, slider.Value, expected, 0)
				x.runFrame(t)
			}
		}
	}
}
