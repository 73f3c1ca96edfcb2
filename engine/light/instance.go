package light

import (
	"math"

	"github.com/brume-engine/brume/engine"
)

// instance is a queued point or spot light, in world coordinates.
type instance struct {
	Source
	position engine.Vec
	parallax engine.Vec // of the layer that it was drawn in
	// linearColor is the RGB at the center in this frame, followed by the fog dissipation there.
	linearColor [4]float32
	cone        cone
}

// cone is the angular attenuation of a light. See LightInstance in shaders/light/instance.glsl.
type cone struct {
	axis engine.Vec // zero for a point light
	bias float32
	// direction and spread are those of the Spot.
	direction, spread float32
}

// newInstance returns a point light at position, for the time and the current layer of f.
func newInstance(f *engine.Frame, source *Source, position engine.Vec) instance {
	intensity := source.Intensity
	if source.Flicker > 0 {
		intensity *= 1 - source.Flicker*computeFlickerNoise(f.Time(), source.Seed)
	}
	color := source.Color.Linear()
	r, g, b := color[0]*intensity, color[1]*intensity, color[2]*intensity
	return instance{
		Source:      *source,
		position:    position,
		parallax:    f.Layer.Parallax,
		linearColor: [4]float32{r, g, b, source.Burn * max(r, g, b)},
		cone:        cone{bias: 1},
	}
}

func (l *instance) isSpot() bool { return l.cone.axis != engine.Vec{} }

// computeFlickerNoise returns a value from 0 to 1: the sum of three sine waves with no short common period.
func computeFlickerNoise(seconds float64, seed uint32) float32 {
	phase := float64(seed)
	return float32(0.5 +
		0.22*math.Sin(5.3*seconds+2.4*phase) +
		0.17*math.Sin(11.71*seconds+4.1*phase) +
		0.11*math.Sin(23.17*seconds+7.7*phase))
}
