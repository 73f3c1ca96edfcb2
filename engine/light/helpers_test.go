package light_test

import (
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/light"
	. "github.com/brume-engine/brume/internal/enginetest"
)

var v = engine.V

type drawable interface{ Draw(*engine.Frame) }

// newLinearEngine returns an engine of 128×128 pixels without tone mapping.
func newLinearEngine(t *testing.T) *engine.Engine {
	t.Helper()
	return NewEngine(t, engine.Options{Linear: true})
}

// renderLight draws items over a white floor, so that the capture equals the light buffer.
func renderLight(t *testing.T, e *engine.Engine, items ...drawable) FrameCapture {
	t.Helper()
	return RenderFrame(t, e, 0, func(f *engine.Frame) {
		engine.Rect{Center: f.Camera.Center, Size: v(9000, 9000), Color: engine.White}.Draw(f)
		for _, item := range items {
			item.Draw(f)
		}
	})
}

// setCamera sets and returns the camera of the following frames.
func setCamera(t *testing.T, e *engine.Engine, center engine.Vec, zoom, angle float32) engine.Camera {
	t.Helper()
	f := e.Begin(0)
	f.Camera.Center = center
	f.Camera.Zoom = zoom
	f.Camera.Angle = angle
	RequireNoError(t, f.End())
	return f.Camera
}

// computeUnshadowedLight returns the red channel of the white light l at point.
func computeUnshadowedLight(l light.Point, point engine.Vec) float32 {
	falloff := max(1-point.Sub(l.Position).Len()/l.Radius, 0)
	return l.Intensity * falloff * falloff
}

// getRed returns the red channel of the pixel at the offset (x, y) from the center of capture.
func getRed(capture FrameCapture, x, y int) float32 { return capture.LinearAt(64+x, 64+y)[0] }
