// Reads the distance grid: a Chebyshev distance transform of the static colliders. Reserves binding 8.

struct DistanceGridParams {
    vec2 origin;   // the minimum corner, in world units
    vec2 lastCell; // the column and row of the maximum corner
    float cellSize;
};

// One byte per cell, four per texel: the distance in cells to the nearest cell that contains an edge.
layout(binding = 8, r32ui) uniform readonly uimageBuffer distanceGrid;

// Returns a lower bound on the Chebyshev distance from point to any static collider, in world units.
float sampleDistanceGrid(DistanceGridParams params, vec2 point) {
    vec2 gridPoint = (point - params.origin) / params.cellSize;
    vec2 clamped = clamp(gridPoint, vec2(0.0), params.lastCell);
    vec2 outside = abs(gridPoint - clamped);
    int cellIndex = int(clamped.y) * int(params.lastCell.x + 1.0) + int(clamped.x);
    uint cellDistance = imageLoad(distanceGrid, cellIndex >> 2).x >> 8 * (cellIndex & 3) & 255u;
    return (max(float(int(cellDistance)), max(outside.x, outside.y)) - 1.0) * params.cellSize;
}
