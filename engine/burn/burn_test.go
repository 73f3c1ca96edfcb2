package burn_test

import (
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/burn"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/particles"
	. "github.com/brume-engine/brume/internal/enginetest"
)

var blue = color.NRGBA{0, 0, 255, 255}

func newBurningHouse(t *testing.T) (*engine.Engine, *burn.Fire, engine.Sprite) {
	t.Helper()
	e := NewEngine(t, engine.Options{})
	fire := burn.New(e)
	fire.Particles = 0
	return e, fire, NewSolidSprite(t, e, 64, 64, blue)
}

func TestProgressRunsFromUnchangedToDissolved(t *testing.T) {
	e, fire, house := newBurningHouse(t)
	render := func(progress float32) FrameCapture {
		fire.SetProgress(progress)
		return RenderFrame(t, e, 0, func(f *engine.Frame) { fire.Draw(f, house) })
	}
	unburned := RenderFrame(t, e, 0, house.Draw)
	AssertNear(t, "the difference at 0", MaxPixelDifference(render(0).NRGBA, unburned.NRGBA), 0, 0)
	AssertNear(t, "the difference at 0.002", MaxPixelDifference(render(0.002).NRGBA, unburned.NRGBA), 0, 1)
	AssertNear(t, "the pixel count at 1", len(render(1).FindLitPixels()), 0, 0)
	AssertNear(t, "the pixel count at 0.998", len(render(0.998).FindLitPixels()), 0, 4)

	aboveCount := 0
	for _, p := range render(0.45).FindLitPixels() {
		if p[1] > 32 || math.Abs(float64(p[0])) > 33 {
			t.Fatalf("got a flame at %v, expected none below or beside the sprite", p)
		}
		if p[1] < -32 {
			aboveCount++
		}
	}
	if aboveCount < 100 {
		t.Errorf("got %d flame pixels above the outline, expected at least 100", aboveCount)
	}
}

func TestStagesAreIndependent(t *testing.T) {
	e, fire, house := newBurningHouse(t)
	draw := func(f *engine.Frame) { fire.Draw(f, house) }
	fire.Stage = burn.Stage{Char: 1}
	charred := RenderFrame(t, e, 0, draw)
	AssertNear(t, "the charred pixel count", len(charred.FindLitPixels()), 64*64, 0)
	AssertNear(t, "the mean blue when charred", charred.SumColor()[2]/(64*64), 0, 0.05)
	AssertNear(t, "the change after 1 s", MaxPixelDifference(charred.NRGBA, RenderFrame(t, e, 1, draw).NRGBA), 0, 0)

	previousCount := 64*64 + 1
	for _, dissolve := range []float32{0.3, 0.5, 0.7} {
		fire.Dissolve = dissolve
		pixelCount := len(RenderFrame(t, e, 0, draw).FindLitPixels())
		if pixelCount >= previousCount || pixelCount == 0 {
			t.Errorf("Dissolve %v: got %d pixels, expected 1 to %d", dissolve, pixelCount, previousCount-1)
		}
		previousCount = pixelCount
	}
}

func TestFireSpansSpritesAndVariesBySeed(t *testing.T) {
	e, fire, house := newBurningHouse(t)
	fire.SetProgress(0.65)
	single := RenderFrame(t, e, 0, func(f *engine.Frame) { fire.Draw(f, house) })
	half := house
	half.Region = image.Rect(0, 0, 32, 64)
	rotated := *half.At(engine.V(16, 0))
	rotated.Angle = math.Pi
	split := RenderFrame(t, e, 0, func(f *engine.Frame) { fire.Draw(f, *half.At(engine.V(-16, 0)), rotated) })
	differingCount := 0
	for i, pixel := range single.Linear {
		if math.Abs(float64(pixel[0]-split.Linear[i][0])) > 0.1 {
			differingCount++
		}
	}
	AssertNear(t, "the count of differing pixels", differingCount, 0, 60) // flames that cross the seam

	other := burn.New(e)
	other.Stage = fire.Stage
	other.Look = fire.Look
	reseeded := RenderFrame(t, e, 0, func(f *engine.Frame) { other.Draw(f, house) })
	if difference := MaxPixelDifference(single.NRGBA, reseeded.NRGBA); difference < 100 {
		t.Errorf("two fires differ by %d levels, expected at least 100", difference)
	}
}

func TestSpawnRateFollowsBudget(t *testing.T) {
	e, fire, house := newBurningHouse(t)
	fires := []*burn.Fire{fire}
	countSpawnsPerSecond := func(multiplier float32) int {
		before := particles.Total(e).Born
		for range 30 {
			f := e.Begin(1.0 / 30)
			for _, fire := range fires {
				fire.Particles = multiplier
				fire.Flame = 1
				fire.Draw(f, house)
			}
			f.Hidden = true
			RequireNoError(t, f.End())
		}
		RequireNoError(t, e.Wait())
		return particles.Total(e).Born - before
	}
	AssertNear(t, "the spawn rate of one fire", countSpawnsPerSecond(1), 40, 2)
	AssertNear(t, "the spawn rate with Particles 30", countSpawnsPerSecond(30), 1200, 60)
	for range 500 {
		fires = append(fires, burn.New(e))
	}
	countSpawnsPerSecond(1) // the budget applies from the second frame
	AssertNear(t, "the spawn rate of 501 fires", countSpawnsPerSecond(1), 400, 60)
}

func TestFireEmitsFlickeringLight(t *testing.T) {
	e, fire, house := newBurningHouse(t)
	fire.Flame = 1
	sampleFloor := func() float32 {
		return RenderFrame(t, e, 0.1, func(f *engine.Frame) {
			light.Ambient{}.Draw(f)
			engine.Rect{Size: engine.V(128, 128), Color: engine.White}.Draw(f)
			fire.Draw(f, house)
		}).LinearAt(64, 110)[0]
	}
	if first, second := sampleFloor(), sampleFloor(); first < 0.1 || second < 0.1 || first == second {
		t.Errorf("got light %v and then %v, expected two different values of at least 0.1", first, second)
	}
}

func TestDrawRejectsInvalidArguments(t *testing.T) {
	e, fire, house := newBurningHouse(t)
	for expected, call := range map[string]func(*engine.Frame){
		"Flame is NaN": func(f *engine.Frame) {
			fire.Flame = float32(math.NaN())
			fire.Draw(f, house)
		},
		"Image is nil": func(f *engine.Frame) {
			fire.Flame = 1
			fire.Draw(f, engine.Sprite{})
		},
		"not created by burn.New": func(f *engine.Frame) { (&burn.Fire{Look: burn.Timber()}).Draw(f, house) },
	} {
		f := e.Begin(FrameSeconds)
		call(f)
		AssertErrorContains(t, f.End(), expected)
	}
}
