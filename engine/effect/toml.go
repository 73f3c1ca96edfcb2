package effect

import (
	"cmp"
	"io/fs"
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/burn"
	"github.com/brume-engine/brume/engine/fog"
	"github.com/brume-engine/brume/engine/grade"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/terrain"
	"github.com/brume-engine/brume/engine/water"
	"github.com/brume-engine/brume/internal/effectfile"
	"github.com/brume-engine/brume/internal/validate"
)

// rootSettings holds the keys above the first table.
type rootSettings struct {
	Background engine.Color
	Ambient    engine.Color
	SolidColor engine.Color
}

// tomlDecoder adds the tables of an effect file, other than those of package particles, to a File. Each table starts
// from its effect's preset, and is checked by that effect's own Check.
type tomlDecoder struct {
	file       File
	settings   rootSettings
	patchCount int
}

func loadTOML(fsys fs.FS, name string) (*File, error) {
	d := &tomlDecoder{settings: rootSettings{SolidColor: engine.RGB(0x484c58)}}
	file := &d.file
	root, err := effectfile.Decode(fsys, name, particles.NewFileSchema(&file.Particles), d.newSchema())
	if err != nil {
		return nil, err
	}
	if file.isEmpty() {
		return nil, root.Errorf("", "there is no [[emitter]], nor any other table")
	}
	file.Background = d.settings.Background
	file.SolidColor = d.settings.SolidColor
	if root.Has("ambient") {
		file.Lights = append(file.Lights, light.Ambient{Color: d.settings.Ambient})
	}
	return file, nil
}

// isEmpty reports whether a TOML file has no table that draws anything.
func (f *File) isEmpty() bool {
	count := len(f.Particles.Emitters) + len(f.Particles.Solids) + len(f.terrains) + len(f.lakes) +
		len(f.fires) + len(f.Water) + len(f.Fogs) + len(f.Lights)
	return count == 0 && f.dayCycle == nil
}

func (d *tomlDecoder) newSchema() effectfile.Schema {
	return effectfile.Schema{
		Settings: &d.settings,
		// A patch modifies the terrain, and the day is checked with its LUTs, so the order matters.
		Arrays: []effectfile.TableArray{
			{Key: "terrain", MaxCount: 1, Decode: d.decodeTerrain},
			{Key: "patch", MaxCount: len(terrain.Ground{}.Patches), Decode: d.decodePatch},
			{Key: "lake", MaxCount: 1024, Decode: d.decodeLake},
			{Key: "burn", MaxCount: 4096, Decode: d.decodeFire},
			{Key: "water", MaxCount: 1024, Decode: d.decodeWater},
			{Key: "fog", MaxCount: 64, Decode: d.decodeFog},
			{Key: "light", MaxCount: 1 << 16, Decode: d.decodeLight},
			{Key: "lut", MaxCount: validate.MaxKeys, Decode: d.decodeLUT},
			{Key: "day", MaxCount: 1, Decode: d.decodeDay},
		},
	}
}

func (d *tomlDecoder) decodeTerrain(table *effectfile.Table) error {
	settings := terrainSettings{Ground: terrain.Meadow()}
	if err := table.DecodeAndCheck(&settings); err != nil {
		return err
	}
	d.file.terrains = append(d.file.terrains, settings)
	return nil
}

// decodePatch adds a patch to the terrain. The first one removes all of the preset's patches.
func (d *tomlDecoder) decodePatch(table *effectfile.Table) error {
	const defaultPatchIndex = 2 // in terrain.Meadow
	if len(d.file.terrains) == 0 {
		return table.Errorf("", "a patch needs a [terrain]")
	}
	patches := &d.file.terrains[0].Patches
	if d.patchCount == 0 {
		clear(patches[:])
	}
	patch := &patches[d.patchCount]
	d.patchCount++
	*patch = terrain.Meadow().Patches[defaultPatchIndex]
	return table.DecodeAndCheck(patch)
}

func (d *tomlDecoder) decodeLake(table *effectfile.Table) error {
	var settings struct {
		lakeSettings
		effectfile.ShapeSettings
	}
	lake := &settings.lakeSettings
	lake.LakeLook = water.Fresh()
	if err := table.Decode(&settings); err != nil {
		return err
	}
	if !table.Has("foam") { // narrow shallows must not make the default invalid
		lake.Foam = min(lake.Foam, lake.Shallows/4)
	}
	shape, err := settings.BuildShape(table)
	if err != nil {
		return err
	}
	lake.shape = shape
	d.file.lakes = append(d.file.lakes, *lake)
	return table.LocateError(lake.Check())
}

