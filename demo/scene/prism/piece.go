package prism

import (
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/beam"
	"github.com/brume-engine/brume/engine/solid"
)

// piece is an object that the player can move and rotate. Exactly one of solid and blackHole is set.
type piece struct {
	solid     *solid.Solid
	blackHole *beam.Hole
	// track, unless it is empty, is a polyline that constrains position.
	track []engine.Vec

	position, solutionPosition engine.Vec
	angle, solutionAngle       float32
}

// setPose moves the piece to the nearest allowed point to target: on its track, or else inside the walls.
func (p *piece) setPose(target engine.Vec, angle float32) {
	const maxX, maxY = 560, 280
	p.position = engine.V(min(max(target[0], -maxX), maxX), min(max(target[1], -maxY), maxY))
	p.angle = angle
	minDistance := float32(math.Inf(1))
	for i := 1; i < len(p.track); i++ {
		nearest := engine.NearestOnSegment(target, p.track[i-1], p.track[i])
		if distance := nearest.Sub(target).Len(); distance < minDistance {
			p.position = nearest
			minDistance = distance
		}
	}
	if p.blackHole != nil {
		p.blackHole.Center = p.position
		return
	}
	p.solid.MoveTo(p.position)
	p.solid.TurnTo(angle)
}

// computePoseError returns the distance to the solution pose, counting one radian as 200 world units.
func (p *piece) computePoseError() float32 {
	angleError := p.solutionAngle - p.angle
	return p.solutionPosition.Sub(p.position).Len() + 200*max(angleError, -angleError)
}

// moveTowardSolution moves the piece for dt seconds, slowing as it nears the solution pose.
func (p *piece) moveTowardSolution(dt float32) {
	poseError := p.computePoseError()
	fraction := (60 + 5*poseError) * dt / poseError
	if fraction < 1 {
		position := p.position.Add(p.solutionPosition.Sub(p.position).Mul(fraction))
		p.setPose(position, p.angle+(p.solutionAngle-p.angle)*fraction)
		return
	}
	p.setPose(p.solutionPosition, p.solutionAngle)
	p.solutionPosition = p.position // The projection onto the track may round.
}

func (p *piece) drawTrack(f *engine.Frame) {
	for i := 1; i < len(p.track); i++ {
		engine.Line{From: p.track[i-1], To: p.track[i], Width: 11, Paint: newPaint(0x887040ff)}.Draw(f)
	}
	for i := 1; i < len(p.track); i++ {
		engine.Line{From: p.track[i-1], To: p.track[i], Width: 6, Paint: newPaint(0x14121cff)}.Draw(f)
	}
}
