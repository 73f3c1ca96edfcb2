#version 460
// Counts the particles that are in each sensor's region, and those that entered it. An invocation processes one word
// of tracked particles. They all have one emitter, so it sums them before it uses atomics.
#include "lib/table.glsl"
#include "lib/plane.glsl"
#include "particles/particle.glsl"
#include "particles/sensor_readings.glsl"

layout(local_size_x = 64) in;
#include "lib/dispatch.glsl"

// A rounded box: the points within cornerRadius of an inner box.
struct RegionShape {
    vec2 center;
    vec2 xAxis;
    vec2 innerHalfSize;
    float cornerRadius;
    float boundingRadius; // negative if the region did not exist
};

// A region at the start of the step and at its end.
struct ParticleRegion {
    RegionShape previous;
    RegionShape current;
};

TABLE(0, ParticleRegion, regions)
layout(binding = 1, rgba32ui) uniform readonly uimageBuffer tracked;
layout(binding = 2, rgba32ui) uniform readonly uimageBuffer contactRecords;
#include "particles/trajectory.glsl"

layout(push_constant) uniform ParticleSensorPush {
    uint firstTrackedIndex;
    uint wordCount;
    uint regionCount;
    uint firstRow; // of the regions, in `readings`
    uint sensorColumnCount;
    float stepSeconds;
};

float computeInnerBoxDistance(RegionShape shape, vec2 localPoint) {
    precise vec2 outside = max(abs(localPoint) - shape.innerHalfSize, 0.0);
    precise float squaredDistance = outside.x * outside.x + outside.y * outside.y;
    return sqrt(squaredDistance);
}

bool containsPoint(RegionShape shape, vec2 localPoint) {
    return computeInnerBoxDistance(shape, localPoint) <= shape.cornerRadius;
}

// Transforms a point to the region's local space, `time` seconds before the end of the step. It uses `precise`
// functions, because the end of one step and the start of the next must agree on whether the point is inside.
vec2 transformToRegion(ParticleRegion region, vec2 point, float time) {
    vec2 atStart = rotate(point - region.previous.center, region.previous.xAxis * vec2(1.0, -1.0));
    vec2 atEnd = rotate(point - region.current.center, region.current.xAxis * vec2(1.0, -1.0));
    return time <= 0.0 ? atEnd : time >= stepSeconds ? atStart : mix(atEnd, atStart, time / stepSeconds);
}

// Returns whether a segment in local space, which starts outside the shape, crosses the inner box or passes within
// cornerRadius of it.
bool intersectsSegment(RegionShape shape, vec2 from, vec2 to) {
    vec2 halfSize = shape.innerHalfSize;
    vec2 normal = perpendicular(to - from);
    // The separating axis test, on the box's axes and then on the segment's normal.
    bool boundsOverlap = all(lessThanEqual(max(min(from, to), -halfSize), min(max(from, to), halfSize)));
    bool crossesBox = boundsOverlap && abs(dot(normal, from)) <= dot(abs(normal), halfSize);
    vec2 nearestCorner = halfSize * sign(normal * dot(normal, from));
    float endDistance = computeInnerBoxDistance(shape, to);
    float cornerDistance = computeInnerBoxDistance(shape, nearestOnSegment(nearestCorner, from, to));
    return crossesBox || min(endDistance, cornerDistance) <= shape.cornerRadius;
}

// Adds to a reading the particles whose bits are set in particleMask. Bit 0 is the tracked index firstIndex.
void accumulateRegion(uint reading, ParticleRegion region, int firstIndex, uint particleMask) {
    RegionShape shape = region.current;
    uint insideCount = 0;
    uint entryCount = 0;
    vec2 velocitySum = vec2(0.0);
    for (uint pending = particleMask; pending != 0; pending &= pending - 1) {
        Trajectory path = loadTrajectory(firstIndex + findLSB(pending));
        bool isNew = (path.flags & EVENT_SPAWNED) != 0;
        vec2 start = transformToRegion(region, path.start, isNew ? path.times[0] : BEFORE_STEP);
        vec2 bend = transformToRegion(region, path.bend, path.times[1]);
        vec2 end = transformToRegion(region, path.end.xy, path.times[2]);
        bool wasInside = !isNew && region.previous.boundingRadius >= 0.0 && containsPoint(region.previous, start);
        bool startsInside = containsPoint(shape, start);
        entryCount += uint(!wasInside && (startsInside || intersectsSegment(shape, start, bend)));
        bool bouncedOutside = bend != end && computeInnerBoxDistance(shape, bend) > shape.cornerRadius;
        entryCount += uint(bouncedOutside && intersectsSegment(shape, bend, end));
        bool survives = (path.flags & (EVENT_ALIVE | EVENT_CONSUMED_MASK)) == EVENT_ALIVE;
        if (survives && containsPoint(shape, end)) {
            insideCount++;
            velocitySum += path.end.zw;
        }
    }
    if (insideCount != 0) {
        addParticles(reading, insideCount, velocitySum);
    }
    if (entryCount != 0) {
        addEntries(reading, entryCount);
    }
}

void main() {
    if (invocation() >= wordCount) {
        return;
    }
    int firstIndex = int(firstTrackedIndex + invocation() * SLOTS_PER_WORD);
    uint occupiedMask = 0;
    uint column = 0;
    vec2 boundsMin = vec2(NO_POSITION);
    vec2 boundsMax = vec2(-NO_POSITION);
    for (int i = 0; i < SLOTS_PER_WORD; i++) {
        Trajectory path = loadTrajectory(firstIndex + i);
        if (path.flags != 0) {
            occupiedMask |= 1u << i;
            column = path.flags >> EVENT_SENSOR_COLUMN_SHIFT;
            boundsMin = min(min(boundsMin, path.start), min(path.bend, path.end.xy));
            boundsMax = max(max(boundsMax, path.start), max(path.bend, path.end.xy));
        }
    }
    for (uint row = 0; row < regionCount; row++) {
        ParticleRegion region = regionsAt(row);
        vec2 centerMin = min(region.previous.center, region.current.center);
        vec2 centerMax = max(region.previous.center, region.current.center);
        vec2 gap = max(boundsMin - centerMax, centerMin - boundsMax);
        bool mayOverlap = max(gap.x, gap.y) <= region.current.boundingRadius;
        uint reading = (firstRow + row) * sensorColumnCount + column;
        accumulateRegion(reading, region, firstIndex, mayOverlap ? occupiedMask : 0);
    }
}
