#version 460
// The first pass of the events' stream compaction: counts each word's list elements, and records which of its
// particles have events. scatter_events.comp is the second pass.
#include "particles/event_query.glsl"

layout(binding = 2) writeonly buffer CandidateMasks { uint candidateMasks[]; };
layout(binding = 3) writeonly buffer Counts { uint counts[]; };

void main() {
    ParticleEventQuery query;
    int firstIndex;
    if (!findQuery(query, firstIndex)) {
        return;
    }
    uint candidateMask = 0;
    for (int i = 0; i < SLOTS_PER_WORD; i++) {
        candidateMask |= uint(selectEvents(query, firstIndex + i) != 0) << i;
    }
    uint elementCount = 0;
    for (uint pending = candidateMask; pending != 0; pending &= pending - 1) {
        int index = firstIndex + findLSB(pending);
        elementCount += bitCount(sampleEvents(query, index)) * getCopyCount(query, index);
    }
    candidateMasks[invocation()] = candidateMask;
    counts[invocation()] = elementCount;
}
