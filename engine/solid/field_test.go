package solid_test

import (
	"math/rand/v2"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/sparsegrid"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestFieldMatchesSignedDistanceAndUpdatesOnlyOnChange(t *testing.T) {
	const (
		spacing     = 4
		maxDistance = 16 * spacing
		pageSide    = 33 // in samples
	)
	e := NewEngine(t, engine.Options{})
	w := solid.Of(e)
	g := graph.New(e.Device())
	defer g.Close()
	solids := AddRandomSolids(w, rand.New(rand.NewPCG(4, 4)), v(64, 64), 100, 30)
	// This box contains a corner of the page, and three of its edges are out of range.
	w.Add(solid.Box{Center: v(-900, 0), Size: v(1840, 2000)})
	distant := w.Add(solid.Circle{Center: v(900, 900), Radius: 5})
	field := w.NewField(e.Device(), spacing, solid.Light)

	var readback graph.Readback[struct{}]
	updateAndCheck := func(expectsComputePass bool) {
		t.Helper()
		Must(field.EnsurePages(engine.Bounds{Min: v(1, 1), Max: v(127, 127)}))(t)
		_, distances := field.Update(g)
		g.ReadBuffer(&readback, distances.Slice(0, 4*sparsegrid.SamplesPerPage), struct{}{})
		var passes []gpu.PassTime
		RequireNoError(t, e.Device().Wait(Must(g.Submit(&passes))(t)))
		if hasComputePass := len(passes) == 3; hasComputePass != expectsComputePass {
			t.Errorf("got the passes %v, expected a compute pass: %v", passes, expectsComputePass)
		}
		data, _, _ := readback.Next()
		for i, actual := range gpu.Values[float32](data) {
			point := v(float32(i%pageSide), float32(i/pageSide)).Mul(spacing)
			expected := min(getDistance(w.Nearest(point, 100, solid.Light)), maxDistance)
			if w.At(point, solid.Light) != nil {
				expected = -expected
			}
			AssertNear(t, "signed distance", actual, expected, 1e-3)
		}
	}
	updateAndCheck(true)
	updateAndCheck(false)
	distant.MoveTo(v(950, 900))
	updateAndCheck(false)
	solids[2].MoveTo(v(70, 70))
	updateAndCheck(true)
}

func TestFieldUpdateRejectsGraphOfAnotherDevice(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	field := solid.Of(e).NewField(e.Device(), 4, solid.Light)
	g := graph.New(nil)
	defer g.Close()
	field.Update(g)
	_, err := g.FormatPlan()
	AssertErrorContains(t, err, "Field.Update", "another device")
}

func TestFieldRejectsInvalidSpacing(t *testing.T) {
	_, err := new(solid.World).NewField(nil, -1, solid.Light).EnsurePages(engine.Bounds{}.Grown(10))
	AssertErrorContains(t, err, "the spacing of World.NewField is -1")
}
