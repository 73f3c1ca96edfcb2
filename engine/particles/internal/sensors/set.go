package sensors

import (
	"cmp"
	"fmt"
	"slices"
	"unsafe"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles/internal/physics"
	"github.com/brume-engine/brume/engine/particles/internal/pool"
	"github.com/brume-engine/brume/engine/particles/internal/timing"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
	"github.com/brume-engine/brume/internal/validate"
)

const (
	pass = "particles.sensors"

	// These limits keep the table of readings within one binding.
	maxSensorCount = 1024
	maxColumnCount = 1024

	readingBytes = int(unsafe.Sizeof(shader.ParticleReading{}))
)

// Column is the key of a column in the table of readings. Emitters with equal keys share a column.
type Column struct {
	Kind    string
	Mass    float32
	Gravity engine.Vec
}

// sensorRow is a sensor's row in one step's table.
type sensorRow struct {
	sensor *Sensor
	index  int
}

// stepRecord is a step, with the rows of the sensors that were valid in it.
type stepRecord struct {
	step timing.Step
	rows []sensorRow
}

// pendingTable is the metadata of a table that is being read back.
type pendingTable struct {
	columns []Column
	// records starts with the table's step. It continues with the following steps that had no particles to measure,
	// whose zero readings must be applied after it.
	records []stepRecord
	rows    []sensorRow // backs stepRecord.rows
}

func (t *pendingTable) addRecord(step timing.Step, rows []sensorRow) {
	firstRow := len(t.rows)
	t.rows = append(t.rows, rows...)
	t.records = append(t.records, stepRecord{step, t.rows[firstRow:]})
}

// Set is all sensors of an engine. The zero value is empty.
type Set struct {
	sensors  []*Sensor
	readback graph.Readback[*pendingTable]
	newest   *pendingTable // nil if no table is pending

	// The current step's table has a row for each of solidIDs, followed by one for each of regions.
	step     timing.Step
	solidIDs []uint32
	regions  []shader.ParticleRegion
	columns  []Column
	rows     []sensorRow
	table    graph.Buffer // zero if the step measures nothing
}

// Add starts measuring with sensor. call names the caller in an error.
func (s *Set) Add(call string, sensor *Sensor) error {
	countRule := validate.IntInRange("the sensor count", len(s.sensors)+1, 1, maxSensorCount)
	if err := cmp.Or(validate.Check(call, countRule), sensor.check()); err != nil {
		return err
	}
	s.sensors = append(s.sensors, sensor)
	return nil
}

// Remove stops measuring with sensor, and clears its readings.
func (s *Set) Remove(sensor *Sensor) {
	sensor.isClosed = true
	sensor.readings = nil
	s.sensors = slices.DeleteFunc(s.sensors, func(other *Sensor) bool { return other == sensor })
}

// BeginStep assigns the rows of step. It omits the sensors whose settings are invalid, and returns the first error.
func (s *Set) BeginStep(step timing.Step) (firstErr error) {
	s.step = step
	s.solidIDs = s.solidIDs[:0]
	s.regions = s.regions[:0]
	s.columns = s.columns[:0]
	s.rows = s.rows[:0]
	s.table = graph.Buffer{}
	for _, sensor := range s.sensors {
		if sensor.Body != nil {
			s.solidIDs = append(s.solidIDs, sensor.Body.ID())
		}
	}
	slices.Sort(s.solidIDs)
	s.solidIDs = slices.Compact(s.solidIDs)

	for _, sensor := range s.sensors {
		if err := sensor.check(); err != nil {
			firstErr = cmp.Or(firstErr, err)
			continue
		}
		row := sensorRow{sensor: sensor}
		if sensor.Body != nil {
			row.index, _ = slices.BinarySearch(s.solidIDs, sensor.Body.ID())
		} else {
			row.index = len(s.solidIDs) + len(s.regions)
			s.regions = append(s.regions, sensor.advanceRegion(step))
		}
		s.rows = append(s.rows, row)
	}
	return firstErr
}

