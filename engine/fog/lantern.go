package fog

import (
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/sparsegrid"
	"github.com/brume-engine/brume/internal/validate"
)

const (
	// maxLanternCount is the limit on an engine's open lanterns. The mask stores a lantern's ID in 16 bits.
	maxLanternCount = 1<<16 - 1
	// minLanternSoftness avoids a division by zero in the falloff.
	minLanternSoftness = 1e-3
	// minSweepFade is the sweepFade below which fading within one frame's sweep is invisible.
	minSweepFade = 1.0 / 64
)

// Lantern clears the fog around it, until it is closed. It emits no light: for that, draw a light at its position.
type Lantern struct {
	// Radius is the distance, in world units, at which its effect ends.
	Radius float32
	// Strength is the fraction of the fog that it clears, from 0 to 1. Where lanterns overlap, each clears that
	// fraction of the fog that the others leave.
	Strength float32
	// Softness is the fraction of Radius, from the edge inward, over which its effect falls off.
	Softness float32

	lanterns *Lanterns
	id       uint32 // stored in the mask samples that it has cleared; at least 1
	isOpen   bool
	position engine.Vec
	// previousPosition is the position at the end of the last frame. It is invalid until hasPreviousPosition is true.
	previousPosition    engine.Vec
	hasPreviousPosition bool
	trail               trail
}

// NewLantern adds a lantern with Strength 1 and Softness 0.5.
func NewLantern(e *engine.Engine, position engine.Vec, radius float32) *Lantern {
	lanterns := LanternsOf(e)
	l := &Lantern{Radius: radius, Strength: 1, Softness: 0.5, lanterns: lanterns}
	err := validate.Check("NewLantern",
		validate.Position("position", position),
		validate.InRange("radius", radius, 0, engine.MaxCoordinate),
		validate.IntInRange("the lantern count", lanterns.openCount+1, 1, maxLanternCount),
	)
	if err != nil {
		e.Fail(err)
		return l
	}
	l.position = position
	l.isOpen = true
	l.id = lanterns.allocateID()
	lanterns.all = append(lanterns.all, l)
	return l
}

// Position returns the lantern's position in the world.
func (l *Lantern) Position() engine.Vec { return l.position }

// MoveTo moves the lantern along a straight line during this frame's step, and clears the fog along that line.
func (l *Lantern) MoveTo(position engine.Vec) { l.setPosition("Lantern.MoveTo", position) }

// Teleport moves the lantern and erases its trail: the fog returns at once where only this lantern had cleared it.
func (l *Lantern) Teleport(position engine.Vec) {
	isValid := l.setPosition("Lantern.Teleport", position)
	if !isValid {
		return
	}
	if l.trail.hasBounds {
		l.lanterns.mask.eraseLantern(l.id, l.trail.totalBounds)
	}
	l.hasPreviousPosition = false
	l.trail.reset()
}

// setPosition sets the position, or fails the frame and reports false.
func (l *Lantern) setPosition(call string, position engine.Vec) bool {
	err := validate.Check(call,
		validate.Position("position", position),
		validate.Require("the lantern", l.isOpen, "is closed"),
	)
	if err != nil {
		l.lanterns.engine.Fail(err)
		return false
	}
	l.position = position
	return true
}

// Close removes the lantern. The fog that it has cleared fades back in. Close is idempotent.
func (l *Lantern) Close() {
	if l.isOpen {
		l.isOpen = false
		l.lanterns.freeID(l.id)
	}
}

func (l *Lantern) check() error {
	return validate.Check("Lantern",
		validate.InRange("Radius", l.Radius, 0, engine.MaxCoordinate),
		validate.InRange("Strength", l.Strength, 0, 1),
		validate.InRange("Softness", l.Softness, 0, 1),
	)
}

// recordFrame extends the lantern's trail by the frame after previous. sweepFade is that frame's duration divided by
// [Lanterns.Fade].
func (l *Lantern) recordFrame(previous timestamp, sweepFade float32) {
	if !l.hasPreviousPosition {
		l.previousPosition = l.position
		l.hasPreviousPosition = true
	}
	state := lanternState{
		Capsule:  sparsegrid.Capsule{From: l.previousPosition, To: l.position, Radius: l.Radius},
		strength: l.Strength,
		softness: l.Softness,
	}
	if l.previousPosition != l.position && sweepFade > minSweepFade {
		state.sweepFade = sweepFade
	}
	l.previousPosition = l.position
	l.trail.discardFaded(previous.fadeClock)
	if l.isOpen && state == l.trail.current {
		return
	}

	var err error
	if l.isOpen {
		err = l.check()
		l.lanterns.engine.Fail(err)
	}
	if err != nil || !l.isOpen || l.Radius == 0 {
		state = lanternState{Capsule: sparsegrid.Capsule{From: l.position, To: l.position}} // has no effect
	}
	l.trail.setState(state, previous)
}
