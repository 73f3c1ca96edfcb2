package particles

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles/internal/placement"
	"github.com/brume-engine/brume/internal/validate"
)

// maxInsertCount limits the particles that are inserted into one engine between two frames.
const maxInsertCount = 1 << 22

var errClosed = errors.New("the system is closed")

// System is a running [Effect]. Its methods act on all of its emitters; [System.Part] selects some of them.
// An invalid call has no effect, and its error is returned by [engine.Frame.End].
type System struct {
	// Tag is for the program's own use.
	Tag any

	simulation *simulation
	emitters   []*emitter
	err        error
	// root is the system that [New] returned. It differs from the system itself only for a result of Part.
	root *System

	// The simulation reads the remaining fields only in a root.
	isOneShot bool
	forces    []Force
	// isImpulsePending is true from each start until the forces have applied their Blast.
	isImpulsePending bool
}

// Stats counts particles. Born + Dropped is the number of requested spawns.
type Stats struct {
	Live    int
	Born    int // spawned so far
	Dropped int // not spawned, because the pool was full
}

func (s *Stats) add(other Stats) {
	s.Live += other.Live
	s.Born += other.Born
	s.Dropped += other.Dropped
}

// New starts effect at the origin. If effect is invalid, or its pools do not fit on the device, the system does
// nothing. [System.Err] then returns the error at once, and [engine.Frame.End] returns it too.
func New(e *engine.Engine, effect Effect) *System {
	s := &System{simulation: getSimulation(e)}
	s.root = s
	err := cmp.Or(e.Err(), effect.Check())
	if err == nil {
		err = s.simulation.startSystem(s, effect)
	}
	if err != nil {
		s.err = fmt.Errorf("particles.New: %w", err)
		e.Fail(s.err)
	}
	return s
}

// Play starts a one-shot effect at position. The system closes itself when it has no spawns left and its last
// particle has died. See [System.Done].
func Play(e *engine.Engine, effect Effect, position engine.Vec) *System {
	s := New(e, effect)
	s.Teleport(position)
	s.isOneShot = true
	return s
}

// Total returns the sum of [System.Stats] over all systems of e, including closed ones.
func Total(e *engine.Engine) Stats {
	sim := getSimulation(e)
	sim.pollReadbacks()
	return sim.stepper.counters.total
}

// Err returns the error that prevented the system from starting, or nil.
func (s *System) Err() error { return s.err }

// Part selects the emitters whose Name is name. The result controls, counts and draws only those.
func (s *System) Part(name string) *System {
	part := &System{simulation: s.simulation, err: s.err, root: s.root}
	part.emitters = slices.DeleteFunc(slices.Clone(s.emitters), func(em *emitter) bool { return em.Name != name })
	if len(part.emitters) == 0 && s.err == nil {
		part.err = fmt.Errorf("System.Part: no emitter is named %q", name)
		s.simulation.engine.Fail(part.err)
	}
	return part
}

// checkCall returns the emitters that call acts on. If a rule is violated or the system is closed, it fails the frame
// and returns none.
func (s *System) checkCall(call string, rules ...validate.Rule) []*emitter {
	err := validate.Check(call, rules...)
	if err == nil && s.hasClosedEmitter() {
		if s.root.isOneShot && s.Done() {
			return nil // the program cannot predict when a one-shot closes
		}
		err = fmt.Errorf("%s: %w", call, errClosed)
	}
	if err != nil {
		s.simulation.engine.Fail(err)
		return nil
	}
	return s.emitters
}

// Position returns the system's position in the world.
func (s *System) Position() engine.Vec {
	if len(s.emitters) == 0 {
		return engine.Vec{}
	}
	return s.emitters[0].transform.Pose.Position
}

// MoveTo moves the system to position during this frame, so that its particles spawn along the path.
// In the first frame after [New] or [System.Start], it teleports.
func (s *System) MoveTo(position engine.Vec) {
	for _, em := range s.checkCall("System.MoveTo", validate.Position("position", position)) {
		em.transform.Pose.Position = position
	}
}

// Teleport moves the system to position, and spawns no particles along the path.
func (s *System) Teleport(position engine.Vec) {
	for _, em := range s.checkCall("System.Teleport", validate.Position("position", position)) {
		em.transform.Pose.Position = position
		em.transform.PreviousPose.Position = position
	}
}

// TurnTo rotates the system, with its shapes and directions, to angle in radians. It takes the shorter arc.
func (s *System) TurnTo(angle float32) {
	for _, em := range s.checkCall("System.TurnTo", validate.InRange("angle", angle, -maxDistance, maxDistance)) {
		em.transform.Pose.Angle = placement.WrapAngle(angle)
	}
}

// AimAt sets the world position at which the system's [Stream] particles end.
func (s *System) AimAt(target engine.Vec) {
	for _, em := range s.checkCall("System.AimAt", validate.Position("target", target)) {
		em.transform.Target = target
		em.transform.HasTarget = true
	}
}

// Start restarts the delay, the bursts and the duration of each emitter. Live particles are unaffected.
func (s *System) Start() {
	s.isImpulsePending = true
	for _, em := range s.checkCall("System.Start") {
		em.spawns.Schedule.Start()
		em.transform.HasPreviousPose = false
	}
}

// Stop ends the rate and the bursts of each emitter. Live particles are unaffected.
func (s *System) Stop() {
	for _, em := range s.checkCall("System.Stop") {
		em.spawns.Schedule.IsRunning = false
	}
}

