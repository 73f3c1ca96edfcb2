#version 460
// Spawns particles, one per invocation. The spawn of rank n in an emitter's step takes the emitter's n-th free slot,
// so allocation is deterministic and needs no atomics.
#include "lib/table.glsl"
#include "lib/plane.glsl"
#include "particles/counters.glsl"
#include "particles/event.glsl"
#include "particles/particle.glsl"
#include "particles/residual.glsl"

layout(local_size_x = 64) in;
#include "lib/dispatch.glsl"

const uint SHAPE_BOX = 0;      // shared with Go: also a point, with an extent of 0
const uint SHAPE_LINE = 1;     // shared with Go
const uint SHAPE_RING = 2;     // shared with Go: also a disc, with an inner radius of 0
const uint SHAPE_INSERTED = 3; // shared with Go: the states come from the `inserted` buffer

// The segment of an emitter's pool that is in this slab.
struct ParticleSpawnTarget {
    uint countersIndex;
    uint capacity;     // of the whole pool: the maximum number of occupied slots
    uint maxLiveCount; // excludes the slots that hold only a fading trail
    uint firstWord;    // of the segment, within the pool
    uint wordCount;
    uint firstSlot;    // of the segment, within the slab
};

// The distribution of an emitter's initial states.
struct ParticleSpawnParams {
    vec2 offset;
    vec2 extent;             // a box's size, a line's vector, or a ring's inner and outer radius
    vec2 speedRange;
    vec2 directionRange;     // in radians
    vec2 gravity;
    float drag;
    float isOutward;         // 1 if directionRange is relative to the radial direction
    float advancesByAge;     // 1 if this kernel integrates a new particle over its initial age
    float isAnalytic;        // 1 if the stored state is the state at the spawn
    uint shape;
    uint usesLowDiscrepancy; // 1 if spawn positions must not cluster, as in a liquid
    uint newParticleBit;     // NEW_PARTICLE_BIT for physics particles, otherwise 0
};

// A particle that the CPU supplies.
struct InsertedParticle {
    vec4 state;
    float age; // in seconds
    uint seed; // 0 for a new particle, nonzero for one that is restored from a snapshot
};

// A run of spawns, evenly spaced in time, during which the emitter moves linearly.
struct ParticleSpawnBatch {
    ParticleClock clock;
    ParticleSpawnParams params;
    ParticleSpawnTarget target;
    vec3 firstPose;         // the emitter's position and angle at the first spawn
    float firstAgeTicks;
    vec3 poseStep;          // from one spawn to the next
    float ageStepTicks;
    vec2 inheritedVelocity; // for a sub-emitter, the factor on the parent's velocity
    vec2 streamTravel;      // from the start of a particles.Stream to its target
    float isStream;         // 0 or 1
    float tickSeconds;      // unlike clock.tickSeconds, never 0
    uint firstInvocation;
    uint firstRank;         // among the emitter's spawns in this step
    uint randomStream;      // a seed is a hash of this and the spawn's serial number
    uint firstSerial;
    uint firstSourceIndex;  // in `inserted`; for a sub-emitter, the index of its header in `eventLists`
};

layout(constant_id = 0) const bool IS_ORDERED = false;     // the pools have a draw order
layout(constant_id = 1) const bool IS_SUB_EMITTER = false; // each spawn is caused by an event of a parent particle
layout(constant_id = 2) const bool HAS_RESIDUALS = false;  // see residual.glsl
layout(constant_id = 3) const bool IS_RESTORE = false;     // all inserted particles are from snapshots

TABLE(0, ParticleSpawnBatch, batches)
layout(binding = 1) readonly buffer Inserted { InsertedParticle inserted[]; };
layout(binding = 2) readonly buffer Occupancy { uint occupancy[]; };
layout(binding = 3) readonly buffer PrefixSums { uint prefixSums[]; };
layout(binding = 4) buffer Counters { EmitterCounters counters[]; };
layout(binding = 5, rg32ui) uniform writeonly uimageBuffer headers;
layout(binding = 6, rgba32f) uniform writeonly imageBuffer states;
layout(binding = 7, r32ui) uniform writeonly uimageBuffer drawOrder;
layout(binding = 8) readonly buffer EventLists { ParticleEvent eventLists[]; };
layout(binding = 9, r32ui) uniform writeonly uimageBuffer residuals;
layout(push_constant) uniform ParticleSpawnPush {
    uint batchCount;
    uint spawnCount;
};

