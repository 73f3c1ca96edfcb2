// Package sensors measures the particles that are in a region, or that touch a solid.
//
// The GPU sums each step's measurements in a table, with a row for each sensor and a column for each group of
// equivalent particles. See shaders/particles/sensor_readings.glsl.
package sensors

import (
	"cmp"
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/solidworld"
	"github.com/brume-engine/brume/engine/particles/internal/placement"
	"github.com/brume-engine/brume/engine/particles/internal/timing"
	"github.com/brume-engine/brume/internal/shader"
	"github.com/brume-engine/brume/internal/validate"
)

// Region has the fields of particles.Region.
type Region struct {
	Center, Size    engine.Vec
	Angle, Rounding float32
}

// Check returns an error that names the first invalid field.
func (r *Region) Check() error {
	return validate.Check("Sensor",
		validate.Position("Region.Center", r.Center),
		validate.VecInRange("Region.Size", r.Size, 0, engine.MaxCoordinate),
		validate.InRange("Region.Angle", r.Angle, -engine.MaxCoordinate, engine.MaxCoordinate),
		validate.InRange("Region.Rounding", r.Rounding, 0, engine.MaxCoordinate),
	)
}

func (r *Region) getPose() placement.Pose { return placement.Pose{Position: r.Center, Angle: r.Angle} }

func (r *Region) toShape() shader.RegionShape {
	halfSize := r.Size.Mul(0.5)
	cornerRadius := min(r.Rounding, halfSize[0], halfSize[1])
	return shader.RegionShape{
		Center:         r.Center,
		XAxis:          engine.UnitVector(r.Angle),
		InnerHalfSize:  halfSize.Sub(engine.V(cornerRadius, cornerRadius)),
		CornerRadius:   cornerRadius,
		BoundingRadius: halfSize.Len(),
	}
}

// Reading has the fields of particles.Reading.
type Reading struct {
	Count, Entered  int
	Mass            float32
	Velocity, Force engine.Vec
}

func (r *Reading) add(other Reading) {
	r.Count += other.Count
	r.Entered += other.Entered
	r.Mass += other.Mass
	r.Force = r.Force.Add(other.Force)
	if r.Mass > 0 {
		r.Velocity = r.Velocity.Add(other.Velocity.Sub(r.Velocity).Mul(other.Mass / r.Mass))
	}
}

type kindReading struct {
	kind string
	Reading
}

const maxSmoothingSeconds = 1e6

// Sensor accumulates the readings of one region or solid.
type Sensor struct {
	// Region and SmoothingSeconds point to settings that the program may change at any time.
	Region           *Region
	SmoothingSeconds *float32
	// Body, unless it is nil, is the solid that is measured instead of Region.
	Body *solidworld.Body

	readings []kindReading
	isClosed bool

	previousRegion    Region // at the end of the last step
	hasPreviousRegion bool
}

func (s *Sensor) check() error {
	smoothingRule := validate.InRange("Smoothing", *s.SmoothingSeconds, 0, maxSmoothingSeconds)
	return cmp.Or(s.Region.Check(), validate.Check("Sensor", smoothingRule))
}

// GetReading returns the reading of one kind.
func (s *Sensor) GetReading(kind string) Reading {
	if reading := s.findReading(kind); reading != nil {
		return *reading
	}
	return Reading{}
}

// SumReadings returns the reading of all kinds together.
func (s *Sensor) SumReadings() (total Reading) {
	for i := range s.readings {
		total.add(s.readings[i].Reading)
	}
	return total
}

func (s *Sensor) findReading(kind string) *Reading {
	for i := range s.readings {
		if s.readings[i].kind == kind {
			return &s.readings[i].Reading
		}
	}
	return nil
}

// ResetSweep makes the next step start at Region, instead of sweeping from the previous region.
func (s *Sensor) ResetSweep() { s.hasPreviousRegion = false }

// advanceRegion moves the region through step, and returns its shapes before and after.
func (s *Sensor) advanceRegion(step timing.Step) shader.ParticleRegion {
	if !s.hasPreviousRegion {
		row := shader.ParticleRegion{Previous: s.Region.toShape(), Current: s.Region.toShape()}
		if step.Kind == timing.Slice {
			row.Previous.BoundingRadius = -1 // an empty shape, so the particles that are already inside enter once
			s.previousRegion = *s.Region
			s.hasPreviousRegion = true
		}
		return row
	}
	start := s.previousRegion
	if step.Kind == timing.Slice {
		fraction := 1 - step.SolidMotion.RemainingAtEnd/step.SolidMotion.RemainingAtStart
		end := start.getPose().Lerp(s.Region.getPose(), fraction)
		s.previousRegion = *s.Region
		s.previousRegion.Center = end.Position
		s.previousRegion.Angle = end.Angle
	}
	return shader.ParticleRegion{Previous: start.toShape(), Current: s.previousRegion.toShape()}
}

// applyRow updates the readings from the sensor's row of one step, which has an element for each of columns.
// A step with no duration adds only entries and impulses.
func (s *Sensor) applyRow(step timing.Step, columns []Column, row []shader.ParticleReading) {
	// The force is an exponential moving average, in which the old value has the weight decay.
	seconds, smoothing := float32(step.Seconds), *s.SmoothingSeconds
	var decay, forcePerImpulse float32
	if smoothing > 0 {
		decay = float32(math.Exp(float64(-seconds / smoothing)))
	}
	switch {
	case seconds > 0:
		forcePerImpulse = (1 - decay) / seconds
		for i := range s.readings {
			reading := &s.readings[i].Reading
			*reading = Reading{Entered: reading.Entered, Force: reading.Force.Mul(decay)}
		}
	case step.Kind == timing.CatchUp && smoothing > 0:
		forcePerImpulse = 1 / max(smoothing, shader.MaxPhysicsStepSeconds)
	}

	for i, column := range columns {
		sums := &row[i]
		if sums.Count == 0 && sums.EntryCount == 0 {
			continue
		}
		reading := Reading{
			Entered: int(sums.EntryCount),
			Force:   decodeVector(sums, impulseSumIndex).Mul(column.Mass * forcePerImpulse),
		}
		if seconds > 0 && sums.Count > 0 {
			reading.Count = int(sums.Count)
			reading.Mass = column.Mass * float32(sums.Count)
			reading.Velocity = decodeVector(sums, velocitySumIndex).Mul(1 / float32(reading.Count))
			if s.Body == nil {
				reading.Force = column.Gravity.Mul(reading.Mass * (1 - decay))
			}
		}
		if s.findReading(column.Kind) == nil {
			s.readings = append(s.readings, kindReading{kind: column.Kind})
		}
		s.findReading(column.Kind).add(reading)
	}
}

// Indices in shader.ParticleReading.Sums.
const velocitySumIndex, impulseSumIndex = 0, 4

// decodeVector returns the vector whose two 64-bit fixed-point components start at firstIndex.
func decodeVector(reading *shader.ParticleReading, firstIndex int) (v engine.Vec) {
	for axis := range v {
		low, high := reading.Sums[firstIndex+2*axis], reading.Sums[firstIndex+2*axis+1]
		v[axis] = float32(int64(uint64(high)<<32|uint64(low))) / shader.ReadingScale
	}
	return v
}
