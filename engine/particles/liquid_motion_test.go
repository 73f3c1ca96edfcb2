package particles_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/solid"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestLiquidMovesWithItsContainer(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	tank := addBasin(e, 30)
	start := tank.Position()
	system, count := startWaterInArea(t, e, engine.Bounds{Min: v(-30, -60), Max: v(30, 0)}, keepDefaults)
	sensor := particles.NewSolidSensor(e, tank)
	for i := range 240 {
		tank.MoveTo(start.Add(v(1.5, -1).Mul(float32(max(i-30, 0)))))
		RequireNoError(t, e.Begin(FrameSeconds).End())
	}
	assertInTank(t, readParticles(t, e, system), tank.Position().Sub(start), v(60, 80))
	AssertNear(t, "force / weight", sensor.Total().Force[1]/(600*float32(count)), 1, 0.05)
}

func TestLiquidStaysInMovingTankAtAnyFrameRate(t *testing.T) {
	repeat := func(step float64, count int) []float64 { return slices.Repeat([]float64{step}, count) }
	device := OpenDevice(t, nil)
	// Each list of frame durations is preceded by 1 s of acceleration, in frames as long as its first.
	for name, steps := range map[string][]float64{
		"10 fps":            repeat(0.1, 20),
		"60 fps":            repeat(FrameSeconds, 120),
		"240 fps":           repeat(1.0/240, 480),
		"one long frame":    slices.Concat(repeat(FrameSeconds, 60), repeat(1.5, 1), repeat(FrameSeconds, 30)),
		"many long frames":  slices.Concat(repeat(FrameSeconds, 60), repeat(1.5, 4), repeat(FrameSeconds, 30)),
		"5 fps":             repeat(0.2, 15),
		"one frame of 20 s": slices.Concat(repeat(FrameSeconds, 60), repeat(20, 1), repeat(FrameSeconds, 30)),
	} {
		t.Run(name, func(t *testing.T) {
			e := NewEngine(t, engine.Options{Device: device})
			tank := addTank(e, v(0, 0), v(60, 100))
			start := tank.Position()
			sensor := particles.NewSolidSensor(e, tank)
			system := startWater(t, e, keepDefaults)
			system.Insert(packTank(v(0, 0), v(60, 40), particleWidth)...)
			RunFrames(t, e, 5, FrameSeconds)
			var elapsed float64
			var offset engine.Vec
			for _, step := range slices.Concat(repeat(steps[0], int(1/steps[0]+0.5)), steps) {
				elapsed += step
				ramp := min(elapsed, 1)
				offset = v(100, -150).Mul(float32(ramp*ramp/2 + elapsed - ramp))
				tank.MoveTo(start.Add(offset))
				RequireNoError(t, e.Begin(step).End())
			}
			RequireNoError(t, e.Wait())
			force := sensor.Total().Force
			fluid := readParticles(t, e, system)
			assertInTank(t, fluid, offset, v(60, 50))
			AssertNear(t, "the level", computeLevel(fluid, -1e9, 1e9)+2*offset[1], 42, 0.5)
			AssertNear(t, "force / weight", force[1]/(600*float32(len(fluid))), 1, 0.03)
			for i := range fluid {
				fluid[i].Velocity = fluid[i].Velocity.Sub(v(100, -150))
			}
			AssertNear(t, "the RMS speed in the tank", computeRMSSpeed(fluid), 0, 8)
		})
	}
}

func TestLiquidPoursFromTiltingTankAtAnyFrameRate(t *testing.T) {
	device := OpenDevice(t, nil)
	countPoured := func(frameCount int) (pouredCount int) {
		e := NewEngine(t, engine.Options{Device: device})
		tank := addTank(e, v(0, 0), v(80, 80))
		system := startWater(t, e, keepDefaults)
		system.Insert(packTank(v(0, 0), v(80, 60), particleWidth)...)
		RunFrames(t, e, 5, FrameSeconds)
		for i := range frameCount {
			tank.TurnTo(0.9 * float32(i+1) / float32(frameCount))
			RequireNoError(t, e.Begin(1.5/float64(frameCount)).End())
		}
		RunFrames(t, e, 90, FrameSeconds)
		for _, p := range readParticles(t, e, system) {
			if p.Position[1] > 100 {
				pouredCount++
			}
		}
		return pouredCount
	}
	expected := countPoured(360)
	AssertNear(t, "the poured count at 240 fps", expected, 56, 15)
	for _, frameCount := range []int{1, 15} {
		AssertNear(t, fmt.Sprintf("the poured count in %d frames", frameCount), countPoured(frameCount), expected, 10)
	}
}

