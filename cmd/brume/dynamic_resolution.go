package main

import (
	"math"
	"slices"

	"github.com/brume-engine/brume/engine"
)

// dynamicScales are the render scales that the gallery selects from. The first step is large because it must also pay
// for the upsampling pass.
var dynamicScales = [...]float32{1, 0.75, 0.625, 0.5}

const (
	targetFrameMS = 1000 * frameSeconds
	// windowFrameCount is the number of frames whose median times lead to one decision. The median discards pipeline
	// compilations, and the timings that still arrive from the previous scale.
	windowFrameCount = 15
	// The scale decreases above overloadRatio times the frame budget, to one that is predicted to need at most
	// headroomRatio times it. It increases only to such a scale too. The gap between the ratios is the hysteresis.
	overloadRatio, headroomRatio = 1.1, 0.9
	// vsyncTolerance is the relative distance from targetFrameMS within which a GPU time may be mostly the wait for the
	// swapchain image, which some drivers include.
	vsyncTolerance = 0.04
	// minIncreaseWindowCount is the number of consecutive windows with headroom that precede an increase.
	minIncreaseWindowCount = 8
	// maxBackoffExponent limits the doubling of that number to about an hour.
	maxBackoffExponent = 11
	// A decrease is kept if at least minPixelFraction of the GPU time proves proportional to the pixel count.
	// A reverted one is retried if a later GPU time suggests retryPixelFraction, or is below retryLoadRatio times the
	// time at the reverted scale.
	minPixelFraction, retryPixelFraction, retryLoadRatio = 0.25, 0.5, 0.6
)

// frameTimes is the input of a [scaleController].
type frameTimes struct{ cpuMS, gpuMS float64 }

func sumTimings(timings engine.Timings) frameTimes {
	times := frameTimes{cpuMS: toMilliseconds(timings.CPU)}
	for _, pass := range timings.Passes {
		times.gpuMS += toMilliseconds(pass.Time)
	}
	return times
}

// scaleSample is the GPU time at an index of dynamicScales. The zero value is no sample.
type scaleSample struct {
	level int
	gpuMS float64
}

func (s scaleSample) exists() bool { return s.gpuMS > 0 }

// predictMS returns the GPU time at another level, if all of it is proportional to the pixel count.
func (s scaleSample) predictMS(level int) float64 {
	ratio := float64(dynamicScales[level] / dynamicScales[s.level])
	return s.gpuMS * ratio * ratio
}

// computePixelFraction returns the fraction of the GPU time of s that is proportional to the pixel count, given a
// sample at a lower scale.
func (s scaleSample) computePixelFraction(reduced scaleSample) float64 {
	return (s.gpuMS - reduced.gpuMS) / (s.gpuMS - s.predictMS(reduced.level))
}

// scaleController selects a render scale that holds 60 frames a second. The zero value starts at full size.
//
// Pass names do not tell whether a GPU time depends on the resolution: a particle pass may be bound by its particles
// or by its pixels. So the controller measures the effect of each decrease, and reverts one that saved little.
type scaleController struct {
	level int // in dynamicScales

	cpuMS, gpuMS [windowFrameCount]float64
	frameCount   int // in the current window

	// beforeDecrease is the sample that led to a decrease, until the next window has measured its effect.
	beforeDecrease scaleSample
	// revertedDecrease is the result of the latest decrease, if that was reverted and the scale has not changed since.
	revertedDecrease scaleSample

	headroomWindowCount int
	// trialWindowCount is the number of windows that remain in which an overload counts as the failure of an increase.
	trialWindowCount int
	// backoffExponent counts the consecutive failed increases. Each doubles the delay of the next one.
	backoffExponent int
}

func (c scaleController) getScale() float32 { return dynamicScales[c.level] }

// addFrame returns the controller's state after one more frame. It is a pure function.
func (c scaleController) addFrame(times frameTimes) scaleController {
	if times.gpuMS <= 0 { // no frame has finished, or the device has no timestamps
		return c
	}
	c.cpuMS[c.frameCount], c.gpuMS[c.frameCount] = times.cpuMS, times.gpuMS
	c.frameCount++
	if c.frameCount == windowFrameCount {
		c.frameCount = 0
		// Below the CPU time, a shorter GPU time does not raise the frame rate.
		budgetMS := max(targetFrameMS, computeMedian(c.cpuMS))
		c.evaluateWindow(scaleSample{c.level, computeMedian(c.gpuMS)}, budgetMS)
	}
	return c
}

func computeMedian(samples [windowFrameCount]float64) float64 {
	slices.Sort(samples[:])
	return samples[windowFrameCount/2]
}

func (c *scaleController) evaluateWindow(current scaleSample, budgetMS float64) {
	before := c.beforeDecrease
	c.beforeDecrease = scaleSample{}
	c.trialWindowCount = max(c.trialWindowCount-1, 0)
	switch {
	case current.gpuMS <= overloadRatio*budgetMS:
		c.increaseAfterDelay(current, budgetMS)
	case before.exists() && before.computePixelFraction(current) < minPixelFraction:
		c.setLevel(before.level)
		c.revertedDecrease = current
	default:
		c.headroomWindowCount = 0
		if c.canDecrease(current) {
			c.decreaseScale(current, budgetMS)
		}
	}
}

func (c *scaleController) canDecrease(current scaleSample) bool {
	reverted := c.revertedDecrease
	if !reverted.exists() {
		return c.level < len(dynamicScales)-1
	}
	hasMorePixelCost := current.computePixelFraction(reverted) >= retryPixelFraction
	return hasMorePixelCost || current.gpuMS < retryLoadRatio*reverted.gpuMS
}

func (c *scaleController) decreaseScale(current scaleSample, budgetMS float64) {
	level := c.level + 1
	if c.trialWindowCount > 0 {
		c.backoffExponent = min(c.backoffExponent+1, maxBackoffExponent)
	} else {
		c.backoffExponent = 0
		for level < len(dynamicScales)-1 && current.predictMS(level) > headroomRatio*budgetMS {
			level++
		}
	}
	c.setLevel(level)
	c.beforeDecrease = current
}

func (c *scaleController) increaseAfterDelay(current scaleSample, budgetMS float64) {
	if c.level == 0 {
		return
	}
	mayIncludeVSync := math.Abs(current.gpuMS/targetFrameMS-1) <= vsyncTolerance
	if !mayIncludeVSync && current.predictMS(c.level-1) > headroomRatio*budgetMS {
		c.headroomWindowCount = 0
		return
	}
	c.headroomWindowCount++
	if c.headroomWindowCount >= minIncreaseWindowCount<<c.backoffExponent {
		c.setLevel(c.level - 1)
		c.trialWindowCount = minIncreaseWindowCount
	}
}

func (c *scaleController) setLevel(level int) {
	c.level = level
	c.headroomWindowCount = 0
	c.trialWindowCount = 0
	c.revertedDecrease = scaleSample{}
}
