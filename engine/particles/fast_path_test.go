package particles_test

import (
	"fmt"
	"image"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/fog"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/gpu"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestSplatMatchesReference(t *testing.T) {
	device := OpenDevice(t, nil)
	pairs := []enginePair{newEnginePair(t, device, true), newEnginePair(t, device, false)}
	texture := newRadialTexture(16, 8)
	for name, configure := range map[string]func(*emitter){
		"dense": func(em *emitter) {
			configureDrift(em, 40_000)
			em.Size = exactly(2)
		},
		"sparse": func(em *emitter) {
			configureDrift(em, 150)
			em.Size = exactly(2)
		},
		"faint": func(em *emitter) {
			configureDrift(em, 100_000)
			em.Size = exactly(2)
			em.Intensity = exactly(0.003)
		},
		"sizes": func(em *emitter) {
			configureDrift(em, 2000)
			em.Size = particles.Range{0.5, 3}
			em.SizeCurve = engine.Evenly[float32](0, 1, 0.3)
			em.Drag = 2
		},
		"spinning": func(em *emitter) {
			configureDrift(em, 300)
			em.Size = exactly(3)
			em.Spin = particles.Range{-5, 5}
		},
		"discs": func(em *emitter) {
			configureDrift(em, 300)
			em.Size = exactly(3)
			em.Form = particles.Disc
		},
		"glows": func(em *emitter) {
			configureDrift(em, 3000)
			em.Size = particles.Range{1, 3}
			em.Form = particles.Glow
			em.Intensity = particles.Range{1, 9}
			em.Turbulence = 40
		},
		"textured": func(em *emitter) {
			configureDrift(em, 900)
			em.Size = exactly(3)
			em.Texture = texture
			em.Angle = particles.Range{0, 6}
		},
		"flipbook": func(em *emitter) {
			configureDrift(em, 900)
			em.Size = exactly(3)
			em.Texture = newRadialTexture(18, 12)
			em.Columns = 3
			em.Rows = 2
			em.FrameRate = 5
		},
		"varied": func(em *emitter) {
			configureDrift(em, 900)
			em.Size = exactly(3)
			em.EndSize = &particles.Range{0, 2}
			em.EndAngle = &particles.Range{-3, 3}
			em.Align = particles.AlignDirection
			em.ColorJitter = particles.Jitter{0, 0.3, 0.3, 0.2}
			em.FadeIn = 0.2
			em.InverseAlpha = true
		},
		"orbits": func(em *emitter) {
			configureDrift(em, 40_000)
			em.Size = exactly(2)
			em.OrbitRadius = particles.Range{2, 9}
			em.OrbitSpeed = exactly(4)
		},
		"streaks": func(em *emitter) {
			configureDrift(em, 900)
			em.Size = particles.Range{0.3, 1}
			em.Stretch = 0.2
		},
		"capsules": func(em *emitter) {
			configureDrift(em, 900)
			em.Size = exactly(1.5)
			em.Form = particles.Glow
			em.Stretch = 0.1
			em.Turbulence = 400
		},
	} {
		for i, zoom := range []float32{0.2, 0.5, 1, 1.37, 2} {
			t.Run(fmt.Sprint(name, "/", zoom), func(t *testing.T) {
				pair := pairs[i%2]
				fast, reference := pair.render(t, configure, zoom, float32(i-2)*0.3)
				if !HasPass(pair.fast, "particles.splat") || HasPass(pair.reference, "particles.splat") {
					t.Error("expected a splat pass in the fast engine only")
				}
				AssertMatchesReference(t, fast, reference)
			})
		}
	}
}

// A streak can be far longer than the estimate that selected splats, and start outside the view.
func TestSplatClipsLongStreaks(t *testing.T) {
	pair := newEnginePair(t, OpenDevice(t, nil), true)
	render := func(e *engine.Engine) FrameCapture {
		system := startEmitter(t, e, func(em *emitter) {
			em.Size = exactly(1)
			em.Stretch = 1
			em.Intensity = exactly(0.2)
		})
		defer system.Close()
		for i := range 250 {
			velocity := engine.UnitVector(float32(i)).Mul(float32(1 + 5*i))
			system.Insert(particles.Particle{Position: velocity.Mul(0.4).Add(v(float32(i%40), 0)), Velocity: velocity})
		}
		return RenderFrame(t, e, 0, system.Draw)
	}
	AssertMatchesReference(t, render(pair.fast), render(pair.reference))
	if !HasPass(pair.fast, "particles.splat") {
		t.Error("expected a splat pass")
	}
}

func TestSplatAppliesViewTexturesPerEmitter(t *testing.T) {
	pair := newEnginePair(t, OpenDevice(t, nil), true)
	render := func(e *engine.Engine) FrameCapture {
		solid.Of(e).Add(solid.Box{Center: v(20, 0), Size: v(6, 40)})
		fog.NewLantern(e, v(-30, 0), 50)
		var systems []*particles.System
		for i, rgb := range []uint32{0xff0000, 0x00ff00, 0x0000ff, 0xffffff, 0xff8000} {
			systems = append(systems, startEmitter(t, e, func(em *emitter) {
				configureDrift(em, 3000)
				em.Size = exactly(2)
				em.Color = engine.Evenly(engine.RGB(rgb).WithAlpha(0.3))
				em.Lit = i&1 != 0
				em.Clearable = i&2 != 0
			}))
		}
		return RenderFrame(t, e, FrameSeconds, func(f *engine.Frame) {
			light.Lamp(engine.Vec{}, 120).Draw(f)
			for _, system := range systems {
				system.Draw(f)
			}
		})
	}
	AssertMatchesReference(t, render(pair.fast), render(pair.reference))
	if !HasPass(pair.fast, "particles.splat") {
		t.Error("expected a splat pass")
	}
}

func TestSplatAccumulatesWithoutChannelOverflow(t *testing.T) {
	for _, allowsAtomics64 := range []bool{true, false} {
		device := OpenDevice(t, func(l *gpu.Limits) { l.Atomics64 = l.Atomics64 && allowsAtomics64 })
		pair := newEnginePair(t, device, true)
		for _, rgb := range []uint32{0xff0000, 0x00ff00, 0x0000ff, 0xffffff} {
			fast, reference := pair.render(t, func(em *emitter) {
				em.Burst = 200_000
				em.Size = exactly(2)
				em.Color = engine.Evenly(engine.RGB(rgb))
			}, 1, 0)
			expected := engine.RGB(rgb).Linear()
			for channel := range 3 {
				AssertNear(t, "the center pixel", fast.LinearAt(80, 60)[channel], 200_000*expected[channel], 0)
				AssertNear(t, "the color sum", fast.SumColor()[channel], reference.SumColor()[channel], 0)
			}
		}
	}
}

func TestSplatConservesEnergyOfFaintParticles(t *testing.T) {
	fast, reference := newEnginePair(t, OpenDevice(t, nil), true).render(t, func(em *emitter) {
		em.Burst = 1_000_000
		em.Shape = particles.Circle
		em.Radius = 10
		em.Intensity = exactly(1e-5)
	}, 1, 0)
	AssertNear(t, "the reference's color sum", reference.SumColor()[0], 10, 0.1)
	AssertMatchesReference(t, fast, reference)
}

func TestSplatKeepsDrawOrderAmongQuads(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	startSplats := func(rgb uint32) *particles.System {
		return startEmitter(t, e, func(em *emitter) {
			em.Burst = 20_000
			em.Shape = particles.Circle
			em.Radius = 30
			em.Intensity = exactly(0.1)
			em.Color = engine.Evenly(engine.RGB(rgb))
		})
	}
	redSplats := startSplats(0xff0000)
	greenSplats := startSplats(0x00ff00)
	blueQuad := startEmitter(t, e, func(em *emitter) {
		em.Burst = 1
		em.Size = exactly(20)
		em.Blend = particles.Alpha
		em.Color = engine.Evenly(engine.RGB(0x0000ff))
	})
	capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
		redSplats.Draw(f)
		blueQuad.Draw(f)
		greenSplats.Draw(f)
	})
	if actual := capture.NRGBAAt(64, 64); actual.R > 8 || actual.G < 100 || actual.B != 0xff {
		t.Errorf("got %v inside the quad, expected green and blue without red", actual)
	}
	if actual := capture.NRGBAAt(84, 64); actual.R < 100 || actual.G < 100 {
		t.Errorf("got %v outside the quad, expected red and green", actual)
	}
}

