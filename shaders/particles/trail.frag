#version 460
// Shades a trail, with edges antialiased over one pixel.
#include "particles/shading.glsl"

layout(location = 0) noperspective in vec4 color;
layout(location = 1) noperspective in vec2 offsetAndHalfWidth;
layout(location = 2) noperspective in vec2 viewUv;

layout(location = 0) out vec4 result;

void main() {
    float coverage = clamp(offsetAndHalfWidth.y + 0.5 - abs(offsetAndHalfWidth.x), 0.0, 1.0);
    result = applyViewTextures(color * coverage, viewUv);
}
