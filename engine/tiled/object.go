package tiled

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/internal/files"
)

// Shape is the type of an object's geometry.
type Shape uint8

// The shapes. Tile objects and text objects are a Rectangle.
const (
	Rectangle Shape = iota
	Ellipse
	Capsule
	Point
	Polygon
	Polyline
)

// Object is a member of an object layer, or a collision shape of a tile. Only tile objects and text objects are
// drawn. The others are data for the game.
type Object struct {
	ID   int
	Name string
	// Class and Properties include those inherited from the object's template and tile.
	Class      string
	Properties Properties
	Shape      Shape
	// Position is in the world, including the layer's offset, and is the center of rotation. It is the object's top
	// left corner. For a tile object it is the bottom left corner, unless the tileset has another object alignment.
	Position engine.Vec
	Size     engine.Vec
	// Angle is in radians, clockwise.
	Angle float32
	// Points are the vertices of a Polygon or a Polyline, in the world.
	Points []engine.Vec
	// Visible and Opacity may be changed at any time, for example to hide a coin that was collected.
	Visible bool
	Opacity float32
	// Cell is the tile of a tile object. Its Tile is nil for other objects.
	Cell
	// Text is the text of a text object. It is empty for other objects.
	Text string

	textStyle *textStyle // nil except in a text object
	solidity  solidity
}

// Bounds returns the object's axis-aligned bounding box.
func (o *Object) Bounds() engine.Bounds { return computeBounds(o.computeOutline()) }

// Center returns the center of [Object.Bounds].
func (o *Object) Center() engine.Vec {
	bounds := o.Bounds()
	return bounds.Min.Add(bounds.Max).Mul(0.5)
}

func (o *Object) box() orientedBox {
	box := orientedBox{pivot: o.Position, size: o.Size, angle: o.Angle}
	if o.Tile != nil {
		box.topLeft = mulComponents(o.Tile.tileset.objectOrigin, o.Size).Mul(-1)
	}
	return box
}

// computeOutline returns a new slice with the object's vertices in the world. There is at least one.
func (o *Object) computeOutline() (points []engine.Vec) {
	switch {
	case len(o.Points) > 0:
		return slices.Clone(o.Points)
	case o.Shape == Ellipse:
		points = tessellateEllipse(o.Size.Mul(0.5))
	case o.Shape == Capsule:
		points = tessellateCapsule(o.Size.Mul(0.5))
	default:
		points = listCorners(o.Size)
	}
	box := o.box()
	for i, point := range points {
		points[i] = box.toWorld(point)
	}
	return points
}

// segmentsPerQuadrant is the number of line segments that approximate 90 degrees of a curve.
const segmentsPerQuadrant = 6

// computeCircleVertex returns a vertex of the tessellated unit circle. Vertex 0 is on the positive x axis.
func computeCircleVertex(index int) engine.Vec {
	return engine.UnitVector(float32(index) * math.Pi / 2 / segmentsPerQuadrant)
}

// tessellateEllipse returns vertices that are relative to the top left corner of the ellipse's box.
func tessellateEllipse(halfSize engine.Vec) (points []engine.Vec) {
	for i := range 4 * segmentsPerQuadrant {
		points = append(points, halfSize.Add(mulComponents(computeCircleVertex(i), halfSize)))
	}
	return points
}

// tessellateCapsule returns vertices that are relative to the top left corner of the capsule's box.
func tessellateCapsule(halfSize engine.Vec) (points []engine.Vec) {
	const segmentsPerCap = 2 * segmentsPerQuadrant
	radius := min(halfSize[0], halfSize[1])
	halfAxis := halfSize.Sub(engine.V(radius, radius))
	firstVertex := 0
	if isHorizontal := halfAxis[0] > 0; isHorizontal {
		firstVertex = -segmentsPerQuadrant
	}
	for _, capCenter := range []engine.Vec{halfSize.Add(halfAxis), halfSize.Sub(halfAxis)} {
		for i := range segmentsPerCap + 1 {
			points = append(points, capCenter.Add(computeCircleVertex(firstVertex+i).Mul(radius)))
		}
		firstVertex += segmentsPerCap
	}
	return points
}

