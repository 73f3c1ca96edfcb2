package tiled_test

import (
	"fmt"
	"image"
	"image/color"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/gomono"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/tiled"
	. "github.com/brume-engine/brume/internal/enginetest"
)

var (
	black = color.NRGBA{A: 255}
	white = color.NRGBA{255, 255, 255, 255}
)

func TestDrawAppliesEveryFlipInGridsAndSprites(t *testing.T) {
	const hexRotation = 1 << 28 // must be ignored
	e := NewEngine(t, engine.Options{Width: 32, Height: 32})
	var gids []uint32
	for i := range uint32(64) {
		flips := (i % 8) * transpose // every combination of the three flags
		gids = append(gids, 4|flips|(i%2)*hexRotation)
	}
	for name, layer := range map[string]string{
		"grid":    squareLayerXML(8, gids),
		"sprites": rowLayerXML("", gids[:8]...),
	} {
		capture := renderAt(t, e, engine.Vec{}, 0, loadLevel(t, e, mapXML("", defaultTileset, layer)).Draw)
		for y := range 4 {
			for x := range 32 {
				gid := gids[x/4]
				u, v := x%4, y
				if gid&flipX != 0 {
					u = 3 - u
				}
				if gid&flipY != 0 {
					v = 3 - v
				}
				if gid&transpose != 0 {
					u, v = v, u
				}
				assertEqual(t, fmt.Sprintf("%s, GID %x", name, gid), capture.NRGBAAt(x, y), texelAt(4+u, 4+v))
			}
		}
	}
}

type pixelMap = map[image.Point]color.NRGBA

// drawTest is a map, and some pixels of its rendering in a view of 32×32.
type drawTest struct {
	text        string
	viewTopLeft engine.Vec
	expected    pixelMap
	// skipsSortByY is set if sorting by y would change the expected draw order.
	skipsSortByY bool
}

// runDrawTests checks each test without and with SortByY.
func runDrawTests(t *testing.T, tests map[string]drawTest) {
	t.Helper()
	e := NewEngine(t, engine.Options{Width: 32, Height: 32})
	for name, test := range tests {
		level := loadLevel(t, e, test.text)
		for _, sortsByY := range []bool{false, true} {
			if sortsByY && test.skipsSortByY {
				continue
			}
			capture := renderAt(t, e, test.viewTopLeft, 0, func(f *engine.Frame) {
				f.Layer.SortByY = sortsByY
				level.Draw(f)
			})
			for pixel, expected := range test.expected {
				label := fmt.Sprintf("%s, SortByY %t, pixel %v", name, sortsByY, pixel)
				assertEqual(t, label, capture.NRGBAAt(pixel.X, pixel.Y), expected)
			}
		}
		level.Close()
	}
}

// collectionXML returns a tileset in which GID 1 is all of art.png, and GID 6 is its 2×6 pixels at (1, 2).
func collectionXML(attributes string) string {
	return `<tileset firstgid="1" ` + attributes + `>
		<tile id="0"><image source="art.png"/></tile>
		<tile id="5" x="1" y="2" width="2" height="6"><image source="art.png"/></tile></tileset>`
}

func TestDrawAppliesLayerAttributes(t *testing.T) {
	runDrawTests(t, map[string]drawTest{
		"background": {
			text:     mapXML(`backgroundcolor="#102030"`),
			expected: pixelMap{{9, 9}: {16, 32, 48, 255}},
		},
		"offsets": {
			text: mapXML("", tilesetXML("", `<tileoffset x="1" y="2"/>`),
				`<group offsetx="10">`, rowLayerXML(`offsety="5"`, 2), "</group>"),
			expected: pixelMap{{11, 7}: texelAt(4, 0), {10, 7}: black},
		},
		"hidden": {
			text: mapXML("", defaultTileset,
				rowLayerXML(`visible="0"`, 1),
				objectLayerXML("", `<object gid="1" y="4" visible="0"/>`)),
			expected: pixelMap{{1, 1}: black},
		},
		"tint": {
			text:     mapXML("", defaultTileset, rowLayerXML(`tintcolor="#00ffff"`, 1)),
			expected: pixelMap{{0, 0}: {0, 40, 128, 255}},
		},
		"opacity": {
			text: mapXML("", defaultTileset,
				objectLayerXML(`opacity="0.5"`, `<object gid="1" y="4" opacity="0.5"/>`)),
			expected: pixelMap{{0, 0}: {16, 16, 66, 255}},
		},
		// The camera's center is 184 past the parallax origin, so the layers move by 0.75 × 184 = 138.
		"parallax": {
			text: mapXML(`parallaxoriginx="32"`, defaultTileset,
				rowLayerXML(`parallaxx="0.25" offsetx="70"`, 2),
				objectLayerXML(`parallaxx="0.25"`, `<object gid="3" x="70" y="8"/>`)),
			viewTopLeft: engine.V(200, 0),
			expected:    pixelMap{{8, 0}: texelAt(4, 0), {8, 4}: texelAt(0, 4)},
		},
	})
}

