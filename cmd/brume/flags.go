package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/brume-engine/brume/demo"
	"github.com/brume-engine/brume/demo/scene"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/internal/suggest"
	"github.com/brume-engine/brume/internal/validate"
)

// sceneFlags are shared by the commands that run a scene.
type sceneFlags struct {
	Size      imageSize `default:"1280x720" placeholder:"WxH" help:"Size in pixels (default: ${default})."`
	Seed      uint64    `default:"1" help:"Random seed."`
	Set       []string  `placeholder:"NAME=VALUE" help:"Override one of a scene's settings."`
	Reference bool      `help:"Disable the fast paths."`
}

func (f sceneFlags) engineOptions() engine.Options {
	return engine.Options{Width: f.Size.width, Height: f.Size.height, Seed: f.Seed, Reference: f.Reference}
}

// sceneConfig is a scene with the parameters to start it with.
type sceneConfig struct {
	scene *scene.Scene
	setup *scene.Setup
}

// loadScene finds a scene by name, or loads a file by path, and applies --set and --size. It records the files that
// it reads as inputs of outputs.
func (f sceneFlags) loadScene(outputs *outputSet, nameOrPath string) (sceneConfig, error) {
	s, err := findSceneOrFile(nameOrPath)
	if err != nil {
		return sceneConfig{}, err
	}
	for _, path := range s.InputPaths {
		outputs.addInput(path)
	}
	setup, err := s.NewSetup(f.Set)
	if err != nil {
		return sceneConfig{}, fmt.Errorf("--set: %w", err)
	}
	setup.ScreenSize = engine.V(float32(f.Size.width), float32(f.Size.height))
	return sceneConfig{&s, setup}, nil
}

func findSceneOrFile(nameOrPath string) (scene.Scene, error) {
	if s, ok := demo.Find(nameOrPath); ok {
		return s, nil
	}
	if _, err := os.Stat(nameOrPath); err != nil && filepath.Ext(nameOrPath) == "" {
		return scene.Scene{}, fmt.Errorf("%q is neither a scene nor a file; the nearest in brume list is %q",
			nameOrPath, suggest.FindNearest(nameOrPath, listSceneNames()))
	}
	return demo.LoadFile(nameOrPath)
}

// imageSize is a flag value such as 1280x720.
type imageSize struct{ width, height int }

func (s *imageSize) UnmarshalText(text []byte) error {
	normalized := strings.ReplaceAll(strings.ToLower(string(text)), "×", "x")
	width, height, _ := strings.Cut(normalized, "x")
	// A syntax error yields 0, which the range check rejects.
	s.width, _ = strconv.Atoi(strings.TrimSpace(width))
	s.height, _ = strconv.Atoi(strings.TrimSpace(height))
	if min(s.width, s.height) < 1 || max(s.width, s.height) > validate.MaxImageSide {
		return fmt.Errorf("%q is not a size, expected WIDTHxHEIGHT with each from 1 to %d", text, validate.MaxImageSide)
	}
	return nil
}

// renderScale is a flag value for engine.Camera.RenderScale. It is 0 if the flag is absent.
type renderScale float32

func (s *renderScale) UnmarshalText(text []byte) error {
	scale, err := strconv.ParseFloat(strings.TrimSpace(string(text)), 64)
	if err != nil || !(scale >= engine.MinRenderScale && scale <= 1) {
		return fmt.Errorf("%q is not a render scale, expected %v to 1", text, engine.MinRenderScale)
	}
	*s = renderScale(scale)
	return nil
}

// siCount is an integer that is parsed and printed with an optional SI suffix, k or M.
type siCount int

func (c *siCount) UnmarshalText(text []byte) error {
	normalized := strings.ToLower(strings.TrimSpace(string(text)))
	n, err := strconv.ParseFloat(strings.NewReplacer("k", "e3", "m", "e6").Replace(normalized), 64)
	if err != nil || n < 0 || n > particles.MaxPool || n != math.Trunc(n) {
		return fmt.Errorf("%q is not a count, expected an integer from 0 to %d, such as 500, 10k or 1.5M",
			text, particles.MaxPool)
	}
	*c = siCount(n)
	return nil
}

func (c siCount) String() string {
	switch {
	case c >= 1e6 && c%1e4 == 0:
		return fmt.Sprint(float64(c)/1e6, "M")
	case c >= 1e3 && c%100 == 0:
		return fmt.Sprint(float64(c)/1e3, "k")
	}
	return strconv.Itoa(int(c))
}
