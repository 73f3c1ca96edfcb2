#version 460
// The first pass of the stream compaction that removes dead particles from a draw order. A draw order lists slots,
// oldest first. Each entry is a slot of the segment plus 1, and 0 follows the last entry.
//
// Moves the live entries of each word to `scratch`, and counts them. order_scatter.comp is the second pass.
#include "particles/pool_segment.glsl"

layout(binding = 1, r32ui) uniform uimageBuffer drawOrder;
layout(binding = 2) readonly buffer Occupancy { uint occupancy[]; };
layout(binding = 3) writeonly buffer Counts { uint counts[]; };
layout(binding = 4) writeonly buffer Scratch { uint scratch[]; };

void main() {
    ParticlePoolSegment segment;
    uint word;
    if (!findWord(segment, word)) {
        return;
    }
    int firstEntry = int(segment.firstSlot + word * SLOTS_PER_WORD);
    uint liveCount = 0;
    for (int i = 0; i < SLOTS_PER_WORD; i++) {
        uint entry = word < segment.initializedWordCount ? imageLoad(drawOrder, firstEntry + i).x : 0;
        imageStore(drawOrder, firstEntry + i, uvec4(0));
        uint slot = entry - 1;
        // The index is in range: a dispatch covers every word with a particle that is alive or died in this step.
        if (entry != 0 && (occupancy[segment.firstWord + slot / SLOTS_PER_WORD] >> slot % SLOTS_PER_WORD & 1u) != 0) {
            scratch[invocation() * SLOTS_PER_WORD + liveCount] = entry;
            liveCount++;
        }
    }
    counts[segment.firstOrderWord + word] = liveCount;
}
