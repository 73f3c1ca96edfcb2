package engine_test

import (
	"fmt"
	"image"
	"math"
	"testing"

	"github.com/brume-engine/brume/engine"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestAnimationRepeatModes(t *testing.T) {
	for repeat, expected := range map[engine.Repeat]string{
		engine.Loop: "2012012", engine.Once: "0012222", engine.PingPong: "1012101",
	} {
		animation := engine.Strip(image.Rect(0, 0, 1, 1), 3, 10)
		animation.Repeat = repeat
		actual := ""
		for i := -1; i < 6; i++ {
			actual += fmt.Sprint(animation.At(0.1*float64(i) + 0.05).Min.X)
		}
		if actual != expected {
			t.Errorf("repeat mode %d: got frames %s, expected %s", repeat, actual, expected)
		}
	}
}

func TestAnimationStopsAfterPassCount(t *testing.T) {
	animation := engine.Animation{Frames: []engine.AnimationFrame{{Seconds: 1}, {Seconds: 2}, {Seconds: 4}}}
	if !math.IsInf(animation.End(), 1) {
		t.Errorf("End of an unlimited loop: got %v, expected +Inf", animation.End())
	}
	for _, c := range []struct {
		repeat                engine.Repeat
		passCount, finalIndex int
		endSeconds            float64
	}{
		{engine.Once, 0, 2, 7},
		{engine.Loop, 2, 2, 14},
		{engine.PingPong, 1, 2, 7},
		{engine.PingPong, 2, 0, 10},
		{engine.PingPong, 3, 2, 16},
		{engine.PingPong, 4, 0, 19},
	} {
		animation.Repeat = c.repeat
		animation.Passes = c.passCount
		AssertNear(t, "the end time", animation.End(), c.endSeconds, 0)
		AssertNear(t, "the index before the start", animation.Index(-1), 0, 0)
		for _, seconds := range []float64{c.endSeconds - 0.5, c.endSeconds, math.Inf(1)} {
			AssertNear(t, "the final index", animation.Index(seconds), c.finalIndex, 0)
		}
	}
}

func TestAnimationShowsEachFrameForEqualStepCount(t *testing.T) {
	animation := engine.Strip(image.Rect(0, 0, 1, 1), 7, 10)
	seconds := 0.0
	for step := range 6000 {
		if actual, expected := animation.Index(seconds), step/6%7; actual != expected {
			t.Fatalf("step %d: got index %d, expected %d", step, actual, expected)
		}
		seconds += FrameSeconds
	}
}
