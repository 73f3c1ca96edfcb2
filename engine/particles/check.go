package particles

import (
	"cmp"
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/internal/validate"
)

// Limits on an effect.
const (
	// MaxPool is the largest capacity of an emitter, and the largest burst.
	MaxPool = 1 << 30
	// MaxLifetime is the longest finite lifetime, in seconds. See [InfiniteLifetime].
	MaxLifetime = 1e6

	maxEmitterCount   = 1 << 16
	maxPrewarmSeconds = 3600
	minLifetime       = 1e-4 // seconds
	maxRate           = 1e10 // particles per second
	maxDistance       = 1e9  // also limits speeds and accelerations
	maxSize           = 1e6
	maxAngle          = 1e4            // radians
	maxSpin           = 1000 * math.Pi // radians per second
	maxIntensity      = 1e4
)

// The fields of Effect that an error's validate.FieldError.List may name.
const (
	emitterList  = "Emitters"
	reactionList = "Reactions"
	forceList    = "Forces"
)

// Check returns an error that names the first invalid setting, or nil. A setting that would have no effect is invalid.
// It needs no device.
func (effect Effect) Check() error {
	if err := check(validate.IntInRange("len(Emitters)", len(effect.Emitters), 1, maxEmitterCount)); err != nil {
		return err
	}
	return effect.checkElements()
}

// checkElements checks each emitter, reaction and force. Its error is a validate.FieldError with a List and an Index.
//
// The same errors are shown for effect files, so their text names other settings in words, not by Go name or by key.
func (effect *Effect) checkElements() error {
	for i := range effect.Emitters {
		if err := effect.Emitters[i].check(); err != nil {
			return validate.InList(emitterList, i, err)
		}
	}
	if err := cmp.Or(effect.checkLiquidSizes(), effect.checkParents(), effect.checkReactions()); err != nil {
		return err
	}
	for i := range effect.Forces {
		if err := effect.Forces[i].check(""); err != nil {
			return validate.InList(forceList, i, err)
		}
	}
	return nil
}

// check returns the error of the first violated rule, with no call name: the caller of Effect.Check adds its own.
func check(rules ...validate.Rule) error { return validate.Check("", rules...) }

// checkRange requires both ends of a random range to be from minimum to maximum, and in ascending order. A descending
// range is more likely meant as a change over the lifetime. A nil range is valid.
func checkRange(field string, r *Range, minimum, maximum float32) validate.Rule {
	if r == nil {
		return validate.Rule{}
	}
	rule := validate.VecInRange(field, *r, minimum, maximum)
	if rule == (validate.Rule{}) && r[0] > r[1] {
		return validate.Violation(field, "is a random range, so its minimum comes first")
	}
	return rule
}

// checkEnum requires value to be one of the constants from 0 to last.
func checkEnum[T ~uint8](field string, value, last T) validate.Rule {
	return validate.IntInRange(field, int(value), 0, int(last))
}

// checkSigned requires a distance, a speed or an acceleration to be within maxDistance of 0.
func checkSigned(field string, value float32) validate.Rule {
	return validate.InRange(field, value, -maxDistance, maxDistance)
}

func (e *Emitter) check() error {
	return cmp.Or(
		e.checkSpawning(),
		e.checkLifetime(),
		e.checkShape(),
		e.checkSpace(),
		e.checkMotion(),
		e.checkSizeAndRotation(),
		e.checkColor(),
		e.checkTexture(),
		e.checkTrail(),
		e.checkLight(),
		e.checkPhysics(),
		e.checkCollisionRadius(),
		e.checkLiquid(),
		e.checkSubEmitter(),
		e.checkOrbit(),
	)
}

func (e *Emitter) checkSpawning() error {
	var burstInterval validate.Rule
	if e.BurstEvery != 0 {
		burstInterval = validate.Float64InRange("BurstEvery", e.BurstEvery, 0.001, MaxLifetime)
	}
	return check(
		validate.IntInRange("Pool", e.Pool, 0, MaxPool),
		validate.Float64InRange("Rate", e.Rate, 0, maxRate),
		validate.IntInRange("Burst", e.Burst, 0, MaxPool),
		burstInterval,
		validate.Require("BurstEvery", e.BurstEvery == 0 || e.Burst > 0, "has no burst to repeat"),
		validate.Float64InRange("Delay", e.Delay, 0, MaxLifetime),
		validate.Float64InRange("Duration", e.Duration, 0, MaxLifetime),
		validate.Float64InRange("Prewarm", e.Prewarm, 0, maxPrewarmSeconds),
	)
}

func (e *Emitter) checkLifetime() error {
	if e.Life == InfiniteLifetime() {
		const reason = "is infinite, expected a finite lifetime with "
		return check(
			validate.Require("Life", e.Space != Stream, reason+"a stream"),
			validate.Require("Life", e.EndSize == nil, reason+"an end size"),
			validate.Require("Life", e.EndAngle == nil, reason+"an end angle"),
			validate.Require("Life", e.OrbitEndRadius == nil, reason+"an orbit end radius"),
			validate.Require("Life", e.EndColorJitter == Jitter{}, reason+"an end color jitter"),
			validate.Require("Life", !e.hasFade(), reason+"a fade"),
		)
	}
	longest := max(e.Life[0], e.Life[1])
	switch {
	case longest > MaxLifetime:
		return check(validate.Violation("Life",
			"reaches %v seconds, expected at most %v; for no end, make it infinite, and not a range",
			longest, MaxLifetime))
	case longest >= 0 && longest < minLifetime:
		return check(validate.Violation("Life", "reaches %v seconds, expected at least %v", longest, minLifetime))
	}
	return check(checkRange("Life", &e.Life, 0, MaxLifetime))
}

