package engine_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/brume-engine/brume/engine"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// reusableList is a per-view value with a Reset method.
type reusableList struct{ values []int }

func (l *reusableList) Reset() { l.values = l.values[:0] }

// storageDrawer is a drawer with each kind of frame storage.
type storageDrawer struct {
	queue   engine.DrawQueue[string]
	counts  engine.PerView[int]
	lists   engine.PerView[reusableList]
	onValue func(value string, viewCount int)
}

func (d *storageDrawer) add(f *engine.Frame, value string) {
	f.Queue(d, d.queue.Append(f, value), 0)
	*d.counts.Get(f)++
	list := d.lists.Get(f)
	list.values = append(list.values, 1)
}

func (d *storageDrawer) Draw(c *engine.Canvas, ids []int) {
	for _, id := range ids {
		d.onValue(d.queue.Values()[id], *d.counts.Get(c.Frame()))
	}
}

// endAndRecover ends f, and converts a panic into an error.
func endAndRecover(f *engine.Frame) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("%v", value)
		}
	}()
	return f.End()
}

func TestFrameStorageSeparatesViews(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	var log callLog
	drawer := &storageDrawer{onValue: func(value string, viewCount int) { log.add(fmt.Sprint(value, viewCount)) }}
	f := e.Begin(0)
	drawer.add(f, "a")
	drawer.add(f.Overlay(), "b")
	drawer.add(f, "c")
	RequireNoError(t, f.End())
	log.assertAndReset(t, "a2 c2 b1")
}

func TestFrameStorageIsResetAfterEveryFrame(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	for name, c := range map[string]struct {
		onValue     func(string, int)
		expectedErr string
	}{
		"normal frame":    {func(string, int) {}, ""},
		"failed frame":    {func(string, int) { e.Fail(errors.New("injected error")) }, "injected error"},
		"panicking frame": {func(string, int) { panic("injected panic") }, "injected panic"},
	} {
		drawer := &storageDrawer{onValue: c.onValue}
		for range 2 { // storage must register with the engine again after a reset
			f := e.Begin(0)
			for _, view := range []*engine.Frame{f, f.Overlay()} {
				AssertNear(t, name+": the initial count", *drawer.counts.Get(view), 0, 0)
				AssertNear(t, name+": the initial length of the list", len(drawer.lists.Get(view).values), 0, 0)
				drawer.add(view, "value")
			}
			if err := endAndRecover(f); c.expectedErr == "" {
				RequireNoError(t, err)
			} else {
				AssertErrorContains(t, err, c.expectedErr)
			}
			AssertNear(t, name+": the length of the queue", len(drawer.queue.Values()), 0, 0)
		}
		f := e.Begin(0)
		AssertNear(t, name+": the final count", *drawer.counts.Get(f), 0, 0)
		RequireNoError(t, f.End())
	}
}

func TestFrameStorageDoesNotAllocateInSteadyState(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	drawer := &storageDrawer{onValue: func(string, int) {}}
	runFrame := func() {
		f := e.Begin(0)
		drawer.add(f, "a")
		drawer.add(f.Overlay(), "b")
		RequireNoError(t, f.End())
	}
	for range 2 * engine.Latency {
		runFrame()
	}
	AssertNear(t, "the allocations of a frame", testing.AllocsPerRun(5, runFrame), 0, 0)
}
