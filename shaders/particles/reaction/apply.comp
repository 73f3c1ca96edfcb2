#version 460
// Applies the reaction of each initiator whose claim won.
#include "particles/reaction/initiators.glsl"

layout(binding = 1, rgba32ui) uniform uimageBuffer tracked;
layout(binding = 2, rgba32ui) uniform readonly uimageBuffer contactRecords;
layout(binding = 5) readonly buffer Claims { uint claims[]; }; // per partner, the highest claim key
#include "particles/trajectory.glsl"

// Ends a particle's path at `time`, adds addedFlags, and cancels the particle's later events in the step.
void consumeParticle(int index, uint addedFlags, float time) {
    Trajectory path = loadTrajectory(index);
    vec2 position = sampleWorldPosition(path, time);
    bool hasHit = (path.flags & EVENT_HIT) != 0;
    bool hitsEarlier = hasHit && path.times[1] > time;
    if (hasHit && !hitsEarlier) {
        // The velocity from before the canceled hit.
        path.end.zw = uintBitsToFloat(imageLoad(contactRecords, getContactTexel(index, 0)).zw);
    }
    uint canceledFlags = EVENT_DIED | EVENT_SUNK | EVENT_HIT_TWICE | (hitsEarlier ? 0 : EVENT_HIT);
    uvec2 timeBits = floatBitsToUint(vec2(max(path.times[0], time), time));
    imageStore(tracked, getStatusTexel(index), uvec4(path.flags & ~canceledFlags | addedFlags, path.seed, timeBits));
    imageStore(tracked, getEndStateTexel(index), floatBitsToUint(vec4(position, path.end.zw)));
}

void resolveClaim(int initiator) {
    int texel = getInitiatorTexel(initiator);
    Match match = decodeMatch(imageLoad(matches, texel));
    uint key = computeClaimKey(initiator, match.time);
    bool consumesPartner = consumedFlags[PARTNERS] != 0;
    bool lostPartner = consumesPartner && claims[match.partner - firstIndices[PARTNERS]] != key;
    bool isClaimedByAnother = consumesPartner && isSingleKind() && claims[initiator] != key;
    if (lostPartner || isClaimedByAnother) {
        // It keeps its partner index, which makes it pending in the next round.
        imageStore(matches, texel, encodeMatch(Match(match.partner, match.time, 0, 0)));
        return;
    }
    if (consumedFlags[INITIATORS] != 0) {
        consumeParticle(firstIndices[INITIATORS] + initiator, consumedFlags[INITIATORS], match.time);
    }
    if (consumesPartner) {
        consumeParticle(int(match.partner), consumedFlags[PARTNERS], match.time);
    }
    match.partner = NO_PARTNER;
    imageStore(matches, texel, encodeMatch(match));
}

void main() {
    for (uint pending = findPendingInitiators(false); pending != 0; pending &= pending - 1) {
        resolveClaim(getFirstInitiator() + findLSB(pending));
    }
}
