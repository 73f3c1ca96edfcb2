package solid_test

import (
	"image"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/vec64"
	"github.com/brume-engine/brume/engine/solid"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestAddRejectsInvalidShapes(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	nan := float32(math.NaN())
	for expected, shape := range map[string]solid.Shape{
		"Segment: the length is 0":  solid.Segment{},
		"Circle: Radius is 0":       solid.Circle{},
		"Circle: Center is NaN":     solid.Circle{Center: v(nan, 0), Radius: 1},
		"Box: Size is -1":           solid.Box{Size: v(5, -1)},
		"Polygon: len(Points) is 0": solid.Polygon{},
		"Polygon: Points[1] is NaN": solid.Polygon{Points: []engine.Vec{{0, 0}, {nan, 1}, {2, 0}}},
		"Polygon: Points enclose":   solid.Polygon{Points: []engine.Vec{{0, 0}, {1, 1}, {2, 2}}},
		"crosses the side":          solid.Polygon{Points: []engine.Vec{{0, 0}, {9, 9}, {9, 0}, {0, 5}}},
		"Lens: Radii[1] is 10":      solid.Lens{Height: 100, Thickness: 1, Radii: [2]float32{0, 10}},
		"the faces cross":           solid.Lens{Height: 100, Thickness: 1, Radii: [2]float32{60, 60}},
		"Tiles: Columns is 2":       solid.Tiles{CellSize: v(1, 1), Columns: 2, Filled: make([]bool, 3)},
		"shape is nil":              nil,
	} {
		AssertErrorContains(t, solid.Of(e).Add(shape).Err(), expected)
		AssertErrorContains(t, e.Begin(0).End(), expected)
	}
	assertMiss(t, "ray from NaN", getDistance(solid.Of(e).Cast(v(nan, 0), v(1, 1), solid.Everything)))
}

func TestSparseTilesAcceptAnyCell(t *testing.T) {
	var w solid.World
	tiles := w.Add(solid.SparseTiles{CellSize: v(10, 10), Filled: []image.Rectangle{image.Rect(-20, -1, 0, 0)}})
	tiles.SetTile(100_000, -17, true)
	tiles.SetTile(-1, -1, false)
	RequireNoError(t, tiles.Err())
	AssertNear(t, "distance to the far tile", getDistance(w.Cast(v(1e6+50, -165), v(0, -165), solid.Light)), 40, 0)
	AssertNear(t, "distance to the shortened row", getDistance(w.Cast(v(20, -5), v(-300, -5), solid.Light)), 30, 0)
	assertSolidAt(t, &w, v(1e6+5, -165), tiles)
	assertSolidAt(t, &w, v(-195, -5), tiles)

	tiles.SetTile(math.MaxInt, 0, true)
	AssertErrorContains(t, tiles.Err(), "Solid.SetTile: (column,row) is", "expected within")
	huge := solid.SparseTiles{CellSize: v(1, 1), Filled: []image.Rectangle{image.Rect(0, 0, 1e6, 1e6)}}
	AssertErrorContains(t, w.Add(huge).Err(), "SparseTiles: Filled has more than")
}

// Points on a small lattice produce many sides that touch, overlap or are vertical.
func TestPolygonSelfIntersectionMatchesBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	separates := func(a, b, c, d engine.Vec) bool {
		side := vec64.FromVec32(b.Sub(a))
		return side.Cross(vec64.FromVec32(c.Sub(a)))*side.Cross(vec64.FromVec32(d.Sub(a))) < 0
	}
	for range 30_000 {
		points := make([]engine.Vec, 4+random.IntN(6))
		for i := range points {
			points[i] = v(float32(random.IntN(4)), float32(random.IntN(4)))
		}
		expected := false
		for i, a := range points {
			for j, c := range points[:i] {
				b, d := points[(i+1)%len(points)], points[j+1]
				expected = expected || separates(a, b, c, d) && separates(c, d, a, b)
			}
		}
		err := new(solid.World).Add(solid.Polygon{Points: points}).Err()
		if actual := err != nil && strings.Contains(err.Error(), "crosses"); actual != expected {
			t.Fatalf("%v: got the error %v, expected self-intersection to be %v", points, err, expected)
		}
	}
}
