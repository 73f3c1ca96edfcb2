#version 460
// Starts, extends or ends the trail record of each slot. One invocation per slot.
#include "particles/trail.glsl"

layout(local_size_x = 64) in;
#include "lib/dispatch.glsl"

// Only starts the records of new particles. That pass precedes physics.comp, which moves them from their spawn points.
layout(constant_id = 2) const bool ONLY_NEW = false;

layout(binding = 0, rgba32ui) uniform uimageBuffer records;

bool isPhysicsEmitter() {
    return newParticleBit != 0;
}

// Returns a particle's position `time` seconds ago. A physics particle may have collided since, so for it the result
// is the stored position.
vec2 computePastPosition(uvec2 header, vec4 state, float time) {
    ParticleRenderParams pastParams = params;
    uint ageTicks = params.clock.currentTick - getSpawnTick(header);
    pastParams.clock.currentTick -= min(uint(time / tickSeconds + 0.5), ageTicks);
    if (params.isAnalytic == 0.0 && !isPhysicsEmitter()) {
        state = rewindState(state, params.gravity, params.drag, getSecondsSince(pastParams.clock.currentTick));
    }
    return computeAppearance(pastParams, header, state).center;
}

void storePoint(int poolSlot, int sampleIndex, vec2 point) {
    int ringIndex = getRingIndex(sampleIndex);
    int texel = getPointTexel(poolSlot, ringIndex);
    uvec4 pair = imageLoad(records, texel);
    uvec2 bits = floatBitsToUint(point);
    imageStore(records, texel, ringIndex % 2 == 0 ? uvec4(bits, pair.zw) : uvec4(pair.xy, bits));
}

void main() {
    if (invocation() >= slotCount) {
        return;
    }
    int poolSlot = firstPoolSlot + int(invocation());
    int slot = firstSlot + int(invocation());
    uvec2 header = imageLoad(headers, slot).xy;
    vec4 state = imageLoad(states, slot);
    TrailHeader trail = decodeTrailHeader(imageLoad(records, getHeaderTexel(poolSlot)));
    bool isAtSpawnPoint = isOccupied(header) && (getSpawnTick(header) & newParticleBit) != 0;
    bool startsTrail = isOccupied(header) && !isOccupied(trail.particleHeader);
    if (startsTrail) {
        uvec2 particleHeader = uvec2(getSpawnTick(header) & ~newParticleBit, getSeed(header));
        trail = TrailHeader(particleHeader, params.clock.currentTick, false);
    }
    if (!isOccupied(trail.particleHeader) || ONLY_NEW && !startsTrail) {
        return;
    }

    float previousHeadTime = getSecondsSince(trail.headTick);
    vec2 previousHead = uintBitsToFloat(imageLoad(records, getHeadTexel(poolSlot)).xy);
    vec2 head = previousHead;
    if (!trail.isDead) {
        uint spawnTick = getSpawnTick(trail.particleHeader);
        trail.isDead = isPhysicsEmitter() ? !isOccupied(header) : !isAlive(trail.particleHeader, params.clock);
        uint deathTick = isPhysicsEmitter()
            ? header.x // see makeDeadHeader
            : spawnTick + uint(getLifetime(trail.particleHeader, params.clock) / tickSeconds);
        trail.headTick = trail.isDead ? deathTick : isAtSpawnPoint ? spawnTick : params.clock.currentTick;
        head = computePastPosition(trail.particleHeader, state, getSecondsSince(trail.headTick));
        imageStore(records, getHeaderTexel(poolSlot), encodeTrailHeader(trail));
        imageStore(records, getHeadTexel(poolSlot), uvec4(floatBitsToUint(head), 0, 0));
    }

    // Writes the samples since the previous head. A physics particle's ticks are rounded by up to 2, so the margin
    // rewrites a sample near that head rather than skip it.
    float headTime = getSecondsSince(trail.headTick);
    float maxSampleTime = previousHeadTime + 4.0 * tickSeconds;
    for (int i = 0; i < TRAIL_POINTS && (startsTrail || getSampleTime(i) <= maxSampleTime); i++) {
        float time = max(getSampleTime(i), headTime);
        float fraction = min((time - headTime) / max(previousHeadTime - headTime, 1e-9), 1.0);
        vec2 interpolated = mix(head, previousHead, fraction);
        storePoint(poolSlot, i, startsTrail ? computePastPosition(trail.particleHeader, state, time) : interpolated);
    }
}
