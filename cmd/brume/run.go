package main

import "cmp"

type runCommand struct {
	Scene      string `arg:"" optional:"" name:"scene|file" help:"A scene from 'brume list', or a file."`
	Fullscreen bool   `help:"Start in fullscreen. F11 toggles it, and Escape quits."`

	RenderScale renderScale `placeholder:"FRACTION" help:"Fix the render scale, instead of adapting it to hold 60 FPS."`
	sceneFlags
}

func (cmd *runCommand) Run(c *commandContext) error {
	config, err := cmd.loadScene(&c.outputs, cmp.Or(cmd.Scene, listSceneNames()[0]))
	if err != nil {
		return err
	}
	return cmd.runGallery(c, config)
}
