package stain_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/decal"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/engine/stain"
	. "github.com/brume-engine/brume/internal/enginetest"
)

var (
	v   = engine.V
	red = engine.RGB(0xff0000)
)

func newMark(position engine.Vec, size float32) stain.Mark {
	return stain.Mark{Position: position, Size: v(size, size), Color: red, Seed: 7}
}

func captureStains(t *testing.T, e *engine.Engine, center engine.Vec) FrameCapture {
	t.Helper()
	return RenderFrame(t, e, 0, func(f *engine.Frame) {
		f.Camera.Center = center
		stain.Of(e).Draw(f)
	})
}

func newDropEmitter() particles.Emitter {
	drop := particles.Plain()
	drop.Collision = particles.Die
	drop.Life = particles.Exactly(9)
	drop.Stain = red
	drop.StainSize = particles.Exactly(10)
	return drop
}

// spawnDrop adds a staining particle that moves down at speed.
func spawnDrop(t *testing.T, e *engine.Engine, position engine.Vec, speed float32) {
	t.Helper()
	system := particles.New(e, particles.Effect{Emitters: []particles.Emitter{newDropEmitter()}})
	system.Insert(particles.Particle{Position: position, Velocity: v(0, speed)})
	RequireNoError(t, e.Begin(0).End())
}

// stepFrames does not wait for the GPU, so that hits arrive with their full latency.
func stepFrames(t *testing.T, e *engine.Engine, count int, step float64, update func(frame int)) {
	t.Helper()
	for frame := range count {
		f := e.Begin(step)
		update(frame)
		RequireNoError(t, f.End())
	}
}

func addTileRow(e *engine.Engine, corner engine.Vec) *solid.Solid {
	return solid.Of(e).Add(solid.Tiles{
		Corner: corner, CellSize: v(16, 16), Columns: 6, Filled: slices.Repeat([]bool{true}, 6),
	})
}

func TestMarkMovesAndRotatesWithSolid(t *testing.T) {
	for _, origin := range []engine.Vec{{}, {1e6, -1e6}} {
		e := NewEngine(t, engine.Options{Linear: true})
		box := solid.Of(e).Add(solid.Box{Center: origin, Size: v(80, 20), Angle: math.Pi})
		stain.Of(e).AddTo(box, stain.Mark{Position: origin.Add(v(20, 0)), Size: v(30, 6), Color: red})
		before := captureStains(t, e, origin)
		box.MoveTo(origin.Add(v(5000, 0)))
		box.TurnTo(1.5 * math.Pi)
		AssertNear(t, "the total color at the old pose", captureStains(t, e, origin).SumColor()[0], 0, 0)
		after := captureStains(t, e, origin.Add(v(5000, 0)))
		AssertNear(t, "the error of the first centroid", before.Centroid().Sub(v(20, 0)).Len(), 0, 2)
		expectedCentroid := engine.Rotate(before.Centroid(), math.Pi/2)
		AssertNear(t, "the error of the rotated centroid", after.Centroid().Sub(expectedCentroid).Len(), 0, 0.05)
		AssertNear(t, "the ratio of the total colors", after.SumColor()[0]/before.SumColor()[0], 1, 0.01)

		stain.Of(e).Add(newMark(origin, 20))
		box.Close()
		AssertNear(t, "the total color after Close", captureStains(t, e, origin.Add(v(5000, 0))).SumColor()[0], 0, 0)
		AssertNear(t, "the world's mark", captureStains(t, e, origin).LinearAt(64, 64)[0], 0.8, 0.25)
	}
}

func TestMarkHasNoSeamsUnderRotatedCamera(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true, Width: 160, Height: 48})
	box := solid.Of(e).Add(solid.Box{Size: v(600, 600), Angle: 0.4})
	stain.Of(e).AddTo(box, newMark(v(0, 0), 500))
	capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
		f.Camera.Center, f.Camera.Angle = v(3.3, 7.1), 1.9
		stain.Of(e).Draw(f)
	})
	AssertNear(t, "the count of covered pixels", len(capture.FindLitPixels()), 160*48, 0)
}

func TestHitUsesPoseOfItsFrame(t *testing.T) {
	device := OpenDevice(t, nil)
	for _, origin := range []engine.Vec{{}, {1e6, 1e6}} {
		for _, fps := range []float64{10, 60, 240, 1 / 1.5} {
			e := NewEngine(t, engine.Options{Device: device, Linear: true})
			platform := solid.Of(e).Add(solid.Box{Center: origin.Add(v(0, 10)), Size: v(400, 20)})
			RunFrames(t, e, 1, 0)
			spawnDrop(t, e, origin.Add(v(0, -30)), 200) // hits after 0.15 s, when the platform has moved by 30
			stepFrames(t, e, int(0.2*fps)+4, 1/fps, func(frame int) {
				platform.MoveTo(origin.Add(v(200*float32(frame+1)/float32(fps), 10)))
			})
			centroid := captureStains(t, e, platform.Position()).Centroid()
			AssertNear(t, fmt.Sprintf("the error of %v at %v fps, at %v", centroid, fps, origin),
				centroid.Sub(v(-30, -8.5)).Len(), 0, 1.5)
		}
	}
}

