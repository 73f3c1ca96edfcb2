// The dispatch layout of kernels with one invocation per word of the pools in a slab. Reserves binding 0.
#include "lib/table.glsl"
#include "particles/particle.glsl"

layout(local_size_x = 64) in;
#include "lib/dispatch.glsl"

// The part of an emitter's pool that is in this slab.
struct ParticlePoolSegment {
    ParticleClock clock;
    uint firstInvocation;
    uint firstSlot;            // in the slab
    uint firstWord;            // the index of its occupancy masks, counts and prefix sums
    uint firstOrderWord;       // the index of its draw order's counts and prefix sums
    uint initializedWordCount; // later words are new or cleared, and their content is undefined
    uvec2 padding;             // to a multiple of 16 bytes
};

TABLE(0, ParticlePoolSegment, segments)
layout(push_constant) uniform ParticleWordPush {
    uint segmentCount;
    uint wordCount;
};

// Finds this invocation's segment, and its word within that segment. Returns false if the invocation has no work.
bool findWord(out ParticlePoolSegment segment, out uint word) {
    if (invocation() >= wordCount) {
        return false;
    }
    uint row;
    FIND_LAST(row, segmentCount, segmentsAt(i).firstInvocation <= invocation())
    segment = segmentsAt(row);
    word = invocation() - segment.firstInvocation;
    return true;
}
