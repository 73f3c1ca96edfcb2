package render

import (
	"image"
	"math"

	"github.com/x448/float16"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/internal/shader"
)

const (
	// lightCellRadii is the size of the grid cell whose particles form one light, in units of Style.LightRadius.
	lightCellRadii = 0.5
	// maxClustersPerCell allows a separate light on each side of a wall that crosses a cell.
	maxClustersPerCell = 4
	// lightSourceRadii is the source radius of a light, in units of Style.LightRadius.
	lightSourceRadii  = 1.0 / 32
	maxLightIntensity = 1e4

	noCluster = -1
)

// cluster is the particles of one cell that have a line of sight to the first of them.
type cluster struct {
	firstPosition engine.Vec
	// weightedOffset is the sum of the particles' offsets from firstPosition, each multiplied by its weight.
	weightedOffset engine.Vec
	weight         float32
	linearRGB      [3]float32
	previousInCell int // an index in LightClusterer.clusters, or noCluster
}

// LightClusterer turns a sample of an emitter's particles into a few point lights. The zero value is ready to use.
type LightClusterer struct {
	clusters   []cluster
	lastInCell map[image.Point]int
	occluders  *solid.World // nil for particles in local space
}

// Update replaces the lights of e. samples holds every stride-th slot of its pool.
func (lc *LightClusterer) Update(e *Emitter, samples []shader.ParticleSample, stride int, solids *solid.World) {
	if lc.lastInCell == nil {
		lc.lastInCell = map[image.Point]int{}
	}
	clear(lc.lastInCell)
	lc.clusters = lc.clusters[:0]
	lc.occluders = solids
	if e.Transform.IsLocal {
		lc.occluders = nil
	}
	// One cell is centered on the emitter, where most of its light is.
	gridOrigin, cellSize := e.Transform.Center(), lightCellRadii*e.LightRadius
	for i := range samples {
		if samples[i].Seed != 0 {
			lc.addSample(&samples[i], gridOrigin, cellSize)
		}
	}
	e.ClearLights()
	for i := range lc.clusters {
		e.lights = append(e.lights, lc.newLight(&lc.clusters[i], &e.Style, stride))
	}
}

func (lc *LightClusterer) addSample(sample *shader.ParticleSample, gridOrigin engine.Vec, cellSize float32) {
	position, rgb := engine.Vec(sample.State[:2]), decodeColor(sample)
	weight := rgb[0] + rgb[1] + rgb[2]
	isInRange := max(position[0], -position[0], position[1], -position[1]) < engine.MaxCoordinate/2
	if !(weight > 0 && isInRange) {
		return
	}
	offset := position.Sub(gridOrigin)
	cell := image.Pt(int(math.Round(float64(offset[0]/cellSize))), int(math.Round(float64(offset[1]/cellSize))))
	c := lc.getOrAddCluster(cell, position)
	if c == nil {
		return
	}
	c.weightedOffset = c.weightedOffset.Add(position.Sub(c.firstPosition).Mul(weight))
	c.weight += weight
	for channel, value := range rgb {
		c.linearRGB[channel] += value
	}
}

// decodeColor unpacks three 16-bit floats.
func decodeColor(sample *shader.ParticleSample) (rgb [3]float32) {
	for i := range rgb {
		rgb[i] = float16.Frombits(uint16(sample.Color[i/2] >> (16 * (i % 2)))).Float32()
	}
	return rgb
}

func (lc *LightClusterer) isOccluded(from, to engine.Vec) bool {
	if lc.occluders == nil || !lc.occluders.MayOverlap(engine.BoundsOf(from, to)) {
		return false
	}
	_, isHit := lc.occluders.Cast(from, to, solid.Light)
	return isHit
}

// getOrAddCluster returns the cluster of a particle. It returns nil if position is in a solid, or the cell is full.
func (lc *LightClusterer) getOrAddCluster(cell image.Point, position engine.Vec) *cluster {
	lastIndex, ok := lc.lastInCell[cell]
	if !ok {
		lastIndex = noCluster
	}
	clusterCount := 0
	for i := lastIndex; i != noCluster; i = lc.clusters[i].previousInCell {
		if !lc.isOccluded(lc.clusters[i].firstPosition, position) {
			return &lc.clusters[i]
		}
		clusterCount++
	}
	if clusterCount == maxClustersPerCell || lc.isOccluded(position, position) {
		return nil
	}
	index := len(lc.clusters)
	lc.clusters = append(lc.clusters, cluster{firstPosition: position, previousInCell: lastIndex})
	lc.lastInCell[cell] = index
	return &lc.clusters[index]
}

func (lc *LightClusterer) newLight(c *cluster, style *Style, stride int) light.Point {
	position := c.firstPosition.Add(c.weightedOffset.Mul(1 / c.weight))
	if lc.isOccluded(c.firstPosition, position) { // the particles surround a corner
		position = c.firstPosition
	}
	rgb := c.linearRGB
	peak := max(rgb[0], rgb[1], rgb[2])
	point := light.Lamp(position, style.LightRadius)
	point.Color = engine.FromLinear(rgb[0]/peak, rgb[1]/peak, rgb[2]/peak)
	point.Intensity = min(peak*style.Light*float32(stride), maxLightIntensity)
	point.Softness = lightSourceRadii * style.LightRadius
	point.Burn = style.Burn
	return point
}
