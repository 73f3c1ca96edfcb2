package designer

import (
	"cmp"
	"fmt"
	"math"
)

// readSizes returns the start size and the end size, multiplied by scale. end is nil if the size is constant.
// visibleFraction is the fraction of particles that the start size keeps.
func (c *converter) readSizes(scale float64) (start randomValue, end *randomValue, visibleFraction float64) {
	start = c.readRandomValue("startParticleSize", "startParticleSizeVariance", maxSize/scale).scale(scale)
	finish := c.readRandomValue("finishParticleSize", "finishParticleSizeVariance", maxSize/scale)
	isConstant := finish.mean == sameAsStart || finish.variance == 0 && finish.scale(scale) == start
	if !isConstant {
		return start, new(finish.scale(scale)), 1
	}
	start, visibleFraction = start.clipToPositive()
	return start, nil, cmp.Or(visibleFraction, 1) // if none is visible, keep them all at a size of 0
}

// readLifetimeFraction returns one of FFParticleSystem's times, as a fraction of the lifetime. A negative one is 0.
func (c *converter) readLifetimeFraction(key string) float64 {
	return max(c.readSigned(key, maxLifetimeFraction), 0)
}

// writeSpawnCurve grows particles from a size of 0 over their spawnTime.
func (c *converter) writeSpawnCurve() {
	fraction := c.readLifetimeFraction("spawnTime")
	switch {
	case fraction >= 1:
		c.writeKey("size_curve", formatNumbers(0, 1/fraction))
	case fraction >= 1e-6:
		c.writeKey("size_curve", fmt.Sprintf("[[0, 0], %s]", formatNumbers(fraction, 1)))
	}
}

// writeRotation ignores ySign, because rotation is clockwise on the screen in both formats.
func (c *converter) writeRotation(isRadiusMode bool) {
	start := c.readRandomValue("rotationStart", "rotationStartVariance", maxDegrees)
	end := c.readRandomValue("rotationEnd", "rotationEndVariance", maxDegrees)
	isAlignedToVelocity := c.readBool("rotationIsDir")
	isAlignedToEmissionAngle := c.readBool("emitAngleAlignedRotation")
	switch {
	case isAlignedToVelocity && !isRadiusMode:
		// cocos2d replaces the start rotation, but still rotates by the difference of the two random values.
		end = randomValue{end.mean - start.mean, math.Hypot(start.variance, end.variance)}
		start = randomValue{}
		if c.readSpeed() != (randomValue{}) {
			c.writeKey("align", `"velocity"`)
		}
	case isAlignedToEmissionAngle:
		if isRadiusMode { // FFParticleSystem samples this angle independently of the orbit angle
			c.writeDirection()
		}
		c.writeKey("align", `"direction"`)
	}
	c.writeNonzeroRange("angle", start)
	if end != start || end.variance != 0 {
		c.writeKey("end_angle", formatRange(end))
	}
}

func (c *converter) writeColors() {
	if c.has("tinted") && !c.readBool("tinted") {
		return // FFParticleSystem then draws the texture unmodulated
	}
	start, startJitter := c.readColor("startColor")
	end, endJitter := c.readColor("finishColor")
	c.writeKey("color", fmt.Sprintf("[%q, %q]", start, end))
	c.writeNonzero("color_jitter", startJitter...)
	c.writeNonzero("end_color_jitter", endJitter...)
	c.writeNonzero("fade_in", c.readLifetimeFraction("fadeInTime"))
	c.writeNonzero("fade_out", c.readLifetimeFraction("fadeOutTime"))
}

// readColor returns the color whose keys start with keyPrefix as "#rrggbbaa", and the variance of each channel.
func (c *converter) readColor(keyPrefix string) (hexColor string, jitter []float64) {
	hexColor = "#"
	for _, name := range []string{"Red", "Green", "Blue", "Alpha"} {
		channel := c.readRandomValue(keyPrefix+name, keyPrefix+"Variance"+name, maxColorChannel)
		hexColor += fmt.Sprintf("%02x", int(math.Round(255*min(max(channel.mean, 0), 1))))
		jitter = append(jitter, channel.variance)
	}
	return hexColor, jitter
}

// blendFactor is an argument of OpenGL's glBlendFunc.
type blendFactor int

const (
	glZero             blendFactor = 0
	glOne              blendFactor = 1
	glSrcColor         blendFactor = 768
	glOneMinusSrcColor blendFactor = 769
	glSrcAlpha         blendFactor = 770
	glOneMinusSrcAlpha blendFactor = 771
	glDstAlpha         blendFactor = 772
	glOneMinusDstAlpha blendFactor = 773
	glDstColor         blendFactor = 774
	glOneMinusDstColor blendFactor = 775
	glSrcAlphaSaturate blendFactor = 776
)

func (f blendFactor) String() string {
	names := map[blendFactor]string{
		glZero:             "ZERO",
		glOne:              "ONE",
		glSrcColor:         "SRC_COLOR",
		glOneMinusSrcColor: "ONE_MINUS_SRC_COLOR",
		glSrcAlpha:         "SRC_ALPHA",
		glOneMinusSrcAlpha: "ONE_MINUS_SRC_ALPHA",
		glDstAlpha:         "DST_ALPHA",
		glOneMinusDstAlpha: "ONE_MINUS_DST_ALPHA",
		glDstColor:         "DST_COLOR",
		glOneMinusDstColor: "ONE_MINUS_DST_COLOR",
		glSrcAlphaSaturate: "SRC_ALPHA_SATURATE",
	}
	return fmt.Sprintf("%d (%s)", int(f), cmp.Or(names[f], "no blend factor"))
}

func (c *converter) readBlendFactor(key string, defaultFactor blendFactor) blendFactor {
	if !c.has(key) {
		return defaultFactor
	}
	return blendFactor(c.readInteger(key, 0, math.MaxUint16))
}

// writeBlending assumes an opaque framebuffer, where DST_ALPHA is ONE and ONE_MINUS_DST_ALPHA is ZERO.
func (c *converter) writeBlending() {
	source := c.readBlendFactor("blendFuncSource", glSrcAlpha)
	destination := c.readBlendFactor("blendFuncDestination", glOneMinusSrcAlpha)
	isSourceOver := destination == glOneMinusSrcAlpha
	switch {
	case isSourceOver:
		c.writeKey("blend", `"alpha"`)
	case destination == glOne || destination == glDstAlpha:
		c.writeKey("blend", `"add"`)
	default:
		c.failf("blendFuncDestination", "is %s, and Brume supports only ONE, DST_ALPHA and ONE_MINUS_SRC_ALPHA",
			destination)
	}
	c.writeKey("blend_space", `"srgb"`)
	switch {
	case source == glSrcAlpha: // the default of an emitter
	case source == glOne && isSourceOver: // the same, since for this pair the runtimes premultiply the color
	case source == glOne || source == glDstAlpha:
		c.writeKey("premultiplied", "true")
	case source == glOneMinusSrcAlpha:
		c.writeKey("premultiplied", "true")
		c.writeKey("inverse_alpha", "true")
	case isSourceOver && (source == glZero || source == glOneMinusDstAlpha):
		c.writeKey("intensity", "0")
	default:
		c.failf("blendFuncSource", "is %s, and with this destination Brume supports only "+
			"SRC_ALPHA, ONE_MINUS_SRC_ALPHA, ONE and DST_ALPHA", source)
	}
}
