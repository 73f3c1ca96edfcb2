#version 460
// Computes the exclusive prefix sum of each block in place, and writes each block's total.
#include "scan/block.glsl"

layout(binding = 1) writeonly buffer Totals { uint totals[]; };

shared uint partialSums[gl_WorkGroupSize.x];

void main() {
    uint lane = gl_LocalInvocationIndex;
    uint firstIndex = invocation() * SCAN_VALUES_PER_INVOCATION;

    // Scan this invocation's values sequentially.
    uint localPrefixes[SCAN_VALUES_PER_INVOCATION];
    uint localSum = 0;
    for (uint i = 0; i < SCAN_VALUES_PER_INVOCATION; i++) {
        localPrefixes[i] = localSum;
        localSum += firstIndex + i < count ? values[firstIndex + i] : 0;
    }

    // Scan the invocations' sums across the workgroup (Hillis-Steele).
    uint inclusiveSum = localSum;
    for (uint stride = 1; stride < gl_WorkGroupSize.x; stride *= 2) {
        partialSums[lane] = inclusiveSum;
        barrier();
        inclusiveSum += lane >= stride ? partialSums[lane - stride] : 0;
        barrier();
    }

    for (uint i = 0; i < SCAN_VALUES_PER_INVOCATION; i++) {
        if (firstIndex + i < count) {
            values[firstIndex + i] = inclusiveSum - localSum + localPrefixes[i];
        }
    }
    if (lane == gl_WorkGroupSize.x - 1 && workgroup() * SCAN_BLOCK_SIZE < count) {
        totals[workgroup()] = inclusiveSum;
    }
}
