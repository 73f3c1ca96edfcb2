package fog

import (
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/sparsegrid"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
	"github.com/brume-engine/brume/internal/validate"
)

// State is the visibility of a point under fog of war.
type State uint8

const (
	// Unseen is the state of an unexplored point, which has never been revealed.
	Unseen State = iota
	// Remembered is the state of an explored point that is not currently visible.
	Remembered
	// InSight is the state of a visible point.
	InSight
)

// minWarSoftness keeps the two edges of the shader's smoothstep apart.
const minWarSoftness = 0.01

// War is the fog of war of one player or team: the visible and the explored regions of the world. It is independent of
// cameras, and persists until it is closed.
type War struct {
	// LineOfSight makes solids that block light occlude the revealed shapes.
	LineOfSight bool
	// Depth is the penetration depth: how far a line of sight enters a solid, in world units. It reveals the face
	// toward the viewer, and never passes through the solid.
	Depth float32
	// Softness, from 0 to 1, widens the edge of the revealed region.
	Softness float32
	// Unseen and Remembered are blended over the unexplored and the explored region. Visible pixels are unchanged.
	Unseen, Remembered engine.Color

	system   *warSystem
	mask     *visibilityMask      // nil once closed
	capsules []sparsegrid.Capsule // revealed in the current frame
}

// NewWar returns a fully unexplored fog of war. spacing is the distance between the samples of its mask, in world
// units: 8 suits a game whose units are pixels. Edges are smooth at any spacing.
func NewWar(e *engine.Engine, spacing float32) *War {
	w := &War{
		Depth:      2 * spacing,
		Softness:   0.3,
		Unseen:     engine.Black,
		Remembered: engine.RGBA(0x000000d0),
		system:     e.System(newWarSystem),
	}
	if err := validate.Check("NewWar", validate.InRange("spacing", spacing, minSpacing, maxSpacing)); err != nil {
		e.Fail(err)
		return w
	}
	w.mask = newVisibilityMask(e, spacing)
	w.system.wars = append(w.system.wars, w)
	return w
}

// Close frees the fog of war. It is idempotent.
func (w *War) Close() {
	if w.mask == nil {
		return
	}
	w.mask.close()
	w.mask = nil
	w.system.wars = slices.DeleteFunc(w.system.wars, func(other *War) bool { return other == w })
}

func (w *War) requireOpen() validate.Rule {
	return validate.Require("the fog of war", w.mask != nil, "is closed")
}

// Reveal makes a disc visible for the current frame. Revealed shapes merge as metaballs.
func (w *War) Reveal(center engine.Vec, radius float32) {
	err := validate.Check("War.Reveal", w.requireOpen(), validate.Position("center", center), requireRadius(radius))
	w.addCapsule(sparsegrid.Capsule{From: center, To: center, Radius: radius}, err)
}

// RevealSegment is [War.Reveal] for a capsule: the points within radius of a segment.
func (w *War) RevealSegment(from, to engine.Vec, radius float32) {
	err := validate.Check("War.RevealSegment",
		w.requireOpen(),
		validate.Position("from", from),
		validate.Position("to", to),
		requireRadius(radius),
	)
	w.addCapsule(sparsegrid.Capsule{From: from, To: to, Radius: radius}, err)
}

func requireRadius(radius float32) validate.Rule {
	return validate.InRange("radius", radius, 0, engine.MaxCoordinate)
}

// addCapsule reveals capsule, or fails the frame if validationErr is not nil.
func (w *War) addCapsule(capsule sparsegrid.Capsule, validationErr error) {
	w.system.engine.Fail(validationErr)
	if validationErr == nil && capsule.Radius > 0 {
		w.capsules = append(w.capsules, capsule)
	}
}

// State returns the state of point as it was rendered [engine.Latency] frames ago, from a readback.
// After [engine.Engine.Wait], it is the state of the last frame.
func (w *War) State(point engine.Vec) State {
	if w.mask == nil || !validate.AllFinite(point[:]...) {
		return Unseen
	}
	w.mask.pollReadback()
	explored, visible := w.mask.sampleCPUCopy(point)
	switch {
	case visible >= maxSampleValue/2:
		return InSight
	case explored >= maxSampleValue/2:
		return Remembered
	}
	return Unseen
}

// Draw draws the fog of war in the frame's current layer. It also selects w as the visibility mask for the view's
// OnlyInSight items. A view can show only one fog of war.
func (w *War) Draw(f *engine.Frame) {
	const call = "War.Draw"
	e := f.Engine()
	err := validate.Check(call,
		w.requireOpen(),
		validate.Color("Unseen", w.Unseen),
		validate.Color("Remembered", w.Remembered),
		validate.Require("the fog of war", e == w.system.engine, "belongs to another engine"),
	)
	if err != nil {
		e.Fail(err)
		return
	}
	viewWar := w.system.viewWars.Get(f)
	if *viewWar == nil {
		*viewWar = w
	}
	e.Fail(validate.Check(call, validate.Require("the view", *viewWar == w, "already shows another fog of war")))
	push := shader.FogWarPush{UnexploredColor: w.Unseen.Linear(), ExploredColor: w.Remembered.Linear()}
	engine.Queue(f, push, engine.MaxCoordinate, drawWar) // the largest y, to be last in a layer with SortByY
}

func drawWar(c *engine.Canvas, push *shader.FogWarPush) {
	size := c.Camera.Viewport.Size()
	push.UvPerPixel = engine.V(1/float32(size.X), 1/float32(size.Y))
	c.Cover("fog.war", c.BindViewTextures(shader.FogWar{Push: *push}.Call(), engine.VisibilityTexture))
}

// step updates the mask from the current frame's capsules. With invalid settings, it reveals nothing.
func (w *War) step(g *graph.Graph) {
	settings := visibilitySettings{
		hasLineOfSight: w.LineOfSight,
		penetration:    w.Depth,
		softness:       max(w.Softness, minWarSoftness),
	}
	err := validate.Check("War",
		validate.InRange("Depth", w.Depth, 0, engine.MaxCoordinate),
		validate.InRange("Softness", w.Softness, 0, 1),
	)
	if err != nil {
		w.system.engine.Fail(err)
		settings = visibilitySettings{softness: 1}
		w.capsules = w.capsules[:0]
	}
	w.mask.update(g, w.capsules, settings)
	w.capsules = w.capsules[:0]
}

// warSystem holds an engine's open fogs of war.
type warSystem struct {
	engine   *engine.Engine
	wars     []*War
	viewWars engine.PerView[*War] // the one that each view shows, or nil
}

func newWarSystem(e *engine.Engine) *warSystem {
	s := &warSystem{engine: e}
	solid.Of(e).OnChange(func(area engine.Bounds) {
		for _, w := range s.wars {
			w.mask.invalidateOcclusion(area)
		}
	})
	return s
}

// Step updates every mask, whether or not a view shows it.
func (s *warSystem) Step(g *graph.Graph, _ float64) {
	for _, w := range s.wars {
		w.step(g)
	}
}

// PrepareView renders the mask of the view's fog of war to its VisibilityMask.
func (s *warSystem) PrepareView(c *engine.Canvas) {
	if w := *s.viewWars.Get(c.Frame()); w != nil && w.mask != nil {
		c.ViewTextures.VisibilityMask = w.mask.pages.Render(c, "fog.visibility_mask")
	}
}

func (s *warSystem) Close() {
	for len(s.wars) > 0 {
		s.wars[0].Close()
	}
}
