// The fog's density: the domain-warped noise fbm(p·ScaleB + fbm(p·ScaleA + time·Speed)). A is the inner noise, which
// warps the outer noise B.
#include "lib/noise.glsl"

layout(constant_id = 2) const uint OCTAVES = 4;

// Positions are offsets from an anchor point. The host computes the anchor's lattice coordinates in double precision,
// so neither a distant camera nor a large time reduces the precision of the noise.
layout(binding = 2) uniform FogNoiseParams {
    ivec2 cellA; // the lattice cell of the anchor
    ivec2 cellB;
    vec2 offsetA; // of the anchor within that cell
    vec2 offsetB;
    vec2 frequencyA; // in cells per world unit
    vec2 frequencyB;
    vec2 texelSpacing; // of the noise texture, in world units
    uint seed;
    float culledOctaveMean; // the mean of the octaves that are finer than a pixel
} noise;

// offset is in world units, from the anchor.
float computeDensity(vec2 offset) {
    vec2 pointA = noise.offsetA + offset * noise.frequencyA;
    float warp = fbm(noise.cellA, pointA, noise.seed, OCTAVES) + noise.culledOctaveMean;
    vec2 pointB = noise.offsetB + offset * noise.frequencyB + warp;
    return fbm(noise.cellB, pointB, noise.seed, OCTAVES) + noise.culledOctaveMean;
}
