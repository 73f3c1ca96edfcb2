#version 460
// Copies the current attributes of particles to a buffer for readback: for their lights, or for a snapshot.
// One invocation per sample.
#include "particles/render_params.glsl"

layout(local_size_x = 64) in;
#include "lib/dispatch.glsl"

// Evenly spaced slots of one pool segment.
struct ParticleSampleRow {
    ParticleRenderParams params;
    uint firstInvocation;
    uint firstSlot;
    uint stride; // in slots
    uint firstSample;
};

struct ParticleSample {
    vec4 state;
    uint ageTicks;
    uint seed;   // 0 if the slot has no live particle
    uvec2 color; // linear RGB, as half floats
};

layout(binding = 0) readonly buffer Rows { ParticleSampleRow rows[]; };
layout(binding = 4) writeonly buffer Samples { ParticleSample samples[]; };

layout(push_constant) uniform ParticleSamplePush {
    uint rowCount;
    uint sampleCount;
};

void main() {
    if (invocation() >= sampleCount) {
        return;
    }
    uint rowIndex;
    FIND_LAST(rowIndex, rowCount, rows[i].firstInvocation <= invocation())
    ParticleSampleRow row = rows[rowIndex];
    uint index = invocation() - row.firstInvocation;
    Appearance particle = loadAppearance(row.params, int(row.firstSlot + index * row.stride));
    vec3 color = min(particle.color, 6e4); // within the range of a half float
    samples[row.firstSample + index] = ParticleSample(
        vec4(particle.center, particle.velocity),
        row.params.clock.currentTick - getSpawnTick(particle.header),
        particle.isAlive ? getSeed(particle.header) : 0,
        uvec2(packHalf2x16(color.rg), packHalf2x16(color.bb)));
}
