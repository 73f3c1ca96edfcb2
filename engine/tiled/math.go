package tiled

import (
	"image"

	"github.com/brume-engine/brume/engine"
)

func toVec(p image.Point) engine.Vec { return engine.V(float32(p.X), float32(p.Y)) }

func mulComponents(a, b engine.Vec) engine.Vec { return engine.V(a[0]*b[0], a[1]*b[1]) }

func divComponents(a, b engine.Vec) engine.Vec { return engine.V(a[0]/b[0], a[1]/b[1]) }

func absComponents(v engine.Vec) engine.Vec { return engine.V(max(v[0], -v[0]), max(v[1], -v[1])) }

// oneMinus converts between [engine.Layer.Parallax] and Tiled's parallax factor, in either direction.
func oneMinus(v engine.Vec) engine.Vec { return engine.V(1, 1).Sub(v) }

// combineParallax returns the parallax of a layer with Tiled's factor, nested in one that has outerParallax.
func combineParallax(outerParallax, factor engine.Vec) engine.Vec {
	return oneMinus(mulComponents(oneMinus(outerParallax), factor))
}

// rotate is [engine.Rotate] with a fast path for the common angle of zero.
func rotate(v engine.Vec, angle float32) engine.Vec {
	if angle == 0 {
		return v
	}
	return engine.Rotate(v, angle)
}

// listCorners returns the corners of the rectangle from (0, 0) to size, clockwise.
func listCorners(size engine.Vec) []engine.Vec {
	return []engine.Vec{{0, 0}, {size[0], 0}, size, {0, size[1]}}
}

// computeBounds returns the bounding box of one or more points.
func computeBounds(points []engine.Vec) engine.Bounds { return engine.BoundsOf(points[0], points...) }

func mulColors(a, b engine.Color) engine.Color {
	return engine.Color{R: a.R * b.R, G: a.G * b.G, B: a.B * b.B, A: a.A * b.A}
}
