package particles_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/solid"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// newRandomEffect returns two jets that cross above a floor and react, with a sub-emitter for each trigger.
func newRandomEffect(random *rand.Rand) particles.Effect {
	randomBetween := func(low, high float32) float32 { return low + (high-low)*random.Float32() }
	newEmitter := func(name string) emitter {
		em := particles.Plain()
		em.Name = name
		em.Kind = name
		em.Life = particles.Range{randomBetween(0.2, 0.4), randomBetween(0.5, 0.9)}
		em.Speed = particles.Range{randomBetween(0, 300), randomBetween(400, 1200)}
		em.Spread = randomBetween(0.5, 2)
		em.Gravity = v(0, randomBetween(0, 900))
		em.Drag = randomBetween(0, 1)
		em.Turbulence = randomBetween(0, 200) * float32(random.IntN(2))
		return em
	}
	a := newEmitter("a")
	b := newEmitter("b")
	product := newEmitter("product")
	a.Rate = 20_000
	a.Shape = particles.Box
	a.Extent = v(6000, 100)
	a.Position = v(0, -150)
	a.Direction = randomBetween(0.5, 1.2)
	b.Rate = 15_000
	b.Shape = particles.Box
	b.Extent = v(6000, 100)
	b.Position = v(0, -100)
	b.Direction = randomBetween(2, 4)
	a.Collision = particles.Bounce
	a.Bounce = randomBetween(0.3, 0.9)
	a.CollisionRadius = float32(random.IntN(2))
	b.Collision = [...]particles.Collision{particles.PassThrough, particles.Bounce, particles.Die}[random.IntN(3)]

	parent := newEmitter("parent")
	parent.Rate = float64(randomBetween(100, 900))
	parent.Burst = random.IntN(200) + 1
	parent.BurstEvery = float64(randomBetween(0.01, 0.3))
	effect := particles.Effect{Emitters: []emitter{a, b, product, parent}}
	for i, trigger := range []particles.Trigger{particles.Birth, particles.Death, particles.Death} {
		child := newEmitter(fmt.Sprint("child", i))
		child.Parent = effect.Emitters[3+i].Name
		child.On = trigger
		child.Count = 1 + random.IntN(2)
		child.Chance = randomBetween(0.5, 1)
		effect.Emitters = append(effect.Emitters, child)
	}
	splash := newEmitter("splash")
	splash.Parent = "a"
	splash.On = particles.Hit
	effect.Emitters = append(effect.Emitters, splash)
	effect.Reactions = []particles.Reaction{{
		Between:  [2]string{"a", "b"},
		Become:   [...][2]string{{"product", ""}, {"product", "b"}, {"a", "product"}}[random.IntN(3)],
		Distance: randomBetween(3, 8),
		Chance:   min(randomBetween(0.6, 1.4), 1),
	}}
	return effect
}

func TestRandomEffectsAreIndependentOfFrameRate(t *testing.T) {
	device := OpenDevice(t, nil)
	effectCount := 6
	if testing.Short() {
		effectCount = 1
	}
	for seed := range uint64(effectCount) {
		random := rand.New(rand.NewPCG(seed, 12))
		effect := newRandomEffect(random)
		region := particles.Region{
			Center:   v(0, -50*random.Float32()-40),
			Size:     v(10_000, 1+7*random.Float32()),
			Rounding: 4,
		}
		var expected map[string]int
		for _, frameRate := range []int{240, 60, 20} {
			e := NewEngine(t, engine.Options{Device: device, Seed: seed})
			solid.Of(e).Add(solid.Box{Center: v(0, 10), Size: v(12_000, 20)})
			system := particles.New(e, effect)
			sensor := particles.NewSensor(e, region)
			RunFrames(t, e, frameRate, 1/float64(frameRate))
			actual := map[string]int{"Entered": sensor.Total().Entered, "Dropped": system.Stats().Dropped}
			for _, em := range effect.Emitters {
				actual[em.Name] = system.Part(em.Name).Stats().Born
			}
			RequireNoError(t, e.Close())
			t.Logf("seed %d at %d fps: %v", seed, frameRate, actual)
			if expected == nil {
				expected = actual
			}
			if actual["product"] < 10_000 || actual["Entered"] < 10_000 || actual["Dropped"] > 0 {
				t.Errorf("seed %d: got %v, expected 10,000 reactions and entries, and no dropped spawns", seed, actual)
			}
			for name, count := range actual {
				tolerance := 0 // only the counts that depend on paths have integration error
				if name == "product" || name == "Entered" || name == "splash" {
					tolerance = expected[name] / 50
				}
				label := fmt.Sprintf("seed %d at %d fps: the count of %q", seed, frameRate, name)
				AssertNear(t, label, count, expected[name], tolerance)
			}
		}
	}
}
