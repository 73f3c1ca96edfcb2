package burn

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/internal/shader"
)

const (
	// Spawn rates are in particles a second, at a Look.Particles of 1.
	maxSpawnRate      = 40 // of one fire
	maxTotalSpawnRate = 400
	// idleTimeoutFrames is the number of frames for which a sharedEmitter outlives its last draw.
	idleTimeoutFrames = 600
)

// sharedEmitter holds the particles of all fires that have the same layer and the same size, rounded to a power of 2.
type sharedEmitter struct {
	size   float32
	layer  engine.Layer
	system *particles.System
	// spawnCycle lists the parts of system that receive spawns in round-robin order, which sets their proportions.
	spawnCycle []*particles.System
	cycleIndex int

	lastDrawFrame int
	isDrawn       engine.PerView[bool]
}

// newRisingEmitter returns an emitter of glowing particles for a fire of the given size. width and lift, which is the
// upward acceleration, are multiples of that size.
func newRisingEmitter(name string, size float32, life, width particles.Range, lift float32) particles.Emitter {
	e := particles.Plain()
	e.Name = name
	e.Life = life
	e.Size = particles.Range{width[0] * size, width[1] * size}
	e.Form = particles.Glow
	e.Gravity = engine.V(0.12*size, -lift*size)
	e.Drag = 1.2
	e.Response = 1
	e.Turbulence = lift * size
	e.EddySize = 0.6 * size
	e.EddyRate = 0.4
	return e
}

func newParticleEffect(size float32) particles.Effect {
	smoke := newRisingEmitter("smoke", size, particles.Range{2, 3.2}, particles.Range{0.7, 1.1}, 0.6)
	smoke.Color = engine.Evenly(
		engine.RGBA(0x60402000), engine.RGBA(0x38302c78), engine.RGBA(0x48464448), engine.RGBA(0x58585800))
	smoke.SizeCurve = engine.Evenly[float32](0.5, 1.2, 1.8)
	smoke.Blend = particles.Alpha
	smoke.Clearable = true

	flames := newRisingEmitter("flames", size, particles.Range{0.4, 0.8}, particles.Range{0.16, 0.3}, 2)
	flames.Color = engine.Evenly(
		engine.RGBA(0xffb04000), engine.RGB(0xff8820), engine.RGBA(0xe0400880), engine.RGBA(0x80100000))
	flames.SizeCurve = engine.Evenly[float32](1, 0.9, 0.4)

	sparks := newRisingEmitter("sparks", size, particles.Range{0.8, 2}, particles.Range{0.02, 0.04}, 1.6)
	sparks.Color = engine.Evenly(engine.RGB(0xffd070), engine.RGB(0xff7018), engine.RGBA(0xe0300000))
	sparks.Intensity = particles.Range{2, 6}

	return particles.Effect{Emitters: []particles.Emitter{smoke, flames, sparks}}
}

func (s *fireSystem) getOrCreateEmitter(size float32, layer engine.Layer) *sharedEmitter {
	size = float32(math.Exp2(min(max(math.Round(math.Log2(float64(size))), -4), 16)))
	layer.SortByY = true // with the system at the maximum y, this draws it last in its layer
	index := slices.IndexFunc(s.emitters, func(e *sharedEmitter) bool { return e.size == size && e.layer == layer })
	if index >= 0 {
		return s.emitters[index]
	}
	emitter := &sharedEmitter{size: size, layer: layer, system: particles.New(s.engine, newParticleEffect(size))}
	emitter.system.Teleport(engine.V(0, engine.MaxCoordinate))
	for _, name := range [...]string{"sparks", "flames", "sparks", "smoke", "flames", "sparks"} {
		emitter.spawnCycle = append(emitter.spawnCycle, emitter.system.Part(name))
	}
	s.emitters = append(s.emitters, emitter)
	return emitter
}

// closeIfIdle reports whether it closed the emitter.
func (e *sharedEmitter) closeIfIdle(frameIndex int) bool {
	isIdle := frameIndex-e.lastDrawFrame > idleTimeoutFrames
	if isIdle {
		e.system.Close()
	}
	return isIdle
}

// drawOnce draws the particles, unless view f already has them.
func (e *sharedEmitter) drawOnce(f *engine.Frame, frameIndex int) {
	e.lastDrawFrame = frameIndex
	isDrawn := e.isDrawn.Get(f)
	if *isDrawn {
		return
	}
	*isDrawn = true
	previousLayer := f.Layer
	f.Layer = e.layer
	e.system.Draw(f)
	f.Layer = previousLayer
}

func (e *sharedEmitter) spawnParticle(position engine.Vec, random *rand.Rand) {
	velocity := engine.V(random.Float32()-0.5, -1.2).Mul(0.4 * e.size)
	e.cycleIndex = (e.cycleIndex + 1) % len(e.spawnCycle)
	e.spawnCycle[e.cycleIndex].Insert(particles.Particle{Position: position, Velocity: velocity})
}

// emitParticles spawns particles in the burning part of region, once a frame, and draws them in view f.
func (b *Fire) emitParticles(f *engine.Frame, sprites []engine.Sprite, region *burnRegion, strength float32) {
	system := b.system
	isCulled := f.Layer.Parallax == engine.Vec{} && !f.Camera.Bounds().Overlaps(region.bounds.Grown(3*region.size))
	if b.Particles == 0 || isCulled {
		return
	}
	emitter := system.getOrCreateEmitter(region.size, f.Layer)
	emitter.drawOnce(f, system.frameIndex)
	if b.lastEmitFrame == system.frameIndex {
		return
	}
	b.lastEmitFrame = system.frameIndex

	// A multiplier above 1 applies after the budget, which would otherwise cancel it.
	rate := maxSpawnRate * strength
	system.requestedRate += rate * min(b.Particles, 1)
	b.spawnAccumulator += rate * b.Particles * system.rateScale * float32(min(f.Step(), 0.25))
	for ; b.spawnAccumulator >= 1; b.spawnAccumulator-- {
		if position, ok := b.findBurningPoint(sprites, region); ok {
			emitter.spawnParticle(position, system.random)
		}
	}
}

// findBurningPoint rejection-samples an opaque point that has ignited and not yet dissolved.
// It replaces the shader's noise with its mean.
func (b *Fire) findBurningPoint(sprites []engine.Sprite, region *burnRegion) (engine.Vec, bool) {
	const maxAttemptCount = 8
	random := b.system.random
	extent := region.bounds.Size()
	for range maxAttemptCount {
		point := region.bounds.Min.Add(engine.V(random.Float32()*extent[0], random.Float32()*extent[1]))
		distance := point.Sub(region.ignitionPoint).Len()
		threshold := (1-shader.BurnNoiseWeight)*distance/region.maxDistance + shader.BurnNoiseWeight/2
		if threshold >= 1.3*b.Flame || threshold <= b.Dissolve {
			continue
		}
		for i := range sprites {
			if sprites[i].Covers(point) {
				return point, true
			}
		}
	}
	return engine.Vec{}, false
}
