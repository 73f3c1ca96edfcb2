package walker

import (
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/input"
	"github.com/brume-engine/brume/engine/solid"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestFollowInputSlidesAlongWalls(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	solid.Of(e).Add(solid.Segment{From: engine.V(20, -500), To: engine.V(20, 500)})
	w := New(100, []engine.Vec{{0, 0}, {-50, 0}})
	var in input.State
	in.Set(input.D, true)
	in.Set(input.Down, true)
	for range 60 {
		f := e.Begin(FrameSeconds)
		w.FollowInput(f, &in, 5)
		RequireNoError(t, f.End())
	}
	AssertNear(t, "x", w.Position[0], 15, 0.01)
	AssertNear(t, "y", w.Position[1], 113, 1)
}
