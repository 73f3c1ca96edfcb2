package particles_test

import (
	"math"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/solid"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestGasFollowsIdealGasLawAndBarometricFormula(t *testing.T) {
	device := OpenDevice(t, nil)
	// measure returns the forces on the ceiling and on one side of a closed box, and the particles' mean distance from
	// the ceiling.
	measure := func(count int, buoyancy float32) (ceilingForce, sideForce, meanDepth float32) {
		e := NewEngine(t, engine.Options{Device: device})
		var sensors []*particles.Sensor
		for i := range 4 {
			angle := float32(i) * math.Pi / 2
			wall := solid.Box{Center: engine.UnitVector(angle).Mul(105), Size: v(10, 220), Angle: angle}
			sensor := particles.NewSolidSensor(e, solid.Of(e).Add(wall))
			sensor.Smoothing = 1
			sensors = append(sensors, sensor)
		}
		system := startEmitter(t, e, func(em *emitter) {
			em.Burst = count
			em.Life = particles.InfiniteLifetime()
			em.Phase = particles.Gas
			em.Drag = 2
			em.Agitation = 60
			em.Shape = particles.Box
			em.Extent = v(190, 190)
			em.Gravity = v(0, -buoyancy)
			em.Mass = 0.5
		})
		RunFrames(t, e, 480, FrameSeconds)
		assertStats(t, system, stats{Live: count, Born: count})
		ceilingForce = -sensors[3].Total().Force[1]
		sideForce = sensors[0].Total().Force[0]
		meanDepth = 100 - computeLevel(readParticles(t, e, system), -100, 100)/2
		return ceilingForce, sideForce, meanDepth
	}
	// The pressure of an ideal gas is its density times the square of its thermal speed, Agitation.
	_, sideForce, _ := measure(4000, 0)
	AssertNear(t, "the relative force on a side", sideForce/(4000*0.5*60*60/200), 1, 0.05)
	ceilingForce, _, meanDepth := measure(2000, 150)
	doubledForce, _, _ := measure(4000, 150)
	AssertNear(t, "the force ratio for twice the particles", doubledForce/ceilingForce, 2, 0.12)
	AssertNear(t, "the mean distance from the ceiling", meanDepth, 60*60/150, 3)
}

func TestGasKeepsThermalSpeedAtHighDrag(t *testing.T) {
	device := OpenDevice(t, nil)
	for _, fps := range []int{10, 240} {
		e := NewEngine(t, engine.Options{Device: device})
		system := startEmitter(t, e, func(em *emitter) {
			em.Burst = 2000
			em.Life = particles.InfiniteLifetime()
			em.Phase = particles.Gas
			em.Drag = 50
			em.Agitation = 60
		})
		RunFrames(t, e, fps/5, 1/float64(fps))
		AssertNear(t, "the RMS speed along an axis", computeRMSSpeed(readParticles(t, e, system))/math.Sqrt2, 60, 2)
	}
}
