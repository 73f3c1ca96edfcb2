#version 460
// Covers a black hole's zone with one quad.
#include "beam/hole.glsl"

layout(location = 0) noperspective out vec2 point; // relative to the hole's center

void main() {
    point = zoneRadius * (2.0 * quadCorner(gl_VertexIndex) - 1.0);
    gl_Position = offsetToClip(lens, center + point);
}
