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

func TestSlideStopsAtAndSlidesAlongWalls(t *testing.T) {
	wall := solid.Segment{From: v(20, -500), To: v(20, 500)}
	floor := solid.Tiles{Corner: v(-80, 5), CellSize: v(8, 8), Columns: 2, Filled: []bool{true, true}}
	crossWall := solid.Segment{From: v(-50, 30), To: v(50, 30)}
	newBox := func(x, y float32) solid.Shape { return solid.Box{Center: v(x, y), Size: v(20, 20)} }
	for name, test := range map[string]struct {
		shapes    []solid.Shape
		step, end engine.Vec
	}{
		"unobstructed":         {[]solid.Shape{floor}, v(3000, -40), v(3000, -40)},
		"fast at a thin wall":  {[]solid.Shape{wall}, v(1e6, 0), v(15, 0)},
		"along a wall":         {[]solid.Shape{wall}, v(100, 60), v(15, 60)},
		"into a corner":        {[]solid.Shape{wall, crossWall}, v(90, 90), v(15, 25)},
		"over a seam":          {[]solid.Shape{newBox(0, 15), newBox(20, 15), newBox(40, 15)}, v(40, 10), v(40, 0)},
		"at a narrow gap":      {[]solid.Shape{newBox(30, 13), newBox(30, -13)}, v(90, 0), v(16, 0)},
		"initial overlap":      {[]solid.Shape{newBox(12, 0)}, v(0, 0), v(-3, 0)},
		"in a narrow corridor": {[]solid.Shape{newBox(0, 13), newBox(0, -13)}, v(40, 0), v(40, 0)},
		"NaN step":             {nil, v(float32(math.NaN()), 0), v(0, 0)},
	} {
		var w solid.World
		for _, shape := range test.shapes {
			RequireNoError(t, w.Add(shape).Err())
		}
		assertVecNear(t, name, w.Slide(v(0, 0), test.step, 5, solid.Particles), test.end, 0.1)
	}
}

func TestSlideStaysEnclosedAndOutsideSolids(t *testing.T) {
	var w solid.World
	corners := []engine.Vec{{-60, -40}, {300, 0}, {-60, 40}}
	for i, from := range corners {
		w.Add(solid.Segment{From: from, To: corners[(i+1)%3]})
	}
	w.Add(solid.Circle{Center: v(40, 12), Radius: 9})
	w.Add(solid.Box{Center: v(-30, 0), Size: v(12, 12), Angle: 1})
	random := rand.New(rand.NewPCG(1, 2))
	var center engine.Vec
	var maxX float32
	for range 3000 {
		step := engine.UnitVector(random.Float32() * 2 * math.Pi).Mul(random.Float32() * 150)
		center = w.Slide(center, step, 5, solid.Particles)
		_, overlaps := w.Nearest(center, 4.95, solid.Particles)
		isOutsideTriangle := center[0] < -60 || max(center[1], -center[1]) > (300-center[0])/9
		if overlaps || w.At(center, solid.Particles) != nil || isOutsideTriangle {
			t.Fatalf("got %v, expected a free position inside the triangle", center)
		}
		maxX = max(maxX, center[0])
	}
	AssertNear(t, "maximum x in the acute corner", maxX, 300-5*float32(math.Hypot(9, 1)), 0.5)
}

func TestSlideExcludesOwnSolid(t *testing.T) {
	var w solid.World
	w.Add(solid.Segment{From: v(150, -50), To: v(150, 50)})
	position := v(0, 0)
	ownSolid := w.Add(solid.Circle{Center: position, Radius: 10})
	for _, expected := range []engine.Vec{{120, 0}, {140, 0}} {
		for range 60 {
			position = w.Slide(position, v(2, 0), 10, solid.Particles)
			ownSolid.MoveTo(position)
		}
		assertVecNear(t, "the position", position, expected, 1e-3)
	}
}

func TestSlideOnMovingPlatformIsIndependentOfFrameRate(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 8, Height: 8})
	for name, test := range map[string]struct {
		start, travel, step, end engine.Vec
	}{
		"rising":          {v(0, 12), v(0, -300), v(0, 15), v(0, -300)},
		"rising sideways": {v(0, 12), v(20, -300), v(-10, 15), v(-10, -300)},
		"descending":      {v(0, 12), v(0, 300), v(0, 450), v(0, 300)},
		"from below":      {v(0, 112), v(0, -300), v(0, 15), v(0, -200)},
		"from the side":   {v(-100, 0), v(300, 0), v(0, 0), v(258, 0)},
	} {
		for _, frameCount := range frameCounts {
			for _, w := range []*solid.World{new(solid.World), solid.Of(e)} {
				platform := w.Add(solid.Box{Center: test.start, Size: v(100, 8)})
				center := v(0, 0)
				RunFrames(t, e, 1, 0)
				for frame := range frameCount {
					platform.MoveTo(test.start.Add(test.travel.Mul(float32(frame+1) / float32(frameCount))))
					center = w.Slide(center, test.step.Mul(1/float32(frameCount)), 8, solid.Particles)
					if w == solid.Of(e) && frameCount < 20 {
						RunFrames(t, e, 1, 0)
					}
				}
				assertVecNear(t, fmt.Sprint(name, " in ", frameCount, " frames"), center, test.end, 0.01)
				platform.Close()
			}
		}
	}
}

func TestSlideAppliesEachMoveOncePerCharacter(t *testing.T) {
	var w solid.World
	platform := w.Add(solid.Box{Center: v(0, 12), Size: v(100, 8)})
	riders := []engine.Vec{{-30, 0}, {30, 0}}
	walker := w.Slide(v(-200, -50), v(0, 0), 8, solid.Particles)
	platform.MoveTo(v(0, -88))
	for i, rider := range riders {
		riders[i] = w.Slide(w.Slide(rider, v(1, 0), 8, solid.Particles), v(0, 1), 8, solid.Particles)
		assertVecNear(t, "a rider", riders[i], rider.Add(v(1, -100)), 1e-3)
	}
	for range 100 {
		walker = w.Slide(walker, v(4, 0), 8, solid.Particles)
	}
	assertVecNear(t, "a walker through the swept area", walker, v(200, -50), 1e-3)
	assertVecNear(t, "a new character in that area", w.Slide(v(0, -40), v(1, 0), 8, solid.Particles), v(1, -40), 1e-3)
	platform.Teleport(v(0, -200))
	assertVecNear(t, "a rider after a teleport", w.Slide(riders[0], v(0, 0), 8, solid.Particles), riders[0], 0)
}

func TestSlideLeavesSolidThatContainsItsCenter(t *testing.T) {
	center := v(0, 48)
	for _, shape := range []solid.Shape{
		solid.Box{Center: center, Size: v(99, 100)}, solid.Circle{Center: center, Radius: 50},
	} {
		var w solid.World
		w.Add(shape)
		assertVecNear(t, fmt.Sprint(shape), w.Slide(v(0, 0), v(0, 1), 5, solid.Particles), v(0, -7), 1e-3)
	}
}

func TestSlideAccumulatesSmallStepsFarFromOrigin(t *testing.T) {
	var w solid.World
	center := v(1e6, 1e6)
	for range 240 {
		center = w.Slide(center, v(5.0/240, 0), 8, solid.Particles)
	}
	assertVecNear(t, "final position", center, v(1e6+5, 1e6), 0)
}
