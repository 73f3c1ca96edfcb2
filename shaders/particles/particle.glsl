// The storage of a particle: 24 bytes, in two parallel arrays of a slab. A slot is an index into those arrays.
//
//   headers  uvec2  spawn tick and seed; a seed of 0 marks a free slot
//   states   vec4   position (xy) and velocity (zw)
//
// Every other attribute is a function of the seed and the age. Under gravity and drag alone the motion is analytic,
// and the state keeps its value from the spawn. With other forces, each step integrates and overwrites it.
#include "lib/hash.glsl"

// A word is a group of consecutive slots that one uint describes, with one bit per slot.
const uint SLOTS_PER_WORD = 32; // shared with Go

// Set in the spawn tick of a physics particle (see physics.glsl) until its first step. Its emitter's currentTick is
// always odd, which frees this bit.
const uint NEW_PARTICLE_BIT = 1; // shared with Go

// Set in the seed of a liquid particle that System.Insert positioned.
const uint SEED_INSERTED_BIT = 1;

// The number of linear intervals in a lifetime curve. Each of the CURVE_STEPS + 1 keys has two texels:
//
//   0  premultiplied linear RGB, and the size scale
//   1  alpha, and straight sRGB
const uint CURVE_STEPS = 120; // shared with Go

// The upper limit of age / lifetime. It is below 1, so that the next curve key exists.
const float MAX_LIFE_FRACTION = 0.999999;

// An emitter's time. Ticks are integers, so that ages stay exact however long the emitter runs.
struct ParticleClock {
    vec2 lifetimeRange; // in seconds
    uint currentTick;
    float tickSeconds;  // 0 if the lifetime is infinite, which makes every age 0
};

uint getSpawnTick(uvec2 header) {
    return header.x;
}

uint getSeed(uvec2 header) {
    return header.y;
}

bool isOccupied(uvec2 header) {
    return getSeed(header) != 0;
}

// Interpolates from range.x, the minimum, to range.y, the maximum. It is `precise`, so that all shaders agree.
float lerpRange(vec2 range, float t) {
    precise float value = range.x + (range.y - range.x) * t;
    return value;
}

float getLifetime(uvec2 header, ParticleClock clock) {
    return lerpRange(clock.lifetimeRange, toUnitFloat(getSeed(header), 16, 16));
}

float getAge(uvec2 header, ParticleClock clock) {
    return float(clock.currentTick - getSpawnTick(header)) * clock.tickSeconds;
}

bool isAlive(uvec2 header, ParticleClock clock) {
    return isOccupied(header) && getAge(header, clock) < getLifetime(header, clock);
}

// Returns the header of a slot whose physics particle died ticksAgo. It holds the death tick, for the trail.
uvec2 makeDeadHeader(ParticleClock clock, float ticksAgo) {
    return uvec2(clock.currentTick - uint(ticksAgo + 0.5), 0);
}

// Returns the spawn position within the emitter's shape, as two coordinates from 0 to 1.
vec2 sampleShapeCoords(uint seed) {
    return vec2(toUnitFloat(hash(seed, 1)), toUnitFloat(hash(seed, 2)));
}

float sampleSpawnAngle(vec2 directionRange, uint seed) {
    return lerpRange(directionRange, toUnitFloat(hash(seed, 3)));
}

float sampleSpawnSpeed(vec2 speedRange, uint seed) {
    return lerpRange(speedRange, toUnitFloat(hash(seed, 4)));
}

float sampleStartSize(vec2 sizeRange, uint seed) {
    return lerpRange(sizeRange, toUnitFloat(seed, 8, 8));
}

// Interpolates from a particle's start size to its end size. The result excludes the size curve.
float interpolateSize(vec2 sizeRange, vec2 endSizeRange, uint seed, float fraction) {
    float startSize = max(sampleStartSize(sizeRange, seed), 0.0);
    float endSize = max(lerpRange(endSizeRange, toUnitFloat(hash(seed, 8))), 0.0);
    return mix(startSize, endSize, fraction);
}

// Returns the exact state after `seconds` of constant acceleration and linear drag.
// It is `precise`, so that all shaders compute the same pixel.
vec4 integrateState(vec4 state, vec2 acceleration, float drag, float seconds) {
    precise float x = drag * seconds;
    float decay = exp(-x);
    // The coefficients of v·t and a·t². Near x = 0 the closed forms suffer cancellation, so Taylor series are used.
    precise float linear = x < 0.1 ? 1.0 - x * (0.5 - x * (1.0 / 6.0 - x / 24.0)) : (1.0 - decay) / x;
    precise float quadratic = x < 0.1 ? 0.5 - x * (1.0 / 6.0 - x * (1.0 / 24.0 - x / 120.0)) : (1.0 - linear) / x;
    precise vec4 result = vec4(
        state.xy + (state.zw * linear + acceleration * (quadratic * seconds)) * seconds,
        state.zw * decay + acceleration * (linear * seconds));
    return result;
}

// The inverse of integrateState. After 8 time constants of drag the initial velocity cannot be recovered, but
// integrating the result still reproduces the position exactly.
vec4 rewindState(vec4 state, vec2 acceleration, float drag, float seconds) {
    float recoverableSeconds = min(seconds, 8.0 / max(drag, 1e-9));
    vec2 velocityGain = integrateState(vec4(0.0), acceleration, drag, recoverableSeconds).zw;
    vec2 velocity = (state.zw - velocityGain) * exp(drag * recoverableSeconds);
    vec2 displacement = integrateState(vec4(0.0, 0.0, velocity), acceleration, drag, seconds).xy;
    return vec4(state.xy - displacement, velocity);
}
