package particles

import (
	"math/bits"

	"github.com/brume-engine/brume/engine/stain"
	"github.com/brume-engine/brume/internal/shader"
	"github.com/brume-engine/brume/internal/validate"
)

func (e *Emitter) checkPhysics() error {
	return check(
		checkEnum("Phase", e.Phase, Gas),
		checkEnum("Collision", e.Collision, Die),
		validate.Require("Report", e.Report <= Birth|Hit|Death, "may hold only birth, hit and death"),
		validate.Require("Report", e.Report&Hit == 0 || e.collides(), "has hit, so it needs a collision"),
		validate.InRange("Mass", e.Mass, 0, 1e9),
		validate.InRange("Bounce", e.Bounce, 0, 1),
		validate.InRange("Friction", e.Friction, 0, 100),
		validate.InRange("Agitation", e.Agitation, 0, 1e6),
		validate.InRange("Viscosity", e.Viscosity, 0, 1),
		validate.InRange("Depth", e.Depth, 0, maxDistance),
		checkRange("StainSize", &e.StainSize, 0, stain.MaxSize),
		validate.Color("Stain", e.Stain),
		validate.Color("Foam", e.Foam),
		validate.Require("Drag", e.Phase != Gas || e.Drag > 0,
			"is 0, expected above 0 for a gas: it is the rate at which the gas regains its agitation"),
	)
}

func (e *Emitter) checkCollisionRadius() error {
	if e.CollisionRadius == 0 {
		return nil
	}
	var largestRadius validate.Rule
	radius := e.CollisionRadius * e.getSizeBounds()[1] / 2 * e.getMaxSizeScale()
	if radius > shader.MaxCollisionRadius {
		largestRadius = validate.Violation("CollisionRadius",
			"results in a radius of %v units, expected at most %v", radius, shader.MaxCollisionRadius)
	}
	return check(
		validate.InRange("CollisionRadius", e.CollisionRadius, 0, 10),
		validate.Require("CollisionRadius", e.collides(), "needs a collision"),
		validate.Require("CollisionRadius", !e.isLiquid(), "is not for a liquid, whose pressure spaces its particles"),
		largestRadius,
	)
}

// checkLiquid checks the narrower limits of a liquid, and rejects the options that its surface renderer lacks.
func (e *Emitter) checkLiquid() error {
	if !e.isLiquid() {
		return nil
	}
	const reason = "is liquid, which cannot have "
	return check(
		validate.Require("Size", e.Size[0] == e.Size[1], "must be one number for a liquid"),
		validate.InRange("Size", e.Size[0], 0.1, 1000),
		validate.InRange("Mass", e.Mass, 1e-6, 1e9),
		validate.IntInRange("Pool", e.Pool, 0, MaxLiquid),
		validate.Require("Collision", e.Collision != Stick, "cannot be stick for a liquid; use friction"),
		validate.Require("Phase", e.Texture == nil, reason+"a texture"),
		validate.Require("Phase", e.Stretch == 0, reason+"a stretch"),
		validate.Require("Phase", len(e.SizeCurve) == 0, reason+"a size curve"),
		validate.Require("Phase", e.EndSize == nil, reason+"an end size"),
		validate.Require("Phase", e.EndAngle == nil, reason+"an end angle"),
		validate.Require("Phase", !e.hasColorJitter(), reason+"a color jitter"),
		validate.Require("Phase", !e.hasOrbit(), reason+"an orbit"),
		validate.Require("Phase", !e.Premultiplied, reason+"a premultiplied color"),
		validate.Require("Phase", !e.hasFade(), "is liquid, which cannot fade"),
		validate.Require("Align", e.Align == AlignNone, "has no effect on a liquid"),
		validate.Require("BlendSpace", e.BlendSpace == LinearRGB, "must be linear for a liquid"),
		validate.Require("InverseAlpha", !e.InverseAlpha, "has no effect on a liquid"),
	)
}

func (e *Emitter) checkSubEmitter() error {
	const maxChildrenPerEvent = 1000
	if e.Parent == "" {
		return nil
	}
	isOneTrigger := bits.OnesCount8(uint8(e.On)) == 1 && e.On <= Death
	return check(
		validate.Require("On", isOneTrigger, "must be one of birth, hit and death"),
		validate.IntInRange("Count", e.Count, 1, maxChildrenPerEvent),
		validate.InRange("Chance", e.Chance, 0, 1),
	)
}
