// Noise over an integer lattice.
#ifndef NOISE_GLSL
#define NOISE_GLSL
#include "lib/hash.glsl"

// Returns a hash key for each corner of a cell: top left, top right, bottom left, bottom right.
uvec4 cornerKeys(ivec2 cell, uint seed) {
    uvec2 x = (uint(cell.x) + uvec2(0, 1)) * 0x9e3779b1u;
    uvec2 y = (uint(cell.y) + uvec2(0, 1)) * 0x7feb352du + seed;
    return x.xyxy + y.xxyy;
}

uvec4 cornerHashes(ivec2 cell, uint seed) {
    uvec4 keys = cornerKeys(cell, seed);
    return uvec4(hash(keys.x), hash(keys.y), hash(keys.z), hash(keys.w));
}

// Value noise from 0 to 1. The position is cell + offset, which keeps full precision far from the origin.
float valueNoise(ivec2 cell, vec2 offset, uint seed) {
    vec2 floored = floor(offset), f = offset - floored;
    vec4 v = vec4(ivec4(cornerHashes(cell + ivec2(floored), seed) >> 8)) / 16777216.0;
    f = f * f * (3.0 - 2.0 * f);
    return mix(mix(v.x, v.y, f.x), mix(v.z, v.w, f.x), f.y);
}

// Perlin's gradient noise, from about −1 to 1, at cell + offset.
float perlin(ivec2 cell, vec2 offset, uint seed) {
    vec2 floored = floor(offset), f = offset - floored;
    uvec4 keys = cornerKeys(cell + ivec2(floored), seed);
    ivec4 random = ivec4((keys ^ keys >> 15) * 0x85ebca6bu); // one round mixes the high bits, which dominate
    vec4 v = vec4(random) * (f.x - vec4(0, 1, 0, 1)) + vec4(random << 8) * (f.y - vec4(0, 0, 1, 1));
    f = f * f * f * (f * (6.0 * f - 15.0) + 10.0);
    return mix(mix(v.x, v.y, f.x), mix(v.z, v.w, f.x), f.y) / 1.25e9;
}

// Fractal Brownian motion of value noise, with lacunarity 2, gain 0.5 and a first amplitude of 0.5.
float fbm(ivec2 cell, vec2 offset, uint seed, uint octaves) {
    float sum = 0.0;
    for (uint octave = 0; octave < octaves; octave++) {
        float divisor = float(2 << octave);
        sum += valueNoise(cell << octave, offset * float(1 << octave), seed + octave * 0x68e31da4u) / divisor;
    }
    return sum;
}

const float CURL_OSCILLATIONS = 256.0; // shared with Go: the mean count per cycle of the phase

// A divergence-free velocity field with speeds around 1: the curl of a value noise. Each corner oscillates at its own
// frequency, so the field evolves without drifting. The frequencies are integers, so phase wraps seamlessly at 1.
vec2 curlNoise(vec2 p, float phase, uint seed) {
    vec2 cell = floor(p), f = p - cell;
    ivec4 random = ivec4(cornerHashes(ivec2(cell), seed) >> 8);
    vec4 frequencies = CURL_OSCILLATIONS + vec4((random & 255) - 128);
    vec4 wave = abs(fract(vec4(random) / 16777216.0 + phase * frequencies) * 2.0 - 1.0);
    vec4 v = wave * wave * (3.0 - 2.0 * wave);

    vec2 weight = f * f * (3.0 - 2.0 * f), slope = 6.0 * f * (1.0 - f);
    vec2 gradient = slope * vec2(mix(v.y - v.x, v.w - v.z, weight.y), mix(v.z - v.x, v.w - v.y, weight.x));
    return 1.5 * vec2(gradient.y, -gradient.x);
}

#endif
