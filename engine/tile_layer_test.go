package engine_test

import (
	"image"
	"testing"

	"github.com/brume-engine/brume/engine"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestTileLayerAppliesFlipFlagsAndEmptyCells(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	sheet := engine.TileSheet{
		Image:    newPatchImage(t, e, 8, 3, black, black, black, black, red, green, black, blue, white),
		TileSize: image.Pt(16, 16),
		Margin:   8,
	}
	layer := Must(e.NewTileLayer(sheet, 4000, 4000))(t)
	layer.Position = engine.V(-8-16*3000, -8-16*2000)
	const quarterTurn = engine.Transpose | engine.FlipX // as Tiled encodes it
	for tile, expected := range map[engine.Tile][4]uint32{
		0:                {black, black, black, black},
		1:                {red, green, blue, white},
		1 | engine.FlipX: {green, red, white, blue},
		1 | quarterTurn:  {blue, red, white, green},
	} {
		layer.Set(3000, 2000, tile)
		assertQuadrants(t, RenderFrame(t, e, 0, layer.Draw), image.Pt(64, 64), expected)
	}
}

func TestTileLayerUploadsScatteredChanges(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	sheet := engine.TileSheet{Image: newPatchImage(t, e, 1, 2, red, green), TileSize: image.Pt(1, 1)}
	layer := Must(e.NewTileLayer(sheet, 128, 127))(t)
	layer.Position = engine.V(-64, -64)
	layer.Nearest = true
	cells := []image.Point{{127, 126}, {0, 0}, {5, 3}, {70, 60}}
	for tile, code := range []uint32{black, red, green} {
		for _, cell := range cells {
			layer.Set(cell.X, cell.Y, engine.Tile(tile))
		}
		capture := RenderFrame(t, e, 0, layer.Draw)
		for _, cell := range cells {
			assertPixel(t, capture, cell.X, cell.Y, toNRGBA(code))
		}
		AssertNear(t, "the number of drawn cells", len(capture.FindLitPixels()), min(tile, 1)*len(cells), 0)
	}
}

func TestNewTileLayerRejectsInvalidArguments(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	sheetImage := newPatchImage(t, e, 8, 1, red)
	for expected, c := range map[string]struct {
		tileSize      image.Point
		columns, rows int
	}{
		"TileSize.Y is 0":             {image.Pt(8, 0), 1, 1},
		"holds no tile of size (9,8)": {image.Pt(9, 8), 1, 1},
		"rows is 0":                   {image.Pt(8, 8), 1, 0},
		"columns*rows is 100000000":   {image.Pt(8, 8), 10_000, 10_000},
	} {
		_, err := e.NewTileLayer(engine.TileSheet{Image: sheetImage, TileSize: c.tileSize}, c.columns, c.rows)
		AssertErrorContains(t, err, "Engine.NewTileLayer", expected)
	}
}
