package effect

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/designer"
	"github.com/brume-engine/brume/engine/grade"
	"github.com/brume-engine/brume/engine/sheet"
	"github.com/brume-engine/brume/engine/tiled"
)

// Load reads and checks a file. The images and other files that it references are read from fsys too. An error has the
// file name, the location in the file and the cause. The extension of name selects the format:
//
//	.pex .plist             a Particle Designer effect
//	.tmx .tmj               a Tiled map, whose fonts fall back to the Go fonts
//	.json                   a Tiled map or a sprite sheet, depending on its keys
//	.png .jpg .jpeg .webp   an image
//	.cube                   a LUT, applied to an image of every color
//
// Any other extension is a TOML effect file. The error for a file in an unsupported format names that format.
func Load(fsys fs.FS, name string) (*File, error) {
	file, err := loadByExtension(fsys, name)
	if err != nil {
		return nil, cmp.Or(explainFormat(fsys, name, err), err)
	}
	return file, nil
}

// loadByExtension may return an incomplete File with an error.
func loadByExtension(fsys fs.FS, name string) (*File, error) {
	var file File
	var err error
	switch strings.ToLower(path.Ext(name)) {
	case ".pex", ".plist":
		file.Particles, err = designer.Load(fsys, name)
	case ".tmx", ".tmj":
		file.Map, err = loadMap(fsys, name)
	case ".json":
		if isSpriteSheet(fsys, name) {
			file.Sheet, err = sheet.Load(fsys, name)
		} else {
			file.Map, err = loadMap(fsys, name)
		}
	case ".png", ".jpg", ".jpeg", ".webp":
		file.Image, err = engine.ReadImage(fsys, name)
	case ".cube":
		return loadLUTPreview(fsys, name)
	case ".tsx", ".tsj", ".tx", ".tj":
		err = fmt.Errorf("%s is a part of a Tiled map: open a map that uses it", name)
	default:
		return loadTOML(fsys, name)
	}
	return &file, err
}

func loadMap(fsys fs.FS, name string) (*tiled.Map, error) {
	tiledMap, err := tiled.Load(fsys, name)
	if err != nil {
		return nil, err
	}
	tiledMap.StandIn = true
	return tiledMap, nil
}

// loadLUTPreview returns a file that applies the LUT to a neutral LUT image, which has every color.
func loadLUTPreview(fsys fs.FS, name string) (*File, error) {
	lut, err := grade.Load(fsys, name)
	if err != nil {
		return nil, err
	}
	day := grade.Day{Keys: []grade.Key{{LUT: lut}}, Strength: 1}
	return &File{Image: grade.Neutral(nil), dayCycle: &dayCycle{Day: day}}, nil
}

// isSpriteSheet distinguishes a JSON sprite sheet from a JSON Tiled map, by the first key that only one of them has.
// It returns true for a file that is neither, whose error the sheet loader then reports.
func isSpriteSheet(fsys fs.FS, name string) bool {
	for key := range readTopLevelKeys(fsys, name) {
		switch key {
		case "frames", "textures", "meta":
			return true
		case "layers", "tilesets", "tilewidth", "infinite", "orientation":
			return false
		}
	}
	return true
}
