package fog_test

import (
	"image"
	"image/color"
	"os"
	"slices"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/fog"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/solid"
	. "github.com/brume-engine/brume/internal/enginetest"
)

var groundColor = color.NRGBA{0x47, 0x9c, 0x31, 0xff}

// renderWar draws war over groundColor, with the camera at center.
func renderWar(t *testing.T, e *engine.Engine, war *fog.War, center engine.Vec) FrameCapture {
	t.Helper()
	return RenderFrame(t, e, FrameSeconds, func(f *engine.Frame) {
		f.Camera.Center = center
		f.Background = engine.RGB(0x479c31)
		war.Draw(f)
	})
}

func TestWarStatesPersistOutOfView(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	war := fog.NewWar(e, 4)
	war.Reveal(v(-35, 0), 20)
	renderWar(t, e, war, v(0, 0))
	for i := range 40 { // far away, and enough pages to grow the mask's buffer
		war.Reveal(v(5000+300*float32(i), 0), 20)
		renderWar(t, e, war, v(5000, 0))
	}
	war.RevealSegment(v(35, -40), v(35, 40), 15)
	capture := renderWar(t, e, war, v(0, 0))
	assertStates(t, war, map[engine.Vec]fog.State{
		{-35, 0}: fog.Remembered, {-35, 18}: fog.Remembered, {5300, 0}: fog.Remembered,
		{35, 50}: fog.InSight, {48, 0}: fog.InSight,
		{-35, 22}: fog.Unseen, {0, 0}: fog.Unseen, {52, 0}: fog.Unseen, {1e9, 0}: fog.Unseen,
	})
	if visible := capture.NRGBAAt(99, 64); visible != groundColor {
		t.Errorf("a visible pixel: got %v, expected %v", visible, groundColor)
	}
	if explored := capture.NRGBAAt(29, 64); explored.G == 0 || explored.G > groundColor.G/2 {
		t.Errorf("an explored pixel: got %v, expected green from 1 to %d", explored, groundColor.G/2)
	}
	if unexplored := capture.NRGBAAt(64, 10); unexplored != (color.NRGBA{A: 0xff}) {
		t.Errorf("an unexplored pixel: got %v, expected black", unexplored)
	}
	isIntermediate := func(pixel [4]float32) bool { return pixel[1] > 0.1 && pixel[1] < 0.25 }
	if !slices.ContainsFunc(capture.Linear[64*128+99:][:28], isIntermediate) {
		t.Error("got a hard edge, expected intermediate pixels")
	}
}

func TestRevealMergesAdjacentDiscs(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	war := fog.NewWar(e, 2)
	war.Reveal(v(-23, 0), 20)
	war.Reveal(v(23, 0), 20)
	RunFrames(t, e, 1, FrameSeconds)
	assertStates(t, war, map[engine.Vec]fog.State{{0, 0}: fog.InSight, {0, 20}: fog.Unseen, {46, 0}: fog.Unseen})
}

func TestWarLineOfSightHidesOnlyInSightItems(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	solid.Of(e).Add(solid.Box{Center: v(20, 0), Size: v(20, 40)})
	war := fog.NewWar(e, 2)
	war.Remembered = engine.Color{}
	for _, stateBehindWall := range []fog.State{fog.InSight, fog.Remembered} {
		war.LineOfSight = stateBehindWall != fog.InSight
		war.Reveal(v(0, 0), 80)
		capture := RenderFrame(t, e, FrameSeconds, func(f *engine.Frame) {
			engine.Rect{Size: v(120, 8), Color: engine.White, OnlyInSight: true}.Draw(f)
			war.Draw(f)
		})
		assertStates(t, war, map[engine.Vec]fog.State{
			{45, 0}: stateBehindWall, {11, 0}: fog.InSight, {-45, 0}: fog.InSight,
		})
		AssertNear(t, "the rectangle in front of the wall", getRed(capture, -45, 0), 1, 0)
		if isShown := getRed(capture, 45, 0) == 1; isShown == war.LineOfSight {
			t.Errorf("with LineOfSight %v: got %v behind the wall", war.LineOfSight, getRed(capture, 45, 0))
		}
	}
}

