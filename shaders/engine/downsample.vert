#version 460
#include "engine/downsample.glsl"
#include "lib/plane.glsl"

void main() {
    gl_Position = vec4(mix(clipArea.xy, clipArea.zw, quadCorner(gl_VertexIndex)), 0.0, 1.0);
}
