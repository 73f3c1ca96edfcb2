package water

import (
	"cmp"
	"fmt"
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/solidworld"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

const (
	// maxFieldCount bounds a lake's cache of distance fields. Views at different zooms need different spacings.
	maxFieldCount = 6
	// minPixelsPerFieldSample bounds the resolution of a lake's distance field.
	minPixelsPerFieldSample = 3
	// foamPeriod is the time, in seconds, between two lines of foam.
	foamPeriod = 4
)

// queuedLake is a Lake in a frame's draw queue, with the material that it had when it was drawn.
type queuedLake struct {
	lake *Lake
	look LakeLook
	time float64
}

// ensureField returns a distance field whose range spans shallowsWidth, and that is no finer than the view needs.
func (l *Lake) ensureField(shallowsWidth, unitsPerPixel float32) *solidworld.DistanceField {
	minSpacing := max(shallowsWidth/solidworld.DistanceFieldRange, minPixelsPerFieldSample*unitsPerPixel)
	spacing := float32(math.Exp2(math.Ceil(math.Log2(float64(minSpacing)))))
	if l.fieldsBySpacing[spacing] == nil {
		if len(l.fieldsBySpacing) == maxFieldCount {
			l.closeFields()
		}
		l.fieldsBySpacing[spacing] = solidworld.WorldOf(&l.world).NewDistanceField(spacing, solidworld.Everything)
	}
	return l.fieldsBySpacing[spacing]
}

func drawLake(c *engine.Canvas, queued *queuedLake) {
	l := queued.lake
	view := c.Camera.Bounds()
	area := l.shape.Bounds().Grown(c.UnitsPerPixel())
	if !l.isOpen() || !area.Overlaps(view) {
		return
	}
	field := l.ensureField(queued.look.Shallows, c.UnitsPerPixel())
	if _, err := field.EnsurePages(area.Intersection(view)); err != nil {
		l.system.engine.Fail(fmt.Errorf("Lake.Draw: %w", err))
		return
	}
	caustics := cmp.Or(queued.look.Caustics, l.system.caustics)
	ripples := cmp.Or(queued.look.Ripples, l.system.ripples)
	repeat := gpu.Sampler{Repeat: true}
	_, distances := field.Update(c.Graph)
	lake := shader.WaterLake{
		Samples:    distances,
		Caustics:   c.Texture(caustics).WithSampler(repeat),
		Ripples:    c.Texture(ripples).WithSampler(repeat),
		LakeParams: c.Graph.Upload(queued.newParams(c, caustics, ripples)),
		Push:       shader.SparseGridViewPush{Lens: c.Lens()},
	}
	var quadCount int
	lake.Quads, quadCount = field.UploadQuads(c)
	if quadCount > 0 {
		c.Draw(graph.Draw{Call: c.BindViewTextures(lake.Call(), engine.LightTexture), Quads: quadCount})
	}
}

func (q *queuedLake) newParams(c *engine.Canvas, caustics, ripples *engine.Image) shader.LakeParams {
	look := &q.look
	scrollX, scrollY := float64(look.Flow[0])*q.time, float64(look.Flow[1])*q.time
	foamCycles := q.time / foamPeriod
	return shader.LakeParams{
		ShallowColor:    look.Shallow.Linear(),
		DeepColor:       look.Deep.Linear(),
		CausticColor:    look.CausticColor.Linear(),
		FoamColor:       look.FoamColor.Linear(),
		CausticTiling:   c.ComputeTextureTiling(caustics, look.CausticSize, 0, 0),
		RippleTiling:    c.ComputeTextureTiling(ripples, look.RippleSize, scrollX, scrollY),
		Ambient:         c.ViewTextures.Ambient,
		Specular:        look.Glint,
		ShallowsWidth:   look.Shallows,
		FoamWidth:       look.Foam,
		MaxDisplacement: look.Shift,
		UnitsPerPixel:   c.UnitsPerPixel(),
		FoamPhase:       float32(foamCycles - math.Floor(foamCycles)),
	}
}
