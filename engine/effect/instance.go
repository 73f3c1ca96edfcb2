package effect

import (
	"cmp"
	"image"
	"image/color"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/burn"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/sheet"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/engine/stain"
	"github.com/brume-engine/brume/engine/terrain"
	"github.com/brume-engine/brume/engine/tiled"
	"github.com/brume-engine/brume/engine/water"
	"github.com/brume-engine/brume/internal/validate"
)

// Instance is a running [File]. It owns the particles, solids, water and images of the file until it is closed.
type Instance struct {
	// Particles is nil if the file has no emitters.
	Particles *particles.System
	Solids    []*solid.Solid
	Water     []*water.Body
	// Level is nil unless the file is a map.
	Level *tiled.Level

	engine  *engine.Engine
	file    *File
	sheet   *sheet.Sheet
	grounds []terrain.Ground
	lakes   []*water.Lake
	fires   []burningSprite
	images  map[image.Image]*engine.Image // by source image

	// startTime is the engine's time at the start of the first frame that drew the instance. It is valid if hasStarted.
	startTime  float64
	hasStarted bool
	isClosed   bool
}

// burningSprite is the running state of a fireSettings.
type burningSprite struct {
	settings *fireSettings
	fire     *burn.Fire
	sprite   engine.Sprite
}

// New starts file, which must not be modified afterward. On an error, it releases everything that it created.
func New(e *engine.Engine, file *File) (*Instance, error) {
	instance := &Instance{engine: e, file: file, images: map[image.Image]*engine.Image{}}
	if err := e.Try(instance.createObjects); err != nil {
		instance.Close()
		return nil, err
	}
	return instance, nil
}

// createObjects reports errors through Engine.Fail, so it runs inside Engine.Try.
func (in *Instance) createObjects() {
	e := in.engine
	file := in.file
	var err error
	if file.Map != nil {
		in.Level, err = tiled.New(e, file.Map)
		e.Fail(err)
	}
	if file.Sheet != nil {
		in.sheet, err = sheet.New(e, file.Sheet)
		e.Fail(err)
	}
	in.uploadImage(file.Image)
	for _, settings := range file.terrains {
		ground := settings.Ground
		ground.Grass = in.uploadImage(settings.Grass)
		ground.Decals = in.uploadImage(settings.Decals)
		in.grounds = append(in.grounds, ground)
	}
	for _, settings := range file.lakes {
		lake := water.NewLake(e, settings.shape)
		lake.LakeLook = settings.LakeLook
		lake.Caustics = in.uploadImage(settings.Caustics)
		lake.Ripples = in.uploadImage(settings.Ripples)
		in.lakes = append(in.lakes, lake)
	}
	for _, shape := range file.Particles.Solids {
		in.Solids = append(in.Solids, solid.Of(e).Add(shape))
	}
	for _, settings := range file.Water {
		in.Water = append(in.Water, water.New(e, settings))
	}
	in.createFires()
	if len(file.Particles.Emitters) > 0 {
		in.Particles = particles.New(e, file.Particles)
	}
}

func (in *Instance) createFires() {
	brown := color.RGBA{R: 0x98, G: 0x68, B: 0x38, A: 0xff}
	defaultImage := image.NewPaletted(image.Rect(0, 0, 96, 96), color.Palette{brown})
	for i := range in.file.fires {
		settings := &in.file.fires[i]
		texture := in.uploadImage(cmp.Or[image.Image](settings.Image, defaultImage))
		if texture == nil {
			continue // uploadImage has reported the error
		}
		fire := burn.New(in.engine)
		fire.Look = settings.Look
		fire.Pattern = in.uploadImage(settings.Pattern)
		sprite := *texture.Sprite().At(settings.Position)
		sprite.Scale = engine.V(settings.Scale, settings.Scale)
		in.fires = append(in.fires, burningSprite{settings, fire, sprite})
	}
}

