// Raycasts against the exact edges of solids, in the spatial hashes of solid.World.Edges. Reserves binding 7.
//
// An edge texel is a line from xy to zw, with the solid on its right when y points down. A solid.Segment is two
// opposite edges. If w is CIRCLE_SENTINEL, the texel is a circle with center xy and radius z.
// Each grid starts with one texel per bucket, whose xy is the half-open range of the bucket's edge texels.
#ifndef EDGES_GLSL
#define EDGES_GLSL
#include "lib/plane.glsl"

const float CIRCLE_SENTINEL = 1e30; // shared with Go
const uint CELL_HASH_X = 0x9e3779b1; // shared with Go
const uint CELL_HASH_Y = 0x7feb352d; // shared with Go

// The distance along a ray that hits nothing.
const float NO_HIT = 1e30;

// Within this many cells of the world's origin, a cell index fits an int, and a traversal advances within a few steps.
const float MAX_CELL_INDEX = 268435456.0;

struct EdgeGrid {
    vec4 bounds;     // the minimum corner, then the maximum corner
    float cellSize;  // a power of two; 0 if the grid is empty
    uint bucketMask; // the bucket count minus 1
    uint firstTexel;
};

// A solid is in movingGrid from its first move until it has been at rest for 30 frames.
struct EdgeGrids {
    EdgeGrid staticGrid;
    EdgeGrid movingGrid;
};

layout(binding = 7, rgba32f) uniform readonly imageBuffer edges;

// Returns the half-open range of edge texels in the bucket of cell. It includes the edges of colliding cells.
ivec2 loadEdgeRange(EdgeGrid grid, ivec2 cell) {
    uint bucket = (uint(cell.x) * CELL_HASH_X + uint(cell.y) * CELL_HASH_Y) >> 8 & grid.bucketMask;
    return int(grid.firstTexel) + ivec2(imageLoad(edges, int(grid.firstTexel + bucket)).xy);
}

// Returns the distances at which a ray enters (x) and exits (y) the solid through edge, each of which may be NO_HIT.
// The test is watertight: edges that share a vertex compute the same side for it.
vec2 intersectEdge(vec4 edge, vec2 origin, vec2 direction) {
    vec2 a = edge.xy - origin;
    float sideA = cross2(direction, a);
    vec2 t;
    if (edge.w == CIRCLE_SENTINEL) {
        float squaredHalfChord = edge.z * edge.z - sideA * sideA;
        t = squaredHalfChord < 0.0
            ? vec2(NO_HIT)
            : dot(a, direction) + vec2(-1.0, 1.0) * sqrt(max(squaredHalfChord, 0.0));
    } else {
        float sideB = cross2(direction, edge.zw - origin);
        // This equals sideB - sideA, which cancels catastrophically when the origin is distant.
        float denominator = cross2(direction, edge.zw - edge.xy);
        bool intersects = min(sideA, sideB) <= 0.0 && max(sideA, sideB) >= 0.0 && sideA != sideB && denominator != 0.0;
        float tLine = intersects ? cross2(a, edge.zw - edge.xy) / denominator : NO_HIT;
        t = sideB < sideA ? vec2(tLine, NO_HIT) : vec2(NO_HIT, tLine);
    }
    return mix(t, vec2(NO_HIT), lessThan(t, vec2(0.0)));
}

// A DDA traversal of the cells along a ray. t and tMax are in multiples of the ray's direction.
struct GridTraversal {
    vec2 origin;
    vec2 inverseDirection;
    ivec2 cell;
    float t; // at which the ray enters cell
    float tMax;
};

// Returns whether each of values has a magnitude below its limit. It compares bits, so NaN fails under any compiler.
bool isMagnitudeBelow(vec4 values, vec4 limits) {
    return all(lessThan(floatBitsToUint(values) & 0x7fffffffu, floatBitsToUint(limits)));
}

// Returns a traversal that ends at tLimit or at the grid's bounds. It is empty (t > tMax) if origin or direction is
// not finite or is out of range.
GridTraversal beginTraversal(EdgeGrid grid, vec2 origin, vec2 direction, float tLimit) {
    vec2 inverseDirection = 1.0 / mix(direction, vec2(1e-20), lessThan(abs(direction), vec2(1e-20)));
    vec4 tSlabs = (grid.bounds - origin.xyxy) * inverseDirection.xyxy;
    vec2 tNear = min(tSlabs.xy, tSlabs.zw), tFar = max(tSlabs.xy, tSlabs.zw);
    float maxCoordinate = grid.cellSize * MAX_CELL_INDEX; // 0 if the grid is empty
    bool isValid = isMagnitudeBelow(vec4(origin, direction), vec4(maxCoordinate, maxCoordinate, 1e18, 1e18));
    float t = isValid ? max(max(tNear.x, tNear.y), 0.0) : NO_HIT;
    float tMax = isValid ? min(min(tFar.x, tFar.y), min(tLimit, 1e18)) : -1.0;
    return GridTraversal(origin, inverseDirection, ivec2(floor((origin + direction * t) / grid.cellSize)), t, tMax);
}

