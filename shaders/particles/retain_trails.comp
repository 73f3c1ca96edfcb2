#version 460
// Keeps the slots of dead particles occupied while their trails fade, and clears the records of the other free slots.
// It runs after expire.comp, with one invocation per word of one emitter's pool.
#include "particles/counters.glsl"
#include "particles/particle.glsl"
#include "particles/trail_record.glsl"

layout(local_size_x = 64) in;
#include "lib/dispatch.glsl"

layout(binding = 0, rgba32ui) uniform uimageBuffer records;
layout(binding = 1) buffer Occupancy { uint occupancy[]; };
layout(binding = 2) writeonly buffer Counts { uint counts[]; };
layout(binding = 3) buffer Counters { EmitterCounters counters[]; };

layout(push_constant) uniform ParticleRetainPush {
    uint countersIndex;
    uint wordCount;
    uint initializedWordCount; // the records of later words are undefined
    uint currentTick;
    uint fadeTicks;            // the trail's duration
};

void main() {
    uint word = invocation();
    if (word >= wordCount) {
        return;
    }
    uint occupancyIndex = counters[countersIndex].firstWord + word;
    uint aliveMask = occupancy[occupancyIndex];
    uint trailMask = 0;
    for (int i = 0; i < SLOTS_PER_WORD; i++) {
        int texel = getHeaderTexel(int(word * SLOTS_PER_WORD) + i);
        TrailHeader trail = decodeTrailHeader(imageLoad(records, texel));
        if (word >= initializedWordCount || trail.isDead && currentTick - trail.headTick >= fadeTicks) {
            imageStore(records, texel, uvec4(0));
        } else {
            trailMask |= uint(isOccupied(trail.particleHeader)) << i;
        }
    }
    uint fadingMask = trailMask & ~aliveMask;
    if (fadingMask != 0) {
        occupancy[occupancyIndex] = aliveMask | fadingMask;
        counts[occupancyIndex] = bitCount(aliveMask | fadingMask);
        atomicAdd(counters[countersIndex].fadingCount, bitCount(fadingMask));
    }
}
