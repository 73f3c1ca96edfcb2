package beam_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/beam"
	"github.com/brume-engine/brume/engine/solid"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// randomScene is a grid of random glass boxes, lenses and mirrors, with a black hole.
type randomScene struct {
	world  *solid.World
	tracer *beam.Tracer
	solids []*solid.Solid
	laser  beam.Laser // not yet added
}

// newRandomScene builds the scene for seed, rotated by rotation and then translated by translation.
func newRandomScene(seed uint64, rotation float32, translation engine.Vec) randomScene {
	w, tracer := newStandaloneTracer()
	scene := randomScene{world: w, tracer: tracer}
	random := rand.New(rand.NewPCG(seed, 6))
	transform := func(p engine.Vec) engine.Vec { return engine.Rotate(p, rotation).Add(translation) }
	for i := range 24 {
		center := transform(RandomPoint(random, v(float32(i%6*150-375), float32(i/6*150-225)), 10))
		angle := rotation + 6*random.Float32()
		halfSegment := engine.UnitVector(angle).Mul(55)
		shapes := [...]solid.Shape{
			solid.Box{Center: center, Size: v(90, 50), Angle: angle},
			solid.Lens{Center: center, Height: 90, Thickness: 30, Radii: [2]float32{150, -300}, Angle: angle},
			solid.Segment{From: center.Sub(halfSegment), To: center.Add(halfSegment)},
		}
		optics := [...]beam.Optic{beam.Glass(), beam.Glass(), beam.Mirror()}
		scene.solids = append(scene.solids, tracer.SetOptic(w.Add(shapes[i%3]), optics[i%3]))
	}
	gravity := beam.BlackHole(transform(v(150, 0)), 12)
	gravity.Mass = 1
	tracer.AddHole(gravity)
	scene.laser = beam.White(transform(v(0, 0)), rotation+6*random.Float32())
	scene.laser.Range = 900
	return scene
}

// getFirstHits returns up to four hits, since rounding errors grow with each bounce.
func getFirstHits(tracer *beam.Tracer) []beam.Hit {
	hits := tracer.Hits()
	return slices.Clone(hits[:min(len(hits), 4)])
}

func TestPathIsInvariantUnderRigidTransformAndReversal(t *testing.T) {
	const rotation = 2.1
	translation := v(700, -300)
	comparedCount := 0
	for seed := range uint64(100) {
		original := newRandomScene(seed, 0, v(0, 0))
		source := original.tracer.Add(original.laser)
		originalHits := getFirstHits(original.tracer)
		transformed := newRandomScene(seed, rotation, translation)
		transformed.tracer.Add(transformed.laser)
		for i, hit := range getFirstHits(transformed.tracer) {
			expected := engine.Rotate(originalHits[i].Point, rotation).Add(translation)
			AssertNear(t, "distance from the transformed hit", hit.Point.Sub(expected).Len(), 0, 0.1)
			comparedCount++
		}
		if len(originalHits) == 0 || getLastSegment(source).Captured {
			continue
		}

		last := originalHits[len(originalHits)-1]
		source.Position = last.Point.Sub(last.Direction.Mul(0.5))
		source.Direction = float32(math.Atan2(float64(-last.Direction[1]), float64(-last.Direction[0])))
		passesOrigin := func(s beam.Segment) bool { return engine.NearestOnSegment(v(0, 0), s.From, s.To).Len() < 0.25 }
		isOutsideZone := last.Point.Sub(v(150, 0)).Len() > 110
		if isOutsideZone && !slices.ContainsFunc(source.Path(), passesOrigin) {
			t.Errorf("seed %d: got the reversed path %v, expected it to pass the origin", seed, source.Path())
		}
	}
	if comparedCount < 100 {
		t.Errorf("got %d compared hits, expected at least 100", comparedCount)
	}
}

func TestTracerRetracesOnlyAffectedPaths(t *testing.T) {
	const sourceCount, editCount = 50, 72
	scene := newRandomScene(1, 0, v(0, 0))
	tracer := scene.tracer
	random := rand.New(rand.NewPCG(2, 2))
	var sources []*beam.Source
	for range sourceCount {
		scene.laser.Position = RandomPoint(random, v(0, 0), 400)
		scene.laser.Direction = 6 * random.Float32()
		sources = append(sources, tracer.Add(scene.laser))
	}
	initialCount := beam.CountTraces(tracer)
	scene.world.Add(solid.Circle{Center: v(9000, 0), Radius: 5}).MoveTo(v(9000, 50))
	scene.solids[0].MoveTo(scene.solids[0].Position())
	AssertNear(t, "trace count after irrelevant changes", beam.CountTraces(tracer), initialCount, 0)

	for i := range editCount {
		s := scene.solids[i%len(scene.solids)]
		switch i / len(scene.solids) {
		case 0:
			s.MoveTo(RandomPoint(random, s.Position(), 20))
		case 1:
			tracer.SetOptic(s, beam.Splitter())
		default:
			s.Close()
		}
		for _, source := range sources {
			actual := slices.Clone(source.Path())
			reference := tracer.Add(source.Laser)
			if expected := reference.Path(); !slices.Equal(actual, expected) {
				t.Fatalf("after edit %d: got the path %v, expected %v", i, actual, expected)
			}
			reference.Close()
		}
	}
	const referenceCount = editCount * sourceCount
	retraceCount := beam.CountTraces(tracer) - initialCount - referenceCount
	if retraceCount == 0 || retraceCount > referenceCount/2 {
		t.Errorf("got %d retraced paths, expected 1 to %d", retraceCount, referenceCount/2)
	}
}

func TestTracerIgnoresManyChangesBesidePath(t *testing.T) {
	w, tracer := newStandaloneTracer()
	tracer.Add(beam.White(v(0, 0), 0)).Path()
	addOnBothSides := func() {
		for i := range 100 {
			w.Add(solid.Circle{Center: v(float32(10*i), float32(i%2*100-50)), Radius: 2})
		}
	}
	addOnBothSides()
	AssertNear(t, "trace count after changes beside the path", beam.CountTraces(tracer), 1, 0)
	w.Add(solid.Circle{Center: v(50, 0), Radius: 2})
	addOnBothSides()
	AssertNear(t, "trace count after a change on the path", beam.CountTraces(tracer), 2, 0)
}

func TestTracerRejectsInvalidSettingsAndTracesOtherSources(t *testing.T) {
	_, tracer := newStandaloneTracer()
	valid := tracer.Add(newLaserThroughOrigin(0))
	invalid := tracer.Add(newLaserThroughOrigin(math.NaN()))
	tracer.AddHole(beam.Gravity{})
	AssertNear(t, "segment count of the valid source", len(valid.Path()), 1, 0)
	AssertNear(t, "segment count of the invalid source", len(invalid.Path()), 0, 0)
	AssertErrorContains(t, tracer.Err(), "beam.Laser", "Position is NaN")
}

func TestRevealRejectsNilMask(t *testing.T) {
	_, tracer := newStandaloneTracer()
	tracer.Add(newLaserThroughOrigin(0))
	tracer.Reveal(nil, 10)
	AssertErrorContains(t, tracer.Err(), "Tracer.Reveal: mask is nil")
}

// BenchmarkTrace retraces one source through a random scene, in a new direction each time.
func BenchmarkTrace(b *testing.B) {
	scene := newRandomScene(1, 0, v(0, 0))
	source := scene.tracer.Add(scene.laser)
	for i := 0; b.Loop(); i++ {
		source.Direction = float32(i%628) / 100
		source.Path()
	}
}
