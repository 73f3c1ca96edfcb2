// The dispatch layout of kernels that visit a reaction's initiators. Reserves binding 4.
#include "particles/reaction/reaction.glsl"

layout(binding = 4, rgba32ui) uniform uimageBuffer matches;

int getFirstInitiator() {
    return int(invocation()) * initiatorsPerInvocation;
}

int getInitiatorTexel(int initiator) {
    return getMatchTexel(int(firstMatch) + initiator);
}

// Returns a mask of this invocation's initiators: all of them, or only those with an unresolved or lost claim.
uint findPendingInitiators(bool includesAll) {
    int first = getFirstInitiator();
    uint pendingMask = 0;
    for (int i = 0; i < min(initiatorsPerInvocation, slotCounts[INITIATORS] - first); i++) {
        bool isPending = includesAll
            || decodeMatch(imageLoad(matches, getInitiatorTexel(first + i))).partner != NO_PARTNER;
        pendingMask |= uint(isPending) << i;
    }
    return pendingMask;
}
