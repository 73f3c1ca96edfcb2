package engine

import (
	"image"
	"math"
)

// Animation is a flipbook: a sequence of regions of an image, each with a duration. It is a value, which is safe for
// concurrent reads.
type Animation struct {
	Frames []AnimationFrame
	Repeat Repeat
	// Passes, if it is above zero, is the number of iterations after which a [Loop] or a [PingPong] stops on its
	// current frame. Each direction of a PingPong counts as one.
	Passes int
}

// AnimationFrame is one frame of an [Animation].
type AnimationFrame struct {
	Region  image.Rectangle
	Seconds float64
}

// Repeat is the playback mode of an [Animation].
type Repeat uint8

const (
	// Loop restarts from the first frame.
	Loop Repeat = iota
	// Once stops on the last frame.
	Once
	// PingPong alternates between forward and reverse playback, and does not repeat the frame at which it reverses.
	PingPong
)

// Strip returns a looping animation of count frames in a horizontal row, of which first is the leftmost.
func Strip(first image.Rectangle, count int, framesPerSecond float64) Animation {
	var a Animation
	for i := range count {
		a.Frames = append(a.Frames, AnimationFrame{first.Add(image.Pt(i*first.Dx(), 0)), 1 / framesPerSecond})
	}
	return a
}

// Length returns the sum of the frames' durations, in seconds.
func (a Animation) Length() (seconds float64) {
	for _, frame := range a.Frames {
		seconds += frame.Seconds
	}
	return seconds
}

// End returns the time in seconds at which the animation stops, or +Inf if it never does.
func (a Animation) End() float64 {
	passCount := a.passCount()
	if passCount <= 0 {
		return math.Inf(1)
	}
	seconds := float64(passCount) * a.Length()
	if a.reverses() {
		// The frame at which playback reverses ends one pass and starts the next, but is shown only once.
		first, last := a.Frames[0], a.Frames[len(a.Frames)-1]
		seconds -= float64(passCount/2)*last.Seconds + float64((passCount-1)/2)*first.Seconds
	}
	return seconds
}

// At returns the [Sprite.Region] for a time in seconds since the start. It is empty if there are no frames.
func (a Animation) At(seconds float64) image.Rectangle {
	if len(a.Frames) == 0 {
		return image.Rectangle{}
	}
	return a.Frames[a.Index(seconds)].Region
}

// Index returns the index in Frames for a time in seconds since the start, or -1 if there are no frames.
func (a Animation) Index(seconds float64) int {
	lastIndex := len(a.Frames) - 1
	switch {
	case lastIndex <= 0:
		return lastIndex
	case a.passCount() > 0 && seconds < 0:
		return 0
	}
	// Without this bias, rounding error would show a frame of 0.1 s for 5, 6 or 7 steps of 1/60 s.
	const timeEpsilon = 1e-7
	seconds += timeEpsilon
	if seconds >= a.End() {
		if a.reverses() && a.Passes%2 == 0 {
			return 0
		}
		return lastIndex
	}
	period, framesPerPeriod := a.Length(), len(a.Frames)
	if a.reverses() {
		period = 2*period - a.Frames[0].Seconds - a.Frames[lastIndex].Seconds
		framesPerPeriod = 2 * lastIndex
	}
	seconds -= period * math.Floor(seconds/period)
	for position := range framesPerPeriod {
		index := min(position, 2*lastIndex-position)
		seconds -= a.Frames[index].Seconds
		if seconds < 0 {
			return index
		}
	}
	return lastIndex
}

// passCount returns the number of iterations. It is zero or negative if they are unlimited.
func (a Animation) passCount() int {
	if a.Repeat == Once {
		return 1
	}
	return a.Passes
}

func (a Animation) reverses() bool { return a.Repeat == PingPong && len(a.Frames) > 1 }
