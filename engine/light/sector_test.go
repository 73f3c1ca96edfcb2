package light_test

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/burn"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/solid"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// assertShadowsMatchRaycasts checks the samples of capture that are not at a shadow's edge, and returns the
// number of occluded samples.
func assertShadowsMatchRaycasts(
	t *testing.T, world *solid.World, camera engine.Camera, capture FrameCapture, origin engine.Vec,
) int {
	t.Helper()
	shadowedCount := 0
	for i := 0; i < len(capture.Linear); i += 37 {
		p := camera.ToWorld(v(float32(i%128)+0.5, float32(i/128)+0.5))
		isOccluded, isUniform := SampleIfUniform(p, 1, func(p engine.Vec) bool {
			_, isHit := world.Cast(p, origin, solid.Light)
			return isHit
		})
		if isUniform && isOccluded != (capture.Linear[i][0] < 0.1) {
			t.Fatalf("from %v to %v: got %v of light, expected occlusion to be %v",
				origin, p, capture.Linear[i][0], isOccluded)
		}
		if isOccluded {
			shadowedCount++
		}
	}
	return shadowedCount
}

func TestShadowsOfDistantLightsMatchRaycasts(t *testing.T) {
	e := newLinearEngine(t)
	world := solid.Of(e)
	far := v(1e6, -1e6)
	for i := range 9 {
		offset := v(float32(37*(i%3)-40), float32(41*(i/3)-45+3*i))
		world.Add(solid.Box{Center: offset, Size: v(8, 8)})
		world.Add(solid.Box{Center: far.Add(offset), Size: v(8, 8)})
	}
	for caseIndex, c := range []struct {
		center   engine.Vec
		distance float32
	}{{v(0, 0), 300}, {v(0, 0), 20_000}, {v(0, 0), 1e6}, {far, 20_000}} {
		camera := setCamera(t, e, c.center, 1, float32(caseIndex%2))
		// The second angle puts pseudo-angle 0, where ray indices wrap, in the middle of the view.
		for _, angle := range []float32{-1.3, math.Pi + camera.Angle} {
			lamp := light.Lamp(c.center.Add(engine.UnitVector(angle).Mul(c.distance)), 3*c.distance)
			lamp.Depth = 0
			for _, l := range []drawable{
				lamp,
				light.Spot{Position: lamp.Position, Direction: angle + math.Pi, Spread: 1, Source: lamp.Source},
				light.Line{From: lamp.Position, To: lamp.Position, Source: lamp.Source},
			} {
				shadowedCount := assertShadowsMatchRaycasts(t, world, camera, renderLight(t, e, l), lamp.Position)
				if rayCount := light.GetRayCount(e); shadowedCount < 20 || rayCount > 640 {
					t.Errorf("%T at %v: got %d shadowed samples and %d rays, expected at least 20 and at most 640",
						l, lamp.Position, shadowedCount, rayCount)
				}
			}
		}
	}
}

func TestShadowsOfSmallBoxesUnderDistantLight(t *testing.T) {
	e := newLinearEngine(t)
	for i := range 4 {
		solid.Of(e).Add(solid.Box{Center: v(float32(29*i-45), -60), Size: v(8, 8)})
	}
	lamp := light.Lamp(v(0, -20_000), 60_000)
	capture := renderLight(t, e, lamp)
	mismatchCount := 0
	for x := -64; x < 64; x++ {
		_, isOccluded := solid.Of(e).Cast(v(float32(x)+0.5, 50.5), lamp.Position, solid.Light)
		if isOccluded != (getRed(capture, x, 50) < 0.22) {
			mismatchCount++
		}
	}
	AssertNear(t, "the count of mismatched pixels", mismatchCount, 0, 1)
}

