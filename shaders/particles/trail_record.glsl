// Each slot of an emitter with trails has a record of its particle's past positions. The record outlives the particle
// by the trail's duration, and the slot is not reused until then. Its texels are:
//
//   header  the particle's header; the tick of the head; 1 if the particle is dead
//   head    the particle's last position
//   points  a ring buffer of its positions at multiples of the sample interval on the emitter's clock, two per texel

const int TRAIL_POINTS = 16; // shared with Go
const int TRAIL_TEXELS = 10; // shared with Go

struct TrailHeader {
    uvec2 particleHeader; // a seed of 0 marks an empty record
    uint headTick;
    bool isDead;
};

uvec4 encodeTrailHeader(TrailHeader trail) {
    return uvec4(trail.particleHeader, trail.headTick, uint(trail.isDead));
}

TrailHeader decodeTrailHeader(uvec4 texel) {
    return TrailHeader(texel.xy, texel.z, texel.w != 0);
}

// poolSlot is an index into the emitter's pool, not into the slab.
int getHeaderTexel(int poolSlot) {
    return poolSlot * TRAIL_TEXELS;
}

int getHeadTexel(int poolSlot) {
    return getHeaderTexel(poolSlot) + 1;
}

int getPointTexel(int poolSlot, int ringIndex) {
    return getHeaderTexel(poolSlot) + 2 + ringIndex / 2;
}
