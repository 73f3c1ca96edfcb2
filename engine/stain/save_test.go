package stain_test

import (
	"os"
	"slices"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/decal"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/engine/stain"
	. "github.com/brume-engine/brume/internal/enginetest"
)

type level struct{ floor, leftCrate, rightCrate, door, ball, lens *solid.Solid }

// buildLevel adds the same solids in either order, so that their IDs differ.
func buildLevel(e *engine.Engine, isReversed bool) *level {
	l := &level{}
	world := solid.Of(e)
	steps := []func(){
		func() { l.floor = addTileRow(e, v(-48, 30)) },
		func() { l.leftCrate = world.Add(solid.Box{Center: v(-40, 0), Size: v(16, 16)}) },
		func() { l.rightCrate = world.Add(solid.Box{Center: v(40, 0), Size: v(16, 16)}) },
		func() { l.door = world.Add(solid.Box{Center: v(0, -40), Size: v(30, 6)}) },
		func() { l.ball = world.Add(solid.Circle{Center: v(-40, -40), Radius: 6}) },
		func() {
			l.lens = world.Add(solid.Lens{Center: v(40, -40), Height: 16, Thickness: 6, Radii: [2]float32{30, 0}})
		},
	}
	if isReversed {
		slices.Reverse(steps)
	}
	for _, step := range steps {
		step()
	}
	l.ball.Tag = "ball"
	stain.Of(e).SolidName = func(s *solid.Solid) string {
		name, _ := s.Tag.(string)
		return name
	}
	return l
}

func buildStainedLevel(t testing.TB, e *engine.Engine) *level {
	t.Helper()
	l := buildLevel(e, false)
	stains := stain.Of(e)
	RunFrames(t, e, 1, 0)
	l.door.TurnTo(0.5)
	stains.Add(newMark(v(0, 0), 20))
	stains.AddTo(l.floor, newMark(v(-20, 31), 14))
	for _, owner := range []*solid.Solid{l.rightCrate, l.door, l.ball, l.lens} {
		stains.AddTo(owner, newMark(owner.Position().Add(v(3, 0)), 10))
	}
	return l
}

func TestUnmarshalRestoresMarksInAnotherEngine(t *testing.T) {
	device := OpenDevice(t, nil)
	first, second := NewEngine(t, engine.Options{Device: device}), NewEngine(t, engine.Options{Device: device})
	original := buildStainedLevel(t, first)
	spawnDrop(t, first, v(20, 28), 600)
	RequireNoError(t, first.Begin(FrameSeconds).End()) // the hit has yet to be read back
	saved := Must(stain.Of(first).MarshalBinary())(t)

	rebuilt := buildLevel(second, true)
	spawnDrop(t, second, v(-40, -10), 600)
	RequireNoError(t, second.Begin(FrameSeconds).End()) // this hit precedes the restore, and must not appear
	RequireNoError(t, stain.Of(second).UnmarshalBinary(saved))
	rebuilt.door.TurnTo(0.5)
	if !slices.Equal(Must(stain.Of(second).MarshalBinary())(t), saved) {
		t.Error("the restored stains marshal to different bytes")
	}
	for step, change := range []func(*engine.Engine, *level){
		func(*engine.Engine, *level) {},
		func(_ *engine.Engine, l *level) { l.rightCrate.MoveTo(v(30, 9)) },
		func(_ *engine.Engine, l *level) { l.floor.SetTile(1, 0, false) },
		func(e *engine.Engine, l *level) { stain.Of(e).AddTo(l.door, newMark(v(6, -38), 8)) },
	} {
		change(first, original)
		change(second, rebuilt)
		expected, actual := captureStains(t, first, v(0, 0)), captureStains(t, second, v(0, 0))
		if !slices.Equal(actual.Pix, expected.Pix) || actual.LinearAt(84, 95)[0] < 0.3 {
			t.Errorf("step %d: got a pixel difference of %d and the hit color %v, expected 0 and red",
				step, MaxPixelDifference(actual.NRGBA, expected.NRGBA), actual.LinearAt(84, 95))
		}
	}
}

