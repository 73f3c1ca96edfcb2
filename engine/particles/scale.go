package particles

import "slices"

// Scaled returns a copy of the effect whose lengths, speeds and accelerations are multiplied by factor, which must be
// above zero. Times are unchanged. The copy has no Solids, and attraction and swirl still fade out within one unit of
// their center.
func (effect Effect) Scaled(factor float32) Effect {
	scaled := Effect{
		Emitters:  slices.Clone(effect.Emitters),
		Reactions: slices.Clone(effect.Reactions),
		Forces:    slices.Clone(effect.Forces),
	}
	for i := range scaled.Emitters {
		scaled.Emitters[i].scale(factor)
	}
	for i := range scaled.Reactions {
		scaled.Reactions[i].Distance *= factor
	}
	for i := range scaled.Forces {
		scaled.Forces[i].scale(factor)
	}
	return scaled
}

func (e *Emitter) scale(factor float32) {
	e.cloneOptionalRanges() // the original effect shares them
	scalePairs(factor, &e.Position, &e.Extent, &e.Target, &e.Gravity)
	scalePairs(factor, &e.Speed, &e.OrbitRadius, e.OrbitEndRadius, &e.StainSize, &e.Size, e.EndSize)
	scaleValues(factor, &e.Radius, &e.Thickness, &e.Attraction, &e.Swirl, &e.AttractionJitter, &e.SwirlJitter,
		&e.Turbulence, &e.EddySize, &e.Agitation, &e.Depth, &e.LightRadius)
}

func (force *Force) scale(factor float32) {
	scalePairs(factor, &force.Position, &force.Wind)
	scaleValues(factor, &force.Radius, &force.Attraction, &force.Swirl,
		&force.Turbulence, &force.EddySize, &force.Blast)
}

// scalePairs multiplies vectors or ranges by factor. It skips a nil one.
func scalePairs[T ~[2]float32](factor float32, pairs ...*T) {
	for _, pair := range pairs {
		if pair != nil {
			scaleValues(factor, &(*pair)[0], &(*pair)[1])
		}
	}
}

func scaleValues(factor float32, values ...*float32) {
	for _, value := range values {
		*value *= factor
	}
}
