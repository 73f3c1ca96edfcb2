#version 460
// Samples each patch's noise on a world-aligned grid whose points are a few pixels apart.
#extension GL_EXT_control_flow_attributes : require
#include "lib/noise.glsl"

const int PATCH_OCTAVES = 3; // shared with Go
const int MAX_PATCHES = 4; // shared with Go

struct TerrainOctave {
    ivec2 cell; // of the first sample
    vec2 offset;
    float cellsPerSample;
    float weight;
    uint seed;
    uint padding;
};

layout(binding = 0) uniform TerrainNoise { TerrainOctave octaves[MAX_PATCHES * PATCH_OCTAVES]; };
layout(location = 0) out vec4 result;

void main() {
    vec4 sums = vec4(0.5);
    [[unroll]] for (int i = 0; i < MAX_PATCHES * PATCH_OCTAVES; i++) {
        TerrainOctave o = octaves[i];
        vec2 offset = o.offset + floor(gl_FragCoord.xy) * o.cellsPerSample;
        sums[i / PATCH_OCTAVES] += o.weight * perlin(o.cell, offset, o.seed);
    }
    result = sums;
}
