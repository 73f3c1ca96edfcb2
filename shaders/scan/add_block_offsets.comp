#version 460
// Completes the prefix sum: adds the total of all earlier blocks to each value.
#include "scan/block.glsl"

// The exclusive prefix sum of the block totals.
layout(binding = 1) readonly buffer BlockOffsets { uint blockOffsets[]; };

void main() {
    uint firstIndex = workgroup() * SCAN_BLOCK_SIZE;
    if (firstIndex >= count) {
        return;
    }
    uint blockOffset = blockOffsets[workgroup()];
    uint endIndex = min(firstIndex + SCAN_BLOCK_SIZE, count);
    for (uint i = firstIndex + gl_LocalInvocationIndex; i < endIndex; i += gl_WorkGroupSize.x) {
        values[i] += blockOffset;
    }
}
