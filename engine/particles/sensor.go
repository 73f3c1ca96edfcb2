package particles

import (
	"errors"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/solidworld"
	"github.com/brume-engine/brume/engine/particles/internal/sensors"
	"github.com/brume-engine/brume/engine/solid"
)

const defaultSmoothingSeconds = 0.2

// Region is a rectangle with rounded corners. Angle is in radians, and Rounding is the corner radius: half of Size
// gives a disc.
type Region struct {
	Center, Size    engine.Vec
	Angle, Rounding float32
}

// Sensor measures the particles in a region, or those that touch a solid, until it is closed. A region measures the
// particles that have a Kind, and a solid all that collide. An engine has at most 1,024 sensors.
type Sensor struct {
	// Region can be changed at any time, and the sensor then sweeps to it during the next frame.
	// The sensor of a solid ignores it.
	Region Region
	// Smoothing is the time constant, in seconds, with which Force is averaged, since particles arrive one by one.
	// The default is 0.2.
	Smoothing float32
	// Tag is for the program's own use.
	Tag any

	simulation *simulation
	state      sensors.Sensor
}

// Reading is the measurement of a [Sensor].
type Reading struct {
	// Count is the number of particles that are in the region, or that touched the solid in the last step.
	Count int
	// Entered is the number of times that a particle has entered the region or hit the solid since the sensor's
	// creation. Paths are swept, so it is the same at any frame rate.
	Entered int
	Mass    float32
	// Velocity is that of the particles' center of mass.
	Velocity engine.Vec
	// Force is what the particles exert on a solid. For a region, it is their weight.
	Force engine.Vec
}

// NewSensor starts measuring the particles in region.
func NewSensor(e *engine.Engine, region Region) *Sensor {
	s := newSensor(e, region)
	e.Fail(s.simulation.stepper.sensors.Add("NewSensor", &s.state))
	return s
}

// NewSolidSensor starts measuring the particles that touch target, which must be in the world of e.
func NewSolidSensor(e *engine.Engine, target *solid.Solid) *Sensor {
	s := newSensor(e, Region{})
	switch {
	case target == nil:
		e.Fail(errors.New("NewSolidSensor: target is nil"))
	case !solidworld.WorldOf(solid.Of(e)).HasBody(solidworld.BodyOf(target)):
		e.Fail(errors.New("NewSolidSensor: target is not in this engine's world"))
	default:
		s.state.Body = solidworld.BodyOf(target)
		e.Fail(s.simulation.stepper.sensors.Add("NewSolidSensor", &s.state))
	}
	return s
}

func newSensor(e *engine.Engine, region Region) *Sensor {
	s := &Sensor{Region: region, Smoothing: defaultSmoothingSeconds, simulation: getSimulation(e)}
	s.state = sensors.Sensor{Region: (*sensors.Region)(&s.Region), SmoothingSeconds: &s.Smoothing}
	return s
}

// Read returns the reading of the particles whose Kind is kind, from [engine.Latency] frames ago.
// After [engine.Engine.Wait], it is that of the last frame.
func (s *Sensor) Read(kind string) Reading {
	s.simulation.pollReadbacks()
	return Reading(s.state.GetReading(kind))
}

// Total is [Sensor.Read] for all kinds together.
func (s *Sensor) Total() Reading {
	s.simulation.pollReadbacks()
	return Reading(s.state.SumReadings())
}

// Teleport sets Region without a sweep, so that no particle along the path counts as having entered.
func (s *Sensor) Teleport(region Region) {
	if err := (*sensors.Region)(&region).Check(); err != nil {
		s.simulation.engine.Fail(err)
		return
	}
	s.Region = region
	s.state.ResetSweep()
}

// Close stops the sensor. A second call does nothing.
func (s *Sensor) Close() { s.simulation.stepper.sensors.Remove(&s.state) }
