package light_test

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/solid"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestShadowsMatchRaycasts(t *testing.T) {
	device := OpenDevice(t, nil)
	for seed := range 12 {
		e := NewEngine(t, engine.Options{Device: device, Linear: true})
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		center := []engine.Vec{{0, 0}, {-7000, 300}, {1e6, 1e6}}[seed%3]
		world := solid.Of(e)
		AddRandomSolids(world, random, center, 110, 25) // many are off screen, and so are some lights
		camera := setCamera(t, e, center, []float32{1, 0.7, 1.6, 1}[seed%4], float32(seed%2))
		lamp := light.Lamp(RandomPoint(random, center, 90), 250)
		lamp.Depth = 0
		hardCapture := renderLight(t, e, lamp)
		lamp.Softness = 6
		softCapture := renderLight(t, e, lamp)

		sampleCount, mismatchCount := 0, 0
		for i := 0; i < len(hardCapture.Linear); i += 7 {
			point := camera.ToWorld(v(float32(i%128)+0.5, float32(i/128)+0.5))
			isOccluded, isUniform := SampleIfUniform(point, 1.5, func(p engine.Vec) bool {
				_, isHit := world.Cast(lamp.Position, p, solid.Light)
				return isHit
			})
			if !isUniform {
				continue
			}
			sampleCount++
			hard, soft := hardCapture.Linear[i][0], softCapture.Linear[i][0]
			if isOccluded && hard+soft != 0 {
				t.Fatalf("seed %d, at %v: got %v of hard and %v of soft light, expected 0", seed, point, hard, soft)
			}
			if !(soft <= hard+1e-3) {
				t.Fatalf("seed %d, at %v: got %v of soft light, expected at most %v", seed, point, soft, hard)
			}
			if !isOccluded && math.Abs(float64(hard-computeUnshadowedLight(lamp, point))) > 0.003 {
				mismatchCount++ // a gap that is narrower than the ray spacing
			}
		}
		if sampleCount < 1200 || mismatchCount > sampleCount/500 {
			t.Errorf("seed %d: got %d mismatches in %d samples, expected at most 0.2%% of at least 1200",
				seed, mismatchCount, sampleCount)
		}
	}
}

func TestShadowsDoNotLeakFromClosedRoom(t *testing.T) {
	newWall := func(x, y, width, height float32) solid.Shape {
		return solid.Box{Center: v(x, y), Size: v(width, height)}
	}
	device := OpenDevice(t, nil)
	for name, walls := range map[string][]solid.Shape{
		"thin walls that touch only at corners": {
			newWall(0, -31, 60, 2), newWall(0, 31, 60, 2), newWall(-31, 0, 2, 60), newWall(31, 0, 2, 60),
		},
		"boxes with common edges": {
			newWall(-16, -31, 32, 2), newWall(16, -31, 32, 2), newWall(0, 31, 64, 2),
			newWall(-31, 0, 2, 60), newWall(31, -15, 2, 30), newWall(31, 15, 2, 30),
		},
		"tiles": {solid.Tiles{
			Corner: v(-90, -90), CellSize: v(60, 60), Columns: 3,
			Filled: []bool{false, true, false, true, false, true, false, true, false},
		}},
	} {
		e := NewEngine(t, engine.Options{Device: device, Linear: true})
		for _, shape := range walls {
			solid.Of(e).Add(shape)
		}
		// The last origin is on a wall.
		for _, origin := range []engine.Vec{{0, 0}, {0.5, 0.5}, {-20, 20}, {29, -29}, {0, -30}} {
			torch := light.Torch(origin)
			torch.Radius = 150
			lamp := light.Lamp(origin, 150)
			line := light.Line{From: origin.Mul(0.9), To: v(5, 9), Source: torch.Source}
			for _, p := range renderLight(t, e, torch, lamp, line).FindLitPixels() {
				if max(p[0], -p[0], p[1], -p[1]) > 32 && solid.Of(e).At(p, solid.Light) == nil {
					t.Fatalf("%s: light from %v leaked to %v", name, origin, p)
				}
			}
			if actual := getRed(renderLight(t, e, lamp), 5, 5); actual < 0.4 {
				t.Errorf("%s: got %v of light from %v in the room, expected at least 0.4", name, actual, origin)
			}
		}
	}
}

func TestDepthLightsOnlyFrontFaceOfWall(t *testing.T) {
	e := newLinearEngine(t)
	solid.Of(e).Add(solid.Box{Center: v(30, 0), Size: v(20, 200)})
	capture := renderLight(t, e, light.Lamp(v(0, 0), 160))
	outside, front := getRed(capture, 19, 0), getRed(capture, 20, 0)
	interior, back := getRed(capture, 25, 0), getRed(capture, 38, 0)
	if front < 0.9*outside || interior >= front || interior == 0 || back != 0 {
		t.Errorf("got %v outside, %v at the front, %v in the interior and %v at the back, expected a fade to 0",
			outside, front, interior, back)
	}
}

