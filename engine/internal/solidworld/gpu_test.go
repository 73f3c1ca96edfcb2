package solidworld_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/solidworld"
	"github.com/brume-engine/brume/engine/internal/vec64"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	. "github.com/brume-engine/brume/internal/enginetest"
	"github.com/brume-engine/brume/internal/shader"
)

// gpuReader reads a world's buffers back through a graph of its own.
type gpuReader struct {
	t      *testing.T
	engine *engine.Engine
	graph  *graph.Graph
	queue  graph.Readback[struct{}]
}

func newGPUReader(t *testing.T, e *engine.Engine) *gpuReader {
	t.Helper()
	r := &gpuReader{t: t, engine: e, graph: graph.New(e.Device())}
	t.Cleanup(r.graph.Close)
	return r
}

// submit runs the declared passes, and returns their names.
func (r *gpuReader) submit() (passNames []string) {
	var times []gpu.PassTime
	RequireNoError(r.t, r.engine.Device().Wait(Must(r.graph.Submit(&times))(r.t)))
	for _, pass := range times {
		passNames = append(passNames, pass.Name)
	}
	return passNames
}

func (r *gpuReader) readBuffer(buffer graph.Buffer) []byte {
	r.graph.ReadBuffer(&r.queue, buffer, struct{}{})
	r.submit()
	data, _, _ := r.queue.Next()
	return slices.Clone(data)
}

// findSolid takes an ID from a motion texel.
func findSolid(w *solidworld.World, id float32) *solid.Solid {
	return w.FindBody(uint32(id)).Owner[*solid.Solid]()
}

// edgeSnapshot is an edge buffer that has been read back.
type edgeSnapshot struct {
	world         *solidworld.World
	texels        [][4]float32
	grids         shader.EdgeGrids
	texelsPerEdge int
}

func (r *gpuReader) readColliders() edgeSnapshot {
	w := solidworld.WorldOf(solid.Of(r.engine))
	colliders := w.UploadColliders(r.graph)
	return edgeSnapshot{w, gpu.Values[[4]float32](r.readBuffer(colliders.Buffer)), colliders.Grids, 2}
}

func (r *gpuReader) readEdges(blocks solid.Blocks) edgeSnapshot {
	edges := solid.Of(r.engine).Edges(r.graph, blocks)
	return edgeSnapshot{nil, gpu.Values[[4]float32](r.readBuffer(edges.Buffer)), edges.Grids, 1}
}

// decodeBucket returns the edges of a bucket, as shaders/solid/edges.glsl finds them.
func (s edgeSnapshot) decodeBucket(grid shader.EdgeGrid, bucket uint32) (edges []modelEdge) {
	texels := s.texels[grid.FirstTexel:]
	for i := int(texels[bucket][0]); i < int(texels[bucket][1]); i += s.texelsPerEdge {
		e := modelEdge{a: vec64.FromVec32(engine.Vec(texels[i][:2])), b: vec64.FromVec32(engine.Vec(texels[i][2:]))}
		if texels[i][3] == shader.CircleSentinel {
			e.b = e.a
			e.radius = float64(texels[i][2])
		}
		if s.texelsPerEdge == 2 {
			e.solid = findSolid(s.world, texels[i+1][3])
		}
		edges = append(edges, e)
	}
	return edges
}

// decodeGrid returns the edges of all buckets.
func (s edgeSnapshot) decodeGrid(grid shader.EdgeGrid) (edges []modelEdge) {
	for bucket := range grid.BucketMask + 1 {
		edges = append(edges, s.decodeBucket(grid, bucket)...)
	}
	return edges
}

// findEdgesNear returns the edges that a shader tests in the cell of point.
func (s edgeSnapshot) findEdgesNear(grid shader.EdgeGrid, point vec64.Vec) []modelEdge {
	bounds := engine.Bounds{Min: engine.Vec(grid.Bounds[:2]), Max: engine.Vec(grid.Bounds[2:])}
	if !bounds.Overlaps(engine.BoundsOf(point.ToVec32())) {
		return nil
	}
	x, y := int32(math.Floor(point.X/float64(grid.CellSize))), int32(math.Floor(point.Y/float64(grid.CellSize)))
	return s.decodeBucket(grid, (uint32(x)*shader.CellHashX+uint32(y)*shader.CellHashY)>>8&grid.BucketMask)
}

