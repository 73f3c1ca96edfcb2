#version 460
// A full-screen triangle with the coordinates that composite.frag needs.
#include "fog/composite.glsl"

layout(location = 0) noperspective out vec2 position; // in world units, from the noise's anchor
layout(location = 1) noperspective out vec2 noiseUv;
layout(location = 2) noperspective out vec2 viewUv;

void main() {
    viewUv = 2.0 * quadCorner(gl_VertexIndex);
    position = lens.center + pixelToOffset(lens, viewUv * lens.size);
    noiseUv = noiseUvAtAnchor + position * noiseUvPerUnit;
    gl_Position = vec4(2.0 * viewUv - 1.0, 0.0, 1.0);
}