// uploadImage returns the instance's GPU copy of source, which it creates on first use. It returns nil if source is
// nil or the upload fails.
func (in *Instance) uploadImage(source image.Image) *engine.Image {
	if source != nil && in.images[source] == nil {
		uploaded, err := in.engine.NewImage(source)
		in.engine.Fail(err)
		in.images[source] = uploaded
	}
	return in.images[source]
}

// Restart restarts the particles, the fires and the day cycle.
func (in *Instance) Restart() {
	in.hasStarted = false
	if in.Particles != nil {
		in.Particles.Start()
	}
}

// Draw draws the whole file in the frame's current layer. From back to front, that is the map, sprite sheet or image,
// terrain, lakes, solids, stains, fires, particles, water and fog, followed by the lights and the color grading.
func (in *Instance) Draw(f *engine.Frame) {
	err := validate.Check("Instance.Draw",
		validate.Require("the instance", !in.isClosed, "is closed"),
		validate.Require("the instance", f.Engine() == in.engine, "belongs to another engine"),
	)
	if err != nil {
		f.Engine().Fail(err)
		return
	}
	if !in.hasStarted {
		in.startTime = f.Time() - f.Step()
		in.hasStarted = true
	}
	elapsedSeconds := f.Time() - in.startTime

	if in.file.Background.A > 0 {
		f.Background = in.file.Background
	}
	in.drawScenery(f)
	for i := range in.fires {
		in.fires[i].draw(f, elapsedSeconds)
	}
	if in.Particles != nil {
		in.Particles.Draw(f)
	}
	for _, body := range in.Water {
		body.Draw(f)
	}
	for _, fog := range in.file.Fogs {
		fog.Draw(f)
	}
	for _, light := range in.file.Lights {
		light.Draw(f)
	}
	if in.file.dayCycle != nil {
		in.file.dayCycle.draw(f, elapsedSeconds)
	}
}

// drawScenery draws everything that is behind the fires.
func (in *Instance) drawScenery(f *engine.Frame) {
	if in.Level != nil {
		in.Level.Draw(f)
	}
	if in.sheet != nil {
		in.sheet.Preview(f)
	}
	if in.file.Image != nil {
		sprite := in.images[in.file.Image].Sprite()
		sprite.Nearest = f.Camera.Zoom >= 1
		sprite.Draw(f)
	}
	for _, ground := range in.grounds {
		ground.Draw(f)
	}
	for _, lake := range in.lakes {
		lake.Draw(f)
	}
	for _, s := range in.Solids {
		s.Draw(f, engine.Paint{Color: in.file.SolidColor})
	}
	stain.Of(in.engine).Draw(f)
}

func (b *burningSprite) draw(f *engine.Frame, elapsedSeconds float64) {
	progress := b.settings.Progress
	if b.settings.Duration > 0 {
		progress += float32(elapsedSeconds) / b.settings.Duration
	}
	b.fire.SetProgress(progress)
	b.fire.Draw(f, b.sprite)
}

func (c *dayCycle) draw(f *engine.Frame, elapsedSeconds float64) {
	day := c.Day
	day.Hour += c.Pace * elapsedSeconds
	layer := f.Layer
	f.Layer.SortByY = true // which sorts the grading after the smoke of the fires
	day.Draw(f)
	f.Layer = layer
}

// HasLights reports whether the file has any light, including an ambient one.
func (in *Instance) HasLights() bool { return len(in.file.Lights) > 0 }

// Close removes everything that the instance created. It is idempotent.
func (in *Instance) Close() {
	in.isClosed = true
	if in.Particles != nil {
		in.Particles.Close()
	}
	if in.Level != nil {
		in.Level.Close()
	}
	if in.sheet != nil {
		in.sheet.Close()
	}
	for _, s := range in.Solids {
		s.Close()
	}
	for _, body := range in.Water {
		body.Close()
	}
	for _, lake := range in.lakes {
		lake.Close()
	}
	for _, uploaded := range in.images {
		uploaded.Close()
	}
}
