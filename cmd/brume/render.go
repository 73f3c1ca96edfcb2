package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/debug"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/internal/validate"
)

const maxFrameCount = 10_000_000

type renderCommand struct {
	Scene  string `arg:"" name:"scene|file" help:"A scene from 'brume list', or a file."`
	Output string `short:"o" required:"" placeholder:"out.png" help:"Last frame's path; out-%04d.png saves all frames."`

	Time        float64 `default:"2" help:"Duration to simulate, in seconds."`
	FPS         float64 `default:"60" help:"Frames per second."`
	Start       float64 `placeholder:"SECONDS" help:"Initial value of the clock."`
	Stats       bool    `help:"Print the last frame's particle counts and memory use as JSON."`
	Transparent bool    `help:"Render with a transparent background."`
	Debug       bool    `help:"Show the debug view: intermediate textures and pass timings."`

	RenderScale renderScale `default:"1" placeholder:"FRACTION" help:"Render at this fraction of --size, and upsample."`
	sceneFlags
}

type renderStats struct {
	FrameCount   int    `json:"frames"`
	LiveCount    int    `json:"live"`
	SpawnedCount int    `json:"born"`
	DroppedCount int    `json:"dropped"`
	GPUBytes     int    `json:"gpu_bytes"`
	Device       string `json:"device"`
}

func (cmd *renderCommand) Validate() error {
	err := validate.Check("",
		validate.Float64InRange("--fps", cmd.FPS, 0.001, 10_000),
		validate.Float64InRange("--start", cmd.Start, -1e12, 1e12))
	if err != nil {
		return err
	}
	if isTimeValid := cmd.Time >= 0 && cmd.Time*cmd.FPS <= maxFrameCount; !isTimeValid {
		return fmt.Errorf("--time is %v, expected 0 to %.0f at --fps %v", cmd.Time, maxFrameCount/cmd.FPS, cmd.FPS)
	}
	return nil
}

func (cmd *renderCommand) Run(c *commandContext) error {
	config, err := cmd.loadScene(&c.outputs, cmd.Scene)
	if err != nil {
		return err
	}
	c.logFileWarning(config.scene.Name, config.scene.Warning)
	frameCount, _ := cmd.planFrames()
	writer, err := newFrameSequenceWriter(&c.outputs, cmd.Output, frameCount)
	if err != nil {
		return err
	}
	// renderFrames closes the engine before any file is replaced, because closing can report validation errors.
	stats, err := cmd.renderFrames(c, config, writer)
	if err := cmp.Or(err, writer.waitForEncoders()); err != nil {
		return err
	}
	if err := c.outputs.commit(); err != nil {
		return err
	}
	if cmd.Stats {
		return json.NewEncoder(c.stdout).Encode(stats)
	}
	return nil
}

// planFrames returns the number of frames to run, and the time step.
func (cmd *renderCommand) planFrames() (frameCount int, stepSeconds float64) {
	frameCount = int(math.Round(cmd.Time * cmd.FPS))
	if frameCount == 0 {
		return 1, cmd.Time
	}
	return frameCount, 1 / cmd.FPS
}

func (cmd *renderCommand) renderFrames(
	c *commandContext, config sceneConfig, writer *frameSequenceWriter,
) (stats renderStats, err error) {
	options := cmd.engineOptions()
	options.Start = cmd.Start
	runner, err := newHeadlessRunner(options)
	if err != nil {
		return stats, err
	}
	defer runner.closeAndReport(&err)
	c.warnIfSoftwareDriver(runner.engine)
	runner.renderScale = float32(cmd.RenderScale)
	if err := runner.startScene(config); err != nil {
		return stats, err
	}

	frameCount, stepSeconds := cmd.planFrames()
	progress := c.newProgressBar(cmd.Scene, frameCount)
	defer progress.clear()
	for i := range frameCount {
		f, err := cmd.drawFrame(runner, stepSeconds)
		if err != nil {
			return stats, err
		}
		if writer.isNumbered() || i == frameCount-1 {
			writer.addFrame(f.Capture())
		} else {
			f.Hidden = !cmd.Debug // The debug view shows the timings of earlier frames, so they must be rendered.
		}
		if err := cmp.Or(f.End(), writer.encodeReadyFrames(), progress.advance()); err != nil {
			return stats, err
		}
	}

	// Releasing the readback buffers excludes them from GPUBytes.
	device := runner.engine.Device()
	err = cmp.Or(runner.engine.Wait(), writer.encodeReadyFrames(), device.ReleaseUnused())
	counts := particles.Total(runner.engine)
	return renderStats{
		FrameCount:   frameCount,
		LiveCount:    counts.Live,
		SpawnedCount: counts.Born,
		DroppedCount: counts.Dropped,
		GPUBytes:     device.AllocatedBytes(),
		Device:       device.Adapter().Name,
	}, err
}

// drawFrame is [sceneRunner.drawFrame] with --transparent and --debug applied.
func (cmd *renderCommand) drawFrame(runner *sceneRunner, stepSeconds float64) (*engine.Frame, error) {
	f, err := runner.drawFrame(stepSeconds)
	if err != nil {
		return nil, err
	}
	if cmd.Transparent {
		f.Background = engine.Color{}
	}
	if cmd.Debug {
		debug.Draw(f)
	}
	return f, nil
}