// assertEdges asserts that a random point of each expected edge is found from its cell, and that no other edge is
// stored.
func assertEdges(t *testing.T, random *rand.Rand, actual edgeSnapshot, expected []modelEdge) {
	t.Helper()
	containsMatch := func(edges []modelEdge, e modelEdge, point vec64.Vec) bool {
		return slices.ContainsFunc(edges, func(other modelEdge) bool {
			isSameSolid := actual.texelsPerEdge == 1 || other.solid == e.solid
			return isSameSolid && other.measureDistance(point) < 1e-3 && other.b.Sub(other.a).Dot(e.b.Sub(e.a)) >= 0
		})
	}
	static, moving := actual.grids.StaticGrid, actual.grids.MovingGrid
	for _, e := range expected {
		point := e.interpolate(random.Float64())
		nearby := slices.Concat(actual.findEdgesNear(static, point), actual.findEdgesNear(moving, point))
		if !containsMatch(nearby, e, point) {
			t.Fatalf("at %v: got the edges %v, expected %v among them", point, nearby, e)
		}
	}
	for _, e := range slices.Concat(actual.decodeGrid(static), actual.decodeGrid(moving)) {
		if !containsMatch(expected, e, e.interpolate(random.Float64())) {
			t.Fatalf("got the edge %v, which the model does not have", e)
		}
	}
}

// assertDistanceGrid asserts that the grid is a tight lower bound on the distance to the static colliders.
func (r *gpuReader) assertDistanceGrid(m *model) {
	colliders := r.readColliders()
	staticEdges := colliders.decodeGrid(colliders.grids.StaticGrid)
	buffer, params := solidworld.WorldOf(m.world).UploadDistanceGrid(r.graph)
	cells := r.readBuffer(buffer)
	for range 60 {
		point := m.pickPoint()
		cell := point.Sub(params.Origin).Mul(1 / params.CellSize)
		if min(cell[0], cell[1]) < 0 || cell[0] > params.LastCell[0] || cell[1] > params.LastCell[1] {
			continue
		}
		cellIndex := int(cell[1])*int(params.LastCell[0]+1) + int(cell[0])
		actual := float64((float32(cells[cellIndex]) - 1) * params.CellSize)
		exact := findMinDistance(staticEdges, vec64.FromVec32(point))
		cellSize := float64(params.CellSize)
		minimum := min(exact/math.Sqrt2, 32, 47*cellSize) - 2.1*cellSize
		if actual > exact || actual < minimum {
			r.t.Fatalf("distance at %v: got %v, expected %v to %v", point, actual, minimum, exact)
		}
	}
}

func TestGPUBuffersMatchBruteForceAfterRandomEdits(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 8, Height: 8})
	m := &model{world: solid.Of(e), random: rand.New(rand.NewPCG(3, 1))}
	r := newGPUReader(t, e)
	for round := range 70 {
		for range []int{1, 3, 10, 80}[m.random.IntN(4)] {
			m.applyRandomEdit()
			if m.random.IntN(3) == 0 {
				m.world.At(m.pickPoint(), solid.Light)
			}
		}
		RunFrames(t, e, []int{1, 1, 1, 2, 20}[m.random.IntN(5)], 1.0/60)
		assertEdges(t, m.random, r.readColliders(), m.listEdges(solid.Particles))
		r.assertDistanceGrid(m)
		if round%3 != 0 { // this buffer accumulates the edits of skipped rounds
			assertEdges(t, m.random, r.readEdges(solid.Light), m.listEdges(solid.Light))
		}
	}
}

