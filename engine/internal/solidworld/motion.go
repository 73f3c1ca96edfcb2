package solidworld

import (
	"math"
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/vec64"
)

const (
	// moveHistoryLength is the number of moves that a body records for slides. With an engine, it is also the number
	// of frames after which a move no longer pushes a character that did not slide in those frames.
	moveHistoryLength = 4
	// moveExpirySlideCount is the number of slides after which a move expires in a world without frames.
	moveExpirySlideCount = 1 << 16
)

// move records the start of a body's motion. Calls of Body.Move with no slide or frame between them are one move.
type move struct {
	from       Pose
	slideCount uint64 // World.slideCount at the time
	frame      int
	// isPlacement marks the initial placement of a new body, which affects only a character that touched it.
	isPlacement bool
}

// moveHistory lets a slide sweep a body's motion since the same character's previous slide.
type moveHistory struct {
	moves    [moveHistoryLength]move // oldest first
	count    int
	box      boxHandle // in moveIndex.sweptBounds
	isQueued bool      // it is in moveIndex.editedBodies
}

// moveIndex finds bodies by the area that their recorded moves have swept.
type moveIndex struct {
	sweptBounds  boxIndex
	editedBodies []*Body
	// compactionThreshold is the length of editedBodies at which the bodies that need no update are dropped from it.
	// In a world without slides, nothing else releases closed bodies.
	compactionThreshold int
}

// recordMove must be called before the pose changes.
func (b *Body) recordMove() {
	w := b.world
	if b.history == nil {
		b.history = new(moveHistory)
	}
	h := b.history
	w.moves.queueUpdate(b)
	if h.count > 0 && h.moves[h.count-1].slideCount == w.slideCount && h.moves[h.count-1].frame == w.frameCount {
		return
	}
	if h.count == len(h.moves) {
		h.count = copy(h.moves[:], h.moves[1:])
	}
	h.moves[h.count] = move{
		from:        b.pose,
		slideCount:  w.slideCount,
		frame:       w.frameCount,
		isPlacement: w.engine != nil && b.addFrame == w.frameCount && b.slideCountAtAdd == w.slideCount,
	}
	h.count++
}

func (b *Body) clearMoves() {
	if b.history != nil && b.history.count > 0 {
		b.history.count = 0
		b.world.moves.queueUpdate(b)
	}
}

func (x *moveIndex) queueUpdate(body *Body) {
	if body.history.isQueued {
		return
	}
	if len(x.editedBodies) >= x.compactionThreshold {
		x.compact()
	}
	body.history.isQueued = true
	x.editedBodies = append(x.editedBodies, body)
}

func (x *moveIndex) compact() {
	x.editedBodies = slices.DeleteFunc(x.editedBodies, func(body *Body) bool {
		h := body.history
		h.isQueued = h.count > 0 || h.box.isValid
		return !h.isQueued
	})
	x.compactionThreshold = 2*len(x.editedBodies) + 16
}

// commit applies the queued updates.
func (x *moveIndex) commit() {
	for _, body := range x.editedBodies {
		h := body.history
		h.isQueued = false
		if h.count == 0 {
			x.sweptBounds.remove(&h.box)
		} else {
			x.sweptBounds.set(&h.box, body, body.computeSweptBounds())
		}
	}
	clear(x.editedBodies)
	x.editedBodies = x.editedBodies[:0]
	x.sweptBounds.commit()
}

// computeSweptBounds returns bounds that contain the body as it moves from each recorded pose to the current one.
func (b *Body) computeSweptBounds() engine.Bounds {
	relative := engine.Bounds{Min: b.bounds.Min.Sub(b.pose.Position), Max: b.bounds.Max.Sub(b.pose.Position)}
	pivots := engine.BoundsOf(b.pose.Position)
	hasRotated := false
	for _, m := range b.history.moves[:b.history.count] {
		extendBounds(&pivots, m.from.Position)
		hasRotated = hasRotated || m.from.Angle != b.pose.Angle
	}
	if hasRotated {
		farthestCorner := engine.V(max(-relative.Min[0], relative.Max[0]), max(-relative.Min[1], relative.Max[1]))
		return pivots.Grown(farthestCorner.Len())
	}
	return engine.Bounds{Min: pivots.Min.Add(relative.Min), Max: pivots.Max.Add(relative.Max)}
}

// findFirstMove returns the oldest unexpired move whose slideCount is at least minSlideCount, or nil.
func (b *Body) findFirstMove(minSlideCount uint64) *move {
	for i := range b.history.count {
		m := &b.history.moves[i]
		if m.slideCount >= minSlideCount && b.world.frameCount-m.frame <= moveHistoryLength {
			return m
		}
	}
	return nil
}

// motion is a body's uniform motion during one slide, over the times from 0 to 1.
type motion struct {
	body            *Body
	startPosition   vec64.Vec
	startAngle      float64
	velocity        vec64.Vec
	angularVelocity float64
	// isUncertain marks a move that may have ended before the character was at its position.
	isUncertain bool
}

func newMotion(body *Body, from Pose) motion {
	return motion{
		body:            body,
		startPosition:   vec64.FromVec32(from.Position),
		startAngle:      float64(from.Angle),
		velocity:        vec64.FromVec32(body.pose.Position).Sub(vec64.FromVec32(from.Position)),
		angularVelocity: math.Remainder(float64(body.pose.Angle)-float64(from.Angle), 2*math.Pi),
	}
}

func (m *motion) computeTransform(time float64) transform {
	return newTransform(m.startPosition.Add(m.velocity.Mul(time)), m.startAngle+m.angularVelocity*time)
}

// computePointVelocity returns the velocity of the body's point at offset from its pivot.
func (m *motion) computePointVelocity(offset vec64.Vec) vec64.Vec {
	return m.velocity.Add(offset.Perpendicular().Mul(m.angularVelocity))
}
