package water

import (
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

const (
	// distortionPeriod is the period, in seconds, of the underwater distortion.
	distortionPeriod = 7
	// columnBytes is the size of a column's height and slope.
	columnBytes = 8
)

// bodyRenderer is the [engine.Drawer] of bodies. Consecutive bodies are batched into one draw call.
type bodyRenderer struct {
	springs *springStorage
	queue   engine.DrawQueue[*Body]

	// The current batch. See shaders/water/strip.glsl.
	bodies []shader.WaterBodyParams
	strips []shader.WaterStrip
}

// getDistortionPhase returns the phase of the underwater distortion, from 0 to 1.
func (b *Body) getDistortionPhase() float64 {
	phase := b.system.time/distortionPeriod + b.distortionPhaseOffset
	return phase - math.Floor(phase)
}

// Draw implements [engine.Drawer].
func (r *bodyRenderer) Draw(c *engine.Canvas, ids []int) {
	r.bodies = r.bodies[:0]
	r.strips = r.strips[:0]
	view := c.Camera.Bounds()
	var batchSampledArea engine.Bounds
	for _, id := range ids {
		b := r.queue.Values()[id]
		bounds := b.settings.bounds()
		sampledArea := bounds.Grown(2 * b.settings.Refraction)
		sampledArea.Min[1] = view.Min[1] // wave heights are unbounded, and reflections sample above them
		if !b.isOpen() || !sampledArea.Overlaps(view) || bounds.Max[1] < view.Min[1] {
			continue
		}
		if len(r.bodies) == 0 {
			batchSampledArea = sampledArea
		}
		batchSampledArea = batchSampledArea.Union(sampledArea)
		r.addBody(c, b)
	}
	if len(r.strips) > 0 {
		r.drawBatch(c, batchSampledArea)
	}
}

// addBody adds b to the batch, with its strips that overlap the view.
func (r *bodyRenderer) addBody(c *engine.Canvas, b *Body) {
	settings := &b.settings
	view := c.Camera.Bounds()
	origin := settings.bounds().Min
	stripWidth := float64(shader.WaterStripColumns * c.UnitsPerPixel())
	firstStrip := math.Floor(max(float64(view.Min[0]-origin[0]), 0) / stripWidth)
	endStrip := math.Ceil(min(float64(view.Max[0]-origin[0]), float64(settings.Width)) / stripWidth)
	for i := range int(endStrip - firstStrip) {
		startX := (firstStrip + float64(i)) * stripWidth
		r.strips = append(r.strips, shader.WaterStrip{BodyIndex: uint32(len(r.bodies)), StartX: float32(startX)})
	}
	r.bodies = append(r.bodies, shader.WaterBodyParams{
		Tint:                [4]float32{settings.Tint.R, settings.Tint.G, settings.Tint.B, settings.Tint.A},
		BorderColor:         settings.BorderColor.Linear(),
		Contrast:            settings.Contrast,
		Refraction:          settings.Refraction,
		Reflection:          settings.Reflection,
		Specular:            settings.Glint,
		Width:               settings.Width,
		Depth:               settings.Depth,
		HalfBorderThickness: settings.BorderThickness / 2,
		Absorption:          settings.Murk,
		Origin:              origin.Sub(c.Camera.Center),
		Spacing:             b.springSpacing(),
		FirstSpring:         int32(b.springRange.Start),
		SpringCount:         int32(b.springRange.Size),
		Extrapolation:       b.getExtrapolation(b.system.stepPhase),
		DistortionPhase:     float32(b.getDistortionPhase()),
	})
}

// drawBatch computes the surface profile and draws the strips. They sample the scene only within sampledArea.
func (r *bodyRenderer) drawBatch(c *engine.Canvas, sampledArea engine.Bounds) {
	g := c.Graph
	columnCount := len(r.strips) * shader.WaterStripColumns
	side := shader.WaterSide{
		Bodies:     g.Upload(r.bodies...),
		Strips:     g.Upload(r.strips...),
		SceneColor: c.CopySceneColor(sampledArea),
		Columns:    g.TempBuffer("water columns", columnCount*columnBytes),
		Push: shader.WaterSidePush{
			Lens:          c.Lens(),
			UnitsPerPixel: c.UnitsPerPixel(),
			Ambient:       c.ViewTextures.Ambient,
		},
	}
	profile := shader.WaterProfile{
		Bodies:       side.Bodies,
		Strips:       side.Strips,
		SpringStates: r.springs.importStates(g),
		Columns:      side.Columns,
		Push:         shader.WaterProfilePush{UnitsPerPixel: c.UnitsPerPixel()},
	}
	g.Dispatch("water.profile", profile.Call(), columnCount)
	c.Draw(graph.Draw{Call: c.BindViewTextures(side.Call(), engine.LightTexture), Quads: len(r.strips)})
}
