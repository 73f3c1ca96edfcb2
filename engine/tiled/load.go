package tiled

import (
	"errors"
	"fmt"
	"image"
	"io/fs"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/internal/files"
	"github.com/brume-engine/brume/internal/validate"
)

// Limits on one file. Those on a whole map are the budgets in [newLoader].
const (
	maxFileBytes        = 64 << 20
	maxNestingDepth     = 64
	maxObjectPointCount = 1 << 16
)

var errTooManyPoints = fmt.Errorf("it has more than %d points", maxObjectPointCount)

// loader holds the state of one call to [Load].
//
// In its methods, referrerPath is the path of the file being read, against which relative paths are resolved.
type loader struct {
	fsys     fs.FS
	tileMap  *Map
	tilesets gidTable
	// tilesetCount includes the tilesets of templates.
	tilesetCount int

	// These caches make each referenced file load once.
	tilesetsByPath  map[string]*tileset
	templatesByPath map[string]*template // nil while a template is loading
	images          map[imageKey]*sourceImage

	fileBudget    files.Budget
	textBudget    files.Budget
	elementBudget files.Budget
	layerBudget   files.Budget
	cellBudget    files.Budget
	tileBudget    files.Budget
	pixelBudget   files.Budget
	edgeBudget    files.Budget
}

func newLoader(fsys fs.FS) *loader {
	const owner = "a map"
	return &loader{
		fsys:            fsys,
		tilesetsByPath:  map[string]*tileset{},
		templatesByPath: map[string]*template{},
		images:          map[imageKey]*sourceImage{},
		fileBudget:      files.NewBudget(owner, 1<<14, "files"),
		textBudget:      files.NewBudget(owner, 2*maxFileBytes, "bytes of text"),
		elementBudget:   files.NewBudget(owner, 1<<19, "elements"),
		layerBudget:     files.NewBudget(owner, 1<<12, "layers"),
		cellBudget:      files.NewBudget(owner, 1<<25, "cells"),
		tileBudget:      files.NewBudget(owner, 1<<18, "distinct tiles"),
		pixelBudget:     files.NewBudget(owner, 1<<28, "pixels in images"),
		edgeBudget:      files.NewBudget(owner, 1<<19, "edges of solids"),
	}
}

// Load reads a map, with the tilesets, templates and images that it references. Those must be inside fsys, unless it
// is an [engine.Disk]. XML and JSON are detected by content, not by extension. An unsupported feature that would
// affect rendering is an error.
func Load(fsys fs.FS, name string) (*Map, error) {
	l := newLoader(fsys)
	var raw rawMap
	if err := l.decodeFile(name, "map", &raw); err != nil {
		return nil, err
	}
	if err := l.readMap(name, &raw); err != nil {
		return nil, files.WrapError(err, "%s", name)
	}
	return l.tileMap, nil
}

var orientations = map[string]struct{}{"": {}, "orthogonal": {}}

var renderOrders = map[string]renderOrder{
	"":           {},
	"right-down": {},
	"right-up":   {isBottomToTop: true},
	"left-down":  {isRightToLeft: true},
	"left-up":    {isRightToLeft: true, isBottomToTop: true},
}

func (l *loader) readMap(path string, raw *rawMap) error {
	if raw.Orientation == "" && raw.TileWidth == 0 {
		return errors.New("it is not a Tiled map: it has no orientation or tilewidth")
	}
	if _, err := parseEnum("orientation", raw.Orientation, orientations); err != nil {
		return err
	}
	order, err := parseEnum("renderorder", raw.RenderOrder, renderOrders)
	if err != nil {
		return err
	}
	tileSize, err := readTileSize(raw.TileWidth, raw.TileHeight)
	if err != nil {
		return err
	}
	m := &Map{
		TileSize:       tileSize,
		Class:          raw.Class,
		Properties:     Properties(raw.Properties),
		Fonts:          map[string]*engine.Font{},
		path:           path,
		declaredSize:   image.Pt(int(raw.Width), int(raw.Height)),
		isInfinite:     raw.Infinite,
		Background:     raw.BackgroundColor.color,
		renderOrder:    order,
		parallaxOrigin: numbersToVec(raw.ParallaxOriginX, raw.ParallaxOriginY),
		tilesetCount:   len(raw.Tilesets),
	}
	if !m.isInfinite {
		m.Size = m.declaredSize
	}
	l.tileMap = m
	if _, err := l.readCellRect(0, 0, raw.Width, raw.Height, engine.Vec{}); err != nil {
		return err
	}
	l.tilesets, err = l.readTilesets(path, raw.Tilesets)
	if err != nil {
		return err
	}
	rootGroup := &Layer{Visible: true, Paint: engine.Paint{Color: engine.White}}
	return l.readLayers(raw.Layers, rootGroup)
}

func readTileSize(width, height integer) (image.Point, error) {
	size := image.Pt(int(width), int(height))
	return size, validate.Check("",
		validate.IntInRange("tilewidth", size.X, 1, validate.MaxImageSide),
		validate.IntInRange("tileheight", size.Y, 1, validate.MaxImageSide))
}

// readCellRect returns a rectangle of cells, and checks that it is within the world's limits at layerOffset.
func (l *loader) readCellRect(x, y, width, height integer, layerOffset engine.Vec) (image.Rectangle, error) {
	if width < 0 {
		return image.Rectangle{}, fmt.Errorf("width is %d, expected at least 0", width)
	}
	if height < 0 {
		return image.Rectangle{}, fmt.Errorf("height is %d, expected at least 0", height)
	}
	rect := image.Rect(int(x), int(y), int(x+width), int(y+height))
	return rect, checkWorldBounds(l.tileMap.computeCellBounds(rect, layerOffset))
}

// checkWorldBounds checks that no coordinate of b is NaN or exceeds [validate.MaxCoordinate] in magnitude.
func checkWorldBounds(b engine.Bounds) error {
	const limit = validate.MaxCoordinate
	if min(b.Min[0], b.Min[1]) >= -limit && max(b.Max[0], b.Max[1]) <= limit {
		return nil
	}
	return fmt.Errorf("its bounds are %v to %v, expected coordinates from -1e9 to 1e9", b.Min, b.Max)
}
