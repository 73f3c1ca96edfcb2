package enginetest

import (
	"math"
	"math/rand/v2"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/solid"
)

// RandomPoint returns a uniformly distributed point in the square that extends halfExtent from center.
func RandomPoint(random *rand.Rand, center engine.Vec, halfExtent float32) engine.Vec {
	return center.Add(engine.V(2*random.Float32()-1, 2*random.Float32()-1).Mul(halfExtent))
}

// AddRandomSolids adds count solids within halfExtent of center, cycling through the shape types. It moves and
// rotates every third solid.
func AddRandomSolids(
	w *solid.World, random *rand.Rand, center engine.Vec, halfExtent float32, count int,
) (solids []*solid.Solid) {
	for i := range count {
		position := RandomPoint(random, center, halfExtent)
		size := 2 + random.Float32()*halfExtent/5
		s := w.Add(newRandomShape(random, i, position, size))
		if i%3 == 0 {
			s.MoveTo(RandomPoint(random, center, halfExtent))
			s.TurnTo(random.Float32())
		}
		solids = append(solids, s)
	}
	return solids
}

// newRandomShape returns a segment, a circle, a box, a concave polygon or a tile grid, selected by index.
func newRandomShape(random *rand.Rand, index int, position engine.Vec, size float32) solid.Shape {
	switch index % 5 {
	case 0:
		return solid.Segment{From: position, To: RandomPoint(random, position, 2*size)}
	case 1:
		return solid.Circle{Center: position, Radius: size / 2}
	case 2:
		height := 2 + size*random.Float32()
		return solid.Box{Center: position, Size: engine.V(2*size, height), Angle: 6 * random.Float32()}
	case 3:
		var star solid.Polygon
		for vertex := range 8 {
			direction := engine.UnitVector(-float32(vertex) * math.Pi / 4)
			radius := size / float32(1+vertex%2*2)
			star.Points = append(star.Points, position.Add(direction.Mul(radius)))
		}
		return star
	default:
		return solid.Tiles{
			Corner:   position,
			CellSize: engine.V(size, size).Mul(0.5),
			Columns:  3,
			Filled:   []bool{true, true, false, false, true, false, true, false, true},
		}
	}
}

// SampleIfUniform returns sample(p), and whether sample has the same value at 32 points within margin of p. Tests
// use it to skip pixels near an edge when they compare a rendered image with exact geometry.
func SampleIfUniform[T comparable](p engine.Vec, margin float32, sample func(engine.Vec) T) (value T, isUniform bool) {
	value = sample(p)
	for i := range 32 {
		offset := engine.UnitVector(float32(i) * math.Pi / 16).Mul(margin / float32(1+i%2))
		if sample(p.Add(offset)) != value {
			return value, false
		}
	}
	return value, true
}
