#version 460
// Steps physics particles: integrates them, resolves their collisions, frees the slots of those that die, and writes
// the tracked buffer.
#include "particles/counters.glsl"
#include "particles/physics.glsl"
#include "particles/residual.glsl"
#include "particles/sensor_readings.glsl"
#include "particles/sph/fixed_point.glsl"
#include "particles/sph/wall_contacts.glsl"
#include "solid/distance_grid.glsl"

layout(constant_id = 2) const bool HAS_COLLISIONS = false;
layout(constant_id = 3) const bool HAS_MOVING_SOLIDS = false;
layout(constant_id = 4) const bool HAS_DISTANCE_GRID = false;
layout(constant_id = 5) const bool IS_TRACKED = false;
layout(constant_id = 6) const bool IS_LIQUID = false;         // the SPH solver has already integrated the step
layout(constant_id = 7) const bool IS_GAS = false;
layout(constant_id = 8) const bool HAS_SOLID_SENSORS = false; // at least one solid has a sensor
layout(constant_id = 11) const bool HAS_RADIUS = false;       // particles collide as discs instead of points

layout(binding = 1, rg32ui) uniform uimageBuffer headers;
layout(binding = 2, rgba32f) uniform imageBuffer states;
layout(binding = 4) buffer Counters { EmitterCounters counters[]; };
layout(binding = 5, rgba32ui) uniform writeonly uimageBuffer tracked;
layout(binding = 6, r32ui) uniform uimageBuffer residuals;
layout(binding = 10, rgba32ui) uniform writeonly uimageBuffer contactRecords;
layout(binding = 11, rgba32ui) uniform readonly uimageBuffer fluidParticles;
layout(binding = 12, rgba32f) uniform readonly imageBuffer walls;
layout(binding = 13) readonly buffer SensorSolidIds { uint sensorSolidIds[]; }; // in ascending order
layout(binding = 15, rgba32f) uniform readonly imageBuffer curves;

void recordImpulse(ParticlePhysics emitter, float solidId, vec2 velocity, vec2 impulse);
void recordContact(ParticlePhysics emitter, ContactRecord contact);
#include "particles/collision_response.glsl"

layout(binding = 14) uniform ParticlePhysicsStep {
    EdgeGrids grids;
    DistanceGridParams distanceGridParams;
    MotionInterval solidsMotion;
    uint sensorSolidCount;
    uint sensorColumnCount;
    uint fluidCount;
    float fluidPositionUnit; // see sph/fixed_point.glsl
    uint isCatchUp;          // 1 in a step of zero duration, which only advances new particles by their age
    uint storesPathStart;    // 1 if reactions or sensor regions test the particles' paths
};
layout(push_constant) uniform ParticleRowsPush { uint rowCount; };

// A liquid particle has an impact when a wall slows its approach below this speed, in world units per second.
// That happens once per approach, at any step duration.
const float LIQUID_IMPACT_SPEED = 60.0;

// The contacts of the particle that is being stepped.
ContactRecord firstContact;
ContactRecord lastContact;
uint recordedContactCount;
float lastCountedSolidId; // keeps consecutive contacts with a solid from counting twice in its sensor

// Over all of this invocation's slots.
uint deathCount = 0;

// Returns the index in `readings` for a solid's sensor and the emitter's column, or -1 if the solid has no sensor.
int findReading(ParticlePhysics emitter, float solidId) {
    uint row;
    FIND_LAST(row, sensorSolidCount, sensorSolidIds[i] <= uint(solidId))
    return sensorSolidIds[row] == uint(solidId) ? int(row * sensorColumnCount + emitter.sensorColumn) : -1;
}

// Adds a particle that touches a solid to that solid's sensor. impulse is per unit mass.
void recordImpulse(ParticlePhysics emitter, float solidId, vec2 velocity, vec2 impulse) {
    int reading = HAS_SOLID_SENSORS ? findReading(emitter, solidId) : -1;
    if (reading >= 0) {
        addImpulse(reading, impulse);
        if (solidId != lastCountedSolidId) {
            addParticles(reading, 1, velocity);
        }
        lastCountedSolidId = solidId;
    }
}

// Records an impact, for events and for the entry count of the solid's sensor.
void recordContact(ParticlePhysics emitter, ContactRecord contact) {
    if (recordedContactCount == 0) {
        firstContact = contact;
    }
    lastContact = contact;
    recordedContactCount++;
    int reading = HAS_SOLID_SENSORS ? findReading(emitter, abs(contact.solidId)) : -1;
    if (reading >= 0) {
        addEntries(reading, 1);
    }
}

