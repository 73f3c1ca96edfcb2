#version 460
// The second pass of the events' stream compaction: writes the events that count_events.comp counted to their lists,
// in index order.
#include "particles/event.glsl"
#include "particles/event_query.glsl"

layout(binding = 2) readonly buffer CandidateMasks { uint candidateMasks[]; };
layout(binding = 3) readonly buffer PrefixSums { uint prefixSums[]; };
layout(binding = 6) writeonly buffer EventLists { ParticleEvent eventLists[]; };

// contactIndex is the event's bit in the mask of sampleEvents.
ParticleEvent buildEvent(ParticleEventQuery query, int index, int contactIndex) {
    uint up = packSnorm2x16(vec2(0.0, -1.0));
    ParticleEvent event = ParticleEvent(vec4(0.0), up, 0, 0, query.sourceIndex, vec2(0.0), 0.0, query.mass);
    if (query.readsMatches != 0) {
        event.state = uintBitsToFloat(imageLoad(matches, getMatchTexel(index) + 1));
        event.solidId = loadMatch(index).firstKindIndex;
        return event;
    }
    TrackedStatus status = loadStatus(index);
    bool isSpawn = query.flagValue == EVENT_SPAWNED;
    event.seed = computeEventSeed(query, index, status.seed, contactIndex);
    event.state = uintBitsToFloat(imageLoad(tracked, isSpawn ? getStartStateTexel(index) : getEndStateTexel(index)));
    event.time = isSpawn ? status.startTime : status.endTime;
    if (query.flagValue == EVENT_HIT || query.flagValue == EVENT_SUNK) {
        int lastContactIndex = int((status.flags & EVENT_HIT_TWICE) != 0);
        ContactRecord contact = loadContact(index, query.flagValue == EVENT_SUNK ? lastContactIndex : contactIndex);
        event.state = contact.state;
        event.normal = packSnorm2x16(contact.normal);
        event.solidId = uint(contact.solidId);
        event.solidDisplacement = contact.solidDisplacement;
        event.time = contact.time;
    }
    return event;
}

void main() {
    ParticleEventQuery query;
    int firstIndex;
    if (!findQuery(query, firstIndex)) {
        return;
    }
    uint firstSum = prefixSums[query.firstListInvocation];
    uint rank = prefixSums[invocation()] - firstSum;
    if (invocation() == query.firstListInvocation) {
        uint eventCount = prefixSums[query.endListInvocation] - firstSum;
        eventLists[query.headerIndex] = ParticleEvent(vec4(0.0), 0, eventCount, 0, 0, vec2(0.0), 0.0, 0.0);
    }
    for (uint pending = candidateMasks[invocation()]; pending != 0 && rank < query.capacity; pending &= pending - 1) {
        int index = firstIndex + findLSB(pending);
        for (uint eventMask = sampleEvents(query, index); eventMask != 0; eventMask &= eventMask - 1) {
            ParticleEvent event = buildEvent(query, index, findLSB(eventMask));
            uint seed = event.seed;
            uint copyCount = getCopyCount(query, index);
            for (uint copy = 0; copy < copyCount && rank < query.capacity; copy++) {
                event.seed = hash(seed, copy + 1);
                rank++; // first, because the list starts with its header
                eventLists[query.headerIndex + rank] = event;
            }
        }
    }
}