// GetOrAddColumn returns the index of column in the step's table. The index is usable even with an error.
func (s *Set) GetOrAddColumn(column Column) (int, error) {
	if len(s.sensors) == 0 {
		return 0, nil
	}
	if index := slices.Index(s.columns, column); index >= 0 {
		return index, nil
	}
	if len(s.columns) == maxColumnCount {
		return maxColumnCount - 1, fmt.Errorf(
			"Sensor: the emitters have more than %d combinations of Kind, Mass and Gravity", maxColumnCount)
	}
	s.columns = append(s.columns, column)
	return len(s.columns) - 1, nil
}

// HasRegions reports whether the step has a region, which tests the swept paths of particles.
func (s *Set) HasRegions() bool { return len(s.regions) > 0 }

func (s *Set) isMeasuring() bool { return len(s.rows) > 0 && s.step.Kind != timing.Prewarm }

// DeclareTable clears the step's table, and returns the part that the physics pass writes.
func (s *Set) DeclareTable(g *graph.Graph) physics.SolidSensors {
	if s.isMeasuring() {
		rowCount := len(s.solidIDs) + len(s.regions)
		s.table = g.TempBuffer("sensor readings", rowCount*len(s.columns)*readingBytes)
		g.FillBuffer(pass, s.table, 0)
	}
	return physics.SolidSensors{
		SolidIDs:    s.solidIDs,
		ColumnCount: len(s.columns),
		Readings:    s.table,
		IsEnabled:   s.isMeasuring() && len(s.solidIDs) > 0,
	}
}

// DeclareRegions measures the indexCount tracked particles from firstIndex on. It follows [Set.DeclareTable].
func (s *Set) DeclareRegions(g *graph.Graph, tracked physics.Tracked, firstIndex, indexCount int) {
	wordCount := pool.CountWords(indexCount)
	if !s.isMeasuring() || !s.HasRegions() || wordCount == 0 {
		return
	}
	g.Dispatch(pass, shader.ParticlesSensorRegions{
		Regions:        g.UploadTexels("sensor regions", s.regions),
		Tracked:        tracked.Particles,
		ContactRecords: tracked.ContactRecords,
		Readings:       s.table,
		Push: shader.ParticleSensorPush{
			FirstTrackedIndex: uint32(firstIndex),
			WordCount:         uint32(wordCount),
			RegionCount:       uint32(len(s.regions)),
			FirstRow:          uint32(len(s.solidIDs)),
			SensorColumnCount: uint32(len(s.columns)),
			StepSeconds:       float32(s.step.Seconds),
		},
	}.Call(), wordCount)
}

// EndStep reads the step's table back. A step without a table has zero readings.
func (s *Set) EndStep(g *graph.Graph) {
	switch {
	case !s.isMeasuring():
	case s.table != graph.Buffer{}:
		s.newest = s.readback.SpareMetadata()
		if s.newest == nil {
			s.newest = new(pendingTable)
		}
		s.newest.columns = append(s.newest.columns, s.columns...)
		s.newest.addRecord(s.step, s.rows)
		g.ReadBuffer(&s.readback, s.table, s.newest)
	case s.newest != nil:
		s.newest.addRecord(s.step, s.rows)
	default:
		stepRecord{s.step, s.rows}.apply(nil, nil)
	}
	clear(s.rows)
}

// Poll applies the tables that have arrived.
func (s *Set) Poll() {
	for data, table := range s.readback.Results {
		table.records[0].apply(table.columns, gpu.Values[shader.ParticleReading](data))
		for _, record := range table.records[1:] {
			record.apply(nil, nil)
		}
		clear(table.rows)
		*table = pendingTable{columns: table.columns[:0], records: table.records[:0], rows: table.rows[:0]}
		if table == s.newest {
			s.newest = nil
		}
	}
}

func (r stepRecord) apply(columns []Column, table []shader.ParticleReading) {
	for _, row := range r.rows {
		if !row.sensor.isClosed {
			row.sensor.applyRow(r.step, columns, table[row.index*len(columns):])
		}
	}
}

// Close frees the set's buffers.
func (s *Set) Close() { s.readback.Close() }
