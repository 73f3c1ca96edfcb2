package particles

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/internal/shader"
)

// This file derives from an Emitter's settings which features its particles use.

func (e *Emitter) hasInfiniteLifetime() bool { return math.IsInf(float64(e.Life[1]), 1) }

func (e *Emitter) collides() bool { return e.Collision != PassThrough || e.Phase != Dust }

func (e *Emitter) isLiquid() bool { return e.Phase == Liquid }

// canHitRepeatedly reports whether a particle keeps moving after a hit, and so can have several Hit events.
func (e *Emitter) canHitRepeatedly() bool {
	return e.collides() && e.Collision != Die && e.Collision != Stick
}

// getDecalTrigger returns the event at which a particle leaves a decal, or 0 if it leaves none.
func (e *Emitter) getDecalTrigger() Trigger {
	switch {
	case e.Stain.A == 0:
		return 0
	case e.collides():
		return Hit
	}
	return Death
}

// hasVaryingForces reports whether any force other than Gravity and Drag can act on the particles.
func (e *Emitter) hasVaryingForces() bool {
	hasJitter := e.AttractionJitter != 0 || e.SwirlJitter != 0
	return hasJitter || e.Attraction != 0 || e.Swirl != 0 || e.Turbulence != 0 || e.Response != 0
}

// getMaxLiveCount returns the limit on the live particles.
func (e *Emitter) getMaxLiveCount() int { return cmp.Or(e.Pool, MaxPool) }

func (e *Emitter) hasFade() bool { return e.FadeIn > 0 || e.FadeOut > 0 }

func (e *Emitter) hasOrbit() bool { return e.OrbitRadius != Range{} || e.OrbitEndRadius != nil }

func (e *Emitter) hasColorJitter() bool {
	return e.ColorJitter != Jitter{} || e.EndColorJitter != Jitter{}
}

// getVariationFlags returns the features of shaders/particles/variation.glsl that drawing the particles needs.
func (e *Emitter) getVariationFlags() (flags uint32) {
	if e.hasColorJitter() || e.hasFade() || e.BlendSpace == SRGB || e.InverseAlpha {
		flags |= shader.VaryColor
	}
	if e.EndSize != nil {
		flags |= shader.VarySize
	}
	if e.hasOrbit() {
		flags |= shader.VaryOrbit
	}
	if e.EndAngle != nil || e.Align != AlignNone {
		flags |= shader.VaryAngle
	}
	return flags
}

// estimateSpeed returns a particle's typical speed in the middle of its lifetime, without any forces but gravity.
func (e *Emitter) estimateSpeed() float32 {
	seconds := min(e.Life[0]+e.Life[1], 2*MaxLifetime) / 4
	if e.Drag > 0 {
		seconds = min(seconds, 1/e.Drag) // gravity then gives the terminal speed
	}
	spawnSpeed := (mgl32.Abs(e.Speed[0]) + mgl32.Abs(e.Speed[1])) / 2
	return engine.V(spawnSpeed, e.Gravity.Len()*seconds).Len()
}

// getSizeBounds returns the minimum and the maximum size over the lifetime, before SizeCurve is applied.
func (e *Emitter) getSizeBounds() Range {
	if e.EndSize == nil {
		return e.Size
	}
	return Range{max(min(e.Size[0], e.EndSize[0]), 0), max(e.Size[1], e.EndSize[1], 0)}
}

// getMaxSizeScale returns the largest value of SizeCurve.
func (e *Emitter) getMaxSizeScale() float32 {
	scale := e.SizeCurve.At(0)
	for _, key := range e.SizeCurve {
		scale = max(scale, key.Value)
	}
	return scale
}
