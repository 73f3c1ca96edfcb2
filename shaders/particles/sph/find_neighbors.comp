#version 460
// Builds each particle's neighbor list for the next passSeconds, and optionally its list of walls for the whole step.
#extension GL_EXT_control_flow_attributes : require
#include "particles/sph/sph.glsl"
#include "particles/sph/walls.glsl"

layout(constant_id = 0) const bool FIND_WALLS = true;

layout(binding = 1, rgba32ui) uniform readonly uimageBuffer fluidParticles;
layout(binding = 2, rgba32ui) uniform writeonly uimageBuffer neighbors;
layout(binding = 3, rgba32f) uniform imageBuffer walls;
layout(binding = 6, rgba32f) uniform readonly imageBuffer origins;

// Returns whether two particles come within the support radius, plus a margin, during the next passSeconds.
bool mayInteract(uvec4 particle, uvec4 other) {
    float searchRadius = (SPH_SUPPORT_RADIUS + 0.1) * particleWidth;
    vec2 startOffset = subtractPositions(other.xy, particle.xy, positionUnit);
    vec2 endOffset = startOffset + passSeconds * (getVelocity(other) - getVelocity(particle));
    vec2 nearest = nearestOnSegment(vec2(0.0), startOffset, endOffset);
    return dot(nearest, nearest) < searchRadius * searchRadius;
}

void buildNeighborList(int self, vec2 origin, uvec4 particle) {
    GridCursor cursor = beginCursor(grid, predictMidpoint(origin, particle));
    cursor.cellIndex = origin.x == NO_POSITION ? SEARCH_CELL_COUNT : 0;
    // An eight-element shift register of the neighbors that have not been stored yet.
    uvec4 newest = uvec4(self);
    uvec4 older = uvec4(self);
    int neighborCount = 0;
    int storedTexelCount = 0;
    while (cursor.cellIndex < SEARCH_CELL_COUNT) {
        ivec4 indices = readNextIndices(grid, cursor);
        [[unroll]] for (int i = 0; i < 4; i++) {
            int other = indices[i] < 0 ? self : indices[i];
            bool isNear = mayInteract(particle, imageLoad(fluidParticles, other));
            bvec4 isAccepted = bvec4(isNear && other != self && neighborCount < maxNeighbors);
            older = mix(older, uvec4(newest.w, older.xyz), isAccepted);
            newest = mix(newest, uvec4(other, newest.xyz), isAccepted);
            neighborCount += int(isAccepted.x);
        }
        if (neighborCount >= 4 * storedTexelCount + 4) {
            imageStore(neighbors, getNeighborTexel(self, storedTexelCount), newest);
            storedTexelCount++;
            newest = older;
            older = uvec4(self);
        }
    }
    imageStore(neighbors, getNeighborTexel(self, storedTexelCount), newest);
}

// The search for a particle's next nearest wall.
struct WallSearch {
    vec2 origin;
    vec2 displacement;
    float radius;
    Wall nearer[2]; // the walls found earlier; an absent one has a height of NO_POSITION
    Wall best;
    int bestTexel;  // 0 if there is none
};

// Returns false for a wall that is collinear with a nearer one, like the edge of the next tile, or is behind it.
bool isDistinctWall(Wall wall, Wall nearer) {
    return nearer.height - wall.height * dot(wall.normal, nearer.normal) > 0.02 * particleWidth;
}

// Updates search.best with the edges in texelRange that face the particle, and are distinct from the nearer walls.
void searchCell(ivec2 texelRange, bool isMoving, inout WallSearch search) {
    for (int texel = texelRange.x; texel < texelRange.y; texel += 2) {
        Wall wall = loadWall(texel, isMoving, search.origin, search.displacement);
        float maxHeight = search.radius + stepSeconds * max(dot(wall.velocity, wall.normal), 0.0);
        bool isNearest = wall.height > -0.25 * computeSkinWidth(search.origin)
            && wall.height < min(search.best.height, maxHeight);
        bool isDistinct = isDistinctWall(wall, search.nearer[0]) && isDistinctWall(wall, search.nearer[1]);
        if (isNearest && isDistinct && loadSolidId(texel) > 0.0) { // a sink is not a wall
            search.best = wall;
            search.bestTexel = texel;
        }
    }
}

void searchGrid(EdgeGrid edgeGrid, bool isMoving, inout WallSearch search) {
    vec2 boundsMin = max(search.origin - search.radius, edgeGrid.bounds.xy);
    vec2 boundsMax = min(search.origin + search.radius, edgeGrid.bounds.zw);
    if (edgeGrid.cellSize == 0.0 || any(greaterThan(boundsMin, boundsMax))) {
        return;
    }
    ivec2 firstCell = ivec2(floor(boundsMin / edgeGrid.cellSize));
    ivec2 lastCell = ivec2(floor(boundsMax / edgeGrid.cellSize));
    // One flat loop over the rows and columns, which limits divergence within a subgroup.
    ivec2 cell = firstCell;
    while (cell.y <= lastCell.y) {
        ivec2 texelRange = loadEdgeRange(edgeGrid, cell);
        cell = cell.x < lastCell.x ? cell + ivec2(1, 0) : ivec2(firstCell.x, cell.y + 1);
        if (texelRange.x < texelRange.y) {
            searchCell(texelRange, isMoving, search);
        }
    }
}

// Stores the particle's nearest walls, in order of distance, and clears their impulses.
void buildWallList(int self, vec2 origin, uvec4 particle) {
    float travel = min(stepSeconds * length(getVelocity(particle)), 3.0 * particleWidth);
    float radius = SPH_SUPPORT_RADIUS * particleWidth + travel;
    Wall absent = Wall(vec2(0.0), NO_POSITION, vec2(0.0));
    // bestTexel starts nonzero, because each search runs only if the previous one found a wall.
    vec2 displacement = getDisplacement(origin, particle);
    WallSearch search = WallSearch(origin, displacement, radius, Wall[](absent, absent), absent, -1);
    vec4 wallList = imageLoad(walls, self);
    [[unroll]] for (int i = 0; i < SPH_MAX_WALLS; i++) {
        if (search.bestTexel != 0) {
            search.nearer = Wall[](search.best, search.nearer[0]);
            search.best = absent;
            search.bestTexel = 0;
            searchGrid(grids.staticGrid, false, search);
            if (HAS_MOVING_SOLIDS) {
                searchGrid(grids.movingGrid, true, search);
            }
            wallList[i] = float(search.bestTexel);
        }
        if (search.bestTexel != 0) {
            imageStore(walls, getImpulseTexel(self, i, fluidCount), vec4(0.0));
        }
    }
    imageStore(walls, self, wallList);
}

void main() {
    int self = int(invocation());
    if (self >= fluidCount) {
        return;
    }
    uvec4 particle = imageLoad(fluidParticles, self);
    vec2 origin = imageLoad(origins, self).xy;
    buildNeighborList(self, origin, particle);
    if (FIND_WALLS) {
        buildWallList(self, origin, particle);
    }
}
