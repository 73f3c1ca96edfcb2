package beam_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/beam"
	"github.com/brume-engine/brume/engine/internal/vec64"
	"github.com/brume-engine/brume/engine/solid"
	. "github.com/brume-engine/brume/internal/enginetest"
)

var v = engine.V

func newStandaloneTracer() (*solid.World, *beam.Tracer) {
	w := new(solid.World)
	return w, beam.NewTracer(w)
}

// newLaserThroughOrigin returns a white laser that passes through the origin at angle.
func newLaserThroughOrigin(angle float64) beam.Laser {
	return beam.White(engine.UnitVector(float32(angle)).Mul(-50), float32(angle))
}

func getDirection(s beam.Segment) vec64.Vec {
	return vec64.FromVec32(s.To).Sub(vec64.FromVec32(s.From)).Normalize()
}

func getAngle(s beam.Segment) float64 {
	direction := getDirection(s)
	return math.Atan2(direction.Y, direction.X)
}

func getLastSegment(s *beam.Source) beam.Segment {
	path := s.Path()
	return path[len(path)-1]
}

func assertAngle(t *testing.T, label string, s beam.Segment, expected, tolerance float64) {
	t.Helper()
	AssertNear(t, label+": angle error", math.Remainder(getAngle(s)-expected, 2*math.Pi), 0, tolerance)
}

func TestTraceObeysReflectionSnellsLawAndCriticalAngle(t *testing.T) {
	criticalAngle := math.Asin(1 / 1.5)
	for inward := 0.0; inward < 6.3; inward += 0.37 {
		// One face of the slab runs through the origin, and its interior lies in the direction inward.
		slab := solid.Box{
			Center: engine.UnitVector(float32(inward)).Mul(500),
			Size:   v(1000, 9000),
			Angle:  float32(inward),
		}
		for _, incidence := range []float64{0, 0.3, -0.9, 1.4} {
			w, tracer := newStandaloneTracer()
			s := tracer.SetOptic(w.Add(slab), beam.Mirror())
			source := tracer.Add(newLaserThroughOrigin(inward + incidence))
			assertAngle(t, "reflection", getLastSegment(source), inward+math.Pi-incidence, 1e-5)
			tracer.SetOptic(s, beam.Glass())
			assertAngle(t, "refraction", source.Path()[1], inward+math.Asin(math.Sin(incidence)/1.5), 1e-5)
		}

		w, tracer := newStandaloneTracer()
		tracer.SetOptic(w.Add(slab), beam.Glass())
		outward := inward + math.Pi
		belowCritical := tracer.Add(newLaserThroughOrigin(outward + criticalAngle - 1e-3))
		aboveCritical := tracer.Add(newLaserThroughOrigin(outward + criticalAngle + 1e-3))
		assertAngle(t, "exit", belowCritical.Path()[1], outward+math.Asin(1.5*math.Sin(criticalAngle-1e-3)), 1e-4)
		assertAngle(t, "total internal reflection", aboveCritical.Path()[1], inward-criticalAngle-1e-3, 1e-5)
	}
}

var equilateralTriangle = solid.Polygon{Points: []engine.Vec{{0, -100}, {100, 73.20508}, {-100, 73.20508}}}

func TestPrismMinimumDeviationMatchesClosedForm(t *testing.T) {
	w, tracer := newStandaloneTracer()
	tracer.SetOptic(w.Add(equilateralTriangle), beam.Glass())
	source := tracer.Add(newLaserThroughOrigin(0))
	minDeviation := math.Inf(1)
	for angle := -0.6; angle < -0.1; angle += 0.002 {
		source.Laser = beam.White(v(-55, -5).Sub(engine.UnitVector(float32(angle)).Mul(80)), float32(angle))
		minDeviation = min(minDeviation, getAngle(getLastSegment(source))-angle)
	}
	AssertNear(t, "minimum deviation", minDeviation, 2*math.Asin(1.5*math.Sin(math.Pi/6))-math.Pi/3, 1e-5)
}

