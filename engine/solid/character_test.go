package solid_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/solid"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// frameCounts divide 1.5 s into frames: one long frame, and 10 to 240 frames a second.
var frameCounts = []int{1, 15, 45, 90, 360}

// forEachCharacter runs test with a box and a circle, 16 units high, at the origin and far from it.
func forEachCharacter(t *testing.T, test func(t *testing.T, c solid.Character, origin engine.Vec, tolerance float32)) {
	t.Helper()
	for name, c := range map[string]solid.Character{"box": {Size: v(16, 16)}, "circle": {Radius: 8}} {
		for _, origin := range []engine.Vec{{0, 0}, {1e6, -1e6}} {
			c.Position = origin
			t.Run(fmt.Sprint(name, origin), func(t *testing.T) { test(t, c, origin, max(0.05, origin[0]/5e6)) })
		}
	}
}

func addPolygon(w *solid.World, origin engine.Vec, points ...engine.Vec) {
	for i := range points {
		points[i] = points[i].Add(origin)
	}
	w.Add(solid.Polygon{Points: points})
}

func TestMoveAndSlideReportsFloorWallAndCeiling(t *testing.T) {
	forEachCharacter(t, func(t *testing.T, c solid.Character, origin engine.Vec, tolerance float32) {
		t.Helper()
		var w solid.World
		floor := w.Add(solid.Box{Center: origin.Add(v(0, 30)), Size: v(200, 20)})
		wall := w.Add(solid.Segment{From: origin.Add(v(50, -99)), To: origin.Add(v(50, 99))})
		ceiling := w.Add(solid.Box{Center: origin.Add(v(0, -50)), Size: v(200, 20)})
		for _, move := range []struct {
			step, end engine.Vec
			contacts  []solid.Contact
		}{
			{v(0, 5), v(0, 5), nil},
			{v(0, 1e4), v(0, 12), []solid.Contact{
				{Solid: floor, Point: v(0, 20), Normal: v(0, -1), Kind: solid.Floor},
			}},
			{v(90, 0), v(42, 12), []solid.Contact{
				{Solid: floor, Point: v(42, 20), Normal: v(0, -1), Kind: solid.Floor},
				{Solid: wall, Point: v(50, 12), Normal: v(-1, 0), Kind: solid.Wall},
			}},
			{v(0, -90), v(42, -32), []solid.Contact{
				{Solid: ceiling, Point: v(42, -40), Normal: v(0, 1), Kind: solid.Ceiling},
			}},
		} {
			RequireNoError(t, w.MoveAndSlide(&c, move.step))
			assertVecNear(t, "the position", c.Position.Sub(origin), move.end, tolerance)
			if len(c.Contacts()) != len(move.contacts) {
				t.Fatalf("step %v: got the contacts %v, expected %v", move.step, c.Contacts(), move.contacts)
			}
			var expectedKinds [3]bool
			for i, expected := range move.contacts {
				actual := c.Contacts()[i]
				assertVecNear(t, "the point", actual.Point.Sub(origin), expected.Point, tolerance)
				assertVecNear(t, "the normal", actual.Normal, expected.Normal, 1e-6)
				expectedKinds[expected.Kind] = actual.Solid == expected.Solid
			}
			kinds := [3]bool{solid.Wall: c.OnWall(), solid.Floor: c.OnFloor(), solid.Ceiling: c.OnCeiling()}
			if kinds != expectedKinds {
				t.Errorf("step %v: got wall, floor and ceiling %v, expected %v", move.step, kinds, expectedKinds)
			}
		}
	})
}