// The distance from the surface at which a sub-emitter's particle spawns after a collision, in world units.
const float SURFACE_OFFSET = 0.1;

// Returns the index of the n-th set bit, counting from 0.
uint findNthSetBit(uint bits, uint n) {
    uint index = 0;
    for (uint width = 16; width != 0; width /= 2) {
        uint lowerCount = bitCount(bits >> index & (1u << width) - 1u);
        index += n >= lowerCount ? width : 0;
        n -= n >= lowerCount ? lowerCount : 0;
    }
    return index;
}

// Returns the free slot of a rank within a segment, whose occupancy masks start at firstWord.
// firstSum is prefixSums[firstWord].
uint findFreeSlot(uint firstWord, uint wordCount, uint firstSum, uint rank) {
    uint word;
    FIND_LAST(word, wordCount, i * SLOTS_PER_WORD - (prefixSums[firstWord + i] - firstSum) <= rank)
    uint earlierFreeCount = word * SLOTS_PER_WORD - (prefixSums[firstWord + word] - firstSum);
    return word * SLOTS_PER_WORD + findNthSetBit(~occupancy[firstWord + word], rank - earlierFreeCount);
}

// Returns an initial state in the emitter's local space.
vec4 sampleLocalState(ParticleSpawnParams params, uint seed, uint serial) {
    // The R2 low-discrepancy sequence, in 32-bit fixed point.
    uvec2 sequenceBits = serial * uvec2(0xc13fa9a9u, 0x91e10da5u) + 0x80000000u;
    vec2 coords = params.usesLowDiscrepancy != 0
        ? vec2(toUnitFloat(sequenceBits.x), toUnitFloat(sequenceBits.y))
        : sampleShapeCoords(seed);
    vec2 point = ((params.shape == SHAPE_LINE ? coords.xx : coords) - 0.5) * params.extent;
    float radialAngle = 2.0 * PI * coords.x;
    if (params.shape == SHAPE_RING) {
        point = heading(radialAngle) * sqrt(lerpRange(params.extent * params.extent, coords.y)); // uniform in area
    }
    float angle = sampleSpawnAngle(params.directionRange, seed) + params.isOutward * radialAngle;
    return vec4(params.offset + point, heading(angle) * sampleSpawnSpeed(params.speedRange, seed));
}

// Sets the header of a particle from a snapshot, and returns the state to store.
// It is the inverse of computeAppearance in render_params.glsl.
vec4 restoreParticle(ParticleSpawnBatch batch, InsertedParticle particle, out uvec2 header) {
    uint ageTicks = uint(min(particle.age / batch.tickSeconds + 0.5, 4e9));
    header = uvec2((batch.clock.currentTick - ageTicks) & ~batch.params.newParticleBit, particle.seed);
    float lifetime = getLifetime(header, batch.clock);
    float age = getAge(header, batch.clock);
    float lifeFraction = min(age / lifetime, MAX_LIFE_FRACTION);
    float motionScale = 1.0 - batch.isStream * lifeFraction;
    vec2 position = (particle.state.xy - batch.streamTravel * lifeFraction) / motionScale;
    vec2 velocity = (particle.state.zw + (position * batch.isStream - batch.streamTravel) / lifetime) / motionScale;
    float analyticSeconds = age * batch.params.isAnalytic;
    return rewindState(vec4(position, velocity), batch.params.gravity, batch.params.drag, analyticSeconds);
}

