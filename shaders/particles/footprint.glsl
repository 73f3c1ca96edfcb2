// The rectangle of pixels that a particle covers. Quads and splats share this code, so that their images match.
#include "particles/render_params.glsl"
#include "particles/quad.glsl"
#include "particles/variation.glsl"

// An oriented rectangle, in pixels. Antialiasing extends it by half a pixel on each side.
struct Footprint {
    vec2 center;
    vec2 xAxis; // a unit vector
    vec2 extent;
    float mipLevel;
    float coverage; // below 1 for a stretched particle that is thinner than a pixel
};

// Returns the particle in a slot with all variation applied, and its alpha.
Appearance loadVariedAppearance(ParticleRenderParams params, int slot, out float alpha) {
    Appearance particle = loadAppearance(params, slot);
    if ((VARIATION & VARY_COLOR) != 0) {
        varyColor(params, particle, alpha);
    } else {
        alpha = loadAlpha(particle);
    }
    if ((VARIATION & VARY_SIZE) != 0) {
        varySize(params, particle);
    }
    if ((VARIATION & VARY_ORBIT) != 0) {
        applyOrbit(params, particle);
    }
    return particle;
}

// Returns the footprint of a particle that is not a point sprite.
Footprint computeFootprint(ParticleRenderParams params, Appearance particle, int slot) {
    vec2 extent = particle.size * params.aspect;
    float mipLevel = computeMipLevel(params, particle);
    if (IS_STRETCHED) {
        // It is aligned with the velocity, and extends back to the position of stretchSeconds ago.
        float speed = length(particle.velocity);
        vec2 xAxis = speed > 1e-3 ? particle.velocity / speed : normalize(params.xAxis);
        float travel = speed * stretchSeconds;
        vec2 center = particle.center - 0.5 * travel * xAxis;
        return Footprint(center, xAxis, max(extent, 1.0) + vec2(travel, 0.0), mipLevel, min(extent.y, 1.0));
    }
    if (isFormRound()) {
        return Footprint(particle.center, vec2(1.0, 0.0), extent, mipLevel, 1.0);
    }
    vec2 xAxis = computeScreenAxis(params, particle);
    if ((VARIATION & VARY_ANGLE) != 0) {
        xAxis = rotate(heading(computeAngleChange(params, particle)), xAxis);
        if (isAligned != 0.0) {
            xAxis = rotate(computeSpawnDirection(getSeed(particle.header), slot), xAxis);
        }
    }
    return Footprint(particle.center, xAxis, extent, mipLevel, 1.0);
}

// Returns the column and row of the particle's flipbook frame. A looping flipbook starts at a random frame.
vec2 selectFrame(ParticleRenderParams params, Appearance particle) {
    if (FRAME_FILTER == FRAME_FILTER_NONE) {
        return vec2(0.0);
    }
    float ageTicks = float(params.clock.currentTick - getSpawnTick(particle.header));
    float loopCount = ageTicks * tickSeconds * frameRate / frameCount + toUnitFloat(hash(getSeed(particle.header), 6));
    float progress = frameRate == 0.0 ? particle.lifeFraction : fract(loopCount);
    float frame = min(floor(progress * frameCount), frameCount - 1.0);
    float row = floor((frame + 0.5) / columnCount);
    return vec2(frame - row * columnCount, row);
}
