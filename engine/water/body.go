package water

import (
	"cmp"
	"fmt"
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/solidworld"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/internal/freelist"
	"github.com/brume-engine/brume/internal/shader"
	"github.com/brume-engine/brume/internal/validate"
)

// maxSplashSpeed, in world units per second, clamps the speed of one splash.
const maxSplashSpeed = 30_000

// Body is water in side view. It is simulated in every frame until it is closed.
// Particles that collide and have mass sink into it, and cause ripples.
type Body struct {
	// Tag is for the caller's use.
	Tag any

	system   *system
	settings Settings
	err      error
	surface  *solid.Solid // the sink that particles collide with
	droplets droplets

	springRange freelist.Range // in system.springs; empty once closed
	// firstSnapshot is the serial number of the first readback that contains the current springs.
	firstSnapshot int
	// restoredStates holds the springs from UnmarshalBinary until that readback arrives. nil means at rest.
	restoredStates        []engine.Vec
	restoredExtrapolation float32
	needsUpload           bool // the GPU's springs have yet to be initialized

	splashes  []splash
	stepCount int // in the current frame
	// The offsets from the system's phases to the body's. They are 0 unless the body has been restored.
	stepPhaseOffset, distortionPhaseOffset float64
}

// New adds a body of water. If settings is invalid, the body is closed from the start: [Body.Err] returns the error at
// once, and the frame fails with it.
func New(e *engine.Engine, settings Settings) *Body {
	b := &Body{system: e.System(newSystem)}
	if err := cmp.Or(b.applySettings(settings), e.Err()); err != nil {
		b.err = fmt.Errorf("water.New: %w", err)
		e.Fail(b.err)
		return b
	}
	b.droplets.random.Seed(e.Options().Seed, uint64(solidworld.BodyOf(b.surface).ID()))
	return b
}

// Err returns the error of [New], or nil.
func (b *Body) Err() error { return b.err }

// Settings returns the body's settings.
func (b *Body) Settings() Settings { return b.settings }

// Set replaces the settings, or fails the frame if they are invalid. It preserves the waves, unless the number of
// springs changes.
func (b *Body) Set(settings Settings) {
	const call = "Body.Set"
	if err := validate.Check(call, b.requireOpen()); err != nil {
		b.system.engine.Fail(err)
		return
	}
	if settings == b.settings {
		return
	}
	if err := b.applySettings(settings); err != nil {
		b.system.engine.Fail(fmt.Errorf("%s: %w", call, err))
	}
}

func (b *Body) isOpen() bool { return b.springRange.Size > 0 }

func (b *Body) requireOpen() validate.Rule {
	return validate.Require("the body", b.isOpen(), "is closed")
}

// applySettings validates settings, and updates the springs and the surface. An error changes nothing.
func (b *Body) applySettings(settings Settings) error {
	if err := settings.Check(); err != nil {
		return err
	}
	if settings.springCount() != b.springRange.Size {
		if err := b.system.allocateSprings(b, settings.springCount()); err != nil {
			return err
		}
	}
	if b.surface == nil || settings.Width != b.settings.Width {
		if b.surface != nil {
			b.surface.Close()
		}
		segment := solid.Segment{From: engine.V(-settings.Width/2, 0), To: engine.V(settings.Width/2, 0)}
		b.surface = solid.Of(b.system.engine).Add(segment)
		b.surface.SetBlocks(solid.Sink)
	}
	b.surface.Teleport(settings.Position)
	b.settings = settings
	return nil
}

// Close removes the body. Objects in it get no exit event. Close is idempotent.
func (b *Body) Close() {
	if b.isOpen() {
		b.surface.Close()
		b.droplets.close()
		b.system.removeBody(b)
	}
}

func (b *Body) springSpacing() float32 { return b.settings.Width / float32(b.springRange.Size-1) }

// toSpringCoordinate converts the world coordinate x to a fractional spring index.
func (b *Body) toSpringCoordinate(x float32) float64 {
	lastSpring := float64(b.springRange.Size - 1)
	return (float64(x)-float64(b.settings.Position[0]))/float64(b.settings.Width)*lastSpring + lastSpring/2
}

// getStepPhase returns the fraction of a step by which time is ahead of the body's springs, when system.stepPhase is
// systemPhase.
func (b *Body) getStepPhase(systemPhase float64) float64 {
	return wrapStepPhase(systemPhase + b.stepPhaseOffset)
}

