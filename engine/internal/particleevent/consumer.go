// Package particleevent connects the particle simulation to the consumers of its events: particles.Events, decals
// and water.
//
// In each simulation step, the events that a [Consumer] selects are compacted into one [List] on the GPU. The consumer
// either reads that list in its own passes, or copies it to the CPU with a [Readback].
package particleevent

import (
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/gpu/graph"
)

// Trigger is a set of event types. Those that particles.Trigger also defines have the same values there.
type Trigger uint8

// The event types.
const (
	Spawn    Trigger = 1 << iota
	Hit              // a collision with a solid
	Death            // by age, or at a solid
	Reaction         // see [Options.IncludesReactions]
	Sink             // a collision with a solid that has the solid.Sink flag
)

// Consumer receives the events of an engine's particles.
type Consumer interface {
	// EventOptions returns the consumer's constant settings.
	EventOptions() Options
	// SelectTriggers returns the event types that the consumer needs from emitter. The result may change between
	// frames only if emitter.Collides is true.
	SelectTriggers(emitter *Emitter) Trigger
	// ConsumeEvents declares the passes that read list. It is called in each step that can produce a selected event.
	// A long frame has several steps.
	ConsumeEvents(g *graph.Graph, list List)
}

// Options configures the lists of a [Consumer].
type Options struct {
	// MaxEventCount limits List.Capacity. Further events of a step are counted, but not stored.
	MaxEventCount int
	// IncludesPrewarm adds the events of prewarming steps.
	IncludesPrewarm bool
	// IncludesReactions adds the events of all reactions that have Report set.
	IncludesReactions bool
}

// Emitter holds the settings of a particle emitter that consumers depend on. It does not change.
type Emitter struct {
	// System is the *particles.System that started the emitter.
	System   any
	Kind     string
	Mass     float32
	Collides bool
	// ReportTriggers selects the events for particles.Events.
	ReportTriggers Trigger
	// DecalTrigger is the event that leaves a decal, or 0 if none does.
	DecalTrigger Trigger
	DecalColor   engine.Color
	// DecalSize is the minimum and the maximum length of a decal, in world units.
	DecalSize [2]float32
}

// List is the events of one step for one consumer.
type List struct {
	// Buffer is an array of ParticleEvent (shaders/particles/event.glsl): a header, and then Capacity elements.
	Buffer   graph.Buffer
	Capacity int
	// Sources is indexed by an event's source field. It is valid only during Consumer.ConsumeEvents.
	Sources []Source
	// StartFraction is the fraction of the frame's duration that precedes the step.
	StartFraction float64
}

// Source is the origin of some of a list's events.
type Source struct {
	Emitter *Emitter
	Trigger Trigger // exactly one
	// OtherKind is the second kind of a [Reaction], whose first kind is Emitter.Kind.
	OtherKind string
	// FirstTrackedIndex is the index of Emitter's first slot among the step's tracked particles.
	FirstTrackedIndex int
}

// Registry is the engine system that lists the consumers.
type Registry struct{ consumers []Consumer }

// GetRegistry returns the registry of e.
func GetRegistry(e *engine.Engine) *Registry { return e.System(newRegistry) }

func newRegistry(e *engine.Engine) *Registry {
	solid.Of(e) // events refer to solids, so those must precede every consumer in each frame phase
	return new(Registry)
}

// Add registers consumer until the engine closes.
func (r *Registry) Add(consumer Consumer) { r.consumers = append(r.consumers, consumer) }

// Consumers returns the consumers, in the order of their registration.
func (r *Registry) Consumers() []Consumer { return r.consumers }

// HasConsumer reports whether any consumer selects an event type of emitter.
func (r *Registry) HasConsumer(emitter *Emitter) bool {
	for _, consumer := range r.consumers {
		if consumer.SelectTriggers(emitter) != 0 {
			return true
		}
	}
	return false
}

// Close implements [engine.System].
func (r *Registry) Close() { r.consumers = nil }
