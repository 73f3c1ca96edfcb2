package solidworld_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/solidworld"
	"github.com/brume-engine/brume/engine/internal/vec64"
	"github.com/brume-engine/brume/engine/solid"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// getHitDistance returns +Inf for a miss.
func getHitDistance(hit solid.Hit, ok bool) float64 {
	if !ok {
		return math.Inf(1)
	}
	return float64(hit.Distance)
}

func TestQueriesMatchBruteForceAfterRandomEdits(t *testing.T) {
	for seed, center := range []engine.Vec{{0, 0}, {1e6, -1e6}} {
		m := &model{world: new(solid.World), random: rand.New(rand.NewPCG(uint64(seed), 1)), center: center}
		for range 2500 {
			m.applyRandomEdit()
			if m.random.IntN(2) != 0 { // otherwise this edit is applied together with the next
				assertQueriesMatchModel(t, m, m.pickPoint(), m.pickPoint())
			}
		}
	}
}

func assertQueriesMatchModel(t *testing.T, m *model, from, to engine.Vec) {
	t.Helper()
	tolerance := max(1e-3, float64(m.center[0])/1e7)
	edges := m.listEdges(solid.Light)
	origin := vec64.FromVec32(from)
	expectedNearest := findMinDistance(edges, origin)
	actualNearest := getHitDistance(m.world.Nearest(from, 60, solid.Light))
	AssertNear(t, "Nearest", min(actualNearest, 60), min(expectedNearest, 60), tolerance)
	if expectedNearest < 4*tolerance {
		return
	}
	expectedSolid := m.queryPoint(origin, solid.Light)
	if actual := m.world.At(from, solid.Light); actual != expectedSolid {
		t.Fatalf("At(%v): got %p, expected %p", from, actual, expectedSolid)
	}
	// The hit lies on an outline, and no ray passes an outline that it clearly crosses.
	hit, isHit := m.world.Cast(from, to, solid.Light)
	if isHit && expectedSolid == nil {
		point := vec64.FromVec32(hit.Point)
		AssertNear(t, "distance of Hit.Point from an outline", findMinDistance(edges, point), 0, 2*tolerance)
		AssertNear(t, "Hit.Distance", float64(hit.Distance), point.Sub(origin).Length(), tolerance)
	}
	delta := vec64.FromVec32(to).Sub(origin)
	rayLength := min(getHitDistance(hit, isHit), delta.Length())
	for _, e := range edges {
		edgeDistance := e.intersectRay(origin, delta.Normalize())
		if edgeDistance < rayLength-1 && m.center == (engine.Vec{}) {
			t.Fatalf("Cast(%v, %v): got distance %v, expected at most %v", from, to, rayLength, edgeDistance)
		}
	}
}

// addBoxGrid adds side×side boxes of size 10, 40 units apart.
func addBoxGrid(w *solid.World, side int, afterEach func()) (boxes []*solid.Solid) {
	for i := range side * side {
		boxes = append(boxes, w.Add(solid.Box{Center: v(float32(i%side*40), float32(i/side*40)), Size: v(10, 10)}))
		afterEach()
	}
	return boxes
}

func TestMoveToBetweenQueriesCostsLinearWork(t *testing.T) {
	var w solid.World
	boxes := addBoxGrid(&w, 45, func() {})
	countRebuiltItems := solidworld.NewRebuildCounter(solidworld.WorldOf(&w))
	countRebuiltItems()
	rebuiltCount := 0
	for range 3 {
		for _, s := range boxes {
			s.MoveTo(s.Position().Add(v(1, 0)))
			hit, _ := w.Cast(s.Position().Add(v(20, 0)), s.Position(), solid.Particles)
			AssertNear(t, "distance to the moved box", hit.Distance, 15, 0)
			rebuiltCount += countRebuiltItems()
		}
	}
	if limit := 20 * len(boxes); rebuiltCount > limit {
		t.Errorf("got %d rebuilt items, expected at most %d", rebuiltCount, limit)
	}
}

func TestSpatialHashBuiltIncrementallyMatchesBulkBuild(t *testing.T) {
	var incremental, bulk solid.World
	for _, w := range []*solid.World{&incremental, &bulk} {
		w.Add(solid.Circle{Radius: 3000})
	}
	addBoxGrid(&incremental, 60, func() { incremental.At(v(0, 0), solid.Light) })
	addBoxGrid(&bulk, 60, func() {})
	expectedCellSize, _ := solidworld.GetStaticGridStats(solidworld.WorldOf(&bulk))
	cellSize, loadFactor := solidworld.GetStaticGridStats(solidworld.WorldOf(&incremental))
	AssertNear(t, "cell size", cellSize, expectedCellSize, 0)
	AssertNear(t, "entries per bucket", loadFactor, 0.75, 0.5)

	// An outlier enlarges the cells only while it exists.
	outlier := incremental.Add(solid.Circle{Center: v(5e6, 0), Radius: 1})
	incremental.At(v(0, 0), solid.Light)
	outlier.Close()
	for range 20_000 {
		incremental.MayOverlap(engine.Bounds{})
	}
	cellSize, _ = solidworld.GetStaticGridStats(solidworld.WorldOf(&incremental))
	AssertNear(t, "cell size after the outlier is closed", cellSize, expectedCellSize, 0)
}
