package tiled_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"reflect"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/tiled"
	. "github.com/brume-engine/brume/internal/enginetest"
	"github.com/brume-engine/brume/internal/validate"
)

func TestLoadReadsGroupsAndProperties(t *testing.T) {
	m := loadMap(t, featureMapXML)
	assertEqual(t, "summary", m.String(),
		"Tiled map, 2×2 cells of 4×4, 3 layers, 1 tileset, 3 tiles, 2 objects, 2 solids")
	assertEqual(t, "background", tiled.GetBackground(m), engine.RGBA(0xff000080))
	assertEqual(t, "properties", m.Properties, tiled.Properties{
		"story":   "one\ntwo",
		"Gravity": 9.5,
		"glow":    "#ff00ff00",
		"boss":    tiled.Properties{"angry": true},
		"waves":   []any{3.0, "last"},
	})
	assertEqual(t, "number in another case", m.Properties.Number("gravity", 0), 9.5)
	assertEqual(t, "fallback number", m.Properties.Number("story", 7), 7)
	assertEqual(t, "color", m.Properties.Color("glow", engine.Black), engine.RGB(0x00ff00))
	assertEqual(t, "fallback color", m.Properties.Color("story", engine.Black), engine.Black)

	sky := m.Layer("sky")
	assertEqual(t, "groups", sky.Groups, []string{"outer", "inner"})
	assertEqual(t, "offset", sky.Offset, engine.V(11, 3))
	assertEqual(t, "parallax", sky.Parallax, engine.V(0.75, 0))
	assertEqual(t, "visible", sky.Visible, false)
	assertEqual(t, "paint", sky.Paint, engine.Paint{Color: engine.Color{R: 1, B: 1, A: 0.25}, Blend: engine.Add})

	cell := m.Layer("floor").At(0, 1)
	assertEqual(t, "cell (0, 1)", []any{cell.Tile.ID, cell.Tile.Class, cell.Flips}, []any{1, "rock", engine.FlipX})
	assertEqual(t, "cell (1, 0) is empty", m.Layer("floor").At(1, 0).Tile == nil, true)
	assertEqual(t, "text", m.Object("sign").Text, "Hello")
	AssertNear(t, "error of a rotated object's center", m.Object("pond").Center().Sub(engine.V(0, 11)).Len(), 0, 1e-5)
}

func TestLoadIgnoresSyntaxEncodingAndLetterCase(t *testing.T) {
	// A literal newline in a property would change with the file's line endings.
	escapedXML := strings.Replace(featureMapXML, "one\ntwo", "one&#10;two", 1)
	keywordPattern := regexp.MustCompile(`</?\w+|\w+=|"\w+":|"(orthogonal|left-up|index|center|add|tilelayer|float)"`)
	toFloats := strings.NewReplacer("2147483650", "2147483650.0", `"width": 2,`, `"width": 2.0,`)
	utf16Encoder := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	variants := map[string]string{
		"JSON":         featureMapJSON,
		"JSON, floats": toFloats.Replace(featureMapJSON),
		"UTF-16":       Must(utf16Encoder.String(strings.Replace(escapedXML, "UTF-8", "UTF-16", 1)))(t),
		"Latin-1":      strings.Replace(escapedXML, `"UTF-8"?>`, "\"ISO-8859-1\"?><!-- caf\xe9 -->", 1),
	}
	for syntax, text := range map[string]string{"XML": escapedXML, "JSON": featureMapJSON} {
		for encoding, variant := range EncodingVariants(text) {
			variants[syntax+", "+encoding] = variant
		}
		variants[syntax+", tabs"] = strings.ReplaceAll(text, " ", "\t")
		uppercase := keywordPattern.ReplaceAllStringFunc(text, strings.ToUpper)
		variants[syntax+", uppercase"] = strings.Replace(uppercase, "ANGRY", "angry", 1) // a name, not a keyword
	}
	expected := loadMap(t, featureMapXML)
	for name, text := range variants {
		t.Run(name, func(t *testing.T) {
			if actual := loadMap(t, text); !reflect.DeepEqual(actual, expected) {
				t.Errorf("got a different map (%v), expected that of featureMapXML (%v)", actual, expected)
			}
		})
	}
}

