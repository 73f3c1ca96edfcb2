package main

import (
	"fmt"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/effect"
)

type checkCommand struct {
	Files []string `arg:"" name:"file" help:"Effects (.toml, .pex, .plist), maps, sprite sheets, images or LUTs."`
}

// Run prints one line for each file: a summary to stdout, or an error to stderr.
func (cmd *checkCommand) Run(c *commandContext) (result error) {
	for _, path := range cmd.Files {
		file, err := effect.Load(engine.Disk{}, path)
		if err != nil {
			fmt.Fprintln(c.stderr, err)
			result = errAlreadyReported
			continue
		}
		fmt.Fprintf(c.stdout, "%s: ok, %v\n", path, file)
		c.logFileWarning(path, file.Warning())
	}
	return result
}
