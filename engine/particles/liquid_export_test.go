package particles

import (
	"github.com/brume-engine/brume/engine"
)

// GetSubstepRate returns the SPH solver's substeps per second in the last frame.
func GetSubstepRate(e *engine.Engine) float64 { return getSimulation(e).stepper.sph.SubstepRate() }
