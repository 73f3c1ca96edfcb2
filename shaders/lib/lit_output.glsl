// Dithering for a large lit surface that is drawn with engine.Canvas.Draw.
// Reserves specialization constant 11, which engine.Canvas.BindViewTextures sets.
#ifndef LIT_OUTPUT_GLSL
#define LIT_OUTPUT_GLSL
#include "lib/dither.glsl"

layout(constant_id = 11) const bool DITHERS_LIGHT = false;

// Returns the shader's output for a lit, premultiplied color.
vec4 ditherLit(vec4 color) {
    return DITHERS_LIGHT ? ditherLinear(color, ditherNoise(gl_FragCoord.xy)) : color;
}

#endif
