package grade_test

import (
	"fmt"
	"image"
	"math"
	"strings"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/bloom"
	"github.com/brume-engine/brume/engine/grade"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/terrain"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// createGain returns the LUT that multiplies sRGB values.
func createGain(t *testing.T, gain float32) *grade.LUT {
	t.Helper()
	multiply := func(c grade.RGB) grade.RGB { return grade.RGB{gain * c[0], gain * c[1], gain * c[2]} }
	return Must(grade.Make(17, multiply))(t)
}

func TestGradeKeepsRangeForBloomAbove(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 128, Height: 64})
	measureGlow := func(strength float32) int {
		day := grade.Temperate()
		day.Strength = strength
		return int(RenderFrame(t, e, 0, func(f *engine.Frame) {
			engine.Circle{Radius: 8, Color: engine.FromLinear(6, 3, 1)}.Draw(f)
			day.Draw(f)
			bloom.Soft().Draw(f)
		}).NRGBAAt(78, 32).R)
	}
	AssertNear(t, "the glow without a grade", measureGlow(0), 53, 1)
	AssertNear(t, "the glow at a Strength of 0.001", measureGlow(0.001), 53, 1)
	AssertNear(t, "the glow at noon", measureGlow(1), 53, 2)
}

func TestGradeIdentityKeepsLightAboveOne(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 8, Height: 8, Linear: true})
	identity := Must(grade.FromImage(grade.Neutral(nil), grade.Unknown))(t)
	for _, c := range []engine.Color{
		engine.FromLinear(6, 3, 0.01), engine.FromLinear(900, 0, 2).WithAlpha(0.5), {R: 0.001, G: 0.5003, A: 1},
	} {
		actual := RenderFrame(t, e, 0, func(f *engine.Frame) {
			f.Background = c
			identity.Draw(f)
		}).Linear[0]
		if actual != c.Linear() {
			t.Errorf("%v became %v", c.Linear(), actual)
		}
	}
}

func TestGradeResolvesFractionsOfLevel(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 8, Height: 8, Linear: true})
	gain := createGain(t, 8)
	for _, level := range []float32{9.6, 10, 10.4} {
		actual := RenderFrame(t, e, 0, func(f *engine.Frame) {
			f.Background = engine.Color{R: level / 255, A: 1}
			gain.Draw(f)
		}).Linear[0]
		AssertNear(t, fmt.Sprint("8 times level ", level), 255*engine.FromLinear(actual[0], 0, 0).R, 8*level, 0.2)
	}
}

func TestGradeDithersToFractionalLevel(t *testing.T) {
	capture := RenderFrame(t, NewEngine(t, engine.Options{}), 0, func(f *engine.Frame) {
		f.Background = engine.RGB(0x510000)
		createGain(t, 0.5).Draw(f)
	})
	var sums [3]float64
	for i := range 3 * 128 * 128 {
		sums[i%3] += float64(capture.Pix[i/3*4+i%3])
	}
	AssertNear(t, "the mean red level", sums[0]/(128*128), 40.5, 0.3)
	AssertNear(t, "the sum of the black channels", sums[1]+sums[2], 0, 0)
}

func TestGradeQuantizedIsExactUnderSteepLUT(t *testing.T) {
	expected := newColorChart()
	for i, level := range expected.Pix {
		expected.Pix[i] = uint8(min(8*int(level), 255))
	}
	actual := gradeColorChart(t, NewEngine(t, engine.Options{}), createGain(t, 8).DrawQuantized)
	AssertNear(t, "the difference", MaxPixelDifference(actual, expected), 0, 0)
}

