package designer_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"maps"
	"math"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// renderAfterOneSecond spawns the emitter's whole pool at once, and renders it one second later.
func renderAfterOneSecond(t *testing.T, e *engine.Engine, emitter particles.Emitter) FrameCapture {
	t.Helper()
	emitter.Rate = 0
	emitter.Burst = emitter.Pool
	s := particles.New(e, particles.Effect{Emitters: []particles.Emitter{emitter}})
	defer s.Close()
	RunFrames(t, e, 1, 0)
	RunFrames(t, e, 60, FrameSeconds)
	return RenderFrame(t, e, 0, s.Draw)
}

const degree = math.Pi / 180

func TestMotionMatchesRuntimes(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 256, Height: 256, Linear: true})
	motions := map[string]struct {
		changes   keys
		expected  engine.Vec // after one second, in the file's axes
		tolerance float32
	}{
		"gravity": {
			keys{"speed": 60, "angle": 30, "gravityx": -20, "gravityy": 100},
			engine.UnitVector(30 * degree).Mul(60).Add(engine.V(-10, 50)), 0.05,
		},
		// As in the runtimes, there is no radial acceleration exactly at the center, hence the tolerance.
		"radial": {
			keys{"speed": 100, "angle": 120, "radialAcceleration": -80},
			engine.UnitVector(120 * degree).Mul(60), 0.8,
		},
		// A tangential acceleration that is small relative to the speed deflects a particle by a·t²/2, to first order.
		"tangential": {keys{"speed": 100, "tangentialAcceleration": 10}, engine.V(100, 5), 0.15},
		"spiral": {
			keys{"emitterType": 1, "angle": 20, "rotatePerSecond": 50, "maxRadius": 100, "minRadius": 20, "speed": 99},
			engine.UnitVector(70 * degree).Mul(-60), 0.05,
		},
		"circle": {
			keys{"emitterType": 1, "rotatePerSecond": -400, "maxRadius": 100, "minRadius": -1},
			engine.UnitVector(-400 * degree).Mul(-100), 0.05,
		},
	}
	for _, file := range []struct {
		name                 string
		yCoordFlipped, ySign float32
	}{{"a.pex", 0, 1}, {"a.pex", 1, -1}, {"a.pex", -1, 1}, {"a.plist", 0, -1}, {"a.plist", 1, -1}, {"a.plist", -1, 1}} {
		for name, motion := range motions {
			t.Run(fmt.Sprint(name, file), func(t *testing.T) {
				motion.changes["yCoordFlipped"] = file.yCoordFlipped
				motion.changes["sourcePositionx"] = 160 // which must be ignored
				actual := renderAfterOneSecond(t, e, loadEmitter(t, file.name, motion.changes)).Centroid()
				expected := engine.V(motion.expected[0], file.ySign*motion.expected[1])
				if !(actual.Sub(expected).Len() <= motion.tolerance) {
					t.Errorf("got the position %v, expected %v", actual, expected)
				}
			})
		}
	}
}

func TestRotationIsClockwise(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	for _, name := range []string{"a.pex", "a.plist"} {
		emitter := loadEmitter(t, name, keys{
			"startParticleSize": 80, "rotationStart": 30, "rotationEnd": 150,
			"textureImageData": encodeEmbedded(encodeRightHalfPNG(t)),
		})
		actual := renderAfterOneSecond(t, e, emitter).Centroid()
		if !(actual.Sub(engine.V(0, 20)).Len() < 0.5) {
			t.Errorf("%s: got the centroid %v, expected (0, 20) after a quarter turn", name, actual)
		}
	}
}

func TestBlendFactorsMatchOpenGL(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	// Two particles whose red is 0.4 and whose alpha is 0.2, one over the other.
	for factors, expected := range map[[2]int]float32{
		{770, 1}: 0.16, {770, 772}: 0.16, {770, 771}: 0.144, {1, 771}: 0.144, {1, 1}: 0.8, {772, 771}: 0.72,
		{773, 771}: 0, {771, 1}: 0.64, {771, 771}: 0.576,
	} {
		emitter := loadEmitter(t, "a.pex", keys{
			"maxParticles": 2.9, "startParticleSize": 32, "textureImageData": encodeEmbedded(encodeRightHalfPNG(t)),
			"startColorAlpha": 0.2, "finishColorAlpha": 0.2, "startColorRed": 0.4, "finishColorRed": 0.4,
			"blendFuncSource": factors[0], "blendFuncDestination": factors[1],
		})
		level := renderAfterOneSecond(t, e, emitter).NRGBAAt(72, 64).R
		AssertNear(t, fmt.Sprint("the red value with the factors ", factors), float32(level), 255*expected, 1.5)
	}
}

