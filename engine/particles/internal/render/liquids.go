package render

import (
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// Lengths are in particle widths.
const (
	liquidSplatRadius = 1.5
	liquidCellSize    = 0.6
	foamSpeed         = 110 // per second
)

// Limits on the density grid.
const (
	minCellPixels       = 1.5
	maxDiagonalCells    = 4000
	minSplatRadiusCells = 1.2
	gridMarginCells     = 4
)

// liquidRenderer draws a batch of liquids as one surface: it splats their density into a grid, and shades the pixels
// where that exceeds a threshold. See shaders/particles/liquid/surface.glsl. Package sph simulates the liquids.
type liquidRenderer struct{ emitters []*Emitter }

// canMerge reports whether e can join the batch, which is true for any emitter if the batch is empty.
func (l *liquidRenderer) canMerge(e *Emitter) bool {
	if len(l.emitters) == 0 {
		return true
	}
	first := l.emitters[0]
	return e.IsLiquid && e.Curve == first.Curve && e.FoamColor == first.FoamColor &&
		e.Intensity == first.Intensity && e.ViewTextures == first.ViewTextures
}

func (l *liquidRenderer) add(e *Emitter) { l.emitters = append(l.emitters, e) }

// flush draws the batch, and empties it.
func (l *liquidRenderer) flush(c *engine.Canvas) {
	if len(l.emitters) == 0 {
		return
	}
	const pass = "liquid.splat_density"
	g, first := c.Graph, l.emitters[0]
	push := newSurfacePush(c, first)
	tileCount := int(push.TileCounts[0] * push.TileCounts[1])
	cells := g.TempBuffer("liquid density", 4*tileCount*(shader.SurfaceTile*shader.SurfaceTile+1))
	g.FillBuffer(pass, cells, 0)
	particleCount := 0
	for _, e := range l.emitters {
		particleCount += e.Pool.MaxOccupiedCount()
		for r := range e.Pool.Ranges(e.Pool.ActiveSlotCount()) {
			slab := r.Slab.Import(g)
			push.FirstSlot = int32(r.FirstSlot())
			push.SlotCount = int32(r.SlotCount)
			g.Dispatch(pass, shader.ParticlesLiquidSplatDensity{
				Cells:        cells,
				Headers:      slab.Headers,
				States:       slab.States,
				Residuals:    slab.Residuals,
				HasResiduals: r.HasResiduals,
				Push:         push,
			}.Call(), r.SlotCount)
		}
	}
	width := first.Size[0]
	surface := shader.ParticlesLiquidSurface{Cells: cells, Push: push}
	c.Draw(graph.Draw{
		Call:  c.BindViewTextures(surface.Call(), first.ViewTextures),
		Quads: tileCount,
		Hints: graph.DrawHints{
			LDR:  c.IsLDR(push.BodyColor, first.ViewTextures) && c.IsLDR(push.FoamColor, 0),
			Area: float32(particleCount) * width * width,
		},
	})
	clear(l.emitters)
	l.emitters = l.emitters[:0]
}

// newSurfacePush returns the colors of e, and a density grid that covers the view.
func newSurfacePush(c *engine.Canvas, e *Emitter) shader.LiquidSurfacePush {
	width, viewBounds := e.Size[0], c.Camera.Bounds()
	viewDiagonal := viewBounds.Max.Sub(viewBounds.Min).Len()
	// The cell size changes only by factors of 2, so that the cells stay in place while the camera zooms.
	cellSize := liquidCellSize * width
	for cellSize < minCellPixels*c.UnitsPerPixel() || viewDiagonal > maxDiagonalCells*cellSize {
		cellSize *= 2
	}
	radius := max(liquidSplatRadius*width, minSplatRadiusCells*cellSize)
	push := shader.LiquidSurfacePush{
		BodyColor:   e.BodyColor,
		FoamColor:   e.FoamColor,
		Lens:        c.Lens(),
		CellSize:    cellSize,
		SplatRadius: radius / cellSize,
		PeakWeight:  liquidSplatRadius * width * liquidSplatRadius * width / (radius * radius),
		FoamSpeed:   foamSpeed * width,
	}
	for channel := range 3 {
		push.BodyColor[channel] *= e.Intensity[1]
		push.FoamColor[channel] *= e.Intensity[1]
	}
	bounds := viewBounds.Grown(gridMarginCells * cellSize)
	for axis := range 2 {
		origin := math.Floor(float64(bounds.Min[axis]/cellSize)) * float64(cellSize)
		push.GridOrigin[axis] = float32(origin - float64(c.Camera.Center[axis]))
		push.TileCounts[axis] = int32((bounds.Max[axis]-bounds.Min[axis])/cellSize/shader.SurfaceTile) + 1
	}
	return push
}