func TestDrawPositionsCellsLikeTiled(t *testing.T) {
	const spacedTileset = `<tileset firstgid="1" tilewidth="2" tileheight="2" margin="1" spacing="2">
		<image source="art.png"/></tileset>`
	withOverlappingTiles := func(attributes string) string {
		const layer = `<layer width="2" height="3"><data encoding="csv">0,0, 1,1, 1,1</data></layer>`
		return mapXML(attributes, collectionXML(""), layer)
	}
	runDrawTests(t, map[string]drawTest{
		"margin and spacing": {
			text:     mapXML("", spacedTileset, rowLayerXML("", 4)),
			expected: pixelMap{{0, 2}: texelAt(5, 5), {0, 1}: black},
		},
		"right-down": {
			text:     withOverlappingTiles(""),
			expected: pixelMap{{5, 5}: texelAt(1, 1)},
		},
		"left-down": {
			text:     withOverlappingTiles(`renderorder="left-down"`),
			expected: pixelMap{{5, 5}: texelAt(5, 1)},
		},
		"right-up": {
			text:         withOverlappingTiles(`renderorder="right-up"`),
			expected:     pixelMap{{5, 5}: texelAt(1, 5)},
			skipsSortByY: true,
		},
		"left-up": {
			text:         withOverlappingTiles(`renderorder="left-up"`),
			expected:     pixelMap{{5, 5}: texelAt(5, 5)},
			skipsSortByY: true,
		},
		"overhang of a cell outside the view": {
			text:        mapXML("", collectionXML(""), rowLayerXML("", 1)),
			viewTopLeft: engine.V(7, -35),
			expected:    pixelMap{{0, 31}: texelAt(7, 0)},
		},
		"tall tile, transposed": {
			text:     mapXML("", collectionXML(""), rowLayerXML("", 6|transpose)),
			expected: pixelMap{{0, 2}: texelAt(1, 2), {5, 3}: texelAt(2, 7), {0, 1}: black},
		},
		"scaled to the cell": {
			text:     mapXML("", collectionXML(`tilerendersize="grid"`), rowLayerXML("", 6)),
			expected: pixelMap{{3, 3}: texelAt(2, 7), {0, 0}: texelAt(1, 2)},
		},
	})
}

func TestDrawPositionsObjectsLikeTiled(t *testing.T) {
	const overlappingObjects = `<object gid="1" y="5"/><object gid="2" y="4"/>`
	rotatedObject := fmt.Sprintf(`<object gid="%d" x="8" y="8" width="8" height="8" rotation="90"/>`, 1|flipX)
	runDrawTests(t, map[string]drawTest{
		"preserved aspect ratio": {
			text: mapXML("", collectionXML(`fillmode="preserve-aspect-fit"`),
				objectLayerXML("", `<object gid="6" y="6" width="10" height="6"/>`)),
			expected: pixelMap{{4, 0}: texelAt(1, 2), {3, 0}: black},
		},
		"rotated": {
			text:     mapXML("", defaultTileset, objectLayerXML("", rotatedObject)),
			expected: pixelMap{{8, 8}: texelAt(3, 3), {15, 15}: texelAt(0, 0)},
		},
		"centered": {
			text: mapXML("", tilesetXML(`objectalignment="center"`, ""),
				objectLayerXML("", `<object gid="1" x="8" y="8"/>`)),
			expected: pixelMap{{6, 6}: texelAt(0, 0)},
		},
		"top-down order": {
			text:     mapXML("", defaultTileset, objectLayerXML("", overlappingObjects)),
			expected: pixelMap{{0, 1}: texelAt(0, 0)},
		},
		"index order": {
			text:         mapXML("", defaultTileset, objectLayerXML(`draworder="index"`, overlappingObjects)),
			expected:     pixelMap{{0, 1}: texelAt(4, 1)},
			skipsSortByY: true,
		},
	})
}

