// Package particles is a GPU particle system: particles are spawned, simulated and drawn by shaders, in pools.
//
// An [Effect] is plain data, from Go or from a file. [New] starts a [System] from one. The system is simulated once
// per frame until it is closed, and is drawn in each frame and view in which [System.Draw] is called.
//
// A system must be used only on its engine's goroutine.
package particles

import (
	"image"
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/solid"
)

// Effect is a set of emitters that move together and are drawn in order.
type Effect struct {
	Emitters []Emitter
	// Reactions apply to all of an engine's particles while the effect runs.
	Reactions []Reaction
	// Forces move with the system, and act until all of its emitters are stopped. Each start applies their Blast.
	Forces []Force
	// Solids are scenery for previewing the effect on its own. [New] ignores them.
	Solids []solid.Shape
}

// Emitter describes how one type of particle is spawned, moves and is drawn. A zero field is not replaced by a
// default, so start from [Plain] or another preset.
//
// Lengths are in world units, times in seconds and angles in radians. In an effect file, each field's key is its name
// in snake case, and angles are in degrees.
type Emitter struct {
	// Name identifies the emitter to [System.Part], to Parent and in errors.
	Name string
	// Pool is the capacity: the maximum number of live particles. Spawns beyond it are dropped and counted.
	// With a Pool of zero, the capacity grows as needed.
	Pool int

	// Rate is the number of particles spawned per second.
	Rate float64
	// Burst is the number of particles spawned at the start.
	Burst int
	// BurstEvery, unless it is zero, is the interval at which the burst repeats.
	BurstEvery float64
	// Delay is the time from [System.Start] to the emitter's own start.
	Delay float64
	// Duration, unless it is zero, is the time from the emitter's start until Rate and the bursts stop spawning.
	Duration float64
	// Prewarm is the time that is simulated before the emitter's first frame.
	Prewarm float64
	// Life is a particle's lifetime. See [InfiniteLifetime].
	Life Range

	// Parent makes this a sub-emitter. It is the Name of an emitter in the same effect, whose particles spawn this
	// one's on the GPU. Children spawn around the parent particle. After a [Hit], their up is the surface normal.
	Parent string
	// On is the parent particle's event that spawns children: exactly one of [Birth], [Hit] and [Death].
	On Trigger `flags:"birth,hit,death"`
	// Count is the number of children per event.
	Count int
	// Chance is the probability that an event spawns any children.
	Chance float32

	// Position is the center of the shape, relative to the system's position.
	Position engine.Vec
	// Shape is the region over which spawn positions are uniformly distributed.
	Shape Shape `choices:"point,line,circle,ring,box"`
	// Extent is the width and height of a [Box], or the vector from one end of a [Line] to the other.
	Extent engine.Vec
	// Radius is the radius of a [Circle] or a [Ring].
	Radius float32
	// Thickness is the width of a [Ring], centered on its Radius.
	Thickness float32
	// Space is the simulation space, which decides whether particles follow the system when it moves.
	Space Space `choices:"world,local,stream"`
	// Target is the end point of a [Stream], relative to the system's position, until [System.AimAt] replaces it.
	Target engine.Vec

	// Speed is the initial speed.
	Speed Range
	// Direction is the angle of the initial velocity: 0 is right, and π/2 is down.
	Direction float32 `unit:"degrees"`
	// Spread is the full angle of the cone around Direction. From 2π to its limit of 4π, the cone overlaps itself.
	Spread float32 `unit:"degrees"`
	// Outward measures Direction from the outward radial direction of a [Circle] or a [Ring].
	Outward bool
	// Inherit is the fraction of the system's velocity, or of the parent particle's, that is added at spawn.
	Inherit float32

	// Gravity is a constant acceleration.
	Gravity engine.Vec
	// Drag is the linear damping rate: each second multiplies the velocity by e^−Drag.
	Drag float32
	// Attraction is a radial acceleration toward the emitter's current position. A negative value repels.
	Attraction float32
	// Swirl is a tangential acceleration around that position, clockwise.
	Swirl float32
	// AttractionJitter and SwirlJitter are the largest random deviations of a particle's Attraction and Swirl.
	AttractionJitter, SwirlJitter float32
	// Turbulence is the typical acceleration from a noise field of eddies.
	Turbulence float32
	// EddySize is the noise scale: the width of an eddy.
	EddySize float32
	// EddyRate is the noise frequency: about how many times per second an eddy reverses and returns.
	EddyRate float32
	// Response is the force scale: it multiplies the effect of each [Force] on the particles.
	Response float32

	// OrbitRadius offsets where a particle is drawn by that distance, toward its orbit angle.
	OrbitRadius Range
	// OrbitAngle is the initial orbit angle, in the simulation space. OrbitSpeed is its rate, in radians per second.
	OrbitAngle, OrbitSpeed Range `unit:"degrees"`
	// OrbitEndRadius, if set, is the orbit radius at the end of the lifetime. The radius is interpolated linearly.
	OrbitEndRadius *Range

	// Kind identifies the particles to reactions, sensors and events. Several emitters may have the same one.
	Kind string
	// Phase selects how the particles interact with each other.
	Phase Phase `choices:"dust,liquid,gas"`
	// Mass is the mass of one particle.
	Mass float32
	// Collision is the response to hitting a solid. A liquid or a gas never passes through.
	Collision Collision `choices:"none,bounce,stick,die"`
	// CollisionRadius is the fraction of a particle's radius, half of its current size, that collides.
	// At 0 it collides as a point, and at 1 as a disc of its size. It must be 0 for a liquid.
	CollisionRadius float32
	// Bounce is the coefficient of restitution: the fraction of the speed along the surface normal that a particle
	// keeps. It applies only to [Dust].
	Bounce float32
	// Friction is the coefficient of friction: a particle rests on a slope of up to that gradient.
	// A liquid is only slowed.
	Friction float32
	// Agitation is the thermal speed of a [Gas]: the typical speed along each axis. Pressure is proportional to its
	// square.
	Agitation float32
	// Viscosity is the viscosity of a [Liquid], from 0 to 1.
	Viscosity float32
	// Depth is the depth that a [Liquid]'s minimum stiffness supports. A deeper liquid stiffens automatically.
	// The cost of simulation is proportional to its square root.
	Depth float32
	// Report is the set of triggers that are read back, each as an [Event].
	Report Trigger `flags:"birth,hit,death"`
	// Stain, unless it is transparent, is the color of a permanent decal that a particle leaves where it hits a solid
	// or, if it does not collide, where it dies. See package stain.
	Stain engine.Color
	// StainSize is the width of that decal.
	StainSize Range

	// Size is a particle's width, or the longer side of its texture. All of an engine's liquids must have the same
	// constant Size.
	Size Range
	// EndSize, if set, is the size at the end of the lifetime. The size is interpolated linearly, and clamped at zero,
	// so with an EndSize both ranges may include negative values.
	EndSize *Range
	// SizeCurve multiplies the size over the lifetime. An empty curve is 1.
	SizeCurve engine.Curve
	// Angle is a particle's initial rotation.
	Angle Range `unit:"degrees"`
	// EndAngle, if set, is the rotation at the end of the lifetime. The rotation is interpolated linearly, and Spin
	// adds to it.
	EndAngle *Range `unit:"degrees"`
	// Align selects the direction from which Angle and EndAngle are measured.
	Align Alignment `choices:"none,direction,velocity"`
	// Spin is the angular velocity, in radians per second.
	Spin Range `unit:"degrees"`
	// Color is the color over the lifetime. An empty gradient is white.
	Color engine.Gradient
	// ColorJitter and EndColorJitter randomize each particle's color at the start and at the end of its lifetime.
	ColorJitter, EndColorJitter Jitter `expected:"[red, green, blue, alpha]"`
	// FadeIn and FadeOut are the fractions of the lifetime over which alpha rises from zero, and falls to zero.
	FadeIn, FadeOut float32
	// InverseAlpha multiplies each pixel's color by one minus its alpha, as the source factor ONE_MINUS_SRC_ALPHA does.
	InverseAlpha bool
	// Premultiplied treats Color as premultiplied: its alpha only occludes the background, and does not scale its RGB.
	Premultiplied bool
	// Intensity multiplies the color's linear RGB, but not its alpha.
	Intensity Range
	// Form is the primitive that is drawn for a particle with no texture.
	Form Form `choices:"square,disc,glow"`
	// Texture, if set, is multiplied by the color.
	Texture Texture
	// Columns and Rows, unless they are zero, divide the texture into the frames of a flipbook animation.
	Columns, Rows int
	// Frames is the number of those frames that are used, in row-major order. Zero means all.
	Frames int
	// FrameRate, in frames per second, loops the flipbook from a random frame for each particle. At zero, the flipbook
	// plays once over the lifetime.
	FrameRate float32
	// Stretch aligns a particle with its velocity, and lengthens it by the distance that it travels in that time.
	Stretch float32
	// Trail is the length, in seconds, of a ribbon through a particle's past positions.
	Trail float32
	// Foam is the color of a [Liquid] at its edge and where it moves fast. The rest has the first color of Color.
	Foam engine.Color
	// Blend is the blend mode.
	Blend Blend `choices:"add,alpha"`
	// BlendSpace is the color space in which particles are blended.
	BlendSpace BlendSpace `choices:"linear,srgb"`
	// Lit multiplies particles by the view's lighting, as suits smoke. Otherwise they are emissive.
	Lit bool
	// Clearable lets the lanterns of package fog hide the particles, as they do fog.
	Clearable bool
	// Light is the fraction of each particle's current color that it emits as a light source, in a view that has other
	// lights. LightRadius and Burn are the Radius and the Burn (fog dissipation) of that light. See package light.
	Light, LightRadius, Burn float32
}