func TestSpotSectorMatchesFullShadowMap(t *testing.T) {
	e := newLinearEngine(t)
	random := rand.New(rand.NewPCG(3, 3))
	AddRandomSolids(solid.Of(e), random, v(0, 0), 120, 12)
	for i := range 30 {
		setCamera(t, e, v(0, 0), 1, 7*random.Float32())
		lamp := light.Lamp(RandomPoint(random, v(0, 0), 130), 250)
		lamp.Softness = float32(i % 2 * 8)
		spot := light.Spot{
			Position: lamp.Position, Direction: 7 * random.Float32(), Spread: 2 * math.Pi * random.Float32(),
			Source: lamp.Source,
		}
		point, shadowed := renderLight(t, e, lamp), renderLight(t, e, spot)
		spot.NoShadows, lamp.NoShadows = true, true
		cone, unshadowed := renderLight(t, e, spot), renderLight(t, e, lamp)
		for j, actual := range shadowed.Linear {
			expected := cone.Linear[j][0] * point.Linear[j][0] / max(unshadowed.Linear[j][0], 1e-6)
			if !(math.Abs(float64(actual[0]-expected)) < 0.01) {
				t.Fatalf("case %d, pixel %d: got %v, expected %v", i, j, actual[0], expected)
			}
		}
	}
}

func TestSpotCastsRaysOnlyInItsCone(t *testing.T) {
	e := newLinearEngine(t)
	solid.Of(e).Add(solid.Box{Center: v(30, 0), Size: v(4, 4)})
	renderLight(t, e, light.Spot{Spread: 0.2, Source: light.Lamp(v(0, 0), 1e4).Source})
	AssertNear(t, "the ray count", light.GetRayCount(e), 64, 0)
}

func TestPenumbraOfDistantLightOverFloor(t *testing.T) {
	e := newLinearEngine(t)
	solid.Of(e).Add(solid.Box{Center: v(50, -50), Size: v(100, 2)})
	solid.Of(e).Add(solid.Box{Center: v(0, 70), Size: v(900, 10)})
	lamp := light.Lamp(v(0, -20_000), 60_000)
	lamp.Softness = 4000
	capture := renderLight(t, e, lamp)
	width := 0
	for x := -60; x < 0; x++ {
		visibility := getRed(capture, x, 50) / computeUnshadowedLight(lamp, v(0, 50))
		if visibility > 0.002 && visibility < 0.995 {
			width++
		}
	}
	AssertNear(t, "the penumbra's width", width, 4000*100/20_000, 3)
}

func TestPenumbraHasNoBrightPixelsAtItsInnerEdge(t *testing.T) {
	e := newLinearEngine(t)
	solid.Of(e).Add(solid.Box{Center: v(50, -60), Size: v(100, 2)})
	lamp := light.Lamp(v(-300, -2000), 6000)
	lamp.Softness = 400
	capture := renderLight(t, e, lamp)
	for y := -20; y < 60; y++ {
		for x := -30; x < 40; x++ {
			if getRed(capture, x+1, y) > getRed(capture, x, y)+0.005 {
				t.Fatalf("at (%d, %d): got %v, expected at most the %v of its neighbor on the lit side",
					x+1, y, getRed(capture, x+1, y), getRed(capture, x, y))
			}
		}
	}
}

func TestBatchesMatchSinglePass(t *testing.T) {
	e := newLinearEngine(t)
	random := rand.New(rand.NewPCG(4, 4))
	AddRandomSolids(solid.Of(e), random, v(0, 0), 60, 6)
	sprite := NewSolidSprite(t, e, 128, 128, color.White)
	sprite.Normals = NewSolidSprite(t, e, 128, 128, color.NRGBA{128, 218, 218, 255}).Image
	items := []drawable{&sprite, light.Ambient{Color: engine.White.WithAlpha(0.1)}}
	for i := range 12 {
		lamp := light.Lamp(RandomPoint(random, v(0, 0), 80), 150)
		lamp.Intensity = 0.2
		lamp.Softness = float32(i % 3)
		items = append(items, lamp)
	}
	expected := renderLight(t, e, items...)
	totalRayCount := light.GetRayCount(e)
	light.SetMaxBatchRayCount(e, 1000)
	actual := renderLight(t, e, items...)
	if light.GetRayCount(e) > totalRayCount/2 {
		t.Fatalf("got %d of %d rays in the last batch, expected at most half", light.GetRayCount(e), totalRayCount)
	}
	AssertNear(t, "the largest difference", MaxPixelDifference(actual.NRGBA, expected.NRGBA), 0, 1)
}