func TestPointInsideSolidEmitsNothing(t *testing.T) {
	e := newLinearEngine(t)
	pillar := solid.Of(e).Add(solid.Circle{Radius: 10})
	lamp := light.Lamp(v(0.5, 0.5), 100)
	if total := renderLight(t, e, lamp).SumColor(); total != [3]float64{} {
		t.Errorf("got a total light of %v, expected 0", total)
	}
	lamp.NoShadows = true
	AssertNear(t, "the light with NoShadows", getRed(renderLight(t, e, lamp), 50, 0), 0.25, 0.001)
	lamp.NoShadows = false
	pillar.SetBlocks(solid.Beams)
	AssertNear(t, "the light at its center, in a transparent solid", getRed(renderLight(t, e, lamp), 0, 0), 1, 0.001)
}

func TestPointIsIndependentOfLightCount(t *testing.T) {
	e := newLinearEngine(t)
	solid.Of(e).Add(solid.Box{Center: v(20, 0), Size: v(6, 20)})
	lamp := light.Lamp(v(0, 0), 60)
	expected := renderLight(t, e, lamp)
	for _, lightCount := range []int{17, 32, 33, 1000, 5000} {
		var blueLamps []drawable
		for i := range lightCount - 1 {
			blueLamp := light.Lamp(v(float32(i%100-50), float32(i%70-35)), 20)
			blueLamp.Color = engine.RGB(0x0000ff)
			blueLamps = append(blueLamps, blueLamp)
		}
		for i, actual := range renderLight(t, e, append(blueLamps, lamp)...).Linear {
			if actual[0] != expected.Linear[i][0] {
				t.Fatalf("%d lights, pixel %d: got %v, expected %v", lightCount, i, actual[0], expected.Linear[i][0])
			}
		}
	}
}

func TestShadowsAreStableUnderSubpixelPanning(t *testing.T) {
	e := newLinearEngine(t)
	solid.Of(e).Add(solid.Box{Center: v(0, 0), Size: v(10, 10), Angle: 0.4})
	lamp := light.Lamp(v(-20, -3), 55)
	expected := renderLight(t, e, lamp)
	for step := range 8 {
		pan := v(0.13, 0.07).Mul(float32(step))
		setCamera(t, e, pan, 1, 0)
		actual := renderLight(t, e, lamp)
		AssertNear(t, "the ratio of the total light", actual.SumColor()[0]/expected.SumColor()[0], 1, 0.003)
		AssertNear(t, "the centroid's drift", actual.Centroid().Add(pan).Sub(expected.Centroid()).Len(), 0, 0.06)
	}
}

func TestPenumbraWidensWithDistance(t *testing.T) {
	e := newLinearEngine(t)
	solid.Of(e).Add(solid.Box{Center: v(-30, 50), Size: v(2, 100)})
	lamp := light.Lamp(v(-70, 0), 300)
	lamp.Softness = 8
	capture := renderLight(t, e, lamp)
	for _, x := range []int{-10, 20, 50} {
		var previousVisibility float32
		width := 0
		for y := 0; y > -40; y-- {
			visibility := getRed(capture, x, y) / computeUnshadowedLight(lamp, v(float32(x)+0.5, float32(y)+0.5))
			if visibility < previousVisibility-0.01 {
				t.Errorf("at (%d, %d): got the visibility %v, expected at least %v",
					x, y, visibility, previousVisibility)
			}
			if visibility > 0.002 && visibility < 0.995 {
				width++
			}
			previousVisibility = visibility
		}
		AssertNear(t, fmt.Sprint("the penumbra's width at x = ", x), width, 8*(x+30)/40, 2)
	}
}

func TestAmbientLightsAddUp(t *testing.T) {
	e := newLinearEngine(t)
	if actual := renderLight(t, e).LinearAt(3, 3); actual != [4]float32{1, 1, 1, 1} {
		t.Errorf("without lights: got %v, expected white", actual)
	}
	red := light.Ambient{Color: engine.RGB(0xff0000).WithAlpha(0.25)}
	gray := light.Ambient{Color: engine.White.WithAlpha(0.5)}
	expected := [4]float32{0.75, 0.5, 0.5, 1}
	if actual := renderLight(t, e, red, gray).LinearAt(3, 3); actual != expected {
		t.Errorf("with two ambient lights: got %v, expected %v", actual, expected)
	}
}