func TestMoveAndSlideWalksOverSeamsAndSlopes(t *testing.T) {
	forEachCharacter(t, func(t *testing.T, start solid.Character, origin engine.Vec, tolerance float32) {
		t.Helper()
		var w solid.World
		for i := range 20 { // every other box is higher by a rounding error
			y := 18 - float32(i%2)*max(0.01, origin[0]/16e6)
			w.Add(solid.Box{Center: origin.Add(v(float32(10*i), y)), Size: v(10, 20)})
		}
		filled := make([]bool, 60)
		for i := range filled {
			filled[i] = true
		}
		w.Add(solid.Tiles{Corner: origin.Add(v(195, 8)), CellSize: v(8, 8), Columns: 60, Filled: filled})
		addPolygon(&w, origin, v(230, 8), v(270, -32), v(300, -32), v(380, 8))
		w.Add(solid.Circle{Center: origin.Add(v(480, 200)), Radius: 200})
		for _, frameCount := range append(frameCounts, 9000) {
			c := start
			for frame := range frameCount {
				RequireNoError(t, w.MoveAndSlide(&c, v(600, 30).Mul(1/float32(frameCount))))
				if !c.OnFloor() || c.OnWall() {
					t.Fatalf("frame %d of %d: got the contacts %v, expected only floors",
						frame, frameCount, c.Contacts())
				}
			}
			assertVecNear(t, fmt.Sprint("frame ", frameCount), c.Position.Sub(origin), v(600, 0), 4*tolerance)
		}
	})
}

func TestMoveAndSlideStandsOnFloorsAndSlipsOffSteepSlopes(t *testing.T) {
	forEachCharacter(t, func(t *testing.T, c solid.Character, origin engine.Vec, tolerance float32) {
		t.Helper()
		var w solid.World
		addPolygon(&w, origin, v(-100, 80), v(100, -20), v(100, 80))
		RequireNoError(t, w.MoveAndSlide(&c, v(0, 100)))
		restPosition := c.Position
		RequireNoError(t, w.MoveAndSlide(&c, v(0, 100)))
		assertVecNear(t, "the position on a floor", c.Position, v(origin[0], restPosition[1]), tolerance)
		c.MaxSlope = 0.3
		RequireNoError(t, w.MoveAndSlide(&c, v(0, 50)))
		assertVecNear(t, "displacement down the steep slope", c.Position.Sub(restPosition), v(-20, 10), tolerance)
		if c.OnFloor() || !c.OnWall() {
			t.Errorf("on a steep slope: got the contacts %v, expected a wall and no floor", c.Contacts())
		}
		// From a floor, it does not climb the steep slope.
		w.Add(solid.Box{Center: origin.Add(v(0, 80)), Size: v(400, 20)})
		RequireNoError(t, w.MoveAndSlide(&c, v(0, 500)))
		RequireNoError(t, w.MoveAndSlide(&c, v(50, 0)))
		AssertNear(t, "the height at the foot of the slope", c.Position[1]-origin[1], 62, tolerance)
	})
}

func TestMoveAndSlideSnapsDownStairs(t *testing.T) {
	var w solid.World
	for _, i := range []float32{0, 1, 2, 3, 4} {
		w.Add(solid.Box{Center: v(20*i, 18+4*i), Size: v(20, 20)})
	}
	c := solid.Character{Size: v(16, 16), SnapDistance: 5}
	RequireNoError(t, w.MoveAndSlide(&c, v(80, 0)))
	assertVecNear(t, "final position", c.Position, v(80, 16), 1e-3)
}

func TestMoveAndSlideHonorsOneWayPlatforms(t *testing.T) {
	forEachCharacter(t, func(t *testing.T, start solid.Character, origin engine.Vec, tolerance float32) {
		t.Helper()
		var w solid.World
		w.Add(solid.Box{Center: origin.Add(v(0, 18)), Size: v(400, 20)})
		w.Add(solid.Box{Center: origin.Add(v(60, -2)), Size: v(40, 8)}).SetOneWay(v(0, -1))
		w.Add(solid.Segment{From: origin.Add(v(0, -40)), To: origin.Add(v(90, -40))}).SetOneWay(v(0, -1))
		for _, frameCount := range []int{1, 15, 1500} {
			c := start
			move := func(label string, step, expected engine.Vec) {
				t.Helper()
				for range frameCount {
					RequireNoError(t, w.MoveAndSlide(&c, step.Mul(1/float32(frameCount))))
				}
				assertVecNear(t, fmt.Sprint(label, ", frame ", frameCount), c.Position.Sub(origin), expected, tolerance)
			}
			move("walking in from the side", v(60, 5), v(60, 0))
			move("a jump that is too low", v(0, -10), v(60, -10))
			move("falling back", v(0, 50), v(60, 0))
			move("jumping through both", v(0, -70), v(60, -70))
			move("landing", v(0, 100), v(60, -48))
			c.DropThrough()
			move("dropping through one", v(0, 100), v(60, -14))
			c.DropThrough()
			move("dropping through the other", v(0, 100), v(60, 0))
			c.DropThrough()
			move("dropping on the ground", v(0, 100), v(60, 0))
		}
	})
}

