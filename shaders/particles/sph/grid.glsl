// The spatial hash of the neighbor search, with linear probing. A bucket holds a cell's key, and then the lowest
// particle indices in that cell in ascending order, so its content does not depend on the order of the atomics.
// A full bucket overflows into the bucket of the cell's next level.
//
// Reserves binding 0. The including file defines GRID_INSERTION to write the grid; otherwise it reads it.
#extension GL_EXT_control_flow_attributes : require
#include "lib/hash.glsl"

const int SPH_BUCKET_WORDS = 16;          // shared with Go
const uint SPH_BUCKET_EMPTY = 0xffffffff; // shared with Go: the value of an unused word

// Three levels hold over six times the rest density. Pressure saturates well below that, so a subset of a fuller
// cell's particles is enough.
const int GRID_LEVELS = 3;

struct SphGrid {
    float inverseCellSize;
    uint bucketMask; // the bucket count minus 1; there are at least two buckets per particle
};

ivec2 findCell(SphGrid grid, vec2 point) {
    return ivec2(floor(clamp(point * grid.inverseCellSize, -2e9, 2e9)));
}

// Cells with the same key are over 10,000 cells apart, so a collision only makes them share a bucket's capacity.
uint computeKey(ivec2 cell, int level) {
    return (uint(cell.x) + uint(cell.y) * 0x74b31bfbu + uint(level) * 0x72a9b8a5u) & 0x7fffffffu;
}

#ifdef GRID_INSERTION
layout(binding = 0) buffer Buckets { uint buckets[]; };

// Returns the index that overflows from the bucket, or SPH_BUCKET_EMPTY.
uint insertAtLevel(SphGrid grid, vec2 point, int level, uint index) {
    uint key = computeKey(findCell(grid, point), level);
    uint bucket = hash(key) & grid.bucketMask;
    uint storedKey = atomicCompSwap(buckets[bucket * SPH_BUCKET_WORDS], SPH_BUCKET_EMPTY, key);
    while (storedKey != SPH_BUCKET_EMPTY && storedKey != key) {
        bucket = (bucket + 1) & grid.bucketMask;
        storedKey = atomicCompSwap(buckets[bucket * SPH_BUCKET_WORDS], SPH_BUCKET_EMPTY, key);
    }
    // An atomic insertion sort: each word keeps the smaller index, and the larger one moves on to the next word.
    for (uint word = 1; word < SPH_BUCKET_WORDS && index != SPH_BUCKET_EMPTY; word++) {
        uint storedIndex = atomicMin(buckets[bucket * SPH_BUCKET_WORDS + word], index);
        index = max(index, storedIndex);
    }
    return index;
}

void insertParticle(SphGrid grid, vec2 point, uint index) {
    [[unroll]] for (int level = 0; level < GRID_LEVELS; level++) {
        if (index != SPH_BUCKET_EMPTY) {
            index = insertAtLevel(grid, point, level, index);
        }
    }
}
#else
layout(binding = 0, rgba32ui) uniform readonly uimageBuffer buckets;

const int BUCKET_TEXELS = SPH_BUCKET_WORDS / 4;
const int SEARCH_CELL_COUNT = 9;

// An iterator over the particles in the 3×3 cells around a point, four at a time. It replaces nested loops over cells,
// levels, probes and texels with one flat loop, which limits divergence within a subgroup.
struct GridCursor {
    ivec2 firstCell;
    int cellIndex; // SEARCH_CELL_COUNT at the end
    int level;
    uint key;
    int texel;
};

// Moves the cursor to the first probe for its cell and level.
void seekBucket(SphGrid grid, inout GridCursor cursor) {
    int row = cursor.cellIndex * 11 >> 5; // cellIndex / 3
    cursor.key = computeKey(cursor.firstCell + ivec2(cursor.cellIndex - 3 * row, row), cursor.level);
    cursor.texel = int(hash(cursor.key) & grid.bucketMask) * BUCKET_TEXELS;
}

GridCursor beginCursor(SphGrid grid, vec2 point) {
    GridCursor cursor = GridCursor(findCell(grid, point) - 1, 0, 0, 0, 0);
    seekBucket(grid, cursor);
    return cursor;
}

bool isBucketStart(int texel) {
    return (texel & (BUCKET_TEXELS - 1)) == 0;
}

// Returns the next four indices, any of which may be -1 for none.
ivec4 readNextIndices(SphGrid grid, inout GridCursor cursor) {
    uvec4 words = imageLoad(buckets, cursor.texel);
    bool hasKey = isBucketStart(cursor.texel);
    if (hasKey && words.x != cursor.key && words.x != SPH_BUCKET_EMPTY) {
        // The bucket belongs to another cell, so the next one is probed.
        cursor.texel = (cursor.texel + BUCKET_TEXELS) & (int(grid.bucketMask) * BUCKET_TEXELS);
        return ivec4(-1);
    }
    cursor.texel++;
    bool hasMore = words.w != SPH_BUCKET_EMPTY;
    if (!hasMore || isBucketStart(cursor.texel)) {
        cursor.level = hasMore && cursor.level < GRID_LEVELS - 1 ? cursor.level + 1 : 0;
        cursor.cellIndex += int(cursor.level == 0);
        seekBucket(grid, cursor);
    }
    return ivec4(hasKey ? -1 : int(words.x), words.yzw);
}
#endif
