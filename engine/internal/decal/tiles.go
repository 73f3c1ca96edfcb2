package decal

import (
	"image"
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/solidworld"
	"github.com/brume-engine/brume/engine/internal/vec64"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/internal/shader"
)

// maxSearchRadius, in cells, bounds the cost of a search among cells that are far smaller than a texel.
const maxSearchRadius = 256

func getCellBounds(cells image.Rectangle, cellSize vec64.Vec) localBounds {
	toLocal := func(cell image.Point) vec64.Vec {
		return vec64.Vec{X: float64(cell.X) * cellSize.X, Y: float64(cell.Y) * cellSize.Y}
	}
	return localBounds{toLocal(cells.Min), toLocal(cells.Max)}
}

// findCellsNear returns the cells within distance of center along each axis.
func findCellsNear(center vec64.Vec, distance float64, cellSize vec64.Vec) image.Rectangle {
	findRange := func(center, size float64) (first, end int) {
		radius := min(distance/size, maxSearchRadius)
		return int(math.Floor(center/size - radius)), int(math.Floor(center/size+radius)) + 1
	}
	var cells image.Rectangle
	cells.Min.X, cells.Max.X = findRange(center.X, cellSize.X)
	cells.Min.Y, cells.Max.Y = findRange(center.Y, cellSize.Y)
	return cells
}

// appendFilledRuns appends the bounds of each horizontal run of owner's filled cells within cells.
func appendFilledRuns(runs []localBounds, owner *solid.Solid, cells image.Rectangle) []localBounds {
	cellSize, _ := solidworld.BodyOf(owner).CellSize()
	for row := cells.Min.Y; row < cells.Max.Y; row++ {
		runStart := cells.Min.X
		for column := runStart; column <= cells.Max.X; column++ {
			if column < cells.Max.X && solidworld.BodyOf(owner).IsTileFilled(column, row) {
				continue
			}
			if column > runStart {
				runs = append(runs, getCellBounds(image.Rect(runStart, row, column, row+1), cellSize))
			}
			runStart = column + 1
		}
	}
	return runs
}

// eraseEmptiedTiles erases the marks of any tile whose removal caused the change of solids in area.
func (l *Layer) eraseEmptiedTiles(_ *solidworld.Body, area engine.Bounds) {
	for _, s := range l.dirtyTiledSurfaces {
		if cell, isFound := solidworld.BodyOf(s.solid).FindEmptiedTile(area); isFound {
			l.eraseTile(s, cell)
		}
	}
}

// eraseTile erases the texels that belong to cell. A texel belongs to the nearest tile, so this includes the part of a
// mark that overhangs the cell, and excludes the part that lies on its neighbors.
func (l *Layer) eraseTile(s *surface, cell image.Point) {
	cellSize, _ := solidworld.BodyOf(s.solid).CellSize()
	bounds := getCellBounds(image.Rectangle{cell, cell.Add(image.Pt(1, 1))}, cellSize)
	var radius float32 // of the largest mark near the cell
	s.forEachPageIn(bounds.expand(float64(s.maxMarkRadius)), func(p *page) { radius = max(radius, p.maxMarkRadius) })
	if radius == 0 {
		return
	}
	searchDistance := 2*float64(radius) + max(cellSize.X, cellSize.Y)/2
	l.tileRuns = appendFilledRuns(l.tileRuns[:0], s.solid, findCellsNear(bounds.center(), searchDistance, cellSize))

	// Beyond a side that has a filled neighbor, every texel is nearer to that neighbor.
	const tieMargin = 0.01
	getMargin := func(dx, dy int) float64 {
		if solidworld.BodyOf(s.solid).IsTileFilled(cell.X+dx, cell.Y+dy) {
			return tieMargin
		}
		return float64(radius)
	}
	area := localBounds{
		min: bounds.min.Sub(vec64.Vec{X: getMargin(-1, 0), Y: getMargin(0, -1)}),
		max: bounds.max.Add(vec64.Vec{X: getMargin(1, 0), Y: getMargin(0, 1)}),
	}
	s.forEachPageIn(area, func(p *page) {
		for _, run := range l.tileRuns {
			l.cache.queueOperation(p, newRectOperation(shader.StainKeepTiles, run, p), area)
		}
		erase := newRectOperation(shader.StainEraseTile, bounds, p)
		erase.XAxis[0] = radius // see STAIN_ERASE_TILE
		l.cache.queueOperation(p, erase, area)
	})
}

func newRectOperation(kind uint32, rect localBounds, p *page) shader.StainOperation {
	return shader.StainOperation{
		Kind:   kind,
		Center: rect.center().Sub(getPageCorner(p.key)).ToVec32(),
		Radii:  rect.max.Sub(rect.min).Mul(0.5).ToVec32(),
	}
}