// Clear removes all particles, including those that were emitted or inserted in this frame.
func (s *System) Clear() {
	for _, em := range s.checkCall("System.Clear") {
		em.spawns.Clear()
		em.clearParticles()
	}
}

// SetRate sets the spawn rate of each emitter, in particles per second.
func (s *System) SetRate(rate float64) {
	for _, em := range s.checkCall("System.SetRate", validate.Float64InRange("rate", rate, 0, maxRate)) {
		em.spawns.Schedule.Rate = rate
		em.isRateOverridden = true
	}
}

// Emit spawns count particles in each emitter, at the system's current pose, even if the system is stopped.
// This frame shows them at age 0.
func (s *System) Emit(count int) {
	for _, em := range s.checkCall("System.Emit", validate.IntInRange("count", count, 0, MaxPool)) {
		em.updatePrecision()
		em.spawns.AddEmitted(count, em.transform.Pose)
	}
}

// Insert adds particles with explicit positions and velocities.
//
// A particle from a [Snapshot] of one of the system's emitters returns to that emitter with its age and seed, and is
// simulated in this frame. Any other spawns in each of the system's emitters, and this frame shows it at its Position.
func (s *System) Insert(particles ...Particle) {
	sim := s.simulation
	insertCount := sim.insertCount + len(particles)
	countRule := validate.IntInRange("the number of particles inserted in this frame", insertCount, 0, maxInsertCount)
	emitters := s.checkCall("System.Insert", countRule, checkParticles(particles))
	if len(emitters) > 0 {
		sim.insertCount = insertCount
		insertParticles(&sim.stepper.spawner, emitters, particles)
	}
}

// Prewarm simulates the system for seconds before this frame's step, so that it appears in its steady state.
// [engine.Frame.End] waits for that simulation.
func (s *System) Prewarm(seconds float64) {
	rule := validate.Float64InRange("seconds", seconds, 0, maxPrewarmSeconds)
	for _, em := range s.checkCall("System.Prewarm", rule) {
		em.addPrewarm(seconds)
	}
}

// Draw draws the system in the view f, in its current layer.
func (s *System) Draw(f *engine.Frame) {
	if f.Engine() != s.simulation.engine {
		f.Engine().Fail(errors.New("System.Draw: the system belongs to another engine"))
		return
	}
	for _, em := range s.checkCall("System.Draw") {
		if em.Light > 0 {
			s.simulation.sampler.poll()
		}
		s.simulation.renderer.Queue(f, &em.drawable)
	}
}

// Stats returns the counts from [engine.Latency] frames ago. After [engine.Engine.Wait], they are those of the last
// frame.
func (s *System) Stats() Stats {
	s.simulation.pollReadbacks()
	var total Stats
	for _, em := range s.emitters {
		total.add(em.stats)
	}
	return total
}

// Snapshot requests a readback of the system's live particles at the end of this frame, or of the next one if no frame
// is open. It does not stall: the particles are ready [engine.Latency] frames later.
// [System.Insert] returns them to their emitters, with their ages and seeds.
func (s *System) Snapshot() *Snapshot {
	snapshot := &Snapshot{simulation: s.simulation, request: sampleRequest{emitters: s.emitters, err: s.err}}
	s.simulation.sampler.enqueue(&snapshot.request)
	return snapshot
}

// MarshalBinary returns the system's state, for a saved game: its particles at the end of the last frame, its trails,
// its pose and the progress of its emitters. The effect itself is not included. It waits for the GPU.
func (s *System) MarshalBinary() ([]byte, error) {
	saved, err := saveSystem(s)
	if err != nil {
		return nil, fmt.Errorf("System.MarshalBinary: %w", err)
	}
	return saved.encode()
}

// UnmarshalBinary replaces the system's state with a result of [System.MarshalBinary], from any engine.
// The system must have the same emitters, by name and in order. If their settings are the same too, the next frames
// are identical to those that followed the save. After an error, the system is unchanged. It waits for the GPU.
func (s *System) UnmarshalBinary(data []byte) error {
	if err := restoreSystem(s, data); err != nil {
		return fmt.Errorf("System.UnmarshalBinary: %w", err)
	}
	return nil
}

// Done reports whether the system is closed. A one-shot closes itself a few frames after its last particle dies, and
// calls to it then do nothing.
func (s *System) Done() bool { return s.findOpenEmitter() == nil }

// Close removes the system with its particles, and frees its pools. A second call does nothing.
func (s *System) Close() {
	for _, em := range s.emitters {
		s.simulation.closeEmitter(em)
	}
}

// findOpenEmitter returns the first emitter that is not closed, or nil.
func (s *System) findOpenEmitter() *emitter {
	for _, em := range s.emitters {
		if !em.isClosed {
			return em
		}
	}
	return nil
}

func (s *System) hasClosedEmitter() bool {
	return slices.ContainsFunc(s.emitters, func(em *emitter) bool { return em.isClosed })
}

// checkOpen returns an error if the system did not start, or any of its emitters is closed.
func (s *System) checkOpen() error {
	if s.hasClosedEmitter() {
		return errClosed
	}
	return s.err
}

// isRunning reports whether any emitter is neither stopped nor closed.
func (s *System) isRunning() bool {
	return slices.ContainsFunc(s.emitters, func(em *emitter) bool {
		return em.spawns.Schedule.IsRunning && !em.isClosed
	})
}

// isIdle reports whether the system has no particles, and will spawn none.
func (s *System) isIdle() bool {
	return !slices.ContainsFunc(s.emitters, func(em *emitter) bool { return !em.isClosed && !em.isIdle() })
}