func TestPrismDispersesWhiteAndConservesPower(t *testing.T) {
	w, tracer := newStandaloneTracer()
	tracer.SetOptic(w.Add(equilateralTriangle), beam.Prism())
	screen := w.Add(solid.Box{Center: v(600, 0), Size: v(10, 4000)})
	source := tracer.Add(beam.White(v(-150, 30), -0.33))
	hits := slices.DeleteFunc(slices.Clone(tracer.Hits()), func(h beam.Hit) bool { return h.Solid != screen })
	if len(hits) < 10 {
		t.Fatalf("got %d hits on the screen, expected at least 10", len(hits))
	}
	slices.SortFunc(hits, func(a, b beam.Hit) int { return int(a.Point[1] - b.Point[1]) })
	first, last := hits[0].Color(), hits[len(hits)-1].Color()
	if first.R < 0.99 || first.B > 0 || last.B < 0.99 || last.R > 0 {
		t.Errorf("got a spectrum from %v to %v, expected red to blue", first, last)
	}
	color, power := tracer.LightOn(screen)
	AssertNear(t, "total power", power, 1, 1e-5)
	AssertNear(t, "minimum channel of the total", min(color.R, color.G, color.B), 1, 1e-5)
	source.Color = engine.RGB(0x00ff00)
	AssertNear(t, "segment count of a green beam", len(source.Path()), 3, 0)
}

func TestLensFocalLengthMatchesLensmakersEquation(t *testing.T) {
	const angle = 0.7
	for _, radii := range [][2]float32{{300, 300}, {200, 0}, {-400, -250}} {
		w, tracer := newStandaloneTracer()
		tracer.SetOptic(w.Add(solid.Lens{Height: 12, Thickness: 0.5, Radii: radii, Angle: angle}), beam.Glass())
		var curvature float64
		for _, radius := range radii {
			if radius != 0 {
				curvature += 1 / float64(radius)
			}
		}
		for _, height := range []float32{-3, 0.01, 2} {
			exit := getLastSegment(tracer.Add(beam.White(engine.Rotate(v(-50, height), angle), angle)))
			from, direction := vec64.FromVec32(exit.From).Rotate(-angle), getDirection(exit).Rotate(-angle)
			focalLength := from.X - from.Y*direction.X/direction.Y
			AssertNear(t, fmt.Sprint("relative focal length for ", radii), focalLength*0.5*curvature, 1, 0.005)
		}
	}
}

func TestSplitterAndFilterDividePower(t *testing.T) {
	w, tracer := newStandaloneTracer()
	tracer.SetOptic(w.Add(solid.Segment{From: v(-10, -10), To: v(10, 10)}), beam.Splitter())
	filter := tracer.SetOptic(w.Add(solid.Box{Center: v(50, 0), Size: v(8, 20)}), beam.Filter(engine.RGB(0xff0000)))
	behindFilter := w.Add(solid.Circle{Center: v(100, 0), Radius: 5})
	belowSplitter := w.Add(solid.Circle{Center: v(0, 100), Radius: 5})
	tracer.Add(newLaserThroughOrigin(0)).Power = 3
	tracer.Add(beam.White(v(0, 200), -math.Pi/2))

	color, power := tracer.LightOn(behindFilter)
	AssertNear(t, "green behind the filter", color.G, 0, 0)
	AssertNear(t, "power behind the filter", power, 0.5, 0)
	_, power = tracer.LightOn(belowSplitter)
	AssertNear(t, "power from both lasers", power, 2.5, 0)
	hits := tracer.Hits()
	hit := hits[slices.IndexFunc(hits, func(h beam.Hit) bool { return h.Solid == filter })]
	if hit.Point != v(46, 0) || hit.Power != 1.5 || hit.Absorbed != 1 {
		t.Errorf("got %+v, expected Point (46, 0), Power 1.5 and Absorbed 1", hit)
	}
}

func TestGlassSeamDoesNotRefract(t *testing.T) {
	w, tracer := newStandaloneTracer()
	for _, x := range []float32{-100, 100} {
		block := solid.Box{Center: engine.Rotate(v(x, 0), 0.3), Size: v(200, 900), Angle: 0.3}
		tracer.SetOptic(w.Add(block), beam.Glass())
	}
	// With a gap of air at the seam, this would be far above the critical angle.
	for _, s := range tracer.Add(newLaserThroughOrigin(1.3)).Path()[:2] {
		assertAngle(t, "path across the seam", s, 1.3, 1e-5)
	}
}

