#version 460
// A full-screen pass that inverts the scene's colors inside the bars.
#include "lib/cover.glsl"

layout(binding = 2) readonly buffer Heights { float heights[]; };
layout(push_constant) uniform NegativePush { vec2 size; };

void main() {
    vec2 uv = (vec2(coverPixel()) + 0.5) / size;
    int bar = int(uv.x * float(heights.length()));
    bool isInBar = 1.0 - uv.y < heights[bar];

    vec4 sceneColor = coverUnder();
    vec4 inverted = vec4(max(1.0 - sceneColor.rgb, 0.0), sceneColor.a);
    replaceWith(isInBar ? inverted : sceneColor);
}
