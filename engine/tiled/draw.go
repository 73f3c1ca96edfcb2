package tiled

import (
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/internal/files"
	"github.com/brume-engine/brume/internal/suggest"
	"github.com/brume-engine/brume/internal/validate"
)

// Draw draws the map's visible layers into f.Layer, and sets f.Background to the map's background color if it has
// one. Set the camera first, since Draw culls to its view.
//
// If f.Layer has SortByY, objects are sorted by their bottom left corners, and so are the tiles of any layer in which
// a tile overhangs its cell. Everything else is drawn behind them.
func (l *Level) Draw(f *engine.Frame) {
	if l.checkUsable(f, "Level.Draw") {
		l.applyBackground(f)
		l.drawLayers(f, l.layers)
	}
}

// DrawBelow is [Level.Draw] for the layers behind the first one that is named layerName or is in a group with that
// name. Draw the game's own sprites next, then call [Level.DrawFrom].
func (l *Level) DrawBelow(f *engine.Frame, layerName string) {
	if first, ok := l.findLayer(f, "Level.DrawBelow", layerName); ok {
		l.applyBackground(f)
		l.drawLayers(f, l.layers[:first])
	}
}

// DrawFrom draws the layers that [Level.DrawBelow] omits: the named one, and those in front of it.
func (l *Level) DrawFrom(f *engine.Frame, layerName string) {
	if first, ok := l.findLayer(f, "Level.DrawFrom", layerName); ok {
		l.drawLayers(f, l.layers[first:])
	}
}

// DrawLayer draws only the layers that are named layerName or are in a group with that name.
func (l *Level) DrawLayer(f *engine.Frame, layerName string) {
	first, ok := l.findLayer(f, "Level.DrawLayer", layerName)
	if !ok {
		return
	}
	for _, layer := range l.layers[first:] {
		if layer.matchesName(layerName) {
			l.drawLayer(f, layer)
		}
	}
}

// checkUsable reports whether the level can draw into f. If not, it fails the frame with an error that names call.
func (l *Level) checkUsable(f *engine.Frame, call string) bool {
	err := validate.Check(call,
		validate.Require("the level", l.engine != nil, "is closed"),
		validate.Require("the level", l.engine == f.Engine(), "belongs to another engine"))
	f.Engine().Fail(err)
	return err == nil
}

// findLayer returns the index of the first layer that matches name. If there is none, or the level is not usable, it
// fails the frame with an error that names call.
func (l *Level) findLayer(f *engine.Frame, call, name string) (index int, ok bool) {
	if !l.checkUsable(f, call) {
		return 0, false
	}
	if i := slices.IndexFunc(l.layers, func(layer *preparedLayer) bool { return layer.matchesName(name) }); i >= 0 {
		return i, true
	}
	var validNames []string
	for _, layer := range l.layers {
		validNames = append(validNames, layer.Name)
		validNames = append(validNames, layer.Groups...)
	}
	l.engine.Fail(files.WrapError(suggest.NewNotFoundError("layer", name, validNames), "%s: %s", call, l.tileMap.path))
	return 0, false
}

func (l *Level) applyBackground(f *engine.Frame) {
	if l.tileMap.Background.A > 0 {
		f.Background = l.tileMap.Background
	}
}

func (l *Level) drawLayers(f *engine.Frame, layers []*preparedLayer) {
	for _, layer := range layers {
		l.drawLayer(f, layer)
	}
}

// drawLayer draws layer with its own parallax and sorting, and then restores f.Layer.
func (l *Level) drawLayer(f *engine.Frame, layer *preparedLayer) {
	if !layer.Visible || layer.Paint.Color.A == 0 {
		return
	}
	callerLayer := f.Layer
	f.Layer.Parallax = combineParallax(callerLayer.Parallax, oneMinus(layer.Parallax))
	f.Layer.SortByY = callerLayer.SortByY && (layer.hasOverhang || len(layer.Objects) > 0)
	renderer := layerRenderer{
		level:      l,
		layer:      layer,
		frame:      f,
		viewBounds: f.LayerBounds().Grown(1 / f.Camera.Zoom),
		isNearest:  !l.Smooth && f.Camera.PixelsPerUnit() >= 1,
	}
	renderer.draw()
	f.Layer = callerLayer
}

// layerRenderer draws one layer into one view.
type layerRenderer struct {
	level      *Level
	layer      *preparedLayer
	frame      *engine.Frame
	viewBounds engine.Bounds // after parallax, with a margin for filtering
	isNearest  bool
}

func (r *layerRenderer) draw() {
	view, layer := r.viewBounds, r.layer
	if !validate.AllFinite(view.Min[0], view.Min[1], view.Max[0], view.Max[1]) {
		return // the frame reports an invalid camera
	}
	layer.grids.forEachOverlapping(view, r.drawGrid)
	layer.spriteCells.forEachInRect(r.computeVisibleCells(), r.level.tileMap.renderOrder, r.drawCell)
	layer.objects.forEachOverlapping(view, r.drawObject)
	switch {
	case layer.repeatGrid != nil:
		r.drawRepeatedImage()
	case layer.image != nil:
		r.drawImage()
	}
}