void advanceTraversal(EdgeGrid grid, inout GridTraversal traversal) {
    ivec2 stride = ivec2(sign(traversal.inverseDirection));
    vec2 tNext = (vec2(traversal.cell + max(stride, 0)) * grid.cellSize - traversal.origin)
        * traversal.inverseDirection;
    traversal.t = min(tNext.x, tNext.y);
    traversal.cell += tNext.x < tNext.y ? ivec2(stride.x, 0) : ivec2(0, stride.y);
}

// Lowers hit to the ray's first entry (x) and first exit (y) in grid. The search for the exit continues for exitRange
// past the entry.
void intersectGrid(EdgeGrid grid, vec2 origin, vec2 direction, float maxDistance, float exitRange, inout vec2 hit) {
    GridTraversal traversal = beginTraversal(grid, origin, direction, maxDistance + exitRange);
    while (traversal.t <= min(traversal.tMax, min(hit.y, hit.x + exitRange))) {
        for (ivec2 range = loadEdgeRange(grid, traversal.cell); range.x < range.y; range.x++) {
            hit = min(hit, intersectEdge(imageLoad(edges, range.x), origin, direction));
        }
        advanceTraversal(grid, traversal);
    }
}

// Returns the point of edge that is nearest to point (xy), and the outward unit normal there (zw).
vec4 nearestOnEdge(vec4 edge, vec2 point) {
    bool isCircle = edge.w == CIRCLE_SENTINEL;
    vec2 normal = normalize((isCircle ? point - edge.xy : -perpendicular(edge.zw - edge.xy)) + 1e-9);
    return vec4(isCircle ? edge.xy + normal * edge.z : nearestOnSegment(point, edge.xy, edge.zw), normal);
}

// Casts a shadow or visibility ray, whose direction is a unit vector. Returns the distance to the first solid (x), and
// the penetration into it (y), or zero from inside a solid. The penetration is at most maxPenetration and stops short
// of the exit, so that the front face of a wall is lit and its back face is not.
vec2 castRay(EdgeGrids grids, vec2 origin, vec2 direction, float maxDistance, float maxPenetration) {
    const float maxFraction = 0.7; // of the solid's thickness
    vec2 hit = vec2(NO_HIT);
    intersectGrid(grids.staticGrid, origin, direction, maxDistance, maxPenetration / maxFraction, hit);
    intersectGrid(grids.movingGrid, origin, direction, maxDistance, maxPenetration / maxFraction, hit);
    // An exit past maxDistance is ignored: it may come from a distant cell that shares a bucket.
    bool startsInside = hit.y < min(hit.x * 0.999998 - 0.01, maxDistance);
    return startsInside ? vec2(0.0) : vec2(hit.x, clamp(maxFraction * (hit.y - hit.x), 0.0, maxPenetration));
}

bool isNearBackFaceInGrid(EdgeGrid grid, vec2 eye, vec2 point, float margin) {
    vec4 area = vec4(point - margin, point + margin);
    if (!isMagnitudeBelow(area, vec4(grid.cellSize * MAX_CELL_INDEX))) {
        return false;
    }
    ivec2 firstCell = ivec2(floor(area.xy / grid.cellSize)), lastCell = ivec2(floor(area.zw / grid.cellSize));
    bool found = false;
    for (int y = firstCell.y; y <= lastCell.y; y++) {
        for (int x = firstCell.x; x <= lastCell.x; x++) {
            for (ivec2 range = loadEdgeRange(grid, ivec2(x, y)); range.x < range.y; range.x++) {
                vec4 nearest = nearestOnEdge(imageLoad(edges, range.x), point);
                found = found || distance(point, nearest.xy) < margin && dot(nearest.zw, nearest.xy - eye) > 0.0;
            }
        }
    }
    return found;
}

// Returns whether an edge that faces away from eye is within margin of point.
bool isNearBackFace(EdgeGrids grids, vec2 eye, vec2 point, float margin) {
    return isNearBackFaceInGrid(grids.staticGrid, eye, point, margin)
        || isNearBackFaceInGrid(grids.movingGrid, eye, point, margin);
}

#endif