func TestRotationFollowsLaunchDirection(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	for _, c := range []struct {
		name    string
		changes keys
		degrees float32 // clockwise on the screen, halfway through the lifetime
	}{
		{"a.plist", keys{"rotationIsDir": true, "angle": 60}, -60},
		{"a.plist", keys{"rotationIsDir": true, "angle": 60, "rotationStart": 30, "rotationEnd": 110}, -20},
		{"a.plist", keys{"rotationIsDir": 1, "angle": 60, "speed": -0.1}, 120},
		{"a.plist", keys{"rotationIsDir": true, "angle": 60, "speed": 0}, 0},
		{"a.plist", keys{"rotationIsDir": true, "angle": 60, "emitterType": 1, "rotationEnd": 20}, 10},
		{"a.pex", keys{"emitAngleAlignedRotation": 1, "angle": 60, "rotationStart": 30, "rotationEnd": 110}, 130},
		{"a.pex", keys{"emitAngleAlignedRotation": 1, "angle": 60, "speed": -0.1}, 60},
		{"a.pex", keys{"emitAngleAlignedRotation": 1, "angle": 60, "emitterType": 1}, 60},
	} {
		changes := keys{
			"startParticleSize": 80, "speed": 0.1, "textureImageData": encodeEmbedded(encodeRightHalfPNG(t)),
		}
		maps.Copy(changes, c.changes)
		actual := renderAfterOneSecond(t, e, loadEmitter(t, c.name, changes)).Centroid()
		if expected := engine.UnitVector(c.degrees * degree).Mul(20); !(actual.Sub(expected).Len() < 1) {
			t.Errorf("%s with %v: got the centroid %v, expected %v", c.name, c.changes, actual, expected)
		}
	}
}

func TestSpawnAndFadeTimesAreFractionsOfLifetime(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	for _, c := range []struct {
		changes      keys
		width, level int // halfway through the lifetime
	}{
		{keys{"spawnTime": 0.25, "fadeInTime": 0.25, "fadeOutTime": -1}, 40, 255},
		{keys{"spawnTime": 0.625}, 32, 255},
		{keys{"spawnTime": 2}, 10, 255},
		{keys{"fadeInTime": 1}, 40, 128},
		{keys{"fadeInTime": 1, "fadeOutTime": 0.625}, 40, 102},
		{keys{"tinted": 0, "startColorRed": 0, "fadeInTime": 1}, 40, 255},
	} {
		changes := keys{"startParticleSize": 40, "textureImageData": encodeEmbedded(encodeUniformPNG(t, color.White))}
		maps.Copy(changes, c.changes)
		capture := renderAfterOneSecond(t, e, loadEmitter(t, "a.pex", changes))
		AssertNear(t, fmt.Sprint("the area with ", c.changes), len(capture.FindLitPixels()), c.width*c.width, 0)
		AssertNear(t, fmt.Sprint("the level with ", c.changes), int(capture.NRGBAAt(64, 64).R), c.level, 1)
	}
}

func encodeUniformPNG(t *testing.T, fill color.Color) []byte {
	t.Helper()
	var b bytes.Buffer
	RequireNoError(t, png.Encode(&b, image.NewPaletted(image.Rect(0, 0, 8, 8), color.Palette{fill})))
	return b.Bytes()
}

// encodeRightHalfPNG returns a PNG whose right half is white and whose left half is transparent.
func encodeRightHalfPNG(t *testing.T) []byte {
	t.Helper()
	source := image.NewNRGBA(image.Rect(0, 0, 32, 32))
	draw.Draw(source, image.Rect(16, 0, 32, 32), image.White, image.Point{}, draw.Src)
	var b bytes.Buffer
	RequireNoError(t, png.Encode(&b, source))
	return b.Bytes()
}