func TestDrawPositionsImageLayersLikeTiled(t *testing.T) {
	runDrawTests(t, map[string]drawTest{
		"color key": {
			text:     mapXML("", imageLayerXML(`offsetx="2"`, `trans="282880"`)),
			expected: pixelMap{{2, 0}: black, {3, 0}: texelAt(1, 0), {10, 0}: black},
		},
		"repeat along x": {
			text:        mapXML("", imageLayerXML(`offsetx="3" repeatx="1"`, "")),
			viewTopLeft: engine.V(-8000, 0),
			expected:    pixelMap{{0, 0}: texelAt(5, 0), {31, 7}: texelAt(4, 7), {0, 8}: black},
		},
		"repeat along x and y": {
			text:        mapXML("", imageLayerXML(`repeatx="1" repeaty="1"`, "")),
			viewTopLeft: engine.V(801, 802),
			expected:    pixelMap{{0, 0}: texelAt(1, 2), {31, 31}: texelAt(0, 1)},
		},
	})
}

func TestAnimationFollowsFrameTime(t *testing.T) {
	const thirtyDays = 30 * 86400
	e := NewEngine(t, engine.Options{Width: 32, Height: 32, Start: thirtyDays})
	tileset := tilesetXML("", `<tile id="0">
		<animation><frame tileid="1" duration="100"/><frame tileid="2" duration="300"/></animation></tile>`)
	level := loadLevel(t, e, mapXML("", tileset, denseLayer))
	first, second := texelAt(4, 0), texelAt(0, 4)
	for i, expected := range []color.NRGBA{first, second, second, second, first} {
		capture := renderAt(t, e, engine.Vec{}, 0.09, level.Draw)
		assertEqual(t, fmt.Sprint("frame ", i), capture.NRGBAAt(4, 4), expected)
	}
}

func TestDrawInterleavesSpritesWithLayersAndObjects(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 32, Height: 32})
	hero := NewSolidSprite(t, e, 32, 4, white)
	level := loadLevel(t, e, mapXML("", defaultTileset,
		rowLayerXML("", 1, 1),
		`<group name="roof">`, rowLayerXML("", 0, 2), "</group>",
		objectLayerXML(`name="trees"`, `<object gid="3" x="8" y="3"/><object gid="3" x="12" y="5"/>`)))

	capture := renderAt(t, e, engine.Vec{}, 0, func(f *engine.Frame) {
		level.DrawBelow(f, "roof")
		hero.At(engine.V(16, 2)).Draw(f)
		level.DrawFrom(f, "roof")
	})
	assertEqual(t, "hero over the floor", capture.NRGBAAt(0, 0), white)
	assertEqual(t, "roof over the hero", capture.NRGBAAt(4, 0), texelAt(4, 0))
	assertEqual(t, "tree over the hero", capture.NRGBAAt(8, 0), texelAt(0, 5))

	capture = renderAt(t, e, engine.Vec{}, 0, func(f *engine.Frame) {
		f.Layer.SortByY = true
		level.DrawLayer(f, "trees")
		hero.At(engine.V(16, 4)).Draw(f)
	})
	assertEqual(t, "floor is not drawn", capture.NRGBAAt(0, 0), black)
	assertEqual(t, "hero over the far tree", capture.NRGBAAt(8, 2), white)
	assertEqual(t, "near tree over the hero", capture.NRGBAAt(12, 2), texelAt(0, 5))
}

// textMapXML returns a map with one text object, whose box is 60×100 at (10, 10).
func textMapXML(attributes string) string {
	return mapXML("", objectLayerXML("", `<object id="3" x="10" y="10" width="60" height="100">
		<text color="#ffffff" `+attributes+">HHH HHH</text></object>"))
}

func TestTextIsWrappedAndAligned(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	viewCenter := engine.V(64, 64) // FindLitPixels is relative to it
	for attributes, expected := range map[string]engine.Bounds{
		"":                       {Min: engine.V(11, 14), Max: engine.V(82, 25)},
		`wrap="1" underline="1"`: {Min: engine.V(10, 14), Max: engine.V(45, 46)},
		`wrap="1" halign="right" valign="bottom"`: {Min: engine.V(37, 77), Max: engine.V(69, 106)},
	} {
		pixels := renderAt(t, e, engine.Vec{}, 0, loadLevel(t, e, textMapXML(attributes)).Draw).FindLitPixels()
		actual := engine.BoundsOf(pixels[0], pixels...)
		AssertNear(t, attributes+": error of Min", actual.Min.Add(viewCenter).Sub(expected.Min).Len(), 0, 2)
		AssertNear(t, attributes+": error of Max", actual.Max.Add(viewCenter).Sub(expected.Max).Len(), 0, 2)
	}
}

