package designer

import (
	"fmt"
	"math"
	"path"
	"strconv"
	"strings"

	"github.com/brume-engine/brume/engine/particles"
)

// Limits on the magnitude of settings. A value plus its variance stays within the limits of a particles.Emitter.
const (
	maxParticleCount    = 10_000_000
	maxSeconds          = particles.MaxLifetime / 2
	maxDistance         = 1e8 // also limits speeds and accelerations
	maxDegrees          = 50_000
	maxSize             = 100_000
	maxLifetimeFraction = 100
	maxColorChannel     = 100
)

const (
	// frameSeconds is the time step of the runtimes.
	frameSeconds = 1.0 / 60
	// minLifetime is the shortest lifetime, in seconds, at which a particle is considered visible.
	minLifetime = 1e-3
)

// Special values of settings.
const (
	sameAsStart         = -1 // of finishParticleSize and minRadius
	emitterTypeRadius   = 1  // 0 is gravity mode
	positionTypeGrouped = 2  // 0 is free, and 1 is relative
)

// converter writes the settings of one file as an [[emitter]] table.
type converter struct {
	*settings
	tomlWriter
	// ySign is 1 if the file's y axis points down, as Brume's does, and -1 if it points up.
	ySign float64
}

func (c *converter) writeEmitter(fileName string, texture texture, textureName string) {
	c.rejectAtlasAnimation()
	c.ySign = c.readYSign()
	fmt.Fprintf(&c.output, "# Converted from %s.\n\n[[emitter]]\n", formatString(fileName))
	c.writeKey("name", formatString(strings.TrimSuffix(fileName, path.Ext(fileName))))
	size, endSize, visibleFraction := c.readSizes(texture.getSizeScale())
	c.writeSpawning(visibleFraction)
	c.endGroup()

	isRadiusMode := c.readInteger("emitterType", 0, 1) == emitterTypeRadius
	isGrouped := c.readInteger("positionType", 0, 2) == positionTypeGrouped
	// Grouped particles move with their emitter, and so do all those of a .pex file in radius mode.
	if isGrouped || isRadiusMode && !c.isPlist {
		c.writeKey("space", `"local"`)
	}
	if isRadiusMode {
		c.writeRadiusMode()
	} else {
		c.writeGravityMode()
	}
	c.endGroup()

	c.writeKey("size", formatRange(size))
	if endSize != nil {
		c.writeKey("end_size", formatRange(*endSize))
	}
	c.writeSpawnCurve()
	c.writeRotation(isRadiusMode)
	c.writeColors()
	c.writeBlending()
	if texture.png == nil {
		c.writeKey("form", `"glow"`)
	} else {
		c.writeKey("texture", formatString(textureName))
	}
}

// rejectAtlasAnimation fails on the settings with which other runtimes select frames from a texture atlas.
// The description of that atlas is not in the file.
func (c *converter) rejectAtlasAnimation() {
	for _, key := range []string{"animation", "isAnimated"} {
		text := c.getText(key)
		number, err := strconv.ParseFloat(text, 64)
		isOff := text == "" || strings.EqualFold(text, "false") || err == nil && number == 0
		if !isOff {
			c.failf(key, "is set, but animation from a texture atlas is not supported")
		}
	}
}

// readYSign applies yCoordFlipped: 1 means that y points up, -1 down, and 0 the format's default.
func (c *converter) readYSign() float64 {
	flag := c.readInteger("yCoordFlipped", -1, 1)
	if flag == 1 || flag == 0 && c.isPlist {
		return -1
	}
	return 1
}