func (d *tomlDecoder) decodeFire(table *effectfile.Table) error {
	settings := fireSettings{Scale: 1, Look: burn.Timber()}
	if !table.Has("progress") && !table.Has("duration") {
		settings.Progress = 0.4 // at a constant 0, nothing would burn
	}
	if err := table.Decode(&settings); err != nil {
		return err
	}
	d.file.fires = append(d.file.fires, settings)
	return table.LocateError(cmp.Or(settings.Check(), validate.Check("",
		validate.Position("Position", settings.Position),
		validate.InRange("Scale", settings.Scale, 1e-3, 1e3),
		validate.InRange("Progress", settings.Progress, 0, 1),
		validate.InRange("Duration", settings.Duration, 0, 1e6),
	)))
}

func (d *tomlDecoder) decodeWater(table *effectfile.Table) error {
	settings := water.Pond(engine.Vec{}, 1280, 360)
	if err := table.DecodeAndCheck(&settings); err != nil {
		return err
	}
	d.file.Water = append(d.file.Water, settings)
	return nil
}

func (d *tomlDecoder) decodeFog(table *effectfile.Table) error {
	settings := fog.Mist()
	if err := table.DecodeAndCheck(&settings); err != nil {
		return err
	}
	d.file.Fogs = append(d.file.Fogs, settings)
	return nil
}

// decodeLight infers the type of the light from the table's keys.
func (d *tomlDecoder) decodeLight(table *effectfile.Table) error {
	point := light.Lamp(engine.Vec{}, 300)
	var settings interface {
		Light
		Check() error
	}
	switch {
	case table.Has("from") || table.Has("to"):
		settings = &light.Line{Source: point.Source}
	case table.Has("direction") || table.Has("spread") || table.Has("feather"):
		settings = &light.Spot{Spread: math.Pi / 3, Feather: 0.3, Source: point.Source}
	default:
		settings = &point
	}
	if err := table.DecodeAndCheck(settings); err != nil {
		return err
	}
	d.file.Lights = append(d.file.Lights, settings)
	return nil
}

// lutFormat holds the key that describes a LUT file, in the tables that reference one.
type lutFormat struct {
	Layout grade.Layout `choices:"auto,squares,green-up,hald"`
}

func (f lutFormat) loadLUT(fsys fs.FS, name string) (*grade.LUT, error) {
	return grade.LoadAs(fsys, name, f.Layout)
}

// decodeLUT adds a keyframe to the day cycle. The first one removes all of the preset's LUTs.
func (d *tomlDecoder) decodeLUT(table *effectfile.Table) error {
	var settings struct {
		grade.Key
		File string
		lutFormat
	}
	err := table.Decode(&settings)
	if err != nil {
		return err
	}
	if !table.Has("file") {
		return table.Errorf("", "a lut needs a file")
	}
	settings.LUT, err = table.LoadFile("file", settings.File, settings.loadLUT)
	if err != nil {
		return err
	}
	if d.file.dayCycle == nil {
		d.file.dayCycle = &dayCycle{Day: grade.Temperate()}
		d.file.dayCycle.Keys = nil
		d.file.dayCycle.Lamps = nil
	}
	cycle := d.file.dayCycle
	cycle.Keys = append(cycle.Keys, settings.Key)
	return table.LocateError(cycle.Check())
}

func (d *tomlDecoder) decodeDay(table *effectfile.Table) error {
	var settings struct {
		dayCycle
		Lamps string // the file of dayCycle.Lamps
		lutFormat
	}
	cycle := &settings.dayCycle
	if d.file.dayCycle != nil {
		*cycle = *d.file.dayCycle
	} else {
		cycle.Day = grade.Temperate()
	}
	err := table.Decode(&settings)
	if err == nil && table.Has("lamps") {
		cycle.Lamps, err = table.LoadFile("lamps", settings.Lamps, settings.loadLUT)
	}
	if err != nil {
		return err
	}
	d.file.dayCycle = cycle
	return table.LocateError(cmp.Or(
		cycle.Check(),
		validate.Check("", validate.Float64InRange("Pace", cycle.Pace, -1e3, 1e3)),
	))
}
