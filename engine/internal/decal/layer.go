// Package decal implements package stain, and is the interface through which other effects add decals.
//
// The world and each stained solid have a surface: a sparse texture of square pages, at one texel per world unit. A
// mark queues paint operations on the pages that it overlaps. The pages of all surfaces share one cache in GPU memory,
// which evicts to compressed host memory.
package decal

import (
	"image"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/solidworld"
	"github.com/brume-engine/brume/engine/internal/vec64"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
	"github.com/brume-engine/brume/internal/validate"
)

// MaxSize is the maximum of each component of [Mark.Size], in world units.
const MaxSize = 1024

// Mark has the fields of stain.Mark, which documents them.
type Mark struct {
	Position, Size engine.Vec
	Angle          float32
	Color          engine.Color
	Seed           uint32
}

// Check returns an error that names call and the first invalid field of m.
func (m *Mark) Check(call string) error {
	return validate.Check(call,
		validate.Position("Position", m.Position),
		validate.VecInRange("Size", m.Size, 0, MaxSize),
		validate.InRange("Angle", m.Angle, -engine.MaxCoordinate, engine.MaxCoordinate),
		validate.Color("Color", m.Color),
	)
}

// Layer is the [engine.System] that holds all of an engine's decals.
type Layer struct {
	engine *engine.Engine
	solids *solidworld.World
	cache  pageCache

	worldSurface        *surface
	solidSurfaces       map[*solid.Solid]*surface
	index               surfaceIndex // of solidSurfaces
	lastDrawOrder       int          // of the newest surface
	dirtySurfaces       []*surface   // those whose solid or page set has changed since updateDirtySurfaces
	dirtyTiledSurfaces  []*surface   // the dirtySurfaces whose solids have tiles
	poses               poseHistory
	lastClearFrame      int // delayed marks of this frame and of earlier ones precede the last Clear
	delayedMarkFlushers []func()

	// Scratch space.
	viewSurfaces []*surface
	quads        []shader.StainQuad
	tileRuns     []localBounds
}

// Of returns the decal layer of e.
func Of(e *engine.Engine) *Layer { return e.System(newLayer) }

func newLayer(e *engine.Engine) *Layer {
	l := &Layer{
		engine:        e,
		solids:        solidworld.WorldOf(solid.Of(e)),
		cache:         newPageCache(e),
		worldSurface:  newSurface(nil),
		solidSurfaces: map[*solid.Solid]*surface{},
	}
	l.solids.OnChange(l.handleSolidChange)
	l.solids.OnChange(l.eraseEmptiedTiles)
	return l
}

// Add paints the valid mark m onto owner at its current pose, or onto the world if owner is nil.
func (l *Layer) Add(owner *solid.Solid, m Mark) { l.queueMark(owner, getPose(owner), &m) }

// Clear removes every mark, including the delayed marks that have yet to be added.
func (l *Layer) Clear() {
	l.cache.reset()
	clear(l.solidSurfaces)
	l.worldSurface = newSurface(nil)
	l.index = surfaceIndex{}
	l.dirtySurfaces, l.dirtyTiledSurfaces = nil, nil
	l.lastClearFrame = l.solids.FrameCount()
}

// BeginFrame applies the frame's changes to solids, and frees GPU pages for the marks that the frame may add.
// Eviction needs [engine.Engine.Submit], so it cannot happen in a later phase.
func (l *Layer) BeginFrame(float64) {
	frame := l.solids.FrameCount()
	l.updateDirtySurfaces()
	l.poses.discardOld(frame)
	l.engine.Fail(l.cache.trim(frame - 1))
}

// PostStep paints the queued marks, including those that other systems added in their Step.
func (l *Layer) PostStep(g *graph.Graph, _ float64) { l.cache.declarePaint(g) }

// Close frees the GPU pages.
func (l *Layer) Close() { l.cache.gpuPages.Close() }

