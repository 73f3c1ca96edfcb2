// Package debug draws an overlay with a view's intermediate textures, and with the GPU time of each pass.
// Like its engine, it is not safe for concurrent use.
package debug

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/solidworld"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

var panelTitles = [...]string{"distance field", "light", "fog clear mask", "explored (red), visible (yellow)"}

const (
	// The size of a panel, and the gap around it, as fractions of the view's size.
	panelSize, panelGap = 0.23, 0.016
	// fontSize is in overlay units.
	fontSize = 13
	// timingsRefreshInterval is long enough for the numbers to be read.
	timingsRefreshInterval = time.Second / 2
	// maxDistanceSamples is the maximum number of distance field samples along the view's diagonal.
	maxDistanceSamples = 400
)

// inspector is the [engine.System] that holds the overlay's state between frames.
type inspector struct {
	engine        *engine.Engine
	distanceField *solidworld.DistanceField
	sampleSpacing float32 // of distanceField, in world units

	// hasPanel is from the previous frame, because titles are queued before the view's textures exist.
	hasPanel [len(panelTitles)]bool

	// The two columns of the timings table, with one line for each row.
	nameColumn, timeColumn string
	lastRefresh            time.Time
}

func newInspector(e *engine.Engine) *inspector { return &inspector{engine: e} }

// Close does nothing, because the [solid.World] closes distanceField.
func (*inspector) Close() {}

// Draw shows the textures of view f in panels along its bottom edge, above every layer, and the GPU time of each pass
// at its right edge. It omits a texture that no effect computes. The times include the overlay's own passes.
func Draw(f *engine.Frame) {
	in := f.Engine().System(newInspector)
	callerLayer := f.Layer
	f.Layer = engine.Layer{Z: math.MaxInt32, SortByY: true}
	engine.Queue(f, in, math.MaxFloat32, func(c *engine.Canvas, queued **inspector) { (*queued).drawPanels(c) })
	f.Layer = callerLayer

	overlay := f.Overlay()
	in.drawTitles(overlay)
	in.refreshTimings()
	in.drawTimings(overlay)
}

// computePanelArea returns the minimum and maximum corners of a panel, as fractions of the view's size.
func computePanelArea(index int) [4]float32 {
	left := panelGap + float32(index)*(panelSize+panelGap)
	return [4]float32{left, 1 - panelGap - panelSize, left + panelSize, 1 - panelGap}
}

func (in *inspector) drawTitles(overlay *engine.Frame) {
	viewSize := overlay.Camera.Size()
	for index, title := range panelTitles {
		if !in.hasPanel[index] {
			continue
		}
		area := computePanelArea(index)
		position := engine.V(viewSize[0]*area[0]+6, viewSize[1]*area[1]-22)
		text := engine.Text{Text: title, Size: fontSize, Position: position, Color: engine.White}
		drawTextBackground(overlay, position, text.Measure(in.engine))
		text.Draw(overlay)
	}
}

func (in *inspector) drawTimings(overlay *engine.Frame) {
	const tableWidth, margin = 200, 16
	right := overlay.Camera.Size()[0] - margin
	names := engine.Text{Text: in.nameColumn, Size: fontSize, Color: engine.White}
	names.Position = engine.V(right-tableWidth, margin)
	times := names
	times.Text = in.timeColumn
	times.Position[0] = right
	times.Origin = engine.V(1, 0)

	drawTextBackground(overlay, names.Position, engine.V(tableWidth, names.Measure(in.engine)[1]))
	names.Draw(overlay)
	times.Draw(overlay)
}

func drawTextBackground(overlay *engine.Frame, corner, size engine.Vec) {
	engine.Rect{
		Center:   corner.Add(size.Mul(0.5)),
		Size:     size.Add(engine.V(12, 8)),
		Rounding: 4,
		Color:    engine.RGBA(0x0c0e16f0),
	}.Draw(overlay)
}

func (in *inspector) refreshTimings() {
	if time.Since(in.lastRefresh) < timingsRefreshInterval {
		return
	}
	formatMilliseconds := func(d time.Duration) string { return fmt.Sprintf("%.2f", d.Seconds()*1000) }
	timings := in.engine.Timings()
	names := []string{"CPU, in ms"}
	times := []string{formatMilliseconds(timings.CPU)}
	for _, pass := range timings.Passes {
		names = append(names, pass.Name)
		times = append(times, formatMilliseconds(pass.Time))
	}
	in.nameColumn, in.timeColumn = strings.Join(names, "\n"), strings.Join(times, "\n")
	if len(timings.Passes) > 0 { // until a frame has finished, retry in each frame
		in.lastRefresh = time.Now()
	}
}

func (in *inspector) drawPanels(c *engine.Canvas) {
	textures := [len(panelTitles)]graph.Image{
		in.renderDistanceField(c), c.ViewTextures.Light, c.ViewTextures.FogClearMask, c.ViewTextures.VisibilityMask,
	}
	for index, texture := range textures {
		in.hasPanel[index] = texture != graph.Image{}
		if !in.hasPanel[index] {
			continue
		}
		arguments := shader.DebugPanel{
			Source: texture.WithSampler(gpu.Sampler{}),
			Push:   shader.DebugPanelPush{Area: computePanelArea(index)},
		}
		c.Draw(graph.Draw{Call: arguments.Call(), Quads: 1})
	}
}

// renderDistanceField returns a visualization of the distance to the solids, or the zero Image if there is none.
func (in *inspector) renderDistanceField(c *engine.Canvas) graph.Image {
	in.resizeDistanceField(c.Camera.Size().Len())
	if _, err := in.distanceField.EnsurePages(c.Camera.Bounds()); err != nil {
		return graph.Image{}
	}
	_, distances := in.distanceField.Update(c.Graph)
	quads, quadCount := in.distanceField.UploadQuads(c)
	if quadCount == 0 {
		return graph.Image{}
	}
	scale := shader.DebugFieldScale{InverseRange: 1 / (solidworld.DistanceFieldRange * in.sampleSpacing)}
	arguments := shader.DebugDistanceField{
		Quads:           quads,
		Samples:         distances,
		DebugFieldScale: c.Graph.Upload(scale),
		Push:            shader.SparseGridViewPush{Lens: c.Lens()},
	}
	size := c.HalfResSize()
	result := c.Graph.TempImage("distance field", gpu.ImageSpec{Width: size.X, Height: size.Y, Format: gpu.RGBA8SRGB})
	draw := graph.Draw{Call: arguments.Call(), Quads: quadCount}
	c.Graph.Render("debug.distance_field", graph.Target{Image: result, Load: gpu.Clear}, draw)
	return result
}

// resizeDistanceField recreates the field if the view's diagonal, in world units, needs another sample spacing.
// The spacing is a power of two, so that zooming seldom changes it.
func (in *inspector) resizeDistanceField(viewDiagonal float32) {
	spacing := float32(math.Exp2(math.Ceil(math.Log2(float64(viewDiagonal / maxDistanceSamples)))))
	if spacing == in.sampleSpacing {
		return
	}
	if in.distanceField != nil {
		in.distanceField.Close()
	}
	in.distanceField = solidworld.WorldOf(solid.Of(in.engine)).NewDistanceField(spacing, solidworld.Everything)
	in.sampleSpacing = spacing
}
