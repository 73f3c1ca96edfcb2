package beam

import (
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/lattice"
	"github.com/brume-engine/brume/engine/internal/vec64"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/internal/shader"
	"github.com/brume-engine/brume/internal/validate"
)

const (
	// cellsPerRadius spaces the point lights closely enough to look like one line light.
	cellsPerRadius = 3
	samplesPerCell = 3
	// maxCellsAcross limits the grid's width and height, in cells.
	maxCellsAcross = 96
	// minIntensity is the intensity at or below which a cell adds no light.
	minIntensity = 2e-3
	maxIntensity = 1e4
)

// lightGrid clusters beams into one point light for each world-aligned cell that they cross. So their light casts
// shadows, and the number of lights is bounded by the view and not by the number of beams.
type lightGrid struct {
	origin      vec64.Vec // the minimum corner
	cellSize    float64
	columnCount int
	rowCount    int
	cells       []lightCell
}

type lightCell struct {
	power       [3]float32 // the integral of each channel's power over the length of the beams
	positionSum vec64.Vec  // relative to the grid's origin, and weighted by the sum of power
}

// drawLights adds the lights of segments to f, if it has other lights.
func (g *lightGrid) drawLights(f *engine.Frame, look *Look, segments []shader.BeamSegment) {
	area := f.Camera.Bounds().Grown(look.LightRadius)
	size := area.Size()
	if look.Light == 0 || !validate.AllFinite(area.Min[0], area.Min[1], size.Len()) || min(size[0], size[1]) <= 0 {
		return
	}
	g.reset(area, float64(look.LightRadius)/cellsPerRadius)
	for i := range segments {
		g.accumulateSegment(&segments[i])
	}
	// The factor 1.5/LightRadius normalizes a light's falloff, whose integral along a line is 2/3 of its radius.
	// The factor 3 is there because white of power 1 has 1/3 in each channel.
	scale := 3 * look.Light * 1.5 / look.LightRadius
	for i := range g.cells {
		cell := &g.cells[i]
		red, green, blue := cell.power[0], cell.power[1], cell.power[2]
		peak := max(red, green, blue)
		if peak*scale > minIntensity {
			centroid := g.origin.Add(cell.positionSum.Mul(1 / float64(red+green+blue)))
			pointLight := light.Lamp(centroid.ToVec32(), look.LightRadius)
			pointLight.Color = engine.FromLinear(red/peak, green/peak, blue/peak)
			pointLight.Intensity = min(peak*scale, maxIntensity)
			pointLight.DrawIfLit(f)
		}
	}
}

// reset covers area with empty cells, whose size is minCellSize times a power of two.
func (g *lightGrid) reset(area engine.Bounds, minCellSize float64) {
	size := vec64.FromVec32(area.Size())
	g.cellSize = minCellSize
	for max(size.X, size.Y) > maxCellsAcross*g.cellSize {
		g.cellSize *= 2
	}
	// The cells are fixed to the world, so that the lights do not move with the camera.
	_, fractionX := lattice.SplitCoord(float64(area.Min[0]) / g.cellSize)
	_, fractionY := lattice.SplitCoord(float64(area.Min[1]) / g.cellSize)
	g.origin = vec64.FromVec32(area.Min).Sub(vec64.New(float64(fractionX), float64(fractionY)).Mul(g.cellSize))
	g.columnCount = int(size.X/g.cellSize) + 2
	g.rowCount = int(size.Y/g.cellSize) + 2
	cellCount := g.columnCount * g.rowCount
	g.cells = slices.Grow(g.cells[:0], cellCount)[:cellCount]
	clear(g.cells)
}

// accumulateSegment samples the part of s that is within the grid's bounding circle.
func (g *lightGrid) accumulateSegment(s *shader.BeamSegment) {
	from := vec64.FromVec32(s.From).Sub(g.origin)
	delta := vec64.FromVec32(s.To).Sub(vec64.FromVec32(s.From))
	length, direction := delta.Length(), delta.Normalize()
	center := vec64.New(float64(g.columnCount), float64(g.rowCount)).Mul(g.cellSize / 2)
	entry, exit := from.IntersectCircle(direction, center, center.Length())
	spacing := g.cellSize / samplesPerCell
	for t := max(entry, 0); t < min(exit, length); t += spacing {
		sampleLength := min(spacing, length-t)
		point := from.Add(direction.Mul(t + sampleLength/2))
		x, y := int(point.X/g.cellSize), int(point.Y/g.cellSize)
		if point.X >= 0 && point.Y >= 0 && x < g.columnCount && y < g.rowCount {
			cell := &g.cells[y*g.columnCount+x]
			weight := float32(sampleLength)
			for channel := range cell.power {
				cell.power[channel] += weight * s.Power[channel]
			}
			cell.positionSum = cell.positionSum.Add(point.Mul(float64(weight * (s.Power[0] + s.Power[1] + s.Power[2]))))
		}
	}
}
