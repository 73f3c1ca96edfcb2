package workload

import (
	"cmp"

	"github.com/brume-engine/brume/demo/internal/noise"
	"github.com/brume-engine/brume/demo/scene"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/fog"
	"github.com/brume-engine/brume/engine/input"
	"github.com/brume-engine/brume/engine/stain"
)

// orbits holds the centers of points that move in circles among 200 solid boxes. It is the layout of the workloads
// in this file.
type orbits []engine.Vec

// newOrbits adds the boxes, and returns Count orbits, or defaultCount.
func newOrbits(e *engine.Engine, setup *scene.Setup, defaultCount int) orbits {
	random := newRandom(e)
	addBoxes(e, random, setup.ScreenSize)
	centers := make(orbits, min(cmp.Or(setup.Count, defaultCount), maxObjectCount))
	for i := range centers {
		centers[i] = noise.RandomOffset(random, setup.ScreenSize.Mul(0.45))
	}
	return centers
}

func (o orbits) computePosition(f *engine.Frame, index int) engine.Vec {
	return o[index].Add(computeOrbit(f, 60, float64(index)))
}

// startLanterns moves lanterns of radius 100 through fog.
func startLanterns(e *engine.Engine, setup *scene.Setup) (scene.DrawFunc, error) {
	points := newOrbits(e, setup, 16)
	lanterns := make([]*fog.Lantern, len(points))
	mist := fog.Mist()
	return func(f *engine.Frame, _ *input.State) {
		f.Background = gray
		for i := range points {
			position := points.computePosition(f, i)
			if lanterns[i] == nil { // The first position depends on the frame's time.
				lanterns[i] = fog.NewLantern(e, position, 100)
			}
			lanterns[i].MoveTo(position)
		}
		mist.Draw(f)
	}, nil
}

// startFogOfWar reveals fog of war by line of sight, within a radius of 100 of each point.
func startFogOfWar(e *engine.Engine, setup *scene.Setup) (scene.DrawFunc, error) {
	points := newOrbits(e, setup, 16)
	fogOfWar := fog.NewWar(e, 4)
	fogOfWar.LineOfSight = true
	return func(f *engine.Frame, _ *input.State) {
		f.Background = gray
		for i := range points {
			fogOfWar.Reveal(points.computePosition(f, i), 100)
		}
		fogOfWar.Draw(f)
	}, nil
}

// startStains adds an 8-pixel decal at each point in each frame.
func startStains(e *engine.Engine, setup *scene.Setup) (scene.DrawFunc, error) {
	points := newOrbits(e, setup, 100)
	stains := stain.Of(e)
	return func(f *engine.Frame, _ *input.State) {
		f.Background = gray
		for i := range points {
			stains.Add(stain.Mark{
				Position: points.computePosition(f, i),
				Size:     engine.V(8, 8),
				Color:    engine.RGB(0x901010),
				Seed:     uint32(i),
			})
		}
		stains.Draw(f)
	}, nil
}

// startText draws a label of 18 characters at each point.
func startText(e *engine.Engine, setup *scene.Setup) (scene.DrawFunc, error) {
	points := newOrbits(e, setup, 100)
	return func(f *engine.Frame, _ *input.State) {
		f.Background = gray
		for i := range points {
			position := points.computePosition(f, i)
			engine.Text{Text: "Critical hit! 1234", Size: 14, Position: position, Color: engine.White}.Draw(f)
		}
	}, nil
}
