package solid_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/solidworld"
	"github.com/brume-engine/brume/engine/internal/vec64"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/gpu/graph"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func BenchmarkAddPolygon(b *testing.B) {
	for _, innerRadius := range []float32{1000, 500} { // a circle, and a star with long sides
		for _, pointCount := range []int{400, 4000} {
			points := make([]engine.Vec, pointCount)
			for i := range points {
				radius := []float32{1000, innerRadius}[i%2]
				points[i] = engine.UnitVector(2 * math.Pi * float32(i) / float32(pointCount)).Mul(radius)
			}
			b.Run(fmt.Sprint("inner=", innerRadius, "/points=", pointCount), func(b *testing.B) {
				for b.Loop() {
					var w solid.World
					RequireNoError(b, w.Add(solid.Polygon{Points: points}).Err())
					w.At(engine.Vec{}, solid.Light)
				}
			})
		}
	}
}

func toPoint(p engine.Vec) solid.Point { return solid.Point(vec64.FromVec32(p)) }

func BenchmarkQueries(b *testing.B) {
	var w solid.World
	random := rand.New(rand.NewPCG(1, 1))
	var boxes []*solid.Solid
	for range 2000 {
		boxes = append(boxes, w.Add(solid.Box{Center: RandomPoint(random, engine.Vec{}, 2000), Size: engine.V(14, 20)}))
	}
	w.Add(solid.Box{Center: engine.V(0, 2100), Size: engine.V(8000, 100)})
	for name, query := range map[string]func(p engine.Vec){
		"At":      func(p engine.Vec) { w.At(p, solid.Light) },
		"Cast":    func(p engine.Vec) { w.Cast(p, p.Add(engine.V(200, 130)), solid.Light) },
		"Cross":   func(p engine.Vec) { w.Cross(toPoint(p), solid.Point{X: 0.6, Y: 0.8}, 1000, solid.Light) },
		"Nearest": func(p engine.Vec) { w.Nearest(p, 30, solid.Light) },
		"Slide":   func(p engine.Vec) { w.Slide(p, engine.V(3, 2), 8, solid.Light) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				query(RandomPoint(random, engine.Vec{}, 2000))
			}
		})
	}
	b.Run("MoveAll", func(b *testing.B) {
		for b.Loop() {
			for _, s := range boxes {
				s.MoveTo(RandomPoint(random, s.Position(), 1))
			}
			w.At(engine.Vec{}, solid.Light)
		}
	})
}

// BenchmarkSetTile measures 100 scattered edits of a large cave map, up to the submission of their uploads.
func BenchmarkSetTile(b *testing.B) {
	const side = 2048
	e := NewEngine(b, engine.Options{Width: 8, Height: 8})
	w := solid.Of(e)
	g := graph.New(e.Device())
	defer g.Close()
	filled := make([]bool, side*side)
	for i := range filled {
		x, y := float64(i%side), float64(i/side)
		filled[i] = math.Sin(x/7)+math.Sin(y/5+2*math.Sin(x/13)) > 0.3
	}
	tiles := w.Add(solid.Tiles{CellSize: engine.V(16, 16), Columns: side, Filled: filled})
	upload := func() {
		w.Edges(g, solid.Light)
		solidworld.WorldOf(w).UploadColliders(g)
		solidworld.WorldOf(w).UploadDistanceGrid(g)
		RequireNoError(b, e.Device().Wait(Must(g.Submit(nil))(b)))
	}
	upload()
	source := rand.NewPCG(0, 0)
	random := rand.New(source)
	for frame := uint64(0); b.Loop(); frame++ {
		source.Seed(frame/128, frame%64) // so that each edit is undone 64 frames later
		for range 100 {
			i := random.IntN(len(filled))
			filled[i] = !filled[i]
			tiles.SetTile(i%side, i/side, filled[i])
		}
		upload()
	}
}
