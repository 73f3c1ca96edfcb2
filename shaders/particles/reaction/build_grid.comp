#version 460
// Inserts the partners into the grid, one per invocation. The first pass counts the partners in each bucket, and the
// second links them into lists.
#include "lib/raster.glsl"
#include "particles/reaction/reaction.glsl"

layout(constant_id = 0) const bool IS_LINK_PASS = false;

layout(binding = 1, rgba32ui) uniform readonly uimageBuffer tracked;
layout(binding = 2, rgba32ui) uniform readonly uimageBuffer contactRecords;
layout(binding = 3) buffer Grid { uint grid[]; };
layout(binding = 4, rgba32f) uniform writeonly imageBuffer linearPaths;
#include "particles/trajectory.glsl"

void main() {
    int partner = int(invocation());
    if (partner >= slotCounts[PARTNERS]) {
        return;
    }
    Trajectory path = loadTrajectory(firstIndices[PARTNERS] + partner);
    if (path.flags == 0 || (path.flags & EVENT_CONSUMED_MASK) != 0) {
        return;
    }
    vec2 earliest = (path.flags & EVENT_SPAWNED) != 0 ? path.start : sampleWorldPosition(path, lookbackSeconds);
    vec2 boundsMin = min(min(earliest, path.start), min(path.bend, path.end.xy));
    vec2 boundsMax = max(max(earliest, path.start), max(path.bend, path.end.xy));
    float width = max(boundsMax.x - boundsMin.x, boundsMax.y - boundsMin.y);
    if (!(width < NO_POSITION)) {
        return; // infinite or NaN
    }
    // The base-4 logarithm of the width in cells, rounded up.
    int level = min((findMSB(uint(min(width / cellSize, 1e9))) + 2) >> 1, LEVEL_COUNT - 1);
    vec2 center = 0.5 * (boundsMin + boundsMax);
    uint cellHash = hashCell(level, cellRange(center.x, center.y, getLevelCellSize(level)));
    if (IS_LINK_PASS) {
        uint listIndex = selectList(grid[getCountWord(cellHash)], sampleListSelector(path.seed));
        uint previousHead = atomicExchange(grid[getHeadWord(cellHash, listIndex)], partner + 1);
        grid[getNextWord(partner)] = previousHead;
        grid[getCellHashWord(partner)] = cellHash;
        vec4 linearPath = fitLinearPath(path.start, path.end.xy, path.times.xz, path.end.zw);
        imageStore(linearPaths, partner, (path.flags & EVENT_HIT) != 0 ? vec4(NO_POSITION) : linearPath);
        return;
    }
    atomicAdd(grid[getCountWord(cellHash)], 1);
    uint halfWidthBits = floatBitsToUint(0.5 * width) + 1; // never 0, so that the level's first partner passes
    // The non-atomic test lets most partners skip the contended atomics.
    if (halfWidthBits > grid[getHalfWidthWord(level)]) {
        atomicMax(grid[getHalfWidthWord(level)], halfWidthBits);
        atomicOr(grid[LEVEL_MASK_WORD], 1u << level);
    }
}