// cloneOptionalRanges replaces each *Range with a copy, so that e shares none with the Emitter that it was copied from.
func (e *Emitter) cloneOptionalRanges() {
	for _, field := range []**Range{&e.EndSize, &e.EndAngle, &e.OrbitEndRadius} {
		if *field != nil {
			*field = new(**field)
		}
	}
}

// Range is a minimum and a maximum. Each particle draws a uniformly distributed value between them.
type Range [2]float32

// Exactly returns the constant range whose only value is v.
func Exactly(v float32) Range { return Range{v, v} }

// InfiniteLifetime returns the Life of particles that last until [System.Clear].
// They keep their initial color and size.
func InfiniteLifetime() Range { return Exactly(float32(math.Inf(1))) }

// Jitter is the largest random deviation of each of a color's red, green, blue and alpha, as sRGB values.
// The result is clamped to the range from 0 to 1.
type Jitter [4]float32

// Texture is an [*engine.Image], or an [image.Image] that is uploaded when a system starts.
// Systems whose Texture is the same pointer share the upload.
type Texture interface{ Bounds() image.Rectangle }

// Shape is the region in which an emitter spawns particles.
type Shape uint8

// The emitter shapes.
const (
	Point Shape = iota
	Line
	Circle // filled
	Ring
	Box // filled
)

