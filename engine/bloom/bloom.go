// Package bloom is a post-processing effect that makes bright pixels glow. Use it on the engine's goroutine.
package bloom

import (
	"image"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
	"github.com/brume-engine/brume/internal/validate"
)

// Bloom blurs the brightest pixels of everything drawn before it, and adds them back. It is a value, drawn each frame.
type Bloom struct {
	// Threshold is the linear brightness above which pixels glow. White is 1.
	Threshold float32
	// Strength multiplies the excess that is added back.
	Strength float32
	// Reach is the blur radius, as a fraction of the view's shorter side.
	Reach float32
}

// Soft returns a subtle bloom for flames and lamps.
func Soft() Bloom { return Bloom{Threshold: 0.8, Strength: 0.9, Reach: 0.2} }

// Draw queues the bloom in the frame's current layer.
func (b Bloom) Draw(f *engine.Frame) {
	err := validate.Check("Bloom.Draw",
		validate.InRange("Threshold", b.Threshold, 0, 1e4),
		validate.InRange("Strength", b.Strength, 0, 100),
		validate.InRange("Reach", b.Reach, 0, 1),
	)
	if err != nil {
		f.Engine().Fail(err)
		return
	}
	if b.Strength > 0 {
		engine.Queue(f, b, engine.MaxCoordinate, drawBloom)
	}
}

const maxLevelCount = 12

// countLevels returns the number of pyramid levels whose filter fits in radius pixels, which is at least 1.
func countLevels(radius float32) int {
	count := 1
	for count < maxLevelCount && float32(int(4)<<count) <= radius {
		count++
	}
	return count
}

func computeUVPerPixel(size image.Point) engine.Vec {
	return engine.V(1/float32(size.X), 1/float32(size.Y))
}

// drawBloom downsamples the scene into a pyramid, and sums the levels while upsampling. A render scale shrinks
// only the finest levels, so it changes neither the radius of the glow nor the weights of the levels.
func drawBloom(c *engine.Canvas, b *Bloom) {
	viewSize, fullSize := c.Camera.Viewport.Size(), c.FullSceneSize()
	levelCount := countLevels(b.Reach * float32(min(fullSize.X, fullSize.Y)))
	var levels [maxLevelCount]graph.Image
	var sizes [maxLevelCount]image.Point

	source := c.Scene()
	maxSize := c.HalfResSize()
	threshold := b.Threshold
	for i := range levelCount {
		fullSize = fullSize.Add(image.Pt(1, 1)).Div(2)
		size := image.Pt(min(fullSize.X, maxSize.X), min(fullSize.Y, maxSize.Y))
		sizes[i] = size
		levels[i] = c.Graph.TempImage("bloom", gpu.ImageSpec{Width: size.X, Height: size.Y, Format: gpu.RGBA16F})
		push := shader.BloomDownsamplePush{UvPerPixel: computeUVPerPixel(size), Threshold: threshold}
		draw := graph.Draw{Call: shader.BloomDownsample{Source: source, Push: push}.Call(), Blend: gpu.Replace}
		c.Graph.Render("bloom", graph.Target{Image: levels[i], Load: gpu.DontCare}, draw)
		source = levels[i]
		threshold = 0 // only the first level is thresholded
	}
	for i := levelCount - 2; i >= 0; i-- {
		push := shader.BloomUpsamplePush{UvPerPixel: computeUVPerPixel(sizes[i])}
		draw := graph.Draw{Call: shader.BloomUpsample{Source: levels[i+1], Push: push}.Call()}
		c.Graph.Render("bloom", graph.Target{Image: levels[i]}, draw)
	}
	push := shader.BloomCompositePush{
		UvPerPixel: computeUVPerPixel(viewSize),
		Strength:   b.Strength / float32(levelCount),
	}
	c.Cover("bloom.composite", shader.BloomComposite{Glow: levels[0], Push: push}.Call())
}
