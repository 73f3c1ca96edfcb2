package village

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/brume-engine/brume/demo/internal/noise"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/burn"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/engine/water"
)

// The fixed part of the layout, in world units.
var (
	levelBounds = engine.Bounds{Min: engine.V(-15750, -11250), Max: engine.V(15750, 11250)}
	lakeSites   = [...]struct{ x, y, radius float32 }{
		{-900, 560, 640}, {6200, -4300, 2900}, {-8800, -5200, 1900}, {-5200, 6900, 2300}, {11000, 6500, 1500},
	}
	hamletCenters = [...]engine.Vec{
		{0, -40}, {4600, 900}, {-4700, -1500}, {900, -5600}, {1600, 6200},
		{10500, 1500}, {-11000, 1200}, {-4200, -8200}, {6800, 8200}, {12000, -7400},
	}
	// roadLinks holds pairs of indices into hamletCenters.
	roadLinks = [...][2]int{{0, 1}, {0, 2}, {0, 3}, {0, 4}, {1, 5}, {2, 6}, {3, 7}, {4, 8}, {5, 9}}
	// firstHousePositions holds the houses that burn at the start.
	firstHousePositions = [...]engine.Vec{{160, -150}, {360, -60}, {135, 165}}
)

const (
	houseRadius       = 85
	minHouseSpacing   = 205
	minLampSpacing    = 330
	maxSpreadDistance = 340 // between two houses, for fire
)

// level holds the objects on the map.
type level struct {
	houses                              []house
	lakes                               []*water.Lake
	lamps                               []engine.Vec
	roads, trees, treeShadows, treeSnow []engine.Sprite
}

// levelGenerator holds the state that is needed only to generate a level.
type levelGenerator struct {
	*level
	engine   *engine.Engine
	sprites  *sprites
	random   *rand.Rand
	occupied solid.World // the areas where nothing more may be added
}

func generateLevel(e *engine.Engine, s *sprites) *level {
	g := &levelGenerator{level: &level{}, engine: e, sprites: s, random: rand.New(rand.NewPCG(e.Options().Seed, 7))}
	for _, site := range lakeSites {
		g.addLake(engine.V(site.x, site.y), site.radius)
	}
	for _, link := range roadLinks {
		g.addRoad(hamletCenters[link[0]], hamletCenters[link[1]])
	}
	for _, position := range firstHousePositions {
		g.addHouse(position, 0.3)
	}
	for i, center := range hamletCenters {
		g.addHamlet(center, max(1200-500*float32(i), 700))
	}
	// The houses are added to occupied only now, because addHamlet uses it to find the nearest road.
	for _, h := range g.houses {
		g.occupied.Add(solid.Circle{Center: h.position, Radius: houseRadius})
	}
	g.addTrees()
	g.linkNeighbors()
	return g.level
}

// addLake adds an ellipse of about the given radius, distorted by noise.
func (g *levelGenerator) addLake(center engine.Vec, radius float32) {
	const vertexCount = 160
	var shore solid.Polygon
	for i := range vertexCount {
		direction := engine.UnitVector(float32(i) * 2 * math.Pi / vertexCount)
		distortion := 0.45 + 1.1*noise.FBM2D(float64(direction[0])+2, float64(direction[1])+2, len(g.lakes))
		offset := engine.V(1.25*direction[0], 0.85*direction[1]).Mul(radius * float32(distortion))
		shore.Points = append(shore.Points, center.Add(offset))
	}
	g.lakes = append(g.lakes, water.NewLake(g.engine, shore))
	g.occupied.Add(shore)
}

// addRoad adds a winding road as a chain of overlapping sprites.
func (g *levelGenerator) addRoad(from, to engine.Vec) {
	const segmentLength, roadWidth = 150, 44
	axis := to.Sub(from)
	perpendicular := engine.V(-axis[1], axis[0])
	segmentCount := int(axis.Len() / segmentLength)
	bendCount := 2 + g.random.IntN(3)
	start := from
	for i := range segmentCount {
		t := float64(i+1) / float64(segmentCount)
		deviation := float32(0.12 * math.Sin(math.Pi*t) * math.Sin(math.Pi*t*float64(bendCount)))
		end := from.Add(axis.Mul(float32(t))).Add(perpendicular.Mul(deviation))
		segment := end.Sub(start)

		sprite := g.sprites.road
		sprite.Position = start.Add(segment.Mul(0.5))
		sprite.Angle = float32(math.Atan2(float64(segment[1]), float64(segment[0])))
		sprite.Scale[0] = 1.6 * segment.Len() / float32(sprite.Region.Dx())
		sprite.FlipY = g.random.IntN(2) == 0
		g.roads = append(g.roads, sprite)
		size := engine.V(segment.Len(), roadWidth)
		g.occupied.Add(solid.Box{Center: sprite.Position, Size: size, Angle: sprite.Angle})
		start = end
	}
}

