// The parameters of the shaders that record and draw the trails of one pool segment. Reserves binding 5.
#include "particles/render_params.glsl"
#include "particles/trail_record.glsl"

layout(push_constant) uniform ParticleRenderPush { ParticleRenderParams params; };

// Times are in seconds before the current tick.
layout(binding = 5) uniform ParticleTrail {
    vec2 clipPerPixel;
    int newestRingIndex;  // of the newest sample
    float newestTime;     // of the newest sample
    float sampleInterval; // in seconds
    int firstSlot;        // of the segment, within the slab
    int firstPoolSlot;    // of the segment, within the pool
    int slotCount;
    float trailSeconds;   // the trail's duration
    float tickSeconds;
    float isAlphaBlended; // 1 for alpha blending, 0 for additive blending
    uint newParticleBit;  // NEW_PARTICLE_BIT for physics particles, otherwise 0
};

// Sample 0 is the newest.
int getRingIndex(int sampleIndex) {
    return (newestRingIndex - sampleIndex) & (TRAIL_POINTS - 1);
}

float getSampleTime(int sampleIndex) {
    return newestTime + sampleInterval * float(sampleIndex);
}

float getSecondsSince(uint tick) {
    return float(params.clock.currentTick - tick) * tickSeconds;
}