func (e *Emitter) checkShape() error {
	isRound := e.Shape == Circle || e.Shape == Ring
	usesExtent := e.Shape == Line || e.Shape == Box
	return check(
		validate.Position("Position", e.Position),
		validate.Position("Extent", e.Extent),
		validate.InRange("Radius", e.Radius, 0, maxDistance),
		validate.InRange("Thickness", e.Thickness, 0, 2*e.Radius),
		checkEnum("Shape", e.Shape, Box),
		validate.Require("Extent", e.Extent == engine.Vec{} || usesExtent, "needs the shape to be a line or a box"),
		validate.Require("Radius", e.Radius == 0 || isRound, "needs the shape to be a circle or a ring"),
		validate.Require("Thickness", e.Thickness == 0 || e.Shape == Ring, "needs the shape to be a ring"),
		validate.Require("Outward", !e.Outward || isRound, "needs the shape to be a circle or a ring"),
	)
}

func (e *Emitter) checkSpace() error {
	err := check(
		checkEnum("Space", e.Space, Stream),
		validate.Position("Target", e.Target),
		validate.Require("Target", e.Target == engine.Vec{} || e.Space == Stream, "needs the space to be a stream"),
	)
	if err != nil || e.Space == World {
		return err
	}
	return check(
		validate.Require("Inherit", e.Inherit == 0, "needs world space: local particles move with their system"),
		validate.Require("Response", e.Response == 0, "needs world space"),
		validate.Require("Space", !e.collides(), "must be the world for particles that collide"),
		validate.Require("Space", e.Kind == "", "must be the world for particles that have a kind"),
		validate.Require("Space", e.Report == 0, "must be the world for particles that report events"),
		validate.Require("Space", e.getDecalTrigger() == 0, "must be the world for particles that stain"),
		validate.Require("Space", e.Parent == "", "must be the world for particles that have a parent"),
	)
}

func (e *Emitter) checkMotion() error {
	err := check(
		checkRange("Speed", &e.Speed, -maxDistance, maxDistance),
		validate.InRange("Direction", e.Direction, -maxAngle, maxAngle),
		validate.InRange("Spread", e.Spread, 0, 4*math.Pi),
		validate.InRange("Inherit", e.Inherit, -100, 100),
		validate.VecInRange("Gravity", e.Gravity, -maxDistance, maxDistance),
		validate.InRange("Drag", e.Drag, 0, 1e4),
		validate.InRange("AttractionJitter", e.AttractionJitter, 0, maxDistance),
		validate.InRange("SwirlJitter", e.SwirlJitter, 0, maxDistance),
		validate.InRange("Response", e.Response, -1e3, 1e3),
	)
	// These fields have the same names and limits in an Emitter and in a Force.
	ownForce := Force{
		Attraction: e.Attraction,
		Swirl:      e.Swirl,
		Turbulence: e.Turbulence,
		EddySize:   e.EddySize,
		EddyRate:   e.EddyRate,
	}
	return cmp.Or(err, ownForce.check(""))
}

func (e *Emitter) checkOrbit() error {
	err := check(
		checkRange("OrbitRadius", &e.OrbitRadius, -maxDistance, maxDistance),
		checkRange("OrbitEndRadius", e.OrbitEndRadius, -maxDistance, maxDistance),
		checkRange("OrbitAngle", &e.OrbitAngle, -maxAngle, maxAngle),
		checkRange("OrbitSpeed", &e.OrbitSpeed, -maxSpin, maxSpin),
		validate.Require("OrbitAngle", e.OrbitAngle == Range{} || e.hasOrbit(), "needs an orbit radius"),
		validate.Require("OrbitSpeed", e.OrbitSpeed == Range{} || e.hasOrbit(), "needs an orbit radius"),
	)
	if err != nil || !e.hasOrbit() {
		return err
	}
	const reason = "only offsets where a particle is drawn, so the particle cannot "
	return check(
		validate.Require("OrbitRadius", !e.collides(), reason+"collide"),
		validate.Require("OrbitRadius", e.Kind == "", reason+"have a kind"),
		validate.Require("OrbitRadius", e.Report == 0, reason+"report events"),
		validate.Require("OrbitRadius", e.getDecalTrigger() == 0, reason+"stain"),
		validate.Require("OrbitRadius", e.Light == 0, reason+"emit light"),
	)
}

// check returns an error that names call and the first invalid field. It allocates nothing for a valid force.
func (force *Force) check(call string) error {
	var eddySize validate.Rule
	if force.Turbulence != 0 {
		eddySize = validate.InRange("EddySize", force.EddySize, 0.001, maxDistance)
	}
	return validate.Check(call,
		validate.Position("Position", force.Position),
		validate.InRange("Radius", force.Radius, 0, maxDistance),
		validate.VecInRange("Wind", force.Wind, -maxDistance, maxDistance),
		checkSigned("Attraction", force.Attraction),
		checkSigned("Swirl", force.Swirl),
		validate.InRange("Turbulence", force.Turbulence, 0, maxDistance),
		validate.InRange("EddyRate", force.EddyRate, 0, 1000),
		eddySize,
		checkSigned("Blast", force.Blast),
	)
}
