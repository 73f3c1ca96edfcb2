package main

import (
	"encoding/json"
	"io"
	"path/filepath"

	"github.com/brume-engine/brume/demo/scene"
	"github.com/brume-engine/brume/demo/workload"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/internal/validate"
)

type benchCommand struct {
	Scenes []string  `arg:"" optional:"" name:"workload|scene|file" help:"What to measure (default: all workloads)."`
	Counts []siCount `name:"n" placeholder:"10k,100k,1M" help:"Counts to measure (default: each workload's own)."`
	Frames int       `default:"60" help:"Frames to measure at each count."`
	Window bool      `help:"Render to a window, with vsync off."`
	JSON   bool      `help:"Print one JSON object per line."`
	Search *bool     `negatable:"" help:"Find the largest count at 60 FPS (default: on for a table of several counts)."`

	Screenshot string `name:"shot" placeholder:"out.png" help:"Save a screenshot of the last count."`
	Plot       string `placeholder:"out.svg" help:"Plot frame time against count, as SVG, PNG or PDF."`
	sceneFlags
}

// reportFunc prints one result.
type reportFunc func(benchResult) error

func (cmd *benchCommand) Validate() error {
	return validate.Check("", validate.IntInRange("--frames", cmd.Frames, 1, maxFrameCount))
}

func (cmd *benchCommand) Run(c *commandContext) error {
	configs, err := cmd.loadScenes(&c.outputs)
	if err != nil {
		return err
	}
	screenshotFile, plotFile, err := cmd.reserveOutputs(&c.outputs)
	if err != nil {
		return err
	}

	report := cmd.newReporter(c.stdout)
	var curves [][]benchResult
	var screenshot *engine.Picture
	for _, config := range configs {
		curve, err := cmd.measureCounts(c, config, report)
		if err != nil {
			return err
		}
		screenshot = curve[len(curve)-1].screenshot
		curve, err = cmd.appendMaxCount(c, config, curve, report)
		if err != nil {
			return err
		}
		curves = append(curves, curve)
	}

	if cmd.Plot != "" {
		encodePlot := func(w io.Writer) error { return writePlot(w, filepath.Ext(cmd.Plot), curves) }
		if err := c.outputs.stage(plotFile, encodePlot); err != nil {
			return err
		}
	}
	if cmd.Screenshot != "" {
		if err := c.outputs.stage(screenshotFile, encodeCapture(screenshot)); err != nil {
			return err
		}
	}
	return c.outputs.commit()
}

func (cmd *benchCommand) loadScenes(outputs *outputSet) (configs []sceneConfig, err error) {
	names := cmd.Scenes
	if len(names) == 0 {
		for _, w := range workload.All() {
			names = append(names, w.Name)
		}
	}
	for _, name := range names {
		config, err := cmd.loadScene(outputs, name)
		if err != nil {
			return nil, err
		}
		configs = append(configs, config)
	}
	return configs, nil
}

func (cmd *benchCommand) reserveOutputs(outputs *outputSet) (screenshot, plot output, err error) {
	if cmd.Screenshot != "" {
		screenshot, err = outputs.reserve("--shot", cmd.Screenshot, ".png")
	}
	if cmd.Plot != "" && err == nil {
		plot, err = outputs.reserve("--plot", cmd.Plot, ".svg", ".png", ".pdf")
	}
	return screenshot, plot, err
}

func (cmd *benchCommand) newReporter(w io.Writer) reportFunc {
	if cmd.JSON {
		encoder := json.NewEncoder(w)
		return func(r benchResult) error { return encoder.Encode(r) }
	}
	return (&resultTable{writer: w}).printResult
}

// selectCounts returns the counts at which to measure s. A scene that does not scale has the single count 0.
func (cmd *benchCommand) selectCounts(s *scene.Scene) (counts []int) {
	if len(s.Counts) == 0 {
		return []int{0}
	}
	if len(cmd.Counts) == 0 {
		return s.Counts
	}
	for _, count := range cmd.Counts {
		counts = append(counts, int(count))
	}
	return counts
}

// measureCounts measures a scene at each count, and reports each result as soon as it is available.
func (cmd *benchCommand) measureCounts(
	c *commandContext, config sceneConfig, report reportFunc,
) (curve []benchResult, err error) {
	for _, count := range cmd.selectCounts(config.scene) {
		result, err := cmd.measureScene(c, config, count, cmd.Frames)
		if err != nil {
			return nil, err
		}
		if err := report(result); err != nil {
			return nil, err
		}
		curve = append(curve, result)
	}
	return curve, nil
}

// appendMaxCount implements --search. If the search is enabled and succeeds, it reports the result and appends it to
// curve.
func (cmd *benchCommand) appendMaxCount(
	c *commandContext, config sceneConfig, curve []benchResult, report reportFunc,
) ([]benchResult, error) {
	const maxSearchFrameCount = 20
	isEnabled := len(curve) > 1 && !cmd.JSON
	if cmd.Search != nil {
		isEnabled = *cmd.Search && curve[0].Count > 0
	}
	if !isEnabled {
		return curve, nil
	}
	best, err := findMaxCount(curve, func(count int) (benchResult, error) {
		return cmd.measureScene(c, config, count, min(cmd.Frames, maxSearchFrameCount))
	})
	if err != nil {
		return nil, err
	}
	if best.Count == 0 {
		c.logf("%s is below 60 FPS at every count", config.scene.Name)
		return curve, nil
	}
	best.IsMaxAt60FPS = true
	return append(curve, best), report(best)
}