// Tiled changed its JSON format in version 1.2.
func TestLoadReadsLegacyJSON(t *testing.T) {
	m := loadMap(t, `{"width": 1, "height": 1, "tilewidth": 4, "tileheight": 4, "properties": {"music": "calm"},
		"tilesets": [{"firstgid": 1, "tilewidth": 4, "tileheight": 4, "image": "art.png",
			"tiles": {"1": {"type": "rock"}}, "tileproperties": {"1": {"collides": true}}}],
		"layers": [{"type": "tilelayer", "width": 1, "height": 1, "encoding": "base64", "data": "AgAAAA=="}]}`)
	assertEqual(t, "map property", m.Properties.Text("music"), "calm")
	assertEqual(t, "tile class", m.Layers[0].At(0, 0).Tile.Class, "rock")
	assertEqual(t, "solid count", len(m.Solids), 1)
}

func TestTemplateSuppliesOmittedFields(t *testing.T) {
	const template = `{"type": "template", "tileset": {"firstgid": 10, "source": "kit.tsj"},
		"object": {"name": "lamp", "gid": 12, "width": 6, "height": 5, "visible": false,
			"properties": [{"name": "watts", "value": 40}]}}`
	const tileset = `{"type": "tileset", "name": "kit", "tilewidth": 4, "tileheight": 4, "image": "../art.png",
		"tiles": [{"id": 2, "class": "light", "properties": [{"name": "lit", "value": true}]}]}`
	layer := objectLayerXML(`draworder="index"`,
		`<object template="kit\lamp.tj" x="1" y="2"/>`,
		`<object template="kit/lamp.tj" name="" gid="1" width="2" visible="1">
			<properties><property name="watts" type="int" value="60"/></properties></object>`)
	m := loadMap(t, mapXML("", defaultTileset, layer), "kit/lamp.tj", template, "kit/kit.tsj", tileset)

	listFields := func(o *tiled.Object) []any {
		return []any{o.Name, o.Class, o.Tile.Tileset, o.Tile.ID, o.Size, o.Visible, o.Properties}
	}
	assertEqual(t, "object without overrides", listFields(m.Layers[0].Objects[0]),
		[]any{"lamp", "light", "kit", 2, engine.V(6, 5), false, tiled.Properties{"watts": 40.0, "lit": true}})
	assertEqual(t, "object with overrides", listFields(m.Layers[0].Objects[1]),
		[]any{"", "", "art", 0, engine.V(2, 5), true, tiled.Properties{"watts": 60.0}})
}

// base64LayerXML returns a tile layer of 2×1 cells.
func base64LayerXML(compression, data string) string {
	return `<layer name="L" width="2" height="1"><data encoding="base64" compression="` + compression + `">` +
		data + "</data></layer>"
}

// invalidMap is the text of a map, and a substring of the error that loading it must return.
type invalidMap struct{ text, expected string }

func assertLoadErrors(t *testing.T, tests []invalidMap) {
	t.Helper()
	const circularTemplate = `<template><tileset firstgid="1">
		<tile><objectgroup><object template="loop.tx"/></objectgroup></tile></tileset><object/></template>`
	for _, test := range tests {
		_, err := tiled.Load(newMapFS("map", test.text, "loop.tx", circularTemplate), "map")
		AssertErrorContains(t, err, test.expected)
		if err != nil && !strings.HasPrefix(err.Error(), "map") {
			t.Errorf("got error %q, expected it to start with the file name", err)
		}
	}
}

func TestLoadRejectsInvalidDocuments(t *testing.T) {
	assertLoadErrors(t, []invalidMap{
		{"", "neither XML nor JSON"},
		{defaultTileset, `not a Tiled map, but a "tileset"`},
		{`{"frames": []}`, "not a Tiled map: it has no"},
		{strings.Replace(mapXML(""), "orthogonal", "isometric", 1), `orientation "isometric" is not supported`},
		{mapXML(`renderorder="up"`), `renderorder "up"`},
		{strings.Replace(mapXML(""), `tilewidth="4"`, "", 1), "tilewidth is 0, expected 1 to 16384"},
		{"<map>\n<layer></map>", "map:2: element <layer> closed by </map>"},
		{mapXML("", `<group offsetx="NaN"/>`), `map:2: offsetx: "NaN" is not a number`},
		{mapXML(`backgroundcolor="red"`), `map:1: "red" is not a color`},
		{"{\"layers\": [\n{\"width\": 1.5}]}", "map:2: /layers/0/width: 1.5 is not an integer"},
		{"{\n\"a\": 1,\n}", "map:2: invalid character"},
		{
			mapXML("", `<properties><property name="n" type="int" value="x"/></properties>`),
			`property "n": "x" is not of type int`,
		},
	})
}

