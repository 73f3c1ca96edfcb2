package decal

import (
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/vec64"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// Draw queues the decals in the current layer of f.
func (l *Layer) Draw(f *engine.Frame) { engine.Queue(f, l, 0, drawLayer) }

func drawLayer(c *engine.Canvas, queued **Layer) {
	l := *queued
	// Other systems may have added marks since BeginFrame and PostStep.
	l.updateDirtySurfaces()
	l.cache.declarePaint(c.Graph)

	l.viewSurfaces = append(l.viewSurfaces[:0], l.worldSurface)
	l.viewSurfaces = l.index.appendCandidates(l.viewSurfaces, c.Camera.Bounds())
	slices.SortFunc(l.viewSurfaces, compareDrawOrder)
	l.quads = l.quads[:0]
	overflowCount := 0
	for _, s := range l.viewSurfaces {
		overflowCount += l.addQuads(c, s)
	}
	clear(l.viewSurfaces)
	if overflowCount > 0 {
		l.engine.Fail(fmt.Errorf("Stains.Draw: the views exceed the limit of %d pages of %d×%[2]d units by %d",
			l.cache.maxResidentPages, pageSide, overflowCount))
	}
	if len(l.quads) > 0 {
		view := shader.StainView{
			Quads:   c.Graph.Upload(l.quads...),
			Samples: l.cache.gpuPages.Import(c.Graph),
			Push:    shader.StainViewPush{Lens: c.Lens()},
		}
		c.Draw(graph.Draw{Call: c.BindViewTextures(view.Call(), engine.LightTexture), Quads: len(l.quads)})
	}
}

// addQuads adds a quad for each page of s in the view, and returns the number of pages that did not fit in the cache.
func (l *Layer) addQuads(c *engine.Canvas, s *surface) (overflowCount int) {
	surfacePose := getPose(s.solid)
	viewCenter := surfacePose.toLocal(vec64.FromVec32(c.Camera.Center))
	viewExtent := computeViewExtent(&c.Camera, surfacePose.angle)

	// Adjacent pages compute their shared corners identically, so there is no seam between them.
	sin, cos := math.Sincos(float64(surfacePose.angle))
	projectCorner := func(key image.Point) engine.Vec {
		offset := getPageCorner(key).Sub(viewCenter)
		return vec64.Vec{X: offset.X*cos - offset.Y*sin, Y: offset.X*sin + offset.Y*cos}.ToVec32()
	}
	s.forEachPageIn(localBounds{viewCenter.Sub(viewExtent), viewCenter.Add(viewExtent)}, func(p *page) {
		p.lastDrawnFrame = l.solids.FrameCount()
		isUnpainted := len(p.operations) > 0 && p.gpuPage == nil
		if isUnpainted || !l.cache.makeResident(c.Graph, p) {
			overflowCount++
			return
		}
		l.quads = append(l.quads, shader.StainQuad{
			TopLeft:     projectCorner(p.key),
			TopRight:    projectCorner(p.key.Add(image.Pt(1, 0))),
			BottomLeft:  projectCorner(p.key.Add(image.Pt(0, 1))),
			BottomRight: projectCorner(p.key.Add(image.Pt(1, 1))),
			Page:        int32(p.gpuPage.Index),
		})
	})
	return overflowCount
}

// computeViewExtent returns the half size of the view's bounding box, in the coordinates of a surface at surfaceAngle.
func computeViewExtent(camera *engine.Camera, surfaceAngle float32) vec64.Vec {
	sin, cos := math.Sincos(float64(surfaceAngle) - float64(camera.Angle))
	halfSize := vec64.FromVec32(camera.Size()).Mul(0.5)
	return vec64.Vec{
		X: math.Abs(cos)*halfSize.X + math.Abs(sin)*halfSize.Y,
		Y: math.Abs(sin)*halfSize.X + math.Abs(cos)*halfSize.Y,
	}
}
