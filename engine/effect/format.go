package effect

import (
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/brume-engine/brume/internal/files"
	"github.com/brume-engine/brume/internal/imagefile"
	"github.com/brume-engine/brume/internal/tomldoc"
)

// fileFormat is a format that users are likely to open, and the ways to recognize it.
type fileFormat struct {
	name string // with its article, as in "a Tiled map"
	// alternative says what to use instead. It is empty for a format that Brume reads, under its extensions.
	alternative string
	extensions  string // separated by spaces
	pattern     string // matches the start of the file
	jsonKey     string // a top-level key, in lower case
}

const (
	useMap     = "export the level as a Tiled map (.tmx or .tmj)"
	useSheet   = "export it as an Aseprite or TexturePacker JSON sheet"
	useEmitter = "recreate it as a TOML effect file, or as a Particle Designer .pex or .plist"
	useLUT     = "export it as a .cube file"
	useFont    = "a program loads TrueType and OpenType fonts through package engine"
	useFile    = "open an effect file, a map, a sheet, an image or a LUT"

	// xmlRoot matches up to the name of a document's root element.
	xmlRoot = `(?s)^\s*(?:<\?.*?\?>\s*|<!--.*?-->\s*|<!DOCTYPE[^>]*>\s*)*<`
)

// listFormats returns the formats from the most specific to the least.
func listFormats() []fileFormat {
	return []fileFormat{
		{name: "a Particle Designer effect", extensions: ".pex", pattern: xmlRoot + `(?i)particleEmitterConfig\b`},
		{name: "a cocos2d particle effect", extensions: ".plist", pattern: `(?is)(?:<plist|^bplist).*maxParticles`},
		{name: "a Tiled map", extensions: ".tmx", pattern: xmlRoot + `map\s[^>]*tilewidth`},
		{name: "a Cube LUT", extensions: ".cube", pattern: `(?m)^LUT_[13]D_SIZE\s+\d`},

		{name: "an LDtk project", alternative: useMap, extensions: ".ldtk", jsonKey: "jsonversion"},
		{name: "an LDtk level", alternative: useMap, extensions: ".ldtkl", jsonKey: "layerinstances"},
		{name: "an Ogmo Editor file", alternative: useMap, extensions: ".ogmo .oel .oep", jsonKey: "ogmoversion"},
		{name: "a Tiled world", alternative: "open one of its maps", extensions: ".world"},
		{name: "a Tiled project", alternative: "open one of its maps", extensions: ".tiled-project"},
		{
			name: "a Godot resource", alternative: useFile, extensions: ".tscn .tres",
			pattern: `^\[gd_(?:scene|resource) `,
		},
		{name: "a Unity asset", alternative: useFile, extensions: ".unity .prefab", pattern: `(?m)^%TAG !u! `},

		{
			name: "a cocos2d sprite atlas", alternative: useSheet,
			pattern: `(?s)<key>frames</key>\s*<dict|^bplist.*Vframes`,
		},
		{name: "a Starling or Sparrow texture atlas", alternative: useSheet, pattern: xmlRoot + `TextureAtlas\b`},
		{
			name: "a libGDX or Spine texture atlas", alternative: useSheet, extensions: ".atlas",
			pattern: `^\s*.+\.png\s+size:`,
		},
		{name: "a TexturePacker project", alternative: useSheet, extensions: ".tps"},
		{name: "an Aseprite source file", alternative: useSheet, extensions: ".ase .aseprite"},
		{name: "a Spine skeleton", alternative: useSheet, extensions: ".skel .spine", jsonKey: "skeleton"},
		{name: "a DragonBones skeleton", alternative: useSheet, jsonKey: "armature"},
		{name: "a Spriter project", alternative: useSheet, extensions: ".scml .scon"},
		{name: "a Lottie animation", alternative: useSheet, extensions: ".lottie", jsonKey: "ddd"},

		{name: "a libGDX particle effect", alternative: useEmitter, extensions: ".p", pattern: `(?m)^- Delay -\s`},
		{name: "an Effekseer effect", alternative: useEmitter, extensions: ".efk .efkefc .efkproj"},
		{name: "a PixiJS particle emitter", alternative: useEmitter, jsonKey: "emitterlifetime"},
		{name: "a Particle Designer effect in JSON", alternative: "export it as .pex or .plist", jsonKey: "maxradius"},

		{
			name: "an AngelCode BMFont bitmap font", alternative: useFont, extensions: ".fnt",
			pattern: `^(?:info face=|BMF\x03)`,
		},
		{name: "a font", alternative: useFont, extensions: ".ttf .otf .ttc .woff .woff2"},
		{name: "an Autodesk 3DL LUT", alternative: useLUT, extensions: ".3dl"},
		{name: "a Cinespace LUT", alternative: useLUT, extensions: ".csp"},
		{name: "a SpeedGrade look", alternative: useLUT, extensions: ".look"},
		{name: "an SVG image", alternative: imagefile.ExportAdvice, extensions: ".svg", pattern: xmlRoot + `svg\b`},
		{name: "a TGA image", alternative: imagefile.ExportAdvice, extensions: ".tga"},
		{name: "a Krita or OpenRaster document", alternative: imagefile.ExportAdvice, extensions: ".kra .ora"},
		{name: "a ZIP archive", alternative: "extract it first", extensions: ".zip", pattern: `^PK\x03\x04`},
	}
}

