package particles

import (
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/particleevent"
	"github.com/brume-engine/brume/engine/internal/solidworld"
	"github.com/brume-engine/brume/engine/particles/internal/events"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/gpu/graph"
)

// MaxEvents limits the events that wait for [Events], which counts the others as dropped.
// It also limits the stains of one step: more than that fail the frame.
const MaxEvents = events.MaxReadbackEvents

// Event is a particle's spawn, collision, death or reaction. See [Emitter.Report] and [Reaction.Report].
type Event struct {
	// Trigger is the event's type: exactly one trigger.
	Trigger Trigger
	// Position and Velocity are the particle's. For a [Hit], they are the contact point and the incoming velocity.
	Position, Velocity engine.Vec
	// Kind and System identify the particle's emitter.
	Kind   string
	System *System
	// Solid is the solid of a [Hit], and Normal points out of it.
	Solid  *solid.Solid
	Normal engine.Vec
	// Other is the kind of the other particle in a reaction.
	Other string
}

// Events returns the events since the last call, up to [engine.Latency] frames ago, and the number that exceeded
// [MaxEvents]. After [engine.Engine.Wait], they include the last frame. They are in step order, and the slice is valid
// until the next call.
func Events(e *engine.Engine) (events []Event, droppedCount int) {
	sim := getSimulation(e)
	sim.pollReadbacks()
	return sim.events.takeAll()
}

// eventQueue is the [particleevent.Consumer] behind [Events].
type eventQueue struct {
	solids       *solidworld.World
	readback     particleevent.Readback
	queued       []Event
	taken        []Event // the last result of takeAll
	droppedCount int
}

func (q *eventQueue) EventOptions() particleevent.Options {
	return particleevent.Options{MaxEventCount: MaxEvents, IncludesReactions: true}
}

func (q *eventQueue) SelectTriggers(emitter *particleevent.Emitter) particleevent.Trigger {
	return emitter.ReportTriggers
}

func (q *eventQueue) ConsumeEvents(g *graph.Graph, list particleevent.List) {
	q.readback.Read(g, list, q.solids.FrameCount())
}

// poll queues the events that have arrived.
func (q *eventQueue) poll() {
	droppedCount := q.readback.Poll(q.enqueue)
	q.droppedCount += droppedCount
}

func (q *eventQueue) enqueue(decoded particleevent.Event) {
	if len(q.queued) == MaxEvents {
		q.droppedCount++
		return
	}
	event := Event{
		Trigger:  Trigger(decoded.Trigger),
		Position: decoded.Position,
		Velocity: decoded.Velocity,
		Kind:     decoded.Emitter.Kind,
		System:   decoded.Emitter.System.(*System),
		Other:    decoded.OtherKind,
	}
	if event.Trigger == Hit {
		event.Solid = q.solids.FindBody(decoded.SolidID).Owner[*solid.Solid]()
		event.Normal = decoded.Normal
	}
	q.queued = append(q.queued, event)
}

// takeAll empties the queue. The next call reuses the memory of the result.
func (q *eventQueue) takeAll() (_ []Event, droppedCount int) {
	clear(q.taken)
	q.taken, q.queued = q.queued, q.taken[:0]
	droppedCount = q.droppedCount
	q.droppedCount = 0
	return q.taken, droppedCount
}

func (q *eventQueue) close() { q.readback.Close() }
