package water

import (
	"cmp"
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/internal/validate"
)

// Object is a kinematic axis-aligned box that is tested against every [Body] of its engine, until it is closed. The
// program moves it. It causes splashes and [Events], and the water exerts no force on it.
type Object struct {
	// Size may be changed at any time.
	Size engine.Vec
	// Tag is for the caller's use.
	Tag any

	system           *system
	isOpen           bool
	position         engine.Vec
	previousPosition engine.Vec // at the start of the frame's motion
	hasTeleported    bool       // in this frame
	containingBodies []*Body
}

// NewObject adds an object whose center is at position.
func NewObject(e *engine.Engine, position, size engine.Vec) *Object {
	s := e.System(newSystem)
	o := &Object{Size: size, system: s, isOpen: true}
	if err := o.checkSize("water.NewObject"); err != nil {
		e.Fail(err)
		return o
	}
	o.Teleport(position)
	s.objects.all = append(s.objects.all, o)
	return o
}

func (o *Object) checkSize(call string) error {
	return validate.Check(call, validate.VecInRange("Size", o.Size, 0, engine.MaxCoordinate))
}

// Position returns the object's center.
func (o *Object) Position() engine.Vec { return o.position }

// ContainingBody returns a body that the object was in at the end of the last frame, or nil.
func (o *Object) ContainingBody() *Body {
	if len(o.containingBodies) == 0 {
		return nil
	}
	return o.containingBodies[0]
}

// MoveTo moves the object along a straight line during this frame's step. The test against the bodies is continuous,
// so the object cannot tunnel through one at any speed.
func (o *Object) MoveTo(position engine.Vec) { o.setPosition("Object.MoveTo", position) }

// Teleport moves the object without a splash.
func (o *Object) Teleport(position engine.Vec) {
	isValid := o.setPosition("Object.Teleport", position)
	if isValid {
		o.previousPosition = position
		o.hasTeleported = true
	}
}

// setPosition sets the position, or fails the frame and reports false.
func (o *Object) setPosition(call string, position engine.Vec) bool {
	err := validate.Check(call,
		validate.Position("position", position),
		validate.Require("the object", o.isOpen, "is closed"),
	)
	if err != nil {
		o.system.engine.Fail(err)
		return false
	}
	o.position = position
	return true
}

// Close removes the object, without an exit event. It is idempotent.
func (o *Object) Close() {
	if !o.isOpen {
		return
	}
	tracker := &o.system.objects
	tracker.all = slices.DeleteFunc(tracker.all, func(other *Object) bool { return other == o })
	o.isOpen = false
	o.containingBodies = nil
}

// objectTracker detects the objects' entries into bodies and their exits.
type objectTracker struct {
	all            []*Object // the open ones
	events         eventQueue
	surfaceEntries []Event // of this frame, until spawnDroplets
}

// update sweeps each object over a frame of the given seconds. It skips invalid objects, and returns the first error.
func (t *objectTracker) update(bodies []*Body, seconds float64) (firstErr error) {
	t.events.dropExpired()
	for _, o := range t.all {
		if err := o.checkSize("water.Object"); err != nil {
			firstErr = cmp.Or(firstErr, err)
			continue
		}
		o.containingBodies = slices.DeleteFunc(o.containingBodies, func(b *Body) bool { return !b.isOpen() })
		var velocity engine.Vec
		if seconds > 1e-6 {
			velocity = o.position.Sub(o.previousPosition).Mul(float32(1 / seconds))
		}
		for _, b := range bodies {
			t.sweepObject(o, b, velocity)
		}
		o.previousPosition = o.position
		o.hasTeleported = false
	}
	return firstErr
}

// sweepObject detects the entry of o into b and its exit, in this frame. An object enters at the rest level, and exits
// only once it is above the waves too. This hysteresis keeps a floating object from entering repeatedly.
func (t *objectTracker) sweepObject(o *Object, b *Body, velocity engine.Vec) {
	// The object overlaps the body while its center is in box.
	halfSize := o.Size.Mul(0.5)
	bounds := b.settings.bounds()
	box := engine.Bounds{Min: bounds.Min.Sub(halfSize), Max: bounds.Max.Add(halfSize)}

	if !slices.Contains(o.containingBodies, b) {
		entry, exit := intersectLine(o.previousPosition, o.position, box)
		if entry.fraction > exit.fraction || entry.fraction > 1 || exit.fraction < 0 {
			return
		}
		if entry.fraction < 0 { // it started inside
			entry = crossing{}
		}
		o.containingBodies = append(o.containingBodies, b)
		t.reportCrossing(Event{Object: o, Body: b, Entered: true, Velocity: velocity}, entry)
	}

	box.Min[1] = min(box.Min[1], b.HeightAt(o.position[0])-halfSize[1])
	if box.Overlaps(engine.BoundsOf(o.position)) {
		return
	}
	_, exit := intersectLine(o.previousPosition, o.position, box)
	if exit.fraction < 0 || exit.fraction > 1 { // its own motion did not cross a side
		exit = crossing{}
		if !o.hasTeleported && o.position[1] < box.Min[1] { // a wave has dropped below it
			exit = crossing{fraction: 1, side: Surface}
		}
	}
	o.containingBodies = slices.DeleteFunc(o.containingBodies, func(other *Body) bool { return other == b })
	t.reportCrossing(Event{Object: o, Body: b, Velocity: velocity}, exit)
}

// reportCrossing completes event from c and queues it. An entry through the surface also splashes.
func (t *objectTracker) reportCrossing(event Event, c crossing) {
	o, b := event.Object, event.Body
	event.Side = c.side
	event.Position = o.previousPosition.Add(o.position.Sub(o.previousPosition).Mul(c.fraction))
	if event.Entered && event.Side == Surface {
		x, halfWidth := event.Position[0], o.Size[0]/2
		step := b.system.schedule.findStep(b, float64(c.fraction))
		b.queueSplashes(x-halfWidth, x+halfWidth, event.Velocity[1]*b.settings.Motion, step)
		t.surfaceEntries = append(t.surfaceEntries, event)
	}
	t.events.push(event)
}

// spawnDroplets spawns the droplets of this frame's entries.
func (t *objectTracker) spawnDroplets() {
	for _, entry := range t.surfaceEntries {
		entry.Body.spawnDroplets(entry.Position[0], entry.Object.Size[0]/2, entry.Velocity[1])
	}
	clear(t.surfaceEntries)
	t.surfaceEntries = t.surfaceEntries[:0]
}

// crossing is the intersection of an object's path with a side of a box.
type crossing struct {
	fraction float32 // of the path, and of the frame
	side     Side
}

// intersectLine returns where the infinite line through from and to enters and exits box, by the slab method.
// If it misses box, entry.fraction exceeds exit.fraction.
func intersectLine(from, to engine.Vec, box engine.Bounds) (entry, exit crossing) {
	entry = crossing{fraction: -engine.MaxCoordinate}
	exit = crossing{fraction: engine.MaxCoordinate}
	for axis, sides := range [...][2]Side{{Left, Right}, {Surface, Bottom}} {
		delta := to[axis] - from[axis]
		if delta == 0 {
			if from[axis] < box.Min[axis] || from[axis] > box.Max[axis] {
				return exit, entry
			}
			continue
		}
		near := crossing{(box.Min[axis] - from[axis]) / delta, sides[0]}
		far := crossing{(box.Max[axis] - from[axis]) / delta, sides[1]}
		if delta < 0 {
			near, far = far, near
		}
		if near.fraction > entry.fraction {
			entry = near
		}
		if far.fraction < exit.fraction {
			exit = far
		}
	}
	return entry, exit
}