// explainFormat returns an error for a file that failed to load because of its format or its extension, or else nil.
func explainFormat(fsys fs.FS, name string, loadErr error) error {
	extension := strings.ToLower(path.Ext(name))
	format, found := detectFormat(fsys, name, extension, loadErr)
	switch {
	case !found:
		return nil
	case format.alternative != "":
		return fmt.Errorf("%s: it is %s, which is not supported; %s", name, format.name, format.alternative)
	case format.hasExtension(extension):
		return nil
	}
	expected := strings.Fields(format.extensions)[0]
	return fmt.Errorf("%s: it is %s, so its name must end in %s", name, format.name, expected)
}

func (f fileFormat) hasExtension(extension string) bool {
	return slices.Contains(strings.Fields(f.extensions), extension)
}

// detectFormat prefers a file's contents to its extension.
func detectFormat(fsys fs.FS, name, extension string, loadErr error) (format fileFormat, found bool) {
	header, err := readHeader(fsys, name)
	if err != nil {
		return fileFormat{}, false
	}
	imageFormat, isSupported := imagefile.DetectFormat(header)
	switch {
	case isSupported:
		return fileFormat{name: imageFormat.Name, extensions: imageFormat.Extension + " .png .jpg .jpeg .webp"}, true
	case imageFormat.Name != "":
		return fileFormat{name: imageFormat.Name, alternative: imagefile.ExportAdvice}, true
	}
	keys := slices.Collect(readTopLevelKeys(fsys, name))
	formats := listFormats()
	for _, format := range formats {
		matchesKey := format.jsonKey != "" && slices.Contains(keys, format.jsonKey)
		if matchesKey || format.pattern != "" && regexp.MustCompile(format.pattern).Match(header) {
			return format, true
		}
	}
	for _, format := range formats {
		if format.hasExtension(extension) {
			return format, true
		}
	}
	if !errors.Is(loadErr, tomldoc.ErrSyntax) {
		return fileFormat{}, false
	}
	return detectSyntax(header)
}

// detectSyntax names the syntax of an unknown format, where a TOML error would mislead.
func detectSyntax(header []byte) (format fileFormat, found bool) {
	switch {
	case regexp.MustCompile(`^\s*\{\s*"`).Match(header):
		return fileFormat{name: "a JSON document", extensions: ".json"}, true
	case regexp.MustCompile(xmlRoot + `\w`).Match(header):
		return fileFormat{name: "an XML document of an unknown kind", alternative: useFile}, true
	}
	return fileFormat{name: "a binary file of an unknown kind", alternative: useFile}, slices.Contains(header, 0)
}

func readHeader(fsys fs.FS, name string) ([]byte, error) {
	const headerBytes = 64 << 10
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(files.NewUTF8Reader(file), headerBytes))
}

// readTopLevelKeys yields the keys of a JSON object in lower case, up to its end or its first error.
func readTopLevelKeys(fsys fs.FS, name string) iter.Seq[string] {
	const maxBytes, maxKeyCount = 64 << 20, 4096
	return func(yield func(string) bool) {
		file, err := fsys.Open(name)
		if err != nil {
			return
		}
		defer file.Close()
		decoder := jsontext.NewDecoder(io.LimitReader(files.NewUTF8Reader(file), maxBytes))
		first, err := decoder.ReadToken()
		if err != nil || first.Kind() != '{' {
			return
		}
		for range maxKeyCount {
			key, err := decoder.ReadToken()
			if err != nil || key.Kind() != '"' {
				return
			}
			if !yield(strings.ToLower(key.String())) {
				return
			}
			if err := decoder.SkipValue(); err != nil {
				return
			}
		}
	}
}
