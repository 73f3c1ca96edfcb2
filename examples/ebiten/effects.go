package main

import (
	"cmp"
	"image"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/fog"
	"github.com/brume-engine/brume/engine/grade"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/solid"
)

// Layer depths.
const (
	gameZ = iota
	effectsZ
)

// effectRenderer is the only part of the game that depends on Brume. It waits for each frame's readback, so that the
// effects never lag behind the game's sprites.
type effectRenderer struct {
	engine         *engine.Engine
	fire           *particles.System
	pendingSeconds float64 // game time that Brume has not simulated yet

	pixels                       []byte        // RGBA staging memory for transfers in both directions
	gameImage                    *engine.Image // the game's frame, in Brume
	layerImage                   *ebiten.Image // one of Brume's layers, in Ebitengine
	colorReadback, lightReadback engine.Picture
}

func toVec(p image.Point) engine.Vec { return engine.V(float32(p.X), float32(p.Y)) }

func newEffectRenderer(width, height int, walls []image.Rectangle) (*effectRenderer, error) {
	e, err := engine.New(engine.Options{Width: width, Height: height})
	if err != nil {
		return nil, err
	}
	gameImage, err := e.NewTarget(width, height)
	if err != nil {
		e.Close()
		return nil, err
	}
	for _, wall := range walls {
		solid.Of(e).Add(solid.Box{Center: toVec(wall.Min.Add(wall.Max)).Mul(0.5), Size: toVec(wall.Size())})
	}
	return &effectRenderer{
		engine:     e,
		fire:       particles.New(e, particles.Fire()),
		pixels:     make([]byte, 4*width*height),
		gameImage:  gameImage,
		layerImage: ebiten.NewImage(width, height),
	}, nil
}

func (r *effectRenderer) close() { r.engine.Close() }

// advanceTime adds game time for the next frame to simulate. Ebitengine may update several times per frame.
func (r *effectRenderer) advanceTime(seconds float64) { r.pendingSeconds += seconds }

// beginFrame begins a frame, and draws the lights, the fog and the fire.
func (r *effectRenderer) beginFrame(cameraCenter image.Point) *engine.Frame {
	f := r.engine.Begin(r.pendingSeconds)
	r.pendingSeconds = 0
	f.Camera.Center = toVec(cameraCenter)
	light.Ambient{Color: engine.RGB(0x505868)}.Draw(f)
	light.Lamp(engine.V(0, -20), 500).Draw(f)

	f.Layer.Z = effectsZ
	mist := fog.Mist()
	mist.Density = 0.4
	mist.Draw(f)
	r.fire.Draw(f)
	return f
}

// postProcess sends the pixels of screen through Brume, and replaces them with the lit, fogged and graded result.
func (r *effectRenderer) postProcess(screen *ebiten.Image, cameraCenter image.Point) error {
	screen.ReadPixels(r.pixels)
	r.gameImage.WritePixels(r.pixels)

	f := r.beginFrame(cameraCenter)
	evening := grade.Temperate()
	evening.Hour = 20.5
	evening.Draw(f)
	f.Layer.Z = gameZ
	r.gameImage.Sprite().At(f.Camera.Center).Draw(f)
	f.CaptureInto(&r.colorReadback)
	if err := cmp.Or(f.End(), r.colorReadback.Pixels(r.pixels)); err != nil {
		return err
	}
	screen.WritePixels(r.pixels)
	return nil
}

var multiplyBlend = ebiten.Blend{
	BlendFactorSourceRGB:      ebiten.BlendFactorDestinationColor,
	BlendFactorSourceAlpha:    ebiten.BlendFactorOne,
	BlendFactorDestinationRGB: ebiten.BlendFactorZero,
}

// compositeLayers multiplies screen by Brume's light buffer, and then blends the effects over it. It does not read
// the game's pixels back.
func (r *effectRenderer) compositeLayers(screen *ebiten.Image, cameraCenter image.Point) error {
	f := r.beginFrame(cameraCenter)
	f.Background = engine.Color{} // transparent
	f.CaptureLight(&r.lightReadback, 1)
	f.CaptureInto(&r.colorReadback)
	return cmp.Or(
		f.End(),
		r.blendLayer(screen, &r.lightReadback, multiplyBlend),
		r.blendLayer(screen, &r.colorReadback, ebiten.BlendSourceOver),
	)
}

func (r *effectRenderer) blendLayer(screen *ebiten.Image, layer *engine.Picture, blend ebiten.Blend) error {
	if err := layer.Pixels(r.pixels); err != nil {
		return err
	}
	r.layerImage.WritePixels(r.pixels)
	screen.DrawImage(r.layerImage, &ebiten.DrawImageOptions{Blend: blend})
	return nil
}
