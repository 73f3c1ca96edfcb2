package beam

import (
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/internal/validate"
)

// Revealer is a visibility mask that beams can reveal. *fog.War implements it.
type Revealer interface {
	// RevealSegment makes the points within radius of a segment visible in this frame.
	RevealSegment(from, to engine.Vec, radius float32)
}

// Reveal makes the points within radius of the beams visible in mask, for this frame. Below a power of 1, the radius
// is scaled by the fourth root of the power.
func (t *Tracer) Reveal(mask Revealer, radius float32) {
	if err := validate.Check("Tracer.Reveal", validate.Require("mask", mask != nil, "is nil")); err != nil {
		t.fail(err)
		return
	}
	t.update()
	for _, source := range t.sources {
		path := source.segments
		for first := 0; first < len(path); {
			last := findMergeableRunEnd(path, first, radius)
			scale := float32(math.Pow(min(path[last].rgb.total(), 1), 0.25))
			mask.RevealSegment(path[first].From, path[last].To, radius*scale)
			first = last + 1
		}
	}
}

// findMergeableRunEnd returns the index of the last of the short, consecutive segments that can be merged with
// path[first]. Revealed shapes add up as metaballs, so the many segments of a curve would otherwise reveal too much.
func findMergeableRunEnd(path []Segment, first int, radius float32) int {
	for i := first; i+1 < len(path); i++ {
		next := &path[i+1]
		isRunShort := path[i].To.Sub(path[first].From).Len() < 1.5*radius
		isNextShort := next.To.Sub(path[i].To).Len() < radius
		if next.Parent != i || !isRunShort || !isNextShort {
			return i
		}
	}
	return len(path) - 1
}