func TestLampsLeaveUnlitPixelsUnchanged(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 64, Height: 64, Linear: true})
	sky := engine.RGB(0x78a8e0)
	square := engine.Rect{Size: engine.V(16, 16), Color: sky}
	emissive, wall, flame := square, square, square
	emissive.Emissive = true
	wall.Size = engine.V(99, 99)
	flame.Paint = engine.Paint{Color: engine.FromLinear(9, 4, 1), Blend: engine.Add, Emissive: true}
	drawUnlit := func(f *engine.Frame) {
		f.Layer.Unlit = true
		square.Draw(f)
	}
	sheet := engine.TileSheet{Image: Must(e.NewImage(newColorChart()))(t), TileSize: image.Pt(99, 99)}
	tiles := Must(e.NewTileLayer(sheet, 1, 1))(t)
	tiles.Position = engine.V(-50, -50)
	tiles.Emissive = true
	tiles.Set(0, 0, 1)
	imported := particles.Plain()
	imported.Burst = 1
	imported.Size = particles.Exactly(16)
	imported.BlendSpace = particles.SRGB
	sparks := particles.New(e, particles.Effect{Emitters: []particles.Emitter{imported}})
	drawUnlitFlame := func(f *engine.Frame) {
		engine.Rect{Size: wall.Size, Color: engine.Black}.Draw(f)
		f.Layer.Unlit = true
		flame.Draw(f)
	}
	for name, c := range map[string]struct {
		draws []func(*engine.Frame)
		isLit bool
	}{
		"background":                {},
		"unlit layer":               {draws: []func(*engine.Frame){wall.Draw, drawUnlit}},
		"unlit layer over terrain":  {draws: []func(*engine.Frame){terrain.Meadow().Draw, drawUnlit}},
		"emissive among lit shapes": {draws: []func(*engine.Frame){wall.Draw, emissive.Draw}},
		"emissive tiles":            {draws: []func(*engine.Frame){tiles.Draw}},
		"after another grade":       {draws: []func(*engine.Frame){createGain(t, 1.1).Draw}},
		"lit over emissive":         {draws: []func(*engine.Frame){emissive.Draw, wall.Draw}, isLit: true},
		"terrain":                   {draws: []func(*engine.Frame){terrain.Meadow().Draw}, isLit: true},
		"unlit flame over a wall":   {draws: []func(*engine.Frame){drawUnlitFlame}},
		"sRGB particle":             {draws: []func(*engine.Frame){sparks.Draw}, isLit: true},
		"flame over the background": {draws: []func(*engine.Frame){flame.Draw}, isLit: true},
	} {
		night := grade.Temperate()
		night.Hour = 0
		render := func(lamps *grade.LUT) [4]float32 {
			night.Lamps = lamps
			return RenderFrame(t, e, 0, func(f *engine.Frame) {
				f.Background = sky
				light.Lamp(engine.Vec{}, 200).Draw(f)
				for _, draw := range c.draws {
					draw(f)
				}
				night.Draw(f)
			}).LinearAt(32, 32)
		}
		withLamps, without := render(night.Lamps), render(nil)
		ratio := float64(withLamps[0] / without[0])
		if c.isLit && ratio < 1.5 || !c.isLit && math.Abs(ratio-1) > 1e-4 {
			t.Errorf("%s: the lamp LUT changes %v to %v", name, without, withLamps)
		}
	}
}

func TestDayBlendKeepsDetailOfUnequalLUTs(t *testing.T) {
	// The step lies between the entries of any coarse cube.
	threshold := "LUT_1D_SIZE 256\n" + strings.Repeat("0 0 0\n", 130) + strings.Repeat("1 1 1\n", 126)
	keys := []grade.Key{{Hour: 0, LUT: Must(loadText("a.cube", threshold))(t)}, {Hour: 10, LUT: createGain(t, 0)}}
	day := grade.Day{Keys: keys, Hour: 2, Strength: 1}
	e := NewEngine(t, engine.Options{Width: 8, Height: 8})
	capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
		f.Background = engine.RGB(0x818200)
		day.Draw(f)
	})
	AssertNear(t, "a level below the step", int(capture.Pix[0]), 0, 0)
	AssertNear(t, "a level above the step", int(capture.Pix[1]), 204, 1)
}
