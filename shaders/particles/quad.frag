#version 460
// Shades a particle's quad. quad.vert describes the inputs.
#define FORM_SHADING
#include "lib/srgb.glsl"
#include "particles/form.glsl"
#include "particles/quad.glsl"
#include "particles/footprint_shading.glsl"
#include "particles/shading.glsl"

layout(location = 0) noperspective in vec2 localPixel;
layout(location = 1) flat in vec3 extentAndLevel;
layout(location = 2) flat in vec4 color;
layout(location = 3) flat in vec4 uvScaleAndFrame;

layout(location = 0) out vec4 result;

void main() {
    result = shadeFootprint(color, localPixel, extentAndLevel.xy, extentAndLevel.z, uvScaleAndFrame.zw);
    vec2 viewUv = gl_FragCoord.xy * uvScaleAndFrame.xy;
    if (IS_SRGB && HAS_LIGHT) {
        result *= (1.0 - fogClearAt(viewUv)) * vec4(encodeSRGB(lightAt(ivec2(gl_FragCoord.xy)).rgb), 1.0);
    } else {
        result = applyViewTextures(result, viewUv);
    }
}
