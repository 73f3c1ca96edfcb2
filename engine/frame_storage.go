package engine

// frameStorage holds data of one frame. It registers with the engine on first use, and the engine resets it after the
// frame's submission.
type frameStorage interface{ reset() }

// DrawQueue holds the values that a [Drawer] queued in the current frame. The engine empties it when the frame ends.
// The zero value is empty and ready to use. It must not be copied after use.
type DrawQueue[T any] struct{ values []T }

// Append adds value, and returns its index in [DrawQueue.Values], which suits [Frame.Queue] as an id.
func (q *DrawQueue[T]) Append(f *Frame, value T) int {
	if len(q.values) == 0 {
		f.engine.frameStorage = append(f.engine.frameStorage, q)
	}
	q.values = append(q.values, value)
	return len(q.values) - 1
}

// Values returns the current frame's values, in the order in which they were appended.
func (q *DrawQueue[T]) Values() []T { return q.values }

func (q *DrawQueue[T]) reset() {
	clear(q.values)
	q.values = q.values[:0]
}

// PerView holds a T for each view of the current frame. When the frame ends, the engine resets each: by its Reset
// method if *T has one, which can keep allocated memory, and otherwise to the zero value.
// The zero value is ready to use. It must not be copied after use.
type PerView[T any] struct {
	values []T
	isUsed bool
}

// Get returns the value of view f, which in a [Drawer] is [Canvas.Frame]. The pointer is valid until the next call.
func (p *PerView[T]) Get(f *Frame) *T {
	if !p.isUsed {
		p.isUsed = true
		f.engine.frameStorage = append(f.engine.frameStorage, p)
	}
	for len(p.values) <= f.index {
		p.values = append(p.values, *new(T))
	}
	return &p.values[f.index]
}

func (p *PerView[T]) reset() {
	p.isUsed = false
	for i := range p.values {
		if value, ok := any(&p.values[i]).(interface{ Reset() }); ok {
			value.Reset()
		} else {
			p.values[i] = *new(T)
		}
	}
}

func (e *Engine) resetFrameStorage() {
	for _, storage := range e.frameStorage {
		storage.reset()
	}
	clear(e.frameStorage)
	e.frameStorage = e.frameStorage[:0]
}
