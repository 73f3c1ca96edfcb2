package events

import (
	"fmt"
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/decal"
	"github.com/brume-engine/brume/engine/internal/particleevent"
	"github.com/brume-engine/brume/engine/internal/solidworld"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/validate"
)

// MaxReadbackEvents limits the events that one step copies to the CPU for one consumer.
const MaxReadbackEvents = 1 << 14

// The proportions of a decal, relative to its length.
const (
	deathDecalWidth = 0.8
	hitDecalWidth   = 0.6
	// hitDecalDepth is the distance from the contact point to the decal's center, inside the solid.
	hitDecalDepth = 0.15
)

// DecalConsumer reads back the events that leave decals, and adds those to the engine's decal layer.
type DecalConsumer struct {
	engine   *engine.Engine
	solids   *solidworld.World
	layer    *decal.Layer
	readback particleevent.Readback
}

// NewDecalConsumer registers a consumer with e. It must precede the first frame that leaves a decal.
func NewDecalConsumer(e *engine.Engine) *DecalConsumer {
	d := &DecalConsumer{engine: e, solids: solidworld.WorldOf(solid.Of(e)), layer: decal.Of(e)}
	d.layer.AddSource(d.Poll)
	particleevent.GetRegistry(e).Add(d)
	return d
}

// EventOptions implements [particleevent.Consumer].
func (d *DecalConsumer) EventOptions() particleevent.Options {
	return particleevent.Options{MaxEventCount: MaxReadbackEvents, IncludesPrewarm: true}
}

// SelectTriggers implements [particleevent.Consumer].
func (d *DecalConsumer) SelectTriggers(emitter *particleevent.Emitter) particleevent.Trigger {
	return emitter.DecalTrigger
}

// ConsumeEvents implements [particleevent.Consumer].
func (d *DecalConsumer) ConsumeEvents(g *graph.Graph, list particleevent.List) {
	d.readback.Read(g, list, d.solids.FrameCount())
}

// Poll adds the decals of the events that have arrived.
func (d *DecalConsumer) Poll() {
	droppedCount := d.readback.Poll(d.addDecal)
	if droppedCount > 0 {
		d.engine.Fail(fmt.Errorf("particles: %d stains were dropped: one step left more than MaxEvents (%d)",
			droppedCount, MaxReadbackEvents))
	}
}

func (d *DecalConsumer) addDecal(event particleevent.Event) {
	minSize, maxSize := event.Emitter.DecalSize[0], event.Emitter.DecalSize[1]
	length := minSize + (maxSize-minSize)*float32(event.Seed>>16)/(1<<16)
	mark := decal.DelayedMark{
		Mark: decal.Mark{
			Position: event.Position,
			Size:     engine.V(length, deathDecalWidth*length),
			Color:    event.Emitter.DecalColor,
			Seed:     event.Seed,
		},
		Frame: event.Frame,
	}
	direction := event.Velocity
	if event.Trigger == particleevent.Hit {
		mark.Owner = d.solids.FindBody(event.SolidID).Owner[*solid.Solid]()
		if mark.Owner == nil || mark.Owner.Blocks()&solid.Sink != 0 {
			return
		}
		// The decal lies along the surface.
		direction = engine.V(-event.Normal[1], event.Normal[0])
		mark.Contact = event.Position.Add(event.SolidDisplacement)
		mark.Normal = event.Normal
		mark.Position = mark.Contact.Sub(event.Normal.Mul(hitDecalDepth * length))
		mark.Size[1] = hitDecalWidth * length
	}
	mark.Angle = float32(math.Atan2(float64(direction[1]), float64(direction[0])))
	// A particle that a huge force has sent out of range leaves no decal.
	if validate.Check("", validate.Position("", mark.Position), validate.Position("", direction)) == nil {
		d.layer.AddDelayed(mark)
	}
}

// Close frees the consumer's buffers.
func (d *DecalConsumer) Close() { d.readback.Close() }
