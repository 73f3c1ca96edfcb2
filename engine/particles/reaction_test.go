package particles_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/solid"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// startReaction starts emitters of the kinds "a", "b" and "c", and a reaction between "a" and "b" with additional keys.
func startReaction(t *testing.T, e *engine.Engine, keys string) *particles.System {
	t.Helper()
	var text string
	for _, kind := range []string{"a", "b", "c"} {
		text += fmt.Sprintf("[[emitter]]; name = %q; kind = %[1]q; life = inf; bounce = 1; friction = 0;", kind)
	}
	return startInlineEffect(t, e, text+`[[reaction]]; between = ["a", "b"];`+keys)
}

const boilingEffect = `
	[[emitter]]; name = "fire"; kind = "fire"; life = inf; shape = "box"; extent = [100, 60]; speed = 80; spread = 360
	bounce = 1
	[[emitter]]; name = "water"; kind = "water"; phase = "liquid"; life = inf; gravity = [0, 300]
	[[emitter]]; name = "steam"; kind = "steam"; phase = "gas"; life = inf
	[[reaction]]; between = ["fire", "water"]; become = ["", "steam"]; chance = 0.3; report = true`

func TestReactionConservesCountsDeterministically(t *testing.T) {
	simulate := func() []particle {
		e := NewEngine(t, engine.Options{})
		addBasin(e, 60)
		system := startInlineEffect(t, e, boilingEffect)
		system.Teleport(v(0, -60))
		system.Part("fire").Emit(700)
		fluid := particles.Pack(engine.Bounds{Min: v(-60, -120), Max: v(60, 0)}, particleWidth)
		system.Part("water").Insert(fluid...)
		// A second system's identical reaction must not apply twice, and its fire must react with the same water.
		other := startInlineEffect(t, e, boilingEffect)
		other.Teleport(v(0, -60))
		other.Part("fire").Emit(100)
		reactionCount := 0
		for range 12 {
			RunFrames(t, e, 1, FrameSeconds)
			events, dropped := particles.Events(e)
			reactionCount += len(events) + dropped
			consumedFire := 800 - system.Part("fire").Stats().Live - other.Part("fire").Stats().Live
			consumedWater := len(fluid) - system.Part("water").Stats().Live
			steamCount := system.Part("steam").Stats().Live
			if consumedFire != reactionCount || consumedWater != reactionCount || steamCount != reactionCount {
				t.Fatalf("got %d consumed fire, %d consumed water and %d steam particles, expected %d of each",
					consumedFire, consumedWater, steamCount, reactionCount)
			}
			for _, event := range events {
				if event.Trigger != particles.Reacted || event.Kind != "fire" || event.Other != "water" {
					t.Fatalf("got event %+v, expected a reaction of fire with water", event)
				}
			}
		}
		if reactionCount < 500 {
			t.Errorf("got %d reactions, expected at least 500", reactionCount)
		}
		return readParticles(t, e, system)
	}
	if !slices.Equal(simulate(), simulate()) {
		t.Error("got different particles in a second run, expected identical ones")
	}
}

func TestReactionChanceIsIndependentOfFrameRate(t *testing.T) {
	device := OpenDevice(t, nil)
	for _, fps := range []int{30, 240} {
		e := NewEngine(t, engine.Options{Device: device})
		system := startInlineEffect(t, e, `
			[[emitter]]; name = "a"; kind = "a"; life = inf
			[[emitter]]; name = "b"; kind = "b"; life = inf
			[[reaction]]; between = ["a", "b"]; become = ["", "b"]; chance = 0.1`)
		system.Insert(particles.Pack(engine.Bounds{Max: v(1000, 1000)}, 20)...)
		RunFrames(t, e, 1, 0)
		RunFrames(t, e, fps/10, 1/float64(fps))
		pairCount := system.Part("b").Stats().Born
		remainingFraction := float64(system.Part("a").Stats().Live) / float64(pairCount)
		AssertNear(t, "the remaining fraction", remainingFraction, math.Pow(0.9, 6), 0.03)
		assertStats(t, system.Part("b"), stats{Live: pairCount, Born: pairCount})
	}
}

