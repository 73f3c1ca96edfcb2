package solid_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/solid"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestCastHitsEachShape(t *testing.T) {
	concave := solid.Polygon{Points: []engine.Vec{{10, -9}, {10, -5}, {60, -5}, {60, 5}, {70, 5}, {70, -9}, {10, -9}}}
	tiles := solid.Tiles{Corner: v(10, -4), CellSize: v(8, 8), Columns: 3, Filled: []bool{false, false, true}}
	for name, test := range map[string]struct {
		shape         solid.Shape
		point, normal engine.Vec
	}{
		"segment": {solid.Segment{From: v(20, -10), To: v(40, 10)}, v(30, 0), v(-1, 1).Normalize()},
		"circle":  {solid.Circle{Center: v(50, 3), Radius: 5}, v(46, 0), v(-0.8, -0.6)},
		"box":     {solid.Box{Center: v(50, 0), Size: v(100, 8), Angle: math.Pi / 2}, v(46, 0), v(-1, 0)},
		"concave": {concave, v(60, 0), v(-1, 0)},
		"tiles":   {tiles, v(26, 0), v(-1, 0)},
	} {
		t.Run(name, func(t *testing.T) {
			var w solid.World
			s := w.Add(test.shape)
			RequireNoError(t, s.Err())
			hit, isHit := w.Cast(v(0, 0), v(100, 0), solid.Beams)
			if !isHit || hit.Solid != s {
				t.Fatalf("got %+v, expected a hit on %p", hit, s)
			}
			assertVecNear(t, "Point", hit.Point, test.point, 1e-4)
			assertVecNear(t, "Normal", hit.Normal, test.normal, 1e-4)
			AssertNear(t, "Distance", hit.Distance, test.point[0], 1e-4)
			if name != "segment" {
				assertMiss(t, "ray that leaves the surface", getDistance(w.Cast(hit.Point, v(0, 0), solid.Beams)))
			}
			assertMiss(t, "short ray", getDistance(w.Cast(v(0, 0), test.point.Sub(v(0.01, 0)), solid.Beams)))
			s.SetBlocks(solid.Light | solid.Particles)
			assertMiss(t, "ray that is not blocked", getDistance(w.Cast(v(0, 0), v(100, 0), solid.Beams)))
		})
	}
}

func TestCastIsWatertightAtJoints(t *testing.T) {
	var w solid.World
	w.Add(solid.Box{Center: v(10, -5), Size: v(4, 10)})
	w.Add(solid.Box{Center: v(10, 5), Size: v(4, 10)})
	w.Add(solid.Tiles{Corner: v(-32, -32), CellSize: v(16, 16), Columns: 2, Filled: []bool{false, true, true, false}})
	for _, to := range []engine.Vec{{50, 0}, {-50, -50}} {
		if _, isHit := w.Cast(v(0, 0), to, solid.Light); !isHit {
			t.Errorf("ray to %v: got a miss, expected a hit", to)
		}
	}
}

func TestCastFromSurfaceFarFromOrigin(t *testing.T) {
	var w solid.World
	origin := v(1e6, -1e6)
	random := rand.New(rand.NewPCG(2, 2))
	floor := w.Add(solid.Box{Center: origin, Size: v(400, 20), Angle: 0.3})
	ceiling := w.Add(solid.Box{Center: origin.Add(engine.Rotate(v(0, -50), 0.3)), Size: v(400, 20), Angle: 0.3})
	up := engine.Rotate(v(0, -100), 0.3)
	for range 200 {
		from := RandomPoint(random, origin.Add(up.Mul(0.25)), 5)
		surface, _ := w.Cast(from, from.Sub(up), solid.Light)
		inward, _ := w.Cast(surface.Point, surface.Point.Sub(up), solid.Light)
		outward, _ := w.Cast(surface.Point, surface.Point.Add(up), solid.Light)
		if inward.Solid != floor || outward.Solid != ceiling {
			t.Fatalf("from %v: got %+v and %+v, expected the floor and the ceiling", surface.Point, inward, outward)
		}
		AssertNear(t, "inward distance", inward.Distance, 0, 0.07)
		AssertNear(t, "outward distance", outward.Distance, 30, 0.15)
	}
}