func TestQuadsMatchReference(t *testing.T) {
	pair := newEnginePair(t, OpenDevice(t, nil), true)
	texture := newRadialTexture(32, 32)
	checkerboard := image.NewGray(image.Rect(0, 0, 32, 32))
	for i := range checkerboard.Pix {
		checkerboard.Pix[i] = uint8((i + i/32) % 2 * 255)
	}
	for name, c := range map[string]struct {
		configure    func(*emitter)
		expectedPass string
	}{
		"smoke": {func(em *emitter) {
			configureDrift(em, 600)
			em.Size = exactly(32)
			em.Texture = texture
			em.Blend = particles.Alpha
			em.Spin = exactly(1)
		}, "scene.upsample"},
		"thin": {func(em *emitter) {
			configureDrift(em, 40)
			em.Size = exactly(32)
			em.Texture = texture
		}, "scene.upsample"},
		"glows": {func(em *emitter) {
			configureDrift(em, 100)
			em.Size = particles.Range{24, 40}
			em.Form = particles.Glow
		}, "scene.upsample"},
		"sharp": {func(em *emitter) {
			configureDrift(em, 200)
			em.Size = exactly(32)
			em.Texture = checkerboard
			em.Blend = particles.Alpha
		}, "scene"},
		"faint": {func(em *emitter) {
			configureDrift(em, 50_000)
			em.Size = exactly(12)
			em.Intensity = exactly(0.002)
		}, "scene"},
		"bright": {func(em *emitter) {
			configureDrift(em, 500)
			em.Intensity = exactly(5000)
		}, "scene"},
	} {
		for _, zoom := range []float32{1, 1.6, 4} {
			t.Run(fmt.Sprint(name, "/", zoom), func(t *testing.T) {
				fast, reference := pair.render(t, c.configure, zoom, 0.4)
				if !HasPass(pair.fast, c.expectedPass) {
					t.Errorf("got passes %v, expected %q among them", pair.fast.Timings().Passes, c.expectedPass)
				}
				if HasPass(pair.reference, "scene.upsample") {
					t.Errorf("got reference passes %v, expected no upsampling", pair.reference.Timings().Passes)
				}
				AssertMatchesReference(t, fast, reference)
			})
		}
	}
}

func TestQuadsWithVariationMatchReferenceAtHalfResolution(t *testing.T) {
	pair := newEnginePair(t, OpenDevice(t, nil), true)
	fast, reference := pair.render(t, func(em *emitter) {
		configureDrift(em, 100)
		em.Form = particles.Glow
		em.Size = exactly(30)
		em.EndSize = &particles.Range{40, 60}
		em.ColorJitter = particles.Jitter{0, 0.3, 0.3, 0.2}
	}, 1, 0)
	AssertMatchesReference(t, fast, reference)
}