func TestMarshalIncludesEvictedPages(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	var saves [][]byte
	for _, maxResidentPages := range []int{1000, 3} {
		stain.Of(e).Clear()
		decal.Of(e).SetMaxResidentPages(maxResidentPages)
		stain.Of(e).Add(newMark(v(0, 0), 100))
		saves = append(saves, Must(stain.Of(e).MarshalBinary())(t))
	}
	if !slices.Equal(saves[0], saves[1]) {
		t.Error("the marshaled bytes depend on the cache capacity")
	}
}

func TestMarshalInDrawCallbackFailsAndKeepsMarks(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	stain.Of(e).Add(newMark(v(0, 0), 20))
	f := e.Begin(0)
	var err error
	engine.Queue(f, 0, 0, func(*engine.Canvas, *int) { _, err = stain.Of(e).MarshalBinary() })
	RequireNoError(t, f.End())
	AssertErrorContains(t, err, "Stains.MarshalBinary", "Engine.Submit")

	RequireNoError(t, stain.Of(e).UnmarshalBinary(Must(stain.Of(e).MarshalBinary())(t)))
	AssertNear(t, "the mark", captureStains(t, e, v(0, 0)).LinearAt(64, 64)[0], 0.8, 0.25)
}

func TestUnmarshalLoadsVersion1Fixture(t *testing.T) {
	device := OpenDevice(t, nil)
	first, second := NewEngine(t, engine.Options{Device: device}), NewEngine(t, engine.Options{Device: device})
	buildStainedLevel(t, first)
	buildLevel(second, true).door.TurnTo(0.5)
	RequireNoError(t, stain.Of(second).UnmarshalBinary(Must(os.ReadFile("testdata/stains-v1.bin"))(t)))
	expected, actual := captureStains(t, first, v(0, 0)), captureStains(t, second, v(0, 0))
	AssertNear(t, "the pixel difference", MaxPixelDifference(actual.NRGBA, expected.NRGBA), 0, 3)
}

func TestUnmarshalRejectsDifferentLevel(t *testing.T) {
	device := OpenDevice(t, nil)
	saved := Must(os.ReadFile("testdata/stains-v1.bin"))(t)
	for message, change := range map[string]func(*solid.World, *level){
		"saved at position [40 0]":    func(_ *solid.World, l *level) { l.rightCrate.Close() },
		"saved at position [40 -40]":  func(_ *solid.World, l *level) { l.lens.Teleport(v(41, -40)) },
		"2 have its shape":            func(w *solid.World, _ *level) { w.Add(solid.Box{Size: v(30, 6)}) },
		"differ from the saved tiles": func(_ *solid.World, l *level) { l.floor.SetTile(1, 0, false) },
		`returns "ball" for 0 solids`: func(_ *solid.World, l *level) { l.ball.Tag = nil },
		`returns "ball" for 2 solids`: func(_ *solid.World, l *level) { l.leftCrate.Tag = "ball" },
		`solid named "ball" differs`:  func(_ *solid.World, l *level) { l.ball.Tag, l.leftCrate.Tag = nil, "ball" },
	} {
		e := NewEngine(t, engine.Options{Device: device})
		change(solid.Of(e), buildLevel(e, false))
		stain.Of(e).Add(newMark(v(0, 50), 10))
		expected := captureStains(t, e, v(0, 0))
		AssertErrorContains(t, stain.Of(e).UnmarshalBinary(saved), "Stains.UnmarshalBinary", message)
		actual := captureStains(t, e, v(0, 0))
		AssertNear(t, "the pixel difference after an error", MaxPixelDifference(actual.NRGBA, expected.NRGBA), 0, 0)
	}
}

func FuzzUnmarshalBinary(f *testing.F) {
	e := NewEngine(f, engine.Options{Width: 16, Height: 16})
	buildLevel(e, false)
	f.Add(Inflate(f, Must(os.ReadFile("testdata/stains-v1.bin"))(f)))
	f.Fuzz(func(t *testing.T, contents []byte) {
		if stain.Of(e).UnmarshalBinary(Deflate(t, contents)) == nil {
			captureStains(t, e, v(0, 0))
		}
	})
}
