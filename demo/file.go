package demo

import (
	"math"

	"github.com/brume-engine/brume/demo/scene"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/effect"
	"github.com/brume-engine/brume/engine/input"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/particles"
)

// LoadFile returns a scene that shows the file at path, in any format that [effect.Load] reads. The camera fits a map
// or an image into the view, and centers anything else on the world origin.
//
// Dragging moves the file's particles, splashes its water, or pans over its map or image. The wheel zooms, and the
// space bar restarts the effect.
func LoadFile(path string) (scene.Scene, error) {
	var inputPaths []string
	disk := engine.Disk{OnOpen: func(opened string) { inputPaths = append(inputPaths, opened) }}
	file, err := effect.Load(disk, path)
	if err != nil {
		return scene.Scene{}, err
	}
	s := scene.Scene{
		Name:       path,
		Help:       "drag, scroll; space: restart",
		Warning:    file.Warning(),
		InputPaths: inputPaths,
		Start: func(e *engine.Engine, setup *scene.Setup) (scene.DrawFunc, error) {
			if setup.HotReload {
				return startWithHotReload(e, file, path)
			}
			return startWithCount(e, file, setup.Count)
		},
	}
	if len(file.Particles.Emitters) > 0 {
		peakCount := min(estimatePeakCount(file.Particles), particles.MaxPool)
		s.Counts = []int{int(math.Round(peakCount))}
	}
	return s, nil
}

func startWithHotReload(e *engine.Engine, file *effect.File, path string) (scene.DrawFunc, error) {
	camera := newFileCamera(file)
	reloader, err := effect.Watch(e, path)
	return func(f *engine.Frame, in *input.State) {
		camera.update(&f.Camera, in)
		reloader.Draw(f)
		updateInstance(f, in, reloader.Instance)
	}, err
}

// startWithCount starts file with its particles scaled to particleCount, or unscaled if that is 0.
func startWithCount(e *engine.Engine, file *effect.File, particleCount int) (scene.DrawFunc, error) {
	camera := newFileCamera(file)
	scaled := *file
	scaled.Particles = scaleToCount(file.Particles, particleCount)
	instance, err := effect.New(e, &scaled)
	return func(f *engine.Frame, in *input.State) {
		camera.update(&f.Camera, in)
		instance.Draw(f)
		updateInstance(f, in, instance)
	}, err
}

// updateInstance applies the input to instance, and lights its solids if the file does not.
func updateInstance(f *engine.Frame, in *input.State, instance *effect.Instance) {
	mouse := f.Camera.ToWorld(in.Mouse)
	if system := instance.Particles; system != nil {
		if in.Pressed(input.MouseLeft) {
			system.Teleport(mouse)
		} else if in.Held(input.MouseLeft) {
			system.MoveTo(mouse)
		}
	}
	if in.Pressed(input.MouseLeft) {
		for _, body := range instance.Water {
			body.Splash(mouse[0], 1500)
		}
	}
	if in.Pressed(input.Space) {
		instance.Restart()
	}
	if len(instance.Solids) > 0 && !instance.HasLights() {
		// An ambient light enables lighting, so that glowing particles illuminate the solids.
		light.Ambient{Color: engine.White}.Draw(f)
	}
}

// fileCamera pans and zooms over a file.
type fileCamera struct {
	bounds     engine.Bounds // of the file's map or image
	hasBounds  bool
	isFitted   bool       // bounds has been fitted into the view
	dragAnchor engine.Vec // the world position that stays under the mouse during a drag
}

func newFileCamera(file *effect.File) *fileCamera {
	switch {
	case file.Map != nil:
		return &fileCamera{bounds: file.Map.Bounds(), hasBounds: true}
	case file.Image != nil:
		size := file.Image.Bounds().Size()
		halfSize := engine.V(float32(size.X), float32(size.Y)).Mul(0.5)
		return &fileCamera{bounds: engine.Bounds{Min: halfSize.Mul(-1), Max: halfSize}, hasBounds: true}
	}
	return &fileCamera{}
}

func (c *fileCamera) update(camera *engine.Camera, in *input.State) {
	const minZoom, maxZoom = 0.001, 100
	if c.hasBounds && !c.isFitted && !camera.Viewport.Empty() {
		c.fitBounds(camera)
	}
	zoomFactor := float32(math.Pow(1.1, float64(in.Wheel.Y())))
	camera.Zoom = min(max(camera.Zoom*zoomFactor, minZoom), maxZoom)

	if in.Pressed(input.MouseLeft) {
		c.dragAnchor = camera.ToWorld(in.Mouse)
	} else if c.hasBounds && in.Held(input.MouseLeft) {
		camera.Center = camera.Center.Add(c.dragAnchor.Sub(camera.ToWorld(in.Mouse)))
	}
}

func (c *fileCamera) fitBounds(camera *engine.Camera) {
	viewSize, size := camera.Size(), c.bounds.Size()
	camera.Zoom *= min(viewSize[0]/max(size[0], 1), viewSize[1]/max(size[1], 1))
	if camera.Zoom > 1 {
		camera.Zoom = float32(int(camera.Zoom)) // Integer magnification keeps pixel art uniform.
	}
	camera.Center = c.bounds.Min.Add(size.Mul(0.5))
	c.isFitted = true
}