func TestSpotEmitsItsFractionOfPoint(t *testing.T) {
	e := newLinearEngine(t)
	source := light.Lamp(v(0, 0), 40).Source
	pointTotal := renderLight(t, e, light.Point{Source: source}).SumColor()[0]
	AssertNear(t, "the point's total light", pointTotal, math.Pi*40*40/6, 2)
	narrow := renderLight(t, e, light.Spot{Direction: math.Pi / 2, Spread: 1, Source: source})
	AssertNear(t, "the fraction of a narrow cone", narrow.SumColor()[0]/pointTotal, 1/(2*math.Pi), 0.005)
	AssertNear(t, "the y of the cone's axis", narrow.Centroid().Normalize()[1], 1, 1e-3)
	full := renderLight(t, e, light.Spot{Direction: 1, Spread: 2 * math.Pi, Source: source})
	AssertNear(t, "the fraction of a full cone", full.SumColor()[0]/pointTotal, 1, 0.01)
}

func TestLineIsUniformAlongItsLength(t *testing.T) {
	line := light.Line{From: v(-200, 0.5), To: v(200, 0.5), Source: light.Lamp(v(0, 0), 40).Source}
	capture := renderLight(t, newLinearEngine(t), line)
	for x := -60; x < 60; x++ {
		AssertNear(t, "the light on the line", getRed(capture, x, 0), 1, 0.02)
		AssertNear(t, "the light beyond its radius", getRed(capture, x, 41), 0, 0)
	}
}

func TestLightAffectsOnlyLitItemsOfItsView(t *testing.T) {
	e := newLinearEngine(t)
	unlitEmitter := particles.Plain()
	unlitEmitter.Burst = 1
	unlitEmitter.Blend = particles.Alpha
	unlitEmitter.Position = v(20, 0)
	litEmitter := unlitEmitter
	litEmitter.Lit = true
	litEmitter.Position = v(40, 0)
	system := particles.New(e, particles.Effect{Emitters: []particles.Emitter{unlitEmitter, litEmitter}})
	newSquare := func(x float32, isEmissive bool) engine.Rect {
		return engine.Rect{Center: v(x, 0), Size: v(8, 8), Color: engine.White, Emissive: isEmissive}
	}
	capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
		newSquare(-60, false).Draw(f)
		newSquare(-40, true).Draw(f)
		system.Draw(f)
		light.Ambient{Color: engine.White.WithAlpha(0.25)}.Draw(f)
		f.Layer.Unlit = true
		newSquare(-20, false).Draw(f)
		newSquare(0, false).Draw(f.View(nil, image.Rect(0, 100, 20, 120)))
	})
	for x, expected := range map[int]float32{-60: 0.25, -40: 1, -20: 1, 20: 1, 40: 0.25} {
		AssertNear(t, fmt.Sprint("the item at x = ", x), getRed(capture, x, 0), expected, 0.001)
	}
	AssertNear(t, "the item in a view without lights", capture.LinearAt(10, 110)[0], 1, 0)
}

func TestNormalMapsScaleLightByIncidence(t *testing.T) {
	e := newLinearEngine(t)
	newUniformImage := func(c color.Color) *engine.Image { return NewSolidSprite(t, e, 16, 16, c).Image }
	flatNormals := newUniformImage(color.NRGBA{128, 128, 255, 255})
	upwardNormals := newUniformImage(color.NRGBA{128, 218, 218, 255})
	albedo := newUniformImage(color.White)
	lamp := light.Lamp(v(0.5, -39.5), 80)
	lamp.Height = 40 // an elevation of 45°, from the top of the screen
	for name, c := range map[string]struct {
		normals  *engine.Image
		flipY    bool
		angle    float32
		expected float32
	}{
		"flat":    {normals: flatNormals, expected: 1},
		"facing":  {normals: upwardNormals, expected: math.Sqrt2},
		"flipped": {normals: upwardNormals, flipY: true, expected: 0},
		"rotated": {normals: upwardNormals, angle: math.Pi / 2, expected: 1 / math.Sqrt2},
	} {
		sprite := albedo.Sprite()
		sprite.Normals = c.normals
		sprite.FlipY = c.flipY
		sprite.Angle = c.angle
		capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
			sprite.Draw(f)
			lamp.Draw(f)
		})
		AssertNear(t, name, getRed(capture, 0, 0)/0.25, c.expected, 0.02)
	}
}

func TestDrawRejectsInvalidLights(t *testing.T) {
	e := newLinearEngine(t)
	for expectedMessage, invalidLight := range map[string]drawable{
		"Point.Draw: Position is NaN": light.Lamp(v(float32(math.NaN()), 0), 9),
		"Point.Draw: Radius is -1":    light.Point{Source: light.Source{Radius: -1}},
		"Spot.Draw: Spread is 7":      light.Spot{Spread: 7},
		"Line.Draw: the length":       light.Line{To: v(1e6, 0), Source: light.Source{Radius: 1}},
		"Ambient.Draw: Color":         light.Ambient{Color: engine.Color{A: 2}},
	} {
		f := e.Begin(0)
		invalidLight.Draw(f)
		AssertErrorContains(t, f.End(), expectedMessage)
	}
}
