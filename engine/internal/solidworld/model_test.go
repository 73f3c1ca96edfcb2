package solidworld_test

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/vec64"
	"github.com/brume-engine/brume/engine/solid"
	. "github.com/brume-engine/brume/internal/enginetest"
)

var v = engine.V

// model is a brute-force oracle for a world. It applies each random edit to both itself and the world.
type model struct {
	world  *solid.World
	random *rand.Rand
	center engine.Vec
	solids []*modelSolid
}

// modelSolid is a circle, a clockwise box outline, or tiles, in the solid's local space.
type modelSolid struct {
	*solid.Solid

	radius  float64
	outline []vec64.Vec
	tiles   map[image.Point]bool
}

// modelEdge is a segment with the solid on its right, or a circle around a.
type modelEdge struct {
	a, b   vec64.Vec
	radius float64
	solid  *solid.Solid
}

const (
	modelHalfExtent = 400
	modelTileSize   = 8
)

func (m *model) pickPoint() engine.Vec { return RandomPoint(m.random, m.center, modelHalfExtent) }

func (m *model) addRandomSolid() {
	position := m.pickPoint()
	size := float32(2 + m.random.IntN(20))
	if m.random.IntN(25) == 0 {
		size *= 30
	}
	s := new(modelSolid)
	cellSize := v(modelTileSize, modelTileSize)
	var shape solid.Shape
	switch m.random.IntN(4) {
	case 0:
		shape = solid.Circle{Center: position, Radius: size}
		s.radius = float64(size)
	case 1:
		shape = solid.Box{Center: position, Size: v(2*size, 6), Angle: m.random.Float32()}
		x := float64(size)
		s.outline = []vec64.Vec{{X: -x, Y: -3}, {X: x, Y: -3}, {X: x, Y: 3}, {X: -x, Y: 3}}
	case 2:
		shape = solid.Tiles{Corner: position, CellSize: cellSize, Columns: 40, Filled: make([]bool, 40*40)}
		s.tiles = map[image.Point]bool{}
	default:
		filled := []image.Rectangle{image.Rect(14, 15, 18, 16)}
		shape = solid.SparseTiles{Corner: position, CellSize: cellSize, Filled: filled}
		s.tiles = map[image.Point]bool{{14, 15}: true, {15, 15}: true, {16, 15}: true, {17, 15}: true}
	}
	s.Solid = m.world.Add(shape)
	m.solids = append(m.solids, s)
}

func (m *model) applyRandomEdit() {
	kind := m.random.IntN(20)
	if kind < 3 && len(m.solids) < 80 || len(m.solids) == 0 {
		m.addRandomSolid()
		return
	}
	index := m.random.IntN(len(m.solids))
	s := m.solids[index]
	switch {
	case kind < 5:
		s.Close()
		m.solids = slices.Delete(m.solids, index, index+1)
	case kind == 5:
		s.MoveTo(RandomPoint(m.random, s.Position(), 30))
	case kind == 6 && index%2 == 0:
		s.TurnTo(m.random.Float32())
	case kind == 6:
		s.Teleport(m.pickPoint())
	case kind == 7:
		s.SetBlocks([]solid.Blocks{solid.Everything, solid.Light, solid.Particles}[m.random.IntN(3)])
	case s.tiles != nil:
		for range 4 {
			cell := image.Pt(12+m.random.IntN(8), 12+m.random.IntN(8))
			isFilled := m.random.IntN(3) > 0
			s.SetTile(cell.X, cell.Y, isFilled)
			s.tiles[cell] = isFilled
		}
	}
}

// listEdges returns the edges of the solids that stop any of blocks. Tile edges are not merged.
func (m *model) listEdges(blocks solid.Blocks) (edges []modelEdge) {
	for _, s := range m.solids {
		if s.Blocks()&blocks == 0 {
			continue
		}
		pivot := vec64.FromVec32(s.Position())
		addEdge := func(a, b vec64.Vec) {
			angle := float64(s.Angle())
			edges = append(edges, modelEdge{a.Rotate(angle).Add(pivot), b.Rotate(angle).Add(pivot), s.radius, s.Solid})
		}
		if s.radius > 0 {
			addEdge(vec64.Vec{}, vec64.Vec{})
		}
		for i, a := range s.outline {
			addEdge(a, s.outline[(i+1)%len(s.outline)])
		}
		corners := [...]image.Point{{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}}
		for cell, isFilled := range s.tiles {
			for i, neighbor := range [...]image.Point{{0, -1}, {1, 0}, {0, 1}, {-1, 0}} {
				if isFilled && !s.tiles[cell.Add(neighbor)] {
					a, b := cell.Add(corners[i]).Mul(modelTileSize), cell.Add(corners[i+1]).Mul(modelTileSize)
					addEdge(vec64.New(float64(a.X), float64(a.Y)), vec64.New(float64(b.X), float64(b.Y)))
				}
			}
		}
	}
	return edges
}

// queryPoint returns the last added solid that contains point and stops any of blocks.
func (m *model) queryPoint(point vec64.Vec, blocks solid.Blocks) (last *solid.Solid) {
	for _, s := range m.solids {
		local := point.Sub(vec64.FromVec32(s.Position())).Rotate(-float64(s.Angle()))
		cell := image.Pt(int(math.Floor(local.X/modelTileSize)), int(math.Floor(local.Y/modelTileSize)))
		isInBox := s.outline != nil && math.Abs(local.X) < s.outline[2].X && math.Abs(local.Y) < s.outline[2].Y
		if s.Blocks()&blocks != 0 && (local.Length() < s.radius || isInBox || s.tiles[cell]) {
			last = s.Solid
		}
	}
	return last
}

func (e modelEdge) measureDistance(point vec64.Vec) float64 {
	if e.radius > 0 {
		return math.Abs(point.Sub(e.a).Length() - e.radius)
	}
	segment := e.b.Sub(e.a)
	return e.interpolate(min(max(point.Sub(e.a).Dot(segment)/segment.Dot(segment), 0), 1)).Sub(point).Length()
}

func (e modelEdge) interpolate(fraction float64) vec64.Vec {
	if e.radius > 0 {
		return e.a.Add(vec64.New(e.radius, 0).Rotate(2 * math.Pi * fraction))
	}
	return e.a.Add(e.b.Sub(e.a).Mul(fraction))
}

// intersectRay returns the distance to the first intersection, or +Inf.
func (e modelEdge) intersectRay(origin, direction vec64.Vec) float64 {
	distance, _ := origin.IntersectCircle(direction, e.a, e.radius)
	if e.radius == 0 {
		segment, offset := e.b.Sub(e.a), e.a.Sub(origin)
		distance = offset.Cross(segment) / direction.Cross(segment)
		if fraction := offset.Cross(direction) / direction.Cross(segment); fraction < 0 || fraction > 1 {
			return math.Inf(1)
		}
	}
	if distance >= 0 {
		return distance
	}
	return math.Inf(1)
}

func findMinDistance(edges []modelEdge, point vec64.Vec) float64 {
	distance := math.Inf(1)
	for _, e := range edges {
		distance = min(distance, e.measureDistance(point))
	}
	return distance
}
