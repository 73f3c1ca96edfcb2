package engine

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/brume-engine/brume/internal/validate"
)

// Layer determines the draw order, the parallax and the lighting of items. Items are drawn by Z, then in call order.
type Layer struct {
	// Z orders layers: a higher one is drawn later. To exclude an item from fog or bloom, draw it at a higher Z.
	Z int32
	// SortByY draws items in the order of their screen y, at any camera angle, so that lower ones are in front.
	// They follow the unsorted items of the same Z.
	SortByY bool
	// Parallax is the fraction of the camera's motion that the layer follows, for each axis. 0 is fixed in the world,
	// 1 is fixed on the screen, like a distant sky, and a negative value is a foreground.
	Parallax Vec
	// Unlit excludes the layer from lighting.
	Unlit bool
}

// LayerBounds returns the world-space bounds of what the view shows in its current layer, for culling.
func (f *Frame) LayerBounds() Bounds {
	camera := f.Camera
	camera.RenderScale = 0 // the rounding of the scene's size must not change the result
	return camera.forLayer(f.Layer).Bounds()
}

// Drawer draws the items that an effect has queued with [Frame.Queue] or [Frame.QueueAt].
type Drawer interface {
	// Draw is called during [Frame.End], with the ids of a run of the drawer's items that are consecutive in the draw
	// order and have the same layer. It may batch them.
	Draw(c *Canvas, ids []int)
}

// item is an entry in a view's draw order.
type item struct {
	layer Layer
	// position is the sort position. If hasX is false, its x is that of the camera's center.
	position Vec
	hasX     bool
	drawer   Drawer
	id       int
}

// QueueAt adds an item to the current layer. drawer must be comparable, as a pointer is, and receives id unchanged.
//
// If the layer has SortByY, the item is sorted by the screen y of position. At any camera angle, a y of at least
// [MaxCoordinate] sorts last, and a y of at most -[MaxCoordinate] sorts first.
func (f *Frame) QueueAt(drawer Drawer, id int, position Vec) {
	f.queueItem("Frame.QueueAt", item{position: position, hasX: true, drawer: drawer, id: id})
}

// Queue is [Frame.QueueAt] for an item with no x, which is sorted as if it had the x of the camera's center.
func (f *Frame) Queue(drawer Drawer, id int, y float32) {
	f.queueItem("Frame.Queue", item{position: V(0, y), drawer: drawer, id: id})
}

// queueItem validates it, and adds it to the current layer.
func (f *Frame) queueItem(call string, it item) {
	switch {
	case it.drawer == nil:
		f.engine.Fail(fmt.Errorf("%s: drawer is nil", call))
	case !reflect.TypeOf(it.drawer).Comparable():
		f.engine.Fail(fmt.Errorf("%s: drawer has type %T, which is not comparable", call, it.drawer))
	case math.IsNaN(float64(it.position[0])) || math.IsNaN(float64(it.position[1])):
		f.engine.Fail(fmt.Errorf("%s: the sort position is %v, expected no NaN", call, it.position))
	default:
		if added := f.appendItem(call); added != nil {
			it.layer = added.layer
			*added = it
		}
	}
}

// appendItem returns a new item in which only the layer is initialized, or nil after failing the frame.
// A sorted layer has an item for each sprite, and initializing one in place is faster than copying it.
func (f *Frame) appendItem(call string) *item {
	f.openBatch = nil
	if !validate.AllFinite(f.Layer.Parallax[0], f.Layer.Parallax[1]) {
		f.engine.Fail(fmt.Errorf("Layer.Parallax is %v, expected finite numbers", f.Layer.Parallax))
		return nil
	}
	if !f.requireOpen(call) {
		return nil
	}
	f.items = slices.Grow(f.items, 1)[:len(f.items)+1]
	it := &f.items[len(f.items)-1]
	it.layer = f.Layer
	return it
}

// QueueAt adds value to the current layer of f. During [Frame.End], draw is called with it at its position in the draw
// order. It is [Frame.QueueAt] for an effect that has no state and needs no batching.
func QueueAt[T any](f *Frame, value T, position Vec, draw func(*Canvas, *T)) {
	queueCallback(f, "engine.QueueAt", item{position: position, hasX: true}, drawCallback[T]{value, draw})
}

// Queue is [QueueAt] for a value with no x. See [Frame.Queue].
func Queue[T any](f *Frame, value T, y float32, draw func(*Canvas, *T)) {
	queueCallback(f, "engine.Queue", item{position: V(0, y)}, drawCallback[T]{value, draw})
}

type drawCallback[T any] struct {
	value T
	draw  func(*Canvas, *T)
}

func queueCallback[T any](f *Frame, call string, it item, callback drawCallback[T]) {
	if callback.draw == nil {
		f.engine.Fail(fmt.Errorf("%s: draw is nil", call))
		return
	}
	drawer := f.engine.System(func(*Engine) *callbackDrawer[T] { return new(callbackDrawer[T]) })
	it.drawer = drawer
	it.id = drawer.callbacks.Append(f, callback)
	f.queueItem(call, it)
}

// callbackDrawer is the [System] and the [Drawer] of the queued values of one type.
type callbackDrawer[T any] struct{ callbacks DrawQueue[drawCallback[T]] }

func (d *callbackDrawer[T]) Draw(c *Canvas, ids []int) {
	for _, id := range ids {
		callback := &d.callbacks.Values()[id]
		callback.draw(c, &callback.value)
	}
}

func (*callbackDrawer[T]) Close() {}
