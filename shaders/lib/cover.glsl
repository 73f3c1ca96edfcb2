// Full-screen pass, for a fragment shader that engine.Canvas.Cover or engine.Canvas.Filter runs. The shader computes
// a premultiplied linear color for coverPixel(), and ends with cover() to blend it or replaceWith() to overwrite.
//
// If the pass is the last one of its view, it also tone-maps and writes the render target, which saves a pass.
//
// Reserves bindings 0 and 1, and specialization constants 0 and 1.
#ifndef COVER_GLSL
#define COVER_GLSL
#include "lib/dither.glsl"
#include "lib/srgb.glsl"

const uint COVER_BLEND = 0;      // shared with Go: fixed-function blending into the scene texture
const uint COVER_BACKGROUND = 1; // shared with Go: composite over the background color in the shader
const uint COVER_SCENE = 2;      // shared with Go: composite over the scene texture in the shader
layout(constant_id = 0) const uint COVER_MODE = COVER_BLEND;

const uint ENCODE_BY_FORMAT = 0; // shared with Go: the target has an sRGB format
const uint ENCODE_IN_SHADER = 1; // shared with Go: the target has a UNORM format
const uint ENCODE_LINEAR = 2;    // shared with Go: the target stores linear HDR color, with no tone mapping
const uint ENCODE_DITHERED = 4;  // shared with Go: a flag, set for a pass that applies lighting
layout(constant_id = 1) const uint COVER_ENCODING = ENCODE_BY_FORMAT;

layout(binding = 0) uniform sampler2D coverScene;
layout(binding = 1) uniform CoverView {
    vec4 background;
    vec2 origin;              // of the scene, in target pixels
    float sceneToTargetRatio; // scene pixels per target pixel: below 1 for magnified pixel art
} coverView;

layout(location = 0) out vec4 coverOutput;

// Returns the scene pixel of this fragment.
ivec2 coverPixel() {
    return ivec2((gl_FragCoord.xy - coverView.origin) * coverView.sceneToTargetRatio);
}

// The identity up to 1. Above 1, channels clip one by one, which shifts fire from red through yellow, and the color
// desaturates toward white.
vec3 toneMap(vec3 color) {
    float excess = max(max(color.r, color.g), max(color.b, 1.0)) - 1.0;
    float saturation = 64.0 / (excess * excess + 64.0); // 0, not NaN, for an infinite color
    return min(color, 1.0) * saturation + (1.0 - saturation);
}

// Loads the scene color of this pixel, in a shader that engine.Canvas.Filter runs.
vec4 coverUnder() {
    return COVER_MODE == COVER_SCENE ? texelFetch(coverScene, coverPixel(), 0) : coverView.background;
}

// Writes the output of a shader that engine.Canvas.Filter runs.
void replaceWith(vec4 color) {
    if ((COVER_ENCODING & ENCODE_LINEAR) == 0) {
        color.rgb = toneMap(color.rgb);
    }
    if ((COVER_ENCODING & ENCODE_IN_SHADER) != 0) {
        color.rgb = encodeSRGB(color.rgb);
    }
    coverOutput = color;
}

// Blends a premultiplied color over the scene.
void cover(vec4 color) {
    if ((COVER_ENCODING & ENCODE_DITHERED) != 0) {
        color = ditherLinear(color, ditherNoise(vec2(coverPixel()) + 0.5));
    }
    if (COVER_MODE == COVER_BLEND) {
        coverOutput = min(color, 32768.0); // half floats overflow to infinity, which blends to NaN
    } else {
        replaceWith(color + coverUnder() * (1.0 - color.a));
    }
}

#endif