// Initializes the slot, an index into the slab, with the particle at `index` in the batch. Returns its header.
uvec2 initializeParticle(ParticleSpawnBatch batch, uint index, int slot) {
    ParticleEvent parentEvent = eventLists[IS_SUB_EMITTER ? batch.firstSourceIndex + 1 + index : 0];
    uint serial = IS_SUB_EMITTER ? parentEvent.seed : batch.firstSerial + index;
    uint seed = max(hash(batch.randomStream ^ hash(serial)), 1);
    if (batch.params.usesLowDiscrepancy != 0) {
        seed = max(seed & ~SEED_INSERTED_BIT, 2) | uint(batch.params.shape == SHAPE_INSERTED);
    }
    float exactAgeTicks = IS_SUB_EMITTER
        ? parentEvent.time / batch.tickSeconds
        : batch.firstAgeTicks + batch.ageStepTicks * float(index);
    uint ageTicks = uint(max(exactAgeTicks, 0.0) + 0.5);
    uvec2 header = uvec2((batch.clock.currentTick - ageTicks) | batch.params.newParticleBit, seed);

    vec2 position;
    vec4 relativeState; // relative to position, which keeps it precise far from the world's origin
    if (batch.params.shape == SHAPE_INSERTED) {
        uint sourceIndex = batch.firstSourceIndex + index;
        vec4 state = IS_RESTORE ? restoreParticle(batch, inserted[sourceIndex], header) : inserted[sourceIndex].state;
        position = state.xy;
        relativeState = vec4(0.0, 0.0, state.zw);
    } else {
        vec3 poseOffset = batch.poseStep * float(index);
        vec2 xAxis = heading(batch.firstPose.z + poseOffset.z);
        position = batch.firstPose.xy;
        if (IS_SUB_EMITTER) {
            // The emitter's up direction is the event's normal.
            vec2 normal = unpackSnorm2x16(parentEvent.normal);
            position = parentEvent.state.xy;
            poseOffset.xy = parentEvent.solidId != 0 ? SURFACE_OFFSET * normal : vec2(0.0);
            xAxis = perpendicular(normal);
            batch.inheritedVelocity *= parentEvent.state.zw;
        }
        vec4 localState = sampleLocalState(batch.params, seed, serial);
        relativeState = vec4(
            poseOffset.xy + rotate(localState.xy, xAxis),
            batch.inheritedVelocity + rotate(localState.zw, xAxis));
    }
    float advanceSeconds = batch.params.advancesByAge * float(ageTicks) * batch.tickSeconds;
    relativeState = integrateState(relativeState, batch.params.gravity, batch.params.drag, advanceSeconds);
    uint residual = movePosition(position, relativeState.xy);

    imageStore(headers, slot, uvec4(header, 0, 0));
    imageStore(states, slot, vec4(position, relativeState.zw));
    if (HAS_RESIDUALS) {
        imageStore(residuals, slot, uvec4(residual));
    }
    return header;
}

void main() {
    if (invocation() >= spawnCount) {
        return;
    }
    uint row;
    FIND_LAST(row, batchCount, batchesAt(i).firstInvocation <= invocation())
    ParticleSpawnBatch batch = batchesAt(row);
    ParticleSpawnTarget target = batch.target;
    uint index = invocation() - batch.firstInvocation;
    uint rank = batch.firstRank + index;
    if (IS_SUB_EMITTER) {
        uint eventCount = eventLists[batch.firstSourceIndex].seed; // see event.glsl
        if (index == 0) {
            counters[target.countersIndex].requestedSpawnCount = eventCount;
        }
        if (index >= eventCount) {
            return;
        }
    }
    uint occupiedCount = counters[target.countersIndex].survivorCount;
    uint maxOccupiedCount = min(target.capacity, target.maxLiveCount + counters[target.countersIndex].fadingCount);
    if (rank >= maxOccupiedCount - occupiedCount) {
        return; // the pool is full, so the spawn is dropped
    }

    uint poolFirstWord = counters[target.countersIndex].firstWord;
    uint firstWord = poolFirstWord + target.firstWord;
    uint firstSum = prefixSums[firstWord];
    uint earlierFreeCount = target.firstWord * SLOTS_PER_WORD - (firstSum - prefixSums[poolFirstWord]);
    uint segmentSurvivorCount = prefixSums[firstWord + target.wordCount] - firstSum;
    uint segmentRank = rank - earlierFreeCount; // wraps around if the slot is in an earlier segment
    if (segmentRank >= target.wordCount * SLOTS_PER_WORD - segmentSurvivorCount) {
        return; // the slot is in another segment
    }
    uint slot = findFreeSlot(firstWord, target.wordCount, firstSum, segmentRank);

    uvec2 header = initializeParticle(batch, index, int(target.firstSlot + slot));
    if (IS_ORDERED) {
        imageStore(drawOrder, int(target.firstSlot + segmentSurvivorCount + segmentRank), uvec4(slot + 1));
    }
    if (!isAlive(header, batch.clock)) {
        atomicAdd(counters[target.countersIndex].deathCount, 1);
    }
}
