// Package scene defines the interface between the brume command and a demo scene or benchmark workload. Each scene of
// the gallery is a package below this one.
package scene

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/input"
)

// Scene describes a scene or a benchmark workload. It holds no state, so it can be started any number of times.
type Scene struct {
	Name string
	// Help describes the controls in one line.
	Help string
	// Settings holds the adjustable parameters with their default values.
	Settings []Setting
	// Counts holds the values of [Setup.Count] that a benchmark measures by default. It is empty if the scene does
	// not scale.
	Counts []int
	// Warning, for a scene loaded from a file, describes how its appearance differs from that in the authoring tool.
	Warning string
	// InputPaths holds the files that were opened to load the scene.
	InputPaths []string
	// Start creates the scene's objects on an engine, which owns them until it is closed.
	Start func(*engine.Engine, *Setup) (DrawFunc, error)
}

// DrawFunc updates a started scene with one frame's input, and draws it.
type DrawFunc func(*engine.Frame, *input.State)

// Setting is a parameter that a slider or the --set flag changes.
type Setting struct {
	Name            string
	Value, Min, Max float64
}

// Setup holds the parameters of one run of a scene.
type Setup struct {
	// Count is the problem size, such as the number of particles. Zero selects the scene's default.
	Count int
	// ScreenSize is the initial size of the screen, in world units at zoom 1.
	ScreenSize engine.Vec
	// PixelsPerUnit is the display's scale factor: pixels per world unit at zoom 1.
	PixelsPerUnit float32
	// HotReload restarts a scene loaded from a file whenever the file changes.
	HotReload bool
	// Settings holds the current values, which may change between frames.
	Settings []Setting
}

// Value returns the current value of a setting. It panics if the scene has no setting with that name.
func (s *Setup) Value(name string) float64 {
	i := slices.IndexFunc(s.Settings, func(setting Setting) bool { return setting.Name == name })
	return s.Settings[i].Value
}

// Value32 returns [Setup.Value] as a float32, the precision of most engine parameters.
func (s *Setup) Value32(name string) float32 { return float32(s.Value(name)) }

// NewSetup returns a Setup with the scene's default settings, overridden by assignments of the form NAME=VALUE.
func (s Scene) NewSetup(assignments []string) (*Setup, error) {
	setup := &Setup{Settings: slices.Clone(s.Settings)}
	for _, assignment := range assignments {
		name, text, _ := strings.Cut(assignment, "=")
		i := slices.IndexFunc(setup.Settings, func(setting Setting) bool {
			return strings.EqualFold(setting.Name, strings.TrimSpace(name))
		})
		if i < 0 {
			return nil, fmt.Errorf("%s has no setting %q; its settings: %s", s.Name, name, s.formatSettingNames())
		}
		if err := setup.Settings[i].parseValue(text); err != nil {
			return nil, err
		}
	}
	return setup, nil
}

func (s *Setting) parseValue(text string) error {
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || !(value >= s.Min && value <= s.Max) {
		return fmt.Errorf("%s is %q, expected a number from %v to %v", s.Name, text, s.Min, s.Max)
	}
	s.Value = value
	return nil
}

func (s Scene) formatSettingNames() string {
	if len(s.Settings) == 0 {
		return "none"
	}
	var names []string
	for _, setting := range s.Settings {
		names = append(names, setting.Name)
	}
	return strings.Join(names, ", ")
}
