// Package demo is the gallery of the brume command: it lists the scenes, and loads a file as a scene. The scenes are
// in demo/scene/NAME and the benchmark workloads in demo/workload. All of them use only Brume's public API.
//
// The functions of this package are safe for concurrent use. A started scene belongs to its engine's goroutine.
package demo

import (
	"strings"

	"github.com/brume-engine/brume/demo/scene"
	"github.com/brume-engine/brume/demo/scene/campfire"
	"github.com/brume-engine/brume/demo/scene/dungeon"
	"github.com/brume-engine/brume/demo/scene/embers"
	"github.com/brume-engine/brume/demo/scene/flood"
	"github.com/brume-engine/brume/demo/scene/lantern"
	"github.com/brume-engine/brume/demo/scene/pond"
	"github.com/brume-engine/brume/demo/scene/prism"
	"github.com/brume-engine/brume/demo/scene/spells"
	"github.com/brume-engine/brume/demo/scene/village"
	"github.com/brume-engine/brume/demo/workload"
)

// Scenes returns the gallery's scenes in display order. The first is the default.
func Scenes() []scene.Scene {
	return []scene.Scene{
		campfire.New(),
		embers.New(),
		pond.New(),
		village.New(),
		prism.New(),
		spells.New(),
		flood.New(),
		lantern.New(),
		dungeon.New(),
	}
}

// Find returns the scene or workload with the given name, ignoring case.
func Find(name string) (scene.Scene, bool) {
	for _, s := range append(Scenes(), workload.All()...) {
		if strings.EqualFold(s.Name, name) {
			return s, true
		}
	}
	return scene.Scene{}, false
}
