package tiled_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/tiled"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// The flip flags of a GID.
const (
	flipX     = 1 << 31
	flipY     = 1 << 30
	transpose = 1 << 29
)

func assertEqual[T any](t *testing.T, label string, actual, expected T) {
	t.Helper()
	if diff := cmp.Diff(expected, actual); diff != "" {
		t.Errorf("%s (-expected +actual):\n%s", label, diff)
	}
}

// texelAt returns the color of pixel (x, y) of art.png. Each pixel has a unique color.
func texelAt(x, y int) color.NRGBA {
	return color.NRGBA{uint8(40 + 25*x), uint8(40 + 25*y), 128, 255}
}

// newMapFS returns a file system with the 8×8 image art.png, and a file for each pair in pathsAndTexts.
func newMapFS(pathsAndTexts ...string) fstest.MapFS {
	art := image.NewNRGBA(image.Rect(0, 0, 8, 8))
	for y := range 8 {
		for x := range 8 {
			art.SetNRGBA(x, y, texelAt(x, y))
		}
	}
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, art); err != nil {
		panic(err)
	}
	fsys := fstest.MapFS{"art.png": {Data: encoded.Bytes()}}
	for pair := range slices.Chunk(pathsAndTexts, 2) {
		fsys[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return fsys
}

// loadMap loads text as the file "map". pathsAndTexts are other files, as for newMapFS.
func loadMap(t testing.TB, text string, pathsAndTexts ...string) *tiled.Map {
	t.Helper()
	return Must(tiled.Load(newMapFS(append(pathsAndTexts, "map", text)...), "map"))(t)
}

func loadLevel(t *testing.T, e *engine.Engine, text string) *tiled.Level {
	t.Helper()
	return Must(tiled.New(e, loadMap(t, text)))(t)
}

// renderAt renders a frame on black, with the world position topLeft at the top left corner of the view.
func renderAt(
	t *testing.T, e *engine.Engine, topLeft engine.Vec, stepSeconds float64, draw func(*engine.Frame),
) FrameCapture {
	t.Helper()
	return RenderFrame(t, e, stepSeconds, func(f *engine.Frame) {
		f.Background = engine.Black
		f.Camera.Center = topLeft.Add(f.Camera.Size().Mul(0.5))
		draw(f)
	})
}

// mapXML returns a map of 4×4 cells, each of 4×4 pixels.
func mapXML(attributes string, children ...string) string {
	return `<map orientation="orthogonal" width="4" height="4" tilewidth="4" tileheight="4" ` + attributes + ">\n" +
		strings.Join(children, "\n") + "\n</map>\n"
}

// tilesetXML returns a tileset in which GIDs 1 to 4 are the quadrants of art.png.
func tilesetXML(attributes, children string) string {
	return `<tileset firstgid="1" name="art" tilewidth="4" tileheight="4" ` + attributes + `>` +
		`<image source="art.png"/>` + children + "</tileset>\n"
}

var defaultTileset = tilesetXML("", "")

// rowLayerXML returns a tile layer with one row.
func rowLayerXML(attributes string, gids ...uint32) string {
	return fmt.Sprintf(`<layer width="%d" height="1" %s>%s</layer>`, len(gids), attributes, csvDataXML(gids))
}

// squareLayerXML returns a tile layer with side columns and rows.
func squareLayerXML(side int, gids []uint32) string {
	return fmt.Sprintf(`<layer width="%d" height="%[1]d">%s</layer>`, side, csvDataXML(gids))
}

// denseLayer has enough cells to be drawn as a grid.
var denseLayer = squareLayerXML(8, slices.Repeat([]uint32{1}, 64))

func csvDataXML(gids []uint32) string {
	return `<data encoding="csv">` + strings.ReplaceAll(strings.Trim(fmt.Sprint(gids), "[]"), " ", ",") + "</data>"
}

// chunkedLayerXML returns a tile layer of an infinite map.
func chunkedLayerXML(attributes, chunks string) string {
	return "<layer " + attributes + `><data encoding="csv">` + chunks + "</data></layer>"
}

func objectLayerXML(attributes string, objects ...string) string {
	return "<objectgroup " + attributes + ">" + strings.Join(objects, "") + "</objectgroup>"
}

// imageLayerXML returns an image layer that shows art.png.
func imageLayerXML(layerAttributes, imageAttributes string) string {
	return "<imagelayer " + layerAttributes + `><image source="art.png" ` + imageAttributes + "/></imagelayer>"
}

// featureMapXML and featureMapJSON describe the same map, which uses most features of the format.
const featureMapXML = `<?xml version="1.0" encoding="UTF-8"?>
<map orientation="orthogonal" renderorder="left-up" width="2" height="2" tilewidth="4" tileheight="4"
  backgroundcolor="#80ff0000" class="cave">
 <editorsettings><export format="json"/></editorsettings>
 <properties>
  <property name="story">one
two</property>
  <property name="Gravity" type="float" value="9.5"/>
  <property name="glow" type="color" value="#ff00ff00"/>
  <property name="boss" type="class">
   <properties><property name="angry" type="bool" value="true"/></properties>
  </property>
  <property name="waves" type="list"><item type="int" value="3"/><item value="last"/></property>
 </properties>
 <tileset firstgid="1" name="art" tilewidth="4" tileheight="4">
  <tileoffset x="1" y="2"/>
  <image source="art.png" trans="282880"/>
  <tile id="1" type="rock">
   <objectgroup><object id="1" x="1" y="1"><polygon points="0,0 2,0 0,2"/></object></objectgroup>
   <animation><frame tileid="2" duration="100"/></animation>
  </tile>
 </tileset>
 <group name="outer" offsetx="10" opacity="0.5" parallaxx="0.5" tintcolor="#ff00ff">
  <group name="inner" offsety="3" visible="0" parallaxx="0.5">
   <imagelayer name="sky" offsetx="1" opacity="0.5" repeatx="1" mode="add"><image source="art.png"/></imagelayer>
  </group>
 </group>
 <layer name="floor" width="2" height="2">
  <data><tile gid="1"/><tile/><tile gid="2147483650"/><tile gid="4"/></data>
 </layer>
 <objectgroup name="objects" draworder="index">
  <object id="1" name="pond" type="solid" x="1" y="9" width="4" height="2" rotation="90"><ellipse/></object>
  <object id="2" name="sign" x="1" y="2" width="40" height="20">
   <text bold="1" wrap="1" halign="center">Hello</text>
  </object>
 </objectgroup>
</map>
`

const featureMapJSON = `{"type": "map", "orientation": "orthogonal", "renderorder": "left-up",
 "width": 2, "height": 2, "tilewidth": 4, "tileheight": 4,
 "backgroundcolor": "#80ff0000", "class": "cave",
 "properties": [{"name": "story", "value": "one\ntwo"}, {"name": "Gravity", "type": "float", "value": 9.5},
  {"name": "glow", "type": "color", "value": "#ff00ff00"},
  {"name": "boss", "type": "class", "value": {"angry": true}},
  {"name": "waves", "type": "list", "value": [{"type": "int", "value": 3}, {"type": "string", "value": "last"}]}],
 "tilesets": [{"firstgid": 1, "name": "art", "tilewidth": 4, "tileheight": 4, "tileoffset": {"x": 1, "y": 2},
  "image": "art.png", "transparentcolor": "#282880",
  "tiles": [{"id": 1, "type": "rock", "animation": [{"tileid": 2, "duration": 100}],
   "objectgroup": {"objects": [
    {"id": 1, "x": 1, "y": 1, "polygon": [{"x": 0, "y": 0}, {"x": 2, "y": 0}, {"x": 0, "y": 2}]}]}}]}],
 "layers": [
  {"type": "group", "name": "outer", "offsetx": 10, "opacity": 0.5, "parallaxx": 0.5,
   "tintcolor": "#ff00ff", "layers": [
   {"type": "group", "name": "inner", "offsety": 3, "visible": false, "parallaxx": 0.5, "layers": [
    {"type": "imagelayer", "name": "sky", "offsetx": 1, "opacity": 0.5, "repeatx": true,
     "mode": "add", "image": "art.png"}]}]},
  {"type": "tilelayer", "name": "floor", "width": 2, "height": 2, "data": [1, 0, 2147483650, 4]},
  {"type": "objectgroup", "name": "objects", "draworder": "index", "objects": [
   {"id": 1, "name": "pond", "type": "solid", "x": 1, "y": 9, "width": 4, "height": 2,
    "rotation": 90, "ellipse": true},
   {"id": 2, "name": "sign", "x": 1, "y": 2, "width": 40, "height": 20,
    "text": {"text": "Hello", "bold": true, "wrap": true, "halign": "center"}}]}]
}
`