func TestMoveAndSlideRidesPlatformsAtAnyFrameRate(t *testing.T) {
	forEachCharacter(t, func(t *testing.T, start solid.Character, origin engine.Vec, tolerance float32) {
		t.Helper()
		for _, travel := range []engine.Vec{{0, -300}, {0, 300}, {450, 0}, {-200, -300}} {
			for _, frameCount := range frameCounts {
				var w solid.World
				platform := w.Add(solid.Box{Center: origin.Add(v(0, 12)), Size: v(100, 8)})
				c := start
				if travel[0] != 0 {
					platform.SetOneWay(v(0, -1))
				}
				for frame := range frameCount {
					platform.MoveTo(origin.Add(v(0, 12).Add(travel.Mul(float32(frame+1) / float32(frameCount)))))
					RequireNoError(t, w.MoveAndSlide(&c, v(30, 15).Mul(1/float32(frameCount))))
				}
				label := fmt.Sprint("final position after ", travel, " in ", frameCount, " frames")
				assertVecNear(t, label, c.Position.Sub(origin), travel.Add(v(30, 0)), tolerance)
				floor, _ := c.Floor()
				assertVecNear(t, "the floor's motion", floor.Motion, travel.Mul(1/float32(frameCount)), tolerance)
			}
		}
	})
}

func TestMoveAndSlideRidesRotatingPlatform(t *testing.T) {
	for _, frameCount := range frameCounts {
		var w solid.World
		platform := w.Add(solid.Segment{From: v(-200, 0), To: v(200, 0)})
		c := solid.Character{Position: v(100, -8), Radius: 8}
		for frame := range frameCount {
			platform.TurnTo(-0.6 * float32(frame+1) / float32(frameCount))
			RequireNoError(t, w.MoveAndSlide(&c, v(0, 1)))
		}
		// The character does not rotate, so it moves as its contact point does: along the platform by 8 × 0.6.
		assertVecNear(t, fmt.Sprint("frame ", frameCount), engine.Rotate(c.Position, 0.6), v(104.8, -8), 0.5)
	}
}

func TestMoveAndSlideIsNeverCrushedThroughStaticSolid(t *testing.T) {
	forEachCharacter(t, func(t *testing.T, start solid.Character, origin engine.Vec, tolerance float32) {
		t.Helper()
		for _, frameCount := range frameCounts {
			var w solid.World
			w.Add(solid.Segment{From: origin.Add(v(-99, 8)), To: origin.Add(v(99, 8))})
			press := w.Add(solid.Box{Center: origin.Add(v(0, -40)), Size: v(80, 40)})
			c := start
			wasCrushed := false
			for frame := range 2 * frameCount {
				depth := 1 - float32(math.Abs(float64(frame+1)/float64(frameCount)-1))
				press.MoveTo(origin.Add(v(0, 26*depth-40)))
				RequireNoError(t, w.MoveAndSlide(&c, v(0, 1)))
				wasCrushed = wasCrushed || c.Crushed()
			}
			RequireNoError(t, w.MoveAndSlide(&c, v(0, 100)))
			assertVecNear(t, fmt.Sprint("final position after ", frameCount, " frames"), c.Position, origin, tolerance)
			if !wasCrushed || c.Crushed() {
				t.Errorf("Crushed: got %v under the press and %v afterward, expected true and false",
					wasCrushed, c.Crushed())
			}
		}
	})
}