func TestHitSurvivesEditsDuringLatency(t *testing.T) {
	device := OpenDevice(t, nil)
	for name, c := range map[string]struct {
		edit     func(e *engine.Engine, floor *solid.Solid)
		expected []engine.Vec // the centroid of the mark, if there is one
	}{
		"no edit": {func(*engine.Engine, *solid.Solid) {}, []engine.Vec{{8, 1.5}}},
		"teleport": {func(_ *engine.Engine, floor *solid.Solid) {
			floor.Teleport(v(900, 0))
			floor.Teleport(v(-68, 30))
		}, []engine.Vec{{-12, 31.5}}},
		"another tile": {
			func(_ *engine.Engine, floor *solid.Solid) { floor.SetTile(0, 0, false) }, []engine.Vec{{8, 1.5}},
		},
		"its tile": {func(_ *engine.Engine, floor *solid.Solid) { floor.SetTile(3, 0, false) }, nil},
		"close":    {func(_ *engine.Engine, floor *solid.Solid) { floor.Close() }, nil},
		"clear":    {func(e *engine.Engine, _ *solid.Solid) { stain.Of(e).Clear() }, nil},
	} {
		for editFrame := 1; editFrame <= 3; editFrame++ {
			e := NewEngine(t, engine.Options{Device: device, Linear: true})
			floor := addTileRow(e, v(-48, 0))
			spawnDrop(t, e, v(8, -2), 600)
			stepFrames(t, e, 5, FrameSeconds, func(frame int) {
				if frame == editFrame {
					c.edit(e, floor)
				}
			})
			capture := captureStains(t, e, v(0, 0))
			pixelCount := len(capture.FindLitPixels())
			expectsMark := c.expected != nil
			if (pixelCount > 0) != expectsMark || expectsMark && capture.Centroid().Sub(c.expected[0]).Len() > 1.5 {
				t.Errorf("%s in frame %d: got %d pixels around %v, expected marks at %v",
					name, editFrame, pixelCount, capture.Centroid(), c.expected)
			}
		}
	}
}

func TestBloodStainsSolidThatHasMoved(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	floor := solid.Of(e).Add(solid.Box{Center: v(0, 30), Size: v(4000, 20)})
	RunFrames(t, e, 1, FrameSeconds)
	floor.Teleport(v(0, 31))
	particles.Play(e, particles.Blood(), v(0, 0))
	stepFrames(t, e, 40, FrameSeconds, func(int) {})
	if count := len(captureStains(t, e, v(0, 0)).FindLitPixels()); count < 100 {
		t.Errorf("got %d stained pixels, expected at least 100", count)
	}
	floor.Close()
	AssertNear(t, "the count of stained pixels after Close", len(captureStains(t, e, v(0, 0)).FindLitPixels()), 0, 0)
}

func TestSetTileErasesOnlyThatTile(t *testing.T) {
	for _, origin := range []engine.Vec{{}, {-1e6, 1e6}} {
		e := NewEngine(t, engine.Options{Linear: true})
		floor := addTileRow(e, origin.Add(v(-48, 0)))
		for x := float32(-48); x <= 48; x += 3 {
			stain.Of(e).AddTo(floor, newMark(origin.Add(v(x, 1)), 14))
		}
		before := captureStains(t, e, origin)
		crate := solid.Of(e).Add(solid.Box{Center: origin.Add(v(-24, -8)), Size: v(16, 16)}) // exactly an empty cell
		floor.SetTile(3, 0, false)
		solid.Of(e).Add(solid.Circle{Radius: 1})
		floor.SetTile(3, 0, true) // the new tile has no marks
		after := captureStains(t, e, origin)
		for i, actual := range after.Linear {
			x := i%128 - 64
			expected := before.Linear[i]
			if x >= 0 && x < 16 {
				expected = [4]float32{3: 1}
			}
			if x != -1 && x != 16 && actual != expected {
				t.Fatalf("pixel (%d, %d): got %v, expected %v", x, i/128-64, actual, expected)
			}
		}

		crate.Close()
		floor.TurnTo(0.2)
		for column := range 6 {
			floor.SetTile(column, 0, false)
		}
		AssertNear(t, "the total color without tiles", captureStains(t, e, origin).SumColor()[0], 0, 0)
	}
}

