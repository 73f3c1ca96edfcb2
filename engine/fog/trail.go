package fog

import (
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/sparsegrid"
)

const (
	// maxTrailLength bounds the segments of a lantern's trail. Only a long Lanterns.Fade reaches it.
	maxTrailLength = 512
	// trailChunkLength is the number of segments that a trail discards at once when it exceeds maxTrailLength.
	trailChunkLength = 64
)

// timestamp identifies the end of a frame.
type timestamp struct {
	frame int64
	// fadeClock is the total fade so far, in mask sample units: it advances by maxSampleValue per Lanterns.Fade.
	fadeClock int64
}

// fadeEnd returns the fade clock at which anything that was cleared at t has faded to zero.
func (t timestamp) fadeEnd() int64 { return t.fadeClock + maxSampleValue }

// lanternState is a lantern's effect in one frame, during which it sweeps a capsule.
type lanternState struct {
	sparsegrid.Capsule
	strength, softness float32
	// sweepFade is the fraction of Lanterns.Fade that passes while the lantern moves from From to To.
	sweepFade float32
}

// trailSegment is a state that a lantern had from firstFrame through end.frame.
type trailSegment struct {
	lanternState
	firstFrame int64
	end        timestamp
}

// trail is a lantern's recent history, from which any page of the mask can be rebuilt when a view needs it.
type trail struct {
	current           lanternState // has no effect if its strength is 0
	currentFirstFrame int64
	segments          []trailSegment // a queue, whose elements before head have been discarded
	head              int
	// bounds contains current and the history. totalBounds also contains the discarded segments.
	bounds, totalBounds engine.Bounds
	hasBounds           bool
}

// history returns the segments before the current state, oldest first.
func (t *trail) history() []trailSegment { return t.segments[t.head:] }

// setState starts a new state in the frame after previous.
func (t *trail) setState(state lanternState, previous timestamp) {
	if t.current.strength > 0 {
		t.segments = append(t.segments, trailSegment{t.current, t.currentFirstFrame, previous})
	}
	t.current = state
	t.currentFirstFrame = previous.frame + 1
	bounds := state.Bounds()
	if !t.hasBounds {
		t.bounds, t.totalBounds = bounds, bounds
		t.hasBounds = true
	}
	t.bounds = t.bounds.Union(bounds)
	t.totalBounds = t.totalBounds.Union(bounds)
}

// discardFaded discards the segments that have no effect at fadeClock.
func (t *trail) discardFaded(fadeClock int64) {
	history := t.history()
	fadedCount := 0
	for fadedCount < len(history) && history[fadedCount].end.fadeEnd() <= fadeClock {
		fadedCount++
	}
	if fadedCount > 0 {
		t.discardOldest(fadedCount)
	}
}

// discardOldest discards count segments. Once half of the queue is discarded, it compacts it and shrinks bounds.
func (t *trail) discardOldest(count int) {
	t.head += count
	if 2*t.head < len(t.segments) {
		return
	}
	t.segments = slices.Delete(t.segments, 0, t.head)
	t.head = 0
	t.bounds = t.current.Bounds()
	for i := range t.segments {
		t.bounds = t.bounds.Union(t.segments[i].Bounds())
	}
}

func (t *trail) reset() { *t = trail{segments: t.segments[:0]} }
