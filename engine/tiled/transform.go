package tiled

import (
	"math"

	"github.com/brume-engine/brume/engine"
)

// orientedBox is the rectangle of an object, or the one that a cell's tile is fitted into.
type orientedBox struct {
	pivot   engine.Vec // the center of rotation, in the world
	topLeft engine.Vec // relative to pivot, before the rotation
	size    engine.Vec
	angle   float32
}

// toWorld converts a point that is relative to the box's top left corner.
func (b orientedBox) toWorld(point engine.Vec) engine.Vec {
	return b.pivot.Add(rotate(b.topLeft.Add(point), b.angle))
}

// computeCellBox returns the box of tile in the cell whose top left corner is cellOrigin. As in Tiled, the bottom left
// corners coincide, so a large tile extends up and to the right.
func (m *Map) computeCellBox(tile *Tile, cellOrigin engine.Vec) orientedBox {
	size := tile.size()
	if tile.tileset.scalesToCell {
		size = toVec(m.TileSize)
	}
	return orientedBox{
		pivot:   cellOrigin.Add(engine.V(0, float32(m.TileSize.Y))),
		topLeft: engine.V(0, -size[1]),
		size:    size,
	}
}

// fitsCellExactly reports whether the tile of cell is drawn over exactly its cell, with its flips and at any frame.
func (m *Map) fitsCellExactly(cell Cell) bool {
	set := cell.Tile.tileset
	hasCellSize := cell.Tile.region.Size() == m.TileSize || set.scalesToCell && !set.preservesAspect
	swapsUnequalSides := cell.hasFlip(engine.Transpose) && m.TileSize.X != m.TileSize.Y
	return hasCellSize && set.drawOffset == engine.Vec{} && !swapsUnequalSides
}

// tileTransform maps a tile's pixels to the world: it scales them about the tile's center, then rotates them.
type tileTransform struct {
	center   engine.Vec // in the world
	halfSize engine.Vec // in the tile's pixels
	scale    engine.Vec // negative along a flipped axis
	angle    float32
}

var identityTransform = tileTransform{scale: engine.V(1, 1)}

// fitTile returns the transform that fits frame into the box, with the flips of cell, as Tiled's renderer does. frame
// is cell.Tile or a frame of its animation.
func (b orientedBox) fitTile(cell Cell, frame *Tile) tileTransform {
	t := tileTransform{halfSize: frame.size().Mul(0.5), scale: divComponents(b.size, frame.size()), angle: b.angle}
	if frame.tileset.preservesAspect {
		uniformScale := min(t.scale[0], t.scale[1])
		t.scale = engine.V(uniformScale, uniformScale)
	}
	localCenter := b.topLeft.Add(b.size.Mul(0.5)).Add(mulComponents(frame.tileset.drawOffset, t.scale))
	flipX, flipY := cell.hasFlip(engine.FlipX), cell.hasFlip(engine.FlipY)
	if cell.hasFlip(engine.Transpose) {
		// A transposition is a flip and a rotation by 90 degrees. The bottom left corner stays fixed.
		flipX, flipY = flipY, !flipX
		t.angle += math.Pi / 2
		shift := (b.size[1] - b.size[0]) / 2
		localCenter = localCenter.Add(engine.V(shift, shift))
	}
	if flipX {
		t.scale[0] = -t.scale[0]
	}
	if flipY {
		t.scale[1] = -t.scale[1]
	}
	t.center = b.pivot.Add(rotate(localCenter, b.angle))
	return t
}

// computeDrawBounds returns world bounds that contain cell, fitted into the box, at every frame of its animation.
func (b orientedBox) computeDrawBounds(cell Cell) engine.Bounds {
	bounds := computeBounds(b.fitTile(cell, cell.Tile).corners())
	if cell.Tile.hasMixedFrameSizes {
		// Every frame is fitted into the box, but each scales drawOffset by its own factor.
		return bounds.Grown(b.size.Len() * (1 + cell.Tile.tileset.drawOffset.Len()))
	}
	return bounds
}

// toWorld converts a point in pixels from the tile's top left corner.
func (t tileTransform) toWorld(point engine.Vec) engine.Vec {
	return t.center.Add(rotate(mulComponents(point.Sub(t.halfSize), t.scale), t.angle))
}

// corners returns the tile's corners in the world.
func (t tileTransform) corners() []engine.Vec {
	corners := listCorners(t.halfSize.Mul(2))
	for i := range corners {
		corners[i] = t.toWorld(corners[i])
	}
	return corners
}