func TestDrawExaminesOnlyNearbySolids(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	stains := stain.Of(e)
	var boxes []*solid.Solid
	for i := range 3000 {
		center := v(float32(i%60*200), float32(i/60*200))
		boxes = append(boxes, solid.Of(e).Add(solid.Box{Center: center, Size: v(10, 10)}))
		stains.AddTo(boxes[i], newMark(center, 8))
	}
	capture := captureStains(t, e, v(4000, 4000))
	examinedCount, residentCount := decal.Of(e).Stats()
	if examinedCount > 10 || residentCount != 3000 || capture.LinearAt(64, 64)[0] < 0.5 {
		t.Errorf("got %d examined surfaces, %d pages and the center %v, expected at most 10, 3000 and red",
			examinedCount, residentCount, capture.LinearAt(64, 64))
	}
	for _, box := range boxes[1:] {
		box.Close()
	}
	RunFrames(t, e, 1, 0)
	_, residentCount = decal.Of(e).Stats()
	AssertNear(t, "the page count after closing", residentCount, 1, 0)
}

func TestEvictionPreservesPages(t *testing.T) {
	device := OpenDevice(t, nil)
	render := func(maxResidentPages int) (captures []FrameCapture) {
		e := NewEngine(t, engine.Options{Device: device, Linear: true})
		decal.Of(e).SetMaxResidentPages(maxResidentPages)
		for round := range 2 {
			for i := range 30 {
				stain.Of(e).Add(stain.Mark{
					Position: v(500*float32(i), 9*float32(round)), Size: v(40, 30), Color: red.WithAlpha(0.5),
				})
			}
			RunFrames(t, e, 10, 0)
		}
		for _, i := range []float32{0, 29, 13, 0} {
			captures = append(captures, captureStains(t, e, v(500*i, 0)))
		}
		return captures
	}
	expected := render(1000)
	for i, actual := range render(32) {
		if !slices.Equal(actual.Linear, expected[i].Linear) || actual.SumColor()[0] < 100 {
			t.Errorf("view %d: got a total color of %v, expected %v",
				i, actual.SumColor()[0], expected[i].SumColor()[0])
		}
	}
}

func TestDrawReportsViewOverCapacity(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	decal.Of(e).SetMaxResidentPages(4)
	stain.Of(e).Add(newMark(v(0, 0), 90))
	f := e.Begin(0)
	stain.Of(e).Draw(f)
	AssertErrorContains(t, f.End(), "Stains.Draw", "limit of 4 pages")
}

func TestParticleStainOverflowFailsFrame(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	drop := newDropEmitter()
	drop.Burst = particles.MaxEvents + 5
	drop.Life = particles.Exactly(0.025)
	drop.Collision = particles.Plain().Collision
	drop.StainSize = particles.Exactly(0)
	particles.New(e, particles.Effect{Emitters: []particles.Emitter{drop}})
	var errs []error
	for range 6 {
		if err := e.Begin(FrameSeconds).End(); err != nil {
			errs = append(errs, err)
		}
	}
	if len(errs) != 1 {
		t.Fatalf("got the errors %v, expected one", errs)
	}
	AssertErrorContains(t, errs[0], "5 stains were dropped")
}

func TestAddToRejectsInvalidOwner(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	closed := solid.Of(e).Add(solid.Circle{Radius: 1})
	closed.Close()
	for message, owner := range map[string]*solid.Solid{
		"owner is nil": nil, "owner is closed": closed,
		"not a solid of this engine": new(solid.World).Add(solid.Circle{Radius: 1}),
	} {
		stain.Of(e).AddTo(owner, newMark(v(0, 0), 4))
		AssertErrorContains(t, e.Begin(0).End(), "Stains.AddTo", message)
	}
}

func TestSteadyFrameDoesNotAllocate(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 32, Height: 32})
	floor := addTileRow(e, v(-48, 0))
	stains := stain.Of(e)
	drop := newDropEmitter()
	drop.Rate = 120
	drop.Position = v(0, -2)
	drop.Gravity = v(0, 900)
	drop.Life = particles.Exactly(0.2)
	particles.New(e, particles.Effect{Emitters: []particles.Emitter{drop}})
	frame := 0
	step := func() {
		frame++
		f := e.Begin(FrameSeconds)
		floor.MoveTo(v(-48+float32(frame%2), 0))
		floor.SetTile(2, 0, frame%2 == 0)
		stains.Draw(f)
		RequireNoError(t, f.End())
	}
	for range 60 {
		step()
	}
	AssertNear(t, "the allocations of a frame", testing.AllocsPerRun(20, step), 0, 0)
}
