#version 460
// Positions one corner of a tile's quad. The quad of a tile without liquid is degenerate.
#include "particles/liquid/surface.glsl"

layout(binding = 0, r32ui) uniform readonly uimageBuffer cells;

layout(location = 0) noperspective out vec2 gridPoint; // in cells

void main() {
    int tileIndex = gl_VertexIndex / 4;
    ivec2 tile = ivec2(tileIndex % tileCounts.x, tileIndex / tileCounts.x);
    gridPoint = (vec2(tile) + quadCorner(gl_VertexIndex)) * float(SURFACE_TILE);
    bool isEmpty = imageLoad(cells, getTileFlagIndex(tile)).x == 0;
    gl_Position = isEmpty ? vec4(-2.0, -2.0, 0.0, 1.0) : offsetToClip(lens, gridOrigin + gridPoint * cellSize);
}