func TestTextRequiresNamedFont(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	m := loadMap(t, textMapXML(`fontfamily="Courier" bold="1"`))
	_, err := tiled.New(e, m)
	AssertErrorContains(t, err, "map", "object 3", `"Courier Bold"`, "Map.Fonts")
	m.Fonts["Courier Bold"] = Must(engine.ParseFont(gomono.TTF))(t)
	Must(tiled.New(e, m))(t)
}

func TestDrawHasNoSeamsBetweenGridsAndSprites(t *testing.T) {
	const side = 300
	e := NewEngine(t, engine.Options{})
	// GID 2 is animated, so it is drawn as a sprite.
	tileset := tilesetXML("", `<tile id="1"><animation><frame tileid="0" duration="9"/></animation></tile>`)
	gids := slices.Repeat([]uint32{1, 2 | transpose, 3, 4, 4 | flipX, 1, 3}, side*side)[:side*side]
	level := loadLevel(t, e, mapXML("", tileset, squareLayerXML(side, gids)))
	for i, zoom := range []float32{0.5, 0.77, 1, 1.5, 2.31, 7} {
		capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
			f.Camera.Zoom = zoom
			f.Camera.Center = engine.V(1024+float32(i)/4, 1024.3) // near the corner of four grids
			level.Draw(f)
		})
		for offset := 0; offset < len(capture.Pix); offset += 4 {
			if blue := capture.Pix[offset+2]; blue != 128 { // as in every texel
				t.Fatalf("zoom %v, pixel %d: got blue %d, expected 128", zoom, offset/4, blue)
			}
		}
	}
}

func TestDrawDoesNotAllocate(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	objects := objectLayerXML(`name="o"`, `<object gid="1"/>`)
	gridLevel := loadLevel(t, e, mapXML("", defaultTileset, denseLayer, objects))
	featureLevel := loadLevel(t, e, strings.Replace(featureMapXML, `visible="0"`, "", 1))
	drawFrame := func() {
		f := e.Begin(FrameSeconds)
		featureLevel.Draw(f)
		gridLevel.DrawBelow(f, "o")
		gridLevel.DrawFrom(f, "o")
		RequireNoError(t, f.End())
	}
	for range 10 {
		drawFrame()
	}
	assertEqual(t, "allocations per frame", testing.AllocsPerRun(10, drawFrame), 0)
}

func TestLevelRejectsInvalidCalls(t *testing.T) {
	e, otherEngine := NewEngine(t, engine.Options{}), NewEngine(t, engine.Options{})
	m := loadMap(t, mapXML("", defaultTileset, denseLayer, imageLayerXML(`repeatx="1" repeaty="1"`, "")))
	level := Must(tiled.New(e, m))(t)
	f := otherEngine.Begin(0)
	level.Draw(f)
	AssertErrorContains(t, f.End(), "another engine")
	for zoom, expected := range map[float32]string{0: "Camera.Zoom", 1e-6: "draws, expected at most 4096"} {
		f = e.Begin(0)
		f.Camera.Zoom = zoom
		level.Draw(f)
		AssertErrorContains(t, f.End(), expected)
	}
	RequireNoError(t, e.Close())
	level.Close()
	_, err := tiled.New(e, m)
	AssertErrorContains(t, err, "closed")
	_, err = tiled.New(otherEngine, new(tiled.Map))
	AssertErrorContains(t, err, "m was not created by Load")
}

func TestDrawFromSuggestsNearestLayerName(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	level := loadLevel(t, e, mapXML("",
		`<objectgroup name="Ground"/>`,
		`<group name="Roofs"><objectgroup name="Slates"/></group>`))
	for name, expected := range map[string]string{
		"cellar": `no layer "cellar"`,
		"roof":   `no layer "roof"; the nearest is "Roofs"`,
	} {
		f := e.Begin(FrameSeconds)
		level.DrawFrom(f, name)
		AssertErrorContains(t, f.End(), "Level.DrawFrom", expected)
	}
}
