// Per-particle variation beyond the ranges of render_params.glsl: color jitter, end size, end angle, orbit and
// alignment. Include it after render_params.glsl and quad.glsl.
#include "lib/srgb.glsl"

// Returns the particle's n-th random value in (0, 1), for n from 1 to 5. Other files use the hashes up to 8.
float sampleRandom(Appearance particle, uint n) {
    return toUnitFloat(hash(getSeed(particle.header), 8 + n));
}

// Returns the color of the curve key at texel, in sRGB with straight alpha.
vec4 loadCurveSRGB(int texel) {
    return imageLoad(curves, texel + 1).yzwx;
}

// Returns a random offset of at most jitter per channel. It is clamped, so that color plus the offset is in range.
vec4 sampleColorOffset(vec4 color, vec4 jitter, uint randomBits) {
    return clamp(color + jitter * (2.0 * unpackUnorm4x8(randomBits) - 1.0), vec4(0.0), max(color, 1.0)) - color;
}

// Applies the color jitter and the fades.
void varyColor(ParticleRenderParams params, inout Appearance particle, out float alpha) {
    uint seed = getSeed(particle.header);
    vec4 startColor = loadCurveSRGB(int(params.firstCurveTexel));
    vec4 startOffset = sampleColorOffset(startColor, colorJitter, hash(seed, 14));
    vec4 endColor = loadCurveSRGB(int(params.firstCurveTexel + 2 * CURVE_STEPS));
    vec4 endOffset = sampleColorOffset(endColor, endColorJitter, hash(seed, 15));
    vec4 curveColor = mix(
        loadCurveSRGB(particle.curveTexel), loadCurveSRGB(particle.curveTexel + 2), particle.curveWeight);
    vec4 srgb = max(curveColor + mix(startOffset, endOffset, particle.lifeFraction), 0.0);
    vec2 fades = min((vec2(particle.lifeFraction, 1.0 - particle.lifeFraction) + 1e-9) / (fadeFractions + 1e-9), 1.0);
    alpha = min(srgb.a, 1.0) * fades.x * fades.y;
    vec3 rgb = IS_SRGB ? srgb.rgb : decodeSRGB(srgb.rgb);
    particle.color = rgb * max(alpha, isPremultiplied) * sampleIntensity(params, seed);
}

void varySize(ParticleRenderParams params, inout Appearance particle) {
    uint seed = getSeed(particle.header);
    float size = interpolateSize(params.sizeRange, endSizeRange, seed, hasEndSize * particle.lifeFraction);
    particle.size = particle.sizeScale * size;
    particle.isVisible = particle.isAlive && particle.size > 0.0;
}

// Adds the orbit's offset and velocity.
void applyOrbit(ParticleRenderParams params, inout Appearance particle) {
    float startRadius = lerpRange(orbitRadiusRange, sampleRandom(particle, 1));
    float radiusChange = hasOrbitEndRadius * (lerpRange(orbitEndRadiusRange, sampleRandom(particle, 2)) - startRadius);
    float radius = startRadius + radiusChange * particle.lifeFraction;
    float spin = lerpRange(orbitSpinRange, sampleRandom(particle, 3));
    float angle = lerpRange(orbitAngleRange, sampleRandom(particle, 4)) + computeSpinAngle(spin, params, particle);
    vec2 radialAxis = rotate(heading(angle), params.xAxis);
    particle.center += radius * radialAxis;
    bool isLifetimeInfinite = params.clock.tickSeconds == 0.0;
    float radialSpeed = isLifetimeInfinite ? 0.0 : radiusChange / getLifetime(particle.header, params.clock);
    particle.velocity += rotate(vec2(radialSpeed, radius * spin * SPIN_UNIT / tickSeconds), radialAxis);
}

// Returns the rotation so far from the particle's start angle toward its end angle.
float computeAngleChange(ParticleRenderParams params, Appearance particle) {
    float endAngle = lerpRange(endAngleRange, sampleRandom(particle, 5));
    return hasEndAngle * particle.lifeFraction * (endAngle - sampleStartAngle(params, getSeed(particle.header)));
}

// Returns the unit vector along which a particle spawned. If the stored velocity has been overwritten or is zero, the
// direction is recomputed from the seed, as in spawn.comp.
vec2 computeSpawnDirection(uint seed, int slot) {
    float speed = sampleSpawnSpeed(spawnSpeedRange, seed);
    vec2 velocity = imageLoad(states, slot).zw;
    float radialAngle = 2.0 * PI * sampleShapeCoords(seed).x;
    vec2 direction = heading(sampleSpawnAngle(spawnDirectionRange, seed) + isOutward * radialAngle);
    if (storesSpawnVelocity != 0.0 && abs(speed) > 1e-3 && length(velocity) > 1e-6) {
        direction = normalize(velocity) * sign(speed);
    }
    return flipsNegativeSpeed != 0.0 && speed < 0.0 ? -direction : direction;
}
