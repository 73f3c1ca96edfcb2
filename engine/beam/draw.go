package beam

import (
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/vec64"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
	"github.com/brume-engine/brume/internal/validate"
)

// Look is the rendering style of beams and black holes. Zero fields have no defaults: start from [Neon].
type Look struct {
	// Core is the width of a beam's bright center, and Glow is the radius of its halo, in world units.
	Core, Glow float32
	// Brightness scales the color of the core and the halo.
	Brightness float32
	// Light is the intensity with which a beam of power 1 illuminates the scene, out to LightRadius. It applies only
	// in a view that has other lights.
	Light, LightRadius float32
	// Ring is the color of a black hole's accretion ring.
	Ring engine.Color
}

// Neon returns the style of a thin, bright beam with a soft halo.
func Neon() Look {
	return Look{
		Core:        2.5,
		Glow:        18,
		Brightness:  1,
		Light:       0.8,
		LightRadius: 100,
		Ring:        engine.Color{R: 1.3, G: 0.75, B: 0.4, A: 1},
	}
}

func (l *Look) check() error {
	return validate.Check("beam.Look",
		validate.InRange("Core", l.Core, 0, 1e4),
		validate.InRange("Glow", l.Glow, 0, 1e4),
		validate.InRange("Brightness", l.Brightness, 0, 100),
		validate.InRange("Light", l.Light, 0, 100),
		validate.InRange("LightRadius", l.LightRadius, 1, 1e6),
		validate.Color("Ring", l.Ring))
}

// renderer holds a tracer's drawing state.
type renderer struct {
	segments engine.DrawQueue[shader.BeamSegment] // copied at each Tracer.Draw of the frame
	lights   lightGrid
}

// queuedBeams is a range of renderer.segments.
type queuedBeams struct {
	renderer     *renderer
	look         Look
	first, count int
}

type queuedHole struct {
	gravity   Gravity
	ringColor engine.Color
	time      float64
}

// Draw draws the black holes and the current paths, in the frame's current layer.
func (t *Tracer) Draw(f *engine.Frame) {
	engineRule := validate.Require("the tracer", t.engine == f.Engine(), "does not belong to the frame's engine")
	if err := validate.Check("Tracer.Draw", engineRule); err != nil {
		f.Engine().Fail(err)
		return
	}
	t.update()
	if err := t.Look.check(); err != nil {
		t.fail(err)
		return
	}
	for _, h := range t.holes {
		if h.tracedGravity.Zone > 0 {
			engine.QueueAt(f, queuedHole{h.tracedGravity, t.Look.Ring, f.Time()}, h.Center, drawHole)
		}
	}
	r := &t.renderer
	first := len(r.segments.Values())
	for _, s := range t.sources {
		r.queuePath(f, s.segments)
	}
	if segments := r.segments.Values()[first:]; len(segments) > 0 {
		engine.Queue(f, queuedBeams{r, t.Look, first, len(segments)}, engine.MaxCoordinate, drawBeams)
		r.lights.drawLights(f, &t.Look, segments)
	}
}

// queuePath appends the segments of path to r.segments, with a miter join between each and its parent.
func (r *renderer) queuePath(f *engine.Frame, path []Segment) {
	first := len(r.segments.Values())
	for i := range path {
		s := &path[i]
		queued := shader.BeamSegment{
			Power: [4]float32{float32(s.rgb.r), float32(s.rgb.g), float32(s.rgb.b)},
			From:  s.From,
			To:    s.To,
		}
		if s.Parent >= 0 {
			joinSegments(&r.segments.Values()[first+s.Parent], &queued)
		}
		r.segments.Append(f, queued)
	}
}

// joinSegments clips child at the line that bisects its corner with parent. The first joined child clips parent too.
func joinSegments(parent, child *shader.BeamSegment) {
	const minCosine = -0.8 // at a sharper turn the segments overlap, and their light adds up
	parentDirection := vec64.FromVec32(parent.To).Sub(vec64.FromVec32(parent.From)).Normalize()
	childDirection := vec64.FromVec32(child.To).Sub(vec64.FromVec32(child.From)).Normalize()
	if parentDirection.Dot(childDirection) > minCosine && child.From != child.To && parent.From != parent.To {
		child.StartMiter = parentDirection.Add(childDirection).Normalize().ToVec32()
		if parent.EndMiter == [2]float32{} {
			parent.EndMiter = child.StartMiter
		}
	}
}

func drawBeams(c *engine.Canvas, q *queuedBeams) {
	// A core thinner than this would alias, so it is drawn wider and fainter.
	coreWidth := max(q.look.Core, 1.2*c.UnitsPerPixel())
	args := shader.BeamRay{
		Segments: c.Graph.Upload(q.renderer.segments.Values()[q.first:][:q.count]...),
		Push: shader.BeamPush{
			Lens:          c.Lens(),
			UnitsPerPixel: c.UnitsPerPixel(),
			CoreRadius:    coreWidth / 2,
			GlowRadius:    max(q.look.Glow, coreWidth),
			CoreOpacity:   q.look.Core / coreWidth,
			Brightness:    q.look.Brightness,
		},
	}
	c.Draw(graph.Draw{Call: args.Call(), Quads: q.count})
}

// ringPeriodSeconds is the period of the animation of a black hole's ring.
const ringPeriodSeconds = 12

func drawHole(c *engine.Canvas, q *queuedHole) {
	area := engine.BoundsOf(q.gravity.Center).Grown(q.gravity.Zone)
	if !area.Overlaps(c.Camera.Bounds()) {
		return
	}
	args := shader.BeamHole{
		SceneColor: c.CopySceneColor(area),
		Push: shader.HolePush{
			RingColor:     q.ringColor.Linear(),
			Lens:          c.Lens(),
			Center:        q.gravity.Center.Sub(c.Camera.Center),
			CaptureRadius: q.gravity.Capture,
			ZoneRadius:    q.gravity.Zone,
			Phase:         float32(math.Mod(q.time/ringPeriodSeconds, 1)),
		},
	}
	c.Draw(graph.Draw{Call: args.Call(), Quads: 1})
}