func TestLoadRejectsInvalidLayers(t *testing.T) {
	const chunk = `<chunk x="%d" width="1" height="1">%s</chunk>`
	withChunks := func(chunks string) string {
		return mapXML(`infinite="1"`, defaultTileset, chunkedLayerXML("", chunks))
	}
	assertLoadErrors(t, []invalidMap{
		{`{"tilewidth": 1, "tileheight": 1, "layers": [{"name": "x", "type": "fog"}]}`, `layer "x": type is "fog"`},
		{
			mapXML("", `<group name="G">`, rowLayerXML(`name="L" mode="screen"`, 0), "</group>"),
			`layer "G": layer "L": mode "screen"`,
		},
		{mapXML("", `<group mode="add"/>`), `mode "add" is not supported on a group`},
		{mapXML("", defaultTileset, rowLayerXML("", 1, 5)), `cell (1,0): tileset "art" has no tile 4`},
		{mapXML("", rowLayerXML("", 1)), "no tileset has tile 1"},
		{mapXML("", base64LayerXML("lz4", "")), `compression "lz4"`},
		{mapXML("", base64LayerXML("zstd", "AAAAAAAA")), "its zstd data is corrupt"},
		{mapXML("", base64LayerXML("", "AAAAAA==")), "only 1 of its 2×1 cells"},
		{withChunks(fmt.Sprintf(chunk, 3, "-1")), `chunk at (3, 0): value 1 of its data: "-1"`},
		{withChunks(strings.Repeat(fmt.Sprintf(chunk, 0, "1"), 2)), "two chunks fill cell (0,0)"},
		{withChunks(fmt.Sprintf(chunk, 900_000_000, "1")), "expected coordinates from -1e9 to 1e9"},
	})
}

func TestLoadRejectsInvalidTilesetsAndImages(t *testing.T) {
	withImage := func(element string) string { return mapXML("", "<imagelayer>"+element+"</imagelayer>") }
	assertLoadErrors(t, []invalidMap{
		{
			mapXML("", tilesetXML("", `<tile id="0"><animation><frame tileid="9"/></animation></tile>`)),
			`tile 0: frame 1: tileset "art" has no tile 9`,
		},
		{
			mapXML("", tilesetXML("", `<tile id="0" x="6" width="4" height="4"/>`)),
			"its region is (6,0)-(10,4), expected a non-empty rectangle within art.png",
		},
		{mapXML("", tilesetXML(`spacing="-4"`, "")), "spacing is -4, expected 0 to 16384"},
		{mapXML("", `<tileset firstgid="1" source="/a.tsx"/>`), `"/a.tsx" lies outside`},
		{mapXML("", `<tileset firstgid="1" source="map"/>`), `map is not a Tiled tileset, but a "map"`},
		{withImage(`<image format="png"><data>AA==</data></image>`), "an embedded image is not supported"},
		{withImage(`<image source="data:image/png;base64,AA=="/>`), "an embedded image is not supported"},
		{withImage(`<image source="missing.png"/>`), "open missing.png"},
		{withImage(`<image source="../a.png"/>`), `"../a.png" lies outside`},
	})
}

func TestLoadRejectsInvalidObjects(t *testing.T) {
	withObject := func(element string) string { return mapXML("", objectLayerXML("", element)) }
	tooManyPoints := strings.Repeat("1,2 ", 70000)
	assertLoadErrors(t, []invalidMap{
		{withObject(`<object template="loop.tx"/>`), "it is used by its own tileset"},
		{withObject(`<object id="7"><text halign="justify"/></object>`), `object 7: halign "justify"`},
		{withObject(`<object><text kerning="0"/></object>`), "text without kerning"},
		{withObject(`<object><polygon points="1,2 3"/></object>`), "points has 3 numbers"},
		{withObject(`<object><polyline points="` + tooManyPoints + `"/></object>`), "more than 65536 points"},
	})
}

