#version 460
#include "engine/tiles.glsl"

layout(location = 0) noperspective out vec2 gridPosition; // in cells, from the first visible one

void main() {
    gridPosition = quadCorner(gl_VertexIndex) * vec2(visibleCellCount);
    gl_Position = offsetToClip(lens, corner + gridPosition * cellSize);
}