// Records the impulses that the SPH solver accumulated on a particle's walls. See sph/wall_contacts.glsl.
void recordLiquidContacts(ParticlePhysics emitter, int fluidIndex, FreeMotion motion) {
    vec4 edgeTexels = imageLoad(walls, fluidIndex);
    for (int i = 0; i < SPH_MAX_WALLS && edgeTexels[i] != 0.0; i++) {
        vec2 impulse = imageLoad(walls, getImpulseTexel(fluidIndex, i, int(fluidCount))).xy;
        if (impulse != vec2(0.0)) {
            vec4 edge = imageLoad(edges, int(edgeTexels[i]));
            vec4 edgeMotion = imageLoad(edges, int(edgeTexels[i]) + 1);
            float solidId = edgeMotion.w;
            vec2 position = motion.origin + motion.end.xy;
            vec2 displacement = HAS_MOVING_SOLIDS ? computeDisplacement(edge, edgeMotion, position) : vec2(0.0);
            vec2 remainingDisplacement = displacement * solidsMotion.remainingAtEnd;
            vec2 wallVelocity = displacement * solidsMotion.fractionPerSecond;
            vec4 nearest = nearestOnEdge(edge, position + remainingDisplacement);
            vec2 normal = nearest.zw;
            recordImpulse(emitter, solidId, motion.end.zw, impulse);
            bool wasFast = dot(wallVelocity - motion.start.zw, normal) > LIQUID_IMPACT_SPEED;
            if (wasFast && dot(wallVelocity - motion.end.zw, normal) <= LIQUID_IMPACT_SPEED) {
                vec4 state = vec4(nearest.xy - remainingDisplacement, motion.start.zw);
                recordContact(emitter, ContactRecord(state, normal, solidId, 0.0, 0.0, remainingDisplacement));
            }
        }
    }
}

// A gas follows Langevin dynamics: drag removes energy and random impulses restore it, which models an ideal gas.
// Returns the impulses for the start (xy) and the end (zw) of a step. Their variance is divided so that both the
// pressure and the mean speed are exact at any step duration.
vec4 sampleThermalImpulses(ParticlePhysics emitter, uint seed, float seconds) {
    uint randomBits = hash(seed, emitter.clock.currentTick);
    float decay = emitter.forces.drag * seconds;
    float bias = decay < 0.1 ? decay * decay / 3.0 : decay / tanh(min(decay, 9.0)) - 1.0;
    bias = emitter.collisionMode == COLLISION_STICK ? decay : bias; // a stuck particle must end the step at rest
    vec4 noise = vec4(
        toUnitFloat(randomBits, 0, 8), toUnitFloat(randomBits, 8, 8),
        toUnitFloat(randomBits, 16, 8), toUnitFloat(randomBits, 24, 8)) - 0.5;
    return noise * emitter.thermalSpeed * sqrt(12.0 * max(decay + vec2(bias, -bias), 0.0)).xxyy;
}

// Returns a particle's collision radius, `time` seconds before the end of the step.
float computeCollisionRadius(ParticlePhysics emitter, uvec2 header, float time) {
    float age = emitter.clock.tickSeconds == 0.0 ? 0.0 : max(getAge(header, emitter.clock) - time, 0.0);
    float lifeFraction = min(age / getLifetime(header, emitter.clock), MAX_LIFE_FRACTION);
    float curvePosition = lifeFraction * float(CURVE_STEPS);
    int texel = int(emitter.firstCurveTexel) + 2 * int(curvePosition);
    float sizeScale = mix(imageLoad(curves, texel).w, imageLoad(curves, texel + 2).w, fract(curvePosition));
    float radius = interpolateSize(
        emitter.radiusRange, emitter.endRadiusRange, getSeed(header), emitter.hasEndSize * lifeFraction);
    return clamp(sizeScale * radius, 0.0, MAX_COLLISION_RADIUS);
}

// A conservative broad-phase test: returns true only if the motion cannot touch a solid.
bool isCollisionFree(FreeMotion motion) {
    vec2 extent = abs(motion.end.xy - motion.start.xy);
    float radius = motion.radius + motion.radiusDecrease;
    float requiredDistance = max(extent.x, extent.y) + radius + 2.0 * computeSkinWidth(motion.origin);
    bool missesStatic = requiredDistance < sampleDistanceGrid(distanceGridParams, motion.origin);
    return !HAS_COLLISIONS || HAS_DISTANCE_GRID && missesStatic
        && (!HAS_MOVING_SOLIDS || isSweepClear(grids.movingGrid, motion.origin, motion.origin + motion.end.xy, radius));
}

