#version 460
// Upsamples the finished image of a view that has a render scale, bilinearly and in linear color.
#include "lib/srgb.glsl"

layout(constant_id = 0) const bool ENCODES_SRGB = false; // the target has a UNORM format

layout(binding = 0) uniform sampler2D source;
layout(push_constant) uniform OutputUpsamplePush {
    vec2 targetCenter; // the position of the source's center, in target pixels
    vec2 uvPerPixel;
};

layout(location = 0) out vec4 result;

void main() {
    result = textureLod(source, (gl_FragCoord.xy - targetCenter) * uvPerPixel + 0.5, 0.0);
    if (ENCODES_SRGB) {
        result.rgb = encodeSRGB(result.rgb);
    }
}