func TestReactionAppliesWhileAnotherSystemPrewarms(t *testing.T) {
	device := OpenDevice(t, nil)
	effect := loadInlineEffect(t, `
		[[emitter]]; name = "a"; kind = "a"; life = inf
		[[emitter]]; name = "b"; kind = "b"; life = inf
		[[reaction]]; between = ["a", "b"]; become = ["", "b"]; chance = 0.1`)
	for _, lastStepSeconds := range []float64{0, 1.0 / 240, FrameSeconds} {
		e := NewEngine(t, engine.Options{Device: device})
		particles.New(e, effect) // its reaction runs instead of the identical one of system
		system := particles.New(e, effect)
		system.Insert(particles.Pack(engine.Bounds{Max: v(1000, 1000)}, 20)...)
		RunFrames(t, e, 1, lastStepSeconds)
		initialCount := system.Part("a").Stats().Live
		system.Prewarm(0.1)
		RunFrames(t, e, 1, 0)
		remainingFraction := float64(system.Part("a").Stats().Live) / float64(initialCount)
		label := fmt.Sprintf("the remaining fraction after a step of %.4f s", lastStepSeconds)
		AssertNear(t, label, remainingFraction, math.Pow(0.9, 6), 0.03)
	}
}

func TestReactionWithinOneKindRespectsWallsAndDistance(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	solid.Of(e).Add(solid.Segment{From: v(100, -50), To: v(100, 50)})
	system := startInlineEffect(t, e, `
		[[emitter]]; name = "h"; kind = "h"; life = inf
		[[emitter]]; name = "h2"; kind = "h2"; life = inf
		[[reaction]]; between = ["h", "h"]; become = ["h2", ""]`)
	system.Part("h").Insert(make([]particle, 101)...)                                     // all in one cell
	system.Part("h").Insert(particle{Position: v(99, 0)}, particle{Position: v(101, 0)})  // separated by the wall
	system.Part("h").Insert(particle{Position: v(200, 0)}, particle{Position: v(207, 0)}) // out of range
	RunFrames(t, e, 150, FrameSeconds)
	assertStats(t, system.Part("h"), stats{Live: 5, Born: 105})
	assertStats(t, system.Part("h2"), stats{Live: 50, Born: 50})
}

func TestReactionAndSensorUseSweptPath(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	for _, become := range []string{`["", "b"]`, `["a", ""]`, `["", ""]`} {
		for _, frameRate := range []int{240, 30, 10, 2} {
			system := startReaction(t, e, "report = true; become = "+become)
			sensor := particles.NewSensor(e, particles.Region{Center: v(0, -40), Size: v(1e5, 8)})
			for i := range 200 {
				system.Part("a").Insert(newParticle(v(float32(20*i), -60-float32(i)/4), v(0, 800)))
				system.Part("b").Insert(newParticle(v(float32(20*i), 0), v(0, 0)))
			}
			RunFrames(t, e, 1, 0)
			RunFrames(t, e, frameRate/2, 1/float64(frameRate))
			events, _ := particles.Events(e)
			if actual := sensor.Read("a"); len(events) != 200 || actual.Entered != 200 || actual.Count != 0 {
				t.Fatalf("%s at %d fps: got %d reactions and the reading %+v, expected 200 reactions and entries",
					become, frameRate, len(events), actual)
			}
			for _, event := range events {
				hasSource := event.Kind == "a" && event.Other == "b" && event.System == system
				if !hasSource || abs(event.Position[1]+6) > 0.01 {
					t.Fatalf("%s: got event %+v, expected \"a\" at y = -6", become, event)
				}
			}
			system.Close()
			sensor.Close()
		}
	}
}

func TestReactionAndSensorFollowBounce(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	floorSensor := particles.NewSolidSensor(e, addFloor(e))
	system := startReaction(t, e, `distance = 2; become = ["c", ""]`)
	sensor := particles.NewSensor(e, particles.Region{Center: v(0, -8), Size: v(1000, 2)})
	// Each "a" is 20 above the floor at the start of the step and, unless it reacts, again at its end.
	system.Part("a").Insert(newParticle(v(0, -20), v(2400, 2400)), newParticle(v(200, -20), v(2400, 2400)))
	system.Part("b").Insert(newParticle(v(25, -5), v(0, 0)), newParticle(v(220, -20), v(0, 0)))
	RunFrames(t, e, 1, 0)
	RunFrames(t, e, 1, FrameSeconds)
	assertStats(t, system.Part("c"), stats{Live: 1, Born: 1})
	assertVecNear(t, "the product's position", readParticles(t, e, system.Part("c"))[0].Position, v(23.6, -3.6), 0.1)
	AssertNear(t, "the region's entries", sensor.Read("a").Entered, 3, 0)
	AssertNear(t, "the floor's entries", floorSensor.Read("a").Entered, 2, 0)
}

