package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/brume-engine/brume/engine/designer"
)

type convertCommand struct {
	Input  string `arg:"" name:"in.pex" help:"A Particle Designer .pex, or a cocos2d .plist."`
	Output string `short:"o" required:"" placeholder:"out.toml" help:"Output path. A texture goes to out.texture.png."`
}

func (cmd *convertCommand) Run(c *commandContext) error {
	texturePath := strings.TrimSuffix(cmd.Output, filepath.Ext(cmd.Output)) + ".texture.png"
	converted, err := designer.Convert(c.outputs.newDisk(), cmd.Input, filepath.Base(texturePath))
	if err != nil {
		return err
	}
	effectFile, err := c.outputs.reserve("-o", cmd.Output, ".toml")
	if err != nil {
		return err
	}
	if converted.Texture != nil {
		if err := cmd.stageTexture(&c.outputs, texturePath, converted.Texture); err != nil {
			return err
		}
	}
	return c.outputs.save(effectFile, encodeBytes(converted.Text))
}

// stageTexture never overwrites a file. It accepts an existing one with identical contents, so that a conversion can
// be repeated.
func (cmd *convertCommand) stageTexture(outputs *outputSet, path string, texture []byte) error {
	destination, err := outputs.reserveNew("the texture", path, ".png")
	switch {
	case err == nil:
		return outputs.stage(destination, encodeBytes(texture))
	case !errors.Is(err, fs.ErrExist):
		return fmt.Errorf("-o %s: %w", cmd.Output, err)
	case hasContents(path, texture):
		return nil
	}
	return fmt.Errorf("-o %s: %w with different contents; remove it, or choose another -o", cmd.Output, err)
}

func hasContents(path string, expected []byte) bool {
	actual, err := os.ReadFile(path)
	return err == nil && bytes.Equal(actual, expected)
}
