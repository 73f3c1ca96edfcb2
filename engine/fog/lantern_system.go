package fog

import (
	"math"
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/validate"
)

// Lanterns holds an engine's lanterns and their fog clear mask, which applies to Clearable fog and particles. A point
// with a line of sight to a lantern clears at once, and any other point fades back. So fog returns slowly behind a
// moving lantern, and never clears behind a wall.
type Lanterns struct {
	// Fade is the time, in seconds, in which fog returns to a fully cleared point. The default is 1.5.
	Fade float64
	// Spacing is the distance between the mask's samples, in world units. The default is 4. A change resets the mask.
	Spacing float32

	engine    *engine.Engine
	mask      *clearMask // nil before the first Step
	all       []*Lantern // includes closed lanterns until their trails have faded
	openCount int
	freeIDs   []uint32
	now       timestamp
	// fadeRemainder is the fractional part of now.fadeClock. Fading in whole units, with the remainder carried over,
	// ends at exactly zero at any frame rate.
	fadeRemainder float64
}

// LanternsOf returns the lanterns of e.
func LanternsOf(e *engine.Engine) *Lanterns { return e.System(newLanternSystem).Lanterns }

// Clearing returns the fraction of the fog, from 0 to 1, that the lanterns clear at point in their current state. It
// uses exact raycasts and needs no frame. The rendered mask converges to it as trails fade.
func (ls *Lanterns) Clearing(point engine.Vec) float32 {
	solids := solid.Of(ls.engine)
	var cleared float32
	for _, l := range ls.all {
		offset := point.Sub(l.position)
		if !l.isOpen || offset.Dot(offset) >= l.Radius*l.Radius {
			continue
		}
		t := min((1-offset.Len()/l.Radius)/max(l.Softness, minLanternSoftness), 1)
		if !(t > 0) || l.check() != nil {
			continue
		}
		if _, isOccluded := solids.Cast(l.position, point, solid.Light); !isOccluded {
			cleared += l.Strength * t * t * (3 - 2*t) * (1 - cleared) // smoothstep
		}
	}
	return cleared
}

// Hidden reports whether [Lanterns.Clearing] is below 0.5 at point.
func (ls *Lanterns) Hidden(point engine.Vec) bool { return ls.Clearing(point) < 0.5 }

func (ls *Lanterns) allocateID() uint32 {
	ls.openCount++
	last := len(ls.freeIDs) - 1
	if last < 0 {
		return uint32(ls.openCount)
	}
	id := ls.freeIDs[last]
	ls.freeIDs = ls.freeIDs[:last]
	return id
}

func (ls *Lanterns) freeID(id uint32) {
	ls.freeIDs = append(ls.freeIDs, id)
	ls.openCount--
}

// lanternSystem implements the engine's hooks, so that they are not methods of Lanterns.
type lanternSystem struct{ *Lanterns }

func newLanternSystem(e *engine.Engine) lanternSystem {
	ls := &Lanterns{Fade: 1.5, Spacing: 4, engine: e}
	solid.Of(e).OnChange(func(area engine.Bounds) {
		if ls.mask != nil {
			ls.mask.invalidateOcclusion(area)
		}
	})
	return lanternSystem{ls}
}

// Step extends each lantern's trail. It updates the mask only where a trail is too long: the rest is updated for the
// views that show it.
func (ls lanternSystem) Step(g *graph.Graph, seconds float64) {
	err := validate.Check("Lanterns",
		validate.Float64InRange("Fade", ls.Fade, 0, 1e6),
		validate.InRange("Spacing", ls.Spacing, minSpacing, maxSpacing),
	)
	if err != nil {
		ls.engine.Fail(err)
		return
	}
	if ls.mask == nil || ls.mask.pages.Spacing() != ls.Spacing {
		ls.resetMask()
	}

	previous := ls.now
	sweepFade := ls.advanceClock(seconds)
	ls.mask.beginFrame(previous)
	for _, l := range ls.all {
		l.recordFrame(previous, sweepFade)
	}
	if len(ls.all) > ls.openCount {
		ls.all = slices.DeleteFunc(ls.all, func(l *Lantern) bool { return !l.isOpen && len(l.trail.history()) == 0 })
	}
	for _, l := range ls.all {
		ls.limitTrail(l)
	}
	ls.mask.declareUpdate(g)
}

func (ls lanternSystem) resetMask() {
	ls.Close()
	ls.mask = newClearMask(ls.engine, ls.Spacing)
	for _, l := range ls.all {
		l.trail.reset()
	}
}

// advanceClock advances ls.now by one frame, and returns the frame's duration as a fraction of Fade.
func (ls lanternSystem) advanceClock(seconds float64) (sweepFade float32) {
	const maxSweepFade = 1e6
	ls.now.frame++
	if ls.Fade <= 0 {
		ls.now.fadeClock += maxSampleValue
		return maxSweepFade
	}
	const epsilon = 1e-6 // keeps rounding errors from delaying the last unit
	var fade float64
	fade, ls.fadeRemainder = math.Modf(min(ls.fadeRemainder+maxSampleValue*seconds/ls.Fade+epsilon, maxSampleValue))
	ls.now.fadeClock += int64(fade)
	return float32(min(seconds/ls.Fade, maxSweepFade))
}

// limitTrail writes the oldest segments of a long trail into the mask, in or out of view, and discards them.
func (ls lanternSystem) limitTrail(l *Lantern) {
	history := l.trail.history()
	// The limit varies with the ID, so that the lanterns reach it in different frames.
	if len(history) <= maxTrailLength+int(l.id%trailChunkLength) {
		return
	}
	area := history[0].Bounds()
	for i := range trailChunkLength {
		area = area.Union(history[i].Bounds())
	}
	_, err := ls.mask.planArea(area, ls.all, ls.now)
	ls.engine.Fail(err)
	l.trail.discardOldest(trailChunkLength)
}

// PrepareView updates the pages of the mask that the view shows, and renders them to its FogClearMask.
func (ls lanternSystem) PrepareView(c *engine.Canvas) {
	if ls.mask == nil {
		return
	}
	nonzeroPageCount, err := ls.mask.planView(c.Camera.Bounds(), ls.all, ls.now)
	ls.engine.Fail(err)
	ls.mask.declareUpdate(c.Graph)
	if nonzeroPageCount > 0 {
		c.ViewTextures.FogClearMask = ls.mask.pages.Render(c, "fog.clear_mask")
	}
}

func (ls lanternSystem) Close() {
	if ls.mask != nil {
		ls.mask.close()
	}
}