// writeSpawning writes the pool, the rate, the lifetime and the duration. The runtimes also spawn particles whose
// lifetime or size is not positive; the rate and the pool here exclude those. visibleFraction is the fraction of
// particles with a positive size.
func (c *converter) writeSpawning(visibleFraction float64) {
	capacity := math.Trunc(c.readNumber("maxParticles", 1, maxParticleCount)) // as the runtimes do
	lifespan := c.readRandomValue("particleLifespan", "particleLifespanVariance", maxSeconds)
	lifetime, liveFraction := lifespan.clipToPositive()
	if lifetime.mean+lifetime.variance < minLifetime {
		c.failf("particleLifespan", "is %.7g, and with its variance must reach %g seconds for a particle to be visible",
			lifespan.mean, minLifetime)
	}
	rate := capacity / frameSeconds // with no lifespan to divide by, the runtimes fill the pool in each frame
	if lifespan.mean > 0 {
		rate = capacity / max(lifespan.mean, minLifetime)
	}
	explicitRate := c.readNumber("emissionRate", 0, 1e9) // written by Cocos Creator
	if explicitRate > 0 {
		rate = explicitRate
	}
	c.writeKey("pool", strconv.Itoa(max(int(math.Round(capacity*visibleFraction)), 1)))
	c.writeNonzero("rate", rate*liveFraction*visibleFraction)
	c.writeKey("life", formatRange(lifetime))

	duration := c.readSigned("duration", maxSeconds)
	if duration >= 0 && c.has("duration") {
		// The runtimes test the duration after a frame's spawns, so an emitter runs for at least one frame.
		c.writeNonzero("duration", max(duration, frameSeconds))
	}
}

func (c *converter) writeGravityMode() {
	halfWidth := math.Abs(c.readSigned("sourcePositionVariancex", maxDistance))
	halfHeight := math.Abs(c.readSigned("sourcePositionVariancey", maxDistance))
	if halfWidth+halfHeight > 0 {
		c.writeKey("shape", `"box"`)
		c.writeNonzero("extent", 2*halfWidth, 2*halfHeight)
	}
	c.writeNonzeroRange("speed", c.readSpeed())
	c.writeDirection()
	c.writeNonzero("gravity", c.readSigned("gravityx", maxDistance), c.ySign*c.readSigned("gravityy", maxDistance))

	attraction := c.readRandomValue("radialAcceleration", "radialAccelVariance", maxDistance).scale(-1)
	c.writeNonzero("attraction", attraction.mean)
	c.writeNonzero("attraction_jitter", attraction.variance)
	swirl := c.readRandomValue("tangentialAcceleration", "tangentialAccelVariance", maxDistance).scale(c.ySign)
	c.writeNonzero("swirl", swirl.mean)
	c.writeNonzero("swirl_jitter", swirl.variance)
}

func (c *converter) readSpeed() randomValue {
	return c.readRandomValue("speed", "speedVariance", maxDistance)
}

func (c *converter) writeDirection() {
	angle := c.readEmissionAngle(0)
	c.writeNonzero("direction", angle.mean)
	c.writeNonzero("spread", 2*angle.variance)
}

// readEmissionAngle returns the setting "angle" in Brume's axes, plus offsetDegrees.
func (c *converter) readEmissionAngle(offsetDegrees float64) randomValue {
	angle := c.readRandomValue("angle", "angleVariance", maxDegrees).scale(c.ySign)
	if angle.variance >= 360 { // a range of two or more turns is nearly uniform
		return randomValue{0, 180}
	}
	return randomValue{math.Remainder(angle.mean+offsetDegrees, 360), angle.variance}
}

func (c *converter) writeRadiusMode() {
	startRadius := c.readRandomValue("maxRadius", "maxRadiusVariance", maxDistance)
	endRadius := c.readRandomValue("minRadius", "minRadiusVariance", maxDistance)
	hasEndRadius := endRadius.mean != sameAsStart
	if !hasEndRadius && math.Abs(startRadius.mean)+startRadius.variance < 1e-6 {
		return // the particles stay at the center
	}
	c.writeNonzeroRange("orbit_radius", startRadius)
	if hasEndRadius {
		c.writeKey("orbit_end_radius", formatRange(endRadius))
	}
	c.writeNonzeroRange("orbit_angle", c.readEmissionAngle(180)) // the runtimes subtract the offset from the center
	angularVelocity := c.readRandomValue("rotatePerSecond", "rotatePerSecondVariance", maxDegrees)
	c.writeNonzeroRange("orbit_speed", angularVelocity.scale(c.ySign))
}