func TestBlackHoleConservesAngularMomentumAndCapturesByClosedForm(t *testing.T) {
	for _, test := range []struct{ mass, capture, speed float32 }{{20, 10, 1}, {300, 1, 1}, {80, 25, 2}} {
		_, tracer := newStandaloneTracer()
		gravity := beam.Gravity{Capture: test.capture, Zone: 200 * test.capture, Mass: test.mass, Speed: test.speed}
		tracer.AddHole(gravity)
		criticalOffset := test.capture * float32(math.Cbrt(math.Sqrt(3)*float64(test.mass/test.speed/test.speed)))
		source := tracer.Add(newLaserThroughOrigin(0))
		source.Range = 1e4
		for _, fraction := range []float32{0, 0.5, 0.998, 1.002, 1.2, 3} {
			offset := fraction * criticalOffset
			source.Position = v(-201*test.capture, offset)
			last := getLastSegment(source)
			if last.Captured != (fraction < 1) || source.CutShort() {
				t.Errorf("%+v at %v of the critical offset: got Captured %v and CutShort %v, expected %v and false",
					test, fraction, last.Captured, source.CutShort(), fraction < 1)
			} else if fraction > 1 {
				angularMomentum := -vec64.FromVec32(last.From).Cross(getDirection(last))
				AssertNear(t, "relative angular momentum", angularMomentum/float64(offset), 1, 1e-3)
			}
		}
	}
}

func TestBlackHoleZonesAddAndContainSolids(t *testing.T) {
	w, tracer := newStandaloneTracer()
	gravity := beam.BlackHole(v(0, 0), 20)
	hole := tracer.AddHole(gravity)
	source := tracer.Add(beam.White(v(-300, 55), 0))
	exitAngle := getAngle(getLastSegment(source))
	hole.Mass /= 2
	second := tracer.AddHole(hole.Gravity)
	assertAngle(t, "exit from two holes of half the mass", getLastSegment(source), exitAngle, 1e-5)
	second.Close()
	hole.Gravity = gravity

	wall := w.Add(solid.Segment{From: v(0, 25), To: v(0, 200)})
	AssertNear(t, "x at the end of the path", getLastSegment(source).To[0], 0, 1e-4)
	// A mirror in line with the center reflects the rest of the path.
	tracer.SetOptic(wall, beam.Mirror())
	assertAngle(t, "exit after the mirror", getLastSegment(source), math.Pi-exitAngle, 2e-3)
}

// addMirrorEnclosure encloses the square from −100 to 100 with mirrors, and divides it with a segment of optic.
func addMirrorEnclosure(w *solid.World, tracer *beam.Tracer, optic beam.Optic) {
	for _, wall := range []solid.Box{
		{Center: v(-110, 0), Size: v(20, 220)},
		{Center: v(110, 0), Size: v(20, 220)},
		{Center: v(0, -110), Size: v(220, 20)},
		{Center: v(0, 110), Size: v(220, 20)},
	} {
		tracer.SetOptic(w.Add(wall), beam.Mirror())
	}
	tracer.SetOptic(w.Add(solid.Segment{From: v(30, -90), To: v(60, 90)}), optic)
}

func TestTraceTruncatesTrappedRays(t *testing.T) {
	for name, build := range map[string]func(*solid.World, *beam.Tracer){
		"facing mirrors": func(w *solid.World, tracer *beam.Tracer) {
			addMirrorEnclosure(w, tracer, beam.Filter(engine.White))
		},
		"splitter feedback": func(w *solid.World, tracer *beam.Tracer) {
			addMirrorEnclosure(w, tracer, beam.Optic{Reflect: 0.999, Filter: engine.White})
		},
		"source inside glass": func(w *solid.World, tracer *beam.Tracer) {
			glass := beam.Optic{Filter: engine.White, Index: 3, Dispersion: 1}
			tracer.SetOptic(w.Add(solid.Box{Size: v(200, 200)}), glass)
		},
	} {
		for _, direction := range []float32{math.Pi / 4, 0.6, 5 * math.Pi / 4} { // two of them point into corners
			w, tracer := newStandaloneTracer()
			build(w, tracer)
			source := tracer.Add(beam.White(v(0, 0), direction))
			if !source.CutShort() || len(source.Path()) > 2*beam.MaxBounceCount {
				t.Errorf("%s: got CutShort %v and %d segments, expected true and at most %d",
					name, source.CutShort(), len(source.Path()), 2*beam.MaxBounceCount)
			}
			for _, s := range source.Path() {
				if !(max(s.To[0], -s.To[0], s.To[1], -s.To[1]) <= 100.001 && s.Power() > 0) {
					t.Fatalf("%s at %v: got %+v, expected a positive power inside the square", name, direction, s)
				}
			}
		}
	}
}