// newExploredWar returns a fog of war with one explored segment, and its serialized form.
func newExploredWar(t testing.TB, e *engine.Engine) (war *fog.War, saved []byte) {
	t.Helper()
	war = fog.NewWar(e, 3)
	war.RevealSegment(v(-40, -20), v(900, 300), 25)
	RequireNoError(t, e.Begin(FrameSeconds).End())
	return war, Must(war.MarshalBinary())(t)
}

func TestWarMarshalRoundTrip(t *testing.T) {
	device := OpenDevice(t, nil)
	first, second := NewEngine(t, engine.Options{Device: device}), NewEngine(t, engine.Options{Device: device})
	war, saved := newExploredWar(t, first)
	expected := renderWar(t, first, war, v(0, 0))

	restored := fog.NewWar(second, 8)
	restored.Reveal(v(0, 50), 30) // its readback is still pending at UnmarshalBinary
	RequireNoError(t, second.Begin(FrameSeconds).End())
	RequireNoError(t, restored.UnmarshalBinary(saved))
	corrupted := slices.Clone(saved)
	corrupted[len(corrupted)-1] ^= 0xff
	for _, invalid := range [][]byte{nil, saved[:len(saved)/2], corrupted} {
		AssertErrorContains(t, restored.UnmarshalBinary(invalid), "saved fog of war")
	}
	assertStates(t, restored, map[engine.Vec]fog.State{{900, 300}: fog.Remembered, {0, 50}: fog.Unseen})
	if !slices.Equal(renderWar(t, second, restored, v(0, 0)).Pix, expected.Pix) {
		t.Error("the restored image differs from the original")
	}
	if !slices.Equal(Must(restored.MarshalBinary())(t), saved) {
		t.Error("the restored fog of war marshals to different bytes")
	}
}

// The release that introduced BrumeFW1 wrote the fixture, from the state that newExploredWar creates.
func TestWarLoadsVersion1Fixture(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	original, _ := newExploredWar(t, e)
	restored := fog.NewWar(e, 8)
	RequireNoError(t, restored.UnmarshalBinary(Must(os.ReadFile("testdata/war-v1.bin"))(t)))
	assertStates(t, restored, map[engine.Vec]fog.State{{900, 300}: fog.Remembered, {0, 50}: fog.Unseen})
	if !slices.Equal(renderWar(t, e, restored, v(0, 0)).Pix, renderWar(t, e, original, v(0, 0)).Pix) {
		t.Error("the restored image differs from the original")
	}
}

func FuzzUnmarshalBinary(f *testing.F) {
	war, saved := newExploredWar(f, NewEngine(f, engine.Options{}))
	f.Add(saved)
	f.Fuzz(func(t *testing.T, data []byte) {
		before := Must(war.MarshalBinary())(t)
		if err := war.UnmarshalBinary(data); err != nil && !slices.Equal(Must(war.MarshalBinary())(t), before) {
			t.Errorf("the state changed despite the error %v", err)
		}
	})
}

func TestSteadyFrameWithLightAndFogDoesNotAllocate(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	door := solid.Of(e).Add(solid.Box{Center: v(30, 0), Size: v(4, 30)})
	lantern := fog.NewLantern(e, v(0, 0), 50)
	war := fog.NewWar(e, 4)
	war.LineOfSight = true
	sprite := Must(e.NewImage(image.NewGray(image.Rect(0, 0, 8, 8))))(t).Sprite()
	points := []engine.Vec{{0, 0}, {9, 0}, {0, 9}}
	runFrame := func() {
		f := e.Begin(FrameSeconds)
		position := engine.UnitVector(float32(6 * f.Time())).Mul(10)
		door.TurnTo(position[0])
		lantern.MoveTo(position)
		war.Reveal(position, 40)
		f.Layer.SortByY = true
		sprite.At(position).Draw(f)
		engine.Polygon{Points: points, Color: engine.White}.Draw(f)
		engine.Text{Text: "steady", Size: 12, Color: engine.White}.Draw(f.Overlay())
		light.Torch(position).Draw(f)
		fog.Mist().Draw(f)
		war.Draw(f)
		war.State(position)
		fog.LanternsOf(e).Hidden(position)
		RequireNoError(t, f.End())
	}
	for range 150 {
		runFrame()
	}
	AssertNear(t, "the allocations of a frame", testing.AllocsPerRun(50, runFrame), 0, 0)
}
