package solid_test

import (
	"math"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/solid"
	. "github.com/brume-engine/brume/internal/enginetest"
)

var v = engine.V

// missDistance is the result of getDistance for a miss.
const missDistance = 1e9

func getDistance(hit solid.Hit, isHit bool) float32 {
	if !isHit {
		return missDistance
	}
	return hit.Distance
}

func assertMiss(t *testing.T, label string, distance float32) {
	t.Helper()
	if distance != missDistance {
		t.Errorf("%s: got a hit at distance %v, expected none", label, distance)
	}
}

func assertSolidAt(t *testing.T, w *solid.World, point engine.Vec, expected *solid.Solid) {
	t.Helper()
	if actual := w.At(point, solid.Light); actual != expected {
		t.Errorf("At(%v): got %p, expected %p", point, actual, expected)
	}
}

func assertVecNear(t *testing.T, label string, actual, expected engine.Vec, tolerance float32) {
	t.Helper()
	if !(actual.Sub(expected).Len() <= tolerance) {
		t.Errorf("%s: got %v, expected %v", label, actual, expected)
	}
}

func TestSolidEditsAffectQueries(t *testing.T) {
	var w solid.World
	door := w.Add(solid.Box{Center: v(0, 0), Size: v(40, 4)})
	tiles := w.Add(solid.Tiles{Corner: v(100, 0), CellSize: v(10, 10), Columns: 2, Filled: make([]bool, 4)})
	door.MoveTo(v(0, 50))
	door.TurnTo(math.Pi / 2)
	tiles.SetTile(1, 1, true)
	assertSolidAt(t, &w, v(0, 0), nil)
	assertSolidAt(t, &w, v(0, 68), door)
	assertSolidAt(t, &w, v(115, 15), tiles)
	AssertNear(t, "distance to the new tile", getDistance(w.Cast(v(90, 15), v(200, 15), solid.Light)), 20, 0)

	door.Close()
	assertSolidAt(t, &w, v(0, 68), nil)
	door.MoveTo(v(1, 1))
	AssertErrorContains(t, door.Err(), "Solid.MoveTo", "closed")
}

func TestSolidRejectsInvalidArguments(t *testing.T) {
	nan := float32(math.NaN())
	for expected, call := range map[string]func(*solid.Solid){
		"Solid.MoveTo: position is NaN":     func(s *solid.Solid) { s.MoveTo(v(nan, 0)) },
		"Solid.Teleport: position is NaN":   func(s *solid.Solid) { s.Teleport(v(0, nan)) },
		"Solid.TurnTo: angle is NaN":        func(s *solid.Solid) { s.TurnTo(nan) },
		"Solid.SetBlocks: blocks is 16":     func(s *solid.Solid) { s.SetBlocks(16) },
		"Solid.SetOneWay: direction is NaN": func(s *solid.Solid) { s.SetOneWay(v(nan, 0)) },
		"Solid.SetTile: the shape is not":   func(s *solid.Solid) { s.SetTile(0, 0, true) },
	} {
		var w solid.World
		s := w.Add(solid.Circle{Radius: 1})
		call(s)
		AssertErrorContains(t, s.Err(), expected)
		assertSolidAt(t, &w, v(0, 0), s)
	}
}

func TestSolidDrawCullsLargeTileMap(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 64, Height: 64, Linear: true})
	// A checkerboard of 3 million runs, which is more than one frame can draw.
	const side = 2500
	filled := make([]bool, side*side)
	for i := range filled {
		filled[i] = (i/side+i%side)%2 == 0
	}
	board := new(solid.World).Add(solid.Tiles{CellSize: v(4, 4), Columns: side, Filled: filled})
	capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
		f.Camera.Center = v(8000, 8000)
		f.Layer.Parallax = v(0.5, 0)
		board.Draw(f, engine.Paint{Color: engine.White})
	})
	AssertNear(t, "sum of the red channel", capture.SumColor()[0], 64*64/2, 1)
}
