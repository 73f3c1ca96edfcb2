package particles_test

import (
	"math"
	"os"
	"strings"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestSystemStopStartClearAndSetRate(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	system := startEmitter(t, e, func(em *emitter) {
		em.Rate = 60
		em.Burst = 5
		em.Life = exactly(100)
	})
	RunFrames(t, e, 60, FrameSeconds)
	system.Stop()
	RunFrames(t, e, 60, FrameSeconds)
	assertStats(t, system, stats{Live: 65, Born: 65})
	system.Start()
	system.SetRate(120)
	RunFrames(t, e, 30, FrameSeconds)
	assertStats(t, system, stats{Live: 130, Born: 130})
	system.Clear()
	RunFrames(t, e, 1, FrameSeconds)
	assertStats(t, system, stats{Live: 2, Born: 132})
}

func TestSystemStatsHaveFixedLatency(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	system := startEmitter(t, e, func(em *emitter) { em.Rate = 60 })
	for frame := 1; frame <= 10; frame++ {
		f := e.Begin(FrameSeconds)
		AssertNear(t, "the spawn count that was read back", system.Stats().Born, max(frame-engine.Latency, 0), 0)
		RequireNoError(t, f.End())
	}
}

func TestPrewarmIsSplitIntoSubmissions(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	for _, turbulence := range []float32{0, 50} {
		system := startEmitter(t, e, func(em *emitter) {
			em.Rate = 200
			em.Life = exactly(45)
			em.Prewarm = 60
			em.Turbulence = turbulence
		})
		before := e.Device().LastFence()
		RunFrames(t, e, 1, 0)
		assertStats(t, system, stats{Live: 9000, Born: 12_000})
		if submissionCount := e.Device().LastFence() - before; submissionCount < 30 {
			t.Errorf("got %d submissions for 60 s of prewarming, expected at least 30", submissionCount)
		}
		system.Close()
	}
}

func TestPrewarmAppliesToSubEmittersAndProducts(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	system := startInlineEffect(t, e, `
		[[emitter]]; name = "grandchild"; parent = "child"; life = inf; speed = 100; prewarm = 2
		[[emitter]]; name = "product"; kind = "c"; life = inf; speed = 100
		[[emitter]]; name = "child"; parent = "parent"; life = 0.25
		[[emitter]]; name = "parent"; burst = 1; life = 0.25; prewarm = 1
		[[emitter]]; kind = "a"; burst = 1; life = 9; speed = 100; position = [-56, 0]; prewarm = 1
		[[emitter]]; kind = "b"; burst = 1; life = 9; prewarm = 1.5
		[[reaction]]; between = ["a", "b"]; become = ["", "c"]`)
	for _, name := range []string{"grandchild", "product"} {
		actual := readParticles(t, e, system.Part(name))
		if len(actual) != 1 || abs(actual[0].Position[0]-50) > 0.1 {
			t.Errorf("%q: got %+v, expected one particle at x = 50", name, actual)
		}
	}
}

func TestOneShotClosesAutomatically(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	effect := newPixelEffect(func(em *emitter) {
		em.Burst = 100_000
		em.Life = particles.Range{0.1, 0.3}
	})
	effect.Emitters = append(effect.Emitters, newPixelEffect(func(em *emitter) {
		em.Rate = 10
		em.Delay = 0.5
		em.Duration = 0.2
		em.Life = exactly(0.2)
	}).Emitters...)
	var previousBytes int
	for round := range 4 {
		system := particles.Play(e, effect, engine.V(5, 5))
		frameCount := 0
		for !system.Done() && frameCount < 100 {
			frameCount++
			f := e.Begin(FrameSeconds)
			system.Draw(f)
			RequireNoError(t, f.End())
		}
		AssertNear(t, "the duration in frames", frameCount, 54, 3)
		assertStats(t, system, stats{Born: 100_002})
		RenderFrame(t, e, FrameSeconds, system.Draw) // drawing a finished one-shot is not an error
		RunFrames(t, e, 130, FrameSeconds)
		allocatedBytes := e.Device().AllocatedBytes()
		if round > 1 && allocatedBytes > previousBytes {
			t.Errorf("round %d: got %d allocated bytes, expected at most %d", round, allocatedBytes, previousBytes)
		}
		previousBytes = allocatedBytes
	}
	if total := particles.Total(e); total != (stats{Born: 400_008}) {
		t.Errorf("got total stats %+v, expected only 400008 spawns", total)
	}
}

func TestOneShotClosesAfterItsSubEmitters(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	effect := loadInlineEffect(t, `[[emitter]]; name = "a"; burst = 50; life = 0.2; parent = "a"; chance = 0.5`)
	system := particles.Play(e, effect, v(0, 0))
	for frame := 0; !system.Done(); frame++ {
		RequireNoError(t, e.Begin(FrameSeconds).End())
		if frame > 600 {
			t.Fatal("the one-shot is still running, expected it to be done within 600 frames")
		}
	}
	AssertNear(t, "the spawn count of all generations", particles.Total(e).Born, 100, 30)
}

func TestOneShotClosesWithClosedPart(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	effect := loadInlineEffect(t, `
		[[emitter]]; name = "continuous"; rate = 100; life = inf
		[[emitter]]; name = "burst"; burst = 10; life = 0.2`)
	system := particles.Play(e, effect, v(0, 0))
	RunFrames(t, e, 3, FrameSeconds)
	system.Part("continuous").Close()
	RunFrames(t, e, 3, FrameSeconds)
	if system.Done() {
		t.Fatal("the one-shot is done, expected it to run while its open emitter has particles")
	}
	RunFrames(t, e, 20, FrameSeconds)
	if !system.Done() {
		t.Error("the one-shot is still running, expected it to be done after its last particle died")
	}
}

func TestSystemRejectsInvalidArguments(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	system := startEmitter(t, e, func(em *emitter) {
		em.Burst = 1
		em.Life = particles.InfiniteLifetime()
	})
	closed := startEmitter(t, e, keepDefaults)
	closed.Close()
	nan := float32(math.NaN())
	nanGravityEffect := newPixelEffect(func(em *emitter) { em.Gravity[1] = nan })
	zeroEmitterEffect := particles.Effect{Emitters: []emitter{{}}}
	for expected, call := range map[string]func(){
		"System.MoveTo: position is NaN":               func() { system.MoveTo(engine.V(0, nan)) },
		"System.TurnTo: angle is NaN":                  func() { system.TurnTo(nan) },
		"System.Emit: count is -1":                     func() { system.Emit(-1) },
		"System.SetRate: rate is +Inf":                 func() { system.SetRate(math.Inf(1)) },
		"System.Prewarm: seconds is 1e+09":             func() { system.Prewarm(1e9) },
		"System.Insert: particles[0]: Velocity is NaN": func() { system.Insert(particle{Velocity: v(nan, 0)}) },
		`no emitter is named "flames"`:                 func() { system.Part("flames").Emit(1) },
		"System.Start: the system is closed":           closed.Start,
		"particles.New: Emitters[0].Gravity":           func() { particles.New(e, nanGravityEffect) },
		"particles.New: Emitters[0].Life":              func() { particles.New(e, zeroEmitterEffect) },
		"particles.New: len(Emitters) is 0":            func() { particles.New(e, particles.Effect{}) },
	} {
		f := e.Begin(FrameSeconds)
		call()
		system.Draw(f)
		capture := f.Capture()
		AssertErrorContains(t, f.End(), expected)
		if red := Must(capture.Image())(t).NRGBAAt(64, 64).R; red != 0xff {
			t.Errorf("after %q: got red %d at the particle, expected 255", expected, red)
		}
	}
	assertStats(t, system, stats{Live: 1, Born: 1})
}

func TestPresetsAreVisibleAndDropNoSpawns(t *testing.T) {
	presets := map[string]func() particles.Effect{
		"blood":     particles.Blood,
		"explosion": particles.Explosion,
		"fire":      particles.Fire,
		"rain":      particles.Rain,
		"smoke":     particles.Smoke,
		"snow":      particles.Snow,
		"sparks":    particles.Sparks,
		"steam":     particles.Steam,
		"water":     particles.Water,
	}
	device := OpenDevice(t, nil)
	for _, file := range Must(os.ReadDir("presets"))(t) {
		e := NewEngine(t, engine.Options{Device: device})
		addFloor(e).Teleport(v(0, 60))
		system := particles.New(e, presets[strings.TrimSuffix(file.Name(), ".toml")]())
		RunFrames(t, e, 12, FrameSeconds)
		litCount := len(RenderFrame(t, e, FrameSeconds, system.Draw).FindLitPixels())
		if litCount < 40 {
			t.Errorf("%s: got %d lit pixels, expected at least 40", file.Name(), litCount)
		}
		if droppedCount := system.Stats().Dropped; droppedCount > 0 {
			t.Errorf("%s: got %d dropped spawns, expected 0", file.Name(), droppedCount)
		}
	}
}

func TestSteadyFrameDoesNotAllocate(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	systems := []*particles.System{particles.New(e, particles.Fire())}
	for range 200 {
		systems = append(systems, startEmitter(t, e, func(em *emitter) { configureDrift(em, 50) }))
	}
	frameCount := 0
	runFrame := func() {
		frameCount++
		f := e.Begin(FrameSeconds)
		for _, system := range systems {
			system.MoveTo(engine.UnitVector(float32(frameCount)))
			system.Draw(f)
		}
		systems[1].Emit(1)
		systems[2].Insert(particles.Particle{})
		systems[3].Stats()
		if err := f.End(); err != nil {
			t.Fatal(err)
		}
	}
	for range 300 {
		runFrame()
	}
	if allocations := testing.AllocsPerRun(50, runFrame); allocations != 0 {
		t.Errorf("got %v allocations per frame, expected 0", allocations)
	}
}

func TestSteadyFrameWithPhysicsDoesNotAllocate(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	basin := addBasin(e, 60)
	particles.NewSolidSensor(e, basin)
	sensor := particles.NewSensor(e, particles.Region{Size: v(100, 100)})
	systems := []*particles.System{
		startInlineEffect(t, e, boilingEffect),
		particles.New(e, particles.Rain()),
		startInlineEffect(t, e, `
			[[emitter]]; rate = 60; speed = 200; position = [0, -9]; trail = 0.1; light = 1; bounce = 0.5
			stain = "#f00"; report = "hit"`),
	}
	systems[0].Part("water").Insert(particles.Pack(engine.Bounds{Min: v(-60, -40), Max: v(60, 0)}, particleWidth)...)
	fire := systems[0].Part("fire")
	elapsed := 0.0
	runFrame := func() {
		f := e.Begin(FrameSeconds)
		elapsed += FrameSeconds
		basin.MoveTo(v(float32(math.Sin(elapsed)), -298))
		fire.Emit(1)
		particles.Force{Wind: v(10, 0)}.Apply(f)
		for _, system := range systems {
			system.Draw(f)
		}
		particles.Events(e)
		sensor.Total()
		RequireNoError(t, f.End())
	}
	for range 150 {
		runFrame()
	}
	if allocations := testing.AllocsPerRun(30, runFrame); allocations > 0 {
		t.Errorf("got %v allocations per frame, expected 0", allocations)
	}
}
