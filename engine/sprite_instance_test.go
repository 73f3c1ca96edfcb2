package engine_test

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/fog"
	"github.com/brume-engine/brume/engine/grade"
	"github.com/brume-engine/brume/engine/light"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// newNoiseImage returns a square of random translucent pixels, on which each minification level differs.
func newNoiseImage(t *testing.T, e *engine.Engine, side int, seed byte) *engine.Image {
	t.Helper()
	noise := image.NewNRGBA(image.Rect(0, 0, side, side))
	Must(rand.NewChaCha8([32]byte{seed}).Read(noise.Pix))(t)
	return Must(e.NewImage(noise))(t)
}

// instanceScene holds the arguments of an instanced draw, and the rest of its frame.
type instanceScene struct {
	sprite    engine.Sprite
	instances []engine.SpriteInstance
	regions   []image.Rectangle
	// prepare runs before the draw, and finish after it.
	prepare, finish func(*engine.Frame)
}

func newInstanceScene(t *testing.T, e *engine.Engine) *instanceScene {
	t.Helper()
	s := &instanceScene{
		sprite:  newNoiseImage(t, e, 32, 1).Sprite(),
		regions: []image.Rectangle{image.Rect(0, 0, 16, 16), image.Rect(3, 17, 14, 30), image.Rect(16, 8, 32, 12)},
		prepare: func(*engine.Frame) {},
		finish:  func(*engine.Frame) {},
	}
	random := rand.New(rand.NewPCG(1, 0))
	for i := range 300 {
		instance := engine.InstanceAt(RandomPoint(random, engine.Vec{}, 70))
		instance.Tint = color.NRGBA{uint8(random.Uint32()), 0xff, uint8(i), uint8(128 | random.Uint32())}
		instance.RegionIndex = uint32(i % len(s.regions))
		s.instances = append(s.instances, instance)
	}
	return s
}

func (s *instanceScene) setScales(computeScale func(index int) engine.Vec) {
	for i := range s.instances {
		s.instances[i].Scale = computeScale(i)
	}
}

// drawSeparately is the oracle: it makes the documented call to Sprite.Draw for each instance.
func (s *instanceScene) drawSeparately(f *engine.Frame) {
	for _, instance := range s.instances {
		sprite, tint := s.sprite, instance.Tint
		sprite.Position = sprite.Position.Add(instance.Position)
		sprite.Scale = engine.V(sprite.Scale[0]*instance.Scale[0], sprite.Scale[1]*instance.Scale[1])
		sprite.Angle += instance.Angle
		sprite.Color.R *= float32(tint.R) / 255
		sprite.Color.G *= float32(tint.G) / 255
		sprite.Color.B *= float32(tint.B) / 255
		sprite.Color.A *= float32(tint.A) / 255
		if s.regions != nil {
			sprite.Region = s.regions[instance.RegionIndex]
		}
		sprite.Draw(f)
	}
}

func (s *instanceScene) drawInBulk(f *engine.Frame) {
	instances := slices.Clone(s.instances)
	s.sprite.DrawInstances(f, instances, s.regions...)
	clear(instances) // the caller may reuse the slice
}

func (s *instanceScene) newBatch(t *testing.T, e *engine.Engine) *engine.SpriteBatch {
	t.Helper()
	batch := Must(e.NewSpriteBatch(s.sprite))(t)
	batch.Regions = s.regions
	batch.Append(s.instances...)
	return batch
}

// render returns the frame in which draw draws the instances, and the work of that frame.
func (s *instanceScene) render(
	t *testing.T, e *engine.Engine, draw func(*engine.Frame),
) (capture FrameCapture, work engine.InstanceWork) {
	t.Helper()
	capture = RenderFrame(t, e, 0, func(f *engine.Frame) {
		f.Camera = engine.Camera{Zoom: 1, Scale: 1, Viewport: f.Camera.Viewport}
		f.Background = engine.RGB(0x404850)
		// An HDR draw outside the view forces a scene texture, so that every path blends at the same precision.
		engine.Circle{Center: engine.V(0, 1e6), Radius: 1, Color: engine.Color{R: 2, A: 1}}.Draw(f)
		s.prepare(f)
		draw(f)
		work = e.CountInstanceWork()
		s.finish(f)
	})
	return capture, work
}

// assertSamePixels allows a few pixels to differ, because a rounding error can move an edge across a pixel's center.
func assertSamePixels(t *testing.T, label string, actual, expected FrameCapture) {
	t.Helper()
	const maxDifference, maxOutlierCount = 1, 24
	outlierCount := 0
	for i := range actual.Pix {
		if difference := int(actual.Pix[i]) - int(expected.Pix[i]); max(difference, -difference) > maxDifference {
			outlierCount++
		}
	}
	AssertNear(t, label+": the number of channels that differ", outlierCount, 0, maxOutlierCount)
}