func TestEditsUploadOnlyChangedBuckets(t *testing.T) {
	const side = 256
	e := NewEngine(t, engine.Options{Width: 8, Height: 8})
	r := newGPUReader(t, e)
	w := solid.Of(e)
	internal := solidworld.WorldOf(w)
	filled := make([]bool, side*side)
	for i := range filled {
		filled[i] = math.Sin(float64(i%side)/7)+math.Sin(float64(i/side)/5) > 0.3
	}
	tiles := w.Add(solid.Tiles{CellSize: v(16, 16), Columns: side, Filled: filled})
	boxes := addBoxGrid(w, 50, func() {})
	var changedAreas []engine.Bounds
	w.OnChange(func(area engine.Bounds) { changedAreas = append(changedAreas, area) })
	upload := func() (passNames string) {
		RunFrames(t, e, 1, 1.0/60)
		internal.UploadColliders(r.graph)
		internal.UploadDistanceGrid(r.graph)
		return strings.Join(r.submit(), " ")
	}
	upload()
	countRebuiltItems := solidworld.NewRebuildCounter(internal)
	countRebuiltItems()
	for _, test := range []struct {
		name         string
		edit         func()
		expectedArea engine.Bounds
	}{
		{
			"SetTile", func() { tiles.SetTile(230, 212, !filled[212*side+230]) },
			engine.BoundsOf(v(3680, 3392), v(3696, 3408)),
		},
		{"Add", func() { w.Add(solid.Circle{Center: v(20, 20), Radius: 2}) }, engine.BoundsOf(v(18, 18), v(22, 22))},
		{"Close", boxes[51].Close, engine.BoundsOf(v(35, 35), v(45, 45))},
	} {
		changedAreas = nil
		test.edit()
		if texelCount := solidworld.CountPendingTexels(internal); texelCount == 0 || texelCount > 300 {
			t.Errorf("%s: got %d pending texels, expected 1 to 300", test.name, texelCount)
		}
		AssertNear(t, test.name+": rebuilt item count", countRebuiltItems(), 0, 0)
		passNames := upload()
		if !strings.HasPrefix(passNames, "upload solid.patch_edges") || strings.Count(passNames, "upload") > 1 {
			t.Errorf("%s: got the passes %q, expected one upload and then solid.patch_edges", test.name, passNames)
		}
		if !slices.Equal(changedAreas, []engine.Bounds{test.expectedArea}) {
			t.Errorf("%s: got the areas %v, expected %v", test.name, changedAreas, test.expectedArea)
		}
	}

	boxes[0].MoveTo(v(3, 0))
	upload()
	upload() // clears the motion
	if passNames := upload(); passNames != "" {
		t.Errorf("with a solid at rest: got the passes %q, expected none", passNames)
	}
	RunFrames(t, e, 30, 1.0/60)
	AssertNear(t, "cell size of the empty moving grid", r.readColliders().grids.MovingGrid.CellSize, 0, 0)
	if !solidworld.BodyOf(boxes[0]).HasMoved() {
		t.Error("HasMoved after coming to rest: got false, expected true")
	}
}

func TestCollidersStoreMotionForOneFrame(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 8, Height: 8})
	r := newGPUReader(t, e)
	boxes := addBoxGrid(solid.Of(e), 6, func() {})
	RunFrames(t, e, 1, 1.0/60)
	for frame := range 4 {
		movedBoxes := boxes[:len(boxes)>>(3*frame)] // all of them, then a few, then none
		for _, s := range movedBoxes {
			s.MoveTo(s.Position().Add(v(3, 0)))
		}
		RunFrames(t, e, 1, 1.0/60)
		colliders := r.readColliders()
		grid := colliders.grids.MovingGrid
		texels := colliders.texels[grid.FirstTexel:]
		for _, bucket := range texels[:grid.BucketMask+1] {
			for i := int(bucket[0]); i < int(bucket[1]); i += 2 {
				motion := texels[i+1]
				var expected float32
				if slices.Contains(movedBoxes, findSolid(colliders.world, motion[3])) {
					expected = 3
				}
				AssertNear(t, "displacement of an edge", motion[0], expected, 0)
			}
		}
	}
}
