package tiled

import (
	"errors"
	"image"
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/internal/files"
	"github.com/brume-engine/brume/internal/validate"
)

// Level is an instance of a [Map] in an engine. It keeps the map's images on the GPU and its solids in the world,
// until it or the engine is closed. Use it on the engine's goroutine.
type Level struct {
	// Smooth enables linear filtering of magnified images. The default is nearest-neighbor filtering, as in Tiled.
	Smooth bool

	engine  *engine.Engine // nil after Close
	tileMap *Map
	layers  []*preparedLayer

	images         map[*sourceImage]*engine.Image
	isTileUploaded map[*Tile]bool
	fallbackFonts  [len(fallbackFontData)]*engine.Font // parsed on first use
	grids          []*engine.TileLayer                 // of all layers, for Close
	solids         []*solid.Solid
	tileSolids     map[*Layer]*solid.Solid
}

// preparedLayer is a layer with its GPU resources and culling structures.
type preparedLayer struct {
	*Layer
	// drawOffset is Offset plus the parallax shift.
	drawOffset engine.Vec

	// grids draw the dense blocks of cells. Each of the spriteCells is drawn as a sprite.
	grids       bvh[*engine.TileLayer]
	spriteCells sparseCells
	// spriteExtent contains the sprite of any cell, relative to the cell's top left corner.
	spriteExtent engine.Bounds
	// hasOverhang is true if some tile does not fit its cell exactly.
	hasOverhang bool

	objects bvh[preparedObject]

	// repeatGrid holds copies of the image of a repeating image layer, and is itself drawn repeatedly.
	repeatGrid *engine.TileLayer
	// repeatGridSize is its number of columns and rows.
	repeatGridSize image.Point
}

// preparedObject is a tile object, with a box and a cell, or a text object, with a layout.
type preparedObject struct {
	*Object
	box    orientedBox // includes the parallax shift
	cell   Cell
	layout *textLayout
}

// New uploads the images of m, and adds its solids to the world of e. If it fails, it releases all that it created.
func New(e *engine.Engine, m *Map) (*Level, error) {
	switch {
	case e == nil:
		return nil, errors.New("tiled.New: e is nil")
	case m == nil:
		return nil, errors.New("tiled.New: m is nil")
	case m.path == "":
		return nil, errors.New("tiled.New: m was not created by Load")
	}
	l := &Level{
		engine:         e,
		tileMap:        m,
		images:         map[*sourceImage]*engine.Image{},
		isTileUploaded: map[*Tile]bool{},
		tileSolids:     map[*Layer]*solid.Solid{},
	}
	if err := l.createResources(); err != nil {
		l.Close()
		return nil, files.WrapError(err, "%s", m.path)
	}
	return l, nil
}

// Solids returns the level's solids whose Tag is tag, such as a door's [*Object]. If tag is nil, it returns them all.
func (l *Level) Solids(tag any) []*solid.Solid {
	return slices.DeleteFunc(slices.Clone(l.solids), func(s *solid.Solid) bool { return tag != nil && s.Tag != tag })
}

// TileSolid returns the solid that merges the fully solid cells of layer. It is nil if the layer has no such cell
// and is not marked solid. Its [solid.Solid.SetTile] takes any column and row of the map, as [Layer.At] does.
func (l *Level) TileSolid(layer *Layer) *solid.Solid { return l.tileSolids[layer] }

// Close frees the level's GPU resources, and removes its solids from the world. It is idempotent.
func (l *Level) Close() {
	for _, s := range l.solids {
		s.Close()
	}
	for _, grid := range l.grids {
		grid.Close()
	}
	for _, uploaded := range l.images {
		uploaded.Close()
	}
	*l = Level{}
}

func (l *Level) createResources() error {
	for _, layer := range l.tileMap.Layers {
		if err := l.addLayer(layer); err != nil {
			return files.WrapError(err, "layer %.80q", layer.Name)
		}
	}
	for _, s := range l.tileMap.Solids {
		if err := l.addSolid(s); err != nil {
			return err
		}
	}
	return nil
}

func (l *Level) addLayer(layer *Layer) error {
	prepared := &preparedLayer{Layer: layer, drawOffset: layer.Offset.Add(layer.parallaxShift())}
	l.layers = append(l.layers, prepared)
	if err := l.prepareCells(prepared); err != nil {
		return err
	}
	if err := l.prepareObjects(prepared); err != nil {
		return err
	}
	return l.prepareImage(prepared)
}

func (l *Level) addSolid(s Solid) error {
	added := solid.Of(l.engine).Add(s.Shape)
	added.Tag = s.Tag
	l.solids = append(l.solids, added)
	layer, isFromLayer := s.Tag.(*Layer)
	if _, isGrid := s.Shape.(solid.SparseTiles); isGrid && isFromLayer {
		l.tileSolids[layer] = added
	}
	return added.Err()
}

// uploadImage adds source to l.images, unless it is already there.
func (l *Level) uploadImage(source *sourceImage) error {
	if l.images[source] != nil {
		return nil
	}
	uploaded, err := l.engine.NewImage(source.Image)
	if err != nil {
		return files.WrapError(err, "%s", source.path)
	}
	l.images[source] = uploaded
	return nil
}

// uploadTile uploads the images of tile and of its animation frames.
func (l *Level) uploadTile(tile *Tile) error {
	if l.isTileUploaded[tile] {
		return nil
	}
	l.isTileUploaded[tile] = true
	if err := l.uploadImage(tile.image); err != nil {
		return err
	}
	for _, frame := range tile.animation {
		if err := l.uploadImage(frame.tile.image); err != nil {
			return err
		}
	}
	return nil
}

