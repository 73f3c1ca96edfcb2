package tiled

import (
	"cmp"
	"slices"
	"strings"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/internal/files"
)

// Solid is one collision shape of a map, in world coordinates.
type Solid struct {
	Shape solid.Shape
	// Tag is the [*Object] that the shape comes from, or the [*Layer] if it comes from cells.
	Tag any
}

// solidity is how a group, layer, tile or object is marked for collision.
type solidity uint8

// The order matters: markedNonSolid is the greatest.
const (
	unmarked solidity = iota
	markedSolid
	markedNonSolid
)

// readSolidity derives the marking from properties, or else from names, which are a name and a class.
func readSolidity(properties Properties, names ...string) solidity {
	for _, propertyName := range [...]string{"solid", "collides", "collision"} {
		switch lookUpProperty[any](properties, propertyName, nil) {
		case true, "true":
			return markedSolid
		case false, "false":
			return markedNonSolid
		}
	}
	for _, name := range names {
		for _, prefix := range [...]string{"solid", "collision", "collider"} {
			if strings.HasPrefix(normalizeKeyword(name), prefix) {
				return markedSolid
			}
		}
	}
	return unmarked
}

// colliderType is the collision geometry that one instance of a tile has.
type colliderType uint8

const (
	noCollider        colliderType = iota
	shapesCollider                 // Tile.Shapes
	rectangleCollider              // the tile's whole rectangle
)

// selectCollider returns the collider of tile in layer. objectSolidity is that of a tile object, or unmarked for a
// cell. It takes precedence over the tile's and the layer's.
func selectCollider(tile *Tile, layer *Layer, objectSolidity solidity) colliderType {
	// Between a tile and its layer, markedNonSolid wins, so that a layer can use solid tiles as decoration.
	resolved := cmp.Or(objectSolidity, max(tile.solidity, layer.solidity))
	// In a hidden or parallax layer, only the marking of the layer or of the object counts.
	isDecorative := !layer.Visible || layer.Parallax != engine.Vec{}
	switch {
	case resolved == markedNonSolid:
		return noCollider
	case isDecorative && objectSolidity == unmarked && layer.solidity == unmarked:
		return noCollider
	case tile.hasFullRectangleShape():
		return rectangleCollider
	case len(tile.Shapes) > 0:
		return shapesCollider
	case resolved == markedSolid:
		return rectangleCollider
	}
	return noCollider
}

// hasFullRectangleShape reports whether the tile has one collision shape, which covers it exactly.
func (t *Tile) hasFullRectangleShape() bool {
	if len(t.Shapes) != 1 {
		return false
	}
	shape := t.Shapes[0]
	coversTile := shape.Position == engine.Vec{} && shape.Size == t.size() && shape.Angle == 0
	return shape.Shape == Rectangle && coversTile && shape.solidity != markedNonSolid
}

// addLayerSolids appends the collision geometry of layer to [Map.Solids].
func (l *loader) addLayerSolids(layer *Layer) error {
	for _, o := range layer.Objects {
		var err error
		if o.Tile != nil {
			err = l.addTileSolids(o.box(), o.Cell, selectCollider(o.Tile, layer, o.solidity), o)
		} else if cmp.Or(o.solidity, layer.solidity) == markedSolid {
			err = l.addObjectSolid(o, identityTransform, o)
		}
		if err != nil {
			return files.WrapError(err, "object %d", o.ID)
		}
	}
	return l.addCellSolids(layer)
}

