package robustness

import (
	"errors"
	"image"
	"math"

	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// passFixture holds the resources that invalid passes use.
type passFixture struct {
	buffer, closedBuffer, hostBuffer *gpu.Buffer
	image, closedImage, mipmapped    *gpu.Image
	expiredHandle                    graph.Buffer // from an earlier submission
}

var fixtureSpec = gpu.ImageSpec{Width: 8, Height: 8, Format: gpu.RGBA8}

func (x *passFixture) importBuffer(g *graph.Graph) graph.Buffer {
	return g.ImportBuffer("custom", x.buffer)
}

func (x *passFixture) importImage(g *graph.Graph) graph.Image {
	return g.ImportImage("custom", x.image)
}

func createScan(values, totals graph.Buffer) graph.Call {
	return shader.ScanScan{Values: values, Totals: totals}.Call()
}

// createPanel returns a draw of the debug panel shader, which samples source. It is valid if source is.
func createPanel(source graph.Image) graph.Draw {
	return graph.Draw{Call: shader.DebugPanel{Source: source}.Call(), Quads: 1}
}

// addRenderPass adds a render pass that is valid until modify changes it.
func (x *passFixture) addRenderPass(g *graph.Graph, modify func(*graph.Target, *graph.Draw)) {
	source := g.TempImage("source", fixtureSpec)
	g.Render("source", graph.Target{Image: source, Load: gpu.Clear})
	target := graph.Target{Image: x.importImage(g), Load: gpu.DontCare}
	draw := createPanel(source)
	modify(&target, &draw)
	g.Render("custom", target, draw)
}

// listInvalidPasses returns ways to misuse a graph, keyed by a substring of the expected error.
func (x *passFixture) listInvalidPasses() map[string]func(*graph.Graph) {
	renderWith := func(modify func(*graph.Target, *graph.Draw)) func(*graph.Graph) {
		return func(g *graph.Graph) { x.addRenderPass(g, modify) }
	}
	scanWith := func(values func(*graph.Graph) graph.Buffer, invocationCount int) func(*graph.Graph) {
		return func(g *graph.Graph) { g.Dispatch("custom", createScan(values(g), x.importBuffer(g)), invocationCount) }
	}
	allocateTransient := func(size int) func(*graph.Graph) graph.Buffer {
		return func(g *graph.Graph) graph.Buffer { return g.TempBuffer("values", size) }
	}
	return map[string]func(*graph.Graph){
		"an application error": func(g *graph.Graph) { g.Fail(errors.New("an application error")) },

		"Graph.Dispatch: pass custom: the call's Program is nil": func(g *graph.Graph) {
			g.Dispatch("custom", graph.Call{}, 1)
		},
		"is not a compute program": func(g *graph.Graph) {
			g.Dispatch("custom", createPanel(x.importImage(g)).Call, 1)
		},
		"binding values of scan/scan: a resource is from an earlier submission": func(g *graph.Graph) {
			g.Dispatch("custom", createScan(x.expiredHandle, x.importBuffer(g)), 1)
		},
		"Graph.Dispatch: pass custom: a dispatch has":   scanWith(allocateTransient(4096), math.MaxInt),
		"Graph.TempBuffer: the size of values is -1":    scanWith(allocateTransient(-1), 1),
		"Graph.TempBuffer: the size of values is 92233": scanWith(allocateTransient(math.MaxInt), 1),
		"the offset is 1, expected a multiple": scanWith(func(g *graph.Graph) graph.Buffer {
			return g.TempBuffer("values", 64).Slice(1, 32)
		}, 1),
		"not in device-local memory": scanWith(func(g *graph.Graph) graph.Buffer {
			return g.ImportBuffer("host", x.hostBuffer)
		}, 1),
		"Graph.ImportBuffer: closed: the buffer is closed": scanWith(func(g *graph.Graph) graph.Buffer {
			return g.ImportBuffer("closed", x.closedBuffer)
		}, 1),

		"Graph.Render: pass custom: the area is (4,4)-(99,99)": renderWith(func(t *graph.Target, _ *graph.Draw) {
			t.Area = image.Rect(4, 4, 99, 99)
		}),
		"Target.Load is 9":    renderWith(func(t *graph.Target, _ *graph.Draw) { t.Load = 9 }),
		"Draw.Blend is 9":     renderWith(func(_ *graph.Target, d *graph.Draw) { d.Blend = 9 }),
		"Draw.Quads is -1":    renderWith(func(_ *graph.Target, d *graph.Draw) { d.Quads = -1 }),
		"Draw.Instance is -1": renderWith(func(_ *graph.Target, d *graph.Draw) { d.Instance = -1 }),
		"uses custom as both color-attachment and shader-read-only": renderWith(func(t *graph.Target, d *graph.Draw) {
			*d = createPanel(t.Image)
		}),
		"reads blank, which nothing has written": func(g *graph.Graph) {
			blank := g.TempImage("blank", fixtureSpec)
			x.addRenderPass(g, func(_ *graph.Target, d *graph.Draw) { *d = createPanel(blank) })
		},
		"Graph.ImportImage: closed": func(g *graph.Graph) {
			closed := g.ImportImage("closed", x.closedImage)
			x.addRenderPass(g, func(_ *graph.Target, d *graph.Draw) { *d = createPanel(closed) })
		},
		"a mipmapped image cannot be drawn to": func(g *graph.Graph) {
			mipmapped := g.ImportImage("mipmapped", x.mipmapped)
			x.addRenderPass(g, func(t *graph.Target, _ *graph.Draw) { t.Image = mipmapped })
		},
		"Graph.TempImage: huge: the image size is 1048576×1": func(g *graph.Graph) {
			spec := gpu.ImageSpec{Width: 1 << 20, Height: 1, Format: gpu.RGBA8}
			x.addRenderPass(g, func(t *graph.Target, _ *graph.Draw) { t.Image = g.TempImage("huge", spec) })
		},

		"Buffer.Slice: custom: the size at offset 0 is 9000": func(g *graph.Graph) {
			g.WriteBuffer(x.importBuffer(g), make([]byte, 9000))
		},
		"Graph.FillBuffer: pass custom: the size is 3": func(g *graph.Graph) {
			g.FillBuffer("custom", x.importBuffer(g).Slice(0, 3), 0)
		},
		"overlaps itself": func(g *graph.Graph) {
			g.CopyBuffer("custom", x.importBuffer(g), x.importBuffer(g))
		},
		"Graph.WriteImageNoCopy: len(pixels) is 3": func(g *graph.Graph) {
			g.WriteImageNoCopy(x.importImage(g), make([]byte, 3))
		},
		"Graph.WriteImage: pass upload: level is 5": func(g *graph.Graph) {
			g.WriteImage(x.importImage(g), 5, image.Rect(0, 0, 1, 1), make([]byte, 4))
		},
		"Graph.CopyImage: pass upload: the area is (4,0)-(12,8)": func(g *graph.Graph) {
			g.CopyImage(x.importImage(g), image.Pt(4, 0), g.ImportImage("mipmapped", x.mipmapped), 0)
		},
	}
}
