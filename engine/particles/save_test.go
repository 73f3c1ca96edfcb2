package particles_test

import (
	"bytes"
	"cmp"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/gpu"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// allMotionTypesEffect has an emitter for each simulation path. testdata/system-v1.bin was saved from it.
const allMotionTypesEffect = `
	[[force]]; radius = 200; turbulence = 90; blast = 30
	[[emitter]]; name = "ballistic"; rate = 300; life = [0.3, 2]; speed = [20, 90]; spread = 360; drag = 6
	gravity = [0, 90]; response = 0; blend = "alpha"; size = 9; color = ["#f00", "#00f"]
	[[emitter]]; name = "stream"; rate = 50; space = "stream"; target = [40, 0]; speed = 30; spread = 360
	[[emitter]]; name = "stepped"; burst = 9; burst_every = 0.13; life = [0.1, 1]; speed = 60; spread = 360
	turbulence = 200; trail = 0.2; blend = "alpha"; light = 0.2
	[[emitter]]; name = "bouncing"; kind = "a"; rate = 200; life = inf; speed = 150; spread = 360; gravity = [0, 400]
	bounce = 0.5
	[[emitter]]; name = "child"; kind = "b"; parent = "bouncing"; on = "hit"; chance = 0.5; speed = 50; direction = -90
	bounce = 1
	[[reaction]]; between = ["a", "b"]; chance = 0.2`

func newEngineWithFloor(t *testing.T, options engine.Options, origin engine.Vec) *engine.Engine {
	t.Helper()
	e := NewEngine(t, options)
	solid.Of(e).Add(solid.Box{Center: origin.Add(v(0, 50)), Size: v(4000, 20)})
	return e
}

func TestMarshalRestoresIdenticalFrames(t *testing.T) {
	device := OpenDevice(t, nil)
	smallSlabDevice := OpenDevice(t, func(limits *gpu.Limits) { limits.MaxBindingBytes = 1 << 22 })
	loadAllMotionTypes := func() particles.Effect { return loadInlineEffect(t, allMotionTypesEffect) }
	for name, c := range map[string]struct {
		effect func() particles.Effect
		origin engine.Vec
		device *gpu.Device
	}{
		"all motion types": {loadAllMotionTypes, v(0, 0), device},
		"far from origin":  {loadAllMotionTypes, v(1e6, 0), smallSlabDevice},
		"fire":             {particles.Fire, v(0, 0), device},
		"water":            {particles.Water, v(0, 0), device},
	} {
		// continueRun simulates further frames, and returns the particles and the pixels of the first and last frame.
		continueRun := func(e *engine.Engine, system *particles.System) ([]particle, []byte) {
			draw := func(f *engine.Frame) {
				f.Camera.Center = c.origin
				light.Ambient{Color: engine.RGB(0x404040)}.Draw(f)
				engine.Rect{Center: c.origin, Size: v(200, 200), Color: engine.RGB(0x303030)}.Draw(f)
				system.Draw(f)
			}
			pixels := RenderFrame(t, e, FrameSeconds, draw).Pix
			RunFrames(t, e, 15, FrameSeconds)
			return readParticles(t, e, system), append(pixels, RenderFrame(t, e, FrameSeconds, draw).Pix...)
		}
		e := newEngineWithFloor(t, engine.Options{Device: c.device}, c.origin)
		system := particles.New(e, c.effect())
		system.Teleport(c.origin)
		system.TurnTo(0.3)
		system.AimAt(c.origin.Add(v(-30, -30)))
		RunFrames(t, e, 40, FrameSeconds)
		data := Must(system.MarshalBinary())(t)
		liveCount := system.Stats().Live
		expectedParticles, expectedPixels := continueRun(e, system)

		other := newEngineWithFloor(t, engine.Options{Device: c.device, Seed: 99}, c.origin)
		restored := particles.New(other, c.effect())
		RunFrames(t, other, 7, 0.01)
		for e, system := range map[*engine.Engine]*particles.System{e: system, other: restored} {
			RequireNoError(t, system.UnmarshalBinary(data))
			AssertNear(t, name+": the live count", system.Stats().Live, liveCount, 0)
			actualParticles, actualPixels := continueRun(e, system)
			if len(actualParticles) < 100 || !slices.Equal(actualParticles, expectedParticles) {
				t.Errorf("%s: got %d restored particles, expected them to equal the original's %d, and at least 100",
					name, len(actualParticles), len(expectedParticles))
			}
			if !bytes.Equal(actualPixels, expectedPixels) {
				t.Errorf("%s: got different frames after restoring, expected identical ones", name)
			}
		}
	}
}

func sortBySeed(list []particle) []particle {
	return slices.SortedFunc(slices.Values(list), func(a, b particle) int { return cmp.Compare(a.Seed, b.Seed) })
}

func assertSameParticles(t *testing.T, actual, expected []particle, tolerance float32) {
	t.Helper()
	actual = sortBySeed(actual)
	expected = sortBySeed(expected)
	if len(actual) != len(expected) || len(actual) == 0 {
		t.Fatalf("got %d particles, expected %d, and at least 1", len(actual), len(expected))
	}
	for i, p := range actual {
		hasSameIdentity := p.Emitter == expected[i].Emitter && p.Seed == expected[i].Seed
		distance := p.Position.Sub(expected[i].Position).Len()
		if !hasSameIdentity || abs(p.Age-expected[i].Age) > 1e-4 || distance > tolerance {
			t.Fatalf("got particle %+v, expected %+v", p, expected[i])
		}
	}
}

func TestInsertRestoresSnapshotToItsEmitters(t *testing.T) {
	e := newEngineWithFloor(t, engine.Options{}, v(0, 0))
	withoutSubEmitter, _, _ := strings.Cut(allMotionTypesEffect, `[[emitter]]; name = "child"`)
	for _, effect := range []particles.Effect{particles.Fire(), loadInlineEffect(t, withoutSubEmitter)} {
		system := particles.New(e, effect)
		RunFrames(t, e, 100, FrameSeconds)
		system.Stop()
		saved := readParticles(t, e, system)
		// The copy runs in the same engine as the original, so both sample the same turbulence.
		restored := particles.New(e, effect)
		restored.Stop()
		restored.Insert(saved...)
		assertSameParticles(t, readParticles(t, e, restored), saved, 0.01)
		restored.Clear()
		restored.Insert(saved...)
		RunFrames(t, e, 12, FrameSeconds)
		assertSameParticles(t, readParticles(t, e, restored), readParticles(t, e, system), 0.05)
		system.Close()
		restored.Close()
	}
}

func TestUnmarshalKeepsParticlesWhenTheEffectHasChanged(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	const ballistic = `[[emitter]]; rate = 100; life = 3; speed = 50; spread = 360; gravity = [0, 30]; `
	system := startInlineEffect(t, e, ballistic)
	RunFrames(t, e, 30, FrameSeconds)
	for _, edit := range []string{"turbulence = 10; trail = 0.1", "drag = 2"} {
		edited := startInlineEffect(t, e, ballistic+edit)
		RequireNoError(t, edited.UnmarshalBinary(Must(system.MarshalBinary())(t)))
		assertSameParticles(t, readParticles(t, e, edited), readParticles(t, e, system), 0.01)
	}
}

func TestMarshalKeepsPendingSpawnsAndOneShots(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	effect := loadInlineEffect(t, `
		[[emitter]]; burst = 3; life = 0.2; speed = 50; spread = 360
		[[emitter]]; life = 0.2`)
	system := particles.Play(e, effect, v(7, 0))
	RunFrames(t, e, 2, FrameSeconds)
	system.Insert(append(readParticles(t, e, system)[:1], particle{}, newParticle(v(1, 2), v(3, 4)))...)
	system.Emit(5)
	restored := particles.New(e, effect)
	RequireNoError(t, restored.UnmarshalBinary(Must(system.MarshalBinary())(t)))
	RunFrames(t, e, 2, FrameSeconds)
	expected := readParticles(t, e, system)
	AssertNear(t, "the particle count", len(expected), 3+1+2*2+2*5, 0)
	if actual := readParticles(t, e, restored); !slices.Equal(actual, expected) {
		t.Errorf("got particles %v, expected %v", actual, expected)
	}
	RunFrames(t, e, 20, FrameSeconds)
	if !restored.Done() {
		t.Error("the restored one-shot is still running, expected it to be done")
	}
}

func TestUnmarshalReadsVersion1(t *testing.T) {
	e := newEngineWithFloor(t, engine.Options{}, v(0, 0))
	system := startInlineEffect(t, e, allMotionTypesEffect)
	RequireNoError(t, system.UnmarshalBinary(Must(os.ReadFile("testdata/system-v1.bin"))(t)))
	AssertNear(t, "the live count", system.Stats().Live, 213, 0)
	first := readParticles(t, e, system.Part("bouncing"))[0]
	assertVecNear(t, "the first bouncing particle's position", first.Position, v(-13.402, 30.155), 0.001)
}

func TestUnmarshalRejectsInvalidDataWithoutSideEffects(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	system := startInlineEffect(t, e, `[[emitter]]; name = "a"; burst = 5`)
	RunFrames(t, e, 1, FrameSeconds)
	data := Must(system.MarshalBinary())(t)
	AssertErrorContains(t, system.UnmarshalBinary(data[:len(data)-3]), "System.UnmarshalBinary", "truncated")
	AssertErrorContains(t, system.UnmarshalBinary(nil), "not saved particles")
	otherName := startInlineEffect(t, e, `[[emitter]]; name = "b"`)
	AssertErrorContains(t, otherName.UnmarshalBinary(data), `named "a" in the data, and "b" in the system`)
	otherCount := startInlineEffect(t, e, allMotionTypesEffect)
	AssertErrorContains(t, otherCount.UnmarshalBinary(data), "the data has 1 emitters, and the system has 5")
	AssertNear(t, "the particle count", len(readParticles(t, e, system)), 5, 0)
	system.Close()
	_, err := system.MarshalBinary()
	AssertErrorContains(t, err, "System.MarshalBinary", "closed")
}

func FuzzUnmarshal(f *testing.F) {
	f.Add(Inflate(f, Must(os.ReadFile("testdata/system-v1.bin"))(f)))
	e := NewEngine(f, engine.Options{})
	system := particles.New(e, loadInlineEffect(f, allMotionTypesEffect))
	f.Fuzz(func(t *testing.T, payload []byte) {
		if err := system.UnmarshalBinary(Deflate(t, payload)); err == nil {
			_ = e.Begin(FrameSeconds).End() // a huge velocity may fail the frame, but not the engine
			RequireNoError(t, e.Err())
		}
	})
}
