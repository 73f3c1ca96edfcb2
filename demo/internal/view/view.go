// Package view sets up the cameras of the demo's scenes.
package view

import "github.com/brume-engine/brume/engine"

// The size of the design area, in world units. It is centered on the origin, and a scene with a fixed camera is laid
// out inside it.
const (
	Width  = 1280
	Height = 720
)

// TopLeft returns the world position of the design area's top-left corner.
func TopLeft() engine.Vec { return engine.V(-Width/2, -Height/2) }

// FitHeight sets the zoom so that the viewport is height world units tall.
func FitHeight(f *engine.Frame, height float32) {
	f.Camera.Zoom = max(float32(f.Camera.Viewport.Dy()), 1) / f.Camera.Scale / height
}

// FitDesignArea sets the largest zoom at which the whole design area is visible.
func FitDesignArea(f *engine.Frame) {
	size := f.Camera.Viewport.Size()
	FitHeight(f, max(Height, Width*float32(size.Y)/float32(max(size.X, 1))))
}
