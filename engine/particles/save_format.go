package particles

import (
	"cmp"
	"fmt"
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles/internal/trail"
	"github.com/brume-engine/brume/internal/savefile"
	"github.com/brume-engine/brume/internal/validate"
)

// saveFormat is BrumePS1: a savedHeader, and for each emitter a savedEmitterHeader, the bytes of its name, its
// particles, its trails and its pending spawns. The types in this file are the stored layout, and share no struct with
// the simulation. A change to their layout needs a new version, and a migration.
var saveFormat = savefile.Format{Name: "particles", Kind: "PS", Version: 1}

const (
	maxSavedNameBytes = 1 << 24
	// maxSavedSeconds exceeds any real clock, and keeps its ticks within 64 bits.
	maxSavedSeconds = 1e12
)

type savedHeader struct {
	EmitterCount   uint32
	OneShot        bool
	ImpulsePending bool        // the forces have yet to apply their Blast
	Solver         savedSolver // zero unless the system has a liquid
}

// savedSolver is the stored form of sph.State.
type savedSolver struct {
	Load, Depth       float64
	LastLoad          float64
	LowLoadSeconds    float64
	SecondsSinceProbe float64
	Samples           [2]savedLoadSample
	FrameCount        uint32
	DebtSeconds       float64
	WasLastFrameLong  bool
}

type savedLoadSample struct {
	Seconds     float64
	Load, Depth float64
	IsPartial   bool
}

func (s *savedSolver) check() error {
	checkValue := func(field string, value float64) validate.Rule {
		return validate.Float64InRange(field, value, 0, math.MaxFloat32)
	}
	rules := []validate.Rule{
		checkValue("Load", s.Load),
		checkValue("Depth", s.Depth),
		checkValue("LastLoad", s.LastLoad),
		checkValue("LowLoadSeconds", s.LowLoadSeconds),
		checkValue("SecondsSinceProbe", s.SecondsSinceProbe),
		checkValue("DebtSeconds", s.DebtSeconds),
	}
	for _, sample := range s.Samples {
		rules = append(rules,
			checkValue("a sample's Seconds", sample.Seconds),
			checkValue("a sample's Load", sample.Load),
			checkValue("a sample's Depth", sample.Depth),
		)
	}
	return validate.Check("", rules...)
}

type savedPose struct {
	Position engine.Vec
	Angle    float32
}

func checkSavedAngle(field string, angle float32) validate.Rule {
	return validate.Float64InRange(field, float64(angle), -2*math.Pi, 2*math.Pi)
}

type savedEmitterHeader struct {
	NameBytes, ParticleCount, TrailCount, SpawnCount uint32

	Seed           uint64
	ClockSeconds   float64
	TickSeconds    float64 // the unit of the particles' ages
	PrewarmSeconds float64 // that remain
	NoiseSeed      uint32
	NoiseSeconds   float64

	IsRunning        bool
	ElapsedSeconds   float64 // since the last start
	BurstCount       uint64  // since the last start
	SpawnFraction    float64 // that the rate has accumulated
	IsRateOverridden bool
	Rate             float64
	// The numbers of particles that Emit and Insert, the rate, and the bursts have spawned.
	ManualSerial, RateSerial, BurstSerial uint64

	Pose, PreviousPose savedPose
	HasPreviousPose    bool
	Target             engine.Vec
	HasTarget          bool

	IsIntegrated   bool // see savedParticle.State
	HasPhysics     bool
	NeedsResiduals bool
	TrailSeconds   float32
	// Without IsIntegrated, Gravity and Drag determine a particle's Position from its State.
	Gravity engine.Vec
	Drag    float32
}

func (h *savedEmitterHeader) hasResiduals() bool { return h.NeedsResiduals && h.IsIntegrated }

