package tiled

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"
	"sort"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/internal/assetpath"
	"github.com/brume-engine/brume/internal/files"
	"github.com/brume-engine/brume/internal/validate"
)

// tileset is an atlas image divided into a grid, or a collection with an image for each tile.
type tileset struct {
	name  string
	id    int           // unique in the map, from 1
	tiles map[int]*Tile // by tile ID; only those that the file describes or uses

	atlas           *sourceImage // nil for a collection
	tileSize        image.Point  // in pixels
	gridSize        image.Point  // the atlas's columns and rows
	margin, spacing int          // in pixels

	drawOffset engine.Vec
	// objectOrigin is the point of a tile object that is at its position, as a fraction of its size.
	objectOrigin    engine.Vec
	scalesToCell    bool // tilerendersize="grid"
	preservesAspect bool // fillmode="preserve-aspect-fit"
}

// gidTable maps global tile IDs to tilesets. It is sorted by firstGID.
type gidTable []gidRange

type gidRange struct {
	firstGID int
	tileset  *tileset
}

var objectAlignments = map[string]engine.Vec{
	"": {0, 1}, "unspecified": {0, 1},
	"topleft": {0, 0}, "top": {0.5, 0}, "topright": {1, 0},
	"left": {0, 0.5}, "center": {0.5, 0.5}, "right": {1, 0.5},
	"bottomleft": {0, 1}, "bottom": {0.5, 1}, "bottomright": {1, 1},
}

var (
	tileRenderSizes = map[string]bool{"": false, "tile": false, "grid": true}
	fillModes       = map[string]bool{"": false, "stretch": false, "preserve-aspect-fit": true}
)

func (l *loader) readTilesets(referrerPath string, entries []rawTileset) (table gidTable, err error) {
	for i := range entries {
		raw := &entries[i]
		var set *tileset
		switch {
		case raw.FirstGID < 1:
			err = fmt.Errorf("firstgid is %d, expected at least 1", raw.FirstGID)
		case raw.Source != "":
			set, err = l.readExternalTileset(referrerPath, raw.Source)
		default:
			set, err = l.readTileset(referrerPath, raw)
		}
		if err != nil {
			return nil, files.WrapError(err, "tileset %.200q", cmp.Or(raw.Source, raw.Name))
		}
		table = append(table, gidRange{int(raw.FirstGID), set})
	}
	slices.SortStableFunc(table, func(a, b gidRange) int { return cmp.Compare(a.firstGID, b.firstGID) })
	return table, nil
}

func (l *loader) readExternalTileset(referrerPath, source string) (*tileset, error) {
	path, err := assetpath.Resolve(l.fsys, referrerPath, source)
	if err != nil {
		return nil, err
	}
	if cached := l.tilesetsByPath[path]; cached != nil {
		return cached, nil
	}
	var raw rawTileset
	if err := l.decodeFile(path, "tileset", &raw); err != nil {
		return nil, err
	}
	if raw.Source != "" {
		return nil, fmt.Errorf("source is %.200q, expected none in an external tileset", raw.Source)
	}
	set, err := l.readTileset(path, &raw)
	if err != nil {
		return nil, err
	}
	l.tilesetsByPath[path] = set
	return set, nil
}

func (l *loader) readTileset(referrerPath string, raw *rawTileset) (set *tileset, err error) {
	l.tilesetCount++
	set = &tileset{
		name:       raw.Name,
		id:         l.tilesetCount,
		tiles:      map[int]*Tile{},
		margin:     int(raw.Margin),
		spacing:    int(raw.Spacing),
		drawOffset: raw.TileOffset.toVec(),
	}
	if set.objectOrigin, err = parseEnum("objectalignment", raw.ObjectAlignment, objectAlignments); err != nil {
		return nil, err
	}
	if set.scalesToCell, err = parseEnum("tilerendersize", raw.TileRenderSize, tileRenderSizes); err != nil {
		return nil, err
	}
	if set.preservesAspect, err = parseEnum("fillmode", raw.FillMode, fillModes); err != nil {
		return nil, err
	}
	if set.atlas, err = l.readImage(referrerPath, raw.Image, raw.TransparentColor); err != nil {
		return nil, err
	}
	if set.atlas != nil {
		if err := set.readGrid(raw); err != nil {
			return nil, err
		}
	}
	return set, l.readTiles(referrerPath, set, raw)
}

// readGrid sets tileSize and gridSize. Like Tiled, it uses the atlas's actual size, not the size in the file.
func (set *tileset) readGrid(raw *rawTileset) (err error) {
	set.tileSize, err = readTileSize(raw.TileWidth, raw.TileHeight)
	if err != nil {
		return err
	}
	err = validate.Check("",
		validate.IntInRange("margin", set.margin, 0, validate.MaxImageSide),
		validate.IntInRange("spacing", set.spacing, 0, validate.MaxImageSide))
	if err != nil {
		return err
	}
	countTiles := func(atlasSide, tileSide int) int {
		return max(atlasSide-set.margin+set.spacing, 0) / (tileSide + set.spacing)
	}
	atlasSize := set.atlas.Bounds().Size()
	set.gridSize = image.Pt(countTiles(atlasSize.X, set.tileSize.X), countTiles(atlasSize.Y, set.tileSize.Y))
	return nil
}

