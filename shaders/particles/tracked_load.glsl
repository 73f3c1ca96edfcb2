// Loads from the buffers of tracked.glsl. The including file declares `tracked` and `contactRecords` first.
#include "particles/tracked.glsl"

struct TrackedStatus {
    uint flags;
    uint seed;
    float startTime;
    float endTime;
};

TrackedStatus loadStatus(int index) {
    uvec4 texel = imageLoad(tracked, getStatusTexel(index));
    return TrackedStatus(texel.x, texel.y, uintBitsToFloat(texel.z), uintBitsToFloat(texel.w));
}

ContactRecord loadContact(int index, int contactIndex) {
    int texel = getContactTexel(index, contactIndex);
    return decodeContact(imageLoad(contactRecords, texel), imageLoad(contactRecords, texel + 1));
}
