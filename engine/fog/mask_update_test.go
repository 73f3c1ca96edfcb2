package fog_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/fog"
	"github.com/brume-engine/brume/engine/solid"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// runFrameAt runs an empty frame with the camera at center.
func runFrameAt(t *testing.T, e *engine.Engine, center engine.Vec, step float64) {
	t.Helper()
	f := e.Begin(step)
	f.Camera.Center = center
	RequireNoError(t, f.End())
}

func computeMaxDifference(a, b FrameCapture) (difference float64) {
	for i := range a.Linear {
		difference = max(difference, math.Abs(float64(a.Linear[i][0]-b.Linear[i][0])))
	}
	return difference
}

func TestLanternsOutOfViewDeclareNoPass(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	renderClearMask(t, e, FrameSeconds)
	idleBytes := e.Device().AllocatedBytes()
	var lanterns []*fog.Lantern
	for i := range 2200 {
		lanterns = append(lanterns, fog.NewLantern(e, v(float32(i%50*600+5000), float32(i/50*600)), 160))
	}
	for range 5 {
		for _, l := range lanterns[:200] {
			l.MoveTo(l.Position().Add(v(3, 0)))
		}
		renderClearMask(t, e, FrameSeconds)
		if HasPass(e, "fog.update_clear_mask") || HasPass(e, "fog.clear_mask") {
			t.Fatalf("got the passes %v, expected none for the mask", e.Timings().Passes)
		}
		if actual := e.Device().AllocatedBytes(); actual > idleBytes {
			t.Fatalf("got %d allocated bytes, expected at most %d", actual, idleBytes)
		}
	}
	runFrameAt(t, e, lanterns[2199].Position(), FrameSeconds)
	AssertNear(t, "the mask at the last lantern", getRed(renderClearMask(t, e, 0), 0, 0), 1, 0)
	if !HasPass(e, "fog.clear_mask") {
		t.Errorf("got the passes %v, expected fog.clear_mask for a lantern in view", e.Timings().Passes)
	}
}

func TestLanternsUpdateMaskOnlyAfterChanges(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	l := fog.NewLantern(e, v(-30, 0), 200)
	door := solid.Of(e).Add(solid.Box{Center: v(0, 900), Size: v(4, 400)})
	for _, c := range []struct {
		name           string
		change         func()
		halfway, final float32
	}{
		{"nothing", func() {}, 1, 1},
		{"a closed door", func() { door.MoveTo(v(0, 0)) }, 0.5, 0},
		{"an open door", door.Close, 1, 1},
		{"a lower strength", func() { l.Strength = 0.25 }, 0.5, 0.25},
		{"closing", l.Close, 0, 0},
	} {
		c.change()
		AssertNear(t, c.name+": the value after Fade/2", getRed(renderClearMask(t, e, 0.75), 30, 0), c.halfway, 0.005)
		if !HasPass(e, "fog.update_clear_mask") {
			t.Errorf("%s: got no update pass, expected one after the change", c.name)
		}
		RunFrames(t, e, 1, 0.8)
		solid.Of(e).Add(solid.Circle{Center: v(2000, 0), Radius: 5})
		AssertNear(t, c.name+": the final value", getRed(renderClearMask(t, e, 5), 30, 0), c.final, 0.005)
		if HasPass(e, "fog.update_clear_mask") {
			t.Errorf("%s: the mask is still updated after it has converged", c.name)
		}
	}
}

func TestLanternsMaskIsIndependentOfCameraHistory(t *testing.T) {
	device := OpenDevice(t, nil)
	for _, c := range []struct {
		center                   engine.Vec
		fade                     float64
		frameCount, lanternCount int
	}{{v(0, 0), 0.5, 50, 3}, {v(1e6, -1e6), 0.5, 50, 3}, {v(0, 0), 0, 9, 3}, {v(64, 64), 30, 620, 1}} {
		render := func(isInView func(frame int) bool) FrameCapture {
			e := NewEngine(t, engine.Options{Device: device, Linear: true, Width: 96, Height: 96})
			random := rand.New(rand.NewPCG(5, 5))
			fog.LanternsOf(e).Fade = c.fade
			solid.Of(e).Add(solid.Box{Center: c.center, Size: v(6, 30), Angle: 0.3})
			var lanterns []*fog.Lantern
			for range c.lanternCount {
				lanterns = append(lanterns, fog.NewLantern(e, RandomPoint(random, c.center, 30), 20))
				lanterns[len(lanterns)-1].Strength = 0.7
			}
			for frame := range c.frameCount {
				for i, l := range lanterns {
					if (frame/10+i)%3 != 0 || c.lanternCount == 1 { // the others are at rest
						direction := engine.UnitVector(5*float32(frame)/float32(c.frameCount) + float32(i))
						l.MoveTo(c.center.Add(direction.Mul(35)))
					}
				}
				if frame == c.frameCount-8 && c.lanternCount > 1 {
					lanterns[2].Close()
					lanterns = lanterns[:2]
				}
				f := e.Begin(FrameSeconds)
				f.Camera.Center = c.center
				f.Hidden = !isInView(frame)
				RequireNoError(t, f.End())
			}
			return renderClearMask(t, e, FrameSeconds)
		}
		expected := render(func(int) bool { return true })
		if expected.SumColor()[0] < 100 {
			t.Fatalf("%+v: got a mask total of %v, expected at least 100", c, expected.SumColor()[0])
		}
		for name, isInView := range map[string]func(int) bool{
			"never":     func(int) bool { return false },
			"sometimes": func(frame int) bool { return frame%13 < 2 },
		} {
			AssertNear(t, fmt.Sprintf("%+v, %s in view: the difference", c, name),
				computeMaxDifference(render(isInView), expected), 0, 0.005)
		}
	}
}

