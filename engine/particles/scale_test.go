package particles_test

import (
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestScaledEffectMatchesOriginalAtInverseZoom(t *testing.T) {
	orbit := particles.Plain()
	orbit.Rate = 60
	orbit.EndSize = new(particles.Exactly(12))
	orbit.Swirl = 30
	orbit.Response = 1
	orbit.Position = engine.V(5, 0)
	orbit.Shape = particles.Ring
	orbit.Radius = 40
	orbit.OrbitRadius = particles.Exactly(40)
	orbit.OrbitEndRadius = new(particles.Exactly(10))
	orbit.OrbitSpeed = particles.Exactly(5)
	orbitInWind := particles.Effect{
		Emitters: []particles.Emitter{orbit},
		Forces:   []particles.Force{{Radius: 90, Wind: engine.V(80, 0)}},
	}
	fire := particles.Fire()
	fire.Emitters[1].Attraction = 0 // the flames cross the center, where attraction fades over an unscaled unit

	renderAtZoom := func(effect particles.Effect, zoom float32) FrameCapture {
		e := NewEngine(t, engine.Options{})
		system := particles.New(e, effect)
		RunFrames(t, e, 30, FrameSeconds)
		return RenderFrame(t, e, 0, func(f *engine.Frame) {
			f.Camera.Zoom = zoom
			system.Draw(f)
		})
	}
	for name, effect := range map[string]particles.Effect{"fire": fire, "orbit": orbitInWind} {
		scaled := renderAtZoom(effect.Scaled(4), 0.25) // first, to detect a modification of the original
		original := renderAtZoom(effect, 1)
		if len(scaled.FindLitPixels()) == 0 {
			t.Errorf("%s: got an empty image, expected particles", name)
		}
		AssertNear(t, name+": the largest pixel difference", MaxPixelDifference(scaled.NRGBA, original.NRGBA), 0, 2)
	}
}