func TestInstancesMatchSeparateSprites(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	darken := Must(grade.Make(2, func(c grade.RGB) grade.RGB { return grade.RGB{c[0] / 2, c[1], c[2]} }))(t)
	war := fog.NewWar(e, 4)
	drawLamp := func(f *engine.Frame) { light.Lamp(engine.V(-20, 10), 120).Draw(f) }
	shrink := func(i int) engine.Vec { return engine.V(1, -1).Mul(float32(i%100) / 50) }
	rotate := func(s *instanceScene) {
		for i := range s.instances {
			s.instances[i].Angle = float32(i-100) * 37
		}
	}
	useWholeImage := func(s *instanceScene, source *engine.Image) {
		s.sprite, s.regions = source.Sprite(), nil
		for i := range s.instances {
			s.instances[i].RegionIndex = 0
		}
	}
	for name, c := range map[string]struct {
		modify     func(*instanceScene)
		isSeparate bool
	}{
		"default":  {modify: func(*instanceScene) {}},
		"rotated":  {modify: rotate},
		"additive": {modify: func(s *instanceScene) { s.sprite.Blend, s.sprite.Color.R = engine.Add, 3 }},
		"multiply": {modify: func(s *instanceScene) { s.sprite.Blend = engine.Multiply }},
		"transformed sprite": {modify: func(s *instanceScene) {
			s.sprite.Position, s.sprite.Origin = engine.V(9, -5), engine.V(-1, 0.25)
			s.sprite.Scale, s.sprite.Angle, s.sprite.FlipX = engine.V(1.5, 0.4), 0.3, true
		}},
		"minified": {modify: func(s *instanceScene) { s.setScales(shrink) }},
		"minified whole image": {modify: func(s *instanceScene) {
			useWholeImage(s, s.sprite.Image)
			s.setScales(shrink)
		}},
		"stretched": {modify: func(s *instanceScene) {
			s.setScales(func(i int) engine.Vec { return engine.V(0.1+float32(i%7)/5, 0.15*float32(1+i%11)) })
		}},
		"zoomed out": {modify: func(s *instanceScene) {
			s.prepare = func(f *engine.Frame) { f.Camera.Zoom, f.Camera.Angle = 0.3, 1 }
		}},
		"pixel art": {modify: func(s *instanceScene) {
			s.setScales(shrink)
			s.prepare = func(f *engine.Frame) { f.Camera.Resolution = image.Pt(64, 64) }
		}},
		"parallax": {modify: func(s *instanceScene) {
			s.sprite.Position = engine.V(500, 0)
			s.prepare = func(f *engine.Frame) { f.Camera.Center[0], f.Layer.Parallax[0] = 1000, 0.5 }
		}},
		"normal map": {modify: func(s *instanceScene) {
			rotate(s)
			s.setScales(shrink)
			s.sprite.Normals = newNoiseImage(t, e, 32, 2)
			s.prepare = drawLamp
		}},
		"lit and graded": {modify: func(s *instanceScene) { s.prepare, s.finish = drawLamp, darken.Draw }},
		"emissive and graded": {modify: func(s *instanceScene) {
			s.sprite.Emissive = true
			s.prepare, s.finish = drawLamp, darken.Draw
		}},
		"only in sight": {modify: func(s *instanceScene) { s.sprite.OnlyInSight, s.finish = true, war.Draw }},
		"outside the atlas": {modify: func(s *instanceScene) {
			s.sprite.Image = Must(e.NewTarget(32, 32))(t)
			s.sprite.Image.WritePixels(slices.Repeat([]byte{9, 99, 200, 0xff, 50, 0, 0, 80}, 32*16))
		}},
		"several textures": {isSeparate: true, modify: func(s *instanceScene) {
			useWholeImage(s, Must(e.NewTarget(8, 8))(t))
			s.sprite.Image.WritePixels(slices.Repeat([]byte{0xff}, 4*8*8))
			s.setScales(shrink)
		}},
		"sorted by y": {isSeparate: true, modify: func(s *instanceScene) {
			s.prepare = func(f *engine.Frame) { f.Layer.SortByY = true }
		}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newInstanceScene(t, e)
			c.modify(s)
			expected, _ := s.render(t, e, s.drawSeparately)
			draws := map[string]func(*engine.Frame){"bulk": s.drawInBulk, "batch": s.newBatch(t, e).Draw}
			for label, draw := range draws {
				actual, work := s.render(t, e, draw)
				assertSamePixels(t, label, actual, expected)
				if isSeparate := work.Separate > 1; isSeparate != c.isSeparate { // 1 is the HDR draw
					t.Errorf("%s: got %+v, expected separate sprites to be %v", label, work, c.isSeparate)
				}
			}
		})
	}
}

