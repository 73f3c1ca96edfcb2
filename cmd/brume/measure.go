package main

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
)

// warmUpFrameCount frames are not measured, because they compile pipelines and fill the engine's memory pools.
const warmUpFrameCount = 10

// benchResult is the measurement of one scene at one count. Per-frame values are medians, except P99FrameMS.
type benchResult struct {
	Workload        string             `json:"workload"`
	Count           int                `json:"n"`
	LiveCount       int                `json:"live"`
	FrameMS         float64            `json:"ms"`
	P99FrameMS      float64            `json:"p99_ms"`
	CPUMS           float64            `json:"cpu_ms"`
	AllocationCount float64            `json:"allocs"`
	GPUBytes        int                `json:"gpu_bytes"`
	Device          string             `json:"device"`
	PassMS          map[string]float64 `json:"passes"`
	IsMaxAt60FPS    bool               `json:"most_at_60,omitempty"`

	passNames  []string // the keys of PassMS, in execution order
	screenshot *engine.Picture
}

// frameSamples holds one value per measured frame, for each metric.
type frameSamples struct {
	frameMS, cpuMS, allocationCounts []float64
	passMS                           map[string][]float64
	passNames                        []string
}

func (s *frameSamples) addFrame(e *engine.Engine, elapsed time.Duration, allocationCount uint64) {
	timings := e.Timings()
	s.frameMS = append(s.frameMS, toMilliseconds(elapsed))
	s.cpuMS = append(s.cpuMS, toMilliseconds(timings.CPU))
	s.allocationCounts = append(s.allocationCounts, float64(allocationCount))
	for _, pass := range timings.Passes {
		if s.passMS[pass.Name] == nil {
			s.passNames = append(s.passNames, pass.Name)
		}
		s.passMS[pass.Name] = append(s.passMS[pass.Name], toMilliseconds(pass.Time))
	}
}

// computeResult returns a result with only the per-frame fields set.
func (s *frameSamples) computeResult() benchResult {
	result := benchResult{
		FrameMS:         computeQuantile(s.frameMS, 0.5),
		P99FrameMS:      computeQuantile(s.frameMS, 0.99),
		CPUMS:           computeQuantile(s.cpuMS, 0.5),
		AllocationCount: computeQuantile(s.allocationCounts, 0.5),
		PassMS:          map[string]float64{},
		passNames:       s.passNames,
	}
	for name, samples := range s.passMS {
		result.PassMS[name] = computeQuantile(samples, 0.5)
	}
	return result
}

func toMilliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// computeQuantile sorts samples, and returns their q-quantile by nearest rank, rounded to three decimals.
func computeQuantile(samples []float64, q float64) float64 {
	slices.Sort(samples)
	rank := max(int(math.Ceil(q*float64(len(samples)))), 1)
	return math.Round(1000*samples[rank-1]) / 1000
}

// measureScene runs a scene at one count. It uses a new engine, so that earlier counts do not affect memory use.
func (cmd *benchCommand) measureScene(
	c *commandContext, config sceneConfig, count, frameCount int,
) (result benchResult, err error) {
	newRunner := newHeadlessRunner
	if cmd.Window {
		newRunner = newBenchWindowRunner
	}
	runner, err := newRunner(cmd.engineOptions())
	if err != nil {
		return result, err
	}
	defer runner.closeAndReport(&err)
	config.setup.Count = count
	if err := runner.startScene(config); err != nil {
		return result, err
	}

	progress := c.newProgressBar(fmt.Sprint(config.scene.Name, " ", siCount(count)), warmUpFrameCount+frameCount)
	defer progress.clear()
	samples := frameSamples{passMS: map[string][]float64{}}
	for i := range warmUpFrameCount + frameCount {
		elapsed, allocationCount, err := measureFrame(runner)
		if err != nil {
			return result, err
		}
		if err := progress.advance(); err != nil {
			return result, err
		}
		if i >= warmUpFrameCount {
			samples.addFrame(runner.engine, elapsed, allocationCount)
		}
	}

	result = samples.computeResult()
	result.Workload = config.scene.Name
	result.Count = count
	result.LiveCount = particles.Total(runner.engine).Live
	result.GPUBytes = runner.engine.Device().AllocatedBytes()
	result.Device = runner.engine.Device().Adapter().Name
	if cmd.Screenshot == "" {
		return result, nil
	}
	f, err := runner.drawFrame(0)
	if err != nil {
		return result, err
	}
	result.screenshot, err = endAndCapture(f)
	return result, err
}

// measureFrame returns the wall time of one frame, until the GPU has finished it, and its Go heap allocations.
func measureFrame(runner *sceneRunner) (elapsed time.Duration, allocationCount uint64, err error) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := time.Now()
	f, err := runner.drawFrame(frameSeconds)
	if err != nil {
		return 0, 0, err
	}
	if err := f.End(); err != nil {
		return 0, 0, err
	}
	err = runner.engine.Wait()
	elapsed = time.Since(start)
	runtime.ReadMemStats(&after)
	return elapsed, after.Mallocs - before.Mallocs, err
}