// isFree reports whether a circle overlaps no occupied area.
func (g *levelGenerator) isFree(center engine.Vec, radius float32) bool {
	_, isNearEdge := g.occupied.Nearest(center, radius, solid.Everything)
	return !isNearEdge && g.occupied.At(center, solid.Everything) == nil
}

// addHamlet adds houses by rejection sampling, each facing the nearest road or shore, and then lamps beside them.
func (g *levelGenerator) addHamlet(center engine.Vec, radius float32) {
	const maxRoadDistance = 400
	firstHouse := len(g.houses)
	attemptCount := int(radius * radius / 4000)
	for range attemptCount {
		direction := engine.UnitVector(2 * math.Pi * g.random.Float32())
		position := center.Add(direction.Mul(radius * g.random.Float32()))
		isTooClose := func(h house) bool { return h.position.Sub(position).Len() < minHouseSpacing }
		if slices.ContainsFunc(g.houses, isTooClose) {
			continue
		}
		road, ok := g.occupied.Nearest(position, maxRoadDistance, solid.Everything)
		if ok && road.Distance > houseRadius && g.isFree(position, 0) {
			g.addHouse(position, float32(math.Atan2(float64(road.Normal[0]), float64(-road.Normal[1]))))
		}
	}
	for _, h := range g.houses[firstHouse:] {
		position := h.position.Add(engine.Rotate(engine.V(-40, 78), h.roofs[0].Angle))
		isTooClose := func(lamp engine.Vec) bool { return lamp.Sub(position).Len() < minLampSpacing }
		if !slices.ContainsFunc(g.lamps, isTooClose) {
			g.lamps = append(g.lamps, position)
		}
	}
}

func (g *levelGenerator) addHouse(position engine.Vec, angle float32) {
	h := house{position: position, fire: burn.New(g.engine)}
	roof := g.sprites.roofs[g.random.IntN(len(g.sprites.roofs))]
	roof.Position = position
	roof.Angle = angle
	if g.random.IntN(2) == 0 {
		wing := roof
		wing.Position = position.Add(engine.Rotate(engine.V(28, -38), angle))
		wing.Angle = angle + math.Pi/2
		wing.Scale = wing.Scale.Mul(0.68)
		h.roofs = append(h.roofs, wing)
	}
	h.roofs = append(h.roofs, roof)
	g.houses = append(g.houses, h)
	solid.Of(g.engine).Add(solid.Box{Center: position, Size: roofSize.Mul(0.9), Angle: angle}).SetBlocks(solid.Light)
}

// addTrees samples a jittered grid. Trees are dense where a noise is high and near the origin, and sparse elsewhere.
func (g *levelGenerator) addTrees() {
	const spacing = 150
	size := levelBounds.Size()
	for y := float32(spacing); y < size[1]-spacing; y += spacing {
		for x := float32(spacing); x < size[0]-spacing; x += spacing {
			position := levelBounds.Min.Add(engine.V(x, y)).Add(noise.RandomOffset(g.random, engine.V(60, 60)))
			forestDensity := 9 * max(noise.FBM2D(float64(x)/3600, float64(y)/3600, 11)-0.58, 0)
			centralDensity := 0.5 * max(1-float64(position.Len())/2200, 0)
			density := 0.012 + forestDensity + centralDensity
			if g.random.Float64() <= density && g.isFree(position, 35) {
				g.addTree(position, density)
			}
		}
	}
}

// addTree adds a tree whose size increases with density.
func (g *levelGenerator) addTree(position engine.Vec, density float64) {
	tree := g.sprites.trees[g.random.IntN(len(g.sprites.trees))]
	tree.Position = position
	tree.Scale = tree.Scale.Mul(0.7 + 0.5*g.random.Float32() + 0.5*float32(min(density, 1)))
	shadow := alignSprite(g.sprites.treeShadow, &tree, 1.15)
	shadow.Position = position.Add(engine.V(14, 16))
	g.trees = append(g.trees, tree)
	g.treeShadows = append(g.treeShadows, shadow)
	g.treeSnow = append(g.treeSnow, alignSprite(g.sprites.treeSnow, &tree, 1))
}

// linkNeighbors stores pointers into houses, so no house may be added afterward.
func (g *levelGenerator) linkNeighbors() {
	for i := range g.houses {
		h := &g.houses[i]
		for j := range g.houses {
			if other := &g.houses[j]; other != h && h.position.Sub(other.position).Len() < maxSpreadDistance {
				h.neighbors = append(h.neighbors, other)
			}
		}
	}
}