func TestMoveAndSlideNeverEntersSolids(t *testing.T) {
	forEachCharacter(t, func(t *testing.T, c solid.Character, origin engine.Vec, tolerance float32) {
		t.Helper()
		var w solid.World
		random := rand.New(rand.NewPCG(7, 7))
		for _, s := range AddRandomSolids(&w, random, origin, 200, 40) {
			s.Teleport(s.Position())
			if s.Bounds().Overlaps(engine.BoundsOf(origin).Grown(9)) {
				s.Close()
			}
		}
		corners := []engine.Vec{{-250, -250}, {250, -230}, {240, 250}, {-230, 250}}
		for i, from := range corners {
			w.Add(solid.Segment{From: origin.Add(from), To: origin.Add(corners[(i+1)%4])})
		}
		var distanceMoved float32
		for i := range 4000 {
			from := c.Position
			step := RandomPoint(random, engine.Vec{}, []float32{0.05, 5, 150}[random.IntN(3)])
			c.TopDown = i/500%2 == 0
			RequireNoError(t, w.MoveAndSlide(&c, step))
			distanceMoved += c.Position.Sub(from).Len()
			_, overlaps := w.Nearest(c.Position, 8-tolerance, solid.Everything)
			for _, corner := range []engine.Vec{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}} {
				inset := corner.Mul(max(c.Size[0]/2-tolerance, 0))
				overlaps = overlaps || w.At(c.Position.Add(inset), solid.Everything) != nil
			}
			offset := c.Position.Sub(origin)
			if overlaps || c.Crushed() || max(offset[0], -offset[0], offset[1], -offset[1]) > 250 {
				t.Fatalf("step %d by %v from %v: got %v, expected a free position inside the walls",
					i, step, from.Sub(origin), offset)
			}
		}
		if distanceMoved < 50_000 {
			t.Errorf("total distance: got %v, expected at least 50000", distanceMoved)
		}
	})
}

func TestMoveAndSlideStaysEnclosedAmongMovingSolids(t *testing.T) {
	forEachCharacter(t, func(t *testing.T, c solid.Character, origin engine.Vec, tolerance float32) {
		t.Helper()
		var w solid.World
		random := rand.New(rand.NewPCG(8, 8))
		corners := []engine.Vec{{-70, -70}, {70, -70}, {70, 70}, {-70, 70}}
		for i, from := range corners {
			w.Add(solid.Segment{From: origin.Add(from), To: origin.Add(corners[(i+1)%4])})
		}
		movingSolids := AddRandomSolids(&w, random, origin, 90, 10)
		for i := range 1500 {
			for _, s := range movingSolids[:random.IntN(len(movingSolids))] {
				s.MoveTo(RandomPoint(random, origin.Add(s.Position().Sub(origin).Mul(0.97)), []float32{1, 20}[i%2]))
				s.TurnTo(s.Angle() + 0.1*random.Float32())
			}
			c.TopDown = i/100%2 == 0
			RequireNoError(t, w.MoveAndSlide(&c, RandomPoint(random, v(0, 3), 10)))
			offset := c.Position.Sub(origin)
			limit := 62 + tolerance
			if c.Crushed() {
				limit = 70
			}
			if !(max(offset[0], -offset[0], offset[1], -offset[1]) <= limit) {
				t.Fatalf("step %d: got %v, expected coordinates within ±%v", i, offset, limit)
			}
		}
	})
}

