package particles_test

import (
	"slices"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/engine/stain"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestEventsReportTriggerStateAndSource(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	wall := solid.Of(e).Add(solid.Circle{Center: v(120, 0), Radius: 20})
	system := startInlineEffect(t, e, `
		[[emitter]]; kind = "bullet"; burst = 1; speed = 290; collision = "die"; report = ["hit", "death", "birth"]`)
	var actual []particles.Event
	for frame := range 30 {
		if frame == 21 { // the hit was in frame 20
			wall.Close()
		}
		f := e.Begin(FrameSeconds)
		events, _ := particles.Events(e)
		actual = append(actual, events...)
		if len(events) > 0 && frame != engine.Latency && frame != 20+engine.Latency {
			t.Errorf("got events in frame %d, expected them engine.Latency frames after frames 0 and 20", frame)
		}
		RequireNoError(t, f.End())
	}
	expectedTriggers := []particles.Trigger{particles.Birth, particles.Hit, particles.Death}
	hasTrigger := func(event particles.Event, trigger particles.Trigger) bool { return event.Trigger == trigger }
	if !slices.EqualFunc(actual, expectedTriggers, hasTrigger) {
		t.Fatalf("got events %+v, expected the triggers %v", actual, expectedTriggers)
	}
	hit := actual[1]
	if hit.Solid != wall || hit.System != system || hit.Kind != "bullet" {
		t.Errorf("got hit %+v, expected the wall, the system and the kind \"bullet\"", hit)
	}
	assertVecNear(t, "the hit's position", hit.Position, v(100, 0), 0.05)
	assertVecNear(t, "the hit's velocity", hit.Velocity, v(290, 0), 0.01)
	assertVecNear(t, "the hit's normal", hit.Normal, v(-1, 0), 0.001)
}

func TestEventsQueueIsBoundedAndCountsDropped(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	startInlineEffect(t, e, `
		[[emitter]]; burst = 20000; burst_every = 0.1; duration = 0.25; life = 0.01; report = "death"`)
	RunFrames(t, e, 30, FrameSeconds)
	if events, dropped := particles.Events(e); len(events) != particles.MaxEvents || len(events)+dropped != 60_000 {
		t.Errorf("got %d events and %d dropped, expected MaxEvents and a total of 60000", len(events), dropped)
	}
	if events, dropped := particles.Events(e); len(events)+dropped != 0 {
		t.Errorf("got %d events and %d dropped from a second call, expected none", len(events), dropped)
	}
}

func TestStainsPersistInConstantMemory(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	solid.Of(e).Add(solid.Box{Center: v(0, 50), Size: v(100, 20)})
	system := startInlineEffect(t, e, `
		[[emitter]]; rate = 3000; speed = 300; direction = 90; spread = 60; collision = "die"
		stain = "#ff0000"; stain_size = [4, 8]`)
	RunFrames(t, e, 30, FrameSeconds)
	initialBytes := e.Device().AllocatedBytes()
	RunFrames(t, e, 200, FrameSeconds)
	if allocatedBytes := e.Device().AllocatedBytes(); allocatedBytes > initialBytes {
		t.Errorf("got %d allocated bytes, expected at most the initial %d", allocatedBytes, initialBytes)
	}
	system.Close()
	RunFrames(t, e, 200, 1)
	capture := RenderFrame(t, e, FrameSeconds, stain.Of(e).Draw)
	for _, p := range capture.FindLitPixels() {
		if abs(p[0]) > 29 || abs(p[1]-41) > 4 {
			t.Fatalf("got a stained pixel at %v, expected only pixels near the impacts", p)
		}
	}
	if center := capture.LinearAt(64, 64+41); center[0] < 0.6 {
		t.Errorf("got %v at the stain's center, expected a red of at least 0.6", center)
	}
	if HasPass(e, "stain.paint") {
		t.Error("got a paint pass, expected none without new stains")
	}
	stain.Of(e).Clear()
	stain.Of(e).Add(stain.Mark{Position: v(-32, -32), Size: v(30, 30), Color: engine.White})
	assertCentroid(t, RenderFrame(t, e, FrameSeconds, stain.Of(e).Draw), v(-32, -32), 2)
	if !HasPass(e, "stain.paint") {
		t.Error("got no paint pass, expected one for a new stain")
	}
}