// Space is the coordinate space in which particles are simulated.
type Space uint8

const (
	// World particles are unaffected when their system moves.
	World Space = iota
	// Local particles move and rotate with their system, and so does their gravity.
	Local
	// Stream particles are Local, and also travel from their system to its target over their lifetime, even while
	// either moves.
	Stream
)

// Phase is the model of the interaction between particles.
type Phase uint8

const (
	// Dust is ballistic: its particles do not interact.
	Dust Phase = iota
	// Liquid is an SPH fluid, which conserves its volume and is drawn as one surface.
	Liquid
	// Gas is an ideal gas, which fills its container and exerts pressure on it. It needs a Drag above zero.
	Gas
)

// Collision is a particle's response to hitting a solid that blocks particles.
type Collision uint8

// The collision responses.
const (
	PassThrough Collision = iota
	Bounce
	Stick // and move with the solid until that is removed
	Die
)

// Trigger is a bit mask of the events in a particle's lifetime.
type Trigger uint8

const (
	// Birth is a particle's spawn.
	Birth Trigger = 1 << iota
	// Hit is an impact on a solid. Resting and sliding contacts are not hits.
	Hit
	// Death is a particle's removal, at the end of its lifetime or at a solid.
	Death
	// Reacted is a [Reaction]. It occurs only in an [Event].
	Reacted
)

// Form is the primitive that is drawn for an untextured particle.
type Form uint8

// The primitives.
const (
	Square Form = iota
	Disc
	Glow // a radial falloff to zero
)

// Alignment is the direction from which a particle's rotation is measured.
type Alignment uint8

const (
	// AlignNone measures from the x axis of the simulation space.
	AlignNone Alignment = iota
	// AlignDirection measures from the particle's own direction within the Spread, whatever its speed.
	AlignDirection
	// AlignVelocity is AlignDirection, reversed for a particle whose speed is negative.
	AlignVelocity
)

// Blend is a blend mode.
type Blend uint8

const (
	// Add is additive blending, scaled by alpha.
	Add Blend = iota
	// Alpha is source-over blending. Younger particles are drawn over older ones.
	Alpha
)

// BlendSpace is the color space in which particles are filtered and blended.
type BlendSpace uint8

const (
	// LinearRGB sums linear values, which may exceed white.
	LinearRGB BlendSpace = iota
	// SRGB sums 8-bit sRGB values and saturates at white, as particle editors and most 2D engines do.
	SRGB
)
