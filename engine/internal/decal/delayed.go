package decal

import (
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/solidworld"
	"github.com/brume-engine/brume/engine/internal/vec64"
	"github.com/brume-engine/brume/engine/solid"
)

// DelayedMark is a mark that an effect has read back from the GPU, up to [engine.Latency] frames after its event.
type DelayedMark struct {
	Mark
	// Frame is [solidworld.World.FrameCount] at the end of the event's frame. All coordinates refer to that moment.
	Frame int
	// Owner is the solid that was hit, or nil for a mark on the world.
	Owner *solid.Solid
	// Contact is the point of Owner that was hit, and Normal is Owner's outward normal there.
	Contact, Normal engine.Vec
}

// AddSource registers an effect that calls [Layer.AddDelayed]. flush must add all marks that the effect has read back.
// Register before the first frame that produces a mark: the poses of solids are recorded only from then on.
func (l *Layer) AddSource(flush func()) { l.delayedMarkFlushers = append(l.delayedMarkFlushers, flush) }

// AddDelayed adds m, unless its owner has since been closed or the tile has been emptied, or the layer cleared.
func (l *Layer) AddDelayed(m DelayedMark) {
	if err := m.Check("stain of a particle"); err != nil {
		l.engine.Fail(err)
		return
	}
	if m.Frame <= l.lastClearFrame {
		return
	}
	var ownerPose pose
	if m.Owner != nil {
		if m.Owner.Closed() {
			return
		}
		ownerPose = l.poses.find(m.Frame, l.solids.FrameCount(), m.Owner)
		if !l.hasTileAtContact(&m, ownerPose) {
			return
		}
	}
	l.queueMark(m.Owner, ownerPose, &m.Mark)
}

// hasTileAtContact reports whether the tile that m hit is still filled. It is true for an owner without tiles.
func (l *Layer) hasTileAtContact(m *DelayedMark, ownerPose pose) bool {
	cellSize, hasTiles := solidworld.BodyOf(m.Owner).CellSize()
	if !hasTiles {
		return true
	}
	contact := vec64.FromVec32(m.Contact)
	halfCell := min(cellSize.X, cellSize.Y) / 2
	interiorPoint := ownerPose.toLocal(contact.Sub(vec64.FromVec32(m.Normal).Mul(halfCell)))
	if cell := findCellsNear(interiorPoint, 0, cellSize).Min; solidworld.BodyOf(m.Owner).IsTileFilled(cell.X, cell.Y) {
		return true
	}
	// At a corner, float32 rounding can put the contact beside its tile.
	tolerance := max(0.05, max(math.Abs(contact.X), math.Abs(contact.Y))/(1<<21))
	cells := findCellsNear(ownerPose.toLocal(contact), tolerance, cellSize)
	l.tileRuns = appendFilledRuns(l.tileRuns[:0], m.Owner, cells)
	return len(l.tileRuns) > 0
}

// poseHistory is a ring buffer of recent frames. An entry holds the poses with which solids ended that frame, only for
// the solids that changed in the next frame.
type poseHistory [engine.Latency + 2]struct {
	frame int
	poses map[*solid.Solid]pose
}

// record stores p as the pose with which s ended frame, unless one is already stored.
func (h *poseHistory) record(frame int, s *solid.Solid, p pose) {
	entry := &h[frame%len(h)]
	if entry.poses == nil {
		entry.poses = map[*solid.Solid]pose{}
	}
	entry.frame = frame
	if _, isRecorded := entry.poses[s]; !isRecorded {
		entry.poses[s] = p
	}
}

// discardOld empties the entry that frame reuses.
func (h *poseHistory) discardOld(frame int) {
	if entry := &h[frame%len(h)]; entry.frame != frame {
		clear(entry.poses)
	}
}

// find returns the pose with which s ended frame: the first one recorded since then, or else its current pose.
func (h *poseHistory) find(frame, currentFrame int, s *solid.Solid) pose {
	oldestFrame := max(currentFrame-len(h)+1, 0)
	for i := max(frame, oldestFrame); i <= currentFrame; i++ {
		if p, isRecorded := h[i%len(h)].poses[s]; isRecorded {
			return p
		}
	}
	return getPose(s)
}
