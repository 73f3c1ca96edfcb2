#version 460
// Frees the slots of expired particles, and writes each word's occupancy mask and survivor count.
#include "particles/pool_segment.glsl"

layout(binding = 1, rgba32ui) uniform uimageBuffer headerPairs; // the slab's headers, two per texel
layout(binding = 2) writeonly buffer Occupancy { uint occupancy[]; };
layout(binding = 3) writeonly buffer Counts { uint counts[]; };

void main() {
    ParticlePoolSegment segment;
    uint word;
    if (!findWord(segment, word)) {
        return;
    }
    int firstPair = int(segment.firstSlot + word * SLOTS_PER_WORD) / 2;
    bool isInitialized = word < segment.initializedWordCount;

    uint aliveMask = 0;
    uint occupiedMask = 0;
    for (int pair = 0; pair < SLOTS_PER_WORD / 2; pair++) {
        uvec4 headers = imageLoad(headerPairs, firstPair + pair);
        uint aliveBits = uint(isAlive(headers.xy, segment.clock)) | uint(isAlive(headers.zw, segment.clock)) << 1;
        aliveMask |= aliveBits << 2 * pair;
        uint occupiedBits = uint(isOccupied(headers.xy)) | uint(isOccupied(headers.zw)) << 1;
        occupiedMask |= occupiedBits << 2 * pair;
    }
    aliveMask = isInitialized ? aliveMask : 0;

    // Few particles expire in one step, so the stores have a separate loop.
    uint expiredMask = occupiedMask & ~aliveMask;
    while (expiredMask != 0) {
        int pair = findLSB(expiredMask) / 2;
        uvec2 survives = uvec2(aliveMask >> 2 * pair) >> uvec2(0, 1) & 1u;
        imageStore(headerPairs, firstPair + pair, imageLoad(headerPairs, firstPair + pair) * survives.xxyy);
        expiredMask &= ~(3u << 2 * pair);
    }
    occupancy[segment.firstWord + word] = aliveMask;
    counts[segment.firstWord + word] = bitCount(aliveMask);
}