func TestLoadEnforcesLimits(t *testing.T) {
	zeros := make([]byte, 8<<20)
	var gzipped bytes.Buffer
	writer := gzip.NewWriter(&gzipped)
	Must(writer.Write(zeros))(t)
	RequireNoError(t, writer.Close())
	gzipBomb := base64.StdEncoding.EncodeToString(gzipped.Bytes())
	zstdBomb := base64.StdEncoding.EncodeToString(Must(zstd.NewWriter(nil))(t).EncodeAll(zeros, nil))
	assertLoadErrors(t, []invalidMap{
		{mapXML("", base64LayerXML("gzip", gzipBomb)), "has more than its 2×1 cells"},
		{mapXML("", base64LayerXML("zstd", zstdBomb)), "has more than its 2×1 cells"},
		{mapXML("", `<layer width="100000" height="100000"/>`), "at most 33554432 cells"},
		{mapXML("", strings.Repeat("<group/>", 5000)), "at most 4096 layers"},
		{`{"layers": [` + strings.Repeat("null,", 1<<20) + "null]}", "at most 524288 elements"},
		{mapXML("", strings.Repeat("<group>", 100)), "map:2: it is nested more than 64 deep"},
		{strings.Repeat(`{"layers": [`, 100), "map:1: it is nested more than 64 deep"},
	})
}

func TestInfiniteMapMemoryIsProportionalToFilledCells(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	var chunks strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&chunks, `<chunk x="%d" y="%[1]d" width="2" height="1">1,2</chunk>`, (i-500)*1000)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	m := loadMap(t, mapXML(`infinite="1"`, defaultTileset, chunkedLayerXML(`name="solid"`, chunks.String())))
	level := Must(tiled.New(e, m))(t)
	runtime.ReadMemStats(&after)
	AssertNear(t, "allocated MiB", int(after.TotalAlloc-before.TotalAlloc)>>20, 0, 16)
	assertEqual(t, "bounds", m.Bounds(), engine.Bounds{Min: engine.V(-2e6, -2e6), Max: engine.V(1996008, 1996004)})
	capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
		f.Camera.Center = engine.V(-2e6+64, -2e6+64)
		level.Draw(f)
	})
	assertEqual(t, "pixel far from the origin", capture.NRGBAAt(5, 2), texelAt(5, 2))
}

func TestInfiniteMapWithoutCellsHasDeclaredBounds(t *testing.T) {
	assertEqual(t, "bounds", loadMap(t, mapXML(`infinite="1"`)).Bounds(), engine.Bounds{Max: engine.V(16, 16)})
}

func FuzzLoad(f *testing.F) {
	f.Add(featureMapXML)
	f.Add(featureMapJSON)
	f.Add(mapXML("", defaultTileset, base64LayerXML("zlib", "eJxjZGBgYAJiAAAYAAQ=")))
	f.Add(mapXML(`infinite="1"`, defaultTileset,
		chunkedLayerXML(`name="solid"`, `<chunk x="-1" width="2" height="1">1,2</chunk>`)))
	f.Add(mapXML("", tilesetXML(`fillmode="preserve-aspect-fit"`, ""), objectLayerXML(`name="solid"`,
		`<object gid="1" width="3" rotation="5"/>`,
		`<object width="2" height="9"><capsule/></object>`)))
	fsys := newMapFS("map", "")
	f.Fuzz(func(t *testing.T, text string) {
		fsys["map"].Data = []byte(text)
		m, err := tiled.Load(fsys, "map")
		if err != nil {
			AssertErrorContains(t, err, "map")
			return
		}
		buildWorld(t, m) // checks that every solid is valid
		if b := m.Bounds(); !validate.AllFinite(b.Min[0], b.Min[1], b.Max[0], b.Max[1]) {
			t.Errorf("%v: got bounds %v, expected finite ones", m, b)
		}
	})
}
