package particles_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/solid"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestSensorMeasuresEachKindInRegion(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	system := startInlineEffect(t, e, `
		[[emitter]]; name = "a"; kind = "a"; life = inf; mass = 3
		[[emitter]]; name = "b"; kind = "b"; life = inf
		[[emitter]]; name = "c"; life = inf`)
	system.Part("a").Insert(
		newParticle(v(0, 0), v(6, 0)),     // in both regions
		newParticle(v(30, 30), v(0, -12)), // only in the disc
		newParticle(v(45, -45), v(0, 0)),  // only in the bar
		newParticle(v(500, 0), v(0, 0)),   // in neither
	)
	system.Part("b").Insert(newParticle(v(0, 0), v(-60, 0)))
	system.Part("c").Emit(9)
	disc := particles.NewSensor(e, particles.Region{Size: v(100, 100), Rounding: 50})
	bar := particles.NewSensor(e, particles.Region{Size: v(200, 10), Angle: -math.Pi / 4})
	RunFrames(t, e, 2, FrameSeconds)
	expected := particles.Reading{Count: 2, Entered: 2, Mass: 6, Velocity: v(3, -6)}
	if actual := disc.Read("a"); actual != expected {
		t.Errorf("got the disc's reading %+v, expected %+v", actual, expected)
	}
	assertVecNear(t, "the mean velocity of all kinds", disc.Total().Velocity, v(-6, -36.0/7), 0.001)
	AssertNear(t, "the disc's total count", disc.Total().Count, 3, 0)
	AssertNear(t, "the bar's count", bar.Read("a").Count, 2, 0)
	AssertNear(t, "the count of an unknown kind", bar.Read("none").Count, 0, 0)
	bar.Close()
	system.Close()
	RunFrames(t, e, 2, FrameSeconds)
	AssertNear(t, "the count after the system closed", disc.Total().Count, 0, 0)
	disc.Region.Size[0] = float32(math.NaN())
	AssertErrorContains(t, e.Begin(FrameSeconds).End(), "Sensor", "Region.Size")
	disc.Close()
	particles.NewSolidSensor(e, new(solid.World).Add(solid.Circle{Radius: 1}))
	AssertErrorContains(t, e.Begin(FrameSeconds).End(), "NewSolidSensor", "not in this engine's world")
}

func TestSensorEnteredCountsEachEntryOnce(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	system := startInlineEffect(t, e, `[[emitter]]; kind = "a"; life = inf`)
	for x := range 10 {
		system.Insert(particle{Position: v(float32(100*x), 5)}) // on the region's edge
	}
	sensor := particles.NewSensor(e, particles.Region{Size: v(10, 10)})
	RunFrames(t, e, 5, FrameSeconds)
	AssertNear(t, "the entries at rest", sensor.Total().Entered, 1, 0)
	sensor.Region.Center = v(450, 0)
	RunFrames(t, e, 2, 0.1)
	AssertNear(t, "the entries after a sweep", sensor.Total().Entered, 5, 0)
	sensor.Teleport(particles.Region{Center: v(900, 0), Size: v(10, 10)})
	RunFrames(t, e, 2, FrameSeconds)
	if actual := sensor.Total(); actual.Entered != 6 || actual.Count != 1 {
		t.Errorf("got the reading %+v after a teleport, expected Count 1 and Entered 6", actual)
	}
}

func TestSensorCountsRestoredParticleOnce(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	system := startInlineEffect(t, e, `[[emitter]]; kind = "a"; life = inf; burst = 3`)
	saved := readParticles(t, e, system)
	system.Clear()
	system.Insert(saved...)
	sensor := particles.NewSensor(e, particles.Region{Size: v(10, 10)})
	RunFrames(t, e, 2, FrameSeconds)
	AssertNear(t, "the entries", sensor.Total().Entered, 3, 0)
}

func TestSolidSensorMeasuresMomentumFlux(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	sensor := particles.NewSolidSensor(e, solid.Of(e).Add(solid.Box{Center: v(60, 0), Size: v(20, 200)}))
	startInlineEffect(t, e, `[[emitter]]; rate = 6000; life = 0.5; speed = 300; mass = 2; bounce = 0.5; friction = 0`)
	RunFrames(t, e, 120, FrameSeconds)
	actual := sensor.Read("")
	assertVecNear(t, "the force", actual.Force, v(6000*2*450, 0), 20_000)
	assertVecNear(t, "the velocity", actual.Velocity, v(300, 0), 0.01)
	AssertNear(t, "the count", actual.Count, 100, 1)
}

func TestSolidSensorIsStableForRestingParticles(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	for _, c := range []struct {
		origin    engine.Vec
		collision string
		speed     float32
	}{{v(0, 0), "bounce", 0}, {v(1e6, 0), "bounce", 0}, {v(0, 0), "stick", 48}} {
		platform := solid.Of(e).Add(solid.Box{Center: c.origin.Add(v(0, 10)), Size: v(400, 20)})
		sensor := particles.NewSolidSensor(e, platform)
		sensor.Smoothing = 0.02
		system := startInlineEffect(t, e, fmt.Sprintf(`
			[[emitter]]; burst = 10; life = inf; shape = "line"; extent = [100, 0]
			position = [0, -0.5]; gravity = [0, 500]; collision = %q`, c.collision))
		system.Teleport(c.origin)
		for frame := range 90 {
			if frame%5 == 0 {
				RunFrames(t, e, 1, 0)
			}
			platform.MoveTo(platform.Position().Add(v(c.speed/240, 0)))
			RunFrames(t, e, 1, 1.0/240)
			actual := sensor.Total()
			isStable := actual.Count == 10 &&
				actual.Force.Sub(v(0, 5000)).Len() < 50 &&
				actual.Velocity.Sub(v(c.speed, 0)).Len() < 0.1
			if frame > 70 && !isStable {
				t.Fatalf("%+v, frame %d: got %+v, expected Count 10, Force (0, 5000) and the platform's velocity",
					c, frame, actual)
			}
		}
		system.Close()
		platform.Close()
	}
}