func TestLiquidWorkIsBoundedInConsecutiveLongFrames(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	system := startWater(t, e, keepDefaults)
	system.Insert(particle{})
	RunFrames(t, e, 1, 0)
	// A falling particle's speed is its gravity, 600, times the simulated seconds.
	assertSimulated := func(step, expected float64) {
		t.Helper()
		before := readParticles(t, e, system)[0].Velocity[1]
		RunFrames(t, e, 1, step)
		AssertNear(t, fmt.Sprintf("the part of %v s that was simulated", step),
			float64(readParticles(t, e, system)[0].Velocity[1]-before)/600, expected, 0.002)
	}
	assertSimulated(1.5, 1.5)
	assertSimulated(1.5, 0.125)
	assertSimulated(0.2, 0.125)
	assertSimulated(0.1, 0.1)
	assertSimulated(1.5, 0.725)
}

func TestLiquidSensorReadsWeightAt5FPSAfterPrewarm(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	sensor := particles.NewSolidSensor(e, addTank(e, v(0, 0), v(60, 300)))
	system := startWater(t, e, func(em *emitter) {
		em.Rate = 300
		em.Pool = 150
		em.Position = v(0, -80)
		em.Prewarm = 5
	})
	RunFrames(t, e, 8, 0.2)
	AssertNear(t, "force / weight", sensor.Total().Force[1]/(600*150), 1, 0.02)
	assertInTank(t, readParticles(t, e, system), v(0, 0), v(60, 46))
}

func TestLiquidRestsAndDrawsFarFromOrigin(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	system := startWater(t, e, func(em *emitter) {
		em.Color = engine.Evenly(engine.White)
		em.Foam = engine.White
	})
	// The last two are one period of the solver's fixed-point positions apart.
	origins := []engine.Vec{{0, 0}, {1e6, 0}, {-1e6, 1e6}, {-1e6 + 65536, 1e6}}
	var sensors []*particles.Sensor
	for _, origin := range origins {
		sensors = append(sensors, particles.NewSolidSensor(e, addTank(e, origin, v(60, 100))))
		system.Insert(packTank(origin, v(40, 60), particleWidth)...)
	}
	RunFrames(t, e, 480, FrameSeconds)
	fluid := readParticles(t, e, system)
	AssertNear(t, "the fastest drop's speed", computeMaxSpeed(fluid), 0, 2)
	for i, origin := range origins {
		count := len(fluid) / len(origins)
		assertInTank(t, fluid[i*count:][:count], origin, v(60, 44))
		AssertNear(t, "force / weight", sensors[i].Total().Force[1]/(600*float32(count)), 1, 0.01)
		capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
			f.Camera.Center = origin.Sub(v(0, 20))
			f.Camera.Zoom = 1.5
			system.Draw(f)
		})
		AssertNear(t, "the drawn area", capture.SumColor()[0]/(1.5*1.5), 62*45, 100)
		AssertNear(t, "the drawn center's offset", capture.Centroid().Len(), 0, 1)
	}
}

func TestLiquidHitsAreIndependentOfFrameRate(t *testing.T) {
	device := OpenDevice(t, nil)
	countHits := func(fps int) int {
		e := NewEngine(t, engine.Options{Device: device})
		floor := solid.Of(e).Add(solid.Box{Center: v(0, 60), Size: v(80, 20)})
		sensor := particles.NewSolidSensor(e, floor)
		startWater(t, e, func(em *emitter) {
			em.Rate = 300
			em.Duration = 1
		})
		RunFrames(t, e, 3*fps/2, 1/float64(fps))
		return sensor.Total().Entered
	}
	expected := countHits(60)
	for _, fps := range []int{10, 240} {
		AssertNear(t, fmt.Sprintf("the hits at %d fps", fps), countHits(fps), expected, expected/4)
	}
}
