package render

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// curveTable is a lookup table of the color and the size over a lifetime. Each entry is two texels.
// See shaders/particles/particle.glsl.
type curveTable [shader.CurveSteps + 1]struct {
	linearRGB [3]float32 // multiplied by alpha, unless CurveSettings.Premultiplied is set
	size      float32
	alpha     float32
	sRGB      [3]float32
}

const (
	curveTableBytes  = int(unsafe.Sizeof(curveTable{}))
	curveTableTexels = 2 * (shader.CurveSteps + 1)
)

// CurveSettings holds the fields of particles.Emitter that determine a [Curve].
type CurveSettings struct {
	Color           engine.Gradient
	SizeCurve       engine.Curve
	Premultiplied   bool
	FadeIn, FadeOut float32
}

// getFadeFactor returns the factor of alpha at a fraction of the lifetime.
func (s *CurveSettings) getFadeFactor(fraction float32) float32 {
	factor := float32(1)
	if fraction < s.FadeIn {
		factor *= fraction / s.FadeIn
	}
	if 1-fraction < s.FadeOut {
		factor *= (1 - fraction) / s.FadeOut
	}
	return factor
}

// Curve is a reference-counted lookup table, with the extremes of its values.
type Curve struct {
	key            string
	tableIndex     int
	referenceCount int

	minSize, maxSize     float32
	peakLight, peakAlpha float32
}

// FirstTexel returns the index of the table's first texel in the buffer of [Curves.Import].
func (c *Curve) FirstTexel() uint32 { return uint32(c.tableIndex * curveTableTexels) }

func (c *Curve) bake(settings *CurveSettings, table *curveTable) {
	c.minSize = settings.SizeCurve.At(0)
	c.maxSize = c.minSize
	for i := range table {
		fraction := float32(i) / shader.CurveSteps
		color := settings.Color.At(fraction)
		// Quads apply the fade to alpha after its jitter, so here it affects only the light that an emitter casts.
		linear := color.WithAlpha(color.A * settings.getFadeFactor(fraction)).Linear()
		if settings.Premultiplied {
			linear = color.WithAlpha(1).Linear()
		}
		entry := &table[i]
		entry.linearRGB = [3]float32(linear[:3])
		entry.size = settings.SizeCurve.At(fraction)
		entry.alpha = color.A
		entry.sRGB = [3]float32{color.R, color.G, color.B}

		c.minSize = min(c.minSize, entry.size)
		c.maxSize = max(c.maxSize, entry.size)
		c.peakLight = max(c.peakLight, linear[0], linear[1], linear[2])
		c.peakAlpha = max(c.peakAlpha, entry.alpha)
	}
}

// Curves stores the lookup tables of all emitters in one buffer. Emitters with equal settings share a table.
// The zero value is empty.
type Curves struct {
	byKey        map[string]*Curve
	tables       []curveTable
	freeIndices  []int
	dirtyIndices []int
	buffer       graph.GrowableBuffer
}

// Acquire returns the curve of settings. Each call needs a matching [Curves.Release].
func (c *Curves) Acquire(settings CurveSettings) *Curve {
	key := fmt.Sprint(settings)
	curve := c.byKey[key]
	if curve == nil {
		curve = &Curve{key: key, tableIndex: c.allocateTable()}
		curve.bake(&settings, &c.tables[curve.tableIndex])
		c.dirtyIndices = append(c.dirtyIndices, curve.tableIndex)
		if c.byKey == nil {
			c.byKey = map[string]*Curve{}
		}
		c.byKey[key] = curve
	}
	curve.referenceCount++
	return curve
}

func (c *Curves) allocateTable() (index int) {
	if last := len(c.freeIndices) - 1; last >= 0 {
		index = c.freeIndices[last]
		c.freeIndices = c.freeIndices[:last]
		return index
	}
	c.tables = append(c.tables, curveTable{})
	return len(c.tables) - 1
}

// Release frees the table of curve if no other emitter uses it.
func (c *Curves) Release(curve *Curve) {
	curve.referenceCount--
	if curve.referenceCount == 0 {
		delete(c.byKey, curve.key)
		c.freeIndices = append(c.freeIndices, curve.tableIndex)
	}
}

// Upload writes the new tables to the buffer.
func (c *Curves) Upload(g *graph.Graph) {
	if len(c.dirtyIndices) == 0 {
		return
	}
	first, end := slices.Min(c.dirtyIndices), slices.Max(c.dirtyIndices)+1
	c.dirtyIndices = c.dirtyIndices[:0]
	isReallocated, err := c.buffer.Resize(g, len(c.tables)*curveTableBytes)
	g.Fail(err)
	if isReallocated {
		first, end = 0, len(c.tables)
	}
	data := gpu.Bytes(c.tables[first:end])
	g.WriteBuffer(c.Import(g).Slice(first*curveTableBytes, len(data)), data)
}

// Import returns the buffer as a resource of g.
func (c *Curves) Import(g *graph.Graph) graph.Buffer { return c.buffer.Import(g, "particle curves") }

// Close frees the buffer.
func (c *Curves) Close() { c.buffer.Close() }