func (h *savedEmitterHeader) check() error {
	return validate.Check("",
		validate.Float64InRange("ClockSeconds", h.ClockSeconds, 0, maxSavedSeconds),
		validate.Float64InRange("TickSeconds", h.TickSeconds, 1e-9, 1),
		validate.Float64InRange("PrewarmSeconds", h.PrewarmSeconds, 0, maxPrewarmSeconds),
		validate.Float64InRange("NoiseSeconds", h.NoiseSeconds, -maxSavedSeconds, maxSavedSeconds),
		validate.Float64InRange("ElapsedSeconds", h.ElapsedSeconds, 0, maxSavedSeconds),
		validate.Float64InRange("BurstCount", float64(h.BurstCount), 0, 1000*maxSavedSeconds),
		validate.Float64InRange("SpawnFraction", h.SpawnFraction, 0, 1),
		validate.Float64InRange("Rate", h.Rate, 0, maxRate),
		validate.Position("Pose.Position", h.Pose.Position),
		checkSavedAngle("Pose.Angle", h.Pose.Angle),
		validate.Position("PreviousPose.Position", h.PreviousPose.Position),
		checkSavedAngle("PreviousPose.Angle", h.PreviousPose.Angle),
		validate.Position("Target", h.Target),
	)
}

// savedParticle is a live particle. Those of an emitter are stored in draw order.
type savedParticle struct {
	Slot, Seed, AgeTicks uint32
	Position, Velocity   engine.Vec // as in Particle
	// State is the position and the velocity from which the simulation continues: the current ones if the emitter is
	// integrated, and otherwise those at the spawn.
	State [4]float32
	// Residual is the rounding error of State's position, in units of its coordinates × 2⁻²³ / 32,767.
	Residual [2]int16
	// NewParticleBit is 1 for a particle with physics whose State is still that of its spawn.
	NewParticleBit uint32
}

// isFinite reports whether the particle can be simulated. One that a huge force has sent to infinity is not saved.
func (p *savedParticle) isFinite() bool {
	var sum float64
	for _, values := range [][]float32{p.Position[:], p.Velocity[:], p.State[:]} {
		for _, value := range values {
			sum += math.Abs(float64(value))
		}
	}
	return sum <= math.MaxFloat64
}

// savedTrail is the trail of a live particle, or that of a dead one while it fades.
type savedTrail struct {
	Slot, Seed, AgeTicks uint32
	HeadAgeTicks         uint32 // since the particle was at Head
	IsDead               uint32
	Head                 engine.Vec
	Points               [16]engine.Vec // newest first, at multiples of TrailSeconds / 15 on the emitter's clock
}

// savedSpawn is a call of System.Emit, or one particle of a call of System.Insert, since the last frame.
type savedSpawn struct {
	EmitCount          uint32 // 0 for an inserted particle
	Position, Velocity engine.Vec
	Angle              float32 // of the system, for Emit
	Age                float32
	Seed               uint32 // 0 unless the particle is from a snapshot
}

func (s *savedSpawn) check() error {
	particle := Particle{Position: s.Position, Velocity: s.Velocity, Age: s.Age}
	return cmp.Or(particle.check(), validate.Check("",
		validate.IntInRange("EmitCount", int(s.EmitCount), 0, MaxPool),
		checkSavedAngle("Angle", s.Angle),
	))
}

type savedEmitter struct {
	savedEmitterHeader
	name      string
	particles []savedParticle
	trails    []savedTrail
	spawns    []savedSpawn
	slotCount int // one more than the highest Slot; set by check
}

func (e *savedEmitter) check(maxSlotCount int) error {
	if err := e.savedEmitterHeader.check(); err != nil {
		return err
	}
	for i := range e.particles {
		p := &e.particles[i]
		if p.Seed == 0 {
			return fmt.Errorf("particle %d has Seed 0, which marks a free slot", i)
		}
		if !p.isFinite() {
			return fmt.Errorf("particle %d has a position or velocity that is not finite", i)
		}
		e.slotCount = max(e.slotCount, int(p.Slot)+1)
	}
	for i := range e.spawns {
		if err := e.spawns[i].check(); err != nil {
			return fmt.Errorf("pending spawn %d: %w", i, err)
		}
	}
	for i := range e.trails {
		e.slotCount = max(e.slotCount, int(e.trails[i].Slot)+1)
	}
	if e.slotCount > maxSlotCount {
		return fmt.Errorf("the slot count is %d, expected at most %d", e.slotCount, maxSlotCount)
	}
	return e.checkSlots()
}

