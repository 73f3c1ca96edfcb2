package solidworld

import (
	"image"
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/vec64"
)

// CellSize returns the size of a tile, and false if the body has no tiles.
func (b *Body) CellSize() (size vec64.Vec, hasTiles bool) {
	tiles, hasTiles := b.geometry.(*tileGrid)
	if !hasTiles {
		return vec64.Vec{}, false
	}
	return tiles.cellSize, true
}

// ValidCells returns the cells that [Body.SetTile] accepts, and false if the body has no tiles.
func (b *Body) ValidCells() (cells image.Rectangle, hasTiles bool) {
	tiles, hasTiles := b.geometry.(*tileGrid)
	if !hasTiles {
		return image.Rectangle{}, false
	}
	return tiles.validCells(), true
}

// IsTileFilled reports whether the body has a filled cell at column and row.
func (b *Body) IsTileFilled(column, row int) bool {
	tiles, hasTiles := b.geometry.(*tileGrid)
	return hasTiles && image.Pt(column, row).In(tiles.extent) && tiles.isFilled(column, row)
}

// SetTile fills or empties a cell, which must be one of [Body.ValidCells].
func (b *Body) SetTile(column, row int, isFilled bool) {
	tiles, _ := b.geometry.(*tileGrid)
	if tiles.isFilled(column, row) == isFilled {
		return
	}
	oldExtent := tiles.extent
	tiles.setCell(column, row, isFilled, &b.index.dirtyGroups)
	if tiles.extent != oldExtent {
		b.bounds = tiles.computeBounds(&b.transform)
		b.index.areBoundsDirty = true
	}
	b.queueEdit()
	cellBounds := tiles.computeCellBounds(image.Rect(column, row, column+1, row+1), &b.transform)
	b.world.notifyChange(b, cellBounds, b.blocks)
}

// FindEmptiedTile returns the cell that [Body.SetTile] has just emptied, if that is the change that is being reported
// with area. Call it from a listener of [World.OnChange].
func (b *Body) FindEmptiedTile(area engine.Bounds) (cell image.Point, found bool) {
	tiles, hasTiles := b.geometry.(*tileGrid)
	if !hasTiles || len(b.index.dirtyGroups.members) == 0 || !b.bounds.Overlaps(area) {
		return cell, false
	}
	center := b.transform.toLocal(vec64.FromVec32(area.Min).Add(vec64.FromVec32(area.Max)).Mul(0.5))
	cell = image.Pt(int(math.Floor(center.X/tiles.cellSize.X)), int(math.Floor(center.Y/tiles.cellSize.Y)))
	cellBounds := tiles.computeCellBounds(image.Rectangle{cell, cell.Add(image.Pt(1, 1))}, &b.transform)
	return cell, cellBounds == area && !tiles.isFilled(cell.X, cell.Y)
}
