package spells

import (
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/input"
	"github.com/brume-engine/brume/engine/solid"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// The chamber bursts only if every machine before it has worked.
func TestScriptBurstsChamber(t *testing.T) {
	const timeoutSeconds = 22
	e := NewEngine(t, engine.Options{})
	draw := Must(start(e, Must(New().NewSetup(nil))(t)))(t)
	chamberFloorCenter := engine.V(410, -125)
	for range timeoutSeconds * 60 {
		f := e.Begin(FrameSeconds)
		draw(f, new(input.State))
		f.Hidden = true
		RequireNoError(t, f.End())
		if solid.Of(e).At(chamberFloorCenter, solid.Particles) == nil {
			return
		}
	}
	t.Errorf("the chamber's floor is intact after %d seconds, expected it to burst", timeoutSeconds)
}
