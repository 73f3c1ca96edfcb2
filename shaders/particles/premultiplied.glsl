// Converts between color that is premultiplied in linear RGB and color that is premultiplied in sRGB. The part of a
// channel above alpha is additive, and is converted separately.
#include "lib/srgb.glsl"

vec4 encodePremultiplied(vec4 color) {
    vec3 rgb = max(color.rgb, 0.0);
    vec3 blended = min(rgb, color.a);
    return vec4(color.a * encodeSRGB(blended / max(color.a, 1e-6)) + encodeSRGB(rgb - blended), color.a);
}

vec4 decodePremultiplied(vec4 color) {
    vec3 blended = min(color.rgb, color.a);
    return vec4(color.a * decodeSRGB(blended / max(color.a, 1e-6)) + decodeSRGB(color.rgb - blended), color.a);
}
