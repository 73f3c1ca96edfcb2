package water

import (
	"slices"

	"github.com/brume-engine/brume/engine"
)

const (
	// maxPendingEvents is the capacity of the queue that [Events] reads.
	maxPendingEvents = 1 << 14
	// eventExpiryFrames is the minimum age at which an unread event of a closed object or body is dropped.
	eventExpiryFrames = 120
)

// Side is a side of a [Body].
type Side uint8

// The sides. None is for an object that was created in the water, or teleported into or out of it.
const (
	None Side = iota
	Surface
	Left
	Right
	Bottom
)

// Event reports that an object has entered or exited a body.
type Event struct {
	Object *Object
	Body   *Body
	// Entered is true for an entry, and false for an exit.
	Entered bool
	// Side is the side of Body that Object crossed.
	Side Side
	// Position is the object's center at the crossing. Velocity is in world units per second.
	Position, Velocity engine.Vec
}

// Events returns the events since the last call, up to the last frame that has ended, and the number of dropped events.
// The slice is valid until the next call. An event is dropped if 16,384 are pending, or if it stays unread for more
// than 120 frames and its object or body is closed.
func Events(e *engine.Engine) (events []Event, dropped int) {
	return e.System(newSystem).objects.events.drain()
}

// eventQueue holds events until [Events] reads them.
type eventQueue struct {
	pending          []Event
	delivered        []Event // the result of the last drain, whose memory is reused
	droppedCount     int
	unreadFrameCount int // since the last drain
	expiredCount     int // of the first events of pending, which the next dropExpired examines
}

func (q *eventQueue) push(event Event) {
	if len(q.pending) < maxPendingEvents {
		q.pending = append(q.pending, event)
	} else {
		q.droppedCount++
	}
}

func (q *eventQueue) drain() (events []Event, droppedCount int) {
	events, droppedCount = q.pending, q.droppedCount
	clear(q.delivered)
	*q = eventQueue{pending: q.delivered[:0], delivered: events}
	return events, droppedCount
}

// dropExpired is called once per frame. It periodically drops old events of closed objects and bodies, so that a
// program that never calls [Events] does not retain those.
func (q *eventQueue) dropExpired() {
	q.unreadFrameCount++
	if q.unreadFrameCount%eventExpiryFrames != 0 {
		return
	}
	kept := slices.DeleteFunc(q.pending[:q.expiredCount], func(event Event) bool {
		return !event.Object.isOpen || !event.Body.isOpen()
	})
	q.pending = slices.Delete(q.pending, len(kept), q.expiredCount)
	q.droppedCount += q.expiredCount - len(kept)
	q.expiredCount = len(q.pending)
}
