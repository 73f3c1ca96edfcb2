#version 460
// Initializes each emitter's counters from the prefix sums of the occupancy masks. One invocation per emitter.
#include "particles/counters.glsl"

layout(local_size_x = 64) in;
#include "lib/dispatch.glsl"

layout(binding = 0) readonly buffer InitialCounters { EmitterCounters initialCounters[]; };
layout(binding = 1) readonly buffer PrefixSums { uint prefixSums[]; };
layout(binding = 2) writeonly buffer Counters { EmitterCounters counters[]; };
layout(push_constant) uniform ParticleCountersPush { uint emitterCount; };

void main() {
    if (invocation() >= emitterCount) {
        return;
    }
    EmitterCounters result = initialCounters[invocation()];
    uint endSum = prefixSums[result.firstWord + result.wordCount];
    result.survivorCount = endSum - prefixSums[result.firstWord];
    uint lastUsedWord;
    FIND_LAST(lastUsedWord, result.wordCount, prefixSums[result.firstWord + i] != endSum)
    result.usedWordCount = result.survivorCount == 0 ? 0 : lastUsedWord + 1;
    counters[invocation()] = result;
}
