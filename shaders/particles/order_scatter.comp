#version 460
// The second pass of a draw order's compaction: copies the live entries from order_count.comp back, without gaps.
#include "particles/pool_segment.glsl"

layout(binding = 1, r32ui) uniform writeonly uimageBuffer drawOrder;
layout(binding = 2) readonly buffer PrefixSums { uint prefixSums[]; };
layout(binding = 3) readonly buffer Scratch { uint scratch[]; };

void main() {
    ParticlePoolSegment segment;
    uint word;
    if (!findWord(segment, word)) {
        return;
    }
    uint wordSum = prefixSums[segment.firstOrderWord + word];
    uint liveCount = prefixSums[segment.firstOrderWord + word + 1] - wordSum;
    uint firstEntry = segment.firstSlot + wordSum - prefixSums[segment.firstOrderWord];
    for (uint i = 0; i < liveCount; i++) {
        imageStore(drawOrder, int(firstEntry + i), uvec4(scratch[invocation() * SLOTS_PER_WORD + i]));
    }
}
