package workload

import (
	"image"
	"math"
	"math/rand/v2"

	"github.com/brume-engine/brume/demo/scene"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/input"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/solid"
)

const (
	caveSize     = 2048 // cells per side
	caveCellSize = 16   // in world units
	// caveEditFrames is the number of frames after which an edit is reverted, so that the geometry stays similar.
	caveEditFrames = 8
)

// cave is a level of tiles, centered on the origin.
type cave struct {
	filled  []bool
	tiles   *solid.Solid
	visible image.Rectangle // in cells
}

func newCave(e *engine.Engine, screenSize engine.Vec) *cave {
	c := &cave{filled: make([]bool, caveSize*caveSize)}
	// Two waves with varying phases give winding tunnels and chambers.
	var phaseOfColumn, phaseOfRow [caveSize]float64
	for i := range caveSize {
		phaseOfColumn[i] = 2*math.Sin(float64(i)/13) + 3*math.Sin(float64(i)/47)
		phaseOfRow[i] = 2*math.Sin(float64(i)/11) + 3*math.Sin(float64(i)/59)
	}
	for i := range c.filled {
		x, y := i%caveSize, i/caveSize
		c.filled[i] = math.Sin(float64(x)/7+phaseOfRow[y])+math.Sin(float64(y)/5+phaseOfColumn[x]) > 0.3
	}
	c.tiles = solid.Of(e).Add(solid.Tiles{
		Corner: computeCellCorner(0, 0), CellSize: engine.V(caveCellSize, caveCellSize),
		Columns: caveSize, Filled: c.filled,
	})
	halfExtent := image.Pt(int(screenSize[0]/2/caveCellSize)+1, int(screenSize[1]/2/caveCellSize)+1)
	center := image.Pt(caveSize/2, caveSize/2)
	c.visible = image.Rectangle{Min: center.Sub(halfExtent), Max: center.Add(halfExtent)}.Intersect(c.bounds())
	return c
}

// bounds returns the extent of the cave, in cells.
func (*cave) bounds() image.Rectangle { return image.Rect(0, 0, caveSize, caveSize) }

func computeCellCorner(column, row int) engine.Vec {
	return engine.V(float32(column-caveSize/2), float32(row-caveSize/2)).Mul(caveCellSize)
}

func pickCell(random *rand.Rand, area image.Rectangle) image.Point {
	return area.Min.Add(image.Pt(random.IntN(area.Dx()), random.IntN(area.Dy())))
}

func (c *cave) toggleCell(cell image.Point) {
	filled := &c.filled[cell.Y*caveSize+cell.X]
	*filled = !*filled
	c.tiles.SetTile(cell.X, cell.Y, *filled)
}

// newLamps returns up to count lamps in random empty cells of the view.
func (c *cave) newLamps(random *rand.Rand, count int) (lamps []light.Point) {
	for attempt := 0; len(lamps) < count && attempt < 100*count; attempt++ {
		if cell := pickCell(random, c.visible); !c.filled[cell.Y*caveSize+cell.X] {
			center := computeCellCorner(cell.X, cell.Y).Add(engine.V(caveCellSize/2, caveCellSize/2))
			lamps = append(lamps, light.Lamp(center, 200))
		}
	}
	return lamps
}

// drawRock draws each visible run of filled cells as a rectangle.
func (c *cave) drawRock(f *engine.Frame) {
	for y := c.visible.Min.Y; y < c.visible.Max.Y; y++ {
		for x := c.visible.Min.X; x < c.visible.Max.X; x++ {
			start := x
			for x < c.visible.Max.X && c.filled[y*caveSize+x] {
				x++
			}
			if x > start {
				from, to := computeCellCorner(start, y), computeCellCorner(x, y+1)
				engine.Rect{Center: from.Add(to).Mul(0.5), Size: to.Sub(from), Color: engine.RGB(0xc09060)}.Draw(f)
			}
		}
	}
}

// startDigging calls SetTile Count times per frame, in a cave with 16 lamps and 50,000 bouncing sparks. A quarter of
// the edits are in view. Unlike in other workloads, a Count of 0 means no edits, which is the baseline.
func startDigging(e *engine.Engine, setup *scene.Setup) (scene.DrawFunc, error) {
	random := newRandom(e)
	level := newCave(e, setup.ScreenSize)
	lamps := level.newLamps(random, 16)
	sparks := newSystem(e, newBouncingSparkEmitter(50_000, setup.ScreenSize))
	editCount := min(setup.Count, maxObjectCount)
	editedCells := make([]image.Point, editCount*caveEditFrames)
	frameIndex := 0
	return func(f *engine.Frame, _ *input.State) {
		// Each element of editedCells alternates between toggling a new cell and reverting it.
		isReverting := frameIndex/caveEditFrames%2 == 1
		cells := editedCells[frameIndex%caveEditFrames*editCount:][:editCount]
		for i := range cells {
			area := level.bounds()
			if i%4 == 0 {
				area = level.visible
			}
			if !isReverting {
				cells[i] = pickCell(random, area)
			}
			level.toggleCell(cells[i])
		}
		frameIndex++

		engine.Rect{Size: setup.ScreenSize, Color: gray}.Draw(f)
		level.drawRock(f)
		light.Ambient{Color: dimAmbient}.Draw(f)
		for _, lamp := range lamps {
			lamp.Draw(f)
		}
		sparks.Draw(f)
	}, sparks.Err()
}
