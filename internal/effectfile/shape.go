package effectfile

import (
	"errors"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/solid"
)

// ShapeSettings holds the keys that describe a [solid.Shape]. A struct embeds it to accept them.
type ShapeSettings struct {
	Position engine.Vec
	Angle    float32 `unit:"degrees"`
	// Size makes a box, Radius a circle, and Points a segment or a polygon. A table has exactly one of them.
	Size   engine.Vec `expected:"[width, height]"`
	Radius float32
	Points []engine.Vec `expected:"a list of [x, y]"` // relative to Position and Angle
}

// BuildShape returns the checked shape of table, which has been decoded into s.
func (s *ShapeSettings) BuildShape(table *Table) (solid.Shape, error) {
	var shapes []solid.Shape
	if table.Has("size") {
		shapes = append(shapes, solid.Box{Center: s.Position, Size: s.Size, Angle: s.Angle})
	}
	if table.Has("radius") {
		shapes = append(shapes, solid.Circle{Center: s.Position, Radius: s.Radius})
	}
	if table.Has("points") {
		shapes = append(shapes, s.buildFromPoints())
	}
	if len(shapes) != 1 {
		return nil, table.Errorf("", "a shape needs exactly one of size, radius and points")
	}
	// World.Add validates the shape. Unwrap removes the name of that call from the error.
	if err := new(solid.World).Add(shapes[0]).Err(); err != nil {
		return nil, table.Errorf("", "%w", errors.Unwrap(err))
	}
	return shapes[0], nil
}

func (s *ShapeSettings) buildFromPoints() solid.Shape {
	points := make([]engine.Vec, len(s.Points))
	for i, point := range s.Points {
		points[i] = s.Position.Add(engine.Rotate(point, s.Angle))
	}
	if len(points) == 2 {
		return solid.Segment{From: points[0], To: points[1]}
	}
	return solid.Polygon{Points: points}
}