func TestReactionCompletesInDenseCluster(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	for _, c := range []struct{ distance, spacing float32 }{{6, 1}, {30, 4}, {6, 0.25}} {
		system := startReaction(t, e, fmt.Sprintf(`become = ["a", ""]; distance = %v`, c.distance))
		center := v(3.1, 3.2)
		expected := 0
		partners := particles.Pack(engine.BoundsOf(v(0, 0)).Grown(3*c.distance), c.spacing)
		for _, partner := range partners {
			if partner.Position.Sub(center).Len() >= c.distance {
				expected++
			}
		}
		system.Part("b").Insert(partners...)
		system.Part("a").Insert(particle{Position: center})
		RunFrames(t, e, 2, FrameSeconds)
		AssertNear(t, fmt.Sprintf("%+v: the remaining partners", c), system.Part("b").Stats().Live, expected, 0)
		system.Close()
	}

	system := startReaction(t, e, `become = ["c", ""]`)
	system.Part("a").Emit(8000)
	system.Part("b").Emit(8001)
	RunFrames(t, e, 8, FrameSeconds)
	assertStats(t, system.Part("b"), stats{Live: 1, Born: 8001})
	assertStats(t, system.Part("c"), stats{Live: 8000, Born: 8000})
}

func TestReactionSkipsNearerPartnerBehindWall(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	solid.Of(e).Add(solid.Segment{From: v(1, -50), To: v(1, 50)})
	system := startReaction(t, e, "")
	system.Part("a").Insert(particle{})
	system.Part("b").Insert(particle{Position: v(2, 0)}, particle{Position: v(-5, 0)})
	RunFrames(t, e, 2, FrameSeconds)
	if actual := readParticles(t, e, system); len(actual) != 1 || actual[0].Position != v(2, 0) {
		t.Errorf("got particles %+v, expected only the one behind the wall", actual)
	}
}

func TestReactionWithoutConsumptionReportsAtFixedRate(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	for _, frameRate := range []int{240, 50, 10} {
		system := startReaction(t, e, `become = ["a", "b"]; report = true
			[[reaction]]; between = ["a", "c"]; become = ["a", "c"]; report = true`)
		system.Insert(particle{})
		RunFrames(t, e, 1, 0)
		RunFrames(t, e, frameRate/2, 1/float64(frameRate))
		events, _ := particles.Events(e)
		AssertNear(t, fmt.Sprintf("the event count at rest at %d fps", frameRate), len(events), 2*30, 0)

		// Each of 100 contacts lasts for 12 / 720 s, so it has one event at its start and one periodic event.
		system.Clear()
		system.Part("a").Insert(newParticle(v(-20, 0), v(720, 0)))
		for i := range 100 {
			system.Part("b").Insert(particle{Position: v(3*float32(i), 0)})
		}
		RunFrames(t, e, 1, 0)
		RunFrames(t, e, frameRate/2, 1/float64(frameRate))
		events, _ = particles.Events(e)
		AssertNear(t, fmt.Sprintf("the event count in motion at %d fps", frameRate), len(events), 200, 0)
		system.Close()
	}
}

func TestReactionReportsPathTooLongToSearch(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	system := startReaction(t, e, "")
	system.Part("a").Insert(newParticle(v(0, 100), v(1e8, 0)))
	system.Part("b").Insert(particle{})
	RunFrames(t, e, 2, FrameSeconds)
	AssertErrorContains(t, e.Begin(0).End(), `kind "a"`, "Reaction.Distance")
}

func TestDuplicateReactionMakesProductsWhilePrewarming(t *testing.T) {
	effect := loadInlineEffect(t, `
		[[emitter]]; name = "a"; kind = "a"; life = inf; burst = 50
		[[emitter]]; name = "b"; kind = "b"; life = inf; burst = 1
		[[emitter]]; name = "c"; kind = "c"; life = inf
		[[reaction]]; between = ["a", "b"]; become = ["c", "b"]`)
	e := NewEngine(t, engine.Options{})
	particles.New(e, effect).Teleport(v(1000, 0))
	system := particles.New(e, effect)
	system.Prewarm(0.1)
	RunFrames(t, e, 1, 0)
	AssertNear(t, "the reactant count", system.Part("a").Stats().Live, 0, 0)
	AssertNear(t, "the product count", system.Part("c").Stats().Live, 50, 0)
}
