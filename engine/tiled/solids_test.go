package tiled_test

import (
	"fmt"
	"image"
	"slices"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/engine/tiled"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// buildWorld returns a world with the solids of m, and fails the test if one is invalid.
func buildWorld(t *testing.T, m *tiled.Map) *solid.World {
	t.Helper()
	world := new(solid.World)
	for _, s := range m.Solids {
		RequireNoError(t, world.Add(s.Shape).Err())
	}
	return world
}

func TestSolidsFollowMarkingsAndCollisionShapes(t *testing.T) {
	const nonSolid = `<properties><property name="Solid" type="bool" value="false"/></properties>`
	// GID 2 has a collision shape in its top right corner, 3 is marked solid, and 4 is marked non-solid.
	tileset := tilesetXML("", `
		<tile id="1"><objectgroup><object x="3" width="1" height="2"/></objectgroup></tile>
		<tile id="2"><properties><property name="collides" type="bool" value="true"/></properties></tile>
		<tile id="3">`+nonSolid+`</tile>`)
	for name, test := range map[string]struct {
		layers          string
		inside, outside []engine.Vec
	}{
		"unmarked layer": {
			layers:  rowLayerXML("", 1, 2, 3),
			inside:  []engine.Vec{{7.5, 1}, {9, 3}},
			outside: []engine.Vec{{2, 2}, {5, 1}, {7.5, 3}},
		},
		"layer marked by name": {
			layers:  rowLayerXML(`name="Collisions" visible="0" offsety="10"`, 1, 2, 4),
			inside:  []engine.Vec{{2, 12}, {7.5, 11}},
			outside: []engine.Vec{{2, 2}, {5, 11}, {10, 12}},
		},
		"group marked by name": {
			layers: `<group name="solid">` + rowLayerXML("", 1) + "</group>",
			inside: []engine.Vec{{2, 2}},
		},
		"group marked non-solid": {
			layers:  "<group>" + nonSolid + rowLayerXML("", 3) + "</group>",
			outside: []engine.Vec{{2, 2}},
		},
		"parallax and hidden layers": {
			layers:  rowLayerXML(`parallaxx="0.5"`, 3) + rowLayerXML(`visible="0"`, 3),
			outside: []engine.Vec{{2, 2}},
		},
		"flips": {
			layers:  rowLayerXML("", 2|flipX, 2|flipY, 2|transpose),
			inside:  []engine.Vec{{0.5, 1}, {7.5, 3}, {9, 3.5}},
			outside: []engine.Vec{{3.5, 1}, {7.5, 1}, {11.5, 1}},
		},
		"tile object": {
			layers:  objectLayerXML("", `<object gid="2" x="10" y="10" width="8" height="8" rotation="90"/>`),
			inside:  []engine.Vec{{16, 17}},
			outside: []engine.Vec{{12, 17}, {16, 15}},
		},
		"rectangles": {
			layers: objectLayerXML("",
				`<object width="4" height="4"/>`,
				`<object type="collider" x="8" width="4" height="4"/>`),
			inside:  []engine.Vec{{10, 2}},
			outside: []engine.Vec{{2, 2}},
		},
		"ellipses and capsules": {
			layers: objectLayerXML(`name="solid"`,
				`<object width="4" height="4"><ellipse/></object>`,
				`<object y="10" width="20" height="4"><ellipse/></object>`,
				`<object y="20" width="20" height="4"><capsule/></object>`,
				`<object y="30" width="4" height="20"><capsule/></object>`,
				`<object/>`),
			inside:  []engine.Vec{{2, 0.2}, {19, 12}, {3, 20.2}, {19.5, 22}, {0.2, 33}, {2, 49.5}},
			outside: []engine.Vec{{0.2, 0.2}, {3, 10.2}, {0.2, 20.2}, {3.8, 49.8}},
		},
	} {
		world := buildWorld(t, loadMap(t, mapXML("", tileset, test.layers)))
		for _, point := range test.inside {
			if world.At(point, solid.Light) == nil {
				t.Errorf("%s: got no solid at %v, expected one", name, point)
			}
		}
		for _, point := range test.outside {
			if world.At(point, solid.Light) != nil {
				t.Errorf("%s: got a solid at %v, expected none", name, point)
			}
		}
	}
}

func TestSolidsFromPolylinesAndSelfIntersectingPolygonsBlockRays(t *testing.T) {
	for _, shape := range []string{
		`<polyline points="0,0 0,0 0,10 5,10"/>`,
		`<polygon points="0,0 10,10 10,0 0,10"/>`,
	} {
		m := loadMap(t, mapXML("", objectLayerXML(`name="collision"`, `<object x="7">`+shape+"</object>")))
		hit, _ := buildWorld(t, m).Cast(engine.V(0, 5), engine.V(30, 5), solid.Light)
		AssertNear(t, shape, hit.Distance, 7, 1e-4)
	}
}

func TestLevelOwnsSolidsUntilClosed(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	m := loadMap(t, mapXML("", defaultTileset,
		rowLayerXML(`name="solid"`, 1, 1, 1, 1),
		objectLayerXML("", `<object name="door" class="solid" y="8" width="4" height="4"/>`)))
	wallPoint, doorPoint := engine.V(14, 2), engine.V(2, 10)
	level := Must(tiled.New(e, m))(t)
	world := solid.Of(e)
	assertEqual(t, "solid count, with the cells merged", len(level.Solids(nil)), 2)

	level.Solids(m.Object("door"))[0].Close()
	assertEqual(t, "the door is removed", world.At(doorPoint, solid.Light) == nil, true)
	if wall := world.At(wallPoint, solid.Light); wall == nil || wall.Tag != m.Layer("solid") {
		t.Errorf("got the wall %v, expected a solid whose Tag is its layer", wall)
	}

	level.Close()
	level.Close() // Close is idempotent
	assertEqual(t, "the wall is removed", world.At(wallPoint, solid.Light) == nil, true)
	f := e.Begin(0)
	level.Draw(f)
	AssertErrorContains(t, f.End(), "Level.Draw", "closed")
}

func TestTileSolidUsesMapCoordinates(t *testing.T) {
	const attributes = `name="solid" offsetx="1"`
	const chunk = `<chunk x="%d" y="%d" width="3" height="1">0,1,1</chunk>`
	chunks := fmt.Sprintf(chunk, -2, -7) + fmt.Sprintf(chunk, 5000, 300)
	e := NewEngine(t, engine.Options{})
	for name, test := range map[string]struct {
		text        string
		filledCells []image.Point
	}{
		"finite": {mapXML("", defaultTileset, rowLayerXML(attributes, 0, 0, 1, 1)), []image.Point{{2, 0}, {3, 0}}},
		"empty":  {mapXML("", defaultTileset, rowLayerXML(attributes, 0, 0)), nil},
		"infinite": {
			mapXML(`infinite="1"`, defaultTileset, chunkedLayerXML(attributes, chunks)),
			[]image.Point{{-1, -7}, {0, -7}, {5001, 300}, {5002, 300}},
		},
	} {
		m := loadMap(t, test.text)
		level := Must(tiled.New(e, m))(t)
		tiles := level.TileSolid(m.Layer("solid"))
		isOnlySolid := slices.Equal(level.Solids(m.Layer("solid")), []*solid.Solid{tiles})
		assertEqual(t, name+": the layer has one solid", isOnlySolid, true)
		toggleCell := func(cell image.Point, wasFilled bool) {
			center := engine.V(float32(4*cell.X+3), float32(4*cell.Y+2))
			assertEqual(t, fmt.Sprint(name, cell, " before"), solid.Of(e).At(center, solid.Light) == tiles, wasFilled)
			tiles.SetTile(cell.X, cell.Y, !wasFilled)
			assertEqual(t, fmt.Sprint(name, cell, " after"), solid.Of(e).At(center, solid.Light) == tiles, !wasFilled)
		}
		for _, cell := range test.filledCells {
			toggleCell(cell, true)
		}
		for _, cell := range []image.Point{{0, 0}, {1, 3}, {-900, 70_000}} {
			toggleCell(cell, false)
		}
		RequireNoError(t, tiles.Err())
		level.Close()
	}
}