func (l *loader) readObjectLayer(raw *rawLayer, layer *Layer) error {
	sortsByY, err := parseEnum("draworder", raw.DrawOrder, map[string]bool{"": true, "topdown": true, "index": false})
	if err != nil {
		return err
	}
	for i := range raw.Objects {
		object, err := l.readObject(l.tileMap.path, &raw.Objects[i], l.tilesets, layer.Offset)
		if err != nil {
			return err
		}
		layer.Objects = append(layer.Objects, object)
	}
	if sortsByY {
		compareY := func(a, b *Object) int { return cmp.Compare(a.Position[1], b.Position[1]) }
		slices.SortStableFunc(layer.Objects, compareY)
	}
	l.tileMap.objectCount += len(layer.Objects)
	return nil
}

// readObject converts raw. tilesets resolves its GID, and offset is that of its layer.
func (l *loader) readObject(
	referrerPath string, raw *rawObject, tilesets gidTable, offset engine.Vec,
) (o *Object, err error) {
	defer func() { err = files.WrapError(err, "object %d", raw.ID) }()
	if raw.Template != "" {
		tilesets, err = l.applyTemplate(referrerPath, raw, tilesets)
		if err != nil {
			return nil, files.WrapError(err, "template %.200q", raw.Template)
		}
	}
	if len(raw.Polygon)+len(raw.Polyline) > maxObjectPointCount {
		return nil, errTooManyPoints
	}
	o = &Object{
		ID:         int(raw.ID),
		Name:       valueOr(raw.Name, ""),
		Class:      cmp.Or(raw.Class, raw.Type),
		Properties: Properties(raw.Properties),
		Shape:      raw.shape(),
		Position:   raw.toVec().Add(offset),
		Size:       numbersToVec(valueOr(raw.Width, 0), valueOr(raw.Height, 0)),
		Angle:      float32(float64(valueOr(raw.Rotation, 0)) * math.Pi / 180),
		Visible:    valueOr(raw.Visible, true),
		Opacity:    readOpacity(raw.Opacity),
	}
	o.solidity = readSolidity(o.Properties, o.Name, o.Class) // before they inherit from a tile
	for _, point := range slices.Concat(raw.Polygon, raw.Polyline) {
		o.Points = append(o.Points, o.Position.Add(rotate(point.toVec(), o.Angle)))
	}
	switch {
	case !raw.GID.isEmpty():
		err = l.assignTile(o, tilesets, raw.GID)
	case raw.Text != nil:
		o.Text = raw.Text.Text
		o.textStyle, err = readTextStyle(raw.Text)
	}
	if err != nil {
		return nil, err
	}
	return o, checkWorldBounds(o.Bounds())
}

func (raw *rawObject) shape() Shape {
	switch {
	case bool(raw.Ellipse):
		return Ellipse
	case bool(raw.Capsule):
		return Capsule
	case bool(raw.Point):
		return Point
	case raw.Polygon != nil:
		return Polygon
	case raw.Polyline != nil:
		return Polyline
	}
	return Rectangle
}

// assignTile makes o a tile object. The tile supplies the defaults of its class, size and properties.
func (l *loader) assignTile(o *Object, tilesets gidTable, gid globalID) error {
	const minSide = 0.001
	tile, err := l.resolveGID(tilesets, gid)
	if err != nil {
		return err
	}
	o.Cell = Cell{Tile: tile, Flips: gid.flips()}
	o.Class = cmp.Or(o.Class, tile.Class)
	o.Size = engine.V(cmp.Or(o.Size[0], tile.size()[0]), cmp.Or(o.Size[1], tile.size()[1]))
	if min(o.Size[0], o.Size[1]) < minSide {
		return fmt.Errorf("its size is %v, expected at least %v on each side for a tile object", o.Size, minSide)
	}
	o.Properties, err = l.inheritProperties(tile.Properties, o.Properties)
	if err != nil {
		return err
	}
	return checkWorldBounds(o.box().computeDrawBounds(o.Cell))
}