func TestLanternsTrailAppearsUnderPanningCamera(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	l := fog.NewLantern(e, v(0, 0), 30)
	runFrameAt(t, e, v(-300, 0), 0)
	for i := range 30 {
		l.MoveTo(v(20*float32(i+1), 0))
		runFrameAt(t, e, v(20*float32(i+1)-300, 0), FrameSeconds)
	}
	// The lantern was at x = 300 fifteen frames ago, and stayed within half its radius for one more.
	AssertNear(t, "the trail", getRed(renderClearMask(t, e, 0), 0, 0), 1-14.0/90, 0.01)
}

func TestLanternTeleportErasesTrailOutOfView(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	l := fog.NewLantern(e, v(-30, 0), 20)
	fog.NewLantern(e, v(30, 0), 20).Strength = 0.5
	runFrameAt(t, e, v(0, 0), FrameSeconds)
	l.MoveTo(v(-30, 30))
	runFrameAt(t, e, v(0, 0), FrameSeconds)
	runFrameAt(t, e, v(5000, 0), FrameSeconds)
	l.Teleport(v(900, 0))
	runFrameAt(t, e, v(5000, 0), FrameSeconds)
	runFrameAt(t, e, v(0, 0), FrameSeconds)
	capture := renderClearMask(t, e, 0)
	AssertNear(t, "the old position", getRed(capture, -30, 0), 0, 0)
	AssertNear(t, "the other lantern", getRed(capture, 30, 0), 0.5, 0.005)
}

func TestLanternTrailIsIndependentOfFrameRate(t *testing.T) {
	device := OpenDevice(t, nil)
	render := func(frameCount int) FrameCapture {
		e := NewEngine(t, engine.Options{Device: device, Linear: true, Width: 128, Height: 48})
		l := fog.NewLantern(e, v(-50, 0), 20)
		RunFrames(t, e, 1, 0)
		for i := range frameCount {
			l.MoveTo(v(100*float32(i+1)/float32(frameCount)-50, 0))
			RequireNoError(t, e.Begin(1.5/float64(frameCount)).End())
		}
		return renderClearMask(t, e, 0)
	}
	expected := render(360)
	for _, frameCount := range []int{1, 15, 90} {
		AssertNear(t, fmt.Sprint("the difference in ", frameCount, " frames"),
			computeMaxDifference(render(frameCount), expected), 0, 0.02)
	}
}

func TestLanternsReportViewOverCapacity(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	fog.NewLantern(e, v(0, 0), 1e8)
	f := e.Begin(0)
	f.Camera.Zoom = 1e-3
	AssertErrorContains(t, f.End(), "Lanterns: a mask covers at most")
	f = e.Begin(0)
	f.Camera.Zoom = 1
	RequireNoError(t, f.End())
	AssertNear(t, "the mask", getRed(renderClearMask(t, e, 0), 0, 0), 1, 0)
}

func TestWarUpdatesMaskOnlyAfterChanges(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	war := fog.NewWar(e, 4)
	door := solid.Of(e).Add(solid.Box{Center: v(20, 900), Size: v(4, 400)})
	war.LineOfSight = true
	radius := float32(60)
	for _, c := range []struct {
		change   func()
		expected fog.State
	}{
		{func() {}, fog.InSight},
		{func() { door.MoveTo(v(20, 0)) }, fog.Remembered},
		{func() { war.LineOfSight = false }, fog.InSight},
		{func() { radius = 10 }, fog.Remembered},
		{func() { radius = 60 }, fog.InSight},
		{func() { radius = 0 }, fog.Remembered},
	} {
		c.change()
		var wasUpdated []bool
		for range 2 {
			war.Reveal(v(0, 0), radius)
			RunFrames(t, e, 1, FrameSeconds)
			wasUpdated = append(wasUpdated, HasPass(e, "fog.update_visibility_mask"))
			assertStates(t, war, map[engine.Vec]fog.State{{40, 0}: c.expected})
		}
		if !slices.Equal(wasUpdated, []bool{true, false}) {
			t.Errorf("got the updates %v in two frames, expected only the first", wasUpdated)
		}
	}
}

func TestWarSegmentUsesOnlyPagesThatItTouches(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	war := fog.NewWar(e, 4)
	origin := v(1e6, -1e6)
	war.Reveal(origin, 1e8)
	AssertErrorContains(t, e.Begin(0).End(), "War.Reveal: a mask covers at most")
	war.RevealSegment(origin, origin.Add(v(25_000, 25_000)), 10) // its bounding box has 38,000 pages
	RunFrames(t, e, 1, FrameSeconds)
	for offset := float32(0); offset < 25_000; offset += 61 {
		onSegment := origin.Add(v(offset, offset))
		assertStates(t, war, map[engine.Vec]fog.State{
			onSegment.Add(v(5, -5)):   fog.InSight,
			onSegment.Add(v(-5, 5)):   fog.InSight,
			onSegment.Add(v(12, -12)): fog.Unseen,
		})
	}
}
