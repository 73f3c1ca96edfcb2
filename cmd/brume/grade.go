package main

import (
	"errors"
	"image"
	"image/draw"
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/grade"
)

type gradeCommand struct {
	Input   string       `arg:"" optional:"" name:"in.png" help:"Image to grade, or to embed the neutral LUT in."`
	Output  string       `short:"o" required:"" placeholder:"out.png" help:"Output path."`
	LUT     string       `name:"lut" xor:"mode" required:"" placeholder:"FILE" help:"A .cube file, or a LUT image."`
	Neutral bool         `xor:"mode" required:"" help:"Write a neutral (identity) LUT, to adjust in an image editor."`
	Layout  grade.Layout `default:"auto" help:"Layout of a LUT image: auto, squares, green-up or hald."`
}

func (cmd *gradeCommand) Run(c *commandContext) error {
	input, lut, err := cmd.loadInputs(c.outputs.newDisk())
	if err != nil {
		return err
	}
	destination, err := c.outputs.reserve("-o", cmd.Output, ".png")
	if err != nil {
		return err
	}
	if cmd.Neutral {
		return c.outputs.save(destination, encodePNG(grade.Neutral(input)))
	}
	pixels := image.NewNRGBA(input.Bounds().Sub(input.Bounds().Min))
	draw.Draw(pixels, pixels.Rect, input, input.Bounds().Min, draw.Src)
	if err := gradePixels(c, pixels, lut); err != nil {
		return err
	}
	return c.outputs.save(destination, encodePNG(pixels))
}

// loadInputs reads the image and the LUT. With --neutral, lut is nil and input may be nil.
func (cmd *gradeCommand) loadInputs(disk engine.Disk) (input image.Image, lut *grade.LUT, err error) {
	if cmd.Input == "" && !cmd.Neutral {
		return nil, nil, errors.New("--lut requires an input image: brume grade in.png --lut FILE -o out.png")
	}
	if cmd.Input != "" {
		input, err = engine.ReadImage(disk, cmd.Input)
	}
	if !cmd.Neutral && err == nil {
		lut, err = grade.LoadAs(disk, cmd.LUT, cmd.Layout)
	}
	return input, lut, err
}

// gradePixels applies lut in place to the RGB of pixels, and preserves alpha. Grading is independent of position, so
// it copies consecutive chunks of pixels into one fixed-size tile. That works for an image of any size.
func gradePixels(c *commandContext, pixels *image.NRGBA, lut *grade.LUT) (err error) {
	const tileSize = 512
	runner, err := newHeadlessRunner(engine.Options{Width: tileSize, Height: tileSize})
	if err != nil {
		return err
	}
	defer runner.closeAndReport(&err)
	tile := image.NewNRGBA(image.Rect(0, 0, tileSize, tileSize))
	chunkCount := (len(pixels.Pix)-1)/len(tile.Pix) + 1
	progress := c.newProgressBar("grading", chunkCount)
	defer progress.clear()
	for chunk := range slices.Chunk(pixels.Pix, len(tile.Pix)) {
		copy(tile.Pix, chunk)
		for i := 3; i < len(tile.Pix); i += 4 {
			tile.Pix[i] = 0xff // Opaque pixels lose no precision to premultiplication.
		}
		graded, err := gradeTile(runner.engine, tile, lut)
		if err != nil {
			return err
		}
		for i := 0; i < len(chunk); i += 4 {
			copy(chunk[i:i+3], graded.Pix[i:])
		}
		if err := progress.advance(); err != nil {
			return err
		}
	}
	return nil
}

func gradeTile(e *engine.Engine, tile *image.NRGBA, lut *grade.LUT) (*image.NRGBA, error) {
	source, err := e.NewImage(tile)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	sprite := source.Sprite()
	sprite.Nearest = true

	f := e.Begin(0)
	sprite.Draw(f)
	lut.DrawQuantized(f)
	capture, err := endAndCapture(f)
	if err != nil {
		return nil, err
	}
	return capture.Image()
}
