package particles_test

import (
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/fog"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/solid"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// startLightEmitter starts count invisible particles that emit light, and returns a function that draws them over a
// white rectangle.
func startLightEmitter(t *testing.T, e *engine.Engine, count int, configure func(*emitter)) func(*engine.Frame) {
	t.Helper()
	system := startEmitter(t, e, func(em *emitter) {
		em.Burst = count
		em.Size = exactly(0)
		em.Shape = particles.Circle
		em.Radius = 8
		em.Light = 1 / float32(count)
		em.LightRadius = 100
		em.Color = engine.Evenly(engine.RGB(0xff0000), engine.RGBA(0x0000ff00))
		configure(em)
	})
	return func(f *engine.Frame) {
		engine.Rect{Size: v(128, 128), Color: engine.White}.Draw(f)
		system.Draw(f)
	}
}

func withBlackAmbient(draw func(*engine.Frame)) func(*engine.Frame) {
	return func(f *engine.Frame) {
		light.Ambient{}.Draw(f)
		draw(f)
	}
}

func TestLightHasCurrentColorAtAnyParticleCount(t *testing.T) {
	device := OpenDevice(t, nil)
	for _, count := range []int{1, 1000, 100_000} {
		e := NewEngine(t, engine.Options{Device: device, Linear: true})
		draw := startLightEmitter(t, e, count, func(em *emitter) { em.Radius = min(float32(count-1), 8) })
		RunFrames(t, e, 1, 0)
		early := RenderFrame(t, e, 0.5, withBlackAmbient(draw)).LinearAt(64+49, 64)
		midlife := RenderFrame(t, e, 0.6, withBlackAmbient(draw)).LinearAt(64+49, 64)
		expired := RenderFrame(t, e, 0, withBlackAmbient(draw)).LinearAt(64+49, 64)
		AssertNear(t, "the red at the spawn", early[0], 0.255, 0.01)
		AssertNear(t, "the red at half the lifetime", midlife[0], 0.255*0.214*0.5, 0.002)
		if early[2] != 0 || midlife[2] != midlife[0] || expired[0]+expired[2] != 0 {
			t.Errorf("%d particles: got %v, %v and %v, expected red, magenta and black", count, early, midlife, expired)
		}
	}
}

func TestLightInteractsWithWallsFogAndAmbient(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	solid.Of(e).Add(solid.Box{Center: v(10, 0), Size: v(2, 400)})
	draw := startLightEmitter(t, e, 5000, func(em *emitter) {
		em.Life = particles.InfiniteLifetime()
		em.Light = 3.0 / 5000
	})
	RunFrames(t, e, 1, 0)
	if capture := RenderFrame(t, e, 0, draw); capture.LinearAt(0, 0)[1] != 1 {
		t.Errorf("got %v without an ambient light, expected the rectangle to stay white", capture.LinearAt(0, 0))
	}
	for _, p := range RenderFrame(t, e, 0, withBlackAmbient(draw)).FindLitPixels() {
		if p[0] > 11 {
			t.Fatalf("got a lit pixel at %v, expected none behind the wall", p)
		}
	}
	mist := fog.Mist()
	mist.Color = engine.RGB(0x00ff00)
	mist.Density = 1000
	mist.Lit = false
	capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
		withBlackAmbient(draw)(f)
		mist.Draw(f)
	})
	if density := capture.LinearAt(64-12, 64)[1]; density > 0.1 {
		t.Errorf("got fog %v near the particles, expected at most 0.1", density)
	}
	if density := capture.LinearAt(64+14, 64)[1]; density != 1 {
		t.Errorf("got fog %v behind the wall, expected 1", density)
	}

	// Particles on both sides of a wall light both sides.
	drawAcrossWall := startLightEmitter(t, e, 5000, func(em *emitter) {
		em.Position = v(10, 0)
		em.Color = engine.Evenly(engine.RGB(0x00ff00))
	})
	RunFrames(t, e, 1, 0)
	capture = RenderFrame(t, e, 0, withBlackAmbient(drawAcrossWall))
	left := capture.LinearAt(74-21, 64)[1]
	right := capture.LinearAt(74+20, 64)[1]
	AssertNear(t, "the light on the left, compared with the right", left, right, 0.1)
	AssertNear(t, "the light of both sides", left+right, 0.6, 0.05)
}