// floorDiv returns floor(length / step). The result is clamped to the span of a map, so that it fits an int.
func floorDiv(length, step float32) int {
	const limit = 2 * validate.MaxCoordinate
	return int(min(max(math.Floor(float64(length)/float64(step)), -limit), limit))
}

// computeVisibleCells returns the columns and rows of the cells whose sprites may overlap the view.
func (r *layerRenderer) computeVisibleCells() image.Rectangle {
	cellSize := toVec(r.level.tileMap.TileSize)
	minOrigin := r.viewBounds.Min.Sub(r.layer.drawOffset).Sub(r.layer.spriteExtent.Max)
	maxOrigin := r.viewBounds.Max.Sub(r.layer.drawOffset).Sub(r.layer.spriteExtent.Min)
	return image.Rect(
		floorDiv(minOrigin[0], cellSize[0]), floorDiv(minOrigin[1], cellSize[1]),
		floorDiv(maxOrigin[0], cellSize[0])+1, floorDiv(maxOrigin[1], cellSize[1])+1)
}

func (r *layerRenderer) drawGrid(grid *engine.TileLayer) {
	grid.Paint = r.layer.Paint
	grid.Nearest = r.isNearest
	grid.Draw(r.frame)
}

func (r *layerRenderer) drawCell(c filledCell) {
	m := r.level.tileMap
	cell := m.decodeCell(c.tileRef)
	box := m.computeCellBox(cell.Tile, m.computeCellOrigin(c.position(), r.layer.drawOffset))
	r.drawTile(box, cell, r.layer.Paint)
}

func (r *layerRenderer) drawObject(o preparedObject) {
	if !o.Visible {
		return
	}
	paint := r.layer.Paint
	paint.Color.A *= o.Opacity
	if o.layout == nil {
		r.drawTile(o.box, o.cell, paint)
		return
	}
	paint.Color = mulColors(paint.Color, o.textStyle.color)
	o.layout.draw(r.frame, paint)
}

func (r *layerRenderer) drawTile(box orientedBox, cell Cell, paint engine.Paint) {
	tile := cell.Tile.selectFrame(r.frame.Time())
	transform := box.fitTile(cell, tile)
	sprite := engine.Sprite{
		Image:    r.level.images[tile.image],
		Region:   tile.region,
		Position: transform.center,
		Origin:   engine.V(0.5, 0.5),
		Angle:    transform.angle,
		Scale:    absComponents(transform.scale),
		FlipX:    transform.scale[0] < 0,
		FlipY:    transform.scale[1] < 0,
		Nearest:  r.isNearest,
		Paint:    paint,
	}
	if r.frame.Layer.SortByY {
		// The sort key is the sprite's Position. Move that to the box's bottom left corner, and compensate with Origin.
		sprite.Position = box.toWorld(engine.V(0, box.size[1]))
		localOffset := rotate(sprite.Position.Sub(transform.center), -transform.angle)
		sprite.Origin = sprite.Origin.Add(divComponents(localOffset, mulComponents(transform.scale, tile.size())))
	}
	sprite.Draw(r.frame)
}

func (r *layerRenderer) drawImage() {
	sprite := r.level.images[r.layer.image].Sprite()
	sprite.Position = r.layer.drawOffset
	sprite.Origin = engine.Vec{}
	sprite.Paint = r.layer.Paint
	sprite.Nearest = r.isNearest
	sprite.Draw(r.frame)
}

// drawRepeatedImage tiles the view with the layer's repeatGrid.
func (r *layerRenderer) drawRepeatedImage() {
	const maxDrawCount = 1 << 12
	layer := r.layer
	imageSize := layer.repeatGrid.CellSize
	gridExtent := mulComponents(toVec(layer.repeatGridSize), imageSize)
	origin := layer.drawOffset
	drawCounts := [2]int{1, 1}
	for axis, repeats := range layer.repeats {
		if !repeats {
			continue
		}
		// Start at the copy that contains the view's first edge. float64 keeps its position exact far from the origin.
		firstCopy := floorDiv(r.viewBounds.Min[axis]-origin[axis], imageSize[axis])
		origin[axis] = float32(float64(origin[axis]) + float64(imageSize[axis])*float64(firstCopy))
		drawCounts[axis] = floorDiv(r.viewBounds.Max[axis]-origin[axis], gridExtent[axis]) + 1
	}
	if drawCount := drawCounts[0] * drawCounts[1]; drawCount > maxDrawCount {
		r.level.engine.Fail(fmt.Errorf(
			"Level.Draw: the repeating image of layer %q needs %d draws, expected at most %d: enlarge it, or zoom in",
			layer.Name, drawCount, maxDrawCount))
		return
	}
	for row := range drawCounts[1] {
		for column := range drawCounts[0] {
			layer.repeatGrid.Position = origin.Add(mulComponents(gridExtent, toVec(image.Pt(column, row))))
			r.drawGrid(layer.repeatGrid)
		}
	}
}
