package tiled

import (
	"image"
	"math"
	"sort"

	"github.com/brume-engine/brume/engine"
)

// Tile is a tile of a tileset. All cells and objects that show it have the same pointer.
type Tile struct {
	// Tileset is the name of the tile's tileset.
	Tileset string
	// ID is the tile's local ID in its tileset, from 0.
	ID         int
	Class      string
	Properties Properties
	// Shapes are the tile's collision shapes, in pixels from its top left corner.
	Shapes []*Object

	tileset  *tileset
	index    engine.Tile // into Map.tiles
	solidity solidity

	image  *sourceImage
	region image.Rectangle
	// isOnAtlasGrid is true if region is the cell of the tileset's atlas that ID implies.
	isOnAtlasGrid bool

	animation          []animationFrame
	hasMixedFrameSizes bool
}

type animationFrame struct {
	tile            *Tile
	endMilliseconds float64 // from the start of the animation
}

// selectFrame returns the tile to draw at the given time: a frame of t's animation, or t itself if it has none.
func (t *Tile) selectFrame(seconds float64) *Tile {
	if len(t.animation) == 0 {
		return t
	}
	last := len(t.animation) - 1
	milliseconds := math.Mod(seconds*1000, t.animation[last].endMilliseconds)
	i := sort.Search(last, func(i int) bool { return t.animation[i].endMilliseconds > milliseconds })
	return t.animation[i].tile
}

func (t *Tile) size() engine.Vec { return toVec(t.region.Size()) }
