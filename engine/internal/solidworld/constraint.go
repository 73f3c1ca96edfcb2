package solidworld

import (
	"math"

	"github.com/brume-engine/brume/engine/internal/vec64"
)

// constraint is the half-plane of the vectors v for which normal·v ≥ minimum.
type constraint struct {
	normal   vec64.Vec
	minimum  float64
	obstacle *obstacle
}

// newVelocityConstraint returns the constraint that keeps the hull from approaching o against normal.
func (o *obstacle) newVelocityConstraint(normal vec64.Vec) constraint {
	return constraint{normal, normal.Dot(o.velocity), o}
}

// projectOnConstraints returns the vector nearest to target that satisfies every constraint, if there is one.
func projectOnConstraints(target vec64.Vec, constraints []constraint) (nearest vec64.Vec, isFeasible bool) {
	nearest = target
	for i, c := range constraints {
		if c.normal.Dot(nearest) >= c.minimum {
			continue
		}
		// The solution lies on the boundary of a constraint that the solution of the earlier ones violates.
		onBoundary := target.Add(c.normal.Mul(c.minimum - c.normal.Dot(target)))
		nearest, isFeasible = clampAlongLine(onBoundary, c.normal.Perpendicular(), constraints[:i])
		if !isFeasible {
			return nearest, false
		}
	}
	return nearest, true
}

// clampAlongLine moves p along the unit vector direction, by the minimum distance that satisfies every constraint.
func clampAlongLine(p, direction vec64.Vec, constraints []constraint) (clamped vec64.Vec, isFeasible bool) {
	epsilon := 1e-9 * (1 + p.Length())
	low, high := math.Inf(-1), math.Inf(1)
	for _, c := range constraints {
		rate := c.normal.Dot(direction)
		deficit := c.minimum - c.normal.Dot(p)
		switch {
		case rate > 1e-9:
			low = max(low, deficit/rate)
		case rate < -1e-9:
			high = min(high, deficit/rate)
		case deficit > epsilon:
			return p, false
		}
	}
	return p.Add(direction.Mul(min(max(0, low), high))), low <= high+epsilon
}
