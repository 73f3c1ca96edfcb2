package solidworld

import (
	"maps"
	"slices"

	"github.com/brume-engine/brume/engine"
)

// maxBodyID is the end of the range in which a float32 holds every integer. Shaders read IDs as floats.
const maxBodyID = 1 << 24

// bodyRegistry assigns the IDs by which shaders refer to the bodies of an engine's world.
type bodyRegistry struct {
	byID            map[uint32]*Body
	lastID          uint32
	pendingReleases []pendingRelease
}

// pendingRelease is the ID of a closed body, which readbacks in flight may still contain.
type pendingRelease struct {
	id         uint32
	closeFrame int
}

// register assigns the next unused ID, wrapping from maxBodyID to 1.
func (r *bodyRegistry) register(body *Body) {
	for {
		r.lastID = r.lastID%maxBodyID + 1
		if r.byID[r.lastID] == nil {
			break
		}
	}
	body.id = r.lastID
	r.byID[body.id] = body
}

func (r *bodyRegistry) scheduleRelease(body *Body, frame int) {
	r.pendingReleases = append(r.pendingReleases, pendingRelease{body.id, frame})
}

func (r *bodyRegistry) releaseExpired(frame int) {
	r.pendingReleases = slices.DeleteFunc(r.pendingReleases, func(release pendingRelease) bool {
		if frame <= release.closeFrame+engine.Latency {
			return false
		}
		delete(r.byID, release.id)
		return true
	})
}

// ID returns the number by which shaders refer to the body, or 0 in a world without an engine.
func (b *Body) ID() uint32 { return b.id }

// FindBody returns the body with the given ID, or nil. A closed body is found for [engine.Latency] more frames.
func (w *World) FindBody(id uint32) *Body { return w.ids.byID[id] }

// HasBody reports whether [World.FindBody] finds body. It is false for a body of another world.
func (w *World) HasBody(body *Body) bool { return w.FindBody(body.id) == body }

// ListBodies returns the open bodies of an engine's world, in the order of addition.
func (w *World) ListBodies() []*Body {
	bodies := slices.Collect(maps.Values(w.ids.byID))
	return sortUnique(slices.DeleteFunc(bodies, func(body *Body) bool { return !body.isOpen }))
}