// SetMaxResidentPages lowers the capacity of the GPU page cache, so that a test's small scene can exceed it.
func (l *Layer) SetMaxResidentPages(count int) { l.cache.maxResidentPages = count }

// Stats returns the number of surfaces that the last draw examined, and the number of pages in GPU memory.
func (l *Layer) Stats() (examinedSurfaceCount, residentPageCount int) {
	return len(l.viewSurfaces), len(l.cache.gpuPages.Pages())
}

// ensureSurface returns the surface of owner, which it creates if necessary and marks dirty.
func (l *Layer) ensureSurface(owner *solid.Solid) *surface {
	if owner == nil {
		return l.worldSurface
	}
	s := l.solidSurfaces[owner]
	if s == nil {
		s = newSurface(owner)
		l.addSurface(s)
	}
	l.markDirty(s)
	return s
}

// addSurface registers the surface of a solid, above all existing surfaces.
func (l *Layer) addSurface(s *surface) {
	l.lastDrawOrder++
	s.drawOrder = l.lastDrawOrder
	l.solidSurfaces[s.solid] = s
}

// queueMark queues a paint operation on each page of owner that m overlaps. m is in world coordinates, with owner at
// ownerPose.
func (l *Layer) queueMark(owner *solid.Solid, ownerPose pose, m *Mark) {
	s := l.ensureSurface(owner)
	if min(m.Size[0], m.Size[1]) == 0 {
		return
	}
	center := ownerPose.toLocal(vec64.FromVec32(m.Position))
	radius := max(m.Size[0], m.Size[1])/2 + 1
	operation := shader.StainOperation{
		Kind:  shader.StainPaintMark,
		Color: m.Color.Linear(),
		XAxis: engine.UnitVector(m.Angle - ownerPose.angle),
		Radii: m.Size.Mul(0.5),
		Seed:  m.Seed,
	}
	s.maxMarkRadius = max(s.maxMarkRadius, radius)
	area := localBounds{center, center}.expand(float64(radius))
	keys := area.findPageKeys()
	for y := keys.Min.Y; y < keys.Max.Y; y++ {
		for x := keys.Min.X; x < keys.Max.X; x++ {
			p := s.ensurePage(image.Pt(x, y))
			p.maxMarkRadius = max(p.maxMarkRadius, radius)
			operation.Center = center.Sub(getPageCorner(p.key)).ToVec32()
			l.cache.queueOperation(p, operation, area)
		}
	}
}

func (l *Layer) markDirty(s *surface) {
	if s.isDirty {
		return
	}
	s.isDirty = true
	l.dirtySurfaces = append(l.dirtySurfaces, s)
	if _, hasTiles := solidworld.BodyOf(s.solid).CellSize(); hasTiles {
		l.dirtyTiledSurfaces = append(l.dirtyTiledSurfaces, s)
	}
}

func (l *Layer) handleSolidChange(body *solidworld.Body, _ engine.Bounds) {
	changed := body.Owner[*solid.Solid]()
	if len(l.delayedMarkFlushers) > 0 { // only delayed marks need past poses
		previous := body.LastFramePose()
		l.poses.record(l.solids.FrameCount(), changed, pose{previous.Position, previous.Angle})
	}
	if s := l.solidSurfaces[changed]; s != nil {
		l.markDirty(s)
	}
}

// updateDirtySurfaces frees the surfaces of closed solids, and reindexes the other dirty ones at their current poses.
func (l *Layer) updateDirtySurfaces() {
	for _, s := range l.dirtySurfaces {
		s.isDirty = false
		if !s.solid.Closed() {
			l.index.update(s)
			continue
		}
		l.index.remove(s)
		delete(l.solidSurfaces, s.solid)
		for _, p := range s.pages {
			l.cache.release(p)
		}
	}
	clear(l.dirtySurfaces)
	clear(l.dirtyTiledSurfaces)
	l.dirtySurfaces = l.dirtySurfaces[:0]
	l.dirtyTiledSurfaces = l.dirtyTiledSurfaces[:0]
}
