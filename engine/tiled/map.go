// Package tiled loads and draws orthogonal tile maps from the Tiled editor, in XML (TMX) or JSON.
//
// [Load] returns a [Map], with its tilesets, templates and images. It needs no device, and may be called from any
// goroutine. [New] creates a [Level], which draws the map and adds its collision geometry to an engine's solids.
//
// One pixel of the map is one world unit, and the origin is the top left corner of cell (0, 0).
package tiled

import (
	"fmt"
	"image"
	"iter"
	"slices"
	"strings"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/internal/files"
)

// Map is a loaded map. Any number of goroutines and levels may read it. Its fields, and those of its layers, objects
// and tiles, are read-only unless their comments say otherwise.
type Map struct {
	// Size is the number of columns and rows. It is zero for an infinite map: see [Map.Bounds].
	Size image.Point
	// Background is the background color, which is transparent if the map has none.
	Background engine.Color
	// TileSize is the size of a cell, in pixels.
	TileSize   image.Point
	Class      string
	Properties Properties
	// Layers are in back-to-front order. Groups are flattened: see [Layer.Groups].
	Layers []*Layer
	// Solids is the collision geometry that [New] adds to the world. It may be changed before that call.
	Solids []Solid
	// Fonts holds the fonts of text objects, and is for the caller to fill before [New]. A key is a font family,
	// followed by " Bold" and " Italic" where they apply. [Map.MissingFonts] lists the keys that are needed.
	Fonts map[string]*engine.Font
	// StandIn enables fallback fonts: text whose font is not in Fonts uses the Go fonts. Set it before [New].
	StandIn bool

	path           string
	declaredSize   image.Point // the file's width and height, which do not limit an infinite map
	isInfinite     bool
	renderOrder    renderOrder
	parallaxOrigin engine.Vec
	tiles          []*Tile // indexed by filledCell.tileRef
	tilesetCount   int
	objectCount    int
}

// Layer is a tile layer, an object layer or an image layer. Its fields include the effect of its enclosing groups.
type Layer struct {
	Name, Class string
	// Groups are the names of the enclosing groups, outermost first.
	Groups []string
	// Properties include those inherited from the groups.
	Properties Properties
	// Visible may be changed at any time.
	Visible bool
	// Paint is initialized from the layer's tint, opacity and blend mode. It may be changed at any time.
	Paint engine.Paint
	// Offset is the position of the layer's origin in the world.
	Offset engine.Vec
	// Parallax is as in [engine.Layer]: one minus Tiled's parallax factor.
	Parallax engine.Vec
	// Objects are in draw order.
	Objects []*Object

	owner       *Map
	solidity    solidity
	isTileLayer bool
	cells       sparseCells
	image       *sourceImage // nil except in an image layer
	repeats     [2]bool      // whether image repeats along x and y
}

// Cell is a tile with its orientation.
type Cell struct {
	// Tile is nil if the cell is empty.
	Tile *Tile
	// Flips is any combination of the flags [engine.FlipX], [engine.FlipY] and [engine.Transpose]. The transposition
	// applies first.
	Flips engine.Tile
}

func (c Cell) hasFlip(flag engine.Tile) bool { return c.Flips&flag != 0 }

// Layer returns the first layer with the given name, or nil.
func (m *Map) Layer(name string) *Layer {
	for _, layer := range m.Layers {
		if layer.Name == name {
			return layer
		}
	}
	return nil
}

// Objects yields the objects of all layers, including hidden ones.
func (m *Map) Objects() iter.Seq[*Object] {
	return func(yield func(*Object) bool) {
		for _, layer := range m.Layers {
			for _, object := range layer.Objects {
				if !yield(object) {
					return
				}
			}
		}
	}
}

// Object returns the first object with the given name, or nil.
func (m *Map) Object(name string) *Object {
	for object := range m.Objects() {
		if object.Name == name {
			return object
		}
	}
	return nil
}

// Bounds returns the map's rectangle in the world. For an infinite map with any filled cells it is their bounding
// box, which takes time proportional to their number.
func (m *Map) Bounds() engine.Bounds {
	bounds := m.computeCellBounds(image.Rectangle{Max: m.declaredSize}, engine.Vec{})
	if !m.isInfinite {
		return bounds
	}
	isFirstLayer := true
	for _, layer := range m.Layers {
		if len(layer.cells) == 0 {
			continue
		}
		layerBounds := m.computeCellBounds(layer.cells.bounds(), layer.Offset)
		if isFirstLayer {
			bounds = layerBounds
			isFirstLayer = false
		}
		bounds = bounds.Union(layerBounds)
	}
	return bounds
}

// String returns a one-line summary.
func (m *Map) String() string {
	size := fmt.Sprintf("%d×%d", m.declaredSize.X, m.declaredSize.Y)
	if m.isInfinite {
		size = "infinite, with"
	}
	filledCount := 0
	for _, layer := range m.Layers {
		filledCount += len(layer.cells)
	}
	return strings.Join([]string{
		fmt.Sprintf("Tiled map, %s cells of %d×%d", size, m.TileSize.X, m.TileSize.Y),
		files.FormatCount(len(m.Layers), "layer"),
		files.FormatCount(m.tilesetCount, "tileset"),
		files.FormatCount(filledCount, "tile"),
		files.FormatCount(m.objectCount, "object"),
		files.FormatCount(len(m.Solids), "solid"),
	}, ", ")
}

// computeCellOrigin returns the world position of the top left corner of cell, in a layer at layerOffset.
func (m *Map) computeCellOrigin(cell image.Point, layerOffset engine.Vec) engine.Vec {
	return toVec(image.Pt(cell.X*m.TileSize.X, cell.Y*m.TileSize.Y)).Add(layerOffset)
}

// computeCellBounds returns the world bounds of a rectangle of cells, in a layer at layerOffset.
func (m *Map) computeCellBounds(cells image.Rectangle, layerOffset engine.Vec) engine.Bounds {
	return engine.Bounds{
		Min: m.computeCellOrigin(cells.Min, layerOffset),
		Max: m.computeCellOrigin(cells.Max, layerOffset),
	}
}

// decodeCell expands a [filledCell.tileRef].
func (m *Map) decodeCell(tileRef engine.Tile) Cell {
	return Cell{Tile: m.tiles[tileRef&idMask], Flips: tileRef & flipMask}
}

// At returns the contents of a cell. In an infinite map, column and row may be negative.
func (l *Layer) At(column, row int) Cell {
	if i, found := l.cells.search(image.Pt(column, row)); found {
		return l.owner.decodeCell(l.cells[i].tileRef)
	}
	return Cell{}
}

// Cells yields the filled cells with their columns and rows, in row-major order.
func (l *Layer) Cells() iter.Seq2[image.Point, Cell] {
	return func(yield func(image.Point, Cell) bool) {
		for _, c := range l.cells {
			if !yield(c.position(), l.owner.decodeCell(c.tileRef)) {
				return
			}
		}
	}
}

// matchesName reports whether name is that of the layer or of an enclosing group.
func (l *Layer) matchesName(name string) bool {
	return l.Name == name || slices.Contains(l.Groups, name)
}

// parallaxShift returns the translation that cancels the layer's parallax when the camera is at the map's parallax
// origin.
func (l *Layer) parallaxShift() engine.Vec {
	return mulComponents(l.Parallax, l.owner.parallaxOrigin).Mul(-1)
}