func TestInstancesMatchReference(t *testing.T) {
	device := OpenDevice(t, nil)
	var captures []FrameCapture
	for _, isReference := range []bool{false, true} {
		e := NewEngine(t, engine.Options{Device: device, Reference: isReference})
		s := newInstanceScene(t, e)
		s.instances = s.instances[:100] // few enough for the view to skip its scene texture
		captures = append(captures, RenderFrame(t, e, 0, s.drawInBulk))
	}
	AssertMatchesReference(t, captures[0], captures[1])
}

// newPixelInstances returns instances of a 1×1 sprite that fill the first count pixels of a 128×128 view.
func newPixelInstances(count int, code uint32) []engine.SpriteInstance {
	instances := make([]engine.SpriteInstance, count)
	for i := range instances {
		instances[i] = engine.InstanceAt(engine.V(float32(i%128)-63.5, float32(i/128)-63.5))
		instances[i].Tint = toNRGBA(code)
	}
	return instances
}

func TestDrawInstancesKeepsCallOrder(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	sprite := NewSolidSprite(t, e, 1, 1, color.White)
	capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
		sprite.At(engine.V(-63.5, -61.5)).Draw(f)
		sprite.DrawInstances(f, newPixelInstances(3*128, red))
		sprite.At(engine.V(-62.5, -61.5)).Draw(f)
		sprite.DrawInstances(f, newPixelInstances(2*128, green))
		sprite.DrawInstances(f, newPixelInstances(1, blue))
	})
	for pixel, code := range map[image.Point]uint32{{0, 2}: red, {1, 2}: white, {1, 0}: green, {0, 0}: blue} {
		assertPixel(t, capture, pixel.X, pixel.Y, toNRGBA(code))
	}
}

func TestDrawInstancesSkipsAndReportsInvalidInstance(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	sprite := NewSolidSprite(t, e, 1, 1, color.White)
	nan := float32(math.NaN())
	for expected, modify := range map[string]func(*engine.SpriteInstance){
		"Position is NaN":           func(s *engine.SpriteInstance) { s.Position[0] = nan },
		"Position is NaN, expected": func(s *engine.SpriteInstance) { s.Position = engine.V(0, -nan) },
		"Position is -2e+09":        func(s *engine.SpriteInstance) { s.Position[0] = -2e9 },
		"Scale is +Inf":             func(s *engine.SpriteInstance) { s.Scale[1] = float32(math.Inf(1)) },
		"Angle is NaN":              func(s *engine.SpriteInstance) { s.Angle = nan },
		"RegionIndex is 1":          func(s *engine.SpriteInstance) { s.RegionIndex = 1 },
	} {
		instances := newPixelInstances(600, red)
		modify(&instances[300])
		f := e.Begin(0)
		sprite.DrawInstances(f, instances)
		picture := f.Capture()
		AssertErrorContains(t, f.End(), "Sprite.DrawInstances: instance 300", expected)
		capture := FrameCapture{NRGBA: Must(picture.Image())(t), Linear: Must(picture.Light())(t)}
		AssertNear(t, "the number of drawn instances", len(capture.FindLitPixels()), 599, 0)
	}
}

func TestDrawInstancesCountsTowardMaxQuads(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	sprite := NewSolidSprite(t, e, 1, 1, color.White)
	instances := make([]engine.SpriteInstance, engine.MaxQuads/8)
	batch := Must(e.NewSpriteBatch(sprite))(t)
	batch.Append(instances...)
	f := e.Begin(0)
	RequireNoError(t, e.Try(func() {
		for range 8 {
			batch.Draw(f)
		}
	}))
	sprite.DrawInstances(f, instances[:1])
	AssertErrorContains(t, f.End(), "Sprite.DrawInstances", "MaxQuads")
}

func TestInstancesDoNotAllocate(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	s := newInstanceScene(t, e)
	s.sprite.Scale = engine.V(0.4, 0.4)
	batch := s.newBatch(t, e)
	runFrame := func() {
		f := e.Begin(0)
		s.sprite.DrawInstances(f, s.instances, s.regions[0], s.regions[1], s.regions[2])
		batch.Set(7, s.instances[8])
		batch.Draw(f)
		RequireNoError(t, f.End())
	}
	for range 2 * engine.Latency {
		runFrame()
	}
	AssertNear(t, "allocations per frame", testing.AllocsPerRun(5, runFrame), 0, 0)
}
