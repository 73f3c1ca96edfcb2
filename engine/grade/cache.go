package grade

import (
	"slices"

	"github.com/x448/float16"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

const (
	entryBytes = 8 // four half floats
	// idleFrameLimit is the number of frames for which a LUT stays on the GPU after its last use.
	idleFrameLimit = 600
)

// lutCache holds the LUTs that an engine has uploaded.
type lutCache struct {
	device  *gpu.Device
	entries map[*LUT]*cachedLUT
}

type cachedLUT struct {
	buffer         *gpu.Buffer
	idleFrameCount int
}

func newLUTCache(e *engine.Engine) *lutCache { return &lutCache{e.Device(), map[*LUT]*cachedLUT{}} }

// importLUT returns the LUT's texel buffer and its layout, and uploads it on first use.
func (c *lutCache) importLUT(g *graph.Graph, l *LUT) (graph.Buffer, shader.LutTable) {
	cached := c.entries[l]
	if cached == nil {
		var texels [][4]float16.Float16
		for _, entry := range slices.Concat(l.shaper.entries, l.cube.entries) {
			r, g, b := float16.Fromfloat32(entry[0]), float16.Fromfloat32(entry[1]), float16.Fromfloat32(entry[2])
			texels = append(texels, [4]float16.Float16{r, g, b})
		}
		buffer, err := c.device.NewBuffer(entryBytes * len(texels))
		g.Fail(err)
		g.WriteBuffer(g.ImportBuffer("LUT", buffer), gpu.Bytes(texels))
		cached = &cachedLUT{buffer: buffer}
		c.entries[l] = cached
	}
	cached.idleFrameCount = 0
	return g.ImportBuffer("LUT", cached.buffer), l.computeLayout()
}

func (l *LUT) computeLayout() shader.LutTable {
	return shader.LutTable{
		ShaperMap:  l.shaper.computeDomainMap(),
		CubeMap:    l.cube.computeDomainMap(),
		ShaperSize: int32(l.shaper.size),
		CubeSize:   int32(l.cube.size),
	}
}

// computeDomainMap returns the scale and the offset that map the domain to the range from 0 to 1.
func (t *table) computeDomainMap() [2][4]float32 {
	var scale, offset [4]float32
	for c := 0; c < 3 && t.size > 0; c++ {
		scale[c] = 1 / (t.domainMax[c] - t.domainMin[c])
		offset[c] = -t.domainMin[c] * scale[c]
	}
	return [2][4]float32{scale, offset}
}

// EndFrame evicts idle LUTs.
func (c *lutCache) EndFrame() {
	for lut, cached := range c.entries {
		cached.idleFrameCount++
		if cached.idleFrameCount > idleFrameLimit {
			cached.buffer.Close()
			delete(c.entries, lut)
		}
	}
}

func (c *lutCache) Close() {
	for _, cached := range c.entries {
		cached.buffer.Close()
	}
}
