package particles

import (
	"fmt"
	"hash/crc32"
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles/internal/physics"
	"github.com/brume-engine/brume/engine/particles/internal/spawn"
	"github.com/brume-engine/brume/internal/validate"
)

// MaxLiquid limits the slots that are in use by all liquids of an engine.
const MaxLiquid = physics.MaxFluidCount

// Particle is the state of one particle, for [System.Insert] and from a [Snapshot].
type Particle struct {
	// Position and Velocity are in world coordinates, or relative to the system if the emitter's Space is not [World].
	Position, Velocity engine.Vec
	// Emitter identifies the emitter in which a snapshot found the particle. It is 0 for a new particle.
	Emitter EmitterID
	// Age is in seconds. Seed determines the particle's lifetime, size and other random values.
	// Both are ignored if Emitter is 0.
	Age  float32
	Seed uint32
}

// EmitterID identifies an emitter by its index in its effect, its Name and its Kind. It is the same in every
// system of that effect, and in every run of a program.
type EmitterID uint32

func newEmitterID(index int, e *Emitter) EmitterID {
	return EmitterID(max(crc32.ChecksumIEEE(fmt.Appendf(nil, "%d %q %q", index, e.Name, e.Kind)), 1))
}

func (p *Particle) check() error {
	return validate.Check("",
		validate.Position("Position", p.Position),
		validate.VecInRange("Velocity", p.Velocity, -maxDistance, maxDistance),
		validate.InRange("Age", p.Age, 0, MaxLifetime),
	)
}

// checkParticles returns a rule that names the first invalid particle.
func checkParticles(particles []Particle) validate.Rule {
	for i := range particles {
		if err := particles[i].check(); err != nil {
			return validate.NoError(fmt.Sprintf("particles[%d]:", i), err)
		}
	}
	return validate.Rule{}
}

// packState returns a position and a velocity in the layout of the shaders.
func packState(position, velocity engine.Vec) [4]float32 {
	return [4]float32{position[0], position[1], velocity[0], velocity[1]}
}

func unpackState(state [4]float32) (position, velocity engine.Vec) {
	return engine.Vec(state[:2]), engine.Vec(state[2:])
}

// insertParticles queues each particle in the emitter that it identifies, or else in all of emitters.
func insertParticles(spawner *spawn.Spawner, emitters []*emitter, particles []Particle) {
	firstIndex, isAnyFar := spawner.InsertedCount(), false
	// A snapshot lists each emitter's particles together, so the last search is cached.
	var owner *emitter
	var ownerID EmitterID
	for _, p := range particles {
		if p.Emitter != ownerID {
			ownerID = p.Emitter
			owner = findEmitter(emitters, ownerID)
		}
		state := packState(p.Position, p.Velocity)
		if owner != nil {
			owner.spawns.AddRestored(state, p.Age, p.Seed)
			continue
		}
		spawner.StoreInserted(state)
		isAnyFar = isAnyFar || isFarFromOrigin(p.Position, 0)
	}
	for _, em := range emitters {
		em.needsResiduals = em.needsResiduals || isAnyFar
		em.spawns.AddInserted(firstIndex, spawner.InsertedCount()-firstIndex)
	}
}

func findEmitter(emitters []*emitter, id EmitterID) *emitter {
	for _, em := range emitters {
		if em.id == id {
			return em
		}
	}
	return nil
}

// Pack returns particles at rest, for [System.Insert], that fill area at the rest density of a liquid whose Size is
// size. It returns nil if they would exceed [MaxLiquid].
func Pack(area engine.Bounds, size float32) (particles []Particle) {
	// The lattice is hexagonal, and each particle has an area of size².
	extent := area.Max.Sub(area.Min)
	columnSpacing := size * float32(math.Sqrt(2/math.Sqrt(3)))
	rowSpacing := size * size / columnSpacing
	columns, rows := extent[0]/columnSpacing, extent[1]/rowSpacing+0.5
	if !(columns >= 1 && rows >= 1 && columns*rows <= MaxLiquid) {
		return nil
	}
	// The rows are stretched to reach both sides, and their spacing compensates for that.
	columnCount := int(columns + 0.5)
	columnSpacing = extent[0] / float32(columnCount)
	rowSpacing = size * size / columnSpacing
	for row := range int(extent[1]/rowSpacing + 0.5) {
		for column := range columnCount {
			x := (float32(column) + 0.25 + 0.5*float32(row%2)) * columnSpacing
			y := (float32(row) + 0.5) * rowSpacing
			particles = append(particles, Particle{Position: engine.V(area.Min[0]+x, area.Max[1]-y)})
		}
	}
	return particles
}
