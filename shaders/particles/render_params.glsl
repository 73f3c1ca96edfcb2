// Computes a particle's screen position, size and color in a view. Quads and splats share this code, so that their
// images match. Reserves bindings 1 to 3, and specialization constants 0 and 1.
#include "lib/plane.glsl"
#include "particles/form.glsl"
#include "particles/particle.glsl"

// One emitter's parameters for a view. Each range is a minimum and a maximum.
struct ParticleRenderParams {
    ParticleClock clock;
    vec2 origin;        // the point of the simulation space that maps to originPixel
    vec2 originPixel;
    vec2 xAxis;         // of the simulation space, in pixels
    vec2 gravity;
    vec2 sizeRange;     // in pixels
    vec2 intensityRange;
    vec2 angleRange;    // in radians
    vec2 spinRange;     // in SPIN_UNIT per tick
    vec2 aspect;        // the width and height of a particle of size 1
    vec2 streamTravel;  // from the start of a particles.Stream to its target, in pixels
    float isStream;     // 0 or 1
    float drag;
    float isAnalytic;   // 1 if the stored state is the state at the spawn, 0 if it is the current state
    float maxPointSize; // in pixels; see PointSprite
    float textureSide;  // the longer side of the texture or flipbook frame, in texels
    uint firstCurveTexel;
};

layout(constant_id = 1) const bool HAS_DRAG = true;

layout(binding = 1, rg32ui) uniform readonly uimageBuffer headers;
layout(binding = 2, rgba32f) uniform readonly imageBuffer states;
layout(binding = 3, rgba32f) uniform readonly imageBuffer curves;

// A particle's attributes at the current tick. Lengths are in pixels.
struct Appearance {
    bool isAlive;
    bool isVisible;
    uvec2 header;
    vec2 center;
    vec2 velocity;
    float lifeFraction; // age / lifetime
    float sizeScale;    // the value of the size curve
    float size;
    vec3 color;         // premultiplied linear RGB
    int curveTexel;     // of the curve key at or before lifeFraction
    float curveWeight;  // of the next key
};

float sampleIntensity(ParticleRenderParams params, uint seed) {
    return lerpRange(params.intensityRange, toUnitFloat(seed, 0, 8));
}

Appearance computeAppearance(ParticleRenderParams params, uvec2 header, vec4 state) {
    Appearance particle;
    particle.header = header;
    float age = getAge(header, params.clock);
    float lifetime = getLifetime(header, params.clock);

    // Subtracting the origin first keeps slow motion precise far from the world's origin.
    state.xy -= params.origin;
    state = integrateState(state, params.gravity, HAS_DRAG ? params.drag : 0.0, age * params.isAnalytic);
    particle.lifeFraction = min(age / lifetime, MAX_LIFE_FRACTION);
    // In a stream the simulated motion is scaled down to 0 over the lifetime, so particles end exactly at the target.
    float motionScale = 1.0 - params.isStream * particle.lifeFraction;
    precise vec2 center = params.originPixel + rotate(state.xy, params.xAxis) * motionScale
        + params.streamTravel * particle.lifeFraction;
    particle.center = center;
    vec2 scaledVelocity = state.zw * motionScale - state.xy * (params.isStream / lifetime);
    particle.velocity = rotate(scaledVelocity, params.xAxis) + params.streamTravel / lifetime;

    float curvePosition = particle.lifeFraction * float(CURVE_STEPS);
    particle.curveTexel = int(params.firstCurveTexel) + 2 * int(curvePosition);
    particle.curveWeight = fract(curvePosition);
    vec4 colorAndScale = mix(
        imageLoad(curves, particle.curveTexel), imageLoad(curves, particle.curveTexel + 2), particle.curveWeight);
    particle.sizeScale = colorAndScale.w;
    particle.size = particle.sizeScale * sampleStartSize(params.sizeRange, getSeed(header));
    particle.color = colorAndScale.rgb * sampleIntensity(params, getSeed(header));
    particle.isAlive = isOccupied(header) && age < lifetime;
    particle.isVisible = particle.isAlive && particle.size > 0.0;
    return particle;
}

Appearance loadAppearance(ParticleRenderParams params, int slot) {
    return computeAppearance(params, imageLoad(headers, slot).xy, imageLoad(states, slot));
}

float loadAlpha(Appearance particle) {
    int texel = particle.curveTexel;
    return mix(imageLoad(curves, texel + 1).x, imageLoad(curves, texel + 3).x, particle.curveWeight);
}

// 2^-32 of a turn, in radians.
const float SPIN_UNIT = PI / 2147483648.0;

// Returns the angle that a spin, in SPIN_UNIT per tick, has accumulated since the spawn. The integer product wraps
// at whole turns, so the result is precise at any age.
float computeSpinAngle(float spin, ParticleRenderParams params, Appearance particle) {
    return float(int(round(spin)) * int(params.clock.currentTick - getSpawnTick(particle.header))) * SPIN_UNIT;
}

float sampleStartAngle(ParticleRenderParams params, uint seed) {
    return lerpRange(params.angleRange, toUnitFloat(hash(seed, 5), 16, 16));
}

// Returns the particle's local x axis, as a unit vector on the screen.
vec2 computeScreenAxis(ParticleRenderParams params, Appearance particle) {
    uint seed = getSeed(particle.header);
    float spin = lerpRange(params.spinRange, toUnitFloat(hash(seed, 5), 0, 16));
    float angle = sampleStartAngle(params, seed) + computeSpinAngle(spin, params, particle);
    return rotate(heading(angle), normalize(params.xAxis));
}

float computeMipLevel(ParticleRenderParams params, Appearance particle) {
    return max(log2(params.textureSide / particle.size), 0.0);
}

// A particle that is too small to show its form is drawn as a pixel-aligned square with the same total energy.
// So its brightness is constant as it moves, at any zoom.
struct PointSprite {
    vec2 corner; // the top left pixel
    float side;  // a whole number of pixels
    float coverage;
};

// A size that exceeds a whole number of pixels by at most this much is rounded down.
const float POINT_SIZE_TOLERANCE = 0.015625; // shared with Go

// Selects a texture's smallest mip level.
const float POINT_MIP_LEVEL = 16.0;

bool isPointSprite(ParticleRenderParams params, Appearance particle) {
    return particle.size <= params.maxPointSize + POINT_SIZE_TOLERANCE;
}

PointSprite computePointSprite(ParticleRenderParams params, Appearance particle) {
    float side = max(ceil(particle.size - POINT_SIZE_TOLERANCE), 1.0);
    float sideFraction = min(particle.size / side, 1.0);
    float coverage = sideFraction * sideFraction * params.aspect.x * params.aspect.y * getMeanCoverage();
    return PointSprite(floor(particle.center + (0.5 - 0.5 * side)), side, coverage);
}
