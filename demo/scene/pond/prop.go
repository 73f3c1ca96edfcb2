package pond

import (
	"math"

	"github.com/brume-engine/brume/demo/internal/art"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/water"
)

type propKind int

const (
	stoneProp propKind = iota
	crateProp
)

const (
	gravity = 900
	// Densities are relative to that of water.
	stoneDensity = 2.2
	crateDensity = 0.55
)

// prop is a square object that sinks or floats.
type prop struct {
	*water.Object
	kind                   propKind
	velocity               engine.Vec
	angle, angularVelocity float32
}

// integrate advances the prop by dt seconds under gravity, buoyancy and drag.
func (p *prop) integrate(body *water.Body, dt float32) {
	position := p.Position()
	halfSize := p.Size[0] / 2
	leftY, rightY := body.HeightAt(position[0]-halfSize), body.HeightAt(position[0]+halfSize)
	var submerged float32 // the fraction of the prop that is below the surface
	if p.ContainingBody() != nil {
		submerged = art.Saturate((position[1] + halfSize - (leftY+rightY)/2) / (2 * halfSize))
	}

	density := float32(stoneDensity)
	if p.kind == crateProp {
		density = crateDensity
		// A crate aligns its nearest face with the surface, and slides down the waves.
		surfaceAngle := math.Atan2(float64(rightY-leftY), float64(2*halfSize))
		tilt := math.Remainder(surfaceAngle-float64(p.angle), math.Pi/2)
		p.angularVelocity += 60 * submerged * float32(tilt) * dt
		p.velocity[0] += submerged * (rightY - leftY) * 6 * dt
	}
	p.velocity[1] += gravity * (1 - submerged/density) * dt
	p.velocity = p.velocity.Mul(1 / (1 + 5*submerged*dt))
	p.angularVelocity /= 1 + 6*submerged*dt

	position = position.Add(p.velocity.Mul(dt))
	restY := computeGroundY(position[0]) - 0.7*halfSize
	if position[1] > restY {
		position[1] = restY
		p.velocity = engine.Vec{}
		p.angularVelocity = 0
	}
	p.angle += p.angularVelocity * dt
	p.MoveTo(position)
}

func (p *prop) draw(f *engine.Frame, s *sprites) {
	sprite := s.stone
	if p.kind == crateProp {
		sprite = s.crate
	}
	sprite.Position = p.Position()
	sprite.Angle = p.angle
	sprite.Scale = p.Size.Mul(1 / float32(sprite.Region.Dx()))
	sprite.Draw(f)
}
