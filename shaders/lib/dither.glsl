// Dithering, which hides the banding of an 8-bit target.
// The pattern depends only on the pixel, so the noise of translucent layers adds up to that of one opaque layer.
#ifndef DITHER_GLSL
#define DITHER_GLSL

// Uniform from -0.5 to 0.5, with little low-frequency energy: the R2 low-discrepancy sequence.
float ditherNoise(vec2 pixel) {
    return fract(dot(pixel, vec2(0.75487767, 0.56984029))) - 0.5;
}

// Offsets a premultiplied linear color by `noise` sRGB levels. Black stays black.
vec4 ditherLinear(vec4 color, float noise) {
    // The size of a level, within 7%: a fit to the slope of the sRGB curve, and its linear segment.
    vec3 root = sqrt(clamp(color.rgb * color.a, 0.0, 1.0));
    vec3 levelSize = max(root * (0.0058 + 0.0036 * root), min(2.0 * color.rgb, 0.0003 * color.a));
    return vec4(max(color.rgb + noise * levelSize, 0.0), color.a);
}

#endif
