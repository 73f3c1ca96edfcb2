package solid

import (
	"fmt"
	"image"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/solidworld"
	"github.com/brume-engine/brume/internal/validate"
)

const (
	maxTileCount = 1 << 24
	maxTileSize  = 1e6

	maxLensSize   = 1e4
	maxLensRadius = 1e7
)

// Shape is a [Segment], a [Circle], a [Box], a [Polygon], a [Lens], [Tiles] or [SparseTiles].
// Lengths are in world units, and angles are clockwise in radians.
type Shape interface {
	// build validates the shape, and splits it into a geometry around its pivot and a pose.
	build() (solidworld.Geometry, solidworld.Pose, error)
}

func newAngleRule(field string, angle float32) validate.Rule {
	return validate.InRange(field, angle, -engine.MaxCoordinate, engine.MaxCoordinate)
}

// Segment is a two-sided wall with no thickness. Its pivot is its midpoint.
type Segment struct{ From, To engine.Vec }

func (s Segment) build() (solidworld.Geometry, solidworld.Pose, error) {
	err := validate.Check("Segment",
		validate.Position("From", s.From),
		validate.Position("To", s.To),
		validate.InRange("the length", s.To.Sub(s.From).Len(), solidworld.MinSize, 4*engine.MaxCoordinate))
	midpoint := s.From.Add(s.To).Mul(0.5)
	return solidworld.Contour{s.From.Sub(midpoint), s.To.Sub(midpoint)}, solidworld.Pose{Position: midpoint}, err
}

// Circle is a filled circle. Its pivot is Center.
type Circle struct {
	Center engine.Vec
	Radius float32
}

func (c Circle) build() (solidworld.Geometry, solidworld.Pose, error) {
	err := validate.Check("Circle",
		validate.Position("Center", c.Center),
		validate.InRange("Radius", c.Radius, solidworld.MinSize, engine.MaxCoordinate))
	return solidworld.Disc(c.Radius), solidworld.Pose{Position: c.Center}, err
}

// Box is an oriented rectangle. Its pivot is Center.
type Box struct {
	Center, Size engine.Vec
	Angle        float32
}

func (b Box) build() (solidworld.Geometry, solidworld.Pose, error) {
	err := validate.Check("Box",
		validate.Position("Center", b.Center),
		validate.VecInRange("Size", b.Size, solidworld.MinSize, engine.MaxCoordinate),
		newAngleRule("Angle", b.Angle))
	x, y := b.Size[0]/2, b.Size[1]/2
	contour := solidworld.Contour{{-x, -y}, {x, -y}, {x, y}, {-x, y}}
	return contour, solidworld.Pose{Position: b.Center, Angle: b.Angle}, err
}

// Polygon is a simple polygon: it may be concave, but must not intersect itself. It has 3 to 4,096 Points, in either
// winding order. Its pivot is the center of its bounds.
type Polygon struct{ Points []engine.Vec }

func (p Polygon) build() (solidworld.Geometry, solidworld.Pose, error) {
	if err := p.check(); err != nil {
		return nil, solidworld.Pose{}, err
	}
	contour, pivot, err := solidworld.NewPolygon(p.Points)
	return contour, solidworld.Pose{Position: pivot}, err
}

func (p Polygon) check() error {
	countRule := validate.IntInRange("len(Points)", len(p.Points), 3, solidworld.MaxPolygonPoints)
	if err := validate.Check("Polygon", countRule); err != nil {
		return err
	}
	for i, point := range p.Points {
		// The field's name is formatted only for a point that is invalid.
		if validate.Position("", point) != (validate.Rule{}) {
			return validate.Check("Polygon", validate.Position(fmt.Sprintf("Points[%d]", i), point))
		}
	}
	return nil
}

// Lens is an optical lens with two circular faces. Its axis is x before the rotation, and its pivot is Center.
// [World.Cross] intersects the exact arcs. Everything else uses a polygon that is within 0.02 units of them.
type Lens struct {
	Center engine.Vec
	// Height is the size across the axis, and Thickness the size on the axis.
	Height, Thickness float32
	// Radii holds the radius of curvature of the left and the right face: positive if it is convex, negative if it is
	// concave, and zero if it is flat.
	Radii [2]float32
	Angle float32
}

func (l Lens) build() (solidworld.Geometry, solidworld.Pose, error) {
	err := validate.Check("Lens",
		validate.Position("Center", l.Center),
		validate.InRange("Height", l.Height, solidworld.MinSize, maxLensSize),
		validate.InRange("Thickness", l.Thickness, solidworld.MinSize, maxLensSize),
		newAngleRule("Angle", l.Angle),
		l.newRadiusRule(0),
		l.newRadiusRule(1))
	if err != nil {
		return nil, solidworld.Pose{}, err
	}
	geometry, err := solidworld.NewLens(l.Height, l.Thickness, l.Radii)
	return geometry, solidworld.Pose{Position: l.Center, Angle: l.Angle}, err
}

func (l Lens) newRadiusRule(face int) validate.Rule {
	radius := l.Radii[face]
	magnitude := max(radius, -radius)
	if radius == 0 || magnitude >= l.Height/2 && magnitude <= maxLensRadius {
		return validate.Rule{}
	}
	return validate.Violation(fmt.Sprintf("Radii[%d]", face),
		"is %v, expected 0 or a magnitude from %v (Height/2) to %v", radius, l.Height/2, maxLensRadius)
}

// Tiles is a tile map of up to 16,777,216 rectangular cells. The edges of adjacent cells are merged.
// Its pivot is Corner, the top left corner.
type Tiles struct {
	Corner, CellSize engine.Vec
	Columns          int
	// Filled has a value for each cell, in row-major order.
	Filled []bool
}

func (t Tiles) build() (solidworld.Geometry, solidworld.Pose, error) {
	var columnsRule validate.Rule
	if t.Columns <= 0 || len(t.Filled)%t.Columns != 0 {
		columnsRule = validate.Violation("Columns",
			"is %d, expected a positive divisor of len(Filled), which is %d", t.Columns, len(t.Filled))
	}
	err := validate.Check("Tiles",
		validate.Position("Corner", t.Corner),
		validate.VecInRange("CellSize", t.CellSize, solidworld.MinSize, maxTileSize),
		validate.IntInRange("len(Filled)", len(t.Filled), 1, maxTileCount),
		columnsRule)
	if err != nil {
		return nil, solidworld.Pose{}, err
	}
	return solidworld.NewTiles(t.CellSize, t.Columns, t.Filled), solidworld.Pose{Position: t.Corner}, nil
}

// SparseTiles is an unbounded [Tiles]: [Solid.SetTile] accepts any column and row, including negative ones.
// Empty areas take no memory.
type SparseTiles struct {
	// Corner is the top left corner of cell (0, 0), and the pivot.
	Corner, CellSize engine.Vec
	// Filled lists the filled cells as rectangles of columns and rows, which may overlap.
	Filled []image.Rectangle
}

func (t SparseTiles) build() (solidworld.Geometry, solidworld.Pose, error) {
	err := validate.Check("SparseTiles",
		validate.Position("Corner", t.Corner),
		validate.VecInRange("CellSize", t.CellSize, solidworld.MinSize, maxTileSize))
	if err != nil {
		return nil, solidworld.Pose{}, err
	}
	geometry, err := solidworld.NewSparseTiles(t.CellSize, t.Filled)
	return geometry, solidworld.Pose{Position: t.Corner}, err
}