func TestLightsFollowLayerParallax(t *testing.T) {
	e := newLinearEngine(t)
	position := v(40, 10)
	lamp := light.Lamp(position, 20)
	ember := particles.Plain()
	ember.Burst = 1
	ember.Position = position
	ember.Size = particles.Exactly(1)
	ember.Life = particles.Exactly(100)
	ember.Light = 1
	ember.LightRadius = 20
	embers := particles.New(e, particles.Effect{Emitters: []particles.Emitter{ember}})
	RunFrames(t, e, 4, FrameSeconds)
	for name, draw := range map[string]func(*engine.Frame){
		"point":     lamp.Draw,
		"spot":      light.Spot{Position: position, Spread: 2 * math.Pi, Source: lamp.Source}.Draw,
		"line":      light.Line{From: v(35, 10), To: v(45, 10), Source: lamp.Source}.Draw,
		"particles": embers.Draw,
	} {
		for _, resolution := range []image.Point{{}, {128, 128}} {
			capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
				engine.Rect{Size: v(1000, 1000), Color: engine.White}.Draw(f)
				light.Ambient{Color: engine.Black}.Draw(f)
				f.Layer.Parallax = v(0.5, 0.75)
				draw(f)
				// The camera is read when the frame ends.
				f.Camera.Center = v(60, 80)
				f.Camera.Resolution = resolution
			})
			AssertNear(t, fmt.Sprint(name, ": the offset"), capture.Centroid().Sub(v(10, -10)).Len(), 0, 0.2)
		}
	}
}

func TestBurnLightFollowsLayerParallax(t *testing.T) {
	e := newLinearEngine(t)
	fire := burn.New(e)
	sprite := NewSolidSprite(t, e, 8, 8, color.Black).At(v(40, 10))
	fire.Flame = 1
	capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
		light.Ambient{Color: engine.Black}.Draw(f)
		f.Camera.Center = v(60, 80)
		f.Layer.Parallax = v(0.5, 0.75)
		fire.Draw(f, *sprite)
		f.Layer = engine.Layer{Z: 9} // hides the flames, so that only their light shows
		engine.Rect{Size: v(1000, 1000), Color: engine.White}.Draw(f)
	})
	AssertNear(t, "the offset", capture.Centroid().Sub(v(10, -10)).Len(), 0, 0.2)
}

func TestDistantLightReachesSegmentWall(t *testing.T) {
	e := newLinearEngine(t)
	solid.Of(e).Add(solid.Segment{From: v(-300, 10), To: v(300, 47)})
	for _, distance := range []float32{20_000, 1e6} {
		capture := renderLight(t, e, light.Lamp(engine.UnitVector(-1.3).Mul(distance), 3*distance))
		for x := -64; x < 64; x++ {
			AssertNear(t, fmt.Sprint("the light in front, from ", distance), getRed(capture, x, 0), 4.0/9, 0.01)
			AssertNear(t, fmt.Sprint("the light behind, from ", distance), getRed(capture, x, 50), 0, 0)
		}
	}
}

func TestParallaxLightCastsShadowsWhereItAppears(t *testing.T) {
	e := newLinearEngine(t)
	solid.Of(e).Add(solid.Box{Center: v(120, 0), Size: v(6, 20)})
	setCamera(t, e, v(100, 0), 1, 0)
	expected := renderLight(t, e, light.Lamp(v(100, 0), 60))
	actual := RenderFrame(t, e, 0, func(f *engine.Frame) {
		engine.Rect{Size: v(1000, 1000), Color: engine.White}.Draw(f)
		f.Layer.Parallax = v(0.5, 0.5)
		light.Lamp(v(50, 0), 60).Draw(f)
	})
	AssertNear(t, "the largest difference", MaxPixelDifference(actual.NRGBA, expected.NRGBA), 0, 0)
}