// Replaces the free motion of a liquid particle with the SPH solver's result.
void loadLiquidMotion(ParticlePhysics emitter, int fluidIndex, inout FreeMotion motion) {
    motion.end = decodeFluidParticle(imageLoad(fluidParticles, fluidIndex), motion.origin, fluidPositionUnit);
    motion.acceleration = vec2(0.0);
    motion.seconds = min(motion.seconds, MAX_PHYSICS_STEP_SECONDS);
    if (IS_TRACKED || HAS_SOLID_SENSORS) {
        recordLiquidContacts(emitter, fluidIndex, motion);
    }
    motion.start.zw = motion.end.zw;
}

// Returns motion.end after the collisions with solids.
vec4 collideWithSolids(ParticlePhysics emitter, FreeMotion motion, bool isNew) {
    // A new particle is not affected by the solids' motion from before its spawn.
    MotionInterval interval = solidsMotion;
    interval.remainingAtStart = isNew
        ? min(interval.remainingAtEnd + motion.seconds * interval.fractionPerSecond, 1.0)
        : interval.remainingAtStart;
    vec4 end = resolveCollisions(emitter, motion, grids, HAS_MOVING_SOLIDS, HAS_RADIUS, interval);
    // In a pause the solids have no velocity, so the particle keeps its own.
    return vec4(end.xy, motion.seconds > 0.0 ? end.zw : motion.end.zw);
}

// Frees the slot of a particle that died endTime seconds before the end of the step, or clears NEW_PARTICLE_BIT.
void updateHeader(ParticlePhysics emitter, int slot, uvec2 header, bool isNew, bool dies, float endTime) {
    if (isNew || dies) {
        uvec2 nextHeader = dies
            ? makeDeadHeader(emitter.clock, endTime / emitter.tickSeconds)
            : uvec2(getSpawnTick(header) & ~NEW_PARTICLE_BIT, getSeed(header));
        imageStore(headers, slot, uvec4(nextHeader, 0, 0));
    }
    // With an infinite lifetime the age must not wrap around, or sph/gather.comp would treat the particle as young.
    if (IS_LIQUID && emitter.clock.tickSeconds == 0.0 && !dies && !isNew
        && emitter.clock.currentTick - getSpawnTick(header) >= 1u << 31) {
        imageStore(headers, slot, uvec4(getSpawnTick(header) + (1u << 30), getSeed(header), 0, 0));
    }
}

uint computeEventFlags(ParticlePhysics emitter, bool isNew, bool dies) {
    uint flags = (dies ? EVENT_DIED : EVENT_ALIVE) | (isNew ? EVENT_SPAWNED : 0);
    flags |= emitter.sensorColumn << EVENT_SENSOR_COLUMN_SHIFT;
    flags |= (recordedContactCount > 0 ? EVENT_HIT : 0) | (recordedContactCount > 1 ? EVENT_HIT_TWICE : 0);
    flags |= lastContact.solidId < 0.0 ? EVENT_SUNK : 0;
    return flags;
}

// Adding expiryTime makes contact.time relative to the end of the step, instead of the end of the particle's life.
void storeContact(int index, int contactIndex, ContactRecord contact, float expiryTime) {
    contact.time += expiryTime;
    imageStore(contactRecords, getContactTexel(index, contactIndex), floatBitsToUint(contact.state));
    imageStore(contactRecords, getContactTexel(index, contactIndex) + 1, encodeContactDetails(contact));
}

