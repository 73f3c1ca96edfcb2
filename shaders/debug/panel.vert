#version 460
#include "lib/plane.glsl"

layout(push_constant) uniform DebugPanelPush { vec4 area; }; // minimum and maximum corners, in view uv
layout(location = 0) noperspective out vec2 uv;

void main() {
    uv = quadCorner(gl_VertexIndex);
    gl_Position = vec4(2.0 * mix(area.xy, area.zw, uv) - 1.0, 0.0, 1.0);
}
