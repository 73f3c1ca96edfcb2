package water_test

import (
	"slices"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/water"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestObjectReportsEntriesAndExitsThroughEachSide(t *testing.T) {
	type crossing struct {
		entered bool
		side    water.Side
	}
	surfaceEntry := crossing{true, water.Surface}
	for _, c := range []struct {
		name     string
		path     []engine.Vec
		expected []crossing
	}{
		{"floating", []engine.Vec{{0, -30}, {0, 5}, {0, 0}, {0, 8}, {0, -1}, {0, 4}}, []crossing{surfaceEntry}},
		{
			"entering twice",
			[]engine.Vec{{0, -30}, {0, 5}, {0, -90}, {0, 5}},
			[]crossing{surfaceEntry, {false, water.Surface}, surfaceEntry},
		},
		{"crossing in one frame", []engine.Vec{{0, -300}, {0, 300}}, []crossing{surfaceEntry, {false, water.Bottom}}},
		{
			"crossing horizontally",
			[]engine.Vec{{-90, 30}, {0, 30}, {90, 30}},
			[]crossing{{true, water.Left}, {false, water.Right}},
		},
		{"missing the body", []engine.Vec{{-90, -30}, {-90, 90}, {90, 90}}, nil},
		{"created inside", []engine.Vec{{0, 30}, {0, 31}}, []crossing{{true, water.None}}},
	} {
		e := newSmallEngine(t)
		body := water.New(e, newPondSettings())
		object := water.NewObject(e, c.path[0], v(10, 10))
		for _, position := range c.path {
			object.MoveTo(position)
			RunFrames(t, e, 1, 0.1)
		}
		RunFrames(t, e, 1, 0) // so that the statistics include all droplets
		var actual []crossing
		events, _ := water.Events(e)
		for _, event := range events {
			actual = append(actual, crossing{event.Entered, event.Side})
		}
		if !slices.Equal(actual, c.expected) {
			t.Errorf("%s: got the crossings %v, expected %v", c.name, actual, c.expected)
		}
		expectsSplash := slices.Contains(c.expected, surfaceEntry)
		amplitude, dropletCount := measureAmplitude(body), particles.Total(e).Born
		if (amplitude > 0) != expectsSplash || (dropletCount > 0) != expectsSplash {
			t.Errorf("%s: got the amplitude %v and %d droplets, expected a splash: %v",
				c.name, amplitude, dropletCount, expectsSplash)
		}
	}
}

func TestObjectTransfersVelocityTimesMotion(t *testing.T) {
	e := newSmallEngine(t)
	settings := newPondSettings()
	settings.Motion = 0.25
	settings.Damping = 0
	body := water.New(e, settings)
	object := water.NewObject(e, v(0, -12), v(12, 12))
	RunFrames(t, e, 1, 0)
	object.MoveTo(v(0, -4))
	RunFrames(t, e, 1, FrameSeconds)
	AssertNear(t, "the height after one step", body.HeightAt(0), 8*0.25, 1e-4)
}

func TestEventsDropsUnreadEventsOfClosedObjects(t *testing.T) {
	e := newSmallEngine(t)
	water.New(e, water.Pond(v(0, 0), 100, 50))
	closed := water.NewObject(e, v(-20, 20), v(4, 4))
	kept := water.NewObject(e, v(20, 20), v(4, 4))
	RunFrames(t, e, 1, FrameSeconds)
	closed.Close()
	RunFrames(t, e, 240, 0)
	if events, dropped := water.Events(e); len(events) != 1 || events[0].Object != kept || dropped != 1 {
		t.Errorf("got %+v and %d dropped, expected the open object's event and 1 dropped", events, dropped)
	}
}
