// An event query selects one type of event from a range of tracked particles, or from a reaction's matches. Its kernels
// have one invocation per word of that range. The queries that write to one event list are adjacent.
#include "particles/particle.glsl"
#include "particles/reaction/match.glsl"

layout(local_size_x = 64) in;
#include "lib/dispatch.glsl"

struct ParticleEventQuery {
    uint firstInvocation;
    uint firstIndex;   // a tracked index, or an index into `matches`
    uint flagMask;     // a particle is selected if (flags & flagMask) == flagValue
    uint flagValue;
    uint readsMatches; // 1 if the query reads `matches` instead of `tracked`
    uint currentTick;  // of the emitter's clock
    float tickSeconds;
    float probability; // that an event is kept
    uint salt;
    uint copyCount;    // list elements per event
    uint sourceIndex;  // copied to each event
    float mass;        // copied to each event

    // The event list that the query writes to.
    uint headerIndex;
    uint capacity;
    uint firstListInvocation; // the half-open range of the invocations of its queries
    uint endListInvocation;
};

layout(binding = 0) readonly buffer Queries { ParticleEventQuery queries[]; };
layout(binding = 1, rgba32ui) uniform readonly uimageBuffer tracked;
layout(binding = 4, rgba32ui) uniform readonly uimageBuffer matches;
layout(binding = 5, rgba32ui) uniform readonly uimageBuffer contactRecords;
#include "particles/tracked_load.glsl"

layout(push_constant) uniform ParticleEventQueryPush {
    uint queryCount;
    uint wordCount;
};

// Finds this invocation's query, and the first index of its word. Returns false if the invocation has no work.
bool findQuery(out ParticleEventQuery query, out int firstIndex) {
    uint row;
    FIND_LAST(row, queryCount, queries[i].firstInvocation <= invocation())
    query = queries[row];
    firstIndex = int(query.firstIndex + (invocation() - query.firstInvocation) * SLOTS_PER_WORD);
    return invocation() < wordCount;
}

Match loadMatch(int index) {
    return decodeMatch(imageLoad(matches, getMatchTexel(index)));
}

// Returns an event's seed, which does not depend on the frame rate. The hits of one particle are distinguished by
// their normals, and by their times in units of 1/64 s.
uint computeEventSeed(ParticleEventQuery query, int index, uint particleSeed, int contactIndex) {
    uint seed = hash(particleSeed, query.salt);
    if (query.flagValue == EVENT_HIT) {
        ContactRecord contact = loadContact(index, contactIndex);
        uint hitTick = query.currentTick - uint(contact.time / query.tickSeconds + 0.5);
        uint ticksPerUnit = max(uint(1.0 / 64.0 / query.tickSeconds), 1);
        seed = hash(hash(seed, hitTick / ticksPerUnit), packSnorm2x16(round(contact.normal)));
    }
    return seed;
}

// Returns a mask of the events at index that the query selects. Bit 1 is a particle's second hit.
uint selectEvents(ParticleEventQuery query, int index) {
    if (query.readsMatches != 0) {
        return min(loadMatch(index).eventCount, 1);
    }
    uint flags = loadStatus(index).flags;
    if ((flags & query.flagMask) != query.flagValue) {
        return 0;
    }
    return query.flagValue == EVENT_HIT && (flags & EVENT_HIT_TWICE) != 0 ? 3 : 1;
}

// Returns the mask of selectEvents, without the events that query.probability rejects.
uint sampleEvents(ParticleEventQuery query, int index) {
    uint eventMask = selectEvents(query, index);
    for (uint pending = query.probability < 1.0 ? eventMask : 0; pending != 0; pending &= pending - 1) {
        uint seed = computeEventSeed(query, index, loadStatus(index).seed, findLSB(pending));
        eventMask &= ~(uint(toUnitFloat(seed) >= query.probability) << findLSB(pending));
    }
    return eventMask;
}

// Returns the number of list elements for each event at index.
uint getCopyCount(ParticleEventQuery query, int index) {
    return query.readsMatches != 0 ? loadMatch(index).eventCount : query.copyCount;
}
