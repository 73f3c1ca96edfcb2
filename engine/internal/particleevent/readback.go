package particleevent

import (
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// Event is one element of a [List], as read back.
type Event struct {
	Source
	// Position and Velocity are the particle's. For a hit, they are the contact point and the incoming velocity.
	Position, Velocity engine.Vec
	// Seed is a random value that does not depend on the frame rate.
	Seed uint32
	// Frame is the value that was passed to [Readback.Read].
	Frame int

	// The remaining fields apply to a hit.
	SolidID uint32
	Normal  engine.Vec // points out of the solid
	// SolidDisplacement is the distance by which the solid moves Position in the rest of the frame.
	SolidDisplacement engine.Vec
}

// Readback copies lists to the CPU, and decodes them when they arrive. The zero value is ready to use.
type Readback struct{ queue graph.Readback[listMetadata] }

type listMetadata struct {
	sources []Source
	frame   int
}

// Read declares the copy of list. frame is reported as Event.Frame.
func (r *Readback) Read(g *graph.Graph, list List, frame int) {
	metadata := r.queue.SpareMetadata()
	metadata.sources = append(metadata.sources[:0], list.Sources...)
	metadata.frame = frame
	g.ReadBuffer(&r.queue, list.Buffer, metadata)
}

// Poll calls visit for each event that has arrived, in step order. It returns the number of events that exceeded the
// capacity of their list.
func (r *Readback) Poll(visit func(Event)) (droppedCount int) {
	for data, metadata := range r.queue.Results {
		list := gpu.Values[shader.ParticleEvent](data)
		header, events := list[0], list[1:]
		eventCount := int(header.Seed)
		storedCount := min(eventCount, len(events))
		for i := range storedCount {
			visit(metadata.decodeEvent(&events[i]))
		}
		droppedCount += eventCount - storedCount
		clear(metadata.sources)
	}
	return droppedCount
}

// Close frees the readback's buffers.
func (r *Readback) Close() { r.queue.Close() }

func (m listMetadata) decodeEvent(event *shader.ParticleEvent) Event {
	normal := engine.V(float32(int16(event.Normal)), float32(int16(event.Normal>>16)))
	return Event{
		Source:            m.findSource(event),
		Position:          engine.Vec(event.State[:2]),
		Velocity:          engine.Vec(event.State[2:]),
		Seed:              event.Seed,
		Frame:             m.frame,
		SolidID:           event.SolidId,
		Normal:            normal.Mul(1.0 / math.MaxInt16),
		SolidDisplacement: event.SolidDisplacement,
	}
}

// findSource returns the source of event. A reaction has one source for each emitter of its first kind. Its events
// index the last of these, and store the tracked index of the particle in place of a solid ID.
func (m listMetadata) findSource(event *shader.ParticleEvent) Source {
	index, trackedIndex := event.SourceIndex, int(event.SolidId)
	for m.sources[index].Trigger == Reaction && m.sources[index].FirstTrackedIndex > trackedIndex {
		index--
	}
	return m.sources[index]
}
