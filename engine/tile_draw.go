package engine

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/brume-engine/brume/engine/internal/downsample"
	"github.com/brume-engine/brume/engine/internal/mipmap"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
	"github.com/brume-engine/brume/internal/validate"
)

// minSingleSampleCellPixels is the on-screen size of a cell below which the layer is supersampled.
const minSingleSampleCellPixels = 2

// tileDraw is a queued call of [TileLayer.Draw].
type tileDraw struct {
	// layer has the cells as they are at the end of the frame.
	layer *TileLayer
	// snapshot has the settings and the buffer as they were at the call.
	snapshot TileLayer
}

// Draw draws the tile layer in the frame's current layer.
func (l *TileLayer) Draw(f *Frame) {
	if err := l.checkDraw(f); err != nil {
		f.engine.Fail(err)
		return
	}
	size := V(float32(l.size.X)*l.CellSize[0], float32(l.size.Y)*l.CellSize[1])
	QueueAt(f, tileDraw{l, *l}, f.Camera.FindTopCorner(Bounds{l.Position, l.Position.Add(size)}), drawTileLayer)
}

func (l *TileLayer) checkDraw(f *Frame) error {
	const call = "TileLayer.Draw"
	if l.buffer == nil {
		return errors.New(call + ": the layer is closed")
	}
	if err := f.CheckTexture(l.sheet.Image); err != nil {
		return fmt.Errorf("%s: the sheet's Image: %w", call, err)
	}
	return cmp.Or(l.check(call), validate.Check(call,
		validate.Position("Position", l.Position),
		validate.VecInRange("CellSize", l.CellSize, 1e-6, MaxCoordinate)))
}

// drawTileLayer makes one draw call, or two if transposed tiles need different mip levels from upright ones.
func drawTileLayer(c *Canvas, d *tileDraw) {
	l := &d.snapshot
	if l.isNearest(c) {
		d.drawTiles(c, V(1, 1), shader.TilesAll)
		return
	}
	cellPixels, tileSize := l.CellSize.Mul(c.Camera.PixelsPerUnit()), toVec(l.sheet.TileSize)
	uprightScale := V(cellPixels[0]/tileSize[0], cellPixels[1]/tileSize[1])
	transposedScale := V(cellPixels[1]/tileSize[0], cellPixels[0]/tileSize[1])
	uprightLevels := mipmap.SelectAxisLevels(uprightScale[0], uprightScale[1])
	transposedLevels := mipmap.SelectAxisLevels(transposedScale[0], transposedScale[1])
	if !d.layer.mayHaveTransposedTile || uprightLevels == transposedLevels {
		d.drawTiles(c, uprightScale, shader.TilesAll)
		return
	}
	d.drawTiles(c, uprightScale, shader.TilesUpright)
	d.drawTiles(c, transposedScale, shader.TilesTransposed)
}

// drawTiles draws the tiles that orientations selects, from the sheet filtered for scale, in pixels per texel.
func (d *tileDraw) drawTiles(c *Canvas, scale Vec, orientations uint32) {
	l := &d.snapshot
	visibleCells := l.findOverlappingCells(c.Camera.Bounds())
	if visibleCells.Empty() {
		return
	}
	sheet := c.locateGrid(l.sheet.Image, l.sheetGrid, scale)
	isNearest := l.isNearest(c)
	minCellPixels := min(l.CellSize[0], l.CellSize[1]) * c.Camera.PixelsPerUnit()
	arguments := shader.EngineTiles{
		Tiles:        c.Graph.ImportBuffer("tiles", l.buffer),
		Sheet:        c.Graph.ImportImage("tile sheet", sheet.image).WithSampler(gpu.Sampler{Nearest: isNearest}),
		Supersampled: !isNearest && minCellPixels < minSingleSampleCellPixels,
		Orientations: orientations,
		Push:         l.createPushConstants(c, visibleCells, &sheet),
	}
	d.layer.uploadDirtyPages(c.Graph, arguments.Tiles)

	color, flags := arguments.Push.Color, l.flags()
	viewTextures := selectViewTextures(flags)
	draw := graph.Draw{
		Call:  c.BindViewTextures(arguments.Call(), viewTextures),
		Blend: l.gpuBlend(),
		Quads: 1,
		Hints: graph.DrawHints{LDR: c.IsLDR(color, viewTextures)},
	}
	c.draw(&draw, c.scenePixelCount(), func(int) bool { return isEmissiveSurface(flags, color) })
}

func (l *TileLayer) createPushConstants(c *Canvas, visibleCells image.Rectangle, sheet *gridTexture) shader.TilePush {
	// Double precision keeps a distant cell's offset from the camera exact.
	toCameraOffset := func(axis, cell int) float32 {
		worldPosition := float64(l.Position[axis]) + float64(cell)*float64(l.CellSize[axis])
		return float32(worldPosition - float64(c.Camera.Center[axis]))
	}
	hasFlag := func(flag uint32) float32 { return float32(graph.Bool(l.flags()&flag != 0)) }
	return shader.TilePush{
		Color:            l.linearColor(),
		Lens:             c.Lens(),
		Corner:           V(toCameraOffset(0, visibleCells.Min.X), toCameraOffset(1, visibleCells.Min.Y)),
		CellSize:         l.CellSize,
		VisibleCellCount: downsample.ToInt32Pair(visibleCells.Size()),
		FirstTileUv:      sheet.toUV(sheet.grid.Corner),
		TileSizeUv:       sheet.toUV(sheet.grid.CellSize),
		TilePitchUv:      sheet.toUV(sheet.grid.Pitch),
		Inset:            sheet.inset(),
		PaintFlags:       V(hasFlag(shader.PaintFlagLit), hasFlag(shader.PaintFlagOnlyInSight)),
		FirstCellIndex:   int32(visibleCells.Min.Y*l.size.X + visibleCells.Min.X),
		LayerColumnCount: int32(l.size.X),
		SheetColumnCount: float32(sheet.grid.CellCount[0]),
		MipLevel:         float32(sheet.level),
		DitherAmplitude:  c.ditherAmplitude(),
	}
}

func (l *TileLayer) isNearest(c *Canvas) bool {
	texelSize := V(l.CellSize[0]/float32(l.sheet.TileSize.X), l.CellSize[1]/float32(l.sheet.TileSize.Y))
	return c.frame.Camera.selectsNearest(l.Nearest, &texelSize)
}

// findOverlappingCells returns the range of cells that overlap worldBounds.
func (l *TileLayer) findOverlappingCells(worldBounds Bounds) image.Rectangle {
	toCell := func(position Vec, round func(float64) float64) image.Point {
		column := round(float64((position[0] - l.Position[0]) / l.CellSize[0]))
		row := round(float64((position[1] - l.Position[1]) / l.CellSize[1]))
		return image.Pt(int(min(max(column, 0), float64(l.size.X))), int(min(max(row, 0), float64(l.size.Y))))
	}
	return image.Rectangle{Min: toCell(worldBounds.Min, math.Floor), Max: toCell(worldBounds.Max, math.Ceil)}
}
