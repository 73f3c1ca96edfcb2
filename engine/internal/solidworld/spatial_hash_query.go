package solidworld

import (
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/vec64"
)

// findItemsNear returns every item that touches point. The result may include other items, and duplicates.
func (g *spatialHash) findItemsNear(point engine.Vec) []int32 {
	if g.cellSize == 0 || !g.bounds.Overlaps(engine.Bounds{Min: point, Max: point}) {
		return nil
	}
	return g.findItemsInCell(g.cellSize.toIndex(float64(point[0])), g.cellSize.toIndex(float64(point[1])))
}

// forEachIn visits every item that touches area. It may visit other items, and some more than once.
func (g *spatialHash) forEachIn(area engine.Bounds, visit func(item int32)) {
	if g.cellSize == 0 || !area.Overlaps(g.bounds) {
		return
	}
	area = area.Intersection(g.bounds)
	left, right := g.cellSize.toIndex(float64(area.Min[0])), g.cellSize.toIndex(float64(area.Max[0]))
	top, bottom := g.cellSize.toIndex(float64(area.Min[1])), g.cellSize.toIndex(float64(area.Max[1]))
	if (right-left+1)*(bottom-top+1) > len(g.liveItems) { // a linear scan is cheaper than the lookups
		for _, item := range g.liveItems {
			visit(item)
		}
		return
	}
	for y := top; y <= bottom; y++ {
		for x := left; x <= right; x++ {
			for _, item := range g.findItemsInCell(x, y) {
				visit(item)
			}
		}
	}
}

// forEachAlongRay is a DDA traversal: it visits the items of each cell on a ray, in order, up to *maxDistance.
// visit may lower *maxDistance to end the traversal early.
func (g *spatialHash) forEachAlongRay(origin, direction vec64.Vec, maxDistance *float64, visit func(item int32)) {
	if g.cellSize == 0 {
		return
	}
	// Clip the ray to the bounds with the slab method.
	inverseX, inverseY := 1/avoidZero(direction.X), 1/avoidZero(direction.Y)
	low, high := vec64.FromVec32(g.bounds.Min).Sub(origin), vec64.FromVec32(g.bounds.Max).Sub(origin)
	t := max(min(low.X*inverseX, high.X*inverseX), min(low.Y*inverseY, high.Y*inverseY), 0)
	tExit := min(max(low.X*inverseX, high.X*inverseX), max(low.Y*inverseY, high.Y*inverseY))

	x, y := g.cellSize.toIndex(origin.X+direction.X*t), g.cellSize.toIndex(origin.Y+direction.Y*t)
	stepX, stepY := int(math.Copysign(1, inverseX)), int(math.Copysign(1, inverseY))
	size := float64(g.cellSize)
	// The ray leaves a cell through the sides at these offsets from its corner.
	sideX, sideY := float64(max(stepX, 0))*size, float64(max(stepY, 0))*size
	tNextX, tNextY := (float64(x)*size+sideX-origin.X)*inverseX, (float64(y)*size+sideY-origin.Y)*inverseY
	// The step limit ends the traversal if origin is so distant that t is too coarse to pass tExit.
	for stepsLeft := 2*maxCellsAcross + 16; stepsLeft > 0 && t <= tExit && t <= *maxDistance; stepsLeft-- {
		for _, item := range g.findItemsInCell(x, y) {
			visit(item)
		}
		if tNextX < tNextY {
			t = tNextX
			x += stepX
			tNextX = (float64(x)*size + sideX - origin.X) * inverseX
		} else {
			t = tNextY
			y += stepY
			tNextY = (float64(y)*size + sideY - origin.Y) * inverseY
		}
	}
}

// avoidZero replaces a divisor near zero with one whose reciprocal is finite.
func avoidZero(divisor float64) float64 {
	if math.Abs(divisor) < 1e-30 {
		return 1e-30
	}
	return divisor
}
