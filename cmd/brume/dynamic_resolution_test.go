package main

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/brume-engine/brume/engine"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// loadModel gives the times of a simulated frame.
type loadModel struct {
	cpuMS, fixedMS float64
	pixelMS        float64 // the GPU time that is proportional to the pixel count, at full size
	upsampleMS     float64
	minGPUMS       float64 // the refresh period, for a driver whose timestamps include the wait for vsync
	noise          float64 // the maximum relative error
}

// scaleSimulation runs a controller on simulated timings, which arrive as late as an engine's.
type scaleSimulation struct {
	controller scaleController
	inFlight   [engine.Latency + 1]frameTimes
}

// runFrames returns the new scale of each change in frameCount frames.
func (s *scaleSimulation) runFrames(frameCount int, load loadModel) (changes []float32) {
	random := rand.New(rand.NewPCG(1, 2))
	for range frameCount {
		previous := s.controller.getScale()
		s.controller = s.controller.addFrame(s.inFlight[0])
		scale := s.controller.getScale()
		if scale != previous {
			changes = append(changes, scale)
		}
		gpuMS := load.fixedMS + load.pixelMS*float64(scale*scale)
		if scale < 1 {
			gpuMS += load.upsampleMS
		}
		gpuMS = max(gpuMS*(1+load.noise*(2*random.Float64()-1)), load.minGPUMS)
		copy(s.inFlight[:], s.inFlight[1:])
		s.inFlight[engine.Latency] = frameTimes{load.cpuMS, gpuMS}
	}
	return changes
}

func assertScaleChanges(t *testing.T, label string, actual []float32, expected ...float32) {
	t.Helper()
	if !slices.Equal(actual, expected) {
		t.Errorf("%s: got the scale changes %v, expected %v", label, actual, expected)
	}
}

const framesPerMinute = 3600

func TestScaleControllerSettlesUnderSteadyLoad(t *testing.T) {
	for name, test := range map[string]struct {
		load     loadModel
		expected []float32
	}{
		"no timestamps":    {loadModel{cpuMS: 50}, nil},
		"within budget":    {loadModel{pixelMS: 17}, nil},
		"vsync wait":       {loadModel{pixelMS: 3, minGPUMS: targetFrameMS}, nil},
		"CPU bound":        {loadModel{cpuMS: 50, pixelMS: 40}, nil},
		"CPU and GPU":      {loadModel{cpuMS: 30, pixelMS: 44}, []float32{0.75}},
		"slight overload":  {loadModel{pixelMS: 22}, []float32{0.75}},
		"double overload":  {loadModel{pixelMS: 34}, []float32{0.625}},
		"beyond the floor": {loadModel{pixelMS: 500}, []float32{0.5}},
		"partly fixed":     {loadModel{fixedMS: 8, pixelMS: 22, upsampleMS: 2}, []float32{0.625, 0.5}},
		"particle bound":   {loadModel{fixedMS: 50, pixelMS: 12, upsampleMS: 6}, []float32{0.5, 1}},
		"30 Hz display":    {loadModel{pixelMS: 3, minGPUMS: 33}, []float32{0.625, 1}},
	} {
		for _, test.load.noise = range []float64{0, 0.05} {
			assertScaleChanges(t, name, new(scaleSimulation).runFrames(framesPerMinute, test.load), test.expected...)
		}
	}
}

func TestScaleControllerFollowsChangingLoad(t *testing.T) {
	var s scaleSimulation
	assertScaleChanges(t, "a spike", s.runFrames(5, loadModel{pixelMS: 900}))
	assertScaleChanges(t, "after it", s.runFrames(600, loadModel{pixelMS: 5}))
	assertScaleChanges(t, "many particles", s.runFrames(600, loadModel{fixedMS: 60}), 0.5, 1)
	assertScaleChanges(t, "a larger window", s.runFrames(600, loadModel{fixedMS: 60, pixelMS: 100}), 0.5)
	assertScaleChanges(t, "one second of headroom", s.runFrames(60, loadModel{pixelMS: 5}))
	assertScaleChanges(t, "more headroom", s.runFrames(1200, loadModel{pixelMS: 5}), 0.625, 0.75, 1)
}

func TestScaleControllerRetriesIfLoadGrewDuringDecrease(t *testing.T) {
	var s scaleSimulation
	assertScaleChanges(t, "before", s.runFrames(windowFrameCount+engine.Latency+1, loadModel{pixelMS: 20}), 0.75)
	assertScaleChanges(t, "after", s.runFrames(600, loadModel{pixelMS: 60}), 1, 0.5)
}

func TestScaleControllerNeverOscillatesQuickly(t *testing.T) {
	for pixelMS := 10.0; pixelMS < 100; pixelMS *= 1.03 {
		for _, load := range []loadModel{
			{pixelMS: pixelMS, noise: 0.1},
			{pixelMS: pixelMS, fixedMS: 6, upsampleMS: 5, noise: 0.1},
			{pixelMS: pixelMS, fixedMS: 60, noise: 0.1},
			{pixelMS: pixelMS, minGPUMS: targetFrameMS},
		} {
			var s scaleSimulation
			s.runFrames(framesPerMinute, load)
			if changes := s.runFrames(framesPerMinute, load); len(changes) > 2 {
				t.Errorf("%+v: got the scale changes %v in the second minute, expected at most 2", load, changes)
			}
		}
	}
}

func TestScaleControllerRecoversIfTimingsIncludeVSync(t *testing.T) {
	var s scaleSimulation
	assertScaleChanges(t, "overload", s.runFrames(60, loadModel{pixelMS: 20, minGPUMS: targetFrameMS}), 0.75)
	assertScaleChanges(t, "headroom", s.runFrames(600, loadModel{pixelMS: 4, minGPUMS: targetFrameMS}), 1)
}

func TestScaleControllerDoesNotAllocate(t *testing.T) {
	var c scaleController
	allocationCount := testing.AllocsPerRun(2, func() {
		for range windowFrameCount {
			c = c.addFrame(frameTimes{gpuMS: 40})
		}
	})
	AssertNear(t, "allocations per window", allocationCount, 0, 0)
}
