package sparsegrid

import (
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

const (
	bufferName   = "sparsegrid.samples"
	bytesPerPage = 4 * SamplesPerPage

	// minReservedPages avoids several reallocations while a new grid gains its first pages.
	minReservedPages = 8

	// minHalfResCellPixels is the smallest cell size, in pixels, at which a grid is rendered at half resolution.
	minHalfResCellPixels = 3
)

// Import returns the buffer that holds the samples of all pages, after growing it to fit any new pages. The old
// samples are copied in g's current stage, so the copy includes the writes of the passes declared so far.
func (s *Grid[State]) Import(g *graph.Graph) graph.Buffer {
	pageCount := max(len(s.pages)+len(s.freePages), minReservedPages)
	if err := s.samples.Grow(g, "sparsegrid.grow", pageCount*bytesPerPage, MaxPages*bytesPerPage); err != nil {
		g.Fail(err)
		return graph.Buffer{}
	}
	return s.samples.Import(g, bufferName)
}

// WriteSamples declares a pass that replaces the page's samples. buffer is the result of [Grid.Import].
func (p *Page[State]) WriteSamples(g *graph.Graph, buffer graph.Buffer, samples *[SamplesPerPage]uint32) {
	g.CopyBuffer("sparsegrid.write", buffer.Slice(p.Index*bytesPerPage, bytesPerPage), g.Upload(samples[:]...))
}

// UploadQuads uploads a quad for each page in c's view, for shaders/sparsegrid/quad.glsl.
func (s *Grid[State]) UploadQuads(c *engine.Canvas) (quads graph.Buffer, quadCount int) {
	s.quads = s.quads[:0]
	s.ForEachIn(c.Camera.Bounds(), func(page *Page[State]) {
		bounds := s.PageBounds(page.Key)
		s.quads = append(s.quads, shader.SparseGridQuad{
			MinCorner: bounds.Min.Sub(c.Camera.Center),
			MaxCorner: bounds.Max.Sub(c.Camera.Center),
			PageIndex: int32(page.Index),
		})
	})
	return c.Graph.Upload(s.quads...), len(s.quads)
}

// Render draws the grid into a transient image that covers c's view, for use in [engine.ViewTextures]. name names the
// pass and the image. Each sample must hold two 16-bit unorm values, which become the red and green channels.
// Pixels outside all pages are zero.
func (s *Grid[State]) Render(c *engine.Canvas, name string) graph.Image {
	quads, quadCount := s.UploadQuads(c)
	size := c.Camera.Viewport.Size()
	if s.spacing >= minHalfResCellPixels*c.UnitsPerPixel() && !c.Frame().Engine().Options().Reference {
		size = c.HalfResSize()
	}
	spec := gpu.ImageSpec{Width: size.X, Height: size.Y, Format: gpu.RGBA8}
	target := graph.Target{Image: c.Graph.TempImage(name, spec), Load: gpu.Clear}
	if quadCount == 0 {
		c.Graph.Render(name, target)
		return target.Image
	}
	arguments := shader.SparsegridView{
		Quads:   quads,
		Samples: s.samples.Import(c.Graph, bufferName),
		Push:    shader.SparseGridViewPush{Lens: c.Lens()},
	}
	c.Graph.Render(name, target, graph.Draw{Call: arguments.Call(), Blend: gpu.Replace, Quads: quadCount})
	return target.Image
}
