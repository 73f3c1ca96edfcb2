package particles_test

import (
	"fmt"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/solid"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestSubEmitterSpawnsOnEachTrigger(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	solid.Of(e).Add(solid.Box{Center: v(110, 0), Size: v(20, 200)})
	system := startInlineEffect(t, e, `
		[[emitter]]; name = "parent"; burst = 7; life = 1; speed = 200; bounce = 0.5; friction = 0
		[[emitter]]; name = "spawn"; parent = "parent"; on = "birth"; count = 2; life = inf
		[[emitter]]; name = "hit"; parent = "parent"; on = "hit"; count = 3; life = inf; speed = 10; direction = -90
		[[emitter]]; name = "death"; parent = "parent"; life = inf; inherit = 0.5; position = [0, 5]
		[[emitter]]; name = "grandchild"; parent = "death"; on = "birth"; count = 10; life = inf`)
	RunFrames(t, e, 90, FrameSeconds)
	for name, expected := range map[string]struct {
		count int
		particle
	}{
		"spawn":      {14, newParticle(v(0, 0), v(0, 0))},
		"hit":        {21, newParticle(v(90, 0), v(-10, 0))},
		"death":      {7, newParticle(v(25, 5), v(-50, 0))},
		"grandchild": {70, newParticle(v(49, 5), v(0, 0))},
	} {
		assertStats(t, system.Part(name), stats{Live: expected.count, Born: expected.count})
		for _, p := range readParticles(t, e, system.Part(name)) {
			assertVecNear(t, name+": the position", p.Position, expected.Position, 1.1)
			assertVecNear(t, name+": the velocity", p.Velocity, expected.Velocity, 0.01)
		}
	}
}

func TestSubEmitterHasOwnChancePoolAndSeeds(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	system := startInlineEffect(t, e, `
		[[emitter]]; name = "a"; life = 0.001
		[[emitter]]; name = "some"; parent = "a"; chance = 0.25; count = 2; life = inf; speed = [0, 100]; spread = 360
		[[emitter]]; name = "all"; parent = "a"; count = 5; life = inf; blend = "alpha"
		[[emitter]]; name = "few"; parent = "a"; count = 5; pool = 100; burst = 40; life = inf`)
	system.Part("a").Emit(20_000)
	RunFrames(t, e, 3, FrameSeconds)
	AssertNear(t, "the spawn count at a chance of 0.25", system.Part("some").Stats().Born, 10_000, 400)
	assertStats(t, system.Part("all"), stats{Live: 100_000, Born: 100_000})
	assertStats(t, system.Part("few"), stats{Live: 100, Born: 100, Dropped: 99_940})
	velocities := map[engine.Vec]bool{}
	for _, p := range readParticles(t, e, system.Part("some")) {
		velocities[p.Velocity] = true
	}
	AssertNear(t, "the number of distinct velocities", len(velocities), system.Part("some").Stats().Born, 2)
}

func TestSubEmitterRecursionIsBounded(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	system := startInlineEffect(t, e, `[[emitter]]; name = "a"; parent = "a"; count = 1000; burst = 1; life = 0.05`)
	RunFrames(t, e, 16, FrameSeconds)
	if actual := system.Stats(); actual.Live > 1<<21 || actual.Born < 1<<20 || actual.Dropped == 0 {
		t.Errorf("got stats %+v, expected Live <= 2^21, Born >= 2^20 and Dropped > 0", actual)
	}
	if allocatedBytes := e.Device().AllocatedBytes(); allocatedBytes > 256<<20 {
		t.Errorf("got %d allocated bytes, expected at most 256 MiB", allocatedBytes)
	}
}

func TestSubEmitterAgesParticlesFromEventTime(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	solid.Of(e).Add(solid.Box{Center: v(-1010, 0), Size: v(20, 200)})
	for _, timeline := range timelines {
		system := startInlineEffect(t, e, `
			[[emitter]]; name = "parent"; burst = 1; delay = 0.003; life = 1.488; speed = 800; direction = 180
			bounce = 1; friction = 0
			[[emitter]]; name = "birth"; parent = "parent"; on = "birth"; life = 5; speed = 20
			[[emitter]]; name = "hit"; parent = "parent"; on = "hit"; life = 5; speed = 1000; direction = -90
			response = 1
			[[emitter]]; name = "death"; parent = "parent"; life = 0.004; speed = 1000; bounce = 1
			[[emitter]]; name = "grandchild"; parent = "death"; life = 5; speed = 1000; direction = 90; bounce = 1`)
		system.Teleport(v(0, 7))
		snapshots := map[string]*particles.Snapshot{}
		if timeline.frameRate == 0 && !timeline.isPrewarmed { // they must already be aged in the frame of their spawn
			for _, name := range []string{"birth", "hit", "grandchild"} {
				snapshots[name] = system.Part(name).Snapshot()
			}
		}
		timeline.simulate(t, e, system, 1.5)
		for name, expected := range map[string]engine.Vec{
			"birth": v(20*1.497, 7), "hit": v(-1000+247, 7), "grandchild": v(-1000+800*0.238+4, 7+5),
		} {
			actual := readParticles(t, e, system.Part(name))
			if snapshots[name] != nil {
				actual = Must(snapshots[name].Particles())(t)
			}
			if len(actual) != 1 {
				t.Fatalf("%+v: got %d particles of %q, expected 1", timeline, len(actual), name)
			}
			assertVecNear(t, fmt.Sprintf("%+v: the position of %q", timeline, name), actual[0].Position, expected, 0.3)
		}
		system.Close()
	}
}