// A world with one solid has a trivial grid, so those worlds are the oracle for the shared grid.
func TestQueriesMatchSingleSolidWorlds(t *testing.T) {
	const solidCount = 60
	for seed, center := range []engine.Vec{{0, 0}, {1e6, -1e6}, {-3000, 40}} {
		addSolids := func(w *solid.World) []*solid.Solid {
			return AddRandomSolids(w, rand.New(rand.NewPCG(uint64(seed), 0)), center, 300, solidCount)
		}
		var combined solid.World
		addSolids(&combined)
		combined.Add(solid.Circle{Center: v(5e5, 5e5), Radius: 1}) // an outlier, which enlarges the cells
		singles := make([]solid.World, solidCount)
		for i := range singles {
			for j, s := range addSolids(&singles[i]) {
				if j != i {
					s.Close()
				}
			}
		}
		random := rand.New(rand.NewPCG(9, 9))
		for range 500 {
			from, to := RandomPoint(random, center, 400), RandomPoint(random, center, 400)
			var expectedCast, expectedNearest float32 = missDistance, missDistance
			expectedInside := false
			for i := range singles {
				expectedCast = min(expectedCast, getDistance(singles[i].Cast(from, to, solid.Light)))
				expectedNearest = min(expectedNearest, getDistance(singles[i].Nearest(from, 50, solid.Light)))
				expectedInside = expectedInside || singles[i].At(from, solid.Light) != nil
			}
			AssertNear(t, "Cast", getDistance(combined.Cast(from, to, solid.Light)), expectedCast, 0.5)
			AssertNear(t, "Nearest", getDistance(combined.Nearest(from, 50, solid.Light)), expectedNearest, 0)
			if isInside := combined.At(from, solid.Light) != nil; isInside != expectedInside {
				t.Fatalf("At(%v) != nil: got %v, expected %v", from, isInside, expectedInside)
			}
		}
	}
}

func TestFilterSelectsSolidsInEveryQuery(t *testing.T) {
	const enemies, pickups solid.Layers = 2, 4
	var w solid.World
	var circles []*solid.Solid // concentric, so every query prefers the largest that passes the filter
	for _, radius := range []float32{10, 20, 30, 40} {
		circles = append(circles, w.Add(solid.Circle{Radius: radius}))
	}
	circles[1].SetLayers(enemies | pickups)
	circles[2].SetLayers(enemies)
	circles[2].SetBlocks(solid.Light)
	circles[3].SetBlocks(solid.Sink)
	for name, test := range map[string]struct {
		filter        solid.Filter
		expectedIndex int
	}{
		"zero":              {solid.Filter{}, 2},
		"blocks":            {solid.Filter{Blocks: solid.Sink}, 3},
		"default layer":     {solid.Filter{Layers: solid.DefaultLayer}, 0},
		"one of two layers": {solid.Filter{Layers: pickups}, 1},
		"blocks and layers": {solid.Filter{Blocks: solid.Beams, Layers: enemies}, 1},
		"exclude":           {solid.Filter{Exclude: circles[1:3]}, 0},
		"exclude nil":       {solid.Filter{Exclude: []*solid.Solid{nil, circles[2]}}, 1},
	} {
		hit, _ := w.Raycast(v(-100, 0), v(0, 0), test.filter)
		crossing, _ := w.Raycast64(solid.Point{X: -100}, solid.Point{X: 1}, 100, test.filter)
		nearest, _ := w.QueryNearest(v(-100, 0), 100, test.filter)
		character := solid.Character{Position: v(-100, 0), Radius: 1, Filter: test.filter}
		RequireNoError(t, w.MoveAndSlide(&character, v(100, 0)))
		for query, actual := range map[string]*solid.Solid{
			"Raycast":      hit.Solid,
			"Raycast64":    crossing.Solid,
			"QueryNearest": nearest.Solid,
			"QueryPoint":   w.QueryPoint(v(0, 0), test.filter),
			"MoveAndSlide": character.Contacts()[0].Solid,
		} {
			if expected := circles[test.expectedIndex]; actual != expected {
				t.Errorf("%s, %s: got the bounds %v, expected %v", name, query, actual.Bounds(), expected.Bounds())
			}
		}
	}
	assertMiss(t, "Cast with blocks 0", getDistance(w.Cast(v(-100, 0), v(0, 0), 0)))
}
