package engine

import (
	"cmp"
	"errors"
	"fmt"
	"image"

	"github.com/brume-engine/brume/engine/internal/downsample"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
	"github.com/brume-engine/brume/internal/validate"
)

const (
	// maxTileCellCount is the maximum number of cells of a TileLayer.
	maxTileCellCount = 1 << 25
	// tileBytes is the size of a Tile.
	tileBytes = 4
)

// Tile is the number of a tile in its sheet, from 1 in row-major order, combined with any flip flags. Zero is an empty
// cell. The bit layout is that of the Tiled editor.
type Tile uint32

// The flip flags. Transpose applies before the other two.
const (
	FlipX     Tile = shader.TileFlipX
	FlipY     Tile = shader.TileFlipY
	Transpose Tile = shader.TileTranspose
)

const tileNumberMask = Transpose - 1

// TileSheet is a tileset: an image that holds a grid of tiles.
type TileSheet struct {
	Image *Image
	// TileSize is in pixels of Image.
	TileSize image.Point
	// Margin is the border around the grid, and Spacing the gap between tiles, in pixels.
	Margin, Spacing int
}

// computeGrid returns the positions of the sheet's tiles, or an error if it has none.
func (s TileSheet) computeGrid(call string) (downsample.Grid, error) {
	err := validate.Check(call,
		validate.IntInRange("TileSize.X", s.TileSize.X, 1, validate.MaxImageSide),
		validate.IntInRange("TileSize.Y", s.TileSize.Y, 1, validate.MaxImageSide),
		validate.IntInRange("Margin", s.Margin, 0, validate.MaxImageSide),
		validate.IntInRange("Spacing", s.Spacing, 0, validate.MaxImageSide))
	if err != nil {
		return downsample.Grid{}, err
	}
	imageSize := s.Image.Bounds().Size()
	pitch := s.TileSize.Add(image.Pt(s.Spacing, s.Spacing))
	tileCount := image.Pt((imageSize.X+s.Spacing-s.Margin)/pitch.X, (imageSize.Y+s.Spacing-s.Margin)/pitch.Y)
	if min(tileCount.X, tileCount.Y) < 1 {
		return downsample.Grid{}, fmt.Errorf("%s: an Image of size %v holds no tile of size %v after a Margin of %d",
			call, imageSize, s.TileSize, s.Margin)
	}
	return downsample.Grid{
		Corner:    downsample.ToInt32Pair(image.Pt(s.Margin, s.Margin)),
		CellSize:  downsample.ToInt32Pair(s.TileSize),
		Pitch:     downsample.ToInt32Pair(pitch),
		CellCount: downsample.ToInt32Pair(tileCount),
	}, nil
}

// TileLayer is a tile map, which stays on the GPU until it is closed. The cost of drawing it depends on the pixels that
// it covers, not on its number of cells.
type TileLayer struct {
	// Position is the world position of the top left corner.
	Position Vec
	// CellSize is in world units. Its initial value is the sheet's TileSize.
	CellSize Vec
	// Nearest selects nearest-neighbor filtering, which a pixel art view always uses.
	Nearest bool
	Paint

	sheet     TileSheet
	sheetGrid downsample.Grid
	size      image.Point // in cells
	tiles     []Tile      // in row-major order
	buffer    *gpu.Buffer // nil after Close
	dirty     dirtyPages
	// mayHaveTransposedTile is set by the first transposed tile, and is never cleared.
	mayHaveTransposedTile bool
}

// openTileLayers is the [System] that closes the remaining layers when their engine closes.
type openTileLayers map[*TileLayer]struct{}

func (layers openTileLayers) Close() {
	for layer := range layers {
		layer.Close()
	}
}

func (e *Engine) getOpenTileLayers() openTileLayers {
	return e.System(func(*Engine) openTileLayers { return openTileLayers{} })
}

// NewTileLayer creates a layer of empty cells. columns*rows must not exceed 2^25.
func (e *Engine) NewTileLayer(sheet TileSheet, columns, rows int) (*TileLayer, error) {
	const call = "Engine.NewTileLayer"
	if sheet.Image == nil {
		return nil, errors.New(call + ": the sheet's Image is nil")
	}
	if err := cmp.Or(e.fatalErr, sheet.Image.Check(e)); err != nil {
		return nil, fmt.Errorf("%s: %w", call, err)
	}
	sheetGrid, err := sheet.computeGrid(call)
	if err != nil {
		return nil, err
	}
	cellCount := columns * rows
	err = validate.Check(call,
		validate.IntInRange("columns", columns, 1, maxTileCellCount),
		validate.IntInRange("rows", rows, 1, maxTileCellCount),
		validate.IntInRange("columns*rows", cellCount, 1, maxTileCellCount))
	if err != nil {
		return nil, err
	}
	buffer, err := e.device.NewBuffer(tileBytes * cellCount)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", call, err)
	}
	l := &TileLayer{
		CellSize:  toVec(sheet.TileSize),
		Color:     White,
		sheet:     sheet,
		sheetGrid: sheetGrid,
		size:      image.Pt(columns, rows),
		tiles:     make([]Tile, cellCount),
		buffer:    buffer,
	}
	l.dirty.markRange(0, cellCount)
	e.getOpenTileLayers()[l] = struct{}{}
	return l, nil
}

// At returns the tile in a cell, or zero for a cell outside the layer.
func (l *TileLayer) At(column, row int) Tile {
	if !image.Pt(column, row).In(image.Rectangle{Max: l.size}) {
		return 0
	}
	return l.tiles[row*l.size.X+column]
}

// Set changes the tile in a cell.
func (l *TileLayer) Set(column, row int, tile Tile) {
	sheetTileCount := int(l.sheetGrid.CellCount[0] * l.sheetGrid.CellCount[1])
	err := validate.Check("TileLayer.Set",
		validate.IntInRange("column", column, 0, l.size.X-1),
		validate.IntInRange("row", row, 0, l.size.Y-1),
		validate.IntInRange("tile", int(tile&tileNumberMask), 0, sheetTileCount))
	if err != nil {
		l.sheet.Image.engine.Fail(err)
		return
	}
	index := row*l.size.X + column
	l.tiles[index] = tile
	l.dirty.markRange(index, index+1)
	if tile&Transpose != 0 {
		l.mayHaveTransposedTile = true
	}
}

// Close frees the layer. Earlier draws of the current frame still render it. Close is idempotent.
func (l *TileLayer) Close() {
	if l.buffer == nil {
		return
	}
	e := l.sheet.Image.engine
	e.closedBuffers = append(e.closedBuffers, l.buffer)
	l.buffer = nil
	delete(e.getOpenTileLayers(), l)
}

// uploadDirtyPages writes the changed cells to buffer.
func (l *TileLayer) uploadDirtyPages(g *graph.Graph, buffer graph.Buffer) {
	l.dirty.flush(len(l.tiles), func(start, end int) {
		g.WriteBuffer(buffer.Slice(tileBytes*start, tileBytes*(end-start)), gpu.Bytes(l.tiles[start:end]))
	})
}
