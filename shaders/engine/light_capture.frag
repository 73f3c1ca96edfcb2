#version 460
// Scales and copies the light texture of a view, for engine.Frame.CaptureLight.
#include "lib/view_textures.glsl"

layout(push_constant) uniform LightCapturePush { float scale; };
layout(location = 0) out vec4 result;

void main() {
    result = vec4(lightAt(ivec2(gl_FragCoord.xy)).rgb * scale, 1.0);
}