// checkSlots requires that no slot holds two particles or two trails, and that each trail matches its slot's particle.
func (e *savedEmitter) checkSlots() error {
	seeds := make([]uint32, e.slotCount)
	hasTrail := make([]bool, e.slotCount)
	for _, p := range e.particles {
		if seeds[p.Slot] != 0 {
			return fmt.Errorf("slot %d has two particles", p.Slot)
		}
		seeds[p.Slot] = p.Seed
	}
	for i := range e.trails {
		t := &e.trails[i]
		if hasTrail[t.Slot] {
			return fmt.Errorf("slot %d has two trails", t.Slot)
		}
		hasTrail[t.Slot] = true
		if t.Seed == 0 {
			return fmt.Errorf("the trail in slot %d has Seed 0, which marks an empty record", t.Slot)
		}
		expectedSeed := t.Seed
		if t.IsDead != 0 {
			expectedSeed = 0
		}
		if seeds[t.Slot] != expectedSeed {
			return fmt.Errorf("the trail in slot %d does not match the particle in that slot", t.Slot)
		}
	}
	return nil
}

type savedSystem struct {
	savedHeader
	emitters []savedEmitter
}

func (s *savedSystem) encode() ([]byte, error) {
	w := savefile.NewWriter(saveFormat)
	s.EmitterCount = uint32(len(s.emitters))
	w.Write(s.savedHeader)
	for i := range s.emitters {
		e := &s.emitters[i]
		e.NameBytes = uint32(len(e.name))
		e.ParticleCount = uint32(len(e.particles))
		e.TrailCount = uint32(len(e.trails))
		e.SpawnCount = uint32(len(e.spawns))
		w.Write(e.savedEmitterHeader)
		w.WriteSlice([]byte(e.name))
		w.WriteSlice(e.particles)
		w.WriteSlice(e.trails)
		w.WriteSlice(e.spawns)
	}
	return w.Finish()
}

func decodeSystem(data []byte) (*savedSystem, error) {
	r := savefile.NewReader(data, saveFormat)
	s := &savedSystem{savedHeader: r.Read[savedHeader]("header")}
	if s.EmitterCount > maxEmitterCount {
		return nil, fmt.Errorf("the emitter count is %d, expected at most %d", s.EmitterCount, maxEmitterCount)
	}
	if err := s.Solver.check(); err != nil {
		return nil, fmt.Errorf("the liquid solver's state is invalid: %w", err)
	}
	// These limits apply to all emitters together.
	slotsLeft, spawnsLeft, nameBytesLeft := maxSnapshotSlots, maxInsertCount, maxSavedNameBytes
	for i := range s.EmitterCount {
		e := savedEmitter{savedEmitterHeader: r.Read[savedEmitterHeader]("emitter")}
		e.name = string(r.ReadSlice[byte]("name bytes", e.NameBytes, nameBytesLeft))
		e.particles = r.ReadSlice[savedParticle]("particles", e.ParticleCount, slotsLeft)
		e.trails = r.ReadSlice[savedTrail]("trails", e.TrailCount, min(slotsLeft, trail.MaxSlotCount))
		e.spawns = r.ReadSlice[savedSpawn]("pending spawns", e.SpawnCount, spawnsLeft)
		if r.Err() != nil {
			break
		}
		if err := e.check(slotsLeft); err != nil {
			return nil, fmt.Errorf("emitter %d (%.60q) is invalid: %w", i, e.name, err)
		}
		slotsLeft -= e.slotCount
		spawnsLeft -= len(e.spawns)
		nameBytesLeft -= len(e.name)
		s.emitters = append(s.emitters, e)
	}
	return s, r.Finish()
}
