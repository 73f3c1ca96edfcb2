package fog_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/fog"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/solid"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// isClearingUniform reports whether the 4×4 mask samples around point are close to its own value. Elsewhere, filtering
// makes the rendered mask differ from Lanterns.Clearing.
func isClearingUniform(lanterns *fog.Lanterns, point engine.Vec) bool {
	spacing := lanterns.Spacing
	cell := v(float32(math.Floor(float64(point[0]/spacing))), float32(math.Floor(float64(point[1]/spacing))))
	value := lanterns.Clearing(point)
	for i := range 16 {
		samplePosition := cell.Add(v(float32(i%4-1), float32(i/4-1))).Mul(spacing)
		if !(math.Abs(float64(lanterns.Clearing(samplePosition)-value)) < 0.1) {
			return false
		}
	}
	return true
}

func TestLanternsMaskMatchesClearingQuery(t *testing.T) {
	device := OpenDevice(t, nil)
	for seed := range 6 {
		e := NewEngine(t, engine.Options{Device: device, Width: 256, Height: 256, Linear: true})
		random := rand.New(rand.NewPCG(uint64(seed), 2))
		center := []engine.Vec{{0, 0}, {1e6, -1e6}}[seed%2]
		world := solid.Of(e)
		lanterns := fog.LanternsOf(e)
		solids := AddRandomSolids(world, random, center, 200, 15)
		for range 3 {
			fog.NewLantern(e, RandomPoint(random, center, 150), 220).Strength = 0.5 + random.Float32()/2
		}
		f := e.Begin(0)
		f.Camera.Center = center
		RequireNoError(t, f.End())
		solids[2].MoveTo(center) // the mask has to converge again
		capture := renderClearMask(t, e, 2)

		sampleCount, mismatchCount := 0, 0
		for i := 0; i < len(capture.Linear); i += 37 {
			point := f.Camera.ToWorld(v(float32(i%256)+0.5, float32(i/256)+0.5))
			_, isNearSolid := world.Nearest(point, 13, solid.Light)
			if isNearSolid || !isClearingUniform(lanterns, point) {
				continue
			}
			sampleCount++
			expected, actual := lanterns.Clearing(point), capture.Linear[i][0]
			if math.Abs(float64(actual-expected)) > 0.1 || lanterns.Hidden(point) != (expected < 0.5) {
				mismatchCount++
			}
		}
		if sampleCount < 400 || mismatchCount > 0 {
			t.Errorf("seed %d: got %d mismatches in %d samples, expected 0 in at least 400",
				seed, mismatchCount, sampleCount)
		}
	}
}

func TestLanternDoesNotClearBehindWall(t *testing.T) {
	device := OpenDevice(t, nil)
	for _, wall := range []solid.Shape{
		solid.Box{Center: v(10, 0), Size: v(2, 900)},
		solid.Segment{From: v(11, -900), To: v(11, 900)},
	} {
		e := NewEngine(t, engine.Options{Device: device, Linear: true})
		solid.Of(e).Add(wall)
		lantern := fog.NewLantern(e, v(-30, 0), 200)
		for _, position := range []engine.Vec{{-30, 0}, {8, 3}, {8.9, -50}, {0, 300}} {
			lantern.MoveTo(position)
			capture := renderClearMask(t, e, FrameSeconds)
			for _, p := range capture.FindLitPixels() {
				if p[0] > 13 { // the mask is rendered at half resolution
					t.Fatalf("%T: the lantern at %v cleared %v, behind the wall", wall, position, p)
				}
			}
			AssertNear(t, "the mask in front of the wall", getRed(capture, -10, 0), 1, 0)
		}
	}
}

func TestLanternsMaskFadesToZeroAtAnyFrameRate(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	fog.LanternsOf(e).Fade = 2
	otherLantern := fog.NewLantern(e, v(60, 60), 4) // keeps the pages resident
	renderValue := func(step float64) float32 { return getRed(renderClearMask(t, e, step), 20, 20) }
	for _, fps := range []int{30, 240} {
		step := 1 / float64(fps)
		lantern := fog.NewLantern(e, v(20, 20), 30)
		AssertNear(t, "the mask in the first frame", renderValue(step), 1, 0)
		lantern.Close()
		RunFrames(t, e, fps, step)
		if !HasPass(e, "fog.update_clear_mask") {
			t.Error("got no update pass, expected one while the mask fades")
		}
		AssertNear(t, "the mask after half of Fade", renderValue(0), 0.5, 0.005)
		RunFrames(t, e, fps*29/30, step)
		AssertNear(t, "the mask 1/30 s before the end of Fade", renderValue(0), 1.0/60, 0.004)
		RunFrames(t, e, fps/30, step)
		AssertNear(t, "the mask after Fade", renderValue(0), 0, 0)
	}
	otherLantern.Close()
	RunFrames(t, e, 2, 2)
	if HasPass(e, "fog.update_clear_mask") {
		t.Error("the mask is still updated after it has faded")
	}
}

func TestLanternLeavesTrailOnMoveButNotOnTeleport(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	moved := fog.NewLantern(e, v(-45, -30), 18)
	teleported := fog.NewLantern(e, v(-45, 30), 18)
	renderClearMask(t, e, FrameSeconds)
	moved.MoveTo(v(45, -30))
	renderClearMask(t, e, FrameSeconds)
	teleported.Teleport(v(45, 30))
	capture := renderClearMask(t, e, 0.3)
	for _, c := range []struct {
		x, y     int
		expected float32
	}{{-45, -30, 0.8}, {0, -30, 0.8}, {45, -30, 1}, {-45, 30, 0}, {0, 30, 0}, {45, 30, 1}} {
		AssertNear(t, fmt.Sprintf("the mask at (%d, %d)", c.x, c.y), getRed(capture, c.x, c.y), c.expected, 0.01)
	}
}

func TestLanternsCombineAndClearParticles(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	fog.NewLantern(e, v(-5, 0), 40).Strength = 0.5
	fog.NewLantern(e, v(5, 0), 40).Strength = 0.5
	AssertNear(t, "the mask under two lanterns of Strength 0.5", getRed(renderClearMask(t, e, 0), 0, 0), 0.75, 0.005)

	smoke := particles.Plain()
	smoke.Burst = 1
	smoke.Size = particles.Exactly(128)
	smoke.Blend = particles.Alpha
	for isClearable, expected := range map[bool]float32{false: 1, true: 0.25} {
		smoke.Clearable = isClearable
		capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
			f.Background = engine.Black
			particles.New(e, particles.Effect{Emitters: []particles.Emitter{smoke}}).Draw(f)
		})
		AssertNear(t, "the smoke at the lanterns", getRed(capture, 0, 0), expected, 0.005)
		AssertNear(t, "the smoke outside their radius", getRed(capture, 60, 60), 1, 0)
	}
}

func TestLanternRejectsInvalidUse(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	lantern := fog.NewLantern(e, v(0, 0), 10)
	lantern.Radius = float32(math.NaN())
	AssertErrorContains(t, e.Begin(0).End(), "Lantern: Radius is NaN")
	lantern.Close()
	lantern.MoveTo(v(1, 1))
	AssertErrorContains(t, e.Begin(0).End(), "Lantern.MoveTo: the lantern is closed")
}
