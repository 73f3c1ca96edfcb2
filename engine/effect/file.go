// Package effect runs whole effect files, which combine particles, solids, lights, fog, water, burning sprites, terrain
// and a day cycle. It also previews the maps, sprite sheets, images and LUTs of other tools. [Load] reads a file
// without a device, [New] starts it, and [Watch] hot-reloads it whenever it is saved.
//
// Goroutines may share a [File]. Everything else must be used only on its engine's goroutine.
package effect

import (
	"fmt"
	"image"
	"strings"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/burn"
	"github.com/brume-engine/brume/engine/fog"
	"github.com/brume-engine/brume/engine/grade"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/sheet"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/engine/terrain"
	"github.com/brume-engine/brume/engine/tiled"
	"github.com/brume-engine/brume/engine/water"
)

// File is the contents of a loaded file. A file's terrain, lakes, burning sprites and day cycle are not exported:
// a program that needs to control those uses their own packages.
type File struct {
	// Background, unless it is transparent, replaces the background color of the view.
	Background engine.Color
	// Map is set for a Tiled map, and Sheet for a sprite sheet.
	Map   *tiled.Map
	Sheet *sheet.File
	// Image is set for an image file, and for a LUT, which it demonstrates. It is drawn centered on the origin.
	Image image.Image
	// Particles may have no emitters. Its Solids are added to the world, and drawn in SolidColor.
	Particles  particles.Effect
	SolidColor engine.Color
	Water      []water.Settings
	Fogs       []fog.Fog
	// Lights includes the ambient light.
	Lights []Light

	terrains []terrainSettings
	lakes    []lakeSettings
	fires    []fireSettings
	dayCycle *dayCycle // nil if there is no color grading
}

// Light is any light of package light.
type Light interface{ Draw(*engine.Frame) }

// The exported fields of the following types are the keys of their tables. Loading needs no device, so an image.Image
// field shadows each *engine.Image of the embedded settings, and New uploads it.

// terrainSettings is a [terrain] table, with its [[patch]] tables.
type terrainSettings struct {
	terrain.Ground
	Grass, Decals image.Image
}

// lakeSettings is a [[lake]] table.
type lakeSettings struct {
	shape solid.Shape
	water.LakeLook
	Caustics, Ripples image.Image
}

// fireSettings is a [[burn]] table: a burning sprite.
type fireSettings struct {
	// Image is centered on Position. If it is nil, the sprite is a brown square of 96×96 pixels.
	Image    image.Image
	Position engine.Vec
	Scale    float32
	// Progress is the initial burn progress, from 0 to 1.
	Progress float32
	// Duration is the time in which the progress increases by 1, in seconds. At zero, the progress is constant.
	Duration float32
	burn.Look
	Pattern image.Image
}

// dayCycle is a [day] table, with the [[lut]] tables.
type dayCycle struct {
	grade.Day
	// Pace is the rate at which Hour advances, in hours per second.
	Pace float64
}

// Warning describes how the file will look different from the way it does in its own editor, or returns "".
func (f *File) Warning() string {
	if f.Map == nil || !f.Map.StandIn {
		return ""
	}
	missing := f.Map.MissingFonts()
	if len(missing) == 0 {
		return ""
	}
	return fmt.Sprintf("the Go fonts are the fallback for %.200q", strings.Join(missing, ", "))
}

// String summarizes the file's contents on one line, such as "2 emitters, 1 light".
func (f *File) String() string {
	var parts []string
	if f.Map != nil {
		parts = append(parts, f.Map.String())
	}
	if f.Sheet != nil {
		parts = append(parts, f.Sheet.String())
	}
	if f.Image != nil && f.dayCycle == nil { // a LUT's Image does not come from the file
		size := f.Image.Bounds().Size()
		parts = append(parts, fmt.Sprintf("%d×%d pixels", size.X, size.Y))
	}
	addCount := func(count int, singular, plural string) {
		if count == 1 {
			parts = append(parts, "1 "+singular)
		} else if count > 1 {
			parts = append(parts, fmt.Sprint(count, " ", plural))
		}
	}
	addCount(len(f.Particles.Emitters), "emitter", "emitters")
	addCount(len(f.Particles.Solids), "solid", "solids")
	addCount(len(f.terrains), "terrain", "terrains")
	addCount(len(f.lakes)+len(f.Water), "body of water", "bodies of water")
	addCount(len(f.fires), "fire", "fires")
	addCount(len(f.Fogs), "fog", "fogs")
	addCount(len(f.Lights), "light", "lights")
	if f.dayCycle != nil {
		addCount(len(f.dayCycle.Keys), "LUT", "LUTs")
	}
	return strings.Join(parts, ", ")
}