// createGrid creates a tile layer that [Level.Close] frees. size is its number of columns and rows.
func (l *Level) createGrid(sheet engine.TileSheet, size image.Point) (*engine.TileLayer, error) {
	grid, err := l.engine.NewTileLayer(sheet, size.X, size.Y)
	if err != nil {
		return nil, err
	}
	l.grids = append(l.grids, grid)
	return grid, nil
}

// prepareCells uploads the layer's tiles, and divides its cells between grids and sprites.
func (l *Level) prepareCells(layer *preparedLayer) error {
	m := l.tileMap
	layer.spriteExtent = engine.Bounds{Max: toVec(m.TileSize)}
	isVisited := map[engine.Tile]bool{}
	for _, c := range layer.cells {
		if isVisited[c.tileRef] {
			continue
		}
		isVisited[c.tileRef] = true
		cell := m.decodeCell(c.tileRef)
		if err := l.uploadTile(cell.Tile); err != nil {
			return err
		}
		if !m.fitsCellExactly(cell) {
			layer.hasOverhang = true
			extent := m.computeCellBox(cell.Tile, engine.Vec{}).computeDrawBounds(cell)
			layer.spriteExtent = layer.spriteExtent.Union(extent)
		}
	}
	if layer.hasOverhang {
		// Tiles may overlap, and only sprites preserve the render order.
		layer.spriteCells = layer.cells
		return nil
	}

	// A grid draws static tiles from one atlas.
	getTilesetID := func(c filledCell) int {
		if tile := m.decodeCell(c.tileRef).Tile; tile.isOnAtlasGrid && len(tile.animation) == 0 {
			return tile.tileset.id
		}
		return noGroup
	}
	// A grid shades its empty cells too, so it must be dense enough to be cheaper than sprites.
	isDense := func(filledCount, area int) bool { return filledCount >= 64 && area <= 8*filledCount }
	blocks, remainder := layer.cells.partitionByDensity(getTilesetID, isDense)
	layer.spriteCells = remainder
	for _, block := range blocks {
		if err := l.addBlockGrid(layer, block); err != nil {
			return err
		}
	}
	layer.grids.build()
	return nil
}

// addBlockGrid adds a grid to layer for block, whose tiles are all in one atlas.
func (l *Level) addBlockGrid(layer *preparedLayer, block denseBlock) error {
	m := l.tileMap
	set := m.decodeCell(block.cells[0].tileRef).Tile.tileset
	sheet := engine.TileSheet{
		Image:    l.images[set.atlas],
		TileSize: set.tileSize,
		Margin:   set.margin,
		Spacing:  set.spacing,
	}
	grid, err := l.createGrid(sheet, block.bounds.Size())
	if err != nil {
		return err
	}
	bounds := m.computeCellBounds(block.bounds, layer.drawOffset)
	grid.Position = bounds.Min
	grid.CellSize = toVec(m.TileSize)
	for _, c := range block.cells {
		cell := m.decodeCell(c.tileRef)
		position := c.position().Sub(block.bounds.Min)
		grid.Set(position.X, position.Y, engine.Tile(cell.Tile.ID+1)|cell.Flips) // engine.Tile counts from 1
	}
	layer.grids.add(grid, bounds)
	return nil
}

func (l *Level) prepareObjects(layer *preparedLayer) error {
	for _, o := range layer.Objects {
		if err := l.prepareObject(layer, o); err != nil {
			return files.WrapError(err, "object %d", o.ID)
		}
	}
	layer.objects.build()
	return nil
}

// prepareObject adds o to layer.objects if it is drawable.
func (l *Level) prepareObject(layer *preparedLayer, o *Object) error {
	switch {
	case o.Tile != nil:
		if err := l.uploadTile(o.Tile); err != nil {
			return err
		}
		box := o.box()
		box.pivot = box.pivot.Add(layer.parallaxShift())
		layer.objects.add(preparedObject{Object: o, box: box, cell: o.Cell}, box.computeDrawBounds(o.Cell))
	case o.textStyle != nil:
		layout, err := l.layOutText(o, layer.parallaxShift())
		if err != nil {
			return err
		}
		layer.objects.add(preparedObject{Object: o, layout: layout}, layout.bounds)
	}
	return nil
}

// prepareImage uploads the image of an image layer, and creates its repeatGrid if it repeats.
func (l *Level) prepareImage(layer *preparedLayer) (err error) {
	if layer.image == nil {
		return nil
	}
	if err := l.uploadImage(layer.image); err != nil {
		return err
	}
	if !layer.repeats[0] && !layer.repeats[1] {
		return nil
	}
	imageSize := layer.image.Bounds().Size()
	size := image.Pt(countGridCopies(layer.repeats[0], imageSize.X), countGridCopies(layer.repeats[1], imageSize.Y))
	layer.repeatGridSize = size
	layer.repeatGrid, err = l.createGrid(engine.TileSheet{Image: l.images[layer.image], TileSize: imageSize}, size)
	if err != nil {
		return err
	}
	for row := range size.Y {
		for column := range size.X {
			layer.repeatGrid.Set(column, row, 1)
		}
	}
	return nil
}

// countGridCopies returns the number of copies of an image along one axis of a repeatGrid. A large image has fewer,
// so that coordinates at the grid's far end keep their precision.
func countGridCopies(repeats bool, imageSide int) int {
	const maxCopyCount = 64
	if !repeats {
		return 1
	}
	return min(maxCopyCount, validate.MaxImageSide/imageSide)
}
