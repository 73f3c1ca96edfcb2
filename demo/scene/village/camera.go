package village

import (
	"math"

	"github.com/brume-engine/brume/demo/internal/view"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/input"
)

const defaultZoom = 0.85

// cameraController pans and zooms with the mouse. Until the player moves the camera or sets the zoom, it plays a
// tour, which zooms in on one house and then out to the whole map.
type cameraController struct {
	zoom        float32
	zoomSetting float64 // the slider's last value

	isTouring   bool
	tourTarget  engine.Vec
	tourSeconds float64

	dragAnchor engine.Vec // the world position that stays under the mouse during a drag
	hasDragged bool       // distinguishes a drag from a click
}

func newCameraController(zoomSetting float64, tourTarget engine.Vec) cameraController {
	return cameraController{
		zoom:        float32(zoomSetting),
		zoomSetting: zoomSetting,
		isTouring:   zoomSetting == defaultZoom,
		tourTarget:  tourTarget,
	}
}

// update sets f.Camera. If a click ended in this frame, it returns the click's world position.
func (c *cameraController) update(f *engine.Frame, in *input.State, zoomSetting float64) (engine.Vec, bool) {
	const minZoom, maxZoom = 0.02, 6
	const dragThresholdPixels = 3
	if zoomSetting != c.zoomSetting {
		c.zoomSetting = zoomSetting
		c.zoom = float32(zoomSetting)
		c.isTouring = false
	}
	mouse := f.Camera.ToWorld(in.Mouse) // before the zoom changes
	if in.Wheel[1] != 0 {
		zoomFactor := float32(math.Pow(1.2, float64(in.Wheel[1])))
		c.zoom = min(max(c.zoom*zoomFactor, minZoom), maxZoom)
		c.isTouring = false
	}
	if c.isTouring {
		c.advanceTour(f)
	}
	view.FitHeight(f, view.Height/c.zoom)

	switch {
	case in.Pressed(input.MouseLeft):
		c.dragAnchor = mouse
		c.hasDragged = false
	case in.Held(input.MouseLeft):
		c.isTouring = false
		if f.Camera.ToPixels(c.dragAnchor).Sub(in.Mouse).Len() > dragThresholdPixels {
			c.hasDragged = true
		}
		panToAlign(&f.Camera, c.dragAnchor, in.Mouse)
	case in.Wheel[1] != 0:
		panToAlign(&f.Camera, mouse, in.Mouse)
	}
	return mouse, in.Released(input.MouseLeft) && !c.hasDragged
}

// panToAlign moves camera so that worldPosition appears at pixel.
func panToAlign(camera *engine.Camera, worldPosition, pixel engine.Vec) {
	camera.Center = camera.Center.Add(worldPosition.Sub(camera.ToWorld(pixel)))
}

func (c *cameraController) advanceTour(f *engine.Frame) {
	const delaySeconds, periodSeconds = 6, 50
	const nearZoom, farZoom = 3, 0.032
	c.tourSeconds += f.Step()
	wave := math.Sin(2 * math.Pi * max(c.tourSeconds-delaySeconds, 0) / periodSeconds)
	f.Camera.Center = c.tourTarget.Mul(float32(max(wave, 0)))

	// Interpolate geometrically: to nearZoom in the wave's positive half, and to farZoom in its negative half.
	nearFactor := math.Pow(nearZoom/c.zoomSetting, max(wave, 0)*wave)
	farFactor := math.Pow(farZoom/c.zoomSetting, min(wave, 0)*wave)
	c.zoom = float32(c.zoomSetting * nearFactor * farFactor)
}
