//go:build !cgo

package main

import (
	"errors"

	"github.com/brume-engine/brume/engine"
)

var errNoWindow = errors.New("a window requires cgo: use brume render, or rebuild with CGO_ENABLED=1")

func newBenchWindowRunner(engine.Options) (*sceneRunner, error) { return nil, errNoWindow }

func (*runCommand) runGallery(*commandContext, sceneConfig) error { return errNoWindow }