// Steps one slot, and returns true. The fast path, in which isSlowPath is false, returns false and writes nothing
// if the particle is new, expires or may collide.
bool stepSlot(ParticlePhysics emitter, int slot, bool isSlowPath) {
    uvec2 header = imageLoad(headers, slot).xy;
    bool hasParticle = isOccupied(header);
    bool isNew = (getSpawnTick(header) & NEW_PARTICLE_BIT) != 0;
    bool dies = !isAlive(header, emitter.clock);
    vec4 startState = imageLoad(states, slot);
    vec4 state = startState;
    uint residual = HAS_RESIDUALS && emitter.forces.hasResiduals != 0 ? imageLoad(residuals, slot).x : 0;

    // The path runs from startTime to endTime. Times are in seconds before the end of the step.
    float startTime = emitter.forces.stepSeconds;
    float expiryTime = 0.0;
    if (isSlowPath) {
        startTime = isNew ? float(emitter.clock.currentTick - getSpawnTick(header)) * emitter.tickSeconds : startTime;
        expiryTime = clamp(getAge(header, emitter.clock) - getLifetime(header, emitter.clock), 0.0, startTime);
    }
    float endTime = expiryTime;

    FreeMotion motion;
    motion.origin = state.xy;
    motion.seconds = startTime - expiryTime;
    motion.acceleration = applyForceFields(emitter.forces, getSeed(header), state, motion.seconds);
    motion.start = vec4(HAS_RESIDUALS ? decodeResidual(state.xy, residual) : vec2(0.0), state.zw);
    vec4 thermalImpulses = IS_GAS ? sampleThermalImpulses(emitter, getSeed(header), motion.seconds) : vec4(0.0);
    if (IS_GAS) {
        motion.start.zw += thermalImpulses.xy;
    }
    motion.end = integrateState(motion.start, motion.acceleration, emitter.forces.drag, motion.seconds);
    motion.radius = HAS_RADIUS ? computeCollisionRadius(emitter, header, expiryTime) : 0.0;
    motion.radiusDecrease = HAS_RADIUS
        ? max(computeCollisionRadius(emitter, header, startTime) - motion.radius, 0.0)
        : 0.0;
    if (!isSlowPath && hasParticle && (isNew || dies || !isCollisionFree(motion))) {
        return false;
    }

    recordedContactCount = 0;
    firstContact = NO_CONTACT;
    lastContact = NO_CONTACT;
    bool moves = isCatchUp == 0 || isNew;
    if (isSlowPath && hasParticle && moves) {
        lastCountedSolidId = 0.0;
        if (IS_LIQUID && !isNew) {
            loadLiquidMotion(emitter, slot + emitter.fluidOffset, motion);
        }
        if (HAS_COLLISIONS) {
            motion.end = collideWithSolids(emitter, motion, isNew);
        }
        bool hitSink = lastContact.solidId < 0.0;
        if (hitSink || emitter.collisionMode == COLLISION_DIE && recordedContactCount != 0) {
            dies = true;
            endTime += lastContact.time;
            vec2 center = lastContact.state.xy - motion.origin + lastContact.normal * lastContact.radius;
            motion.end = vec4(center, lastContact.state.zw);
        }
        updateHeader(emitter, slot, header, isNew, dies, endTime);
        deathCount += uint(dies);
    }
    if (moves) {
        state.zw = IS_GAS ? motion.end.zw + thermalImpulses.zw : motion.end.zw;
        residual = movePosition(state.xy, motion.end.xy);
        imageStore(states, slot, state);
        if (HAS_RESIDUALS) {
            imageStore(residuals, slot, uvec4(residual));
        }
    }

    if (IS_TRACKED) {
        int index = slot + emitter.trackedOffset;
        uint flags = computeEventFlags(emitter, isNew, dies);
        uvec2 timeBits = floatBitsToUint(vec2(startTime, endTime));
        imageStore(tracked, getStatusTexel(index), uvec4(hasParticle ? flags : 0, getSeed(header), timeBits));
        imageStore(tracked, getEndStateTexel(index), floatBitsToUint(state));
        if (storesPathStart != 0 || isSlowPath && isNew) {
            imageStore(tracked, getStartStateTexel(index), floatBitsToUint(startState));
        }
        bool hasContacts = HAS_COLLISIONS && isSlowPath;
        for (int i = 0; hasContacts && i < min(recordedContactCount, MAX_RECORDED_CONTACTS); i++) {
            storeContact(index, i, i == 0 ? firstContact : lastContact, expiryTime);
        }
    }
    return true;
}

void main() {
    ParticlePhysics emitter = findEmitter(rowCount);
    ivec2 slotRange = getSlotRange(emitter.forces.spans);

    // Few particles need the slow path, so it has a separate loop, which limits divergence within a subgroup.
    bool hasFastPath = !IS_LIQUID && (!HAS_COLLISIONS || HAS_DISTANCE_GRID);
    uint slowPathMask = 0;
    int bit = 0;
    for (int slot = slotRange.x; slot < slotRange.y; slot += int(SPAN_INVOCATIONS)) {
        bool isStepped = hasFastPath && stepSlot(emitter, slot, false);
        slowPathMask |= uint(!isStepped) << bit;
        bit++;
    }
    for (uint pending = slowPathMask; pending != 0; pending &= pending - 1) {
        stepSlot(emitter, slotRange.x + findLSB(pending) * int(SPAN_INVOCATIONS), true);
    }
    if (deathCount != 0) {
        atomicAdd(counters[emitter.countersIndex].deathCount, deathCount);
    }
}
