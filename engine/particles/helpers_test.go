package particles_test

import (
	"image"
	"image/color"
	"math"
	"strings"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/gpu"
	. "github.com/brume-engine/brume/internal/enginetest"
)

type (
	emitter  = particles.Emitter
	stats    = particles.Stats
	particle = particles.Particle
)

var (
	exactly = particles.Exactly
	v       = engine.V
)

// keepDefaults is a configure function that changes nothing.
func keepDefaults(*emitter) {}

// newPixelEffect returns an effect with one emitter of white one-pixel particles that live for 1 s, after configure
// has modified that emitter.
func newPixelEffect(configure func(*emitter)) particles.Effect {
	em := particles.Plain()
	em.Size = exactly(1)
	configure(&em)
	return particles.Effect{Emitters: []emitter{em}}
}

// startEmitter starts the effect of newPixelEffect.
func startEmitter(t *testing.T, e *engine.Engine, configure func(*emitter)) *particles.System {
	t.Helper()
	system := particles.New(e, newPixelEffect(configure))
	RequireNoError(t, system.Err())
	return system
}

func assertStats(t *testing.T, system *particles.System, expected stats) {
	t.Helper()
	if actual := system.Stats(); actual != expected {
		t.Errorf("got stats %+v, expected %+v", actual, expected)
	}
}

// readParticles reads the live particles of system back. It runs one frame of zero duration.
func readParticles(t *testing.T, e *engine.Engine, system *particles.System) []particle {
	t.Helper()
	snapshot := system.Snapshot()
	RequireNoError(t, e.Begin(0).End())
	return Must(snapshot.Particles())(t)
}

func newParticle(position, velocity engine.Vec) particle {
	return particle{Position: position, Velocity: velocity}
}

func assertVecNear(t *testing.T, label string, actual, expected engine.Vec, tolerance float32) {
	t.Helper()
	if !(actual.Sub(expected).Len() <= tolerance) {
		t.Errorf("%s: got %v, expected %v ± %v", label, actual, expected, tolerance)
	}
}

func assertCentroid(t *testing.T, capture FrameCapture, expected engine.Vec, tolerance float32) {
	t.Helper()
	assertVecNear(t, "the centroid", capture.Centroid(), expected, tolerance)
}

func abs(x float32) float32 { return max(x, -x) }

// addFloor adds a wide box whose top is at y = 0.
func addFloor(e *engine.Engine) *solid.Solid {
	return solid.Of(e).Add(solid.Box{Center: v(0, 10), Size: v(4000, 20)})
}

// startBouncing is like startEmitter, for colliding particles with an infinite lifetime, no restitution and no
// friction. It inserts the initial particles.
func startBouncing(t *testing.T, e *engine.Engine, configure func(*emitter), initial ...particle) *particles.System {
	t.Helper()
	system := startEmitter(t, e, func(em *emitter) {
		em.Life = particles.InfiniteLifetime()
		em.Collision = particles.Bounce
		em.Bounce = 0
		em.Friction = 0
		configure(em)
	})
	system.Insert(initial...)
	RunFrames(t, e, 1, 0)
	return system
}

func setGravity(em *emitter) { em.Gravity = v(0, 400) }

// loadInlineEffect loads the text of an effect file, in which a semicolon is a line break.
func loadInlineEffect(t testing.TB, text string) particles.Effect {
	t.Helper()
	return Must(load(strings.ReplaceAll(text, ";", "\n")))(t)
}

// startInlineEffect starts the effect of loadInlineEffect.
func startInlineEffect(t *testing.T, e *engine.Engine, text string) *particles.System {
	t.Helper()
	system := particles.New(e, loadInlineEffect(t, text))
	RequireNoError(t, system.Err())
	return system
}

// newRadialTexture returns a texture whose alpha falls linearly from the center to the edge.
func newRadialTexture(width, height int) image.Image {
	texture := image.NewNRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			distance := math.Hypot(float64(2*x+1)/float64(width)-1, float64(2*y+1)/float64(height)-1)
			texture.SetNRGBA(x, y, color.NRGBA{255, 200, 90, uint8(255 * max(1-distance, 0))})
		}
	}
	return texture
}

// configureDrift makes em fill an area larger than the view with moving, fading particles. Their mean lifetime is
// 1 s, so rate is also their mean count.
func configureDrift(em *emitter, rate float64) {
	em.Rate = rate
	em.Life = particles.Range{0.5, 1.5}
	em.Prewarm = 1.5
	em.Shape = particles.Box
	em.Extent = engine.V(200, 160)
	em.Speed = particles.Range{5, 30}
	em.Spread = 2 * math.Pi
	em.Gravity = engine.V(0, 20)
	em.Color = engine.Evenly(engine.RGBA(0xff993380), engine.RGBA(0xff1a0000))
}

// enginePair holds two engines that differ only in [engine.Options.Reference].
type enginePair struct{ fast, reference *engine.Engine }

func newEnginePair(t *testing.T, device *gpu.Device, isLinear bool) enginePair {
	t.Helper()
	options := engine.Options{Device: device, Width: 161, Height: 121, Seed: 3, Linear: isLinear}
	fast := NewEngine(t, options)
	options.Reference = true
	return enginePair{fast: fast, reference: NewEngine(t, options)}
}

// render renders the first frame of the same emitter in both engines, with a camera zoom and angle.
func (p enginePair) render(t *testing.T, configure func(*emitter), zoom, angle float32) (fast, reference FrameCapture) {
	t.Helper()
	renderWith := func(e *engine.Engine) FrameCapture {
		system := startEmitter(t, e, configure)
		defer system.Close()
		return RenderFrame(t, e, FrameSeconds, func(f *engine.Frame) {
			f.Camera.Zoom = zoom
			f.Camera.Angle = angle
			system.Draw(f)
		})
	}
	return renderWith(p.fast), renderWith(p.reference)
}

// timeline is one way to simulate a duration: in frames of equal length, or by prewarming.
type timeline struct {
	frameRate   float64 // 0 for one frame of the whole duration
	isPrewarmed bool
}

var timelines = []timeline{{frameRate: 240}, {frameRate: 60}, {frameRate: 10}, {}, {isPrewarmed: true}}

// simulate advances system by seconds, and returns the last frame.
func (l timeline) simulate(t *testing.T, e *engine.Engine, system *particles.System, seconds float64) FrameCapture {
	t.Helper()
	switch {
	case l.isPrewarmed:
		system.Prewarm(seconds)
	case l.frameRate == 0:
		return RenderFrame(t, e, seconds, system.Draw)
	default:
		RunFrames(t, e, int(math.Round(seconds*l.frameRate))-1, 1/l.frameRate)
		return RenderFrame(t, e, 1/l.frameRate, system.Draw)
	}
	return RenderFrame(t, e, 0, system.Draw)
}