// addCellSolids merges the layer's fully solid cells into one [solid.SparseTiles], which has the map's columns and
// rows. Each other cell with a collider gets solids of its own.
func (l *loader) addCellSolids(layer *Layer) error {
	m := l.tileMap
	var fullCells, otherCells sparseCells
	for _, c := range layer.cells {
		cell := m.decodeCell(c.tileRef)
		collider := selectCollider(cell.Tile, layer, unmarked)
		if collider == rectangleCollider && m.fitsCellExactly(cell) {
			fullCells = append(fullCells, c)
		} else if collider != noCollider {
			otherCells = append(otherCells, c)
		}
	}

	// An isolated cell takes as much memory as a polygon, so its four edges are charged to the budget.
	getGroup := func(filledCell) int { return 1 }
	isDense := func(filledCount, area int) bool { return area <= 256*filledCount }
	_, isolatedCells := fullCells.partitionByDensity(getGroup, isDense)
	if err := l.edgeBudget.Spend(4 * len(isolatedCells)); err != nil {
		return err
	}
	// A marked layer has a grid even if it is empty, so that the game can fill it.
	if len(fullCells) > 0 || layer.isTileLayer && layer.solidity == markedSolid {
		grid := solid.SparseTiles{Corner: layer.Offset, CellSize: toVec(m.TileSize), Filled: fullCells.mergeRuns()}
		l.appendSolid(grid, layer)
	}

	for _, c := range otherCells {
		cell := m.decodeCell(c.tileRef)
		box := m.computeCellBox(cell.Tile, m.computeCellOrigin(c.position(), layer.Offset))
		if err := l.addTileSolids(box, cell, selectCollider(cell.Tile, layer, unmarked), layer); err != nil {
			return files.WrapError(err, "cell %v", c.position())
		}
	}
	return nil
}

func (l *loader) addTileSolids(box orientedBox, cell Cell, collider colliderType, tag any) error {
	if collider == noCollider {
		return nil
	}
	transform := box.fitTile(cell, cell.Tile)
	if collider == rectangleCollider {
		return l.addOutlineSolids(transform.corners(), true, tag)
	}
	for _, shape := range cell.Tile.Shapes {
		if err := l.addObjectSolid(shape, transform, tag); err != nil {
			return err
		}
	}
	return nil
}

// minFeatureSize is the smallest radius or segment length of a solid. Anything smaller is taken as an editing mistake.
const minFeatureSize = 0.01

func (l *loader) addObjectSolid(o *Object, transform tileTransform, tag any) error {
	if o.Shape == Point || o.solidity == markedNonSolid {
		// Without this charge, a tile with many such shapes would take unbounded time to repeat.
		return l.edgeBudget.Spend(1)
	}
	radii := absComponents(mulComponents(o.Size, transform.scale).Mul(0.5))
	isCircle := o.Shape == Ellipse && o.Size[0] == o.Size[1] && radii[0] == radii[1]
	if isCircle && radii[0] > minFeatureSize {
		if err := l.edgeBudget.Spend(1); err != nil {
			return err
		}
		circle := solid.Circle{Center: transform.toWorld(o.Center()), Radius: radii[0]}
		l.appendSolid(circle, tag)
		return checkWorldBounds(engine.BoundsOf(circle.Center).Grown(circle.Radius))
	}
	points := o.computeOutline()
	for i := range points {
		points[i] = transform.toWorld(points[i])
	}
	return l.addOutlineSolids(points, o.Shape != Polyline, tag)
}

// addOutlineSolids adds a closed outline as a polygon. An open one becomes segments, and so does a polygon that
// package solid rejects because it is degenerate, intersects itself or has too many points.
func (l *loader) addOutlineSolids(points []engine.Vec, isClosed bool, tag any) error {
	if err := l.edgeBudget.Spend(len(points)); err != nil {
		return err
	}
	if err := checkWorldBounds(computeBounds(points)); err != nil {
		return err
	}
	points = slices.CompactFunc(points, func(a, b engine.Vec) bool { return a.Sub(b).Len() < minFeatureSize/10 })
	if isClosed {
		if polygon := (solid.Polygon{Points: points}); isValidShape(polygon) {
			l.appendSolid(polygon, tag)
			return nil
		}
		points = append(points, points[0])
	}
	from := points[0]
	for _, to := range points[1:] {
		if to.Sub(from).Len() >= minFeatureSize {
			l.appendSolid(solid.Segment{From: from, To: to}, tag)
			from = to
		}
	}
	return nil
}

// isValidShape reports whether a [solid.World] accepts shape.
func isValidShape(shape solid.Shape) bool { return new(solid.World).Add(shape).Err() == nil }

func (l *loader) appendSolid(shape solid.Shape, tag any) {
	l.tileMap.Solids = append(l.tileMap.Solids, Solid{shape, tag})
}