// getExtrapolation returns the fraction of a step by which the surface is extrapolated, when system.stepPhase is
// systemPhase.
func (b *Body) getExtrapolation(systemPhase float64) float32 {
	const minPhase = 1e-4 // smaller phases are rounding errors
	if phase := b.getStepPhase(systemPhase); phase >= minPhase {
		return float32(phase)
	}
	return 0
}

// Splash adds a downward speed, in world units per second, to the surface at the world coordinate x. It is split
// linearly between the two nearest springs, and clamped to ±30,000. Outside the body, it has no effect.
func (b *Body) Splash(x, speed float32) {
	err := validate.Check("Body.Splash",
		b.requireOpen(),
		validate.InRange("x", x, -engine.MaxCoordinate, engine.MaxCoordinate),
		validate.InRange("speed", speed, -engine.MaxCoordinate, engine.MaxCoordinate),
	)
	if err != nil {
		b.system.engine.Fail(err)
		return
	}
	b.queueSplashes(x, x, speed, 0)
}

// queueSplashes adds speed to the springs from minX to maxX, and a fraction of it to the spring beyond each end, in the
// frame's step with the index step.
func (b *Body) queueSplashes(minX, maxX, speed float32, step int) {
	low, high := b.toSpringCoordinate(minX), b.toSpringCoordinate(maxX)
	lastSpring := float64(b.springRange.Size - 1)
	if high < 0 || low > lastSpring {
		return
	}
	impulse := float64(min(max(speed, -maxSplashSpeed), maxSplashSpeed)) / stepsPerSecond * shader.SpringImpulseScale
	for spring := max(math.Floor(low), 0); spring <= min(math.Ceil(high), lastSpring); spring++ {
		weight := 1 - max(low-spring, spring-high, 0)
		b.splashes = append(b.splashes, splash{step, int(spring), int64(math.Round(weight * impulse))})
	}
}

// resetSprings puts the springs at rest, and drops the pending splashes.
func (b *Body) resetSprings() {
	b.firstSnapshot = b.system.springs.readbackCount + 1
	b.restoredStates = nil
	b.needsUpload = true
	b.splashes = b.splashes[:0]
}

// hasSnapshot reports whether a readback of the body's current springs has arrived.
func (b *Body) hasSnapshot() bool {
	return b.system.springs.snapshotInfo.serialNumber >= b.firstSnapshot
}

// pollStates returns the heights and velocities that were last read back or restored, with the extrapolation at which
// they were drawn. states is empty if the springs are at rest or the body is closed.
func (b *Body) pollStates() (states []engine.Vec, extrapolation float32) {
	springs := &b.system.springs
	springs.pollReadback()
	switch {
	case !b.isOpen():
		return nil, 0
	case b.hasSnapshot():
		states = springs.snapshot[b.springRange.Start:b.springRange.End()]
		return states, b.getExtrapolation(springs.snapshotInfo.stepPhase)
	}
	return b.restoredStates, b.restoredExtrapolation
}

// HeightAt returns the world y of the surface at the world coordinate x, as it was rendered [engine.Latency] frames
// ago. After [engine.Engine.Wait], it is that of the last frame. x is clamped to the body's extent.
func (b *Body) HeightAt(x float32) float32 {
	states, extrapolation := b.pollStates()
	restY := b.settings.Position[1]
	if len(states) == 0 || !validate.AllFinite(x) {
		return restY
	}
	lastSpring := len(states) - 1
	spring, fraction := math.Modf(min(max(b.toSpringCoordinate(x), 0), float64(lastSpring)))
	var h [4]float32
	for i := range h {
		h[i] = states[min(max(int(spring)+i-1, 0), lastSpring)].Dot(engine.V(1, extrapolation))
	}
	// Evaluate the Catmull-Rom spline through the four heights.
	t := float32(fraction)
	return restY + h[1] + t/2*(h[2]-h[0]+t*(2*h[0]-5*h[1]+4*h[2]-h[3]+t*(3*(h[1]-h[2])+h[3]-h[0])))
}

// Draw draws the body in the frame's current layer. It refracts and reflects what the view has drawn before it.
func (b *Body) Draw(f *engine.Frame) {
	err := validate.Check("Body.Draw",
		validate.Require("the body", f.Engine() == b.system.engine, "belongs to another engine"),
		b.requireOpen(),
	)
	if err != nil {
		f.Engine().Fail(err)
		return
	}
	if b.droplets.system != nil {
		b.droplets.system.Draw(f) // first, so that the water reflects them
	}
	renderer := &b.system.renderer
	f.QueueAt(renderer, renderer.queue.Append(f, b), b.settings.Position)
}