func (l *loader) readTiles(referrerPath string, set *tileset, raw *rawTileset) error {
	for id, properties := range raw.TileProperties {
		tile, err := l.getOrCreateTile(set, id)
		if err != nil {
			return err
		}
		tile.Properties = Properties(properties)
		tile.solidity = readSolidity(tile.Properties)
	}
	for i := range raw.Tiles {
		if err := l.readTile(referrerPath, set, &raw.Tiles[i]); err != nil {
			return files.WrapError(err, "tile %d", raw.Tiles[i].ID)
		}
	}
	// Animations need a second pass, since they may refer to tiles that are described later.
	for i := range raw.Tiles {
		if err := l.readAnimation(set, &raw.Tiles[i]); err != nil {
			return files.WrapError(err, "tile %d", raw.Tiles[i].ID)
		}
	}
	return nil
}

// getOrCreateTile returns a tile of set. A new tile has no image if id is outside the atlas's grid.
func (l *loader) getOrCreateTile(set *tileset, id int) (*Tile, error) {
	if tile := set.tiles[id]; tile != nil {
		return tile, nil
	}
	tile := &Tile{Tileset: set.name, ID: id, tileset: set, index: engine.Tile(len(l.tileMap.tiles))}
	if id >= 0 && id < set.gridSize.X*set.gridSize.Y {
		column, row := id%set.gridSize.X, id/set.gridSize.X
		topLeft := image.Pt(
			set.margin+column*(set.tileSize.X+set.spacing),
			set.margin+row*(set.tileSize.Y+set.spacing))
		tile.image = set.atlas
		tile.region = image.Rectangle{Max: set.tileSize}.Add(topLeft)
		tile.isOnAtlasGrid = true
	}
	set.tiles[id] = tile
	l.tileMap.tiles = append(l.tileMap.tiles, tile)
	return tile, l.tileBudget.Spend(1)
}

// getDrawableTile is [loader.getOrCreateTile] for a tile that must have an image.
func (l *loader) getDrawableTile(set *tileset, id int) (*Tile, error) {
	tile, err := l.getOrCreateTile(set, id)
	if err != nil {
		return nil, err
	}
	if tile.image == nil {
		return nil, fmt.Errorf("tileset %.80q has no tile %d", set.name, id)
	}
	return tile, nil
}

// resolveGID returns the drawable tile that gid refers to.
func (l *loader) resolveGID(table gidTable, gid globalID) (*Tile, error) {
	id := int(gid & idMask)
	i := sort.Search(len(table), func(i int) bool { return table[i].firstGID > id }) - 1
	if i < 0 {
		return nil, fmt.Errorf("no tileset has tile %d", id)
	}
	return l.getDrawableTile(table[i].tileset, id-table[i].firstGID)
}

func (l *loader) readTile(referrerPath string, set *tileset, raw *rawTile) error {
	tile, err := l.getOrCreateTile(set, int(raw.ID))
	if err != nil {
		return err
	}
	tile.Class = cmp.Or(raw.Class, raw.Type)
	tile.Properties = mergeProperties(tile.Properties, Properties(raw.Properties))
	tile.solidity = readSolidity(tile.Properties, tile.Class)
	if err := l.readTileImage(referrerPath, tile, raw); err != nil {
		return err
	}
	if raw.ObjectGroup == nil {
		return nil
	}
	offset := numbersToVec(raw.ObjectGroup.OffsetX, raw.ObjectGroup.OffsetY)
	for i := range raw.ObjectGroup.Objects {
		shape, err := l.readObject(referrerPath, &raw.ObjectGroup.Objects[i], nil, offset)
		if err != nil {
			return err
		}
		tile.Shapes = append(tile.Shapes, shape)
	}
	return nil
}

// readTileImage applies a tile's own image and sub-rectangle, if it has them.
func (l *loader) readTileImage(referrerPath string, tile *Tile, raw *rawTile) error {
	ownImage, err := l.readImage(referrerPath, raw.Image, rawColor{})
	if err != nil {
		return err
	}
	if ownImage != nil {
		tile.image = ownImage
		tile.region = ownImage.Bounds()
		tile.isOnAtlasGrid = false
	}
	if tile.image == nil || raw.Width == 0 && raw.Height == 0 {
		return nil
	}
	topLeft := image.Pt(int(raw.X), int(raw.Y))
	tile.region = image.Rectangle{topLeft, topLeft.Add(image.Pt(int(raw.Width), int(raw.Height)))}
	tile.isOnAtlasGrid = false
	if bounds := tile.image.Bounds(); tile.region.Empty() || !tile.region.In(bounds) {
		return fmt.Errorf("its region is %v, expected a non-empty rectangle within %s, which is %d×%d",
			tile.region, tile.image.path, bounds.Dx(), bounds.Dy())
	}
	return nil
}

func (l *loader) readAnimation(set *tileset, raw *rawTile) error {
	tile := set.tiles[int(raw.ID)]
	endMilliseconds := 0.0
	for i, frame := range raw.Animation {
		frameTile, err := l.getDrawableTile(set, int(frame.TileID))
		if err != nil {
			return files.WrapError(err, "frame %d", i+1)
		}
		if frame.Duration > 0 {
			endMilliseconds += float64(frame.Duration)
		} else {
			endMilliseconds = math.Inf(1) // Tiled stops on such a frame
		}
		tile.animation = append(tile.animation, animationFrame{frameTile, endMilliseconds})
		if frameTile.size() != tile.size() {
			tile.hasMixedFrameSizes = true
		}
	}
	return nil
}
