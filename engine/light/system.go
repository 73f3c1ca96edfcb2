package light

import (
	"fmt"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/internal/validate"
)

// defaultMaxBatchRayCount bounds the memory of the shadow maps. A view that needs more rays accumulates its lights in
// several batches.
const defaultMaxBatchRayCount = 1 << 22

// system computes the light buffer of each view.
type system struct {
	views            engine.PerView[viewLights]
	batch            batch
	maxBatchRayCount int
}

func newSystem(e *engine.Engine) *system {
	return &system{batch: batch{solids: solid.Of(e)}, maxBatchRayCount: defaultMaxBatchRayCount}
}

// viewLights holds the lights that the current frame has drawn in one view.
type viewLights struct {
	isLit   bool // false if all lights are from Point.DrawIfLit
	ambient [4]float32
	lights  []instance
}

// Reset implements the optional method of [engine.PerView], to keep the capacity of lights.
func (v *viewLights) Reset() { *v = viewLights{lights: v.lights[:0]} }

// getViewLights returns the lights of the view f. If lightErr is not nil or the current layer is invalid, it fails
// the frame and returns nil.
func getViewLights(f *engine.Frame, lightErr error) *viewLights {
	e := f.Engine()
	if lightErr != nil {
		e.Fail(lightErr)
		return nil
	}
	if !validate.AllFinite(f.Layer.Parallax[:]...) {
		e.Fail(fmt.Errorf("drawing a light: Layer.Parallax is %v, expected finite values", f.Layer.Parallax))
		return nil
	}
	return e.System(newSystem).views.Get(f)
}

// PrepareView declares the passes that compute the view's light buffer.
func (s *system) PrepareView(c *engine.Canvas) {
	view := s.views.Get(c.Frame())
	if !view.isLit {
		return
	}
	c.ViewTextures.Ambient = [3]float32(view.ambient[:3])
	s.batch.reset(true)
	for i := range view.lights {
		if s.batch.rayCount >= s.maxBatchRayCount {
			s.batch.declarePasses(c, view.ambient, false)
			s.batch.reset(false)
		}
		s.batch.addLight(c, &view.lights[i])
	}
	s.batch.declarePasses(c, view.ambient, true)
}

func (s *system) Close() {}