func TestMoveAndSlideAllocatesNothing(t *testing.T) {
	var w solid.World
	platform := w.Add(solid.Box{Center: v(0, 12), Size: v(100, 8)})
	ownSolid := w.Add(solid.Circle{Center: v(1, 1), Radius: 3})
	c := solid.Character{Size: v(16, 16), Filter: solid.Filter{Exclude: []*solid.Solid{ownSolid}}}
	center := v(30, 0)
	allocationCount := testing.AllocsPerRun(1, func() {
		for range 100 {
			platform.MoveTo(platform.Position().Add(v(0, -2)))
			RequireNoError(t, w.MoveAndSlide(&c, v(0, 1)))
			ownSolid.MoveTo(c.Position.Add(v(1, 1)))
			center = w.Slide(center, v(0, 1), 8, solid.Particles)
			w.Raycast(c.Position, center, solid.Filter{Exclude: []*solid.Solid{ownSolid}})
		}
	})
	AssertNear(t, "allocation count", allocationCount, 0, 0)
	assertVecNear(t, "final position", c.Position, v(0, -400), 1e-3)
}

func TestMoveAndSlideRejectsInvalidArguments(t *testing.T) {
	var w solid.World
	nan := float32(math.NaN())
	for expected, c := range map[string]*solid.Character{
		"the character is nil":    nil,
		"Radius is 0":             {},
		"Radius is 1, expected 0": {Radius: 1, Size: v(1, 1)},
		"Size is -1":              {Size: v(1, -1)},
		"Position is NaN":         {Radius: 1, Position: v(nan, 0)},
		"MaxSlope is 45":          {Radius: 1, MaxSlope: 45},
	} {
		AssertErrorContains(t, w.MoveAndSlide(c, v(1, 0)), "World.MoveAndSlide", expected)
	}
	AssertErrorContains(t, w.MoveAndSlide(&solid.Character{Radius: 1}, v(nan, 0)), "step is NaN")
}

func TestDropThroughLeavesRecedingPlatform(t *testing.T) {
	for _, frameCount := range frameCounts[1:] {
		for name, test := range map[string]struct{ slope, walkSpeed, platformSpeed float32 }{
			"descending": {platformSpeed: 60},
			"downhill":   {slope: 0.5, walkSpeed: 120},
		} {
			var w solid.World
			platform := w.Add(solid.Segment{From: v(-400, -400*test.slope), To: v(400, 400*test.slope)})
			platform.SetOneWay(v(0, -1))
			lower := w.Add(solid.Segment{From: v(-400, 300), To: v(400, 300)})
			lower.SetOneWay(v(0, -1))
			c := solid.Character{Position: v(0, -30), Size: v(12, 24)}
			seconds := 1.5 / float32(frameCount)
			RequireNoError(t, w.MoveAndSlide(&c, v(0, 50)))
			c.DropThrough()
			for frame := range frameCount {
				time := seconds * float32(frame+1)
				platform.MoveTo(v(0, test.platformSpeed*time))
				RequireNoError(t, w.MoveAndSlide(&c, v(test.walkSpeed, 900*time).Mul(seconds)))
			}
			if floor, _ := c.Floor(); floor.Solid != lower {
				t.Errorf("%s in %d frames: got %v, expected to be on the lower platform", name, frameCount, c.Position)
			}
		}
	}
}

func TestCrushedPersistsAfterCrushingSolidStops(t *testing.T) {
	for _, frameCount := range frameCounts[1:] {
		for _, gap := range []float32{20, 14, 4, 0} {
			var w solid.World
			w.Add(solid.Box{Center: v(0, 20), Size: v(400, 40)})
			press := w.Add(solid.Box{Center: v(0, -100), Size: v(80, 80)})
			c := solid.Character{Position: v(0, -12), Size: v(12, 24)}
			for frame := range frameCount {
				press.MoveTo(v(0, min(-40-gap, -100+900*float32(frame)/float32(frameCount))))
				RequireNoError(t, w.MoveAndSlide(&c, v(0, 1)))
			}
			label := fmt.Sprintf("the position in a gap of %v after %d frames", gap, frameCount)
			assertVecNear(t, label, c.Position, v(0, -12), 0.05)
			if !c.Crushed() {
				t.Errorf("%s: got Crushed false, expected true", label)
			}
		}
	}
}
