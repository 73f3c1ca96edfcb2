#version 460
// Upsamples the half-resolution draws bilinearly, and blends them over the scene.
#include "lib/cover.glsl"

layout(binding = 2) uniform sampler2D halfResColor;
layout(push_constant) uniform SceneUpsamplePush { vec2 uvPerPixel; };

void main() {
    cover(texture(halfResColor, (vec2(coverPixel()) + 0.5) * uvPerPixel));
}
